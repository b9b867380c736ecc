"""An amount of a world's money."""

from ..rules.system import System
from .plain import in_coins


def money_text(system: System, amount: int) -> str:
    goods = system.goods
    plain = f"{amount:,} {system.track[goods.money].name if goods.money else ''}".strip()
    return in_coins(amount, [(coin.name, coin.value) for coin in goods.coins]) if goods.coins else plain
