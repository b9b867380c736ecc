"""Where people stand. A fight with no ground has no distances, and everyone is in reach."""

from ..referee import Referee
from ..rulings import Moved, Refused
from ..sheet.situation import Situation


def distance(situation: Situation, who: str, other: str) -> int:
    fight = situation.fight_of(who)
    if fight is None or fight.ground is None or other not in fight.places:
        return 0
    return fight.ground.distances(fight.places[who])[fight.places[other]]


def movement_left(situation: Situation, who: str) -> int:
    fight, sheet, speed = situation.fight_of(who), situation.sheet(who), situation.system.fights.speed
    if fight is None or speed is None:
        return 0
    return max(sheet.rounded(sheet.read(speed)) - fight.moved.get(who, 0), 0)


def engaged_with(situation: Situation, who: str) -> list[str]:
    """The enemies in their zone who are able to act."""
    fight = situation.fight_of(who)
    if fight is None or fight.ground is None:
        return []
    near = (other for other in situation.enemies(who) if fight.places[other] == fight.places[who])
    return [other for other in near if not situation.sheet(other).is_down]


def flanking(situation: Situation, who: str, target: str) -> int:
    """How many of their friends stand over the target."""
    return sum(other != who for other in engaged_with(situation, target))


def step_towards(situation: Situation, who: str, target: str, within: int, movement: int) -> str | None:
    """The nearest zone that they can get to which is `within` so far of the target, if there is one."""
    fight = situation.fight_of(who)
    assert fight is not None and fight.ground is not None
    from_them, from_target = (fight.ground.distances(fight.places[each]) for each in (who, target))
    zones = (zone for zone, far in from_them.items() if far <= movement and from_target[zone] <= within)
    return min(zones, key=from_them.__getitem__, default=None)


def walk(referee: Referee, who: str, zone: str) -> None:
    fight = referee.fight_of(who)
    assert fight is not None and fight.ground is not None
    far = fight.ground.distances(fight.places[who])[zone]
    referee.change_fight(
        fight, places={**fight.places, who: zone}, moved={**fight.moved, who: fight.moved.get(who, 0) + far}
    )
    referee.note(Moved(who=referee.sheet(who).who, zone=fight.ground.name(zone)))


def close_in(referee: Referee, who: str, targets: list[str], reach: int | None, name: str) -> None:
    """Walks them into range of the first target if they are free to, and refuses if any is still too far."""
    if reach is None:
        return
    fight, first = referee.fight_of(who), targets[0]
    if fight and fight.acting == who and distance(referee, who, first) > reach and not engaged_with(referee, who):
        zone = step_towards(referee, who, first, reach, movement_left(referee, who))
        if zone is not None:
            walk(referee, who, zone)
    for target in targets:
        far, unit = distance(referee, who, target), referee.system.fights.unit
        if far > reach:
            too_far = f"{referee.sheet(target).actor.name} is {far} {unit} away"
            raise Refused("out_of_range", f"{too_far}, and {name} reaches {reach} {unit}")
