"""What keeps someone from paying for an ability, or from using it at all."""

from collections.abc import Mapping

from ..effects import tracks
from ..rules.ability import Ability
from ..rulings import Refused
from ..sheet.sheet import Sheet


def barred_by(sheet: Sheet, ability: Ability) -> str | None:
    barring = (
        each for each, _ in sheet.conditions.values() if ability.kind in each.bars or ability.action in each.bars
    )
    return next((each.name for each in barring), None)


def check_affordable(sheet: Sheet, due: Mapping[tuple[str, str], int]) -> None:
    """`due` is by track and by `op`."""
    for (track, op), needed in due.items():
        name, room = sheet.system.track[track].name, tracks.room(sheet, track)
        if op == "-" and needed > sheet.read(track):
            raise Refused("cannot_pay", f"not enough {name} ({needed} needed, {sheet.read(track)} left)")
        if op == "+" and room is not None and needed > room:
            raise Refused("cannot_pay", f"not enough room in {name} ({needed} needed, {room} free)")
