"""Declarations played out in rounds, heroes who come and go, and what a GM or real dice decide."""

import pytest
from fighting import ambush, ambushed, harm, in_order, party, play, rolls, titles

from rulebard.engine import State, declare, play_on
from rulebard.engine.commands import (
    Answer,
    Attempt,
    Blow,
    CallOff,
    Decree,
    EndTurn,
    Flee,
    HandRun,
    Harm,
    StartFight,
    TakeRest,
    Use,
)
from rulebard.engine.field.party import Member, new_hero_id, new_hero_name, with_party
from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.engine.state import Declaration, Deed
from rulebard.engine.words.rulings import result_text, step_text
from support import adventure


def use(who, ability, *targets, **more):
    return Use(who=who, ability=ability, targets=targets, **more)


def means(table, *commands, whole_turn=True):
    deeds = tuple(Deed(command=command, title=command.do) for command in commands)
    table.state = declare(table.state, [Declaration(who=commands[0].who, deeds=deeds, whole_turn=whole_turn)])


def answer(table, who, option=None, faces=(), **dice):
    table.state = State.model_validate_json(table.state.model_dump_json())
    ruled = play_on(table.world, table.state, LoadedDice(dice), Answer(who=who, option=option, faces=faces))
    table.state = ruled.state
    return ruled.rulings


def refusals(rulings):
    return [ruling.refusal.code for ruling in rulings if ruling.refusal]


def acting(table):
    return table.state.conflicts[0].acting


def give(table, who, condition):
    table.do(Decree.model_validate({"on": who, "effects": [{"kind": "condition", "condition": condition}]}))


def seat(table, *heroes):
    table.state = with_party(table.world, table.state, [Member(hero, hero, hero.title()) for hero in heroes])


def test_declarations_resolve_in_the_fights_order_and_are_not_paid_before():
    table = in_order(a="fighter", ogre="ogre", b="wizard")
    means(table, use("b", "magic_missile", "ogre"))
    assert (play(table), table.read("b.slot_1")) == ((), 4)
    means(table, use("a", "longsword", "ogre"))
    assert titles(play(table, d20=2)) == ["Longsword", "Greatclub", "Magic Missile"]
    assert (table.read("b.slot_1"), acting(table), table.state.declared) == (3, "a", ())


def test_a_later_declaration_replaces_one_that_waits():
    table = in_order(a="fighter", b="wizard", ogre="ogre")
    means(table, use("b", "magic_missile", "ogre"))
    means(table, use("b", "fire_bolt", "ogre"))
    means(table, EndTurn(who="a"))
    assert titles(play(table, d20=2)) == ["Fire Bolt", "Greatclub"]


def test_a_turn_played_piece_by_piece_ends_with_its_main_action():
    table = in_order(a="cleric", b="fighter", ogre="ogre")
    for command, up in ((use("a", "healing_word", "b"), "a"), (use("a", "mace", "ogre"), "b")):
        means(table, command, whole_turn=False)
        play(table)
        assert acting(table) == up


def test_a_piece_out_of_turn_is_refused_and_handed_back():
    table, blow = in_order(a="cleric", b="fighter", ogre="ogre"), use("b", "longsword", "ogre")
    means(table, blow, whole_turn=False)
    ruled = play_on(table.world, table.state, LoadedDice({}))
    assert (refusals(ruled.rulings), ruled.refused, ruled.state.declared) == (["not_their_turn"], (blow,), ())


@pytest.mark.parametrize(("spell", "refused", "hp"), [("fire_bolt", [], 51), ("magic_missile", ["target_gone"], 59)])
def test_a_blow_at_a_fallen_foe_finds_another_if_free_and_else_costs_nothing(spell, refused, hp):
    table = in_order(a="fighter", b="wizard", c="rogue", rat="giant_rat", ogre="ogre")
    means(table, use("a", "longsword", "rat"))
    means(table, use("b", spell, "rat"))
    assert refusals(play(table, d20=15, d8=8, d10=8)) == refused
    assert (table.read("ogre.hp"), table.read("b.slot_1"), acting(table)) == (hp, 4, "c")


def test_once_the_fight_is_won_a_blast_goes_unpaid_and_a_heal_still_lands():
    table = in_order(a="fighter", b="wizard", c="cleric", d="rogue", rat="giant_rat")
    harm(table, "a", 10)
    means(table, use("a", "longsword", "rat"), EndTurn(who="a"))
    means(table, use("b", "burning_hands"))
    means(table, use("c", "cure_wounds", "a"))
    means(table, Flee(who="d"))
    assert refusals(play(table, d20=15, d8=7)) == ["target_gone"]
    assert (table.read("b.slot_1"), table.read("a.hp"), table.state.declared) == (4, 28, ())


def test_a_foe_who_gave_up_is_not_struck_by_a_blow_declared_before():
    table = in_order(a="fighter", goblin="goblin", b="rogue")
    harm(table, "goblin", 6)
    means(table, use("b", "rapier", "goblin"))
    means(table, EndTurn(who="a"))
    assert titles(play(table, d20=(1, 20))) == ["Nerve", "The fight is won", "use"]
    assert table.read("goblin.hp") == 1


def test_a_helpless_hero_is_skipped_but_still_makes_death_saves():
    table = in_order(a="fighter", b="rogue", c="cleric", ogre="ogre")
    harm(table, "b", 24)
    means(table, EndTurn(who="a"))
    play(table, d20=10)
    assert (acting(table), table.read("b.death_successes")) == ("c", 1)


def test_with_everyone_helpless_the_fight_waits_for_a_player():
    table = in_order(a="fighter", ogre="ogre")
    give(table, "a", "stunned")
    assert (play(table), acting(table)) == ((), "a")


def test_a_round_stops_for_a_reaction_and_resumes_with_its_answer():
    table = in_order(ogre="ogre", a="wizard")
    means(table, use("a", "fire_bolt", "ogre"))
    assert (play(table, d20=8), len(table.state.pending), len(table.state.declared)) == ((), 1, 1)
    rulings = answer(table, "a", "yes", d20=(8, 15, 1), d10=5)
    assert titles(ruling for ruling in rulings if ruling.kind != "upkeep") == [
        "Shield", "Greatclub", "Fire Bolt", "Greatclub",
    ]  # fmt: skip
    assert (table.read("a.hp"), table.read("a.slot_1"), table.read("ogre.hp")) == (20, 3, 54)


def test_real_dice_are_asked_for_the_attack_and_then_for_its_damage():
    table = in_order(a="fighter", b="rogue", ogre="ogre")
    means(table, use("a", "longsword", "ogre", by_hand=True))
    play(table)
    assert table.state.pending[0].dice == (20,)
    answer(table, "a", faces=(20,))
    assert (table.state.pending[0].dice, table.read("ogre.hp")) == ((8, 8), 59)
    rulings = answer(table, "a", faces=(2, 7))
    assert [(roll.total, roll.real) for kind in ("attack", "amount") for roll in rolls(rulings, kind)] == [
        (25, True), (12, True),
    ]  # fmt: skip
    assert (table.read("ogre.hp"), acting(table)) == (47, "b")


@pytest.mark.parametrize(
    ("who", "given", "code"),
    [
        ("a", {"faces": (21,)}, "wrong_dice"),
        ("a", {"faces": (3, 4)}, "wrong_dice"),
        ("a", {"option": "maybe"}, "no_such_answer"),
        ("b", {}, "nothing_asked"),
    ],
)
def test_a_bad_answer_leaves_the_question_waiting(who, given, code):
    table = in_order(a="fighter", b="rogue", ogre="ogre")
    means(table, use("a", "longsword", "ogre", by_hand=True))
    play(table)
    before = table.state
    assert (refusals(answer(table, who, **given)), table.state) == ([code], before)


def test_a_newcomer_joins_a_fight_last_and_on_the_partys_ground():
    table = ambushed("zombie", "fighter")
    seat(table, "fighter", "cleric")
    (fight,) = table.state.conflicts
    assert (fight.order[-1], fight.places["cleric"], fight.acting) == ("cleric", "near", "fighter")


def test_a_hero_whom_nobody_plays_is_benched_and_comes_back_as_they_were():
    table = party("fighter", "wizard")
    table.use("wizard", "find_familiar")
    seat(table, "fighter")
    assert (set(table.state.benched), table.state.actors["owl_1"].follows) == ({"wizard"}, "fighter")
    assert (new_hero_id(table.state, "wizard"), new_hero_name(table.state, "wizard")) == ("wizard_2", "wizard 2")
    seat(table, "fighter", "wizard")
    assert (table.state.benched, table.read("wizard.slot_1")) == ({}, 3)


def test_neither_the_last_hero_nor_one_in_a_fight_is_benched():
    alone, fighting = party("fighter"), ambushed("zombie", "fighter", "rogue")
    seat(alone)
    seat(fighting, "fighter")
    assert (alone.situation.heroes(), fighting.situation.heroes()) == (["fighter"], ["fighter", "rogue"])


def test_a_decree_lands_out_of_turn_and_sets_off_the_rules():
    table = in_order(b="fighter", a="cleric", ogre="ogre")
    table.do(use("a", "bless", "b", waived=True))
    give(table, "a", "stunned")
    assert (table.read("a.condition.stunned"), table.read("b.condition.blessed")) == (1, 0)


def test_a_creature_run_by_hand_waits_until_it_is_given_back():
    table = in_order(ogre="ogre", a="fighter")
    table.do(HandRun(actor="ogre", by_hand=True))
    assert (play(table), acting(table)) == ((), "ogre")
    table.do(HandRun(actor="ogre", by_hand=False))
    assert titles(play(table, d20=1)) == ["Greatclub"]
    assert "is a hero" in table.refusal(HandRun(actor="a", by_hand=True))


def test_harm_of_an_unknown_type_is_refused():
    assert "not a damage type" in party("rogue").refusal(Harm(targets=("rogue",), blows=(Blow(amount=1, type="x"),)))


def test_a_fight_that_is_called_off_awards_nothing():
    table = ambushed("zombie", "fighter")
    table.do(CallOff(who="fighter"))
    assert (table.state.conflicts, set(table.state.actors), table.read("fighter.experience")) == ((), {"fighter"}, 0)


def test_a_waived_ability_need_not_be_known_paid_for_or_in_turn():
    table = in_order(b="rogue", a="fighter", ogre="ogre")
    table.do(use("a", "fireball", "ogre", waived=True), d20=1, d6=1)
    assert (table.read("ogre.hp"), table.state.conflicts[0].taken) == (51, {})


def test_a_waived_check_takes_no_turn_and_no_failure_bars_it():
    table, climb = in_order(a="fighter", ogre="ogre"), Attempt(who="a", check="athletics", aim="climb", waived=True)
    table.do(climb, d20=1)
    assert (table.do(climb, d20=20)[0].outcome, table.state.conflicts[0].taken) == ("success", {})


def test_a_waived_rest_can_come_too_soon():
    table, rest = party("fighter"), TakeRest(who="fighter", rest="long")
    table.do(rest)
    harm(table, "fighter", 5)
    assert table.refusal(rest)
    table.do(rest.but(waived=True))
    assert table.read("fighter.hp") == 28


def test_a_name_loses_its_capital_article_in_mid_sentence():
    table = adventure("wizard", "board", "land")
    table.do(StartFight(order=("crab", "wizard")))
    assert "it is the giant crab's turn" in table.refusal(use("wizard", "fire_bolt", "crab"))
    (ruling,) = table.do(use("wizard", "fire_bolt", "wizard", "crab", waived=True), d20=2)
    assert "It reaches 1 at most, so not the giant crab." in map(step_text, ruling.steps)


def test_a_blow_declared_at_a_distance_goes_to_a_foe_who_has_closed_in():
    table = party("fighter")
    table.do(ambush("fighter", "deadly", "goblin"), d20=(20,) + (1,) * 12)
    (fight,), (near, far, *_) = table.state.conflicts, table.situation.enemies("fighter")
    table.state = table.state.but(conflicts=(fight.but(places={**fight.places, near: fight.places["fighter"]}),))
    blow = Deed(command=Use(who="fighter", ability="longsword", targets=(far,)), title="Longsword")
    table.state = declare(table.state, [Declaration(who="fighter", deeds=(blow,), whole_turn=True)])
    assert [who.id for who in play(table)[0].targets] == [near]


def test_a_chip_does_not_add_up_what_a_party_gains():
    table = party("fighter", "cleric")
    harm(table, "fighter", 5)
    harm(table, "cleric", 9)
    assert "Hit points +5" in result_text(table.do(TakeRest(who="fighter", rest="long"))[0])
