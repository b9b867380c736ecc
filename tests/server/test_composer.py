"""The composer: whatever is chosen, the world is sound and can be played."""

import json
from itertools import product
from typing import get_args

import httpx
import pytest
from building import Builder, add, put
from composing import HUNTERS, STYLES, StarterFight, composed, tally
from hypothesis import example, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from rulebard.engine import Plan, Refusal, create
from rulebard.engine.audit.system import RESERVED_NAMES
from rulebard.engine.rehearsal import Scenario, rehearse
from rulebard.engine.sentences import ability_sentence
from rulebard.server.cli import app
from rulebard.server.studio.composer.choices import REFILLS, Choices, Roll
from rulebard.server.studio.composer.knacks import share_out
from rulebard.server.studio.composer.summary import summarise
from support import Game, answer, call, oath

URL = "/api/studio/compose"
DESCRIPTION = "grim vampire-hunters; 2d6; Might, Guile and Nerve; Rites paid in Blood Oath; no free-form magic"
BLOOD_STRIKE = oath().ability["blood_strike"].model_dump(mode="json", exclude_defaults=True)

ODD = (
    "Level",
    "Check",
    "HP",
    "Armour",
    "Might",
    "might",
    "Might save",
    "Сила",
    "力",
    "🎲",
    "2",
    "${name}",
    "<b>",
    "@x",
)
CLASHING = ("Max", "Mod", "Is", "Flag", "If", "And", "D6", "Strike", "Level stat", "Stat", "Hero", "Blow", "W" * 40)
names = st.sampled_from(ODD) | st.sampled_from(CLASHING) | st.sampled_from(sorted(RESERVED_NAMES))


@st.composite
def choices(draw):
    kinds = {"kind": st.sampled_from(("spent", "marked")), "refill": st.sampled_from(REFILLS)}
    tracks = draw(st.lists(st.fixed_dictionaries({"name": names, "size": st.integers(1, 100), **kinds}), max_size=6))
    health = {"name": draw(names), "size": draw(st.integers(4, 100))}
    return {
        "name": draw(names),
        "roll": draw(st.sampled_from(get_args(Roll))),
        "stats": [{"name": name} for name in draw(st.lists(names, min_size=1, max_size=8))],
        "health": health,
        "tracks": tracks,
        "powers": draw(names),
        "pays": draw(st.sampled_from(["", health["name"], *(track["name"] for track in tracks)])),
        "loose": draw(st.booleans()),
        "fights": draw(st.sampled_from(("initiative", "consequences", "pool"))),
    }


def is_sound(edition):
    assert edition.flaws == []
    assert [rehearse(edition.world, each).failures for each in edition.scenarios] == [[]] * len(edition.scenarios)


@settings(max_examples=25)
@given(choices())
@example({"stats": [{"name": name} for name in ("Level", "Level stat", "Level", "Might", "Might save", "2", "2")]})
@example({"stats": [{"name": "Max"}], "tracks": [{"name": "Max", "size": 1, "kind": "marked"}], "pays": "Max"})
def test_any_choices_make_a_sound_world_that_plays(chosen):
    edition = composed(**chosen)
    world = edition.world
    is_sound(edition)
    assert [stat.name for stat in world.system.stats] == [stat["name"] for stat in chosen["stats"]]
    assert all(ability_sentence(world, ability) for ability in world.abilities)
    assert not isinstance(create(world, Plan(name="New", picks=("iron_ward",))), Refusal)
    bout = StarterFight(world, ("ione",), seed=0)
    assert bout.fight() in ("won", "lost")
    assert not [each for each in bout.rulings if each.refusal and each.refusal.code == "bad_formula"]


@pytest.mark.parametrize(("roll", "fights"), STYLES)
def test_the_blood_strike_and_borrowed_attacks_and_saves_work_in_every_style(roll, fights):
    edition = composed(**HUNTERS, roll=roll, fights=fights, loose=True)
    is_sound(edition)
    best_faces = {"d20": ("d20", 20), "d12": ("d12", 12), "under": ("d20", 1), "percentile": ("d100", 1)}
    die, best = (best_faces | {"successes": ("d10", 10)}).get(roll, ("d6", 6))
    damage = [{"kind": "damage", "amount": 2, "type": "necrotic"}]
    lance = {"id": "lance", "name": "Lance", "use": {"mode": "attack"}, "onHit": damage}
    hexing = {"id": "hex", "name": "Hex", "use": {"mode": "save", "stat": "nerve"}, "onHit": damage}
    steps = [
        {"learn": "blood_strike", "expect": {"a.has.blood_strike": 1}},
        {
            "use": "blood_strike",
            "dice": {die: best, "d8": 5},
            "expect": {"b.hp": 13, "a.blood_oath": 4, "a.blood_debt": 1},
        },
        {"use": "lance", "dice": {die: best}, "expect": {"b.hp": 11}},
        {"use": "hex", "dice": {die: best}, "expect": {"b.hp": 11}},
        {"use": "hex", "dice": {die: 1 if best > 1 else int(die[1:])}, "expect": {"b.hp": 9}},
    ]
    cast = {"a": {"stats": {"might": edition.world.hero["brann"].stats["might"]}, "knows": ["lance", "hex"]}}
    scenario = {
        "name": "Borrowed",
        "world": "red-vigil",
        "abilities": [BLOOD_STRIKE, lance, hexing],
        "cast": {**cast, "b": {"creature": "brute"}},
        "steps": [{"who": "a", "targets": ["b"], **step} for step in steps],
    }
    assert rehearse(edition.world, Scenario.model_validate(scenario)).failures == []


@pytest.mark.parametrize(("roll", "fights"), [("d20", "initiative"), ("2d6", "consequences")])
def test_the_starter_fight_is_usually_won_and_hurts(roll, fights):
    shares = tally(composed(**HUNTERS, roll=roll, fights=fights).world, ("brann",), 12)
    assert shares["won"] >= 0.66
    assert shares["hurt"] >= 0.2


@pytest.mark.parametrize(("kind", "refill"), list(product(("spent", "marked"), REFILLS)))
def test_a_track_comes_back_when_it_was_said_to(kind, refill):
    world = composed(tracks=[{"name": "Oil", "kind": kind, "refill": refill}]).world
    endings = {
        "fight": [{"fight": ["a", "b"]}, {"harm": [{"amount": 99}], "targets": ["b"]}],
        "rest": [{"who": "a", "rest": "short"}],
        "sleep": [{"who": "a", "rest": "long"}],
    }
    for ending, steps in endings.items():
        is_back = REFILLS.index(refill) <= REFILLS.index(ending)
        expect = {"a.oil": 2 if not is_back else 6 if kind == "spent" else 0}
        cast = {"a": {"tracks": {"oil": 2}}, "b": {"creature": "ruffian"}}
        scenario = {"name": ending, "world": world.id, "cast": cast, "steps": [*steps, {"expect": expect}]}
        assert rehearse(world, Scenario.model_validate(scenario)).failures == [], ending


def test_stats_take_the_parts_that_their_names_or_their_purposes_suggest():
    def parts(*stats):
        shares = share_out(Choices(stats=stats).stats)
        return [stats[shares[knack]]["name"] for knack in ("force", "speed", "charm")]

    assert parts({"name": "Charm"}, {"name": "Grace"}, {"name": "Brawn"}) == ["Brawn", "Grace", "Charm"]
    said = ({"name": "Honey", "when": "Persuading"}, {"name": "Smoke", "when": "Sneaking"}, {"name": "Oak"})
    assert parts(*said) == ["Oak", "Smoke", "Honey"]


@pytest.mark.parametrize(
    ("roll", "stat", "passes", "cleanly"),
    [
        ("d20", 4, 13 / 20, 13 / 20),
        ("2d6", 2, 30 / 36, 15 / 36),
        ("pool", 3, 7 / 8, 91 / 216),
        ("d12", 3, 1 - (7**3 + 3 * 5) / 12**3, 1 - (7**3 + 3 * 5) / 12**3),  # all under 8, or two 1s beside a high die
        ("3d6", 3, 160 / 216, 160 / 216),
        ("under", 13, 13 / 20, 13 / 20),
        ("percentile", 65, 0.65, 0.65),
    ],
)
def test_the_summary_has_the_exact_odds_of_a_fair_check(roll, stat, passes, cleanly):
    best = summarise(Choices(roll=roll)).odds[0]
    assert (best.stat, best.chances[1].passes, best.chances[1].cleanly) == pytest.approx((stat, passes, cleanly))


def test_a_composed_world_takes_the_blood_strike_and_a_ready_hero_uses_it_in_the_story(server, dice):
    dice.update(d6=5, d8=8)
    made = server.post(URL, json={**HUNTERS, "roll": "2d6", "fights": "consequences"})
    assert (made.status_code, made.json()["id"], made.json()["playable"]) == (201, "red-vigil", 1)
    Builder(server, "red-vigil").edit(add("abilities", **BLOOD_STRIKE))
    game = Game(server, world="red-vigil", hero="brann")
    game.post("turns", action={"do": "learn", "ability": "blood_strike"})
    lines = ("let's head to the storehouse", "I kick the door in", "Blood strike on Harrow", "I smash Harrow")
    told = json.dumps([game.post("turns", text=line) for line in (*lines, "I hit the lookout", "I untie Wren")])
    assert all(text in told for text in ("Blood Debt", "The fight is won", "The next one is yours"))
    assert server.post(URL, json=HUNTERS).json()["id"] == "red-vigil-2"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"pays": "Mana"}, "powers are paid from “Mana”, which is not one of the tracks"),
        ({"stats": [{"name": " \u200b"}]}, "stats.0.name: give it a name"),
        ({"stats": [{"name": "A"}] * 9}, "at most 8"),
        ({"roll": "4dF"}, "'d20', '2d6'"),
    ],
)
def test_bad_choices_are_refused_with_the_cause(server, bad, cause):
    reply = server.post(URL, json=bad)
    assert reply.status_code == 422
    assert cause in reply.json()["message"]
    assert server.get("/api/studio/worlds").json() == []


def described(client, text):
    reply = client.post(f"{URL}/choices", json={"description": text})
    assert reply.status_code == 200, reply.text
    found = reply.json()
    return Choices.model_validate(found["choices"]).model_dump(mode="json", exclude_defaults=True), found


def test_a_description_is_read_with_no_model_and_the_guesses_are_named(server):
    chosen, found = described(server, DESCRIPTION)
    assert chosen == {
        **HUNTERS,
        "name": "Grim vampire-hunters",
        "premise": "Grim vampire-hunters.",
        "roll": "2d6",
        "tracks": [{"name": "Blood Oath"}],
        "fights": "consequences",
    }
    assert found["guessed"] == [
        "It is called Grim vampire-hunters.",
        "Health starts at 12.",
        "Fights run by consequences.",
    ]
    assert server.post(f"{URL}/choices", json={"description": " "}).json()["code"] == "empty"
    assert server.post(f"{URL}/choices", json={"description": "x" * 2001}).json()["code"] == "too_long"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A game called Tea & Thorns about witches", {"name": "Tea & Thorns", "premise": "Witches."}),
        ("Neon Debt: heists. 20 HP.", {"name": "Neon Debt", "health": {"size": 20}}),
        ("Health is called Spirits (8)", {"health": {"name": "Spirits", "size": 8}}),
        ("stats: art (ink, oil) and wit", {"stats": [{"name": "Art", "when": "Ink, oil"}, {"name": "Wit"}]}),
        ("Сила, Хитрость, Воля", {"stats": [{"name": "Сила"}, {"name": "Хитрость"}, {"name": "Воля"}]}),
        ("Vikings, trolls and longships", {"stats": None}),
        ("Hacks mark Noise (9)", {"powers": "Hacks", "tracks": [{"name": "Noise", "size": 9, "kind": "marked"}]}),
        ("Charms cost 2 Hearth, which refills with any rest", {"tracks": [{"name": "Hearth", "refill": "rest"}]}),
        ("spells cost 2 hit points", {"pays": "Health", "tracks": None, "health": None}),
        ("Magic costs nothing", {"pays": None}),
        ("dice pool with initiative, and free-form magic", {"roll": "pool", "fights": None, "loose": True}),
        ("a pool of d12s, keep the highest", {"roll": "d12"}),
        ("d100 roll under; no initiative", {"roll": "percentile", "fights": "consequences"}),
    ],
)  # fmt: skip
def test_the_built_in_reading(server, text, expected):
    chosen, _ = described(server, text)
    assert {key: chosen.get(key) for key in expected} == expected


def test_what_cannot_be_done_is_said(server):
    chosen, found = described(server, "4dF; 500 hp")
    assert chosen == {}
    assert ["4dF" in found["notices"][0], "100" in found["notices"][1]] == [True, True]


def test_a_model_fills_in_the_choices_and_code_keeps_only_what_holds(client, model):
    stats = [{"name": "Fang", "when": "Biting"}]
    filled = call("fill_choices", name="Vigil", roll="pool", stats=stats, powers="Vows", pays="Blood", fights="chess")
    filled_badly = call("fill_choices", name="Vigil", roll="pool", stats=stats * 9, powers="Vows")
    model.will(answer(filled), answer(filled_badly))
    chosen, found = described(client, DESCRIPTION)
    assert DESCRIPTION in model.prompt()
    assert (found["by_model"], chosen["roll"], chosen["stats"], chosen["fights"]) == (
        True,
        "pool",
        stats,
        "consequences",
    )
    assert (chosen["pays"], chosen["tracks"][0]) == ("Blood", {"name": "Blood"})
    chosen, found = described(client, DESCRIPTION)
    assert chosen["stats"] == HUNTERS["stats"]
    assert "Stats could not be used" in found["notices"][0]


@pytest.mark.parametrize("replies", [[answer(text="Sure!")] * 2, [httpx.Response(401, json={})]])
def test_a_model_that_fails_leaves_the_built_in_reading(client, model, replies):
    model.will(*replies)
    chosen, found = described(client, DESCRIPTION)
    assert (found["by_model"], chosen["pays"]) == (False, "Blood Oath")
    assert "The model could not fill in the choices" in found["notices"][0]


def run(*arguments, lines=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=lines, catch_exceptions=False)


def test_the_commands_find_a_studio_world_by_its_id(client, tmp_path):
    client.post(URL, json=HUNTERS)
    (tmp_path / "drafts.json").write_text(json.dumps([BLOOD_STRIKE]))
    assert "Red Vigil is sound" in run("check", "red-vigil").output
    assert "3 passed, 0 failed" in run("rehearse", "red-vigil").output
    assert run("rehearse", "moves").output.count("ok  ") > 10
    assert json.loads(run("appraise", tmp_path / "drafts.json", "--world", "red-vigil", "--json").output)["id"]
    assert "The Couriers’ Office" in run("play", "red-vigil", lines="").output
    assert ", red-vigil" in run("check", "red-vigl").output
    Builder(client, "red-vigil").edit(put("system/powers/defence", "nothing"), unfinished=True)
    result = run("check", "red-vigil")
    assert (result.exit_code, "there is no value “nothing”" in result.output) == (1, True)


def test_looking_for_a_world_makes_no_database(home):
    assert [run(command, "nowhere").exit_code for command in ("check", "rehearse")] == [1, 1]
    assert not home.exists()
