"""An action as a player can shape it, and what it would then cost and roll."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from ...engine.abilities import augments
from ...engine.abilities.access import Grant, grant_of, grants
from ...engine.abilities.bill import draw_up
from ...engine.abilities.resolve import check_of
from ...engine.abilities.shaping import usual_names
from ...engine.abilities.targets import reach
from ...engine.checks.roll import roll_of
from ...engine.commands import TYPICAL, Attempt
from ...engine.effects import tracks
from ...engine.formula import FormulaError
from ...engine.odds import CheckOdds, check_odds, use_odds
from ...engine.record import Record
from ...engine.rules.ability import Ability, Cost
from ...engine.rules.adventure import Challenge
from ...engine.rules.checking import Check
from ...engine.rulings import Refusal, Refused
from ...engine.sentences import own_sentence
from ...engine.sheet import locks
from ...engine.sheet.make_up import Given
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.story.options import open_options
from ...engine.words.plain import capital, listed, span
from ..actions import CheckAction, ChooseAction, Shapeable, UseAction, use_command


class AugmentView(Record):
    id: str
    name: str
    sentence: str


class Shapes(Record):
    """What can be changed about one action."""

    ranks: int = 1
    locks: Mapping[str, str] = {}  # that they can choose among, at the rank asked for
    keeps: int = 0  # how many of those
    boost: str | None = None  # what it does, if it holds
    augments: tuple[AugmentView, ...] = ()
    intensity: int = 0  # the highest
    times: tuple[str, ...] = ()  # how long it takes, by the number of doublings

    def __bool__(self) -> bool:
        return bool(self.ranks > 1 or self.boost or self.augments or self.times)


class ShapeView(Record):
    who: str
    action: Shapeable
    name: str
    subjects: Mapping[str, Mapping[str, str]]  # all that they could shape: names by `key_of`, under headings
    shapes: Shapes
    words: Mapping[str, str]  # the world's own for a rank, a boost, an augment and an intensity
    people: Mapping[str, str] = {}  # whom it can be aimed at
    reach: int = 1
    cost: str = ""
    rolls: tuple[str, ...] = ()
    chance: float | None = None  # against a typical foe, as a stranger's numbers are not told
    damage: float | None = None  # the mean, with misses counted
    refusal: Refusal | None = None


def key_of(action: Shapeable) -> str:
    name = action.ability if action.do == "use" else action.check if action.do == "check" else action.option
    return f"{action.do} {name or ''}"


def action_of(key: str) -> Shapeable:
    do, _, name = key.partition(" ")
    if do == "choose":
        return ChooseAction(option=name)
    return CheckAction(check=name) if do == "check" else UseAction(ability=name)


def has_shapes(sheet: Sheet) -> bool:
    """Whether this world has any of it."""
    powers = sheet.system.powers
    return bool(powers.augmenting or powers.lower_ranks) or any(roll.doublings for roll in sheet.system.rolls)


def shaping_words(situation: Situation, who: str) -> str:
    """“More time, Augments or a lower Tier”"""
    sheet, powers = situation.sheet(who), situation.system.powers
    has_time = situation.fight_of(who) is None and any(roll.doublings for roll in situation.system.rolls)
    parts = ["more time"] * has_time
    parts += [f"{powers.augmenting.name}s"] if powers.augmenting and augments.augments_of(sheet) else []
    parts += [f"a lower {powers.rank_word}"] * (powers.lower_ranks and max(sheet.actor.knows.values(), default=0) > 1)
    return capital(listed(parts, "or"))


def subjects_of(situation: Situation, who: str) -> dict[str, dict[str, str]]:
    sheet = situation.sheet(who)
    here = {f"choose {each.id}": each.label for each in open_options(situation, who) if isinstance(each, Challenge)}
    usable = {f"use {name}": grant.name for name, grant in grants(sheet).items()}
    checks = {f"check {each.id}": each.name for each in sheet.system.checks if each.shown and each.kind == "skill"}
    groups = {"Here": here, capital(sheet.system.powers.called): usable, "Rolls": checks}
    open_to_it = (
        (title, {key: name for key, name in group.items() if shapes_of(situation, who, action_of(key))})
        for title, group in groups.items()
    )
    return {title: group for title, group in open_to_it if group}


def shapes_of(situation: Situation, who: str, action: Shapeable) -> Shapes:
    """None of them, for what is not theirs to do."""
    sheet, system = situation.sheet(who), situation.system
    if action.do != "use":
        check, time = _check_behind(situation, action)
        return _for_any(situation, sheet, check, check, time) if check else Shapes()
    try:
        grant = grant_of(sheet, use_command(UseAction(ability=action.ability), who))
    except Refused:
        return Shapes()
    ability, rank = grant.ability, min(action.rank or grant.rank, grant.rank)
    if ability.use.mode == "passive" or ability.trigger:
        return Shapes()
    rules, own = system.powers.augmenting, ability.use.mode in ("check", "attack")
    check = check_of(system, ability) if own else system.check[rules.check] if rules and action.augments else None
    shapes = _for_any(situation, sheet, ability, check, ability.time)
    locked, keeps = locks.locked(sheet.actor, ability), ability.lock.count(rank) if ability.lock else 0
    names = ability.lock.names(system.powers.affinity) if ability.lock else {}
    is_boosted = ability.boost and usual_names(sheet, Grant(ability, rank))["boost"]
    return shapes.but(
        ranks=grant.rank if system.powers.lower_ranks else 1,
        locks={name: names[name] for name in locked} if 0 < keeps < len(locked) else {},
        keeps=keeps,
        boost=ability.boost.text if ability.boost and is_boosted else None,
        augments=() if grant.is_paid_by_gear else shapes.augments,
    )


def _for_any(
    situation: Situation, sheet: Sheet, what: Ability | Check, check: Check | None, time: str | None
) -> Shapes:
    system = situation.system
    most = roll_of(system, check).doublings if check and situation.fight_of(sheet.actor.id) is None else 0
    seconds = system.seconds(time) if time else system.clock.round_seconds
    fitting = (
        each for each in augments.augments_of(sheet) if each.augment and augments.fits(system, each.augment, what)
    )
    return Shapes(
        augments=tuple(
            AugmentView(id=each.id, name=each.name, sentence=own_sentence(sheet, _known(sheet, each)))
            for each in fitting
        ),
        intensity=augments.most_intensity(sheet),
        times=tuple(span(seconds * 2**doublings) for doublings in range(most + 1)) if most else (),
    )


def _known(sheet: Sheet, ability: Ability) -> Grant:
    rank = sheet.actor.knows.get(ability.id, 1)
    return Grant(ability, rank, given=sheet.ability_names(ability, rank))


def _check_behind(situation: Situation, action: CheckAction | ChooseAction) -> tuple[Check | None, str | None]:
    attempt, checks = _attempt(situation, "", action), situation.system.check
    check = checks.get(attempt.check) if attempt else None
    challenge = _challenge(situation, action)
    return check, (challenge and challenge.time) or (check and check.time)


def _challenge(situation: Situation, action: Shapeable) -> Challenge | None:
    option = situation.scene.option.get(action.option) if situation.scene and action.do == "choose" else None
    return option if isinstance(option, Challenge) else None


def _attempt(situation: Situation, who: str, action: CheckAction | ChooseAction) -> Attempt | None:
    if action.do == "check":
        made = Attempt(who=who, check=action.check, stat=action.stat, against=action.difficulty)
    elif challenge := _challenge(situation, action):
        made = Attempt(
            who=who, check=challenge.check, stat=challenge.stat, against=challenge.difficulty, terms=challenge.terms
        )
    else:
        return None
    return made.but(augments=action.augments, doublings=action.doublings)


def view_shape(situation: Situation, who: str, action: Shapeable, refusal: Refusal | None) -> ShapeView:
    powers, subjects = situation.system.powers, subjects_of(situation, who)
    rules = powers.augmenting
    view = ShapeView(
        who=who,
        action=action,
        name=next((group[key_of(action)] for group in subjects.values() if key_of(action) in group), ""),
        subjects=subjects,
        shapes=shapes_of(situation, who, action),
        words={"rank": powers.rank_word, "boost": powers.boost_word}
        | ({"augment": rules.name, "intensity": rules.word} if rules else {}),
        refusal=refusal,
    )
    with suppress(Refused, FormulaError):  # the refusal says why
        view = _with_a_use(situation, view, action) if action.do == "use" else _with_a_check(situation, view, action)
    return view


def _with_a_use(situation: Situation, view: ShapeView, action: UseAction) -> ShapeView:
    sheet, command = situation.sheet(view.who), use_command(action, view.who)
    grant = grant_of(sheet, command)
    ability, given = grant.ability, draw_up(sheet, grant, scale=action.scale, waived=True).given
    others = (situation.sheet(who) for who in situation.present() if ability.aim != "self")
    people = {
        each.actor.id: "Yourself" if each is sheet else each.actor.name
        for each in others
        if (each.actor.side == sheet.actor.side) == (ability.aim == "ally")
        if (each.is_standing or ability.aim == "ally") and not (each is sheet and ability.others_only)
    }
    odds = use_odds(situation, command.but(targets=(view.who if ability.aim in ("self", "ally") else TYPICAL,)))
    return view.but(
        people=people,
        reach=reach(sheet, ability, given),
        cost="" if grant.is_paid_by_gear else _cost(sheet, ability.cost, given),
        rolls=tuple(map(_roll, filter(None, (odds.gate, odds.roll)))),
        chance=odds.lands,
        damage=odds.damage.mean if odds.damage else None,
    )


def _with_a_check(situation: Situation, view: ShapeView, action: CheckAction | ChooseAction) -> ShapeView:
    sheet, attempt = situation.sheet(view.who), _attempt(situation, view.who, action)
    if attempt is None or (action.do == "check" and action.rivals):  # a rival's numbers are not theirs to know
        return view
    odds, check = check_odds(situation, attempt), situation.system.check.get(attempt.check)
    costs = augments.costs_of(augments.added_to(sheet, check, action.augments)) if check else ()
    return view.but(cost=_cost(sheet, costs, {}), rolls=(_roll(odds),), chance=odds.passes)


def _roll(odds: CheckOdds) -> str:
    return f"{odds.label}: {odds.roll.partition(' · ')[0]}"


def _cost(sheet: Sheet, costs: tuple[Cost, ...], given: Given) -> str:
    """“5 Mana (7 free)”"""
    sums = Counter[tuple[str, str]]()
    for cost in costs:
        if cost.track is not None and not cost.amount.has_dice:
            sums[cost.track, cost.op] += max(sheet.whole(cost.amount, given), 0)
    parts: list[str] = []
    for (track, op), amount in (+sums).items():
        room = tracks.room(sheet, track)
        left = f" ({sheet.read(track)} left)" if op == "-" else "" if room is None else f" ({room} free)"
        parts.append(f"{amount} {sheet.system.track[track].name}{left}")
    return listed(parts)
