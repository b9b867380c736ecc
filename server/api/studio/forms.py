"""What the Studio's forms are built from. It follows the pages' needs, so it is left out of the published API."""

from fastapi import APIRouter

from ...access import TheHouse
from ...studio.forms import Forms, Option, forms, options_of
from .worlds import EntryPath

router = APIRouter(include_in_schema=False)


@router.get("/forms", response_model_exclude_defaults=True)
def get_forms() -> Forms:
    return forms()


@router.get("/worlds/{world}/options")
def list_options(house: TheHouse, world: str, path: EntryPath = ()) -> dict[str, list[Option]]:
    return options_of(house.studio.edition(world).world, path, house.shelf.presets())
