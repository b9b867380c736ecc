"""The JSON Schemas that editors can check world and scenario files against."""

from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from ...engine import World
from ...engine.rehearsal import Scenario
from .wording import wording_of
from .worlds import MARK


class WholeWorld(World):
    """A world: a system and its catalog, and perhaps the scenarios that test them."""

    model_config = ConfigDict(title="World")

    scenarios: tuple[Scenario, ...] = ()


class _Explained(GenerateJsonSchema):
    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        written = super().model_schema(schema)
        for key, field in written["properties"].items():
            if wording := wording_of(schema["cls"], key):
                field.update(title=wording.label, description=wording.help)
        return written


def schemas() -> dict[str, dict[str, Any]]:
    """By file name. The schema of a part of a world is under the world's `properties`."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    world = WholeWorld.model_json_schema(schema_generator=_Explained)
    world["properties"]["$schema"] = {"type": "string", "description": "Where an editor finds this schema."}
    world["properties"][MARK] = {"const": "world", "description": "What an exported file holds."}
    return {
        "world.schema.json": dialect | world,
        "scenarios.schema.json": dialect | TypeAdapter(list[Scenario]).json_schema(schema_generator=_Explained),
    }
