"""What lasts only while its maker keeps it up. Any number can be, and what is due for them adds up."""

from collections.abc import Sequence
from itertools import count

from ..commands import LetGo
from ..formula import Formula
from ..referee import Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..sheet.make_up import Given
from ..sheet.sheet import Sheet
from ..state import Upheld
from . import conditions, tracks

MAX_UPHELD = 12


def next_upheld(sheet: Sheet, ability: Ability, given: Given) -> Upheld | None:
    """What a use of it would be kept up as. What is due is settled now, as it was agreed."""
    if ability.upkeep is None:
        return None
    if len(sheet.actor.upholds) >= MAX_UPHELD:
        raise Refused("over_limit", f"nobody can keep up more than {MAX_UPHELD} things")
    taken = {each.name for each in sheet.actor.upholds}
    name = next(name for n in count(1) if (name := f"{ability.name}{f' ({n})' * (n > 1)}") not in taken)
    amounts = (Formula.of(str(max(sheet.whole(cost.amount, given), 0))) for cost in ability.upkeep)
    due = (cost.model_copy(update={"amount": amount}) for cost, amount in zip(ability.upkeep, amounts, strict=True))
    return Upheld(name=name, due=tuple(due))


def take_up(referee: Referee, who: str, upheld: Upheld) -> None:
    referee.change_actor(who, upholds=(*referee.state.actors[who].upholds, upheld))
    referee.note(Told(voice="note", text=f"{referee.sheet(who).actor.name} keeps up {upheld.name}."))
    if referee.sheet(who).is_down:  # its own Cost has felled them
        drop(referee, who, [upheld])


def owe(referee: Referee, who: str, *, is_owed: bool = True) -> None:
    if upholds := referee.state.actors[who].upholds:
        referee.change_actor(who, upholds=tuple(each.but(is_owed=is_owed) for each in upholds))


def fall_due(referee: Referee, who: str, *, only_owed: bool = False) -> None:
    """Each is paid in the order in which it was begun. One that cannot be, or would fell them, ends."""
    health = referee.system.health
    due = [each for each in referee.state.actors[who].upholds if each.is_owed or not only_owed]
    owe(referee, who, is_owed=False)
    for upheld in due:
        sheet, spends = referee.sheet(who), dict[str, int]()
        for cost in (cost for cost in upheld.due if cost.op == "-"):
            spends[cost.track or ""] = spends.get(cost.track or "", 0) + sheet.whole(cost.amount)
        referee.open("upkeep", f"Upkeep: {upheld.name}", who, subject="upkeep")
        marks = (
            (tracks.room(sheet, cost.track or ""), sheet.whole(cost.amount)) for cost in upheld.due if cost.op == "+"
        )
        is_short = any(sheet.read(track) < n + bool(health and track == health.track) for track, n in spends.items())
        if is_short or any(room is not None and n > room for room, n in marks):
            drop(referee, who, [upheld])
            continue
        for cost in upheld.due:
            tracks.move(referee, who, cost.track or "", cost.op, sheet.whole(cost.amount))


def drop(referee: Referee, who: str, ended: Sequence[Upheld]) -> None:
    actor, names = referee.state.actors[who], {each.name for each in ended}
    referee.change_actor(who, upholds=tuple(each for each in actor.upholds if each.name not in names))
    for each in ended:
        referee.note(Told(voice="note", text=f"{actor.name} no longer keeps up {each.name}."))
    for other in referee.state.actors:
        conditions.end(referee, other, lambda held: held.by == who and held.upheld in names)


def drop_the_helpless(referee: Referee) -> None:
    for who, actor in referee.state.actors.items():
        if actor.upholds and (referee.sheet(who).is_down):
            drop(referee, who, actor.upholds)


def let_go(referee: Referee, command: LetGo) -> None:
    sheet = referee.sheet(command.who)
    ended = [each for each in sheet.actor.upholds if each.name == command.name]
    if not ended:
        raise Refused("not_upheld", f"{sheet.actor.name} is not keeping up “{command.name}”")
    referee.open("ability", f"Lets go of {command.name}", command.who, subject="let_go")
    drop(referee, command.who, ended)
