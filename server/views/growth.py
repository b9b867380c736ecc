"""What a hero could take next. Each closed option has the engine's own reason."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from ...engine.abilities.access import Grant
from ...engine.growth import gates, inventing, levels
from ...engine.growth.learning import locks_open
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Calling
from ...engine.rules.trees import Grain
from ...engine.rulings import Refusal, Refused
from ...engine.sentences import own_sentence
from ...engine.sheet.pools import pick_pools, step_pools, takes, upgrade_of
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.words.formulas import label
from ...engine.words.plain import capital, listed
from .ledger import LedgerView, Offer, is_on_ledger, view_ledger, view_offers
from .progress import ProgressView, view_progress
from .sheet import calling_of, rank_text
from .trees import RankView, SpiritsView, TreeView, view_spirits, view_stat_advances, view_trees


class CallingOption(Record):
    id: str
    name: str
    description: str
    level: int = 0  # theirs in it
    raises: str = ""  # what it adds to a new hero's stats
    gives: tuple[str, ...]  # the features of its next level
    closed: str | None


class StepOption(Record):
    id: str
    name: str
    now: int
    taken: int  # how many of this pool's steps have gone to it
    closed: str | None


class StepPoolView(Record):
    key: str
    name: str
    trains: bool
    left: int
    options: tuple[StepOption, ...]


class PickPoolView(Record):
    key: str
    name: str
    left: int


class PickOption(Record):
    id: str
    name: str
    kind: str
    group: str
    maker: str | None = None  # who invented it
    level: int
    shelf: str = ""  # the heading that it is listed under, where that is not its level
    description: str
    sentence: str
    rank: str | None  # where they stand, in one that has ranks
    taken: int = 0  # in the creator: how often the plan takes it
    pool: str | None  # the name of the pick that would pay
    closed: Refusal | None
    locks: Mapping[str, str] = {}  # what learning it now would have them choose among, for good


class GrowthView(Record):
    hero: str
    name: str
    calling: str
    progress: ProgressView | None
    classes: tuple[CallingOption, ...]  # that the next level could go to
    improvements: tuple[StepPoolView, ...]
    pools: tuple[PickPoolView, ...]
    picks: tuple[PickOption, ...]
    can_invent: bool
    ledger: LedgerView | None = None
    offers: tuple[Offer, ...] = ()
    can_propose: bool = False
    spirits: SpiritsView | None = None
    pays_first: str | None = None  # the fullest of them
    stats: tuple[RankView, ...] = ()
    trees: tuple[TreeView, ...] = ()
    grains: tuple[Grain, ...] = ()
    most_rank: int = 0


def view_growth(situation: Situation, who: str) -> GrowthView:
    sheet = gates.bare(situation.sheet(who))
    own = sheet.actor.classes
    others = (each for each in sheet.world.classes if each.id not in own and sheet.system.growth.several_classes)
    classes = (*map(sheet.world.hero_class.__getitem__, own), *others)
    spirits, trees = view_spirits(situation, who), sheet.system.trees
    return GrowthView(
        hero=who,
        name=sheet.actor.name,
        calling=calling_of(sheet),
        progress=view_progress(situation, who),
        classes=tuple(
            view_calling(sheet, each, own.get(each.id, 0), why(refusal_of(levels.class_to_raise, sheet, each.id)))
            for each in classes
        ),
        improvements=tuple(pool for pool in view_steps(sheet) if pool.left > 0),
        pools=tuple(pool for pool in view_pools(sheet) if pool.left > 0),
        picks=tuple(option for option in view_picks(sheet) if not option.closed or option.closed.code != "no_pick"),
        can_invent=any(opening.pool.left > 0 for opening in inventing.openings(sheet)),
        ledger=view_ledger(situation.sheet(who)),
        offers=view_offers(sheet),
        can_propose=sheet.system.growth.invention and sheet.system.growth.ledger is not None,
        spirits=spirits,
        pays_first=spirits and max(spirits.each, key=lambda each: each.points).id,
        stats=view_stat_advances(situation, who),
        trees=view_trees(situation, who),
        grains=trees.grains if trees else (),
        most_rank=trees.most if trees else 0,
    )


def view_calling(sheet: Sheet, calling: Calling, level: int, closed: str | None) -> CallingOption:
    gives = tuple(sheet.world.ability[name].name for name in calling.features.get(level + 1, ()))
    raises = listed([f"{amount:+} {label(sheet.world, stat)}" for stat, amount in calling.stats.items()])
    return CallingOption(
        raises=raises,
        id=calling.id,
        name=calling.name,
        description=calling.description,
        level=level,
        gives=gives,
        closed=closed,
    )


def view_pools(sheet: Sheet) -> Iterator[PickPoolView]:
    for pool in pick_pools(sheet):
        if pool.left > 0 or sheet.actor.picked.get(pool.key):
            spirit = f", with {sheet.system.spirits.name}" if pool.bought and sheet.system.spirits else ""
            yield PickPoolView(key=pool.key, name=pool.picks.name + spirit, left=pool.left)


def view_steps(sheet: Sheet) -> Iterator[StepPoolView]:
    taken = Counter((each.pool, each.subject.removeprefix("trained.")) for each in sheet.actor.raises)
    for pool in step_pools(sheet):
        rule, trains = pool.improvement, pool.improvement.raises == "training"
        options = (
            StepOption(
                id=subject,
                name=capital(label(sheet.world, subject)),
                now=levels.standing_in(sheet, pool, subject),
                taken=taken[pool.key, subject],
                closed=why(refusal_of(levels.check_step, sheet, pool, subject)),
            )
            for subject in rule.of
        )
        if pool.left > 0 or sheet.actor.picked.get(pool.key):
            giver = pool.giver.name if pool.giver and len(sheet.callings) > 1 else ""
            name = rule.name if giver in rule.name else f"{rule.name} ({giver})"
            yield StepPoolView(key=pool.key, name=name, trains=trains, left=pool.left, options=tuple(options))


def view_picks(sheet: Sheet, taken: Mapping[str, int] | None = None, *, written: bool = False) -> list[PickOption]:
    """What is above their level, or comes with their class in time, is left out. `sheet` must be `bare`."""
    pools = [pool for pool in pick_pools(sheet) if pool.left > 0 or (taken and sheet.actor.picked.get(pool.key))]
    coming = Counter(name for calling, _ in sheet.callings for names in calling.features.values() for name in names)
    options: list[PickOption] = []
    for ability in (each for each in sheet.world.abilities if not is_on_ledger(sheet, each)):
        times = (taken or {}).get(ability.id, 0)
        fits = ability.learned != "granted" if written else any(takes(sheet, pool, ability) for pool in pools)
        goes_higher = ability.id in sheet.actor.knows and ability.ranks > coming[ability.id]
        if times or (fits and (ability.id not in coming or goes_higher or upgrade_of(sheet, ability) is not None)):
            option = _view_pick(sheet, ability, times, written)
            options += [option] if option else []
    return sorted(options, key=lambda option: (option.level, option.shelf, option.name))


def _view_pick(sheet: Sheet, ability: Ability, taken: int, written: bool) -> PickOption | None:
    rank, pool, closed = sheet.actor.knows.get(ability.id, 0), None, None
    try:
        gates.check_ability(sheet, ability, "written" if written else "pick")
        pool = None if written else gates.pool_for(sheet, ability).picks.name
    except Refused as refused:
        closed = refused.refusal.but(sentence=capital(refused.refusal.sentence))
    if closed and closed.code in ("too_high", "known") and not taken:
        return None
    shown = max(rank, 1) if taken and ability.twofold else min(rank + 1, ability.ranks)
    price = ability.level if sheet.actor.in_the_making or (upgrade := upgrade_of(sheet, ability)) is None else upgrade
    is_priced = any(each.picks.priced for each in pick_pools(sheet))
    return PickOption(
        id=ability.id,
        name=ability.name,
        kind=ability.kind,
        group=ability.group,
        maker=made.maker if (made := sheet.world.invention.get(ability.id)) else None,
        level=price,
        shelf="" if not is_priced else f"{price} point{'s' * (price != 1)}" if price else f"{ability.kind}s",
        description=ability.description,
        sentence=own_sentence(sheet, Grant(ability, shown, given=sheet.ability_names(ability, shown))),
        rank=rank_text(sheet, ability, shown if ability.twofold else rank),
        taken=taken,
        pool=pool,
        closed=closed,
        locks={} if closed else locks_open(sheet, ability, by_pick=not written),
    )


def refusal_of(check: Callable[..., object], *arguments: object) -> Refusal | None:
    try:
        check(*arguments)
    except Refused as refused:
        return refused.refusal
    return None


def why(refusal: Refusal | None) -> str | None:
    return refusal and capital(refusal.sentence)
