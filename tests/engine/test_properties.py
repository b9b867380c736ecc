"""What must hold after any commands at all. Undo through the store has its own, in tests/server."""

from hypothesis import given
from hypothesis import strategies as st

from rulebard.engine import Refusal, SecretDice, State, commands, rule
from rulebard.engine.rulings import Roll, TrackMoved
from rulebard.engine.sheet.situation import Situation
from support import Table, classic, oath

DICE = SecretDice(b"properties")
EVERYTHING = [ability.id for ability in classic().abilities]
TABLES = [
    Table(
        classic(),
        a={"class": "wizard", "level": 9, "knows": EVERYTHING, "tracks": {"slot_1": 1, "slot_2": 1, "slot_3": 1}},
        b="cleric",
        c={"creature": "troll"},
    ),
    Table(oath(), a={"knows": list(oath().ability)}, b="sworn", c={}),
]


def commands_at(table):
    system, who = table.world.system, st.sampled_from("aabc")
    usable = [*table.world.ability, "mace", "potion_of_healing", None]
    targets = st.lists(st.sampled_from(["a", "b", "c", "c", "typical"]), max_size=3).map(tuple)
    use = st.builds(
        commands.Use,
        who=who,
        ability=st.sampled_from(usable),
        targets=targets,
        slot=st.sampled_from([None] * 6 + [1, 3, 9]),
        scale=st.sampled_from([None] * 6 + ["flood", "crowd"]),
        by_hand=st.sampled_from([False] * 7 + [True]),
    )
    other = st.one_of(
        st.builds(commands.Attempt, who=who, check=st.sampled_from(list(system.check)), aim=st.sampled_from(["", "x"])),
        st.builds(commands.TakeRest, who=who, rest=st.sampled_from(list(system.rest))),
        st.builds(
            commands.Harm, targets=st.tuples(who), blows=st.tuples(st.builds(commands.Blow, amount=st.integers(0, 30)))
        ),
        st.builds(commands.Answer, who=who),
        st.builds(commands.EndTurn, who=who),
        st.just(commands.StartFight(order=("a", "c", "b"))),
    )
    return st.tuples(
        st.just(table), st.lists(st.booleans().flatmap(lambda pick: use if pick else other), min_size=10, max_size=30)
    )


GAMES = st.one_of([commands_at(table) for table in TABLES])


def play(game):
    """Each command, with the state before it and its result."""
    table, script = game
    state = table.state
    for command in script:
        saved = state.model_dump_json()
        result = rule(table.world, state, command, DICE)
        assert state.model_dump_json() == saved, "the engine changed the state that it was given"
        yield table.world, state, command, result
        state = state if isinstance(result, Refusal) else result.state


@given(GAMES)
def test_a_refusal_changes_nothing(game):
    table, _ = game
    played = list(play(game))
    allowed = [(command, result) for _, _, command, result in played if not isinstance(result, Refusal)]
    again = [result for *_, result in play((table, [command for command, _ in allowed]))]
    assert again == [result for _, result in allowed]
    assert all(result.code != "bad_formula" for *_, result in played if isinstance(result, Refusal))


@given(GAMES)
def test_a_spend_never_overdraws(game):
    for world, before, command, result in play(game):
        if isinstance(result, Refusal):
            continue
        after = Situation(world, result.state)
        for who, actor in result.state.actors.items():
            for track, value in actor.tracks.items():
                assert (
                    0
                    <= value
                    <= (value if after.sheet(who).maximum(track) is None else after.sheet(who).maximum(track))
                )
        ability = world.ability.get(command.ability or "") if command.do == "use" else None
        if ability and result.rulings and ability.id in before.actors[command.who].knows:
            scale = next((size.value for size in ability.scale if size.name == result.rulings[0].size), 0)
            due = sum(cost.amount.value({"scale": scale}.get) for cost in ability.cost if cost.op == "-")
            paid = [
                step for step in result.rulings[0].paid if isinstance(step, TrackMoved) and step.after < step.before
            ]
            assert sum(step.before - step.after for step in paid) == due, "it was had for less than its price"


@given(GAMES)
def test_a_stored_state_plays_on_exactly_as_the_original(game):
    for world, state, command, result in play(game):
        restored = State.model_validate_json(state.model_dump_json())
        assert restored == state
        assert rule(world, restored, command, DICE) == result


@given(GAMES)
def test_other_rolls_between_do_not_move_an_actions_dice(game):
    for world, state, command, result in play(game):
        distracted = rule(world, state, commands.FreeRoll(who="a", text="3d20"), DICE).state
        again = rule(world, distracted, command, DICE)
        assert again == result if isinstance(result, Refusal) else again.rulings == result.rulings


def test_but_a_committed_roll_moves_them_on():
    script = [commands.Attempt(who="a", check="arcana")] * 12
    rolls = [result.rulings[0].steps[0] for *_, result in play((TABLES[0], script))]
    assert all(isinstance(roll, Roll) for roll in rolls)
    assert len({roll.total for roll in rolls}) > 5
