"""Drafts and inventions, as their makers and the host see them."""

import hashlib
from collections.abc import Mapping
from typing import Any, Literal

from ...engine.appraisal import Appraisal
from ...engine.growth.inventing import Opening
from ...engine.growth.knobs import Knob
from ...engine.growth.palette import as_json
from ...engine.record import Record
from ...engine.rules.invention import Draft
from ...engine.sentences import ability_sentence
from ...engine.sheet.situation import Situation


class OpeningView(Record):
    key: str
    kind: str
    level: int
    pick: str  # the name of the pick that it fills
    left: int
    priced: bool = False  # its level is the points that it takes


class DraftView(Record):
    """`status` is `blank` before there is a draft. One that `waits` has effects that only the host can allow."""

    hero: str
    hero_name: str
    openings: tuple[OpeningView, ...]
    opening: OpeningView | None = None
    name: str = ""
    wish: str = ""
    status: Literal["blank", "fair", "waits", "refused"] = "blank"
    problems: tuple[str, ...] = ()
    notice: str = ""
    by_model: bool = False
    price: int | None = None  # of a proposed primitive
    draft: dict[str, Any] | None = None  # to send back, with changes or to accept it
    sentence: str = ""
    appraisal: Appraisal | None = None
    knobs: tuple[Knob, ...] = ()
    starts: Mapping[str, str] = {}  # abilities that it could start from, the nearest first
    kept: "DraftNote | None" = None  # the one that the table holds for this hero


class DraftNote(Record):
    hero: str
    hero_name: str
    name: str
    in_scene: bool
    asks_host: bool
    asks_waiver: bool
    mark: str  # changes with the draft, so that the host allows only what they have read


class InventionView(Record):
    id: str
    name: str
    kind: str
    level: int
    description: str
    sentence: str
    owner: str
    maker: str
    shared: bool
    price: int | None = None
    definition: dict[str, Any]  # as a world's `abilities` would hold it


class InventionsView(Record):
    waiting: tuple[DraftView, ...]
    inventions: tuple[InventionView, ...]


def view_opening(opening: Opening) -> OpeningView:
    pool = opening.pool
    return OpeningView(
        key=opening.key,
        kind=opening.kind,
        level=opening.level,
        pick=pool.picks.name,
        left=max(pool.left, 0),
        priced=pool.picks.priced,
    )


def mark_of(draft: Draft) -> str:
    return hashlib.blake2b(draft.model_dump_json().encode(), digest_size=8).hexdigest()


def view_notes(situation: Situation) -> list[DraftNote]:
    actors = situation.state.actors
    return [
        DraftNote(
            hero=who,
            hero_name=actors[who].name,
            name=draft.ability.name,
            mark=mark_of(draft),
            **draft.model_dump(include={"in_scene", "asks_host", "asks_waiver"}, by_alias=False),
        )
        for who, draft in situation.state.drafts.items()
        if who in actors
    ]


def view_inventions(situation: Situation) -> tuple[InventionView, ...]:
    return tuple(
        InventionView(
            **each.ability.model_dump(include={"id", "name", "kind", "level", "description", "price"}),
            sentence=ability_sentence(situation.world, each.ability),
            owner=each.owner,
            maker=each.maker,
            shared=each.shared,
            definition=as_json(each.ability),
        )
        for each in situation.state.inventions
    )
