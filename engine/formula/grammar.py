"""Text to syntax tree."""

import re
from fractions import Fraction
from functools import cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from .tree import MAX_LENGTH, Apply, Constant, Dice, FormulaError, Name, Node, Sum, Unreadable

_GRAMMAR = r"""
?start: either
?either: both | either OR both -> infix
?both: negation | both AND negation -> infix
?negation: comparison | "not"i negation -> negate
?comparison: sum | sum COMPARE sum -> infix
?sum: product | sum SIGN product -> add
?product: signed | product TIMES signed -> infix
?signed: roll | SIGN signed -> sign
?roll: atom | [atom] "d"i sides [EXPLODE] [KEEP] -> dice
?sides: atom | "%" -> percentile
?atom: NUMBER -> constant
     | NAME -> name
     | FUNCTION "(" either ("," either)* ")" -> call
     | "(" either ")"

OR: "or"i
AND: "and"i
COMPARE: ">=" | "<=" | "==" | "!=" | ">" | "<"
SIGN: "+" | "-" | "−" | "–"
TIMES: "*" | "×" | "/"
EXPLODE: /!(?!=)/
KEEP: /k[hl]?[0-9]*/i
NUMBER: /[0-9]+(\.[0-9]+)?/
NAME: /@[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*/i
FUNCTION: /(min|max|floor|ceil|abs|sqrt|if|at|best)\b/i
%ignore /\s+/
"""

_ARITY = {"floor": 1, "ceil": 1, "abs": 1, "sqrt": 1, "if": 3}


class _Builder(Transformer[Token, Node]):
    def constant(self, parts: tuple[Token]) -> Node:
        text = str(parts[0])
        return Constant(Fraction(text) if "." in text else int(text))

    def percentile(self, _: tuple[()]) -> Node:
        return Constant(100)

    def name(self, parts: tuple[Token]) -> Node:
        return Name(parts[0][1:].lower())

    def infix(self, parts: tuple[Node, Token, Node]) -> Node:
        left, operator, right = parts
        return Apply(operator.lower().replace("×", "*"), (left, right))

    def negate(self, parts: tuple[Node]) -> Node:
        return Apply("not", tuple(parts))

    def add(self, parts: tuple[Node, Token, Node]) -> Node:
        left, sign, right = parts
        terms = left.terms if isinstance(left, Sum) else ((1, left),)
        return Sum((*terms, (1 if sign == "+" else -1, right)))

    def sign(self, parts: tuple[Token, Node]) -> Node:
        sign, node = parts
        return node if sign == "+" else Sum(((-1, node),))

    def dice(self, parts: tuple[Node | None, Node, Token | None, Token | None]) -> Node:
        count, sides, explode, keep = parts
        rule = (keep or "").lower()
        kept = int(rule.lstrip("khl") or 1) if rule else None
        return Dice(count or Constant(1), sides, explode is not None, kept, rule.startswith("kl"))

    def call(self, parts: list[Token | Node]) -> Node:
        function, arguments = str(parts[0]).lower(), cast("tuple[Node, ...]", tuple(parts[1:]))
        wanted = _ARITY.get(function)
        if wanted is not None and len(arguments) != wanted:
            raise FormulaError(f"{function}() takes {wanted}, not {len(arguments)}, values")
        if wanted is None and len(arguments) < 2:
            raise FormulaError(f"{function}() takes two values or more")
        return Apply(function, arguments)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula can be at most {MAX_LENGTH} characters long")
    if not text.strip():
        raise Unreadable("the formula is empty")
    try:
        return cast("Node", _parser().parse(text))  # pyright: ignore[reportUnknownMemberType]
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":  # pyright: ignore[reportUnknownMemberType]
            raise Unreadable(f"“{text}” stops short") from None
        raise Unreadable(_stumble(text, error.pos_in_stream or 0)) from None


def _stumble(text: str, position: int) -> str:
    word = next((w for w in re.finditer(r"[^\W\d]{2,}\w*", text) if w.start() <= position < w.end()), None)
    if word is None:
        return f"cannot read “{text[position]}” at character {position + 1} of “{text}”"
    return f"cannot read “{word[0]}” in “{text}” (a name from the sheet starts with @)"
