"""Fights in which everyone takes a turn, in an order that is rolled once or is set afresh each round."""

from ..checks.roll import Trial, roll
from ..commands import Convene, EndTurn, Move, Proceed
from ..effects import conditions, upkeep
from ..effects.clock import expire, pass_time, refill_uses
from ..field import actions, ground
from ..referee import Event, Referee
from ..rules.base import PASSED
from ..rulings import Refused, Told
from ..sheet.situation import Situation
from ..state import Fight
from ..story.cards import settle
from . import phases, tactics
from .ending import conclude


def due(situation: Situation) -> Proceed | Convene | None:
    """The turn that code is to play next, if there is one."""
    for fight in () if situation.state.pending else situation.state.conflicts:
        who, sides = fight.acting, {situation.state.actors[who].side == "party" for who in fight.order}
        if who is not None and len(sides) == 2:
            if fight.gathering and who not in _asked(situation, fight):
                return Convene(fighter=who)
            actor = situation.state.actors[who]
            if actor.is_run_by_code or who not in situation.fighters(fight):
                return Proceed(actor=who)
    return None


def proceed(referee: Referee, command: Proceed) -> None:
    fight = actions.check_turn(referee, command.actor)
    if command.actor in referee.fighters(fight) and not command.idle:
        tactics.take_turn(referee, command.actor)
    _pass_on(referee, command.actor)


def convene(referee: Referee, command: Convene) -> None:
    fight = referee.fight_of(command.fighter)
    if fight is None or not fight.gathering:
        raise Refused("not_now", "no round is about to begin")
    phases.line_up(referee, fight, command.intents)
    _hand_to(referee, command.fighter, 0)


def end_turn(referee: Referee, command: EndTurn) -> None:
    if actions.check_turn(referee, command.who).acting is not None:
        _pass_on(referee, command.who)


def move(referee: Referee, command: Move) -> None:
    """Within their speed it is free. Twice as far takes their main action, except by phases, which allow no more."""
    who, fight = command.who, referee.fight_of(command.who)
    if fight is None or fight.rhythm != "phases":  # by phases, the round's movement can be spent at any point of it
        fight = actions.check_turn(referee, who)
    sheet, rules = referee.able(who), referee.system.fights
    ways = fight.ground.distances(fight.places[who]) if fight.ground else {}
    if fight.ground is None or not ways.get(command.zone):
        raise Refused("no_such_zone", "that is not another place in this fight")
    far, left = ways[command.zone], ground.movement_left(referee, who)
    if far > left:
        if rules.speed is None or fight.rhythm == "phases" or far > left + sheet.read(rules.speed):
            raise Refused("too_far", f"{fight.ground.name(command.zone)} is {far} {rules.unit} away, which is too far")
        actions.spend_main_action(referee, who)
    if tactics.walk_away(referee, who):
        referee.open("fight", "Move" if far <= left else "Dash", who, subject="move")
        ground.walk(referee, who, command.zone)


def _pass_on(referee: Referee, who: str) -> None:
    settle(referee)
    conclude(referee)
    if referee.fight_of(who) is None:
        return
    referee.fresh.clear()  # what lasts until a turn starts or ends is no longer new
    referee.open("upkeep", "End of turn", who)
    _save_again(referee, who)
    conditions.happen(referee, Event("turn_end", who))
    settle(referee)

    fight = referee.fight_of(who)
    assert fight is not None
    if fight.gathering:  # they went ahead without waiting for the others
        phases.line_up(referee, fight, {}, first=who)
    _hand_to(referee, who, 1 if fight.gathering else fight.turn + 1)


def _hand_to(referee: Referee, fighter: str, place: int) -> None:
    """The turn goes to the first who is still fighting, from that place in the order on."""
    referee.fresh.clear()
    fight = referee.fight_of(fighter)
    assert fight is not None
    size, fighting, by_phases = len(fight.order), referee.fighters(fight), fight.rhythm == "phases"
    onward = (n for n in range(place, place + size - 1) if fight.order[n % size] in fighting)
    rounds, turn = divmod(next(onward, place + size - 1), size)
    if rounds and by_phases:
        _gather(referee, fight)
        return
    following = fight.order[turn]
    taken = {other: used for other, used in fight.taken.items() if other != following}
    afresh = {} if by_phases else {"taken": taken, "moved": {}}  # by phases, these last the round
    referee.change_fight(fight, turn=turn, round=fight.round + rounds, **afresh)
    referee.open("upkeep", "Start of turn", following)
    if rounds:
        pass_time(referee, referee.system.clock.round_seconds)
    expire(referee, turn_of=following)
    refill_uses(referee, following, {"turn"})
    _recharge(referee, following)
    conditions.happen(referee, Event("turn_start", following))
    if not by_phases:
        upkeep.fall_due(referee, following)


def _gather(referee: Referee, fight: Fight) -> None:
    """Between rounds: reactions and movement come back, and upkeep is owed."""
    asked = _asked(referee, fight)
    turn = fight.order.index(min(asked, key=lambda who: referee.sheet(who).is_down)) if asked else 0
    referee.change_fight(fight, turn=turn, round=fight.round + 1, taken={}, moved={}, gathering=True, phases={})
    referee.open("upkeep", referee.system.fights.gathering, None)
    pass_time(referee, referee.system.clock.round_seconds)
    for who in referee.fighters(fight):
        upkeep.owe(referee, who)


def _asked(situation: Situation, fight: Fight) -> list[str]:
    """Those whose word a round waits for: the heroes, or with none of them left, whoever is run by hand."""
    played = [who for who in situation.fighters(fight) if not situation.state.actors[who].is_run_by_code]
    return [who for who in played if situation.state.actors[who].is_hero] or played


def _save_again(referee: Referee, who: str) -> None:
    for held in referee.state.actors[who].conditions:
        if held.save is not None and held in referee.state.actors[who].conditions:
            check = referee.system.check[held.save[0]]
            if roll(referee, Trial(who, check, check.stat, held.save[1], held.condition)).outcome in PASSED:
                conditions.end(referee, who, held.__eq__)


def _recharge(referee: Referee, who: str) -> None:
    sheet = referee.sheet(who)
    for name in sheet.actor.spent:
        ability = sheet.ability(name)
        test = ability.uses.recharge if ability and ability.uses else None
        if ability and test is not None and test.roll(sheet.read, referee.draw(who, f"recharge {name}"))[0]:
            spent = referee.state.actors[who].spent
            referee.change_actor(who, spent={other: count for other, count in spent.items() if other != name})
            referee.note(Told(voice="note", text=f"{sheet.actor.name} has {ability.name} ready again."))
