"""How like a line is to an ability or a check: in meaning, and in the words that they share."""

import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .encoder import Encoder, Vector, dots
from .learned import Learned, Portrait
from .wording import stems

RAREST = 7.0
COLUMNS = 11
KINSHIP = 12  # how sharply the likest of the kin outweigh the rest


class Text(NamedTuple):
    """All that a world says of a thing, and all that the judge needs."""

    name: str
    when: str
    description: str = ""

    @property
    def key(self) -> str:
        return hashlib.blake2b(self.when.encode(), digest_size=6).hexdigest()

    def embedding(self, encoder: Encoder) -> Vector:
        rest = encoder.embed(self.name) + encoder.embed(self.description or self.when)
        return np.add(encoder.embed(self.when), rest / 2, dtype=np.float32)

    def counts(self) -> Counter[str]:
        return Counter(
            (*stems(self.name), *stems(self.name), *stems(self.when), *stems(self.when), *stems(self.description))
        )


def unit(vector: ArrayLike) -> Vector:
    whole = np.asarray(vector, np.float32)
    return whole / np.float32(np.linalg.norm(whole) or 1)


class Likeness:
    def __init__(self, encoder: Encoder, model: Learned) -> None:
        self.encoder, self.model = encoder, model
        self._drawn = lru_cache(maxsize=8192)(self._draw)

    def figures(self, line: str, views: Vector, texts: Sequence[Text]) -> Vector:
        """A row for each text. Those that lines were written for have columns of their own, as they match closer."""
        if not texts:
            return np.zeros((0, COLUMNS), np.float32)
        portraits, among_kin, counts = zip(*map(self._drawn, texts), strict=True)
        vectors = np.array([each.vector for each in portraits])
        said = self._weighed(dict.fromkeys(stems(line), 1))
        shared = [sum(said[stem] * own[stem] for stem in said if stem in own) for own in counts]
        known = np.array([each.from_lines for each in portraits])
        table = np.vstack([*(dots(vectors, view) for view in views), dots(np.array(among_kin), views[0]), shared])
        return np.vstack([table * known, table * ~known, known]).T.astype(np.float32)

    def views(self, line: str, tuned: Vector) -> Vector:
        """Through the lens: the line as the tuned encoder has it, as the plain one has it, and among its kin."""
        lens = self.model.lens
        own, plain = (
            unit(dots(lens.matrix.T, each - lens.line_centre)) for each in (unit(tuned), self.encoder.embed(line))
        )
        return np.array([own, plain, self.among_kin(own + plain)])

    def among_kin(self, vector: Vector) -> Vector:
        """A mean of the things that it is most like. Their many lines say what one `when` leaves out."""
        return unit(dots(self.model.kin.T, np.exp(KINSHIP * dots(self.model.kin, unit(vector)))))

    def from_text(self, text: Text) -> Portrait:
        lens = self.model.lens
        return Portrait(unit((text.embedding(self.encoder) - lens.text_centre) @ lens.matrix), text.counts(), False)

    def _draw(self, text: Text) -> tuple[Portrait, Vector, dict[str, float]]:
        portrait = self.model.portraits.get(text.key) or self.from_text(text)
        return portrait, self.among_kin(portrait.vector), self._weighed(portrait.counts)

    def _weighed(self, counts: Mapping[str, int]) -> dict[str, float]:
        weights = {stem: (1 + math.log(n)) * self.model.rarity.get(stem, RAREST) for stem, n in counts.items()}
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}
