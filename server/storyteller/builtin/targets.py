"""Aiming an ability at whom the line points at. Where it points at nobody, the plainer rules of `aiming` hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from ....engine.rules.ability import Ability
from ...actions import CheckAction, Read, UseAction
from ..aiming import aim, face, people_named, which, with_slot_and_size, words
from ..moment import Moment
from . import counting, mentions, pointing
from .learned import learned_aim, softmax
from .matching import matching, without_power
from .numbering import numbered, unnumbered
from .people import Person, is_near
from .pointer import Odds
from .sense import Senses
from .sorts import creature_named
from .telling import telling
from .wording import stems

CLOSE = 0.93  # a rival with this share of the best chance is asked about
ALIKE = 0.25  # of a phrase and a name, for it to be them and not the furniture
SURE = 0.7
NOBODY = 0.7  # from this chance that nobody is meant, a likeness to a name counts for nothing
NAMED = 3  # in log odds. Players name their target more often than the scenes that it learned from do
SELDOM = 0.5  # in log odds
FAR_BEHIND = 3  # in log odds: one who is this much less likely than the likeliest needs more than an even chance
MAX_PEOPLE = 12
_SOMEONE = re.compile(
    r"\b(?:he|she|it|him|her|his|hes|shes|its|them|their|em|us|both|all|each|every\w+|ones?|guy|thing|who\w*|which\w*"
    r"|whatever|others?|rest|pair|the (?:two|three|lot|group))\b"
)


def take_aim(senses: Senses, moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    plain, named, actors = aim(moment, action, ability, line), people_named(moment, line), moment.situation.state.actors
    side = [*moment.friends, *[moment.hero] * (not ability.others_only)] if ability.aim == "ally" else moment.foes
    if ability.aim == "self" or side in ([], [moment.hero]):
        return plain
    action, can_share = with_slot_and_size(action, ability, line), bool(ability.reach or ability.strikes)
    can_share, mentioned = can_share or ability.aim == "area", {*named.sure, *named.either}
    if picked := numbered(line, {who: actors[who].name for who in side}):
        picked += [who for who in named.sure if who in side and who not in picked]
        return Read(actions=(action.but(targets=tuple(picked if can_share else picked[:1])),))
    everyone = {who: _person(moment, who) for who in (*moment.foes, *moment.friends, moment.hero)}
    # What is learned knows nothing of bystanders, aliases or players' names, and takes “Goblin 1” for “Goblin 2”.
    groups = {everyone[who]: [other for other in side if everyone[other] == everyone[who]] for who in side}
    if len({*everyone.values()}) > MAX_PEOPLE or senses.tuned is None or not mentioned <= {*everyone}:
        return plain
    if any(not stems(line) & stems(everyone[who].name) for who in mentioned):
        return plain
    if any(len(groups.get(everyone[who], ())) > 1 for who in named.sure) or (len(groups) == 1 and len(side) > 1):
        return plain
    if ability.aim != "ally" and ability.id not in moment.situation.world.item:
        line = without_power(line, next(iter(mentions.find(line, [ability.name], (), senses.model.common)), None))
    line = re.sub(r" [+&] (?=\D)", " and ", line)
    told = moment.before[-1].narration if moment.before else ""
    is_plain = bool(mentioned & {*side}) or _points_at_someone(line, told) or _nearly_names(line, groups)
    is_pointed = is_plain or _is_like_a_name(senses, line, list(groups))
    if len(side) == 1:
        return Read(actions=(action.but(targets=tuple(side)),)) if is_pointed else plain
    # Help with nobody named is likelier to be for oneself, but may be for whoever was just hurt.
    is_pointed = is_pointed or (ability.aim == "ally" and not mentioned)
    if not is_pointed and (ability.aim != "one" or not pointing.phrases(line)):
        return plain
    people = (person for who, person in everyone.items() if who != moment.hero or who in side or ability.aim != "ally")
    odds = _odds(senses, line, told, tuple(dict.fromkeys(people)), ability.aim)
    by_name = np.array([not {*group}.isdisjoint(named.sure) for group in groups.values()], np.float32)
    alone = np.add(odds.alone, NAMED * by_name, dtype=np.float32)
    *someone, nobody = softmax(np.append(alone, np.float32(0)))
    if (not is_pointed and max(someone) < SURE) or (not is_plain and ability.aim != "ally" and nobody > NOBODY):
        return plain  # it may be the furniture
    # Several are not meant if there is no likely second. What strikes one foe is seldom shared out.
    second, count = float(np.sort(odds.among)[-2]), counting.stated(line)
    several = odds.several + min(second, 0) / 2 + counting.hinted(line, int(by_name.sum()))
    if can_share and is_pointed and several > SELDOM * (ability.aim == "one"):
        meant = _several(dict(zip(groups, map(float, odds.among), strict=True)), groups, count)
        return Read(actions=(action.but(targets=tuple(who for person in meant for who in groups[person])),))
    chances = dict(zip(groups, map(float, softmax(alone)), strict=True))
    best, rival, *rest = sorted(groups, key=lambda person: -chances[person])
    is_close = chances[rival] > chances[best] * CLOSE
    is_shared = len({everyone[who] for who in named.either}) > 1
    if (is_shared and (not told or ability.aim == "ally" or chances[best] < SURE)) or (
        is_close and ability.aim == "area"
    ):
        return plain
    if is_close:
        return which(moment, action, [who for person in (best, rival, *rest) for who in groups[person]])
    return _at_some_of(moment, action, groups[best], is_all=ability.aim == "area" or (can_share and named.plural))


def _several(odds: Mapping[Person, float], groups: Mapping[Person, Sequence[str]], count: int | None) -> list[Person]:
    """The likeliest until there are as many as were said. Or else two, and whoever is likely and not far behind."""
    meant: list[Person] = []
    likely = min(max(max(odds.values()) - FAR_BEHIND, 0), 1)
    for person in sorted(odds, key=lambda person: -odds[person]):
        if sum(len(groups[each]) for each in meant) < (count or 2) or (not count and odds[person] >= likely):
            meant.append(person)
    return [person for person in odds if person in meant]


def _at_some_of(moment: Moment, action: UseAction, alike: Sequence[str], *, is_all: bool) -> Read:
    if len(alike) > 1 and not is_all:
        return which(moment, action, alike)
    return Read(actions=(action.but(targets=tuple(alike)),))


@lru_cache(maxsize=16)  # a question's buttons aim every ability with the same line
def _odds(senses: Senses, line: str, told: str, people: tuple[Person, ...], aim: str) -> Odds:
    encoder, side = senses.encoder, [each for each in people if each.is_friend == (aim == "ally")]
    heard = telling(encoder, told, people)
    table = pointing.figures(encoder, line, heard, people, aim)
    counted = counting.figures(encoder, line, people, table) @ learned_aim().counting
    return learned_aim().odds(matching(encoder, line, heard, people, side), counting.given(table, side, counted))


def aim_in_vain(senses: Senses, moment: Moment, action: UseAction, like: Ability | None, line: str) -> Read:
    """A power that the hero lacks will be refused, so its target is read if it is plain, and never asked for."""
    named = people_named(moment, line)
    mentioned = {*named.sure, *named.either}
    is_kindly = not moment.foes or (like is not None and like.aim == "ally" and mentioned.isdisjoint(moment.foes))
    target = "ally" if is_kindly else "area" if like is not None and like.aim == "area" else "one"
    if like is not None and like.aim == "self" and not mentioned:
        return Read(actions=(action,))
    lacked = Ability(id="lacked", name=like.name if like else "Lacked", target=target)
    read = take_aim(
        senses, moment, action, lacked.model_copy(update={"reach": like and (like.reach or like.strikes)}), line
    )
    return read if read.actions else Read(actions=(action,))


def aim_check(senses: Senses, moment: Moment, action: CheckAction, line: str) -> Read:
    """A roll against a foe goes to the one who is pointed at, and else to the first."""
    read = face(moment, action, line)
    faced = next(iter(read.actions), None)
    if not isinstance(faced, CheckAction) or faced.target not in moment.foes or len(moment.foes) < 2:
        return read
    blow = take_aim(senses, moment, UseAction(ability=None), Ability(id="blow", name="Roll", target="one"), line)
    meant = [who for each in blow.actions if isinstance(each, UseAction) for who in each.targets if who in moment.foes]
    return Read(actions=(faced.but(target=meant[0]),)) if meant else read


def _person(moment: Moment, who: str) -> Person:
    if who == moment.hero:
        return Person("me", is_friend=True, is_hero=True)
    adventure, world, actor = moment.situation.adventure, moment.situation.world, moment.situation.state.actors[who]
    written, is_friend = adventure.person.get(who) if adventure else None, who in moment.friends
    creature = world.creature.get(actor.creature or "") or (
        None if is_friend else creature_named(world.bestiary, actor.name)
    )
    return Person.of(unnumbered(actor.name), creature, written.description if written else "", is_friend=is_friend)


def _points_at_someone(line: str, told: str) -> bool:
    is_as_told = stems(" ".join(pointing.phrases(line))) & stems(told)
    return bool(_SOMEONE.search(" ".join(words(line))) or is_as_told or pointing.sorts_in(line))


def _nearly_names(line: str, side: Iterable[Person]) -> bool:
    """By a typo or a nickname, which a terse line gives no “the”."""
    said = [word for word in words(line) if len(word) > 3]
    return any(
        person.sort_fit(word) == 1 or is_near(word, own) for person in side for own in person.words for word in said
    )


def _is_like_a_name(senses: Senses, line: str, side: Sequence[Person]) -> bool:
    names, phrases = [person.name for person in side if not person.is_hero], pointing.phrases(line)
    return any(each >= ALIKE for name in names for each in senses.encoder.similarities(name, phrases))
