"""Collects problems, and knows which ids and names a world defines."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, get_args

from ..formula import Formula
from ..rules.adventure import Adventure
from ..rules.checking import DICE_NAMES
from ..rules.conflicts import Form, Stance
from ..rules.effects import Effect, Traits, flatten
from ..rules.world import World
from ..sheet.accounts import Account, Carried
from ..words.plain import slug

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value in the world's JSON."""

MAX_HINTS = 30  # each is a search of the whole catalog
BUILT_IN_NAMES = ("level", "hour", "day", "fighting", "party")
AFTER_A_ROLL = frozenset({"partial", "critical", "total", "dice"})
IN_A_ROLL = frozenset(
    {"stat", "slot", "scale", "rank", "weapon", "proficient", "target", "melee", "engaged", "flanked", "using", "word"}
)
IN_A_MOD = IN_A_ROLL | {"amount", "advantage", "facing", "strength", "attuned"}
IN_A_CARD = IN_A_ROLL | {"amount", "before", "critical", "dealt", "facing", "blow", "attuned", "dice"}


@dataclass(frozen=True)
class Problem:
    place: Place
    cause: str
    word: str = ""  # the id, or the `@name`, that names nothing
    what: str = ""  # what that id should have been: "track", "condition"


class Findings:
    def __init__(self, world: World) -> None:
        self.world = world
        self.problems: list[Problem] = []
        self.adventure: Adventure | None = None  # the one being checked
        system = world.system
        gear_words = {word for gear in world.item.values() for word in (gear.id, *gear.tags)}
        creature_words = {word for creature in world.bestiary for word in (creature.id, *creature.tags)}
        aspects = system.powers.weaving.aspects if system.powers.weaving else ()
        words = {
            name for aspect in aspects for name in (aspect.id, *(f"{aspect.id}.{word.id}" for word in aspect.words))
        }
        pool = system.fights.pool
        arenas = pool.arenas if pool else ()
        moves = {word for arena in arenas for each in arena.actions for word in (each.id, *each.tools)}
        moves |= {*get_args(Form), *get_args(Stance), "initiative"} if pool else set[str]()
        self.numbers = {*system.number, *system.check}
        self.clocks = {clock.id for clock in system.clocks}
        self.training = {*system.check, *gear_words}
        self._bare = {*self.numbers, *system.track, *system.term, *BUILT_IN_NAMES}
        self._families: dict[str, Collection[str]] = {
            "mod": system.stat,
            "base": system.number,
            "max": system.track,
            "trained": {*self.training, "skill"},
            "has": world.ability,
            "rank": world.ability,
            "condition": world.condition,
            "carries": world.item,
            "charges": world.item,
            "class": world.hero_class,
            "people": world.people,
            "since": world.condition,
            "immune": world.condition,
            "strength": world.condition,
            "wears": gear_words,
            "is": {*creature_words, *world.hero_class, "hero", "character", "companion"},
            "clock": {*self.clocks, *(name for adventure in world.adventures for name in adventure.clock)},
            "ledger": Account.model_fields if system.growth.ledger else (),
            "burden": Carried.model_fields if system.goods.burden else (),
            "picked": [each.id for each in system.growth.picks],
            "access": words,
            "rolling": system.check,
            "risk": system.risk,
            "arena": {arena.id for arena in arenas},
            "visited": {scene.id for adventure in world.adventures for scene in adventure.scenes},
            "down": {person.id for adventure in world.adventures for person in adventure.people},
        }
        self.gear_words = gear_words
        actions = [action for holder in (*world.conditions, *world.bestiary) for action in holder.actions]
        self.usable = {*world.ability, *world.item, *(action.id for action in actions), "working", *moves}
        self.damage = {*system.health.types, *system.health.sources} if system.health else set[str]()
        self.kinds = {ability.kind for ability in (*world.abilities, *actions)}
        self.groups = {ability.group for ability in world.abilities}
        filing = map(slug, (*self.kinds, *self.groups, *(gear.kind for gear in world.gear)))
        methods = {roll.method for roll in system.rolls}
        self._passing: dict[str, Collection[str]] = {
            "weapon": gear_words,
            "using": {*self.usable, *self.damage, *filing, *system.stat},
            "facing": {*self.damage, *world.condition, *moves},
            "by": {*system.number, "level"},
            "word": words,
            "blow": ("before", "total"),
            "attuned": system.powers.affinity,
            "dice": [name.removeprefix("dice.") for name in DICE_NAMES if "highest" in methods],
        }
        self.subjects = {*self.numbers, *system.track, *system.term}

    @cached_property
    def flags(self) -> set[str]:
        return {effect.flag for effect in flatten(_all_effects(self.world)) if effect.kind == "flag"}

    def add(self, place: Place, cause: str) -> None:
        self.problems.append(Problem(place, cause))

    def one_of(self, place: Place, word: str | None, known: Collection[str], what: str) -> None:
        if word is not None and word not in known:
            self.problems.append(Problem(place, f"there is no {what} “{word}”{self._hint(word, known)}", word, what))

    def all_of(self, place: Place, words: Iterable[str], known: Collection[str], what: str) -> None:
        for word in words:
            self.one_of(place, word, known, what)

    def distinct(self, place: Place, definitions: Sequence[Any], taken: Iterable[str] = ()) -> None:
        seen = set(taken)
        for index, definition in enumerate(definitions):
            if definition.id in seen:
                self.add((*place, index, "id"), f"the id “{definition.id}” is already taken")
            seen.add(definition.id)

    def formula(
        self, place: Place, formula: Formula | None, given: Collection[str] = (), *, dice: bool = False
    ) -> None:
        """`given` holds the names that have a value only at this place."""
        if formula is None:
            return
        if formula.has_dice and not dice:
            self.add(place, "dice cannot be rolled here")
        if formula.fault:
            self.add(place, formula.fault)
        for name in formula.names:
            cause = self._unknown(name, given)
            if cause is not None:
                self.problems.append(Problem(place, cause, f"@{name}"))

    def _unknown(self, name: str, given: Collection[str]) -> str | None:
        family, _, rest = name.partition(".")
        if name in self._bare or (
            name in given and name != "target" and (name == "weapon" or name not in self._passing)
        ):
            return None
        if family == "choice":  # a system need not list all that its heroes choose
            key, _, option = rest.partition(".")
            options = (
                [each.id for each in choosing.options] if (choosing := self.world.system.choice.get(key)) else [option]
            )
            return None if option in options else f"@{name} names nothing in this world{self._hint(option, options)}"
        if family == "target" and rest and "target" in given:
            return self._unknown(rest, ())
        if name == "mod.stat" and "stat" in given:
            return None
        known = self._passing.get(family) if family in given and family in self._passing else self._families.get(family)
        known = self.flags if family == "flag" else known
        if not rest or known is None:
            return f"@{name} means nothing here{self._hint(name, [*self._bare, *given], '@')}"
        if rest in known:
            return None
        cause = f"nothing sets the flag “{rest}”" if family == "flag" else f"@{name} names nothing in this world"
        return cause + self._hint(rest, known)

    def _hint(self, word: str, known: Collection[str], prefix: str = "") -> str:
        close = get_close_matches(word, list(known), n=1) if len(self.problems) < MAX_HINTS else []
        return f"; did you mean “{prefix}{close[0]}”?" if close else ""


def _all_effects(world: World) -> Iterator[Effect]:
    system, cards = world.system, list(world.cards)
    lent = (action for holder in (*world.conditions, *world.bestiary) for action in holder.actions)
    bearers: tuple[Traits, ...] = (
        *world.abilities,
        *world.conditions,
        *world.gear,
        *world.classes,
        *world.peoples,
        *world.bestiary,
    )
    cards += (card for bearer in bearers for card in bearer.cards)
    for ability in (*world.abilities, *lent):
        yield from (*ability.on_hit, *ability.on_miss, *ability.on_use)
        yield from ability.augment.on_hit if ability.augment else ()
    for track in system.tracks:
        yield from (*track.when_full, *track.when_empty)
    for holder in (*system.rests, *system.checking.risks, *(rest.repeat for rest in system.rests if rest.repeat)):
        yield from holder.effects
    for check in (system.checking, *system.checks):
        yield from (*(check.on_hit or ()), *(check.on_miss or ()))
    clocks = (clock for adventure in world.adventures for clock in adventure.clock.values())
    yield from (effect for clock in (*system.clocks, *clocks) for effect in clock.effects)
    yield from (*system.fights.award, *(effect for way in system.fights.ways for effect in way.effects))
    for arena in system.fights.pool.arenas if system.fights.pool else ():
        yield from (*arena.harm, *(effect for spot in arena.spots for effect in spot.effects))
        yield from (effect for action in arena.actions for effect in action.on_hit)
    for adventure in world.adventures:
        cards += adventure.cards
        for scene in adventure.scenes:
            cards += scene.cards
            results = (result for each in (*scene.checks, *scene.conflicts) for result in each.results)
            for result in (*scene.exits, *scene.topics, *scene.ways, *results):
                yield from result.effects
    for card in cards:
        yield from card.effects
