"""A message to Hob, and his proposal. The caller holds the proposal, and saves it as it would any edits."""

import asyncio
import json
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ....engine.appraisal import Appraisal
from ....engine.appraisal.likeness import peers
from ....engine.growth.palette import as_json
from ....engine.record import Record
from ....engine.words.plain import sentence
from ...play import PlayError
from ...play.errors import MAX_TEXT, tidy
from ...play.storytellers import BUILT_IN, Charge, Storytellers
from ...storyteller.hob.model import Brief, Ending, Result, Shelved, work
from ...storyteller.hob.steps import Step
from ..changes import Change, changes_between, edits_between
from ..edits import Edit, edited
from ..library.library import Library
from ..library.taking import Adaptation, Refusal
from ..studio import MAX_EDITS, Studio
from .builtin import plan
from .workshop import Workshop

MAX_EARLIER, SHOWN_FILTERS, EXAMPLE_CHARACTERS = 20, 12, 400


class Exchange(Record):
    message: Annotated[str, Field(max_length=MAX_TEXT)]
    said: Annotated[str, Field(max_length=10_000)]


class Message(Record):
    message: str
    earlier: Annotated[tuple[Exchange, ...], Field(max_length=MAX_EARLIER)] = ()
    base: Annotated[int | None, Field(ge=1, le=2**31 - 1, description="With `edits`, a proposal to go on from.")] = None
    edits: Annotated[tuple[Edit, ...], Field(max_length=MAX_EDITS)] = ()


class Proposal(Record):
    by: str = Field(description="The model's name, or `built-in`.")
    said: str
    trouble: str = Field(description="Why the model stopped short, if it did.")
    problems: tuple[str, ...] = Field(description="What he tried, and could not put right.")
    base: int
    edits: tuple[Edit, ...] = Field(description="To accept them, send them and `base` to `edits`.")
    changes: tuple[Change, ...]
    appraisals: tuple[Appraisal, ...] = Field(description="Like the next two, of this message's work alone.")
    adapted: tuple[Adaptation, ...]
    refused: tuple[Refusal, ...]


class Hob:
    def __init__(self, studio: Studio, library: Library, storytellers: Storytellers) -> None:
        self._studio, self._library, self._storytellers = studio, library, storytellers

    async def ask(self, world: str, asked: Message) -> Proposal:
        message = tidy(asked.message, "message")
        if not message:
            raise PlayError("invalid", "empty", "Say what Hob should do.")
        base, workshop = await asyncio.to_thread(self._open, world, asked)
        start, by, ending = workshop.edition, BUILT_IN, Ending("", ())

        async def run(steps: Sequence[Step]) -> list[Result]:
            return await asyncio.to_thread(workshop.run, steps)

        if provider := await self._storytellers.provider("hob", Charge()):
            ending = await work(provider, await asyncio.to_thread(self._brief, workshop, asked, message), run)
            by, trouble = provider.name, ending.trouble and sentence(f"The model stopped short: {ending.trouble}")
            ending = ending._replace(trouble=trouble)
        if provider is None or (ending.trouble and workshop.edition is start):
            said, problems = await asyncio.to_thread(_without_a_model, workshop, message)
            if provider is None or workshop.edition is not start:
                by, ending = BUILT_IN, Ending(said, problems, ending.trouble)
        return await asyncio.to_thread(_proposal, workshop, base, by, ending)

    def _open(self, world: str, asked: Message) -> tuple[int, Workshop]:
        if asked.edits and asked.base is None:
            raise PlayError("invalid", "no_base", "Give the version that those edits were made on, as `base`.")
        base = asked.base if asked.edits and asked.base else self._studio.latest(world)[0].version
        edition = self._studio.edition(world, base)
        return base, Workshop(self._library, edition, edited(edition, asked.edits))

    def _brief(self, workshop: Workshop, asked: Message, message: str) -> Brief:
        world, libraries = workshop.edition.world, dict[str, Shelved]()
        for name in self._library.names():
            catalog = self._library.catalog(world, name)
            rows = catalog.index("abilities").rows
            kinds, lists = Counter(row.kind for row in rows), Counter(each for row in rows for each in row.lists)
            libraries[name] = Shelved(
                catalog.name, *([w for w, _ in each.most_common(SHOWN_FILTERS)] for each in (kinds, lists))
            )
        unworded = (
            {k: v for k, v in as_json(each).items() if k not in ("description", "when")} for each in peers(world, 1)
        )
        examples = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in unworded)
        return Brief(
            world=world,
            libraries=libraries,
            earlier=[(tidy(each.message, "message"), tidy(each.said, "reply", 10_000)) for each in asked.earlier],
            proposed=list(map(str, changes_between(workshop.base, workshop.edition))),
            example=next((each for each in examples if len(each) <= EXAMPLE_CHARACTERS), ""),
            message=message,
        )


def _without_a_model(workshop: Workshop, message: str) -> tuple[str, list[str]]:
    steps, said = plan(workshop, message)
    results = workshop.run(steps)
    done = [result.text for result in results if not result.failed]
    return said if said and (done or not steps) else " ".join(done), [each.text for each in results if each.failed]


def _proposal(workshop: Workshop, base: int, by: str, ending: Ending) -> Proposal:
    appraisals = tuple(each for each in workshop.appraisals.values() if each.id in workshop.edition.world.ability)
    unsaid = (each for each in ending.problems if not any(each.endswith(found.verdict) for found in appraisals))
    return Proposal(
        by=by,
        said=ending.said,
        trouble=ending.trouble,
        problems=tuple(dict.fromkeys(unsaid)),
        base=base,
        edits=tuple(edits_between(workshop.base, workshop.edition)),
        changes=tuple(changes_between(workshop.base, workshop.edition)),
        appraisals=appraisals,
        adapted=tuple(workshop.adapted),
        refused=tuple(workshop.refused),
    )
