"""A ledger, where people meet it: the creator, the sheet, growth and the pack."""

import pytest
from party import Party, Seat, refusals

from support import answer, call, connect_model

WORLD = "swordweave"
FOUNDED = ["verb_2", "domain_water"]
MIRA = {"name": "Mira", "picks": ["river_caravan", "river_hand", "water_impact"], "choices": {"proficient": "magical"}}


def draft(server, describe="", **plan):
    reply = server.post(f"/api/worlds/{WORLD}/draft", json={"plan": plan, "describe": describe})
    assert reply.status_code == 200, reply.text
    return reply.json()


def offer(view, name, sort=None):
    return next(each for each in view["offers"] if each["id"] == name and sort in (None, each["sort"]))


def figures(sheet, names):
    return [sheet["ledger"][name] for name in names.split()]


def test_a_container_adds_only_what_is_lacking_and_each_acquisition_is_listed_once(server):
    assert offer(draft(server), "river_hand")["amount"] == 16
    assert offer(draft(server, picks=["river_caravan"]), "river_hand")["amount"] == 4
    form = draft(server, **MIRA)
    assert form["problems"] == [] and figures(form["sheet"], "spent budget unspent") == [24, 25, 1]
    (verb,) = (each for each in form["sheet"]["ledger"]["bought"] if each["id"] == "verb_2")
    assert verb["amount"] == 8 and {"River Hand", "Guided Water"} <= set(verb["within"])
    assert form["sheet"]["ledger"]["access"]["Domain"] == ["Water"]
    assert offer(form, "verb_1")["covered"] and not offer(form, "verb_3")["covered"]


def test_the_creator_says_what_is_still_required(server):
    form = draft(server, stats={"physical": 5, "mental": 5, "magical": 2})
    assert form["points_left"] == -2 and form["stat_values"] == [5, 4, 3, 2, 1, 0, -1]
    assert {each["code"] for each in form["problems"]} == {"bad_stats", "unfounded"}


def test_spending_fills_the_budget_then_credit_then_an_allowed_overflow(server):
    plan = {"picks": [*MIRA["picks"], "domain_fire"], "mirrored": ["long_stride"]}
    assert [each["code"] for each in draft(server, **plan)["problems"]] == ["over_budget"]
    form = draft(server, **plan, overflow=True)
    assert form["problems"] == [] and figures(form["sheet"], "spent credit debt overflow") == [28, 2, 2, 1]


def test_the_host_agrees_a_start_which_those_who_join_later_share(server):
    assert figures(draft(server, picks=FOUNDED, level=5)["sheet"], "budget most_debt") == [69, 8]
    assert draft(server, picks=FOUNDED, budget=10)["problems"][0]["code"] == "no_budget"
    party = Party(server, WORLD, plan={**MIRA, "budget": 40})
    friend = party.join("Bo", plan={"name": "Tam", "picks": FOUNDED})
    assert figures(friend.get()["sheet"], "spent budget") == [12, 40]


@pytest.mark.parametrize("asked", [{"overflow": True}, {"level": 3}, {"budget": 90}])
def test_only_the_host_can_go_past_the_usual_start(server, asked):
    party, plan = Party(server, WORLD, hero="mira"), {"name": "Tam", "picks": FOUNDED, **asked}
    stranger, friend = Seat(party, 0, "nobody"), party.join("Bo", plan={"name": "Ana", "picks": FOUNDED})
    stranger.post(party.invite(), 403, name="Cy", plan=plan)
    stranger.post(f"{party.invite()}/draft", 403, plan=plan)
    friend.post("draft", 403, plan=plan)
    friend.send("PUT", f"seats/{friend.number}/hero", 403, json=plan)


def test_a_described_hero_has_a_foundation_within_the_budget(server):
    form = draft(server, "Ash is a small, Magical smith who throws fire")
    assert form["problems"] == [] and "Fire" in form["sheet"]["ledger"]["access"]["Domain"]
    assert form["plan"]["choices"] == {"proficient": "magical", "size": "small"}


def test_a_described_weaver_is_best_at_what_their_workings_roll(server):
    assert draft(server, "A glassblower who throws fire")["plan"]["choices"]["proficient"] == "magical"
    assert draft(server, "A martial smith who bends metal")["plan"]["choices"]["proficient"] == "physical"


def test_a_model_cannot_spend_a_hero_out_of_their_foundation(client, model):
    connect_model(client)
    model.will(answer(call("fill_form", name="Ash", picks=["range_extreme", "domain_fire"], choice_size="large")))
    form = draft(client, "A giant")
    assert form["problems"] == [] and form["plan"]["picks"][0] == "domain_fire"
    assert form["sheet"]["choices"]["Size"] == "Large"


def test_a_players_overflow_waits_for_the_host(server):
    party = Party(server, WORLD, plan={"name": "Tam", "picks": FOUNDED})
    friend, buy = party.join("Bo", plan=MIRA), {"do": "learn", "ability": "domain_fire"}
    assert offer(friend.get("growth"), "domain_fire")["closed"]["code"] == "over_budget"
    friend.post("turns", action={"do": "learn", "ability": "long_stride", "mirrored": True})
    friend.post("turns", action=buy)
    assert refusals(friend.last_turn()) == ["over_budget"]
    friend.order("allow", 403)
    assert party.host.get()["can_allow"]
    party.host.order("allow")
    assert figures(friend.get()["sheet"], "spent debt overflow") == [28, 2, 1]
    assert "Long Stride, mirrored" in friend.request("GET", f"/tables/{party.id}/growth").text
    assert "1 drawback" in friend.request("GET", f"/tables/{party.id}").text


def test_gear_is_equipped_one_at_a_time_within_the_slots(server):
    host = Party(server, WORLD, plan={**MIRA, "gear": ["canal_hook"] * 3 + ["cudgel"]}).host

    def hooks():
        pack = host.get("pack")
        return next(each["in_use"] for each in pack["carried"] if each["id"] == "canal_hook"), pack["burden"]["slots"]

    assert hooks() == (1, 4)
    for _ in range(2):
        host.post("turns", action={"do": "equip", "gear": "canal_hook"})
    assert refusals(host.last_turn()) == ["no_room"] and hooks() == (2, 6)
    assert "2 equipped" in host.request("GET", f"/tables/{host.party.id}/pack").text
    host.post("turns", action={"do": "equip", "gear": "canal_hook", "on": False})
    assert hooks() == (1, 4)


def test_the_creators_page_buys_an_ingredient_a_second_time(server):
    form = {"world": WORLD, "hero": "-", "plan.for": "- - new", "plan.pick": FOUNDED, "plan.again": "long_stride"}
    page = server.post("/tables", data=form).text
    assert "<b>16</b> of 25 BU spent" in page and "2 of 2 times" in page


def test_a_number_on_the_sheet_names_each_of_its_parts(server):
    values = draft(server, picks=FOUNDED, mirrored=["long_stride"])["sheet"]["values"]
    parts = next(each["parts"] for each in values if each["id"] == "speed")
    assert [(each["source"], each["value"]) for each in parts] == [
        ("Their size is Medium", 30),
        ("Long Stride, mirrored", -5),
    ]


def test_starting_gear_is_paid_from_the_starting_money(server):
    assert draft(server, picks=FOUNDED, gear=["canal_hook"] * 2)["sheet"]["money"] == "1 mark 6 bits"
    assert draft(server, picks=FOUNDED, gear=["canal_hook"] * 4)["problems"][0]["code"] == "cannot_pay"
