"""What heroes have invented, as the Studio sees it."""

import pytest
from building import Builder, add, put, remove
from inventing import WISH, lance, level_up, picks_left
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


def adopt(party):
    url = f"/api/studio/games/{party.id}/adoption"
    offer = party.host.get(url)
    party.host.post(url, mark=offer["mark"])
    return " ".join(each["text"] for each in offer["consequences"])


def test_one_that_was_kept_is_not_doubled_and_anothers_gives_way(world):
    first, second = inventor(world), inventor(world, lance(2))
    world.post(f"inventions/{first.id}/{LANCE}/keep")
    world.edit(put(f"abilities/{LANCE}/range", 90))
    assert "is now one of the world's own" in adopt(first)
    assert first.state().inventions == () and LANCE in first.state().actors["wizard"].knows

    adopt(second)
    (own,), wizard = second.state().inventions, second.state().actors["wizard"]
    assert own.ability.name == f"{wizard.name}'s Ice lance" and own.ability.id in wizard.knows
    assert LANCE not in wizard.knows and picks_left(first.host) == picks_left(second.host) == 0


def test_one_follows_a_rename_and_goes_with_what_it_needs(world):
    world.edit(add("conditions", name="Chilled", mods=[{"to": "speed", "add": -10}]))
    party = inventor(world, lance(1, 1, {"kind": "condition", "condition": "chilled", "duration": "1 round"}))
    world.edit(put("conditions/chilled/id", "cold"))
    adopt(party)
    assert party.state().inventions[0].ability.on_hit[1].condition == "cold"
    world.edit(remove("conditions/cold"))
    assert "Ice lance no longer works" in adopt(party)
    assert party.state().inventions == () and picks_left(party.host) == 1


def test_a_new_hero_can_pick_one_that_is_shared(server, dice):
    party = Party(server)
    level_up(party, party.host)
    party.host.post(
        "inventions",
        **WISH,
        draft=lance(),
        opening=next(each["key"] for each in party.host.get("invent")["openings"] if each["level"] == 1),
    )
    plan = {"name": "Cleo", "hero_class": "wizard", "people": "elf", "picks": [LANCE]}
    assert "Ice lance" not in str(party.host.post("draft", plan={**plan, "picks": []}))
    party.host.patch(f"inventions/{LANCE}", shared=True)
    assert "Ice lance" in str(party.host.post("draft", plan={**plan, "picks": []}))
    ann = party.join("Ann", plan=plan)
    party.host.post("undo")
    assert party.host.post("undo", 409)["code"] == "hero_needs_it"
    assert "Ice lance" in str(ann.get()["sheet"]["abilities"])
