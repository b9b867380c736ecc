"""The moments in which formulas could be read. A draft is held to the one that suits it best.

A test of anything that play can change, such as `@target.hp < 7`, is taken as able to go either way.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from ..formula import Formula, Number
from ..formula.tree import Apply, Dice, Name, Node, Sum, children, walk
from ..rules.effects import Effect, flatten
from ..sheet.make_up import Given
from .bench import Bench
from .worth import SOMETIMES, TOUGH, Worth

MAX_MOMENTS = 64
_SETTLED = frozenset(
    {"slot", "scale", "rank", "level", "class", "partial", "critical", "total", "rolled", "lock", "boost"}
)
_YES_OR_NO = frozenset({
    "fighting", "has", "is", "people", "condition", "wears", "immune", "choice", "visited", "down", "weapon",
    "proficient", "melee", "flanked", "using", "facing", "rolling", "risk", "advantage", "giver", "trained", "headway",
    "attuned",
})  # fmt: skip
_OPPOSITES = {">": "<=", ">=": "<", "!=": "=="}
_TESTS = frozenset({*_OPPOSITES, *_OPPOSITES.values()})
_SORT = "target.is."
_A_LOT = 20  # stands for a count that has no limit


def family(name: str) -> str:
    return name.removeprefix("target.").partition(".")[0]


class Loosened:
    """A formula in which each such test has become a name of its own."""

    def __init__(self, formula: Formula, is_test: bool) -> None:
        self.tests: dict[str, Formula] = {}
        self.formula = Formula(self._loosen(formula.tree, is_test), formula.text)

    def _loosen(self, node: Node, is_test: bool = False) -> Node:
        operation = node.operation if isinstance(node, Apply) else ""
        if (is_test or operation in _TESTS) and operation not in ("and", "or", "not") and _is_open(node):
            if isinstance(node, Apply) and operation in _OPPOSITES:
                return Apply("not", (self._loosen(Apply(_OPPOSITES[operation], node.arguments)),))
            self.tests[f"?{node}"] = Formula(node)
            return Name(f"?{node}")
        match node:
            case Sum(terms):
                return Sum(tuple((sign, self._loosen(term)) for sign, term in terms))
            case Dice():
                return Dice(
                    self._loosen(node.count), self._loosen(node.sides), node.explodes, node.keep, node.keep_lowest
                )
            case Apply(_, arguments):
                tested = {"if": 1, "not": 1, "and": 2, "or": 2}.get(operation, 0)
                return Apply(operation, tuple(self._loosen(each, at < tested) for at, each in enumerate(arguments)))
            case _:
                return node


def _is_open(node: Node) -> bool:
    nodes = list(walk(node))
    names = (each.name for each in nodes if isinstance(each, Name))
    return any(name.partition(".")[0] not in _SETTLED for name in names) and not any(
        isinstance(each, Dice) for each in nodes
    )


@lru_cache(maxsize=8192)
def loosened(formula: Formula, is_test: bool = False) -> Loosened:
    return Loosened(formula, is_test)


def holds(bench: Bench, needs: Formula | None, given: Given) -> bool:
    return needs is None or bool(loosened(needs, True).formula.value(bench.reader(given)))


def whole(bench: Bench, formula: Formula, given: Given) -> int:
    return bench.hero.rounded(loosened(formula).formula.value(bench.reader(given)))


class Moments:
    """For some amounts and tests that are read together."""

    def __init__(self, amounts: Iterable[Formula | None], tests: Iterable[Formula | None] = ()) -> None:
        self.formulas = [loosened(each) for each in amounts if each] + [loosened(each, True) for each in tests if each]
        self.tests = {name: test for each in self.formulas for name, test in each.tests.items()}
        self.names = list(dict.fromkeys(name for each in self.formulas for name in each.formula.names))

    def best(self, bench: Bench, given: Given, weigh: Callable[[Given], Worth], hero: Bench | None = None) -> Worth:
        """`hero` is a later bench, whose numbers the formulas read instead."""
        found = Worth.best(weigh(names) * share for names, share in self.each(hero or bench, given))
        return found + self.beyond_code(bench, given)

    def each(self, bench: Bench, given: Given) -> Iterator[tuple[Given, float]]:
        """With how much each counts. The usual moment comes first."""
        choices = self._choices(bench, given)
        if math.prod(map(len, choices.values())) <= MAX_MOMENTS:
            picks = product(*choices.values())
        else:
            usual, other = ([values[place] for values in choices.values()] for place in (0, -1))
            picks = (usual, other, *([*usual[:at], other[at], *usual[at + 1 :]] for at in range(len(usual))))
        for pick in picks:
            names = {name: value for name, (value, _) in zip(choices, pick, strict=True)}
            yield {**given, **names}, min((share for _, share in pick), default=1)

    def readings(self, bench: Bench, given: Given) -> tuple[object, ...]:
        """Two benches with the same readings need not both be tried."""
        return tuple(tuple(_values(bench, name)) for name in self.names if name not in given and name[0] != "?")

    def _choices(self, bench: Bench, given: Given) -> dict[str, list[tuple[Number, float]]]:
        found: dict[str, list[tuple[Number, float]]] = {}
        for name in self.names:
            if name in self.tests:
                read = bench.reader(given)
                usual = bool(
                    self.tests[name].value(lambda n, read=read: read(n) if n in given else _values(bench, n)[0][0])
                )
                found[name] = [(int(usual), 1), (int(not usual), SOMETIMES)]
            elif name not in given:
                found[name] = _values(bench, name)
        # What needs some sorts of foe counts for less, the fewer of the bestiary they are.
        bare = {name: test.tree.name for name, test in self.tests.items() if isinstance(test.tree, Name)}
        sorts = {name: bare.get(name, name) for name in found if bare.get(name, name).startswith(_SORT)}
        if sorts:
            share = bench.share_of(frozenset(sort.removeprefix(_SORT) for sort in sorts.values()))
            found |= {name: [(0, 1), (1, min((1 + share) / 2, SOMETIMES))] for name in sorts}
        return found

    def beyond_code(self, bench: Bench, given: Given) -> Worth:
        found, choices = Worth(), self._choices(bench, given)
        if math.prod(map(len, choices.values())) > MAX_MOMENTS:
            found += Worth.beyond_code("so many circumstances at once")
        for each in self.formulas if choices else ():
            for name in _unforeseeable(bench, each.formula, choices):
                found += Worth.beyond_code(f"“{each.formula}”, which turns on @{name}")
        return found


def moments_of(
    effects: Sequence[Effect], amounts: Sequence[Formula | None] = (), tests: Sequence[Formula | None] = ()
) -> Moments:
    flat = list(flatten(effects))
    options = (option for effect in flat if effect.kind == "choice" for option in effect.options)
    keys = ("amount", "times", "up_to", "against", "count", "dice")
    return Moments(
        (*amounts, *(getattr(effect, key, None) for effect in flat for key in keys)),
        (
            *tests,
            *(getattr(each, key, None) for each in (*flat, *options) for key in ("needs", "advantage", "disadvantage")),
        ),
    )


def _unforeseeable(bench: Bench, formula: Formula, choices: Collection[str]) -> Iterator[str]:
    """Names with no limit, and those whose best value may lie anywhere between the two that are tried."""
    nodes = list(walk(formula.tree))
    bends = (node for node in nodes if isinstance(node, Apply) and node.operation in ("abs", "at", "/"))
    bent = (part for node in bends for part in children(node)[node.operation == "/" : 2 - (node.operation == "at")])
    twice = Counter(node.name for node in (*nodes, *(n for part in bent for n in walk(part))) if isinstance(node, Name))
    for name in (name for name in formula.names if name in choices):
        if name[0] != "?" and family(name) not in _YES_OR_NO:
            values = _range(bench, name)
            if values is None or (len(set(values)) > 1 and twice[name] > 1):
                yield name


def _values(bench: Bench, name: str) -> list[tuple[Number, float]]:
    """The usual one first, each with how much it counts. Heroes choose their own numbers, so those count in full."""
    usual, *others = dict.fromkeys(_range(bench, name) or (0, _A_LOT))
    return [(usual, 1), *((other, 1 if _is_their_own(bench, name) else SOMETIMES) for other in others)]


def _is_their_own(bench: Bench, name: str) -> bool:
    return name in bench.system.number or name in bench.system.check or name.startswith(("mod.", "max."))


def _range(bench: Bench, name: str) -> tuple[Number, ...] | None:
    """The usual value and the extremes, or None where there is no telling."""
    system, kin, bare = bench.system, family(name), name.removeprefix("target.")
    if kin in _YES_OR_NO:
        return (1, 0) if kin == "fighting" else (0, 1)
    if kin in ("level", "class"):
        return (bench.level,)
    if kin in _SETTLED or kin == "stat" or bare == "mod.stat":
        return (0,)
    if kin == "prior":
        return 0, _A_LOT
    if kin == "by":
        return (bench.span(bare.removeprefix("by."))[1],)
    if bare in system.term:
        values = [word.value for word in system.term[bare].words]
        return bench.plain.read(bare), min(values), max(values)
    if name != bare and (bare in system.track or _is_their_own(bench, bare)):
        usual = bench.foe.read(bare)
        if system.health and bare.removeprefix("max.") == system.health.track:
            return bench.foe_vitality, 1, TOUGH * bench.foe_vitality
        return None if bare in system.track and not bench.most(bare) else (usual, 0, 2 * usual or 1)
    if _is_their_own(bench, name):
        return bench.span(name)[::-1]
    if name in system.track and (most := bench.most(name)):
        return (most, 0) if system.track[name].starts == "full" else (0, most)
    return None
