"""A formula as a person would write it."""

import math
from collections.abc import Callable

from ..formula import Formula, FormulaError, Number
from ..formula.tree import Apply, Constant, Dice, Name, Node, Sum
from ..rules.world import World
from .plain import article, listed, spaced, span

Known = Callable[[str], Number | None]
"""The value of a name where it is known, so that it can be written as a number."""

_COMPARISONS = {
    ">=": "is at least", "<=": "is at most", ">": "is above", "<": "is below", "==": "is", "!=": "is not",
}  # fmt: skip
_BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(_COMPARISONS, 4), "*": 6, "/": 6}
_SUM, _ATOM = 5, 7
_PASSING = {
    "scale": "size",
    "advantage": "the attack has advantage",
    "weapon": "a weapon is used",
    "fighting": "they are in a fight",
    "melee": "the attack is in melee",
    "partial": "it is a partial success",
    "critical": "it is a critical",
    "total": "the roll",
    "rolled": "the roll",
    "margin": "the margin",
    "headway": "it is against a foe or a clock",
    "engaged": "a foe is beside them",
    "flanked": "an ally is beside the target",
    "dealt": "the damage dealt",
    "giver": "it is the one who gave it",
    "strength": "its strength",
    "power": "the power's level",
    "prior": "its prior successes",
}
_DICE = {
    "count": "the number of dice", "ones": "the number of 1s", "tops": "the number of top faces",
    "doubles": "the number of doubles", "triples": "the number of triples", "fumbled": "the dice are fumbled",
}  # fmt: skip
_VERBS = {
    "has": ("know", "knows"),
    "carries": ("carry", "carries"),
    "wears": ("wear", "wears"),
    "immune": ("are proof against being", "is proof against being"),
    "trained": ("are trained in", "is trained in"),
    **dict.fromkeys(("is", "people", "condition", "weapon"), ("are", "is")),
}


def label(world: World, name: str) -> str:
    """What the sheet calls an `@name`. One that is true or false reads as a clause: “they know Water”."""
    family, _, rest = name.partition(".")
    system = world.system
    if name in ("boost", "intensity"):
        word = system.powers.augmenting.word if system.powers.augmenting else name
        return word if name == "intensity" else f"it has its {system.powers.boost_word}"
    if name == "rank" and system.powers.lower_ranks:  # it is then a word that the player picks by
        return system.powers.rank_word
    if family == "dice" and rest in _DICE:
        return _DICE[rest]
    if family in ("lock", "attuned") and rest:
        affinity = system.powers.affinity.get(rest)
        return f"it is {'locked' if family == 'lock' else 'attuned'} to {affinity.name if affinity else spaced(rest)}"
    if not rest:
        found = system.number.get(name) or system.track.get(name) or system.check.get(name) or system.term.get(name)
        return found.name if found else _PASSING.get(name, spaced(name))
    if family == "rolling" and rest in system.check:
        return f"the roll is {system.check[rest].name}"
    if family == "risk" and rest in system.risk:
        return f"it is {system.risk[rest].name.lower()}"
    if family == "arena" and system.fights.pool and rest in system.fights.pool.arena:
        return f"the conflict is of {system.fights.pool.arena[rest].name.lower()}"
    if family == "class" and rest in world.hero_class:
        return f"{world.hero_class[rest].name} level"
    key, _, option = rest.partition(".")
    if family == "choice" and key in system.choice:
        names = (each.name for each in system.choice[key].options if each.id == option)
        return f"their {system.choice[key].name.lower()} is {next(names, option)}"
    if family in ("word", "access") and system.powers.weaving and (aspect := system.powers.weaving.aspect.get(key)):
        word = aspect.word[option].name if option in aspect.word else ""
        if family == "access":
            return f"they have access to {word}" if word else f"their {aspect.name.lower()} access"
        return f"the {aspect.name.lower()}{f' is {word}' * bool(word)}"
    if family == "picked":
        return f"{next((each.name for each in system.growth.picks if each.id == rest), rest)} taken"
    if name == "trained.skill":
        return "their training in it"
    if family == "using" and rest in system.stat:
        return f"it is made with {system.stat[rest].name}"
    if family in ("using", "facing"):
        thing = world.ability.get(rest) or world.condition.get(rest)
        return f"it is {'against ' if family == 'facing' else ''}{thing.name if thing else spaced(rest)}"
    if family == "strength" and rest in world.condition:
        return f"{world.condition[rest].name} so far"
    if family == "since" and rest in world.condition:
        return f"seconds spent {world.condition[rest].name.lower()}"
    phrases = {
        "by": "its giver's {}",
        "mod": "{} modifier",
        "base": "base {}",
        "max": "maximum {}",
        "target": "the target's {}",
        "rank": "rank in {}",
    }
    clause = _clause(world, name)
    if clause is None and family in phrases:
        ability = world.ability.get(rest) if family == "rank" else None
        return phrases[family].format(ability.name if ability else label(world, rest))
    return clause or spaced(name.replace(".", " "))


def proviso(world: World, needs: Formula) -> str:
    """“if …”, or “unless …” where that saves a bracket."""
    tree = needs.tree
    if isinstance(tree, Apply) and tree.operation == "not":
        return f"unless {_write(world, tree.arguments[0], 0)}"
    return f"if {_write(world, tree, 0)}"


def _clause(world: World, name: str, *, negated: bool = False) -> str | None:
    is_target = name.startswith("target.")
    family, _, rest = name.removeprefix("target.").partition(".")
    if not rest or family not in _VERBS:
        return None
    catalogs = {"has": world.ability, "condition": world.condition, "carries": world.item, "wears": world.item}
    kinds = {"is": world.hero_class, "people": world.people, "trained": world.system.check}
    catalogs["immune"] = world.condition
    found = catalogs.get(family, kinds.get(family, {})).get(rest)
    thing = found.name if found else spaced(rest)
    they, it = _VERBS[family]
    subject, verb_form = (
        ("the weapon", it) if family == "weapon" else ("the target", it) if is_target else ("they", they)
    )
    if negated and they.startswith("are"):
        verb_form = verb_form.replace("are", "are not").replace("is", "is not")
    elif negated:
        verb_form = f"{'do' if subject == 'they' else 'does'} not {they}"
    return f"{subject} {verb_form} {article(thing) if family in ('is', 'people') else thing}"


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
            if fixed > 0 > rest[0][0]:
                return Sum(((1, Constant(fixed)), *rest))
            return Sum((*rest, (1 if fixed > 0 else -1, Constant(abs(fixed)))) if fixed else tuple(rest))
        case Apply(operation, arguments):
            applied = Apply(operation, tuple(_fold(argument, known) for argument in arguments))
            first = applied.arguments[0]
            if operation == "if" and isinstance(first, Constant):
                return applied.arguments[1 if first.value else 2]
            if operation == "*" and len(applied.arguments) == 2 and Constant(1) in applied.arguments:
                return applied.arguments[first == Constant(1)]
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
            text = text.replace("− ", "−", 1) if text.startswith("−") else text
            return f"({text})" if around > _SUM and len(terms) > 1 else text
        case Apply("not", (Name("trained.skill"),)):
            return "they are not trained in it"
        case Apply("not", (Name("fighting"),)):
            return "they are not in a fight"
        case Apply("<=" | "<", (Name(name), Constant(value))) if name.removeprefix("target.").startswith("since."):
            condition = world.condition[name.rpartition(".")[2]].name.lower()
            return f"{condition} for at most {span(int(value))}"
        case Apply("not", (Name("melee"),)):
            return "the attack is at range"
        case Apply("not", (Name(name),)) if name.startswith(("rolling.", "risk.")):
            return label(world, name).replace(" is ", " is not ", 1)
        case Apply("not", (Name(name),)) if clause := _clause(world, name, negated=True):
            return clause
        case Apply("<" | "==" as operation, (Name(track), Name(most))) if most == f"max.{track}":
            return f"{label(world, track)}{' not' if operation == '<' else ''} at maximum"
        case Apply(operation, (Name(name), Constant(value))) if operation in _COMPARISONS and name in world.system.term:
            term = world.system.term[name]
            word = next((word.name for word in term.words if word.value == value), f"{float(value):g}")
            return f"{term.name} {_COMPARISONS[operation]} {word}"
        case Apply("or", _) if len(names := alternatives(node)) > 2 and all(n.startswith("rolling.") for n in names):
            checks = [label(world, name.removeprefix("rolling.")) for name in names]
            return f"the roll is {listed(checks, 'or')}"
        case Apply("or" | "and" as operation, (Name(first), Name(second))) if _same_family(first, second):
            # "the target is a ghost or a shade", without saying "the target is" twice
            left, right = label(world, first).split(), label(world, second).split()
            shared = next((n for n, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), 0)
            shared -= right[shared - 1] in ("a", "an") and shared > 0
            text = " ".join((*left, operation, *right[shared:]))
            return f"({text})" if around > _BINDING[operation] + 1 else text
        case Apply("best", (count, *among)):
            return f"the highest {_write(world, count, _ATOM)} of {listed([_write(world, each, 0) for each in among])}"
        case Apply(operation, arguments):
            binding = _BINDING.get(operation)
            if binding is None:
                return f"{operation}({', '.join(_write(world, argument, 0) for argument in arguments)})"
            parts = [_write(world, argument, binding) for argument in arguments]
            symbol = _COMPARISONS.get(operation, operation.replace("*", "×"))
            text = f"not {parts[0]}" if operation == "not" else f" {symbol} ".join(parts)
            return f"({text})" if around > binding else text


def alternatives(node: Node) -> list[str]:
    """What “or” joins; anything but a name comes out blank."""
    if isinstance(node, Apply) and node.operation == "or":
        return [name for argument in node.arguments for name in alternatives(argument)]
    return [node.name if isinstance(node, Name) else ""]


def _same_family(first: str, second: str) -> bool:
    family = first.rpartition(".")[0]
    return (
        family.removeprefix("target.") in (*_VERBS, "rolling", "risk", "dice") and family == second.rpartition(".")[0]
    )
