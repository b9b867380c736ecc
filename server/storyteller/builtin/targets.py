"""Aiming an ability at whom the line points at. Where it points at nobody, the plainer rules of `aiming` hold."""

import re

import numpy as np

from ....engine.rules.ability import Ability
from ...actions import Read, UseAction
from ..aiming import aim, people_named, which, with_slot_and_size, words
from ..moment import Moment
from . import counting, pointing
from .encoder import Vector
from .sense import Senses, chance_of
from .wording import stems

CLOSE = 0.93  # a rival with this share of the best chance is asked about
ALIKE = 0.25  # of a phrase and a name, for it to be them and not the furniture
SURE = 0.8
SELDOM = 1  # in log odds
MAX_PEOPLE = 12
_SOMEONE = re.compile(
    r"\b(?:he|she|it|him|her|his|hes|shes|its|them|their|em|us|both|all|each|every\w+|ones?|guy|thing|who\w*|which\w*"
    r"|pair|the (?:two|three|lot|group))\b"
)


def take_aim(senses: Senses, moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    plain, named = aim(moment, action, ability, line), people_named(moment, line)
    side = [*moment.friends, *[moment.hero] * (not ability.others_only)] if ability.aim == "ally" else moment.foes
    everyone = {who: _person(moment, who) for who in (*moment.foes, *moment.friends, moment.hero)}
    if ability.aim == "self" or side in ([], [moment.hero]) or len(everyone) > MAX_PEOPLE or senses.tuned is None:
        return plain
    # What is learned knows nothing of bystanders, aliases or players' names, or of “Goblin 1” and “Goblin 2”.
    mentioned, names = {*named.sure, *named.either}, [everyone[who].name for who in side]
    if not mentioned <= {*everyone} or len({*map(stems, names)}) < len(names):
        return plain
    if any(not stems(line) & stems(everyone[who].name) for who in mentioned):
        return plain
    told = moment.before[-1].narration if moment.before else ""
    action = with_slot_and_size(action, ability, line)
    is_pointed = bool(mentioned & {*side}) or _points_at_someone(senses, line, told, names)
    if len(side) == 1:
        return Read(actions=(action.but(targets=tuple(side)),)) if is_pointed else plain
    # Help with nobody named is likelier to be for oneself, but may be for whoever was just hurt.
    is_pointed = is_pointed or (ability.aim == "ally" and not mentioned)
    if not is_pointed and (mentioned or ability.aim != "one" or not pointing.phrases(line)):
        return plain
    people = [person for who, person in everyone.items() if who != moment.hero or who in side or ability.aim != "ally"]
    can_share = ability.aim == "area" or bool(ability.reach or ability.strikes)
    is_several, odds = _odds(senses, line, told, people, ability.aim, can_share=can_share)
    chances = dict(zip(side, map(chance_of, odds), strict=True))
    ranked = sorted(side, key=lambda who: -chances[who])
    if not is_pointed and (is_several or chances[ranked[0]] < SURE):  # it may be the furniture
        return plain
    if is_several:
        return Read(actions=(action.but(targets=tuple(w for w in side if chances[w] > 0.5 or w in ranked[:2])),))
    is_close = chances[ranked[1]] > chances[ranked[0]] * CLOSE
    if (named.either and not told) or (is_close and ability.aim == "area"):
        return plain
    return which(moment, action, ranked) if is_close else Read(actions=(action.but(targets=(ranked[0],)),))


def _odds(
    senses: Senses, line: str, told: str, people: list[pointing.Person], aim: str, *, can_share: bool
) -> tuple[bool, Vector]:
    """Whether several are meant, and the odds of each on the side that is aimed at."""
    table = pointing.figures(senses.encoder, line, told, people, aim)
    several, own = counting.figures(senses.encoder, line, people, table) @ senses.model.counting
    side = [each for each in people if each.is_friend == (aim == "ally")]
    alone, shared = (
        senses.model.target.logits(counting.given(table, side, is_several=each, own_odds=own))[:, 0]
        for each in (False, True)
    )
    # Several are not meant if there is no likely second. What strikes one foe is seldom shared out.
    is_several = can_share and bool(several + min(np.sort(shared)[-2], 0) > SELDOM if aim == "one" else several > 0)
    return is_several, shared if is_several else alone


def aim_in_vain(senses: Senses, moment: Moment, action: UseAction, like: Ability | None, line: str) -> Read:
    """A power that the hero lacks will be refused, so its target is read if it is plain, and never asked for."""
    named = people_named(moment, line)
    mentioned = {*named.sure, *named.either}
    is_kindly = not moment.foes or (like is not None and like.aim == "ally" and mentioned.isdisjoint(moment.foes))
    target = "ally" if is_kindly else "area" if like is not None and like.aim == "area" else "one"
    if like is not None and like.aim == "self" and not mentioned:
        return Read(actions=(action,))
    read = take_aim(senses, moment, action, Ability(id="lacked", name="Lacked", target=target), line)
    return read if read.actions else Read(actions=(action,))


def _person(moment: Moment, who: str) -> pointing.Person:
    if who == moment.hero:
        return pointing.Person("me", is_friend=True, is_hero=True)
    adventure = moment.situation.adventure
    written = adventure.person.get(who) if adventure else None
    name = moment.situation.state.actors[who].name
    return pointing.Person(name, who in moment.friends, written.description if written else "")


def _points_at_someone(senses: Senses, line: str, told: str, names: list[str]) -> bool:
    phrases = pointing.phrases(line)
    if _SOMEONE.search(" ".join(words(line))) or stems(" ".join(phrases)) & stems(told) or pointing.sorts_in(line):
        return True
    return any(each >= ALIKE for name in names if name != "me" for each in senses.encoder.similarities(name, phrases))
