"""Every spell, feature, item and creature of Classic d20 runs."""

import json

import pytest

from rulebard.engine import Plan, Refusal, SecretDice, State, commands, create, play_on, rule
from rulebard.engine.abilities.access import grants
from rulebard.engine.rules.cast import Creature
from rulebard.engine.sentences import ability_sentence, own_sentence
from rulebard.engine.sheet.explain import explain
from rulebard.engine.sheet.situation import Situation
from rulebard.server.library.enforced import enforced_page, is_healing, reached_by
from rulebard.server.views.growth import view_growth
from support import ROOT, Table, classic

WORLD = classic()
SPELLS = [ability for ability in WORLD.abilities if ability.kind == "Spell"]
# The rules may say no to a use, but only for a reason in the game.
REASONS = ("needs_unmet", "not_now", "needs_another")


def test_the_whole_srd_is_here():
    srd = [creature for creature in WORLD.bestiary if not creature.id.startswith("animated_object_")]
    assert (len(SPELLS), len(srd), len(WORLD.classes), len(WORLD.peoples)) == (319, 334, 12, 9)
    for key in ("when", "description"):
        assert len({getattr(spell, key) for spell in SPELLS} - {""}) == 319
    assert all(spell.lists and (spell.base_slot or 0) == spell.level for spell in SPELLS)
    assert all(f"scroll_of_{spell.id}" in WORLD.item for spell in SPELLS)


@pytest.mark.parametrize("level", range(10))
def test_every_spell_at_its_lowest_and_highest_slot(level):
    for spell in (spell for spell in SPELLS if spell.level == level):
        for slot, hero_level in ((level or None, 1), (9 if level else None, 20)):
            hero = {
                "class": "wizard",
                "level": hero_level,
                "knows": [spell.id],
                "gear": ["club"],
                "max": {f"slot_{slot or 1}": 1},
            }
            table = Table(WORLD, a=hero, friend={"class": "fighter", "tracks": {"hp": 1}}, b={"creature": "ogre"})
            if spell.needs and "fighting" in spell.needs.names and not table.situation.sheet("a").holds(spell.needs):
                table.do(commands.StartFight(order=("a", "b")))
            target = "friend" if spell.aim == "ally" else "b"
            ruled = table.attempt(commands.Use(who="a", ability=spell.id, targets=(target,), slot=slot), d20=11)
            assert not isinstance(ruled, Refusal), (spell.id, ruled)
            while table.state.pending:
                ruled = table.attempt(commands.Answer(who=table.state.pending[0].who), d20=11)
                assert not isinstance(ruled, Refusal), (spell.id, ruled)
            assert any(ruling.subject == spell.id and ruling.steps for ruling in ruled.rulings), spell.id
            assert table.read(f"a.slot_{slot or 1}") == (not level), spell.id
        assert "@" not in ability_sentence(WORLD, spell)


def test_every_spell_that_damages_or_heals_has_a_scenario():
    files = (ROOT / "worlds/classic-d20/scenarios").glob("*.json")
    checked = {
        step.get("use") or known
        for file in files
        for scenario in json.loads(file.read_bytes())
        if any(key.endswith("hp") for step in scenario["steps"] for key in step.get("expect", ()))
        for step in scenario["steps"]
        for known in (
            *(name for each in scenario["cast"].values() for name in each.get("knows", ()) if step.get("react")),
            "",
        )
    }
    effects = {spell.id: reached_by(WORLD, spell)[1] for spell in SPELLS}
    wounding = {name for name, own in effects.items() if any(e.kind == "damage" or is_healing(WORLD, e) for e in own)}
    assert len(wounding) > 90 and wounding - checked == set()


def test_the_page_of_what_code_runs_is_current():
    assert (ROOT / "docs/classic-d20-spells.md").read_text(encoding="utf-8") == enforced_page(WORLD, "Spell")


def test_every_creatures_actions():
    for creature in WORLD.bestiary:
        for name in (*(action.id for action in creature.actions), *creature.knows):
            table = Table(WORLD, a={"creature": creature.id}, b={"class": "fighter", "level": 20})
            if table.situation.sheet("a").ability(name).use.mode != "passive":
                ruled = table.attempt(commands.Use(who="a", ability=name, targets=("b",)), d20=19)
                assert ruled.code in REASONS if isinstance(ruled, Refusal) else ruled.rulings, (
                    creature.id,
                    name,
                    ruled,
                )


def test_code_can_play_every_creature():
    for creature in WORLD.bestiary:
        table = Table(WORLD, foe={"creature": creature.id}, a={"class": "fighter", "level": 20, "max": {"hp": 5000}})
        table.do(commands.StartFight(order=("foe", "a")))
        state, rulings = table.state, []
        for _ in range(3):
            ruled = play_on(WORLD, state, SecretDice(b"bestiary"))
            rulings += ruled.rulings
            passed = rule(WORLD, ruled.state, commands.EndTurn(who="a"), SecretDice(b"bestiary"))
            state = ruled.state if isinstance(passed, Refusal) else passed.state
        assert not [ruling.refusal for ruling in rulings if ruling.refusal], creature.id
        assert _is_harmless(creature) or any(ruling.who and ruling.who.id == "foe" for ruling in rulings), creature.id


def _is_harmless(creature: Creature):
    return not any(action.aim in ("one", "area") for action in creature.actions)


def test_every_item_can_be_carried_and_used():
    for gear in WORLD.gear:
        table = Table(WORLD, a={"class": "wizard", "level": 20, "gear": [gear.id]}, b={"creature": "ogre"})
        start, sheet = table.state, table.situation.sheet("a")
        for name, grant in grants(sheet).items():
            if grant.gear is gear and grant.ability.use.mode != "passive":
                table.state = start
                ruled = table.attempt(commands.Use(who="a", ability=name, targets=("b",)))
                assert not isinstance(ruled, Refusal) or ruled.code in REASONS, (name, ruled)
                assert "@" not in own_sentence(sheet, grant)


@pytest.mark.parametrize("hero_class", WORLD.hero_class)
def test_a_new_hero_can_spend_everything_on_the_way_to_level_20(hero_class):
    people = list(WORLD.people)[list(WORLD.hero_class).index(hero_class) % len(WORLD.peoples)]
    table = Table(WORLD)
    table.state = State(actors={"hero": create(WORLD, Plan(hero_class=hero_class, people=people)).but(earned=19)})
    for level in range(1, 21):
        if level > 1:
            table.do(commands.LevelUp(who="hero"))
        while (
            level in (1, 20)
            and (view := view_growth(table.situation, "hero")).progress.picks + view.progress.improvements
        ):
            steps = [(pool.key, each.id) for pool in view.improvements for each in pool.options if not each.closed]
            picks = [pick.id for pick in view.picks if not pick.closed]
            assert steps or picks, (level, view.pools, view.improvements)
            table.do(
                commands.Improve(who="hero", pool=steps[0][0], subject=steps[0][1])
                if steps
                else commands.Learn(who="hero", ability=picks[-1])
            )
    assert table.refusal(commands.LevelUp(who="hero")) == "there is no level above 20"
    sheet = Situation(WORLD, table.state).sheet("hero")
    assert sheet.read("hp") == sheet.read("max.hp")
    assert {
        name for names in WORLD.hero_class[hero_class].features.values() for name in names
    } <= sheet.actor.knows.keys()
    for name in (*WORLD.system.number, *WORLD.system.check, "max.hp", "max.slot_1"):
        assert sum(part.value for part in explain(sheet, name)) == sheet.read(name)
    assert all("@" not in own_sentence(sheet, grant) for grant in grants(sheet).values())
