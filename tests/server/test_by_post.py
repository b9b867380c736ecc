"""Play by post: long timers, the digest, and the webhook."""

import json

import httpcore2
import httpx
import pytest
from party import Party, eventually, titles

HOOK, THREE_DAYS = "https://chat.test/hooks/very-secret", 3 * 24 * 3600


def test_a_deadline_survives_a_restart_and_fires_after_one(serve, dice):
    with serve() as client:
        party = Party(client)
        ann = party.join("Ann", hero="cleric")
        party.host.patch("", timer=THREE_DAYS)
        party.fight("wizard", "cleric", "ogre")
        ann.choose(orders="guiding_bolt")
        party.host.declare("/use magic missile on ogre")
        waiting = ann.get()["round"]
    with serve() as party.client:
        table = party.snapshot().table
        assert (ann.get()["round"], round((table.deadline - table.played_at) / 3600)) == (waiting, 72)
    party.run_out_the_timer()
    with serve() as party.client:
        eventually(lambda: party.state().conflicts[0].round == 2)
        assert titles(ann.last_turn())[:2] == ["Magic Missile", "Guiding Bolt"]


def test_the_timer_runs_from_the_first_declaration_and_a_revision_does_not_put_it_off(party):
    party.fight("wizard", "cleric", "ogre")
    assert party.ann.get()["round"]["deadline"] is None
    party.host.declare("/end")
    deadline = party.ann.get()["round"]["deadline"]
    party.host.declare("I cast magic missile at the ogre")
    assert party.ann.get()["round"]["deadline"] == deadline is not None
    party.host.patch("", timer=None)
    assert party.ann.get()["round"]["deadline"] is None


@pytest.mark.parametrize("timer", [0, 9, 31 * 24 * 3600])
def test_a_timer_has_limits(party, timer):
    assert party.host.patch("", 422, timer=timer)["message"].startswith("timer: Input should be")


def test_the_digest_tells_what_was_missed(party):
    party.ann.choose(away=True, orders="guiding_bolt")
    party.host.post("turns", action={"do": "choose", "option": "board"})
    party.fight("wizard", "cleric", "ogre")
    for _ in range(2):
        party.host.say("/end")
    party.host.post("messages", 201, text="Hurry back", to=2)
    digest = party.ann.get("digest")
    assert (digest["turns"], digest["messages"]) == (4, 1)
    assert "The party came to Over the Drowned Fields." in digest["lines"]
    assert digest["changes"] == [
        "Standing orders played 2 rounds for you.",
        "1st-level slots: 4 → 2.",
        "Host whispered to you.",
    ]
    assert party.ann.get("digest?after=5")["changes"] == []


def test_the_webhook_is_sent_once_for_each_round_that_waits(party, endpoint):
    hook = endpoint.router.post(HOOK).respond(204)
    party.client.put("/api/address", json={"address": "game.example.org"})
    party.ann.choose(name="<!channel>")
    assert party.host.patch("", webhook=HOOK)["options"]["has_webhook"]
    party.fight("wizard", "cleric", "ogre")
    for line in ("/end", "/use fire bolt"):
        party.host.declare(line)
    party.settle()
    assert hook.call_count == 1
    body = json.loads(hook.calls[0].request.content)
    assert body["content"].endswith(f"waiting for Host and <!channel>. https://game.example.org/tables/{party.id}")
    assert ("<" in body["text"], body["allowed_mentions"]) == (False, {"parse": []})
    party.ann.say("/end")
    party.settle()
    assert hook.call_count == 2
    party.host.patch("", webhook="")
    party.host.post("resolve")
    party.settle()
    assert hook.call_count == 2


def test_the_webhook_calls_the_players_again_once_the_gms_creature_has_acted(party, endpoint):
    hook, gm = endpoint.router.post(HOOK).respond(204), party.join("Gil", "gm")
    party.fight("wizard", "ogre", "cleric")
    gm.order("hand_run", who="ogre", by_hand=True)
    party.host.patch("", webhook=HOOK)
    party.ann.declare("/end")
    party.host.say("/end")
    party.settle()
    gm.order("proceed")
    party.settle()
    assert [json.loads(call.request.content)["waiting_for"] for call in hook.calls] == [
        ["Gil", "Host"],
        ["Host", "Ann"],
    ]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(httpx.Response(404), "it answered HTTP 404"), (httpcore2.ConnectError(HOOK), "it could not be reached")],
)
def test_a_webhook_that_fails_tells_the_host_alone(party, endpoint, reply, cause):
    endpoint.router.post(HOOK).mock(side_effect=[reply])
    gm = party.join("Gil", "gm")
    party.host.patch("", webhook=HOOK, rounds=True)
    party.settle()
    assert [seat.heard("note") for seat in (party.host, party.ann, gm)] == [[f"The webhook failed: {cause}."], [], []]


def test_a_webhook_is_a_web_address(party):
    assert party.host.patch("", 422, webhook="chat.test/hook")["code"] == "bad_address"
