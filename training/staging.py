"""More lines for the written scenes, from patterns: who is spared, who is the other one, and when it is nobody."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus import HERE, Aiming

from rulebard.server.storyteller.aiming import words
from rulebard.server.storyteller.builtin.people import Person

PATTERNED, FURNISHED = 1500, 350
FURNITURE = (
    "barrels", "door", "rope", "chandelier", "ceiling", "window", "crates", "lantern", "bridge", "wall", "floor",
    "lock", "table", "curtains", "haystack", "cart", "chain", "lever", "bell", "roof", "pillar", "bookshelf", "altar",
    "gate", "ladder", "puddle", "fence", "tent", "campfire", "oil jar", "support beam", "sign", "eel baskets", "nets",
    "boat", "well", "rafters", "bushes", "sky", "ground", "mirror", "banner", "stairs", "brazier", "cage",
    "wagon wheel", "wine cask",
)  # fmt: skip


def patterned(scenes: Sequence[Aiming], chance: random.Random) -> Iterator[Aiming]:
    """A pattern is `aim | targets | text`, of foes `a`, `b` and `c`. “The other one” needs there to be two."""
    patterns = [line.split(" | ") for line in (HERE / "patterns.txt").read_text(encoding="utf-8").splitlines()]
    for aim, targets, text in chance.choices(patterns, k=PATTERNED):
        sizes = (2,) if targets == "b" else (3,) if "{c}" in text or targets == "rest" else (2, 3, 4)
        while len(_foes(scene := chance.choice(scenes))) not in sizes:
            pass
        foes = chance.sample(_foes(scene), len(_foes(scene)))
        meant = {"all": foes, "rest": foes[1:]}.get(targets) or [foes["abc".index(each)] for each in targets.split()]
        said = {key: _as_said(foe, foes, chance) for key, foe in zip("abc", foes, strict=False)}
        friend = next((each.name for each in scene.people if each.is_friend and not each.is_hero), "Sam")
        yield replace(scene, text=text.format(friend=friend, **said), aim=aim, targets=frozenset(e.name for e in meant))


def furnished(scenes: Sequence[Aiming], chance: random.Random) -> Iterator[Aiming]:
    """Lines with a thing in place of the foe whom they named."""
    found: list[Aiming] = []
    for scene in (each for each in scenes if each.aim == "one" and len(each.targets) == 1):
        name = "|".join(words(*scene.targets))
        text = re.sub(
            rf"\bthe(?: (?:{name}))+\b(?!['’])", f"the {chance.choice(FURNITURE)}", scene.text, flags=re.IGNORECASE
        )
        if text != scene.text and len(text) < 70:
            found.append(replace(scene, text=text, targets=frozenset()))
    yield from chance.sample(found, min(FURNISHED, len(found)))


def _foes(scene: Aiming) -> list[Person]:
    return [person for person in scene.people if not person.is_friend]


def _as_said(foe: Person, foes: Sequence[Person], chance: random.Random) -> str:
    own = [word for word in foe.words if not any(word in other.words for other in foes if other != foe)]
    return own[-1] if own and chance.random() < 0.7 else " ".join(foe.words)
