"""The composer's page. Its script speaks to the API."""

from fastapi import APIRouter, Request, Response

from ...studio.composer import choices
from ...studio.composer.blocks import block
from ..render import page

router = APIRouter()


@router.get("/studio/compose")
def composer(request: Request) -> Response:
    start = choices.Choices(tracks=(choices.TrackChoice(name="Focus"),), pays="Focus")
    ways = {"rolls": block("rolls"), "fights": block("fights")}
    return page(request, "studio/compose.html", is_host=True, start=start.model_dump_json(), limits=choices, **ways)
