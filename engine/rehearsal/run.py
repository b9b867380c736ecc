"""Running a scenario."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count as counting

from pydantic import ValidationError

from ..audit import audit_additions, audit_effects
from ..audit.findings import Findings
from ..commands import Answer, Command
from ..conflicts import moves
from ..dice import Dice, SecretDice
from ..fights.initiative import due
from ..formula import Draw, Formula, FormulaError
from ..growth.creation import Plan, create
from ..rounds import declare, play_on
from ..rule import Ruled, rule
from ..rules.world import World
from ..rulings import Refusal, Ruling
from ..sheet.build import build_actor
from ..sheet.situation import Situation
from ..state import Actor, Declaration, Deed, State
from .scenario import Making, Scenario, Step, Value

_SEEDED = SecretDice(b"rehearsal")


class ScenarioError(ValueError):
    """A scenario that cannot be run, as opposed to one whose expectations are not met."""


@dataclass(frozen=True)
class Played:
    """What one step did."""

    rulings: tuple[Ruling, ...]
    refusal: Refusal | None
    before: State
    after: State
    faces: Mapping[str, tuple[int, ...]]  # as a step's `dice`, which would roll it again


@dataclass
class Rehearsal:
    played: list[Played] = field(default_factory=list[Played])
    got: list[dict[str, Value]] = field(default_factory=list[dict[str, Value]])  # for each step
    failures: list[str] = field(default_factory=list[str])


class LoadedDice:
    """Shows the faces that a step fixes, and counts the dice rolled."""

    def __init__(self, faces: Mapping[str, int | tuple[int, ...]], others: Dice = _SEEDED) -> None:
        self.faces, self._others = faces, others
        self._drawn: dict[tuple[str, str, int, int], tuple[str, int]] = {}

    @property
    def rolled(self) -> Counter[str]:
        return Counter(die for die, _ in self._drawn.values())

    @property
    def shown(self) -> dict[str, tuple[int, ...]]:
        return {die: tuple(face for each, face in self._drawn.values() if each == die) for die in self.rolled}

    def at(self, who: str, purpose: str, count: int) -> Draw:
        seeded, places = self._others.at(who, purpose, count), counting()

        def draw(sides: int) -> int:
            # A command that waited for an answer runs again, and must see the same faces.
            die, address, face = f"d{sides}", (who, purpose, count, next(places)), seeded(sides)
            if address not in self._drawn:
                fixed, place = self.faces.get(die, ()), self.rolled[die]
                face = fixed if isinstance(fixed, int) else fixed[place] if place < len(fixed) else face
                if face > sides:
                    raise ScenarioError(f"a {die} cannot show {face}")
                self._drawn[address] = die, face
            return self._drawn[address][1]

        return draw


def rehearse(world: World, scenario: Scenario, dice: Dice = _SEEDED) -> Rehearsal:
    """`dice` rolls those that a step does not fix."""
    if scenario.abilities:
        world = world.with_abilities(scenario.abilities)
    problems = audit_additions(world, scenario.abilities, scenario.cast)
    problems += (each for step in scenario.steps if step.effects for each in audit_effects(world, None, step.effects))
    if problems:
        raise ScenarioError("; ".join(f"{'.'.join(map(str, p.place))}: {p.cause}" for p in problems))
    actors = {
        name: build_actor(world, name, name, "foe" if character.creature else "party", character)
        for name, character in scenario.cast.items()
    }
    # In a fight code plays the creatures, except those that the scenario has act.
    scripted = {each.who for step in scenario.steps for each in (step, *(step.round or ()))}
    actors = {name: actor.but(hand_run=name in scripted) for name, actor in actors.items()}
    history, rehearsal, found = [State(actors=actors)], Rehearsal(), Findings(world)
    for number, step in enumerate(scenario.steps, 1):
        try:
            got, played = _play(found, history, step, LoadedDice(step.dice, dice))
        except (ScenarioError, FormulaError) as error:
            raise ScenarioError(f"step {number}: {error}") from None
        rehearsal.got.append(got)
        rehearsal.played.append(played)
        if played.refusal is not None and "refused" not in step.expect:
            rehearsal.failures.append(f"step {number}: refused: {played.refusal.sentence}")
        for key, expected in step.expect.items():
            if not _meets(key, expected, got[key]):
                rehearsal.failures.append(f"step {number}: {key} is {got[key]!r}, expected {expected!r}")
    return rehearsal


def _play(found: Findings, history: list[State], step: Step, dice: LoadedDice) -> tuple[dict[str, Value], Played]:
    world, command, before, rulings = found.world, step.command(), history[-1], list[Ruling]()
    refusal: Refusal | None = None
    ruling: Ruling | None = None
    if step.undo and len(history) == 1:
        refusal = Refusal(code="nothing_to_undo", sentence="there is nothing to undo")
    elif step.undo:
        history.pop()
    elif step.create is not None:
        hero = _made(world, step.who, step.create)
        if isinstance(hero, Refusal):
            refusal = hero
        else:
            history.append(before.but(actors={**before.actors, step.who: hero.but(id=step.who)}))
    elif command is not None or step.round is not None:
        result = rule(world, before, command, dice) if command else _round(world, before, step, dice)
        if isinstance(result, Refusal):
            refusal = result
            dice = LoadedDice({})
        else:
            state, rulings = _play_out(world, result, dice, step)
            own = [made for made in rulings if made.who and made.who.id == step.who]
            ruling = next((made for made in own if made.outcome), next(iter(own), None))
            history += [state] if state != history[-1] else []
    situation = Situation(world, history[-1])
    plain: dict[str, Value] = {
        "refused": refusal.sentence if refusal else False,
        "outcome": ruling.outcome if ruling else None,
        "total": ruling.total if ruling else None,
        "seconds": history[-1].clock - before.clock,
        "scene": situation.state.story.scene,
        "order": " ".join(made.who.id for made in rulings if made.who and made.kind in ("ability", "weapon", "check")),
        **_of_a_conflict(situation, step.who, rulings),
    }
    got = {key: plain[key] if key in plain else _read(found, situation, dice, key) for key in step.expect}
    return got, Played(tuple(rulings), refusal, before, history[-1], dice.shown)


def _made(world: World, name: str, making: Making) -> Actor | Refusal:
    spirits = {track: {"points": points} for track, points in making.spirits.items()}
    try:
        return create(world, Plan.model_validate({**dict(making), "name": name, "spirits": spirits}))
    except ValidationError as error:
        raise ScenarioError(f"create: {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None


def _of_a_conflict(situation: Situation, who: str, rulings: list[Ruling]) -> dict[str, Value]:
    """Of the one that the step's actor is in, or else the first."""
    fight = situation.fight_of(who) or next(iter(situation.state.conflicts), None)
    now, ends = fight and fight.contest, (made.subject for made in rulings if made.kind == "fight")
    told = (step.text for made in rulings for step in made.steps if step.step == "told")
    return {
        "result": next((subject for subject in ends if subject in ("won", "lost", "escaped")), ""),
        "told": " ".join((*(f"{made.title}: {made.word}." for made in rulings if made.word), *told)),
        "round": fight.round if fight else 0,
        "waiting": " ".join(now.waiting) if now else "",
        "momentum": " ".join(f"{holder}>{other}" for holder, other in now.momentum) if now else "",
        "progress": (now.goals[who].total if who in now.goals else now.progress) if now else 0,
    }


def _round(world: World, state: State, step: Step, dice: LoadedDice) -> Ruled | Refusal:
    deeds: dict[str, list[Deed]] = {}
    for each in step.round or ():
        command = each.command()
        deeds.setdefault(each.who, []).extend(
            [Deed(command=command, title="")] if command and not each.end_turn else []
        )
    declared = [Declaration(who=who, deeds=tuple(own), whole_turn=True) for who, own in deeds.items()]
    played = play_on(world, declare(state, declared), dice)
    return next((made.refusal for made in played.rulings if made.refusal), played)


def _play_out(world: World, ruled: Ruled, dice: LoadedDice, step: Step) -> tuple[State, list[Ruling]]:
    """Answers what is asked, by default unless the step says otherwise, and plays the turns that are code's."""
    state, rulings, answers = ruled.state, list(ruled.rulings), list(step.answers)
    while True:
        command: Command | None = moves.due(Situation(world, state)) or due(Situation(world, state))
        if state.pending:
            question = state.pending[0]
            option = answers.pop(0) if answers and answers[0] in question.options else None
            command = Answer(who=question.who, option="yes" if step.react and "yes" in question.options else option)
        if command is None:
            break
        if step.round is not None and isinstance(command, Answer):  # the rest of the round is still to come
            result = play_on(world, state, dice, command)
        else:
            result = rule(world, state, command, dice)
        if isinstance(result, Refusal):
            raise ScenarioError(result.sentence)
        state, rulings = result.state, [*rulings, *result.rulings]
    if answers:
        raise ScenarioError(f"nothing was asked that “{answers[0]}” answers")
    return state, rulings


def _read(found: Findings, situation: Situation, dice: LoadedDice, key: str) -> Value:
    who, _, name = key.partition(".")
    if who == "rolled":
        return dice.rolled[name]
    if who not in situation.state.actors or not name:
        known = "refused, outcome, total, scene, order, seconds, rolled.d6 or WHO.NAME"
        raise ScenarioError(f"cannot expect “{key}”: use {known}")
    formula = Formula.of(f"@{name}")
    found.formula((), formula)  # a misspelt condition would read as 0, and pass
    if found.problems:
        raise ScenarioError(found.problems[0].cause)
    return situation.sheet(who).whole(formula)


def _meets(key: str, expected: Value, got: Value) -> bool:
    if expected is None:
        return True
    if key == "refused":
        return expected in str(got or "") if isinstance(expected, str) else bool(got) == expected
    return str(expected) in str(got) if key == "told" else got == expected
