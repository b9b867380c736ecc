"""Making an ability of one's own: drafting it, accepting it, the host's word on it, and sharing it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...engine import Deed
from ...engine.appraisal import Appraisal
from ...engine.appraisal.prices import priced
from ...engine.commands import Command, DropDraft, Invent, KeepDraft, Share
from ...engine.growth.inventing import Opening, check_name, check_open
from ...engine.growth.keeping import LEDGER
from ...engine.growth.palette import as_json
from ...engine.growth.proposing import Proposal, proposal_of
from ...engine.rules.ability import Ability
from ...engine.rules.invention import Draft
from ...engine.rulings import Refused
from ...engine.words.plain import sentence
from ..actions import Word
from ..providers import ProviderError
from ..store import SeatRow
from ..storyteller import proposer
from ..storyteller.calls import BadCall
from ..storyteller.inventor import Idea, suited
from ..views.invention import DraftView, InventionsView, mark_of, view_inventions, view_notes, view_opening
from .conductor import Conductor, new_turn
from .errors import PlayError, not_yours, tidy, tidy_name
from .game import Game, is_in_charge, need_host
from .heroes import own_hero
from .logbook import Logbook
from .proposing import ProposalView, Proposing, proposed, view_proposal
from .records import Said
from .rounds import refusal_of
from .storytellers import Charge, Storytellers
from .talk import scoped
from .turns import Made, Turns
from .workbench import Weighing, Workbench, key_of, openings_for

MAX_WISH = 400
_Order = tuple[str, Command]  # what the log says was asked for, and the engine's command


class _Wish(BaseModel, extra="forbid"):
    name: str = Field(default="", description="That of `draft`, if left out.")
    wish: str = Field(default="", description="What it does, in plain words.")
    opening: Annotated[str, Field(max_length=300, description="The `key` of one of the hero's `openings`.")] = ""
    draft: dict[str, Any] | None = None


class Wishing(_Wish):
    """With no `draft` or `start`, the inventor writes one."""

    changes: Annotated[dict[Word, str], Field(max_length=200, description="Values for the draft's knobs.")] = {}
    start: Annotated[Word, Field(description="An ability to start from, or `nearest`. No model is called.")] = ""


class Accepting(_Wish):
    """With no `draft`, it is the one that the table holds."""

    waive: bool = Field(default=False, description="Of one from a scene: ask the host to leave the pick unspent.")
    allow: bool = Field(default=False, description="The host gives their word at once.")


class Verdict(BaseModel, extra="forbid"):
    mark: Annotated[Word, Field(description="That of the draft which was read.")]
    allow: bool
    waive: Annotated[bool, Field(description="The pick; or of a primitive, an overflow is allowed.")] = False
    price: Annotated[int | None, Field(ge=0, le=1000, description="Of a primitive, in place of the one proposed.")] = (
        None
    )


class Inventing:
    def __init__(self, logbook: Logbook, storytellers: Storytellers, conductor: Conductor, turns: Turns) -> None:
        self._logbook, self._storytellers, self._crew, self._turns = logbook, storytellers, conductor.crew, turns

    async def kept(self, seat: SeatRow, who: str | None = None) -> DraftView:
        """What the hero could invent, with the draft that the table holds for them, if any."""
        game = await self._turns.current(seat)
        return await asyncio.to_thread(self._kept, game, own_hero(game, seat, who))

    def warm_up(self, seat: SeatRow, hero: str) -> None:
        """A world's first appraisal weighs its library, which can be done while the player is still typing."""

        def rehearse(game: Game) -> None:
            for opening in _openings(game, hero)[:1]:
                Workbench(game.situation, Idea(hero, hero, hero), opening, self._storytellers.built_in.encoder).start()

        async def work() -> None:
            with suppress(PlayError):
                await asyncio.to_thread(rehearse, await self._logbook.recent(seat.table_id))

        self._crew.spawn(seat.table_id, "warm up", work())

    async def draft(self, seat: SeatRow, wishing: Wishing, who: str | None = None) -> DraftView:
        """Nothing is stored or spent."""
        game = await self._turns.current(seat)
        bench = await asyncio.to_thread(self._bench, game, own_hero(game, seat, who), wishing)
        changes = {name: tidy(value, "change") for name, value in wishing.changes.items()}
        weighing = await self._written(seat, bench, wishing.model_copy(update={"changes": changes}))
        return await asyncio.to_thread(lambda: bench.view(_blank(game, bench.idea.who), weighing, changes))

    async def accept(
        self, seat: SeatRow, accepting: Accepting, request_id: str | None = None, who: str | None = None
    ) -> Made:
        """The hero learns it, or it waits for the host. Whatever was sent is checked and appraised afresh."""
        if accepting.allow and not is_in_charge(seat):
            raise not_yours("Only the host or the GM can allow a draft.")

        def order(game: Game) -> _Order:
            hero = own_hero(game, seat, who)
            kept = game.state.drafts.get(hero)
            if accepting.draft is None and kept and kept.pool == LEDGER:
                asking = kept.model_copy(update={"asks_host": True})
                return f"Propose {kept.ability.name}", KeepDraft(who=hero, draft=asking)
            sent = accepting if accepting.draft is not None else _sent_again(_held(game, hero))
            bench, ability, waits = self._sound(game, hero, sent)
            pool, in_scene = bench.opening.pool, kept is not None and kept.in_scene
            if accepting.waive and not in_scene:
                raise PlayError("invalid", "not_in_scene", "A pick is waived only for what was worked out in a scene.")
            waive = accepting.waive or pool.left <= 0
            if accepting.allow or not (waits or waive):
                return f"Invent {ability.name}", Invent(who=hero, ability=ability, pool=pool.key, waived=waive)
            draft = Draft(
                ability=ability,
                pool=pool.key,
                wish=bench.idea.wish,
                in_scene=in_scene,
                asks_host=True,
                asks_waiver=waive,
            )
            return f"Ask the host for {ability.name}", KeepDraft(who=hero, draft=draft)

        return await self._play(seat, request_id, _on_a_thread(order))

    async def proposal(self, seat: SeatRow, proposing: Proposing, who: str | None = None) -> ProposalView:
        """Nothing is stored or spent."""
        game = await self._turns.current(seat)
        hero = own_hero(game, seat, who)
        kept = game.state.drafts.get(hero)
        held = proposal_of(kept.ability) if kept and kept.pool == LEDGER else Proposal()
        view = await asyncio.to_thread(view_proposal, game, hero, proposing.proposal or held)
        if not (proposing.by_model and view.proposal.rule):
            return view
        provider = await self._storytellers.provider("inventor", Charge(seat.table_id, seat.number))
        try:
            written = await proposer.ask_model(provider, game.world, view.proposal) if provider else view.proposal
        except (BadCall, ProviderError) as error:
            return view.but(notice=f"The model could not fill in the form: {error}.")
        return await asyncio.to_thread(view_proposal, game, hero, written)

    async def propose(
        self, seat: SeatRow, proposal: Proposal, request_id: str | None = None, who: str | None = None
    ) -> Made:
        """It always waits for the host, even when it is their own."""

        def order(game: Game) -> _Order:
            hero = own_hero(game, seat, who)
            ability, _ = proposed(game, hero, proposal)
            draft = Draft(ability=ability, pool=LEDGER, wish=ability.description, asks_host=True)
            notes = (priced(game.world, ability).verdict,)
            return f"Propose {ability.name}", KeepDraft(who=hero, draft=draft, notes=notes)

        return await self._play(seat, request_id, _on_a_thread(order))

    async def drop(self, seat: SeatRow, request_id: str | None = None, who: str | None = None) -> Made:
        def order(game: Game) -> _Order:
            hero = own_hero(game, seat, who)
            return f"Drop {_held(game, hero).ability.name}", DropDraft(who=hero)

        return await self._play(seat, request_id, _on_a_thread(order))

    async def command(self, seat: SeatRow, text: str, request_id: str | None, who: str | None) -> Made:
        """`/invent NAME: WISH` has the table hold a draft, which `/invent yes` accepts and `/invent no` drops."""
        name, _, wish = text.partition(":")
        if text.lower() in ("yes", "no"):
            said_yes = text.lower() == "yes"
            return await (
                self.accept(seat, Accepting(), request_id, who) if said_yes else self.drop(seat, request_id, who)
            )
        if not wish.strip():
            raise PlayError(
                "invalid", "bad_command", "Name it and say what it does, as in /invent Frost dart: a dart of ice."
            )

        game = await self._turns.current(seat)
        if game.world.system.growth.ledger and not _openings(game, own_hero(game, seat, who)):
            asked = Proposal(name=tidy_name(name, "name"), rule=tidy(wish, "wish", MAX_WISH))
            view = await self.proposal(seat, Proposing(proposal=asked, by_model=True), who)
            return await self.propose(seat, asked if view.problems else view.proposal, request_id, who)

        async def order(game: Game) -> _Order:
            wishing, hero = Wishing(name=name, wish=wish), own_hero(game, seat, who)
            bench = await asyncio.to_thread(self._bench, game, hero, wishing)
            weighing, kept = await self._written(seat, bench, wishing), game.state.drafts.get(hero)
            ability, verdict = _fair(weighing), weighing.appraisal.verdict if weighing.appraisal else ""
            draft = Draft(
                ability=ability,
                pool=bench.opening.pool.key,
                wish=bench.idea.wish,
                in_scene=bool(kept and kept.in_scene),
            )
            notes = (
                weighing.notice,
                weighing.sentence,
                verdict,
                "Accept it with /invent yes, or drop it with /invent no.",
            )
            return f"Draft {ability.name}", KeepDraft(who=hero, draft=draft, notes=tuple(filter(None, notes)))

        return await self._play(seat, request_id, order)

    async def listed(self, seat: SeatRow) -> InventionsView:
        if not is_in_charge(seat):
            raise not_yours("That is for the host and the GM.")
        game = await self._turns.current(seat)

        def view() -> InventionsView:
            waiting = (self._kept(game, note.hero) for note in view_notes(game.situation) if note.asks_host)
            return InventionsView(waiting=tuple(waiting), inventions=view_inventions(game.situation))

        return await asyncio.to_thread(view)

    async def decide(self, seat: SeatRow, hero: str, verdict: Verdict, request_id: str | None = None) -> Made:
        if not is_in_charge(seat):
            raise not_yours("Only the host or the GM can allow a draft.")

        def order(game: Game) -> _Order:
            draft = _held(game, hero)
            if not draft.asks_host or mark_of(draft) != verdict.mark or hero not in game.heroes:
                raise PlayError(
                    "conflict", "moved_on", "That draft has changed since you read it, so nothing was done."
                )
            if not verdict.allow:
                return f"Decline {draft.ability.name}", DropDraft(who=hero, declined=True)
            if draft.pool == LEDGER:
                price = draft.ability.price if verdict.price is None else verdict.price
                ability, _ = proposed(game, hero, proposal_of(draft.ability).but(price=price))
            else:
                _, ability, _ = self._sound(game, hero, _sent_again(draft))
            return f"Allow {ability.name}", Invent(who=hero, ability=ability, pool=draft.pool, waived=verdict.waive)

        return await self._play(seat, request_id, _on_a_thread(order))

    async def share(self, seat: SeatRow, ability: str, shared: bool, request_id: str | None = None) -> Made:
        need_host(seat, "share an invention")

        async def order(game: Game) -> _Order:
            if (made := game.world.invention.get(ability)) is None:
                raise PlayError("missing", "no_such_ability", f"Nobody at this table has invented “{ability}”.")
            return f"{'Share' if shared else 'Stop sharing'} {made.ability.name}", Share(ability=ability, shared=shared)

        return await self._play(seat, request_id, order)

    async def was_played(self, seat: SeatRow, request_id: str | None) -> bool:
        return await self._turns.already_made(seat, request_id and scoped(seat, request_id)) is not None

    def _bench(self, game: Game, hero: str, sent: _Wish) -> Workbench:
        name = tidy_name(sent.name or str((sent.draft or {}).get("name", "")), "name")
        idea = Idea(hero, name, " ".join(tidy(sent.wish, "wish", MAX_WISH).split()))
        try:
            check_open(game.world)
            check_name(game.world, name)
        except Refused as refused:
            raise PlayError("invalid", refused.refusal.code, sentence(str(refused))) from None
        choices = _openings(game, hero)
        if not choices:
            raise PlayError("conflict", "no_pick", f"{game.state.actors[hero].name} has no pick left to make one on.")
        # A draft that is sent back says for itself what it was made as.
        made_as = (sent.draft or {}).get("kind"), (sent.draft or {}).get("level", 0)
        meant = [o for o in choices if (o.key == sent.opening if sent.opening else (o.kind, o.level) == made_as)]
        if sent.opening and not meant:
            raise PlayError("invalid", "not_on_list", "That is not among what their picks can take.")
        encoder = self._storytellers.built_in.encoder
        return Workbench(game.situation, idea, meant[0] if meant else suited(encoder, choices, idea), encoder)

    async def _written(self, seat: SeatRow, bench: Workbench, wishing: Wishing) -> Weighing:
        if wishing.draft is not None and not wishing.start:
            return await asyncio.to_thread(bench.change, wishing.draft, wishing.changes)
        if not bench.idea.wish:
            raise PlayError("invalid", "empty", "Say what it does.")
        if not wishing.start:
            return await bench.write(await self._storytellers.provider("inventor", Charge(seat.table_id, seat.number)))
        start = next((each for each in bench.palette.examples if each.id == wishing.start), None)
        if start is None and wishing.start != "nearest":
            raise PlayError("invalid", "no_such_ability", f"“{wishing.start}” is nothing that this can start from.")
        return await asyncio.to_thread(bench.start, start)

    def _sound(self, game: Game, hero: str, sent: _Wish) -> tuple[Workbench, Ability, bool]:
        """With whether it has effects that wait for the host."""
        bench = self._bench(game, hero, sent)
        weighing = bench.weigh(sent.draft or {})
        return bench, _fair(weighing), weighing.waits

    def _kept(self, game: Game, hero: str) -> DraftView:
        blank, draft = _blank(game, hero), game.state.drafts.get(hero)
        if draft is None:
            return blank
        if draft.pool == LEDGER:
            return _proposed(blank, view_proposal(game, hero, proposal_of(draft.ability)), draft)
        try:
            bench = self._bench(game, hero, _sent_again(draft))
        except PlayError as error:  # its name or its pick has been taken since
            held = {"name": draft.ability.name, "wish": draft.wish, "draft": as_json(draft.ability)}
            return blank.but(**held, status="refused", problems=(str(error),))
        return bench.view(blank, bench.weigh(as_json(draft.ability)))

    async def _play(self, seat: SeatRow, request_id: str | None, order: Callable[[Game], Awaitable[_Order]]) -> Made:
        """As a turn of its own, which undo takes back, and which takes nobody's place in a round."""
        request_id = request_id and scoped(seat, request_id)
        if (done := await self._turns.already_made(seat, request_id)) is not None:
            return done
        game = await self._turns.current(seat)
        line, command = await order(game)
        if refusal := refusal_of(game.world, game.state, command):
            raise PlayError("conflict", refusal.code, sentence(refusal.sentence))
        hero = game.hero_of(seat) if getattr(command, "who", None) == game.hero_of(seat) else None
        name = game.state.actors[hero].name if hero else seat.name
        row = new_turn(seat.table_id, [Said(seat=seat.number, hero=hero, name=name, line=line)], request_id)
        if (done := await self._turns.open(game, seat, row)) is not None:
            return done
        turn = self._crew.turn(game, row)
        self._crew.start(turn, turn.aside(Deed(command=command, title=line)))
        return row.number


def _on_a_thread(order: Callable[[Game], _Order]) -> Callable[[Game], Awaitable[_Order]]:
    return lambda game: asyncio.to_thread(order, game)


def _openings(game: Game, hero: str) -> list[Opening]:
    """A pick that is spent is open only to what came from a scene, as the host may waive it."""
    kept = game.state.drafts.get(hero)
    waivable = kept.pool if kept and kept.in_scene else None
    return [each for each in openings_for(game.situation, hero) if each.pool.left > 0 or each.pool.key == waivable]


def _blank(game: Game, hero: str) -> DraftView:
    return DraftView(
        hero=hero,
        hero_name=game.state.actors[hero].name,
        openings=tuple(map(view_opening, _openings(game, hero))),
        kept=next((note for note in view_notes(game.situation) if note.hero == hero), None),
    )


def _proposed(blank: DraftView, view: ProposalView, draft: Draft) -> DraftView:
    ledger = view.ledger
    left = f"{view.hero_name} has {ledger.unspent + ledger.spare_credit} {ledger.short} left."
    return blank.but(
        name=draft.ability.name,
        draft=as_json(draft.ability),
        price=draft.ability.price,
        status="refused" if view.problems else "waits",
        problems=view.problems,
        sentence=view.sentence,
        notice=view.warning or left,
        appraisal=Appraisal(id=draft.ability.id, accepted=False, verdict=view.verdict),
    )


def _held(game: Game, hero: str) -> Draft:
    if hero not in game.state.drafts:
        raise PlayError("conflict", "no_draft", "No draft is waiting.")
    return game.state.drafts[hero]


def _sent_again(draft: Draft) -> _Wish:
    return _Wish(wish=draft.wish, opening=key_of(draft), draft=as_json(draft.ability))


def _fair(weighing: Weighing) -> Ability:
    if weighing.ability is None or weighing.problems:
        raise PlayError(
            "invalid", "not_invented", f"That is refused, and no pick is spent. {' '.join(weighing.problems)}"
        )
    return weighing.ability
