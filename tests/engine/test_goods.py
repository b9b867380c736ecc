"""Wearing, trading, charges, and what a storyteller may give."""

import pytest

from rulebard.engine.commands import Attempt, Equip, Gift, Hand, Learn, Trade, Use, Wait, Wander
from rulebard.engine.words.plain import in_coins
from support import Table, classic, elements


def party(**own):
    return Table(elements(), a={"class": "adept", "tracks": {"shells": 25}, **own}, b={"class": "adept"})


def test_trade_is_at_catalog_prices_and_a_sale_goes_towards_a_purchase():
    table = party()
    table.do(Trade(who="a", buys={"coat": 1}))
    assert table.refusal(Trade(who="a", buys={"harness": 1})) == "not enough money (20 Shells needed, 16 Shells left)"
    table.do(Trade(who="a", buys={"harness": 1}, sells={"coat": 1}))
    assert (table.read("a.shells"), list(table.state.actors["a"].gear)) == (0, ["harness"])


@pytest.mark.parametrize(
    ("deal", "why"),
    [
        ({"buys": {"reed": 1}}, "Reed is not on sale here"),
        ({"sells": {"coat": 2}}, "a carries only 1 × Coat"),
        ({"sells": {"crown": 1}}, "Crown has no price"),
        ({}, "say what to buy or sell"),
    ],
)
def test_a_bad_deal_is_named(deal, why):
    assert party(gear=["coat", "crown"]).refusal(Trade(who="a", **deal)) == why


def test_nobody_trades_in_the_wild():
    table = party()
    table.do(Wander(who="a", title="The marsh", safe=False))
    assert table.refusal(Trade(who="a", buys={"coat": 1})) == "nobody here buys or sells"


def test_worn_gear_counts_and_lends_only_while_it_is_worn():
    table = party(gear=["coat"])
    table.do(Trade(who="a", buys={"harness": 1}))
    assert (table.read("a.guard"), table.refusal(Use(who="a", ability="harness"))) == (
        10,
        "Harness does nothing until it is equipped",
    )
    table.do(Equip(who="a", gear="harness"))
    assert (table.read("a.guard"), table.read("a.wears.coat"), table.use("a", "slam")[0].title) == (12, 0, "Harness")


def test_charges_run_out_travel_with_the_item_and_come_back_at_dawn():
    table = party(gear=["reed"])
    table.use("a", "ripple")
    table.use("a", "reed")
    table.do(Hand(who="a", to="b", gear={"reed": 1}, money=5))
    assert table.refusal(Use(who="b", ability="ripple")) == "Reed has no charges left"
    table.do(Wait(who="b", duration="12 hours"))
    assert (table.read("b.charges.reed"), table.read("b.shells"), table.read("a.shells")) == (1, 5, 20)


@pytest.mark.parametrize("name", ["Pearl of Fire", "a fire pearl", "PEARLS OF FIRE", "pearl_of_fire"])
def test_an_item_that_is_named_for_an_ability_carries_it(name):
    table = party()
    table.do(Gift(who="a", what="item", word=name))
    table.use("a", "fire")
    assert "not one of their" in table.refusal(Use(who="a", ability="fire"))


def test_anything_else_is_a_keepsake_with_no_rules():
    table = party()
    table.do(Gift(who="a", what="item", word="sword that slays  anything"))
    assert (table.state.actors["a"].keepsakes, table.state.actors["a"].gear) == (("Sword that slays anything",), {})
    table.do(Gift(who="a", what="item", word="the sword that slays anything", take=True))
    assert table.state.actors["a"].keepsakes == ()


def test_gifts_stop_at_the_limits_of_the_scene_and_of_the_level_until_the_host_speaks():
    table, small = party(), Gift(who="a", what="money", word="small")
    for _ in range(2):
        table.do(small)
        table.do(small)
        assert table.attempt(small).code == "needs_host"
        table.do(Wander(who="a", title="Next door", safe=True))
    assert "at this level" in table.refusal(small)
    assert table.attempt(Gift(who="a", what="item", word="Crown")).code == "needs_host"
    table.do(small.but(word="huge", waived=True))
    assert table.read("a.shells") == 545


def test_experience_follows_a_feat_once_and_goes_to_everyone():
    table, award = party(), Gift(who="a", what="experience", word="small")
    assert "nothing has been achieved" in table.refusal(award)
    table.do(Attempt(who="b", check="heave"), d6=6)
    assert "in one scene" in table.refusal(award.but(word="huge"))
    table.do(award)
    assert (table.attempt(award).code, table.read("a.lore"), table.read("b.lore")) == ("needs_host", 1, 1)
    assert table.attempt(Gift(who="a", what="milestone")).code == "needs_host"


def test_a_storyteller_teaches_one_lesson_in_a_scene():
    table = party()
    table.do(Learn(who="a", ability="water", source="story"))
    assert table.attempt(Learn(who="a", ability="calm", source="story")).code == "needs_host"


def test_money_is_written_in_coins():
    coins = [("cp", 1), ("gp", 100), ("sp", 10)]
    assert [in_coins(amount, coins) for amount in (0, 7, 123_405)] == ["0 gp", "7 cp", "1,234 gp 5 cp"]


@pytest.mark.parametrize(
    ("phrase", "gear", "keepsakes"),
    [
        ("an ancient Scroll of Magic Missile", {"scroll_of_magic_missile": 1}, ()),
        ("two rusty daggers", {"dagger": 2}, ()),
        ("a map to the dagger", {}, ("A map to the dagger",)),
    ],
)
def test_a_gift_is_found_behind_its_adjectives(phrase, gear, keepsakes):
    table = Table(classic(), a={"class": "wizard", "level": 5})
    table.do(Gift(who="a", what="item", word=phrase))
    actor = table.state.actors["a"]
    assert ({name: item.count for name, item in actor.gear.items()}, actor.keepsakes) == (gear, keepsakes)


@pytest.mark.parametrize("phrase", ["an old Scroll of Wish", "500 gold pieces", "90 potions of healing"])
def test_no_wording_gets_a_gift_past_the_limit(phrase):
    assert Table(classic(), a="wizard").refusal(Gift(who="a", what="item", word=phrase))


def test_armour_hampers_only_those_who_are_not_trained_in_it():
    cast = {name: {"class": name, "gear": ["chain_mail"]} for name in ("wizard", "cleric")}
    table = Table(classic(), **cast)
    assert (table.read("wizard.spell_dc"), table.read("cleric.spell_dc")) == (5, 10)
    totals = [table.do(Attempt(who=who, check="athletics"), d20=[18, 3])[0].total for who in cast]
    assert totals == [3, 18]
