"""What a player can bring to a roll of their own accord: a Spirit, and their word on how a trait bears on it."""

from collections.abc import Mapping

from ..checks.roll import Trial
from ..commands import Invoke, Leaning
from ..effects import conditions
from ..growth import spirits
from ..referee import Referee
from ..rulings import Refused
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..sheet.twofold import leanings, traits_of
from ..state import Affliction

SPIRIT, TRAITS, BACK = "own-spirit", "own-traits", "back"  # no ability's id has a hyphen
_LEANS = {"helps": "helps", "hinders": "hinders", "neither": "has no bearing"}


def take_leanings(referee: Referee, who: str, said: Mapping[str, Leaning]) -> None:
    """They hold for each roll that `who` makes in this command."""
    theirs = {trait.ability.id for trait in traits_of(referee.sheet(who))}
    for name in said.keys() - theirs:
        raise Refused("no_such_trait", f"{referee.sheet(who).actor.name} has no trait “{name}”")
    referee.leanings[who] = dict(said)


def why_no_spirit(sheet: Sheet) -> str | None:
    rules = spirits.rules_for(sheet.system)
    if not sheet.actor.is_hero:
        return f"only a hero has a {rules.name} to invoke"
    return f"a {rules.name} is invoked already" if rules.condition in sheet.conditions else None


def invoke(referee: Referee, command: Invoke) -> None:
    """For the rest of a fight, or else for their next check."""
    who, track, rules = command.who, command.spirit, spirits.rules_for(referee.system, command.spirit)
    sheet = referee.able(who)
    if why := why_no_spirit(sheet):
        raise Refused("invoked", why)
    name, points, in_fight = (
        spirits.called(referee, who, track),
        sheet.actor.tracks.get(track, 0),
        sheet.read("fighting"),
    )
    boon = f"+{points} for {'this conflict' if in_fight else 'one roll'}"
    referee.open("growth", f"Invokes “{name}”", who, subject="invoke", size=boon)
    until = ("fight_end",) if in_fight else ("check", "rest", "enter")
    conditions.give(referee, who, Affliction(condition=rules.condition, cause=name, amount=points, until=until), None)
    if sheet.actor.risked < rules.earns and (track == rules.shared or points != sheet.maximum(track)):
        referee.change_actor(who, risked=sheet.actor.risked + 1)
        spirits.earn(referee, who, track, 1)


def own_offers(situation: Situation, who: str) -> dict[str, str]:
    sheet, rules = situation.sheet(who), situation.system.spirits
    offers = {SPIRIT: f"Invoke a {rules.name}"} if rules and why_no_spirit(sheet) is None else {}
    return offers | ({TRAITS: "Correct a trait"} if sheet.actor.is_hero and traits_of(sheet) else {})


def take_own_offer(referee: Referee, trial: Trial, offer: str) -> None:
    who, sheet = trial.who, referee.sheet(trial.who)
    if offer == TRAITS:
        said = referee.leanings.setdefault(who, {})
        changes: dict[str, tuple[str, Leaning, str]] = {
            f"{trait.ability.id}_{other}": (trait.ability.id, other, f"{trait.ability.name} {_LEANS[other]}")
            for trait, now in leanings(sheet, trial.check.id, said)
            for other in trait.leanings
            if other != now
        }
        labels = {key: label for key, (_, _, label) in changes.items()}
        answer = referee.ask(who, "choice", "What is true of this roll?", {BACK: "Leave it as it is", **labels})
        said |= dict([changes[answer][:2]] if answer in changes else [])
        return
    rules = spirits.rules_for(referee.system)
    labels = {
        each: f"{spirits.called(referee, who, each)} (+{sheet.actor.tracks.get(each, 0)})" for each in rules.tracks
    }
    answer = referee.ask(who, "choice", f"Which {rules.name} does this put at risk?", {BACK: "None of them", **labels})
    if answer in labels:
        with referee.aside():
            invoke(referee, Invoke(who=who, spirit=answer))
        referee.fresh.clear()  # it is for this very roll
