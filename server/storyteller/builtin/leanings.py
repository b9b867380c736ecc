"""Whether each of a hero's traits helps or hinders what a line does."""

from ....engine.commands import Leaning
from ....engine.conflicts.conflict import conflict_of
from ....engine.rules.adventure import Challenge
from ....engine.rules.checking import Check
from ....engine.sheet.twofold import Trait, traits_of
from ...actions import ActAction, Action, CheckAction, ChooseAction, Read
from ..menu import phrases_of
from ..moment import Moment
from . import wording
from .encoder import Encoder
from .reading import SHARED_WORDS

LIKE = 0.45  # the cosine similarity of a line to one clause of a trait's own words, from which on it is that
LEAD = 0.1  # over its other side


def with_leanings(encoder: Encoder, moment: Moment, line: str, read: Read) -> Read:
    """Only what differs from the usual is said."""
    traits = traits_of(moment.sheet)

    def judged(action: Action) -> Action:
        check = _check_of(moment, action)
        if check is None:
            return action
        system, technique = moment.situation.system, _technique(encoder, moment, line, check)
        said: dict[str, Leaning] = {each.ability.id: each.usually(system, technique) for each in traits}
        said |= {
            each.ability.id: _by_words(encoder, line, each) for each in traits if said[each.ability.id] == "neither"
        }
        usual = {each.ability.id: each.usually(system, check) for each in traits}
        return action.but(traits={name: leaning for name, leaning in said.items() if leaning != usual[name]})

    return read.but(actions=tuple(map(judged, read.actions))) if traits and not encoder.trouble else read


def _check_of(moment: Moment, action: Action) -> str | None:
    if isinstance(action, ActAction) and (conflict := conflict_of(moment.situation, moment.hero)):
        return conflict.arena.action[action.action].check if action.action else action.check
    scene = moment.situation.scene
    if isinstance(action, ChooseAction) and scene and isinstance(option := scene.option.get(action.option), Challenge):
        return option.check
    return action.check if isinstance(action, CheckAction) else None


def _technique(encoder: Encoder, moment: Moment, line: str, check: str) -> str:
    """The finest skill below a check that the line is most like. A trait may name that, and not the whole."""
    forest = moment.situation.system.forest
    tree = forest.root.get(check)
    finest = [each for each in forest.at(tree, forest.deepest(tree)) if check in forest.line(each.id)] if tree else []

    def likeness(skill: Check) -> float:
        phrases, said = phrases_of(moment.situation.system, skill), wording.stems(line)
        shared = len(said & wording.stems(" ".join(phrases))) / max(len(said), 1)
        return max(encoder.similarities(line, phrases)) + SHARED_WORDS * shared

    return max(finest, key=likeness).id if finest else check


def _by_words(encoder: Encoder, line: str, trait: Trait) -> Leaning:
    helps, hinders = (
        max(encoder.similarities(line, [clause for part in when.split(",") if (clause := part.strip())]), default=0)
        for when in (trait.rule.helps, trait.rule.hinders)
    )
    if max(helps, hinders) < LIKE or abs(helps - hinders) < LEAD:
        return "neither"
    return trait.held_to("helps" if helps > hinders else "hinders")
