"""Damage meets a creature's nature, then its temporary health, then its health."""

from fractions import Fraction
from typing import Literal

from ..referee import Event, Referee
from ..rulings import Hurt
from ..sheet.sheet import Sheet
from .conditions import happen
from .tracks import move

Why = Literal["halved", "resists", "fears", "immune", "armour", "weak_spot"]


def hurt(
    referee: Referee,
    who: str,
    amount: int,
    damage_type: str | None,
    source: str | None,
    *,
    halved: bool = False,
    pierces: bool = False,
    critical: bool = False,
) -> int:
    """Gives what they took."""
    sheet, health = referee.sheet(who), referee.system.health
    if sheet.is_gone:
        return 0
    if source is None and health is not None and health.sources:
        source = health.sources[0]
    dealt = max(amount, 0)
    taken, why = taken_of(sheet, amount, damage_type, source, halved, pierces)
    referee.note(Hurt(who=sheet.who, type=damage_type, dealt=dealt, taken=taken, why=tuple(why)))
    if why == ["immune"] and dealt:
        happen(referee, Event("shrugged", who, tuple(filter(None, (damage_type, source))), amount=dealt))
    if taken == 0 or health is None:
        return taken
    before = sheet.actor.tracks.get(health.track, 0)
    absorbed = min(sheet.actor.tracks.get(health.buffer or "", 0), taken)
    if health.buffer and absorbed:
        move(referee, who, health.buffer, "-", absorbed)
    move(referee, who, health.track, "-", taken - absorbed)
    words = tuple(filter(None, (damage_type, source)))
    given = {"critical": int(critical), **{f"facing.{word}": 1 for word in words}}
    given["blow.before"], given["blow.total"] = referee.add_to_blow(who, before, taken - absorbed)
    happen(referee, Event("damaged", who, words, amount=taken, before=before, given=given))
    return taken


def taken_of(
    sheet: Sheet, amount: int, damage_type: str | None, source: str | None, halved: bool, pierces: bool
) -> tuple[int, list[Why]]:
    """What is left of an amount once it has met their nature and armour, and why."""
    health = sheet.system.health
    tags = {damage_type, source or next(iter(health.sources if health else ()), None)}
    taken = max(amount, 0)
    why: list[Why] = []
    if halved:
        taken = sheet.rounded(Fraction(taken, 2))
        why.append("halved")
    resists, fears = sheet.has_nature("resists", tags), sheet.has_nature("fears", tags)
    if sheet.has_nature("immune", tags):
        taken = 0
        why = ["immune"]
    elif not (resists and fears and health is not None and health.resists_and_fears == "cancel"):
        if resists:
            taken = sheet.rounded(Fraction(taken, 2))
            why.append("resists")
        if fears:
            taken *= 2
            why.append("fears")
    armour = sheet.rounded(sheet.read(health.armour)) if health and health.armour else 0
    if taken and armour < 0:
        taken -= armour
        why.append("weak_spot")
    elif taken and armour > 0 and not pierces:
        taken = max(taken - armour, 0)
        why.append("armour")
    return taken, why
