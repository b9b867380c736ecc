"""An evening of random play, in each shipped world."""

import pytest
from evening import SEEDS, Evening

STEPS = 50


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves", "swordweave", "fractal"])
def test_no_fault_and_never_stuck(server, caplog, world, seed):
    evening = Evening(server, world, seed)
    evening.pick_a_fight()
    for _ in range(STEPS // 2 if world == "fractal" else STEPS):  # each of its moves is a turn, and so dearer
        evening.step()
    evening.move_on(evening.settled())
    assert [record.exc_text for record in caplog.records if record.levelname == "ERROR"] == []
    assert evening.fights, "the evening had no fight, and so tried too little"
