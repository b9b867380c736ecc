"""Composed worlds, and their starter fight. Run it to print how that fight goes for each roll and rhythm."""

import sys
from collections import Counter
from itertools import product
from typing import get_args

from rulebard.engine import SecretDice
from rulebard.engine.commands import Begin, Decree
from rulebard.engine.field.party import Member, with_party
from rulebard.server.play.counsel.bouts import Bout, declared
from rulebard.server.studio.composer.choices import Choices, Roll
from rulebard.server.studio.composer.compose import compose
from rulebard.server.studio.editions import Edition
from support import Table

STYLES = list(product(get_args(Roll), ("initiative", "consequences", "pool")))
HUNTERS = {
    "name": "Red Vigil",
    "stats": [{"name": "Might"}, {"name": "Guile"}, {"name": "Nerve"}],
    "tracks": [{"name": "Blood Oath"}, {"name": "Blood Debt", "kind": "marked"}],
    "powers": "Rites",
    "pays": "Blood Oath",
}


def composed(**choices):
    return Edition(compose(Choices.model_validate(choices)))


class StarterFight(Bout):
    """From a fresh start, with no help from the scenes before. A hero uses their powers while they can pay."""

    def __init__(self, world, heroes, seed, weighed=None):
        table = Table(world)
        table.state = with_party(world, table.state, [Member(hero, hero, hero) for hero in heroes])
        table.do(Begin(who=heroes[0], adventure=world.adventures[0].id))
        effects = [{"kind": "scene", "scene": "floor"}, {"kind": "fight"}]
        super().__init__(world, table.state, SecretDice(str(seed).encode()), weighed)
        self.play(declared(heroes[0], Decree.model_validate({"on": heroes[0], "effects": effects})))

    def ideas(self, who):
        situation = self.situation
        if situation.system.fights.rhythm == "consequences":
            own = [*self._healing(situation, who), *self._blows(situation, who)]
            if own:
                yield own[0]
                return
        yield from super().ideas(who)


def tally(world, heroes, count):
    """Shares: of fights won, and of the heroes' health lost."""
    sums, weighed = Counter(), {}
    for seed in range(count):
        bout = StarterFight(world, heroes, seed, weighed)
        sums["won"] += bout.fight() == "won"
        sheets = [bout.situation.sheet(hero) for hero in heroes]
        sums["hurt"] += 1 - sum(each.read("hp") for each in sheets) / sum(each.read("max.hp") for each in sheets)
    return {key: sums[key] / count for key in ("won", "hurt")}


if __name__ == "__main__":
    count, size = (int(sys.argv[1]), int(sys.argv[2])) if sys.argv[1:] else (100, 12)
    print("| Roll | Fights | Brann | Sable | Ione | All three |\n" + "|---" * 6 + "|")
    for roll, fights in STYLES:
        world = composed(**HUNTERS, roll=roll, fights=fights, health={"size": size}).world
        shares = (tally(world, party, count) for party in (*((hero,) for hero in world.hero), tuple(world.hero)))
        print(f"| `{roll}` | {fights} |", *(f"{each['won']:.0%}, {each['hurt']:.0%} |" for each in shares), flush=True)
