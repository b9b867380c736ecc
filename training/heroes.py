"""Makes up a hero to say a line: in a world that the lines were written for, or in one never seen."""

import random
from collections import Counter
from collections.abc import Sequence

from corpus import CLASS_SIZE, Line, texts_of

from rulebard.engine import World
from rulebard.server.storyteller.builtin.sense import Offer
from rulebard.server.storyteller.menu import ASKED_FOR

MOST_CHECKS = 20  # of a world with whole trees of them, which a hero sees only part of
STRANGE = 0.08  # the share of the powers in lines that are said in a world without them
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
        self.checks = [texts[f"check {e.id}"] for e in world.system.checks if e.when and e.kind in ("skill", "check")]


class Heroes:
    def __init__(self, worlds: Sequence[World], lines: Sequence[Line], chance: random.Random) -> None:
        self.catalogs, self.chance = [Catalog(world) for world in worlds], chance
        self.written = Counter(line.subject for line in lines if line.subject and not line.span)
        # Only those that the encoder was not tuned on, which it would favour.
        held_out = (line.subject for line in lines if line.kind == "knack" and not line.fold)
        self.knacks = list(dict.fromkeys(filter(None, held_out)))

    def offer(self, line: Line) -> tuple[Offer, bool]:
        """And whether the world is one never seen."""
        chance, power = self.chance, line.subject if line.kind != "check" else None
        homes = [each for each in self.catalogs if line.subject in each.lists or line.subject in each.checks]
        home = homes[0] if homes else self.catalogs[0] if chance.random() < 0.8 else chance.choice(self.catalogs[:2])
        is_unseen = chance.random() < (0.85 if line.kind == "knack" else STRANGE if line.kind == "power" else 0.25)
        if is_unseen:
            power = None if line.kind == "power" else power
            at = self.knacks.index(power) if power in self.knacks else chance.randrange(len(self.knacks))
            catalog, classmates = chance.sample(self.knacks, 45), self.knacks[at - at % CLASS_SIZE :][:CLASS_SIZE]
            own = [*classmates[chance.randrange(3) :], *catalog[: chance.randrange(4)]]
        else:
            catalog, callings = list(home.lists), [*filter(None, home.lists.values())] or [(None,)]
            calling = chance.choice((power and home.lists.get(power)) or chance.choice(callings))
            pool = [text for text, lists in home.lists.items() if calling is None or calling in lists]
            weights = [(self.written[text] + 2) ** 2 for text in pool]  # more was written of what is more played
            own = [*chance.choices(pool, weights, k=chance.randint(8, 16)), *home.everyones]
            # Inventions and gear, which no lines were written for, must be there when they are not meant too.
            own += chance.sample(self.knacks, chance.choice((0, 0, 1, 2, 3)))
            catalog += chance.sample(self.knacks, chance.choice((0, 5)))
        if line.span and chance.random() < STRANGE:  # a name from another game
            own, catalog, power = [e for e in own if e != power], [e for e in catalog if e != power], None
        own = [text for text in dict.fromkeys(own) if text != power] + [power] * bool(power and chance.random() < OWNED)
        mine = set(own)
        unowned = [text for text in dict.fromkeys((*catalog, power)) if text and text not in mine]
        checks = chance.sample(home.checks, min(len(home.checks), MOST_CHECKS))
        checks += [line.subject] * (line.subject in home.checks and line.subject not in checks)
        return Offer([text for text in own if text], unowned, checks), is_unseen
