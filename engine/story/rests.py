"""Resting and waiting."""

from ..apply import Cause, land
from ..commands import TakeRest, Wait
from ..effects import tracks
from ..effects.clock import pass_time, refill_uses
from ..effects.conditions import happen
from ..referee import Event, Referee, check_able
from ..rules.system import Rest
from ..rulings import Refused, Told
from ..sheet.situation import Situation
from ..words.plain import article, listed, span

MAX_REPEATS = 100


def check_rest(situation: Situation, who: str, rest: Rest) -> None:
    """Raises `Refused` unless they can take this rest here and now."""
    sheet, state = situation.sheet(who), situation.state
    if situation.fight_of(who) is not None or situation.is_contested:
        raise Refused("in_fight", "there is no resting in a fight")
    if not state.story.safe:
        raise Refused("unsafe", "this place is not safe enough to rest in")
    check_able(sheet)
    for each in map(situation.sheet, (who, *_party(situation, who))):
        for condition in (each.conditions[name][0] for name in rest.barred_by if name in each.conditions):
            raise Refused("barred", f"there is no resting while {each.actor.name} is {condition.name.lower()}")
    if left := _too_soon(situation, who, rest):
        limit = f"{article(rest.name.lower())} can be taken once every {rest.once_every}"
        raise Refused("too_soon", f"{limit}, and the next is {span(left)} away")


def take_rest(referee: Referee, command: TakeRest) -> None:
    who, rest = command.who, referee.system.rest.get(command.rest)
    if rest is None:
        known = listed(list(referee.system.rest), "or") or "none"
        raise Refused("no_such_rest", f"“{command.rest}” is not a rest here: pick {known}")
    if not command.waived or referee.fight_of(who) is not None:
        check_rest(referee, who, rest)
    party = [who, *(hero for hero in _party(referee, who) if command.waived or not _too_soon(referee, hero, rest))]
    referee.open("rest", rest.name, who, subject=rest.id, description=rest.text)
    for each in party:
        referee.change_actor(each, rested={**referee.state.actors[each].rested, rest.id: referee.state.clock})
    pass_time(referee, referee.system.seconds(rest.time))
    for each in party:
        _recover(referee, each, rest)


def _party(situation: Situation, who: str) -> list[str]:
    """The others who rest with them. A scenario's cast is no party, and each of it rests alone."""
    played = {name for name, actor in situation.state.actors.items() if actor.ready or actor.made}
    return [hero for hero in situation.heroes() if hero != who and {hero, who} <= played]


def _too_soon(situation: Situation, who: str, rest: Rest) -> int:
    """How long it is until they can have this rest again."""
    last = situation.state.actors[who].rested.get(rest.id)
    if last is None or rest.once_every is None:
        return 0
    return max(last + situation.system.seconds(rest.once_every) - situation.state.clock, 0)


def _recover(referee: Referee, who: str, rest: Rest) -> None:
    if rest.recovery:
        referee.change_actor(who, priors={})
    for track in rest.refills:
        tracks.move(referee, who, track, "=", referee.sheet(who).maximum(track) or 0)
    land(referee, rest.effects, Cause(who, rest.name, f"rest {rest.id}"))
    for _ in range(MAX_REPEATS):
        if rest.repeat is None or not referee.sheet(who).holds(rest.repeat.needs):
            break
        land(referee, rest.repeat.effects, Cause(who, rest.name, f"rest {rest.id}"))
    for actor in referee.state.actors.values():
        if actor.follows == who and referee.system.health is not None and referee.sheet(actor.id).is_standing:
            track = referee.system.health.track
            tracks.move(referee, actor.id, track, "=", referee.sheet(actor.id).maximum(track) or 0)
    back = refill_uses(referee, who, {"rest", "fight", rest.id, *rest.counts_as})
    if back:
        referee.note(Told(voice="note", text=f"Ready again: {listed(back)}."))
    happen(referee, Event("rest", who, (rest.id, *rest.counts_as)))


def until_able(situation: Situation, who: str) -> int | None:
    """How long until the next of their conditions runs out, for someone who cannot act."""
    sheet = situation.sheet(who)
    stopped = sheet.stopped_by
    ends = [held.ends_at for held in sheet.actor.conditions if stopped and held.condition == stopped.id]
    if not ends or None in ends:
        return None
    return max(end for end in ends if end is not None) - situation.state.clock


def wait(referee: Referee, command: Wait) -> None:
    if referee.fight_of(command.who) is not None:
        raise Refused("in_fight", "there is no waiting in a fight")
    seconds = referee.system.seconds(command.duration) if command.duration else until_able(referee, command.who)
    if not seconds:
        check_able(referee.sheet(command.who))
        raise Refused("how_long", "say how long to wait, as in “10 minutes”")
    referee.open("story", "Wait", command.who)
    pass_time(referee, seconds)
