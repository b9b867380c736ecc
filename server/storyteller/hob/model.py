"""A model's turn as Hob: a few calls at most, each handed what came of the steps before."""

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ....engine import World
from ...providers import Provider, ProviderError, Reply, Request, Tool
from ..calls import BadCall, only_call
from ..prompts import clipped, conversation
from .steps import MAX_STEPS, Step, build_tool, step_of

MAX_CALLS, MAX_SAID, SMALL_ROOM = 5, 1500, 8000
_LOOKING = ("search", "read")


class Shelved(NamedTuple):
    """A library, in a line."""

    name: str
    kinds: Sequence[str]
    lists: Sequence[str]


@dataclass(frozen=True)
class Brief:
    world: World
    libraries: Mapping[str, Shelved]
    earlier: Sequence[tuple[str, str]]  # what the builder asked, and what Hob said
    proposed: Sequence[str]  # changes that wait to be accepted
    example: str  # one of the world's abilities, as JSON
    message: str


class Result(NamedTuple):
    text: str
    failed: bool = False


class Ending(NamedTuple):
    said: str
    problems: Sequence[str]  # those that it left unmended
    trouble: str = ""  # why it stopped short


async def work(provider: Provider, brief: Brief, run: Callable[[Sequence[Step]], Awaitable[list[Result]]]) -> Ending:
    """Its words are kept only if every step beside them worked, as they were written before the results."""
    # A small context means a small model. A schema holds it to the shape from its first word, and a tool does not.
    as_json, may_switch = provider.room < SMALL_ROOM, True
    may_write = not as_json  # and it garbles whole entries, so it is offered that only once it has read one
    log: dict[str, Result] = {}
    problems, trouble = list[str](), ""
    for _ in range(MAX_CALLS):
        tool = build_tool(list(brief.libraries), may_write=may_write)
        try:
            answer = _answer(await provider.complete(_request(provider.room, brief, tool, log, as_json)))
        except (BadCall, ProviderError) as error:
            trouble = str(error)
            if not may_switch or (isinstance(error, ProviderError) and error.down):
                break
            as_json, may_switch = not as_json, False
            continue
        trouble, said = "", "".join(each for each in answer.get("say", "") if each.isprintable() or each == "\n")
        asked = {json.dumps(each, separators=(",", ":")): each for each in answer.get("steps", ())[:MAX_STEPS]}
        # A step that failed may work once others have been taken.
        is_new = any(key not in log for key in asked)
        steps, results = _checked({k: each for k, each in asked.items() if is_new and (k not in log or log[k].failed)})
        results |= dict(zip(steps, await run(list(steps.values())), strict=True))
        log = {key: result for key, result in log.items() if key not in results} | results
        failed = [log[key].text for key in asked if log[key].failed]
        if not asked and not said.strip():
            return Ending("", problems, "it did nothing, and said nothing")
        if not is_new:
            return Ending("" if failed else said[:MAX_SAID], failed if asked else problems)
        problems, may_write = failed, may_write or any(step.do == "read" for step in steps.values())
        if len(answer["steps"]) > MAX_STEPS:
            log["…"] = Result(f"Only the first {MAX_STEPS} steps were taken.", failed=True)
        elif not problems and not any(step.do in _LOOKING for step in steps.values()):
            return Ending(said[:MAX_SAID], ())
    return Ending("", problems, trouble or f"it had not finished after {MAX_CALLS} calls")


# What is wrong within a step is said of that step, so that the others can stand.
_LOOSE = Tool("build", "", {"properties": {"steps": {"type": "array"}, "say": {"type": "string"}}, "required": []})


def _answer(reply: Reply) -> dict[str, Any]:
    answer, complaints = only_call(reply, _LOOSE)
    if complaints:
        raise BadCall("its steps were not a list, or its words were not text")
    return answer


def _checked(asked: Mapping[str, Any]) -> tuple[dict[str, Step], dict[str, Result]]:
    steps, results = dict[str, Step](), dict[str, Result]()
    for key, written in asked.items():
        try:
            steps[key] = step_of(written)
        except BadCall as error:
            results[key] = Result(f"A step was not understood: {error}", failed=True)
    return steps, results


def _listed(tokens: int, words: Iterable[str]) -> str:
    return clipped(", ".join(words), tokens)


def _request(room: int, brief: Brief, tool: Tool, log: Mapping[str, Result], as_json: bool) -> Request:
    """Each part that can be long is given less and less, until the whole fits."""
    names = ", ".join(ability.name for ability in reversed(brief.world.abilities))
    for share in (3, 5, 8, 14, 30, 80):
        tokens, brevity = room // share, min(room // share // 4, 100 if room < SMALL_ROOM else 400)
        recent = list(log.items())[-(MAX_STEPS * 2 if share < 8 else MAX_STEPS if share < 30 else 3) :]
        each = tokens // max(sum(len(result.text) > 200 for _, result in recent), 1)
        messages = conversation(
            "hob",
            [],
            brief=brief,
            short=partial(_listed, brevity),
            abilities=clipped(names, brevity),
            example=brief.example if room >= SMALL_ROOM and share < 14 else "",
            earlier=[(clipped(a, brevity), clipped(b, brevity)) for a, b in brief.earlier[-(4 if share < 8 else 1) :]],
            message=clipped(brief.message, max(tokens, 250)),
            log=[
                (clipped(step, brevity), clipped(result.text, max(each, 40)), result.failed) for step, result in recent
            ],
            as_json=as_json,
        )
        request = Request(messages, [tool], "json" if as_json else "call")
        if request.tokens <= room:
            return request
    raise ProviderError(f"the model's context leaves {room:,} tokens for a prompt, too few for Hob")
