"""Games and stories as files."""

import json
from io import BytesIO
from zipfile import ZipFile

from building import Builder, put
from files import refusal, send, zipped
from markdown_it import MarkdownIt
from party import Party, Seat, steps
from sqlmodel import SQLModel

from rulebard.server.store.transfer import GAME_ROWS
from rulebard.server.studio.exchange import exchange
from rulebard.server.studio.exchange.games import WITHHELD
from support import MODEL_KEY, TOKEN, connect_model

HOOK = "https://chat.test/hooks/very-secret"
NOT_OF_A_GAME = {"settings", "invites", "calls", "token_use", "worlds", "world_versions"}
# A new column travels by itself. List it here once you know that it is no secret, and that older files can do without.
EXPORTED = {
    "tables": "catalog title world world_name place premise dice_algorithm dice_secret options revision turns head "
    "played_at world_version",
    "seats": "number name role left hero ready made hero_name choices read_to counselled",
    "turns": "number request_id revision before status undone said asking refused held undo_asked narration teller "
    "tellings notice catalog_before world_before",
    "entries": "revision turn rulings state",
    "declarations": "number request_id revision hero status said asking notice turn",
    "messages": "revision request_id after_turn kind seat to audience text ruling at",
    "notes": "number revision kind about topic text key secret pinned source turn stands replaces",
    "exchanges": "number seat as_gm request_id question answer",
    "cards": "number exchange seat proposal status agreed note turn",
}


def test_every_table_and_column_is_exported_or_known_not_to_be():
    assert SQLModel.metadata.tables.keys() == {*GAME_ROWS, "catalogs", *NOT_OF_A_GAME}
    for name, model in GAME_ROWS.items():
        assert model.model_fields.keys() - {"table_id", *WITHHELD.get(name, ())} == {*EXPORTED[name].split()}


def exported(party):
    party.settle()
    reply = party.host.request("GET", "export")
    assert reply.status_code == 200, reply.text
    return reply.content


def opened(file):
    return json.loads(ZipFile(BytesIO(file)).read("game.json"))


def carried(client, file):
    party = Party.__new__(Party)
    party.client, party.id = client, send(client, "g.zip", file)["table"]
    party.host = Seat(party, 1, TOKEN)
    return party


def test_a_game_plays_on_at_another_server(server, serve):
    party = Party(server)
    ann = party.join("Ann", hero="cleric")
    party.host.post("notes", 201, about="Bram", text="He lies.", secret=True)
    party.host.say("/check arcana")
    party.host.post("undo")
    ann.post("messages", 201, text="Hello")
    ann.post("rolls", 201, dice="d20")
    ann.post("questions", 201, text="Can I have a torch?")
    rolled = [steps(party.host.say(f"/check {skill}"), "roll") for skill in ("stealth", "history")]
    party.host.patch("", rounds=True)
    ann.declare("/check insight")
    file = exported(party)
    assert all(opened(file)["rows"].values()), "the game should have a row of each kind"

    with serve() as other:
        there = carried(other, file)
        assert opened(exported(there)) == opened(file)
        for part in ("turns", "journal", "notes?secrets=true", "growth"):
            assert there.host.get(part) == party.host.get(part)
        Seat(there, 2, ann.token).get("", 401)
        back = Seat(there, 2, there.host.post("seats/2/token")["token"])
        assert back.get("questions") == ann.get("questions") and back.get()["sheet"] == ann.get()["sheet"]
        there.host.patch("", rounds=False)
        there.settle()
        while there.host.last_turn()["number"] > 1:
            there.host.post("undo")
        assert [steps(there.host.say(f"/check {skill}"), "roll") for skill in ("stealth", "history")] == rolled


def test_an_undo_still_goes_back_past_an_adopted_version(server):
    world = Builder.copy(server)
    party = Party(server, world.id)
    world.edit(put("name", "Renamed"))
    url = f"/api/studio/games/{party.id}/adoption"
    assert server.post(url, json={"mark": server.get(url).json()["mark"]}).is_success
    file = exported(party)
    there = carried(server, file)
    assert len(opened(file)["catalogs"]) == 2 and there.host.get()["world"] == "Renamed"
    there.host.post("undo")
    assert there.host.get()["world"] == "My Moves"


def test_no_key_or_token_is_in_it(server, endpoint):
    party = Party(server, "moves")
    ann = party.join("Ann")
    endpoint.router.post(HOOK).respond(200)
    party.host.patch("", webhook=HOOK, avoid="spiders")
    connect_model(server)
    text = json.dumps(opened(exported(party)))
    assert "spiders" in text
    assert not any(each in text for each in (HOOK, MODEL_KEY, TOKEN, ann.token, party.invite().rpartition("/")[2]))


def test_a_turn_that_was_being_told_is_ended(server):
    party = Party(server, "moves")
    party.host.say("/look")
    file = opened(exported(party))
    file["rows"]["turns"][-1].update(status="narrating", narration="", lease=9e9)
    there = carried(server, json.dumps(file))
    assert there.id != party.id and there.host.get()["turns"][-1]["status"] == "done"


def row(file, name):
    return file["rows"][name][0]


def world_of(file):
    return next(iter(file["catalogs"].values()))


DAMAGE = {
    "format 2 needs a newer Rulebard": lambda file: file.update(format=2),
    "“maps” needs a newer Rulebard": lambda file: file["rows"].update(maps=[]),
    "“mood” needs a newer Rulebard": lambda file: row(file, "turns").update(mood=1),
    "dice of the kind “x”": lambda file: row(file, "tables").update(dice_algorithm="x"),
    "one table": lambda file: file["rows"].pop("tables"),
    "a seat is missing": lambda file: file["rows"].pop("seats"),
    "a turn is missing": lambda file: file["rows"].pop("turns"),
    "a state is missing": lambda file: row(file, "tables").update(head=7),
    "its world is not in the file": lambda file: file["catalogs"].clear(),
    "system: this is required": lambda file: world_of(file).pop("system"),
    "does not fit the world": lambda file: world_of(file).pop("abilities"),
    "does not fit": lambda file: row(file, "tables").update(dice_secret="xyz"),
    "rows > entries > #1 > state: clock": lambda file: row(file, "entries").update(state='{"clock": "noon"}'),
    "rows > seats > #1 > role": lambda file: row(file, "seats").update(role="king"),
    "out of range": lambda file: row(file, "notes").update(number=2**70),
    "text is damaged": lambda file: row(file, "turns").update(narration="\ud800"),
    "two rows have one number": lambda file: file["rows"]["notes"].append(row(file, "notes")),
}


def test_a_damaged_game_says_why_and_leaves_nothing(server):
    party = Party(server, "moves")
    file, before = exported(party), party.rows()
    for problem, damage in DAMAGE.items():
        damaged = opened(file)
        damage(damaged)
        assert problem in refusal(server, "g.zip", zipped({"game.json": damaged}))
    assert party.rows() == before


def test_a_file_cannot_change_the_world_of_a_game_that_is_here(server):
    party = Party(server, "moves")
    file = opened(exported(party))
    world_of(file)["setting"] = "Changed."
    there = carried(server, json.dumps(file))
    settings = [world_of(opened(exported(each)))["setting"] for each in (party, there)]
    assert settings[0] != settings[1] == "Changed."


def test_a_story_is_all_that_a_seat_saw_and_its_text_stays_text(server, monkeypatch):
    monkeypatch.setattr(exchange, "STORY_PAGE", 2)
    party = Party(server, "moves", role="gm")
    gm, ann = party.host, party.join("*Ann*")
    tricks = ["# Big", "1. one", "- two", "<b>x</b> &amp; [a](http://b) ![c](d)", "`e` _f_ ~~g~~ \\", "===", "> 3.5 h"]
    gm.order("tell", text="\n    ".join(tricks))
    gm.order("tell", text="Taken back.")
    gm.post("undo")
    gm.order("milestone")
    gm.patch("", review=True)
    ann.say("/look")
    gm.post("messages", 201, text="Between us", to=ann.number)
    held = gm.last_turn()
    assert held["held"] and held["narration"]

    reply = ann.request("GET", "story")
    assert reply.headers["content-disposition"].endswith('.md"')
    tokens = MarkdownIt().enable("strikethrough").parse(reply.text)
    plain = [each.children[0].content for each in tokens if each.children and len(each.children) == 1]
    assert plain[0] == gm.get()["title"] and "\n".join(tricks) in "\n".join(plain)
    assert gm.get()["turns"][0]["narration"].split("\n")[0] in plain and "\n- " in reply.text
    assert "Taken back" not in reply.text and "Between us" not in reply.text
    assert len(gm.request("GET", "story").text) >= len(reply.text) + len(held["narration"])
