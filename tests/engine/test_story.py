import pytest

from rulebard.engine.commands import Blow, Choose, Harm, StartFight, TakeRest, Use, Wait, Wander
from rulebard.engine.story.options import open_options
from support import Table, adventure, changed, classic, oath

LONG, SHORT = TakeRest(who="a", rest="long"), TakeRest(who="a", rest="short")


def worn_wizard(**cast):
    return Table(classic(), a={"class": "wizard", "level": 4, "tracks": {"hp": 3, "slot_1": 0}}, **cast)


def options(table, who):
    return [option.id for option in open_options(table.situation, who)]


def test_a_short_rest_takes_an_hour_and_spends_only_the_hit_dice_it_needs():
    table = worn_wizard()
    table.do(SHORT, d6=6)
    assert [table.read(f"a.{name}") for name in ("hp", "hit_dice", "slot_1")] == [18, 1, 0]
    assert table.state.clock == 3600


def test_a_long_rest_refills_once_a_day():
    table = worn_wizard()
    table.do(SHORT, d6=1)
    table.do(LONG)
    assert [table.read(f"a.{name}") for name in ("hp", "hit_dice", "slot_1")] == [18, 2, 4]
    assert table.refusal(LONG) == "a long rest can be taken once every 24 hours, and the next is 16 hours away"
    table.do(Wait(who="a", duration="16 hours"))
    assert table.do(LONG)


def test_there_is_no_rest_in_a_fight_or_an_unsafe_scene():
    table = worn_wizard(ogre={"creature": "ogre"})
    table.do(Wander(who="a", title="The lair", safe=False))
    assert table.refusal(SHORT) == "this place is not safe enough to rest in"
    table.do(Wander(who="a", title="The inn", safe=True))
    table.do(StartFight(order=("a", "ogre")))
    assert table.refusal(SHORT) == "there is no resting in a fight"


def test_a_fallen_hero_can_wait_to_come_round():
    table = worn_wizard()
    table.do(Harm(targets=("a",), blows=(Blow(amount=10),)))
    assert table.refusal(SHORT) == "a is unconscious and cannot act"
    table.do(Wait(who="a"))
    assert (table.read("a.hp"), table.read("a.condition.unconscious"), table.state.clock) == (1, 0, 7200)


def test_a_rule_card_answers_what_happens_in_a_ruling_of_its_own():
    table = Table(oath(), a={"knows": ["blood_strike"]}, b={})
    assert len(table.use("a", "blood_strike", "b", d6=6, d8=1)) == 1
    _, card = table.use("a", "blood_strike", "b", d6=6, d8=1)
    assert (card.kind, card.title) == ("card", "The debt is called")
    assert (table.read("a.hp"), table.read("a.blood_debt")) == (9, 0)


def test_cards_that_set_each_other_off_for_ever_are_refused():
    echo = {"id": "echo", "name": "Echo", "on": "damaged", "effects": [{"kind": "damage", "amount": 1}]}
    table = Table(changed(oath(), lambda world: world["cards"].append(echo)), a={})
    assert "Echo keeps setting off rules" in table.refusal(Harm(targets=("a",), blows=(Blow(amount=1),)))


def test_a_topic_is_taken_once_and_closes_when_its_person_falls():
    table = adventure("wizard", "ask_pay")
    assert table.read("wizard.carries.potion_of_healing") == 2
    assert "not possible here" in table.refusal(Choose(who="wizard", option="ask_pay"))
    assert "ask_bell" in options(table, "wizard")
    table.do(Harm(targets=("hesper",), blows=(Blow(amount=99),)))
    assert "ask_bell" not in options(table, "wizard")


def test_someone_left_in_another_scene_is_out_of_reach():
    table = adventure("wizard", "board", "land")
    assert table.refusal(Use(who="wizard", ability="fire_bolt", targets=("hesper",))) == "Hesper Crake is not here"


def test_an_ability_can_pass_a_scenes_check():
    table = adventure("wizard", "board", "land")
    assert "climb_steps" not in options(table, "wizard")
    table.use("wizard", "misty_step")
    assert "climb_steps" in options(table, "wizard")


@pytest.mark.parametrize(("save", "passed"), [(1, 1), (20, 0)])
def test_but_only_if_it_takes_hold(save, passed):
    path = "board land wait_crab climb_steps to_bank feel_way to_mill to_causeway go_under to_porch"
    table = adventure("cleric", *path.split())
    table.use("cleric", "turn_undead", "ganger", d20=save)
    assert table.read("cleric.flag.ganger_passed") == passed


def test_nobody_wanders_off_the_map_before_the_ending():
    assert "until the adventure ends" in adventure("rogue").refusal(Wander(who="rogue", title="Home", safe=True))
