"""Twelves at the table: shaping an action by the API, by a command and by typing it."""

import pytest
from fighting import in_scene
from files import refusal, send

from rulebard.engine.commands import Learn
from rulebard.server.play.slash import read_command
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.moment import Moment
from support import Game, connect_model, story, verdict

BOLT = {"do": "use", "ability": "beacon_bolt", "targets": ["jory"]}


def at(scene, hero="hushspeaker"):
    return Moment(in_scene("twelves", scene, hero).situation, hero)


def shape_of(read):
    (action,) = read.actions
    found = action.model_dump(mode="json", exclude_defaults=True)
    keys = ("ability", "check", "option", "augments", "doublings", "rank", "boost", "locks")
    return {key: found[key] for key in keys if key in found}


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        ("/use beacon bolt on jory with emberlace 2", {"ability": "beacon_bolt", "augments": {"emberlace": 2}}),
        ("/cast beacon bolt tier 1 no boost", {"ability": "beacon_bolt", "rank": 1, "boost": False}),
        ("/use glass ward with manyfold x3", {"ability": "glass_ward", "augments": {"manyfold": 3}}),
        ("/check observe time x4", {"check": "observe", "doublings": 2}),
        ("/learn clinging mark frost", {"ability": "clinging_mark", "locks": ["frost"]}),
    ],
)
def test_a_command_is_shaped(line, shape):
    assert shape_of(read_command(at("narrows"), line)) == shape


@pytest.mark.parametrize(
    ("scene", "line", "shape"),
    [
        ("narrows", "I cast Beacon Bolt at Jory with Emberlace at intensity two", {"augments": {"emberlace": 2}}),
        ("narrows", "I hurl an emberlaced beacon bolt at the robber", {"augments": {"emberlace": 1}}),
        ("narrows", "Beacon bolt at Jory, with full Emberlace", {"augments": {"emberlace": 3}}),
        ("narrows", "I cast beacon bolt at Jory at tier one, without the boost", {"rank": 1, "boost": False}),
        ("narrows", "I cast beacon bolt at Jory without Emberlace", {}),
        ("ropeway", "I take my time and free the pulley", {"option": "pulley", "doublings": 1}),
        ("ropeway", "I try to fix the jammed wheel, taking four times as long", {"option": "pulley", "doublings": 2}),
        ("ropeway", "I call on my luck", {"ability": "call_on_luck"}),
    ],
)
def test_the_built_in_judge_reads_a_shape(encoder, scene, line, shape):
    expected = {"ability": "beacon_bolt", **shape} if scene == "narrows" else shape
    assert shape_of(BuiltInJudge(encoder).read(at(scene), line)) == expected


@pytest.fixture
def game(client):
    game = Game(client, world="twelves", hero="hushspeaker")
    game.act(do="choose", option="road")
    return game


def test_a_preview_costs_nothing_and_tells_what_the_action_then_costs(game):
    action = BOLT | {"augments": {"emberlace": 2}, "rank": 1, "boost": False}
    plain, shaped = game.post("shape", action=BOLT), game.post("shape", action=action)
    assert (shaped["cost"], shaped["rolls"]) == ("3 Breath (9 free)", ["Magic: 3d12 against 8 and Elude defence"])
    assert shaped["chance"] < plain["chance"] and game.track("breath") == 0
    refused = game.post("shape", action=BOLT | {"augments": {"emberlace": 4}})
    assert "from 1 to 3" in refused["refusal"]["sentence"]
    game.act(**action)
    assert game.track("breath") == 3


@pytest.mark.parametrize(("line", "paid"), [("I send a bolt wreathed in roaring flames at him", 5), ("I zap him", 3)])
def test_a_model_judge_adds_an_augment_by_a_word_if_the_line_bears_it_out(game, client, model, line, paid):
    connect_model(client)
    model.will(verdict("beacon_bolt", augment_emberlace="double"), story("It flies."))
    game.say(line)
    fields = model.tools(0)["read_action"]["properties"]
    assert {field["type"] for field in fields.values()} <= {"string", "array", "boolean"}
    assert game.track("breath") == paid


def test_a_made_hero_has_the_lock_that_was_chosen(client):
    plan = {
        "name": "Wren",
        "hero_class": "hushspeaker",
        "picks": ["clinging_mark"],
        "locks": {"beacon_bolt": ["frost"]},
    }
    form = client.post("/api/worlds/twelves/draft", json={"plan": plan}).json()
    assert [(each["name"], each["locked"]) for each in form["locks"]] == [
        ("Beacon Bolt", ["frost"]), ("Clinging Mark", ["flame"]),
    ]  # fmt: skip
    game = Game(client, world="twelves", hero=None, plan=plan)
    assert "beacon_bolt" in [each["id"] for each in client.get(f"{game.url}/growth").json()["picks"]]  # a Tier higher
    spells = {each["id"]: each["sentence"] for each in game.view()["sheet"]["abilities"]["Spell"]}
    assert "Locked to Frost" in spells["beacon_bolt"] and "Locked to Flame" in spells["clinging_mark"]


def test_a_hero_keeps_their_lock_through_a_file_and_one_that_is_not_offered_is_refused(game, client):
    file = client.get(f"{game.url}/hero").json()
    file["hero"]["locks"] = {"beacon_bolt": ["frost"]}
    table = send(client, "h.json", file, world="twelves")["table"]
    assert client.get(f"/api/tables/{table}/hero").json()["hero"]["locks"] == {"beacon_bolt": ["frost"]}
    file["hero"]["locks"] = {"beacon_bolt": ["custard"]}
    assert "custard" in refusal(client, "h.json", file, world="twelves")


@pytest.mark.parametrize(
    "line", ["/use beacon bolt tier 2 frost", "I cast Beacon Bolt at Jory at tier two, with frost"]
)
def test_a_line_says_which_lock_a_lowered_tier_keeps(encoder, line):
    table = in_scene("twelves", "narrows", "hushspeaker")
    table.do(Learn(who="hushspeaker", ability="beacon_bolt", source="gm", locks=("frost",)))
    read = (read_command if line.startswith("/") else BuiltInJudge(encoder).read)(
        Moment(table.situation, "hushspeaker"), line
    )
    assert shape_of(read) == {"ability": "beacon_bolt", "rank": 2, "locks": ["frost"]}


def test_a_command_holds_a_contest(game):
    turn = game.say("/check athletics against the robber")
    assert "Jory Slate: Athletics" in str(turn)
    assert "wins the contest" in str(turn) and not game.view()["scene"]["fight"]


@pytest.mark.parametrize(
    ("scene", "line", "meant"),
    [
        ("inn", "I hope there's a mule I can borrow", "call_on_luck"),
        ("hut", "I take a breather", "breather"),
        ("hut", "I spend an hour chopping firewood", "toil"),
        ("tower", "I hit him with my staff", "ironshod_staff"),
    ],
)
def test_the_built_in_judge_does_not_go_by_a_shared_word(encoder, scene, line, meant):
    table = in_scene("twelves", scene, "hushspeaker", fight=scene == "tower")
    read = BuiltInJudge(encoder).read(Moment(table.situation, "hushspeaker"), line)
    (action,) = read.asking.likely[0].actions if read.asking and scene == "inn" else read.actions
    assert meant in action.model_dump().values()


def test_hours_of_failed_overexertion_are_told_once(game, dice):
    dice["d12"] = 2
    assert game.say("Scramble over the cliffs")["narration"].count("You are exhausted") == 1


@pytest.mark.parametrize(
    ("wish", "is_a_response"),
    [("I fling freezing sleet at one foe", False), ("When I am struck, I freeze whoever did it", True)],
)
def test_a_draft_starts_from_a_response_only_if_the_wish_is_one(client, wish, is_a_response):
    game = Game(client, world="twelves", hero=None, plan={"name": "Wren", "hero_class": "hushspeaker"})
    assert ("trigger" in game.post("invent", name="Sleet", wish=wish)["draft"]) == is_a_response
