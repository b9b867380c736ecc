"""A pool of dice, of which the highest counts."""

from ..formula import Draw, Thrown
from ..rules.checking import HighestRoll
from ..rulings import Refused
from .throw import Throw

MAX_POOL = 100


def written(roll: HighestRoll, pool: int) -> str:
    return f"{pool}d{roll.sides}" if pool > 0 else f"the lowest of {roll.with_none}d{roll.sides}"


def throw(roll: HighestRoll, pool: int, draw: Draw) -> Throw:
    if pool > MAX_POOL:
        raise Refused("over_limit", f"a pool can hold at most {MAX_POOL} dice")
    faces = tuple(draw(roll.sides) for _ in range(pool if pool > 0 else roll.with_none))
    total = max(faces) if pool > 0 else min(faces)
    kept = [place for place, face in enumerate(faces) if face == total][: max(pool, 1)]
    dice = Thrown(roll.sides, faces, tuple(place for place in range(len(faces)) if place not in kept))
    return Throw([dice], {"natural": total, "total": total, "matches": len(kept)})
