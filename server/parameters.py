"""Request parameters that the API and the pages share."""

from typing import Annotated

from fastapi import Depends, Header, Query, Request
from pydantic import Field

MAX_NUMBER = 2**31 - 1
RequestId = Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]
Number = Annotated[int, Field(ge=1, le=MAX_NUMBER)]
TableId = Annotated[str | None, Query(pattern=r"^[!-~]{1,100}$", description="Only this table's.")]
Faces = Annotated[tuple[int, ...], Field(max_length=100)]


async def _resume_after(
    after: Annotated[int, Query(ge=0, le=MAX_NUMBER, description="The last revision seen.")] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=MAX_NUMBER)] = None,
) -> int:
    return after if last_event_id is None else last_event_id


def reached_at(request: Request) -> str:
    return str(request.base_url).rstrip("/")


ResumeAfter = Annotated[int, Depends(_resume_after)]
ReachedAt = Annotated[str, Depends(reached_at)]
