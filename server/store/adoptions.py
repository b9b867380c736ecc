"""Moving a table to another version of its world, and back."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from sqlmodel import Session

from .rows import SeatRow, TableRow


class Pin(BaseModel):
    """All of a table, outside its state and its catalog, that depends on which version it plays."""

    world_version: int
    world_name: str
    choices: Mapping[int, Mapping[str, Any]] = {}  # by seat, those that name an ability


def repin(session: Session, table: TableRow, pin: Pin) -> Pin:
    """Gives the one that takes it back."""
    replaced: dict[int, dict[str, Any]] = {}
    for number, changes in pin.choices.items():
        seat = session.get_one(SeatRow, (table.id, number))
        choices = json.loads(seat.choices)
        replaced[number], seat.choices = {key: choices[key] for key in changes}, json.dumps({**choices, **changes})
    back = Pin(world_version=table.world_version, world_name=table.world_name, choices=replaced)
    table.sqlmodel_update(pin.model_dump(exclude={"choices"}))
    return back
