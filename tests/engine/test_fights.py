"""Fights by initiative. What fits a scenario is in the world's own scenarios."""

import pytest
from fighting import HEROES, ambush, ambushed, end_turn, faces, foes, harm, in_order, party, places, play, rolls, titles

from rulebard.engine import State
from rulebard.engine.commands import (
    Ambush,
    Answer,
    EndTurn,
    Foe,
    Move,
    SetHabit,
    Use,
)


def test_code_rolls_both_of_an_owlbears_attacks():
    rulings = play(in_order(bear="owlbear", a="fighter"), d20=2)
    assert titles(rulings) == ["Beak", "Claws"]
    assert [roll.total for roll in rolls(rulings, "attack")] == [9, 9]


def test_a_paralysed_caster_frees_their_victims_at_once():
    table = in_order(a="cleric", ghoul="ghoul", thug="thug")
    table.use("a", "hold_person", "thug", d20=1)
    table.do(EndTurn(who="a"))
    assert table.read("thug.condition.paralyzed")
    rulings = table.use("ghoul", "claws", "a", d20=(19, 1, 20), d4=1)
    assert (table.read("a.condition.paralyzed"), table.read("thug.condition.paralyzed")) == (1, 0)
    assert len(rolls(rulings, "save")) == 1, "there was nothing left to make a concentration save for"


def test_when_the_last_foe_drops_code_ends_the_fight_and_awards():
    table = ambushed("orc", "fighter", "rogue", peril="easy")
    rulings = table.use("fighter", "longsword", "orc_1", d20=20, d8=8)
    assert titles(rulings) == ["Longsword", "The fight is won"]
    assert (table.state.conflicts, set(table.state.actors)) == ((), {"fighter", "rogue"})
    assert (table.read("fighter.experience"), table.read("rogue.experience")) == (50, 50)


def test_a_natural_20_doubles_neither_a_heal_nor_a_save_spell():
    table = in_order(a="cleric", ogre="ogre")
    assert faces(*rolls(table.use("a", "mace", "ogre", d20=20), "amount")) == 2
    assert faces(*rolls(table.use("a", "healing_word", "a", d20=20), "amount")) == 1
    end_turn(table, "a", d20=1)
    assert faces(*rolls(table.use("a", "guiding_bolt", "ogre", d20=20, d6=1), "amount")) == 8
    end_turn(table, "a", d20=1)
    assert faces(*rolls(table.use("a", "sacred_flame", "ogre", d20=1), "amount")) == 1


def test_the_save_after_an_attack_with_advantage_is_one_die_and_its_venom_is_not_doubled():
    table = in_order(spider="giant_spider", a="fighter")
    rulings = table.do(Use(who="spider", ability="bite", targets=("a",), advantage=1), d20=(3, 20, 1), d8=1)
    assert [faces(roll) for roll in (*rolls(rulings, "attack"), *rolls(rulings, "save"))] == [2, 1]
    assert [roll.total for roll in rolls(rulings, "amount")] == [5, 2]


@pytest.mark.parametrize(("option", "hp", "slots"), [("yes", 20, 3), ("no", 14, 4), (None, 14, 4)])
def test_a_reaction_is_asked_for_before_the_blow_lands(option, hp, slots):
    table = in_order(ogre="ogre", a="wizard")
    assert play(table, d20=8) == ()
    (question,) = table.state.pending
    assert (question.who, question.kind, table.read("a.hp")) == ("a", "reaction", 20)
    table.state = State.model_validate_json(table.state.model_dump_json())
    table.do(Answer(who="a", option=option), d20=8, d8=1)
    assert (table.read("a.hp"), table.read("a.slot_1"), table.state.conflicts[0].acting) == (hp, slots, "a")


@pytest.mark.parametrize(("habit", "hp", "slots"), [("always", 20, 3), ("never", 14, 4)])
def test_a_habit_answers_without_asking(habit, hp, slots):
    table = in_order(ogre="ogre", a="wizard")
    table.do(SetHabit(who="a", ability="shield", habit=habit))
    play(table, d20=8, d8=1)
    assert (table.state.pending, table.read("a.hp"), table.read("a.slot_1")) == ((), hp, slots)


def test_a_critical_hit_offers_no_reaction():
    table = in_order(rat="giant_rat", a="wizard")
    play(table, d20=20, d4=1)
    assert (table.state.pending, table.read("a.hp")) == ((), 16)


def test_a_melee_attack_closes_in_and_a_shot_does_not():
    table = ambushed("zombie", "rogue", "fighter")
    table.use("rogue", "shortbow", "zombie_1", d20=2)
    table.do(EndTurn(who="rogue"))
    table.use("fighter", "longsword", "zombie_1", d20=2)
    assert (places(table)["rogue"], places(table)["fighter"]) == ("near", "far")


def test_what_is_too_far_is_refused_and_costs_nothing():
    table = ambushed("zombie", "wizard")
    table.do(Move(who="wizard", zone="rear"))
    spell = Use(who="wizard", ability="burning_hands", targets=("zombie_1",))
    assert table.refusal(spell).endswith("is 50 ft away, and Burning Hands reaches 15 ft")
    assert table.read("wizard.slot_1") == 4


def test_going_beyond_their_speed_takes_the_action():
    table = ambushed("zombie", "fighter")
    table.do(Move(who="fighter", zone="rear"))
    assert "too far" in table.refusal(Move(who="fighter", zone="far"))
    assert titles(table.do(Move(who="fighter", zone="near"))) == ["Dash"]
    assert "already used their Action" in table.refusal(Use(who="fighter", ability="crossbow_light"))


@pytest.mark.parametrize(("creature", "does", "zone"), [("zombie", "Dash", "near"), ("skeleton", "Shortbow", "far")])
def test_a_creature_out_of_reach_shoots_if_it_can_and_else_runs(creature, does, zone):
    table = ambushed(creature, "fighter", peril="easy")
    table.do(Move(who="fighter", zone="rear"))
    assert titles(end_turn(table, "fighter", d20=2)) == [does]
    assert places(table)[f"{creature}_1"] == zone


@pytest.mark.parametrize(("ability", "dice"), [("fire_bolt", 2), ("dagger", 1)])
def test_shooting_beside_a_foe_has_disadvantage(ability, dice):
    table = ambushed("zombie", "wizard")
    table.do(Move(who="wizard", zone="far"))
    (attack,) = rolls(table.use("wizard", ability, "zombie_1", d20=2), "attack")
    assert (faces(attack), len(attack.disadvantage)) == (dice, dice - 1)


def test_it_has_for_a_creature_too():
    table = ambushed("skeleton", "fighter", peril="easy")
    table.do(Move(who="fighter", zone="far"))
    table.do(EndTurn(who="fighter"))
    (attack,) = rolls(table.use("skeleton_1", "shortbow", "fighter"), "attack")
    assert attack.disadvantage == ("Close Quarters",)


@pytest.mark.parametrize(("first", "blows"), [(None, 1), ("disengage", 0), ("misty_step", 0)])
def test_walking_away_draws_a_parting_blow(first, blows):
    table = ambushed("zombie", "wizard", peril="easy")
    end_turn(table, "wizard", d20=2)
    if first:
        table.use("wizard", first)
    rulings = table.do(Move(who="wizard", zone="rear"), d20=2)
    assert (len(rolls(rulings, "attack")), places(table)["wizard"]) == (blows, "rear")


def test_a_hero_dropped_by_a_parting_blow_goes_nowhere():
    table = ambushed("zombie", "rogue", peril="easy")
    end_turn(table, "rogue", d20=2)
    harm(table, "rogue", table.read("rogue.hp") - 1)
    table.do(Move(who="rogue", zone="rear"), d20=19)
    assert (places(table)["rogue"], table.read("rogue.condition.dying")) == ("near", 1)


@pytest.mark.parametrize(
    ("heroes", "peril", "kinds", "mustered"),
    [
        (1, "easy", ["goblin"], {"goblin": 1}),
        (1, "hard", ["goblin"], {"goblin": 2}),
        (4, "fair", ["goblin"], {"goblin": 6}),
        (4, "deadly", ["goblin"], {"goblin": 8}),
        (4, "hard", ["owlbear"], {"owlbear": 1}),
        (4, "hard", ["ogre", "goblin"], {"ogre": 1, "goblin": 1}),
        (1, "hard", ["troll", "wolf"], {"wolf": 2}),
    ],
)
def test_an_ambush_is_sized_to_the_party(heroes, peril, kinds, mustered):
    table = party(*HEROES[:heroes])
    table.do(ambush("wizard", peril, *kinds))
    assert foes(table) == mustered


def test_an_ambush_that_cannot_be_made_to_fit_is_refused():
    assert "even one Troll is more" in party("wizard").refusal(ambush("wizard", "deadly", "troll"))


def test_a_reskinned_creature_keeps_its_numbers():
    table = party("wizard")
    table.do(Ambush(who="wizard", foes=(Foe(creature="wolf", name="Fen hound"),), peril="easy"))
    assert (table.state.actors["wolf_1"].name, table.read("wolf_1.hp")) == ("Fen hound", 11)
