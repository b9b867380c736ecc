"""What heroes have invented, as the Studio sees it, and under another version of their world."""

import pytest
from building import Builder, add, put, remove
from inventing import WISH, picks_left
from party import Party, titles

LANCE = "own_ice_lance"


@pytest.fixture
def world(server):
    """Wren has one pick left."""
    world = Builder.small(server)
    world.edit(put("system/growth/picks/tricks/count", 3))
    return world


def inventor(world, mana=1):
    party, dazing = Party(world.client, world.id), {"kind": "condition", "condition": "dazed", "duration": "1 round"}
    draft = {
        "kind": "Spell",
        "cost": [{"track": "mana", "op": "-", "amount": mana}],
        "target": "one",
        "onHit": [dazing],
    }
    party.host.post("inventions", **WISH, draft=draft, allow=True)
    return party


def adopt(party):
    url = f"/api/studio/games/{party.id}/adoption"
    offer = party.host.get(url)
    party.host.post(url, mark=offer["mark"])
    return " ".join(each["text"] for each in offer["consequences"])


def test_listed_shared_and_kept(world):
    assert world.get("inventions") == []
    party, _ = inventor(world), Party(world.client, world.id)
    (made,), route = world.get("inventions"), f"inventions/{party.id}/{LANCE}"
    assert [made[key] for key in ("table", "id", "maker", "shared", "kept")] == [party.id, LANCE, "Wren", False, False]
    assert made["sentence"].startswith("Costs 1 Mana")

    for _ in range(2):
        assert world.client.patch(f"{world.url}/{route}", json={"shared": True}).json()["shared"]
    assert titles(party.host.last_turn()) == ["Ice lance is shared"]

    for _ in range(2):
        assert world.post(f"{route}/keep").json()["version"] == 3
    assert world.look("abilities", LANCE) == made["definition"] and world.get("inventions")[0]["kept"]
    assert LANCE in Party(world.client, world.id).host.get("catalog")["abilities"]
    assert world.post(f"inventions/{party.id}/own_nothing/keep").status_code == 404
    assert world.client.get("/api/studio/worlds/nowhere/inventions").status_code == 404


def test_it_is_kept_in_the_words_of_the_latest_version(world):
    route = f"inventions/{inventor(world).id}/{LANCE}/keep"
    world.edit(put("conditions/dazed/id", "reeling"), add("abilities", name="Ice Lance"))
    assert world.post(route).json()["code"] == "name_taken"
    world.edit(put("abilities/ice_lance/name", "Icicle"), add("conditions", id="dazed", name="Another"))
    assert world.post(route).is_success
    assert world.look("abilities", LANCE)["onHit"][0]["condition"] == "reeling"


def test_one_that_was_kept_is_not_doubled_and_anothers_gives_way(world):
    first, second = inventor(world), inventor(world, mana=2)
    world.post(f"inventions/{first.id}/{LANCE}/keep")
    world.edit(put(f"abilities/{LANCE}/description", "Colder."))
    assert "is now one of the world's own" in adopt(first)
    assert first.state().inventions == () and LANCE in first.state().actors["wren"].knows

    adopt(second)
    (own,), knows = second.state().inventions, second.state().actors["wren"].knows
    assert own.ability.name == "Wren's Ice lance" and own.ability.id in knows and LANCE not in knows
    assert picks_left(first.host) == picks_left(second.host) == 0


def test_one_follows_a_rename_and_goes_with_what_it_needs(world):
    party = inventor(world)
    world.edit(put("conditions/dazed/id", "reeling"), put("system/tracks/mana/id", "dazed"))
    assert adopt(party) == ""
    lance = party.state().inventions[0].ability
    assert (lance.on_hit[0].condition, lance.cost[0].track) == ("reeling", "dazed")
    world.edit(remove("conditions/reeling"))
    assert "Ice lance no longer works" in adopt(party)
    assert party.state().inventions == () and picks_left(party.host) == 1


def test_a_new_hero_can_pick_one_that_is_shared(world):
    party, plan = inventor(world), {"name": "Cleo", "hero_class": "mage"}
    assert "Ice lance" not in str(party.host.post("draft", plan=plan))
    party.host.patch(f"inventions/{LANCE}", shared=True)
    assert "Ice lance" in str(party.host.post("draft", plan=plan))
    ann = party.join("Ann", plan={**plan, "picks": [LANCE]})
    party.host.post("undo")
    assert party.host.post("undo", 409)["code"] == "hero_needs_it"
    assert "Ice lance" in str(ann.get()["sheet"]["abilities"])
