"""Notes, lore, the journal, summaries and the recap."""

import asyncio
import json
import re
import threading

import httpx
import pytest
from party import Party, eventually

from rulebard.server.storyteller.memory.index import Index
from rulebard.server.storyteller.memory.notes import Note
from support import Game, answer, call, connect_model, story, verdict

HOME = {"kind": "person", "about": "Bram Oake", "topic": "home", "text": "Bram lives in the mill."}
MOVED = {**HOME, "about": "bram", "text": "Bram has moved to the coast."}
PLAN = {"kind": "plan", "about": "The reeve", "topic": "arson", "text": "The reeve means to burn the ferry tonight."}


class Table(Party):
    def __init__(self, client, model, **new):
        super().__init__(client, **new)
        self.model, self.told = model, 0

    def note(self, *notes):
        self.told += 1
        self.model.will(story(f"Word {self.told}.", call("remember", notes=notes)))
        return self.host.say("/look")

    def ask(self, line):
        """The narrator's prompt for a line."""
        self.model.will(verdict("none"), story("So."))
        self.host.say(line)
        return self.model.prompt()

    def texts(self, about="", query="secrets=true"):
        return [note["text"] for note in self.host.get(f"notes?{query}")["notes"] if about in note["about"].lower()]

    def until_the_scribe_is_due(self, *scribe):
        """Plays up to the next fifth turn."""
        number = self.host.get()["last_turn"]
        for turn in range(number + 1, number // 5 * 5 + 6):
            self.model.will(story(" ".join(f"Wisp {turn}-{n} of the fog rolls by the old landing." for n in range(28))))
            self.model.will(*scribe * (turn % 5 == 0))
            self.host.say("/look")


@pytest.fixture
def table(client, model):
    return Table(client, model, hero="wizard")


def write_up(summary, *notes):
    return answer(call("write_up", summary=summary, notes=notes))


def test_a_note_takes_no_further_call_and_is_recalled_only_when_it_bears_on_the_line(table):
    assert table.note(HOME)["narration"] == "Word 1." and len(table.model.requests) == 1
    assert HOME["text"] not in table.ask("Nice weather")
    assert HOME["text"] in table.ask("Where might I find Bram?")


def test_a_newer_fact_replaces_an_older_and_undo_restores_it(table):
    table.note(HOME, {**HOME, "topic": "trade", "text": "Bram cuts reeds."})
    table.note(MOVED)
    assert table.texts("bram") == [MOVED["text"], "Bram cuts reeds."]
    prompt = table.ask("Where does Bram live?")
    assert MOVED["text"] in prompt and HOME["text"] not in prompt
    for _ in range(2):
        table.host.post("undo")
    prompt = table.ask("Where does Bram live?")
    assert HOME["text"] in prompt and MOVED["text"] not in prompt
    for _ in range(2):
        table.host.post("undo")
    assert table.texts("bram") == [] and "Bram cuts" not in table.ask("Where does Bram live?")


def test_the_host_edits_pins_and_forgets_and_no_undo_or_narrator_overrules_that(table):
    table.note(HOME)
    number = table.host.get("notes")["notes"][0]["number"]
    table.host.patch(f"notes/{number}", text="Bram lives in a barrel.", pinned=True)
    table.host.post("undo")
    table.note(MOVED)
    assert table.texts("bram") == ["Bram lives in a barrel."] and "in a barrel" in table.ask("Nice weather")
    table.host.delete(f"notes/{number}")
    assert "in a barrel" not in table.ask("Where does Bram live?")
    assert table.host.patch(f"notes/{number}", 404, pinned=False)["code"] == "no_such_note"


@pytest.mark.parametrize(
    ("note", "cause"),
    [({"text": " "}, "Write what"), ({"about": "\u200b"}, "who or what"), ({"text": "x" * 1401}, "limit is 1,400")],
)
def test_a_note_that_cannot_be_kept_is_named(party, note, cause):
    assert cause in party.host.post("notes", 422, **HOME | note)["message"]


def test_only_so_many_notes_are_pinned_and_many_are_paged_and_searched(party):
    for number in range(110):
        party.host.post("notes", 201, about=f"Thing {number}", text="It is 100% so.", pinned=number < 20)
    assert party.host.post("notes", 409, **HOME, pinned=True)["code"] == "too_many_pins"
    first = party.host.get("notes?containing=0%25")
    rest = party.host.get(f"notes?containing=0%25&before={first['before']}")
    assert (len(first["notes"]), len(rest["notes"]), rest["before"]) == (100, 10, None)
    assert party.host.get("notes?containing=1%25")["notes"] == []


def test_plans_and_threads_reach_the_narrator_and_no_player(table):
    ann = table.join("Ann", hero="cleric")
    thread = {"kind": "thread", "about": "The dog", "text": "Nobody knows whose ferry dog it is."}
    copied = {"kind": "fact", "about": "Hesper", "text": "It was Hesper who let the sluice drown Underbank."}
    table.note(PLAN, thread, copied)
    table.model.will(story(f"Rain. {PLAN['text']}"))
    assert ann.say("/look")["narration"] == "Rain." and PLAN["text"] in table.model.prompt()
    pages = (f"/tables/{table.id}", f"/tables/{table.id}/journal", "journal", "recap", "")
    seen = "".join(ann.request("GET", page).text for page in pages) + json.dumps(table.texts(query=""))
    seen += table.host.request("GET", f"/tables/{table.id}/notes").text
    assert not any(note["text"] in seen for note in (PLAN, thread, copied))
    assert {PLAN["text"], thread["text"], copied["text"]} <= set(table.texts())


def test_a_promise_that_is_settled_is_no_longer_unfinished(table):
    promise = {"kind": "promise", "about": "Bram", "topic": "knife", "text": "Maren owes Bram 5 silver for a knife."}
    table.note(promise)
    assert table.host.get("recap")["unfinished"] == [promise["text"]]
    table.note({**promise, "text": "Maren has paid Bram.", "status": "settled"})
    assert (table.host.get("recap")["unfinished"], table.texts("bram")) == ([], ["Maren has paid Bram."])


def test_a_settled_promise_is_not_hidden_for_sharing_its_own_words_with_a_secret(table):
    promise = {"kind": "promise", "about": "Bram", "topic": "knife", "text": "Maren owes Bram a silver knife."}
    table.note(promise)
    table.note({**PLAN, "text": "The reeve means to steal the silver knife from Bram."})
    settled = {**promise, "text": "Bram was given the silver knife.", "status": "settled"}
    table.model.will(verdict("none"), story("He nods.", call("remember", notes=[settled])))
    table.host.say("I settle up with Bram")
    assert table.texts("bram", query="") == ["Bram was given the silver knife."]


def test_nothing_is_noted_from_a_telling_that_was_refused_or_has_been_reworded(table):
    table.model.will(story("You sleep.", call("remember", notes=[HOME]), call("rest", kind="long")), story("No."))
    table.host.say("/look")
    assert table.texts("bram") == []
    table.note(HOME)
    table.note(MOVED, PLAN)
    table.host.post("narration", text="Nothing of the kind.")
    assert (table.texts("bram"), table.texts("reeve")) == ([HOME["text"]], [PLAN["text"]])


def test_mending_a_typo_forgets_nothing(table):
    table.model.will(story("Bram livs, he says, in the mill. He promses tea.", call("remember", notes=[HOME])))
    table.host.say("/look")
    table.host.post("narration", text="Bram lives, he says, in the mill: he promises tea.")
    assert table.texts("bram") == [HOME["text"]]
    table.host.post("narration", text="Bram lives, he says, in the hill: he promises tea.")
    assert table.texts("bram") == []


def test_a_retelling_is_not_reminded_of_what_it_is_to_forget(table):
    table.model.will(verdict("none"), story("He points.", call("remember", notes=[HOME])), story("He shrugs."))
    table.host.say("I ask Bram where he lives")
    assert table.texts("bram") == [HOME["text"]]
    table.host.post("retell")
    assert HOME["text"] not in table.model.prompt() and table.texts("bram") == []


def test_a_plain_fact_about_a_person_is_replaced_under_a_short_name_and_one_about_a_thing_is_not(table):
    ring = {"kind": "fact", "about": "Ring", "topic": "home", "text": "It lies in the well."}
    table.note({**HOME, "topic": "trade", "text": "Bram cuts reeds."}, {**HOME, "kind": "fact"}, ring)
    table.note({**MOVED, "kind": "fact"}, {**ring, "about": "Iron ring", "text": "It is set in the quay."})
    assert table.texts("bram") == [MOVED["text"], "Bram cuts reeds."] and len(table.texts("ring")) == 2


def test_a_note_with_a_sheet_figure_or_a_broken_one_is_dropped_and_the_story_stands(table):
    table.note({**HOME, "text": "Maren has 3 hit points."})
    assert table.note({"kind": "rumour"})["narration"] == "Word 2." and table.texts("bram") == []


@pytest.mark.parametrize(
    ("world", "by_keyword", "by_meaning", "lore"),
    [
        ("classic-d20", "Is there a shrine?", "Which deities do folk here worship?", "the Midwife for birth"),
        ("forged", "Any constable about?", "Could we bribe the officers who are chasing us?", "they give receipts"),
        ("moves", "Is there a barrow?", "Who sweeps the old lords' stairs, and mends their roofs?", "one swept stair"),
    ],
)
def test_lore_is_recalled_by_keyword_and_by_meaning(client, model, world, by_keyword, by_meaning, lore):
    table = Table(client, model, world=world)
    prompts = []
    for line in ("Hum hum", by_keyword, by_meaning):
        model.will(story("So."))
        table.host.post("narration", text=line)
        table.host.post("continue")
        prompts.append(model.prompt())
    assert [lore in prompt for prompt in prompts] == [False, True, True]


def test_an_adventures_lore_stays_in_that_adventure(client, model):
    assert "hanged from the sluice" in Table(client, model).ask("Hum. Fen law is harsh, they say")
    model.will(story("A road."))
    assert "hanged from the sluice" not in Table(client, model, premise="A road.").ask(
        "Hum. Fen law is harsh, they say"
    )


def test_after_a_restart_always_on_lore_and_notes_are_in_the_prompt_and_nothing_is_embedded_again(
    serve, endpoint, encoder, monkeypatch
):
    with serve() as client:
        connect_model(client)
        table = Table(client, endpoint)
        table.note(HOME)
    embed, embedded = encoder.load(), []
    monkeypatch.setattr(encoder, "load", lambda: lambda text: embedded.append(text) or embed(text))
    with serve() as table.client:
        prompt = table.ask("Hum. Somebody dwells where the grain is ground")
    assert "No king has been seen in living memory" in prompt and HOME["text"] in prompt
    assert embedded and not any("Bram" in text or "rope-shouldered" in text for text in embedded)


def test_a_second_process_sees_what_the_first_noted_and_undid(serve, table):
    first = table.client
    with serve() as second:
        table.client = second
        table.ask("Nice weather")
        table.client = first
        table.note(HOME)
        table.client = second
        assert HOME["text"] in table.ask("Where is Bram?")
        table.client = first
        table.host.post("undo")
        table.host.post("undo")
        table.client = second
        assert HOME["text"] not in table.ask("Where is Bram?")


def test_with_no_encoder_names_and_words_still_find_a_note():
    index, notes = Index(), [Note("person", "Bram Oake", "He cuts reeds."), Note("place", "Crow Mill", "A ruin.")]
    for number, note in enumerate(notes):
        index.put(number, note, None)
    found = [index.search(line, None, 5, 0.25) for line in ("Where is Bram?", "I search the ruins", "Nice weather")]
    assert found == [notes[:1], notes[1:], []]


def test_the_built_in_storyteller_keeps_a_journal_which_undo_shortens(game):
    def journal():
        return game.client.get(f"{game.url}/journal").json()

    game.act(do="choose", option="ask_boy")
    before = journal()
    assert "I tied his ankle to the bed" in before["events"]["notes"][0]["text"]
    assert [[each["about"] for each in before[kind]] for kind in ("people", "places")] == [
        ["Hesper Crake"],
        ["The Ferry Landing"],
    ]
    assert "wheel" not in json.dumps(before)
    game.act(do="choose", option="board")
    assert journal()["events"]["notes"][0]["text"] == "Arrived: Over the Drowned Fields."
    game.post("undo")
    assert journal() == before


def test_with_a_gm_the_journal_does_not_quote_what_they_may_leave_untold(party):
    party.join("Gil", "gm").patch("", review=True)
    party.ann.post("turns", action={"do": "choose", "option": "ask_boy"})
    assert party.ann.get("journal")["events"]["notes"][0]["text"] == "Ask about her boy."


def test_a_recap_is_shown_on_coming_back_after_a_break(party):
    party.ann.post("turns", action={"do": "choose", "option": "board"})
    page = f"/tables/{party.id}"
    assert "Previously" not in party.ann.request("GET", page).text
    party.set_row(played_at=1)
    assert "Previously" in party.ann.request("GET", page).text and party.ann.get("recap")["is_due"]
    assert (
        "Arrived: Over the Drowned Fields.\nNow: Over the Drowned Fields, Day 1" in party.ann.say("/recap", 201)["text"]
    )


def test_a_summary_after_an_award_holds_no_figure_and_changes_no_sheet(table, dice):
    dice["d6"] = 1
    table.model.will(story(call("award_money", size="trifle")), story("She pays."))
    table.host.say("/look")
    sheet = table.host.get()["sheet"]
    figures = "She was paid 900 gp. She has 99 hit points. Her experience is 5000. She reached level 9."
    table.until_the_scribe_is_due(write_up(f"Maren met three geese. {figures} The fog came in.", HOME))
    table.settle()
    assert table.host.get("journal")["summary"]["text"] == "Maren met three geese. The fog came in."
    prompt = table.ask("Where is Bram?")
    assert "so far: Maren met three geese." in prompt and HOME["text"] in prompt and table.host.get()["sheet"] == sheet
    assert re.findall(r"(?i)hit points \d+|\d+ gp.*?\d+ sp|\d+ gp|\d+ hit|\d{3}", prompt) == [
        "Hit points 20",
        "10 gp 3 sp",
    ]


def test_the_scribe_sees_no_secret_and_undo_brings_back_the_summary_before(table):
    table.note({**PLAN, "about": "The landing"})
    for summary in ("First.", "Second."):
        table.until_the_scribe_is_due(write_up(summary))
        table.settle()
        assert "burn" not in table.model.prompt() and "turned the wheel" not in table.model.prompt()
    assert "so far: First." in table.model.prompt() and "Wisp 5-" not in table.model.prompt()
    assert table.host.get("recap")["summary"] == "Second."
    table.host.post("undo")
    assert table.host.get("recap")["summary"] == "First."


@pytest.mark.parametrize("meanwhile", ["undo", "a newer fact"])
def test_no_turn_waits_for_the_scribe_and_a_late_write_up_spoils_nothing(table, meanwhile):
    go = threading.Event()

    async def slowly(_):
        await asyncio.to_thread(go.wait, 30)
        return write_up("Late.", {**HOME, "about": "Bram"})

    table.until_the_scribe_is_due(slowly)
    eventually(lambda: not table.model.replies)
    table.host.post("undo") if meanwhile == "undo" else table.note(MOVED)
    go.set()
    table.settle()
    expected = ("", []) if meanwhile == "undo" else ("Late.", [MOVED["text"]])
    assert (table.host.get("recap")["summary"], table.texts("bram")) == expected


def test_a_scribe_that_fails_is_tried_again_later_and_one_without_tools_writes_prose(table):
    table.until_the_scribe_is_due(httpx.Response(401))
    table.settle()
    assert (table.host.last_turn()["notice"], table.host.get("recap")["summary"]) == ("", "")

    def only_prose(request):
        table.model.will(only_prose)
        if request.get("tools") or request.get("response_format"):
            return httpx.Response(400)
        return answer(text="<think>Hm.</think>Fog came.", finish="stop")

    table.until_the_scribe_is_due(only_prose)
    table.settle()
    assert table.host.get("recap")["summary"] == "Fog came." and "Wisp 2-" in table.model.prompt()
    table.model.replies.clear()


def test_the_pages_add_change_and_escape_a_note_and_set_the_style(client):
    game, html = Game(client), {"accept": "text/html"}
    url = f"/tables/{game.id}"
    page = client.post(f"{url}/notes", data={**HOME, "text": "<script>x</script>"}, headers=html).text
    assert "&lt;script&gt;x" in page and "<script>x" not in page + client.get(f"{url}/journal").text
    number = client.get(f"{game.url}/notes").json()["notes"][0]["number"]
    assert "Pinned" in client.post(f"{url}/notes/{number}", data={"do": "pin"}, headers=html).text
    refused = client.post(f"{url}/notes/{number}", data={"text": "Kept while I fix it"}, headers=html)
    assert refused.status_code == 422 and "Kept while I fix it" in refused.text and "who or what" in refused.text
    for tone in ("grim", ""):
        client.post(f"{url}/style", data={"tone": tone, "length": "long"}, headers=html)
        assert game.view()["options"]["style"] == {"tone": tone, "length": "long", "language": "", "avoid": ""}
