"""What a table shows of workings between turns: what is kept up, what is allowed, and what could be named."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...engine.commands import Scope
from ...engine.record import Record
from ...engine.rules.weaving import WORKING
from ...engine.sheet.access import lacks
from ...engine.words.plain import listed
from ..actions import MAX_INTENT, Action, Asking, KeepAction, Offer, UseAction
from ..store import DeclarationRow, SeatRow, TurnRow
from ..views.terms import ability_of, amounts
from .errors import PlayError, tidy, tidy_name
from .game import Game, is_in_charge, said_in
from .records import Said


class UpheldView(Record):
    name: str
    upkeep: str  # each round


class LeaveView(Record):
    who: str
    name: str  # theirs
    words: str
    scope: Scope
    why: str


class PleaView(Record):
    who: str
    name: str  # theirs
    line: str
    why: str
    title: str
    words: Mapping[str, str]  # those that they lack
    needs: str


class WorkingsView(Record):
    name: str | None  # what the world calls one; None where it has none
    exception: str | None
    grants: bool  # this seat can grant an exception
    upheld: tuple[UpheldView, ...]
    leaves: tuple[LeaveView, ...]  # everyone's
    pleas: tuple[PleaView, ...]  # that wait for this seat's word
    keepable: KeepAction | None  # the working that they have just made, under the name that it went by


class Held(NamedTuple):
    """Terms that are waiting for someone's answer."""

    row: TurnRow | DeclarationRow
    said: Said
    asking: Asking
    offer: Offer

    @property
    def lacking(self) -> dict[str, str]:
        return {each.aspect: each.word for each in self.offer.words if each.needs}


def held_terms(game: Game) -> Iterator[Held]:
    last = game.turns[-1]
    rows = [(row, Said.model_validate_json(row.said)) for row in game.snapshot.declarations if row.status == "asking"]
    for row, said in (*([(last, said_in(last)[0])] if last.asking else ()), *rows):
        asking = Asking.model_validate_json(row.asking) if row.asking else None
        if asking and asking.offer:
            yield Held(row, said, asking, asking.offer)


def view_workings(game: Game, seat: SeatRow, hero: str | None) -> WorkingsView | None:
    weaving, actors = game.world.system.powers.weaving, game.state.actors
    sheet = game.situation.sheet(hero) if hero else None
    upheld = (
        [UpheldView(name=each.name, upkeep=amounts(sheet, each.due)) for each in sheet.actor.upholds] if sheet else []
    )
    if weaving is None and not upheld:
        return None
    leaves = (
        LeaveView(
            who=who,
            name=actor.name,
            words=listed([f"{aspect.name}: {word.name}" for aspect, word in weaving.chosen(leave.words)]),
            scope=leave.scope,
            why=leave.why,
        )
        for who, actor in actors.items()
        for leave in actor.leaves
        if weaving
    )
    pleas = (
        PleaView(
            who=held.said.hero or "",
            name=held.said.name,
            line=held.said.line,
            why=held.offer.plea,
            title=held.offer.title,
            words=held.lacking,
            needs=listed([each.needs for each in held.offer.words if each.needs]),
        )
        for held in (held_terms(game) if is_in_charge(seat) else ())
        if held.offer.plea is not None and held.said.seat != seat.number
    )
    made = last_working(game, hero, just_now=True) if hero in game.heroes and hero and weaving else None
    is_new = made and sheet and all(game.world.ability[name].words != made.words for name in sheet.actor.knows)
    return WorkingsView(
        name=weaving.name if weaving else None,
        exception=weaving.exception if weaving else None,
        grants=is_in_charge(seat),
        upheld=tuple(upheld),
        leaves=tuple(leaves),
        pleas=tuple(pleas),
        keepable=made if made and sheet and is_new and not lacks(sheet, made.words, by_leave=False) else None,
    )


def last_working(game: Game, who: str, *, just_now: bool = False) -> KeepAction | None:
    """The latest of theirs that was played. It was `just_now` if they have done nothing since."""
    for turn in reversed(game.turns):
        said = next((each for each in said_in(turn) if each.hero == who), None)
        uses = [each for each in said.actions if isinstance(each, UseAction) and each.words] if said else []
        played = {r.subject for r in game.rulings(turn) if r.who and r.who.id == who} if uses else ()
        for use in (each for each in reversed(uses) if (each.ability or WORKING) in played):
            if said and (ability := ability_of(game.situation.sheet(who), use)):
                told = use.intent or (said.line if said.typed and not said.line.startswith("/") else "")
                return KeepAction(name=ability.name[:40], description=told[:MAX_INTENT], words=ability.words)
        if said and just_now:
            break
    return None


def with_its_words(game: Game, who: str, action: Action) -> Action:
    """Keeping a working with no words given means the last one."""
    if not isinstance(action, KeepAction):
        return action
    action = action.but(name=tidy_name(action.name, "name"), description=tidy(action.description, "description"))
    if action.words:
        return action
    if (last := last_working(game, who)) is None:
        raise PlayError("conflict", "no_working", "There is no working to keep: make one first.")
    return action.but(words=last.words, description=action.description or last.description)
