"""The JSON Schemas that editors can check world and scenario files against."""

from typing import Any

from pydantic import TypeAdapter

from ...engine import World
from ...engine.rehearsal import Scenario


def schemas() -> dict[str, dict[str, Any]]:
    """By file name. The schema of a part of a world is under the world's `properties`."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    world = World.model_json_schema()
    world["properties"]["$schema"] = {"type": "string"}
    return {
        "world.schema.json": dialect | world,
        "scenarios.schema.json": dialect | TypeAdapter(list[Scenario]).json_schema(),
    }
