"""`rulebard judge`."""

import asyncio
import json
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from pydantic import ValidationError

from ...engine.audit import explain
from ..library import FileProblems
from ..library.files import YAML_SUFFIXES, parse, read_bytes
from .output import fail, open_house, say

if TYPE_CHECKING:
    from ..play.cases import Case, Verdict


def judge(
    file: Annotated[Path, typer.Argument(help="Judge cases: JSON Lines, or a list in JSON or YAML.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each case.")] = False,
    misses: Annotated[bool, typer.Option("--misses", help="Also list each case that was misread.")] = False,
) -> None:
    """Run cases through the judge that play would use, and score it."""
    from ..play import PlayError
    from ..play.cases import moment_of, try_case

    cases, house = _read_cases(file), open_house()
    tried: list[tuple[Case, Verdict]] = []
    with asyncio.Runner() as runner:
        case = cases[0]
        try:
            worlds = {name: house.shelf.find(name, file.parent) for name in {each.world for each in cases}}
            for case in cases:  # before any call is paid for
                moment_of(worlds[case.world], case)
            house.storytellers.built_in.wait()
            for case in cases:
                tried.append((case, runner.run(try_case(house.storytellers, worlds[case.world], case))))
                if as_json:
                    print(tried[-1][1].model_dump_json(), flush=True)
        except FileProblems as error:
            fail(str(error))
        except PlayError as error:
            fail(f"{file}: case {case.id}: {error}")
        finally:
            runner.run(house.close())
    if not as_json:
        _report(tried, misses)


def _read_cases(file: Path) -> list["Case"]:
    from ..play.cases import Case

    try:
        content = read_bytes(file)
        if file.suffix.lower() in YAML_SUFFIXES or content.removeprefix(BOM_UTF8).lstrip().startswith(b"["):
            found = parse(str(file), content).data
            listed = cast("list[Any]", found) if isinstance(found, list) else [found]
            unit, lines = "case", [json.dumps(each) for each in listed if each is not None]
        else:
            unit, lines = "line", content.decode("utf-8-sig").split("\n")
    except FileProblems as error:
        fail(str(error))
    except UnicodeDecodeError:
        fail(f"{file}: not UTF-8 text: save the file as UTF-8")
    cases: list[Case] = []
    for number, line in enumerate(lines, 1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            causes = (": ".join((*map(str, problem.place), problem.cause)) for problem in explain(error))
            fail(f"{file}: {unit} {number}: {'; '.join(causes)}")
    return cases or fail(f"{file}: it holds no cases")


def _report(tried: Sequence[tuple["Case", "Verdict"]], misses: bool) -> None:
    from ..play.cases import Score

    for case, got in tried if misses else ():
        right = case.expect.model_dump(exclude_defaults=True) if case.expect else {}
        read = {key: getattr(got, key) for key in right}
        if any({*read[key]} != {*right[key]} if key == "targets" else read[key] != right[key] for key in right):
            say(f"{case.id} {case.text}\n    expected {right}\n    read     {read}")
    groups = sorted({case.group for case, _ in tried} - {""})
    scores = {group: Score([each for each in tried if each[0].group == group]) for group in groups}
    scores["All"] = whole = Score(tried)
    columns, width = ("Accuracy", "Wrong spends", "Asked"), max(map(len, ("Group", *scores)))
    say(f"{'Group':<{width}}  Cases{''.join(f'{name:>14}' for name in columns)}  Median ms", "bold")
    for group, score in scores.items():
        shares = (f"{count / total:.1%}" if total else "-" for count, total in map(score.shares.__getitem__, columns))
        say(f"{group:<{width}}{score.cases:>7}{''.join(f'{share:>14}' for share in shares)}{score.ms:>11.1f}")
    for name, (count, total) in whole.shares.items():
        if total and name not in columns:
            say(f"{name}: {count} of {total} right ({count / total:.0%})")
