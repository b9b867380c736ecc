"""Starting a world from a few choices."""

from fastapi import APIRouter

from ....engine.record import Record
from ...access import TheHouse
from ...studio.composer.choices import Choices
from ...studio.composer.compose import compose
from ...studio.composer.describing import Described, describe
from ...studio.composer.summary import Summary, summarise
from ...studio.studio import Saved

router = APIRouter(prefix="/compose")


class Description(Record):
    description: str


@router.post("", status_code=201)
def compose_world(house: TheHouse, choices: Choices) -> Saved:
    """Makes a world that can be played at once."""
    return house.studio.create(compose(choices), "Composed")


@router.post("/summary")
def summarise_choices(choices: Choices) -> Summary:
    """How that world would play, with exact odds. Nothing is stored."""
    return summarise(choices)


@router.post("/choices")
async def read_choices(house: TheHouse, body: Description) -> Described:
    """Fills in the choices from a description. Nothing is stored."""
    return await describe(house.storytellers, body.description)
