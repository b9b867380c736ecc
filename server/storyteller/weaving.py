"""From a working's words, however they were read, to an action: whom it is aimed at, and how far and wide it goes."""

from collections.abc import Callable, Mapping, Sequence

from ...engine.abilities.targets import reach
from ...engine.field.ground import distance, engaged_with, movement_left
from ...engine.formula import Formula
from ...engine.rules.ability import Ability
from ...engine.rules.weaving import Aspect, Weaving
from ...engine.sheet.access import lacks
from ..actions import Asking, Choice, Read, UseAction
from ..views.terms import ability_of
from .aiming import aim
from .moment import Moment

Aimer = Callable[[Moment, UseAction, Ability, str], Read]
_MOST_LIKELY = 6


def worked(moment: Moment, action: UseAction, line: str, aimer: Aimer = aim) -> Read:
    """A free-form working, aimed and fitted to its targets, or a question about a word that it must have."""
    weaving = moment.situation.system.powers.weaving
    assert weaving is not None
    unnamed = next((each for each in weaving.aspects if each.usual is None and not action.words.get(each.id)), None)
    if unnamed is not None:
        return which_word(moment, action, unnamed, line)
    ability = ability_of(moment.sheet, action)
    if ability is None:  # the rules say what is wrong with it
        return Read(actions=(action,))
    read = aimer(moment, action, ability, line)
    return _each_use(read, lambda use: fitted(moment, use))


def which_word(moment: Moment, action: UseAction, aspect: Aspect, line: str, likely: Sequence[str] = ()) -> Read:
    """With no `likely` ones, those that they own come first."""
    owned = [word for word in aspect.word if not lacks(moment.sheet, {aspect.id: word})]
    first = list(likely or owned[:_MOST_LIKELY] or aspect.word)[:_MOST_LIKELY]

    def choice(word: str) -> Choice:
        use, said = action.but(words={**action.words, aspect.id: word}), aspect.word[word]
        # Any further question is asked when this one is answered.
        is_whole = ability_of(moment.sheet, use) is not None
        actions = (worked(moment, use, line).actions if is_whole else ()) or (use,)
        return Choice(label=said.name + " (not yours)" * (word not in owned), hint=said.when, actions=actions)

    others = tuple(choice(word).but(hint="") for word in aspect.word if word not in first)
    prompt = f"Which {aspect.name.lower()} is it?"
    return Read(asking=Asking(prompt=prompt, likely=tuple(map(choice, first)), others=others))


def stretched(moment: Moment, read: Read, words: Mapping[str, str]) -> Read:
    """A named working with those of the words that go beyond its own, and with what its targets call for."""
    weaving = moment.situation.system.powers.weaving

    def stretch(use: UseAction) -> UseAction:
        named = ability_of(moment.sheet, use) if use.ability else None
        if weaving is None or named is None or not named.words:
            return use
        further = {
            aspect.id: word.id
            for aspect, word in weaving.chosen(words)
            if aspect.narrows and word.value > aspect.word[named.words[aspect.id]].value
        }
        return fitted(moment, use.but(words=further), walks=True)

    return _each_use(read, stretch) if weaving else read


def fitted(moment: Moment, action: UseAction, *, walks: bool = False) -> UseAction:
    """With the least words that take in all its targets. One who `walks` counts on closing in as far as they can."""
    situation, sheet, hero = moment.situation, moment.sheet, moment.hero
    weaving, ability = situation.system.powers.weaving, ability_of(sheet, action)
    if weaving is None or ability is None or ability.aim == "self":
        return action
    targets = {*action.targets}
    far = max((_distance(moment, who) for who in targets), default=0)
    if walks and not engaged_with(situation, hero):
        far = far - movement_left(situation, hero) if situation.fight_of(hero) else 0
    form = next((each for each in weaving.forms if each.id == ability.words[weaving.form]), ability)
    action = raised(moment, action, named_in(weaving, weaving.range), lambda a: a.range is None or a.range >= far)
    return raised(moment, action, named_in(weaving, form.reach), lambda a: reach(sheet, a, {}) >= len(targets))


def named_in(weaving: Weaving, formula: Formula | None) -> Aspect | None:
    """The aspect whose word a formula goes by."""
    return next((each for each in weaving.aspects if formula and f"word.{each.id}" in formula.names), None)


def raised(moment: Moment, action: UseAction, aspect: Aspect | None, is_enough: Callable[[Ability], bool]) -> UseAction:
    ladder = sorted(aspect.words, key=lambda word: word.value) if aspect else ()
    tries = (action, *(action.but(words={**action.words, aspect.id: word.id}) for word in ladder if aspect))
    return next((each for each in tries if (ability := ability_of(moment.sheet, each)) and is_enough(ability)), action)


def _distance(moment: Moment, who: str) -> int:
    """A foe who is not yet being fought is as far off as they will be when that starts."""
    situation = moment.situation
    if situation.fight_of(moment.hero) is not None:
        return distance(situation, moment.hero, who)
    ground = (situation.scene.ground if situation.scene else None) or situation.system.fights.ground
    return ground.distances(ground.party)[ground.foes] if ground and who in moment.foes else 0


def _each_use(read: Read, change: Callable[[UseAction], UseAction]) -> Read:
    def changed(choice: Choice) -> Choice:
        return choice.but(actions=tuple(change(a) if isinstance(a, UseAction) else a for a in choice.actions))

    if read.asking is not None:
        return read.but(asking=read.asking.but(likely=tuple(map(changed, read.asking.likely))))
    return read.but(actions=changed(Choice(label="", actions=read.actions)).actions)
