"""Setting fights up, and reading what came of them."""

from collections import Counter
from functools import cache

from rulebard.engine import play_on
from rulebard.engine.commands import (
    Ambush,
    Begin,
    Blow,
    Decree,
    EndTurn,
    Foe,
    Harm,
    StartFight,
)
from rulebard.engine.field.party import Member, with_party
from rulebard.engine.fights.ending import ways_on
from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.engine.rulings import Roll
from rulebard.server.library import load_world
from support import ROOT, Table, classic

HEROES = ("wizard", "cleric", "fighter", "rogue")
PERILS = ("easy", "fair", "hard", "deadly")
TO_STAITHE = ("board", "land")
TO_PORCH = (*TO_STAITHE, "wait_crab", "climb_steps", "to_bank", "feel_way", "to_mill", "to_causeway", "go_under")
FIGHTS = {"staithe": (*TO_STAITHE, "fight_crab"), "porch": (*TO_PORCH, "to_porch", "fight_ganger")}


@cache
def shipped(world):
    return load_world(ROOT / "worlds" / world)


def in_scene(world, scene, *heroes, fight=False):
    """Ready heroes under their own names, put straight into a scene of the world's starter adventure."""
    table = Table(shipped(world))
    table.state = with_party(table.world, table.state, [Member(h, h, table.world.hero[h].name) for h in heroes])
    table.do(Begin(who=heroes[0], adventure=table.world.adventures[0].id))
    effects = [{"kind": "scene", "scene": scene}, *[{"kind": "fight"}] * fight]
    table.do(Decree.model_validate({"on": heroes[0], "effects": effects}))
    return table


def party(*heroes):
    return Table(classic(), **{hero: hero for hero in heroes})


def ambush(who, peril, *creatures):
    return Ambush(who=who, foes=tuple(Foe(creature=creature) for creature in creatures), peril=peril)


def ambushed(creature, *heroes, peril="fair"):
    """On the usual ground, with the heroes first in the order given."""
    table = party(*heroes)
    table.do(ambush(heroes[0], peril, creature), d20=(20, 15, 10)[: len(heroes)] + (1,) * 8)
    return table


def in_order(**cast):
    """With no ground. A name alone is a creature."""
    creatures = classic().creature
    table = Table(classic(), **{k: {"creature": v} if v in list(creatures) else v for k, v in cast.items()})
    table.do(StartFight(order=tuple(cast)))
    return table


def play(table, **dice):
    ruled = play_on(table.world, table.state, LoadedDice(dice))
    table.state = ruled.state
    return ruled.rulings


def end_turn(table, who, **dice):
    table.do(EndTurn(who=who), **dice)
    return play(table, **dice)


def harm(table, who, amount, **dice):
    return table.do(Harm(targets=(who,), blows=(Blow(amount=amount),)), **dice)


def rolls(rulings, kind):
    return [step for ruling in rulings for step in ruling.steps if isinstance(step, Roll) and step.kind == kind]


def faces(roll):
    return sum(len(thrown.faces) for thrown in roll.dice)


def titles(rulings):
    return [ruling.title for ruling in rulings]


def places(table):
    return table.state.conflicts[0].places


def foes(table):
    return Counter(actor.creature for actor in table.state.actors.values() if actor.side == "foe")


def ways(table, who):
    return [way.id for way in ways_on(table.situation, who)]


def knock_out(table, who):
    """Drops a lone hero, who then makes every death save."""
    harm(table, who, table.read(f"{who}.hp"))
    play(table, d20=10)
    while table.state.conflicts:
        end_turn(table, who, d20=10)
