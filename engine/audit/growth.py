"""Checks on classes, peoples, growth and goods."""

from ..rules.cast import Calling, HeroClass
from ..rules.growth import Growth
from .findings import Findings, Place
from .parts import check_exclusion, check_traits


def check_growth(found: Findings) -> None:
    world, system = found.world, found.world.system
    growth, at = system.growth, ("system", "growth")
    found.one_of((*at, "track"), growth.track, system.track, "track")
    if (growth.track is None) != (growth.cost is None):
        found.add(at, "`track` and `cost` go together")
    found.formula((*at, "cost"), growth.cost)
    found.formula((*at, "highest"), growth.highest)
    found.all_of((*at, "gear"), growth.gear, world.item, "gear")
    found.all_of((*at, "tracks"), growth.tracks, system.track, "track")
    if growth.stats and len(growth.stats.array) != len(system.stats):
        found.add((*at, "stats", "array"), f"it needs one number for each of the {len(system.stats)} stats")
    if growth.stats and (growth.stats.points is None) != (not growth.stats.costs):
        found.add((*at, "stats"), "`points` and `costs` go together")
    if growth.stats and any(len(each) != len(system.stats) for each in growth.stats.others):
        found.add((*at, "stats", "others"), f"each needs one number for each of the {len(system.stats)} stats")
    _check_pools(found, at, growth)
    _check_spirits(found)
    found.distinct(("peoples",), [each for each in world.peoples if each.id in world.hero_class], world.hero_class)
    for key, callings in (("classes", world.classes), ("peoples", world.peoples)):
        for index, calling in enumerate(callings):
            _check_calling(found, (key, index), calling)
    _check_goods(found)


def _check_spirits(found: Findings) -> None:
    system, at = found.world.system, ("system", "spirits")
    if (spirits := system.spirits) is None:
        return
    found.all_of((*at, "own"), spirits.own, system.track, "track")
    found.one_of((*at, "shared"), spirits.shared, system.track, "track")
    if len(set(spirits.tracks)) < len(spirits.tracks):
        found.add((*at, "own"), f"each {spirits.name} needs a track of its own")
    found.one_of((*at, "condition"), spirits.condition, found.world.condition, "condition")
    found.one_of((*at, "per"), spirits.per, system.rest, "rest")
    found.formula((*at, "skillCost"), spirits.skill_cost, {"amount"})
    found.formula((*at, "statCost"), spirits.stat_cost, {"amount"})


def _check_pools(found: Findings, place: Place, holder: Growth | Calling) -> None:
    found.distinct((*place, "picks"), holder.picks)
    found.distinct((*place, "improvements"), holder.improvements, [picks.id for picks in holder.picks])
    for index, picks in enumerate(holder.picks):
        at = (*place, "picks", index)
        found.formula((*at, "count"), picks.count)
        found.formula((*at, "highest"), picks.highest)
        found.all_of((*at, "lists"), picks.lists, found.world.system.powers.lists, "ability list")
        found.all_of((*at, "kinds"), picks.kinds, found.kinds, "kind of ability")
        found.all_of((*at, "affinities"), picks.affinities, found.world.system.powers.affinity, "affinity")
    for index, each in enumerate(holder.improvements):
        at = (*place, "improvements", index)
        found.formula((*at, "count"), each.count)
        found.formula((*at, "most"), each.most)
        found.formula((*at, "by"), each.by, {"stat"}, dice=True)
        found.formula((*at, "roll"), each.roll, {"stat"}, dice=True)
        known, what = (
            (found.training, "check or gear") if each.raises == "training" else (found.numbers, "stat or skill")
        )
        found.all_of((*at, "of"), each.of, known, what)


def _check_calling(found: Findings, at: Place, calling: Calling) -> None:
    world = found.world
    check_traits(found, at, calling)
    check_exclusion(found, at, calling.excludes)
    _check_pools(found, at, calling)
    found.formula((*at, "who"), calling.who)
    found.all_of((*at, "lists"), calling.lists, world.system.powers.lists, "ability list")
    found.all_of((*at, "values"), calling.values, found.numbers, "stat or skill")
    found.all_of((*at, "stats"), calling.stats, found.numbers, "stat or skill")
    found.all_of((*at, "trained"), calling.trained, found.training, "check or gear")
    for level, names in calling.features.items():
        found.all_of((*at, "features", str(level)), names, world.ability, "ability")
    for name, formula in calling.values.items():
        found.formula((*at, "values", name), formula)
    if isinstance(calling, HeroClass):
        found.all_of((*at, "max"), calling.max, world.system.track, "track")
        for name, formula in calling.max.items():
            found.formula((*at, "max", name), formula)
        found.formula((*at, "highest"), calling.highest)
        found.formula((*at, "joining"), calling.joining)
        found.all_of((*at, "trainedFirst"), calling.trained_first, found.training, "check or gear")
        found.all_of((*at, "favours"), calling.favours, world.system.stat, "stat")
        found.all_of((*at, "gear"), calling.gear, world.item, "gear")
        found.distinct((*at, "kits"), calling.kits)
        for index, kit in enumerate(calling.kits):
            found.distinct((*at, "kits", index, "options"), kit.options)
            for number, bundle in enumerate(kit.options):
                found.all_of((*at, "kits", index, "options", number, "gear"), bundle.gear, world.item, "gear")


def _check_goods(found: Findings) -> None:
    system, at = found.world.system, ("system", "goods")
    goods = system.goods
    found.one_of((*at, "money"), goods.money, system.track, "track")
    found.formula((*at, "sellsFor"), goods.sells_for, {"amount"})
    found.all_of((*at, "wares"), goods.wares, found.gear_words, "gear or tag")
    if goods.coins and min(coin.value for coin in goods.coins) != 1:
        found.add((*at, "coins"), "the smallest coin must be worth 1")
    for index, carrier in enumerate(goods.carriers):
        found.all_of((*at, "carriers", index, "kinds"), carrier.kinds, found.kinds, "kind of ability")
        found.formula((*at, "carriers", index, "back"), carrier.back, dice=True)
    found.distinct((*at, "gifts"), goods.gifts)
    for index, size in enumerate(goods.gifts):
        for key, formula, track in (
            ("money", size.money, goods.money),
            ("experience", size.experience, system.growth.track),
        ):
            found.formula((*at, "gifts", index, key), formula, dice=True)
            if formula is not None and track is None:
                found.add((*at, "gifts", index, key), f"the system has no track for {key}")
    for key, limits in (("perScene", goods.per_scene), ("perLevel", goods.per_level)):
        for name, formula in limits:
            found.formula((*at, key, name), formula)
    for index, adventure in enumerate(found.world.adventures):
        for number, scene in enumerate(adventure.scenes):
            found.all_of(("adventures", index, "scenes", number, "sells"), scene.sells, found.gear_words, "gear or tag")
