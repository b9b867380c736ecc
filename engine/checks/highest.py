"""A pool of dice, of which the highest counts."""

from collections import Counter

from ..formula import Draw, Thrown
from ..rules.checking import HighestRoll
from ..rulings import Refused
from .throw import Throw

MAX_POOL = 100
FUMBLED = {"natural": 0, "total": 0, "matches": 0, "dice.fumbled": 1}


def written(roll: HighestRoll, pool: int) -> str:
    if pool > 0:
        return f"{pool}d{roll.sides}"
    if not thrown_for(roll, pool):
        return "fewer than no dice"
    return f"half of 1d{roll.sides}" if roll.empty == "half" else f"the lowest of {roll.with_none}d{roll.sides}"


def thrown_for(roll: HighestRoll, pool: int) -> int:
    """How many dice a pool of that size puts on the table."""
    if pool > MAX_POOL:
        raise Refused("over_limit", f"a pool can hold at most {MAX_POOL} dice")
    if pool < 0 and roll.below_empty == "fumble":
        return 0
    return pool if pool > 0 else 1 if roll.empty == "half" else roll.with_none


def reading(roll: HighestRoll, pool: int, face: int, matches: int, ones: int) -> dict[str, int]:
    """What the bands read, when `matches` dice show the `face` that counts. Of an empty pool, only that one counts."""
    tops = matches * (face == roll.sides)
    counts = {"dice.count": max(pool, 1), "dice.ones": ones, "dice.tops": tops}
    if roll.fumble is not None and roll.fumble.value(counts.__getitem__):
        return counts | FUMBLED
    natural = face // 2 if pool <= 0 and roll.empty == "half" else face
    return counts | {"natural": natural, "total": natural + roll.per_top * max(tops - 1, 0), "matches": matches}


def sets_of(alike: int) -> tuple[int, int]:
    """The doubles and triples among dice that show one face. No die is in two, and triples are made first."""
    return alike % 3 // 2, alike // 3


def throw(roll: HighestRoll, pool: int, draw: Draw, reroll: int = 0) -> Throw:
    """A die that shows `reroll` or less is thrown once more."""
    first = [draw(roll.sides) for _ in range(thrown_for(roll, pool))]
    if not first:
        return Throw([], FUMBLED)
    faces = tuple(draw(roll.sides) if face <= reroll else face for face in first)
    face = max(faces) if pool > 0 else min(faces)
    kept = [place for place, each in enumerate(faces) if each == face][: max(pool, 1)]
    counted = sorted(faces, reverse=True) if pool > 0 else [face]
    names = reading(roll, pool, face, len(kept), counted.count(1))
    if roll.sets:
        doubles, triples = map(sum, zip(*map(sets_of, Counter(counted).values()), strict=True))
        names |= {"dice.doubles": doubles, "dice.triples": triples}
    fumbled = "dice.fumbled" in names
    dropped = (place for place, each in enumerate(faces) if (each != 1 if fumbled else place not in kept))
    spare = counted[1:] if roll.ties == "next_die" and not fumbled else ()
    return Throw(
        [Thrown(roll.sides, faces, tuple(dropped))], names, tuple(spare), tuple(n for n in first if n <= reroll)
    )
