"""Aiming an ability at whom the line points at. Where that is in doubt, the plainer rules of `aiming` ask."""

import re

import numpy as np

from ....engine.rules.ability import Ability
from ...actions import Read, UseAction
from ..aiming import aim, people_named, points_at_something, which, with_slot_and_size, words
from ..moment import Moment
from . import pointing
from .pointing import Person
from .sense import Senses
from .wording import stems

LEAD = 0.2  # in chance, over the next likeliest
ALIKE = 0.3  # of a phrase and a lone foe's name, for it to be them and not the furniture
_SOMEONE = re.compile(
    r"\b(?:he|she|it|him|her|his|hes|shes|its|them|their|em|us|both|all|each|every\w+|one|guy|thing|who\w*|which\w*)\b"
)


def take_aim(senses: Senses, moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    plain, named, said = aim(moment, action, ability, line), people_named(moment, line), " ".join(words(line))
    side = [*moment.friends, moment.hero] if ability.aim == "ally" else moment.foes
    is_known = {*named.sure, *named.either} <= {*moment.foes, *moment.friends}
    if ability.aim == "self" or not side or side == [moment.hero] or not is_known or senses.encoder.trouble:
        return plain
    phrases, names = pointing.phrases(line), {*named.sure, *named.either}
    people = {who: _person(moment, who) for who in (*moment.foes, *moment.friends, moment.hero)}
    told = moment.before[-1].narration[-600:] if moment.before else ""
    is_meant = bool(names & {*side} or _SOMEONE.search(said) or stems(" ".join(phrases)) & stems(told))
    if not is_meant:
        likeness = (senses.encoder.similarities(people[who].name, phrases) for who in side if who != moment.hero)
        is_meant = max((each for row in likeness for each in row), default=0) >= ALIKE
    if not is_meant and (ability.aim == "ally" or points_at_something(line) or names or not phrases):
        return plain
    rows = pointing.figures(senses.encoder, line, told, list(people.values()), ability.aim)
    odds = senses.model.target.logits(rows)[:, 0]
    chances = dict(zip(side, map(float, 1 / (1 + np.exp(-odds))), strict=True))
    if ability.others_only:
        chances.pop(moment.hero, None)
    ranked = sorted(chances, key=lambda who: -chances[who])
    likely, action = [who for who in ranked if chances[who] > 0.5], with_slot_and_size(action, ability, line)
    if ability.aim == "area":
        return Read(actions=(action.but(targets=tuple(who for who in side if who in (likely or side))),))
    if len(likely) > 1 and (ability.reach or ability.strikes) and not (named.either and not named.plural):
        return Read(actions=(action.but(targets=tuple(who for who in side if who in likely)),))
    if len(ranked) > 1 and chances[ranked[0]] - chances[ranked[1]] < LEAD:
        return which(moment, action, ranked)
    return Read(actions=(action.but(targets=(ranked[0],)),))


def _person(moment: Moment, who: str) -> Person:
    if who == moment.hero:
        return Person("me", is_friend=True, is_hero=True)
    actor, adventure = moment.situation.state.actors[who], moment.situation.adventure
    person = adventure.person.get(who) if adventure else None
    others = (*(person.aliases if person else ()), moment.players.get(who, ""))
    return Person(actor.name, who not in moment.foes, " ".join((*others, person.description if person else "")).strip())
