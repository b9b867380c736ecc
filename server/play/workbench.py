"""One hero's draft on one pick: having it written, and checking and appraising it, whoever wrote it."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...engine.abilities.access import Grant
from ...engine.appraisal import Appraisal, appraise, check_draft, peers
from ...engine.commands import Invent
from ...engine.formula import FormulaError
from ...engine.growth import gates, inventing
from ...engine.growth.inventing import Opening
from ...engine.growth.knobs import MAX_WORDS, knobs, turned
from ...engine.growth.palette import Json, Palette, as_json
from ...engine.rules.ability import Ability
from ...engine.rules.effects import flatten
from ...engine.rules.invention import Draft
from ...engine.rulings import Refused
from ...engine.sentences import own_sentence
from ...engine.sheet.situation import Situation
from ...engine.words.plain import listed, sentence
from ..providers import Provider, ProviderError
from ..storyteller.builtin.encoder import Encoder
from ..storyteller.calls import BadCall
from ..storyteller.inventor import PICKS_OWN, Idea, ask_model, nearest, start_from
from ..views.invention import DraftView, view_opening
from .rounds import refusal_of

MAX_DRAFT, MAX_PARTS = 8000, 16  # characters of JSON; effects, bonuses and cards
STARTS = 12


@dataclass(frozen=True)
class Weighing:
    ability: Ability | None  # None if it is not well formed
    problems: Sequence[str] = ()
    appraisal: Appraisal | None = None
    sentence: str = ""
    by_model: bool = False
    notice: str = ""

    @property
    def waits(self) -> bool:
        return self.appraisal is not None and bool(self.appraisal.unweighed)


def openings_for(situation: Situation, who: str) -> list[Opening]:
    return inventing.openings(gates.bare(situation.sheet(who)))


def key_of(draft: Draft) -> str:
    return inventing.opening_key(draft.pool, draft.ability.kind, draft.ability.level)


class Workbench:
    """All but `write` take a while and never wait, so they belong on a thread."""

    def __init__(self, situation: Situation, idea: Idea, opening: Opening, encoder: Encoder) -> None:
        self.situation, self.idea, self.opening, self._encoder = situation, idea, opening, encoder
        self.palette = Palette(gates.bare(situation.sheet(idea.who)), opening)

    async def write(self, provider: Provider | None) -> Weighing:
        """By the model if it can, and otherwise from the nearest ability."""
        if provider is None:
            return await asyncio.to_thread(self.start)
        tried: list[Weighing] = []

        async def problems_of(draft: Json) -> Sequence[str]:
            tried.append(await asyncio.to_thread(self.weigh, draft))
            return tried[-1].problems

        try:
            problems = await ask_model(
                provider, self.palette, self.idea, await asyncio.to_thread(self._peers), problems_of
            )
        except (BadCall, ProviderError) as error:
            start = await asyncio.to_thread(self.start)
            return replace(start, notice=f"The model could not draft it: {error}. {start.notice}")
        # What was left out of a draft for its shape makes it something that nobody wrote.
        last = tried[-1] if tried[-1].problems or not problems else Weighing(None, [*map(sentence, problems)])
        return replace(last, by_model=True)

    def start(self, ability: Ability | None = None) -> Weighing:
        """From one of the examples, or else the nearest that holds together as this hero's."""
        for each in [ability] if ability else self._nearest()[:STARTS]:
            weighing = self.weigh(start_from(self.palette, each, self.idea))
            if weighing.ability is not None:
                return replace(weighing, notice=f"This starts from {each.name}. Change it until it is yours.")
        return Weighing(None, [f"Nothing in this world will do as a start for {self.idea.name}."])

    def change(self, draft: Json, changes: Mapping[str, str]) -> Weighing:
        """Changes that make no ability leave the draft as it was, with what is wrong with them."""
        before = self._formed(draft)
        if not isinstance(before, Ability):
            return Weighing(None, before)
        try:
            after = self.weigh(turned(self.palette, before, changes) if changes else draft)
        except Refused as refused:
            after = Weighing(None, [sentence(str(refused))])
        return after if after.ability else replace(after, ability=before)

    def weigh(self, draft: Json) -> Weighing:
        ability, world = self._formed(draft), self.situation.world
        if not isinstance(ability, Ability):
            return Weighing(None, ability)
        command = Invent(
            who=self.idea.who, ability=ability, pool=self.opening.pool.key, waived=self.opening.pool.left <= 0
        )
        try:
            closed = refusal_of(world, self.situation.state.but(conflicts=()), command)
            if closed and closed.code == "bad_formula":
                return Weighing(None, [sentence(closed.sentence)])
            beside = [each.ability for each in world.invention.values()]
            appraisal = appraise(world.catalog, ability, beside, levels=self._levels())
            said = own_sentence(self.situation.sheet(self.idea.who), Grant(ability))
        except (FormulaError, Refused) as error:
            return Weighing(None, [sentence(str(error))])
        if labels := inventing.own_words(world, ability):
            unweighed = f"Code cannot weigh the words {listed([f'“{each}”' for each in labels])}."
            appraisal = appraisal.but(accepted=False, unweighed=(*appraisal.unweighed, unweighed))
        problems = [*([closed.sentence] if closed else ()), *appraisal.problems]
        if not (
            ability.on_hit or ability.on_use or ability.mods or ability.cards or ability.softens or ability.resists
        ):
            problems.insert(0, "it does nothing yet, so give it an effect")
        return Weighing(ability, [*map(sentence, problems)], appraisal, said)

    def view(self, blank: DraftView, weighing: Weighing, typed: Mapping[str, str] | None = None) -> DraftView:
        """`typed` stays in the knobs if it could not be taken."""
        ability = weighing.ability
        board = knobs(self.palette, ability) if ability else []
        if typed and weighing.appraisal is None:
            board = [knob.but(value=typed.get(knob.id, knob.value)) for knob in board]
        return blank.but(
            opening=view_opening(self.opening),
            name=self.idea.name,
            wish=self.idea.wish,
            status="refused" if weighing.problems else "waits" if weighing.waits else "fair",
            problems=tuple(weighing.problems),
            notice=weighing.notice,
            by_model=weighing.by_model,
            draft=as_json(ability) if ability else None,
            sentence=weighing.sentence,
            appraisal=weighing.appraisal,
            knobs=tuple(board),
            starts={each.id: each.name for each in self._nearest()[:STARTS]},
        )

    def _formed(self, draft: Json) -> Ability | list[str]:
        """Checked like any edit, with the player's name and what the pick fixes in place of what it said there."""
        world = self.situation.world
        try:
            text = json.dumps(draft, ensure_ascii=False).encode()
        except (UnicodeError, RecursionError):
            return ["It is not text that can be kept."]
        if len(text) > MAX_DRAFT or b"\\u0000" in text:
            return [f"A draft is plain text of at most {MAX_DRAFT:,} characters."]
        own = {key: value for key, value in draft.items() if key not in PICKS_OWN or key == "group"}
        own |= {"id": inventing.id_for(world, self.idea.name), "name": self.idea.name}
        ability = check_draft(world, own | {"kind": self.opening.kind, "level": self.opening.level})
        if not isinstance(ability, Ability):
            return [problem if problem.endswith(".") else f"{problem}." for problem in ability]
        effects = list(flatten((*ability.on_hit, *ability.on_miss, *ability.on_use)))
        if len(effects) + len(ability.mods) + len(ability.cards) > MAX_PARTS:
            return [f"An invention has at most {MAX_PARTS} effects."]
        words = {key: " ".join(getattr(ability, key).split())[:MAX_WORDS] for key in ("description", "when")}
        words["when"] = words["when"] or self.idea.wish[:MAX_WORDS]
        if not ability.group:
            words["group"] = next(
                (each.group for each in peers(world.catalog, ability.level, ability.kind, ability)), ""
            )
        return inventing.fitted(self.palette.sheet, self.opening, ability.model_copy(update=words))

    def _levels(self) -> set[int]:
        """Those at which this pick could take it."""
        sort, openings = (self.opening.pool.key, self.opening.kind), inventing.openings(self.palette.sheet)
        return {each.level for each in openings if (each.pool.key, each.kind) == sort}

    def _nearest(self) -> list[Ability]:
        return nearest(self._encoder, self.palette, self.idea)

    def _peers(self) -> list[Ability]:
        """The one nearest to the wish, so that the model sees how such a thing is written, and two of its sort."""
        like = self._nearest()[0]
        return [like, *peers(self.situation.world.catalog, self.opening.level, self.opening.kind, like)][:3]
