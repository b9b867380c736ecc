"""What a hero can do here, as buttons."""

from collections.abc import Iterator, Mapping, Sequence

from ...engine.abilities.access import grants
from ...engine.abilities.stakes import with_terms
from ...engine.checks.roll import Cast, Trial
from ...engine.field.ground import distance, engaged_with, movement_left
from ...engine.fights.ending import ways_on
from ...engine.rules.adventure import Challenge, Exit
from ...engine.rules.checking import Check
from ...engine.rules.system import System
from ...engine.rulings import Refused
from ...engine.sheet.situation import Situation
from ...engine.state import Fight
from ...engine.story.attempts import failure_stands, standing_failure
from ...engine.story.options import challenge_trial, open_options
from ...engine.story.rests import check_rest, until_able
from ...engine.words.plain import capital, mid_sentence, ordinal, signed, span
from ..actions import (
    CheckAction,
    ChooseAction,
    FightAction,
    GoOnAction,
    MoveAction,
    RestAction,
    UseAction,
    WaitAction,
)
from .conflict_options import crossings, in_a_conflict, openings
from .conflicts import ConflictView, view_conflicts
from .option import OptionView
from .remembered import Remembered
from .sheet import best_stat, cost_of, friends_of, is_pooled, rating, why_not


def view_options(situation: Situation, who: str, conflicts: Sequence[ConflictView] = ()) -> Iterator[OptionView]:
    """`conflicts` are as they see them, if that has been worked out."""
    sheet, fight = situation.sheet(who), situation.fight_of(who)
    if fight is not None and fight.contest is not None:
        yield from in_a_conflict(situation, who, (conflicts or view_conflicts(situation, who))[0])
        return
    ways = list(_ways(situation, who))
    yield from ways
    if ways:
        return
    if sheet.stopped_by is not None or sheet.actor.out:
        if fight is not None:
            hint = sheet.stopped_by.name if sheet.stopped_by else ""
            yield OptionView(kind="pass", label="Let the round pass", hint=hint, action=FightAction(do="end_turn"))
        elif fight is None and (left := until_able(situation, who)):
            yield OptionView(kind="rest", label="Wait to recover", hint=span(left), action=WaitAction())
        return
    foes = foes_of(situation, who)
    yield from _attacks(situation, who, foes)
    yield from crossings(situation, who)
    at_peace = fight is None or situation.is_unopposed(who)
    for option in open_options(situation, who) if sheet.actor.is_hero else ():
        if isinstance(option, Challenge):
            yield from _challenge(situation, who, option, foes)
        elif at_peace:
            kind = "exit" if isinstance(option, Exit) else "topic"
            yield OptionView(kind=kind, label=option.label, action=ChooseAction(option=option.id))
    yield from _rests(situation, who) if fight is None else _manoeuvres(situation, who, fight)


def foes_of(situation: Situation, who: str) -> list[str]:
    """Those on the other side who still stand: the nearest first, and the helpless last."""
    actors, other_side = situation.state.actors, "party" if situation.state.actors[who].side == "foe" else "foe"
    if situation.fight_of(who) is None:
        return [
            name
            for name in situation.present()
            if actors[name].side == other_side and not situation.sheet(name).is_down
        ]
    return sorted(situation.enemies(who), key=lambda foe: (situation.sheet(foe).is_down, distance(situation, who, foe)))


def usual_attack(situation: Situation, who: str, foe: str | None) -> tuple[UseAction | CheckAction, str] | None:
    """With its name: their best roll to fight with, or else the first thing on the sheet that does damage for free."""
    sheet = situation.sheet(who)
    for check in _fight_checks(situation, who)[:1]:
        action = CheckAction(check=check.id, stat=best_stat(sheet, check), target=foe)
        return action, f"{check.name} {rating(sheet, check, action.stat)}"
    for name, grant in grants(sheet).items():
        ability = grant.ability
        free = not (ability.cost or ability.uses or ability.needs or grant.consumes)
        if free and ability.aim == "one" and any(effect.kind == "damage" for effect in ability.on_hit):
            return UseAction(ability=name, targets=(foe,) if foe else ()), ability.name
    return None


def _fight_checks(situation: Situation, who: str) -> list[Check]:
    """Those that wear a foe down come first, the best rated foremost. A pool of no dice is left to the sheet."""
    sheet, system, rules = situation.sheet(who), situation.system, situation.system.fights
    checks = [system.check[name] for name in (*rules.rolls, *(rules.also if situation.fight_of(who) else ()))]
    values = {check.id: sheet.check_value(check, best_stat(sheet, check)) for check in checks}
    checks.sort(key=lambda check: (not _is_a_blow(system, check), -values[check.id]))
    return [*checks[:1], *(check for check in checks[1:] if values[check.id] > 0 or not is_pooled(sheet, check))]


def _is_a_blow(system: System, check: Check) -> bool:
    return check.id in system.fights.rolls or (check.on_hit is None and bool(system.checking.on_hit))


def _attacks(situation: Situation, who: str, foes: list[str]) -> Iterator[OptionView]:
    if situation.system.fights.rhythm == "pool":
        yield from (option for option in openings(situation, who, foes) if option.kind == "attack")
        return
    if situation.system.fights.rolls:
        yield from _fight_rolls(situation, who, foes)
        return
    for foe in foes:
        if (attack := usual_attack(situation, who, foe)) is not None:
            far = distance(situation, who, foe)
            hint = attack[1] + (f" · {far} {situation.system.fights.unit} away" if far else "")
            label = f"Attack {mid_sentence(situation.sheet(foe).actor.name)}"
            yield OptionView(kind="attack", label=label, hint=hint, action=attack[0])


def _fight_rolls(situation: Situation, who: str, foes: list[str]) -> Iterator[OptionView]:
    """Their best against each foe, and the rest against the first. Before a fight, only what would start one."""
    sheet, system, fighting = situation.sheet(who), situation.system, situation.fight_of(who) is not None
    friends = [friend for friend in friends_of(situation, who) if not situation.sheet(friend).is_down]
    for place, check in enumerate(_fight_checks(situation, who) if foes else ()):
        aimed = _is_a_blow(system, check) or check.touches_target
        targets = friends if check.target == "ally" else foes if place == 0 else foes[:1] if aimed else [None]
        for target in targets:
            action = CheckAction(check=check.id, stat=best_stat(sheet, check), target=target)
            trial = Trial(who, check, action.stat, None, check.id, target=target)
            yield OptionView(
                kind="attack" if place == 0 else "check",
                label=check_label(situation, action),
                hint=" · ".join((*_prospects(situation, trial, {}), *["starts a fight"] * (not fighting))),
                description=check.description or check.when,
                action=action,
            )


def _prospects(situation: Situation, trial: Trial, terms: Mapping[str, str]) -> tuple[str, ...]:
    """The number and the terms that a roll would have now, with wounds, boons and the foe counted in."""
    cast = Cast(situation, with_terms(situation, trial, terms))
    if cast.method.method == "count":
        return f"{cast.hand.dice}d{cast.hand.sides}", *cast.trial.terms
    pool = max(cast.odds.bonus + cast.edge, 0)
    return f"{pool}d" if is_pooled(cast.sheet, trial.check) else signed(cast.odds.bonus), *cast.trial.terms


def check_label(situation: Situation, action: CheckAction) -> str:
    system, target = situation.system, situation.state.actors.get(action.target or "")
    check, stat = system.check.get(action.check), system.stat.get(action.stat or "")
    named = check or system.stat.get(action.check)
    label = (named.name if named else action.check) + (f" ({stat.name})" if stat and check and check.stats else "")
    if target is not None:
        return f"{label} {'' if check and check.target == 'ally' else 'against '}{mid_sentence(target.name)}"
    # Where checks are how one fights, their names are verbs already.
    return label if system.fights.rolls or (check and check.kind == "check") else f"{label} check"


def _manoeuvres(situation: Situation, who: str, fight: Fight) -> Iterator[OptionView]:
    sheet, rules, ground = situation.sheet(who), situation.system.fights, fight.ground
    if ground is not None and rules.speed is not None:
        speed = sheet.rounded(sheet.read(rules.speed))
        by_phases = fight.rhythm == "phases"  # one allowance serves the round, and there is no dashing
        left = movement_left(situation, who) if fight.acting == who or fight.gathering else speed
        provokes = sheet.holds(rules.parting_blow) if rules.parting_blow and engaged_with(situation, who) else False
        for zone, far in ground.distances(fight.places[who]).items():
            if 0 < far <= left + (0 if by_phases else speed):
                hint = [f"{far} {rules.unit}", *["takes the turn"] * (far > left), *["draws a blow"] * provokes]
                label = f"Move: {ground.name(zone)}"
                yield OptionView(kind="move", label=label, hint=" · ".join(hint), action=MoveAction(zone=zone))
    if fight.acting is not None:
        label = "Hold back this round" if fight.gathering else "End the turn"
        yield OptionView(kind="pass", label=label, action=FightAction(do="end_turn"))
    label = "Leave off fighting" if situation.is_unopposed(who) else "Flee"
    yield OptionView(kind="retreat", label=label, action=FightAction(do="flee"))
    yield OptionView(kind="retreat", label="Surrender", action=FightAction(do="surrender"))


def _ways(situation: Situation, who: str) -> Iterator[OptionView]:
    played = {actor.ready for actor in situation.state.actors.values() if actor.is_hero}
    fresh = [hero for hero in situation.world.heroes if hero.id not in played] or situation.world.heroes
    for way in ways_on(situation, who) if situation.sheet(who).actor.is_hero else ():
        if not way.new_hero:
            yield OptionView(kind="way", label=way.label, action=GoOnAction(way=way.id))
        for hero in fresh if way.new_hero else ():
            action = GoOnAction(way=way.id, hero=hero.id)
            yield OptionView(kind="way", label=f"Play on as {hero.name}", hint=way.label, action=action)


def _challenge(situation: Situation, who: str, challenge: Challenge, foes: list[str]) -> Iterator[OptionView]:
    sheet, system = situation.sheet(who), situation.system
    trial = challenge_trial(situation, who, challenge)
    failure = standing_failure(situation, trial, challenge.label)
    word = system.difficulty.get(challenge.difficulty or system.checking.usual or "")
    number, *terms = _prospects(situation, trial, challenge.terms)
    # The general check is known by its stat.
    rolled = system.stat[trial.stat] if trial.check.kind == "check" and trial.stat else trial.check
    yield OptionView(
        kind="check",
        label=challenge.label,
        hint=" · ".join((f"{rolled.name} {number}", *([word.name] if word else terms))),
        description=trial.check.description,
        blocked=capital(failure_stands(situation, failure)) if failure else None,
        action=ChooseAction(option=challenge.id),
    )
    usable = grants(sheet) if challenge.abilities else {}
    for name, grant in usable.items():
        ability = grant.ability
        if ability.id in challenge.abilities and why_not(sheet, grant) is None:
            aimed_at = (challenge.who,) if challenge.who else tuple(foes)
            yield OptionView(
                kind="ability",
                label=f"{ability.name}: {challenge.label[:1].lower()}{challenge.label[1:]}",
                hint=f"{ordinal(ability.base_slot)}-level slot" if ability.base_slot else cost_of(sheet, grant),
                action=UseAction(ability=name, targets=aimed_at if ability.aim in ("one", "area") else ()),
            )


def _rests(situation: Situation, who: str) -> Iterator[OptionView]:
    """Only while someone in the party has something to get back."""
    at_the_end = situation.scene is not None and situation.scene.ending
    worn = any(_is_worn(situation, hero) for hero in situation.heroes())
    for rest in situation.system.rests if worn and not at_the_end else ():
        try:
            check_rest(situation, who, rest)
        except Refused:
            continue
        yield OptionView(kind="rest", label=rest.name, hint=rest.time, action=RestAction(rest=rest.id))


@Remembered
def _is_worn(situation: Situation, who: str) -> bool:
    sheet = situation.sheet(who)
    cures = (effect for rest in sheet.system.rests for effect in rest.effects if effect.kind == "cure")
    if sheet.system.fights.pool and any(name in sheet.conditions for cure in cures for name in cure.conditions):
        return True
    return bool(sheet.actor.spent) or any(
        value != (most if track.starts == "full" else 0)
        for track in sheet.system.tracks
        if track.id not in (sheet.system.goods.money, sheet.system.growth.track)
        if (value := sheet.actor.tracks.get(track.id, 0)) or (track.starts == "full" and not track.quiet)
        if (most := sheet.maximum(track.id))
    )
