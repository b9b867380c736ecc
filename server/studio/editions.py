"""One state of a world: its document, the same as the engine reads it, and what is wrong with it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

from pydantic import BaseModel, ValidationError

from ...engine import World
from ...engine.audit import Problem, audit, explain
from ...engine.audit.findings import Place
from ...engine.growth.palette import as_json
from ...engine.record import Record
from ...engine.rehearsal import Scenario
from ...engine.words.plain import sentence
from ..library.worlds import LIST_PARTS
from ..play import PlayError
from .documents import Json, Path, as_list, as_object, key_of
from .naming import spell

Lineage = Mapping[Path, str]  # see lineage.py


class Flaw(Record):
    path: Path  # of the innermost entry that holds it, or else of its setting
    place: Place  # the keys and positions that lead to it
    where: str
    cause: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.where, self.cause)))


class Flawed(PlayError):
    def __init__(self, code: str, flaws: Sequence[Flaw], lead: str = "") -> None:
        more = f" And {len(flaws) - 5} more." if len(flaws) > 5 else ""
        super().__init__("invalid", code, lead + " ".join(sentence(str(flaw)) for flaw in flaws[:5]) + more)
        self.flaws = tuple(flaws)


class _Scenarios(BaseModel):
    scenarios: tuple[Scenario, ...] = ()


class Edition:
    """Its document is the shortest that gives its world: no key is at its default. Neither is ever changed."""

    def __init__(self, document: Json, earlier: "Edition | None" = None, lineage: Lineage | None = None) -> None:
        """Raises `Flawed` if its shape is wrong. What it shares with an `earlier` one is not read again."""
        known = earlier._read if earlier else {}
        self.lineage: Lineage = lineage if lineage is not None else earlier.lineage if earlier else {}
        mixed: Json = {key: known.get(id(value), value) for key, value in document.items()}
        for part in (*LIST_PARTS, "scenarios"):
            if (entries := as_list(document.get(part))) is not None:
                mixed[part] = [known.get(id(entry), entry) for entry in entries]
        try:
            self.scenarios = _Scenarios(scenarios=mixed.pop("scenarios", ())).scenarios
            self.world = World.model_validate(mixed)
        except ValidationError as error:
            raise Flawed("bad_shape", flaws_of(document, explain(error))) from None
        self._read: dict[int, Any] = {}  # each piece of the document, as a definition
        self.document = self._write(document, known)

    @staticmethod
    def of(world: World, scenarios: Sequence[Any] = ()) -> "Edition":
        return Edition({**as_json(world.catalog), "scenarios": list(scenarios)})

    @cached_property
    def problems(self) -> list[Problem]:
        names = [scenario.name for scenario in self.scenarios]
        twice = (index for index, name in enumerate(names) if names.index(name) < index)
        return [
            *audit(self.world),
            *(Problem(("scenarios", n, "name"), "another scenario has that name") for n in twice),
        ]

    @cached_property
    def flaws(self) -> list[Flaw]:
        return flaws_of(self.document, self.problems)

    def flaws_since(self, earlier: "Edition") -> list[Flaw]:
        """Hints are left out of the comparison, as they change with the rest of the world."""
        old = {(flaw.path, flaw.cause.partition(";")[0]) for flaw in earlier.flaws} if self.flaws else ()
        return [flaw for flaw in self.flaws if (flaw.path, flaw.cause.partition(";")[0]) not in old]

    def _write(self, given: Json, known: dict[int, Any]) -> Json:
        def piece(written: Any, definition: Any) -> Any:
            written = written if id(written) in known else as_json(definition)
            self._read[id(written)] = definition
            return written

        world = self.world
        document = world.model_dump(mode="json", exclude_defaults=True, exclude={"system", *LIST_PARTS})
        document["system"] = piece(given["system"], world.system)
        for part in (*LIST_PARTS, "scenarios"):
            if definitions := self.scenarios if part == "scenarios" else getattr(world, part):
                document[part] = list(map(piece, given[part], definitions))
        return document


def flaws_of(document: Json, problems: Iterable[Problem]) -> list[Flaw]:
    return list(dict.fromkeys(_flaw(document, problem) for problem in problems))


def _flaw(document: Json, problem: Problem) -> Flaw:
    here: Any = document
    place, keys, entry = list[str | int](), list[str | None](), 0
    for position, key in enumerate(problem.place):
        entries, fields = as_list(here), as_object(here)
        if entries is not None and isinstance(key, int) and key < len(entries):
            here = entries[key]
            keys.append(key_of(here))
            entry = len(keys) if None not in keys else entry
        elif fields is not None and isinstance(key, str):
            # Pydantic adds the name of a union's member to the place, which is in no document.
            is_last = position == len(problem.place) - 1
            if key in (fields.get("kind"), fields.get("method", "sum")) and not (is_last and key in fields):
                continue
            here = fields.get(key)
            keys.append(key)
        else:
            break
        place.append(key)
    path = tuple(filter(None, takewhile(bool, keys[: entry or 3])))  # three keys tell any two groups of settings apart
    return Flaw(path=path, place=tuple(place), where=spell(document, tuple(place)), cause=problem.cause)
