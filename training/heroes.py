"""Makes up a hero to say a line: in a world that the lines were written for, or in one never seen."""

import random
from collections import Counter
from collections.abc import Sequence

from corpus import Line, texts_of

from rulebard.engine import World
from rulebard.server.storyteller.builtin.sense import Offer
from rulebard.server.storyteller.menu import ASKED_FOR

OWNED = 0.82  # the share of the powers in lines that the hero has


class Catalog:
    def __init__(self, world: World) -> None:
        texts, common = texts_of(world), world.system.powers.common
        usable = [
            each
            for each in world.abilities
            if each.use.mode != "passive" and each.learned != "granted" and each.trigger not in ASKED_FOR
        ]
        self.lists = {texts[f"power {each.id}"]: each.lists for each in usable}
        self.everyones = [texts[f"power {each.id}"] for each in usable if each.id in common]
        self.checks = [text for key, text in texts.items() if key.startswith("check")]


class Heroes:
    def __init__(self, worlds: Sequence[World], lines: Sequence[Line], chance: random.Random) -> None:
        self.catalogs, self.chance = [Catalog(world) for world in worlds], chance
        self.written = Counter(line.subject for line in lines if line.subject and not line.span)
        self.knacks = list(dict.fromkeys(line.subject for line in lines if line.kind == "knack" and line.subject))

    def offer(self, line: Line) -> tuple[Offer, bool]:
        """And whether the world is one never seen."""
        chance, power = self.chance, line.subject if line.kind != "check" else None
        homes = [each for each in self.catalogs if line.subject in (*each.lists, *each.checks)]
        home = homes[0] if homes else self.catalogs[0] if chance.random() < 0.8 else chance.choice(self.catalogs)
        is_unseen = chance.random() < (0.85 if power in self.knacks else 0.25)
        if is_unseen:
            catalog = [*chance.sample(self.knacks, 40), *chance.sample(list(home.lists), 15)]
            own = chance.sample(catalog, chance.randint(6, 12))
        else:
            calling = chance.choice(
                (power and home.lists.get(power)) or chance.choice([*filter(None, home.lists.values())])
            )
            pool, catalog = [text for text, lists in home.lists.items() if calling in lists], list(home.lists)
            weights = [(self.written[text] + 2) ** 2 for text in pool]  # more was written of what is more played
            own = [*chance.choices(pool, weights, k=chance.randint(8, 16)), *home.everyones]
        own = [text for text in dict.fromkeys(own) if text != power] + [power] * bool(power and chance.random() < OWNED)
        mine = set(own)
        unowned = [text for text in dict.fromkeys((*catalog, power)) if text and text not in mine]
        return Offer([text for text in own if text], unowned, home.checks), is_unseen
