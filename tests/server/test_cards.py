"""Changes that the table-talk GM proposes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from party import Party
from typer.testing import CliRunner

from rulebard.server.cli import app
from support import changed, classic

RANKED = "quick_off_the_mark"


def offer(seat, look, about="", **more):
    exchange = seat.post("questions", 201, query={"look": look, "about": about, **more})
    return exchange["cards"][0] if exchange["cards"] else " ".join(exchange["findings"][0]["lines"])


def agree(seat, card, expect=200):
    return seat.post(f"cards/{card['number']}/agree", expect)


@pytest.fixture
def solo(server, dice):
    return Party(server)


def test_a_card_changes_nothing_until_agreed_applies_once_and_is_undone(solo):
    host, before = solo.host, solo.state()
    card = offer(host, "learn", RANKED)
    assert solo.state() == before
    with ThreadPoolExecutor(4) as pool:
        assert {each["turn"] for each in pool.map(lambda _: agree(host, card), range(4))} == {2}
    assert (solo.state().actors["wizard"].knows[RANKED], host.last_turn()["rulings"][0]["chip"]) == (1, True)
    host.post("undo")
    assert (agree(host, card)["status"], solo.state()) == ("undone", before)


def test_a_card_is_checked_again_when_it_is_applied(solo):
    host = solo.host
    first, second, spell, same = (offer(host, "learn", name) for name in (RANKED, RANKED, "grease", "grease"))
    undo = (agree(host, first), offer(host, "undo"), agree(host, spell))[1]
    assert [agree(host, card, 409)["code"] for card in (second, same, undo)] == ["moved_on", "known", "moved_on"]
    assert solo.state().actors["wizard"].knows[RANKED] == 1
    assert agree(host, offer(host, "undo"))["status"] == "applied"
    assert "grease" not in solo.state().actors["wizard"].knows


def test_the_gates_hold(server, home):
    def fix(world):
        world["id"], world["system"]["stats"][0]["fixed"] = "fixed", True

    house = server.app.state.house
    house.settings.worlds_folder.mkdir(parents=True, exist_ok=True)
    file = house.settings.worlds_folder / "fixed.json"
    file.write_text(changed(classic(), fix).model_dump_json(exclude_unset=True))
    host = Party(server, "fixed").host
    file.unlink()
    assert offer(host, "raise", "strength") == "Strength is fixed, and never goes up."
    assert offer(host, "raise", "wisdom")["lines"][0].startswith("Maren Quillfeather: Wisdom")
    assert offer(host, "learn", "sneak attack") == "Sneak Attack comes only with a level-up."
    assert "level 3" in offer(host, "learn", "fireball")


@pytest.mark.parametrize(("word", "left"), [("little", 7), ("half", 12), ("all", 20)])
def test_a_track_is_mended_by_a_size_word(solo, word, left):
    assert offer(solo.host, "mend") == "Nothing is spent or hurt."
    solo.fight("wizard", "ogre", wizard=2)
    agree(solo.host, offer(solo.host, "mend", word=word))
    assert (solo.hp("wizard"), solo.state().conflicts[0].acting, solo.state().conflicts[0].round) == (left, "wizard", 1)


@pytest.mark.parametrize(
    ("world", "hero", "spent", "hurt", "op"),
    [("moves", "wizard", "focus", "hp", "-"), ("forged", "bruiser", "stress", "lesser_harm", "+")],
)
def test_healing_is_for_hurts_and_not_for_what_was_spent(server, world, hero, spent, hurt, op):
    party = Party(server, world, role="gm", hero=hero)
    party.host.order("apply", who=[hero], effects=[{"kind": "track", "track": spent, "op": op, "amount": "1"}])
    assert offer(party.host, "mend", "heal me").endswith("is not hurt.")
    party.host.order("apply", who=[hero], effects=[{"kind": "track", "track": hurt, "op": op, "amount": "1"}])
    before = party.state().actors[hero].tracks
    agree(party.host, offer(party.host, "mend", "heal me"))
    assert [key for key in before if party.state().actors[hero].tracks.get(key) != before[key]] == [hurt]


def test_what_cannot_be_raised_says_why(solo):
    assert offer(solo.host, "learn", "raise fire bolt a rank") == "Fire Bolt has only one rank."
    assert "only with levels" in offer(Party(solo.client, "forged").host, "raise", "prowl")


def test_a_mark_is_mended_downwards(server):
    party = Party(server, "forged", role="gm")
    party.host.order("apply", who=["bruiser"], effects=[{"kind": "track", "track": "stress", "amount": "6"}])
    agree(party.host, offer(party.host, "mend", "a little stress"))
    assert party.state().actors["bruiser"].tracks["stress"] == 3


def test_in_a_group_the_host_hears_of_a_card_once_the_player_agrees_and_has_the_last_word(party):
    bo, card = party.join("Bo", hero="rogue"), offer(party.ann, "give", "longbow")
    assert (card["waits_for"], party.host.get()["cards"]) == (["Host"], [])
    agree(party.host, card, 404)
    with party.host.listening() as next_event:
        next_event()
        assert agree(party.ann, card)["status"] == agree(party.ann, card)["status"] == "waiting"
        while not (standing := next_event()["standing"]) or not standing["cards"]:
            pass
    assert (standing["cards"][0]["title"], bo.get()["cards"]) == ("Gain Longbow", [])
    agree(bo, card, 404)
    assert party.host.last_turn()["number"] == 1
    assert agree(party.host, card)["status"] == "applied"
    assert "longbow" in party.state().actors["cleric"].gear

    card = agree(party.ann, offer(party.ann, "learn", RANKED))
    assert party.host.say("/decline", 201)["text"] == "Learn Quick off the Mark. Host turned it down."
    assert agree(party.ann, card, 409)["code"] == "card_closed"
    assert "their player" in offer(party.ann, "give", "a dagger to Jory")


def test_without_the_hosts_word_the_limits_on_gifts_hold(party):
    dear = offer(party.ann, "give", "wand of fireball")
    party.host.patch("", host_agrees=False)
    assert agree(party.ann, dear, 409)["code"] == "needs_host"
    assert "needs the host's word" in offer(party.ann, "give", "wand of fireball")
    assert agree(party.ann, offer(party.ann, "give", "dagger"))["status"] == "applied"


def test_one_player_cannot_bury_the_host_in_cards(party, monkeypatch):
    monkeypatch.setattr("rulebard.server.play.counsel.deciding.MAX_WAITING", 1)
    first, second = (offer(party.ann, "give", name) for name in ("dagger", "club"))
    agree(party.ann, first)
    assert agree(party.ann, second, 409)["code"] == "too_many_cards"
    party.ann.post(f"cards/{first['number']}/decline")
    assert agree(party.ann, second)["status"] == "waiting"


def test_the_gms_card_waits_for_the_player(party):
    gm = party.join("Gil", "gm")
    assert gm.post("questions", 201, query={"look": "learn", "about": RANKED})["findings"][0]["title"] == "For whom?"
    card = agree(gm, offer(gm, "learn", "teach Tobren quick off the mark"))
    assert (card["waits_for"], party.host.get()["cards"]) == (["Ann"], [])
    assert agree(party.ann, party.ann.get()["cards"][0])["status"] == "applied"


def test_an_undo_follows_the_tables_rule(party):
    party.ann.say("/use light")
    card = agree(party.ann, offer(party.ann, "undo"))
    assert (card["status"], party.ann.last_turn()["number"]) == ("waiting", 2)
    assert (agree(party.host, card)["status"], party.ann.last_turn()["number"]) == ("applied", 1)
    party.host.patch("", undo="off")
    assert "turned undo off" in offer(party.ann, "undo")


def test_the_card_of_one_who_has_left_does_nothing(party):
    card = agree(party.ann, offer(party.ann, "give", "longbow"))
    party.host.delete(f"seats/{party.ann.number}")
    agree(party.host, card, 409)
    assert party.host.get()["cards"] == [] and "longbow" not in json.dumps(party.state().model_dump())


def test_in_the_terminal(encoder):
    lines = "/use fireball\n/ask why?\n/ask odds of a hard arcana check\n/ask teach me grease\n/agree\n/agree\n"
    out = CliRunner().invoke(app, ["play", "classic-d20", "--no-story"], input=lines).output
    for text in ("Why Fireball was refused", "30% Success", "/agree to it", "Learns Grease", "No card is waiting"):
        assert text in out
