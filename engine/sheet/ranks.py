"""A rank anywhere in a skill tree, from those that someone has bought at one grain of it."""

from collections.abc import Callable, Mapping

from ..rules.system import System
from ..rulings import Modifier


def grain_of(system: System, ranks: Mapping[str, int]) -> int:
    """The depth at which the ranks of one tree are bought. So a creature's serve a table at any grain."""
    return max(map(system.forest.depth, ranks), default=0)


def rank_in(system: System, skill: str, ranks: Mapping[str, int], defaulted: Callable[[int], int]) -> Modifier:
    """With where it comes from. `ranks` are those above 0 in its tree."""
    forest, name = system.forest, system.check[skill].name
    above, grain = forest.above[skill], grain_of(system, ranks)
    found = [Modifier(source=name, value=ranks.get(skill, 0))]

    def of(other: str, how: str, value: int) -> None:
        found.append(Modifier(source=f"{name}, {how} {system.check[other].name}", value=value))

    if len(above) > grain:
        of(above[-1 - grain], "as", rank_in(system, above[-1 - grain], ranks, defaulted).value)
    elif len(above) < grain and (plain := forest.plain(skill)) != skill and skill not in ranks:
        of(plain, "as", rank_in(system, plain, ranks, defaulted).value)
    for other, rank in ranks.items():
        if other != skill and forest.above[other] == above and len(above) == grain:
            of(other, "by default from", defaulted(rank))
        elif skill not in ranks and (skill in forest.above[other] or other in above):
            of(other, "as", rank)
    return max(found, key=lambda each: each.value)
