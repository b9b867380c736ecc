import pytest

from rulebard.engine.commands import Attempt, Wait
from support import Table, classic, oath


@pytest.fixture
def table():
    cleric = {"class": "cleric", "stats": {"dex": 14, "str": 16}, "trained": ["stealth", "stealth", "intimidation"]}
    return Table(classic(), a={**cleric, "knows": ["guidance"], "max": {"hp": 20}})


def climb(**more):
    return Attempt(who="a", check="athletics", **{"against": "hard", "aim": "climb the wall", **more})


def test_a_difficulty_word_is_met_or_beaten(table):
    assert table.do(Attempt(who="a", check="stealth", against="easy"), d20=4)[0].outcome == "success"
    assert table.do(Attempt(who="a", check="stealth", against="easy"), d20=3)[0].outcome == "failure"
    assert table.do(Attempt(who="a", check="stealth"))[0].steps[0].against == 15


def test_a_natural_20_does_not_pass_a_check_by_itself(table):
    assert table.do(Attempt(who="a", check="arcana", against="very_hard"), d20=20)[0].outcome == "failure"


def test_a_skill_can_use_another_stat_and_a_stat_can_be_checked_alone(table):
    (ruling,) = table.do(Attempt(who="a", check="intimidation", stat="str"), d20=10)
    assert (ruling.title, ruling.total) == ("Intimidation (Strength)", 15)
    assert table.do(Attempt(who="a", check="dex"), d20=10)[0].total == 12


@pytest.mark.parametrize(("up", "down", "total"), [(1, 0, 17), (0, 1, 4), (3, 1, 9)])
def test_advantage_that_does_not_stack(table, up, down, total):
    faces = {17: (4, 17), 4: (17, 4), 9: (9, 20)}[total]
    assert table.do(Attempt(who="a", check="arcana", advantage=up, disadvantage=down), d20=faces)[0].total == total


def test_advantage_that_stacks():
    (ruling,) = Table(oath(), a={}).do(
        Attempt(who="a", check="wits", advantage=3, disadvantage=1), d6=(1, 1, 2, 2, 5, 6)
    )
    assert (ruling.total, [thrown.dropped for thrown in ruling.steps[0].dice]) == (11, [(0, 1), (0, 1), ()])


def test_a_failure_has_a_consequence(table):
    check, risk = table.do(climb(), d20=1, d4=3)
    assert table.read("a.hp") == 17
    assert (check.outcome, risk.kind) == ("failure", "risk")
    assert risk.steps[0].text == "It goes wrong in a way that hurts."
    table.do(climb(aim="lift the gate", risk="delay"), d20=1)
    assert (table.read("a.hp"), table.state.clock // 60) == (17, 10)


def test_a_failed_check_stands_even_if_called_easier(table):
    table.do(climb(), d20=1)
    assert "tried and failed" in table.refusal(climb(), d20=20)
    assert "tried and failed" in table.refusal(climb(against="very_easy"), d20=20)


@pytest.mark.parametrize("change", ["time", "help", "approach", "aim"])
def test_until_something_changes(table, change):
    table.do(climb(), d20=1)
    again = climb()
    if change == "time":
        table.do(Wait(who="a", duration="1 hour"))
    elif change == "help":
        table.use("a", "guidance")
    else:
        again = again.but(check="acrobatics") if change == "approach" else again.but(aim="swim the moat")
    assert table.do(again, d20=20)[0].outcome == "success"


def test_the_same_help_does_not_buy_a_third_try(table):
    for _ in range(2):
        table.use("a", "guidance")
        result = table.attempt(climb(), d20=1)
    assert result.code == "failure_stands"


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"check": "juggling"}, "no check"),
        ({"stat": "luck"}, "no stat"),
        ({"against": "meh"}, "pick very_easy"),
        ({"advantage": 99}, "at most 20"),
    ],
)
def test_what_the_system_lacks_is_named(table, wrong, cause):
    assert cause in table.refusal(Attempt(**{"who": "a", "check": "stealth", **wrong}))
