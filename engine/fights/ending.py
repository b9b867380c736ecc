"""How a fight ends: won, escaped or lost; and the ways on after a defeat."""

from collections.abc import Sequence
from typing import Literal

from ..abilities.stakes import Stakes, follow_through, roll_at_stake
from ..abilities.use import use
from ..apply import Cause, land
from ..checks.roll import Trial
from ..commands import CallOff, Flee, GoOn, Surrender
from ..effects import conditions
from ..effects.clock import expire, refill_uses
from ..field import actions, ground
from ..field.party import new_hero_id, new_hero_name
from ..referee import Event, Referee
from ..rules.base import PASSED
from ..rules.fighting import Way
from ..rulings import Refused, Told
from ..sheet.build import build_actor
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Fight
from ..story.cards import settle
from ..story.rests import until_able

MAX_ROUNDS = 100  # then neither side can finish the other, and they part

Ending = Literal["won", "escaped", "lost"]
_TITLES = {"won": "The fight is won", "escaped": "The fight is broken off", "lost": "The fight is lost"}


def conclude(referee: Referee) -> None:
    """Ends each fight that is decided, with no word from anyone."""
    for fight in referee.state.conflicts:
        ending = None if fight.contest else _ending(referee, fight)
        if ending is not None:
            end(referee, fight, ending)
    heroes = [actor.id for actor in referee.state.actors.values() if actor.is_hero]
    if heroes and not referee.heroes() and referee.state.story.defeat is None:
        referee.change_story(defeat="fallen")


def walk_out(referee: Referee, who: str) -> None:
    """With every foe asleep or held, the party can simply leave off fighting."""
    fight = referee.fight_of(who)
    if fight is not None and referee.is_unopposed(who):
        end(referee, fight, "won")


def flee(referee: Referee, command: Flee) -> None:
    who, escape = command.who, referee.system.fights.escape
    actions.check_turn(referee, who)
    sheet = referee.able(who)
    if referee.is_unopposed(who):
        walk_out(referee, who)
        return
    if referee.system.fights.speed is not None and sheet.read(referee.system.fights.speed) <= 0:
        raise Refused("held_fast", f"{sheet.actor.name} is held fast, and cannot run")
    actions.spend_main_action(referee, who)
    referee.open("check", "Escape", who, subject="flee")
    if escape is not None:
        check = referee.system.check[max(escape.checks, key=sheet.read)]
        engaged = {"engaged": len(ground.engaged_with(referee, who))}
        against = None if escape.against is None else sheet.whole(escape.against, engaged)
        stat = check.stat or max(check.stats, key=sheet.read, default=None)
        trial = Trial(who, check, stat, against, "escape", by_hand=command.by_hand)
        made, given = roll_at_stake(use, referee, trial, Stakes(hasty=command.hasty))
        referee.amend(outcome=made.outcome, word=made.word, total=made.total)
        follow_through(referee, trial, made, given, None, risky=referee.system.fights.rhythm == "consequences")
        if made.outcome not in PASSED:
            referee.note(Told(voice="show", text="The way out is cut off, and the fight goes on."))
            return
    referee.change_actor(who, out="fled")


def call_off(referee: Referee, command: CallOff) -> None:
    fight = referee.fight_of(command.who)
    if fight is None:
        raise Refused("no_fight", "there is no fight to end")
    end(referee, fight, "escaped")


def surrender(referee: Referee, command: Surrender) -> None:
    actions.check_turn(referee, command.who)
    referee.able(command.who)
    referee.open("fight", "Surrender", command.who, subject="surrender")
    referee.change_actor(command.who, out="yielded")


def ways_on(situation: Situation, who: str) -> list[Way]:
    """A scene's own ways take the place of the system's, except for bringing in a new hero."""
    usual, own = situation.system.fights.ways, situation.scene.ways if situation.scene else ()
    sheet, ways = situation.sheet(who), (*own, *(way for way in usual if way.new_hero or not own))
    # One who dies while the others win needs no defeat to be followed by a new hero.
    if situation.fight_of(who) is not None:
        return []
    if not (situation.state.story.defeat or sheet.is_gone):
        # Nor does one whom no amount of waiting will bring round.
        is_stuck = sheet.stopped_by is not None and until_able(situation, who) is None
        return [way for way in ways if way.new_hero and is_stuck]
    others = [hero for hero in situation.heroes() if hero != who]
    # A defeat is the whole party's, so one player's new hero must not take the others' way on from them.
    if situation.state.story.defeat and others:
        living = situation.sheet(others[0]) if sheet.is_gone else sheet
        return [way for way in ways if living.holds(way.needs) and not way.new_hero] or [
            way for way in ways if way.new_hero
        ]
    return [way for way in ways if sheet.holds(way.needs) and (way.new_hero or not sheet.is_gone)]


def go_on(referee: Referee, command: GoOn) -> None:
    who = command.who
    way = next((way for way in ways_on(referee, who) if way.id == command.way), None)
    if way is None:
        raise Refused("not_open", "that is not a way on from here")
    if way.new_hero:
        who = _hand_over(referee, who, command.hero)
    elif referee.sheet(who).is_gone:
        who = referee.heroes()[0]
    referee.open("story", way.label, who, subject=way.id)
    if way.text:
        referee.note(Told(voice="story", text=way.text))
    # A defeat is the whole party's, and so is the way on: what lands on a hero lands on each.
    others = [] if way.new_hero else [hero for hero in referee.heroes() if hero != who]
    referee.change_story(defeat=None)
    for hero in others:
        own = [effect for effect in way.effects if effect.kind in ("track", "condition", "cure")]
        land(referee, own, Cause(hero, way.label, f"way {way.id}"))
    land(referee, way.effects, Cause(who, way.label, f"way {way.id}"))


def _hand_over(referee: Referee, old: str, ready: str | None) -> str:
    """The newcomer takes up what the story gave the fallen hero, and whoever followed them."""
    world, actors = referee.world, dict(referee.state.actors)
    if ready is None or ready not in world.hero:
        raise Refused("no_such_hero", "pick one of this world's ready heroes")
    new, hero = new_hero_id(referee.state, ready), world.hero[ready]
    fallen, heir = actors.pop(old), build_actor(world, new, new_hero_name(referee.state, hero.name), "party", hero)
    brought = world.hero[fallen.ready].gear if fallen.ready and fallen.ready in world.hero else ()
    found = {gear: item for gear, item in fallen.gear.items() if gear not in brought}
    actors = {name: actor.but(follows=new) if actor.follows == old else actor for name, actor in actors.items()}
    heirs = {seat: new if played == old else played for seat, played in referee.state.heirs.items()}
    heirs = heirs if old in referee.state.heirs.values() else {**heirs, old: new}
    referee.change(actors={**actors, new: heir.but(gear={**found, **heir.gear})}, heirs=heirs)
    return new


def _ending(situation: Situation, fight: Fight) -> Ending | None:
    everyone, dying = [situation.sheet(who) for who in fight.order], situation.system.fights.dying
    left = [situation.sheet(who) for who in situation.fighters(fight)]
    heroes = [sheet for sheet in everyone if sheet.actor.is_hero]

    def is_foe(sheet: Sheet) -> bool:
        return sheet.actor.side != "party"

    if any(map(is_foe, everyone)) and not any(is_foe(sheet) and sheet.is_standing for sheet in left):
        return "won"
    holding_out = any(not is_foe(sheet) and (sheet.is_standing or dying in sheet.conditions) for sheet in left)
    if heroes and not (holding_out and any(sheet.actor.is_hero for sheet in left)):
        return "escaped" if any(hero.actor.out == "fled" for hero in heroes) else "lost"
    return "escaped" if fight.round > MAX_ROUNDS else None


def end(
    referee: Referee,
    fight: Fight,
    ending: Ending,
    title: str = "",
    news: Sequence[Told] = (),
    *,
    is_defeat: bool = True,
) -> None:
    rules, sheets = referee.system.fights, [referee.sheet(who) for who in fight.order]
    heroes = [sheet.actor for sheet in sheets if sheet.actor.is_hero and not sheet.is_gone]
    referee.change(conflicts=tuple(other for other in referee.state.conflicts if other.order != fight.order))
    referee.open("fight", title or _TITLES[ending], None, subject=ending)
    for each in news:
        referee.note(each)
    if ending == "lost" and is_defeat:
        referee.change_story(defeat="yielded" if any(hero.out == "yielded" for hero in heroes) else "fallen")
    beaten = [sheet for sheet in sheets if sheet.actor.side != "party" and not sheet.actor.follows]
    if ending == "won" and rules.worth is not None:
        share = sum(sheet.read(rules.worth) for sheet in beaten) // max(len(heroes), 1)
        for hero in heroes:
            land(referee, rules.award, Cause(hero.id, "Victory", "award", {"amount": share}))
    for sheet in sheets:
        actor = sheet.actor
        refill_uses(referee, actor.id, {"fight"})
        conditions.happen(referee, Event("fight_end", actor.id, (ending,)))
        if actor.side == "party":
            referee.change_actor(actor.id, out=None)
        elif actor.out == "yielded":
            referee.change_actor(actor.id, side="neutral")
        stays = not sheet.is_gone and (actor.side == "party" or (ending == "won" and actor.out != "fled"))
        if actor.passing and not stays:
            conditions.dismiss(referee, actor.id)
    expire(referee)  # what was only waiting for its giver's turn
    settle(referee)
