"""A world with a ledger in the Studio: building, trying, borrowing, files, and a new version."""

import pytest
from building import Builder, add, put, remove
from files import refusal, send
from party import Party, Seat

from rulebard.server.studio.edits import Put, edited
from rulebard.server.studio.rehearsing import rehearse_all
from support import TOKEN

WORLD = "swordweave"
KEEL = {"name": "Even Keel", "rule": "Nothing tips me over.", "price": 3, "number": "prowess", "amount": 2}
TAM = {
    "name": "Tam", "picks": ["verb_2", "domain_water"], "mirrored": ["long_stride"], "gear": ["canal_hook"] * 2,
    "choices": {"proficient": "mental", "size": "small"}, "budget": 30,
}  # fmt: skip


@pytest.fixture
def world(server):
    return Builder.copy(server, WORLD)


def veteran(server, world=WORLD):
    """With a drawback, an agreed budget, a spare hook and a primitive of their own."""
    party = Party(server, world, plan=TAM)
    party.host.post("proposals", proposal=KEEL)
    (draft,) = party.host.get("inventions")["waiting"]
    party.host.post(f"drafts/{draft['hero']}", mark=draft["kept"]["mark"], allow=True)
    return party


def host_of(server, done):
    party = Party.__new__(Party)
    party.client, party.id = server, done["table"]
    return Seat(party, 1, TOKEN)


def adopt(party):
    url = f"/api/studio/games/{party.id}/adoption"
    offer = party.host.get(url)
    assert offer["status"] == "ready", offer
    party.host.post(url, mark=offer["mark"])
    return [each["text"] for each in offer["consequences"]]


def test_each_kind_of_entry_has_its_ledger_as_it_is_edited(world):
    def seen(path, *edits):
        return world.post("preview", path=path.split("/"), edits=edits).json()

    assert seen("heroes/mira")["ledger"]["Spent"] == "24 of 25 BU"
    assert seen("bestiary/canal_watcher")["ledger"]["Left"] == "5"
    assert seen("gear/anchored_hook")["ledger"] == {"Item BU": "4"}
    assert seen("abilities/guided_water")["ledger"]["In all"] == "16 BU"
    poorer = seen("bestiary/canal_watcher", put("bestiary/canal_watcher/stats/budget", 15))
    assert poorer["ledger"]["Overflow"] == "5" and poorer["problems"]
    assert seen("heroes/mira", put("heroes/mira/knows", ["nothing"]))["problems"]


def test_a_price_is_set_beside_its_familys_and_a_container_adds_up_its_ingredients(world):
    def verdict(name):
        return world.post("appraise", path=["abilities", name]).json()["verdict"]

    assert verdict("domain_fire").startswith("It is priced at 4 BU. The rest of")
    assert "its ingredients come to 16 BU" in verdict("guided_water")


def test_try_it_shows_what_a_primitive_opens_and_plays_a_capability(world):
    assert "Domain: opens Fire" in world.post("try", path=["abilities", "domain_fire"]).json()["differences"]
    tried = world.post("try", path=["abilities", "metal_tap"]).json()
    assert tried["rulings"] and not tried["refusal"]
    world.edit(add("scenarios", **tried["scenario"]))
    assert not world.post("try", path=["abilities", "take_cover"]).json()["refusal"]


def test_a_capability_from_the_library_brings_its_ingredients(server, world):
    world.edit(put("adventures", []), put("lore", []))
    world.edit(remove("bestiary/quarry_troll"), remove("abilities/stone_fist"))
    added = world.post("library", part="bestiary", ids=["quarry_troll"]).json()
    assert (added["refused"], added["problems"]) == ([], []) and world.look("abilities", "stone_fist")["refers"]
    wolf = world.post("library", library="classic-d20", part="bestiary", ids=["wolf"]).json()
    assert wolf["refused"] == [] and "typical foe's budget" in str(wolf["adapted"])
    elsewhere = Builder.copy(server).post("library", library=WORLD, ids=["water_impact"]).json()
    assert "free-form workings" in str(elsewhere["refused"])


def test_a_hero_and_a_game_go_out_and_come_back_whole(server, world):
    party = veteran(server)
    sheet, pack, file = party.host.get()["sheet"], party.host.get("pack"), party.host.get("hero")
    party.settle()
    game = party.host.request("GET", "export").content
    for done in (send(server, "h.json", file, world=WORLD), send(server, "g.zip", game)):
        host = host_of(server, done)
        assert host.get()["sheet"]["ledger"] == sheet["ledger"] and host.get("pack")["burden"] == pack["burden"]
    assert "lacks" in refusal(server, "h.json", file, world="moves")
    send(server, "h.json", file, into=world.id)
    ready = Party(server, world.id, hero="tam").host
    assert ready.get()["sheet"]["ledger"] == sheet["ledger"] and ready.get("pack")["burden"] == pack["burden"]


def test_a_game_follows_renames_and_is_told_of_new_prices(server, world):
    party = veteran(server, world.id)
    world.edit(put("abilities/long_stride/id", "big_steps"), put("abilities/domain_water/price", 3))
    assert "Tam's BU spent: 15 → 14 of 30." in adopt(party)
    assert party.host.get()["sheet"]["ledger"]["drawbacks"][0]["id"] == "big_steps"
    assert world.post(f"inventions/{party.id}/own_even_keel/keep").status_code == 200
    adopt(party)
    assert party.host.get()["sheet"]["ledger"]["spent"] == 14


def test_a_new_creature_or_hero_starts_from_a_sound_foundation(world):
    for part, more in (("bestiary", {}), ("heroes", {"knows": ["verb_1", "domain_fire"]})):
        world.edit(add(part, name="Sprat", **world.get(f"sections/{part}")["lists"][0]["blank"], **more))
    rows = {part: world.get(f"sections/{part}")["lists"][0]["rows"] for part in ("bestiary", "abilities")}
    assert rows["bestiary"][-1]["line"].endswith(" BU")
    assert next(each["line"] for each in rows["abilities"] if each["key"] == "verb_1").startswith("4 BU · Verb")


def test_a_rename_tells_a_stat_from_a_choice_or_a_word_of_the_same_spelling(server):
    edition = server.app.state.house.studio.anywhere(WORLD)
    reach = "powers/weaving/aspects/reach"
    for path in ("stats/physical", "choices/proficient/options/magical", "choices/size", f"{reach}/words/near", reach):
        edition = edited(edition, [Put(path=("system", *path.split("/"), "id"), value=f"new_{path.split('/')[-1]}")])
        assert edition.flaws == [], path
    assert [each for each in rehearse_all(edition) if each.failures] == []
