"""A roll with something at stake: its terms, what is offered before it, and the risk that may follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..apply import Cause, Hit, blow_at, land, roll_amount
from ..checks.roll import Cast, Trial, dice_names, roll, roll_or_answer
from ..commands import Use
from ..referee import Referee, Threat
from ..rules.base import ONE, PASSED, ZERO
from ..rules.checking import DICE_NAMES, Risk
from ..rulings import Refused, Roll, Told
from ..sheet.make_up import Given
from ..sheet.situation import Situation
from ..state import Affliction
from ..words.plain import listed, mid_sentence
from .access import Grant
from .invoking import own_offers, take_own_offer
from .offers import changes, foresee, offer_label, severity_word, what_is_left
from .reactions import User, habit_of, on_offer


@dataclass(frozen=True)
class Stakes:
    terms: Mapping[str, str] = field(default_factory=dict[str, str])
    hasty: bool = False
    on_clock: bool = False  # passing it fills a clock


def with_terms(situation: Situation, trial: Trial, words: Mapping[str, str]) -> Trial:
    """The trial with its terms settled, as modifiers leave them."""
    sheet, terms = situation.sheet(trial.who), situation.system.term
    foe = trial.target or faced(situation, trial.who)
    given, names = {**trial.given, f"rolling.{trial.check.id}": 1}, list(trial.terms)
    for name in words.keys() - terms.keys():
        raise Refused("no_such_term", f"a roll here has no “{name}”")
    for term in terms.values():
        word = next((word for word in term.words if word.id == words.get(term.id, term.usual)), None)
        if word is None:
            known = listed([word.id for word in term.words], "or")
            raise Refused("no_such_term", f"“{words[term.id]}” is not a {term.name.lower()}: pick {known}")
        word = sheet.degree(term, word, given, situation.sheet(foe) if foe else None)
        given[term.id] = word.value
        names.append(word.name)
    return replace(trial, given=given, terms=tuple(names))


def faced(situation: Situation, who: str) -> str | None:
    """The foe that a roll is against when none is named, in a fight by consequences."""
    fight = situation.fight_of(who)
    enemies = situation.enemies(who) if fight and fight.rhythm == "consequences" else ()
    return min(enemies, key=lambda enemy: situation.sheet(enemy).is_down, default=None)


def roll_at_stake(use: User, referee: Referee, trial: Trial, stakes: Stakes) -> tuple[Roll, Given]:
    """Gives the roll, and the names that its effects read."""
    if trial.check.kind != "save" and faced(referee, trial.who) and not referee.sheet(trial.who).is_standing:
        raise Refused("out_of_fight", f"{referee.sheet(trial.who).actor.name} is out of this fight")
    taken: list[str] = []
    while True:
        ready, sheet = with_terms(referee, trial, stakes.terms), referee.sheet(trial.who)
        offers = _before_roll(referee, trial, ready, stakes, taken)
        habitual = next((name for name in offers if habit_of(sheet, name) == "always"), None)
        own = own_offers(referee, trial.who)
        made = habitual or roll_or_answer(referee, ready, {} if stakes.hasty else own | offers)
        if isinstance(made, Roll):
            made = _second_chance(use, referee, ready, made, sheet.actor.conditions)
            return made, {**ready.given, **outcome_names(made)}
        if made in own:
            take_own_offer(referee, trial, made)
            continue
        taken.append(made)
        with referee.aside():
            use(referee, Use(who=trial.who, ability=made), given=ready.given)
        referee.fresh.clear()  # what it gave is for this very roll


def _second_chance(use: User, referee: Referee, trial: Trial, made: Roll, held: tuple[Affliction, ...]) -> Roll:
    """The roll that stands. One that is made again has the conditions that were `held` for the first."""
    who, given = trial.who, {**trial.given, **outcome_names(made)}
    offers = {} if made.outcome in PASSED else on_offer(referee.sheet(who), "failure", given)
    name = next((name for name in offers if habit_of(referee.sheet(who), name) == "always"), None)
    if offers and name is None:
        labels = {name: offer_label(referee, who, grant, ["roll again"]) for name, grant in offers.items()}
        name = referee.ask(who, "reaction", f"{made.label} fails.", {"no": "Let it stand", **labels})
    if name is None or name not in offers:
        return made
    referee.change_actor(who, conditions=held)
    with referee.aside():
        use(referee, Use(who=who, ability=name), given=given)
    return roll(referee, replace(trial, by_hand=who in referee.real_dice))


def _before_roll(referee: Referee, trial: Trial, ready: Trial, stakes: Stakes, taken: list[str]) -> dict[str, str]:
    """The label of each offer. One that is known to leave the roll as it is would be paid for in vain."""
    who, labels = trial.who, dict[str, str]()
    only_looks = trial.purpose == trial.check.id and trial.check.on_hit is not None and not trial.check.touches_target
    headway = stakes.on_clock or (trial.target in referee.enemies(who) and not only_looks)
    given = {**ready.given, "headway": int(headway)}
    for name, grant in on_offer(referee.sheet(who), "roll", given, taken).items():
        then = foresee(referee, who, grant)
        gains = changes(Cast(referee, ready), Cast(then, with_terms(then, trial, stakes.terms))) if then else []
        if gains or then is None or not _is_for_the_roll(referee, grant):
            labels[name] = offer_label(referee, who, grant, gains)
    return labels


def _is_for_the_roll(situation: Situation, grant: Grant) -> bool:
    """Whether its conditions do nothing but change checks and their terms."""
    system = situation.system
    boons = [situation.world.condition[e.condition] for e in grant.ability.on_hit if e.kind == "condition"]
    subjects = {"checks", *system.check, *system.term}
    return all(boon.mods and all(mod.to in subjects for mod in boon.mods) for boon in boons)


def outcome_names(made: Roll) -> Given:
    dice = dict.fromkeys(DICE_NAMES, 0) | dice_names(made) if made.pooled else {}
    outcome = {"partial": int(made.outcome == "partial"), "critical": int(made.outcome == "critical")}
    return {"total": made.total, **outcome, **dice}


def follow_through(referee: Referee, trial: Trial, made: Roll, given: Given, risk: str | None, *, risky: bool) -> None:
    """Lands what the check itself does, and brings its risk on if the outcome is a costly one."""
    checking, check, who = referee.system.checking, trial.check, trial.who
    target = trial.target if trial.target in referee.enemies(who) else None
    foe = target or faced(referee, who)
    own, usual = (check.on_hit, checking.on_hit) if made.outcome in PASSED else (check.on_miss, checking.on_miss)
    cause = Cause(who, check.name, f"check {check.id}", given, foe=foe)
    friend = trial.target if check.target == "ally" else None
    hit = blow_at(referee, cause, target) if target else Hit(friend or who, aimless=friend is None)
    land(referee, usual if own is None else own, cause, hit)
    if risky and made.outcome in (checking.costly if check.costly is None else check.costly):
        referee.threats.append(Threat(who, risk or (None if foe else check.risk), foe, given))


def face(use: User, referee: Referee, threat: Threat) -> str | None:
    """Works out how bad a risk is, offers what could soften it, and lands what is left."""
    who, risk = threat.who, _risk_of(referee, threat)
    if risk is None or referee.sheet(who).is_gone:
        return None
    foe = referee.sheet(threat.foe) if threat.foe else None
    cause, hit = Cause(who, risk.name, f"risk {risk.id}", threat.given), Hit(threat.foe or who, aimless=foe is None)
    referee.open("risk", risk.name, who, subject=risk.id, targets=(foe.who,) if foe else ())
    real = who in referee.real_dice
    referee.real_dice.discard(who)  # these dice are the world's
    severity = roll_amount(referee, threat.severity or risk.severity, risk.name, cause, hit)
    referee.real_dice |= {who} if real else set()
    severity = _soften(use, referee, threat, risk, severity)
    if severity <= 0:
        referee.amend(word="Avoided")
        referee.note(Told(voice="note", text=f"No {risk.name.lower()} comes of it."))
        return risk.name
    threats = foe.creature.threats if foe and foe.creature and foe.creature.risk in (None, risk.id) else ()
    text = threats[referee.draw(who, "threat")(len(threats)) - 1] if len(threats) > 1 else (*threats, risk.text)[0]
    referee.amend(word=severity_word(risk, severity))
    referee.note(Told(voice="show", text=text))
    cause.given = {**threat.given, "severity": severity}
    land(referee, risk.effects, cause, hit)
    return risk.name


def _risk_of(referee: Referee, threat: Threat) -> Risk | None:
    system, creature = referee.system, referee.sheet(threat.foe).creature if threat.foe else None
    theirs = ((creature.risk if creature else None) or system.fights.risk) if threat.foe else None
    return system.risk.get(threat.risk or theirs or next(iter(system.risk), ""))


def _soften(use: User, referee: Referee, threat: Threat, risk: Risk, severity: int) -> int:
    who, taken = threat.who, list[str]()
    while severity > 0:
        sheet, given = referee.sheet(who), {**threat.given, "severity": severity, f"risk.{risk.id}": 1}
        offers = on_offer(sheet, "risk", given, taken)
        if not offers:
            break
        left = {
            name: severity - sheet.whole(grant.ability.softens or ZERO, {**given, "rank": grant.rank})
            for name, grant in offers.items()
        }
        name = next((name for name in offers if habit_of(sheet, name) == "always"), None)
        if name is None:
            source = f" from {mid_sentence(referee.sheet(threat.foe).actor.name)}" if threat.foe else ""
            labels = {n: offer_label(referee, who, grant, [what_is_left(risk, left[n])]) for n, grant in offers.items()}
            degree = "" if risk.severity == ONE and not risk.words else f": {severity_word(risk, severity) or severity}"
            prompt = f"{risk.name}{source}{degree}."
            name = referee.ask(who, "reaction", prompt, {"no": "Take it", **labels})
        if name not in offers:
            break
        taken.append(name)
        with referee.aside():
            use(referee, Use(who=who, ability=name, by_hand=who in referee.real_dice), given=given)
        severity = left[name]
    return severity
