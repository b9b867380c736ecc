"""Checks on the parts that recur throughout a world: effects, modifiers, cards, abilities and characters."""

from collections.abc import Collection, Mapping, Sequence

from ..abilities.resolve import check_of
from ..rules import effects as kinds
from ..rules.ability import PERIODS, Ability, Cost, Exclusion
from ..rules.base import Nature
from ..rules.cast import Character, Creature
from ..rules.effects import ROLL_GROUPS, Card, Effect, Mod, ProgressClock, Traits
from ..rules.fighting import Way
from ..rules.mirrors import why_no_mirror
from .findings import AFTER_A_ROLL, IN_A_CARD, IN_A_MOD, Findings, Place
from .shaping import check_augment, check_locks, own_names


def check_damage_words(found: Findings, place: Place, damage_type: str | None, source: str | None) -> None:
    health = found.world.system.health
    if health is not None and health.types:
        found.one_of((*place, "type"), damage_type, health.types, "damage type")
    if health is not None and health.sources:
        found.one_of((*place, "source"), source, health.sources, "damage source")


def check_effects(found: Findings, place: Place, effects: Sequence[Effect], given: Collection[str] = ()) -> None:
    world = found.world
    for index, effect in enumerate(effects):
        at = (*place, index)
        found.formula((*at, "needs"), effect.needs, given)
        found.formula((*at, "amount"), getattr(effect, "amount", None), given, dice=True)
        if getattr(effect, "to", "") == "giver" and "giver" not in given:
            found.add((*at, "to"), "only a condition's card has a giver")
        match effect:
            case kinds.Damage():
                check_damage_words(found, at, effect.type, effect.source)
            case kinds.MoveTrack():
                found.one_of((*at, "track"), effect.track, world.system.track, "track")
                found.one_of((*at, "drawsOn"), effect.draws_on, world.system.track, "track")
            case kinds.GiveCondition():
                found.one_of((*at, "condition"), effect.condition, world.condition, "condition")
                found.formula((*at, "times"), effect.times, given)
            case kinds.Cure():
                found.all_of((*at, "conditions"), effect.conditions, world.condition, "condition")
                found.formula((*at, "upTo"), effect.up_to, given)
            case kinds.Regain():
                found.one_of((*at, "action"), effect.action, world.system.action, "action")
                found.one_of((*at, "ability"), effect.ability, world.ability, "ability")
                if effect.action is None and effect.ability is None:
                    found.add(at, "name the action or the ability that is regained")
            case kinds.Transform():
                found.all_of((*at, "stats"), effect.stats, found.numbers, "stat or skill")
                found.one_of((*at, "people"), effect.people, world.people, "people")
                for stat, amount in effect.stats.items():
                    found.formula((*at, "stats", stat), amount, given, dice=True)
            case kinds.Teach():
                found.one_of((*at, "ability"), effect.ability, world.ability, "ability")
            case kinds.MoveItem():
                found.one_of((*at, "gear"), effect.gear, world.item, "gear")
            case kinds.MoveScene():
                scenes = found.adventure.scene if found.adventure else ()
                found.one_of((*at, "scene"), effect.scene, scenes, "scene")
            case kinds.CallRoll():
                found.one_of((*at, "check"), effect.check, world.system.check, "check")
                found.formula((*at, "against"), effect.against, given)
                found.formula((*at, "advantage"), effect.advantage, given)
                found.formula((*at, "disadvantage"), effect.disadvantage, given)
                for outcome, branch in effect.on.items():
                    check_effects(found, (*at, "on", outcome), branch, {*given, "rolled"})
            case kinds.Summon():
                found.one_of((*at, "creature"), effect.creature, world.creature, "creature")
            case kinds.StartFight(conflict=str(conflict)):
                scenes = found.adventure.scenes if found.adventure else ()
                known = [each.id for scene in scenes for each in scene.conflicts]
                found.one_of((*at, "conflict"), conflict, known, "conflict")
            case kinds.StartFight() if not world.system.fights.can_start:
                found.add(at, "the system does not say who goes first: add `fights.initiative` to it")
            case kinds.Choice():
                found.formula((*at, "count"), effect.count, given)
                found.distinct((*at, "options"), effect.options)
                for number, option in enumerate(effect.options):
                    found.formula((*at, "options", number, "needs"), option.needs, given)
                    check_effects(found, (*at, "options", number, "effects"), option.effects, given)
            case kinds.Lots():
                found.formula((*at, "dice"), effect.dice, given, dice=True)
                for number, row in enumerate(effect.rows):
                    check_effects(found, (*at, "rows", number, "effects"), row.effects, given)
            case kinds.Threaten():
                found.one_of((*at, "risk"), effect.risk, world.system.risk, "risk")
                found.formula((*at, "severity"), effect.severity, {*given, "target"}, dice=True)
            case kinds.Tick():
                clocks = {*found.clocks, *(found.adventure.clock if found.adventure else ())}
                found.one_of((*at, "clock"), effect.clock, clocks, "clock")
            case _:
                pass


def check_clocks(found: Findings, place: Place, clocks: Sequence[ProgressClock], taken: Collection[str]) -> None:
    found.distinct(place, clocks, taken)
    for index, clock in enumerate(clocks):
        check_effects(found, (*place, index, "effects"), clock.effects)


def check_mods(found: Findings, place: Place, mods: Sequence[Mod], given: Collection[str] = ()) -> None:
    system, names = found.world.system, {*IN_A_MOD, *(name for name in given if name.startswith("lock."))}
    for index, mod in enumerate(mods):
        at, rolled = (*place, index), mod.to in ROLL_GROUPS or mod.to in system.check
        if not rolled:
            found.one_of((*at, "to"), mod.to, {*found.subjects, *ROLL_GROUPS}, "number, track or roll")
        found.formula((*at, "add"), mod.add, names, dice=rolled)
        found.formula((*at, "base"), mod.base, names)
        found.formula((*at, "needs"), mod.needs, names)
        found.formula((*at, "reroll"), mod.reroll, names)
        if mod.reroll and (not rolled or mod.to == "damage" or all(each.method != "highest" for each in system.rolls)):
            found.add((*at, "reroll"), "only the dice of a pool, of which the highest counts, can be rerolled")
        operations = [kind for kind in kinds.OPERATIONS if getattr(mod, kind) is not None]
        for kind in operations:
            found.formula((*at, kind), getattr(mod, kind), names)
            if mod.to == "damage" or mod.to in system.term:
                found.add((*at, kind), "that can only be added to")
        if mod.over is not None and not (mod.over.names or mod.over.has_dice or mod.over.value(lambda _: 0)):
            found.add((*at, "over"), "nothing can be divided by zero")
        if mod.trains is not None and mod.to not in system.check:
            found.add((*at, "trains"), "only a check can be trained")
        if not (operations or mod.add or mod.base or mod.edge or mod.trains or mod.reroll):
            found.add(at, "a modifier needs an add, a base or an edge")
        if mod.edge == "half" and mod.to != "damage":
            found.add((*at, "edge"), "only damage can have the edge half")
        elif mod.edge not in (None, "half") and (not rolled or mod.to == "damage"):
            found.add((*at, "edge"), "only a check, a save or an attack can have an edge")
        if mod.base is not None and rolled:
            found.add((*at, "base"), "only a number on the sheet or a track's maximum can have a base")


def check_traits(found: Findings, place: Place, traits: Traits, given: Collection[str] = ()) -> None:
    if traits.resists or traits.fears or traits.immune:
        check_nature(found, place, traits)
    found.all_of((*place, "immuneConditions"), traits.immune_conditions, found.world.condition, "condition")
    check_mods(found, (*place, "mods"), traits.mods, given)
    check_cards(found, (*place, "cards"), traits.cards, given)
    for key, permits in (("permits", traits.permits), ("revokes", traits.revokes)):
        for index, permit in enumerate(permits):
            check_words(found, (*place, key, index), {permit.aspect: permit.word}, ("aspect", "word"))


def check_words(found: Findings, place: Place, words: Mapping[str, str | None], keys: tuple[str, ...] = ()) -> None:
    weaving = found.world.system.powers.weaving
    for name, word in words.items():
        found.one_of((*place, *keys[:1]), name, weaving.aspect if weaving else (), "aspect of a working called")
        if weaving and name in weaving.aspect:
            found.one_of((*place, *(keys[1:] or [name])), word, weaving.aspect[name].word, name)


def check_costs(found: Findings, place: Place, costs: Sequence[Cost], given: Collection[str], *, dice: bool) -> None:
    system = found.world.system
    for index, cost in enumerate(costs):
        found.one_of((*place, index, "track"), cost.track, system.track, "track")
        is_open = cost.op == "+" and (cost.track not in system.track or system.track[cost.track or ""].overfills)
        found.formula((*place, index, "amount"), cost.amount, given, dice=dice and is_open)
        if cost.slot is not None and cost.slot > max(system.slots, default=0):
            found.add((*place, index, "slot"), f"this system has no spell slot of level {cost.slot} or higher")


def _check_construction(found: Findings, place: Place, ability: Ability) -> None:
    world, weaving, before = found.world, found.world.system.powers.weaving, len(found.problems)
    found.all_of((*place, "refers"), ability.refers, world.ability, "ability")
    if ability.refers and any(ability.id in each.refers for each in (ability, *world.ingredients(ability))):
        found.add((*place, "refers"), "it is among its own ingredients")
    for key in ("price", "credit"):
        if getattr(ability, key) is not None and world.system.growth.ledger is None:
            found.add((*place, key), "this system has no ledger")
    if ability.credit is not None and (cause := why_no_mirror(ability)):
        found.add((*place, "credit"), f"it cannot be mirrored: {cause}")
    check_words(found, (*place, "words"), ability.words)
    if ability.words and place[0] != "abilities":
        found.add((*place, "words"), "only an ability of the world's own can be a named working")
    elif ability.words and weaving and len(found.problems) == before:
        try:
            weaving.filled_in(ability)
        except ValueError as error:
            found.add((*place, "words"), str(error))


def check_exclusion(found: Findings, place: Place, excludes: Exclusion | None) -> None:
    if excludes is not None:
        at = (*place, "excludes")
        found.all_of((*at, "abilities"), excludes.abilities, found.world.ability, "ability")
        found.all_of((*at, "kinds"), excludes.kinds, found.kinds, "kind of ability")
        found.all_of((*at, "groups"), excludes.groups, found.groups, "group of abilities")
        found.all_of((*at, "lists"), excludes.lists, found.world.system.powers.lists, "ability list")


def check_cards(found: Findings, place: Place, cards: Sequence[Card], given: Collection[str] = ()) -> None:
    if not cards:
        return
    world, system, usable, damage = found.world, found.world.system, found.usable, found.damage
    people, given = found.adventure.person if found.adventure else (), {*IN_A_CARD, *given}
    subjects: dict[str, Collection[str]] = {
        "use": usable | damage,
        **dict.fromkeys(("check", "save", "attack", "attacked"), usable | {*system.check, "concentration"}),
        **dict.fromkeys(("hit", "struck"), usable),
        "level": world.hero_class,
        **dict.fromkeys(("damaged", "shrugged"), damage),
        **dict.fromkeys(("healed", "filled", "emptied"), system.track),
        **dict.fromkeys(("gained", "lost"), world.condition),
        "rest": system.rest,
        "enter": found.adventure.scene if found.adventure else (),
        **dict.fromkeys(("dawn", "turn_start", "turn_end"), ()),
        "fight_end": ("won", "escaped", "lost"),
    }
    found.distinct(place, cards)
    for index, card in enumerate(cards):
        at = (*place, index)
        if damage or card.on not in ("use", "damaged", "shrugged"):  # a system that lists no damage types allows any
            found.all_of((*at, "of"), card.of, subjects[card.on], f"subject of “{card.on}” called")
        found.all_of((*at, "targets"), card.targets, people, "person")
        found.formula((*at, "needs"), card.needs, given)
        check_effects(found, (*at, "effects"), card.effects, given)


def check_ability(found: Findings, place: Place, ability: Ability, given: Collection[str] = ()) -> None:
    system, use = found.world.system, ability.use
    own = {*given, "rank", *(["slot"] if ability.base_slot else []), *(["scale"] if ability.scale else [])}
    own |= own_names(found, place, ability)
    own |= {"stat"} if use.stat else set[str]()
    own |= {"word"} if ability.words else set[str]()
    own |= {"severity"} if ability.trigger == "risk" else set[str]()
    own |= {"power"} if ability.trigger == "power" else set[str]()
    own |= {"melee", "critical", "weapon"} if ability.trigger in ("hit", "struck", "strike") else set[str]()
    aimed = {
        *own,
        "target",
        "dealt",
        *(["flanked"] if use.mode == "attack" else []),
        *(AFTER_A_ROLL if use.mode in ("check", "attack") else ()),
    }
    found.formula((*place, "softens"), ability.softens, own)
    found.formula((*place, "offered"), ability.offered, {*own, *(["headway"] if ability.trigger == "roll" else [])})
    found.one_of((*place, "use", "risk"), use.risk, system.risk, "risk")
    found.all_of((*place, "lists"), ability.lists, system.powers.lists, "ability list")
    found.one_of((*place, "action"), ability.action, system.action, "action")
    found.distinct((*place, "scale"), ability.scale)
    for key, formula in (("needs", ability.needs), ("reach", ability.reach), ("strikes", ability.strikes)):
        found.formula((*place, key), formula, own)
    check_costs(found, (*place, "cost"), ability.cost, own, dice=True)
    check_costs(found, (*place, "upkeep"), ability.upkeep or (), own, dice=False)
    if ability.refers or ability.words or ability.price is not None or ability.credit is not None:
        _check_construction(found, place, ability)
    if ability.twofold is not None:
        found.all_of((*place, "twofold", "helpsWith"), ability.twofold.helps_with, system.check, "check")
        found.all_of((*place, "twofold", "hindersWith"), ability.twofold.hinders_with, system.check, "check")
    found.one_of((*place, "use", "opposed"), use.opposed, system.check, "check")
    if ability.uses is not None:
        found.one_of((*place, "uses", "per"), ability.uses.per, {*PERIODS, *system.rest}, "period or rest")
        found.formula((*place, "uses", "count"), ability.uses.count, {"rank"})
        found.formula((*place, "uses", "recharge"), ability.uses.recharge, dice=True)
    found.one_of((*place, "use", "check"), use.check, system.check, "check")
    found.one_of((*place, "use", "stat"), use.stat, system.stat, "stat")
    if use.mode in ("check", "attack", "save") and use.check is None and check_of(system, ability) is None:
        found.add((*place, "use"), f"this system has no usual roll for this {use.mode}, so name its check")
    found.formula((*place, "use", "bonus"), use.bonus, aimed)
    found.formula((*place, "use", "against"), use.against, aimed)
    found.formula((*place, "use", "pool"), use.pool, own, dice=True)
    check_effects(found, (*place, "onHit"), ability.on_hit, aimed)
    found.formula((*place, "use", "advantage"), use.advantage, aimed)
    found.formula((*place, "use", "disadvantage"), use.disadvantage, aimed)
    check_effects(found, (*place, "onUse"), ability.on_use, aimed)
    check_effects(found, (*place, "onMiss"), ability.on_miss, aimed)
    check_traits(found, place, ability, [name for name in own if name.startswith("lock.")])
    if augment := ability.augment:
        check_augment(found, place, ability, {"rank", "intensity"})
        check_costs(found, (*place, "augment", "cost"), augment.cost, {"rank"}, dice=False)
        names = {"rank", "intensity", "attuned", "target", "dealt", *AFTER_A_ROLL}
        check_effects(found, (*place, "augment", "onHit"), augment.on_hit, names)
    check_exclusion(found, place, ability.excludes)
    found.formula((*place, "who"), ability.who, {"rank"})
    found.all_of((*place, "opens"), ability.opens, system.powers.lists, "ability list")
    found.one_of((*place, "scalesWith"), ability.scales_with, found.world.hero_class, "class")


def check_ways(found: Findings, place: Place, ways: Sequence[Way]) -> None:
    found.distinct(place, ways)
    for index, way in enumerate(ways):
        found.formula((*place, index, "needs"), way.needs)
        check_effects(found, (*place, index, "effects"), way.effects)


def check_nature(found: Findings, place: Place, nature: Nature) -> None:
    health = found.world.system.health
    if health is not None and health.types:
        for key, entries in (("resists", nature.resists), ("fears", nature.fears), ("immune", nature.immune)):
            words = (word for entry in entries for word in entry.split() or [entry])
            found.all_of((*place, key), words, (*health.types, *health.sources), "damage type or source")


def check_character(found: Findings, place: Place, character: Character) -> None:
    world = found.world
    found.one_of((*place, "creature"), character.creature, world.creature, "creature")
    found.one_of((*place, "class"), character.hero_class, world.hero_class, "class")
    found.all_of((*place, "classes"), character.classes, world.hero_class, "class")
    found.one_of((*place, "people"), character.people, world.people, "people")
    found.all_of((*place, "stats"), character.stats, found.numbers, "stat or skill")
    found.all_of((*place, "trained"), character.trained, found.training, "check or gear")
    found.all_of((*place, "knows"), character.knows, world.ability, "ability")
    check_locks(found, place, character.locks)
    found.all_of((*place, "packed"), character.packed, world.item, "gear")
    check_belongings(found, place, character)
    found.all_of((*place, "max"), character.max, world.system.track, "track")
    found.all_of((*place, "tracks"), character.tracks, world.system.track, "track")
    found.all_of((*place, "spirits"), character.spirits, world.system.track, "track")
    check_nature(found, place, character)


def check_belongings(found: Findings, place: Place, owner: Character | Creature) -> None:
    world = found.world
    found.all_of((*place, "gear"), owner.gear, world.item, "gear")
    if owner.mirrored:
        mirrorable = [each.id for each in world.abilities if each.credit is not None]
        found.all_of((*place, "mirrored"), owner.mirrored, mirrorable, "mirrorable ability")
    for key, option in owner.choices.items():
        if choosing := world.system.choice.get(key):
            found.one_of(
                (*place, "choices", key), option, [each.id for each in choosing.options], choosing.name.lower()
            )
