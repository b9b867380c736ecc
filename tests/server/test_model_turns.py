"""Turns with a model as storyteller, through the real client against a mocked endpoint."""

import json
import threading

import httpcore2
import httpx
import pytest

from support import Game, answer, call, story, verdict

TO_THE_INN = ("board", "land", "wait_crab", "climb_steps", "to_inn")
TO_AN_ENDING = [
    "board",
    "land",
    "wait_crab",
    "climb_steps",
    "to_bank",
    "feel_way",
    "to_mill",
    "to_causeway",
    "go_under",
    "to_porch",
    "porch_to_street",
    "find_spade",
    "to_porch",
    "show_spade",
    "enter_chapel",
    "ask_spades",
    "climb_tower",
    "look_clapper",
    "draw_clapper",
]


def walk(game, model, path):
    for option in path:
        model.will(story("You go on."))
        assert game.act(do="choose", option=option)["rulings"][0]["refusal"] is None
    model.requests.clear()


def titles(turn):
    return [ruling["title"] for ruling in turn["rulings"]]


def types_in(schema):
    if isinstance(schema, dict):
        yield schema.get("type")
        for value in schema.values():
            yield from types_in(value)


def test_a_plain_turn_is_two_calls_and_the_narrator_is_handed_the_result(game, model):
    model.will(verdict("magic_missile", slot="2nd"), story("Darts ", "fly."))
    turn = game.say("Darts, as strong as I can!")
    assert (turn["narration"], turn["teller"], turn["notice"]) == ("Darts fly.", "bard-1", "")
    assert (game.track("slot_1"), game.track("slot_2"), len(model.requests)) == (4, 1, 2)
    assert "check_result: Magic Missile, costing 2nd-level slot" in model.prompt()
    assert "Darts, as strong as I can!" in model.prompt(0) and "Darts, as strong as I can!" in model.prompt(1)
    assert model.headers[0]["authorization"] == "Bearer sk-secret-key"
    assert not {"integer", "number"} & set(types_in({**model.tools(0), **model.tools(1)}))


def test_the_judge_chooses_only_from_this_heros_sheet_and_this_scene(game, model):
    model.will(verdict("none"), story("She waits."))
    game.say("Hello")
    properties = model.tools(0)["read_action"]["properties"]
    assert {"none", "other_power", "unclear", "fire_bolt", "dagger", "check_stealth", "scene_board"} <= set(
        properties["action"]["enum"]
    )
    assert "fireball" not in properties["action"]["enum"]
    assert properties["targets"]["items"]["enum"] == ["wizard", "hesper", "someone_else", "several_others"]


def test_a_button_skips_the_judge_and_a_free_roll_needs_no_model(game, model):
    model.will(story("Light blooms."))
    game.act(do="use", ability="light")
    game.say("/roll d6")
    assert len(model.requests) == 1


def test_two_actions_in_a_line(game, model):
    model.will(verdict("mage_armor", then="dagger", then_targets=["hesper"]), story("Oh dear."))
    assert titles(game.say("Armour up, then my dagger at Hesper"))[:2] == ["Mage Armor", "Dagger"]


def test_a_number_from_the_judge_is_ignored_and_its_prose_never_shown(game, model):
    read = call(action="check_athletics", difficulty="nearly_impossible", risk="delay", modifier=99, dc=1)
    model.will(answer(read, text="You leap it easily!"), story("You fall short."))
    turn = game.say("I leap the mere")
    roll = turn["rulings"][0]["steps"][0]
    assert (roll["against"], roll["modifiers"][0]["value"], roll["outcome"]) == (30, -1, "failure")
    assert "easily" not in json.dumps(game.view())
    assert "The attempt eats up time" in model.prompt()


def test_a_failed_check_stands_when_tried_in_other_words(game, model):
    model.will(verdict("check_athletics", difficulty="nearly_impossible", risk="noticed"), story("No."))
    game.say("I leap the mere")
    model.will(verdict("check_athletics", difficulty="easy", retry="failed_a"), story("Still no."))
    assert game.say("I jump over it")["rulings"][0]["refusal"]["code"] == "failure_stands"


def test_a_power_they_lack_is_refused_and_the_narrator_told_why(game, model):
    model.will(verdict("other_power"), story("Nothing comes."))
    assert game.say("I cast fireball")["rulings"][0]["refusal"]["sentence"].startswith("Fireball is not one")
    assert "Fireball is refused: Fireball is not one of their spells and features" in model.prompt()
    assert model.tools() == {}


def test_a_greeting_goes_on_whomever_the_model_names(game, model):
    model.will(verdict("none", targets=["the king"]), story("She nods."))
    assert game.say("Good evening")["narration"] == "She nods."


def test_an_unclear_line_asks(game, model):
    model.will(verdict("unclear"))
    turn = game.say("I burn it")
    assert (turn["status"], turn["notice"], game.track("slot_1")) == ("waiting", "", 4)
    model.will(story("Flames."))
    pick = next(key for key, label in turn["question"]["options"].items() if label == "Use Burning Hands")
    assert game.post("answer", option=pick)["narration"] == "Flames."


@pytest.mark.parametrize(
    "reply",
    [
        answer(
            text='<tool_call>[{"name": "read_action", "arguments": {"action": "mage_armor"}}]</tool_call>',
            finish="stop",
        ),
        answer(text='{"action": "mage_armor"}', finish="stop"),
        answer({"function": {"name": "read_action", "arguments": {"action": "mage_armor", "slot": None}}}),
        answer(call(action="mage_armor"), call(action="mage_armor")),
    ],
    ids=["call as text", "bare JSON", "arguments as an object", "sent twice"],
)
def test_a_call_in_an_odd_shape_runs_once(game, model, reply):
    model.will(reply, story("It shimmers."))
    assert game.say("Armour!")["narration"] == "It shimmers."
    assert game.track("slot_1") == 3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda: answer({"function": {"name": "read_action", "arguments": "{"}}), "its arguments were cut short"),
        (lambda: answer(call(action="magic_missile"), finish="length"), "the limit of 1024 tokens"),
        (lambda: verdict("meteor_swarm"), "“meteor_swarm” is not one of the choices for action"),
        (lambda: verdict("magic_missile", targets=["dragon"]), "“dragon” is not one of the choices for targets"),
        (lambda: answer(text="Once upon a time", finish="stop"), "it did not call the tool"),
    ],
)
def test_nonsense_gets_one_more_try_and_then_a_sentence_and_buttons(game, model, reply, cause):
    model.will(reply(), reply())
    turn = game.say("I cast magic missile")
    assert cause in turn["notice"]
    assert (turn["line"], turn["status"], game.track("slot_1")) == ("I cast magic missile", "waiting", 4)
    assert turn["question"]["options"]["1"] == "Use Magic Missile"


def test_a_server_without_tools_is_asked_for_json_and_then_for_plain_prose(game, model):
    def no_tools():
        return httpx.Response(400, json={"error": {"message": "tools are not supported"}})

    model.will(no_tools(), answer(text='{"action": "light"}', finish="stop"), no_tools(), story("It glows."))
    assert game.say("Light, please")["narration"] == "It glows."
    assert model.requests[1]["response_format"]["type"] == "json_schema"
    assert model.tools(3) == {}


@pytest.mark.parametrize(("outages", "has_tools"), [(1, True), (2, False)])
def test_a_failure_with_no_cause_costs_the_narrator_its_tools_only_the_second_time(game, model, outages, has_tools):
    for number in range(outages):
        failures = (httpx.Response(500, json={"error": "Oops"}, headers={"retry-after": "0"}) for _ in range(2))
        model.will(*failures, story(f"Mist {number}."))
        assert game.say("/look")["narration"] == f"Mist {number}."
    model.will(story("It clears."))
    assert game.say("/look")["narration"] == "It clears." and bool(model.tools()) == has_tools


NO_RETRY = {"x-should-retry": "false"}


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([httpcore2.ConnectError("refused")] * 2, "could not reach model.test"),
        ([httpcore2.ReadTimeout("slow")] * 2, "did not answer within 120 seconds"),
        (
            [httpx.Response(401, json={"error": {"message": "Bad key sk-secret-key"}})],
            "did not accept the API key (HTTP 401: Bad key …)",
        ),
        ([httpx.Response(404, text="Not Found")], "has no model “bard-1”"),
        ([httpx.Response(429, json={"error": {"message": "quota"}}, headers=NO_RETRY)], "rate limit or quota"),
        ([httpx.Response(200, html="<h1>Welcome to nginx</h1>")], "did not answer as a Chat Completions endpoint does"),
        ([httpx.Response(200, json={"error": {"message": "overloaded"}})], "reported an error: overloaded"),
        ([httpx.Response(200, json={"choices": []})], "no message in it"),
    ],
)
def test_a_dead_model_is_named_and_the_built_in_storyteller_takes_the_turn(game, model, replies, cause):
    model.will(*replies)
    turn = game.say("I cast magic missile")
    assert cause in turn["notice"]
    assert (turn["status"], turn["teller"], game.track("slot_1")) == ("done", "built-in", 3)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda: story("The darts", finish=None), "broke off before its end"),
        (lambda: story(" "), "wrote no story"),
        (lambda: story("<think>Hmm, the secret is", finish="length"), "within the limit of 1024 tokens"),
        (lambda: story(*["on and on " * 100] * 30), "wrote no story"),
        (lambda: story("<think>", *["on and on " * 100] * 30), "went on past 20,000 characters"),
        (
            lambda: httpx.Response(
                200, headers={"content-type": "text/event-stream"}, text='data: {"error": {"message": "gone"}}\n\n'
            ),
            "gone",
        ),
    ],
)
def test_if_narration_fails_the_turn_stands_and_can_be_told_again(game, model, reply, cause):
    model.will(reply())
    turn = game.say("/use magic missile")
    assert cause in turn["notice"] and "force damage" in turn["narration"]
    model.will(story("Three darts fly."))
    again = game.post("retell")
    assert (again["narration"], again["notice"], again["rulings"]) == ("Three darts fly.", "", turn["rulings"])
    assert (model.tools(), game.track("slot_1")) == ({}, 3)


def test_a_failed_retelling_keeps_the_first(game, model):
    model.will(story("It glows."), story("It gl", finish=None))
    game.say("/use light")
    assert game.post("retell")["narration"] == "It glows."


def test_narration_cut_by_the_limit_ends_on_a_full_sentence(game, model):
    model.will(story("<think>plan</think>It glows. “Pretty.” She then", finish="length"))
    assert game.say("/use light")["narration"] == "It glows. “Pretty.”"


def test_the_narrator_moves_the_scene_through_the_engine_and_one_undo_takes_it_all_back(game, model):
    model.will(verdict("none"), story("You step aboard.", call("move_scene", exit="board")), story("The fog closes."))
    turn = game.say("Right, let us be off")
    assert (turn["narration"], turn["arrived"]["title"]) == (
        "You step aboard.\n\nThe fog closes.",
        "Over the Drowned Fields",
    )
    assert "The landing is gone in three strokes" in model.prompt()
    assert "Do not call now: move_scene" in model.prompt()
    game.post("undo")
    assert game.view()["scene"]["id"] == "landing"


def test_a_rest_that_the_narrator_calls_twice_is_taken_once(game, model):
    walk(game, model, TO_THE_INN)
    model.will(story("Darts."))
    game.say("/use magic missile")
    model.will(verdict("none"), story(call("rest", kind="long"), call("rest", kind="short")), story("Morning."))
    assert titles(game.say("I turn in for the night")) == ["Long rest", "The bell rings on"]
    assert game.track("slot_1") == 4


def test_a_refused_tool_is_shown_and_the_prose_that_claimed_it_is_dropped(game, model):
    model.will(verdict("none"), story("You sleep soundly.", call("rest", kind="long")), story("No sleep comes."))
    turn = game.say("I sleep on the planks")
    assert (turn["narration"], turn["rulings"][0]["refusal"]["code"]) == ("No sleep comes.", "unsafe")


@pytest.mark.parametrize("bad", [call("move_scene", exit="belfry"), call("give_gold", amount=999), call("rest")])
def test_an_invented_tool_call_changes_nothing(game, model, bad):
    model.will(verdict("none"), story(bad), story("She waits."))
    turn = game.say("Hurry")
    assert (turn["rulings"], turn["narration"], model.tools()) == ([], "She waits.", {})


def test_a_turn_takes_four_calls_at_most(game, model):
    model.will(
        verdict("nonsense"),
        verdict("none"),
        story(call("move_scene", exit="board")),
        story("Off.", call("rest", kind="long")),
    )
    assert titles(game.say("Go")) == ["Board the ferry"]
    assert (len(model.requests), model.tools()) == (4, {})


def test_the_narrator_cannot_pick_the_ending(game, model):
    walk(game, model, TO_AN_ENDING[:-1])
    model.will(verdict("none"), story("The bell waits."))
    game.say("Hm")
    assert "draw_clapper" not in json.dumps(model.tools())


def test_a_story_goes_on_past_its_ending(game, model):
    walk(game, model, TO_AN_ENDING)
    assert game.view()["scene"]["ended"]
    model.will(verdict("none"), story(call("move_scene", place="The coast road", safety="unsafe")), story("Gulls."))
    game.say("I walk to the sea")
    assert [game.view()["scene"][key] for key in ("id", "title", "safe")] == [None, "The coast road", False]


def test_a_game_from_a_premise(client, model):
    model.will(story(call("move_scene", place="The dark lighthouse", safety="safe")), story("The lamp is out."))
    view = Game(client, premise="A lighthouse has gone dark. {{ 7 * 7 }}").view()
    assert (view["scene"]["title"], view["turns"][0]["narration"]) == ("The dark lighthouse", "The lamp is out.")
    assert "gone dark. {{ 7 * 7 }}" in model.prompt()


def test_chips_are_stored_before_any_prose_and_undo_drops_a_late_narration(game, model):
    go = threading.Event()
    model.will(story("Darts", go, " fly."))
    game.say("/use magic missile", wait=False)
    turn = game.until(lambda turn: turn["narration"] == "Darts")
    assert (turn["status"], titles(turn), game.track("slot_1")) == ("narrating", ["Magic Missile"], 3)
    assert game.say("/look", expect=409)["code"] == "busy"
    game.post("undo")
    go.set()
    assert game.say("/roll d4")["number"] == 3
    assert ([turn["number"] for turn in game.view()["turns"]], game.track("slot_1")) == ([1, 3], 4)


def test_the_prompt_starts_the_same_from_turn_to_turn_and_stays_bounded(game, model):
    for turn in range(18):
        model.will(story(" ".join(f"Wisp {turn + 10}{n} of the fog rolls by." for n in range(3))))
        game.say("/look")
    assert model.requests[0]["messages"][0] == model.requests[-1]["messages"][0]
    assert len(model.prompt()) == len(model.prompt(-6)) < 12_000


def test_fields_that_a_small_model_fills_in_for_no_reason_cost_nothing(game, model):
    filled = {"slot": "2nd", "targets": ["hesper"], "then": "magic_missile", "then_targets": ["wizard"]}
    model.will(verdict("mage_armor", **filled), story("It shimmers."))
    (ruling,) = game.say("I cast mage armor before we set off")["rulings"]
    assert (ruling["cost"], ruling["targets"][0]["id"]) == ("1st-level slot", "wizard")


def test_nobody_is_struck_on_the_judges_guess(game, model):
    model.will(verdict("fire_bolt", targets=["wizard"]), story("It flies."))
    assert game.say("I shoot fire at the fog")["rulings"][0]["targets"][0]["name"] == "A typical foe"
    model.will(verdict("fire_bolt", targets=["hesper"]))
    options = game.say("I shoot fire at the fog")["question"]["options"]
    assert options == {"1": "Something else", "2": "Hesper Crake"}, "the default harms nobody"


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("Can I cast sleep on water?", "sleep"),
        ("I cast mage armor", "magic_missile"),
        ("I cast mage armor", "none"),
        ("I climb into the boat", "other_power"),
        ("Three glowing darts fly from my hand", "none"),
    ],
)
def test_a_read_that_the_lines_own_wording_is_against_is_asked_about(game, model, line, read):
    model.will(verdict(read))
    assert (game.say(line)["status"], game.track("slot_1")) == ("waiting", 4)


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("I cast Light on my staff", "burning_hands"),
        ("Could Magic Missile hit something in this fog?", "magic_missile"),
    ],
)
def test_a_misread_does_not_pass_as_a_question_of_whom(game, model, line, read):
    model.will(verdict(read, targets=["hesper"]))
    assert game.say(line)["question"]["prompt"] == "What do you mean to do?"


def test_a_question_of_whom_names_what_an_answer_will_pay_for(game, model):
    model.will(verdict("burning_hands", targets=["hesper"]))
    assert game.say("I cast Burning Hands")["question"]["prompt"] == "Burning Hands: at whom?"


def test_the_narrator_is_given_the_rule_that_a_line_asks_about(game, model):
    model.will(verdict("none"), story("About a minute."))
    game.say("How long does Sleep last?")
    assert "for 1 minute" in model.prompt()


def test_the_sheet_is_not_copied_from_the_prompt_into_the_story(game, model):
    model.will(story("Mist."))
    game.say("/look")
    sheet = next(line for line in model.requests[-1]["messages"][-1]["content"].splitlines() if "'s sheet: " in line)
    model.will(story(f"{sheet} Rain falls."))
    assert game.say("/look")["narration"] == "Rain falls."


def test_a_power_they_lack_is_not_swapped_for_one_they_have(game, model):
    model.will(verdict("burning_hands"), story("Nothing comes."))
    assert game.say("I cast Fireball")["rulings"][0]["refusal"]["code"] == "not_known"


def test_a_question_that_the_adventure_answers_is_not_left_to_the_narrator(game, model):
    model.will(verdict("none"), story("She tells you."))
    assert titles(game.say("What happened to your son?")) == ["Ask about her boy"]
    assert "I tied his ankle to the bed" in model.prompt()


def test_a_narrator_that_goes_round_in_circles_is_cut_off(game, model):
    old, new = (
        "A flat ferry comes out of the fog, much too fast, and hits the landing. ",
        "The light steadies in your hand. ",
    )
    model.will(story(old, new, new, new, new, threading.Event()))
    turn = game.say("/use light")
    assert (turn["narration"], turn["notice"]) == (new.strip(), "")
