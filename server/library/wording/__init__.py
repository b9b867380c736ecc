"""What each field of each definition is called, and what it means. The Studio's forms and the schemas both say it.

There is a TOML file for each module of definitions, with a table for each class. A field is
`key = [label, help]` or `[label, help, {hints}]`, and `_` is the class's `Layout`. A class inherits its bases' fields.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, Field

from ....engine.record import Record


class Hints(Record):
    control: str = Field(default="", description="In place of the one that its type gives.")
    of: str = Field(default="", description="The lists of options that it must be from, with spaces between.")
    suggest: str = Field(default="", description="The same, where anything else can be typed too.")
    words: Mapping[str, str] = Field(default={}, description="For each fixed value, or for `on` and `off`.")
    none: str = Field(default="", description="What leaving it empty means.")
    add: str = Field(default="", description="What the button says that adds one.")
    wide: bool = False
    flat: bool = Field(default=False, description="Its fields stand among its holder's, with no heading.")
    repeats: bool = False
    ordered: bool = False
    aimed: bool = Field(default=False, description="A gate that can read a target.")


class Case(Record):
    label: str = ""
    help: str = ""
    of: str = ""


class Wording(Hints):
    label: str
    help: str
    shown: str = Field(
        default="",
        description="Tests joined by ` & `: `key`, `key=a,b` or `@options`, each perhaps after `!`. `$` is `either`.",
    )
    by: str = Field(default="", description="The key whose value picks among `cases`.")
    cases: Mapping[str, Case] = {}
    key: Hints = Field(default=Hints(), description="For the keys of a mapping.")


class Layout(Record):
    noun: str = ""
    help: str = ""
    first: str = Field(default="", description="The keys that are in view. If empty, all that are not in `folds`.")
    folds: Mapping[str, str] = {}
    rest: str = Field(default="More", description="The title of the fold that has all other keys.")
    folded: bool = Field(default=False, description="In a list, each starts as one line.")
    asks: str = Field(default="", description="The label of the choice among `either`.")
    either: Mapping[str, str] = Field(default={}, description="Keys of which only one is set, with a word for each.")
    offers: Mapping[str, str] = Field(default={}, description="Lists of options that its own fields add to.")


@cache
def table(name: str) -> dict[str, Any]:
    file = files(__name__) / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _tables(model: type[BaseModel]) -> Iterator[dict[str, Any]]:
    return (table(base.__module__.rpartition(".")[2]).get(base.__name__, {}) for base in model.__mro__)


def wording_of(model: type[BaseModel], key: str) -> Wording | None:
    """`key` is as a file has it."""
    for label, meaning, *more in (each[key] for each in _tables(model) if key in each):
        hints: dict[str, Any] = dict(*more)
        if isinstance(shared := hints.get("words"), str):
            hints["words"] = table("words")[shared]
        return Wording(label=label, help=meaning, **hints)
    return None


def layout_of(model: type[BaseModel]) -> Layout:
    return Layout(**{key: value for each in reversed([*_tables(model)]) for key, value in each.get("_", {}).items()})
