"""The engine's one entry."""

from dataclasses import dataclass

from . import commands
from .abilities.invoking import invoke, take_leanings
from .abilities.reactions import set_habit
from .abilities.use import use
from .abilities.workings import give_leave
from .commands import Answer, Command, FreeRoll
from .conflicts import course, moves
from .dice import Dice
from .effects.clock import pass_time
from .effects.upkeep import let_go
from .field import muster
from .fights import consequences, ending, initiative
from .formula import FormulaError, split_comment
from .goods import gifts, trade
from .growth import inventing, keeping, learning, levels, locks, skills, spirits
from .referee import Referee, Waiting
from .rules.world import World
from .rulings import Refusal, Refused, Roll, Ruling
from .state import Question, State
from .story import decrees, options, rests, telling
from .story.attempts import attempt
from .story.cards import settle
from .story.exertion import exert
from .words.formulas import written


@dataclass(frozen=True)
class Ruled:
    """The new state and how it came about. If the engine waits, the question is in `state.pending`."""

    state: State
    rulings: tuple[Ruling, ...]
    refused: tuple[Command, ...] = ()  # of declared deeds, for a GM who would allow them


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
        default = next(iter(waiting.question["options"]))
        question = Question(**waiting.question, default=default, command=command, answers=answers)
        return Ruled(state.but(pending=(*state.pending, question)), ())


def _resume(state: State, answer: Answer) -> tuple[State, Command, tuple[str, ...]]:
    question = next((question for question in state.pending if question.who == answer.who), None)
    if question is None:
        raise Refused("nothing_asked", "no question is waiting for an answer")
    option = answer.option or question.default
    if answer.faces:
        check_faces(question, answer.faces)
        option = " ".join(map(str, answer.faces))
    elif option not in question.options:
        raise Refused("no_such_answer", f"“{option}” does not answer “{question.prompt}”")
    others = tuple(other for other in state.pending if other is not question)
    return state.but(pending=others), question.command, (*question.answers, option)


def check_faces(question: Question, faces: tuple[int, ...]) -> None:
    """Raises `Refused` unless real dice could have shown these."""
    if len(faces) != len(question.dice):
        needed = f"{len(question.dice)} {'die' if len(question.dice) == 1 else 'dice'}"
        raise Refused(
            "wrong_dice", f"this takes {needed}, and {len(faces)} {'was' if len(faces) == 1 else 'were'} given"
        )
    for face, sides in zip(faces, question.dice, strict=True):
        if not 1 <= face <= sides:
            raise Refused("wrong_dice", f"a d{sides} cannot show {face}")


def _check_nothing_waits(state: State, command: Command) -> None:
    for question in state.pending:
        if question.who == getattr(command, "who", question.who) and command.do != "harm":
            raise Refused("waiting", f"a question comes first: {question.prompt}")


def _run(referee: Referee, command: Command) -> None:
    if isinstance(command, commands.Use | commands.Attempt):
        fight = referee.fight_of(command.who)
        referee.taking = 0 if fight and (fight.acting or fight.contest) else referee.system.clock.round_seconds
    if isinstance(command, commands.Rolled) and command.traits:
        take_leanings(referee, command.who, command.traits)
    before, strain = referee.state.actors, None
    match command:
        case _ if moves.takes(referee, command):
            moves.run(referee, command)
        case commands.Use():
            locks.make_those_due(referee, referee.sheet(command.who).actor.id)
            command = moves.paid_for(referee, command)
            open_before = options.open_options(referee, command.who)
            ability, worked = use(referee, command)
            if worked:
                options.solve_with(referee, command.who, ability, open_before)
            consequences.roll_after(referee, command, ability)
            strain = ability.strain
        case commands.Attempt():
            attempt(referee, command)
        case commands.Choose():
            ending.walk_out(referee, command.who)
            strain = options.choose(referee, command)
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
            decrees.harm(referee, command)
        case commands.Decree():
            decrees.decree(referee, command)
        case commands.HandRun():
            decrees.hand_run(referee, command)
        case commands.CallOff():
            ending.call_off(referee, command)
        case commands.StartFight():
            referee.open("fight", "A fight begins", None, subject="start")
            muster.start_in_order(referee, command.order, gathers=referee.system.fights.rhythm == "phases")
        case commands.Engage():
            muster.start_here(referee)
        case commands.Deploy():
            muster.deploy(referee, command)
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
        case commands.Learn():
            learning.learn(referee, command)
        case commands.KeepWorking():
            keeping.keep_working(referee, command)
        case commands.GiveLeave():
            give_leave(referee, command)
        case commands.LetGo():
            let_go(referee, command)
        case commands.Invent() if command.pool == keeping.LEDGER:
            keeping.add_primitive(referee, command)
        case commands.Invent():
            inventing.invent(referee, command)
        case commands.KeepDraft():
            inventing.keep_draft(referee, command)
        case commands.DropDraft():
            inventing.drop_draft(referee, command)
        case commands.Share():
            inventing.share(referee, command)
        case commands.Improve():
            levels.improve(referee, command)
        case commands.Advance():
            skills.advance(referee, command)
        case commands.Regrain():
            skills.regrain(referee, command)
        case commands.Respend():
            skills.respend(referee, command)
        case commands.Invoke():
            invoke(referee, command)
        case commands.WriteSpirits():
            spirits.write(referee, command)
        case commands.LevelUp():
            levels.level_up(referee, command)
        case commands.Equip():
            trade.equip(referee, command)
        case commands.Trade():
            trade.trade(referee, command)
        case commands.Hand():
            trade.hand(referee, command)
        case commands.Gift():
            gifts.gift(referee, command)
        case commands.Befall():
            telling.befall(referee, command)
        case commands.Introduce():
            telling.introduce(referee, command)
        case commands.EndTurn():
            initiative.end_turn(referee, command)
        case commands.Convene():
            initiative.convene(referee, command)
        case commands.Answer():
            raise Refused("nothing_asked", "an answer cannot wait for an answer")
        case _:
            pass
    settle(referee)
    seconds, referee.taking = referee.taking, 0
    if seconds:
        pass_time(referee, seconds)
        settle(referee)
    if isinstance(command, commands.Rolled) and (seconds or strain) and referee.system.exertion:
        exert(referee, command.who, seconds or referee.system.clock.round_seconds, strain)
        settle(referee)
    for who, actor in referee.state.actors.items():
        if who in before and actor.knows is not before[who].knows:
            locks.make_those_due(referee, who)
    course.advance(referee)
    ending.conclude(referee)


def _free_roll(referee: Referee, command: FreeRoll) -> None:
    sheet = referee.sheet(command.who)
    formula, comment = split_comment(command.text)
    secret = next((name for name in formula.names if name.startswith(("flag.", "down.", "clock."))), None)
    if secret is not None:
        raise FormulaError(f"@{secret} is not on the sheet")
    value, dice = formula.roll(sheet.read, referee.draw(command.who, "free"))
    total, text = sheet.rounded(value), written(referee.world, formula, sheet.read)
    referee.open("roll", formula.text, command.who, description=comment, total=total)
    referee.note(Roll(kind="amount", who=sheet.who, label=comment or "Roll", formula=text, dice=dice, total=total))
