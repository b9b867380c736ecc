"""A running game adopts a newer version of its world."""

import json

import pytest
from building import SMALL, Builder, add, put, remove
from party import Party, titles

from support import ROOT

HERO, TALE = "heroes/wren", "adventures/tale"


class Table(Party):
    """The host plays Wren, and Gil is the GM."""

    def __init__(self, client, world="small"):
        super().__init__(client, world)
        self.url, self.gm = f"/api/studio/games/{self.id}", self.join("Gil", "gm")

    def offer(self):
        return self.host.get(f"{self.url}/adoption")

    def adopt(self):
        """Gives what the host was told that it would do."""
        offer = self.offer()
        assert offer["status"] == "ready", offer
        self.host.post(f"{self.url}/adoption", mark=offer["mark"])
        return [each["text"] for each in offer["consequences"]]

    def land(self, **effect):
        self.gm.order("apply", who=["wren"], effects=[effect])

    def do(self, do, **action):
        self.host.post("turns", None, action={"do": do, **action})
        self.settle()

    @property
    def wren(self):
        return self.state().actors["wren"]


@pytest.fixture
def world(server):
    return Builder.small(server)


@pytest.fixture
def table(world, dice):
    return Table(world.client)


def test_it_keeps_its_own_until_it_adopts_and_undo_takes_that_back(world, table):
    assert table.offer()["status"] == "current" and not table.host.get(table.url)["newer"]
    table.land(kind="damage", amount="3")
    table.do("use", ability="spark")
    world.edit(
        put("system/tracks/hp/max", 18),
        put("name", "Bigger"),
        put(f"{HERO}/knows", ["spark"]),
        remove("abilities/shield"),
    )
    before = table.state()
    assert table.host.get(table.url)["newer"] and table.host.track("hp") == 11

    told = table.adopt()
    assert told == [
        "Wren loses Shield, which is gone.",
        "Wren's Hit points: 11 of 14 → 15 of 18.",
        "Wren's Tricks left to choose: 0 → 1.",
    ]
    turn = table.gm.last_turn()
    assert titles(turn) == ["Now playing version 2 of Bigger"] and turn["rulings"][0]["lines"] == told
    assert (table.host.track("hp"), table.host.track("mana"), table.host.get()["world"]) == (15, 3, "Bigger")
    assert table.offer()["status"] == "current"

    table.host.post("undo")
    assert (table.state(), table.host.get()["world"], table.host.get(table.url)["version"]) == (before, "Small", 1)
    assert "shield" in table.gm.get("catalog")["abilities"]


def test_it_adopts_what_was_shown_and_only_once(world, table):
    world.edit(put("system/tracks/hp/max", 18))
    mark, url = table.offer()["mark"], f"{table.url}/adoption"
    world.edit(put("system/tracks/hp/max", 30))
    assert len({table.host.post(url, mark=mark, request_id="once")["number"] for _ in range(2)}) == 1
    assert table.host.track("hp") == 18 and table.host.get(table.url)["newer"]
    assert table.host.post(url, 409, mark=mark)["code"] == "changed_meanwhile"
    table.host.post(url, 404, mark=f"99-{'0' * 16}")


@pytest.mark.parametrize(("damage", "most", "left"), [(10, 5, 1), (14, 20, 0), (0, 5, 5)])
def test_it_neither_fells_nor_revives(world, table, damage, most, left):
    table.land(kind="damage", amount=str(damage))
    table.land(kind="track", track="dread", amount="4", to="target")
    world.edit(put("system/tracks/hp/max", most), put("system/tracks/dread/max", 3))
    world.edit(add("system/tracks", name="Luck", max=2), add("system/tracks", name="Debt", starts="empty"))
    table.adopt()
    assert [table.wren.tracks.get(name, 0) for name in ("hp", "dread", "luck", "debt")] == [left, 2, 2, 0]


def test_what_is_renamed_stays_with_those_who_had_it(world, table):
    table.do("use", ability="shield")
    table.do("choose", option="enter")
    table.do("choose", option="ask")
    table.land(kind="damage", amount="3")
    table.land(kind="condition", condition="dazed")
    table.host.choose(orders="shield")
    hall = f"{TALE}/scenes/hall"
    for path in (
        *("abilities/shield", "abilities/spark", "system/tracks/hp", "conditions/dazed", "gear/rope", "classes/mage"),
        *(
            "system/growth/picks/tricks",
            HERO,
            f"{hall}/topics/ask",
            hall,
            f"{TALE}/people/maud",
            f"{TALE}/clocks/doom",
            TALE,
        ),
    ):
        world.edit(put(f"{path}/id", f"new_{path.rpartition('/')[2]}"))
    world.edit(put("abilities/new_shield/id", "ward"), add("abilities", id="shield", name="Another"))
    assert table.adopt() == []

    wren, state = table.wren, table.state()
    assert (wren.knows, wren.spent, wren.tracks["new_hp"]) == ({"ward": 1, "new_spark": 1}, {"ward": 1}, 11)
    assert (list(wren.gear), wren.classes, wren.picked) == (
        ["new_rope", "scroll_of_new_spark"],
        {"new_mage": 1},
        {"new_tricks": 2},
    )
    assert (wren.conditions[0].condition, wren.ready, list(state.actors)) == (
        "new_dazed",
        "new_wren",
        ["wren", "new_maud"],
    )
    assert (state.story.scene, state.story.clocks) == ("new_hall", {"new_doom": 4})
    assert "Ask" not in [option["label"] for option in table.host.get()["scene"]["options"]]
    assert table.host.get()["seat"]["orders"] == "ward"
    table.host.post("undo")
    assert table.host.get()["seat"]["orders"] == "shield"


def test_edits_to_a_ready_hero_a_class_and_a_person_reach_them(world, table):
    table.do("choose", option="enter")
    world.edit(
        put(f"{HERO}/stats", {"might": 3}),
        put("classes/mage/features", {"1": ["keen"]}),
        put(f"{HERO}/gear", ["rope"] * 2),
    )
    world.edit(put(f"{TALE}/people/maud/max", {"hp": 40}))
    assert table.adopt() == [
        "Wren gains Keen.",
        "Wren's Rope: 1 → 2.",
        "Wren loses Scroll of Spark.",
        "Wren's Might: 1 → 3.",
        "Maud's Hit points: 14 of 14 → 40 of 40.",
    ]
    assert "Maud" not in json.dumps(table.host.last_turn())


def test_what_is_gone_leaves(world, table):
    table.do("choose", option="enter")
    table.do("choose", option="ask")
    table.land(kind="condition", condition="dazed")
    world.edit(
        *(remove("conditions/dazed"), remove("gear/rope"), remove("classes/mage"), remove("system/tracks/dread")),
        *(
            put(f"{HERO}/gear", None),
            put(f"{HERO}/class", None),
            remove(f"{TALE}/people/maud"),
            remove(f"{TALE}/clocks/doom"),
        ),
        *(remove(f"{TALE}/scenes/hall"), put(f"{TALE}/scenes/gate/exits/enter/to", "home")),
    )
    assert {
        "Maud leaves the story.",
        "The hall is gone, so the story goes back to The gate.",
        "The clock Doom is gone.",
        "Wren loses Rope, which is gone.",
        "Wren loses Dazed, which is gone.",
        "Wren is no longer a Mage, which is gone.",
    } <= set(table.adopt())
    assert (table.host.get()["place"], list(table.state().actors)) == ("The gate", ["wren"])
    world.edit(remove(TALE))
    assert table.adopt() == ["The tale is gone, so the story goes on from here without it."]


def test_a_fight_with_a_creature_that_is_gone_is_over(world, table):
    table.gm.order("fight", foes=[{"creature": "rat"}], peril="deadly")
    world.edit(put("system/fights/rhythm", "consequences"), put("system/fights/rolls", ["heave"]))
    assert "runs fights another way" in table.offer()["cause"]
    world.post("versions/1/restore")
    world.edit(remove("bestiary/rat"))
    assert table.adopt() == ["Rat leaves the story.", "The fight is over, as no foe is left in it."]
    assert table.host.get()["scene"]["fight"] is None


def test_it_does_not_raise_the_dead(world, table):
    table.land(kind="condition", condition="dead")
    world.edit(remove("conditions/dead"))
    offer = table.offer()
    assert (offer["status"], offer["mark"]) == ("refused", None) and "bring Wren back" in offer["cause"]


def test_it_waits_for_a_question_and_for_a_round(world, table):
    world.edit(put("system/tracks/hp/max", 18))
    mark, url = table.offer()["mark"], f"{table.url}/adoption"
    table.host.choose(by_hand=True)
    table.host.say("/check heave")
    assert "The dice are waiting" in table.offer()["cause"] and table.offer()["consequences"]
    table.host.post(url, 409, mark=mark)
    table.host.post("answer")
    table.join("Ann", hero="bram")
    table.host.patch("", rounds=True)
    table.host.declare("/use spark")
    assert "What Wren declared" in table.host.post(url, 409, mark=mark)["message"]
    table.host.post("withdraw", None)
    table.host.post(url, mark=mark)


def test_heroes_who_are_only_in_a_seat(world, table):
    ann = table.join("Ann", hero="bram")
    table.host.patch(f"seats/{ann.number}", role="spectator")
    world.edit(remove("heroes/bram"), add("heroes", name="Cleo"))
    table.adopt()
    table.host.patch(f"seats/{ann.number}", role="player")
    assert ann.get()["sheet"]["name"] == "Bram"
    bo = table.join("Bo", hero="cleo")
    assert table.host.post("undo", 409)["code"] == "hero_needs_it"
    bo.delete(f"seats/{bo.number}")
    table.host.post("undo")
    assert ann.get()["sheet"]["name"] == "Bram"


def test_the_sign_is_the_hosts_alone(world, table):
    def page(seat, url):
        return seat.request("GET", url).text

    link, games = f'href="/studio/games/{table.id}"', "/studio/worlds/small/games"
    world.edit(put("system/tracks/hp/max", "@nothing"), unfinished=True)
    assert link not in page(table.host, "/") and "Up to date" in page(table.host, games)
    world.edit(put("system/tracks/hp/max", 18))
    assert all(link in page(table.host, url) for url in ("/", games, f"/tables/{table.id}"))
    assert link not in page(table.gm, f"/tables/{table.id}")
    world.post("versions/1/restore")
    assert not table.host.get(table.url)["newer"]
    world.client.delete(world.url)
    assert "no longer among your worlds" in page(table.host, f"/studio/games/{table.id}")


def test_the_lobby_reads_only_the_world_that_it_shows(world, monkeypatch):
    house = world.client.app.state.house
    house.studio.create(
        {**SMALL, "name": "Half made", "heroes": [{"id": "a", "name": "A", "class": "b"}]}, "", unfinished=True
    )
    Party(world.client, "small")
    page = world.client.get("/?world=half-made").text
    assert "Half made is unfinished" in page and 'href="/studio/worlds/half-made/problems"' in page
    monkeypatch.setattr("rulebard.server.studio.archive.Archive.edition", None)
    assert "Half made" in world.client.get("/?world=moves").text


def test_a_world_that_is_in_a_file(client, home):
    file, world = home / "worlds" / "oath.json", json.loads((ROOT / "tests/worlds/oath.json").read_text("utf-8"))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(world))
    table = Table(client, "oath")
    assert not table.host.get(table.url)["newer"]
    file.write_text(json.dumps({**world, "name": "Second"}))
    mark = table.offer()["mark"]
    file.write_text("{")
    assert not table.host.get(table.url)["newer"] and "oath.json" in table.offer()["cause"]
    file.write_text(json.dumps({**world, "name": "Third"}))
    assert table.host.get(table.url)["newer"]
    assert table.host.post(f"{table.url}/adoption", 409, mark=mark)["code"] == "changed_meanwhile"
    table.adopt()
    assert table.host.get()["world"] == "Third" and not table.host.get(table.url)["newer"]
