"""Request parameters that the API and the pages share."""

from typing import Annotated

from fastapi import Depends, Header, Query
from pydantic import Field

from .access import TheHouse

MAX_NUMBER = 2**31 - 1
RequestId = Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]
TurnNumber = Annotated[int, Field(ge=1, le=MAX_NUMBER)]


async def _resume_after(
    house: TheHouse,
    table: str,
    after: Annotated[int, Query(ge=0, le=MAX_NUMBER, description="The last revision seen.")] = 0,
    last_event_id: Annotated[int | None, Header(ge=0, le=MAX_NUMBER)] = None,
) -> int:
    await house.tables.history(table, None, 1)  # turns an unknown table away before the stream opens
    return after if last_event_id is None else last_event_id


ResumeAfter = Annotated[int, Depends(_resume_after)]
