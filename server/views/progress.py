"""How far a hero has come, and what waits for them to choose."""

from ...engine.growth.levels import check_level_is_due, level_cost
from ...engine.record import Record
from ...engine.rulings import Refused
from ...engine.sheet.pools import pick_pools, purse, step_pools
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.plain import capital


class ProgressView(Record):
    level: int
    word: str  # what the world calls a level
    experience: int | None  # None where levels come by milestones
    cost: int | None
    why_no_level: str | None
    picks: int
    improvements: int
    unspent: str = ""  # on their ledger: “4 points”

    @property
    def is_waiting(self) -> bool:
        return self.why_no_level is None or self.picks + self.improvements > 0


def view_progress(situation: Situation, who: str) -> ProgressView | None:
    """None in a world where heroes do not grow."""
    sheet, growth, cost = situation.sheet(who), situation.system.growth, level_cost(situation, who)
    picks, steps = pick_pools(sheet), step_pools(sheet)
    if growth.top == 1 and not (picks or steps or growth.ledger or sheet.system.spirits or sheet.system.trees):
        return None
    left = sheet.account.unspent + sheet.account.spare_credit
    try:
        check_level_is_due(situation, who)
        why_not = None
    except Refused as refused:
        why_not = capital(str(refused))
    return ProgressView(
        level=sheet.actor.level,
        word=growth.level_word,
        experience=None if cost is None else sheet.actor.tracks.get(growth.track or "", 0),
        cost=cost,
        why_no_level=why_not,
        picks=sum(max(pool.left, 0) for pool in picks if not pool.picks.priced),
        improvements=sum(max(pool.left, 0) for pool in steps) + sum(map(bool, sheet.actor.refunds.values())),
        unspent=f"{left} {growth.ledger.short}" if growth.ledger and left else _points(sheet),
    )


def _points(sheet: Sheet) -> str:
    spare = sum(pool.left - pool.bought for pool in pick_pools(sheet) if pool.picks.priced)
    if spare := spare + sum(sheet.actor.spare.values()):
        return f"{spare} starting point{'s' * (spare != 1)}"
    return f"{purse(sheet)} {sheet.system.spirits.name}" if sheet.system.spirits and purse(sheet) else ""
