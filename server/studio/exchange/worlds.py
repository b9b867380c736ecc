"""A world as one file. It is an ordinary world file, which can also go in the data folder."""

from typing import Literal

from ....engine.audit import Problem
from ...library.worlds import Parts
from ...library.yaml_text import write_yaml
from ..documents import as_list, as_object
from ..editions import Edition, Flawed
from ..studio import Studio
from .formats import Download, Identified, Imported, as_json_file, counted, marked, refused
from .uploads import Upload

Notation = Literal["json", "yaml"]


def export_world(edition: Edition, notation: Notation) -> Download:
    document, name = marked("world", edition.document), f"{edition.world.id}.{notation}"
    if notation == "yaml":
        return Download(name, "application/yaml", write_yaml(document).encode())
    return Download(name, "application/json", as_json_file(document))


def identify_world(upload: Upload) -> Identified:
    edition = _edition(upload.parts or Parts(upload.source))
    world = edition.world
    parts = (
        (len(world.abilities), "ability", "abilities"),
        (len(world.bestiary), "creature", ""),
        (len(world.heroes), "ready hero", "ready heroes"),
        (len(world.adventures), "adventure", ""),
        (len(edition.scenarios), "scenario", ""),
    )
    counts = [counted(*part) for part in parts if part[0]] or ["Only a system"]
    return Identified(kind="world", name=world.name, summary=", ".join(counts))


def import_world(studio: Studio, upload: Upload, name: str, *, unfinished: bool) -> Imported:
    """Always as a new one."""
    parts = upload.parts or Parts(upload.source)
    edition = _edition(parts)
    # Scenarios that share a name are told apart as the world is made.
    problems = [problem for problem in edition.problems if problem.place[0] != "scenarios"]
    if problems and not unfinished:
        raise refused("unsound", parts.blame(problems).problems)
    saved = studio.create(edition.document, f"Imported from {name}", unfinished=True)
    renamed = f"There is already a world with the id {edition.world.id}, so this one's is {saved.id}."
    notes = (renamed,) * (saved.id != edition.world.id)
    return Imported(kind="world", name=saved.name, saved=saved, notes=notes, left_out=upload.left_out)


def _edition(parts: Parts) -> Edition:
    data = parts.data
    if scenarios := as_list(data.get("scenarios")):
        data = {**data, "scenarios": [{"world": "", **each} if as_object(each) else each for each in scenarios]}
    try:
        return Edition(data)
    except Flawed as error:
        raise parts.blame(Problem(flaw.place, flaw.cause) for flaw in error.flaws) from None
