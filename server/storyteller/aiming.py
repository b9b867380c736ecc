"""Reading from a line whom an ability is aimed at, and with which slot and size."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.rules.ability import Ability
from ..actions import Asking, Choice, Read, UseAction
from .moment import Moment

_FILLER = frozenset({"the", "a", "an", "of", "old", "her", "his", "their", "in", "with"})
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SLOT = re.compile(
    rf"\b(?:(?P<digit>\d)(?:st|nd|rd|th)?|(?P<word>{'|'.join(_ORDINALS)}))[ -](?:level|lvl|slot)\b"
    r"|\b(?:level|lvl|slot) (?P<after>\d)\b"
)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"['’]s\b|['’]", "", text.casefold()))


@dataclass(frozen=True)
class Named:
    sure: list[str]  # in the order in which the line names them
    either: list[str]  # those who share the only name that the line gives them
    plural: bool


def _places(moment: Moment, who: str, said: Sequence[str]) -> set[int]:
    """Where someone is named: by any word of their name, or by the whole of an alias."""
    adventure = moment.situation.adventure
    aliases = adventure.person[who].aliases if adventure and who in adventure.person else ()
    names = [[word] for word in words(moment.situation.state.actors[who].name) if word not in _FILLER]
    names += [[word for word in words(alias) if word != "the"] for alias in aliases]
    return {
        place
        for name in filter(None, names)
        for start in range(len(said))
        if " ".join(said[start : start + len(name)]) in (" ".join(name), " ".join(name) + "s")
        for place in range(start, start + len(name))
    }


def anonymous(moment: Moment, text: str) -> str:
    """With “them” for the name of anyone here, which would otherwise outweigh what is being done."""
    said, kept = words(text), list[str]()
    named = {place for person in moment.scene.people for place in _places(moment, person.id, said)}
    for place, word in enumerate(said):
        if place in named and kept[-1:] in (["the"], ["them"]):
            kept.pop()
        kept.append("them" if place in named else word)
    return " ".join(kept)


def people_named(moment: Moment, line: str) -> Named:
    said = words(line)
    matched = {p.id: places for p in moment.scene.people if (places := _places(moment, p.id, said))}
    known = {word for who in matched for word in words(moment.situation.state.actors[who].name)}
    plural = any(word.endswith("s") and word[:-1] in known for word in said)
    # "The tall guard" names the tall guard, and not the short one who matches only "guard".
    best = {
        who: places
        for who, places in matched.items()
        if not any(places < other for other in matched.values())
    }
    either = [who for who, places in best.items() if list(best.values()).count(places) > 1]
    sure = sorted((who for who in best if who not in either), key=lambda who: min(best[who]))
    return Named(sure, either, plural)


def aim(moment: Moment, action: UseAction, ability: Ability, line: str) -> Read:
    """The action with what the line says of it filled in, or a question if it could mean several people."""
    action = action.but(slot=action.slot or _slot(ability, line), scale=action.scale or _size(ability, line))
    if ability.aim == "self":
        return Read(actions=(action.but(targets=()),))
    named = people_named(moment, line)
    if named.either and not (named.plural or ability.aim == "area"):
        return _which(moment, action, named.either)
    targets = action.targets or (*named.sure, *named.either)
    if not action.targets and ability.aim == "ally" and {"me", "myself"}.intersection(words(line)):
        targets = (moment.hero, *targets) if ability.reach or not targets else targets
    if targets or ability.aim == "ally":
        return Read(actions=(action.but(targets=targets),))
    foes = [person.id for person in moment.scene.people if person.side == "foe" and not person.is_down]
    if len(foes) > 1 and ability.aim == "one":
        return _which(moment, action, foes)
    return Read(actions=(action.but(targets=tuple(foes)),))


def _which(moment: Moment, action: UseAction, candidates: Sequence[str]) -> Read:
    actors = moment.situation.state.actors
    choices = (Choice(label=actors[who].name, actions=(action.but(targets=(who,)),)) for who in candidates)
    return Read(asking=Asking(prompt="Which of them do you mean?", likely=tuple(choices)))


def _slot(ability: Ability, line: str) -> int | None:
    match = _SLOT.search(line.lower()) if ability.base_slot else None
    if match is None:
        return None
    return (
        _ORDINALS.index(match["word"]) + 1 if match["word"] else int(match["digit"] or match["after"]) or None
    )


def _size(ability: Ability, line: str) -> str | None:
    said = set(words(line))
    return next((size.id for size in ability.scale if set(words(size.name)) - _FILLER <= said), None)
