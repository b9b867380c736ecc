"""Undo in a group: free, approved by the host, or off."""

import pytest
from party import Party, titles


@pytest.fixture
def blessed(party):
    party.ann.say("I cast bless on myself")
    return party


def test_a_group_needs_the_hosts_approval_and_everyone_sees_it(blessed):
    host, ann, watcher = blessed.host, blessed.ann, blessed.join("Wim", "spectator")
    assert ann.get()["options"]["undo"] == "host"
    for _ in range(2):
        assert (ann.post("undo")["undone"], ann.track("slot_1")) == (False, 3)
    assert host.get()["undo_asked_by"] == "Ann"
    with watcher.listening(last_event_id=watcher.get()["revision"]) as next_event:
        assert (host.post("undo")["undone"], ann.track("slot_1")) == (True, 4)
        turns = next(event["turns"] for event in iter(next_event, None) if event["turns"])
    assert [(turn["number"], turn["undone"]) for turn in turns] == [(2, True)]
    assert watcher.heard("event")[-2:] == [
        "Ann asks to undo the last turn.",
        "Host undid the last turn (Tobren Ashdown: I cast bless on myself).",
    ]


def test_the_host_can_let_the_turn_stand(blessed):
    assert blessed.host.post("undo/decline", 409)["code"] == "nothing_asked"
    blessed.ann.post("undo")
    blessed.host.post("undo/decline")
    assert (blessed.host.get()["undo_asked_by"], blessed.ann.track("slot_1")) == (None, 3)
    assert blessed.ann.heard("event")[-1] == "Host lets the last turn stand."


def test_a_request_lapses_with_the_next_turn(blessed):
    blessed.ann.post("undo")
    blessed.host.say("/use light")
    blessed.host.post("undo")
    assert (blessed.host.get()["undo_asked_by"], blessed.ann.track("slot_1")) == (None, 3)


def test_free_undo(blessed):
    blessed.host.patch("", undo="free")
    assert (blessed.ann.post("undo")["undone"], blessed.ann.track("slot_1")) == (True, 4)
    assert [text[:16] for text in blessed.host.heard("event")[-2:]] == ["Anyone can undo.", "Ann undid the la"]


def test_undo_that_is_off_is_off_for_the_host_too(blessed):
    blessed.host.patch("", undo="off")
    for seat in (blessed.host, blessed.ann):
        assert {seat.post(path, 403)["code"] for path in ("undo", "rethink")} == {"undo_is_off"}
        assert (seat.say("/undo", 403)["code"], seat.get()["can_undo"]) == ("undo_is_off", False)
    assert blessed.ann.track("slot_1") == 3


def test_a_granted_rethink_asks_the_player_what_they_meant(blessed):
    blessed.ann.post("rethink")
    blessed.host.post("undo")
    question = blessed.ann.get()["seats"][1]["declaration"]["question"]
    assert (question["prompt"], blessed.ann.track("slot_1")) == ("What did you mean?", 4)
    pick = next(key for key, label in (question["options"] | question["others"]).items() if label == "Use Guidance")
    assert titles(blessed.ann.post("answer", option=pick)) == ["Guidance"]


def test_an_undone_round_keeps_the_others_words_and_rolls_the_same_dice(party, dice):
    dice.clear()
    party.host.choose(habits={"shield": "never"})
    party.fight("wizard", "cleric", "ogre")
    before = party.state()
    party.host.declare("/use magic missile on ogre")
    first = party.ann.say("/use guiding bolt on ogre")
    party.ann.post("undo")
    party.host.post("undo")
    party.settle()
    assert (party.state(), party.ann.awaited()) == (before, ["Ann"])
    assert party.ann.say("/use guiding bolt on ogre")["rulings"] == first["rulings"]


def test_undo_unseats_nobody(blessed):
    bo = blessed.join("Bo", hero="fighter")
    blessed.host.post("undo")
    assert titles(bo.say("/check athletics")) == ["Athletics"]


def test_undo_can_walk_back_past_a_turn_that_the_table_played_by_itself(party):
    gm = party.join("Gil", "gm")
    party.fight("wizard", "ogre", "cleric")
    before = party.state()
    gm.order("hand_run", who="ogre", by_hand=True)
    party.host.choose(away=True, orders="hold")
    party.ann.say("/use sacred flame on ogre")
    gm.delete(f"seats/{gm.number}")
    party.settle()
    for _ in range(3):
        party.host.post("undo")
        party.settle()
    assert party.state() == before


@pytest.mark.parametrize("guests", [0, 1])
def test_a_typed_undo_that_is_sent_again_takes_back_one_turn(server, guests):
    party = Party(server)
    for _ in range(guests):
        party.join("Ann", hero="cleric")
    for _ in range(2):
        party.host.say("/use magic missile")
    assert party.host.say("/undo", request_id="same")["undone"]
    party.host.say("/undo", 201, request_id="same")
    assert party.host.track("slot_1") == 3
    assert sum("undid" in text for text in party.host.heard("event")) == guests
