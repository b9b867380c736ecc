"""Appraisals and odds, from the terminal and through the API."""

import json

import pytest
from drafts import focus, hurt, move, pays, rolled
from typer.testing import CliRunner

from rulebard.server.cli import app

DRAFTS = [
    {"id": "spark", "name": "Spark", **rolled("cast", hurt("1d8"), cost=focus(1))},
    {"id": "sun", "name": "Sun", **rolled("cast", hurt("9d8"), cost=focus(1))},
    {"id": "typo", "name": "Typo", "cost": pays("mana", 1)},
    None,
    {"id": "omen", "name": "Omen", "onHit": [{"kind": "show", "text": "[red]The king dies."}]},
    {"id": "eat", "name": "Eat", "cost": pays("supplies", 1), "onHit": [move("focus", 1)]},
    {"id": "cook", "name": "Cook", "cost": focus(2), "onHit": [move("supplies", 1)]},
]
ACCEPTED = [True, False, False, False, False, True, False]


def run(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "drafts.json").write_text(json.dumps(DRAFTS))
    return tmp_path / "drafts.json"


def test_appraise_prints_a_line_for_each_draft_even_an_invalid_one(file):
    result = run("appraise", file, "--world", "moves", "--json")
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert result.exit_code == 0
    assert [line["id"] for line in lines] == ["spark", "sun", "typo", "#4", "omen", "eat", "cook"]
    assert [line["accepted"] for line in lines] == ACCEPTED
    assert all(list(line) == ["id", "accepted", "problems"] for line in lines)
    assert [not line["problems"] for line in lines] == ACCEPTED
    assert lines[6]["problems"] == ["It and Eat refill each other without end."]


def test_appraise_in_words(file):
    output = run("appraise", file, "--world", "moves").output
    assert "refused sun: About" in output
    assert "waits   omen" in output
    assert "“[red]The king dies.”" in output
    assert "2 of 7 accepted" in output


def test_appraise_names_a_missing_file_or_world(file):
    assert run("appraise", file.with_name("none.json"), "--world", "moves").exit_code == 1
    assert "there is no such world" in run("appraise", file, "--world", "nowhere").output


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["2d6", "--against", 7], "7 or more: 58.3%"),
        (["d20"], "10.50 on average, from 1 to 20"),
        (["1d4 + @dex", "--world", "moves", "--hero", "thief"], "4.50 on average"),
        (["volley", "--world", "moves", "--hero", "thief"], "Full success  41.7%"),
        (["skirmish", "--world", "forged", "--advantage"], "Bad outcome   6.2%"),
        (["mend", "--world", "moves"], "Healing: "),
        (["fireball", "--world", "classic-d20", "--slot", 4, "--target", "ogre"], "from 4 to 54"),
    ],
)
def test_odds(arguments, expected):
    assert expected in run("odds", *arguments).output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["2d"], "stops short"),
        (["1000d1000"], "at most 20,000"),
        (["1d6 + @level"], "name a world"),
        (["fireball"], "name a world"),
        (["fireball", "--world", "moves"], "no ability or weapon “fireball”"),
        (["volley", "--world", "moves", "--hero", "bard"], "not a ready hero"),
        (["mend", "--world", "moves", "--slot", 2], "cannot be paid with a slot"),
        (["volley", "--world", "moves", "--level", 0], "level: "),
    ],
)
def test_odds_names_what_is_wrong(arguments, cause):
    result = run("odds", *arguments)
    assert (result.exit_code, cause in result.output) == (1, True), result.output


def test_the_api_appraises(server):
    found = server.post("/api/worlds/moves/appraise", json=DRAFTS).json()
    assert [each["accepted"] for each in found] == ACCEPTED
    assert (len(found[1]["peers"]), found[1]["draft"]["spread"]["most"]) == (3, 71)
    assert server.post("/api/worlds/moves/appraise", json=[{}] * 51).status_code == 422
    assert server.post("/api/worlds/nowhere/appraise", json=[]).status_code == 404


def test_the_api_counts_odds(server):
    def ask(**question):
        return server.post("/api/worlds/classic-d20/odds", json=question)

    assert ask(check="stealth", hero="rogue", against=18).json()["check"]["passes"] == pytest.approx(0.5)
    assert ask(ability="magic_missile").json()["ability"]["damage"]["mean"] == pytest.approx(10.5)
    assert ask(formula="d6", check="stealth").status_code == 422
    assert "steps" in ask(formula="1000d20").text
