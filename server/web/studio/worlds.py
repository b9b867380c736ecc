"""The list of worlds, and a world's own pages."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from ....engine.appraisal.prices import is_bought
from ...access import TheHouse
from ...house import House
from ...parameters import Number
from ...play import PlayError
from ...play.tables import Name
from ...studio.preview import Draft, appraise_draft
from ...studio.sections import section_holding, section_named, sections_of
from ...studio.studio import PAGE_VERSIONS
from ...studio.trial import Attempt, try_it
from ..chart import chart
from ..render import STATUS, fragment, page, see

router = APIRouter()
sections = APIRouter()  # after all other routes, as it takes any last word for a section's


class CopyForm(BaseModel):
    of: Name = ""
    name: str = ""
    bare: bool = False


def frame(house: House, world: str, section: str) -> dict[str, Any]:
    """What `studio/frame.html` needs."""
    built = house.studio.edition(world).world
    around = {"sections": sections_of(built), "section": section, "has_ledger": built.system.growth.ledger is not None}
    return {"is_host": True, "world": house.studio.standing(world), **around}


@router.get("")
def studio(request: Request, house: TheHouse) -> Response:
    return _worlds(request, house, CopyForm())


@router.post("")
def copy_world(request: Request, house: TheHouse, form: Annotated[CopyForm, Form()]) -> Response:
    try:
        return see(f"/studio/worlds/{house.studio.copy(form.of, form.name, bare=form.bare).id}/abilities#")
    except PlayError as error:
        return _worlds(request, house, form, error)


@router.get("/worlds/{world}")
def open_world(house: TheHouse, world: str, path: Annotated[tuple[str, ...], Query(max_length=12)] = ()) -> Response:
    """At the entry that holds `path`."""
    head, _ = house.studio.latest(world)
    place = f"{section_holding(path)}?{urlencode({'path': path}, doseq=True)}" if path else "abilities"
    return see(f"/studio/worlds/{head.id}/{place}")


@router.post("/worlds/{world}/delete")
def delete_world(house: TheHouse, world: str) -> Response:
    house.studio.delete(world)
    return see("/studio")


@router.get("/worlds/{world}/problems")
def problems(request: Request, house: TheHouse, world: str) -> Response:
    return page(request, "studio/problems.html", **frame(house, world, "problems"))


@router.get("/worlds/{world}/versions")
def versions(
    request: Request, house: TheHouse, world: str, number: Number | None = None, before: Number | None = None
) -> Response:
    return _versions(request, house, world, number, before)


@router.post("/worlds/{world}/versions/{number}")
def go_back(
    request: Request, house: TheHouse, world: str, number: Number, do: Annotated[Literal["restore", "undo"], Form()]
) -> Response:
    try:
        saved = (house.studio.restore if do == "restore" else house.studio.undo)(world, number)
    except PlayError as error:
        return _versions(request, house, world, number, None, error)
    return see(f"/studio/worlds/{saved.id}/versions")


@router.post("/worlds/{world}/appraisal")
def appraisal(house: TheHouse, world: str, draft: Draft) -> Response:
    edition = house.studio.edition(world)
    ability, found = appraise_draft(edition, draft)
    shown = {"ability": ability, "appraisal": found, "is_bought": is_bought(edition.world, ability)}
    return HTMLResponse(fragment("studio/appraisal.html", **shown, drawn=chart(found)))


@router.post("/worlds/{world}/trial")
def trial(house: TheHouse, world: str, attempt: Attempt) -> dict[str, Any]:
    tried = try_it(house.studio.edition(world), attempt)
    return {"html": fragment("studio/trial.html", trial=tried, attempt=attempt), "scenario": tried.scenario}


@sections.get("/worlds/{world}/{section}")
def edit_section(request: Request, house: TheHouse, world: str, section: str) -> Response:
    shown = section_named(house.studio.edition(world).world, section)
    return page(request, "studio/section.html", shown=shown, **frame(house, world, section))


def _worlds(request: Request, house: House, form: CopyForm, error: PlayError | None = None) -> Response:
    status, own = STATUS[error.kind] if error else 200, house.studio.worlds()
    sources = house.studio.sources()
    return page(request, "studio/worlds.html", status, is_host=True, own=own, sources=sources, form=form, error=error)


def _versions(
    request: Request, house: House, world: str, number: int | None, before: int | None, error: PlayError | None = None
) -> Response:
    around = frame(house, world, "versions")
    listed = house.studio.versions(world, before)
    number = number or (listed[0].number if listed else 1)
    if all(version.number != number for version in listed):
        listed = house.studio.versions(world, number + 1)
    return page(
        request,
        "studio/versions.html",
        STATUS[error.kind] if error else 200,
        versions=listed,
        number=number,
        before=before,
        has_older=len(listed) == PAGE_VERSIONS and listed[-1].number > 1,
        changes=house.studio.changes(world, number),
        error=error,
        **around,
    )
