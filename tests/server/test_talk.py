"""Table talk, presence, and following a table live."""

import pytest
from party import eventually, titles

from support import connect_model, story


def talk(events, until):
    """The events up to the one with a message, and every message in them."""
    seen, texts = [], []
    while until not in texts:
        seen.append(events())
        texts += [message["text"] for message in seen[-1]["messages"]]
    return seen, texts


def test_chat_reaches_everyone_takes_no_turn_and_no_storyteller_reads_it(party, endpoint):
    connect_model(party.client)
    party.join("Wim", "spectator").post("messages", 201, text="Pizza is here")
    party.ann.say("/ooc Coming", 201)
    assert (party.host.heard("chat"), party.host.get()["last_turn"]) == (["Pizza is here", "Coming"], 1)
    endpoint.will(story("It glows."))
    party.ann.say("/use light")
    assert "Pizza" not in endpoint.prompt()


@pytest.mark.parametrize("whom", ["Bo", "bo,", "Hedda", "Hedda Stroud"])
def test_a_whisper_is_for_its_two_ends_and_the_gm(party, whom):
    bo, gm = party.join("Bo", hero="fighter"), party.join("Gil", "gm")
    party.ann.say(f"/w {whom} trust nobody", 201)
    assert [seat.heard("whisper") for seat in (party.ann, bo, gm, party.host)] == [["trust nobody"]] * 3 + [[]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/w Zed hello", "Start a whisper with whom it is for: Host."),
        ("/w", "Start a whisper with whom it is for: Host."),
        ("/w Host", "Write something to say."),
        ("/ooc", "Write something to say."),
        ("/secret", "Say what to roll"),
        ("/secret 1d1!", "An exploding die needs at least 2 sides"),
        ("/secret @flag.dog", "@flag.dog is not on the sheet"),
    ],
)
def test_talk_that_cannot_be_sent_is_named_and_reaches_nobody(party, line, message):
    before = party.rows()
    assert party.ann.say(line, 422)["message"].startswith(message)
    assert party.rows() == before


def test_a_secret_roll_is_for_its_roller_and_the_gm(party):
    gm = party.join("Gil", "gm")
    total = party.ann.post("rolls", 201, dice="d100 for luck", secret=True)["ruling"]["total"]
    party.ann.say("/roll d1 + 200", 201)
    totals = [
        [message["ruling"]["total"] for message in seat.get()["messages"] if message["ruling"]]
        for seat in (party.ann, gm, party.host)
    ]
    assert totals == [[total, 201], [total, 201], [201]]


def test_a_free_roll_leaves_a_declaration_standing(party):
    party.fight("wizard", "cleric", "ogre")
    party.ann.declare("/use sacred flame on ogre")
    party.ann.say("/roll d6", 201)
    party.ann.post("turns", 201, action={"do": "roll", "text": "d6"})
    assert "Sacred Flame" in titles(party.host.say("/end"))


def test_a_message_sent_twice_is_posted_once_and_its_id_fetches_it_for_nobody_else(party):
    bo = party.join("Bo")
    first, again = (party.ann.post("messages", 201, text="psst", to=1, request_id="a") for _ in range(2))
    assert (again, party.host.heard("whisper")) == (first, ["psst"])
    assert bo.post("messages", 201, text="hello", request_id="a")["text"] == "hello"


def test_a_dropped_stream_resumes_with_no_gap_and_no_repeat(party):
    with party.ann.listening(last_event_id=party.ann.get()["revision"]) as events:
        party.host.say("/use light")
        party.host.post("messages", 201, text="one")
        before, heard = talk(events, "one")
    party.host.post("messages", 201, text="two")
    party.host.say("/use mage armor")
    party.host.post("messages", 201, text="three", to=2)
    with party.ann.listening(last_event_id=before[-1]["id"]) as events:
        party.host.post("messages", 201, text="four")
        after, heard_after = talk(events, "four")
    assert heard + heard_after == ["one", "two", "three", "four"]
    assert [turn["number"] for event in after for turn in event["turns"]] == [3]
    assert [turn["status"] for event in before for turn in event["turns"]][-1] == "done"


def test_everyone_sees_who_is_there_and_who_has_declared(party):
    party.fight("wizard", "cleric", "ogre")

    def ann_is(events, wanted):
        return any(event["standing"] and wanted(event["standing"]["seats"][1]) for event in iter(events, None))

    with party.host.listening() as events:
        assert ann_is(events, lambda seat: seat["awaited"] and not seat["present"])
        with party.ann.listening():
            assert ann_is(events, lambda seat: seat["present"])
            party.ann.declare("/end")
            assert ann_is(events, lambda seat: seat["declaration"] and not seat["awaited"])
        assert ann_is(events, lambda seat: not seat["present"])


def test_one_who_becomes_the_gm_is_sent_the_last_turn_as_the_gm_sees_it(party):
    wim = party.join("Wim", "spectator")
    party.ann.choose(by_hand=True)
    party.ann.say("/check stealth")
    with wim.listening() as events:
        assert events()["turns"][-1]["question"]["options"] == {}
        party.host.patch(f"seats/{wim.number}", role="gm")
        seen, _ = talk(events, "Wim now sits in as the GM.")
    assert [list(turn["question"]["options"]) for event in seen for turn in event["turns"]] == [["throw"]]


def test_a_turn_seen_live_is_not_in_the_digest(party):
    with party.ann.listening() as events:
        party.host.say("/use light")
        party.host.post("messages", 201, text="bye")
        talk(events, "bye")
    eventually(lambda: party.ann.get("digest")["after"] == 2)
    assert party.ann.get("digest")["turns"] == 0
