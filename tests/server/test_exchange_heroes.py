"""Heroes as files."""

import copy

import pytest
from building import Builder
from files import refusal, send
from inventing import WISH, lance, level_up
from party import Party, Seat, refusals, titles

from rulebard.engine.field.travel import arrived, departing
from rulebard.engine.state import Actor, Affliction, State
from support import TOKEN

LANCE = "own_ice_lance"


@pytest.fixture(scope="module")
def veteran(lasting_client):
    """A wizard who has gained a level, invented a spell and spent a slot on armour, long into their story."""
    party = Party(lasting_client)
    level_up(party, party.host)
    party.host.post("inventions", **WISH, draft=lance(3, 2))
    party.host.say("/wait 5 hours")
    assert not refusals(party.host.say("/use mage armor"))
    return party.host.get("hero"), party.host.get()["sheet"], party.host.get("growth")


def host_of(server, done):
    party = Party.__new__(Party)
    party.client, party.id = server, done["table"]
    return Seat(party, 1, TOKEN)


@pytest.mark.parametrize("start", [{}, {"no_story": True}])
def test_a_hero_begins_a_new_game_as_they_were(server, veteran, start):
    file, sheet, growth = veteran
    assert (file["rulebard"], file["format"], file["world"]["id"]) == ("hero", 1, "classic-d20")
    assert "1 invention" in send(server, "h.json", file, route="identify")["summary"]
    host = host_of(server, send(server, "h.json", file, world="classic-d20", **start))
    assert sheet["conditions"] and host.get()["sheet"] == sheet and host.get("growth") == growth
    assert host.get("hero") == {**file, "hero": {**file["hero"], "made": True}}
    assert titles(host.say("/use ice lance")) == ["Ice lance"]


def test_a_hero_takes_a_seat_and_no_undo_parts_them_from_their_invention(party, veteran):
    level_up(party, party.host)
    party.host.post("inventions", **WISH, draft=lance(2, 2))
    send(party.client, "h.json", veteran[0], table=party.id, seat=party.ann.number)

    def lances(seat):
        known = (each for group in seat.get()["sheet"]["abilities"].values() for each in group)
        return [(each["id"], "3d6" in each["sentence"]) for each in known if each["name"] == "Ice lance"]

    assert (lances(party.host), lances(party.ann)) == ([(LANCE, False)], [(f"{LANCE}_2", True)])
    assert titles(party.ann.say("/use ice lance")) == ["Ice lance"]
    while party.host.last_turn()["number"] > 1:
        party.host.post("undo")
    assert (lances(party.host), lances(party.ann)) == ([], [(f"{LANCE}_2", True)])
    assert party.ann.get()["sheet"]["tracks"] == veteran[1]["tracks"]


def test_whose_hero_a_seat_may_take(party):
    party.ann.get("hero?who=wizard", 403)
    assert party.host.get("hero?who=cleric") == party.ann.get("hero")


def test_a_world_that_lacks_things_lists_them_all(server, veteran):
    message = refusal(server, "h.json", veteran[0], world="moves")
    assert message.startswith("Moves lacks what") and "Ice lance: " in message
    assert all(word in message for word in ("fire_bolt", "magic_missile", "Track: ", "Condition: "))
    assert server.get("/api/tables").json() == []


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda file: file.update(format=2), "needs a newer Rulebard"),
        (lambda file: file["hero"].update(level="high"), "h.json: hero > level: "),
        (lambda file: file["hero"].update(side="foe"), "of the party"),
        (lambda file: file["hero"]["knows"].update(light=10**9), "hero > knows: a count"),
        (lambda file: file["hero"].pop("inventions"), f"Ability: {LANCE}"),
    ],
)
def test_a_damaged_hero(server, veteran, change, problem):
    file = copy.deepcopy(veteran[0])
    change(file)
    assert problem in refusal(server, "h.json", file, world="classic-d20")


def test_a_hero_becomes_a_ready_one_and_what_has_no_place_is_listed(server, veteran):
    (file, sheet, _), world = veteran, Builder.copy(server, "classic-d20")
    done = send(server, "h.json", file, into=world.id)
    assert done["saved"]["version"] == 2 and "Ice lance" in done["notes"][0]
    assert "Conditions: Mage Armor." in done["left_out"] and "slot" in done["left_out"][0]
    ready = Party(server, world.id, hero=world.look("heroes")[-1]["id"]).host.get()["sheet"]
    assert all(ready[key] == sheet[key] for key in ("name", "calling", "description", "stats"))
    assert LANCE in [each["id"] for group in ready["abilities"].values() for each in group]
    assert "invention" not in str(host_of(server, send(server, "h.json", file, world=world.id)).get("hero"))


def test_companions_and_time_left_travel_and_anothers_spell_does_not():
    def spell(holder):
        return Affliction(condition="c", cause="", held_by=holder, ends_at=1060, since=1000)

    hero = Actor(id="a", name="A", side="party", conditions=(spell("a"), spell("b")), rested={"long": 400})
    pet, friend = Actor(id="owl", name="Owl", side="party", follows="a"), Actor(id="b", name="B", side="party")
    state = State(actors={"a": hero, "owl": pet, "b": friend}, clock=1000)
    there = arrived(State(actors={"owl": friend}, clock=50), departing(state, "a"), "z").actors
    assert [(each.held_by, each.ends_at) for each in there["z"].conditions] == [("z", 110)]
    assert there["z"].rested == {"long": -550}
    assert [(each.name, each.follows) for each in there.values()] == [("B", None), ("A", None), ("Owl", "z")]
