"""A formula as a person would write it."""

import math
from collections.abc import Callable

from ..formula import Formula, FormulaError, Number
from ..formula.tree import Apply, Constant, Dice, Name, Node, Sum
from ..rules.world import World
from .plain import article, spaced

Known = Callable[[str], Number | None]
"""The value of a name where it is known, so that it can be written as a number."""

_COMPARISONS = {
    ">=": "is at least", "<=": "is at most", ">": "is above", "<": "is below", "==": "is", "!=": "is not",
}  # fmt: skip
_BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(_COMPARISONS, 4), "*": 6, "/": 6}
_SUM, _ATOM = 5, 7


def label(world: World, name: str) -> str:
    """What the sheet calls an `@name`."""
    system = world.system
    family, _, rest = name.partition(".")
    if not rest:
        found = system.number.get(name) or system.track.get(name) or system.check.get(name)
        return found.name if found else {"scale": "size"}.get(name, spaced(name))
    found = {
        "has": world.ability,
        "rank": world.ability,
        "condition": world.condition,
        "carries": world.item,
        "wears": world.item,
        "is": world.hero_class,
    }.get(family, {}).get(rest)
    thing = found.name if found else label(world, rest)
    phrases = {
        "mod": f"{thing} modifier",
        "max": f"maximum {thing}",
        "has": f"knowing {thing}",
        "rank": f"rank in {thing}",
        "condition": f"being {thing}",
        "carries": f"carrying {thing}",
        "wears": f"wearing {thing}",
        "is": f"being {article(thing)}",
        "trained": f"training in {thing}",
        "target": f"the target {thing}" if thing.split()[0].endswith("ing") else f"the target's {thing}",
    }
    return phrases.get(family, spaced(name.replace(".", " ")))


def written(world: World, formula: Formula, known: Known = lambda _: None) -> str:
    """Each part whose names are all `known` is worked out: “(@slot + 5)d6” becomes “8d6”."""
    tree = _fold(formula.tree, known)
    if isinstance(tree, Constant):
        return str(math.ceil(tree.value) if world.system.rounding == "up" else math.floor(tree.value))
    return _write(world, tree, 0)


def _fold(node: Node, known: Known) -> Node:
    match node:
        case Constant():
            return node
        case Name(name):
            value = known(name)
            return node if value is None else Constant(value)
        case Dice():
            count, sides = _fold(node.count, known), _fold(node.sides, known)
            return Dice(count, sides, node.explodes, node.keep, node.keep_lowest)
        case Sum(terms):
            folded = [(sign, _fold(term, known)) for sign, term in terms]
            fixed = sum(sign * term.value for sign, term in folded if isinstance(term, Constant))
            rest = [(sign, term) for sign, term in folded if not isinstance(term, Constant)]
            if not rest:
                return Constant(fixed)
            return Sum((*rest, (1 if fixed > 0 else -1, Constant(abs(fixed)))) if fixed else tuple(rest))
        case Apply(operation, arguments):
            applied = Apply(operation, tuple(_fold(argument, known) for argument in arguments))
            first = applied.arguments[0]
            if operation == "if" and isinstance(first, Constant):
                return applied.arguments[1 if first.value else 2]
            if not all(isinstance(argument, Constant) for argument in applied.arguments):
                return applied
            try:
                return Constant(Formula(applied).value(lambda _: 0))
            except FormulaError:
                return applied


def _write(world: World, node: Node, around: int) -> str:
    match node:
        case Constant(value):
            return f"{float(value):g}"
        case Name(name):
            return label(world, name) if around < _ATOM else f"({label(world, name)})"
        case Dice():
            keep = "" if node.keep is None else f"k{'l' if node.keep_lowest else 'h'}{node.keep}"
            count, sides = _write(world, node.count, _ATOM), _write(world, node.sides, _ATOM)
            return f"{count}d{sides}{'!' * node.explodes}{keep}"
        case Sum(terms):
            parts = [f"{'+' if sign > 0 else '−'} {_write(world, term, _SUM + 1)}" for sign, term in terms]
            text = " ".join(parts).removeprefix("+ ")
            return f"({text})" if around > _SUM and len(terms) > 1 else text
        case Apply(operation, arguments):
            binding = _BINDING.get(operation)
            if binding is None:
                return f"{operation}({', '.join(_write(world, argument, 0) for argument in arguments)})"
            parts = [_write(world, argument, binding) for argument in arguments]
            symbol = _COMPARISONS.get(operation, operation.replace("*", "×"))
            text = f"not {parts[0]}" if operation == "not" else f" {symbol} ".join(parts)
            return f"({text})" if around > binding else text
