"""A narrator's prompt, cut to fit its model.

What seldom changes comes first and is given the same room at every turn, so that a provider's cache can hold it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, cast

from ...engine.sentences import ability_sentence
from ...engine.words.plain import in_coins
from ..providers import Message, ProviderError, Request, Tool
from ..providers.interface import tokens_in
from ..views import RulingView
from ..views.sheet import view_tracks
from .builtin.nudge import rule_asked_about
from .memory.notes import Recalled
from .moment import HISTORY_STEP, Exchange, Moment
from .prompts import clipped, render
from .tools import NarratorTool

_MAX_HISTORY, _MAX_PASSING = 2400, 1200  # tokens, however large the context
_USUAL_EXCHANGE = 140
_SMALLEST_PIECE = 40  # tokens; less of a passage than this says nothing
_FIRST_FOUND = 6

_say = partial(render, "narrator")


@dataclass(frozen=True)
class Cue:
    """What there is to tell from, beside the moment and the rulings."""

    line: str
    recalled: Recalled = field(default_factory=Recalled)
    told: str = ""  # so far in this turn
    wish: str = ""  # how a turn is to be told again
    earlier: str = ""  # the telling that the wish is about


class Briefing(NamedTuple):
    request: Request
    tools: list[NarratorTool]  # those that there was room for


def brief(
    moment: Moment, rulings: Sequence[RulingView], cue: Cue, tools: Sequence[NarratorTool], room: int
) -> Briefing:
    """The line and the rulings are always kept. Raises `ProviderError` if there is no room even for those."""
    offered = _fitting_tools(tools, int(room * 0.3))
    rules = _say("rules", moment=moment) + (f"\n- {_say('tool_rules')}" if offered else "")
    left = room - _cost([rules, ""], offered)
    turn = _turn(moment, rulings, cue, offered, left, room)
    if turn is None and offered:
        return brief(moment, rulings, cue, (), room)
    if turn is None:
        raise ProviderError(f"the model's context leaves {room:,} tokens for a prompt, too few for this turn")

    steady = _Space(left - max(tokens_in(turn), min(room // 5, _MAX_PASSING)))
    for_history = min(room // 9, steady.left)
    steady.left -= for_history
    background = steady.pick(_background(moment, cue.recalled), most=room // 7)
    history = _history(moment.before, min(for_history + steady.left, _MAX_HISTORY), room)
    head = [Message("system", "\n".join((rules, "", *background)).strip()), *history]

    passing = _Space(room - Request([*head, Message("user", turn)], [each.tool for each in offered]).tokens - 1)
    last = "\n".join((*passing.pick(_passing(moment, cue), most=room // 7), "", turn)).strip()
    return Briefing(Request([*head, Message("user", last)], [each.tool for each in offered]), offered)


class _Space:
    def __init__(self, tokens: int) -> None:
        self.left = tokens

    def pick(self, pieces: Iterable[tuple[int, str]], most: int) -> list[str]:
        """Each piece has a rank, and the lowest are served first. Those that fit keep the order that they came in."""
        kept: dict[int, str] = {}
        for place, (_, text) in sorted(enumerate(pieces), key=lambda piece: piece[1][0]):
            # Where there is room to spare, nothing is cut.
            allowed = min(max(most, self.left // 2), self.left - 1)
            if text and (tokens_in(text) <= allowed or allowed >= _SMALLEST_PIECE):
                kept[place] = clipped(text, allowed)
                self.left -= tokens_in(kept[place]) + 1
        return [kept[place] for place in sorted(kept)]


def _background(moment: Moment, recalled: Recalled) -> Iterator[tuple[int, str]]:
    world, adventure, scene = moment.situation.world, moment.situation.adventure, moment.scene
    people = [person for person in scene.people if not person.is_hero]
    heroes = [actor for actor in moment.situation.state.actors.values() if actor.is_hero]
    yield 5, _say("world", world=world)
    for hero in heroes:
        yield 0 if len(heroes) < 3 else 4, _say("hero_is", hero=hero, world=world, for_party=moment.for_party)
    yield 1, _say("premise", text=moment.premise)
    yield 4, _say("adventure", adventure=adventure)
    yield 7, _say("secret", text=adventure.notes if adventure else "")
    yield from ((0, _say("note", note=note)) for note in recalled.always)
    yield 2, _say("summary", text=recalled.summary)
    yield 1, _say("scene", scene=scene)
    yield 6, _say("secret", text=scene.notes)
    for person in people:
        yield 3, _say("person", person=person)
        yield 6, _say("persons_secret", person=person)


def state_of(moment: Moment) -> str:
    goods = moment.situation.system.goods
    coins = [(coin.name, coin.value) for coin in goods.coins]
    tracks = [
        f"{track.name} {in_coins(track.value, coins) if track.id == goods.money else track.value}"
        + (f" of {track.max}" if track.max else "")
        for track in view_tracks(moment.sheet)
        if track.slot is None
    ]
    tracks += ["no money"] if goods.money and not moment.sheet.read(goods.money) else []
    return _say("state", moment=moment, tracks=tracks)


def _passing(moment: Moment, cue: Cue) -> Iterator[tuple[int, str]]:
    found = cue.recalled.found
    yield from ((3, _say("note", note=note)) for note in cue.recalled.unfinished)
    yield from ((2 if place < _FIRST_FOUND else 4, _say("note", note=note)) for place, note in enumerate(found))
    yield 0, state_of(moment)
    yield 1, _say("asked_about", text=rule_asked_about(moment, cue.line))
    yield 1, _say("earlier_telling", text=cue.earlier if cue.wish else "")


def _turn(
    moment: Moment, rulings: Sequence[RulingView], cue: Cue, tools: Sequence[NarratorTool], left: int, room: int
) -> str | None:
    """In full if that leaves some room. Otherwise the workings go, then written passages, and last the lines' ends."""
    world = moment.situation.world
    used = (world.invention.get(ruling.subject or "") for ruling in rulings)
    invented = {each.ability.id: ability_sentence(world, each.ability) for each in used if each}

    def worded(in_brief: bool, passage: int, line: int) -> str:
        lines = cue.line.splitlines() if moment.for_party else [cue.line]
        return _say(
            "turn",
            moment=moment,
            rulings=rulings,
            invented=invented,
            line="\n".join(clipped(each, line) for each in lines),
            told=clipped(cue.told, passage, from_end=True),
            wish=cue.wish,
            tools=tools,
            in_brief=in_brief,
            clip=partial(clipped, tokens=passage),
        )

    if tokens_in(full := worded(False, room, room)) <= left * 2 // 3:
        return full
    cuts = [(room, room), (room // 4, room), (room // 16, room)]
    cuts += [] if tools else [(room // 16, room // share) for share in (2, 4, 8, 16, 32)]
    return next((text for cut in cuts if tokens_in(text := worded(True, *cut)) <= left), None)


def _history(before: Sequence[Exchange], tokens: int, room: int) -> list[Message]:
    """Old turns leave several at a time: were the oldest to go at every turn, no cache could hold the rest."""

    def messages(exchanges: Iterable[Exchange]) -> list[Message]:
        pairs = (
            (Message("user", each.line or _say("no_line")), Message("assistant", each.narration)) for each in exchanges
        )
        return [message for pair in pairs for message in pair]

    if not before:
        return []
    step, last = max(min(room // 4 // _USUAL_EXCHANGE // 2, HISTORY_STEP), 1), before[-1]
    latest = last.number // step * step
    for first in (latest - step, *range(latest, last.number + 1)):
        if Request(kept := messages(each for each in before if each.number >= first)).tokens <= tokens:
            return kept
    line = clipped(last.line, tokens // 4)
    narration = clipped(last.narration, tokens - tokens_in(line or _say("no_line")) - 10, from_end=True)
    return messages([Exchange(line, narration)]) if narration else []


def _fitting_tools(tools: Sequence[NarratorTool], tokens: int) -> list[NarratorTool]:
    """All of them as they are, or else as many as fit with their parameters left unexplained."""
    if _cost([], tools) <= tokens:
        return list(tools)
    kept: list[NarratorTool] = []
    for each in tools:
        about = each.tool.description.partition(". ")[0]
        bare = replace(each, tool=Tool(each.tool.name, about, _bare(each.tool.parameters)))
        kept += [bare] if _cost([], [*kept, bare]) <= tokens else []
    return kept if any(each.usable for each in kept) else []


def _bare(schema: dict[str, Any]) -> dict[str, Any]:
    """Calls are still checked against the whole schema."""
    bare = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "items" in schema:
        bare["items"] = _bare(schema["items"])
    if "properties" in schema:
        bare["properties"] = {name: _bare(each) for name, each in cast("dict[str, Any]", schema["properties"]).items()}
    return bare


def _cost(texts: Sequence[str], tools: Sequence[NarratorTool]) -> int:
    return Request([Message("user", text) for text in texts], [each.tool for each in tools]).tokens + 2 * bool(texts)
