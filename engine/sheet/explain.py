"""Where a number on the sheet comes from."""

from ..formula import Formula
from ..rulings import Modifier
from ..words.formulas import label, written
from ..words.plain import capital
from .make_up import NOTHING, Given
from .operations import operate, total
from .sheet import GROUP_OF, Sheet

_DONE = {"times": "×", "over": "÷", "least": "at least", "most": "at most", "fixed": "set to"}


def explain(sheet: Sheet, name: str) -> list[Modifier]:
    """Parts that add up to a stat, a value, a check or a `max.TRACK`."""
    check, subject = sheet.system.check.get(name), name.removeprefix("max.")
    names = sheet.check_names(check, check.stat) if check else NOTHING
    subjects = (*sheet.system.forest.line(name), GROUP_OF[check.kind]) if check else (subject,)
    applied = list(sheet.in_force(*subjects, given=names))
    bases = [(sheet.whole(mod.base, given), source, mod.base, given) for mod, source, given in applied if mod.base]
    if bases:
        _, source, formula, given = max(bases, key=lambda base: base[0])
        parts = _terms(sheet, formula, given, source)
    else:
        parts = _own_parts(sheet, name)
    added = ((source, mod.add, given) for mod, source, given in applied if mod.add and not mod.adds_after)
    parts += (Modifier(source=source, value=sheet.whole(add, given)) for source, add, given in added)
    operations = [operation for each in applied for operation in sheet.operations(each, "bonus" if check else None)]
    named = [each._replace(source=f"{each.source} ({_DONE[each.kind]} {each.by})") for each in operations]
    parts += operate(total(parts), named, sheet.rounded)
    parts.append(Modifier(source="Held to its limit", value=sheet.rounded(sheet.read(name)) - total(parts)))
    return [part for place, part in enumerate(parts) if part.value or not place]


def _own_parts(sheet: Sheet, name: str) -> list[Modifier]:
    actor, track, check = sheet.actor, name.removeprefix("max."), sheet.system.check.get(name)
    if track != name:
        is_written = track in actor.max or (sheet.creature is not None and track in sheet.creature.max)
        outright = sheet.base_maximum(track) if is_written else None
    else:
        outright = sheet.written_number(name)
    if outright is None or name in sheet.system.forest.root:
        formula = sheet.formula_for(name)
        if check is not None:
            return sheet.check_parts(check, check.stat)
        return _terms(sheet, *formula, "Base") if formula else []
    if sheet.form and outright != actor.stats.get(name):
        return [Modifier(source=sheet.form.name, value=outright)]
    raised: dict[str, int] = {}
    for each in actor.raises:
        if each.subject == name:
            raised[each.source] = raised.get(each.source, 0) + each.amount
    start = Modifier(source="To begin with", value=outright - sum(raised.values()))
    return [start, *(Modifier(source=source, value=value) for source, value in raised.items())]


def _terms(sheet: Sheet, formula: Formula, given: Given, source: str) -> list[Modifier]:
    def named(term: Formula) -> str:
        if len(term.names) == 1:
            return capital(label(sheet.world, term.names[0]))
        return capital(written(sheet.world, term)) if term.names else source

    values = [(term, sign * sheet.whole(term, given)) for sign, term in formula.terms]
    # An option that they did not choose is no part of it.
    parts = [Modifier(source=named(term), value=value) for term, value in values if value or not _is_choice(term)]
    whole = sheet.whole(formula, given)
    return parts if total(parts) == whole else [Modifier(source=source, value=whole)]


def _is_choice(term: Formula) -> bool:
    return any(name.startswith("choice.") for name in term.names)
