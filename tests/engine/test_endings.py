"""How fights end, and how the story goes on after a defeat."""

import pytest
from fighting import FIGHTS, TO_STAITHE, ambushed, end_turn, foes, harm, knock_out, play, rolls, titles, ways

from rulebard.engine.commands import (
    Choose,
    Decree,
    Flee,
    GoOn,
    Surrender,
)
from rulebard.engine.fights.ending import ways_on
from rulebard.engine.rules.effects import GiveCondition
from support import adventure


@pytest.mark.parametrize(("creature", "side"), [("goblin", "neutral"), ("wolf", None)])
def test_a_foe_whose_nerve_fails_yields_if_it_can_think_and_else_flees(creature, side):
    table, foe = ambushed(creature, "fighter", peril="easy"), f"{creature}_1"
    harm(table, foe, table.read(f"{foe}.hp") - 1)
    assert titles(end_turn(table, "fighter", d20=1)) == ["Nerve", "The fight is won"]
    assert getattr(table.state.actors.get(foe), "side", None) == side
    assert table.read("fighter.experience") == 50


def test_a_failed_escape_takes_the_action_and_each_foe_close_by_makes_it_harder():
    table = ambushed("zombie", "fighter", peril="hard")
    end_turn(table, "fighter", d20=2)
    (check,) = rolls(table.do(Flee(who="fighter"), d20=8), "check")
    assert (check.total, check.against, table.read("fighter.fighting")) == (13, 14, 1)
    assert "already used their Action" in table.refusal(Flee(who="fighter"))


def test_the_fight_is_broken_off_once_every_hero_has_fled():
    table = ambushed("zombie", "rogue", "fighter")
    table.do(Flee(who="rogue"), d20=20)
    play(table)
    assert titles(table.do(Flee(who="fighter"), d20=20))[-1] == "The fight is broken off"
    assert (foes(table), table.state.story.defeat, table.read("rogue.experience")) == ({}, None, 0)


def test_a_hero_who_surrenders_is_taken_captive_no_worse_off():
    table = ambushed("bandit", "fighter")
    assert titles(table.do(Surrender(who="fighter"))) == ["Surrender", "The fight is lost"]
    assert (table.state.story.defeat, ways(table, "fighter")) == ("yielded", ["captured", "new_hero"])
    table.do(GoOn(who="fighter", way="captured"))
    assert (table.read("fighter.hp"), ways(table, "fighter")) == (28, [])


@pytest.mark.parametrize(
    ("way", "hp", "hours"), [("captured", (7, 6), 2), ("left_for_dead", (1, 1), 2), ("rescued", (14, 12), 8)]
)
def test_each_way_on_puts_the_whole_party_back_on_its_feet(way, hp, hours):
    table = ambushed("zombie", "rogue", "fighter")
    harm(table, "rogue", 24)
    harm(table, "fighter", 28)
    while table.state.conflicts:
        end_turn(table, table.state.conflicts[0].acting, d20=10)
    assert table.state.story.defeat == "fallen"
    table.do(GoOn(who="fighter", way=way))
    assert (table.read("fighter.hp"), table.read("rogue.hp"), table.state.clock // 3600) == (*hp, hours)
    assert not any(actor.conditions for actor in table.state.actors.values())


def test_a_new_hero_takes_up_the_story_with_the_dog_and_what_was_found():
    table = adventure("wizard", "win_dog", *TO_STAITHE, "wait_crab", "take_torch")
    harm(table, "wizard", 40)
    assert ways(table, "wizard") == ["new_hero"]
    table.do(GoOn(who="wizard", way="new_hero", hero="cleric"))
    assert (table.state.heirs, table.state.actors["mastiff_1"].follows) == ({"wizard": "cleric"}, "cleric")
    assert (table.read("cleric.carries.torch"), table.read("cleric.carries.spellbook")) == (1, 0)
    table.do(Choose(who="cleric", option="climb_steps"))
    assert table.state.story.scene == "green"


def test_a_hero_who_dies_in_a_fight_that_is_won_can_be_replaced():
    table = ambushed("orc", "fighter", "rogue", peril="easy")
    harm(table, "rogue", 48)
    assert ways(table, "rogue") == []
    harm(table, "orc_1", 15)
    assert (ways(table, "rogue"), ways(table, "fighter")) == (["new_hero"], [])
    table.do(GoOn(who="rogue", way="new_hero", hero="wizard"))
    assert table.situation.heroes() == ["fighter", "wizard"]


@pytest.mark.parametrize(
    ("scene", "way", "leads_to", "onward"),
    [
        ("staithe", "carried_in", "inn", "leave_inn"),
        ("staithe", "lie_still", "staithe", "climb_steps"),
        ("porch", "put_to_work", "nave", "ask_spades"),
        ("porch", "thrown_out", "street", "find_spade"),
    ],
)
def test_a_defeat_in_the_starter_adventure_leads_somewhere(scene, way, leads_to, onward):
    table = adventure("fighter", *FIGHTS[scene])
    knock_out(table, "fighter")
    table.do(GoOn(who="fighter", way=way))
    assert (table.state.story.scene, table.read("fighter.hp"), foes(table)["crab"]) == (leads_to, 14, 0)
    assert table.do(Choose(who="fighter", option=onward))


def test_the_crab_can_still_be_waited_out_after_running_from_it():
    table = adventure("rogue", *FIGHTS["staithe"])
    play(table, d20=1)
    table.do(Flee(who="rogue"), d20=20)
    for option in ("wait_crab", "climb_steps"):
        table.do(Choose(who="rogue", option=option))
    assert table.state.story.scene == "green"


def test_a_hero_turned_to_stone_can_be_followed_by_a_new_one():
    table = adventure("wizard")
    for duration, offered in (("1 hour", []), (None, ["new_hero"])):
        stone = GiveCondition(kind="condition", condition="petrified", duration=duration)
        table.do(Decree(on="wizard", effects=(stone,)))
        assert [way.id for way in ways_on(table.situation, "wizard")] == offered


def test_one_players_new_hero_does_not_take_the_partys_way_on():
    table = ambushed("bandit", "fighter", "rogue")
    for hero in ("fighter", "rogue"):
        table.do(Surrender(who=hero))
        play(table)
    assert (table.state.story.defeat, ways(table, "rogue")) == ("yielded", ["captured"])
