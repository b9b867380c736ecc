"""Every rule that a seat may read, by its name. A player's has no bestiary, and nothing that an adventure hides."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ...engine import State, World, build_actor
from ...engine.abilities.access import Grant, grants
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Calling, Character, Condition, Creature, Gear
from ...engine.rules.system import Stat
from ...engine.sentences import ability_sentence, own_sentence, traits_sentence
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.formulas import written
from ...engine.words.money import money_text
from ...engine.words.plain import listed
from . import mechanics
from .sheet import view_sheet

Kind = Literal[
    "topic", "ability", "gear", "check", "number", "track", "condition", "rest", "card", "term", "calling", "creature"
]  # fmt: skip
_SHORT_FOR = {"health": ("hp", "health", "hit points", "wounds", "life"), "money": ("money", "gold", "coins")}


@dataclass(frozen=True, eq=False)
class Rule:
    kind: Kind
    id: str
    name: str
    write: Callable[[], Iterable[str]]
    also: tuple[str, ...] = ()  # its other names
    is_own: bool = False  # the reader's hero has it
    about: str = ""  # what it is for, to find it by meaning

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(filter(None, self.write()))


def rulebook(situation: Situation, hero: str | None, *, secrets: bool) -> list[Rule]:
    world, system = situation.world, situation.system
    sheet, hidden = situation.sheet(hero) if hero else None, set[str]() if secrets else _yet_to_be_found(situation)
    own = grants(sheet) if sheet else {}
    carried, held = (sheet.actor.gear, sheet.conditions) if sheet else ((), ())
    short = {system.health.track if system.health else None: "health", system.goods.money: "money"}
    rules = [
        Rule("topic", each.id, each.name, each.lines.copy, tuple(filter(None, each.also.split(", "))), about=each.also)
        for each in mechanics.topics(world)
    ]
    for each in {**world.ability, **{name: grant.ability for name, grant in own.items() if grant.lent}}.values():
        write = partial(_ability, world, each, sheet, own.get(each.id))
        rules.append(Rule("ability", each.id, each.name, write, is_own=each.id in own, about=each.when))
    for gear in (each for each in world.item.values() if each.id not in hidden or each.price is not None):
        write, is_own = partial(_gear, world, gear, sheet, own.get(gear.id)), gear.id in carried or gear.id in own
        rules.append(Rule("gear", gear.id, gear.name, write, _turned_round(gear.name), is_own, gear.when))
    for check in (each for each in system.checks if each.shown):
        stat = system.stat.get(check.stat or "") if check.kind == "save" else None
        also = (
            tuple(f"{name} {word}" for name in (stat.name, stat.id) for word in ("save", "saving throw"))
            if stat
            else ()
        )
        rules.append(
            Rule(
                "check",
                check.id,
                check.name,
                partial(mechanics.check_lines, world, check),
                also,
                True,
                "\n".join((check.when, *check.stats.values())),
            )
        )
    for number in (each for each in system.number.values() if each.shown):
        also = tuple(filter(None, (number.short, *[number.id] * (len(number.id) > 1))))
        rules.append(Rule("number", number.id, number.name, partial(_number, world, number), also, True))
    for track in system.tracks:
        write, also = partial(mechanics.track_lines, world, track), _SHORT_FOR.get(short.get(track.id, ""), ())
        is_own = sheet is not None and bool(sheet.maximum(track.id) or sheet.read(track.id))
        rules.append(Rule("track", track.id, track.name, write, also if is_own else (), is_own))
    for condition in (each for each in world.conditions if each.id not in hidden or each.familiar):
        write, about = partial(_condition, world, condition), condition.description * condition.familiar
        rules.append(Rule("condition", condition.id, condition.name, write, (), condition.id in held, about))
    for rest in system.rests:
        rules.append(
            Rule("rest", rest.id, rest.name, lambda rest=rest: [mechanics.rest_line(world, rest)], about=rest.when)
        )
    for card in world.cards:
        rules.append(Rule("card", card.id, card.name, lambda card=card: [mechanics.card_line(world, card)]))
    for term in system.checking.terms:
        lines = [term.when, *(f"{word.name}: {word.when}" if word.when else word.name for word in term.words)]
        rules.append(Rule("term", term.id, term.name, lines.copy, tuple(word.name for word in term.words)))
    for calling in (*world.classes, *world.peoples):
        rules.append(Rule("calling", calling.id, calling.name, partial(_calling, world, calling)))
    for creature in world.bestiary if secrets else ():
        rules.append(Rule("creature", creature.id, creature.name, partial(_creature, world, creature)))
    return rules


def _yet_to_be_found(situation: Situation) -> set[str]:
    """The gear and the conditions that adventures deal out, until one of the party has them."""
    written_in = " ".join(each.model_dump_json(exclude_defaults=True) for each in situation.world.adventures)
    party = [actor for actor in situation.state.actors.values() if actor.side == "party"]
    had = {name for actor in party for name in (*actor.gear, *(held.condition for held in actor.conditions))}
    return set(re.findall(r'"(?:gear|condition)":"(\w+)"', written_in)) - had


def _turned_round(name: str) -> tuple[str, ...]:
    """“Crossbow, light” is asked for as a light crossbow, and “Potion of healing” as a healing potion."""
    parts = re.split(r", | of ", name)
    return (f"{parts[1]} {parts[0]}",) if len(parts) == 2 else ()


def _ability(world: World, ability: Ability, sheet: Sheet | None, grant: Grant | None) -> Iterator[str]:
    yield ability.description
    yield own_sentence(sheet, grant) if sheet and grant else ability_sentence(world, ability)
    facts = [ability.kind, f"level {ability.level}" if ability.level else ""]
    facts.append(f"range {ability.range} {world.system.fights.unit}" if ability.range else "")
    if ability.ranks > 1:
        word = world.system.powers.rank_word.lower()
        facts.append(f"yours at {word} {grant.rank} of {ability.ranks}" if grant else f"up to {word} {ability.ranks}")
    yield f"{', '.join(filter(None, facts))}."
    if made := world.invention.get(ability.id):
        whose = "The host has shared it." if made.shared else "Nobody else can learn it until the host shares it."
        yield f"{made.maker} invented it, and appraisal did not find it too strong. {whose}"


def _gear(world: World, gear: Gear, sheet: Sheet | None, grant: Grant | None) -> Iterator[str]:
    yield gear.description
    if sheet and grant:
        yield own_sentence(sheet, grant)
    elif gear.weapon:
        yield f"It deals {written(world, gear.weapon.damage)} {gear.weapon.type or ''} damage.".replace("  ", " ")
    for name in () if grant else filter(None, (gear.lends, *(loan.ability for loan in gear.loans))):
        yield f"It lends {world.ability[name].name}: {ability_sentence(world, world.ability[name])}"
    yield traits_sentence(world, gear, sheet)
    yield f"{gear.kind}{f', worth {money_text(world.system, gear.price)}' if gear.price else ''}."


def _number(world: World, number: Stat) -> Iterator[str]:
    system = world.system
    if number.value.names:
        yield f"{number.name} is {written(world, number.value)}."
    if used := [check.name for check in system.checks if check.shown and number.id in (check.stat, *check.stats)]:
        yield f"{number.name} goes into {listed(used)}."
    yield f"An attack is rolled against {number.name}." * (number.id == system.powers.defence)
    yield f"A save against one of your powers has to meet {number.name}." * (number.id == system.powers.save_dc)
    yield "It is fixed, and never goes up in play." * number.fixed


def _condition(world: World, condition: Condition) -> Iterator[str]:
    yield condition.description
    yield traits_sentence(world, condition)
    yield f"It includes {listed([world.condition[name].name for name in condition.includes])}." * bool(
        condition.includes
    )
    yield "They cannot act." * condition.stops


def _calling(world: World, calling: Calling) -> Iterator[str]:
    yield calling.description
    yield traits_sentence(world, calling)
    for level, names in calling.features.items():
        yield f"{world.system.growth.level_word} {level}: {listed([world.ability[name].name for name in names])}."


def _creature(world: World, creature: Creature) -> Iterator[str]:
    actor = build_actor(world, creature.id, creature.name, "foe", Character(creature=creature.id))
    sheet = view_sheet(Situation(world, State(actors={actor.id: actor})), actor.id)
    yield creature.description
    numbers = (f"{each.short or each.name} {each.value}" for each in (*sheet.values, *sheet.stats))
    yield ", ".join((*(f"{track.name} {track.max}" for track in sheet.tracks if track.is_health), *numbers)) + "."
    yield traits_sentence(world, creature)
    yield from (f"{each.name}: {each.sentence}" for kind in sheet.abilities.values() for each in kind)
    yield from (creature.notes, *creature.threats)
