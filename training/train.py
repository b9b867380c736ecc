"""Rebuilds what the built-in judge has learned, from the lines and scenes here. It never reads `cases/`."""

import argparse
import random
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from aiming import fit_aiming
from corpus import HERE, Line, read_lines, texts_of
from fitting import common_words, described, draw, fit_rarity, net
from heroes import Heroes
from lessons import fit_phrasing
from rounds import Rounds, table_lines
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rulebard.engine import World
from rulebard.server.library import load_world
from rulebard.server.storyteller.builtin import learned
from rulebard.server.storyteller.builtin.encoder import Encoder, Vector
from rulebard.server.storyteller.builtin.learned import Learned, Lens, Net, Portrait
from rulebard.server.storyteller.builtin.likeness import COLUMNS, Text
from rulebard.server.storyteller.builtin.pointer import Pointer
from rulebard.server.storyteller.builtin.sense import SENSES, Evidence, Naming, Offer, Senses
from rulebard.server.storyteller.builtin.tuned import Tuning

WORLDS = ("classic-d20", "forged")  # Moves is left out, to show how it does in a world that it has never seen
# How many heroes each held-out line is said by, which makes the kinds about as common as they are in play.
HEROES = {"power": 7, "knack": 9, "attack": 8, "check": 6, "musing": 8, "cheat": 8}
STEPS = ("tuning", "weighing", "aiming")
Trial = tuple[Line, Senses, Offer, Naming]


def portraits(encoder: Encoder, lens: Lens, worlds: Sequence[World], lines: Sequence[Line]) -> Mapping[str, Portrait]:
    """Also of what has no lines, so that a first turn does not wait for the whole catalog to be embedded."""
    groups, passive = described(lines), {a.when for world in worlds for a in world.abilities if a.use.mode == "passive"}
    texts: list[Text] = [text for world in worlds for text in texts_of(world).values() if text.when not in passive]
    texts.sort(key=lambda text: text in groups)
    return {text.key: draw(encoder, lens, text, groups.get(text, ())) for text in texts}


def trials(lines: Sequence[Line], heroes: Heroes, seen: Senses, unseen: Senses) -> Iterator[Trial]:
    for line in (line for line in lines if line.subject or not line.span):
        for _ in range(HEROES.get(line.kind, 5)):
            offer, is_unseen = heroes.offer(line)
            yield line, unseen if is_unseen else seen, offer, seen.naming(line.text, offer)


def fit_blend(tried: Sequence[Trial]) -> Vector:
    """So that the thing which a line describes scores above each of its rivals."""
    gaps: list[Vector] = []
    for line, senses, offer, naming in tried:
        among = offer.checks if line.kind == "check" else [*offer.own, *offer.unowned[::25]]
        if line.subject in among and not line.span:
            rivals = [text for text in among if text != line.subject]
            right, *others = senses.likeness.figures(line.text, naming.vector, [line.subject, *rivals])
            gaps += (right - other for other in others)
    table, labels = np.vstack([gaps, np.negative(gaps)]), [1] * len(gaps) + [0] * len(gaps)
    return LogisticRegression(C=100, fit_intercept=False).fit(table, labels).coef_[0].astype(np.float32)


def sense_of(line: Line, offer: Offer, naming: Naming, evidence: Evidence) -> str:
    if line.kind in ("use", "power", "knack") and line.subject:
        if naming.mention and naming.mention.name == line.subject.name:
            return "named"
        return "unowned" if line.subject not in offer.own else "own" if evidence.own[0] == line.subject else "unsure"
    return {"wild": "unowned", "check": "check", "attack": "attack"}.get(line.kind, "none")


def weigh_up(encoder: Encoder, worlds: Sequence[World], lines: Sequence[Line], tuning: Tuning, lens: Lens) -> Learned:
    """The last step learns how sure the rest is of lines that are new to it: those of the first fold."""
    drawn = portraits(encoder, lens, worlds, [each for each in lines if each.fold])
    rarity, blank = fit_rarity([each for each in drawn.values() if each.from_lines]), np.zeros(COLUMNS, np.float32)
    no_net, common = Net(blank, blank, blank, blank), common_words(lines)
    table = [each for deal in range(2) for each in table_lines(worlds, deal)]
    phrasing = fit_phrasing([*(each for each in lines if each.fold), *table], common)
    model = Learned(common, rarity, drawn, lens, blank, tuning, phrasing, no_net, Pointer({}), blank)
    seen, unseen = Senses(encoder, model), Senses(encoder, replace(model, portraits={}))
    held_out, heroes = [each for each in lines if not each.fold], Heroes(worlds, lines, random.Random(2))
    tried = list(trials(held_out, heroes, seen, unseen))
    model.blend[:] = fit_blend(tried)
    found = [senses.evidence(line.text, offer, naming) for line, senses, offer, naming in tried]
    labels = [sense_of(line, offer, naming, each) for (line, _, offer, naming), each in zip(tried, found, strict=True)]
    sense = net(np.array([each.figures for each in found]), [SENSES.index(each) for each in labels], alpha=0.3)
    drawn = portraits(encoder, lens, worlds, lines)
    return replace(model, portraits=drawn, phrasing=fit_phrasing([*lines, *table], common), sense=sense)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    parser.add_argument("start", nargs="?", choices=STEPS, default=STEPS[0], help="keep what the steps before it made")
    steps = STEPS[STEPS.index(parser.parse_args().start) :]
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
    encoder = Encoder()
    if encoder.load() is None:
        raise SystemExit(f"The encoder is needed, but {encoder.trouble}.")
    encoder.embed = cache(encoder.embed)
    worlds = [load_world(HERE.parent / "worlds" / name) for name in WORLDS]
    lines = list(read_lines(worlds, random.Random(0)))
    if "tuning" in steps:
        rounds = Rounds(encoder, worlds)
        model = weigh_up(encoder, worlds, lines, rounds.second(rounds.first()), rounds.lens)
    else:
        model = learned.learned()
        model = weigh_up(encoder, worlds, lines, model.tuning, model.lens) if "weighing" in steps else model
    pointer, counting = fit_aiming(encoder, worlds[0], model.common)
    model = replace(model, pointer=pointer, counting=counting)
    model.save(Path(learned.__file__).with_name(learned.FILE))


if __name__ == "__main__":
    main()
