"""What modifiers and resistances are worth to whoever has them, for one round. Below 0, they are a harm."""

from ..formula import Formula, odds_of
from ..rules.effects import ROLL_GROUPS, Mod, Traits
from ..sheet.make_up import Given
from ..sheet.sheet import GROUP_OF
from .bench import Bench
from .moments import Moments, family, holds, loosened
from .worth import FIGHTS, NUMBER, ROUNDS, TURN, Worth

_ROLES = {"attacks": "aim", "attacked": "defence", "saves": "saves", "checks": "skill"}
_DICE_A_SUCCESS = 2
_NARROW = ("rolling", "using", "facing", "attuned")  # a modifier that needs one of these serves only some rolls


def traits_worth(bench: Bench, traits: Traits, given: Given) -> list[Worth]:
    """One for each part, so that a caller can leave drawbacks out."""
    parts = [_mod(bench, mod, given) for mod in traits.mods]
    covered = _covered(bench, traits.immune) + _covered(bench, traits.resists) / 2
    parts.append(Worth.of("toughness", TURN * covered))
    parts.append(Worth.of("toughness", -TURN * _covered(bench, traits.fears)))
    for name in set(traits.immune_conditions):
        condition = bench.world.condition[name]
        grave = condition.final or condition.downs or _is_the_fall(bench, name)
        parts.append(Worth.beyond_code(f"never being {condition.name}") if grave else Worth.of("saves", TURN / 20))
    if traits.permits or traits.revokes:
        parts.append(Worth.beyond_code("a change of access to words"))
    return parts


def _is_the_fall(bench: Bench, condition: str) -> bool:
    """Whether it is what comes of a track running full or empty."""
    effects = (effect for track in bench.system.tracks for effect in (*track.when_empty, *track.when_full))
    return any(effect.kind == "condition" and effect.condition == condition for effect in effects)


def _covered(bench: Bench, entries: tuple[str, ...]) -> float:
    """The share of all damage that these name."""
    health = bench.system.health
    types, sources = (health.types, health.sources) if health else ((), ())
    shares = (1 / len(sources) if entry in sources else 1 / max(len(types), 4) for entry in set(entries))
    return min(sum(shares), 1) if all(entry.strip() for entry in entries) else 1


def _mod(bench: Bench, mod: Mod, given: Given) -> Worth:
    moments, found = Moments((mod.add, mod.base, mod.least, mod.reroll), (mod.needs,)), list[Worth]()
    narrowing = sum(family(name) in _NARROW for name in (mod.needs.names if mod.needs else ()))
    for names, share in moments.each(bench, given):
        if holds(bench, mod.needs, names):
            narrow = min(0.5 * narrowing**0.5, 1) if narrowing and share < 1 else 1
            found.append(_in_force(bench, mod, names) * (share * narrow))
    best = max(found, key=lambda each: each.total, default=Worth())
    worst = min(found, key=lambda each: each.total, default=Worth())
    return (best if best.total > 0 else worst) + moments.beyond_code(bench, given)


def _in_force(bench: Bench, mod: Mod, given: Given) -> Worth:
    system, subject = bench.system, mod.to

    def mean(formula: Formula | None) -> float | None:
        return formula and float(odds_of(loosened(formula).formula, bench.reader(given)).mean)

    added, base, least = mean(mod.add) or 0, mean(mod.base), mean(mod.least)
    if mod.times or mod.over or mod.fixed:
        return Worth.beyond_code(f"multiplying or setting {subject}")
    if subject == "damage":
        return Worth.of("force", added * _lands(bench) / bench.foe_vitality - TURN / 2 * (mod.edge == "half"))
    if subject in ROLL_GROUPS or subject in system.check:
        added *= _DICE_A_SUCCESS if mod.adds_after and system.rolls[0].method == "count" else 1
        floor, reroll = None if least is None else int(least), int(mean(mod.reroll) or 0)
        return _roll(bench, subject, added, mod.edge, floor, reroll, on_result=mod.stage == "result")
    if subject in system.term:
        words = [word.value for word in system.term[subject].words]
        steps = max(words) - min(words) or 1
        return Worth.of("standing", TURN * max(min(added / steps, 1), -1))
    name = f"max.{subject}" if subject in system.track else subject
    usual = float(bench.plain.read(name))
    change = (usual if base is None else base) + added
    change = max(change, change if least is None else least) - usual
    if subject in system.track:
        return _number(bench, name, change) or Worth()
    # Twice the change, halved, as a single point may be lost in rounding.
    doubled = bench.knock_on(subject, round(2 * change))
    moved = {**{each: by / 2 for each, by in doubled.items()}, subject: change} if change else {}
    traced = [worth for each, by in moved.items() if (worth := _number(bench, each, float(by))) is not None]
    return sum(traced, Worth()) if traced or not moved else _untraced(bench, subject, change)


def _lands(bench: Bench) -> float:
    usual = bench.usual_rolls.get("attacks")
    return bench.score(usual) if usual else 1


def _roll(
    bench: Bench,
    subject: str,
    added: float,
    edge: str | None = None,
    least: int | None = None,
    reroll: int = 0,
    *,
    on_result: bool = False,
) -> Worth:
    """By how far it moves the exact odds of a middling roll, and how much of play such rolls are."""
    system = bench.system
    check = system.check.get(subject)
    group = GROUP_OF[check.kind] if check else subject
    usual = bench.usual_rolls.get("attacks" if group == "attacked" else group)
    if usual is None:
        return Worth.beyond_code(f"a change to {subject}")
    low, shift = int(added // 1), {"advantage": 1, "disadvantage": -1}.get(edge or "", 0)
    changed = usual._replace(edge=shift, least=least, reroll=reroll)
    steps = (
        changed._replace(result=n) if on_result else changed._replace(bonus=usual.bonus + n) for n in (low, low + 1)
    )
    below, above = map(bench.score, steps)
    after = 0 if edge == "fail" else below + (above - below) * (added - low)
    moved = after / max(bench.score(usual), 0.05) - 1 + {"critical": 0.7, "evade": 0.3}.get(edge or "", 0)
    # Where checks are what fights are made of, they are the whole of a turn.
    share = 1 if group.startswith("attack") or (group == "checks" and system.fights.rhythm == "consequences") else 0.5
    if check is not None:
        kin = sum(GROUP_OF[each.kind] == group for each in system.checks)
        if subject in (forest := system.forest).root:  # it bears on all below it
            kin /= sum(subject in forest.line(skill) for skill in forest.root)
        share *= 0.8 if group == "attacks" else min(2 / kin, 0.5) * (1.25 if subject in system.fights.rolls else 1)
    return Worth.of(_ROLES[group], TURN * share * moved * (-1 if group == "attacked" else 1))


def _number(bench: Bench, name: str, change: float) -> Worth | None:
    """None for a number that the engine itself never reads."""
    system, health, track = bench.system, bench.system.health, name.removeprefix("max.")
    if name in system.check:
        return _roll(bench, name, change)
    if name.startswith("mod."):  # of a stat that weapons are used with
        return _roll(bench, "attacks", change) * 0.8 + Worth.of("force", change * _lands(bench) / bench.foe_vitality)
    if name == system.powers.defence:
        return _roll(bench, "attacked", -change)
    if name == system.powers.save_dc:
        return Worth.of("aim", -_roll(bench, "saves", -change).total)
    if name == system.fights.speed:
        return Worth.of("pace", TURN * 0.2 * max(change / max(float(bench.plain.read(name)), 1), -1))
    if health and name == health.armour:
        return Worth.of("toughness", change * _lands(bench) / bench.foe_vitality)
    if system.weapons and system.weapons.strikes and name in system.weapons.strikes.names:
        return Worth.of("force", TURN * change)
    if track == name:
        return None
    if health and track == health.track:
        return Worth.of("toughness", change / bench.vitality / ROUNDS)
    slot = system.track[track].slot
    return Worth.of(
        "reserve", change * (slot * TURN if slot else 1 / max(bench.most(track), FIGHTS)) / (ROUNDS * FIGHTS)
    )


def _untraced(bench: Bench, name: str, change: float) -> Worth:
    """Only formulas read it, so it is held against other changes to the same number."""
    size = max(abs(float(bench.span(name)[1])), abs(float(bench.foe.read(name))), ROUNDS)
    return Worth.of(NUMBER + name, TURN * change / size)
