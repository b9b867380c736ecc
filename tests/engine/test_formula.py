from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulebard.engine import SecretDice
from rulebard.engine.formula import Formula, FormulaError, Thrown, split_comment

NAMES = {"level": 5, "slot": 3, "has.water": 1, "has.fire": 0}


def roll(text, *faces, multiplier=1):
    left = list(faces)
    return Formula.of(text).roll(NAMES.__getitem__, lambda _: left.pop(0), multiplier)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("10 - (3 - 2)", 9),
        ("-(2 + 3) + 1", -4),
        ("7 / 2", Fraction(7, 2)),
        ("floor(1 / 49 * 49)", 1),
        ("floor(-1 / 2)", -1),
        ("min(9, ceil(@level / 2))", 3),
        ("1.5 * 2", 3),
        ("@level >= 3 and @has.water", 1),
        ("@level >= 3 and @has.fire", 0),
        ("not @has.fire or 1 / 0", 1),
        ("if(@has.fire, 1 / 0, 7)", 7),
        ("at(@slot, 10, 20, 30, 40)", 30),
        ("at(0, 10, 20) + at(99, 1, 2)", 12),
        ("3 × 2 − 1", 5),
        ("MAX(@Level, 2)", 5),
    ],
)
def test_arithmetic_is_exact(text, value):
    assert Formula.of(text).value(NAMES.__getitem__) == value


def test_every_die_is_recorded():
    assert roll("(@slot - 1)d6 + D4 + 1", 2, 5, 3) == (11, (Thrown(6, (2, 5)), Thrown(4, (3,))))


@pytest.mark.parametrize(
    ("text", "total", "dropped"), [("4d6kh3", 13, (1,)), ("4d6kl", 1, (0, 2, 3)), ("4d6k9", 14, ())]
)
def test_keeping_dice(text, total, dropped):
    assert roll(text, 4, 1, 6, 3) == (total, (Thrown(6, (4, 1, 6, 3), dropped),))


def test_an_exploding_die_can_explode_again():
    assert roll("2d6!", 6, 2, 6, 1)[0] == 15


def test_a_critical_doubles_the_dice_and_not_the_bonus():
    assert roll("1d8 + 3", 2, 5, multiplier=2)[0] == 10


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d1!", "at least 2 sides"),
        ("(" * 20_000 + "1" + ")" * 20_000, "at most 400 characters"),
        ("-" * 100 + "1", "nest at most 32"),
        ("1d1000000000000000", "1 to 10,000 sides"),
        ("1d0", "1 to 10,000 sides"),
        ("5000d6", "at most 1,000 dice"),
        ("600d6 + 600d6", "at most 1,000 dice"),
        ("(100 * 100)d6", "at most 1,000 dice"),
        ("99999 * 99999 * 99999", "at most 1,000,000,000"),
        ("1 / 0", "divides by zero"),
        ("1d6 +", "stops short"),
        ("level + 1", "starts with @"),
        ("1 $ 2", "character 3"),
        ("floor(1, 2)", "takes 1"),
        ("__import__('os')", "cannot read"),
        (" ", "empty"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_worked_out_names_its_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        Formula.of(text).roll(NAMES.__getitem__, lambda _: 1)


@pytest.mark.parametrize(
    ("line", "formula", "comment"),
    [
        ("1d20 for the lock", "1d20", "for the lock"),
        ("2d6 + 3 damage to 2 goblins", "2d6 + 3", "damage to 2 goblins"),
        ("d20 + max(1, 2) # luck", "d20 + max(1, 2)", "luck"),
        ("1d20 + d4", "1d20 + d4", ""),
        ("1d6 or else", "1d6", "or else"),
        ("1d6 " + "so long " * 100, "1d6", ("so long " * 100).strip()),
    ],
    ids=lambda value: value[:24],
)
def test_a_roll_can_carry_a_comment(line, formula, comment):
    assert split_comment(line) == (Formula.of(formula), comment)


@pytest.mark.parametrize("line", ["1d20 5", "2d6 d4", "1d20 + for luck", "for luck"])
def test_a_slip_in_the_dice_is_not_taken_for_a_comment(line):
    with pytest.raises(FormulaError):
        split_comment(line)


PIECES = [
    "1",
    "20",
    "d",
    "d6",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "!",
    "kh",
    "@level",
    "min(",
    ",",
    " and ",
    "not ",
    ">=",
    "%",
    " ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_number_or_a_formula_error(text):
    try:
        value, _ = Formula.of(text).roll(lambda _: 2, SecretDice(b"k").at("a", "b", 0))
    except FormulaError as error:
        assert str(error)
    else:
        assert type(value) in (int, Fraction)
