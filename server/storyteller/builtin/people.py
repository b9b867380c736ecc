"""Someone whom a line may be aimed at, and the words that name them."""

from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from ....engine.rules.cast import Creature
from ..aiming import words
from .sorts import called, is_human
from .wording import stems

FILLER = frozenset({"the", "a", "an", "of"})
PRONOUNS = ({"he", "him", "his", "hes", "guy", "man"}, {"she", "her", "shes", "woman", "lady"}, {"it", "its", "thing"})


@dataclass(frozen=True)
class Person:
    name: str
    is_friend: bool = False
    about: str = ""  # their description, and what they fight with
    tags: tuple[str, ...] = ()
    is_hero: bool = False  # the one who speaks

    @staticmethod
    def of(name: str, creature: Creature | None, description: str = "", *, is_friend: bool = False) -> "Person":
        if creature is None:
            return Person(name, is_friend, description, ("humanoid",) * (not is_friend and is_human(name)))
        arms = ", ".join(action.name for action in creature.actions[:3])
        about = " ".join(filter(None, (description, creature.description, arms)))
        return Person(name, is_friend, about, (*creature.tags, *words(creature.name)))

    @cached_property
    def words(self) -> list[str]:
        return [] if self.is_hero else [word for word in words(self.name) if word not in FILLER]

    def sort_fit(self, word: str) -> float:
        """Whether the word is one for their sort. A tag says less than a name."""
        sort = called(word)
        return max(any(each in sort for each in self.words), 0.6 * any(each in sort for each in self.tags))


def singular(word: str) -> str:
    """Near enough to compare: “axemen”, “wolves”, “harpies”."""
    for ending, one in (("men", "man"), ("ves", "f"), ("ies", "y"), ("ie", "y"), ("ches", "ch"), ("s", "")):
        if word.endswith(ending):
            return word.removesuffix(ending) + one
    return word


def is_near(said: str, word: str) -> bool:
    """A typo, a nickname or a part: “captian”, “gobbo”, the “spear” of a spearman."""
    if min(len(said), len(word)) < 3 or not stems(said):
        return False
    inside = (
        word.startswith(said) or (len(said) > 3 and said.removesuffix("s") in word) or (len(word) > 3 and word in said)
    )
    nickname = said[:3] == word[:3] and said.endswith(("o", "y", "ie", "os", "ies"))
    return inside or nickname or (len(word) > 4 and OSA.distance(said, word) == 1)


def sex_in(text: str) -> int:
    said = {*words(text)}
    return bool(said & PRONOUNS[1]) - bool(said & PRONOUNS[0])
