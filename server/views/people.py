"""Who is here, and the fight that they are in."""

from collections.abc import Sequence

from ...engine.field.ground import movement_left
from ...engine.record import Record
from ...engine.rules.fighting import Rhythm
from ...engine.sheet.situation import Situation
from ...engine.state import Fight, Side
from ...engine.words.rulings import health_word
from ..actions import Action, UseAction
from .sheet import view_conditions
from .terms import ability_of


class ClockView(Record):
    id: str
    name: str
    value: int
    size: int
    danger: bool = False


class PersonView(Record):
    id: str
    name: str
    description: str
    side: Side
    is_hero: bool
    health: str
    points: tuple[int, int] | None  # health and its maximum: the party's, or anyone's for the GM
    clock: ClockView | None  # how far a foe is beaten, in a system that shows that
    conditions: tuple[str, ...]
    is_down: bool
    out: str | None  # fled or yielded
    zone: str | None
    notes: str = ""  # for the storyteller and the GM alone


class ZoneView(Record):
    id: str
    name: str
    distance: int | None  # from the viewer's hero


class PhaseView(Record):
    id: str
    name: str
    who: tuple[str, ...]  # ids, in order; nobody's until the round is lined up
    is_now: bool


class FightView(Record):
    rhythm: Rhythm
    round: int
    acting: str | None
    order: tuple[PersonView, ...]
    zones: tuple[ZoneView, ...]
    unit: str
    movement: int | None  # what the viewer's hero has left of their turn
    actions: tuple[str, ...]
    gathering: str | None = None  # by phases: what the start of a round is called
    is_gathering: bool = False  # everyone is declaring, so it is nobody's turn yet
    phases: tuple[PhaseView, ...] = ()


def view_person(situation: Situation, who: str, *, secrets: bool = False) -> PersonView:
    sheet, fight, rules = situation.sheet(who), situation.fight_of(who), situation.system.health
    actor, person = sheet.actor, situation.adventure.person.get(who) if situation.adventure else None
    most = sheet.maximum(rules.track) if rules else None
    points = (actor.tracks.get(rules.track, 0), most) if rules and most else None
    as_clock = points if rules and rules.as_clock and actor.side == "foe" else None
    hurts = (
        track.name
        for track in situation.system.tracks
        if track.mods and track.starts == "empty" and not track.quiet and actor.tracks.get(track.id)
    )
    known = person or sheet.creature or situation.world.hero.get(actor.ready or "")
    return PersonView(
        id=who,
        name=actor.name,
        # A creature that the story has renamed is not described as what it was made from.
        description=known.description if known and (person or actor.name.startswith(known.name)) else actor.description,
        side=actor.side,
        is_hero=actor.is_hero,
        health=health_word(*points) if points else "unhurt",
        points=points if secrets or actor.side == "party" else None,
        clock=as_clock and ClockView(id=who, name=actor.name, value=as_clock[1] - as_clock[0], size=as_clock[1]),
        conditions=(*(condition.name for condition in view_conditions(situation, who)), *hurts),
        is_down=sheet.is_down,
        out=actor.out,
        zone=fight.places.get(who) if fight else None,
        notes=" ".join(each.notes for each in (person, sheet.creature) if each and each.notes) if secrets else "",
    )


def view_fight(situation: Situation, fight: Fight, who: str | None, *, secrets: bool) -> FightView:
    rules, by_phases = situation.system.fights, fight.rhythm == "phases"
    # By phases, what they have lasts the whole round.
    ground, acting = fight.ground, who is not None and (fight.acting == who or (by_phases and who in fight.order))
    now = None if fight.gathering else fight.phases.get(fight.acting or "")
    lined_up = [other for other in fight.order if other in situation.fighters(fight)] if by_phases else []
    far = ground.distances(fight.places[who]) if ground and who and who in fight.places else {}
    taken = fight.taken.get(who or "", ())
    # One who has fled is still listed. One whom the story has sent away is not.
    here, actors = situation.present(), situation.state.actors
    order = (other for other in fight.order if other in here or actors[other].out == "fled")
    return FightView(
        rhythm=fight.rhythm,
        round=fight.round,
        acting=fight.acting,
        order=tuple(view_person(situation, other, secrets=secrets) for other in order),
        zones=tuple(ZoneView(id=z.id, name=z.name, distance=far.get(z.id)) for z in (ground.zones if ground else ())),
        unit=situation.system.fights.unit,
        movement=movement_left(situation, who) if ground and who and acting else None,
        actions=tuple(
            a.name for a in situation.system.actions if acting and (by_phases or not a.off_turn) and a.id not in taken
        ),
        gathering=rules.gathering if by_phases else None,
        is_gathering=fight.gathering,
        phases=tuple(
            PhaseView(
                id=phase.id,
                name=phase.name,
                who=tuple(other for other in lined_up if fight.phases.get(other) == phase.id),
                is_now=phase.id == now,
            )
            for phase in (rules.phases if by_phases else ())
        ),
    )


def phase_of(situation: Situation, who: str, actions: Sequence[Action]) -> str | None:
    """The id of the phase in which they would do all that, in a fight by phases."""
    fight, rules = situation.fight_of(who), situation.system.fights
    if fight is None or fight.rhythm != "phases":
        return None
    used = (ability_of(situation.sheet(who), action) for action in actions if isinstance(action, UseAction))
    phases = [rules.phase_of(ability.complexity) for ability in used if ability]
    return max(phases, key=rules.phases.index, default=rules.phase_of(None)).id
