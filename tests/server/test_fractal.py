"""Fractal at the table: traits as the judges read them, Spirits, grain and gifts of one's own."""

import pytest
from fighting import in_scene
from files import send
from party import Party, refusals

from rulebard.server.actions import CheckAction, Read
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.builtin.leanings import with_leanings
from rulebard.server.storyteller.moment import Moment
from rulebard.server.views import view_sheet
from support import Game, Table, connect_model, shipped, story, verdict


def skills(view):
    return {each["id"]: each["rating"] for each in view["sheet"]["skills"]}


def points(view):
    return [each["points"] for each in view["sheet"]["spirits"]["each"]]


def test_the_player_corrects_a_trait_and_invokes_a_spirit_before_throwing(server, dice):
    dice["d6"] = 6
    game = Game(server, world="fractal", hero="odo", no_story=True)
    question = game.say("I creep past the guard without a sound")["question"]
    assert question["prompt"] == "Stealth (Auditory): 5d8 against 4 · Slight helps"
    game.post("answer", option="own-traits")
    assert game.post("answer", option="slight_neither")["question"]["prompt"].endswith("3d8 against 4")
    assert (
        "Anything broken can be mended (+3)" in game.post("answer", option="own-spirit")["question"]["options"].values()
    )
    assert game.post("answer", option="first_spirit")["question"]["prompt"].endswith("6d8 against 4")
    roll = game.post("answer", option="throw")["rulings"][1]["steps"][0]
    assert (len(roll["dice"][0]["faces"]), roll["counted"], points(game.view())) == (6, True, [4, 2, 1, 0])


@pytest.mark.parametrize(
    ("trait", "check", "line", "leaning"),
    [
        ("slight", "athletics", "I sneak past the sentries", "helps"),
        ("slight", "athletics", "I squeeze through the gap in the wall", "helps"),
        ("slight", "combat", "I wrestle him to the ground", "hinders"),
        ("slight", "athletics", "I swim across the canal", None),
        ("burly", "athletics", "I heave the beam off her leg", "helps"),
        ("burly", "craft", "I pick the lock", "hinders"),
        ("burly", "lore", "I try to remember who built this place", None),
        ("loud", "performance", "I belt out a drinking song", "helps"),
        ("proper", "social", "I haggle with the fishwife", "hinders"),
        ("forsworn", "social", "I plead with a knight of my old order", "hinders"),
        ("forsworn", "social", "I ask the baker for directions", None),
    ],
)
def test_the_built_in_judge_says_how_a_trait_bears(encoder, trait, check, line, leaning):
    moment = Moment(Table(shipped("fractal"), a={"knows": [trait]}).situation, "a")
    read = with_leanings(encoder, moment, line, Read(actions=(CheckAction(check=check),)))
    assert read.actions[0].traits.get(trait) == leaning


def test_a_gift_for_one_technique_counts_at_a_coarser_grain(encoder):
    moment = Moment(Table(shipped("fractal"), a={"stats": {"stealth": 2}, "knows": ["mottled"]}).situation, "a")
    reads = (BuiltInJudge(encoder).read(moment, line) for line in ("I hide behind the barrels", "I pick his pocket"))
    assert [read.actions[0].check for read in reads] == ["hide", "stealth"]
    ratings = {each.id: each.rating for each in view_sheet(moment.situation, "a").skills}
    assert (ratings["stealth"], ratings["hide"], "sneak" in ratings) == ("2d6", "3d6", False)


def test_a_model_judge_says_how_a_trait_bears(server, endpoint):
    game = Game(server, world="fractal", hero="bryn")
    connect_model(server)
    endpoint.will(verdict("check_movement", trait_burly="hinders", difficulty="hard"))
    assert game.say("I edge along the gutter")["question"]["prompt"].endswith("2d8 against 5 · Burly hinders")
    offered = endpoint.tools()["read_action"]["properties"]
    assert offered["trait_burly"]["enum"] == ["helps", "hinders", "neither"]
    assert not {"check_swim", "check_athletics", "check_magic"} & set(offered["action"]["enum"])
    endpoint.will(story("You manage it."))
    assert game.post("answer", option="throw")["narration"] == "You manage it."


def test_the_grain_is_chosen_at_the_start_and_changed_by_the_host_alone(server):
    party = Party(server, "fractal", grains={"combat": "nano"})
    ann = party.join("Ann", hero="odo")
    assert (skills(party.host.get())["parry"], "melee" in skills(ann.get())) == ("4d8", False)
    assert ann.post("draft", plan={"people": "stepfolk"})["rank_points"] == {"nano": 8, "micro": 12, "macro": 4}
    ann.say("/grain lore micro", 403)
    party.host.say("/grain lore micro", None)
    party.settle()
    assert [tree["refund"] for tree in ann.get("growth")["trees"] if tree["id"] == "lore"] == [8]
    ann.say("/respend will 5, scholarship 3", None)
    party.settle()
    assert (refusals(ann.last_turn()), skills(ann.get())["will"]) == ([], "5d6")


def test_a_grain_that_there_is_not_is_refused_by_name(server):
    response = server.post("/api/tables", json={"world": "fractal", "grains": {"combat": "pico"}})
    assert (response.status_code, "macro, micro or nano" in response.text) == (422, True)


def test_spirits_are_written_invoked_and_spent_by_slash_commands(server):
    game = Game(server, world="fractal", hero="bryn")
    for line in ("/spirit party: No bell rings for <one> town", "/invoke party", "/advance lore from brother"):
        assert refusals(game.say(line)) == []
    view = game.view()
    assert (points(view), view["sheet"]["spirits"]["each"][3]["words"]) == (
        [2, 2, 0, 1],
        "No bell rings for <one> town",
    )
    assert skills(view)["lore"] == "3d6"


def test_a_gift_of_ones_own_is_appraised_and_paid_for_in_spirit(server):
    seat = Party(server, "fractal").host
    wish = {"name": "Cat's tread", "wish": "I am good at sneaking and hiding"}
    view = seat.post("invent", **wish)
    assert view["status"] == "fair", view["appraisal"]
    seat.post("inventions", **wish, draft=view["draft"])
    assert sum(points(seat.get())) == 6 - view["draft"]["level"] == 4  # as the gifts that are most like it


def test_a_description_fills_in_a_whole_hero(server):
    form = server.post("/api/worlds/fractal/draft", json={"describe": "Mab, a tiny thief who picks locks"}).json()
    assert (form["problems"], set(form["rank_points"].values())) == ([], {0})
    assert form["plan"]["ranks"]["tinkering"] >= 3
    assert not {"one_eye", "haunted", "forsworn", "bell_deaf", "old_before_time"} & set(form["plan"]["picks"])


def test_a_scenes_button_shows_the_dice_with_the_trait_in_them():
    options = Moment(in_scene("fractal", "gate", "odo").situation, "odo").scene.options
    assert [each.hint for each in options if each.label.startswith("Slip")] == ["Sneak 5d8 · Fair"]


def test_a_hero_travels_with_their_spirits_and_is_refunded_at_another_grain(server):
    home = Party(server, "fractal", grains={"combat": "nano"}).host
    home.say("/spirit 1: I pay what I owe")
    abroad = server.get(f"/api/tables/{send(server, 'h.json', home.get('hero'), world='fractal')['table']}").json()
    assert abroad["sheet"]["spirits"]["each"][0]["words"] == "I pay what I owe"
    assert (skills(abroad)["defence"], "parry" in skills(abroad)) == ("2d8", False)


@pytest.mark.parametrize(
    ("line", "played"),
    [
        ("I invoke {}", (["invoke"], "")),
        ("I make a defence check, invoking my spirit “{}”", (["invoke"], "Defence")),
        ("Should I invoke {}?", ([], "")),
    ],
)
def test_a_typed_line_can_invoke_a_spirit(server, line, played):
    host = Party(server, "fractal", hero="bryn").host
    turn = host.say(line.format(host.get()["sheet"]["spirits"]["each"][0]["words"]))
    throw = turn["question"]["prompt"].split()[0].strip(":") if turn["question"] else ""
    assert ([ruling["subject"] for ruling in turn["rulings"]], throw) == played
