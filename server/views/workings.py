"""The words that a working can be made of, and which of them a hero has."""

from ...engine.record import Record
from ...engine.sheet.access import lack_words, lacks
from ...engine.sheet.sheet import Sheet
from ..actions import UseAction
from .terms import ability_of


class WordView(Record):
    id: str
    name: str
    when: str
    needs: str | None  # the name of the access that they lack, or of what has taken it away


class AspectView(Record):
    id: str
    name: str
    when: str
    is_required: bool
    follows: bool  # left out, it is as low as the other words allow
    chosen: str | None  # None for one that follows
    words: tuple[WordView, ...]


def view_aspects(sheet: Sheet, action: UseAction | None = None) -> tuple[AspectView, ...]:
    weaving = sheet.system.powers.weaving
    if weaving is None:
        return ()
    ability = ability_of(sheet, action) if action else None
    chosen = dict(ability.words if ability else action.words if action else {})
    for aspect in (each for each in weaving.aspects if each.least is not None and ability):
        if weaving.settled({**chosen, aspect.id: ""})[aspect.id] == chosen[aspect.id]:
            del chosen[aspect.id]

    def needs(aspect: str, word: str) -> str | None:
        return next((lack.revoked_by or lack_words(sheet.world, lack) for lack in lacks(sheet, {aspect: word})), None)

    return tuple(
        AspectView(
            id=aspect.id,
            name=aspect.name,
            when=aspect.when,
            is_required=aspect.usual is None,
            follows=aspect.least is not None,
            chosen=chosen.get(aspect.id),
            words=tuple(
                WordView(id=w.id, name=w.name, when=w.when, needs=needs(aspect.id, w.id)) for w in aspect.words
            ),
        )
        for aspect in weaving.aspects
    )
