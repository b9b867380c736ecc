"""What edits would make of one entry, before they are saved."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from ...engine.appraisal import Appraisal, appraise
from ...engine.audit import Problem, audit_additions
from ...engine.audit.findings import Place
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ..play import PlayError
from .changes import Change, changes_between, sentence_at
from .documents import Path, at, key_of, place_of
from .editions import Edition, Flaw, Flawed, flaws_of
from .edits import Add, Edit, Put, edited, nothing_at
from .figures import figures_at
from .rehearsing import rehearsed
from .studio import MAX_EDITS, SHOWN_FLAWS

_STORY = (("adventures",), ("lore",), ("scenarios",))


class Draft(Record):
    path: Annotated[Path, Field(max_length=12, description='For the entry that the edits add, end it with "".')]
    edits: Annotated[tuple[Edit, ...], Field(max_length=MAX_EDITS)] = ()


class Preview(Record):
    sentence: str = ""
    problems: tuple[Flaw, ...] = Field(default=(), description="The entry's own. Each `place` starts from the entry.")
    elsewhere: tuple[Flaw, ...] = Field(default=(), description="Those that the edits would cause in other places.")
    follows: tuple[Change, ...] = Field(default=(), description="What would change with it, if its id does.")
    failures: tuple[str, ...] = Field(default=(), description="Of a scenario: what it expects and does not get.")
    ledger: Mapping[str, str] = Field(default={}, description="Its figures by label, in a world with a ledger.")


def preview(latest: Edition, draft: Draft) -> Preview:
    place = _place(latest, draft)
    try:
        new = edited(latest, draft.edits)
    except Flawed as error:
        return _placed(place, error.flaws, error.flaws)
    flaws = _flaws(latest, new, draft, place)
    shown = _placed(place, flaws, flaws if not latest.problems else new.flaws_since(latest))
    shown = shown.but(ledger=figures_at(new.world, place))
    if shown.problems:
        return shown
    if place[:1] == ("scenarios",) and isinstance(place[-1], int):
        return shown.but(failures=rehearsed(new, new.scenarios[place[-1]]).failures)
    renamed = any(isinstance(edit, Put) and edit.path == (*draft.path, "id") for edit in draft.edits)
    own = (draft.path, (*draft.path[:-1], key_of(at(new.document, place))))
    changes = changes_between(latest, new, followers=True) if renamed else []
    follows = [change for change in changes if change.path not in own]
    return shown.but(sentence=sentence_at(new, place, is_sound=not flaws), follows=tuple(follows))


def drafted_ability(latest: Edition, draft: Draft) -> tuple[Edition, Ability]:
    """Raises `Flawed` unless the edits leave rules that can be played. The story may be unfinished."""
    place = _place(latest, draft)
    if len(place) != 2 or place[0] != "abilities" or not isinstance(place[1], int):
        raise PlayError("invalid", "not_an_ability", "Only an ability can be appraised or tried.")
    new = edited(latest, draft.edits)
    flaws = [flaw for flaw in _flaws(latest, new, draft, place) if flaw.place[:1] not in _STORY]
    if any(flaw.place[:2] == place for flaw in flaws):
        raise Flawed("unsound", flaws)
    if flaws:
        raise Flawed("unsound", flaws, "The world has a problem to put right first. ")
    if place[1] >= len(new.world.abilities):
        raise nothing_at(draft.path)
    return new, new.world.abilities[place[1]]


def appraise_draft(latest: Edition, draft: Draft) -> tuple[Ability, Appraisal]:
    new, ability = drafted_ability(latest, draft)
    # What has been weighed is kept with a world, so the saved one is used when it can be.
    is_alone = not latest.problems and _touches_only_itself(draft)
    return ability, appraise(latest.world if is_alone else new.world, ability)


def _place(latest: Edition, draft: Draft) -> Place:
    is_new = draft.path[-1:] == ("",)
    place = place_of(latest.document, draft.path[:-1] if is_new else draft.path)
    if place is None:
        raise nothing_at(draft.path)
    entries: Any = at(latest.document, place) or ()
    return (*place, len(entries)) if is_new else place


def _touches_only_itself(draft: Draft) -> bool:
    """Other entries can name an ability's id, kind and group, and the flags that its effects set."""
    named = ("id", "kind", "group")
    return all(
        (isinstance(edit, Add) and (*edit.path, "") == draft.path and edit.at is None)
        or (isinstance(edit, Put) and edit.path[:2] == draft.path and edit.path[2:] and edit.path[2] not in named)
        for edit in draft.edits
    )


def _flaws(latest: Edition, new: Edition, draft: Draft, place: Place) -> list[Flaw]:
    """As an ability is typed, only it is audited: that stays quick in a large world. Saving audits all."""
    if new is latest or latest.problems or place[:1] != ("abilities",) or not _touches_only_itself(draft):
        return new.flaws
    index = place[-1]
    found = audit_additions(new.world, new.world.abilities[index : index + 1], {}) if isinstance(index, int) else []
    return flaws_of(new.document, (Problem((*place, *problem.place[2:]), problem.cause) for problem in found))


def _placed(place: Place, flaws: list[Flaw] | tuple[Flaw, ...], new: list[Flaw] | tuple[Flaw, ...]) -> Preview:
    depth = len(place)
    own = [flaw.but(place=flaw.place[depth:]) for flaw in flaws if flaw.place[:depth] == place]
    others = [flaw for flaw in new if flaw.place[:depth] != place]
    return Preview(problems=tuple(own[:SHOWN_FLAWS]), elsewhere=tuple(others[:SHOWN_FLAWS]))
