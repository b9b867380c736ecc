"""A sample hero who can use an ability, and someone to use it on."""

from collections.abc import Iterator

from ...engine import State, World, build_actor
from ...engine.abilities.access import grant_for
from ...engine.abilities.bill import draw_up
from ...engine.formula import FormulaError
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Character, HeroClass
from ...engine.rules.effects import flatten
from ...engine.rules.system import Tier
from ...engine.rulings import Refused
from ...engine.sheet.access import lacks, opener
from ...engine.sheet.make_up import NOTHING
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation

_MOST_BUILDS = 5


def builds_of(world: World, ability: Ability) -> dict[str, tuple[str, Character]]:
    """Each ready hero and class, with its name. Those likeliest to have the ability come first."""
    plan, found = world.system.growth.stats, dict[str, tuple[str, Character]]()
    for hero in world.heroes:
        found[f"hero:{hero.id}"] = hero.name, Character(**{key: getattr(hero, key) for key in Character.model_fields})
    for calling in world.classes:
        order = dict.fromkeys((*calling.favours, *world.system.stat))
        stats = dict(zip(order, sorted(plan.array, reverse=True), strict=False)) if plan else calling.stats
        character = Character.model_validate({"class": calling.id, "stats": stats, "gear": calling.gear})
        found[f"class:{calling.id}"] = calling.name, character

    def unlikeness(key: str) -> tuple[bool, bool]:
        character = found[key][1]
        calling = world.hero_class.get(character.hero_class or "")
        return ability.id not in character.knows, not _teaches(calling, ability)

    return {key: found[key] for key in sorted(found, key=unlikeness)} or {"plain": ("A hero", Character())}


def sample_hero(
    world: World, ability: Ability, build: str | None, level: int | None, slot: int | None, size: str | None
) -> tuple[str, Character]:
    """The first who can pay for it, at the lowest level. If nobody can, the likeliest, who will be refused."""
    builds = builds_of(world, ability)
    tried = [
        (key, hero)
        for key in ([build] if build else list(builds)[:_MOST_BUILDS])
        for hero in _at_each_level(world, ability, builds[key][1], level)
    ]
    for key, hero in tried:
        hero = _made_ready(world, ability, hero)
        sheet = sheet_of(world, hero)
        if level or _is_within_reach(sheet, ability):
            try:
                if ability.use.mode != "passive":
                    draw_up(sheet, grant_for(sheet, ability.id, None), slot, size, NOTHING)
            except (Refused, FormulaError):
                continue
            return key, hero
    return tried[0][0], _made_ready(world, ability, tried[0][1])


def typical_foe(world: World, level: int) -> Character:
    tiers = [tier for tier in world.system.tiers if tier.level <= level]
    tier = max(tiers, key=lambda tier: tier.level, default=Tier(name="A typical foe"))
    return Character(level=min(tier.level, 100), stats=tier.stats, max={key: max(n, 0) for key, n in tier.max.items()})


def sheet_of(world: World, character: Character) -> Sheet:
    actor = build_actor(world, "sample", "Sample", "party", character)
    return Situation(world, State(actors={actor.id: actor})).sheet(actor.id)


def _teaches(calling: HeroClass | None, ability: Ability) -> bool:
    if calling is None:
        return False
    lists = {*calling.lists, *(name for picks in calling.picks for name in picks.lists)}
    return _granted_at(calling, ability) is not None or not lists.isdisjoint(ability.lists)


def _granted_at(calling: HeroClass | None, ability: Ability) -> int | None:
    return min((at for at, ids in calling.features.items() if ability.id in ids), default=None) if calling else None


def _at_each_level(world: World, ability: Ability, hero: Character, level: int | None) -> Iterator[Character]:
    first = max(hero.level, _granted_at(world.hero_class.get(hero.hero_class or ""), ability) or 1)
    knows = hero.knows if ability.id in hero.knows else (*hero.knows, ability.id)
    if ability.words:
        missing = lacks(sheet_of(world, hero.model_copy(update={"knows": knows})), ability.words)
        knows += tuple({each.id: 1 for lack in missing if (each := opener(world, lack.aspect, lack.word))})
    hero = hero.model_copy(update={"mirrored": tuple(each for each in hero.mirrored if each != ability.id)})
    for each in [level] if level else range(first, max(world.system.growth.top, first) + 1):
        yield hero.model_copy(update={"level": each, "knows": knows})


def _is_within_reach(sheet: Sheet, ability: Ability) -> bool:
    highest = sheet.system.growth.highest
    return highest is None or sheet.whole(highest) >= ability.level


def _made_ready(world: World, ability: Ability, hero: Character) -> Character:
    """With something in each track that it spends, and room in each that it moves, so that all it does shows."""
    sheet, tracks = sheet_of(world, hero), dict(hero.tracks)
    for effect in flatten((*ability.on_hit, *ability.on_use)):
        if effect.kind == "track" and (most := sheet.maximum(effect.track)) and most > 1:
            stuck_at = most if effect.op == "+" else 0
            if sheet.actor.tracks.get(effect.track, 0) == stuck_at:
                tracks[effect.track] = most // 2
    for cost in ability.cost:
        if cost.track and cost.op == "-":
            tracks.pop(cost.track, None)
            if not sheet.actor.tracks.get(cost.track) and sheet.maximum(cost.track) != 0:
                tracks[cost.track] = sheet.maximum(cost.track) or 100
    return hero.model_copy(update={"tracks": tracks})
