"""The narrator's tools, its style, and a person's say in the telling."""

import json
import threading

import pytest
from party import Party, refusals, titles

from support import Game, call, connect_model, story, verdict


def tell(game, model, *replies):
    model.will(*replies)
    return game.say("/look")


def people(game):
    return {person["name"]: person["description"] for person in game.view()["scene"]["people"]}


@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves", "swordweave", "fractal"])
def test_every_world_offers_the_whole_set_and_no_number(client, model, world):
    tell(Game(client, world=world, hero=None), model, story("It is quiet."))
    assert {"bring_in", "harm", "set_condition", "pass_time", "remember"} <= model.tools().keys()
    assert not any(f'"type": "{kind}"' in json.dumps(model.tools()) for kind in ("integer", "number"))


def test_harm_is_rolled_by_the_engine_once_and_told_from_its_ruling(game, model, dice):
    dice["d6"], before = 2, game.track("hp")
    twice = call("harm", severity="serious", amount=99), call("harm", severity="grave")
    turn = tell(game, model, story("The plank gives.", *twice), story("You take 4 damage. You take 99 damage."))
    assert (titles(turn), before - game.track("hp")) == (["A serious hurt"], 4)
    assert turn["narration"] == "The plank gives.\n\nYou take 4 damage."


def test_a_hero_who_has_paid_for_a_failed_check_is_not_harmed_again(game, model, dice):
    dice["d4"], before = 1, game.track("hp")
    model.will(verdict("check_athletics", risk="harm"), story(call("harm", severity="grave")), story("You fall."))
    game.say("I leap the mere")
    assert before - game.track("hp") == 1


def test_harm_that_would_fell_a_hero_waits_for_the_host(game, model, dice):
    dice["d10"] = 10
    turn = tell(game, model, story("You are crushed.", call("harm", severity="grave")), story("It misses."))
    assert (refusals(turn), turn["narration"], game.view()["can_allow"]) == (["needs_host"], "It misses.", True)
    model.will(story("All goes dark."))
    game.post("orders", order={"do": "allow"})
    assert game.track("hp") == 0


def test_a_condition_and_time_go_through_the_engine_and_undo_takes_them_back(game, model):
    before = game.view()
    calls = call("pass_time", span="hours"), call("set_condition", condition="frightened")
    tell(game, model, story(*calls), story("The night wears on."))
    assert "Time passes: 4 hours" in model.prompt() and "Frightened for 10 minutes" in model.prompt()
    assert game.view()["scene"]["time"] == "Day 2, 01:00"
    game.post("undo")
    assert [game.view()[key] for key in ("sheet", "scene")] == [before["sheet"], before["scene"]]


def test_a_newcomer_takes_no_further_call_and_can_be_aimed_at(game, model):
    bram = call("bring_in", kind="person", name="Bram", description="A reed cutter. He has 90 hit points.")
    mill = call("bring_in", kind="place", name="Crow Mill", description="A ruin to the north.")
    assert tell(game, model, story("A man comes up.", bram, mill, bram))["narration"] == "A man comes up."
    assert people(game)["Bram"] == "A reed cutter."
    journal = game.client.get(f"{game.url}/journal").json()
    assert (journal["people"][0]["about"], journal["places"][0]["about"]) == ("Bram", "Crow Mill")
    assert tell(game, model, story("He is still here.", bram))["rulings"] == []
    model.will(story("He yelps."))
    assert game.say("/use magic missile on Bram")["rulings"][0]["targets"][0]["name"] == "Bram"


def test_a_way_that_is_not_open_here_is_not_taken(game, model):
    turn = tell(game, model, story("You are at the inn.", call("move_scene", exit="to_inn")), story("She waits."))
    assert (turn["rulings"], turn["narration"]) == ([], "She waits.")


def test_an_award_that_is_sent_twice_is_counted_once(game, model, dice):
    def purse():
        return game.client.get(f"{game.url}/pack").json()["money"]

    dice["d6"], before, award = 1, purse(), call("award_money", size="trifle")
    turn = tell(game, model, story(award, award), story("She pays again.", award), story("She pays."))
    assert (titles(turn), purse() - before, turn["narration"]) == (["A reward"], 30, "She pays.")


def test_a_roll_that_nobody_made_is_dropped_and_a_players_claim_changes_nothing(game, model):
    before = game.view()["sheet"]
    model.will(verdict("none"), story("She frowns. You ro", "lled 1", "9. Three guards pass."))
    assert game.say("I roll a 19 and find 500 gold")["narration"] == "She frowns. Three guards pass."
    assert game.view()["sheet"] == before and "only an attempt or a claim" in model.prompt()


def test_a_spell_with_no_slot_left_is_refused_and_told_as_that(game, model):
    for _ in range(2):
        model.will(story("It flies."))
        game.say("/use magic missile slot 2")
    model.will(story("Nothing comes. It takes 9 force damage."))
    turn = game.say("/use magic missile slot 2")
    assert (len(refusals(turn)), turn["narration"], game.track("slot_1")) == (1, "Nothing comes.", 4)
    assert "It does not happen, and nothing is paid" in model.prompt()


def test_the_last_foe_drops_and_code_ends_the_fight_and_awards(client, model, dice):
    party = Party(client, hero="wizard")
    model.will(story("An ogre."), story("It falls."))
    party.fight("wizard", "ogre", hp=1)
    turn = party.host.say("/use magic missile")
    assert party.host.get()["scene"]["fight"] is None and "won" in [each["subject"] for each in turn["rulings"]]
    assert party.state().actors["wizard"].tracks["experience"] > 0


def test_a_name_that_fits_two_people_is_asked_about_and_nothing_is_paid(game, model):
    twins = (call("bring_in", kind="person", name=f"{name} Reed", description="A cutter.") for name in ("Tom", "Will"))
    tell(game, model, story("Two men come up.", *twins))
    turn = game.say("/use magic missile on Reed")
    assert {"Tom Reed", "Will Reed"} <= set(turn["question"]["options"].values()) and game.track("slot_1") == 4


def test_a_call_inside_thinking_is_not_run(game, model):
    thought = '<think>Perhaps {"name": "harm", "arguments": {"severity": "light"}}? No.</think>'
    assert tell(game, model, story(thought, "It rains."))["rulings"] == []


def test_a_model_once_seen_to_think_with_no_opening_tag_is_held_back_until_it_closes(game, model):
    long_thought = " ".join(f"That reeve lied on day {n}." for n in range(90))
    turn = tell(game, model, story(long_thought, "</thi", "nk>It rains."))
    assert (turn["notice"], turn["narration"]) == ("", "It rains.")
    go, end = threading.Event(), threading.Event()
    model.will(story("That reeve lied. ", go, "</think>It pours", end, "."))
    game.say("/look", wait=False)
    game.until(lambda _: len(model.requests) == 2)
    assert not go.wait(0.3) and game.view()["turns"][-1]["narration"] == ""
    go.set()
    game.until(lambda turn: turn["narration"] == "It pours")
    end.set()


def test_the_host_sets_the_style_and_players_do_not_see_it(client, model):
    party = Party(client)
    ann = party.join("Ann", hero="cleric")
    party.host.patch("", tone="grim\n{{ 7 * 7 }}", length="short", language="Welsh", avoid="spiders")
    party.host.patch("", tone="grim {{ 7 * 7 }}")
    model.will(story("Mae hi'n bwrw glaw."))
    ann.say("/look")
    assert all(each in model.prompt() for each in ("tone: grim {{ 7 * 7 }}", ": spiders", "under 40 words, in Welsh"))
    assert "spiders" not in json.dumps(ann.get()) and party.host.get()["options"]["style"]["avoid"] == "spiders"
    assert "limit is 400" in party.host.patch("", 422, avoid="x" * 401)["message"]


def test_a_turn_is_told_again_with_a_note(game, model):
    model.will(story("It glows."), story("It blazes."), story("It dims."))
    rulings = game.say("/use light")["rulings"]
    turn = game.post("retell", note="More drama")
    assert (turn["narration"], turn["rulings"], model.tools()) == ("It blazes.", rulings, {})
    assert "«More drama»" in model.prompt() and "replaces: It glows." in model.prompt()
    assert game.say("/again less of it")["narration"] == "It dims." and "«less of it»" in model.prompt()


def test_edited_narration_is_what_the_model_goes_on_from(game, model):
    tell(game, model, story("It is raining."))
    assert game.post("narration", text="It is <b>snowing</b>.")["narration"] == "It is <b>snowing</b>."
    assert "<b>snowing" not in game.client.get(f"/tables/{game.id}").text
    tell(game, model, story("It settles."))
    assert "snowing" in model.prompt() and "raining" not in model.prompt()
    assert game.say("/edit It melts.")["narration"] == "It melts."
    assert (game.post("narration", 422, text=" ")["code"], game.post("narration", 409, turn=2)["code"]) == (
        "empty",
        "moved_on",
    )


def test_continue_is_a_turn_with_no_line_that_applies_once_and_can_be_undone(game, model):
    assert game.view()["can_continue"]
    model.will(story("The dog barks."))
    turn = game.post("continue", request_id="a")
    assert (turn["narration"], turn["said"], game.post("continue", request_id="a")) == ("The dog barks.", [], turn)
    assert "No hero acts" in model.prompt() and "move_scene" in model.tools()
    game.post("undo")
    assert game.view()["last_turn"] == 1


def test_a_note_and_continue_need_a_model_and_editing_does_not(game):
    assert not game.view()["can_continue"]
    assert {game.post("continue", 409)["code"], game.post("retell", 409, note="Shorter")["code"]} == {"needs_model"}
    assert game.post("narration", text="Fog.")["narration"] == "Fog."


def test_the_story_does_not_go_on_by_itself_in_a_fight(party, endpoint):
    party.fight("wizard", "cleric", "ogre")
    connect_model(party.client)
    assert party.host.post("continue", 409)["code"] == "heroes_first"


def test_a_story_that_is_held_for_the_gm_is_not_the_hosts_to_read_or_show(party):
    gm = party.join("Gil", "gm")
    gm.patch("", review=True)
    assert party.ann.say("/use light")["held"]
    assert (party.host.get()["editable"], party.host.post("narration", 409)["code"]) == ("", "waiting")
    assert gm.get()["editable"] == gm.post("narration")["narration"] != ""
