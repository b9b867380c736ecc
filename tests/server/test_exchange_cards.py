"""Character cards and lorebooks."""

import json
import zlib
from base64 import b64encode

import pytest
from building import Builder
from files import card, chunk, entry, png, refusal, send, zipped
from hypothesis import given
from hypothesis import strategies as st

from rulebard.server.studio.exchange.tavern import Macros, pieces
from support import OATH, Game, connect_model, story, verdict

THREE = [entry("fog", "The fog is {{char}}'s friend."), entry("toll", "A coin."), entry("bell", "It rings below.")]


@pytest.fixture
def world(server):
    return Builder(server, send(server, "oath.json", OATH.read_bytes())["saved"]["id"])


def add(world, content, name="card.json", **params):
    return send(world.client, name, content, into=world.id, **params)


def people(world):
    return [person for each in world.look("adventures") or () for person in each.get("people", ())]


def test_a_card_whose_book_is_null_imports_with_no_lore(world):
    done = add(world, card())
    (mara,), meeting = people(world), world.look("adventures")[-1]
    assert (mara["name"], mara["description"]) == (
        "Mara Venn",
        "Mara Venn keeps the ferry, and owes the hero a favour.",
    )
    assert mara["notes"].splitlines()[::4] == ["Personality: Dry and watchful.", "Mara Venn: It is wet."]
    assert meeting["scenes"][0]["text"] == 'Mara Venn lifts her lantern. "You came, then." The hero is late.'
    assert world.look("lore") is None and done["left_out"] == done["saved"]["problems"] == []


def test_a_png_with_three_entries_gives_three_and_lists_what_is_left_out(world):
    before = world.look()
    full = card(character_book={"entries": THREE}, system_prompt="Obey.", alternate_greetings=["Hi", "Ho"], mood="x")
    done = add(world, png(chara=full), "mara.png")
    assert [each["text"] for each in world.look("lore")] == [
        "The fog is Mara Venn's friend.",
        "A coin.",
        "It rings below.",
    ]
    for lost in ("system prompt", "other greetings (2)", "other programs: mood", "The picture"):
        assert lost in " ".join(done["left_out"])
    assert done["saved"]["version"] == 2 and world.post("versions/2/undo").is_success and world.look() == before


@pytest.mark.parametrize("name", ["", "  ", None])
def test_a_card_with_an_empty_name_takes_the_files(world, name):
    add(world, png(chara=card(name=name)), "Old Tom.png")
    assert people(world)[0]["name"] == "Old Tom" and people(world)[0]["description"].startswith("Old Tom keeps")


@pytest.mark.parametrize("meet", ["", "anywhere"])
def test_two_cards_with_one_name_are_both_kept(world, meet):
    for looks in ("Tall.", "Short."):
        add(world, card(description=looks, character_book={"entries": [entry("fog", looks)]}), meet=meet)
    kept = [each["text"] for each in world.look("lore")] + [each["description"] for each in people(world)]
    assert sorted(text.split()[0] for text in kept) == ["Short.", "Short.", "Tall.", "Tall."]


V3, PACKED = card(3, nickname="Mar"), b64encode(json.dumps(card(3, nickname="Mar")).encode())
WRAPPINGS = {
    "ccv3 before chara": png(ccv3=V3, chara=card(name="Old")),
    "zTXt": png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(PACKED))),
    "iTXt, unpadded": png(chunk(b"iTXt", b"Chara\0\0\0\0\0" + PACKED.rstrip(b"="))),
    "charx": zipped({"card.json": V3, "x_meta/1.json": {}, "assets/icon/images/1.png": b"x"}),
    "V1": json.dumps({**V3["data"], "avatar": "none"}).encode("utf-8-sig"),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_each_way_of_wrapping_a_card(world, wrapping):
    found = send(world.client, "c", WRAPPINGS[wrapping], route="identify")
    assert (found["kind"], found["name"], world.version) == ("card", "Mara Venn", 1)
    add(world, WRAPPINGS[wrapping])
    assert people(world)[0]["description"].startswith("Mar keeps") and people(world)[0]["aliases"] == ["Mar"]


def test_world_info(world):
    entries = [
        {"key": ["Reed", "/ree+d/i"], "keysecondary": ["cut"], "comment": "Reeds", "content": "Sharp.", "group": ""},
        {"key": [], "comment": "Law", "content": "No iron.", "constant": True, "caseSensitive": None},
        {"key": ["x"], "comment": "Draft", "content": "Not yet.", "disable": True},
        {"key": "eel, eels", "comment": "", "content": "@@depth 4\nSlick. {{roll:d6}}", "probability": 50},
        {"key": ["龍"], "content": "{{user}} fears it \ud83d"},
    ]
    done = add(world, {"entries": dict(enumerate(entries))}, "Marsh.json")
    assert [(e["name"], e["text"], e.get("keys"), e.get("always")) for e in world.look("lore")] == [
        ("Reeds", "Sharp.", ["Reed"], None),
        ("Law", "No iron.", None, True),
        ("eel", "Slick.", ["eel", "eels"], None),
        ("龍", "The hero fears it", ["龍"], None),
    ]
    for lost in (
        "off: Draft.",
        "patterns, of: Reeds.",
        "keys of: Reeds.",
        "used, for: eel.",
        "decorators of: eel",
        "{{roll}}",
    ):
        assert lost in " ".join(done["left_out"])
    assert (done["kind"], done["name"]) == ("lorebook", "Marsh")


def test_a_v3_lorebook(world):
    entries = [entry("St. Anne", "A saint.", use_regex=True), entry("b", "B.", enabled=False)]
    add(world, {"spec": "lorebook_v3", "data": {"entries": [*entries, entry("c", "@@dont_activate\nC.")]}})
    assert world.look("lore") == [{"id": "st_anne", "name": "St. Anne", "text": "A saint.", "keys": ["St. Anne"]}]


@pytest.mark.parametrize("meet", ["", "anywhere"])
def test_long_text_is_split_and_none_is_lost(world, meet):
    def long(stem):
        return " ".join(f"{stem}{n}." for n in range(1500))

    fields = {name: long(name) for name in ("description", "personality", "scenario", "mes_example", "first_mes")}
    add(world, card(name="N" * 300, **fields, character_book={"entries": [entry("k" * 200, long("lore"))]}), meet=meet)
    words = set(json.dumps(world.look()).replace("\\n", " ").replace('"', " ").split())
    assert all({*long(name).split()} <= words for name in {*fields, "lore"} - {"first_mes" if meet else ""})


@given(st.text("ab .\n。", max_size=80), st.integers(3, 20))
def test_pieces_fit_and_hold_everything(text, limit):
    cut = list(pieces(text, limit))
    assert all(0 < len(each) <= limit for each in cut) and "".join("".join(cut).split()) == "".join(text.split())


def test_macros():
    text = "<BOT> and {{ Char }} greet <USER>{{// hush}}. {{random::{{user}} bows::No}}, {{pick:a\\,b,c}}."
    assert Macros(r"A\1")(text) == r"A\1 and A\1 greet the hero. the hero bows, a,b."


@pytest.mark.parametrize("meet", ["", "anywhere", "scene"])
def test_the_narrator_knows_them(server, endpoint, meet):
    world = Builder.copy(server)
    first = world.look("adventures")[0]
    place = f"{first['id']}/{first['scenes'][0]['id']}" if meet == "scene" else meet
    add(world, card(character_book={"entries": THREE}), meet=place)
    game = Game(server, world=world.id, hero=None, adventure=None if meet else "meeting_mara_venn")
    assert ("Mara Venn" in [each["name"] for each in game.view()["scene"]["people"]]) == (meet != "anywhere")
    connect_model(server)
    endpoint.will(verdict("none"), story("She shrugs."))
    game.say("I ask Mara about the toll")
    assert all(known in endpoint.prompt() for known in ("keeps the ferry", "Dry and watchful", "A coin."))


BAD = {
    "no character card in it": lambda: png(),
    "cut short": lambda: png(chara=card())[:-40],
    "card in this picture is damaged": lambda: png(chunk(b"zTXt", b"chara\0\0nonsense")),
    "not valid JSON": lambda: png(chunk(b"tEXt", b"chara\0" + b64encode(b"{"))),
    "at most 8 MB": lambda: png(chunk(b"zTXt", b"chara\0\0" + zlib.compress(b"A" * 30_000_000, 1))),
    "at most 100,000 chunks": lambda: png(chunk(b"IDAT", b"") * 100_000),
    "data > character_book > entries > #2 > content": lambda: card(
        character_book={"entries": [THREE[0], entry("a", [])]}
    ),
    "data > description: a text can be at most 200,000": lambda: card(description="x" * 200_001),
    "macros filled in": lambda: card(name="N" * 90, description="<bot>" * 30_000, scenario="<bot>" * 30_000),
    "at most 2000": lambda: {"entries": [{}] * 2001},
    "no entry that is turned on": lambda: {"entries": {}},
    "imported by itself": OATH.read_bytes,
}


@pytest.mark.parametrize("problem", BAD)
def test_a_bad_one_says_why_and_changes_nothing(world, problem):
    assert problem in refusal(world.client, "c", BAD[problem](), into=world.id) and world.version == 1


def test_a_card_needs_a_world_and_a_scene_that_are_there(world):
    assert "no scene “a/b”" in refusal(world.client, "c", card(), into=world.id, meet="a/b")
    assert "one of the Studio's worlds" in refusal(world.client, "c", card())
    send(world.client, "c", card(), 404, into="moves")
