"""Hob's steps, taken on a draft of a world. Each passes the same checks as a person's edit, or changes nothing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from rapidfuzz import fuzz

from ....engine.appraisal import Appraisal, appraise
from ....engine.formula import FormulaError
from ....engine.rules.ability import Ability
from ....engine.words.plain import listed, sentence, slug
from ...play import PlayError
from ...play.errors import tidy
from ...storyteller.hob.model import Result
from ...storyteller.hob.steps import THIS_WORLD, Alter, Borrow, Drop, Filter, Invent, Look, Read, Step, Write
from ..changes import edits_between, sentence_of
from ..documents import Json, Path, as_list, as_object, at, free_id, look, with_value
from ..editions import Edition, Flawed
from ..edits import Add, Edit, Put, Remove, edited
from ..library.catalog import Catalog, Index, Row, Search, words_of
from ..library.habits import Habits
from ..library.library import Library, keys_in
from ..library.taking import Adaptation, Refusal, take
from ..naming import name_of
from ..studio import MAX_EDITS
from .paths import path_of
from .patterns import draft, paying

SHOWN_ROWS = 30


class Workshop:
    def __init__(self, library: Library, base: Edition, edition: Edition) -> None:
        self.library, self.base, self.edition = library, base, edition
        self.adapted: list[Adaptation] = []
        self.refused: list[Refusal] = []
        self.appraisals: dict[str, Appraisal] = {}
        self._weaker: dict[str, list[Json]] = {}

    def run(self, steps: Sequence[Step]) -> list[Result]:
        """Abilities are appraised once all are in, as each new track or condition means weighing the world again."""
        results, touched = list[Result](), dict[str, int]()
        for step in steps:
            before = self.edition
            try:
                results.append(Result(self._take(step)))
            except (PlayError, ValidationError, FormulaError) as error:
                self.edition = before
                cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
                results.append(Result(sentence(cause.encode(errors="replace").decode()), failed=True))
            if isinstance(step, Invent | Write | Alter):
                new = (each for each in self.edition.world.abilities if each is not before.world.ability.get(each.id))
                touched |= dict.fromkeys((each.id for each in new), len(results) - 1)
        for name, number in () if self.edition.flaws else touched.items():
            if name in self.edition.world.ability and self._needs_weighing(name):
                found = self._appraised(name)
                title = self.edition.world.ability[name].name
                results[number] = Result(f"{title} is written. {found.verdict}", failed=bool(found.problems))
        return results

    def _needs_weighing(self, name: str) -> bool:
        """Not one that has only been given other words."""
        old, new = self.base.world.ability.get(name), self.edition.world.ability[name]
        words = {key: getattr(new, key) for key in ("name", "description", "when", "group")}
        return old is None or old.model_copy(update=words) != new

    def _appraised(self, name: str) -> Appraisal:
        weaker = self._weaker.pop(name, [])
        while True:
            world = self.edition.world
            beside = [world.ability[each] for each in (*self.appraisals, *self._weaker) if each in world.ability]
            found = appraise(world, world.ability[name], [a for a in beside if a.id != name], suggest=not weaker)
            if not (found.problems and weaker):
                self.appraisals[name] = found
                return found
            self.edition = edited(self.edition, [Put(path=("abilities", name), value=weaker.pop(0))])

    def _take(self, step: Step) -> str:
        document = self.edition.document
        match step:
            case Look():
                return self._look(step)
            case Borrow():
                return self._borrow(step)
            case Invent():
                return self._invent(step)
            case Read():
                path = path_of(document, step.path)
                value = look(document, path)
                names = [name_of(each) for each in as_list(value) or ()]
                shown = names if len(names) > 3 and all(names) else value
                return (
                    f"{sentence_of(self.edition, path)} {json.dumps(shown, ensure_ascii=False, separators=(',', ':'))}"
                )
            case Write():
                self._write(path_of(document, step.path), step.entry)
            case Alter():
                self._alter(path_of(document, step.path), step.value)
            case Drop():
                self._drop(path_of(document, step.path))
        return "Done."

    def _write(self, path: Path, entry: Json) -> None:
        """Written again, an entry of this proposal replaces itself. One that is already saved never does."""
        own = (*path, str(entry.get("id") or free_id(str(entry.get("name")), ()))[:400])
        is_again = look(self.edition.document, own) is not None and look(self.base.document, own) is None
        entry = self._filed(entry) if path == ("abilities",) else entry
        self._apply([Put(path=own, value={**entry, "id": own[-1]}) if is_again else Add(path=path, value=entry)])

    def _alter(self, path: Path, value: Any) -> None:
        """An id stays: a proposal holds only what differs, so a game would take a new id for another thing."""
        if path[-1] == "id":
            raise PlayError("invalid", "fixed", "Hob does not change an id. Change the name, or the id in the editor.")
        was, fields = as_object(look(self.edition.document, path)) or {}, as_object(value)
        self._apply([Put(path=path, value={**fields, "id": was["id"]} if fields and "id" in was else value)])

    def _drop(self, path: Path) -> None:
        """Ready heroes and adventures that only list it go without. Anything else that needs it keeps it."""
        document = self.edition.document
        try:
            new = edited(self.edition, [Remove(path=path)])
            left = new.document
            for flaw in new.flaws_since(self.edition):
                holder = at(left, flaw.place) if flaw.path[0] in ("heroes", "adventures") else None
                if names := as_list(holder):
                    left = with_value(left, flaw.place, [name for name in names if name != path[-1]])
                elif path[-1] in (as_object(holder) or {}):
                    left = with_value(left, (*flaw.place, path[-1]), None)
            self._keep(new if left is new.document else Edition(left, new))
        except Flawed as error:
            users = listed(list(dict.fromkeys(flaw.where for flaw in error.flaws))[:5])
            name = name_of(look(document, path)) or path[-1]
            raise PlayError("conflict", "in_use", f"{name} cannot go, as it is needed by {users}.") from None

    def _filed(self, entry: Json) -> Json:
        """On a list that heroes can pick from, unless it says where it belongs."""
        with suppress(ValidationError):
            filing = Habits(self.edition.world).filed(Ability.model_validate({**entry, "id": "draft"}))
            return {**filing, **entry}
        return entry

    def _apply(self, edits: Sequence[Edit]) -> None:
        self._keep(edited(self.edition, edits))

    def _keep(self, new: Edition) -> None:
        if flaws := new.flaws_since(self.edition):
            raise Flawed("unsound", flaws)
        if len(edits_between(self.base, new)) > MAX_EDITS:
            raise PlayError("invalid", "too_many", f"A proposal can hold {MAX_EDITS:,} changes. Accept these first.")
        self.edition = new

    def _look(self, step: Look) -> str:
        if step.library == THIS_WORLD:
            rows = _found(Index(step.part, self.edition.document.get(step.part, ())), step)
        else:
            rows = _found(self._catalog(step).index(step.part), step)
        shown = (f"{row.name}{'' if row.level is None else f' ({row.level})'}" for row in rows[:SHOWN_ROWS])
        return f"{len(rows)} found: {', '.join(shown)}"

    def _catalog(self, step: Filter) -> Catalog:
        return self.library.catalog(self.edition.world, step.library)

    def _borrow(self, step: Borrow) -> str:
        catalog = self._catalog(step)
        index = catalog.index(step.part)
        if step.names:
            ids = [row.id if (row := named(index, name)) else slug(name) for name in step.names]
        else:
            ids = [row.id for row in _found(index, step)]
        if not ids:
            raise PlayError("missing", "none_found", f"Nothing in {catalog.name} passes that filter.")
        taking = take(self.edition, catalog, keys_in(catalog, step.part, ids))
        self._keep(taking.edition)
        self.adapted += taking.adapted
        self.refused += (each for each in taking.refused if each not in self.refused)
        counts = {
            f"added from {catalog.name}": len(taking.added),
            "already in this world": len(set(ids)) - len(taking.added) - len(taking.refused),
            "cannot be fitted to it": len(taking.refused),
        }
        return sentence(listed([f"{count} {what}" for what, count in counts.items() if count]))

    def _invent(self, step: Invent) -> str:
        step = step.model_copy(
            update={key: tidy(getattr(step, key), key) for key in ("name", "description", "paid_in", "group")}
        )
        payer, world = None, self.edition.world
        same = next((each.id for each in world.abilities if each.name.casefold() == step.name.casefold()), None)
        if same in self.base.world.ability:
            raise PlayError("conflict", "taken", f"This world already has {step.name}, so give this one another name.")
        if step.paid_in:
            payer, edits = paying(self.edition, step.paid_in)
            self._apply(edits)
        made = draft(self.edition, step, payer, same)
        self._apply(made.edits)
        self._weaker[made.id] = made.weaker
        return "Done."


def named(index: Index, name: str) -> Row | None:
    """By its id or its name, give or take a slip."""
    said = words_of(name)
    exact = next((row for row in index.rows if row.id == name or "".join(words_of(row.name)) == "".join(said)), None)
    near = (row for row in index.find(Search(words=name[:200]))[:3] if fuzz.ratio(row.name.lower(), name.lower()) >= 80)
    return exact or next(near, None)


def _found(index: Index, step: Filter) -> list[Row]:
    """A kind or a list that nothing has is named, with those that there are."""
    asked: Json = {}
    for key, known in (
        ("kind", {row.kind for row in index.rows}),
        ("list", {n for row in index.rows for n in row.lists}),
    ):
        word = slug(getattr(step, key))
        asked[key] = next((each for each in known if word in (slug(each), f"{slug(each)}s")), "")
        if word and not asked[key]:
            choices = ", ".join(sorted(filter(None, known))) or "none"
            raise PlayError("missing", "no_such_filter", f"There is no {key} “{word}” there. It has: {choices}.")
    return index.find(Search(words=step.words, min_level=step.min_level, max_level=step.max_level, **asked))
