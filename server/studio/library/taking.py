"""The edits that add some of a library's entries to a world, with all that they depend on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ....engine.audit.findings import Findings
from ....engine.formula import FormulaError
from ....engine.record import Record
from ....engine.words.plain import sentence
from ...play import PlayError
from ..documents import Json, look
from ..editions import Edition, Flawed
from ..edits import Add, Edit, Put, edited
from .catalog import Catalog
from .entries import fit_entry
from .habits import Habits
from .parcel import PARTS, Key, Parcel, entries_of
from .terms import Terms

MAX_PASSES = 12


class Adaptation(Record):
    text: str
    names: tuple[str, ...]  # of the entries that it was made in


class Refusal(Record):
    id: str
    name: str
    cause: str


@dataclass(frozen=True)
class Taking:
    edition: Edition  # the world with them in it
    edits: list[Edit]
    added: list[Key]  # of those that were asked for
    adapted: list[Adaptation]
    refused: list[Refusal]


def take(edition: Edition, catalog: Catalog, wanted: Sequence[Key]) -> Taking:
    """What is there already is left alone. What cannot be fitted is refused by name, and the rest still comes."""
    try:
        return _take(edition, catalog, list(dict.fromkeys(wanted)))
    except (LookupError, FormulaError):
        if not edition.flaws:
            raise
        message = f"This world's own problems must be put right first. {sentence(str(edition.flaws[0]))}"
        raise PlayError("conflict", "unfinished", message) from None


def _take(edition: Edition, catalog: Catalog, wanted: list[Key]) -> Taking:
    world, system = edition.world, edition.world.system
    ours, known, kin = Habits(world), Findings(world), world.library == catalog.id
    present = {
        *entries_of(edition),
        *(("lists", name) for name in system.powers.lists),
        *(("types", name) for name in (system.health.types if system.health else ())),
        *(("places", name) for name in system.goods.places),
    }
    barred: dict[Key, str] = {}
    expected, flawed = set(wanted), None
    for _ in range(MAX_PASSES):
        parcel = Parcel(catalog.stock, present, expected, barred)
        parcel.fit = partial(fit_entry, Terms(parcel, catalog.habits, ours, known, kin))
        for key in wanted:
            parcel.pack(key)
        coming = parcel.with_needs(wanted)
        # Until it is known what comes and what cannot, an entry may have been fitted on a wrong guess.
        if (set(coming), parcel.refused) != (expected, barred):
            expected, barred = set(coming), parcel.refused
            continue
        edits = list(_edits(edition, catalog, parcel, coming))
        try:
            new = edited(edition, edits)
            flaws = new.flaws_since(edition)
        except Flawed as error:
            new, flaws = edition, error.flaws
        flawed = Flawed("unsound", flaws)
        faults = {(f.path[0], f.path[1]): f.cause.partition(";")[0] for f in flaws if f.path[:2] in expected}
        if flaws and not faults:
            break
        faults = faults or ({} if kin else dict(_unlearnable(new, [key for key in wanted if key in expected])))
        if not faults:
            refused = [Refusal(id=k[1], name=parcel.name(k), cause=barred[k]) for k in wanted if k in barred]
            return Taking(new, edits, [key for key in wanted if key in expected], _adapted(parcel, coming), refused)
        barred, expected = barred | faults, expected - set(faults)
    raise flawed or PlayError("invalid", "tangled", "These depend on each other too much to fit. Add fewer at a time.")


def _unlearnable(edition: Edition, keys: Sequence[Key]) -> Iterator[tuple[Key, str]]:
    habits = Habits(edition.world)
    for key in keys:
        if key[0] == "abilities" and (cause := habits.barred(edition.world.ability[key[1]])):
            yield key, f"no hero here could learn it: {cause}"


def _adapted(parcel: Parcel, coming: Sequence[Key]) -> list[Adaptation]:
    names: dict[str, dict[str, None]] = {}
    for key in coming:
        for note in parcel.packed[key].notes:
            names.setdefault(note, {})[parcel.name(key)] = None
    found = [Adaptation(text=sentence(note), names=tuple(each)) for note, each in names.items()]
    return sorted(found, key=lambda each: -len(each.names))


def _edits(edition: Edition, catalog: Catalog, parcel: Parcel, coming: Sequence[Key]) -> Iterator[Edit]:
    document, old, new = edition.document, catalog.habits.system, edition.world.system

    def of(part: str) -> list[str]:
        return [name for each, name in coming if each == part]

    for path, part in ((("system", "powers", "lists"), "lists"), (("system", "health", "types"), "types")):
        if of(part):
            yield Put(path=path, value=[*(look(document, path) or ()), *of(part)])
    for name in of("places"):
        yield Put(path=("system", "goods", "places", name), value=old.goods.places[name])
    for name in of("tracks"):
        yield Add(path=("system", "tracks"), value=parcel.packed["tracks", name].value)
        if old.health and new.health and name == old.health.buffer and not new.health.buffer:
            yield Put(path=("system", "health", "buffer"), value=name)
    for rest in new.rests:
        if refills := [name for name in of("tracks") if rest.id in old.rest and name in old.rest[rest.id].refills]:
            yield Put(path=("system", "rests", rest.id, "refills"), value=[*dict.fromkeys((*rest.refills, *refills))])
    for part in PARTS:
        for name in of(part):
            value: Json = parcel.packed[part, name].value
            yield Add(path=(part,), value=value)
    credit, own = catalog.edition.world.credit, edition.world.credit
    if coming and credit not in own:
        yield Put(path=("credit",), value=f"{own} {credit}".strip())
