"""A person in the GM's seat."""

import pytest
from party import OGRE_HP, Party, eventually, refusals, steps, titles

from support import connect_model, story


@pytest.fixture
def gm(party):
    return party.join("Gil", "gm")


def chips(turn):
    return [ruling["title"] for ruling in turn["rulings"] if ruling["chip"]]


def test_reviewed_narration_is_shown_only_once_the_gm_lets_it_out(party, gm, endpoint):
    connect_model(party.client)
    gm.patch("", review=True)
    endpoint.will(story("A first draft."), story("A second draft."))
    turn = party.ann.say("/use light")
    assert (turn["held"], turn["narration"], chips(turn), party.ann.awaited()) == (True, "", ["Light"], ["Gil"])
    assert (gm.last_turn()["narration"], endpoint.tools()) == ("A first draft.", {})
    assert gm.order("tell", 409, text="Too soon.")["code"] == "waiting"
    assert (gm.post("retell")["narration"], party.ann.last_turn()["narration"]) == ("A second draft.", "")
    gm.post("narration")
    assert [party.ann.last_turn()[key] for key in ("narration", "teller")] == ["A second draft.", "bard-1"]


def test_the_gm_edits_narration_and_what_waited_is_then_played(party, gm):
    gm.patch("", review=True)
    number = party.ann.say("/use light")["number"]
    party.host.declare("/use mage armor")
    assert gm.post("narration", 422, text=" ")["code"] == "empty"
    gm.post("narration", text="It gutters.", turn=number)
    assert [party.ann.get(f"turns/{number}")[key] for key in ("narration", "teller")] == ["It gutters.", "the GM"]
    eventually(lambda: titles(party.ann.last_turn()) == ["Mage Armor"])
    assert gm.post("narration", 409, text="Twice.", turn=number)["code"] == "moved_on"


@pytest.mark.parametrize("how", ["away", "left", "review off"])
def test_narration_is_not_held_for_a_gm_who_will_not_read_it(party, gm, how):
    gm.patch("", review=True)
    party.ann.say("/use light")
    {
        "away": lambda: gm.choose(away=True),
        "left": lambda: gm.delete(f"seats/{gm.number}"),
        "review off": lambda: gm.patch("", review=False),
    }[how]()
    assert party.ann.last_turn()["narration"]


def test_the_gms_own_narration_is_a_turn_that_applies_once(party, gm):
    for _ in range(2):
        gm.post("orders", order={"do": "tell", "text": "The fog parts."}, request_id="once")
    assert [party.ann.last_turn()[key] for key in ("number", "narration", "teller")] == [2, "The fog parts.", "the GM"]
    gm.post("undo")
    assert party.ann.last_turn()["number"] == 1


def test_a_called_roll_says_what_it_is_for(party, gm):
    gm.order("roll", who=["cleric"], check="athletics", aim="hold the door")
    assert party.ann.last_turn()["said"][0]["line"].endswith("roll Athletics (hold the door)")


def test_a_called_roll_is_thrown_by_each_player_in_turn(party, gm):
    turn = gm.order("roll", who=["cleric", "wizard"], check="perception", against=4)
    assert (turn["question"]["who"], party.host.post("answer", 403)["code"]) == ("Tobren Ashdown", "not_yours")
    party.ann.post("answer")
    rolls = steps(party.host.post("answer"), "roll")
    assert [(roll["who"]["id"], roll["outcome"], roll["real"]) for roll in rolls] == [
        ("cleric", "success", False),
        ("wizard", "failure", False),
    ]


def test_real_dice_count_only_where_the_host_allows_them_and_are_marked(party, gm):
    gm.order("roll", who=["cleric"], check="perception")
    assert "does not take real dice" in party.ann.post("answer", 403, faces=[17])["message"]
    party.host.patch("", real_dice=True)
    assert party.ann.last_turn()["question"]["dice"] == [20]
    assert party.ann.post("answer", 422, faces=[21])["message"] == "A d20 cannot show 21."
    assert party.ann.post("answer", 422, faces=[1, 2])["message"] == "This takes 1 die, and 2 were given."
    party.ann.post("answer", faces=[17])
    (roll,) = steps(party.host.last_turn(), "roll")
    assert (roll["total"], roll["real"]) == (20, True)
    assert "real dice" in party.host.request("GET", f"/tables/{party.id}").text.partition('id="turn-2"')[2].lower()


def effect(kind, **fields):
    return {"do": "apply", "who": ["cleric"], "effects": [{"kind": kind, **fields}]}


@pytest.mark.parametrize(
    ("order", "changed"),
    [
        (effect("damage", amount="5"), lambda state: state.actors["cleric"].tracks["hp"] == 19),
        (effect("track", track="slot_1", op="-", amount="3"), lambda s: s.actors["cleric"].tracks["slot_1"] == 1),
        (effect("condition", condition="poisoned"), lambda state: state.actors["cleric"].conditions),
        (effect("item", gear="rope"), lambda state: "rope" in state.actors["cleric"].gear),
        (effect("scene", scene="inn"), lambda state: state.story.scene == "inn"),
        ({"do": "fight", "foes": [{"creature": "wolf"}], "peril": "easy"}, lambda state: state.conflicts),
    ],
    ids=["damage", "track", "condition", "item", "scene", "fight"],
)
def test_what_the_gm_changes_is_a_chip_and_can_be_undone(party, gm, order, changed):
    party.ann.say("/look")
    before = party.state()
    gm.post("orders", order=order)
    assert chips(party.ann.last_turn()) and changed(party.state()) and not changed(before)
    gm.post("undo")
    assert party.state() == before


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({**effect("damage", amount="5"), "who": ["nobody"]}, "Nobody here has the id “nobody”."),
        (effect("condition", condition="poisond"), "“poisond”"),
        ({"do": "roll", "who": ["cleric"], "check": "juggling"}, "“juggling”"),
        ({"do": "fight", "foes": [{"creature": "snark"}], "peril": "easy"}, "There is no creature “snark”"),
        ({"do": "fight", "foes": [{"creature": "troll"}], "peril": "easy"}, "Even one Troll is more than"),
        ({"do": "fight", "foes": [{"creature": "wolf"}], "peril": "mild"}, "“mild”"),
        ({"do": "call_off"}, "There is no fight to end."),
        ({"do": "allow"}, "no refusal to overrule"),
        ({"do": "proceed"}, "not the turn of a creature that you run"),
    ],
    ids=lambda value: value["do"] if isinstance(value, dict) else "",
)
def test_an_order_that_cannot_be_carried_out_is_named_to_the_gm_alone(party, gm, order, cause):
    before = party.rows()
    assert cause in gm.post("orders", None, order=order).get("message", "")
    assert party.rows() == before


def test_calling_off_a_fight_spends_nothing_that_was_declared_for_it(party, gm):
    party.fight("wizard", "cleric", "ogre")
    party.host.declare("/use magic missile on ogre")
    turn = gm.order("call_off")
    assert (party.state().conflicts, party.host.track("slot_1"), party.host.last_turn()["number"]) == (
        (),
        4,
        turn["number"],
    )
    assert chips(turn)
    gm.post("undo")
    assert party.host.awaited() == ["Host", "Ann"]


def test_the_gm_runs_a_creature_in_its_place_in_the_round(party, gm):
    party.fight("wizard", "ogre", "cleric")
    assert chips(gm.order("hand_run", who="ogre", by_hand=True))
    party.ann.declare("/use sacred flame on ogre")
    assert (titles(party.host.say("/use fire bolt on ogre")), party.ann.awaited()[0]) == (["Fire Bolt"], "Gil")
    view = gm.get()
    attack = next(option for option in view["scene"]["options"] if "Tobren" in option["label"])
    turn = gm.post("turns", action=attack["action"], who=view["seat"]["hero"])
    assert [(r["who"]["id"], r["targets"][0]["id"]) for r in turn["rulings"]] == [
        ("ogre", "cleric"),
        ("cleric", "ogre"),
    ]
    gm.post("undo")
    assert gm.order("proceed")["rulings"][0]["who"]["id"] == "ogre"
    assert party.ann.awaited() == ["Host", "Ann"]


@pytest.mark.parametrize("how", ["away", "timer", "host"])
def test_code_runs_the_creature_of_a_gm_who_does_not_and_no_hero_loses_a_turn(party, gm, how):
    party.fight("wizard", "ogre", "cleric")
    gm.order("hand_run", who="ogre", by_hand=True)
    party.ann.declare("/use sacred flame on ogre")
    party.host.say("/end")
    {
        "away": lambda: gm.choose(away=True),
        "timer": party.run_out_the_timer,
        "host": lambda: party.host.post("resolve"),
    }[how]()
    eventually(lambda: "Sacred Flame" in titles(party.ann.last_turn()))
    (fight,) = party.state().conflicts
    assert (fight.round, fight.acting) == (2, "wizard")


def test_the_gm_plays_a_hero_in_free_play_and_in_a_round(party, gm):
    assert gm.say("/use bless", 422)["code"] == "no_such_actor"
    turn = gm.say("/use bless", who="cleric")
    assert (turn["said"][0]["by"], party.ann.track("slot_1")) == ("gm", 3)
    party.fight("wizard", "cleric", "ogre")
    gm.declare("/use guiding bolt on ogre", who="cleric")
    assert "Guiding Bolt" in titles(party.host.say("/end"))


def test_the_gm_allows_what_was_refused(party, gm):
    assert refusals(party.ann.say("/use mage armor")) == ["not_known"]
    assert (gm.get()["can_allow"], party.ann.get()["can_allow"]) == (True, False)
    assert (chips(gm.order("allow")), party.ann.track("slot_1")) == (["The GM allows it", "Mage Armor"], 4)
    gm.post("undo")
    assert party.state().actors["cleric"].conditions == ()


def test_the_gm_allows_what_a_round_refused(party, gm):
    party.fight("wizard", "cleric", "ogre")
    party.ann.declare("/use magic missile on ogre")
    view = gm.get()
    assert view["can_allow"] and "Magic Missile is not one of" in view["seats"][1]["declaration"]["notice"]
    assert (gm.order("allow", 202)["status"], gm.awaited()) == ("ready", ["Host"])
    assert chips(party.host.say("/end"))[:2] == ["The GM allows it", "Magic Missile"]
    assert party.hp("ogre") < OGRE_HP


def test_a_gm_with_no_players_yet_can_try_a_fight(server, dice):
    party = Party(server, role="gm")
    party.fight("wizard", "ogre")
    assert titles(party.host.say("/use magic missile on ogre", who="wizard"))[0] == "Magic Missile"
    assert party.join("Ann", hero="wizard").track("slot_1") == 3
