"""Aiming an ability at whom the line points at. Where it points at nobody, the plainer rules of `aiming` hold."""

import re

from ....engine.rules.ability import Ability
from ...actions import Read, UseAction
from ..aiming import aim, people_named, points_at_something, which, with_slot_and_size, words
from ..moment import Moment
from .sense import Senses
from .wording import stems

LEAD = 0.1  # in chance, over the next likeliest
ALIKE = 0.25  # of a phrase and a name, for it to be them and not the furniture
MAX_PEOPLE = 12
_SOMEONE = re.compile(
    r"\b(?:he|she|it|him|her|his|hes|shes|its|them|their|em|us|both|all|each|every\w+|ones?|guy|thing|who\w*|which\w*)\b"
)
_PHRASE = re.compile(r"\b(?:the|that|those|at|on) (?=(\w+(?: \w+)?))")


def take_aim(senses: Senses, moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    plain, named = aim(moment, action, ability, line), people_named(moment, line)
    side = [*moment.friends, *[moment.hero] * (not ability.others_only)] if ability.aim == "ally" else moment.foes
    mentioned, actors = {*named.sure, *named.either}, moment.situation.state.actors
    if ability.aim == "self" or side in ([], [moment.hero]) or len(side) > MAX_PEOPLE or senses.tuned is None:
        return plain
    # The encoder knows nothing of bystanders, aliases or players' names, and cannot tell “Goblin 1” from “Goblin 2”.
    names = ["me" if who == moment.hero else actors[who].name for who in side]
    by_alias = any(not stems(line) & stems(actors[who].name) for who in mentioned)
    if by_alias or not mentioned <= {*moment.foes, *moment.friends} or len({*map(stems, names)}) < len(names):
        return plain
    told = moment.before[-1].narration if moment.before else ""
    covers_someone = ability.aim == "area" and not points_at_something(line)
    if not (covers_someone or mentioned & {*side} or _points_at_someone(senses, line, told, names)):
        return plain
    chances = dict(zip(side, senses.targets(line, told, names, ability.aim), strict=True))
    ranked, action = sorted(side, key=lambda who: -chances[who]), with_slot_and_size(action, ability, line)
    likely = tuple(who for who in side if chances[who] > 0.5)
    if ability.aim == "area":
        return Read(actions=(action.but(targets=likely or tuple(side)),))
    if named.either and not named.plural and not told:
        return plain
    if len(likely) > 1 and (ability.reach or ability.strikes):
        return Read(actions=(action.but(targets=likely),))
    if len(ranked) > 1 and chances[ranked[0]] - chances[ranked[1]] < LEAD:
        return which(moment, action, ranked)
    return Read(actions=(action.but(targets=(ranked[0],)),))


def _points_at_someone(senses: Senses, line: str, told: str, names: list[str]) -> bool:
    said = " ".join(words(line))
    phrases: list[str] = _PHRASE.findall(said)[:4]
    if _SOMEONE.search(said) or stems(" ".join(phrases)) & stems(told):
        return True
    return any(each >= ALIKE for name in names if name != "me" for each in senses.encoder.similarities(name, phrases))
