"""What heroes have invented, as the Studio sees it."""

import pytest
from building import Builder, add, put
from inventing import WISH, lance, level_up
from party import Party, titles

LANCE = "own_ice_lance"


@pytest.fixture
def world(server, dice):
    return Builder.copy(server, "classic-d20")


def inventor(world, draft=None):
    party = Party(world.client, world.id)
    level_up(party, party.host)
    party.host.post("inventions", **WISH, draft=draft or lance())
    return party


def test_listed_shared_and_kept(world):
    assert world.get("inventions") == []
    party, _ = inventor(world), Party(world.client, world.id)
    (made,), route = world.get("inventions"), f"inventions/{party.id}/{LANCE}"
    assert [made[key] for key in ("table", "id", "name", "shared", "kept")] == [
        party.id,
        LANCE,
        "Ice lance",
        False,
        False,
    ]
    assert "3d6 cold damage" in made["sentence"] and made["maker"] == party.host.get()["sheet"]["name"]

    for _ in range(2):
        assert world.client.patch(f"{world.url}/{route}", json={"shared": True}).json()["shared"]
    assert titles(party.host.last_turn()) == ["Ice lance is shared"]

    for _ in range(2):
        assert world.post(f"{route}/keep").json()["version"] == 2
    assert world.look("abilities", LANCE) == made["definition"] and world.get("inventions")[0]["kept"]
    assert LANCE in Party(world.client, world.id).host.get("catalog")["abilities"]
    assert world.post(f"inventions/{party.id}/own_nothing/keep").status_code == 404
    assert world.client.get("/api/studio/worlds/nowhere/inventions").status_code == 404


def test_it_is_kept_in_the_words_of_the_latest_version(world):
    party = inventor(world, lance(1, 1, {"kind": "condition", "condition": "prone", "duration": "1 round"}))
    route = f"inventions/{party.id}/{LANCE}/keep"
    world.edit(put("conditions/prone/id", "floored"), add("abilities", name="Ice Lance"))
    assert world.post(route).json()["code"] == "name_taken"
    world.edit(put("abilities/ice_lance/name", "Icicle"), add("conditions", id="prone", name="Prone to sulk"))
    assert world.post(route).is_success
    assert world.look("abilities", LANCE)["onHit"][1]["condition"] == "floored"
