"""Play with the built-in storyteller, through the JSON API."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support import OATH, Game


def stored_state(game):
    return game.client.app.state.house.store.reads.snapshot(game.id, last=1).state


def test_a_new_game_opens_on_its_first_scene(game):
    view = game.view()
    assert (view["title"], view["scene"]["id"], view["model"], view["can_undo"]) == (
        "The Drowned Bell",
        "landing",
        None,
        False,
    )
    assert "a bell is ringing" in view["turns"][0]["narration"]
    assert {"Fire Bolt", "Magic Missile"} <= {spell["name"] for spell in view["sheet"]["abilities"]["Spell"]}


def test_a_typed_line_is_judged_paid_and_told(game):
    turn = game.say("I cast magic missile at the fog")
    (ruling,) = turn["rulings"]
    assert (turn["status"], turn["teller"], ruling["title"], ruling["cost"]) == (
        "done",
        "built-in",
        "Magic Missile",
        "1st-level slot",
    )
    assert "force damage" in turn["narration"]
    assert game.track("slot_1") == 3


def test_a_refusal_is_shown_and_told_and_costs_nothing(game):
    before = stored_state(game)
    turn = game.say("I cast Fireball")
    assert turn["rulings"][0]["refusal"] == {
        "code": "not_known",
        "sentence": "Fireball is not one of their spells and features",
    }
    assert "Fireball is not one of" in turn["narration"]
    assert stored_state(game) == before


def test_a_line_that_matches_nothing_gets_a_nudge(game):
    assert (
        "Here you could ask about her boy, ask about the bell or board the ferry."
        in game.say("I order a pizza")["narration"]
    )


def test_every_option_is_an_action_that_can_be_sent_back(game):
    for option in game.view()["scene"]["options"]:
        turn = game.post("turns", action=option["action"])
        assert (turn["line"], turn["rulings"][0]["refusal"]) == (option["label"], None)
        game.post("undo")


def test_an_unclear_line_asks_and_pays_only_once_answered(game):
    question = game.say("talk to Hesper")["question"]
    assert game.view()["busy"] is False
    pick = next(key for key, label in question["options"].items() if label == "Ask what the job pays")
    assert "red bottle" in game.post("answer", option=pick)["narration"]
    assert game.post("answer", 409)["code"] == "nothing_asked"


def test_a_new_line_withdraws_an_unanswered_one(game):
    game.say("talk to Hesper")
    game.say("/look")
    assert [(turn["status"], turn["question"]) for turn in game.view()["turns"]] == [("done", None)] * 3


def test_throwing_ones_own_dice(client):
    game = Game(client, by_hand=True)
    turn = game.say("I cast scorching ray, then I cast light")
    assert (turn["status"], turn["question"]["prompt"]) == ("waiting", "Spell attack: 1d20 +5 against 13")
    assert game.track("slot_2") == 2
    assert game.say("/look", expect=409)["message"] == "The dice are waiting: throw them, or undo."
    assert [ruling["title"] for ruling in game.post("answer")["rulings"]] == ["Scorching Ray", "Light"]
    assert game.track("slot_2") == 1
    assert client.patch(f"{game.url}/seats/1", json={"by_hand": False}).status_code == 200
    assert game.say("/check stealth")["status"] == "done"


def test_undo_walks_back_to_the_start_and_no_further(game):
    game.say("/use magic missile")
    game.say("/use magic missile")
    assert game.post("undo", turn=3)["undone"]
    assert game.post("undo", 409, turn=3)["code"] == "moved_on"
    assert game.track("slot_1") == 3
    game.say("/undo")
    assert (game.track("slot_1"), len(game.view()["turns"])) == (4, 1)
    assert game.post("undo", 409)["code"] == "nothing_to_undo"


LINES = st.sampled_from(
    [
        "I cast magic missile at Hesper", "/use scorching ray", "/use fire bolt", "/use potion of healing",
        "/use mage armor", "/use fireball", "/check athletics", "/roll 4d6kh3", "/wait 9 hours", "/rest",
        "Board the ferry", "Listen closely to the bell", "Ask what the job pays",
    ]
)  # fmt: skip


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(LINES, min_size=3, max_size=7))
def test_undo_restores_the_exact_state_and_the_same_action_rolls_the_same_dice(client, lines):
    game, played = Game(client), []
    for line in lines:
        played.append((line, stored_state(game), game.say(line)["rulings"]))
    for line, before, rulings in reversed(played):
        game.post("undo")
        assert stored_state(game) == before
        game.say("what does fire bolt do?")
        assert game.say(line)["rulings"] == rulings
        game.post("undo")
        game.post("undo")


def test_thats_not_what_i_meant(game):
    game.say("I cast magic missile, the one with the mote of fire")
    turn = game.post("rethink")
    assert (turn["line"], game.track("slot_1")) == ("I cast magic missile, the one with the mote of fire", 4)
    options = turn["question"]["options"]
    assert "Use Magic Missile" not in options.values()
    assert "Use Magic Missile" in turn["question"]["others"].values()
    pick = next(key for key, label in options.items() if label == "Use Fire Bolt")
    assert game.post("answer", option=pick)["rulings"][0]["title"] == "Fire Bolt"
    assert len(game.view()["turns"]) == 2


def test_telling_it_again_changes_the_words_and_not_the_roll(game):
    first = game.say("/use fire bolt")
    before, again = stored_state(game), game.post("retell")
    assert again["narration"] != first["narration"]
    assert (again["rulings"], stored_state(game)) == (first["rulings"], before)


def test_one_request_id_applies_once_even_at_the_same_moment(game):
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: game.say("/use magic missile", request_id="once"), range(4)))
    assert {turn["number"] for turn in turns} == {2}
    assert game.track("slot_1") == 3


def test_a_roll_with_a_comment(game):
    (ruling,) = game.say("/roll 1d20 for the lock")["rulings"]
    assert (ruling["description"], len(ruling["steps"][0]["dice"][0]["faces"])) == ("for the lock", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x" * 2001, "That message is 2,001 characters long, and the limit is 2,000."),
        (" \n\u200b", "Write what your hero does."),
        ("/roll 1d1!", "An exploding die needs at least 2 sides, or it would never stop."),
        ("/roll", "Say what to roll, as in /roll 1d20+5."),
        ("/use magik misile", "There is no ability or weapon called “magik misile”. Did you mean Magic Missile?"),
        ("/use magic missile on the dragon", "Nobody here is called “the dragon”. Here: Hesper Crake."),
        ("/rest nap", "There is no rest called “nap”. Pick Short rest or Long rest."),
        ("/wait a while", "Say how long in minutes, hours or days, as in /wait 2 hours."),
        ("/dance", "There is no command /dance. The commands are /use,"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_opens_no_turn(game, text, message):
    assert game.say(text, expect=422)["message"].startswith(message)
    assert len(game.view()["turns"]) == 1


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"action": {"do": "harm", "targets": ["hesper"]}},
        {"action": {"do": "check", "check": "stealth", "against": 1}},
        {"action": {"do": "use", "ability": "fire_bolt", "advantage": 5}},
        {"action": {"do": "use", "ability": "fire_bolt", "who": "hesper"}},
    ],
)
def test_a_player_cannot_set_numbers_or_act_for_another(game, body):
    assert game.post("turns", 422, **body)["code"] == "bad_request"


def test_a_huge_or_broken_body_gets_a_sentence(game, client):
    assert "at most 256 KB" in game.say("x" * 300_000, expect=413)["message"]
    for body in (b"{", b'{"action": {"do": "\\ud800"}}', b'{"action": {"do": "use", "ability": "\\ud800"}}'):
        response = client.post(f"{game.url}/turns", content=body, headers={"content-type": "application/json"})
        assert (response.status_code, response.json()["code"]) == (422, "bad_request")


@pytest.mark.parametrize(
    ("new", "code"),
    [
        ({"world": "../classic-d20"}, "bad_world"),
        ({"world": str(OATH)}, "bad_world"),
        ({"world": "classic-d20", "hero": "bard"}, "no_such_hero"),
        ({"world": "classic-d20", "adventure": "other"}, "no_such_adventure"),
        ({"world": "classic-d20", "premise": "A heist"}, "needs_model"),
    ],
)
def test_a_game_that_cannot_start(client, new, code):
    assert client.post("/api/tables", json=new).json()["code"] == code
    assert client.get("/api/tables").json() == []


def test_no_secret_reaches_the_player(game, client):
    game.say("/use magic missile on hesper")
    game.say("/undo")
    game.say("Board the ferry")
    game.say("Go ashore at the village")
    turn = game.say("/use magic missile on the crab")
    assert {step["who"]["id"] for r in turn["rulings"] for step in r["steps"] if step["step"] == "track"} <= {"wizard"}
    house = client.app.state.house
    adventure = house.shelf.world("classic-d20").adventures[0]
    secrets = [
        house.store.tables()[0][0].dice_secret,
        adventure.notes[:40],
        adventure.scene["staithe"].notes[:40],
        '"flag"',
    ]
    for text in (
        json.dumps(game.view(), ensure_ascii=False),
        client.get(f"/tables/{game.id}").text,
        client.get("/api/worlds").text,
    ):
        assert not [secret for secret in secrets if secret in text]


def test_history_pages_backwards_and_a_deleted_game_is_gone(game, client):
    for _ in range(4):
        game.say("/roll d6")
    assert [turn["number"] for turn in client.get(f"{game.url}/turns?before=5&limit=2").json()["turns"]] == [3, 4]
    assert client.delete(game.url).status_code == 204
    for response in (client.get(game.url), client.delete(game.url), client.get(f"{game.url}/events")):
        assert (response.status_code, response.json()["code"]) == (404, "no_such_table")


def test_a_users_own_world_plays_and_a_game_outlives_its_files(client, home):
    (home / "worlds").mkdir()
    file = shutil.copy(OATH, home / "worlds")
    game = Game(client, world="oath", hero="sworn")
    assert game.say("/use red wave as a flood")["rulings"][0]["size"] == "A flood"
    assert game.act(do="use", ability=None, scale="crowd")["rulings"][0]["title"] == "Working"
    (home / "worlds/oath.json").write_text("{")
    broken = next(world for world in client.get("/api/worlds").json() if world["id"] == "oath")
    assert broken["problems"][0].startswith(f"{file}: line 1, column 2: not valid JSON")
    assert game.say("/use blood strike")["rulings"][0]["cost"] == "2 Blood Oath"
