"""No secret is in anything that a player or a spectator is sent, and each is in what its owner is sent."""

import html
import json
import re

from party import OGRE_HP, Party

from support import MODEL_KEY, TOKEN, classic, connect_model, story

HOOK = "https://chat.test/hooks/very-secret"


def all_sent_to(seat):
    """By each door. Only words are kept, so that no way of escaping text hides one."""
    table, view = seat.party.id, seat.get()
    paths = ["", "turns", "digest?after=0", "invites", *(f"turns/{n}" for n in range(1, view["last_turn"] + 1))]
    paths += [f"declarations/{number}" for number in range(1, 9)]
    paths += [f"/tables/{table}{page}" for page in ("", "/party", "/earlier?before=99")]
    sent = {path: seat.request("GET", path).text for path in paths}
    for stream in (f"/api/tables/{table}/events", f"/tables/{table}/stream"):
        with seat.listening(stream) as next_event:
            sent[stream] = json.dumps(next_event(), ensure_ascii=False).replace("\\n", " ")
    return {path: words(html.unescape(text)) for path, text in sent.items()}


def words(text):
    return f" {' '.join(re.findall(r'[A-Za-z0-9]+', text))} "


def where(sent, secret):
    return [path for path, text in sent.items() if words(secret) in text]


def test_no_secret_reaches_a_player_or_a_spectator(server, dice, endpoint):
    party, adventure = Party(server, role="gm"), classic().adventures[0]
    gm, ann, bo = party.host, party.join("Ann", hero="wizard"), party.join("Bo", hero="cleric")
    wim, invite = party.join("Wim", "spectator"), gm.post("invites", 201, role="gm")["token"]
    endpoint.router.post(HOOK).respond(500)
    gm.patch("", webhook=HOOK)
    party.fight("wizard", "cleric", "ogre")
    bo.say("/w gm the dog is a spy", 201)
    bo.post("rolls", 201, dice="d20 to palm the amulet", secret=True)
    gm.post("rolls", 201, dice="d20 for wandering horrors", secret=True)
    gm.order("apply", who=["ogre"], effects=[{"kind": "damage", "amount": "10"}])
    connect_model(server)
    gm.patch("", review=True)
    endpoint.will(story("A purple heron lands."))
    bo.declare("/use sacred flame on ogre")
    ann.say("/use magic missile on ogre")
    assert bo.declare("/use fireball on ogre to betray them")["status"] == "refused"
    party.settle()

    for_the_gm = [
        *(
            " ".join(notes.split()[:7])
            for notes in (adventure.notes, adventure.scene["landing"].notes, adventure.person["hesper"].notes)
        ),
        "the dog is a spy",
        "to palm the amulet",
        "for wandering horrors",
        "A purple heron lands",
        "to betray them",
        "The webhook failed",
        *map(str, (OGRE_HP, OGRE_HP - 10, party.hp("ogre"))),
        invite,
        TOKEN,
    ]
    for_nobody = [party.snapshot().table.dice_secret, HOOK, "very-secret", MODEL_KEY]
    seen_by_gm = all_sent_to(gm)
    assert [secret for secret in for_the_gm if not where(seen_by_gm, secret)] == []
    assert [secret for secret in (*for_nobody, ann.token, bo.token) if where(seen_by_gm, secret)] == []
    for stream in (f"/api/tables/{party.id}/events", f"/tables/{party.id}/stream"):
        assert stream in where(seen_by_gm, "A purple heron lands") and stream in where(seen_by_gm, "the dog is a spy")
    for seat, other in ((ann, wim), (wim, ann)):
        sent, secrets = all_sent_to(seat), (*for_the_gm, *for_nobody, bo.token, other.token)
        assert {secret: paths for secret in secrets if (paths := where(sent, secret))} == {}
        assert where(sent, seat.token) == [f"/tables/{party.id}/party"]
    invitation = words(wim.request("GET", party.invite()).text)
    assert [secret for secret in (*for_the_gm, *for_nobody, ann.token) if words(secret) in invitation] == []


def test_a_host_who_plays_is_not_shown_what_the_gm_is(party):
    party.join("Gil", "gm")
    party.fight("wizard", "cleric", "ogre")
    party.ann.say("/w gm the dog is a spy", 201)
    sent, notes = all_sent_to(party.host), " ".join(classic().adventures[0].notes.split()[:7])
    assert [secret for secret in ("the dog is a spy", str(OGRE_HP), notes) if where(sent, secret)] == []
    assert where(sent, "Ogre")


def test_a_foes_armour_and_bonuses_are_in_no_roll_and_no_question(party):
    gm = party.join("Gil", "gm")
    party.fight("cleric", "wizard", "ogre")
    party.ann.choose(by_hand=True)
    party.host.declare("/end")
    assert "11" not in party.ann.say("/use mace on ogre")["question"]["prompt"]
    party.ann.post("answer")
    numbers = [
        [(roll["against"], bool(roll["modifiers"])) for ruling in turn["rulings"] for roll in ruling["steps"][:1]]
        for turn in (gm.last_turn(), party.ann.last_turn())
    ]
    assert (numbers[0][0], numbers[1][0]) == ((11, True), (None, True))
    assert (numbers[0][1][1], numbers[1][1][1]) == (True, False)
