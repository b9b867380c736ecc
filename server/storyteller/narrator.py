"""A model as narrator: it tells the rulings that it is handed, and moves the world only through tools."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import Protocol

from ...engine.commands import Command
from ...engine.rulings import Roll
from ..providers import Call, Message, Provider, ProviderError, Reply, Request
from ..views import RulingView
from .calls import BadCall, arguments_of, calls_in
from .moment import Moment
from .prompts import conversation, recent
from .prose import Prose
from .tools import NarratorTool, narrator_tools

HISTORY_CHARACTERS = 3000


class Stage(Protocol):
    """The turn being told."""

    @property
    def moment(self) -> Moment: ...

    @property
    def rulings(self) -> Sequence[RulingView]: ...

    @property
    def is_waiting(self) -> bool:
        """Whether a player has been asked something, so that the story must stop here for now."""
        ...

    async def show(self, narration: str) -> None:
        """The whole narration so far."""

    def would_refuse(self, command: Command) -> bool: ...

    async def rule(self, command: Command, title: str) -> bool:
        """Has the engine rule on a command, and says whether it was allowed."""
        ...


async def narrate(provider: Provider, stage: Stage, line: str, calls: int, told: str = "") -> str:
    """Makes at most `calls` requests, and offers no tools in the last. Raises `ProviderError`."""
    while True:
        calls -= 1
        tools = narrator_tools(stage.moment, stage.rulings) if calls > 0 else []
        try:
            text, reply = await _stream(provider, stage, line, told, tools)
        except ProviderError as error:
            if error.down or not tools:
                raise
            calls = 1  # perhaps this server cannot do tools
            continue
        made = calls_in(reply, [each.tool for each in tools]) if tools and reply.cut_at is None else ()
        if not made:
            if not (told or text):
                limit = f" within the limit of {reply.cut_at} tokens" if reply.cut_at else ""
                raise ProviderError(f"{provider.name} wrote no story that could be used{limit}")
            return _join(told, text)
        allowed = await _run(stage, made)
        # Prose that came with a call may already claim what the engine has now refused.
        told = _join(told, text) if allowed else told
        calls = calls if allowed else 1
        if stage.is_waiting:
            return told
        await stage.show(told)


async def _stream(
    provider: Provider, stage: Stage, line: str, told: str, tools: list[NarratorTool]
) -> tuple[str, Reply]:
    """The prose that was shown, and the reply that it came from."""
    moment, before = stage.moment, recent(stage.moment, HISTORY_CHARACTERS)
    history = [
        message
        for exchange in before
        for message in (Message("user", exchange.line or "Begin."), Message("assistant", exchange.narration))
    ]
    # After a tool the prompt is made afresh, with its ruling: small models repeat a tool's result
    # instead of telling it.
    messages = conversation(
        "narrator", history, moment=moment, rulings=stage.rulings, line=line, told=told, tools=tools
    )
    written = [text for ruling in stage.rulings for text in ruling.story]
    adventure = moment.situation.adventure
    # A secret that is copied out word for word is dropped like any other echo.
    secrets = [adventure.notes if adventure else "", moment.scene.notes, *(each.notes for each in moment.scene.people)]
    stale = [told, *(exchange.narration for exchange in before), *secrets]
    prose = Prose(stale, [] if told else written, _numbers_rolled(stage.rulings))
    text = ""
    async with aclosing(provider.stream(Request(messages, [each.tool for each in tools]))) as pieces:
        async for piece in pieces:
            if isinstance(piece, Reply):
                return prose.read(text, ended=True, cut=piece.cut_at is not None), piece
            text += piece
            await stage.show(_join(told, prose.read(text)))
            if prose.has_run_on:
                break
    return prose.text, Reply(text, [])


def _numbers_rolled(rulings: Sequence[RulingView]) -> set[int]:
    rolls = [step for ruling in rulings for step in (*ruling.paid, *ruling.steps) if isinstance(step, Roll)]
    return {number for roll in rolls for number in (roll.total, *(face for dice in roll.dice for face in dice.faces))}


async def _run(stage: Stage, calls: Sequence[Call]) -> bool:
    """Runs each tool once at most, and says whether all went through."""
    offered = {each.tool.name: each for each in narrator_tools(stage.moment, stage.rulings)}
    firsts = {call.name: call for call in reversed(calls)}
    wanted: list[tuple[NarratorTool, Command]] = []
    allowed = firsts.keys() <= offered.keys()
    for name in (name for name in dict.fromkeys(call.name for call in calls) if name in offered):
        try:
            wanted += (
                (offered[name], each)
                for each in offered[name].commands(arguments_of(firsts[name], offered[name].tool)[0])
            )
        except BadCall:
            allowed = False
    # A narrator that oversteps in one gift gives none of those that came with it.
    refused = [(tool, each) for tool, each in wanted if each.do in ("gift", "learn") and stage.would_refuse(each)]
    running = None
    for tool, command in refused or wanted:
        still_offered = (each.tool.name for each in narrator_tools(stage.moment, stage.rulings))
        if refused or tool is running or tool.tool.name in still_offered:
            running = tool
            allowed &= await stage.rule(command, tool.title)
        else:
            allowed = False
    return allowed


def _join(first: str, second: str) -> str:
    return "\n\n".join(filter(None, (first, second)))
