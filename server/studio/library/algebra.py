"""Putting other terms into a formula, and writing out what is left as simply as a person would."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ....engine.formula import Formula, FormulaError
from ....engine.formula.tree import Apply, Constant, Dice, Name, Node, Sum

_COMPARISONS = (">=", "<=", "==", "!=", ">", "<")
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(_COMPARISONS, 4), "*": 6, "/": 6}
_NOT, _SUM, _ROLL, _ATOM = 3, 5, 7, 8
_NOTHING, _ONE = Constant(0), Constant(1)


def rewritten(text: str, term_for: Callable[[str], str]) -> str:
    """`term_for` gives a formula for each name. If all stay as they are, so does the text."""
    formula = Formula.of(text)
    terms = {name: Formula.of(term_for(name)).tree for name in formula.names}
    if all(term == Name(name) for name, term in terms.items()):
        return text
    return _written(_simplest(formula.tree, terms))


def scaled(text: str, ratio: Fraction) -> str:
    """About that much of an amount, still as plain dice. What it adds from the sheet is left as it is."""
    return _written(_simplest(_scaled(Formula.of(text).tree, ratio), {n: Name(n) for n in Formula.of(text).names}))


def _scaled(node: Node, ratio: Fraction) -> Node:
    match node:
        case Constant(value):
            return Constant(math.ceil(value * ratio))
        case Sum():
            return Sum(
                tuple((sign, term if isinstance(term, Name) else _scaled(term, ratio)) for sign, term in node.terms)
            )
        case Dice(Constant(count), keep=None) if (count * ratio).denominator == 1 or count * ratio > 2:
            return replace(node, count=Constant(round(count * ratio)))
        case Dice(_, Constant(sides)):
            return replace(node, sides=Constant(max(2 * round(((sides + 1) * ratio - 1) / 2), 2)))
        case _ if ratio > 1:
            return Apply("*", (Constant(int(ratio)), node))
        case _:
            return Apply("ceil", (Apply("/", (node, Constant(ratio.denominator))),))


def _simplest(node: Node, terms: dict[str, Node]) -> Node:
    match node:
        case Constant():
            return node
        case Name():
            return terms[node.name]
        case Dice():
            count, sides = _simplest(node.count, terms), _simplest(node.sides, terms)
            return _NOTHING if count == _NOTHING else Dice(count, sides, node.explodes, node.keep, node.keep_lowest)
        case Sum():
            return _added([(sign, _simplest(term, terms)) for sign, term in node.terms])
        case Apply():
            return _applied(node.operation, [_simplest(each, terms) for each in node.arguments])


def _added(terms: list[tuple[int, Node]]) -> Node:
    flat = [
        (sign * inner, each)
        for sign, term in terms
        for inner, each in (term.terms if isinstance(term, Sum) else [(1, term)])
    ]
    total = sum(sign * term.value for sign, term in flat if isinstance(term, Constant))
    rest = [(sign, term) for sign, term in flat if not isinstance(term, Constant)]
    if not rest:
        return Constant(total)
    rest += [(1 if total > 0 else -1, Constant(abs(total)))] if total else []
    return rest[0][1] if len(rest) == 1 and rest[0][0] == 1 else Sum(tuple(rest))


def _applied(operation: str, arguments: list[Node]) -> Node:
    known = [each.value for each in arguments if isinstance(each, Constant)]
    unknown = [each for each in arguments if not isinstance(each, Constant)]
    whole = Apply(operation, tuple(dict.fromkeys(arguments) if operation in ("min", "max") else arguments))
    if operation in ("min", "max") and len(whole.arguments) == 1:
        return arguments[0]
    if operation == "if" and isinstance(arguments[0], Constant):
        return arguments[1 if arguments[0].value else 2]
    if not unknown:
        try:
            value = Formula(whole).value(lambda _: 0)
        except FormulaError:
            return whole
        return Constant(int(value)) if value == int(value) else whole
    if known and operation in ("and", "*") and not known[0]:
        return _NOTHING
    if known and operation == "or" and known[0]:
        return _ONE
    return unknown[0] if known and (operation in ("and", "or") or (operation, known[0]) == ("*", 1)) else whole


def _written(node: Node, within: int = 0) -> str:
    text, binding = _parts(node)
    return f"({text})" if binding < within else text


def _parts(node: Node) -> tuple[str, int]:
    match node:
        case Constant(value):
            return str(int(value) if value == int(value) else float(value)), _SUM if value < 0 else _ATOM
        case Name(name):
            return f"@{name}", _ATOM
        case Dice():
            count, sides = (
                f"({_written(n)})" if isinstance(n, Name) else _written(n, _ATOM) for n in (node.count, node.sides)
            )
            kept = "" if node.keep is None else f"k{'l' if node.keep_lowest else 'h'}{node.keep}"
            return f"{count}d{sides}{'!' * node.explodes}{kept}", _ROLL
        case Sum():
            text = "".join(f" {'+' if sign > 0 else '-'} {_written(term, _SUM + 1)}" for sign, term in node.terms)
            return text[3:] if node.terms[0][0] > 0 else f"-{text[3:]}", _SUM
        case Apply("not", (inner,)):
            return f"not {_written(inner, _NOT)}", _NOT
        case Apply(operation, (left, right)) if operation in _BINDING:
            binding = _BINDING[operation]
            first = _written(left, binding + (operation in _COMPARISONS))
            return f"{first} {operation} {_written(right, binding + 1)}", binding
        case Apply():
            return f"{node.operation}({', '.join(map(_written, node.arguments))})", _ROLL
