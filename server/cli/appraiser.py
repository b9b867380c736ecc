"""The commands that weigh abilities and count odds."""

import json
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from pydantic import ValidationError

from ...engine import World
from ...engine.audit import explain
from ...engine.odds import CheckOdds, Spread, UseOdds
from ..library import FileProblems
from ..library.files import read_data
from .output import fail, say
from .worlds import Finder

ROWS, BAR = 24, 30  # of a chart
_WORLD_HELP = "A world's id, or the path of its folder or file."


def appraise(
    file: Annotated[Path, typer.Argument(help="A list of ability drafts, in JSON or YAML.")],
    world: Annotated[str, typer.Option("--world", help=_WORLD_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each draft.")] = False,
) -> None:
    """Weigh ability drafts against a world's own, and say what would make each fair."""
    from ..play.appraising import appraise_all

    try:
        content = read_data(file)
    except FileProblems as error:
        fail(str(error))
    drafts, accepted = cast("list[Any]", content) if isinstance(content, list) else [content], 0
    for found in appraise_all(_world(world), drafts):
        accepted += found.accepted
        reasons = [*found.problems, *found.unweighed]
        if as_json:
            print(json.dumps({"id": found.id, "accepted": found.accepted, "problems": reasons}), flush=True)
            continue
        word, style = (
            ("fair   ", "green") if found.accepted else ("waits  ", "yellow") if found.waits else ("refused", "red")
        )
        say(f"{word} {found.id}: {found.verdict}", style)
        for reason in reasons:
            if reason.removeprefix("It is too strong: ").lower() not in found.verdict.lower():
                say(f"        {reason}")
    if not as_json:
        say(f"{accepted} of {len(drafts)} accepted")


def odds(
    subject: Annotated[str, typer.Argument(help="A formula, or with --world the id of a check, ability or weapon.")],
    world: Annotated[str | None, typer.Option(help=_WORLD_HELP)] = None,
    hero: Annotated[str | None, typer.Option(help="The ready hero whose numbers are used.")] = None,
    level: Annotated[int | None, typer.Option(help="Their level, in place of their own.")] = None,
    target: Annotated[str | None, typer.Option(help="A creature's id. Without it, a typical foe.")] = None,
    against: Annotated[str | None, typer.Option(help="A number to reach, or a difficulty's id.")] = None,
    stat: Annotated[str | None, typer.Option(help="The stat that a check is rolled with.")] = None,
    slot: Annotated[int | None, typer.Option(help="The level of the slot that is paid.")] = None,
    size: Annotated[str | None, typer.Option(help="For an ability with sizes.")] = None,
    advantage: Annotated[bool, typer.Option("--advantage")] = False,
    disadvantage: Annotated[bool, typer.Option("--disadvantage")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Count the exact odds of a formula, a check, an ability or a weapon."""
    from ..play import PlayError
    from ..play.appraising import OddsQuestion, odds_in

    found = _world(world) if world else None
    needed = int(against) if against and against.removeprefix("-").isdecimal() and len(against) < 12 else against
    asked = {"hero": hero, "level": level, "target": target, "stat": stat, "slot": slot, "size": size}
    kind = _kind(found, subject)
    if kind == "formula" and isinstance(needed, str):
        fail("For a formula, --against is a number.")
    try:
        edges = {"advantage": int(advantage), "disadvantage": int(disadvantage)}
        question = {kind: subject, "against": needed if kind == "check" else None, **asked, **edges}
        answer = odds_in(found, OddsQuestion.model_validate(question))
    except ValidationError as error:
        fail("\n".join(f"{problem.place[0]}: {problem.cause}" for problem in explain(error)))
    except PlayError as error:
        fail(f"No odds: {error}.")
    if as_json:
        print(answer.model_dump_json(exclude_none=True))
    elif answer.formula:
        _chart(subject, answer.formula)
        if isinstance(needed, int):
            say(f"{needed} or more: {_percent(answer.formula.at_least(needed))}", "bold")
    elif answer.check:
        _outcomes(f"{answer.hero}, ", answer.check)
    elif answer.ability:
        _use(answer.hero or "", answer.ability)


def _world(name: str) -> World:
    try:
        return Finder().world(name)
    except FileProblems as error:
        fail(str(error))


def _kind(world: World | None, subject: str) -> str:
    if world is not None and (subject in world.system.check or subject in world.system.stat):
        return "check"
    is_word = subject.isidentifier() and not subject.lower().removeprefix("d")[:1].isdecimal()
    return "ability" if is_word else "formula"


def _percent(chance: float) -> str:
    return "<0.1%" if 0 < chance < 0.0005 else ">99.9%" if 0.9995 < chance < 1 - 1e-12 else f"{chance:.1%}"


def _outcomes(whose: str, roll: CheckOdds) -> None:
    say(f"{whose}{roll.label}: {roll.roll}", "bold")
    for outcome, chance in reversed(list(roll.outcomes.items())):
        say(f"{roll.words[outcome]:>20} {_percent(chance):>6} {'█' * round(BAR * chance)}")


def _use(hero: str, use: UseOdds) -> None:
    how = [f"slot {use.slot}" if use.slot else "", use.size or "", f"{use.strikes} strikes" * (use.strikes > 1)]
    how.append(f"reaching up to {use.reach}" if use.reach > use.strikes else "")
    details = ", ".join(filter(None, how))
    say(f"{hero}, {use.name}{f' ({details})' if details else ''} on {use.target}: lands {_percent(use.lands)}", "bold")
    if use.roll:
        _outcomes("", use.roll)
    for title, spread in (("Damage", use.damage), ("Healing", use.healing)):
        if spread:
            _chart(title, spread)


def _chart(title: str, spread: Spread) -> None:
    say(f"{title}: {spread.mean:.2f} on average, from {spread.least:g} to {spread.most:g}", "bold")
    # A long tail of next to nothing would take the rows that the likely results need.
    likely = [each for each in spread.chances if each[1] >= 1e-6] or list(spread.chances)
    in_a_row = -(-len(likely) // ROWS)
    rows = [[each for _, each in row] for _, row in groupby(enumerate(likely), key=lambda pair: pair[0] // in_a_row)]
    chances = [sum(chance for _, chance in row) for row in rows]
    for row, chance in zip(rows, chances, strict=True):
        results = f"{row[0][0]:g}" + (f" to {row[-1][0]:g}" if len(row) > 1 else "")
        say(f"{results:>20} {_percent(chance):>6} {'█' * round(BAR * chance / max(chances))}")
