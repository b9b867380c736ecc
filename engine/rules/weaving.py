"""Free-form workings: a word for each of a few aspects, from which code writes an ability."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..formula import Formula
from .ability import Ability, Cost
from .base import Count, Definition, Duration, Id, Named, Prose, Score, Title, by_id
from .effects import Effect, Effects

Words = Mapping[str, str]
"""The id of a word, by its aspect's."""

WORKING = "working"
_WORD_NAME = re.compile(r"@(word\.[a-z0-9_.]*[a-z0-9_])")


class Word(Named):
    """Formulas read its value as `@word.ASPECT`, and whether it is the one as `@word.ASPECT.ID`."""

    when: Prose = ""
    says: tuple[Title, ...] = ()  # words and phrases by which a player might mean it
    tier: Count = 0  # of access. At 0, anyone has it
    value: Score = 0
    needs: Formula | None = None  # of each target
    unmet: Prose = ""  # the reason given if that does not hold
    stat: Id | None = None  # these two are what its user rolls
    check: Id | None = None
    lasts: Duration | None = None  # each condition that the working gives
    cost: tuple[Cost, ...] = ()
    upkeep: tuple[Cost, ...] | None = None
    effects: Effects = ()  # on its user, whatever is rolled


class Aspect(Named):
    when: Prose = ""
    words: Annotated[tuple[Word, ...], Field(min_length=1)]
    usual: Id | None = None  # with none, a working must name one
    access: Literal["tier", "word"] = "tier"  # a word above tier 0 takes a permit up to its tier, or one of its own
    least: Formula | None = None  # from the words before it: a lesser word is raised to this value
    narrows: bool = False  # its lesser words are offered in place of a Cost that is too high

    @cached_property
    def word(self) -> Mapping[str, Word]:
        return by_id(self.words)

    @model_validator(mode="after")
    def _has_its_usual(self) -> Self:
        if self.usual is not None and all(word.id != self.usual for word in self.words):
            raise ValueError(f"the usual word, “{self.usual}”, is not among its words")
        return self


class Weaving(Definition):
    name: Title = "Working"
    description: Prose = ""
    kept: Title = "Capability"  # the kind of ability that one becomes when it is named
    exception: Title = "Exception"  # what the table calls allowing a word that someone lacks
    aspects: Annotated[tuple[Aspect, ...], Field(min_length=1, max_length=16)]
    form: Id  # the aspect whose word is the id of one of the `forms`
    forms: Annotated[tuple[Ability, ...], Field(min_length=1)]
    element: Id | None = None  # the aspects whose words are the type and the source of its damage
    source: Id | None = None
    range: Formula | None = None
    complexity: Formula | None = None
    sure: Formula | None = None  # while it holds, a check is not rolled
    locates: Formula | None = None  # whether they can find a target by some sense

    @cached_property
    def aspect(self) -> Mapping[str, Aspect]:
        return by_id(self.aspects)

    def settled(self, words: Words) -> dict[str, str]:
        """With the usual word where none is given, and none below its least. Raises `ValueError` with a sentence."""
        for name in words.keys() - self.aspect.keys():
            raise ValueError(f"a {self.name.lower()} has no “{name}”: it has {', '.join(self.aspect)}")
        found: dict[str, str] = {}
        for aspect in self.aspects:
            word = aspect.word.get(words.get(aspect.id) or aspect.usual or "")
            if word is None:
                cause = f"there is no {aspect.name.lower()} “{words[aspect.id]}”" if words.get(aspect.id) else None
                raise ValueError(f"{cause or f'name its {aspect.name.lower()}'}: pick from {', '.join(aspect.word)}")
            if aspect.least is not None and word.value < (least := self.work_out(aspect.least, found)):
                ladder = sorted(aspect.words, key=lambda each: each.value)
                word = next((each for each in ladder if each.value >= least), ladder[-1])
            found[aspect.id] = word.id
        return found

    def chosen(self, words: Words) -> list[tuple[Aspect, Word]]:
        return [(aspect, aspect.word[words[aspect.id]]) for aspect in self.aspects if aspect.id in words]

    def names(self, words: Words) -> dict[str, int]:
        """What formulas read of them."""
        chosen = self.chosen(words)
        return {f"word.{a.id}": word.value for a, word in chosen} | {f"word.{a.id}.{word.id}": 1 for a, word in chosen}

    def work_out(self, formula: Formula, words: Words) -> int:
        names = self.names(words)
        return int(formula.value(lambda name: names.get(name, 0)))

    def woven(self, words: Words) -> Ability:
        """Raises `ValueError` with a sentence."""
        return self._woven(tuple(self.settled(words).items()))

    def filled_in(self, named: Ability) -> Ability:
        """A working that has a name. With effects of its own, its words give only its Cost, range and timing."""
        return self._weave(self.settled(named.words), named)

    @cached_property
    def _woven(self) -> Callable[[tuple[tuple[str, str], ...]], Ability]:
        @lru_cache(maxsize=512)
        def woven(pairs: tuple[tuple[str, str], ...]) -> Ability:
            return self._weave(dict(pairs), None)

        return woven

    def _weave(self, words: Words, named: Ability | None) -> Ability:
        chosen = [word for _, word in self.chosen(words)]
        usual = next((form for form in self.forms if form.id == words.get(self.form)), None)
        form = named if named is not None and named.on_hit else usual
        if form is None:
            raise ValueError(f"this world does not say what “{words.get(self.form)}” does")
        is_form = form is usual
        use = {key: own for word in chosen for key in ("stat", "check") if (own := getattr(word, key))}
        use = {"check": use, "attack": {"stat": use.get("stat", form.use.stat)}}.get(form.use.mode, {})
        upkeeps = [each.upkeep for each in (form, *chosen) if each.upkeep is not None]
        title = " ".join(self.aspect[key].word[words[key]].name for key in (self.form, self.element) if key)
        lasts = next((word.lasts for word in chosen if word.lasts), None)
        fields: dict[str, Any] = {
            "use": form.use.model_copy(update=use if is_form else {}),
            "cost": (*form.cost, *(cost for word in chosen for cost in word.cost)),
            "upkeep": tuple(cost for costs in upkeeps for cost in costs) if upkeeps else None,
            "on_hit": tuple(self._shaped(effect, words, lasts, is_kept=bool(upkeeps)) for effect in form.on_hit),
            "on_use": (*form.on_use, *(effect for word in chosen for effect in word.effects)),
            "range": form.range if self.range is None else self.work_out(self.range, words),
            "complexity": form.complexity if self.complexity is None else self.work_out(self.complexity, words),
            "words": words,
        }
        if form.use.mode == "check" and not form.use.opposed and self.sure and self.work_out(self.sure, words):
            fields |= {"use": type(form.use)(), "on_miss": ()}
        if named is None:
            fields |= {"id": WORKING, "name": f"{self.name}: {title}"[:120], "kind": self.name}
        elif is_form:  # all that it says for itself stands, but for what the words have decided
            fields = {
                key: getattr(named, key) for key in named.model_dump(exclude_defaults=True, by_alias=False)
            } | fields
            fields["cost"] = (*named.cost, *fields["cost"])
        return _with_values(form.model_copy(update=fields), self.names(words))

    def _shaped(self, effect: Effect, words: Words, lasts: str | None, *, is_kept: bool) -> Effect:
        if effect.kind == "damage":
            kind, source = (words.get(aspect or "") for aspect in (self.element, self.source))
            return effect.model_copy(update={"type": effect.type or kind, "source": effect.source or source})
        if effect.kind == "condition" and (lasts or is_kept):
            return effect.model_copy(update={"duration": lasts, "until": ()})
        return effect


def _with_values(ability: Ability, names: Mapping[str, int]) -> Ability:
    """Its formulas then need no words, so its sentence and its odds come out as any other ability's do."""
    text = _WORD_NAME.sub(lambda name: f"({names.get(name[1], 0)})", ability.model_dump_json(exclude_defaults=True))
    plain = Ability.model_validate_json(text)
    changes: dict[str, Any] = {key: _decided(getattr(plain, key)) for key in ("on_hit", "on_miss", "on_use")}
    for key in ("cost", "upkeep"):
        if costs := getattr(plain, key):
            changes[key] = tuple(cost for cost in costs if not _is_nothing(cost.amount))
    return plain.model_copy(update=changes)


def _is_nothing(formula: Formula) -> bool:
    return not (formula.names or formula.has_dice or formula.value(lambda _: 0))


def _decided(effects: Effects) -> Effects:
    """Without those that the words rule out, or the `needs` that they meet."""
    left = (effect for effect in effects if effect.needs is None or not _is_nothing(effect.needs))
    return tuple(
        each.model_copy(update={"needs": None}) if each.needs and not each.needs.names else each for each in left
    )
