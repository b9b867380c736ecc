"""Invites, and the seats that they give."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from party import Party, Seat, titles

from rulebard.server.play.invites import MAX_INVITES
from rulebard.server.play.seats import MAX_PLAYERS


@pytest.fixture
def stranger(party):
    return Seat(party, 0, "nobody")


def test_an_invite_shows_who_is_there_and_which_heroes_are_taken(party, stranger):
    seen = stranger.get(party.invite())
    assert (seen["title"], seen["names"], seen["taken"]) == ("The Drowned Bell", ["Host", "Ann"], ["wizard", "cleric"])
    assert party.join("Bo").get()["seat"]["hero"] == "fighter"


def test_a_revoked_invite_lets_nobody_else_in(party, stranger):
    party.host.delete(f"invites/{party.invite().rpartition('/')[2]}")
    assert stranger.get(party.invite(), 404) == stranger.post(party.invite(), 404, name="Bo")
    assert (party.host.get("invites"), party.ann.get()["seat"]["name"]) == ([], "Ann")


def test_an_invite_is_revoked_only_at_its_own_table(party, stranger):
    assert Party(party.client).host.delete(f"invites/{party.invite().rpartition('/')[2]}", 404)
    assert stranger.get(party.invite())["table"] == party.id


@pytest.mark.parametrize(
    ("typed", "origin", "warning"),
    [
        ("game.example.org/tables/abc", "https://game.example.org", ""),
        (" 192.168.1.20:8020 ", "http://192.168.1.20:8020", ""),
        ("[fd00::1]:8020", "http://[fd00::1]:8020", ""),
        ("[fd00::1]", "http://[fd00::1]", ""),
        ("localhost:8020", "http://localhost:8020", "These links work only on this machine."),
        ("http://0.0.0.0:8020/", "http://0.0.0.0:8020", "These links work only on this machine."),
    ],
)
def test_links_start_with_the_public_address_and_warn_if_it_reaches_nobody(party, typed, origin, warning):
    assert party.client.put("/api/address", json={"address": typed}).json() == {"address": origin}
    (invite,) = party.host.get("invites")
    assert (invite["url"], (invite["warning"] or "")[:38]) == (f"{origin}/join/{invite['token']}", warning)


def test_with_no_public_address_links_use_the_hosts_own(party):
    (invite,) = party.host.send("GET", "invites", 200, headers={"Host": "127.0.0.1:8020"})
    assert invite["url"].startswith("http://127.0.0.1:8020/join/") and "only on this machine" in invite["warning"]


def test_a_lan_link_warns_while_the_server_listens_only_to_its_own_machine(party, monkeypatch):
    monkeypatch.setattr(party.client.app.state.house.address, "listening_on", "127.0.0.1")
    party.client.put("/api/address", json={"address": "192.168.1.20:8020"})
    assert "--host 0.0.0.0" in party.host.get("invites")[0]["warning"]


@pytest.mark.parametrize("typed", ["ftp://example.org", "two words", "http://", "example.org:port"])
def test_what_is_no_address_is_named(server, typed):
    assert server.put("/api/address", json={"address": typed}).json()["code"] == "bad_address"


def test_invites_have_a_limit(party):
    for _ in range(MAX_INVITES - 1):
        party.host.post("invites", 201)
    assert f"{MAX_INVITES} invites at most" in party.host.post("invites", 409)["message"]


def test_a_rush_for_the_last_seats_gives_each_a_hero_of_their_own(party, stranger):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: stranger.post(party.invite(), None, name=f"P{n}", hero="rogue"), range(8)))
    assert [each["code"] for each in answers if "code" in each] == ["table_full"] * 2
    heroes = [seat["hero"] for seat in party.host.get()["seats"]]
    assert len({hero["id"] for hero in heroes}) == len({hero["name"] for hero in heroes}) == MAX_PLAYERS
    assert party.join("Wim", "spectator").get()["sheet"] is None


@pytest.mark.parametrize(
    ("joining", "code"),
    [
        ({"name": " aNN "}, "name_taken"),
        ({"name": "\u200b!"}, "no_name"),
        ({"name": "x" * 41}, "too_long"),
        ({"name": "Bo", "hero": "bard"}, "no_such_hero"),
        ({"name": "Bo", "role": "gm"}, "bad_request"),
    ],
)
def test_a_join_that_cannot_be_is_named_and_changes_nothing(party, stranger, joining, code):
    before = party.rows()
    assert (stranger.post(party.invite(), None, **joining)["code"], party.rows()) == (code, before)


def test_a_player_acts_for_their_own_hero_alone(party):
    before = party.rows()
    for seat, other in ((party.ann, "wizard"), (party.ann, "hesper"), (party.host, "cleric")):
        assert seat.say("/use light", 403, who=other)["code"] == "not_yours"
    party.ann.say("/use fireball", 403, waived=True)
    party.ann.post("turns", 403, action={"do": "check", "check": "stealth", "risk": "delay"})
    party.host.patch("seats/2", 403, orders="hold")
    assert party.rows() == before


def test_a_new_token_shuts_out_the_old_one_and_its_stream(party):
    with party.ann.listening() as next_event:
        next_event()
        fresh = Seat(party, 2, party.host.post("seats/2/token")["token"])
        party.host.post("messages", 201, text="Is this private?", to=2)
        assert "Is this private?" not in str(list(iter(next_event, None)))
    assert (party.ann.get("", 401)["code"], fresh.get()["seat"]["hero"]) == ("no_seat", "cleric")


def test_a_hero_waits_as_they_are_for_one_who_leaves_and_comes_back(party):
    party.ann.say("/use bless")
    party.host.post("messages", 201, text="For Ann alone", to=2)
    party.ann.delete("seats/2")
    assert (party.ann.get("", 401)["code"], party.host.get()["is_group"]) == ("no_seat", False)
    party.host.say("/use light")
    again = party.join("Ann", hero="cleric")
    assert (again.track("slot_1"), again.heard("whisper")) == (3, [])


def test_the_hosts_seat_stays(party):
    assert {party.host.delete("seats/1", 409)["code"], party.host.post("seats/1/token", 409)["code"]} == {"is_host"}
    assert party.host.delete("seats/9", 404)["code"] == "no_such_seat"


def test_the_host_changes_roles(party, stranger):
    wim = party.join("Wim", "spectator")
    party.host.patch("seats/3", role="player", hero="rogue")
    assert titles(wim.say("/check stealth")) == ["Stealth"]
    party.host.patch("seats/3", role="gm")
    assert (wim.get()["sheet"], bool(wim.get()["desk"])) == (None, True)
    assert party.host.patch("seats/2", 409, role="gm") == stranger.post(party.invite("gm"), 409, name="Gil")
    party.host.patch("seats/3", role="player")
    assert (wim.get()["seat"]["hero"], wim.get()["desk"]) == ("rogue", None)
    assert party.ann.heard("event")[-1] == "Wim now sits in as a player."


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"orders": "fireball"}, "no_such_ability"),
        ({"habits": {"bless": "always"}}, "no_such_ability"),
        ({"name": "host"}, "name_taken"),
        ({"hero": "rogue"}, "hero_is_set"),
        ({"role": "gm"}, "not_yours"),
    ],
)
def test_a_change_of_seat_that_cannot_be_is_named(party, change, code):
    before = party.rows()
    assert (party.ann.choose(None, **change)["code"], party.rows()) == (code, before)
