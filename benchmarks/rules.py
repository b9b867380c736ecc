"""The engine alone: loading a world, a roll and an ability."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from measuring import Row, median_seconds, spelt

from rulebard.engine import Ruled, SecretDice, State, World, build_actor, commands, rule
from rulebard.engine.formula import Formula
from rulebard.engine.rules.cast import Character
from rulebard.server.library import Shelf
from rulebard.server.settings import Settings

DICE = SecretDice(b"benchmark")
LOAD = """
import sys, time
from rulebard.server.library import Shelf
from rulebard.server.settings import Settings
shelf, start = Shelf(Settings().worlds_folder), time.perf_counter()
getattr(shelf, sys.argv[1])(sys.argv[2])
print(time.perf_counter() - start)
"""
# The d20 package needs an old Lark under the new one's name, so it has a folder and a process of its own.
PEER_FOLDER = Path(sys.prefix) / "d20"
PEER = """
import statistics, sys, timeit
sys.path.insert(0, sys.argv[1])
import d20
print(statistics.median(timeit.repeat(lambda: d20.roll(sys.argv[2]), number=2000, repeat=21)) / 2000)
"""


def a_load(world: str, how: str) -> float:
    """Each time in a new process, so that no formula is already parsed."""
    runs = (subprocess.check_output([sys.executable, "-c", LOAD, how, world]) for _ in range(7))
    return statistics.median(map(float, runs))


def a_roll(text: str) -> float:
    rolls = count()
    return median_seconds(lambda: Formula.of(text).roll(lambda _: 0, DICE.at("hero", "free", next(rolls))), 2000)


def an_ability(world: World, ability: str, foes: int) -> float:
    wizard = Character.model_validate({"class": "wizard", "level": 5, "knows": [ability]})
    ogres = [f"ogre_{number}" for number in range(foes)]
    actors = {name: build_actor(world, name, name, "foe", Character(creature="ogre")) for name in ogres}
    state = State(actors={**actors, "hero": build_actor(world, "hero", "Hero", "party", wizard)})
    command = commands.Use(who="hero", ability=ability, targets=tuple(ogres))
    assert isinstance(rule(world, state, command, DICE), Ruled)
    return median_seconds(lambda: rule(world, state, command, DICE), 100)


def rows() -> Iterator[Row]:
    world = Shelf(Settings().worlds_folder).world("classic-d20")
    yield Row("Load `classic-d20` from its files, in a new process", spelt(a_load("classic-d20", "world")))
    yield Row("The same with the audit that a world of your own gets", spelt(a_load("classic-d20", "find")))
    for text in ("1d20+5", "8d6"):
        own, peer = a_roll(text), float(subprocess.check_output([sys.executable, "-c", PEER, PEER_FOLDER, text]))
        reached = f"{spelt(own)}, {peer / own:.1f} times as fast as the `d20` package"
        yield Row(f"Roll `{text}`, with every die recorded", reached, "2 times")
    yield Row("Fire Bolt on one foe, in the engine", spelt(an_ability(world, "fire_bolt", 1)))
    yield Row("Fireball on six foes, in the engine", spelt(an_ability(world, "fireball", 6)), "1 ms")
