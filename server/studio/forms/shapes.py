"""A control for each field of each definition, worked out from its type and its wording."""

from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, Field, TypeAdapter
from pydantic.fields import FieldInfo

from ....engine.formula import Formula
from ....engine.record import Record
from ....engine.rules.base import ID_PATTERN, Duration
from ...library.schemas import WholeWorld
from ...library.wording import Case, Hints, Layout, Wording, layout_of, table, wording_of

_LONGEST_LINE = 200  # text that can be longer gets a box of several lines


class Control(Hints):
    least: int | None = None
    most: int | None = Field(default=None, description="Of a number, or of the length of a text or a list.")
    is_id: bool = False
    shape: str = ""
    tag: str = Field(default="", description="The key that says which of `shapes` it is.")
    shapes: Mapping[str, str] = {}
    keyed: "Control | None" = None
    item: "Control | None" = None


class FormField(Control):
    key: str
    label: str
    help: str
    required: bool = False
    nullable: bool = False
    default: Any = None
    shown: str = ""
    by: str = ""
    cases: Mapping[str, Case] = {}


class Shape(Layout):
    fields: tuple[FormField, ...]


class Name(Record):
    start: str
    means: str
    of: str = ""


class Forms(Record):
    root: str
    shapes: Mapping[str, Shape]
    names: tuple[Name, ...] = Field(description="What a formula can read.")


@cache
def forms() -> Forms:
    walk = _Walk()
    names = (
        Name(start=start, **dict(zip(("means", "of"), said, strict=False)))
        for start, said in table("words")["names"].items()
    )
    root = walk.shape(WholeWorld)
    return Forms(root=root, shapes=walk.shapes, names=tuple(names))


def _unwrapped(annotation: Any) -> tuple[list[Any], list[Any]]:
    """The types that it can be, and the constraints on them."""
    if get_origin(annotation) is Annotated:
        inner, *notes = get_args(annotation)
        types, deeper = _unwrapped(inner)
        return types, [*deeper, *notes, *(rule for n in notes if isinstance(n, FieldInfo) for rule in n.metadata)]
    if get_origin(annotation) in (Union, UnionType):
        members = [_unwrapped(member) for member in get_args(annotation)]
        return [each for types, _ in members for each in types], [each for _, notes in members for each in notes]
    return [annotation], []


def _constraint(notes: list[Any], *names: str) -> Any:
    return next((value for note in notes for name in names if (value := getattr(note, name, None)) is not None), None)


class _Walk:
    def __init__(self) -> None:
        self.shapes: dict[str, Shape] = {}
        self._met: set[str] = set()

    def shape(self, model: type[BaseModel]) -> str:
        name = f"{model.__module__.rpartition('.')[2]}.{model.__name__}"
        if name not in self._met:
            self._met.add(name)
            fields = tuple(self._field(model, field.alias or key, field) for key, field in model.model_fields.items())
            self.shapes[name] = Shape(**dict(layout_of(model)), fields=fields)
        return name

    def _field(self, model: type[BaseModel], key: str, field: FieldInfo) -> FormField:
        wording = wording_of(model, key) or Wording(label=key, help="")
        annotation = field.rebuild_annotation()
        hints = Hints(**{name: getattr(wording, name) for name in Hints.model_fields})
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        return FormField(
            **dict(self._control(annotation, hints, wording.key)),
            **wording.model_dump(include={"label", "help", "shown", "by", "cases"}),
            key=key,
            required=field.is_required(),
            # One whose wording asks for a bare object is always in view, and is left out while it is empty.
            nullable=NoneType in _unwrapped(annotation)[0] and wording.control != "object",
            default=default and TypeAdapter(annotation).dump_python(default, mode="json", exclude_defaults=True),
        )

    def _control(self, annotation: Any, hints: Hints, key: Hints) -> Control:
        types, notes = _unwrapped(annotation)
        types = [each for each in types if each is not NoneType]
        first, origin = types[0], get_origin(types[0])
        control = Control(
            **dict(hints),
            least=_constraint(notes, "ge", "min_length"),
            most=_constraint(notes, "le", "max_length"),
            is_id=_constraint(notes, "pattern") == ID_PATTERN,
        )
        if origin in (tuple, Mapping):
            inner = Hints(control=hints.control, of=hints.of, suggest=hints.suggest, words=hints.words, none=hints.none)
            if origin is tuple:
                item = self._control(get_args(first)[0], inner, key)
                kind = {"text": "chips", "choice": "chips", "number": "numbers"}.get(item.control, "list")
                return control.but(control=kind, item=item)
            keys, values = get_args(first)
            keyed = self._control(keys, key.but(words=hints.words), key)
            return control.but(control="map", keyed=keyed, item=self._control(values, inner.but(words={}), key))
        if isinstance(first, type) and issubclass(first, BaseModel):
            if len(types) == 1:
                return control.but(control="object", shape=self.shape(first))
            tag = _constraint(notes, "discriminator")
            shapes = {get_args(each.model_fields[tag].annotation)[0]: self.shape(each) for each in types}
            return control.but(control="variant", tag=tag, shapes=shapes)
        if hints.control:
            return control
        if origin is Literal:
            values = [*(word for word in hints.words if word in get_args(first)), *get_args(first)]
            return control.but(control="choice", words={value: hints.words.get(value, value) for value in values})
        if len(types) > 1:
            raise TypeError(f"{annotation} needs a `control` in its wording")
        if hints.of:
            return control.but(control="choice")
        if get_args(Duration)[1] in notes:
            return control.but(control="duration")
        text = "prose" if (control.most or 0) > _LONGEST_LINE else "text"
        return control.but(control={str: text, int: "number", bool: "tick", Formula: "formula"}[first])
