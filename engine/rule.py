"""The engine's one entry."""

from dataclasses import dataclass

from . import commands
from .abilities.use import set_habit, use
from .commands import Answer, Command, FreeRoll, Harm
from .dice import Dice
from .effects.clock import pass_time
from .effects.damage import hurt
from .field import actions, muster
from .fights import ending, initiative
from .formula import FormulaError, split_comment
from .referee import Referee, Waiting
from .rules.world import World
from .rulings import Refusal, Refused, Roll, Ruling
from .sheet.situation import Situation
from .state import Question, State
from .story import options, rests
from .story.attempts import attempt
from .story.cards import settle
from .words.formulas import written


@dataclass(frozen=True)
class Ruled:
    """The new state and how it came about. If the engine waits, the question is in `state.pending`."""

    state: State
    rulings: tuple[Ruling, ...]


def rule(world: World, state: State, command: Command, dice: Dice) -> Ruled | Refusal:
    """Pure: the same arguments give the same result, and a refusal changes nothing."""
    answers: tuple[str, ...] = ()
    try:
        if isinstance(command, Answer):
            state, command, answers = _resume(state, command)
        elif not isinstance(command, FreeRoll):
            _check_nothing_waits(state, command)
        referee = Referee(world, state, dice, answers)
        _run(referee, command)
        return Ruled(*referee.finish())
    except Refused as refused:
        return refused.refusal
    except FormulaError as error:
        return Refusal(code="bad_formula", sentence=str(error))
    except Waiting as waiting:
        question = Question(
            who=waiting.who,
            kind=waiting.kind,
            prompt=waiting.prompt,
            options=waiting.options,
            default=next(iter(waiting.options)),
            command=command,
            answers=answers,
        )
        return Ruled(state.but(pending=(*state.pending, question)), ())


def play_on(world: World, state: State, dice: Dice, *, ending_turn_of: str | None = None) -> Ruled:
    """Plays every turn that is code's, until a player is up or is asked something.

    First it ends the turn of `ending_turn_of`, if they have spent its main action.
    """
    rulings: list[Ruling] = []
    while not state.pending:
        situation = Situation(world, state)
        command: Command | None = initiative.due(situation)
        if command is None and ending_turn_of and actions.has_acted(situation, ending_turn_of):
            command = commands.EndTurn(who=ending_turn_of)
        if command is None:
            break
        result = rule(world, state, command, dice)
        if isinstance(result, Refusal):
            rulings.append(Ruling(kind="refusal", title="A turn in the fight", refusal=result))
            # A fault in one creature's rules costs it the turn, and does not stall the fight.
            result = rule(world, state, command.but(idle=True), dice) if command.do == "proceed" else result
        if isinstance(result, Refusal):
            break
        state = result.state
        rulings += result.rulings
    return Ruled(state, tuple(rulings))


def _resume(state: State, answer: Answer) -> tuple[State, Command, tuple[str, ...]]:
    question = next((question for question in state.pending if question.who == answer.who), None)
    if question is None:
        raise Refused("nothing_asked", "no question is waiting for an answer")
    option = answer.option or question.default
    if option not in question.options:
        raise Refused("no_such_answer", f"“{option}” does not answer “{question.prompt}”")
    others = tuple(other for other in state.pending if other is not question)
    return state.but(pending=others), question.command, (*question.answers, option)


def _check_nothing_waits(state: State, command: Command) -> None:
    for question in state.pending:
        if question.who == getattr(command, "who", question.who) and not isinstance(command, Harm):
            raise Refused("waiting", f"a question comes first: {question.prompt}")


def _run(referee: Referee, command: Command) -> None:
    if isinstance(command, commands.Use | commands.Attempt) and referee.fight_of(command.who) is None:
        referee.taking = referee.system.clock.round_seconds
    match command:
        case commands.Use():
            open_before = options.open_options(referee, command.who)
            ability, worked = use(referee, command)
            if worked:
                options.solve_with(referee, command.who, ability.id, open_before)
        case commands.Attempt():
            attempt(referee, command)
        case commands.Choose():
            ending.walk_out(referee, command.who)
            options.choose(referee, command)
        case commands.Begin():
            options.begin(referee, command)
        case commands.Wander():
            options.wander(referee, command)
        case commands.TakeRest():
            rests.take_rest(referee, command)
        case commands.Wait():
            rests.wait(referee, command)
        case commands.FreeRoll():
            _free_roll(referee, command)
        case commands.Harm():
            _harm(referee, command)
        case commands.StartFight():
            referee.open("fight", "A fight begins", None, subject="start")
            muster.start_in_order(referee, command.order)
        case commands.Ambush():
            muster.ambush(referee, command)
        case commands.Proceed():
            initiative.proceed(referee, command)
        case commands.Move():
            initiative.move(referee, command)
        case commands.Flee():
            ending.flee(referee, command)
        case commands.Surrender():
            ending.surrender(referee, command)
        case commands.GoOn():
            ending.go_on(referee, command)
        case commands.SetHabit():
            set_habit(referee, command)
        case commands.EndTurn():
            initiative.end_turn(referee, command)
        case commands.Answer():
            raise Refused("nothing_asked", "an answer cannot wait for an answer")
    settle(referee)
    if referee.taking:
        seconds, referee.taking = referee.taking, 0
        pass_time(referee, seconds)
        settle(referee)
    ending.conclude(referee)


def _free_roll(referee: Referee, command: FreeRoll) -> None:
    sheet = referee.sheet(command.who)
    formula, comment = split_comment(command.text)
    secret = next((name for name in formula.names if name.startswith(("flag.", "down."))), None)
    if secret is not None:
        raise FormulaError(f"@{secret} is not on the sheet")
    value, dice = formula.roll(sheet.read, referee.draw(command.who, "free"))
    total, text = sheet.rounded(value), written(referee.world, formula, sheet.read)
    referee.open("roll", formula.text, command.who, description=comment, total=total)
    referee.note(Roll(kind="amount", who=sheet.who, label=comment or "Roll", formula=text, dice=dice, total=total))


def _harm(referee: Referee, command: Harm) -> None:
    health = referee.system.health
    if health is None:
        raise Refused("no_health", "this system has no health to harm")
    for blow in command.blows:
        for word, known, what in ((blow.type, health.types, "type"), (blow.source, health.sources, "source")):
            if word is not None and known and word not in known:
                raise Refused("no_such_damage", f"“{word}” is not a damage {what} here: {', '.join(known)}")
    referee.open("harm", "Harm", None, targets=tuple(referee.sheet(who).who for who in command.targets))
    for who in command.targets:
        for blow in command.blows:
            hurt(referee, who, blow.amount, blow.type, blow.source)
