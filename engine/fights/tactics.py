"""How code plays a creature, a companion or a summons."""

from dataclasses import dataclass

from ..abilities.access import Grant, grants
from ..abilities.bill import draw_up
from ..abilities.targets import reach
from ..abilities.use import use
from ..abilities.workings import check_targets
from ..checks.roll import Trial, roll
from ..commands import Intent, Use
from ..field import actions, ground
from ..referee import Referee
from ..rules.base import PASSED
from ..rules.effects import flatten
from ..rulings import Refused, Told
from ..sheet.sheet import Sheet
from ..story.cards import settle

_CONDITION_WORTH = 8  # in damage, for weighing one action against another


@dataclass(frozen=True)
class _Plan:
    """One action, or those of a multiattack."""

    steps: tuple[tuple[str, Grant], ...]
    promise: float
    range: int | None

    def rank(self, best: float) -> tuple[bool, float]:
        """What is limited is used while it is there, unless it falls far short of the `best` that they can do."""
        return self.promise * 4 >= best > 0 and any(grant.ability.uses for _, grant in self.steps), self.promise


def take_turn(referee: Referee, who: str) -> None:
    if referee.sheet(who).is_down or not referee.enemies(who) or _loses_nerve(referee, who):
        return
    if _supports(referee, who):
        return
    target = _pick_target(referee, who)
    plan = _best_plan(referee, who, target)
    if plan is None:
        _dash(referee, who, target)
        return
    for name, grant in plan.steps:
        enemies = referee.enemies(who)
        if referee.sheet(who).is_down or not enemies or not _is_ready(referee.sheet(who), grant):
            continue
        if target not in enemies:
            target, limit = _pick_target(referee, who), grant.ability.range
            if limit is not None and ground.distance(referee, who, target) > limit:
                return
            if not _can_aim(referee, who, grant, target):
                return
        use(referee, Use(who=who, ability=name, targets=_caught(referee, who, grant, target)), counted=False)
        settle(referee)


def intent(referee: Referee, who: str) -> Intent | None:
    """What they would do if their turn came now. When it does, they choose again from how things stand."""
    if referee.sheet(who).is_down or not referee.enemies(who):
        return None
    target = _pick_target(referee.fork(), who)
    plan = _best_plan(referee, who, target)
    if plan is None:
        return Intent()
    stated = (grant.ability.complexity for _, grant in plan.steps if grant.ability.complexity is not None)
    return Intent(complexity=max(stated, default=None), targets=(target,))


def _best_plan(referee: Referee, who: str, target: str) -> _Plan | None:
    far, movement = ground.distance(referee, who, target), ground.movement_left(referee, who)
    plans = [
        plan
        for plan in _plans(referee, who, target)
        if plan.range is None or far <= plan.range or ground.step_towards(referee, who, target, plan.range, movement)
    ]
    best = max((plan.promise for plan in plans), default=0)
    return max(plans, key=lambda plan: plan.rank(best), default=None)


def _supports(referee: Referee, who: str) -> bool:
    """Heals a friend who is badly hurt, or takes a boon whose uses are limited. Says whether that took the turn."""
    sheet, fight, health = referee.sheet(who), referee.fight_of(who), referee.system.health
    if fight is None or health is None:
        return False
    sides = (other for other in referee.fighters(fight) if other not in referee.enemies(who))
    friends = [each for each in map(referee.sheet, sides) if each.actor.side == sheet.actor.side]
    for name, grant in grants(sheet).items():
        ability = grant.ability
        limited = ability.uses or ability.cost or grant.is_paid_by_gear
        if ability.aim not in ("self", "ally") or ability.time or ability.trigger or not limited:
            continue
        near = [each for each in friends if ground.distance(referee, who, each.actor.id) <= (ability.range or 0)]
        near = [
            each
            for each in near
            if (each is sheet) != ability.others_only or (ability.aim == "ally" and each is not sheet)
        ]
        if any(e.kind == "track" and (e.track, e.op) == (health.track, "+") for e in ability.on_hit):
            near = [each for each in near if 3 * each.read(health.track) <= (each.maximum(health.track) or 0)]
        elif ability.id in referee.world.ability or ability.uses is None or name in sheet.actor.spent:
            continue
        if near and _is_ready(sheet, grant):
            targets = tuple(each.actor.id for each in sorted(near, key=lambda each: each.read(health.track)))
            most = reach(sheet, ability, draw_up(sheet, grant).given)
            use(referee, Use(who=who, ability=name, targets=targets[:most]), counted=False)
            settle(referee)
            return actions.action_of(referee.system, ability) == actions.main_action(
                referee.system
            ) or not referee.enemies(who)
    return False


def walk_away(referee: Referee, who: str) -> bool:
    """Each enemy beside them may strike a parting blow. Says whether they are still able to go."""
    rules = referee.system.fights
    reaction = next((action for action in referee.system.actions if action.off_turn), None)
    exposed = rules.parting_blow is not None and reaction is not None and referee.sheet(who).holds(rules.parting_blow)
    for enemy in ground.engaged_with(referee, who) if exposed else ():
        sheet, fight = referee.sheet(enemy), referee.fight_of(enemy)
        blows = (
            name
            for name, grant in grants(sheet).items()
            if grant.ability.use.mode == "attack"
            and sheet.system.is_melee(grant.ability)
            and not (grant.ability.cost or grant.ability.uses or grant.consumes)
            and _is_ready(sheet, grant)
        )
        blow = next(blows, None)
        if (
            blow
            and fight
            and reaction
            and reaction.id not in fight.taken.get(enemy, ())
            and not referee.sheet(who).is_down
        ):
            actions.spend(referee, enemy, [reaction.id])
            use(referee, Use(who=enemy, ability=blow, targets=(who,)), counted=False, title="parting blow")
            settle(referee)
    return not referee.sheet(who).is_down


def _loses_nerve(referee: Referee, who: str) -> bool:
    sheet, nerve, fight = referee.sheet(who), referee.system.fights.nerve, referee.fight_of(who)
    if (
        nerve is None
        or fight is None
        or sheet.actor.side == "party"
        or who in fight.shaken
        or not sheet.holds(nerve.needs)
    ):
        return False
    referee.change_fight(fight, shaken=(*fight.shaken, who))
    referee.open("fight", "Nerve", who, subject="nerve")
    check = referee.system.check[nerve.check]
    if roll(referee, Trial(who, check, check.stat, sheet.whole(nerve.against), "nerve")).outcome in PASSED:
        return False
    held_fast = referee.system.fights.speed is not None and ground.movement_left(referee, who) == 0
    yields = held_fast or (nerve.yields is not None and sheet.holds(nerve.yields))
    referee.change_actor(who, out="yielded" if yields else "fled")
    referee.note(Told(voice="note", text=f"{sheet.actor.name} {'gives up' if yields else 'turns and flees'}."))
    return True


def _pick_target(referee: Referee, who: str) -> str:
    """The nearest enemy, and of those, one who is still a threat. Dice settle the rest."""
    ranks = {
        enemy: (
            ground.distance(referee, who, enemy) > 0,
            referee.sheet(enemy).is_down,
            ground.distance(referee, who, enemy),
        )
        for enemy in referee.enemies(who)
    }
    best = [enemy for enemy, rank in ranks.items() if rank == min(ranks.values())]
    return best[0] if len(best) == 1 else best[referee.draw(who, "target")(len(best)) - 1]


def _plans(referee: Referee, who: str, target: str) -> list[_Plan]:
    sheet = referee.sheet(who)
    ready = {
        name: grant
        for name, grant in grants(sheet).items()
        if grant.ability.aim in ("one", "area")
        and not (grant.ability.time or grant.ability.trigger)
        and _is_ready(sheet, grant)
        and _can_aim(referee, who, grant, target)
    }
    ready = {name: grant for name, grant in ready.items() if not (grant.ability.concentration and sheet.actor.focus)}
    several = [name for name in sheet.body.multiattack if name in ready] if sheet.body else []
    plans: list[_Plan] = []
    for names in filter(None, (several, *([name] for name in ready))):
        ranges = [ready[name].ability.range for name in names]
        promise = sum(_promise(referee, who, ready[name], target) for name in names)
        shortest = min((each for each in ranges if each is not None), default=None)
        plans.append(_Plan(tuple((name, ready[name]) for name in names), promise, shortest))
    return plans


def _promise(referee: Referee, who: str, grant: Grant, target: str) -> float:
    """Roughly what it would do, with every die at its middle."""
    sheet, other, ability = referee.sheet(who), referee.sheet(target), grant.ability
    given = {**draw_up(sheet, grant).given, "rolled": 0}
    read, total = sheet.reader(given, other), 0.0
    for effect in flatten(ability.on_hit):
        if not sheet.holds(effect.needs, given, other):
            continue
        likely = 1 if effect in ability.on_hit else 0.5  # what hangs on a further roll may not come
        if effect.kind == "damage" and effect.to == "target":
            total += likely * effect.amount.roll(read, lambda sides: (sides + 1) // 2)[0]
        elif effect.kind == "condition" and not (
            effect.condition in other.conditions or other.is_immune_to(effect.condition)
        ):
            total += _CONDITION_WORTH
    shooting_in_a_press = ability.use.mode == "attack" and not referee.system.is_melee(ability)
    total /= 2 if shooting_in_a_press and ground.distance(referee, who, target) == 0 else 1
    strikes = sheet.whole(ability.strikes, given) if ability.strikes and not grant.is_weapon else 1
    return total * strikes * len(_caught(referee, who, grant, target))


def _caught(referee: Referee, who: str, grant: Grant, target: str) -> tuple[str, ...]:
    if grant.ability.aim != "area":
        return (target,)
    beside = (
        enemy for enemy in referee.enemies(who) if enemy != target and not ground.distance(referee, target, enemy)
    )
    return (target, *(enemy for enemy in beside if _can_aim(referee, who, grant, enemy)))[
        : reach(referee.sheet(who), grant.ability, {"rank": grant.rank, "slot": grant.ability.base_slot or 0})
    ]


def _dash(referee: Referee, who: str, target: str) -> None:
    far, movement = ground.distance(referee, who, target), ground.movement_left(referee, who)
    fight = referee.fight_of(who)
    movement *= 1 if fight and fight.rhythm == "phases" else 2
    if fight is None or fight.ground is None:
        return
    nearer = sorted(gap for gap in fight.ground.distances(fight.places[target]).values() if gap < far)
    zone = next(filter(None, (ground.step_towards(referee, who, target, gap, movement) for gap in nearer)), None)
    if zone is not None:
        referee.open("fight", "Move" if fight.rhythm == "phases" else "Dash", who, subject="move")
        ground.walk(referee, who, zone)


def _can_aim(referee: Referee, who: str, grant: Grant, target: str) -> bool:
    try:
        if grant.ability.words:
            check_targets(referee, who, grant.ability, [target], draw_up(referee.sheet(who), grant).given)
    except Refused:
        return False
    return True


def _is_ready(sheet: Sheet, grant: Grant) -> bool:
    try:
        draw_up(sheet, grant)
    except Refused:
        return False
    return True
