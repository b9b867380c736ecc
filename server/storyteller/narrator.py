"""A model as narrator: it tells the rulings that it is handed, and moves the world only through tools."""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Protocol

from pydantic import ValidationError

from ...engine.commands import Command
from ..providers import Call, Provider, ProviderError, Reply, Request
from ..views import RulingView
from .briefing import Cue, brief, state_of
from .calls import BadCall, arguments_of, calls_in
from .claims import Claims
from .inventor import Idea
from .memory.notes import Note, gives_away
from .moment import Moment
from .prose import MAX_CHARACTERS, Prose, Voices
from .thinking import is_unmarked, story_in
from .tools import REMEMBER, NarratorTool, narrator_tools

MAX_CALLS_READ = 24  # of one reply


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

    @property
    def thinks_unmarked(self) -> dict[str, bool]:
        """By model: whether its last reply began with thinking that only its closing tag gave away."""
        ...

    async def show(self, narration: str) -> None:
        """The whole narration so far."""

    def would_refuse(self, command: Command) -> bool: ...

    async def rule(self, command: Command, title: str) -> bool:
        """Has the engine rule on a command, and says whether it was allowed."""
        ...

    async def invent(self, idea: Idea) -> bool:
        """Has it drafted for its player to look over, and says whether a draft came of it."""
        ...

    def remember(self, notes: Sequence[Note]) -> None:
        """They are kept with the telling, and so not at all if that fails."""


async def narrate(provider: Provider, stage: Stage, cue: Cue, calls: int) -> str:
    """Makes at most `calls` requests, and offers no tools in the last. Raises `ProviderError`."""
    while True:
        calls -= 1
        whole = narrator_tools(stage.moment, stage.rulings) if calls > 0 else []
        # After a tool the prompt is made afresh, with its ruling: small models repeat a tool's result
        # instead of telling it.
        request, tools = brief(stage.moment, stage.rulings, cue, whole, provider.room)
        try:
            text, reply = await _stream(provider, stage, cue, request)
        except ProviderError as error:
            if error.down or not tools:
                raise
            calls = 1  # perhaps this server cannot do tools
            continue
        made = calls_in(reply, request.tools) if tools and reply.cut_at is None else ()
        if not made:
            if not (cue.told or text):
                limit = f" within the limit of {reply.cut_at} tokens" if reply.cut_at else ""
                raise ProviderError(f"{provider.name} wrote no story that could be used{limit}")
            return _join(cue.told, text)
        ruled, names = len(stage.rulings), {each.tool.name for each in tools}
        allowed = await _run(
            stage,
            replace(cue, told=_join(cue.told, text)),
            made[:MAX_CALLS_READ],
            [each for each in whole if each.tool.name in names],
        )
        # Prose that came with a call may already claim what the engine has now refused.
        cue = replace(cue, told=_join(cue.told, text)) if allowed else cue
        has_news = any(ruling.subject != "introduce" for ruling in stage.rulings[ruled:])
        if stage.is_waiting or (allowed and text and not has_news):
            return cue.told
        calls = calls if allowed else 1
        await stage.show(cue.told)


async def _stream(provider: Provider, stage: Stage, cue: Cue, request: Request) -> tuple[str, Reply]:
    """The prose that was shown, and the reply that it came from, less its thinking."""
    moment, habits = stage.moment, stage.thinks_unmarked
    heroes = [actor.name for actor in moment.situation.state.actors.values() if actor.is_hero]
    written = [text for ruling in stage.rulings for text in ruling.story]
    most = int(MAX_CHARACTERS * max(moment.style.scale, 1))
    prose = Prose(
        # A secret or the sheet, copied out word for word, is dropped like any other echo.
        [cue.told, *(exchange.narration for exchange in moment.before), *_secrets(moment, cue), state_of(moment)],
        [] if cue.told else written,
        Claims(moment.situation.system, stage.rulings, heroes),
        Voices(heroes, " ".join((cue.line, *written))),
        most=most,
        thinks_unmarked=habits.get(provider.name, False),
    )
    text = ""
    async with aclosing(provider.stream(request)) as pieces:
        async for piece in pieces:
            if isinstance(piece, Reply):
                if text and (piece.cut_at is None or is_unmarked(text)):
                    habits[provider.name] = is_unmarked(text)
                spoken = story_in(piece.text, finished=True, thinks_unmarked=False)
                return prose.read(text, ended=True, cut=piece.cut_at is not None), replace(piece, text=spoken)
            text += piece
            await stage.show(_join(cue.told, prose.read(text)))
            # A model whose ways are not yet known is heard out: all this may prove to have been its thinking.
            if prose.has_run_on and (provider.name in habits or len(prose.text) <= most):
                break
    return prose.text, Reply(text, [])


def _secrets(moment: Moment, cue: Cue) -> list[str]:
    adventure, recalled = moment.situation.adventure, cue.recalled
    notes = (note.text for note in (*recalled.always, *recalled.unfinished, *recalled.found) if note.secret)
    return [adventure.notes if adventure else "", moment.scene.notes, *(p.notes for p in moment.scene.people), *notes]


def _known(moment: Moment, cue: Cue) -> list[str]:
    """What the players have read, in the story or in their journal."""
    recalled = cue.recalled
    notes = (note.text for note in (*recalled.always, *recalled.unfinished, *recalled.found) if not note.secret)
    return [cue.told, *moment.scene.text, *(each.narration for each in moment.before), *notes]


async def _run(stage: Stage, cue: Cue, calls: Sequence[Call], tools: Sequence[NarratorTool]) -> bool:
    """Runs each tool once at most, unless it is one that can be repeated, and says whether all went through."""
    offered, secrets = {each.tool.name: each for each in tools if each.usable}, _secrets(stage.moment, cue)
    told = _known(stage.moment, cue)
    wanted: list[tuple[NarratorTool, Command]] = []
    notes: list[Note] = []
    ideas: list[Idea] = []
    allowed, read = True, list[Call]()
    for call in calls:
        tool, earlier = offered.get(call.name), [each.arguments for each in read if each.name == call.name]
        if tool is not None and (len(earlier) >= tool.times or call.arguments in earlier):
            continue
        read.append(call)
        try:
            if tool is None:
                raise BadCall("there is no such tool now")
            for each in tool.commands(arguments_of(call, tool.tool)[0]):
                if isinstance(each, Note):
                    notes.append(replace(each, secret=each.secret or gives_away(each.text, secrets, told)))
                elif isinstance(each, Idea):
                    ideas.append(replace(each, wish=each.name) if gives_away(each.wish, secrets, told) else each)
                else:
                    leaks = each.do == "introduce" and gives_away(each.description, secrets, told)
                    wanted.append((tool, each.but(description="") if leaks else each))
        except (BadCall, ValidationError):
            allowed &= call.name == REMEMBER  # a note that is lost makes nothing in the prose untrue
    # A narrator that oversteps in one gift gives none of those that came with it.
    refused = [(tool, each) for tool, each in wanted if each.do in ("gift", "learn") and stage.would_refuse(each)]
    running, is_first = None, True
    for tool, command in refused or wanted:
        if command.do == "introduce" and stage.would_refuse(command):
            continue  # they are here already, which is no news to the table
        if refused or is_first or tool is running or _is_usable(stage, tool):
            running, is_first = tool, False
            allowed &= await stage.rule(command, tool.title)
        else:
            allowed = False
    for idea in ideas:
        allowed = allowed and not stage.is_waiting and await stage.invent(idea)
    if allowed:
        stage.remember(notes)
    return allowed


def _is_usable(stage: Stage, tool: NarratorTool) -> bool:
    now = () if stage.is_waiting else narrator_tools(stage.moment, stage.rulings)
    return any(each.usable and each.tool.name == tool.tool.name for each in now)


def _join(first: str, second: str) -> str:
    return "\n\n".join(filter(None, (first, second)))
