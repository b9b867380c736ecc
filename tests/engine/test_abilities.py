import pytest

from rulebard.engine.commands import Answer, Blow, EndTurn, FreeRoll, Harm, StartFight, TakeRest, Use, Wait
from rulebard.engine.rulings import Hurt, Roll
from support import Table, classic, oath

OGRE = {"creature": "ogre"}


def sworn(*knows, **more):
    return Table(oath(), a={"knows": knows, **more}, b={}, c={}, d={})


def caster(hero_class, level, *knows, **cast):
    stats = {"int": 16, "wis": 16, "dex": 14}
    return Table(classic(), a={"class": hero_class, "level": level, "knows": knows, "stats": stats}, **cast)


def steps(rulings, kind):
    return [step for ruling in rulings for step in ruling.steps if isinstance(step, kind)]


def test_a_spend_is_paid_even_on_a_miss_and_is_refused_when_short():
    table = sworn("blood_strike")
    table.use("a", "blood_strike", "b", d6=6, d8=5)
    assert (table.read("a.blood_oath"), table.read("b.hp"), table.read("a.blood_debt")) == (3, 6, 1)
    table.use("a", "blood_strike", "b", d6=1)
    assert (table.read("a.blood_oath"), table.read("b.hp")) == (1, 6)
    assert table.refusal(Use(who="a", ability="blood_strike")) == "not enough Blood Oath (2 needed, 1 left)"


def test_two_costs_from_one_track_add_up():
    assert sworn("twice_paid").refusal(Use(who="a", ability="twice_paid")) == "not enough Blood Oath (6 needed, 5 left)"


def test_a_mark_always_goes_on_and_sets_off_the_full_track():
    table = sworn("push")
    table.use("a", "push")
    assert (table.read("a.stress"), table.read("a.scars")) == (3, 0)
    table.use("a", "push")
    assert (table.read("a.stress"), table.read("a.scars")) == (0, 1)


def test_a_mark_on_a_full_track_sets_it_off_again():
    table = sworn("push", tracks={"stress": 4})
    table.use("a", "push")
    assert table.read("a.scars") == 1


def test_a_size_sets_the_cost_the_reach_and_the_effect():
    table = sworn("red_wave")
    (ruling,) = table.use("a", "red_wave", "b", "c", scale="flood", d6=4)
    assert (ruling.size, ruling.outcome, ruling.word) == ("A flood", "partial", "At a cost")
    assert [table.read(key) for key in ("a.blood_oath", "b.hp", "c.hp")] == [2, 5, 5]
    assert table.read("a.blood_debt") == 1, "what lands on the user lands once, however many it hits"
    table.use("a", "red_wave", "d", "b", d6=6)
    assert [table.read(key) for key in ("a.blood_oath", "d.hp", "b.hp")] == [1, 9, 5]
    assert table.refusal(Use(who="a", ability="red_wave", scale="ocean")) == "Red wave comes as A ripple or A flood"


def test_effects_on_a_miss():
    table = sworn("red_wave")
    table.use("a", "red_wave", "b", d6=1)
    assert (table.read("a.stress"), table.read("b.hp")) == (1, 11)


def test_a_loose_system_charges_by_size_for_a_power_that_is_not_theirs():
    table = sworn()
    assert table.use("a", "blood_strike", "b", scale="crowd")[0].title == "Working: Blood strike"
    assert (table.read("a.stress"), table.read("a.blood_oath"), table.read("b.hp")) == (3, 5, 11)
    table.use("a", None)
    assert table.read("a.scars") == 1


@pytest.mark.parametrize(
    ("use", "sentence"),
    [
        ({"ability": "fireball"}, "Fireball is not one of their spells and features"),
        ({"ability": None}, "that power is not one of their spells and features"),
        ({"ability": "longsword"}, "a carries no Longsword"),
        ({"ability": "magic_missile", "slot": 2}, "no 2nd-level spell slot left"),
        ({"ability": "scorching_ray"}, "no 2nd-level spell slot or higher left"),
        ({"ability": "scorching_ray", "slot": 1}, "Scorching Ray needs a spell slot of 2nd level or higher"),
        ({"ability": "fire_bolt", "slot": 1}, "Fire Bolt is not paid with a spell slot"),
        ({"ability": "magic_missile", "targets": ["ghost"]}, "nobody here is called “ghost”"),
        ({"ability": "defense_style"}, "Defense Style is always on, and is not something to use"),
    ],
)
def test_refusals_in_words(use, sentence):
    table = caster("wizard", 1, "fire_bolt", "magic_missile", "scorching_ray", "defense_style")
    assert table.refusal(Use(who="a", **use)) == sentence


def test_needs():
    assert sworn("last_rite", "omen").refusal(Use(who="a", ability="last_rite")) == (
        "Last rite needs: level is at least 5 and they know Omen"
    )
    assert sworn("last_rite", "omen", level=5).use("a", "last_rite")


def test_daily_uses_come_back_at_dawn_and_not_with_a_rest():
    table = sworn("omen")
    table.do(Wait(who="a", duration="7 hours"))
    for _ in range(3):
        table.use("a", "omen")
    table.do(TakeRest(who="a", rest="sleep"))
    assert table.refusal(Use(who="a", ability="omen")) == "Omen is spent until dawn"
    table.do(Wait(who="a", duration="17 hours"))
    assert table.use("a", "omen")[0].paid[0].left == 2


def test_uses_per_fight_come_back_when_it_ends():
    table = sworn("feint")
    table.state = table.state.but(actors={**table.state.actors, "b": table.state.actors["b"].but(side="foe")})
    table.do(StartFight(order=("a", "b")))
    for _ in range(2):
        table.use("a", "feint")
        table.do(EndTurn(who="a"))
        table.do(EndTurn(who="b"))
    assert "until the fight ends" in table.refusal(Use(who="a", ability="feint"))
    table.do(Harm(targets=("b",), blows=(Blow(amount=99),)))
    assert not table.state.conflicts
    assert table.use("a", "feint")


def test_ranks_feed_an_always_on_modifier():
    assert sworn("toughened", "toughened", "toughened").read("a.max.hp") == 14


@pytest.mark.parametrize(("level", "armour", "save"), [(1, 13, 11), (5, 15, 13), (20, 19, 17)])
def test_with_no_target_a_typical_foe_of_their_tier_stands_in(level, armour, save):
    table = caster("wizard", level, "fire_bolt", "burning_hands")
    rulings = table.use("a", "fire_bolt", d20=19, d10=1)
    assert steps(rulings, Roll)[0].against == armour
    assert steps(rulings, Hurt)[0].taken > 0
    assert steps(table.use("a", "burning_hands", d20=10), Roll)[0].total == save
    assert list(table.state.actors) == ["a"]


def test_a_ruling_names_each_modifier():
    table = caster("cleric", 5, "bless", "guiding_bolt", ogre=OGRE)
    table.use("a", "bless")
    attack = steps(table.use("a", "guiding_bolt", "ogre", d20=10, d4=2), Roll)[0]
    assert [(m.source, m.value) for m in attack.modifiers] == [("Spellcasting", 3), ("Proficiency", 3), ("Blessed", 2)]
    assert attack.total == 18


def test_a_natural_20_doubles_no_heal_and_no_save_spell():
    table = caster(
        "cleric", 5, "sacred_flame", "cure_wounds", "guiding_bolt", ogre={**OGRE, "stats": {"save_dex": -20}}
    )
    table.use("a", "guiding_bolt", "ogre", d20=20, d6=1)
    assert table.read("ogre.hp") == 51
    table.use("a", "sacred_flame", "ogre", d20=20, d8=1)
    assert table.read("ogre.hp") == 49
    table.use("a", "cure_wounds", "ogre", d20=20, d8=1)
    assert table.read("ogre.hp") == 53


def test_the_users_advantage_does_not_reach_the_targets_save():
    table = caster("wizard", 5, "fireball", ogre=OGRE)
    save = steps(table.do(Use(who="a", ability="fireball", targets=("ogre",), advantage=1)), Roll)[0]
    assert [len(thrown.faces) for thrown in save.dice] == [1]


def test_naming_a_foe_twice_burns_it_once_but_shares_out_darts():
    table = caster("wizard", 5, "fireball", "magic_missile", ogre=OGRE, other=OGRE)
    table.use("a", "fireball", "ogre", "ogre", d20=1, d6=1)
    assert table.read("ogre.hp") == 51
    table.use("a", "magic_missile", "other", "other", "ogre", d4=1)
    assert (table.read("ogre.hp"), table.read("other.hp")) == (49, 55)


def test_a_weapon_uses_the_better_stat_and_proficiency_only_with_training():
    stats = {"str": 8, "dex": 16}
    table = Table(
        classic(),
        rogue={"class": "rogue", "stats": stats, "gear": ["rapier"]},
        wizard={"class": "wizard", "stats": stats, "gear": ["rapier"]},
        ogre=OGRE,
    )
    assert table.use("rogue", "rapier", "ogre", d20=10, d8=4)[0].total == 15
    assert table.read("ogre.hp") == 52
    assert table.use("wizard", "rapier", "ogre", d20=10)[0].total == 13


def test_a_nature_can_turn_on_the_source():
    table = Table(classic(), mummy={"creature": "mummy"})
    table.do(Harm(targets=("mummy",), blows=(Blow(amount=10, type="slashing"),)))
    table.do(Harm(targets=("mummy",), blows=(Blow(amount=10, type="slashing", source="magical"),)))
    assert table.read("mummy.hp") == 58 - 5 - 10


def test_a_system_rounds_and_stacks_natures_its_own_way():
    table = Table(oath(), a={"resists": ["fire"]}, b={"resists": ["fire"], "fears": ["fire"]})
    table.do(Harm(targets=("a", "b"), blows=(Blow(amount=5, type="fire"),)))
    assert (table.read("a.hp"), table.read("b.hp")) == (8, 6)


def test_temporary_hit_points_go_first_and_do_not_stack():
    table = caster("wizard", 3, "false_life")
    table.use("a", "false_life", d4=4)
    table.use("a", "false_life", d4=1)
    assert table.read("a.temp_hp") == 8
    table.do(Harm(targets=("a",), blows=(Blow(amount=11),)))
    assert (table.read("a.temp_hp"), table.read("a.hp")) == (0, 11)


def test_a_timed_bonus_to_maximum_hit_points_is_gone_when_its_time_has_passed():
    table = caster("cleric", 3, "aid")
    table.use("a", "aid")
    table.do(Wait(who="a", duration="479 minutes"))
    assert (table.read("a.hp"), table.read("a.max.hp")) == (23, 23)
    table.do(Wait(who="a", duration="1 minute"))
    assert (table.read("a.hp"), table.read("a.max.hp")) == (18, 18)


def test_a_one_round_condition_lasts_through_the_next_action():
    table = caster("wizard", 1, "shield", "light")
    table.use("a", "shield")
    assert table.read("a.ac") == 17
    table.use("a", "light")
    assert table.read("a.ac") == 12


def test_a_caster_who_cannot_act_frees_their_victims_at_once():
    holder = {"class": "cleric", "level": 3, "knows": ["hold_person"]}
    table = Table(classic(), a=holder, b=holder, thug={"creature": "thug"})
    table.use("a", "hold_person", "thug", d20=1)
    table.use("b", "hold_person", "a", d20=1)
    assert (table.read("a.condition.paralyzed"), table.read("thug.condition.paralyzed")) == (1, 0)
    assert "cannot act" in table.refusal(Use(who="a", ability="hold_person"))


def test_a_target_that_no_effect_can_touch_is_said_to_be_unaffected():
    rulings = caster("cleric", 3, "hold_person", ogre=OGRE).use("a", "hold_person", "ogre", d20=1)
    assert rulings[0].steps[-1].text == "ogre is not affected."


def test_the_dead_are_not_healed_and_a_fallen_hero_is():
    table = caster("cleric", 3, "cure_wounds", ogre=OGRE, b={"class": "fighter"})
    table.do(Harm(targets=("ogre",), blows=(Blow(amount=99),)))
    table.do(Harm(targets=("b",), blows=(Blow(amount=15),)))
    assert table.read("b.condition.unconscious") == 1
    table.use("a", "cure_wounds", "ogre", d8=1)
    table.use("a", "cure_wounds", "b", d8=1)
    assert [table.read(key) for key in ("ogre.hp", "b.hp", "b.condition.unconscious")] == [0, 4, 0]


def test_a_potion_is_its_own_cost():
    table = Table(classic(), a={"class": "fighter", "gear": ["potion_of_healing"], "tracks": {"hp": 1}})
    table.use("a", "potion_of_healing", d4=2)
    assert (table.read("a.hp"), table.read("a.carries.potion_of_healing")) == (7, 0)
    assert table.refusal(Use(who="a", ability="potion_of_healing")) == "a carries no Potion of healing"


def test_the_engine_waits_for_a_throw_and_pays_once():
    table, by_itself = sworn("blood_strike"), sworn("blood_strike")
    use = Use(who="a", ability="blood_strike", targets=("b",))
    assert table.do(use.but(by_hand=True)) == ()
    assert (table.state.pending[0].prompt, table.read("a.blood_oath")) == ("Check (Might): 2d6 +1", 5)
    assert table.refusal(use).startswith("a question comes first")
    assert "does not answer" in table.refusal(Answer(who="a", option="cheat"))
    assert table.do(Answer(who="a")) == by_itself.do(use)
    assert table.state == by_itself.state
    assert table.refusal(Answer(who="a")) == "no question is waiting for an answer"


def test_a_free_roll_reads_the_sheet_and_not_the_storys_secrets():
    table = caster("wizard", 1)
    (ruling,) = table.do(FreeRoll(who="a", text="1d20 + @arcana for the lock"), d20=9)
    assert (ruling.total, ruling.description) == (12, "for the lock")
    assert table.refusal(FreeRoll(who="a", text="@flag.secret")) == "@flag.secret is not on the sheet"


def test_every_derived_number_follows_the_level():
    four, five = (caster("wizard", level) for level in (4, 5))
    assert [
        five.read(f"a.{name}") - four.read(f"a.{name}") for name in ("prof", "spell_dc", "save_int", "spell_attack")
    ] == [1] * 4
