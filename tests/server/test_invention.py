import json

import httpx
import pytest
from inventing import SHOWN, WISH, lance, level_up, picks_left, written
from party import Party, refusals, titles

from rulebard.engine.appraisal import check_draft
from rulebard.engine.rules.ability import Ability
from rulebard.server.providers.interface import tokens_in
from support import MODEL_URL, ROOT, answer, call, classic, story, verdict

LANCE = "own_ice_lance"


@pytest.fixture
def solo(server, dice):
    """The host's wizard has one pick, of up to level 2."""
    party = Party(server)
    level_up(party, party.host)
    return party.host


@pytest.fixture
def pair(server, dice):
    """Two wizards, each with a pick."""
    party = Party(server)
    party.ann = party.join("Ann", hero="wizard")
    level_up(party, party.host, party.ann)
    return party


def connect(seat, **more):
    assert seat.party.client.put("/api/storyteller", json={"model": "bard-1", "base_url": MODEL_URL, **more}).is_success


def accept(seat, draft, expect=200, **more):
    return seat.post("inventions", expect, **WISH, draft=draft, **more)


def learn(seat, name):
    seat.say(f"/learn {name}", None)
    seat.party.settle()
    return seat.last_turn()


def knows(seat):
    return [each["id"] for group in seat.get()["sheet"]["abilities"].values() for each in group]


def test_a_draft_that_fails_gets_one_more_try_with_its_problems(solo, endpoint):
    connect(solo)
    endpoint.will(written(lance(30, 2)), written(lance(3, 2, level=9, id="fireball", name="Other")))
    view = solo.post("invent", **WISH)
    assert "30d6" in endpoint.prompt() and "times" in endpoint.prompt() and "times" not in endpoint.prompt(0)
    assert endpoint.prompt(0).count(", level ") == 4  # its own, and those of three peers
    assert (view["status"], view["by_model"], len(view["appraisal"]["peers"])) == ("fair", True, 3)
    assert [view["draft"][key] for key in ("id", "name", "level", "lists")] == [LANCE, "Ice lance", 2, ["wizard"]]
    assert "3d6 cold damage" in view["sentence"] and picks_left(solo) == 1
    assert [each["role"] for each in solo.get("/api/storyteller/calls")] == ["inventor"] * 2

    assert titles(solo.post("inventions", draft=view["draft"])) == ["Invents Ice lance"]
    assert LANCE in knows(solo) and picks_left(solo) == 0
    endpoint.will(verdict(LANCE), story("Ice flies."))
    assert titles(solo.say("I throw my spear of ice")) == ["Ice lance"]
    assert "All that Ice lance can do, whatever it is said to: Costs a 2nd-level spell slot" in endpoint.prompt()
    assert "which grants nothing: «A spear of ice leaps from your hand.»" in endpoint.prompt()


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (lance(30, 2), "times"),
        (lance(onHit=[{"kind": "damage", "amount": "2d6", "type": "cheese"}]), "cheese"),
        (lance(onHit=[{"kind": "damage", "amount": "(" * 3000}]), "amount"),
        (lance(onHit=[]), "does nothing"),
        (lance(2, target="everyone"), "everyone"),
    ],
)
def test_after_two_failures_it_is_refused_in_words_with_the_pick_and_the_wish_kept(solo, endpoint, second, cause):
    connect(solo)
    endpoint.will(written(lance(40, 2)), written(second))
    view = solo.post("invent", **WISH)
    assert (view["status"], view["name"], view["wish"]) == ("refused", *WISH.values())
    assert cause in " ".join(view["problems"]) and picks_left(solo) == 1


@pytest.mark.parametrize(
    "replies", [[httpx.Response(401)], [answer(text="I would rather not.", finish="stop")] * 2], ids=["down", "mute"]
)
def test_a_model_that_fails_leaves_the_form(solo, endpoint, replies):
    connect(solo)
    endpoint.will(*replies)
    view = solo.post("invent", **WISH)
    assert "could not draft it" in view["notice"] and "This starts from" in view["notice"] and view["knobs"]


@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves"])
def test_the_prompt_fits_a_small_context_on_its_second_try_too(server, endpoint, world):
    party = Party(server, world)
    level_up(party, party.host)
    connect(party.host, context=4096)
    endpoint.will(*(written(lance(90, 1, *[{**SHOWN, "text": "雪" * 300}] * 5, cost=[{"track": "no"}])) for _ in "12"))
    assert party.host.post("invent", name="Ice lance", wish="氷" * 400)["status"] == "refused"
    for request in endpoint.requests:
        assert tokens_in(json.dumps([request["messages"], request["tools"]], ensure_ascii=False)) <= 4096 - 1024


def test_the_inventor_can_have_a_model_of_its_own(solo, endpoint):
    connect(solo)
    assert solo.party.client.put("/api/storyteller/roles/inventor", json={"model": "smith"}).is_success
    endpoint.will(written(lance(3, 2)))
    solo.post("invent", **WISH)
    assert endpoint.requests[0]["model"] == "smith"


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        (lance(30), "times"),
        (lance(30, level=9, kind="Spell"), "times"),
        (lance(description="x" * 9000), "at most 8,000"),
        (lance(description="\x00"), "plain text"),
        ({"onHit": 7}, "should be a list"),
    ],
)
def test_what_a_client_sends_is_appraised_again(solo, draft, cause):
    before = solo.party.rows()
    assert cause in accept(solo, draft, 422, allow=True)["message"]
    assert solo.party.rows() == before


def test_it_is_used_by_name_or_by_description_and_undo_takes_it_back(solo):
    for _ in "12":
        turn = accept(solo, lance(3, 2, description="Everyone you hate dies."), request_id="once")
    assert titles(turn) == ["Invents Ice lance"]
    for line in ("I cast ice lance", "I hurl a long spear of ice at the nearest post", "/use ice lance"):
        turn = solo.say(line)
        assert titles(turn) == ["Ice lance"] and "dies" not in turn["narration"]
        solo.post("undo")
    solo.post("undo")
    assert LANCE not in knows(solo) and picks_left(solo) == 1 and solo.get("inventions")["inventions"] == []
    assert titles(accept(solo, lance(2, 2))) == ["Invents Ice lance"]


def test_it_is_used_in_a_fight_and_survives_a_restart(serve, dice):
    with serve() as client:
        party = Party(client)
        level_up(party, party.host)
        accept(party.host, lance(3, 2))
    with serve() as party.client:
        party.fight("wizard", "ogre", hp=100)
        dice.update(d20=15, d6=2)
        party.host.say("/use ice lance on ogre")
        assert party.hp("ogre") == 94


def test_it_is_theirs_alone_until_the_host_shares_it(pair):
    gm = pair.join("Gil", "gm")
    accept(pair.ann, lance(3, 2))
    (pick,) = (each for each in pair.host.get("growth")["picks"] if each["id"] == LANCE)
    assert pick["closed"]["code"] == "not_shared" and pick["maker"]
    assert gm.order("teach", 422, who=["wizard"], ability=LANCE)["code"] == "not_shared"
    assert refusals(learn(pair.host, "ice lance")) == ["not_shared"]
    assert pair.host.post("invent", 422, **WISH)["code"] == "name_taken"
    pair.host.patch(f"inventions/{LANCE}", shared=True)
    assert titles(learn(pair.host, "ice lance")) == ["Learns Ice lance"]
    (made,) = gm.get("inventions")["inventions"]
    assert made["shared"] and isinstance(check_draft(classic(), made["definition"]), Ability)
    assert LANCE not in Party(pair.client).host.get("catalog")["abilities"]


def test_what_code_cannot_weigh_waits_for_the_host(pair):
    ann, host = pair.ann, pair.host
    accept(ann, lance(1, 2, SHOWN), 403, allow=True)
    assert titles(accept(ann, lance(1, 2, SHOWN))) == ["Drafts Ice lance"]
    assert LANCE not in knows(ann) and picks_left(ann) == 1
    (waiting,) = host.get("inventions")["waiting"]
    assert "river freezes" in " ".join(waiting["appraisal"]["unweighed"])
    assert "river freezes" in host.request("GET", f"/tables/{pair.id}/inventions").text
    path, read = f"drafts/{waiting['hero']}", waiting["kept"]["mark"]

    host.post(path, mark=read, allow=False)
    assert host.get()["drafts"] == [] and ann.get("invent")["wish"] == WISH["wish"]
    accept(ann, lance(1, 2, {**SHOWN, "text": "The sea freezes over."}))
    assert host.post(path, 409, mark=read, allow=True)["code"] == "moved_on"
    host.post(path, mark=host.get()["drafts"][0]["mark"], allow=True)
    assert LANCE in knows(ann) and picks_left(ann) == 0 and ann.get()["drafts"] == []


def test_one_invention_cannot_refill_another_for_nothing(solo):
    level_up(solo.party, solo)
    once = {"uses": {"per": "day"}, "cost": []}
    solo.post("inventions", name="Tick", draft=lance(1, **once), allow=True)
    refill = {"use": {}, "target": "self", "onHit": [{"kind": "regain", "ability": "own_tick"}]}
    view = solo.post("invent", name="Tock", draft=refill)
    assert view["status"] == "refused" and "the uses of Tick without end" in " ".join(view["problems"])


def test_a_fix_names_only_a_level_that_the_pick_can_take(solo):
    def fixes(dice):
        return solo.post("invent", **WISH, opening="picks:1:Spell", draft=lance(dice))["appraisal"]["fixes"]

    assert "level 2" in fixes(7)
    assert fixes(12) and not any("level" in fix for fix in fixes(12))


def test_the_table_talk_gm_knows_of_inventing_and_of_an_invention(solo):
    def ask(text):
        return solo.post("questions", 201, text=text)["findings"][0]

    for question in ("can I invent a new spell?", "how do I make up my own ability", "is homebrew allowed"):
        assert ask(question)["title"] == "Inventing"
    accept(solo, lance(3, 2))
    for question in ("who invented ice lance?", "is ice lance overpowered?"):
        found = ask(question)
        assert "Maren Quillfeather invented it" in found["lines"][-1]
        assert found["cites"][0]["name"] == "Invented here: Ice lance"


def test_words_hidden_in_its_rules_wait_for_the_host_too(solo):
    view = solo.post("invent", **WISH, draft=lance(2, 2, scale=[{"id": "all", "name": "The city falls", "value": 1}]))
    assert view["status"] == "waits" and "The city falls" in " ".join(view["appraisal"]["unweighed"])


@pytest.mark.parametrize(
    "body",
    [
        {"name": "\ud800", "wish": "Ice"},
        {"name": "The spell", "wish": "Ice"},
        {**WISH, "wish": "x" * 401},
        {**WISH, "opening": "picks:9:Spell"},
        {**WISH, "start": "wish"},
        {**WISH, "draft": lance(description="\ud800")},
        {**WISH, "draft": lance(2, 2), "changes": {"onHit.1.dice": "\ud800"}},
        {**WISH, "draft": {"kind": [], "level": {}, "group": 4}},
        {**WISH, "draft": lance(onHit=[{"kind": "damage", "amount": "1d6 / (@level - @level)"}])},
        {**WISH, "draft": lance(onHit=[{"kind": "damage", "amount": "999d1000"}])},
        {**WISH, "draft": lance(mods=[{"to": "ac", "add": "@ac"}])},
    ],
)
def test_bad_input_is_refused_in_words(solo, body):
    headers = {"content-type": "application/json"}
    view = solo.send("POST", "invent", None, content=json.dumps(body), headers=headers)
    assert view.get("message") or view["problems"]


def work_it_out(seat, endpoint, *drafts):
    connect(seat)
    lesson = call("learn_ability", ability=WISH["name"], invent=WISH["wish"])
    endpoint.will(verdict("none"), story(lesson), *map(written, drafts), story("It takes shape."))
    return seat.say("I work all night on a spell of ice")


def test_one_from_a_scene_waits_for_its_player_and_spends_a_pick(solo, endpoint):
    turn = work_it_out(solo, endpoint, lance(30, 2), lance(3, 2))
    assert titles(turn) == ["Drafts Ice lance"] and "only an idea so far" in endpoint.prompt()
    assert "number" not in json.dumps(endpoint.tools(1)["learn_ability"])
    assert LANCE not in knows(solo) and solo.get("invent")["status"] == "fair"
    assert "Look it over" in solo.request("GET", f"/tables/{solo.party.id}").text
    solo.post("inventions")
    assert LANCE in knows(solo) and picks_left(solo) == 0


def test_one_from_a_scene_that_fails_twice_is_refused_in_the_story(solo, endpoint):
    assert refusals(work_it_out(solo, endpoint, lance(30, 2), lance(31, 2))) == ["not_invented"]
    assert solo.get()["drafts"] == [] and picks_left(solo) == 1


@pytest.mark.parametrize("has_pick", [True, False])
def test_the_host_can_waive_the_pick_for_one_from_a_scene(pair, endpoint, has_pick):
    ann = pair.ann
    assert accept(ann, lance(3, 2), 422, waive=True)["code"] == "not_in_scene"
    if not has_pick:
        learn(ann, "acid arrow")
        assert ann.post("invent", 409, **WISH)["code"] == "no_pick"
    connect(pair.host)
    lesson = call("learn_ability", ability=WISH["name"], invent=WISH["wish"])
    endpoint.will(verdict("none"), story(lesson), written(lance(3, 2)), story("It takes shape."))
    ann.say("I work all night on a spell of ice")
    assert titles(ann.post("inventions", waive=has_pick)) == ["Drafts Ice lance"]
    (note,) = pair.host.get()["drafts"]
    pair.host.post(f"drafts/{note['hero']}", mark=note["mark"], allow=True, waive=True)
    assert LANCE in knows(ann) and picks_left(ann) == has_pick


@pytest.mark.parametrize(
    ("world", "hero", "wish", "start", "knob", "fair"),
    [
        ("classic-d20", "wizard", "A ray of cold that slows a foe", "Ray of Frost", "onHit.1.dice", "1"),
        ("forged", "chandler", "A cold draught of the grave chills my foes", "Cold draught", "onHit.1.plus", "1"),
        ("moves", "cleric", "I mend a friend's wounds with a touch", "Mend", "onHit.1.dice", "1"),
    ],
)
def test_with_no_model_a_form_starts_from_the_nearest_ability(server, dice, world, hero, wish, start, knob, fair):
    party = Party(server, world, hero=hero)
    host, sent = party.host, {"name": "Winter gift", "wish": wish}
    level_up(party, host)
    first, left = host.post("invent", **sent), picks_left(host)
    assert first["notice"].startswith(f"This starts from {start}.")
    greedy = host.post("invent", **sent, draft=first["draft"], changes={knob: "40"})
    assert greedy["status"] == "refused"
    slip = host.post("invent", **sent, draft=greedy["draft"], changes={knob: "many"})
    assert "whole number" in slip["problems"][0] and slip["draft"] == greedy["draft"]
    last = host.post("invent", **sent, draft=greedy["draft"], changes={knob: fair})
    assert last["status"] == "fair", last["problems"]
    host.post("inventions", draft=last["draft"])
    assert picks_left(host) == left - 1 and "own_winter_gift" in knows(host)
    turn = host.say("/use winter gift")
    assert not refusals(turn) and "Winter gift" in json.dumps(turn["rulings"] or turn["question"])


def test_a_slash_command_drafts_drops_and_accepts(solo):
    assert "as in /invent" in solo.say("/invent", 422)["message"]
    assert solo.say("/invent yes", 409)["code"] == "no_draft"
    for word in ("no", "yes"):
        turn = solo.say("/invent Ice lance: a ray of cold that slows one foe")
        assert "cold damage" in " ".join(turn["rulings"][0]["lines"]) and LANCE not in knows(solo)
        solo.say(f"/invent {word}")
    assert LANCE in knows(solo) and solo.get()["drafts"] == []


def test_a_world_can_turn_it_off(client, home, endpoint):
    data = json.loads((ROOT / "tests/worlds/oath.json").read_text())
    data["system"].setdefault("growth", {})["invention"] = False
    (home / "worlds").mkdir(exist_ok=True)
    (home / "worlds" / f"{data['id']}.json").write_text(json.dumps(data))
    host = Party(client, data["id"]).host
    assert host.post("invent", 422, **WISH)["code"] == "no_invention" and not host.get("growth")["can_invent"]


def test_the_page_keeps_what_was_typed_as_text_and_accepts_only_what_was_shown(solo):
    page = f"/tables/{solo.party.id}/invent"
    taken = solo.request("POST", page, data={"do": "write", "name": "Fireball", "wish": "<b>Boom</b>"})
    assert taken.status_code == 422 and "&lt;b&gt;Boom" in taken.text and "<b>Boom" not in taken.text
    draft = solo.post("invent", **WISH, draft=lance(2, 2))["draft"]
    form = {**WISH, "do": "accept", "draft": json.dumps(draft), "request_id": "tap"}
    assert "Look it over" in solo.request("POST", page, data={**form, "knob.onHit.1.dice": "3"}).text
    assert LANCE not in knows(solo)
    assert [solo.request("POST", page, data=form).status_code for _ in "12"] == [303, 303]
    assert LANCE in knows(solo)
