"""Making a hero, and what one can take or trade next."""

import asyncio
from collections.abc import Mapping

from pydantic import BaseModel, Field

from ...engine import Plan, Refusal, World, create
from ...engine.audit import audit_additions
from ...engine.carry_over import Ids, translated
from ...engine.field.encounters import party_of
from ...engine.field.travel import Traveller
from ...engine.growth.creation import needs_the_host
from ...engine.rulings import Refused
from ...engine.sheet.grains import at_grains
from ...engine.state import Actor
from ...engine.words.plain import sentence
from ..actions import Grains
from ..providers import ProviderError
from ..store import SeatRow
from ..storyteller.calls import BadCall
from ..storyteller.creator import Wishes, ask_model, guess, plan_from
from ..views.creator import CreatorView, view_creator
from ..views.desk import CatalogView, view_catalog
from ..views.growth import GrowthView, view_growth
from ..views.pack import PackView, view_pack
from .encounters import EncounterView, Lineup, view_encounter
from .errors import PlayError, not_yours, tidy, tidy_name
from .game import Game, is_in_charge
from .logbook import Logbook
from .storytellers import Charge, Storytellers

MAX_DESCRIPTION = 1000


class Drafting(BaseModel, extra="forbid"):
    plan: Plan = Plan()
    describe: str = Field(default="", description="The hero in plain words. The storyteller then fills in the plan.")


class DraftingAnew(Drafting):
    grains: Grains = Field(default={})


class Drafted(CreatorView):
    notice: str


class Heroes:
    def __init__(self, logbook: Logbook, storytellers: Storytellers) -> None:
        self._logbook, self._storytellers = logbook, storytellers

    async def draft(
        self, world: World, drafting: Drafting, *, may_write: bool, charge: Charge | None = None
    ) -> Drafted:
        """Nothing is stored. With no `charge`, it is the host's, for a game that is not yet begun."""
        plan, notice = _tidied(world, drafting.plan, may_write), ""
        if text := tidy(drafting.describe, "description", MAX_DESCRIPTION):
            wishes, provider = Wishes(), await self._storytellers.provider("narrator", charge or Charge())
            try:
                wishes = await ask_model(provider, world, text) if provider else wishes
            except (BadCall, ProviderError) as error:
                notice = f"The model could not fill in the form: {error}. The built-in storyteller did."
            spare = await asyncio.to_thread(guess, self._storytellers.built_in.encoder, world, text)
            agreed = Plan(level=plan.level, budget=plan.budget)
            described = await asyncio.to_thread(plan_from, world, text, wishes, spare, agreed)
            described = described.but(name=plan.name or described.name[:40], written=plan.written)
            plan = _tidied(world, described, may_write)
        return Drafted(**dict(await asyncio.to_thread(view_creator, world, plan)), notice=notice)

    async def world_of(self, table_id: str) -> World:
        return world_for_newcomers(await self._logbook.latest(table_id))

    async def world_in_play(self, table_id: str) -> World:
        return (await self._logbook.latest(table_id)).world

    async def growth(self, seat: SeatRow, who: str | None = None) -> GrowthView:
        game = await self._logbook.latest(seat.table_id)
        return await asyncio.to_thread(view_growth, game.situation, own_hero(game, seat, who))

    async def pack(self, seat: SeatRow, who: str | None = None) -> PackView:
        game = await self._logbook.latest(seat.table_id)
        return await asyncio.to_thread(view_pack, game.situation, own_hero(game, seat, who))

    async def catalog(self, seat: SeatRow) -> CatalogView:
        if not is_in_charge(seat):
            raise not_yours("That is for the host and the GM.")
        return view_catalog(await self.world_in_play(seat.table_id))

    async def encounter(self, seat: SeatRow, lineup: Lineup) -> EncounterView:
        if not is_in_charge(seat):
            raise not_yours("That is for the host and the GM.")
        game = await self._logbook.latest(seat.table_id)
        return await asyncio.to_thread(lambda: view_encounter(game.world, lineup, party_of(game.situation)))


def make_hero(world: World, plan: Plan, level: int, *, may_write: bool) -> Actor:
    """One who begins below `level` has earned the difference, and chooses how to take it."""
    plan = _tidied(world, plan, may_write)
    made = create(world, plan.but(name=tidy_name(plan.name, "hero's name")))
    if isinstance(made, Refusal):
        raise PlayError("invalid", made.code, sentence(made.sentence))
    return made if plan.written else made.but(earned=max(min(level, world.system.growth.top) - made.level, 0))


def make_newcomer(game: Game, plan: Plan, *, may_write: bool) -> Actor:
    """They have the party's level to take, and any budget that was agreed for it to spend."""
    made = make_hero(world_for_newcomers(game), plan, party_level(game), may_write=may_write)
    ledger = game.world.system.growth.ledger
    if ledger is None or ledger.agreed is None or plan.budget is not None or plan.written:
        return made
    agreed = max(game.state.actors[hero].stats.get(ledger.agreed, 0) for hero in game.heroes)
    return made.but(stats={**made.stats, ledger.agreed: agreed}) if agreed else made


def world_for_newcomers(game: Game) -> World:
    world = game.catalog.with_inventions(tuple(each for each in game.stored_state.inventions if each.shared))
    return world_at(world, game.stored_state.grains)


def world_at(world: World, grains: Mapping[str, str]) -> World:
    try:
        return at_grains(world, grains)
    except Refused as refused:
        raise PlayError("invalid", refused.refusal.code, sentence(str(refused))) from None


def check_heroes_outlast(game: Game, before: Game) -> None:
    """A seat's hero is kept where undo does not reach, so what they are made of must not be taken back."""
    state, ids = before.stored_state, Ids(game.world, before.world, {})
    for seat in game.seats.values() if game.world is not before.world else ():
        if seat.hero and seat.hero not in {*state.actors, *state.benched, *state.heirs}:
            made = Traveller.model_validate_json(seat.made) if seat.made else None
            if not (_fits(ids, made) if made else seat.ready in before.world.hero):
                message = f"{seat.name}'s hero, {seat.hero_name}, is made with something that this would take back."
                raise PlayError("conflict", "hero_needs_it", f"{message} It stands while they have that hero.")


def _fits(ids: Ids, made: Traveller) -> bool:
    is_sound = not made.inventions or not audit_additions(ids.new, [each.ability for each in made.inventions], {})
    return is_sound and all(translated(ids, each) == each for each in (made, *made.companions))


def party_level(game: Game) -> int:
    return max(game.state.actors[hero].level for hero in game.heroes)


def _tidied(world: World, plan: Plan, may_write: bool) -> Plan:
    if not may_write and (what := needs_the_host(world, plan)):
        raise not_yours(f"Only the host or the GM can {what}.")
    return plan.but(
        name=tidy(plan.name, "name", 120), description=tidy(plan.description, "description", MAX_DESCRIPTION)
    )


def own_hero(game: Game, seat: SeatRow, who: str | None) -> str:
    hero = who if seat.role == "gm" else game.hero_of(seat)
    if hero not in game.heroes or who not in (None, hero):
        raise not_yours(
            "Name one of the heroes." if seat.role == "gm" else "That is for a hero's own player, or the GM."
        )
    return hero
