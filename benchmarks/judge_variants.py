"""Scores ways of asking a model to judge, for docs/judge.md: `judge_variants.py CASES COUNT`, with a model set."""

import asyncio
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Literal

from rulebard.server.actions import Read
from rulebard.server.house import House
from rulebard.server.play.cases import UNCLEAR, Case, Score, Verdict, moment_of, verdict_of
from rulebard.server.play.storytellers import Charge
from rulebard.server.providers import ProviderError, Tool
from rulebard.server.settings import Settings
from rulebard.server.storyteller.calls import BadCall, choice, parameters
from rulebard.server.storyteller.judge import ModelJudge


class ActionAlone(ModelJudge):
    """One field and no `unclear`. Code reads the targets and the slot from the line."""

    def _tool(self) -> Tool:
        tool = super()._tool()
        actions = [each for each in tool.parameters["properties"]["action"]["enum"] if each != UNCLEAR]
        return replace(tool, parameters=parameters({"action": choice(actions, "What the hero does now.")}, "action"))


VARIANTS: dict[str, tuple[type[ModelJudge], Literal["call", "json"], bool]] = {
    "JSON by schema, the action alone": (ActionAlone, "json", True),
    "Tool call": (ModelJudge, "call", True),
    "JSON by schema": (ModelJudge, "json", True),
    "JSON by schema, no examples": (ModelJudge, "json", False),
}


async def main(cases: list[Case]) -> None:
    house = House(Settings())
    print("| Variant | Right | Wrong spends | Unusable or asked | Median |\n|---|---|---|---|---|")
    for name, (judge, answer, examples) in VARIANTS.items():
        tried: list[tuple[Case, Verdict]] = []
        for case in cases:
            provider, start = await house.storytellers.provider("judge", Charge()), time.perf_counter()
            assert provider is not None, "set a model as the judge"
            moment = moment_of(house.shelf.world(case.world), case)
            try:
                read: Read | None = await judge(provider, moment, case.text, examples=examples).ask(answer)
            except BadCall:
                read = None
            except ProviderError as error:
                raise SystemExit(str(error)) from None
            verdict = verdict_of(moment, case, read) if read else Verdict(id=case.id, ability=UNCLEAR)
            tried.append((case, verdict.model_copy(update={"ms": (time.perf_counter() - start) * 1000})))
        score = Score(tried)
        counts = (str(score.shares[key][0]) for key in ("Accuracy", "Wrong spends", "Asked"))
        print(f"| {name} | {' | '.join(counts)} | {score.ms / 1000:.0f} s |", flush=True)
    await house.close()


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()[: int(sys.argv[2])]
    asyncio.run(main(list(map(Case.model_validate_json, lines))))
