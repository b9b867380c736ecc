"""Rebuilds what the built-in judge has learned, from the lines and scenes here. It never reads `cases/`."""

import argparse
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from aiming import fit_aiming
from corpus import HERE, read_lines
from fitting import common_words, described, fit_lens
from lessons import tune_listener, tune_reading
from sklearn.exceptions import ConvergenceWarning
from weighing import weigh_up

from rulebard.server.library import load_world
from rulebard.server.storyteller.builtin import learned
from rulebard.server.storyteller.builtin.encoder import Encoder

# Moves is left out, to show how it does in a world that it has never seen.
WORLDS = ("classic-d20", "forged", "twelves", "swordweave", "fractal")
PARTS = ("reading", "weighing", "aiming")
FOLDER = Path(learned.__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="rebuild only this. `reading` includes `weighing`")
    part = parser.parse_args().part
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
    encoder = Encoder()
    if encoder.load() is None:
        raise SystemExit(f"The encoder is needed, but {encoder.trouble}.")
    encoder.embed = cache(encoder.embed)
    worlds = [load_world(HERE.parent / "worlds" / name) for name in WORLDS]
    lines = list(read_lines(worlds))
    common = common_words(lines)
    if part == "weighing":
        kept = learned.learned()
        weigh_up(encoder, worlds, (kept.tuning, kept.listening), kept.lens, common).save(FOLDER / learned.READING)
    if part in (None, "reading"):
        lens = fit_lens(encoder, described([each for each in lines if each.fold]))
        tunings = tune_reading(encoder, worlds, lens, common), tune_listener(worlds, common)
        weigh_up(encoder, worlds, tunings, lens, common).save(FOLDER / learned.READING)
    if part in (None, "aiming"):
        pointer = fit_aiming(encoder, worlds[0], common)
        weights = {"counting": pointer.counting, **pointer.weights}
        np.savez_compressed(FOLDER / learned.AIMING, **{key: each.astype(np.float16) for key, each in weights.items()})


if __name__ == "__main__":
    main()
