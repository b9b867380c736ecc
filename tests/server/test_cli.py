import json
import socket

import pytest
from typer.testing import CliRunner

from rulebard.server.cli import app
from support import MODEL_URL, OATH, story, verdict


def run(*arguments, lines=None):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], input=lines, catch_exceptions=False)


def scenarios(tmp_path, *steps, **more):
    scenario = {"name": "S", "world": "classic-d20", "cast": {"a": {"class": "wizard", "knows": ["fire_bolt"]}}}
    (tmp_path / "s.json").write_text(json.dumps([{**scenario, "steps": steps, **more}]))
    return tmp_path / "s.json"


def test_check_takes_an_id_or_a_path():
    assert run("check", "classic-d20").exit_code == 0
    assert "Push: Marks 3 Stress." in run("check", OATH, "--sentences").output


def test_check_exits_1_with_each_problem(tmp_path):
    (tmp_path / "w.json").write_text(OATH.read_text().replace('"track": "blood_oath"', '"track": "oil"'))
    result = run("check", tmp_path / "w.json")
    assert result.exit_code == 1
    assert "w.json: abilities > blood_strike > cost > #1 > track: there is no track “oil”" in result.output
    assert "4 problems" in result.output
    assert "the worlds are classic-d20" in run("check", "nowhere").output


def test_rehearse_prints_what_it_got_and_null_only_reads(tmp_path):
    expect = {"total": None, "rolled.d20": 1, "a.max.hp": 6, "refused": False}
    file = scenarios(
        tmp_path,
        {"who": "a", "use": "fire_bolt", "dice": {"d20": 3}, "expect": expect},
        {"who": "a", "use": "sleep", "expect": {"refused": True}},
    )
    result = run("rehearse", file, "--json")
    assert result.exit_code == 0
    assert json.loads(result.output) == {
        "name": "S",
        "steps": [
            {"got": {**expect, "total": 5}},
            {"got": {"refused": "Sleep is not one of their spells and features"}},
        ],
    }


@pytest.mark.parametrize(
    ("step", "report"),
    [
        ({"expect": {"a.hp": 7}}, "step 1: a.hp is 6, expected 7"),
        ({"who": "a", "use": "sleep"}, "step 1: refused: Sleep is not one"),
        ({"who": "a", "use": "sleep", "expect": {"refused": "no slot"}}, "expected 'no slot'"),
        ({"undo": True}, "nothing to undo"),
        ({"expect": {"b.hp": 1}}, "cannot expect “b.hp”"),
        ({"expect": {"a.hpp": 1}}, "did you mean “@hp”?"),
        ({"expect": {"a.condition.paralysed": 0}}, "@condition.paralysed"),
        ({"who": "a", "use": "fire_bolt", "dice": {"d20": 21}}, "a d20 cannot show 21"),
        ({"use": "fire_bolt"}, "steps > #1: a use step needs `who`"),
        ({"who": "a", "cast": "fire_bolt"}, "steps > #1 > cast: this key is not known here"),
    ],
)
def test_rehearse_exits_1_and_says_why(tmp_path, step, report):
    result = run("rehearse", scenarios(tmp_path, step))
    assert (result.exit_code, report in result.output) == (1, True), result.output


def test_a_scenario_that_cannot_run_is_a_line_with_an_error(tmp_path):
    result = run("rehearse", scenarios(tmp_path, world="nowhere"), "--json")
    assert (result.exit_code, list(json.loads(result.output))) == (1, ["name", "error"])


def test_a_scenario_can_bring_its_own_ability(tmp_path):
    lance = {
        "id": "ice_lance",
        "name": "Ice lance",
        "cost": [{"slot": 1}],
        "use": {"mode": "attack"},
        "onHit": [{"kind": "damage", "amount": "(@slot + 2)d6", "type": "cold"}],
    }
    cast = {"a": {"class": "wizard", "knows": ["ice_lance"]}, "b": {"creature": "ogre"}}
    step = {"who": "a", "use": "ice_lance", "targets": ["b"], "dice": {"d20": 15, "d6": 2}, "expect": {"b.hp": 53}}
    assert run("rehearse", scenarios(tmp_path, step, abilities=[lance], cast=cast)).exit_code == 0


def test_play_takes_a_turn_a_line_and_goes_on_after_a_bad_one(encoder):
    lines = ["I cast magic missile", "", "x" * 3000, "99", "/undo", "[bold]\x1b[2Jhi", "7", "/sheet"]
    result = run("play", "classic-d20", "--hero", "wizard", lines="\r\n".join(lines))
    assert result.exit_code == 0
    for text in (
        "✦ Magic Missile · 1st-level slot",
        "the limit is 2,000",
        "no option 99",
        "Undone",
        "[bold]",
        "— Over the Drowned Fields —",
        "1st-level slots 4/4",
    ):
        assert text in result.output
    assert "\x1b" not in result.output


def test_play_by_hand_waits_for_enter():
    output = run("play", "classic-d20", "--by-hand", lines="/check stealth\n\n").output
    assert output.index("Press Enter to throw") < output.index("◆ Stealth")


def test_play_offers_a_push_before_the_throw():
    output = run("play", "forged", lines="4\n2\n").output
    assert "2. Push for a die" in output and "Stress 0 → 2 of 9" in output


def test_play_streams_a_models_story_once(endpoint, monkeypatch):
    monkeypatch.setenv("RULEBARD_MODEL", "m")
    monkeypatch.setenv("OPENAI_BASE_URL", MODEL_URL)
    endpoint.will(verdict("fire_bolt"), story("A spark ", "leaps."))
    output = run("play", "classic-d20", lines="zap\n").output
    assert output.count("A spark leaps.") == output.count("A spark") == 1
    assert output.index("✦ Fire Bolt") < output.index("A spark")


def test_what_stops_it_starting_is_a_sentence(monkeypatch, home):
    assert "pick wizard, cleric, fighter or rogue" in run("play", "classic-d20", "--hero", "bard").output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --port" in run("serve", "--port", taken.getsockname()[1]).output
    (home / "rulebard.sqlite3").write_text("not a database, " * 100)
    assert "cannot be used: file is not a database" in run("play", "classic-d20").output
    monkeypatch.setenv("RULEBARD_MODEL_TIMEOUT", "soon")
    assert "RULEBARD_MODEL_TIMEOUT cannot be used" in run("play", "classic-d20").output
