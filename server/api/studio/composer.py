"""Starting a world from a few choices."""

from fastapi import APIRouter

from ...access import TheHouse
from ...studio.composer.choices import Choices
from ...studio.composer.compose import compose
from ...studio.studio import Saved

router = APIRouter(prefix="/compose")


@router.post("", status_code=201)
def compose_world(house: TheHouse, choices: Choices) -> Saved:
    """Makes a world that can be played at once."""
    return house.studio.create(compose(choices), "Composed")
