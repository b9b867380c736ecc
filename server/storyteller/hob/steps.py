"""What Hob can do. A model's steps and the built-in Hob's are the same values."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from ....engine.record import Record
from ...providers import Tool
from ..calls import BadCall, parameters
from ..prompts import render

MAX_STEPS, MAX_NAMES = 12, 40
THIS_WORLD = "world"

Word = Annotated[str, Field(max_length=130)]
Level = Annotated[int, Field(ge=0, le=100)]
Path = Annotated[str, Field(min_length=1, max_length=400)]
Part = Literal["abilities", "conditions", "gear", "bestiary", "classes", "peoples", "cards"]
Pattern = Literal["strike", "blast", "heal", "ward", "curse", "boon"]


class BaseStep(Record):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Models send null for what they mean to leave out."""
        return {key: value for key, value in given.items() if value is not None or key == "value"}


class Filter(BaseStep):
    library: Word = ""
    part: Part = "abilities"
    kind: Word = ""
    list: Word = ""
    min_level: Level = 0
    max_level: Level = 100
    words: Word = ""


class Look(Filter):
    do: Literal["search"] = "search"


class Borrow(Filter):
    do: Literal["add"] = "add"
    names: Annotated[tuple[Word, ...], Field(max_length=MAX_NAMES)] = ()


class Invent(BaseStep):
    """The words are Hob's, and code picks the numbers."""

    do: Literal["invent"] = "invent"
    name: Annotated[str, Field(min_length=1, max_length=60)]
    does: Pattern
    description: Annotated[str, Field(max_length=400)]
    paid_in: Annotated[str, Field(max_length=40)] = ""
    level: Level = 1
    group: Annotated[str, Field(max_length=60)] = ""


class Read(BaseStep):
    do: Literal["read"] = "read"
    path: Path


class Write(BaseStep):
    do: Literal["write"] = "write"
    path: Path
    entry: dict[str, Any]


class Alter(BaseStep):
    do: Literal["change"] = "change"
    path: Path
    value: Any


class Drop(BaseStep):
    do: Literal["remove"] = "remove"
    path: Path


Step = Borrow | Invent | Look | Read | Write | Alter | Drop
_STEP = TypeAdapter[Step](Annotated[Step, Field(discriminator="do")])


def step_of(written: Any) -> Step:
    """Raises `BadCall`."""
    try:
        return _STEP.validate_python(written)
    except ValidationError as error:
        faults = (": ".join((*map(str, each["loc"][1:]), each["msg"])) for each in error.errors()[:3])
        raise BadCall("; ".join(faults)[:400]) from None


def build_tool(libraries: Sequence[str], *, may_write: bool) -> Tool:
    """One tool, so that it can be required, or asked for as JSON where tools fail."""
    shapes = [_shape(kind, libraries) for kind in get_args(Step) if may_write or kind is not Write]
    steps = {"type": "array", "items": {"anyOf": shapes}}
    own = {"steps": steps | {"maxItems": MAX_STEPS}, "say": {"type": "string"}}
    return Tool("build", render("hob", "tool"), parameters(own, "steps", "say"))


def _shape(kind: type[BaseStep], libraries: Sequence[str]) -> dict[str, Any]:
    """Only types and choices: limits would cost tokens, and are checked here anyway."""
    schema = kind.model_json_schema()
    fields: dict[str, Any] = {"do": {"type": "string", "enum": [kind.model_fields["do"].default]}}
    for name, each in schema["properties"].items():
        fields.setdefault(name, {key: each[key] for key in ("type", "enum") if key in each})
        fields[name] |= {"items": {"type": "string"}} if "items" in each else {}
    required = ["do", *schema.get("required", ()), *(name for name in ("library", "paid_in") if name in fields)]
    if "library" in fields:
        fields["library"]["enum"] = [*libraries, *([THIS_WORLD] if kind is Look else [])]
    if "value" in fields:
        plain = ({"type": each} for each in ("string", "number", "boolean", "object", "null"))
        fields["value"] = {"anyOf": [*plain, {"type": "array", "items": {}}]}
    return parameters(fields, *required)
