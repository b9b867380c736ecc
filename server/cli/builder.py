"""The commands for people who build worlds."""

import json
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from pydantic import ValidationError

from ...engine.audit import explain, spell_out
from ...engine.rehearsal import Rehearsal, Scenario, ScenarioError
from ...engine.rehearsal import rehearse as run_scenario
from ...engine.sentences import ability_sentence
from ..library import FileProblems
from ..library.files import read_data
from .output import fail, say
from .worlds import Finder


def check(
    world: Annotated[str, typer.Argument(help="A world's id, or the path of its folder or file.")],
    sentences: Annotated[bool, typer.Option("--sentences", help="Also print each ability's sentence.")] = False,
) -> None:
    """Check a world, and name each problem's file, place and cause."""
    try:
        sound = Finder().world(world)
    except FileProblems as error:
        say(str(error))
        fail(f"{len(error.problems)} problem{'' if len(error.problems) == 1 else 's'}")
    for ability in sound.abilities if sentences else ():
        say(f"{ability.name}: {ability_sentence(sound, ability)}")
    scenes = sum(len(adventure.scenes) for adventure in sound.adventures)
    counts = (
        (len(sound.abilities), "ability", "abilities"),
        (len(sound.bestiary), "creature", "creatures"),
        (len(sound.heroes), "ready hero", "ready heroes"),
        (scenes, "scene", "scenes"),
    )
    say(f"{sound.name} is sound: {', '.join(f'{n} {one if n == 1 else many}' for n, one, many in counts)}.", "green")


def rehearse(
    file: Annotated[Path, typer.Argument(help="A list of scenarios; or a world's id or path, for its own.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each scenario.")] = False,
) -> None:
    """Run scenarios through the engine, and report each expectation that is not met."""
    finder, failed = Finder(), 0
    try:
        entries = _scenarios_in(finder, file)
    except FileProblems as error:
        fail(str(error))
    for number, entry in enumerate(entries, 1):
        name = cast("dict[str, Any]", entry).get("name") if isinstance(entry, dict) else None
        name = name or f"Scenario {number}"
        try:
            result = _rehearse_one(finder, file, entry)
            failures, report = result.failures, {"steps": [{"got": got} for got in result.got]}
        except (ScenarioError, FileProblems) as error:
            failures, report = [str(error)], {"error": str(error)}
        failed += bool(failures)
        if as_json:
            print(json.dumps({"name": name, **report}))
            continue
        say(f"{'FAIL' if failures else 'ok  '} {name}", "red" if failures else None)
        for failure in failures:
            say(f"       {failure}")
    if not as_json:
        say(f"{len(entries) - failed} passed, {failed} failed", "red" if failed else "green")
    raise typer.Exit(1 if failed else 0)


def _scenarios_in(finder: Finder, file: Path) -> list[Any]:
    if file.is_file() or (file.suffix and not file.is_dir()):
        content = read_data(file)
        if not (isinstance(content, dict) and "system" in content):
            return cast("list[Any]", content) if isinstance(content, list) else [content]
    world = str(file.resolve() if file.exists() else file)
    return [
        {**cast("Any", each), "world": world} if isinstance(each, dict) else each for each in finder.scenarios(world)
    ]


def _rehearse_one(finder: Finder, file: Path, entry: Any) -> Rehearsal:
    try:
        scenario = Scenario.model_validate(entry)
    except ValidationError as error:
        problems = (": ".join(filter(None, (spell_out(entry, p.place), p.cause))) for p in explain(error))
        raise ScenarioError("; ".join(problems)) from None
    return run_scenario(finder.world(scenario.world, file.parent), scenario)
