"""Each seat's own conversation with the table-talk GM."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress

from ....engine.record import Record
from ...providers import Provider, ProviderError
from ...store import Busy, ExchangeRow, SeatRow, Stale, StoreError
from ...storyteller.builtin.encoder import Encoder
from ...storyteller.counsel import model
from ...storyteller.counsel.phrasings import INSTEAD
from ...storyteller.counsel.queries import IDEAS, MAX_QUESTION, Look, Query, looks_of
from ...storyteller.counsel.router import route
from ...views.sheet import calling_of
from ..crew import Crew, keeping_lease
from ..errors import PlayError, no_such_table, not_yours, tidy
from ..game import Game
from ..logbook import Logbook
from ..metering import OverCap
from ..storytellers import BUILT_IN, Charge, Storytellers
from ..turn import fresh_lease
from .asker import Asker
from .cards import CardView, view_card
from .findings import Answer, Finding, Suggestion, suggest
from .lookups import look_up, openers
from .workings import working_in

log = logging.getLogger(__name__)

PAGE, TURNS_IN_MIND = 20, 30
_LOST = Answer(notice="The server stopped before this was answered. Ask it again.")
_UNCLEAR = "I can say what you can do, why something was refused, where a number comes from, what your odds are, \
what a rule says and what has happened. I can also offer an ability, a rank, some mending, an item or an undo."


class ExchangeView(Answer):
    number: int
    question: str
    answered: bool
    cards: tuple[CardView, ...]  # one for each finding that proposed something, in their order


class ConversationView(Record):
    exchanges: tuple[ExchangeView, ...]  # oldest first
    before: int | None  # gives the page before, if there is one
    suggestions: tuple[Suggestion, ...]


class Conversation:
    def __init__(self, logbook: Logbook, storytellers: Storytellers, crew: Crew, encoder: Encoder) -> None:
        self._logbook, self._storytellers, self._crew, self._encoder = logbook, storytellers, crew, encoder
        self._store = logbook.store.counsel

    async def ask(
        self, seat: SeatRow, text: str, query: Query | None = None, request_id: str | None = None, *, wait: bool = True
    ) -> ExchangeView:
        """A `query` names its look-up outright, as a button does. It is answered apart from the request."""
        question = " ".join(tidy(text, "question", MAX_QUESTION).split())
        if query is not None:
            query = query.but(**{key: tidy(getattr(query, key), "question") for key in ("about", "word", "who")})
            question = question or ", ".join(filter(None, (query.look.title(), query.word, query.about)))
            if query.look not in looks_of(gm=seat.role == "gm"):
                raise not_yours("That is for the one in the GM's seat.")
        if not question:
            raise PlayError("invalid", "empty", "Write your question, as in /ask what are my odds?")
        row = ExchangeRow(table_id=seat.table_id, seat=seat.number, question=question, request_id=request_id)
        row.as_gm, row.lease = seat.role == "gm", fresh_lease()
        try:
            stored = await self._logbook.write(seat.table_id, self._store.ask, row, time.time())
        except Busy:
            raise PlayError("conflict", "busy", "Your last question is still being answered.") from None
        except Stale:
            raise no_such_table() from None
        if stored is row:
            self._crew.spawn(seat.table_id, _job(row), self._answer(seat, row, query))
        while True:
            bell = self._logbook.bell(seat.table_id)
            found = (await self.view(seat, stored.number + 1, 1)).exchanges
            if not found or found[0].number != stored.number:
                raise PlayError("conflict", "request_id_used", "That request id was used from the GM's seat.")
            if found[0].answered or not wait:
                return found[0]
            await self._logbook.wait(bell)

    async def view(self, seat: SeatRow, before: int | None = None, limit: int = PAGE) -> ConversationView:
        game = await self._logbook.latest(seat.table_id)
        return await asyncio.to_thread(self._view, game, seat, before, limit)

    def _view(self, game: Game, seat: SeatRow, before: int | None, limit: int) -> ConversationView:
        rows = self._store.exchanges(seat, limit + 1, before)
        shown = rows[-limit:]
        cards = self._store.cards_of(seat.table_id, [row.number for row in shown])
        undone = self._store.undone(seat.table_id, [card.turn for card in cards if card.turn])
        exchanges = (
            ExchangeView(
                **dict(answer or Answer()),
                number=row.number,
                question=row.question,
                answered=answer is not None,
                cards=tuple(
                    view_card(game, seat, card, undone) for card in cards if card.exchange == row.number and answer
                ),
            )
            for row in shown
            for answer in [_answer_in(row)]
        )
        earlier = shown[0].number if len(rows) > limit else None
        return ConversationView(exchanges=tuple(exchanges), before=earlier, suggestions=openers(game, seat))

    async def _answer(self, seat: SeatRow, row: ExchangeRow, query: Query | None) -> None:
        answer = _LOST
        try:
            with keeping_lease(lambda lease: self._store.renew(row, lease)):
                answer = await self._think(seat, row, query)
        except Exception:
            log.exception("A question could not be answered")
            answer = Answer(notice="The server hit a fault (its log has the cause). Nothing was changed.")
        finally:
            cards = [each.proposal.model_dump_json() for each in answer.findings if each.proposal]
            with suppress(Stale, StoreError):
                await self._logbook.write(row.table_id, self._store.answer, row, answer.model_dump_json(), cards)

    async def _think(self, seat: SeatRow, row: ExchangeRow, query: Query | None) -> Answer:
        """At most two calls to a model, and none for a button unless it asks for ideas."""
        game = await self._logbook.read(self._logbook.store.reads.snapshot, seat.table_id, last=TURNS_IN_MIND)
        rows = await asyncio.to_thread(self._store.exchanges, seat, 2, row.number)
        earlier = [(each.question, _answer_in(each) or Answer()) for each in rows]
        last = earlier[-1][1] if earlier else Answer()
        subject = next((each.subject for each in last.findings if each.subject), "")
        asker = Asker(game, seat, self._logbook.store, self._encoder, secrets.randbits(32), subject)
        brief, queries, words, notice = _brief(asker, row.question, earlier), [query] if query else [], "", ""
        looks = looks_of(gm=asker.is_gm)
        provider: Provider | None = None
        if query is None or query.look in IDEAS:
            provider = await self._storytellers.provider("counsel", Charge(seat.table_id, seat.number))
        if provider is not None and query is None:
            try:
                queries, words = await model.pick(provider, brief, looks)
            except ProviderError as error:
                provider, notice = None if error.down else provider, _without_the_model(error) * error.down
        routed: list[Look] = []
        if query is None and await asyncio.to_thread(working_in, asker, row.question):
            queries = [Query(look="options", about=row.question)]
        if not queries:
            before = next(iter(last.looks), None)
            routed = await asyncio.to_thread(lambda: route(self._encoder, asker.naming, row.question, looks, before))
            queries = [Query(look=look, about=row.question) for look in routed[:1]]
        # One fight is simulated for a question, however many a model asks for.
        queries = list({"encounter" if each.look == "encounter" else each: each for each in queries}.values())
        findings = await asyncio.to_thread(lambda: [look_up(asker, each) for each in queries])
        for other in routed[1:]:
            instead = suggest(f"I meant {INSTEAD[other]}", other, row.question)
            findings = [each.but(suggestions=(*each.suggestions, instead)) for each in findings]
        if provider is not None and findings:
            try:
                ideas = all(each.look in IDEAS for each in queries)
                words = await model.word(provider, brief, [each.text for each in findings], ideas=ideas)
            except ProviderError as error:
                words, notice = "", _without_the_model(error)
        if not (findings or words):
            findings = [Finding(title="Here is what I can help with", lines=(_UNCLEAR,))]
        return Answer(
            words=words,
            teller=provider.name if provider and words else BUILT_IN,
            notice=notice,
            looks=tuple(each.look for each in queries),
            findings=tuple(findings),
        )


def _job(row: ExchangeRow) -> str:
    return f"question {row.number}"


def _answer_in(row: ExchangeRow) -> Answer | None:
    return Answer.model_validate_json(row.answer) if row.answer else _LOST if row.lease < time.time() else None


def _brief(asker: Asker, question: str, earlier: Sequence[tuple[str, Answer]]) -> model.Brief:
    game = asker.game
    return model.Brief(
        world=game.world,
        question=question,
        speaker=f"{asker.sheet.actor.name}, {calling_of(asker.sheet)}" if asker.hero else "",
        is_gm=asker.is_gm,
        place=game.state.story.title,
        heroes={hero: game.state.actors[hero].name for hero in game.heroes if asker.is_gm},
        earlier=[
            (asked, f"{' '.join(each.title for each in answer.findings)}. {answer.words}") for asked, answer in earlier
        ],
        language=game.options.style.language,
    )


def _without_the_model(error: ProviderError) -> str:
    cause = "The model is resting" if isinstance(error, OverCap) else "The model is not answering"
    return f"{cause}: {error}. This is the engine's own answer."
