"""What a scene offers, and taking it up."""

from dataclasses import replace

from ..abilities.stakes import Stakes, faced, follow_through
from ..apply import Cause, land, tick
from ..checks.roll import Trial
from ..commands import Attempt, Begin, Choose, Wander
from ..effects import scenes
from ..effects.clock import pass_time
from ..referee import Referee
from ..rules.ability import Ability
from ..rules.adventure import Challenge, Exit, Option, Result, Topic
from ..rules.base import HOUR, PASSED
from ..rulings import Refused, Told
from ..sheet.make_up import NOTHING, Given
from ..sheet.situation import Situation
from ..words.plain import listed
from .attempts import declared, trial_for, try_once
from .exertion import exert


def open_options(situation: Situation, who: str) -> list[Option]:
    scene, sheet = situation.scene, situation.sheet(who)
    fight = situation.fight_of(who)
    if scene is None or (fight and fight.contest):
        return []
    # A fight that has broken in on a scene leaves no room for its quiet business.
    if fight is not None and not situation.is_unopposed(who) and set(fight.order).isdisjoint(scene.people):
        return [
            option
            for option in scene.checks
            if option.clock and sheet.holds(option.needs) and _key(situation, option) not in situation.state.story.done
        ]
    listening = {other for other in situation.present() if not situation.sheet(other).is_down}
    return [
        option
        for option in scene.option.values()
        if _key(situation, option) not in situation.state.story.done
        and (isinstance(option, Exit) or option.who is None or option.who in listening)
        and not (situation.is_contested and _must_wait(situation, option))
        and sheet.holds(option.needs)
    ]


def _must_wait(situation: Situation, option: Option) -> bool:
    """While others are in a conflict: a way out, or a way into the same one."""
    running = {fight.contest.written for fight in situation.state.conflicts if fight.contest} - {None}
    effects = () if isinstance(option, Challenge) else option.effects
    return isinstance(option, Exit) or any(each.kind == "fight" and each.conflict in running for each in effects)


def challenge_trial(situation: Situation, who: str, challenge: Challenge, *, by_hand: bool = False) -> Trial:
    attempt = Attempt(
        who=who, check=challenge.check, stat=challenge.stat, against=challenge.difficulty, by_hand=by_hand
    )
    return trial_for(situation.system, attempt)


def begin(referee: Referee, command: Begin) -> None:
    adventure = referee.world.adventure.get(command.adventure)
    if adventure is None:
        raise Refused("no_such_adventure", f"this world has no adventure “{command.adventure}”")
    if referee.adventure is not None:
        raise Refused("already_begun", f"{referee.adventure.name} has already begun")
    referee.change(clock=max(referee.state.clock, adventure.start_hour * HOUR))
    referee.change_story(adventure=adventure.id)
    referee.open("story", adventure.name, command.who)
    scenes.enter(referee, command.who, adventure.scenes[0].id)


def choose(referee: Referee, command: Choose) -> str | None:
    """Gives the strain of a check that is hard work, as its time has yet to pass."""
    who = command.who
    referee.able(who)
    option = next((option for option in open_options(referee, who) if option.id == command.option), None)
    if option is None:
        known = referee.scene.option.get(command.option) if referee.scene else None
        raise Refused("not_open", f"“{known.label if known else command.option}” is not possible here and now")
    if isinstance(option, Challenge):
        _take_on(referee, command, option)
        return option.strain
    if command.doublings or command.augments:
        raise Refused("no_roll", f"“{option.label}” takes no roll, so there is nothing to add to")
    _check_peace(referee, who)
    referee.open("story", option.label, who, subject=option.id)
    _follow(referee, who, option, option, done=isinstance(option, Topic) and option.once)
    if isinstance(option, Exit):
        pass_time(referee, seconds := referee.system.seconds(option.time) if option.time else 0)
        scenes.enter(referee, who, option.to)
        for hero in referee.heroes():
            exert(referee, hero, seconds, option.strain)
    return None


def _take_on(referee: Referee, command: Choose, challenge: Challenge) -> None:
    who = command.who
    trial = replace(challenge_trial(referee, who, challenge, by_hand=command.by_hand), doublings=command.doublings)
    trial, added = declared(referee, trial, command, challenge.time)
    # Work on a clock can go on after a bad roll: its risk is the price.
    aim = "" if challenge.clock else challenge.label
    stakes = Stakes(challenge.terms, hasty=command.hasty, on_clock=challenge.clock is not None)
    made, given = try_once(referee, trial, aim, stakes, added)
    passed, partly = made.outcome in PASSED, made.outcome == "partial"
    written_out = not passed or (partly and challenge.partial is not None)
    follow_through(referee, trial, made, given, challenge.risk, risky=bool(challenge.risk) or not written_out)
    if passed and challenge.clock is not None:
        progress = referee.sheet(who).whole(referee.system.checking.progress, given)
        # Something else may have filled it already, and then there is nothing left to tick.
        if not (tick(referee, who, challenge.clock, progress) or _is_full(referee, challenge.clock)):
            return
    result = (challenge.partial if partly else None) or (challenge.success if passed else challenge.failure)
    _follow(referee, who, challenge, result, done=passed, given=given)


def _is_full(situation: Situation, clock: str) -> bool:
    adventure = situation.adventure
    return adventure is not None and situation.state.story.clocks.get(clock, 0) >= adventure.clock[clock].size


def solve_with(referee: Referee, who: str, ability: Ability, were_open: list[Option]) -> None:
    """Passes the first check that this ability is a way through. Using it may have closed that check."""
    challenges = [option for option in were_open if isinstance(option, Challenge)]
    for option in challenges:
        fitting = (fit.text for fit in option.workings if not fit.misses(ability.words))
        told = option.abilities.get(ability.id, next(fitting, None))
        if told is not None:
            _follow(
                referee,
                who,
                option,
                Result(text=told or option.success.text, effects=option.success.effects),
                done=True,
            )
            return
    if ability.words and (hint := _near_miss(referee, ability, challenges)):
        referee.note(Told(voice="note", text=hint))


def _near_miss(situation: Situation, ability: Ability, challenges: list[Challenge]) -> str | None:
    """For a working of the right kind, on the right stuff, that is too small or too short."""
    weaving = situation.system.powers.weaving
    assert weaving is not None
    for option in challenges:
        for fit in option.workings:
            missed = [weaving.aspect[name] for name in fit.misses(ability.words)]
            if not any(aspect.id in (weaving.form, weaving.element) for aspect in missed):
                wanted = listed([f"{each.name}: {each.word[fit.words[each.id][0]].name}" for each in missed])
                return f"That is the right idea for “{option.label}”, but it takes {wanted}."
    return None


def wander(referee: Referee, command: Wander) -> None:
    _check_peace(referee, command.who)
    if referee.adventure is not None and not referee.state.story.ended:
        raise Refused("not_open", "until the adventure ends, the way on is through its own scenes")
    referee.open("story", command.title, command.who)
    scenes.arrive(referee, command.who, None, command.title, safe=command.safe, ending=False)


def _follow(referee: Referee, who: str, option: Option, result: Result, *, done: bool, given: Given = NOTHING) -> None:
    key = _key(referee, option)
    if done:
        referee.change_story(done=(*referee.state.story.done, key))
    if result.text:
        referee.note(Told(voice="story", text=result.text))
    land(referee, result.effects, Cause(who, option.label, key, given, foe=faced(referee, who)))


def _key(situation: Situation, option: Option) -> str:
    return f"scene {situation.state.story.scene} option {option.id}"


def _check_peace(referee: Referee, who: str) -> None:
    if referee.fight_of(who) is not None:
        raise Refused("in_fight", "that has to wait until the fight is over")
