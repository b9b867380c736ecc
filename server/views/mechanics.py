"""A system's ways of rolling, fighting, dying and growing, in sentences written from its data."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...engine import World
from ...engine.abilities.access import Grant, working
from ...engine.formula import Formula
from ...engine.rules.ability import Ability
from ...engine.rules.checking import Check, HighestRoll, Method
from ...engine.rules.effects import Card, Effect, Traits, flatten
from ...engine.rules.system import Rest, Track
from ...engine.sentences import ability_sentence, traits_sentence
from ...engine.sentences.abilities import AbilityWriter
from ...engine.words.formulas import label, written
from ...engine.words.plain import capital, listed, mid_sentence, sentence

_NO_ABILITY = Grant(Ability(id="rule", name="Rule"))
_FIGHTING = "fight, combat, initiative, turn order, battle, attacking"


class Topic(NamedTuple):
    id: str
    name: str
    also: str  # what else people call it, between commas
    lines: list[str]


def topics(world: World) -> list[Topic]:
    """Those that this system has."""
    found = (
        Topic("rolling", "Rolling", "roll, dice, checks, skill check, ability check, dice pool", [*_rolling(world)]),
        Topic("advantage", "Advantage", "disadvantage, bonus dice, extra dice", [*_advantage(world)]),
        Topic("criticals", "Criticals", "critical hit, critical, crit, natural 20, nat 20, fumble", [*_crits(world)]),
        Topic("difficulty", "Difficulty", "dc, difficulty class, target number", [*_difficulty(world)]),
        Topic("risks", "Consequences", "risk, failed roll, complication", [*_risks(world)]),
        Topic("fighting", "Fighting", ", ".join((_FIGHTING, *_phase_names(world))), [*_fights(world)]),
        Topic("actions", "Actions", ", ".join(each.name for each in world.system.actions), [*_actions(world)]),
        Topic("moving", "Moving", "movement, zones, opportunity attack, parting blow", [*_moving(world)]),
        Topic("fleeing", "Fleeing", "flee, escape, run away, running away, retreat", [*_fleeing(world)]),
        Topic(
            "dying",
            "Falling and dying",
            "dying, die, death, death save, death saving throw, killed, 0 hp, zero hp, 0 hit points, zero hit points, "
            "0 health, zero health, knocked out, go down",
            [*_dying(world)],
        ),
        Topic("concentration", "Concentration", "concentrate, concentrating", [*_concentration(world)]),
        Topic("resting", "Resting", "rest", [rest_line(world, rest) for rest in world.system.rests]),
        Topic("slots", "Slots", "spell slot, slot, upcast", [*_slots(world)]),
        Topic("loose", "Improvised powers", "improvise, loose magic, working", [*_loose(world)]),
        Topic("growing", "Gaining levels", "level up, levelling, leveling, next level, xp", [*_growing(world)]),
        Topic("inventing", "Inventing", "invent, invention, homebrew, make up", [*_inventing(world)]),
        Topic("trees", "Skill trees", "grain, defaulting, variant, refund, skill tree", [*_trees(world)]),
        Topic("traits", "Traits", "trait, upgraded trait, helps, hinders", [*_traits(world)]),
        Topic("spirits", "Spirits", "spirit, invoke, invoking, advance, advancement, level up", [*_spirits(world)]),
        *_weaving(world),
        *_shaping(world),
    )
    return [topic for topic in found if topic.lines]


def effects_text(world: World, effects: Sequence[Effect]) -> str:
    return AbilityWriter(world, _NO_ABILITY, None).effects(effects)


def card_line(world: World, card: Card) -> str:
    return f"{card.name}. {traits_sentence(world, Traits(cards=(card,)))}"


def rest_line(world: World, rest: Rest) -> str:
    system = world.system
    refills = listed([system.track[name].name for name in rest.refills if not (system.track[name].slot or 0) > 0])
    slots = any(system.track[name].slot for name in rest.refills)
    parts = [
        f"{rest.name} takes {rest.time}{f', once every {rest.once_every}' if rest.once_every else ''}, somewhere safe",
        (refills or slots) and f"it refills {', and '.join(filter(None, (refills, 'slots' * slots)))}",
        rest.counts_as and f"it counts as {listed([system.rest[name].name.lower() for name in rest.counts_as])} too",
        effects_text(world, rest.effects),
        rest.repeat and f"while {written(world, rest.repeat.needs)}: {effects_text(world, rest.repeat.effects)}",
    ]
    return " ".join(sentence(part) for part in parts if isinstance(part, str) and part)


def track_lines(world: World, track: Track) -> Iterator[str]:
    yield f"{track.name}: it starts {track.starts}."
    if mods := traits_sentence(world, Traits(mods=track.mods)):
        yield f"While there is any: {mods}"
    for when, effects in (("full", track.when_full), ("empty", track.when_empty)):
        if effects:
            yield sentence(f"when it is {when}: {effects_text(world, effects)}")
    if rests := [rest.name.lower() for rest in world.system.rests if _restores(rest, track)]:
        yield f"It is restored by: {listed(rests, 'or')}."


def check_lines(world: World, check: Check) -> Iterator[str]:
    system = world.system
    yield from map(sentence, filter(None, (check.description or check.when,)))
    stats = listed([system.stat[name].name for name in filter(None, (check.stat, *check.stats))], "or")
    method = system.roll[check.roll] if check.roll else system.rolls[0]
    yield f"{f'It is rolled with {stats}. ' if stats else ''}{_method_line(world, method)}"
    for word, effects in (("success", check.on_hit), ("failure", check.on_miss)):
        if effects:
            yield sentence(f"on a {word}: {effects_text(world, effects)}")


def _restores(rest: Rest, track: Track) -> bool:
    effects = flatten((*rest.effects, *(rest.repeat.effects if rest.repeat else ())))
    towards = "+" if track.starts == "full" else "-"
    moved = (effect.track for effect in effects if effect.kind == "track" and effect.op in (towards, "="))
    return track.id in (*rest.refills, *moved)


def _method_line(world: World, method: Method) -> str:
    if method.method == "sum":
        how = f"Roll {written(world, method.dice)} and add the check's number."
    elif method.method == "count":
        size = "the stat's size" if method.sides.names == ("stat",) else f"{written(world, method.sides)} sides"
        how = f"Roll as many dice of {size} as the check's number. The total is how many meet the difficulty."
    else:
        how = f"Roll as many d{method.sides} as the check's number, and the total is the highest."
        how = " ".join((how, *_pool_lines(world, method)))
    if method.doublings:
        how += f" Outside a fight, each doubling of its time is one advantage, up to {method.doublings}."
    bands = (
        f"{method.words.get(band.outcome, capital(band.outcome))}"
        + (f" if {_band(world, band.needs)}." if band.needs.names else " otherwise.")
        for band in method.bands
    )
    otherwise = [f"Otherwise: {method.words.get('failure', 'failure').lower()}."] * bool(method.bands[-1].needs.names)
    return " ".join((how, *bands, *otherwise))


def _pool_lines(world: World, roll: HighestRoll) -> Iterator[str]:
    empty = "one and halve it" if roll.empty == "half" else f"{roll.with_none} and take the lowest"
    yield f"With no dice, roll {empty}{'; with fewer than none, it is a fumble' * (roll.below_empty == 'fumble')}."
    if roll.per_top:
        yield f"Each {roll.sides} past the first adds {roll.per_top}."
    if roll.fumble is not None:
        yield f"The dice count as 0, and it is a fumble, if {written(world, roll.fumble)}."
    if roll.world_dice:
        yield f"It must beat the world, which throws up to {roll.world_dice} dice."
    if roll.ties == "next_die":
        yield "Against another roll, a tie goes to the next highest die, and if all are level both roll again."


def _shaping(world: World) -> Iterator[Topic]:
    system, powers = world.system, world.system.powers
    if rules := powers.augmenting:
        lines = [
            f"Each is added once, as an action is declared. Its cost is multiplied by its {rules.word}, "
            f"which can be up to {written(world, rules.most)}.",
            f"It raises the action's difficulty by {written(world, rules.raises)}. An action with none needs "
            f"a roll of {system.check[rules.check].name} against {written(world, rules.against)}.",
            f"Use “Shape an action”, or name it in your line: “with NAME at {rules.word} 2”.",
        ]
        yield Topic("augments", f"{rules.name}s", f"{rules.name}, {rules.word}, intensify", lines)
    if any(ability.lock for ability in world.abilities):
        lines = ["Some abilities have you lock a choice as you learn them. It never changes, even if you lose them."]
        yield Topic("locks", "Locks", "lock, locked, affinity, affinities, attuned", lines)
    if any(ability.boost for ability in world.abilities):
        lines = [f"An ability's {powers.boost_word} holds whenever it can, unless you leave it out."]
        lines += [f"You can also use one at a lower {powers.rank_word}."] * powers.lower_ranks
        yield Topic("boosts", f"{powers.boost_word}s", f"{powers.boost_word}, lower {powers.rank_word}", lines)
    if toil := system.exertion:
        against = written(world, toil.against).replace("its prior successes", "the earlier rolls of this bout")
        lines = [
            f"Hard work calls for {system.check[toil.check].name} against {against}.",
            f"A failure gives {world.condition[toil.condition].name} for {toil.lasts} times as long as the bout.",
            "A bout is over once you have gone as long again without such work.",
        ]
        lines += [f"Past {toil.day} of any activity in a day, it is rolled every {toil.every}."] * bool(toil.day)
        yield Topic("exertion", toil.name, "exertion, hard work, forced march", lines)


def _band(world: World, needs: Formula) -> str:
    text = written(world, needs)
    for name, said in (("against", "the number to beat"), ("natural", "the die"), ("matches", "dice showing it")):
        text = text.replace(label(world, name), said) if name in needs.names else text
    return text


def _phase_names(world: World) -> tuple[str, ...]:
    rules = world.system.fights
    named = (rules.gathering, "phase", "in a round", *(phase.name for phase in rules.phases))
    if rules.rhythm == "pool":
        return ("conflict", "duel", "drop", "momentum", "skill event", "solo goal", "team turns")
    return named if rules.rhythm == "phases" else ()


def _weaving(world: World) -> Iterator[Topic]:
    weaving = world.system.powers.weaving
    if weaving is None:
        return
    one, aspects = weaving.name.lower(), listed([aspect.name.lower() for aspect in weaving.aspects])
    lines = [
        weaving.description,
        f"Each has a {aspects}.",
        "You see its roll, its stakes and its Cost first, and can accept, narrow or withdraw it.",
        f"Afterwards you can keep it on your sheet, as a {weaving.kept.lower()}.",
    ]
    yield Topic("workings", f"{weaving.name}s", f"{one}, improvise, weave, weaving", list(filter(None, lines)))
    for aspect in weaving.aspects:
        words = (f"{word.name}: {mid_sentence(word.when)}." if word.when else word.name for word in aspect.words)
        yield Topic(f"word_{aspect.id}", aspect.name, "", [sentence(aspect.when or aspect.name), *words])
    lines = [
        f"The host or the GM can allow a {one} a word that its maker lacks, once or for a scene.",
        "It is recorded with its reason. The roll and the Cost stay, and it gives no lasting access.",
    ]
    yield Topic("exception", weaving.exception, "exception", lines)
    lines = [
        f"A {one} that is kept up is paid for again as each round begins. Its terms say how much.",
        "Letting go is free, and takes no turn.",
    ]
    yield Topic("upkeep", "Upkeep", "maintain, keep it up, let go, letting go", lines)


def _trees(world: World) -> Iterator[str]:
    if trees := world.system.trees:
        grains = listed([each.name for each in trees.grains], "or")
        yield f"The table plays each tree at one grain, {grains}, and buys ranks there."
        yield "A finer skill has the rank of the one above it, and a coarser one that of the highest below it."
        yield f"A skill that you lack is at {written(world, trees.defaulting).replace('amount', 'its best sibling')}."
        rates = listed([f"{each.name} {each.worth}" for each in trees.grains])
        yield f"When a tree changes grain, ranks are refunded by their worth: {rates}. None goes above {trees.most}."


def _traits(world: World) -> Iterator[str]:
    if any(each.twofold for each in world.abilities):
        yield "A trait adds to a roll where it helps, and takes from one where it hinders. An upgraded one only helps."
        yield "The judge says which it does, and you can correct that before you throw."


def _spirits(world: World) -> Iterator[str]:
    if rules := world.system.spirits:
        yield f"Invoke a {rules.name} when you put it at risk, for one roll or a whole conflict."
        yield world.condition[rules.condition].description or "Its points are added while it is invoked."
        rest = world.system.rest[rules.per].name.lower() if rules.per else "rest"
        yield f"Doing so earns it a point, up to {rules.earns} before each {rest}. The party's point is everyone's."
        skill, stat = rules.skill_cost.value(lambda _: 3), rules.stat_cost.value(lambda _: 6)
        yield f"Spend them on the growth page, at any time. Rank 3 goes up for {skill}, and a stat of 6 for {stat}."


def _rolling(world: World) -> Iterator[str]:
    for method in world.system.rolls:
        yield f"{capital(method.id.replace('_', ' '))}: {_method_line(world, method)}"
    yield from _difficulty(world)


def _advantage(world: World) -> Iterator[str]:
    method = world.system.rolls[0]
    if method.method != "sum":
        yield "Each advantage is one die more, and each disadvantage one die less."
        if method.method == "count" and method.most_bonus is not None:
            yield f"Bonus dice and bonus ranks add at most {method.most_bonus} to one roll, together."
    else:
        yield "With advantage the dice are thrown again and the best counts; with disadvantage, the worst."
        yield "Several add up." if method.advantage == "stacks" else "Several count as one, and the two cancel out."


def _crits(world: World) -> Iterator[str]:
    for method in world.system.rolls:
        if any(band.outcome == "critical" for band in method.bands):
            more = f" A critical rolls {method.critical_dice} times the damage dice." * (method.critical_dice > 1)
            yield f"{capital(method.id.replace('_', ' '))}: {_method_line(world, method)}{more}"


def _difficulty(world: World) -> Iterator[str]:
    checking = world.system.checking
    if checking.difficulties:
        yield f"The number to beat: {listed([f'{each.name} {each.value}' for each in checking.difficulties], 'or')}."
    for term in checking.terms:
        yield f"{term.name} is settled before a roll: {listed([word.name for word in term.words], 'or')}."


def _risks(world: World) -> Iterator[str]:
    checking = world.system.checking
    if checking.risks:
        yield f"A roll with something at stake has a consequence on: {listed(checking.costly, 'or')}."
    for risk in checking.risks[:8]:
        yield f"{risk.name}: {risk.text}"


def _fights(world: World) -> Iterator[str]:
    system, rules = world.system, world.system.fights
    if rules.rhythm == "consequences":
        yield "Foes never roll, and nobody waits for a turn. A hero's own roll decides both progress and harm."
        yield f"Fight with {listed([system.check[name].name for name in rules.rolls], 'or')}."
        if system.checking.on_hit:
            yield sentence(f"on a success: {effects_text(world, system.checking.on_hit)}")
    elif rules.rhythm == "pool" and (pool := rules.pool):
        yield f"In a conflict each die costs a point of {system.track[pool.track].name}: from one, up to your rank."
        yield f"{pool.name_of('event')}: the best roll of each attempt counts, and a skill is harder each time."
        yield f"{pool.name_of('turns')}: each side acts in any order, and whoever is attacked can answer once."
        yield f"{pool.name_of('duel')}: both choose in secret to attack or defend, and the attacker has the momentum."
        yield f"{pool.name_of('solo')}: name your successes and skills, and meet them before the intervals run out."
        yield "What gets past a defence is the margin, and sets the condition. With no pool to refresh, you are out."
    elif rules.rhythm == "phases":
        yield f"There is no initiative. Each round opens with {rules.gathering}: everyone declares, and upkeep is paid."
        yield f"Then come {listed([phase.name for phase in rules.phases], 'then')}: the simpler a deed, the sooner."
        if rules.clash is not None:
            yield f"Two of one phase who aim at each other roll {written(world, rules.clash)} to go first."
        yield from _actions(world)
    elif rules.initiative is not None:
        yield f"Everyone rolls {written(world, rules.initiative)}, and takes turns from the highest down."
        yield from _actions(world)
        if system.powers.defence:
            yield f"An attack is rolled against the target's {label(world, system.powers.defence)}."


def _actions(world: World) -> Iterator[str]:
    actions = world.system.actions
    if own := [action.name for action in actions if not action.off_turn]:
        yield f"On your turn you have one of each: {listed(own)}."
    if others := [action.name for action in actions if action.off_turn]:
        yield f"Out of turn you have one {listed(others)}, which is offered when its moment comes."


def _moving(world: World) -> Iterator[str]:
    rules = world.system.fights
    if rules.speed and rules.rhythm == "phases":
        yield f"In a fight you can move up to your {label(world, rules.speed)} in each round, and no further."
    elif rules.speed:
        yield f"In a fight, moving up to your {label(world, rules.speed)} is free. Twice as far takes your main action."
    if rules.parting_blow:
        yield f"Walking away from a foe draws a parting blow if {written(world, rules.parting_blow)}."


def _fleeing(world: World) -> Iterator[str]:
    if escape := world.system.fights.escape:
        against = f" against {written(world, escape.against)}" if escape.against else ""
        checks = listed([world.system.check[name].name for name in escape.checks])
        yield f"To flee, roll your best of {checks}{against}."


def _dying(world: World) -> Iterator[str]:
    """Every rule that fells a hero, and then those that read or end what it gave."""
    system = world.system
    fallen = {each.id for each in world.conditions if each.final or each.downs} | {system.fights.dying}

    def fells(effects: Sequence[Effect]) -> bool:
        return any(effect.kind == "condition" and effect.condition in fallen for effect in flatten(effects))

    def reads_dying(card: Card) -> bool:
        return card.needs is not None and f"condition.{system.fights.dying}" in card.needs.names

    if dying := world.condition.get(system.fights.dying or ""):
        yield dying.description
    yield from (card_line(world, card) for card in world.cards if fells(card.effects) or reads_dying(card))
    for track in system.tracks:
        for when, effects in (("full", track.when_full), ("empty", track.when_empty)):
            if fells(effects):
                yield sentence(f"when {track.name} is {when}: {effects_text(world, effects)}")


def _concentration(world: World) -> Iterator[str]:
    if rule := world.system.powers.concentration:
        yield "You can concentrate on one thing at a time. It ends if you begin another, or cannot act."
        check = world.system.check[rule.check].name
        yield f"When hurt, roll {check} against {written(world, rule.against)} to keep it."


def _slots(world: World) -> Iterator[str]:
    if slots := list(world.system.slots.values()):
        yield "What costs a slot takes the lowest that you have left at its level or above, unless you name a higher."
        yield from list(track_lines(world, slots[0]))[1:]


def _loose(world: World) -> Iterator[str]:
    if loose := world.system.powers.loose:
        yield f"{loose.name}: {loose.description} {ability_sentence(world, working(loose))}"


def _inventing(world: World) -> Iterator[str]:
    if not world.system.growth.invention:
        yield "This world's heroes cannot make up abilities of their own."
        return
    yield "When you have a pick, choose “Make one of your own” above the picks, or type /invent NAME: WHAT IT DOES."
    yield "Code weighs it against this world's own. One that is clearly stronger is refused, with what would fit."
    yield "It spends the pick only when you accept it, and is yours alone until the host shares it."


def _growing(world: World) -> Iterator[str]:
    growth = world.system.growth
    if growth.top > 1:
        word, by = growth.level_word.lower(), "experience or a milestone" if growth.cost else "a milestone"
        yield f"A hero can reach {word} {growth.top}. Each is earned by {by}."
        yield "It is taken from the sheet, outside a fight, and so are the picks that it brings."
