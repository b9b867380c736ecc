"""Searching a library, and adding from it to its own copy or to another system."""

from fractions import Fraction

import pytest
from borrowing import OATH, catalog, edition, try_out
from building import Builder, put, remove
from hypothesis import given
from hypothesis import strategies as st

from rulebard.engine.formula import Formula
from rulebard.server.studio.editions import Edition
from rulebard.server.studio.library.algebra import rewritten, scaled
from rulebard.server.studio.library.bare import bare_document
from rulebard.server.studio.library.parcel import entries_of
from rulebard.server.studio.library.taking import take
from support import Table


@pytest.fixture
def oath(server):
    return Builder(server, server.post("/api/studio/compose", json=OATH).json()["id"])


def names(builder, **search):
    return [row["name"] for row in builder.get("library", **search)["entries"]]


def taken(world, *ids, library="classic-d20", part="abilities"):
    return take(edition(world), catalog(library), [(part, name) for name in ids])


@pytest.mark.parametrize(
    ("words", "first"),
    [("hold", "Hold Person"), ("fierball", "Fireball"), ("firebolt", "Fire Bolt"), ("magic misile", "Magic Missile")],
)
def test_a_search_forgives_slips(oath, words, first):
    assert names(oath, words=words)[0] == first


def test_filters_and_words_narrow_together(oath):
    rows = oath.get("library", list="wizard", kind="spell", min_level=1, max_level=3, words="evocation fire")["entries"]
    assert {"Fireball", "Burning Hands"} <= {row["name"] for row in rows}
    assert all(1 <= row["level"] <= 3 and "wizard" in row["lists"] for row in rows)
    assert names(oath, words="qqqqzzzz") == []
    assert "Mend" in names(oath, library="moves")
    assert names(oath, part="bestiary", words="wolf")[0] == "Wolf"


def test_spells_are_fitted_to_a_composed_system_as_one_version(oath):
    added = oath.post("library", ids=["fire_bolt", "cure_wounds", "fireball"]).json()
    assert (added["version"], added["refused"], added["problems"]) == (2, [], [])
    assert {each["name"] for each in added["changes"]} == {"Fire Bolt", "Cure Wounds", "Fireball", "Credit"}
    fireball = oath.look("abilities", "fireball")
    assert fireball["cost"] == [{"track": "blood_oath", "amount": "4"}]
    assert (fireball["use"], fireball["onHit"][0]["amount"]) == ({"mode": "save", "stat": "agility"}, "4d6")
    assert {"text": "Agility stands in for Dexterity.", "names": ["Fireball"]} in added["adapted"]
    assert "System Reference Document 5.1" in oath.look("credit")
    assert oath.get("library", words="fireball")["entries"][0]["in_world"]
    assert oath.post("library", ids=["fireball"]).json()["version"] == 2
    assert oath.post("versions/2/undo").status_code == 200
    assert oath.get("entry")["value"] == oath.get("entry", version=1)["value"]


def test_what_was_fitted_pays_and_lands_in_play():
    world = taken("2d6", "cure_wounds", "fireball").edition.world
    hero = {"knows": ["cure_wounds", "fireball"], "stats": {"wits": 2}, "tracks": {"hp": 1}}
    table = Table(world, hero=hero, foe={"creature": world.bestiary[0].id, "max": {"hp": 30}})
    table.use("hero", "fireball", "foe", d6=2)
    table.use("hero", "cure_wounds", "hero", d8=5)
    assert [table.read(key) for key in ("foe.hp", "hero.hp", "hero.blood_oath")] == [22, 8, 0]


def test_reading_shows_what_would_come_along_and_saves_nothing(oath):
    read = oath.get("library/abilities/hold_person")
    assert read["sentence"].startswith("Costs 3 Blood Oath.")
    assert read["description"]
    assert {each["name"] for each in read["brings"]} == {"Paralysed", "Incapacitated"}
    assert oath.version == 1


def test_what_cannot_be_fitted_is_refused_by_name_and_the_rest_comes():
    taking = taken("forged", "shield", "cure_wounds", "fire_bolt")
    assert {each.name: each.cause for each in taking.refused} == {
        "Shield": "it answers a foe's attack roll, and foes here make no rolls",
        "Cure Wounds": "it heals, and heroes here have no health to fill",
    }
    assert set(entries_of(taking.edition)) - set(entries_of(edition("forged"))) == {("abilities", "fire_bolt")}


@pytest.mark.parametrize(
    ("library", "world"),
    [("classic-d20", "2d6"), ("classic-d20", "moves"), ("moves", "forged"), ("forged", "pool"), ("moves", "d20")],
)
def test_whatever_is_added_is_sound_and_a_hero_can_learn_and_use_it(library, world):
    rows = catalog(library).index("abilities").rows[:: 9 if library == "classic-d20" else 2]
    taking, before = taken(world, *(row.id for row in rows), library=library), edition(world).world
    assert len(taking.added) > len(rows) * 0.4
    assert taking.edition.flaws == []
    endings = {name: try_out(taking.edition.world, name) for _, name in taking.added}
    assert {name: end for name, end in endings.items() if not end.startswith(("used", "learned", "waits"))} == {}
    after = taking.edition.world
    assert (after.system.stats, after.system.checks, after.classes) == (
        before.system.stats,
        before.system.checks,
        before.classes,
    )


@pytest.mark.parametrize("part", ["conditions", "gear", "bestiary", "classes", "peoples", "cards"])
def test_the_other_parts_can_be_added(part):
    taking = taken("2d6", *(row.id for row in catalog("moves").index(part).rows), library="moves", part=part)
    assert taking.added
    assert taking.edition.flaws == []


@pytest.mark.parametrize("name", ["classic-d20", "moves", "forged", "swordweave", "twelves", "fractal"])
def test_a_bare_copy_gets_its_whole_library_back_unchanged(name):
    bare, stock = Edition({**bare_document(edition(name)), "library": name}), catalog(name)
    assert bare.flaws == []
    assert len(bare.world.abilities) < len(edition(name).world.abilities) / 2
    taking = take(bare, stock, list(filter(stock.offers, stock.entries)))
    assert (taking.refused, taking.adapted) == ([], [])
    assert all(stock.entries[key] == entry for key, entry in entries_of(taking.edition).items())


def test_an_empty_copy_can_be_played_and_has_its_own_library(server):
    made = server.post("/api/studio/worlds", json={"of": "moves", "catalog": "empty"}).json()
    found = Builder(server, made["id"]).get("library")
    assert found["library"] == "moves"
    assert sum(not row["in_world"] for row in found["entries"]) > 50
    assert server.post("/api/tables", json={"world": made["id"], "hero": "wizard"}).status_code == 201


def test_a_copy_gets_back_a_track_that_an_ability_needs():
    bare = {**bare_document(edition("moves")), "library": "moves"}
    system = {**bare["system"], "tracks": [each for each in bare["system"]["tracks"] if each["id"] != "edge"]}
    absent = [each for each in edition("moves").document["abilities"] if each not in bare["abilities"]]
    user = next(("abilities", each["id"]) for each in absent if "'track': 'edge'" in str(each))
    taking = take(Edition({**bare, "system": system}), catalog("moves"), [user])
    assert (taking.added, "edge" in taking.edition.world.system.track) == ([user], True)


def test_bad_requests_name_their_cause_and_save_nothing(oath):
    for body, status, cause in (
        ({"ids": ["fire_bolt", "firebal"]}, 404, "Did you mean “fireball”?"),
        ({"ids": ["mend"], "library": "../moves"}, 404, "There is no library"),
        ({"ids": ["potion_of_healing_draught"]}, 404, "offers no"),
        ({"ids": []}, 422, "ids"),
    ):
        reply = oath.post("library", **body)
        assert (reply.status_code, cause in reply.json()["message"]) == (status, True), reply.text
    assert oath.version == 1


def test_an_unfinished_world_can_be_added_to_or_is_told_why_not(oath):
    oath.edit(remove("conditions/warded"), unfinished=True)
    assert oath.post("library", ids=["fire_bolt"]).status_code == 200
    oath.edit(put("system/tracks/hp/max", "@nothing"), unfinished=True)
    assert "must be put right first" in oath.post("library", ids=["fireball"]).json()["message"]


_FORMULAS = st.recursive(
    st.sampled_from(["@a", "@b", "0", "1", "3", "(@a)d6", "2d(@b)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({} + {})", "({} - {})", "({} * {})", "(-{} >= {})", "max({}, {})", "(not ({} or {}))"]),
        inner,
        inner,
    ),
    max_leaves=8,
)


@given(_FORMULAS, st.integers(0, 3))
def test_a_rewritten_formula_comes_to_the_same(text, a):
    new = rewritten(text, {"a": str(a), "b": "@c + 1"}.__getitem__)
    expected = Formula.of(text).roll({"a": a, "b": 4}.__getitem__, lambda sides: sides)[0]
    assert Formula.of(new).roll({"c": 3}.__getitem__, lambda sides: sides)[0] == expected


@pytest.mark.parametrize(
    ("amount", "ratio", "result"),
    [
        ("8d6", "1/2", "4d6"),
        ("1d10 + @wits", "1/2", "1d4 + @wits"),
        ("1d4 + 1", "1/4", "1d2 + 1"),
        ("1d8 + 1", "2", "2d8 + 2"),
    ],
)
def test_scaled_amounts_stay_plain_dice(amount, ratio, result):
    assert scaled(amount, Fraction(ratio)) == result
