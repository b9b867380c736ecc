"""Creatures on a budget, and encounters. The figures are those of SwordWeave's own worked appraisals."""

import pytest
from building import Builder, add, put
from party import Party, refusals

WORLD = "swordweave"
MIXED = {"canal_watcher": 2, "gate_brace": 1}
THREE = {"budget": 75, "items": 8, "size": 3}


def appraise(server, creatures, party=None, world=WORLD, expect=200):
    reply = server.post(f"/api/worlds/{world}/encounter", json={"creatures": creatures, "party": party})
    assert reply.status_code == expect, reply.text
    return reply.json()


def figures(found, names):
    return [found[name] for name in names.split()]


def test_two_watchers_against_a_party_of_two(server):
    found = appraise(server, {"canal_watcher": 2}, {"budget": 50, "items": 8, "size": 2})
    assert figures(found, "budget items total party_total difference count") == [50, 0, 50, 58, -8, 2]
    assert figures(found, "ratio largest_share") == [50 / 58, 0.5]


def test_a_creature_counts_its_whole_budget_and_none_of_its_credit(server):
    assert appraise(server, {"gate_brace": 2})["budget"] == 100
    assert appraise(server, {"drowned_bargee": 1})["budget"] == 30


def test_the_largest_share_is_of_one_creature_and_not_of_its_row(server):
    assert figures(appraise(server, {"canal_watcher": 5}), "budget largest_share") == [125, 0.2]


def test_the_mixed_roster_and_then_with_the_augmented_hook(server):
    found = appraise(server, MIXED, THREE)
    assert figures(found, "total party_total difference count largest_share") == [100, 83, 17, 3, 0.5]
    assert round(found["ratio"], 3) == 1.205
    world = Builder.copy(server, WORLD)
    world.edit(put("bestiary/gate_brace/gear", ["anchored_hook"]))
    found = appraise(server, MIXED, THREE, world.id)
    assert figures(found, "budget items total difference") == [100, 4, 104, 21] and round(found["ratio"], 3) == 1.253


@pytest.mark.parametrize(
    ("creatures", "party", "expected"),
    [
        (MIXED, {"budget": 75}, [100, None, None, None, 0.5]),
        (MIXED, {"budget": 75, "items": 0}, [100, 75, 25, 100 / 75, 0.5]),
        (MIXED, {"budget": 0, "items": 0}, [100, 0, 100, None, 0.5]),
        ({**MIXED, "missing": 1}, THREE, [None, 83, None, None, None]),
        ({}, THREE, [0, 83, -83, 0, None]),
    ],
)
def test_unknown_is_not_zero(server, creatures, party, expected):
    assert figures(appraise(server, creatures, party), "total party_total difference ratio largest_share") == expected


def test_a_world_with_no_ledger_has_no_such_appraisal(server):
    assert appraise(server, {}, world="moves", expect=409)["code"] == "no_ledger"


def test_heroes_count_in_full_and_only_those_in_charge_can_ask(server):
    party = Party(server, WORLD, hero="mira")
    friend, _ = party.join("Bo", hero="nera"), party.join("Cy", hero="sefa")
    assert party.host.post("encounter", creatures=MIXED)["party"] == {"budget": 75, "items": 0, "size": 3}
    assert party.host.post("encounter", creatures=MIXED, party=THREE)["party_total"] == 83
    friend.post("encounter", 403, creatures=MIXED)
    friend.order("encounter", 403, creatures=MIXED)
    assert friend.request("GET", f"/tables/{party.id}/encounter").status_code == 403


def test_each_creature_is_a_copy_of_its_own_and_a_second_request_adds_none(server, dice):
    party = Party(server, WORLD, hero="mira")
    gm = party.join("Gil", "gm")
    party.host.order("encounter", 403, creatures=MIXED)
    for creatures in ({}, {"silt_crab": 21}, {"missing": 1}):
        assert gm.order("encounter", None, creatures=creatures)["code"] in ("over_limit", "no_such_creature")
    for _ in range(2):
        assert not refusals(gm.post("orders", order={"do": "encounter", "creatures": MIXED}, request_id="once"))
    foes = [actor for actor in party.state().actors.values() if actor.creature in MIXED and actor.passing]
    assert len({each.name for each in foes}) == 3
    gm.order("apply", who=[foes[0].id], effects=[{"kind": "damage", "amount": "5"}])
    assert [party.state().actors[each.id].tracks["vitality"] for each in foes] == [8, 13, 25]


def test_the_pages_keep_an_empty_box_unknown(server):
    form = {"creature.canal_watcher": "2", "budget": "50", "items": "", "size": ""}
    for url in (f"/tables/{Party(server, WORLD).id}/encounter", f"{Builder.copy(server, WORLD).url[4:]}/encounter"):
        assert "Foes 50 · Party unknown" in server.post(url, data=form).text
        assert "Difference −8 · ratio 50/58" in server.post(url, data={**form, "items": "8"}).text
        assert "Foes 50 · Party unknown" in server.get(url, params={**form, "do": "start"}).text
        assert 'href="?creature.canal_watcher=2&amp;budget=50"' in server.post(url, data=form).text
        assert server.post(url, data={**form, "size": "many"}).status_code == 422


@pytest.mark.parametrize(("budget", "expected"), [(25, ["3", "2", "13"]), (50, ["5", "3", "25"]), (1, ["1", "2", "1"])])
def test_the_studio_gives_a_new_creatures_foundation_from_its_budget(server, budget, expected):
    edit = add("bestiary", name="Sprat", stats={"budget": budget, "physical": 0, "mental": 0, "magical": 0})
    ledger = Builder.copy(server, WORLD).post("preview", path=["bestiary", ""], edits=[edit]).json()["ledger"]
    assert [ledger["Stat points"].removeprefix("0 of "), ledger["PB"], ledger["Vitality"]] == expected
