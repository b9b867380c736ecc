"""Starting, finding, running and deleting games."""

import asyncio
import secrets
import time
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...engine import Plan, Refusal, Ruled, SecretDice, State, World, build_actor, commands, play_on, rule
from ...engine.field.party import new_hero_id
from ...engine.field.travel import Traveller, arrived, renamed
from ...engine.rules.base import HOUR
from ...engine.sheet.grains import refitted
from ...engine.sheet.situation import Situation
from ...engine.state import Actor
from ...engine.words.plain import listed, sentence, span
from ..actions import Grains
from ..library import FileProblems, Shelf
from ..store import Entry, SeatRow, Stale, TableRow, TurnRow
from ..store.memory import STORY
from ..store.rows import HOST_SEAT
from ..storyteller.builtin.narrator import tell
from ..storyteller.moment import Moment
from ..storyteller.style import LIMITS, Length
from ..views import view_ruling
from .address import checked_url
from .chronicle import chronicle
from .conductor import Conductor
from .digest import MAX_TURNS, Digest, digest
from .errors import PlayError, no_such_table, not_yours, tidy
from .following import Following
from .game import Game, is_host, is_in_charge, need_host
from .heroes import make_hero, world_at
from .logbook import Logbook
from .party_views import view_message
from .recall import row_for
from .records import RULINGS, Choices, Options, Timer, UndoPolicy
from .storytellers import BUILT_IN, Storytellers
from .talk import event
from .turn import fresh_lease
from .views import Log, TableSummary, TableView, summarise, view_turn

PAGE_TURNS = 30
Name = Annotated[str, Field(max_length=120)]
_NO_STORY = "No story is running here. Use the sheet, say what to roll, or ask about a rule or the odds."
_UNDO = {"free": "Anyone can undo.", "host": "An undo needs the host's approval.", "off": "Undo is off."}


class NewGame(BaseModel, extra="forbid"):
    """The world's first hero and first adventure, unless others are named. A premise takes an adventure's place."""

    world: Name
    hero: Name | None = None
    adventure: Name | None = None
    premise: str = ""
    no_story: bool = Field(default=False, description="Sheets, rulings and rolls alone, for a group in one room.")
    by_hand: bool = False
    grains: Grains = Field(default={})
    plan: Plan | None = Field(default=None, description="A hero of one's own making, in place of a ready one.")
    role: Literal["player", "gm"] = Field(
        default="player", description="For a GM, the hero stands in until players come."
    )


class OptionsChange(BaseModel, extra="forbid"):
    """Only what is given changes. The GM can set `rounds` and `review`; the rest is the host's."""

    undo: UndoPolicy | None = None
    timer: Timer | None = Field(
        default=None, description="Seconds that a round or a question waits; null for no limit."
    )
    rounds: bool | None = Field(default=None, description="Party rounds outside fights too.")
    real_dice: bool | None = None
    review: bool | None = Field(default=None, description="The GM reads each narration before it is shown.")
    milestones: bool | None = Field(default=None, description="Levels come by milestones alone.")
    host_agrees: bool | None = Field(default=None, description="In a group, a card for a hero needs the host's word.")
    webhook: Annotated[str, Field(max_length=1000)] | None = Field(
        default=None, description="Never shown again; empty for none."
    )
    tone: str | None = Field(default=None, description="How a model tells the story, in a few words.")
    length: Length | None = None
    language: str | None = Field(default=None, description="Empty for that of the world and the players.")
    avoid: str | None = Field(default=None, description="Subjects that a model is to keep out of the story.")


class Tables:
    def __init__(
        self, logbook: Logbook, shelf: Shelf, storytellers: Storytellers, conductor: Conductor, following: Following
    ) -> None:
        self._logbook, self._shelf, self._storytellers = logbook, shelf, storytellers
        self._conductor, self._following = conductor, following
        self._store, self._crew = logbook.store, conductor.crew

    async def create(self, new: NewGame, world: World | None = None, brought: Traveller | None = None) -> SeatRow:
        """Gives the host's seat. `world` is for one that is not on the shelf, and `brought` for a hero from a file."""
        if world is None:
            world, version = await self._versioned(new.world)
        else:
            version = await asyncio.to_thread(self._shelf.version, new.world)
        premise, hero_id = tidy(new.premise, "premise"), new.hero or next(iter(world.hero), "")
        if hero_id not in world.hero and new.plan is None and brought is None:
            heroes = f"pick {listed(list(world.hero), 'or')}" if world.hero else "it has none"
            raise PlayError("invalid", "no_such_hero", f"{world.name} has no ready hero “{hero_id}”: {heroes}.")
        if premise and new.adventure:
            raise PlayError("invalid", "two_starts", "A game starts from an adventure or from a premise, not both.")
        if new.no_story and (premise or new.adventure):
            raise PlayError("invalid", "two_starts", "A table with no story has neither an adventure nor a premise.")
        adventure = None if premise or new.no_story else new.adventure or next(iter(world.adventure), None)
        asks_model = new.role == "player" and not new.no_story and await self._storytellers.connection() is not None
        if premise and not asks_model and new.role == "player":
            message = "A story from a premise needs a model. Connect one as storyteller, or pick a written adventure."
            raise PlayError("invalid", "needs_model", message)

        hero, secret = (
            await asyncio.to_thread(_first_hero, world_at(world, new.grains), hero_id, brought or new.plan, adventure),
            secrets.token_bytes(32),
        )
        start = _begin(world, hero, adventure, SecretDice(secret), new.grains)
        digest_of_world, catalog = await asyncio.to_thread(self._logbook.pin, world)
        own_title = shorten(premise, 60, placeholder="…").strip("…") or world.name
        table = TableRow(
            id=secrets.token_hex(6),
            catalog=digest_of_world,
            title=world.adventure[adventure].name if adventure else own_title,
            world=new.world,
            world_version=version,
            world_name=world.name,
            premise=premise,
            dice_algorithm=SecretDice.algorithm,
            dice_secret=secret.hex(),
            played_at=time.time(),
        )
        if new.no_story:  # those in one room have their own dice, and need no clock to hurry them
            table.options = Options(no_story=True, real_dice=True, timer=None).model_dump_json()
        seat = SeatRow(
            table_id=table.id,
            number=HOST_SEAT,
            name="Host",
            role=new.role,
            hero=hero.id,
            ready=hero.ready or "",
            made=hero.model_dump_json() if hero.made else None,
            hero_name=hero.name,
        )
        seat.choices, seat.read_to = Choices(by_hand=new.by_hand).model_dump_json(), 1
        # A written opening is read as it stands. Only a story without one asks the model.
        opening = TurnRow(table_id=table.id, number=1, request_id="", status="narrating", lease=fresh_lease())
        rulings, situation = (
            [view_ruling(ruling, (hero.id,)) for ruling in start.rulings],
            Situation(world, start.state),
        )
        if adventure or not asks_model:
            text = _NO_STORY if new.no_story else premise
            text = text or tell(Moment(situation, hero.id), "", rulings, look=not adventure)
            status = "waiting" if start.state.pending else "done"
            opening.sqlmodel_update({"status": status, "narration": text, "teller": BUILT_IN})
        entry = Entry(RULINGS.dump_json(start.rulings).decode(), start.state.model_dump_json(), start.state.story.title)
        notes = [row_for(table.id, note, STORY, 1) for note in chronicle(None, situation, rulings, quoting=True)]
        await asyncio.to_thread(self._store.create_table, table, catalog, seat, opening, entry, notes)
        if opening.status == "narrating":
            turn = self._crew.turn(await self._logbook.recent(table.id), opening)
            self._crew.start(turn, turn.tell())
        return seat

    async def summaries(self, ids: Sequence[str] | None = None) -> list[TableSummary]:
        return [summarise(*found) for found in await asyncio.to_thread(self._store.tables, ids)]

    async def view(self, seat: SeatRow) -> TableView:
        game = await self._logbook.read(self._store.reads.snapshot, seat.table_id, last=PAGE_TURNS)
        if await self._crew.rescue(game):
            return await self.view(seat)
        seat = game.snapshot.seats[seat.number - 1]
        standing, log = await self._following.standing(game, seat), await self._log(game, seat, None)
        return TableView(**dict(summarise(game.table, game.snapshot.seats)), **dict(standing), **dict(log))

    async def history(self, seat: SeatRow, before: int | None, limit: int = PAGE_TURNS) -> Log:
        game = await self._logbook.read(self._store.reads.snapshot, seat.table_id, last=limit, before=before)
        return await self._log(game, seat, before)

    async def missed(self, seat: SeatRow, after: int | None = None) -> Digest:
        """Since a turn, or else since the last that this seat was following the table for."""
        after = seat.read_to if after is None else after
        game = await self._logbook.read(self._store.reads.snapshot, seat.table_id, last=MAX_TURNS, after=after)
        messages = await asyncio.to_thread(self._store.reads.messages_among, seat, after, None, game.table.revision)
        return digest(game, seat, after, messages if game.turns else ())

    async def change(self, seat: SeatRow, change: OptionsChange) -> None:
        given = {
            key: value
            for key, value in change
            if key in change.model_fields_set and (value is not None or key == "timer")
        }
        if not (is_host(seat) or (is_in_charge(seat) and given.keys() <= {"rounds", "review"})):
            raise not_yours("Only the host can change how the table is run.")
        if change.webhook and change.webhook.strip():
            given["webhook"] = str(checked_url(change.webhook.strip(), "https://chat.example.org/hooks/abc"))
        elif change.webhook is not None:
            given["webhook"] = ""
        style = {key: given.pop(key) for key in ("length", *LIMITS) if key in given}
        for key in style.keys() & LIMITS.keys():
            what = "list of subjects" if key == "avoid" else key
            style[key] = " ".join(tidy(str(style[key]), what, LIMITS[key]).split())
        game = await self._logbook.recent(seat.table_id)
        old, new = game.options, game.options.but(**given, style=game.options.style.but(**style))
        said = " ".join(_news(old.but(undo=game.undo_policy), new)) if len(game.seats) > 1 else ""
        try:
            news, text = event(seat.table_id, said) if said else None, new.model_dump_json()
            await self._logbook.write(
                seat.table_id, self._store.set_options, seat.table_id, text, news, new_timer=old.timer != new.timer
            )
        except Stale:
            raise no_such_table() from None
        await self._conductor.advance(seat.table_id)

    async def delete(self, seat: SeatRow) -> None:
        need_host(seat, "delete a game")
        if not await self._logbook.write(seat.table_id, self._store.delete_table, seat.table_id):
            raise no_such_table()
        self._crew.stop(seat.table_id)

    async def _log(self, game: Game, seat: SeatRow, before: int | None) -> Log:
        first = game.turns[0].number if game.turns else before or 0
        rows = await asyncio.to_thread(self._store.reads.messages_among, seat, first, before, game.table.revision)
        return Log(
            turns=tuple(view_turn(game, seat, turn) for turn in game.turns),
            messages=tuple(view_message(game, seat, row) for row in rows),
        )

    async def world(self, name: str) -> World:
        return (await self._versioned(name))[0]

    async def _versioned(self, name: str) -> tuple[World, int]:
        try:
            return await asyncio.to_thread(self._shelf.versioned, name)
        except FileProblems as error:
            raise PlayError("invalid", "bad_world", str(error)) from None


def _first_hero(world: World, ready: str, plan: Plan | Traveller | None, adventure: str | None) -> Actor:
    if plan is None:
        return build_actor(world, ready, world.hero[ready].name, "party", world.hero[ready])
    story = world.adventure.get(adventure or "")
    made = plan if isinstance(plan, Traveller) else make_hero(world, plan, story.level if story else 1, may_write=True)
    who = new_hero_id(State(), next(iter(made.classes), "hero"), story.person if story else ())
    return renamed(made, who) if isinstance(made, Traveller) else made.but(id=who)


def _begin(world: World, actor: Actor, adventure: str | None, dice: SecretDice, grains: Mapping[str, str]) -> Ruled:
    story = world.adventure.get(adventure or "")
    hero, state = actor.id, State(clock=(story.start_hour if story else world.system.clock.dawn_hour + 3) * HOUR)
    state = state.but(grains=dict(grains))
    actor = refitted(world.system, state, actor, is_new=not isinstance(actor, Traveller))
    state = arrived(state, actor, hero) if isinstance(actor, Traveller) else state.but(actors={hero: actor})
    if adventure is None:
        return Ruled(state, ())
    result = rule(world, state, commands.Begin(who=hero, adventure=adventure), dice)
    if isinstance(result, Refusal):
        raise PlayError("invalid", result.code, sentence(result.sentence))
    then = play_on(world, result.state, dice)  # it may open on a fight in which a foe goes first
    return Ruled(then.state, (*result.rulings, *then.rulings))


def _news(old: Options, new: Options) -> list[str]:
    said = {
        "undo": _UNDO.get(new.undo or "", ""),
        "timer": f"A round waits {span(new.timer)}." if new.timer else "A round waits for everyone.",
        "rounds": "A party round is called: say what your hero does." if new.rounds else "Everyone acts freely again.",
        "real_dice": "Real dice can be typed in." if new.real_dice else "Only the server's dice count.",
        "milestones": "Levels come by milestones alone." if new.milestones else "Experience buys levels.",
        "host_agrees": f"A change to a hero {'needs' if new.host_agrees else 'no longer needs'} the host's word.",
        "review": "The GM reads the story before it is shown." if new.review else "The story is shown as it is told.",
    }
    return [text for key, text in said.items() if text and getattr(old, key) != getattr(new, key)]
