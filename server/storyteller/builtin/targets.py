"""Aiming an ability at whom the line points at. Where it points at nobody, the plainer rules of `aiming` hold."""

import re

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
MAX_PEOPLE = 12
_SOMEONE = re.compile(
    r"\b(?:he|she|it|him|her|his|hes|shes|its|them|their|em|us|both|all|each|every\w+|ones?|guy|thing|who\w*|which\w*)\b"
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
    # Help with nobody named is likelier to be for oneself, but may be for whoever was just hurt.
    if len(side) > 1 and not (mentioned or ability.aim == "ally" or _points_at_someone(senses, line, told, names)):
        return plain
    action = with_slot_and_size(action, ability, line)
    if len(side) == 1:
        is_meant = {*side} <= mentioned or _points_at_someone(senses, line, told, names)
        return Read(actions=(action.but(targets=tuple(side)),)) if is_meant else plain
    if mentioned and mentioned.isdisjoint(side) and not _points_at_someone(senses, line, told, names):
        return plain
    people = [person for who, person in everyone.items() if who != moment.hero or who in side or ability.aim != "ally"]
    can_share = ability.aim == "area" or bool(ability.reach or ability.strikes)
    is_several, odds = _odds(senses, line, told, people, ability.aim, can_share=can_share)
    chances = dict(zip(side, map(chance_of, odds), strict=True))
    ranked = sorted(side, key=lambda who: -chances[who])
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
    is_several, side = can_share and bool(several > 0), [each for each in people if each.is_friend == (aim == "ally")]
    rows = counting.given(table, side, is_several=is_several, own_odds=own)
    return is_several, senses.model.target.logits(rows)[:, 0]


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
