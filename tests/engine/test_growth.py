"""Picks, levels, gates and the creator, in a small world that has one of each."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulebard.engine import Plan, Refusal, SecretDice, State, create, rule
from rulebard.engine.commands import Decree, Gift, Improve, Learn, LevelUp, StartFight, Use
from rulebard.engine.growth.creation import Written
from rulebard.engine.sheet.explain import explain
from rulebard.engine.sheet.situation import Situation
from support import Table, elements

WORLD = elements()


def hero(hero_class="adept", **more):
    return Table(WORLD, a={"class": hero_class, "people": "folk", "tracks": {"lore": 100}, **more}, b={})


def effect(**fields):
    return Decree(on="a", effects=[fields])


def test_picks_come_by_level_and_wait():
    table = hero()
    table.do(Learn(who="a", ability="water"))
    assert table.refusal(Learn(who="a", ability="flood")) == "Flood is level 3, and they can reach level 1"
    table.do(Learn(who="a", ability="ripple"))
    assert table.refusal(Learn(who="a", ability="calm")) == "a has no pick left for Calm"
    for _ in range(4):
        table.do(LevelUp(who="a"))
    table.do(Learn(who="a", ability="flood"))
    assert (table.read("a.level"), table.read("a.lore"), table.read("a.life")) == (5, 50, 21)


def test_a_list_is_closed_until_something_opens_it_and_a_mastery_pick_has_its_own():
    table = hero()
    assert table.refusal(Learn(who="a", ability="ripple")) == "Ripple is not among what their picks can take"
    assert table.refusal(Learn(who="a", ability="peak")) == "a has no pick left for Peak"
    table.do(LevelUp(who="a"))
    table.do(Learn(who="a", ability="peak"))
    assert table.state.actors["a"].picked == {"adept.mastery": 1}


def test_a_pick_or_the_gm_raises_a_rank_and_a_teacher_does_not():
    table = hero()
    table.do(Learn(who="a", ability="toughened", source="teacher"))
    assert "no teacher raises a rank" in table.refusal(Learn(who="a", ability="toughened", source="teacher"))
    table.do(Learn(who="a", ability="toughened"))
    (ruling,) = table.do(Learn(who="a", ability="toughened", source="gm"))
    assert ruling.steps[0].text == "a gains Toughened, Skill Level 3 of 3."
    assert (table.read("a.rank.toughened"), table.read("a.life"), table.read("a.max.life")) == (3, 8, 8)
    assert table.refusal(Learn(who="a", ability="toughened")) == "Toughened is already at its highest rank"


@pytest.mark.parametrize("source", ["pick", "teacher", "story", "gm"])
@pytest.mark.parametrize(
    ("who", "ability", "why"),
    [
        ({"knows": ["water"]}, "fire", "Fire never goes together with Water"),
        ({"knows": ["fire"]}, "water", "Fire never goes together with Water"),
        ({"knows": ["fire"]}, "frost", "Fire never goes together with Frost"),
        ({"class": "brute"}, "fire", "Fire never goes together with Brute"),
        ({"people": "salamander"}, "water", "Water never goes together with Salamander"),
        ({"class": "brute"}, "calm", "Calm needs: they are not a Brute and they do not know Slam"),
        ({"class": "brute", "gear": ["harness"]}, "slam", "Slam needs: Might is at least 3"),
        ({"level": 5}, "flood", "Flood needs: they know Water"),
        ({}, "embers", "Embers is not something that can be learned"),
    ],
)
def test_a_gate_holds_wherever_an_ability_comes_from(source, who, ability, why):
    assert hero(**who).refusal(Learn(who="a", ability=ability, source=source, waived=True)) == why


def test_what_comes_only_with_a_level_up_scales_with_its_class():
    table = hero(level=3)
    assert table.refusal(Learn(who="a", ability="rage", source="gm")) == "Rage comes only with a level-up"
    table.do(LevelUp(who="a", hero_class="brute"))
    table.do(LevelUp(who="a", hero_class="brute"))
    table.do(effect(kind="track", track="life", op="=", amount=1))
    table.do(Use(who="a", ability="rage"))
    assert (table.read("a.level"), table.read("a.class.brute"), table.read("a.life")) == (5, 2, 3)


@pytest.mark.parametrize(
    ("who", "why"),
    [
        ({"people": "sprite"}, "Brute needs: they are not a Sprite"),
        ({"knows": ["fire"]}, "Fire never goes together with Brute"),
        ({"knows": ["calm"]}, "that would rule out Calm, which needs: they are not a Brute"),
    ],
)
def test_a_class_has_its_own_gate(who, why):
    assert hero(**who).refusal(LevelUp(who="a", hero_class="brute")).startswith(why)


def test_a_level_takes_experience_or_a_milestone_and_a_quiet_moment():
    table = hero(tracks={"lore": 4})
    assert table.refusal(LevelUp(who="a")) == "not enough Lore (5 needed, 4 so far)"
    table.do(effect(kind="milestone"))
    calm = table.state
    table.do(StartFight(order=("a", "b")))
    assert table.refusal(LevelUp(who="a")) == "that must wait until the fight is over"
    table.state = calm
    table.do(LevelUp(who="a"))
    assert (table.read("a.level"), table.read("a.lore")) == (2, 4)
    table = hero()
    table.state = table.state.but(by_milestones=True)
    assert table.refusal(LevelUp(who="a")) == "the next level comes with a milestone"


@pytest.mark.parametrize(("face", "might"), [(2, 2), (3, 3)])
def test_an_improvement_roll_is_spent_either_way(face, might):
    table = hero()
    table.do(LevelUp(who="a"))
    table.do(Improve(who="a", pool="practice", subject="might"))
    table.do(Improve(who="a", pool="chance", subject="might"), d6=face)
    assert table.read("a.might") == might
    assert "nothing left" in table.refusal(Improve(who="a", pool="chance", subject="might"))


def test_a_transformation_trades_one_people_for_another():
    table = hero(knows=["water", "calm"])
    (ruling,) = table.do(effect(kind="transform", people="salamander", stats={"might": 2, "luck": 2}))
    assert table.state.actors["a"].knows == {"calm": 1, "embers": 1}
    assert "Luck is fixed, and never goes up." in [getattr(step, "text", "") for step in ruling.steps]
    parts = explain(table.situation.sheet("a"), "might")
    assert [(part.source, part.value) for part in parts] == [("To begin with", 1), ("Salamander", 1), ("The GM", 2)]
    brute = hero("brute")
    brute.do(effect(kind="transform", people="sprite"))
    assert brute.read("a.people.folk") == 1


def test_the_creator_takes_picks_in_any_order_and_fills_the_tracks():
    made = create(
        WORLD, Plan(hero_class="adept", people="sprite", stats={"might": 1, "luck": 2}, picks=("ripple", "water"))
    )
    assert (made.stats, made.knows, made.tracks) == ({"might": 0, "luck": 3}, {"water": 1, "ripple": 1}, {"life": 4})


@pytest.mark.parametrize(
    ("plan", "why"),
    [
        ({"people": "sprite", "hero_class": "brute"}, "Brute needs: they are not a Sprite"),
        ({"stats": {"might": 2, "luck": 2}}, "the stats must be 2 and 1, in any order"),
        ({"picks": ["water", "fire"]}, "Fire never goes together with Water"),
        ({"picks": ["water", "calm", "frost"]}, "The hero has no pick left for Frost"),
        ({"improvements": {"practice": ["might"]}}, "The hero has nothing left to spend on Practice"),
        ({"people": None}, "pick a people"),
        ({"picks": ["water", "fire"], "written": {"level": 6}}, "Fire never goes together with Water"),
        ({"written": {"level": 4, "classes": {"brute": 3}}}, "there is no level above 6"),
    ],
)
def test_the_creator_refuses_what_is_closed(plan, why):
    assert create(WORLD, Plan.model_validate({"hero_class": "adept", "people": "folk", **plan})).sentence == why


def test_a_hero_is_entered_as_written_at_any_level():
    written = Written(level=3, classes={"adept": 2}, gear=("reed",), tracks={"shells": 7})
    made = create(WORLD, Plan(hero_class="brute", people="folk", stats={"might": 9}, picks=("slam",), written=written))
    assert (made.level, made.knows, list(made.gear)) == (5, {"rage": 1, "slam": 1}, ["reed"])
    assert (made.tracks, made.picked["picks"], made.picked["practice"]) == ({"life": 29, "shells": 7}, 1, 4)


ABILITIES, CLASSES, PEOPLES = (st.sampled_from(list(each)) for each in (WORLD.ability, WORLD.hero_class, WORLD.people))
STATS = st.sampled_from(["might", "luck"])
PLANS = st.builds(
    Plan,
    hero_class=CLASSES,
    people=PEOPLES,
    picks=st.lists(ABILITIES, max_size=2).map(tuple),
    written=st.none() | st.builds(Written, level=st.integers(1, 3)),
)
SOURCES = st.sampled_from(["pick", "teacher", "story", "gm"])
ROUTES = st.one_of(
    st.builds(Learn, who=st.just("hero"), ability=ABILITIES, source=SOURCES, waived=st.booleans()),
    st.builds(Learn, who=st.just("hero"), ability=ABILITIES, source=SOURCES),
    st.builds(LevelUp, who=st.just("hero"), hero_class=CLASSES),
    st.builds(Improve, who=st.just("hero"), pool=st.sampled_from(["practice", "chance"]), subject=STATS),
    st.builds(Use, who=st.just("hero"), ability=ABILITIES, waived=st.just(True)),
    st.builds(
        Gift,
        who=st.just("hero"),
        what=st.just("item"),
        word=st.sampled_from(["Harness", "Pearl of Fire"]),
        waived=st.just(True),
    ),
    st.one_of(
        st.fixed_dictionaries({"kind": st.just("teach"), "ability": ABILITIES}),
        st.fixed_dictionaries({"kind": st.just("transform"), "people": PEOPLES}),
        st.fixed_dictionaries(
            {"kind": st.just("transform"), "stats": st.fixed_dictionaries({"luck": st.integers(-1, 2)})}
        ),
        st.sampled_from([{"kind": "milestone"}, {"kind": "condition", "condition": "giant"}]),
    ).map(lambda fields: Decree(on="hero", effects=[fields])),
)


def check_gates(actor):
    """The world's gates, written out again without the engine's help."""
    knows, classes = set(actor.knows), set(actor.classes)
    assert not {"water", "fire"} <= knows
    assert not ("frost" in knows and knows & {"fire", "slam", "rage"})
    assert not (
        "brute" in classes and (knows & {"water", "fire", "ripple", "flood", "calm"} or actor.people == "sprite")
    )
    assert not (actor.people == "salamander" and "water" in knows)
    assert ("embers" in knows) == (actor.people == "salamander")
    assert not {"calm", "slam"} <= knows
    assert "flood" not in knows or (actor.level >= 5 and "water" in knows)
    assert actor.knows.get("toughened", 0) <= 3 and actor.picked.get("picks", 0) <= actor.level + 1 <= 7


@settings(max_examples=200)
@given(PLANS, st.lists(ROUTES, min_size=10, max_size=40))
def test_there_is_no_route_around_a_gate(plan, route):
    made = create(WORLD, plan)
    state = State(
        actors={"hero": create(WORLD, plan.but(picks=(), people="folk")) if isinstance(made, Refusal) else made}
    )
    check_gates(state.actors["hero"])
    for command in route:
        ruled = rule(WORLD, state, command, SecretDice(b"gates"))
        if not isinstance(ruled, Refusal):
            before, after = Situation(WORLD, state).sheet("hero"), Situation(WORLD, ruled.state).sheet("hero")
            gained, state = after.actor.knows.keys() - before.actor.knows.keys(), ruled.state
            check_gates(after.actor)
            assert after.read("luck") <= before.read("luck")
            assert "slam" not in gained or before.actor.stats["might"] >= 3
            assert "rage" not in gained or command.do == "level_up" or getattr(command, "source", "") == "pick"
