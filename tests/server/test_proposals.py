"""A player proposes a primitive with a price, and the host decides."""

import pytest
from party import Party, refusals

from support import answer, call, connect_model

WORLD = "swordweave"
TAM = {"name": "Tam", "picks": ["verb_2", "domain_water"]}
KEEL = {"name": "Even Keel", "rule": "Nothing tips me over.", "price": 3, "number": "prowess", "amount": 2}


@pytest.fixture
def party(server):
    party = Party(server, WORLD, hero="mira")
    party.tam = party.join("Bo", plan=TAM)
    return party


def decide(party, expect=200, by=None, **verdict):
    (draft,) = party.host.get("inventions")["waiting"]
    return (by or party.host).post(
        f"drafts/{draft['hero']}", expect, mark=draft["kept"]["mark"], **{"allow": True, **verdict}
    )


def standing(seat):
    sheet = seat.get()["sheet"]
    return sheet["ledger"]["spent"], next(each["value"] for each in sheet["skills"] if each["id"] == "prowess")


def test_nothing_is_spent_until_the_host_allows_it_at_their_own_price(party):
    spent, prowess = standing(party.tam)
    read = party.tam.post("propose", proposal=KEEL)
    assert "+2" in read["sentence"] and read["verdict"].startswith("It is priced at 3 BU") and not read["problems"]
    party.tam.post("proposals", proposal=KEEL)
    party.tam.post("inventions")  # accepting one's own draft only asks again
    assert standing(party.tam) == (spent, prowess)
    decide(party, 403, by=party.tam)
    decide(party, price=5)
    assert standing(party.tam) == (spent + 5, prowess + 2)
    assert party.host.get("inventions")["inventions"][0]["price"] == 5
    party.host.post("undo")
    assert standing(party.tam) == (spent, prowess)


def test_one_that_is_declined_costs_nothing(party):
    before = standing(party.tam)
    party.tam.post("proposals", proposal=KEEL)
    decide(party, allow=False)
    assert standing(party.tam) == before and party.host.get("inventions")["waiting"] == []


def test_an_overflow_takes_the_hosts_word_and_has_its_ceiling(party):
    dear = {**KEEL, "price": 15}
    assert "13 are left" in party.tam.post("propose", proposal=dear)["warning"]
    party.tam.post("proposals", proposal=dear)
    assert decide(party, None)["code"] == "over_budget"
    assert decide(party, None, waive=True, price=24)["code"] == "over_ceiling"
    decide(party, waive=True)
    assert party.tam.get()["sheet"]["ledger"]["overflow"] == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rule": " "}, "Say what its rule is"),
        ({"name": "Long Stride"}, "Long Stride"),
        ({"number": "budget"}, "nothing that a proposal can name"),
        ({"only_if": "@nothing"}, "nothing"),
        ({"number": "vitality", "change": "advantage"}, "Only a check, a save or an attack"),
        ({"number": "damage", "change": "advantage"}, "Only a check, a save or an attack"),
        ({"number": "speed", "change": "advantage"}, "Only a check, a save or an attack"),
        ({"change": "over", "amount": 0}, "zero"),
    ],
)
def test_an_unsound_one_is_refused_with_its_cause(party, changes, cause):
    assert cause in party.tam.post("proposals", 422, proposal={**KEEL, **changes})["message"]


def test_one_that_opens_a_word_gives_access(party):
    party.tam.post("proposals", proposal={"name": "Tinder", "rule": "Fire knows me.", "access": "domain.fire"})
    assert not refusals(decide(party))
    assert party.tam.get()["sheet"]["ledger"]["access"]["Domain"] == ["Water", "Fire"]


def test_a_typed_wish_is_filled_in_by_the_model_and_still_waits(client, model):
    party = Party(client, WORLD, plan=TAM)
    connect_model(client)
    model.will(answer(call("fill_form", rule="Steady on a deck.", number="prowess", change="add", amount=1, price=2)))
    party.host.say("/invent Sea Legs: I never lose my footing on a boat")
    (draft,) = party.host.get("inventions")["waiting"]
    assert (draft["name"], draft["price"], standing(party.host)[0]) == ("Sea Legs", 2, 12)
