"""Finding the notes that bear on a line: by their meaning, and by the rare words and names that they share."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from ..builtin.encoder import Vector, dots
from .notes import Note, subject, words_in

_POOL = 200
_SAMENESS = 0.5
_NAMED = 0.3  # what it adds to a note's score that the line names it, if it names no other
_SHARED_WORD = 0.1  # and that they share a word which no other note has


class Index:
    """Notes are only added and struck out, so that keeping it current costs the same however many it holds."""

    def __init__(self) -> None:
        self.notes: dict[int, Note] = {}  # those that stand, by their numbers
        self._numbers: list[int] = []  # by place
        self._places: dict[int, int] = {}
        self._vectors: Vector = np.zeros((64, 0), np.float32)
        self._sum: Vector = np.zeros(0, np.float32)  # of those that stand
        self._stands = np.zeros(64, np.bool_)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, defaultdict[frozenset[str], set[int]]] = defaultdict(lambda: defaultdict(set))

    def put(self, number: int, note: Note, vector: Vector | None, keys: Sequence[str] = ()) -> None:
        self.strike(number)
        place = self._places.setdefault(number, len(self._numbers))
        if place == len(self._numbers):
            self._numbers.append(number)
        if place == len(self._stands):
            self._stands = np.pad(self._stands, (0, place))
            self._vectors = np.pad(self._vectors, ((0, place), (0, 0)))
        if vector is not None and not self._vectors.shape[1]:
            self._vectors = np.zeros((len(self._stands), len(vector)), np.float32)
            self._sum = np.zeros(len(vector), np.float32)
        self.notes[number], self._stands[place], self._vectors[place] = note, True, 0 if vector is None else vector
        self._sum += self._vectors[place]
        for places in self._lists_of(note, keys):
            places.add(place)

    def strike(self, number: int) -> None:
        if (note := self.notes.pop(number, None)) is not None:
            self._stands[self._places[number]] = False
            self._sum -= self._vectors[self._places[number]]
            for places in self._lists_of(note, ()):
                places.discard(self._places[number])

    def search(self, text: str, vector: Vector | None, most: int, least: float) -> list[Note]:
        """The best first, of those whose score reaches `least`. A score is a cosine, and more for shared words."""
        count, words = len(self._numbers), words_in(text)
        scores = np.zeros(count, np.float32)
        if vector is not None and self._vectors.shape[1]:
            scores += dots(self._vectors[:count], vector)
        # With no encoder, a shared word has to be enough by itself.
        weight = _SHARED_WORD if vector is not None else 2 * least
        named = np.zeros(count, np.float32)
        for word in words:
            if places := self._by_word.get(word):
                scores[list(places)] += weight * self._rarity(len(places))
        for places in self._named(words):
            named[list(places)] = np.maximum(named[list(places)], _NAMED * self._rarity(len(places)))
        scores = np.where(self._stands[:count], scores + named, -1)
        pool = np.argpartition(-scores, _POOL)[:_POOL] if count > _POOL else np.arange(count)
        pool = np.sort(pool[scores[pool] >= least])[::-1]  # of equals, the newest
        return [self.notes[self._numbers[place]] for place in self._varied(pool, scores[pool], most)]

    def named_in(self, text: str, most: int) -> list[Note]:
        """The latest notes on whomever and whatever a text names: one on each, before a second on any."""
        latest = sorted((heapq.nlargest(most, places) for places in self._named(words_in(text))), reverse=True)
        places = dict.fromkeys(place for row in zip_longest(*latest) for place in row if place is not None)
        return [self.notes[self._numbers[place]] for place in places][:most]

    def restated_by(self, note: Note) -> int | None:
        """The number of the one note on this topic whose person has a longer or a shorter form of this one's name."""
        name, topic = words_in(note.about), subject(note.topic)
        places = {place for word in name for place in self._by_word.get(word, ())}
        others = {number: self.notes[number] for number in map(self._numbers.__getitem__, places)}
        called = {number: words_in(other.about) for number, other in others.items() if other.kind != "event"}
        alike = {number: others[number] for number, its in called.items() if its and (name <= its or its <= name)}
        same = [number for number, other in alike.items() if subject(other.topic) == topic and other.kind != "place"]
        is_a_person = note.kind != "place" and any(each.kind == "person" for each in (note, *alike.values()))
        return same[0] if is_a_person and topic and len(same) == 1 else None

    def _varied(self, pool: NDArray[np.intp], scores: Vector, most: int) -> Iterator[int]:
        """Fifty notes about monks would bury the one about the abbot, so each counts against those that are like it."""
        vectors = self._vectors[pool]
        # A note that resembles all the others would otherwise turn up for every line.
        left = scores - _SAMENESS * (vectors @ self._sum) / (len(self.notes) + 20)
        likeness = np.zeros(len(pool), np.float32)
        for _ in range(min(most, len(pool))):
            best = int(np.argmax(left - _SAMENESS * likeness))
            yield int(pool[best])
            left[best], likeness = -np.inf, np.maximum(likeness, vectors @ vectors[best])

    def _named(self, words: frozenset[str]) -> Iterator[set[int]]:
        for word in words & self._by_name.keys():
            yield from (places for name, places in self._by_name[word].items() if places and name <= words)

    def _rarity(self, among: int) -> float:
        """1 for what a single note has, and near 0 for what they all have."""
        return 1 - math.log(among) / math.log(len(self.notes) + 20)

    def _lists_of(self, note: Note, keys: Sequence[str]) -> Iterable[set[int]]:
        yield from (self._by_word[word] for word in words_in(f"{note.about} {note.topic} {note.text}"))
        if note.kind != "event":
            # “Hesper” names Hesper Crake.
            parts = re.findall(r"\b[A-Z]\w{2,}", note.about) if note.kind == "person" else ()
            for name in filter(None, map(words_in, (note.about, *parts, *keys))):
                yield self._by_name[min(name)][name]
