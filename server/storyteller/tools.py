"""The narrator's tools. Each only proposes a command, on which the engine rules like any other, or a note."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args

from ...engine import commands
from ...engine.field.muster import budget, crowding
from ...engine.rules.adventure import Exit
from ...engine.rules.conflicts import OPPOSED, Form, Setup
from ...engine.rulings import Arrived, Hurt, TimePassed
from ...engine.story.options import open_options
from ...engine.words.names import called
from ..providers import Tool
from ..views import RulingView
from .calls import BadCall, choice, parameters
from .claims import Claims
from .inventor import Idea
from .memory.notes import FIRST_SIGHT, MAX_ABOUT, MAX_TEXT, Note, tidied
from .memory.noting import notes_in, notes_schema
from .moment import HISTORY_STEP, Moment
from .prompts import render
from .prose import without

MAX_KINDS, MAX_IDEA = 30, 400
REMEMBER = "remember"
# A small context has room only for the first few.
_BY_NEED = (
    "move_scene", REMEMBER, "give_item", "award_money", "harm", "bring_in", "start_fight", "start_conflict",
    "take_item", "take_money", "pass_time", "set_condition", "award_experience", "rest", "learn_ability",
)  # fmt: skip

Found = Mapping[str, Any]
Proposals = Sequence[commands.Command | Note | Idea]
_say = partial(render, "narrator")


@dataclass(frozen=True)
class NarratorTool:
    tool: Tool
    title: str
    commands: Callable[[Found], Proposals]
    usable: bool = True  # one that is not is still listed, as any change to the list empties a provider's cache
    choices: Mapping[str, str] = field(default_factory=dict[str, str])  # those of its words that are open now
    times: int = 1  # in one reply


def narrator_tools(moment: Moment, rulings: Sequence[RulingView]) -> list[NarratorTool]:
    """None in a fight or after a refusal. What has happened in a turn cannot be done again in it."""
    state = moment.situation.state
    if moment.sheet.stopped_by or state.conflicts or state.story.defeat or any(ruling.refusal for ruling in rulings):
        return []
    kit = _Kit(moment, rulings)
    tools = (*kit.places(), *kit.rests(), *kit.fights(), *kit.conflicts(), *kit.gifts(), *kit.mishaps(), *kit.notes())
    return sorted(tools, key=lambda each: _BY_NEED.index(each.tool.name))


def _text(block: str, most: int = 80) -> dict[str, Any]:
    return {"type": "string", "pattern": r"\w", "maxLength": most, "description": _say(block)}


def _tool(
    name: str, title: str, own: dict[str, Any], needed: int, make: Callable[[Found], Proposals], **more: Any
) -> NarratorTool:
    """The first so many of its parameters are `needed`."""
    return NarratorTool(Tool(name, _say(name), parameters(own, *list(own)[:needed])), title, make, **more)


class _Kit:
    def __init__(self, moment: Moment, rulings: Sequence[RulingView]) -> None:
        self.moment, self.situation, self.system = moment, moment.situation, moment.situation.system
        self.kinds = {ruling.kind for ruling in rulings}
        self.done = {ruling.subject for ruling in rulings if ruling.kind in ("gear", "growth", "story")}
        self.steps = [step for ruling in rulings for step in ruling.steps]
        self.heroes = self.situation.heroes()

    def for_a_hero(
        self, name: str, title: str, own: dict[str, Any], make: Callable[[str, Found], Proposals], usable: bool
    ) -> NarratorTool:
        whom = {"hero": choice(self.heroes, _say("hero"))} if len(self.heroes) > 1 else {}
        return _tool(name, title, own | whom, 1, lambda f: make(f.get("hero", self.moment.hero), f), usable=usable)

    def places(self) -> Iterator[NarratorTool]:
        who, adventure = self.moment.hero, self.situation.adventure
        may_move = not any(isinstance(step, Arrived) for step in self.steps)
        if self.moment.is_free or adventure is None:
            own = {"place": _text("place"), "safety": choice(("safe", "unsafe"), _say("safety"))}

            def wander(found: Found) -> Proposals:
                return [commands.Wander(who=who, title=tidied(found["place"], 80), safe=found["safety"] == "safe")]

            yield _tool("move_scene", "Moving on", own, 2, wander, usable=may_move)
            return

        # An exit that commits the hero to something is the player's alone to take.
        def is_plain(option: object) -> bool:
            return isinstance(option, Exit) and not option.effects and not adventure.scene[option.to].ending

        here = {option.id: option.label for option in open_options(self.situation, who) if is_plain(option)}
        anywhere = dict.fromkeys(way.id for scene in adventure.scenes for way in scene.exits if is_plain(way))

        def choose(found: Found) -> Proposals:
            if found["exit"] not in here:
                raise BadCall("that way is not open")
            return [commands.Choose(who=who, option=found["exit"])]

        if anywhere:
            own = {"exit": choice(anywhere, _say("exit"))}
            yield _tool("move_scene", "Moving on", own, 1, choose, usable=may_move and bool(here), choices=here)

    def rests(self) -> Iterator[NarratorTool]:
        who, rests, spans = self.moment.hero, self.system.rest, self.system.telling.spans
        if rests:
            own = {"kind": choice(rests, _say("kind", rests=rests.values()))}
            usable = "rest" not in self.kinds
            yield _tool("rest", "Rest", own, 1, lambda f: [commands.TakeRest(who=who, rest=f["kind"])], usable=usable)
        if spans:

            def wait(found: Found) -> Proposals:
                return [commands.Befall(who=who, what="time", word=found["span"])]

            usable = not any(isinstance(step, TimePassed) for step in self.steps)
            yield _tool(
                "pass_time", "Waiting", {"span": choice(spans, _say("span", spans=spans))}, 1, wait, usable=usable
            )

    def fights(self) -> Iterator[NarratorTool]:
        """A written adventure has its own foes, and nothing breaks in on a place that it calls safe."""
        moment, rules = self.moment, self.system.fights
        if not (rules.can_start and rules.perils):
            return
        kinds = _likely_foes(moment, max(budget(self.situation, peril.id) for peril in rules.perils))
        name = {"type": "string", "maxLength": 40, "description": _say("foe_name")}
        foe = parameters({"creature": choice(kinds, _say("creature")), "name": name}, "creature")
        own = {
            "foes": {"type": "array", "items": foe, "minItems": 1, "maxItems": 3},
            "peril": choice([peril.id for peril in rules.perils], _say("peril")),
        }

        def ambush(found: Found) -> Proposals:
            foes = (commands.Foe(creature=f["creature"], name=tidied(f.get("name", ""), 40)) for f in found["foes"])
            return [commands.Ambush(who=moment.hero, foes=tuple(foes), peril=found["peril"])]

        usable = "fight" not in self.kinds and (moment.is_free or not (self.situation.state.story.safe or moment.foes))
        if kinds:
            yield _tool("start_fight", "A fight", own, 2, ambush, usable=usable)

    def conflicts(self) -> Iterator[NarratorTool]:
        """Where fights run on a pool. Its size is a word, and a deadly one is held to the rules of a fight."""
        moment, rules = self.moment, self.system.fights.pool
        if rules is None or self.system.fights.rhythm != "pool":
            return
        sizes, perils = {size.id: size for size in rules.sizes}, self.system.fights.perils
        kinds = _likely_foes(moment, max(budget(self.situation, peril.id) for peril in perils)) if perils else []
        words = {"arena": rules.arena, "extent": sizes, "difficulty": self.system.difficulty, "creature": kinds}
        own = {"form": choice(get_args(Form), _say("form")), "stake": _text("stake")}
        own |= {key: choice(each, _say(key, rules=rules)) for key, each in words.items() if each}

        def contend(who: str, found: Found) -> Proposals:
            form, size = found["form"], sizes.get(found.get("extent", ""))
            arena = rules.arena.get(found.get("arena", ""))
            arena = arena if arena and arena.hosts(form) else next((a for a in rules.arenas if a.hosts(form)), None)
            is_free = moment.is_free or not (self.situation.state.story.safe or moment.foes)
            if form in OPPOSED and arena and arena.deadly and not (is_free or moment.foes):
                raise BadCall("no fight breaks out here")
            goal, rolls = (size.goal, size.rolls) if size and form == "event" else (size and size.quality, None)
            setup = Setup(
                form=form, arena=arena and arena.id, difficulty=found.get("difficulty"), goal=goal, rolls=rolls
            )
            is_new = "creature" in found and form != "event" and not moment.foes
            foes = (commands.Foe(creature=found["creature"]),) if is_new else ()
            return [
                commands.Contend(who=who, setup=setup, creatures=foes, name=tidied(found["stake"], 80), waived=True)
            ]

        whom = {"hero": choice(self.heroes, _say("hero"))} if len(self.heroes) > 1 else {}
        yield _tool(
            "start_conflict", "A conflict", own | whom, 2, lambda f: contend(f.get("hero", moment.hero), f),
            usable="fight" not in self.kinds,
        )  # fmt: skip

    def gifts(self) -> Iterator[NarratorTool]:
        """Each works once in a turn, so that an award which is sent twice counts once."""
        world, system, done = self.situation.world, self.system, self.done
        money, experience = (
            [size.id for size in system.goods.gifts if getattr(size, k)] for k in ("money", "experience")
        )

        def items(who: str, found: Found, take: bool) -> Proposals:
            names = dict.fromkeys(tidied(name, 80) for name in found["items"])
            return [commands.Gift(who=who, what="item", word=name, take=take) for name in names]

        def pay(who: str, found: Found, take: bool) -> Proposals:
            return [commands.Gift(who=who, what="money", word=found["size"], take=take)]

        def lesson(who: str, found: Found) -> Proposals:
            ability, teacher = called(found["ability"], world.abilities), tidied(found.get("teacher", ""), 80)
            if ability is None and (wish := tidied(found.get("invent", ""), MAX_IDEA)):
                return [Idea(who, tidied(found["ability"], 40), wish)]
            name = ability.id if ability else tidied(found["ability"], 80)
            return [commands.Learn(who=who, ability=name, source="story", teacher=teacher)]

        def award(who: str, found: Found) -> Proposals:
            size = found["size"]
            return [commands.Gift(who=who, what="milestone" if size == "milestone" else "experience", word=size)]

        if system.growth.invention or (system.growth.teaching and system.goods.gifts):
            own = {"ability": _text("ability"), "teacher": _text("teacher")}
            own |= {"invent": {"type": "string", "description": _say("invent")}} if system.growth.invention else {}
            is_new = "draft" not in done and done.isdisjoint(world.ability)
            yield self.for_a_hero("learn_ability", "A lesson", own, lesson, is_new)
        if not system.goods.gifts:
            return
        named = {"items": {"type": "array", "items": _text("item"), "minItems": 1, "maxItems": 3}}
        yield self.for_a_hero("give_item", "A gift", named, partial(items, take=False), "give_item" not in done)
        yield self.for_a_hero("take_item", "A loss", named, partial(items, take=True), "take_item" not in done)
        for name, title, take in (
            (("award_money", "A reward", False), ("take_money", "A payment", True)) if money else ()
        ):
            usable = not done & {"take_money" if take else "give_money", "trade"}
            yield self.for_a_hero(name, title, {"size": choice(money, _say("size"))}, partial(pay, take=take), usable)
        if system.growth.top > 1:
            sizes = {
                "size": choice([*([] if self.situation.state.by_milestones else experience), "milestone"], _say("feat"))
            }
            yield self.for_a_hero("award_experience", "An award", sizes, award, "award" not in done)

    def mishaps(self) -> Iterator[NarratorTool]:
        """A hero who has paid what the dice asked is not made to pay again."""
        rules = self.system.telling
        has_paid = "risk" in self.kinds or any(isinstance(s, Hurt) and s.who.id in self.heroes for s in self.steps)

        def harm(who: str, found: Found) -> Proposals:
            return [commands.Befall(who=who, what="harm", word=found["severity"])]

        def afflict(who: str, found: Found) -> Proposals:
            what = "relief" if found.get("change") == "ends" else "condition"
            return [commands.Befall(who=who, what=what, word=found["condition"])]

        if rules.harms:
            own = {"severity": choice([each.id for each in rules.harms], _say("severity", harms=rules.harms))}
            yield self.for_a_hero("harm", "Harm", own, harm, not has_paid and "harm" not in self.done)
        if rules.conditions:
            own = {
                "condition": choice(rules.conditions, _say("condition")),
                "change": choice(("begins", "ends"), _say("change")),
            }
            yield self.for_a_hero("set_condition", "A condition", own, afflict, not self.done & {"condition", "relief"})

    def notes(self) -> Iterator[NarratorTool]:
        def bring_in(found: Found) -> Proposals:
            name = tidied(found["name"], MAX_ABOUT)
            description = without(tidied(found["description"], MAX_TEXT), Claims(self.system, ()))
            if found["kind"] == "place":
                return [Note("place", name, description, topic=FIRST_SIGHT["place"])] if description else []
            return [commands.Introduce(who=self.moment.hero, name=name, description=description)]

        own = {
            "kind": choice(("person", "place"), _say("new_kind")),
            "name": _text("new_name", MAX_ABOUT),
            "description": {"type": "string", "description": _say("new_description")},
        }
        yield _tool("bring_in", "A newcomer", own, 3, bring_in, times=3)
        yield _tool(
            REMEMBER, "A note", {"notes": notes_schema(4)}, 1, lambda f: notes_in(f["notes"], self.system), times=3
        )


def _likely_foes(moment: Moment, most: int) -> list[str]:
    """A whole bestiary would crowd the prompt: a spread of it, and those that the story has lately named."""
    situation, worth_of = moment.situation, moment.situation.system.fights.worth or ""
    alone, bestiary = crowding(situation, 1), situation.world.bestiary
    costs = {value: round(alone * value) for value in {each.stats.get(worth_of, 0) for each in bestiary}}
    fitting = [each for each in bestiary if 0 < costs[each.stats.get(worth_of, 0)] <= most]
    by_worth = sorted(fitting, key=lambda each: -costs[each.stats.get(worth_of, 0)])
    spread = (each.id for each in by_worth[:: math.ceil(len(fitting) / MAX_KINDS) or 1])
    # These leave with the history that named them, when the cache is broken anyway.
    since = (moment.before[-1].number // HISTORY_STEP - 1) * HISTORY_STEP if moment.before else 0
    lately = (each.narration for each in moment.before if each.number >= since)
    heard = set(re.findall(r"\w+", " ".join((moment.premise, *lately)).casefold()))
    heard |= {word[:-3] + "f" if word.endswith("ves") else word.removesuffix("s") for word in heard}
    named = [each.id for each in fitting if heard.issuperset(each.name.casefold().split())]
    return list(dict.fromkeys((*spread, *named[: MAX_KINDS // 2])))
