"""An evening of random play, in each shipped world."""

import pytest
from evening import SEEDS, Evening

from rulebard.server.views.remembered import Remembered

STEPS = 50


@pytest.fixture(autouse=True)
def what_is_remembered_is_true(monkeypatch):
    remembered = Remembered.__call__

    def checked(self, situation, who):
        found = remembered(self, situation, who)
        assert found == self._make(situation, who)
        return found

    monkeypatch.setattr(Remembered, "__call__", checked)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves", "swordweave", "fractal", "twelves"])
def test_no_fault_and_never_stuck(server, caplog, world, seed):
    evening = Evening(server, world, seed)
    evening.pick_a_fight()
    for _ in range(STEPS // 2 if world == "fractal" else STEPS):  # each of its moves is a turn, and so dearer
        evening.step()
    evening.move_on(evening.settled())
    assert [record.exc_text for record in caplog.records if record.levelname == "ERROR"] == []
    assert evening.fights, "the evening had no fight, and so tried too little"
