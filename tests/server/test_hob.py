"""Hob: with a scripted model, a hostile one, and none."""

import json

import httpx
import pytest
from borrowing import catalog, try_out
from building import Builder, put

from rulebard.server.providers.interface import tokens_in
from rulebard.server.storyteller.hob.model import MAX_CALLS
from support import MODEL_URL, answer, call, connect_model

WIZARD, BLOOD = "Give the world the classic wizard spells up to 3rd level", "A blood magic paid in Blood Oath"
SPELLS = {"library": "classic-d20", "kind": "Spell", "list": "wizard", "max_level": 3}
STRIKE = {
    "do": "invent",
    "name": "Red Lash",
    "does": "strike",
    "description": "Blood whips out.",
    "paid_in": "Blood Oath",
}


@pytest.fixture
def world(server):
    return Builder(server, server.post("/api/studio/compose", json={"roll": "2d6"}).json()["id"])


@pytest.fixture
def model(endpoint, server):
    connect_model(server)
    return endpoint


def steps(*taken, say="Done."):
    return answer(call("build", steps=taken, say=say))


def ask(world, message, after=None, **more):
    reply = world.post(
        "hob", message=message, **({key: after[key] for key in ("base", "edits")} if after else {}), **more
    )
    assert reply.status_code == 200, reply.text
    return reply.json()


def accept(world, proposal):
    return world.attempt(*proposal["edits"], base=proposal["base"])


def added(proposal, what="Ability"):
    return {each["name"] for each in proposal["changes"] if (each["kind"], each["what"]) == ("added", what)}


def playable(world):
    return world.client.app.state.house.studio.edition(world.id).world


def wizard_spells():
    spells = catalog("classic-d20").edition.world.abilities
    return {each.name for each in spells if each.kind == "Spell" and "wizard" in each.lists and each.level <= 3}


def test_a_model_searches_the_library_and_adds_the_wizards_spells(world, model):
    model.will(steps({"do": "search", **SPELLS}), steps({"do": "add", **SPELLS}, say="Here they are."))
    proposal = ask(world, WIZARD)
    assert f"{len(wizard_spells())} found: Acid Splash (0)" in model.prompt()
    assert (proposal["by"], proposal["said"], added(proposal)) == ("bard-1", "Here they are.", wizard_spells())
    assert world.version == 1
    assert accept(world, proposal).json()["version"] == 2
    assert try_out(playable(world), "fireball") == "used"
    assert [each["role"] for each in world.client.get("/api/storyteller/calls").json()[:2]] == ["hob", "hob"]
    world.post("versions/2/undo")
    assert world.get("entry")["value"] == world.get("entry", version=1)["value"]


def test_a_model_writes_a_blood_magic_and_is_handed_its_problems(world, model):
    def spear(amount, track):
        cost, blow = {"track": track, "amount": 2}, {"kind": "damage", "amount": amount}
        entry = {"name": "Vein Spear", "level": 1, "cost": [cost], "use": {"mode": "attack"}, "onHit": [blow]}
        return {"do": "write", "path": "abilities", "entry": entry}

    model.will(
        steps(STRIKE, spear("1d8", "blood_oat"), say="Too soon."),
        steps(spear("20d6", "blood_oath")),
        steps(spear("1d8", "blood_oath"), say="Two rites."),
    )
    proposal = ask(world, BLOOD)
    assert "there is no track “blood_oat”; did you mean “blood_oath”?" in model.prompt(1)
    assert "PROBLEM: Vein Spear is written. About" in model.prompt(2)
    assert (added(proposal), added(proposal, "Track")) == ({"Red Lash", "Vein Spear"}, {"Blood Oath"})
    assert (proposal["said"], proposal["problems"]) == ("Two rites.", [])
    assert [each["accepted"] for each in proposal["appraisals"]] == [True, True]
    assert accept(world, proposal).status_code == 200
    assert {try_out(playable(world), name) for name in ("red_lash", "vein_spear")} == {"used"}
    assert "blood_oath" in world.look("system", "rests", "long", "refills")


def test_a_proposal_is_refined_and_is_checked_against_its_base(world, model):
    model.will(
        steps(STRIKE),
        steps(
            {"do": "change", "path": "tracks/Blood Oath/max", "value": 9},
            {"do": "change", "path": "Iron Ward/name", "value": "Scab"},
        ),
    )
    second = ask(world, "Bigger, and rename the ward", ask(world, BLOOD), earlier=[{"message": BLOOD, "said": "Done."}])
    assert BLOOD in model.prompt()
    assert "Added Red Lash" in model.prompt()
    world.edit(put("abilities/iron_ward/name", "Mine"))
    assert accept(world, second).status_code == 409
    world.edit(put("abilities/iron_ward/name", "Iron Ward"), put("name", "Elsewhere"))
    assert accept(world, second).status_code == 200
    assert (world.look("system", "tracks", "blood_oath", "max"), world.look("name")) == ("9", "Elsewhere")


def test_a_question_is_answered_from_what_was_read(world, model):
    model.will(steps({"do": "read", "path": "abilities/Unseen Hammer"}, say="A guess."), steps(say="It deals 2d6."))
    proposal = ask(world, "How hard does the hammer hit?")
    assert "2d6 damage" in model.prompt()
    assert (proposal["said"], proposal["edits"]) == ("It deals 2d6.", [])


HOSTILE = (
    {"do": "add", "library": "classic-d20", "names": ["fire_bolt", "wish_granter"]},
    {"do": "add", "library": "../../etc"},
    {"do": "add", "library": "moves", "list": "necromancer"},
    {"do": "change", "path": "abilities/iron_ward/id", "value": "other"},
    {"do": "change", "path": "system", "value": None},
    {"do": "change", "path": "abilities/unseen_hammer/onHit/0/amount", "value": "9d9"},
    {"do": "change", "path": "name", "value": "\ud800"},
    {"do": "change", "path": "a/" * 150, "value": 1},
    {"do": "change", "path": "system/tracks/hp/max", "value": "1 / 0"},
    {"do": "remove", "path": "tracks/hp"},
    {"do": "remove", "path": "/"},
    {"do": "write", "path": "abilities", "entry": {"name": ["x"], "id": {}, "cost": 3}},
    {"do": "write", "path": "name", "entry": {}},
    {"do": "write", "path": "abilities", "entry": {"id": "unseen_hammer", "name": "Mine"}},
    {**STRIKE, "name": "\x00"},
    {**STRIKE, "name": "Iron Ward"},
    {**STRIKE, "level": -4},
    {"do": "save"},
    "add everything",
    None,
)


@pytest.mark.parametrize("some", [HOSTILE[:10], HOSTILE[10:]])
def test_a_hostile_models_steps_change_nothing_and_its_claims_are_dropped(world, model, some):
    model.will(*(steps(*some, say="All saved!") for _ in range(2)))
    proposal = ask(world, "Do something")
    assert model.prompt().count("PROBLEM") == len(some)
    assert (proposal["edits"], proposal["said"], world.version) == ([], "", 1)
    assert proposal["problems"]


def test_a_model_that_never_finishes_is_stopped(world, model):
    model.will(*(steps({"do": "search", "library": "moves", "words": f"word{n}"}) for n in range(MAX_CALLS)))
    assert "had not finished after 5 calls" in ask(world, "Do something")["trouble"]


def test_a_model_that_cannot_call_tools_is_asked_for_json(world, model):
    written = json.dumps({"steps": [STRIKE], "say": "One rite."})
    model.will(answer(text="Surely!", finish="stop"), answer(text=written, finish="stop"))
    assert added(ask(world, BLOOD)) == {"Red Lash"}
    assert model.requests[1]["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(
    "replies",
    [
        [httpx.Response(401, json={"error": {"message": "no"}})],
        [answer(call("build", steps="all")), answer(text="{", finish="length")],
    ],
)
def test_the_built_in_hob_steps_in_for_a_model_that_fails(world, model, replies):
    model.will(*replies)
    proposal = ask(world, "Add Fire Bolt")
    assert (proposal["by"], added(proposal)) == ("built-in", {"Fire Bolt"})
    assert proposal["trouble"].startswith("The model stopped short: ")


def test_prompts_fit_the_least_context_in_the_largest_world(server, endpoint):
    form = {"model": "small", "base_url": MODEL_URL, "context": 4096}
    assert server.put("/api/storyteller/roles/hob", json=form).status_code == 200
    reads = [{"do": "read", "path": path} for path in ("system", "abilities", "bestiary", "classes/wizard", "gear")]
    endpoint.will(steps(*reads), steps(say="Much."))
    earlier = [{"message": "long " * 400, "said": "長い" * 700}] * 20
    assert ask(Builder.copy(server, "classic-d20"), "What is here? " * 140, earlier=earlier)["said"] == "Much."
    for number, request in enumerate(endpoint.requests):
        assert (
            tokens_in(endpoint.prompt(number) + json.dumps(request["response_format"])) <= 4096 - request["max_tokens"]
        )


def test_the_built_in_hob_adds_the_wizards_spells(world):
    proposal = ask(world, WIZARD)
    assert (proposal["by"], added(proposal)) == ("built-in", wizard_spells())


@pytest.mark.parametrize("preset", [None, "moves", "forged"])
def test_the_built_in_hob_drafts_a_fair_blood_magic(world, preset):
    world = Builder.copy(world.client, preset) if preset else world
    proposal = ask(world, BLOOD)
    assert (added(proposal, "Track"), "drafts" in proposal["said"]) == ({"Blood Oath"}, True)
    assert len(proposal["appraisals"]) >= 3
    assert [each["verdict"] for each in proposal["appraisals"] if each["problems"]] == []
    assert accept(world, proposal).status_code == 200
    assert {try_out(playable(world), each["id"]) for each in proposal["appraisals"]} == {"used"}


@pytest.mark.parametrize(
    ("message", "some", "none"),
    [
        ("please add Fireball, sheild and the wolf", {"Fireball", "Shield", "Wolf"}, {"Fire Bolt"}),
        ("Add the cleric's cantrips", {"Sacred Flame"}, {"Bless", "Fire Bolt"}),
        ("second-level druid spells", {"Moonbeam"}, {"Entangle", "Call Lightning"}),
        ("add fire spells of levels 1-2", {"Burning Hands", "Scorching Ray"}, {"Fireball", "Sleep"}),
        ("Give me the thief moves", {"Backstab"}, {"Mend"}),
        ("Rename Iron Ward to Scab", {"Scab"}, set()),
        ("remove shock wave and Dread Gaze", {"Shock Wave", "Dread Gaze"}, set()),
    ],
)
def test_the_built_in_hob_knows_plain_requests(world, message, some, none):
    changed = {each["name"] for each in ask(world, message)["changes"]}
    assert (some - changed, none & changed) == (set(), set())


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("Make combat grittier", "That needs a model"),
        ("Don't add any wizard spells", "That needs a model"),
        ("Why do spells cost so much?", "That needs a model"),
        ("What does Unseen Hammer do?", "2d6 damage"),
        ("Remove Health", "cannot go, as it is needed by"),
    ],
)
def test_the_built_in_hob_changes_nothing_for_the_rest(world, message, said):
    proposal = ask(world, message)
    assert proposal["edits"] == []
    assert said in " ".join((proposal["said"], *proposal["problems"]))


def test_bad_messages_are_refused(world):
    for body in ({"message": " "}, {"message": "x" * 2001}, {"message": "More", "edits": [put("name", "X")]}):
        assert world.post("hob", **body).status_code in (400, 422)
