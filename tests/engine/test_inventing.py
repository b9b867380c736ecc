import pytest
from inventing import lance

from rulebard.engine import State, commands
from rulebard.engine.appraisal import check_draft
from rulebard.engine.goods.trade import wares
from rulebard.engine.growth.amounts import Amount
from rulebard.engine.growth.inventing import fitted, openings
from rulebard.engine.growth.knobs import knobs, turned
from rulebard.engine.growth.palette import Palette
from rulebard.engine.rules.ability import Ability
from rulebard.engine.rulings import Refused
from rulebard.engine.sentences import ability_sentence
from rulebard.server.library import load_world
from support import ROOT, Table, changed, classic, elements

LANCE = "own_ice_lance"


@pytest.fixture
def table():
    wizard = {"class": "wizard", "level": 1}
    return Table(classic(), ann=wizard, bo=wizard, ogre={"creature": "ogre"})


def invention(table, who="ann", name="Ice lance", **changes):
    sheet = table.situation.sheet(who)
    opening = openings(sheet)[0]
    ability = fitted(sheet, opening, Ability.model_validate({"id": "x", "name": name, **lance(**changes)}))
    return commands.Invent(who=who, ability=ability, pool=opening.pool.key)


def test_an_invention_takes_a_pick_and_works_after_a_trip_through_json(table):
    table.do(invention(table))
    table.state = State.model_validate_json(table.state.model_dump_json())
    before = table.read("ogre.hp")
    table.use("ann", LANCE, "ogre", d20=15, d6=4)
    assert (before - table.read("ogre.hp"), table.read("ann.slot_1")) == (12, 1)
    assert table.state.actors["ann"].picked["picks"] == 1
    assert LANCE not in classic().ability


def test_the_overlay_is_put_together_once_and_goes_with_the_state(table):
    before = table.state
    table.do(invention(table))
    world = table.situation.world
    table.state = State.model_validate_json(table.state.model_dump_json())
    assert table.situation.world is world and world.ability["fireball"] is classic().ability["fireball"]
    table.world, table.state = world, before
    assert table.situation.world is classic()


@pytest.mark.parametrize("source", ["pick", "teacher", "story", "gm"])
def test_nobody_else_learns_it_until_it_is_shared(table, source):
    table.do(invention(table))
    lesson = commands.Learn(who="bo", ability=LANCE, source=source, waived=True)
    assert table.refusal(lesson) == "Ice lance is ann's own, until the host shares it"
    table.do(commands.Share(ability=LANCE))
    table.do(lesson)
    table.do(commands.Share(ability=LANCE, shared=False))
    assert table.use("bo", LANCE, "ogre", d20=15)[0].outcome == "success"


@pytest.mark.parametrize("item", ["Scroll of Ice lance", "Wand of Ice lance"])
def test_nor_does_an_item_lend_it(table, item):
    table.do(invention(table))
    assert "host's word" in table.refusal(commands.Gift(who="bo", what="item", word=item))
    assert all(gear.lends != LANCE for gear in wares(table.situation))
    table.do(commands.Gift(who="bo", what="item", word=item, waived=True))
    for waived in (False, True):
        assert "ann's own" in table.refusal(commands.Use(who="bo", ability=LANCE, targets=("ogre",), waived=waived))
    table.do(commands.Share(ability=LANCE))
    assert table.use("bo", LANCE, "ogre", d20=15)[0].outcome == "success"


@pytest.mark.parametrize("name", ["Fireball", "fire ball", "the MISSILE, magic", "Dagger", "Stealth", "Ice Lances"])
def test_a_name_that_means_something_else_is_refused(table, name):
    table.do(invention(table))
    assert "already has something called" in table.refusal(invention(table, "bo", name))


def test_names_in_other_scripts_get_ids_of_their_own(table):
    for name in ("氷の槍", "Копьё"):
        table.do(invention(table, name=name))
    assert list(table.state.actors["ann"].knows)[-2:] == ["own_ability", "own_ability_2"]


def test_the_pick_fixes_what_it_is(table):
    wild = {"level": 9, "kind": "Feat", "lists": ["cleric"], "ranks": 9, "opens": ["cleric"], "learned": "granted"}
    command = invention(table, slot=3, **wild)
    ability = command.ability
    assert (ability.level, ability.kind, ability.lists, ability.base_slot) == (1, "Spell", ("wizard",), 1)
    for change in ({"level": 3}, {"lists": ("cleric",)}, {"ranks": 2}, {"id": "fireball"}, {"opens": ("cleric",)}):
        assert "not among" in table.refusal(command.but(ability=ability.model_copy(update=change)))


def test_it_passes_the_gates_and_needs_a_pick_unless_that_is_waived(table):
    assert "needs" in table.refusal(invention(table, needs="@level >= 5"))
    for name in ("One dart", "Two dart", "Three dart"):
        table.do(invention(table, name=name))
    assert "no pick left" in table.refusal(invention(table))
    table.do(invention(table).but(waived=True))
    assert table.state.actors["ann"].picked["picks"] == 3


@pytest.mark.parametrize(
    ("mod", "cause"),
    [
        ({"to": "ac", "add": "@ac"}, "depends on itself"),
        ({"to": "dex", "add": "if(@fighting, @ac, 0)"}, "depends on itself"),
        ({"to": "ac", "add": "1", "needs": "@level > 9 and @speed > 1"}, "depends on itself"),
        ({"to": "ac", "add": "1 / (@hp - 3)"}, "could divide by zero"),
    ],
)
def test_nothing_is_invented_that_could_one_day_break_a_sheet(table, mod, cause):
    table.do(invention(table, "bo", "Light feet", mods=[{"to": "speed", "add": "@ac / 10"}]))
    assert cause in table.refusal(invention(table, mods=[mod]))


def test_nothing_is_invented_in_a_fight_or_in_a_world_that_says_no(table):
    command = invention(table)
    table.do(commands.StartFight(order=("ann", "ogre")))
    assert "until the fight is over" in table.refusal(command)
    closed = Table(changed(elements(), lambda data: data["system"]["growth"].update(invention=False)), ann={})
    assert "cannot make up" in closed.refusal(command)
    assert openings(closed.situation.sheet("ann")) == []


@pytest.mark.parametrize(
    ("text", "dice", "added", "changed_to"),
    [
        ("(@slot + 2)d6", 5, 0, "(@slot + 4)d6"),
        ("(@slot + 2)d6", 1, 2, "(@slot)d6 + 2"),
        ("(@slot)d8 + @casting", 2, -1, "(@slot + 1)d8 + @casting - 1"),
        ("d6 + 2", 3, 0, "3d6"),
        ("1d@damage_die", 2, 1, "2d@damage_die + 1"),
        ("2", None, 3, "3"),
        ("2 * @level", None, 3, "2 * @level + 3"),
    ],
)
def test_an_amount_changes_and_still_grows_as_it_did(text, dice, added, changed_to):
    amount = Amount.of(text)
    amount = amount.with_dice(dice, lambda formula: formula.value(lambda _: 1)) if dice else amount
    assert str(amount.with_added(added)) == changed_to


@pytest.mark.parametrize(
    ("name", "hero_class"), [("classic-d20", "cleric"), ("forged", "chandler"), ("moves", "cleric"), ("moves", "thief")]
)
def test_every_knob_of_every_start_can_be_turned(name, hero_class):
    world = classic() if name == "classic-d20" else load_world(ROOT / "worlds" / name)
    sheet = Table(world, ann={"class": hero_class, "level": 1}).situation.sheet("ann")
    palette, turns = Palette(sheet, openings(sheet)[0]), 0
    for example in palette.examples:
        ability = fitted(sheet, palette.opening, example)
        board = knobs(palette, ability)
        assert Ability.model_validate(turned(palette, ability, {k.id: k.value for k in board})) == ability
        for knob in board:
            others = {"text": ["New"], "tick": ["yes", "no"], "number": [str(knob.most)]}.get(knob.kind, knob.options)
            for value in [each for each in others if each != knob.value][-2:]:
                after = Ability.model_validate(turned(palette, ability, {knob.id: value}))
                assert after != ability, (example.id, knob.id, value)
                assert isinstance(ability_sentence(world, after), str)
                turns += 1
    assert turns > 50
    assert isinstance(check_draft(world, turned(palette, ability, {})), Ability)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"onHit.1.dice": "1000000000"}, "whole number from 1 to 60"),
        ({"onHit.1.dice": "2); 9"}, "whole number"),
        ({"onHit.1.type": "cheese"}, "not one of the choices"),
        ({"level": "9"}, "nothing called “level”"),
        ({"description": "x" * 401}, "the limit is 400"),
    ],
)
def test_a_knob_takes_only_what_it_offers(table, changes, cause):
    sheet = table.situation.sheet("ann")
    with pytest.raises(Refused, match=cause):
        turned(Palette(sheet, openings(sheet)[0]), invention(table).ability, changes)
