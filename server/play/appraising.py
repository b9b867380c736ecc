"""Appraisals and odds in a world, apart from any game."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self, cast

from pydantic import Field, ValidationError, model_validator

from ...engine import State, World, build_actor
from ...engine.appraisal import Appraisal, appraise, check_draft
from ...engine.commands import Attempt, Use
from ...engine.formula import Formula, FormulaError, odds_of
from ...engine.odds import CheckOdds, Spread, UseOdds, check_odds, use_odds
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.cast import Character
from ...engine.rulings import Refused
from ...engine.sheet.situation import Situation
from ...engine.words.plain import listed
from ..library import FileProblems, Shelf
from .errors import PlayError

Times = Annotated[int, Field(ge=0, le=20)]
Word = Annotated[str, Field(max_length=130)]
_HERO, _FRIEND, _FOE = "hero", "friend", "foe"


class OddsQuestion(Record):
    """About one of a formula, a check and an ability or weapon."""

    formula: Annotated[str, Field(max_length=2000)] | None = None
    check: Word | None = None
    ability: Word | None = None
    hero: Word | None = None  # a ready hero; else the first who knows the ability, or the first of all
    level: Annotated[int, Field(ge=1, le=100)] | None = None  # in place of the hero's own
    target: Word | None = None  # a creature of the bestiary; else a typical foe
    against: Annotated[int, Field(ge=-1000, le=1000)] | Word | None = None
    stat: Word | None = None
    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    size: Word | None = None
    advantage: Times = 0
    disadvantage: Times = 0

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if sum(each is not None for each in (self.formula, self.check, self.ability)) != 1:
            raise ValueError("give one of a formula, a check and an ability")
        return self


class OddsAnswer(Record):
    hero: str | None = None  # whose numbers were used
    formula: Spread | None = None
    check: CheckOdds | None = None
    ability: UseOdds | None = None


def on_shelf(shelf: Shelf, name: str) -> World:
    try:
        return shelf.world(name)
    except FileProblems as error:
        if name not in shelf.names():
            raise PlayError("missing", "no_such_world", str(error)) from None
        raise PlayError("invalid", "bad_world", str(error)) from None


def appraise_all(world: World, drafts: Sequence[Any]) -> Iterator[Appraisal]:
    """In order. Each is held against the library alone, but may not feed a loop with one before it."""
    earlier: dict[str, Ability] = {}
    named = [each for data in drafts if (each := _shaped(data)) and each.id not in world.ability]
    for number, data in enumerate(drafts, 1):
        draft = check_draft(world, data, named)
        if isinstance(draft, list):
            name = cast("dict[str, Any]", data).get("id") if isinstance(data, dict) else None
            name = name if isinstance(name, str) else f"#{number}"
            yield Appraisal(id=name, accepted=False, problems=tuple(draft), verdict="It is not a valid ability.")
            continue
        found = appraise(world, draft, list(earlier.values()))
        earlier[draft.id] = draft
        yield found


def _shaped(data: Any) -> Ability | None:
    try:
        return Ability.model_validate(data)
    except ValidationError:
        return None


def odds_in(world: World | None, question: OddsQuestion) -> OddsAnswer:
    """Only a formula with no `@names` needs no world."""
    try:
        return _answer(world, question)
    except FormulaError as error:
        raise PlayError("invalid", "bad_formula", str(error)) from None
    except Refused as error:
        raise PlayError("invalid", error.refusal.code, error.refusal.sentence) from None


def _answer(world: World | None, question: OddsQuestion) -> OddsAnswer:
    formula = None if question.formula is None else Formula.of(question.formula)
    if formula is not None and not formula.names:
        return OddsAnswer(formula=Spread.of(odds_of(formula, lambda _: 0)))
    if world is None:
        raise Refused("no_world", "name a world, whose heroes have the numbers for that")
    situation = _stage(world, question)
    sheet, targets = situation.sheet(_HERO), (_FOE,) if question.target else ()
    edges = {"advantage": question.advantage, "disadvantage": question.disadvantage}
    answer = OddsAnswer(hero=sheet.actor.name)
    if formula is not None:
        read = sheet.reader({"slot": question.slot or 0}, situation.sheet(_FOE) if targets else None)
        return answer.but(formula=Spread.of(odds_of(formula, read)))
    if question.check is not None:
        attempt = Attempt(who=_HERO, check=question.check, stat=question.stat, against=question.against)
        return answer.but(check=check_odds(situation, attempt.but(**edges)))
    ability = world.ability.get(question.ability or "")
    if ability is None and question.ability not in world.item:
        raise Refused("no_such_ability", f"there is no ability or weapon “{question.ability}” in {world.name}")
    targets = (_FRIEND,) if ability and ability.aim == "ally" and not targets else targets
    use = Use(who=_HERO, ability=question.ability, targets=targets, slot=question.slot, scale=question.size)
    return answer.but(ability=use_odds(situation, use.but(waived=True, **edges)))


def _stage(world: World, question: OddsQuestion) -> Situation:
    if question.hero is not None and question.hero not in world.hero:
        known = listed(list(world.hero), "or") or "none"
        raise Refused("no_such_hero", f"“{question.hero}” is not a ready hero here: pick {known}")
    if question.target is not None and question.target not in world.creature:
        raise Refused("no_such_creature", f"there is no creature “{question.target}” in {world.name}")
    owners = (hero for hero in world.heroes if question.ability in (*hero.knows, *hero.gear))
    hero = world.hero.get(question.hero or "") or next(owners, next(iter(world.heroes), None))
    character = (hero or Character()).model_copy(update={"level": question.level} if question.level else {})
    actors = [
        build_actor(world, _HERO, hero.name if hero else "A hero", "party", character),
        build_actor(world, _FRIEND, "A friend", "party", character).but(tracks={}),
    ]
    if question.target is not None:
        name = world.creature[question.target].name
        actors.append(build_actor(world, _FOE, name, "foe", Character(creature=question.target)))
    return Situation(world, State(actors={actor.id: actor for actor in actors}))
