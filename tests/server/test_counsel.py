"""The table-talk GM with no model: look-ups, and what each seat may learn from them."""

import json
import runpy
import time

import pytest
from party import OGRE_HP, Party

from rulebard.engine import commands
from rulebard.server.play.counsel import encounters
from rulebard.server.store import ExchangeRow
from rulebard.server.storyteller.counsel.queries import looks_of
from support import ROOT, Table, classic

WORLDS = ("classic-d20", "forged", "moves", "swordweave")


def ask(seat, text, expect=201, **more):
    return seat.post("questions", expect, text=text, **more)


def look(seat, look, about="", **more):
    exchange = seat.post("questions", 201, query={"look": look, "about": about, **more})
    assert not exchange["notice"]
    return exchange["findings"][0]


def shares(finding):
    return {each["name"]: each["share"] for each in finding["chances"]}


@pytest.fixture
def solo(server, dice):
    return Party(server).host


@pytest.fixture(autouse=True)
def few_fights(monkeypatch):
    monkeypatch.setattr(encounters, "MAX_FIGHTS", 3)
    monkeypatch.setattr(encounters, "MAX_SECONDS", 600)


def test_attack_undo_ask_attack_rolls_the_same_dice(server):
    party = Party(server)
    first = party.host.say("/use scorching ray")["rulings"]
    party.host.post("undo")
    before = party.rows()
    for question in ("what are my odds with scorching ray", "why can't I cast fireball", "teach me grease"):
        assert party.host.say(f"/ask {question}", 201)["findings"]
    after = party.rows()
    assert [after[name] == before[name] for name in ("turns", "entries", "messages")] == [True] * 3
    assert party.host.say("/use scorching ray")["rulings"] == first


def test_a_refusal_is_explained_with_its_chip_and_a_remedy_that_works(solo):
    *_, refused = (solo.say("/use scorching ray") for _ in range(3))
    solo.say("/use light")
    found = ask(solo, "why didnt that work")["findings"][0]
    assert found["lines"] == [
        "No 2nd-level spell slot or higher left. Nothing was paid.",
        "It would work after a long rest, which takes 8 hours.",
    ]
    assert [cite["chip"] or cite["name"] for cite in found["cites"]] == ["chip-4-1", "Scorching Ray", "Slots"]
    assert found["cites"][0]["ruling"] == refused["rulings"][0]
    assert look(solo, "why", "chip-4-1") == found
    assert "level 3" in look(solo, "why", "fireball")["lines"][1]
    assert look(solo, "why", "grease")["suggestions"][0]["query"]["look"] == "learn"
    assert look(solo, "why", "magic missile")["lines"] == ["Nothing stops it now."]


def test_a_line_turned_back_in_a_round_is_explained(party):
    party.fight("wizard", "cleric", "ogre")
    party.ann.declare("/use fireball on ogre")
    assert look(party.ann, "why")["title"] == "Why Fireball was refused"
    assert "Fireball" not in json.dumps(look(party.host, "why"))


def test_a_number_is_traced_to_the_roll_or_the_sheet(solo):
    assert look(solo, "number", "fire bolt")["lines"] == ["+3 Spellcasting", "+2 Proficiency"]
    solo.say("/use fire bolt")
    solo.say("/check stealth")
    found = ask(solo, "where does this +5 come from?")["findings"][0]
    assert (found["lines"][1], found["cites"][0]["chip"]) == ("The +5 is: +3 Spellcasting, +2 Proficiency.", "chip-2-1")
    assert look(solo, "number", "my AC")["lines"] == ["+10 Base", "+2 Dexterity modifier"]
    assert look(solo, "number", "+77")["title"] == "Which number?"


def test_odds_are_exact_and_a_follow_up_keeps_its_subject(solo):
    assert shares(look(solo, "odds", "arcana", word="hard")) == {"Success": 0.3, "Failure": 0.7}
    assert shares(look(solo, "odds", "arcana, hard, with advantage"))["Success"] == pytest.approx(0.51)
    assert "Stealth" in ask(solo, "what are my chances of sneaking past")["findings"][0]["title"]
    ask(solo, "what does magic missile do")
    assert "Damage: 10.5 on average, from 6 to 15." in ask(solo, "and my odds with it?")["findings"][0]["lines"]


def test_a_players_odds_are_the_same_whatever_the_foe_and_the_gms_are_not(party):
    gm = party.join("Gil", "gm")
    party.fight("wizard", "cleric", "ogre")
    own, true = look(party.host, "odds", "fire bolt on the ogre"), look(gm, "odds", "Maren's fire bolt on the ogre")
    assert (shares(own)["Hit"], shares(true)["Hit"]) == (0.6, 0.7)
    assert "typical foe" in own["fine"] and "against 11" not in json.dumps(own)
    assert shares(look(party.host, "odds", "sleep on ogre"))["It takes hold"] > 0.5


def test_no_look_up_tells_a_player_a_secret(party):
    gm, adventure = party.join("Gil", "gm"), classic().adventures[0]
    gm.post("notes", 201, about="Hesper", text="She drowned the sexton.", secret=True)
    party.fight("wizard", "cleric", "ogre")
    gm.order("apply", who=["ogre"], effects=[{"kind": "damage", "amount": "10"}])
    party.host.declare("/end")
    party.ann.say("/use mace on ogre")
    ogre = classic().creature["ogre"]
    secrets = (
        "drowned the sexton",
        adventure.person["hesper"].notes[:30],
        str(OGRE_HP),
        "against 11",
        f"AC {ogre.stats['ac']}",
    )

    def heard(seat, looks):
        found = [look(seat, each, about) for each in looks for about in ("Hesper and the ogre", "mace", "last turn")]
        found += [
            look(seat, "rule", "creature:ogre"),
            look(seat, "number", "chip-3-1"),
            look(seat, "history", "harm ogre"),
        ]
        text = json.dumps(found, ensure_ascii=False)
        return [secret for secret in secrets if secret in text]

    assert set(secrets) - set(heard(gm, ("history", "number"))) <= {str(OGRE_HP)}
    assert heard(party.ann, looks_of(gm=False)) == []
    assert heard(party.join("Wim", "spectator"), ("history", "number", "rule", "odds")) == []
    for each in ("encounter", "people", "complications", "ruling"):
        party.ann.post("questions", 403, query={"look": each})


def test_what_an_adventure_hides_is_in_no_players_rulebook(party):
    written = classic().adventures[0].model_dump_json()
    hidden = next(each for each in classic().gear if each.price is None and f'"gear":"{each.id}"' in written)
    gm = party.join("Gil", "gm")
    assert hidden.description not in look(party.ann, "rule", f"gear:{hidden.id}")["lines"]
    assert look(party.ann, "give", f"gear:{hidden.id}")["proposal"] is None
    gm.order("apply", who=["wizard"], effects=[{"kind": "item", "gear": hidden.id}])
    assert hidden.description in look(party.ann, "rule", hidden.name)["lines"]


def test_a_conversation_is_its_own_seats_and_a_gms_goes_with_that_seat(party):
    gm = party.join("Gil", "gm")
    ask(party.ann, "what does the purple heron do")
    look(gm, "rule", "ogre")
    for seat, sees in ((party.ann, True), (party.host, False), (gm, False)):
        pages = (seat.request("GET", path).text for path in ("", "questions", f"/tables/{party.id}/ask"))
        assert ("purple heron" in " ".join(pages)) == sees
    party.host.patch(f"seats/{gm.number}", role="spectator")
    assert gm.get("questions")["exchanges"] == []


def test_what_happened_comes_from_the_turns_that_stand(solo):
    solo.say("Ask about her boy")
    found = ask(solo, "what did she say about tying his ankle?")["findings"][0]
    assert "I tied his ankle" in found["lines"][0] and found["cites"][0]["turn"] == 2
    solo.post("undo")
    assert "I tied" not in json.dumps(look(solo, "history", "ankle"))


@pytest.mark.parametrize("world", WORLDS)
def test_every_look_up_works_in_every_world_and_an_encounter_starts(server, world):
    party = Party(server, world, role="gm", no_story=True)
    gm, before = party.host, party.state()
    for each in looks_of(gm=True):
        assert look(gm, each)["title"]
    for topic in look(gm, "rule")["suggestions"]:
        found = gm.post("questions", 201, query=topic["query"])["findings"][0]
        assert found["lines"] and "@" not in " ".join(found["lines"])
    assert len(look(gm, "people")["lines"]) == 3 and look(gm, "complications")["lines"]
    assert look(gm, "ruling", "a player wants to talk the guard round")["lines"][0].startswith("Call for ")

    exchange = ask(gm, "build me a hard encounter")
    found, (card,) = exchange["findings"][0], exchange["cards"]
    assert found["title"].startswith("Hard fight: ") and "From 3 simulated fights" in found["fine"]
    assert party.state() == before
    assert gm.post(f"cards/{card['number']}/agree")["status"] == "applied"
    foes = gm.last_turn()["rulings"][0]["targets"]
    assert len(foes) == sum(int(word) for word in found["title"].split() if word.isdecimal())


def test_an_encounter_keeps_to_its_theme_and_says_what_does_not_fit(server):
    gm = Party(server, role="gm").host
    kinds = [cite["name"] for cite in look(gm, "encounter", "undead", word="hard")["cites"]]
    assert kinds and all("undead" in each.tags for each in classic().bestiary if each.name in kinds)
    assert "more than this party's easy fight" in look(gm, "encounter", "an easy one with a lich")["lines"][0]


def test_simulated_fights_tell_an_easy_fight_from_a_deadly_one_and_stop_in_time(monkeypatch):
    monkeypatch.setattr(encounters, "MAX_FIGHTS", 8)
    state = Table(classic(), hero="fighter").state

    def tally(peril):
        ambush = commands.Ambush(who="hero", foes=(commands.Foe(creature="kobold"),), peril=peril)
        return encounters.simulate(classic(), state, ambush, seed=1)

    easy, deadly = tally("easy"), tally("deadly")
    assert (easy.fights, easy.counts["won"], easy) == (8, 8, tally("easy"))
    assert deadly.losses["hp"] > 2 * easy.losses["hp"]
    monkeypatch.setattr(encounters, "MAX_SECONDS", 0)
    assert tally("deadly").fights == 0


def test_the_router_reads_most_questions_that_it_was_not_tuned_on(encoder):
    folder = ROOT / "benchmarks/questions"
    cases = [json.loads(line) for line in (folder / "fresh.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(runpy.run_path(str(folder / "score.py"))["misses"](cases, encoder)) <= len(cases) // 5


def test_bad_questions_are_refused_and_a_request_id_asks_once(solo):
    assert ask(solo, " \u200b", 422)["code"] == solo.say("/ask", 422)["code"] == "empty"
    assert "limit is 500" in ask(solo, "why " * 200, 422)["message"]
    assert ask(solo, "what is prone", request_id="a") == ask(solo, "what is prone", request_id="a")
    for about in ("chip-999999999-1", "+" + "9" * 400, "{{ 7 * 7 }} %_\x00"):
        for each in ("why", "number", "odds", "rule", "history", "learn", "give", "mend"):
            assert look(solo, each, about)["proposal"] is None


def test_a_question_whose_server_died_says_so_and_blocks_no_other(solo):
    store, table = solo.party.store.counsel, solo.party.id
    row = store.ask(ExchangeRow(table_id=table, seat=1, question="Lost?", lease=time.time() + 600), time.time())
    assert ask(solo, "what is prone", 409)["code"] == "busy"
    store.renew(row, 0)
    assert "The server stopped" in solo.get("questions")["exchanges"][0]["notice"]
    assert ask(solo, "what is prone")["findings"][0]["title"] == "Prone"


def test_the_pages_work_without_a_script(solo):
    page, accept = f"/tables/{solo.party.id}", {"accept": "text/html"}
    asked = solo.request("POST", f"{page}/turns", data={"text": "/ask teach me <i>grease</i>"}, headers=accept)
    html = solo.request("GET", asked.headers["location"]).text
    assert "Learn Grease" in html and "&lt;i&gt;grease" in html
    assert solo.request("POST", f"{page}/cards/1", data={"do": "agree"}, headers=accept).status_code == 303
    too_long = solo.request("POST", f"{page}/ask", data={"text": "y" * 600}, headers=accept)
    assert (too_long.status_code, "y" * 600 in too_long.text) == (422, True)
