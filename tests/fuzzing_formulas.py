"""Formulas grown at random, some then damaged. Each gives numbers or a `FormulaError`. See `scripts/fuzz`."""

import random
import sys
import time
from collections import Counter

from rulebard.engine import SecretDice
from rulebard.engine.formula import FormulaError, split_comment
from rulebard.engine.formula.odds import odds_of
from rulebard.engine.words.formulas import written
from support import oath

ATOMS = ("0", "1", "2", "6", "20", "0.5", "1000", "9" * 30, "@level", "d6", "d%", "4d6kh3", "2d20kl", "d2!", "0d6k0")
FORMS = (
    *(f"(_ {operator} _)" for operator in ("+", "-", "*", "/", ">=", "==", "and", "or")),
    *(f"{function}(_)" for function in ("floor", "abs", "sqrt", "-", "not ", "max", "at", "best")),
    *("if(_, _, _)", "min(_, _)", "at(_, _, _)", "best(_, _, _)", "(_)d(_)", "(_)d(_)!", "(_)d6kh2"),
)
DAMAGE = ("", "(", ")", "d", "!", ",", "@", ".", "\x00", "\ud800", "٣", "İ", "K", " for luck", "(" * 150, "-" * 300)


def grown(chance, depth):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(ATOMS)
    first, *rest = chance.choice(FORMS).split("_")
    return first + "".join(grown(chance, depth - 1) + each for each in rest)


def formulas(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        text = grown(chance, chance.randint(1, 4))
        cut = chance.randrange(len(text))
        yield text if chance.random() < 0.7 else text[:cut] + chance.choice(DAMAGE) + text[cut + 1 :]


def check(text):
    try:
        formula, _ = split_comment(text)
        assert written(oath(), formula)
        formula.roll(lambda _: 2, SecretDice(b"k").at("a", "b", 0))
        odds_of(formula, lambda _: 2)
    except FormulaError as error:
        assert str(error)
        return "refused"
    return "counted"


def main(seed=1, tries=1000):
    outcomes, slowest = Counter(), (0, "")
    for text in formulas(seed, tries):
        began = time.process_time()
        try:
            outcomes[check(text)] += 1
        except Exception as error:
            outcomes["fault"] += 1
            print(f"{text!r}: {error!r:.200}")
        slowest = max(slowest, (time.process_time() - began, text))
    print(dict(outcomes), f"The slowest took {slowest[0]:.2f} s: {slowest[1]!r}")
    return outcomes["fault"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
