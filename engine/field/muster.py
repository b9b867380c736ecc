"""Bringing people into a fight: starting one, sizing one to the party, and summoning."""

from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice

from ..commands import Ambush, Deploy, Foe
from ..effects.conditions import happen
from ..formula import Number
from ..referee import Event, Referee
from ..rules.cast import Character, Creature
from ..rules.conflicts import Setup
from ..rules.fighting import Backup, Ground
from ..rulings import Refused, Roll, Told
from ..sheet.build import build_actor
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Fight, Side
from ..words.formulas import written
from ..words.plain import listed, mid_sentence
from .staging import contest_for

MAX_FOES = 8
MAX_DEPLOYED = 20
MAX_FOLLOWERS = 12


def start_in_order(
    referee: Referee, order: Sequence[str], ground: Ground | None = None, *, gathers: bool = False
) -> None:
    sheets = [referee.sheet(who) for who in dict.fromkeys(order)]
    if len(sheets) < 2:
        raise Refused("too_few", "a fight takes at least two")
    for sheet in sheets:
        if referee.fight_of(sheet.actor.id) is not None:
            raise Refused("in_fight", f"{sheet.actor.name} is already in a fight")
    places = {s.actor.id: ground.party if s.actor.side == "party" else ground.foes for s in sheets} if ground else {}
    rhythm = referee.system.fights.rhythm
    fight = Fight(
        order=tuple(sheet.actor.id for sheet in sheets), rhythm=rhythm, ground=ground, places=places, gathering=gathers
    )
    if rhythm == "pool":
        rivals = [sheet.actor.id for sheet in sheets if sheet.actor.side != "party"] or fight.order[1:]
        fight = fight.but(contest=contest_for(referee, Setup(), rivals, "", None))
    referee.change(conflicts=(*referee.state.conflicts, fight))
    referee.change_story(defeat=None)
    if fight.acting is not None and not gathers:
        referee.note(Told(voice="note", text=f"The order is {listed([mid_sentence(s.actor.name) for s in sheets])}."))
        happen(referee, Event("turn_start", fight.order[0]))


def provokes(situation: Situation, who: str, targets: Sequence[str]) -> bool:
    actors, people = situation.state.actors, situation.adventure.person if situation.adventure else ()
    struck = (actors[name] for name in targets if name in actors and situation.fight_of(who) is None)
    return any(actor.side == "foe" and (actor.passing or actor.id in people) for actor in struck)


def provoke(referee: Referee, who: str, targets: Sequence[str]) -> None:
    """Striking at someone hostile in a story starts a fight, of which this is the first blow."""
    if provokes(referee, who, targets):
        start_here(referee, first=who)


def start_here(referee: Referee, first: str | None = None) -> None:
    """The party against the hostile people present, by initiative. Whoever struck `first` goes first."""
    rules, scene = referee.system.fights, referee.scene
    sheets = [referee.sheet(who) for who in referee.present() if referee.fight_of(who) is None]
    party = [sheet for sheet in sheets if sheet.actor.side == "party" and not sheet.is_gone]
    foes = [sheet for sheet in sheets if sheet.actor.side == "foe" and sheet.is_standing and not sheet.actor.typical]
    if not rules.can_start or not party or not foes:
        return
    referee.open("fight", "A fight begins", None, subject="start", targets=tuple(foe.who for foe in foes))
    if scene and scene.backup and referee.heroes() and any(foe.actor.id in scene.people for foe in foes):
        foes += map(referee.sheet, _back_up(referee, scene.backup, foes))
        referee.amend(targets=tuple(foe.who for foe in foes))
    where = (scene.ground if scene else None) or rules.ground
    if rules.rhythm == "phases":  # a blow that was never declared is struck before anyone can plan
        everyone = sorted(
            (*party, *foes), key=lambda sheet: (sheet.actor.id != first, not sheet.actor.is_hero, sheet.is_down)
        )
        start_in_order(referee, [sheet.actor.id for sheet in everyone], where, gathers=first is None)
        return
    if rules.initiative is None or rules.rhythm in ("consequences", "pool"):
        start_in_order(referee, [sheet.actor.id for sheet in (*party, *foes)])
        return
    totals: dict[str, int] = {}
    for sheet in (*party, *foes):
        value, dice = rules.initiative.roll(sheet.read, referee.draw(sheet.actor.id, "initiative"))
        totals[sheet.actor.id] = total = sheet.rounded(value)
        text, label = written(referee.world, rules.initiative, sheet.read), f"{sheet.actor.name}: initiative"
        referee.note(Roll(kind="amount", who=sheet.who, label=label, formula=text, dice=dice, total=total))
    order = sorted(totals, key=lambda who: (who != first, -totals[who]))
    start_in_order(referee, order, where)


def _back_up(referee: Referee, backup: Backup, foes: Sequence[Sheet]) -> list[str]:
    value, creature = referee.system.fights.worth, referee.world.creature[backup.creature]
    here = [foe.rounded(foe.read(value)) if value else 0 for foe in foes]
    each, limit = creature.stats.get(value or "", 0), budget(referee, backup.peril)
    fitting = (n for n in range(1, MAX_FOES - len(foes) + 1) if _weigh(referee, here + [each] * n) <= limit)
    come = _spawn(referee, creature.id, backup.name or creature.name, max(fitting, default=0), "foe")
    if come and backup.text:
        referee.note(Told(voice="story", text=backup.text))
    return come


def budget(situation: Situation, peril: str) -> int:
    perils = {each.id: each for each in situation.system.fights.perils}
    if peril not in perils:
        raise Refused("no_such_peril", f"“{peril}” is not a kind of fight here: pick {listed(list(perils), 'or')}")
    return sum(situation.sheet(hero).whole(perils[peril].budget) for hero in situation.heroes())


def worth(situation: Situation, creatures: Sequence[Creature]) -> int:
    """What these weigh against the party's budget, together."""
    return _weigh(situation, [creature.stats.get(situation.system.fights.worth or "", 0) for creature in creatures])


def _weigh(situation: Situation, worths: Sequence[int]) -> int:
    return round(crowding(situation, len(worths)) * sum(worths))


def crowding(situation: Situation, count: int) -> Number:
    """What multiplies the worth of so many foes, against this party."""
    heroes = situation.heroes()
    return situation.system.fights.crowd.value(
        situation.sheet(heroes[0]).reader({"count": count, "heroes": len(heroes)})
    )


def fill(situation: Situation, kinds: Sequence[Creature], limit: int) -> list[int]:
    """Takes the kinds in turn, as many as the budget holds, and gives the place of each among them."""
    places: list[int] = []
    for place in islice(cycle(range(len(kinds))), MAX_FOES):
        if worth(situation, [kinds[each] for each in (*places, place)]) <= limit:
            places.append(place)
    return places


def _check_foes(referee: Referee, who: str, creatures: Iterable[str]) -> None:
    if referee.fight_of(who) is not None:
        raise Refused("in_fight", "there is already a fight")
    if not referee.system.fights.can_start or not referee.heroes():
        raise Refused("no_fights", "no fight can start here")
    for creature in creatures:
        if creature not in referee.world.creature:
            raise Refused("no_such_creature", f"there is no creature “{creature}”")


def deploy(referee: Referee, command: Deploy) -> None:
    roster = {creature: many for creature, many in command.creatures.items() if many}
    _check_foes(referee, command.who, roster)
    if not 0 < sum(roster.values()) <= MAX_DEPLOYED:
        raise Refused("over_limit", f"a fight starts with from 1 to {MAX_DEPLOYED} creatures")
    for creature, many in roster.items():
        _spawn(referee, creature, referee.world.creature[creature].name, many, "foe")
    start_here(referee)


def ambush(referee: Referee, command: Ambush) -> None:
    _check_foes(referee, command.who, (foe.creature for foe in command.foes))
    call_up(referee, command.foes, command.peril)
    start_here(referee)


def call_up(referee: Referee, foes: Sequence[Foe], peril: str | None) -> list[str]:
    """As many of these kinds as make it this perilous, or with no `peril`, one of each."""
    for foe in (each for each in foes if each.creature not in referee.world.creature):
        raise Refused("no_such_creature", f"there is no creature “{foe.creature}”")
    kinds, come = [referee.world.creature[foe.creature] for foe in foes], list[str]()
    places = range(len(kinds)) if peril is None else fill(referee, kinds, budget(referee, peril))
    chosen = [(kinds[place], foes[place].name.strip() or kinds[place].name) for place in places]
    if not chosen:
        names = listed([kind.name for kind in kinds], "or")
        raise Refused("too_strong", f"even one {names} is more than this party's {peril} fight")
    for creature, name in dict.fromkeys((creature.id, name) for creature, name in chosen):
        many = sum((kind.id, called) == (creature, name) for kind, called in chosen)
        come += _spawn(referee, creature, name, many, "foe")
    return come


def summon(
    referee: Referee, who: str, creature: str, name: str, many: int, leaves_at: int | None, *, held: bool
) -> None:
    """They follow `who`, and join any fight that `who` is in."""
    room = MAX_FOLLOWERS - sum(actor.follows == who for actor in referee.state.actors.values())
    side = referee.state.actors[who].side
    for new in _spawn(referee, creature, name, min(many, room), side):
        referee.change_actor(new, follows=who, leaves_at=leaves_at, held_by=who if held else None)
        referee.note(Told(voice="note", text=f"{referee.sheet(new).actor.name} joins in."))
        fight = referee.fight_of(who)
        if fight is not None:
            at = fight.turn + 1
            places = {**fight.places, new: fight.places[who]} if fight.ground else fight.places
            referee.change_fight(fight, order=(*fight.order[:at], new, *fight.order[at:]), places=places)


def _spawn(referee: Referee, creature: str, name: str, many: int, side: Side) -> list[str]:
    taken = {*referee.state.actors, *(referee.adventure.person if referee.adventure else ())}
    ids = list(islice((f"{creature}_{n}" for n in count(1) if f"{creature}_{n}" not in taken), max(many, 0)))
    for number, new in enumerate(ids, 1):
        called = name if many == 1 else f"{name} {number}"
        actor = build_actor(referee.world, new, called, side, Character(creature=creature))
        referee.change(actors={**referee.state.actors, new: actor.but(passing=True)})
    return ids
