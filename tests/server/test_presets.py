"""The shipped worlds as a player meets them: their sheets, their buttons, and how they are told."""

import random
import secrets
from collections import Counter

import pytest
from fighting import in_scene, play, shipped

from rulebard.engine.commands import Answer, Attempt, Choose, Decree, Use
from rulebard.server.storyteller.builtin.narrator import tell
from rulebard.server.storyteller.judge import ModelJudge
from rulebard.server.storyteller.menu import menu
from rulebard.server.storyteller.moment import Moment
from rulebard.server.storyteller.prompts import render
from rulebard.server.views import view_desk, view_ruling, view_scene, view_sheet
from support import Game

MAX_TURNS = 400


@pytest.fixture(autouse=True)
def same_dice(monkeypatch):
    source = random.Random(0)
    monkeypatch.setattr(secrets, "token_bytes", lambda size=None: source.randbytes(size or 32))


def settled(game, turn):
    """The turn, once each question in it has had its first answer."""
    while turn["question"]:
        turn = game.post("answer", option=next(iter(turn["question"]["options"])))
    return turn


def walk(game, take):
    """Plays to an ending. Taking what has been taken least makes the walk go on, and not round."""
    picker, taken = random.Random(0), Counter()
    for _ in range(MAX_TURNS):
        scene = game.view()["scene"]
        if scene["ended"]:
            return
        options = [option for option in scene["options"] if not option["blocked"]]
        blows = [option for option in options if option["kind"] == "attack" and scene["fight"]]
        option = min(blows or options, key=lambda each: (taken[scene["id"], each["label"]], picker.random()))
        taken[scene["id"], option["label"]] += 1
        turn = settled(game, take(scene, option))
        assert turn["status"] == "done" and not turn["notice"], turn
        assert "{" not in turn["narration"] and "|" not in turn["narration"]
        if not scene["fight"]:
            assert turn["narration"] and turn["rulings"] and not turn["rulings"][0]["refusal"], (option, turn)
    raise AssertionError(f"no ending after {taken}")


@pytest.mark.parametrize(
    ("world", "hero"),
    [
        ("classic-d20", "cleric"),
        ("forged", "mummer"),
        ("moves", "wizard"),
        ("swordweave", "sefa"),
        ("twelves", "warden"),
        ("fractal", "odo"),
    ],
)
def test_buttons_alone_reach_an_ending(client, world, hero):
    game = Game(client, world=world, hero=hero)
    walk(game, lambda _, option: game.act(**option["action"]))


@pytest.mark.parametrize(
    ("world", "hero"),
    [
        ("classic-d20", "fighter"),
        ("forged", "bruiser"),
        ("moves", "ranger"),
        ("swordweave", "torren"),
        ("twelves", "wayfinder"),
    ],
)
def test_typed_lines_reach_an_ending(client, world, hero):
    game, scenes = Game(client, world=world, hero=hero), shipped(world).adventures[0].scene

    def say(scene, option):
        action = option["action"]
        if option["kind"] == "attack":
            foe = next(p for p in scene["people"] if p["id"] == (action.get("target") or action["targets"][0]))
            return game.say(f"I attack {foe['name']}")
        if action["do"] == "choose":
            return game.say((option["label"], *scenes[scene["id"]].option[action["option"]].when)[-1])
        return game.say(option["label"]) if option["kind"] in ("way", "rest") else game.act(**action)

    walk(game, say)


def sheet_of(world, *heroes):
    first = shipped(world).adventures[0].scenes[0].id
    return view_sheet(in_scene(world, first, *heroes).situation, heroes[0])


def abilities(sheet):
    return {ability.id: ability for group in sheet.abilities.values() for ability in group}


@pytest.mark.parametrize(
    ("world", "hero", "hidden"),
    [
        ("classic-d20", "wizard", {"death_save"}),
        ("forged", "latch", {"vice", "recovery"}),
        ("moves", "wizard", {"cast", "move", "last_breath"}),
    ],
)
def test_a_check_that_only_the_rules_call_for_is_offered_to_nobody(world, hero, hidden):
    sheet, situation = sheet_of(world, hero), in_scene(world, shipped(world).adventures[0].scenes[0].id, hero).situation
    assert hidden <= situation.system.check.keys()
    assert not hidden & {check.id for check in (*sheet.skills, *sheet.saves)}
    assert not hidden & view_desk(situation).names["checks"].keys()
    assert not {f"check_{check}" for check in hidden} & {entry.key for entry in menu(Moment(situation, hero))}


def test_what_takes_a_friend_is_shown_only_with_one():
    alone, together = sheet_of("moves", "fighter"), sheet_of("moves", "fighter", "thief")
    assert abilities(together).keys() - abilities(alone).keys() == {"cover", "make_an_opening"}
    assert [(check.id, check.on_ally) for check in together.skills if check not in alone.skills] == [("aid", True)]


def test_a_track_that_a_hero_has_no_use_for_is_left_off():
    assert [track.id for track in sheet_of("moves", "fighter").tracks] == ["hp", "focus", "supplies"]
    assert [track.id for track in sheet_of("forged", "latch").tracks] == ["stress", "armour", "coin"]


def test_what_is_offered_at_its_moment_is_marked_so():
    forged, classic = abilities(sheet_of("forged", "latch")), abilities(sheet_of("classic-d20", "wizard"))
    assert forged["push_die"].offered and forged["resist_insight"].offered
    assert not forged["flashback"].offered and not classic["shield"].offered


def test_a_move_with_several_stats_shows_the_best_first():
    defy = next(check for check in sheet_of("moves", "thief").skills if check.id == "defy_danger")
    assert (defy.rating, next(iter(defy.stats.items()))) == ("+2", ("dex", "Dexterity +2"))


def test_a_working_says_what_it_does_to_a_foe_and_to_a_friend():
    working = abilities(sheet_of("moves", "wizard"))[None]
    assert (working.aim, working.on_ally) == ("one", True)
    assert "d6 damage" in working.sentence and "d4" in working.sentence


def buttons(table, who):
    return {option.label: option.hint for option in view_scene(table.situation, who).options}


def test_fight_buttons_lead_with_the_best_rating_and_leave_out_empty_pools():
    assert list(buttons(in_scene("forged", "stairs", "latch", fight=True), "latch")) == [
        "Prowl against Gorse", "Prowl against Mudge", "Finesse against Gorse", "Skirmish against Gorse",
        "Sway against Gorse", "Study", "Flee", "Surrender",
    ]  # fmt: skip


def test_a_fight_in_moves_offers_more_than_blows():
    offered = list(buttons(in_scene("moves", "toll", "ranger", "cleric", fight=True), "ranger"))
    assert offered[0] == "Volley against Davit Gaunt"
    assert {"Defend", "Discern Realities", "Parley against Davit Gaunt", "Aid Sister Orla Venn"} <= set(offered)


def test_a_button_counts_wounds_into_its_dice():
    table = in_scene("forged", "stairs", "bruiser", fight=True)
    assert buttons(table, "bruiser")["Skirmish against Gorse"] == "3d · Risky · Great effect"
    wound = {"kind": "track", "track": "moderate_harm", "amount": 1}
    table.do(Decree.model_validate({"on": "bruiser", "effects": [wound]}))
    assert buttons(table, "bruiser")["Skirmish against Gorse"].startswith("2d")


def played(table, command, *answers, **dice):
    """With the first option for whatever is asked after the `answers`."""
    rulings, answers = table.do(command, **dice), list(answers)
    while table.state.pending:
        option = answers.pop(0) if answers and answers[0] in table.state.pending[0].options else None
        rulings += table.do(Answer(who=command.who, option=option), **dice)
    return [view_ruling(ruling, table.situation.heroes()) for ruling in rulings]


def told(table, command, *answers, **dice):
    rulings = played(table, command, *answers, **dice)
    return tell(Moment(table.situation, command.who, for_party=len(table.situation.heroes()) > 1), "", rulings)


SKIRMISH = Attempt(who="bruiser", check="skirmish", target="gorse")


def test_a_foe_is_told_to_close_in_before_it_strikes():
    table = in_scene("classic-d20", "staithe", "wizard", fight=True)
    rulings = [view_ruling(each, ["wizard"]) for each in play(table, d20=5)]
    story = tell(Moment(table.situation, "wizard"), "", rulings)
    assert "The giant crab moves to the open quay and goes for you." in story
    assert story.count("The giant crab moves") == 1


def test_a_foe_is_beaten_when_their_clock_is_full_and_after_their_last_blow():
    table = in_scene("forged", "stairs", "bruiser", fight=True)
    assert told(table, SKIRMISH, d6=[6, 1, 1]) == "You get the better of Gorse."
    text = told(table, SKIRMISH, d6=4)
    assert "Gorse comes at you." in text
    assert text.endswith("You take lesser harm. But Gorse has nothing left, and is beaten.")


def test_a_push_and_a_resistance_are_told_without_their_bookkeeping():
    table = in_scene("forged", "stairs", "bruiser", fight=True)
    assert told(table, SKIRMISH, "push_die", "resist_prowess", d6=2) == (
        "Teeth set, you find a little more than you had. You misjudge Gorse."
        " You twist aside, or take it on the shoulder. No harm comes of it."
    )


def test_at_a_shared_table_a_foes_blow_names_whom_it_lands_on():
    table = in_scene("forged", "stairs", "bruiser", "mummer", fight=True)
    text = told(table, SKIRMISH, d6=2)
    assert "Gorse comes at Dunna Marl." in text and text.endswith("Dunna Marl takes moderate harm.")


def test_work_on_a_clock_is_not_told_as_done():
    table = in_scene("forged", "culvert", "bruiser")
    text = told(table, Choose(who="bruiser", option="wrench"), d6=[6, 1])
    assert text == "You make headway. There is more to do (the grating: 3 of 4)."


def test_a_choice_is_told_by_what_it_does():
    table = in_scene("moves", "toll", "ranger", fight=True)
    text = told(table, Attempt(who="ranger", check="volley"), "ammo", d6=3, d8=2)
    assert "It costs you 1 Ammo." in text and "Chosen" not in text


def test_words_are_wasted_on_what_cannot_reason_and_the_player_is_told():
    table = in_scene("moves", "yard", "fighter", fight=True)
    assert "not a thing that can be reasoned with" in told(table, Attempt(who="fighter", check="parley"), d6=6)


def test_a_heal_on_the_unhurt_says_so():
    text = told(in_scene("moves", "hut", "fighter"), Use(who="fighter", ability="red_cordial"))
    assert text.endswith("You have no wound for it to mend.")


def test_backup_is_told_before_the_fight_that_it_joins():
    table = in_scene("classic-d20", "staithe", "fighter", "wizard", "cleric", "rogue")
    assert told(table, Choose(who="fighter", option="fight_crab")).endswith(
        "the giant crab, Mud crab 1 and Mud crab 2."
    )


@pytest.mark.parametrize("world", ["forged", "moves", "swordweave", "twelves"])
def test_an_ability_is_described_to_its_user(world):
    assert not [
        ability.id for ability in shipped(world).abilities if ability.description.startswith(("They ", "Their "))
    ]


def test_a_model_judge_picks_among_the_risks_that_say_when():
    judge = ModelJudge(None, Moment(in_scene("moves", "hut", "fighter").situation, "fighter"), "I climb")
    risks = judge.tool.parameters["properties"]["risk"]
    assert risks["enum"] == ["setback", "harm", "loss", "delay", "offence", "backlash"]
    assert "delay: failing would waste time" in risks["description"]


def test_a_model_narrator_is_told_who_struck_whom_and_who_is_beaten():
    table = in_scene("forged", "stairs", "bruiser", fight=True)
    rulings = played(table, SKIRMISH.but(target="mudge"), d6=4)
    moment = Moment(table.situation, "bruiser")
    plain = {"tools": [], "wish": "", "in_brief": False, "clip": str, "invented": {}}
    prompt = render("narrator", "turn", moment=moment, rulings=rulings, line="I swing", told="", **plain)
    assert "check_result: Skirmish, aimed at Mudge" in prompt
    assert "Mudge: clock 0 → 3 of 3, beaten" in prompt
    assert "check_result: Harm, a consequence dealt by Mudge (Lesser)" in prompt
