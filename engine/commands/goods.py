"""What a hero wears, buys and gives."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from ..record import Record

Basket = Annotated[Mapping[str, Annotated[int, Field(ge=1, le=1000)]], Field(max_length=40)]


class Equip(Record):
    do: Literal["equip"] = "equip"
    who: str
    gear: str
    on: bool = True  # where slots are counted, one of them at a time


class Trade(Record):
    """At catalog prices. What is sold goes towards what is bought."""

    do: Literal["trade"] = "trade"
    who: str
    buys: Basket = Field(default={})
    sells: Basket = Field(default={})


class Hand(Record):
    """Give things or money to another hero, or with no `to`, leave them behind."""

    do: Literal["hand"] = "hand"
    who: str
    to: str | None = None
    gear: Basket = Field(default={})
    money: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0
