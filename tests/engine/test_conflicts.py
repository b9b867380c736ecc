"""What must hold of a pool's conflicts, whatever anyone does in them."""

from random import Random

import pytest

from rulebard.engine import Declaration, Deed, SecretDice, State, declare, play_on
from rulebard.engine.audit import audit
from rulebard.engine.commands import Answer, Contend, Drop
from rulebard.engine.rules.conflicts import Setup
from rulebard.engine.sheet.situation import Situation
from rulebard.server.actions import commands_for
from rulebard.server.views import view_scene
from support import Table, changed, shipped

BLADE, CUTPURSE = {"creature": "hired_blade"}, {"creature": "cutpurse"}


@pytest.mark.parametrize(
    "setup",
    [
        Setup(form="duel", foes=("x", "y")),
        Setup(form="duel", arena="social", foes=("x",)),
        Setup(form="turns"),
        Setup(form="event", goal=9, rolls=3),
        Setup(form="solo", foes=("z",), rolls=2),
    ],
    ids=lambda setup: setup.form,
)
def test_every_button_works_and_somebody_always_has_the_move(setup):
    world, random, dice = shipped("fractal"), Random(1), SecretDice(b"conflicts")
    state = Table(world, a="tam", b="bryn", x=BLADE, y=CUTPURSE, z={"creature": "guild_master"}).state
    command = Contend(who="a", setup=setup, party=("b",), waived=True)
    for _ in range(40):
        played = play_on(
            world, declare(state, [Declaration(who=command.who, deeds=(Deed(command=command, title=""),))]), dice
        )
        while played.state.pending:
            played = play_on(world, played.state, dice, Answer(who=played.state.pending[0].who))
        assert [each.refusal for each in played.rulings if each.refusal] == [], command
        state = State.model_validate_json(played.state.model_dump_json())
        assert state == played.state
        situation = Situation(world, state)
        assert all(0 <= situation.sheet(who).read("ap") <= situation.sheet(who).read("max.ap") for who in state.actors)
        if not state.conflicts:
            return
        who = random.choice(state.conflicts[0].contest.waiting)
        scene = view_scene(situation, who)
        options = [
            each for each in (*scene.options, *scene.invocations[:1], *scene.openings[:1]) if each.kind != "retreat"
        ]
        ((_, command),) = commands_for([random.choice(options).action], who)


def test_no_view_of_a_scene_says_what_a_drop_is():
    def views(attack):
        table = Table(shipped("fractal"), a="tam", b="bryn")
        table.do(Contend(who="a", setup=Setup(form="duel", foes=("b",)), waived=True))
        rulings = table.do(Drop(who="a", attack=attack))
        return rulings, [view_scene(table.situation, who, secrets=True) for who in ("a", "b", None)]

    assert views(True) == views(False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"check": "cutt"}, "there is no check “cutt”"),
        ({"tools": ["tail"]}, "there is no tool “tail”"),
        ({"steals": True}, "only a reactive action can steal"),
        ({"onHit": [{"kind": "condition", "condition": "wounded", "amount": "@margn"}]}, "did you mean “@margin”"),
    ],
)
def test_a_wrong_action_is_named(change, cause):
    world = changed(
        shipped("fractal"), lambda w: w["system"]["fights"]["pool"]["arenas"][0]["actions"][0].update(change)
    )
    assert cause in audit(world)[0].cause
