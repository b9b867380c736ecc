"""SwordWeave's tables and worked records. Its other examples are scenarios, in the world's own folder."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from fighting import ambush, in_scene, play

from rulebard.engine import Refusal, commands
from rulebard.engine.audit import audit
from rulebard.engine.odds import use_odds
from rulebard.engine.rounds import declare
from rulebard.engine.rules.adventure import Challenge
from rulebard.engine.sentences import ability_sentence
from rulebard.engine.sheet.access import lacks
from rulebard.engine.sheet.explain import explain
from rulebard.engine.state import Declaration
from support import Table, changed, shipped

WORLD = shipped("swordweave")
PRACTICES = "prowess finesse fieldcraft awareness reason knowledge influence mysticism communion intuition"
SAVES = "save_physical save_mental save_magical"
PLAIN = {"stats": {"physical": 4, "mental": 4, "magical": 2}}


def figures(table, who, names):
    return [table.read(f"{who}.{name}") for name in names.split()]


def prices(*names):
    return [WORLD.ability[name].price for name in names]


def afflict(table, who, *conditions):
    effects = [{"kind": "condition", "condition": each} for each in conditions]
    table.do(commands.Decree.model_validate({"on": who, "effects": effects}))


def test_progression():
    budgets = [25, 35, 45, 55, 69, 79, 89, 99, 117, 127, 137, 147, 169, 179, 189, 199, 225, 235, 245, 255, 286]
    budgets += [296, 306, 316, 350, 360, 370, 380, 418, 428, 438, 448, 490, 500]
    table = Table(WORLD, **{f"l{level}": {**PLAIN, "level": level} for level in range(1, 34)})
    assert [table.read(f"l{level}.bu") for level in range(1, 34)] == budgets[:-1]
    assert [table.read(f"l{level}.ledger.ceiling") for level in range(1, 34)] == budgets[1:]
    rows = {1: [2, 12], 4: [2, 48], 5: [3, 65], 9: [4, 126], 13: [5, 195], 20: [6, 320], 21: [7, 357], 29: [9, 551]}
    assert {level: figures(table, f"l{level}", "pb max.vitality") for level in rows} == rows


@pytest.mark.parametrize(
    ("size", "row"),
    [
        ("tiny", [15, 8, 8, 10]),
        ("small", [25, 13, 13, 20]),
        ("medium", [30, 15, 15, 40]),
        ("large", [40, 20, 20, 80]),
        ("huge", [60, 30, 30, 160]),
        ("gargantuan", [90, 45, 45, 320]),
    ],
)
def test_sizes(size, row):
    table = Table(WORLD, a={"stats": {"physical": 0}, "choices": {"size": size}})
    assert figures(table, "a", "speed swim climb capacity fly burrow burden.most_slots") == [*row, 0, 0, 6]


def test_the_ladders_and_reference_prices():
    for family in ("verb", "structure"):
        assert prices(*(f"{family}_{tier}" for tier in range(1, 5))) == [4, 8, 12, 16]
    domains = WORLD.system.powers.weaving.aspect["domain"].words
    assert {(word.tier, *prices(f"domain_{word.id}")) for word in domains} == {(1, 4), (2, 8), (3, 12), (4, 16)}
    assert prices("range_near", "range_far", "range_very_far", "range_extreme") == [4, 8, 12, 24]
    assert [word.value for word in WORLD.system.powers.weaving.aspect["reach"].words] == [5, 30, 60, 120, 3 * 5280]
    assert prices(*(f"output_d{sides}" for sides in (6, 8, 10, 12, 20))) == [2, 4, 8, 16, 32]
    assert prices("raise_mental", "trained_reason", "save_upgrade_mental", "steady_hands") == [12, 4, 4, 4]


def test_there_are_primitives_of_29_families():
    assert len({each.group for each in WORLD.abilities if each.kind == "Primitive"}) == 29


@pytest.mark.parametrize(
    ("who", "practices", "saves", "rest"),
    [
        ("mira", [3, 3, 3, 3, 3, 5, 3, 6, 6, 6], [3, 3, 6], [2, 11, 12, 12, 6, 30, 15, 55, 2, 2, 24, 1]),
        ("nera", [6, 6, 6, 4, 4, 6, 4, 2, 2, 2], [6, 4, 2], [2, 11, 12, 12, 6, 30, 15, 60, 4, 3, 22, 3]),
        ("canal_watcher", [2, 2, 2, 0, 0, 0, 0, 3, 3, 3], [2, 0, 3], [2, 8, 13, 13, 7, 25, 13, 30, 0, 0, 20, 5]),
        ("gate_brace", [6, 6, 6, 1, 1, 1, 1, 1, 1, 1], [6, 1, 1], [3, 11, 25, 25, 13, 25, 13, 35, 2, 2, 26, 24]),
    ],
)
def test_the_worked_records(who, practices, saves, rest):
    table = Table(WORLD, a=who if who in WORLD.hero else {"creature": who})
    assert (figures(table, "a", PRACTICES), figures(table, "a", SAVES)) == (practices, saves)
    names = "pb dc max.vitality vitality rest_allowance speed swim capacity burden.load burden.slots"
    assert figures(table, "a", f"{names} ledger.spent ledger.unspent") == rest
    assert figures(table, "a", "ledger.items ledger.credit") == [0, 0]


@pytest.mark.parametrize(
    ("budget", "row"),
    [(1, [1, 2, 1]), (10, [2, 2, 5]), (25, [3, 2, 13]), (26, [4, 3, 13]), (50, [5, 3, 25]), (100, [6, 3, 50])],
)
def test_a_creatures_foundation_follows_from_its_budget(budget, row):
    sheet = Table(WORLD, a={"creature": "townsfolk", "stats": {"budget": budget}}).situation.sheet("a")
    assert [sheet.whole(WORLD.system.growth.ledger.points), sheet.read("pb"), sheet.maximum("vitality")] == row


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("bestiary", {"stats": {"budget": 25, "physical": 4}}, "must add up to"),
        ("bestiary", {"stats": {"budget": 25, "physical": 4, "mental": -1}}, "cannot be below 0"),
        ("bestiary", {"knows": ["range_extreme"]}, "that is 24 BU, and the most is 10"),
        ("heroes", {"knows": ["verb_1"], "gear": ["dowsing_rod"]}, "gear does not count"),
        ("heroes", {"gear": ["great_blade", "great_blade", "rope"]}, "that takes 7 slots"),
    ],
)
def test_an_unfounded_build_is_a_problem(part, change, cause):
    def edit(world):
        world[part][0].update(change)

    assert any(cause in problem.cause for problem in audit(changed(WORLD, edit)))


def test_a_number_names_each_source_once():
    table = Table(WORLD, torren={"stats": {"physical": 5}, "knows": ["ropewalk", "steady_hands"]})
    afflict(table, "torren", "ropework", "trembling")
    parts = explain(table.situation.sheet("torren"), "finesse")
    assert [part.value for part in parts] == [5, 2, 2, -2]
    assert [part.source for part in parts][2:] == ["Steady Hands", "Trembling"]


def test_what_is_added_comes_before_what_multiplies():
    table = Table(WORLD, a={**PLAIN, "knows": ["broad_backed", "packer"]})
    assert table.read("a.capacity") == (60 + 10) * 2


def test_setting_a_number_has_no_mirror():
    mirror = commands.Learn(who="a", ability="by_the_book", mirrored=True)
    assert "cannot be mirrored" in Table(WORLD, a=PLAIN).refusal(mirror)

    def give_credit(world):
        next(each for each in world["abilities"] if each["id"] == "by_the_book")["credit"] = 1

    assert any("no opposite" in problem.cause for problem in audit(changed(WORLD, give_credit)))


def test_a_contests_odds_are_those_of_every_pair_of_dice():
    table = Table(WORLD, torren="torren", brace={"creature": "gate_brace"})
    shove = commands.Use(who="torren", ability="shove", targets=("brace",))
    wins = sum(mine + 7 > theirs + 6 for mine, theirs in product(range(1, 21), repeat=2))
    assert use_odds(table.situation, shove).lands == float(Fraction(wins, 400))
    afflict(table, "brace", "frayed")
    wins = sum(mine + 7 > min(theirs) + 6 for mine, *theirs in product(range(1, 21), repeat=3))
    assert use_odds(table.situation, shove).lands == float(Fraction(wins, 8000))


def test_one_allowance_of_movement_lasts_the_round():
    def lay_out(world):
        zones = [("start", {"ten": 10}), ("ten", {"fifteen": 5}), ("fifteen", {"thirty": 15}), ("thirty", {"past": 5})]
        named = [{"id": name, "name": name, "near": near} for name, near in (*zones, ("past", {}))]
        world["system"]["fights"]["ground"] = {"zones": named, "party": "start", "foes": "past"}

    table = Table(changed(WORLD, lay_out), mira="mira", nera="nera")
    table.do(commands.Deploy(who="mira", creatures={"townsfolk": 1}))
    table.do(commands.Convene(fighter="mira", intents={"mira": commands.Intent(complexity=0)}))
    table.do(commands.Move(who="mira", zone="ten"))
    table.do(commands.EndTurn(who="mira"))
    table.do(commands.Move(who="mira", zone="fifteen"))
    play(table)
    table.do(commands.Move(who="mira", zone="thirty"))
    assert "too far" in table.refusal(commands.Move(who="mira", zone="past"))
    table.do(commands.EndTurn(who="nera"))
    table.do(commands.Move(who="mira", zone="start"))


def test_a_creatures_area_passes_over_someone_behind_total_cover():
    table = Table(WORLD, mira="mira", nera="nera", river={"creature": "river_in_spate"})
    table.do(commands.StartFight(order=("mira", "nera", "river")))
    afflict(table, "nera", "total_cover")
    hurt = Counter()
    for _ in range(2):
        table.do(commands.EndTurn(who=table.state.conflicts[0].acting))
        hurt.update(who.id for ruling in play(table, d20=1, d8=1) for who in ruling.targets)
    assert hurt == {"mira": 1}


def test_the_dying_must_be_rescued_before_a_rest_can_wake_them():
    table = in_scene("swordweave", "lockhouse", "mira", "nera")
    table.do(commands.Harm(targets=("mira",), blows=(commands.Blow(amount=12),)))
    assert "while Mira is dying" in table.refusal(commands.TakeRest(who="nera", rest="short"))
    table.use("nera", "stabilise", "mira", d20=10)
    table.do(commands.TakeRest(who="nera", rest="short"))
    assert figures(table, "mira", "vitality rest_allowance condition.unconscious") == [6, 0, 0]


@pytest.mark.parametrize("hero", WORLD.hero)
def test_each_ready_hero_can_weave_through_much_of_the_adventure(hero):
    passed = []
    for scene in WORLD.adventures[0].scenes:
        for challenge in (each for each in scene.option.values() if isinstance(each, Challenge) and each.workings):
            table = in_scene("swordweave", scene.id, hero)
            words = fitting_words(table.situation.sheet(hero), challenge)
            ruled = words and table.attempt(commands.Use(who=hero, ability=None, words=words), d20=20)
            assert not isinstance(ruled, Refusal), ruled
            passed += [challenge.id] * any(key.endswith(challenge.id) for key in table.state.story.done)
    assert len(passed) >= 8 and "split_rock" in passed, passed


def test_no_sentence_shows_a_raw_formula():
    for ability in WORLD.ability.values():
        assert not set(ability_sentence(WORLD, ability)) & set("@_<>"), ability.id


@pytest.mark.parametrize("creature", WORLD.creature)
def test_code_can_play_each_creature(creature):
    table = Table(WORLD, a={"stats": {"physical": -1, "mental": -1}, "level": 20})
    table.do(commands.Deploy(who="a", creatures={creature: 1}))
    rulings = []
    for _ in range(3):
        table.state = declare(table.state, [Declaration(who="a", deeds=(), whole_turn=True)])
        rulings += play(table, d20=10)
    assert [ruling.refusal for ruling in rulings if ruling.refusal] == []
    assert table.read("a.vitality") < table.read("a.max.vitality")


def test_each_ability_can_be_used_by_someone_who_owns_it():
    usable = [each for each in WORLD.ability.values() if each.use.mode != "passive" and not each.trigger]
    for ability in usable:
        hero = {**PLAIN, "level": 9, "knows": [ability.id], "tracks": {"vitality": 60}}
        table = Table(WORLD, a=hero, b={**PLAIN, "tracks": {"vitality": 1}}, foe={"creature": "weir_wyrm"})
        table.do(commands.StartFight(order=("a", "b", "foe")))
        target = "b" if ability.aim == "ally" else "foe"
        ruled = table.attempt(commands.Use(who="a", ability=ability.id, targets=(target,)))
        assert not isinstance(ruled, Refusal), (ability.id, ruled)


def fitting_words(sheet, challenge):
    """Those of a working that would pass it, if they have the access. Of each list, the first that they can use."""
    weaving = sheet.system.powers.weaving
    for fit in challenge.workings if weaving else ():
        # An aspect that it leaves open, and that has no usual word, can be any of theirs.
        lists = {each.id: tuple(each.word) for each in weaving.aspects if each.usual is None} | dict(fit.words)
        theirs = {name: [word for word in words if not lacks(sheet, {name: word})] for name, words in lists.items()}
        if all(theirs.values()):
            words = weaving.settled({name: words[0] for name, words in theirs.items()})
            if not (fit.misses(words) or lacks(sheet, words)):
                return words
    return None


@pytest.mark.parametrize(("scene", "cross"), [("pool", "watcher_cross"), ("gate", "brace_cross"), ("river", "spate")])
@pytest.mark.parametrize("is_its_own", [True, False])
def test_only_a_scenes_own_fight_settles_it(scene, cross, is_its_own):
    table = in_scene("swordweave", scene, "torren")

    def decree(on, *effects):
        table.do(commands.Decree.model_validate({"on": on, "effects": effects}))

    if is_its_own:
        decree("torren", {"kind": "flag", "flag": cross}, {"kind": "fight"})
    else:
        table.do(ambush("torren", "easy", "silt_crab"))
    before = table.state.story
    for foe in table.situation.enemies("torren"):
        decree(foe, {"kind": "damage", "amount": 200})
    after = table.state.story
    assert not table.state.conflicts
    assert (after.flags != before.flags or table.situation.scene.id != scene) == is_its_own
