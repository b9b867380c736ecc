"""Reading a world a section at a time, and trying edits out. Nothing here saves."""

from fastapi import APIRouter

from ....engine.appraisal import Appraisal
from ...access import TheHouse
from ...studio.listing import Listing, listing_of
from ...studio.preview import Draft, Preview, appraise_draft, preview
from ...studio.rehearsing import Rehearsed, rehearse_all
from ...studio.sections import Section, section_named, sections_of
from ...studio.trial import Attempt, Trial, try_it

router = APIRouter(prefix="/worlds/{world}")


@router.get("/sections")
def list_sections(house: TheHouse, world: str) -> list[Section]:
    return sections_of(house.studio.edition(world).world)


@router.get("/sections/{section}")
def list_entries(house: TheHouse, world: str, section: str) -> Listing:
    head, edition = house.studio.latest(world)
    return listing_of(edition, head.version, section_named(edition.world, section))


@router.post("/preview")
def preview_edits(house: TheHouse, world: str, draft: Draft) -> Preview:
    """An entry's sentence and problems, as they would be after these edits."""
    return preview(house.studio.edition(world), draft)


@router.post("/appraise")
def appraise_edits(house: TheHouse, world: str, draft: Draft) -> Appraisal:
    """An ability beside the world's others. It is advice: a builder can save what a hero could not invent."""
    return appraise_draft(house.studio.edition(world), draft)[1]


@router.post("/try")
def try_ability(house: TheHouse, world: str, attempt: Attempt) -> Trial:
    """Rolls an ability on a sample hero, with new dice each time."""
    return try_it(house.studio.edition(world), attempt)


@router.post("/rehearse")
def run_scenarios(house: TheHouse, world: str) -> list[Rehearsed]:
    return rehearse_all(house.studio.edition(world))
