"""The libraries that a world can add from."""

from typing import Annotated

from fastapi import APIRouter, Query

from ...access import TheHouse
from ...studio.library.catalog import Part, Search, Word
from ...studio.library.library import Added, Found, Order, Reading

router = APIRouter(prefix="/worlds/{world}/library")


class LibrarySearch(Search):
    library: Word | None = None


@router.get("")
def search_library(house: TheHouse, world: str, search: Annotated[LibrarySearch, Query()]) -> Found:
    """`library` is any preset's id; left out, it is the world's own."""
    return house.library.search(world, search.library, search)


@router.get("/{part}/{entry}")
def read_library_entry(house: TheHouse, world: str, part: Part, entry: str, library: Word | None = None) -> Reading:
    """With what it would bring along, and what would be adapted. Nothing is saved."""
    return house.library.read(world, library, part, entry)


@router.post("")
def add_from_library(house: TheHouse, world: str, order: Order) -> Added:
    """Saves one version, with all that they depend on. Those that cannot be fitted are named in `refused`."""
    return house.library.add(world, order)
