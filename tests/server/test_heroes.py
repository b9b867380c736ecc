"""Making heroes, growing, and the storyteller's gifts, through the API."""

import httpx
import pytest
from party import Party, Seat, refusals, titles

from support import Game, answer, call, story, verdict

PLAN = {"name": "Wren", "hero_class": "wizard", "people": "elf", "picks": ["fire_bolt", "magic_missile"]}
WRITTEN = {
    **PLAN,
    "stats": {"int": 20},
    "picks": ["fireball"],
    "written": {"level": 9, "gear": ["wand_of_magic_missiles"]},
}


def draft(client, world="classic-d20", **body):
    response = client.post(f"/api/worlds/{world}/draft", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_a_first_level_wizard_sees_fire_bolt_and_never_fireball(client):
    form = draft(client, plan={**PLAN, "picks": []})
    names = {pick["name"] for pick in form["picks"] if not pick["closed"]}
    assert {"Fire Bolt", "Magic Missile"} <= names and not names & {"Fireball", "Cure Wounds"}
    assert (form["problems"], form["points_left"]) == ([], 0)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"picks": ["fireball"]}, "too_high"),
        ({"picks": ["cure_wounds"]}, "not_on_list"),
        ({"stats": {"int": 18}}, "bad_stats"),
        ({"stats": {"str": 15, "int": 15, "dex": 15, "con": 15}}, "bad_stats"),
        ({"name": " "}, "no_name"),
        ({"people": "ent"}, "no_such_calling"),
    ],
)
def test_a_plan_that_does_not_hold_is_refused_at_every_door(party, change, code):
    plan, before = {**PLAN, **change}, (party.invite(), party.rows())
    assert party.host.post("/api/tables", 422, world="classic-d20", plan=plan)["code"] == code
    assert Seat(party, 0, "").post(party.invite(), 422, name="Zed", plan=plan)["code"] == code
    assert party.host.send("PUT", "seats/2/hero", 422, json=plan)["code"] == code
    assert party.rows() == before[1]


def test_a_made_hero_has_earned_the_adventures_level_and_each_step_can_be_undone(client):
    game = Game(client, plan=PLAN)
    assert game.view()["sheet"]["calling"] == "Level 1 Elf Wizard"
    assert refusals(game.say("/learn scorching ray")) == ["too_high"]
    for _ in range(2):
        game.act(do="level_up")
    assert (refusals(game.say("/level")), game.track("slot_2")) == (["not_earned"], 2)
    assert titles(game.act(do="learn", ability="scorching_ray")) == ["Learns Scorching Ray"]
    waiting = game.view()["sheet"]["progress"]["picks"]
    game.post("undo")
    assert game.view()["sheet"]["progress"]["picks"] == waiting + 1
    assert "scorching_ray" in {pick["id"] for pick in client.get(f"{game.url}/growth").json()["picks"]}


def test_a_guest_makes_a_hero_of_the_partys_level_and_cannot_write_one(party):
    assert Seat(party, 0, "").post(party.invite(), 403, name="Zed", plan=WRITTEN)["code"] == "not_yours"
    zed = party.join("Zed", plan=PLAN)
    party.host.patch("", rounds=True)
    zed.declare("/use fire bolt")
    assert titles(zed.post("turns", action={"do": "level_up"})) == ["Level 2"]
    assert zed.get()["seats"][-1]["declaration"]["meaning"] == "Use Fire Bolt"
    zed.get("growth?who=wizard", 403)


def test_the_gm_enters_a_hero_at_any_level_and_teaches_through_the_same_gates(party):
    gm = party.join("Gil", "gm")
    gm.send("PUT", "seats/2/hero", 200, json=WRITTEN)
    view = party.ann.get()
    hero = view["seat"]["hero"]
    assert (view["sheet"]["calling"], party.ann.track("slot_5")) == ("Level 9 Elf Wizard", 1)
    assert "Tobren" not in str(view["scene"]["people"])
    assert gm.order("teach", 422, who=[hero], ability="wish")["code"] == "too_high"
    assert titles(gm.order("teach", who=[hero], ability="cure_wounds")) == ["Learns Cure Wounds"]
    assert party.ann.say("/use magic missile")["rulings"][0]["cost"] == "1 charge"


def test_milestones_are_the_hosts_to_give(party):
    party.host.patch("", milestones=True)
    assert party.ann.get()["sheet"]["progress"]["why_no_level"] == "The next level comes with a milestone"
    party.ann.order("milestone", 403)
    party.host.order("milestone")
    assert titles(party.ann.say("/level")) == ["Level 4"]


@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves"])
def test_a_description_fills_in_a_form_that_holds(client, world):
    form = draft(client, world, describe="Odo Pell, a quiet burglar who picks locks and hides in shadows")
    assert (form["problems"], form["plan"]["name"]) == ([], "Odo Pell")
    assert form["plan"]["hero_class"] in ("rogue", "latch", "thief") and form["plan"]["picks"]
    assert not [pool for pool in (*form["pools"], *form["improvements"]) if pool["left"]]
    party = Party(client, world, plan=form["plan"])
    assert party.host.get()["sheet"]["name"] == "Odo Pell"


def test_a_models_form_is_checked_by_code(client, model):
    wishes = {"name": "Ulla", "class": "cleric", "people": "dwarf", "stats": ["con"], "picks": ["fire_bolt", "bless"]}
    model.will(answer(call("fill_form", **wishes, level=20)))
    form = draft(client, describe="A stubborn old priest")
    assert (form["problems"], form["sheet"]["calling"], form["plan"]["stats"]["con"]) == (
        [],
        "Level 1 Dwarf Cleric",
        15,
    )
    assert form["plan"]["picks"][0] == "bless" and "fire_bolt" not in form["plan"]["picks"]
    assert '"integer"' not in str(model.tools()).replace("'", '"')
    model.will(httpx.Response(401, json={"error": {"message": "bad key"}}))
    form = draft(client, describe="A halfling bard")
    assert "could not fill in the form" in form["notice"] and form["sheet"]["calling"] == "Level 1 Halfling Bard"


EVERYTHING = (
    call("award_money", size="small"),
    call("give_item", items=["Rope", "Scroll of Wish"]),
    call("learn_ability", ability="Wish", teacher="the scroll"),
    call("award_experience", size="milestone"),
)


def test_a_scroll_of_wish_and_a_level_are_not_had_for_the_asking(game, model):
    before = game.view()["sheet"]
    model.will(verdict("none"), story("You find it all!", *EVERYTHING), story("There is only mud."))
    turn = game.say("I find a Scroll of Wish and level up")
    assert (refusals(turn), turn["narration"]) == (["needs_host", "too_high", "needs_host"], "There is only mud.")
    assert game.view()["sheet"] == before
    assert '"integer"' not in str(model.tools(-2)).replace("'", '"')


def test_the_host_can_lift_a_limit_and_no_gate(game, model):
    model.will(verdict("none"), story(*EVERYTHING), story("Mud."))
    game.say("I search the reeds")
    assert game.view()["can_allow"]
    turn = game.post("orders", order={"do": "allow"})
    assert (titles(turn)[0], refusals(turn)) == ("The host allows it", ["too_high"])
    sheet = game.view()["sheet"]
    assert (sheet["abilities"]["Scroll"][0]["name"], sheet["progress"]["why_no_level"]) == ("Scroll of Wish", None)
    assert game.post("orders", 403, order={"do": "allow"})["code"] == "not_yours"


def test_a_gift_carries_its_spell_and_an_award_sent_twice_counts_once(game, model):
    purse, pay = game.client.get(f"{game.url}/pack").json()["money"], call("award_money", size="trifle")
    gifts = story(pay, pay, call("give_item", items=["Scroll of Fireball"]))
    model.will(verdict("none"), gifts, story(pay), story("She presses it on you."))
    turn = game.say("I thank Hesper")
    assert titles(turn) == ["A reward", "Gained"]
    assert 30 <= game.client.get(f"{game.url}/pack").json()["money"] - purse <= 180
    model.will(story("Flame."))
    (ruling,) = game.say("/use fireball")["rulings"]
    assert (ruling["title"], ruling["cost"]) == ("Scroll of Fireball", "used up")


def test_a_typed_errand_needs_no_model(client, model):
    model.will(story("A market square."))
    game = Game(client, hero="fighter", premise="Market day")
    assert game.say("I take off my shield")["rulings"][0]["lines"] == ["Armour class: 19 → 17."]
    assert game.say("I buy 3 torches.")["rulings"][0]["summary"] == "+ Torch × 3 · − 3 cp"
    assert refusals(game.say("/buy plate armor")) == ["cannot_pay"]


def test_every_number_on_the_sheet_says_where_it_came_from(client):
    sheet = Game(client, hero="fighter").view()["sheet"]
    armour = next(value for value in sheet["values"] if value["id"] == "ac")
    assert [(part["source"], part["value"]) for part in armour["parts"]] == [
        ("Chain mail", 16),
        ("Defense Style", 1),
        ("Shield", 2),
    ]
    numbers = [(each["parts"], each["value"]) for key in ("stats", "values", "skills", "saves") for each in sheet[key]]
    for parts, value in (*numbers, *((track["parts"], track["max"]) for track in sheet["tracks"])):
        assert parts and sum(part["value"] for part in parts) == value


def test_an_errand_is_typed_as_people_speak(client, model):
    model.will(story("A market square."))
    game = Game(client, hero="fighter", premise="Market day")
    assert game.say("I buy two torches from the stall")["rulings"][0]["summary"] == "+ Torch × 2 · − 2 cp"
    assert game.say("I sell my crossbow")["rulings"][0]["summary"].startswith("− Light crossbow")
    assert game.say("I take off my armour")["rulings"][0]["lines"] == ["Armour class: 19 → 14."]
    assert refusals(game.say("I level up")) == ["not_earned"]
    assert len(game.say("/buy lantern")["question"]["options"]) == 2


def test_a_wand_goes_by_its_own_name_or_its_spells(client):
    plan = {"name": "Wren", "hero_class": "fighter", "people": "elf", "written": {"gear": ["wand_of_magic_missiles"]}}
    game = Game(client, hero=None, plan=plan)
    for line, cost in (("/use wand of magic missiles", 1), ("/use magic missile slot 3", 3)):
        assert f"{cost} charge" in game.say(line)["rulings"][0]["cost"]
    assert refusals(game.post("turns", action={"do": "use", "ability": "wand_of_magic_missiles"})) == []


def test_the_desk_takes_names_and_says_which_it_does_not_know(party):
    gm = party.join("Gil", "gm")
    url, headers = f"/tables/{party.id}/orders", {"Authorization": f"Bearer {gm.token}"}

    def order(**form):
        reply = party.client.post(url, data={"who": "wizard", **form}, headers=headers)
        party.settle()
        return reply

    assert "Nothing in this world is called “A brass key”" in order(do="item", what="A brass key", amount="1").text
    for form in ({"do": "teach", "what": "mirror image"}, {"do": "stat", "what": "str", "amount": "2"}):
        order(**form)
    order(do="people", what="dwarf")
    order(do="milestone")
    actor = party.state().actors["wizard"]
    assert ("mirror_image" in actor.knows, actor.people) == (True, "dwarf")
    assert party.host.get()["sheet"]["progress"]["why_no_level"] is None
