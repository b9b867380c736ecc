"""Editing a world through the API: edits, versions, two editors, and what uses what."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from building import Builder, add, put, remove
from hypothesis import given, settings
from hypothesis import strategies as st

from rulebard.engine import World
from rulebard.engine.rules.growth import Growth
from rulebard.engine.rules.system import System
from rulebard.server.studio.edits import Put, edited
from rulebard.server.studio.rehearsing import rehearse_all
from rulebard.server.studio.sections import section_holding, sections_of

OATH = add("system/tracks", name="Blood Oath", max="5")
STRIKE = add("abilities", name="Blood strike", cost=[{"track": "blood_oath", "amount": "2"}])


@pytest.fixture
def built(server):
    """Version 2, with a track and an ability that is paid from it."""
    built = Builder.copy(server)
    built.edit(OATH, STRIKE)
    return built


def test_a_copy_is_a_world_of_its_own_that_keeps_its_library(server):
    first, second = Builder.copy(server, name="Éire & “Co”"), Builder.copy(server, name="Éire & “Co”")
    third = Builder.copy(server, first.id)
    assert (first.id, second.id) == ("eire-co", "eire-co-2")
    assert [each.look("library") for each in (first, third)] == ["moves", "moves"]
    first.edit(put("name", "Éire"))
    assert second.look("name") == "Éire & “Co”"
    assert server.post("/api/tables", json={"world": first.id}).status_code == 201


def test_a_save_says_what_changed(built):
    saved = built.edit(put("abilities/blood_strike/cost", [{"track": "blood_oath", "amount": "3"}]))
    [change] = saved["changes"]
    assert (change["kind"], change["name"]) == ("changed", "Blood strike")
    assert (change["before"], change["after"]) == ("Costs 2 Blood Oath.", "Costs 3 Blood Oath.")
    assert built.get("versions")[0]["note"] == "Changed Blood strike"


def test_a_save_that_changes_nothing_is_no_version(built):
    assert built.edit(put("abilities/blood_strike/level", 0))["version"] == 2


@pytest.mark.parametrize(
    ("edit", "status", "said"),
    [
        (put("abilities/blood_strike/level", "high"), 422, "Abilities › Blood strike › level"),
        (put("abilities/blood_strike/colour", "red"), 422, "colour"),
        (put("abilities/blood_strike/needs", "@mihgt > 1"), 422, "@mihgt means nothing here"),
        (put("abilities/nothing/level", 1), 404, "nothing at “abilities/nothing/level”"),
        (put("peoples/nobody/name", "Elf"), 404, "nothing at"),
        (put("system", None), 422, "System"),
        (put("abilities", 7), 422, "Abilities"),
        (put("scenarios", [7]), 422, "Scenarios"),
        (put("id", "other"), 422, "cannot be changed"),
        (add("name", name="X"), 422, "is not a list"),
        (add("abilities", id="blood_strike", name="Twin"), 409, "already a “blood_strike”"),
        (remove("system/tracks/blood_oath"), 422, "there is no track “blood_oath”"),
    ],
)
def test_a_bad_edit_names_its_cause_and_nothing_beside_it_is_saved(built, edit, status, said):
    reply = built.attempt(put("description", "Changed."), edit)
    assert (reply.status_code, built.version) == (status, 2)
    assert said in reply.json()["message"]


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "x", "blood_oath", "@level", "1d6", "<b>"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "name", "kind"]), inner),
    max_leaves=4,
)
_PATHS = "abilities abilities/blood_strike abilities/blood_strike/id abilities/blood_strike/onHit system system/tracks"
_PATHS += " system/tracks/blood_oath system/tracks/blood_oath/id system/rolls name scenarios lore lore/x name/x format"


def test_no_edit_breaks_the_server(built):
    @settings(max_examples=80)
    @given(st.sampled_from(["add", "put", "remove", "move"]), st.sampled_from(_PATHS.split()), _JSON)
    def check(op, path, value):
        rest = {"move": {"to": 0}, "remove": {}}.get(op, {"value": value})
        edits = [{"op": op, "path": path.split("/"), **rest}]
        assert built.post("preview", path=["abilities", "blood_strike"], edits=edits).status_code < 500

    check()


def test_unfinished_work_is_kept_while_games_use_the_last_sound_version(built, server):
    saved = built.edit(remove("system/tracks/blood_oath"), unfinished=True)
    assert (saved["version"], saved["playable"]) == (3, 2)
    assert [flaw["path"] for flaw in saved["problems"]] == [["abilities", "blood_strike"]]
    assert server.post("/api/tables", json={"world": built.id}).status_code == 201
    assert built.edit(put("description", "Other work goes on."))["version"] == 4
    rows = built.get("sections/abilities")["lists"][0]["rows"]
    assert [row["name"] for row in rows if row["problems"]] == ["Blood strike"]
    assert built.edit(OATH)["playable"] == 5


def test_two_editors_of_different_things_both_keep_their_work(built):
    built.edit(put("abilities/blood_strike/level", 1), base=2)
    built.edit(put("abilities/blood_strike/group", "Blood"), base=2)
    assert {"level": 1, "group": "Blood"}.items() <= built.look("abilities", "blood_strike").items()


@pytest.mark.parametrize("first", [put("abilities/blood_strike/level", 1), remove("abilities/blood_strike")])
@pytest.mark.parametrize("second", [put("abilities/blood_strike/level", 2), put("abilities", [])])
def test_nobody_overwrites_what_they_have_not_seen(built, first, second):
    built.edit(first, base=2)
    reply = built.attempt(second, base=2, unfinished=True)
    assert reply.json()["code"] in ("changed_meanwhile", "no_such_entry")
    assert built.version == 3


def test_deleting_what_someone_has_just_changed_is_refused(built):
    built.edit(put("abilities/blood_strike/level", 1))
    reply = built.attempt(remove("abilities/blood_strike"), base=2)
    assert reply.status_code == 409
    assert "Someone has changed “Abilities › Blood strike” since version 2" in reply.json()["message"]


def test_saves_at_the_same_moment_are_all_kept(built):
    with ThreadPoolExecutor(4) as pool:
        saves = list(pool.map(lambda n: built.edit(add("lore", name=f"Tale {n}", text="Once."), base=2), range(4)))
    assert sorted(saved["version"] for saved in saves) == [3, 4, 5, 6]
    assert {f"tale_{n}" for n in range(4)} <= {each["id"] for each in built.look("lore")}


def test_every_version_comes_back_whole_after_a_restart(serve):
    edits = [
        OATH, STRIKE, {"op": "move", "path": ["abilities", "blood_strike"], "to": 3}, put("setting", None),
        put("system/tracks/blood_oath/id", "oath"), remove("abilities/blood_strike"), put("lore", []),
    ]  # fmt: skip
    with serve() as client:
        built = Builder.copy(client)
        documents = [built.look()]
        for edit in edits:
            built.edit(edit)
            documents.append(built.look())
    with serve() as client:
        built = Builder(client, built.id)
        assert [built.get("entry", version=n + 1)["value"] for n in range(len(documents))] == documents
        assert built.post("versions/3/restore").json()["version"] == len(documents) + 1
        assert built.look() == documents[2]


def test_undoing_one_version_keeps_later_work(built):
    built.edit(put("abilities/blood_strike/level", 1))
    built.edit(put("description", "Later work."))
    assert built.post("versions/3/undo").status_code == 200
    assert (built.look("abilities", "blood_strike", "level"), built.look("description")) == (None, "Later work.")


def test_an_undo_that_would_break_later_work_is_refused(built):
    built.edit(add("abilities", name="Blood ward", cost=[{"track": "blood_oath"}]))
    assert "Blood ward" in built.post("versions/2/undo").json()["message"]


def test_what_uses_a_track_is_listed_and_follows_its_new_id(built):
    built.edit(put("abilities/blood_strike/needs", "@blood_oath < @max.blood_oath"))
    uses = built.get("uses", path=["system", "tracks", "blood_oath"])
    assert {use["where"] for use in uses} == {
        "Abilities › Blood strike › needs",
        "Abilities › Blood strike › cost › #1 › track",
    }
    built.edit(put("system/tracks/blood_oath/id", "vow"))
    strike = built.look("abilities", "blood_strike")
    assert (strike["needs"], strike["cost"][0]["track"]) == ("@vow < @max.vow", "vow")


@pytest.mark.parametrize("world", ["moves", "forged", "twelves", "fractal", "swordweave"])
def test_a_world_plays_the_same_with_its_things_renamed(server, world):
    edition = server.app.state.house.studio.anywhere(world)
    lists = [("system", part) for part in ("stats", "tracks", "checks", "rests", "rolls", "values")]
    for path in (*lists, ("conditions",), ("classes",), ("abilities",), ("gear",), ("bestiary",)):
        holder = edition.document["system"] if path[0] == "system" else edition.document
        for entry in holder.get(path[-1], [])[:2]:
            edition = edited(edition, [Put(path=(*path, entry["id"], "id"), value=f"new_{entry['id']}")])
            assert edition.flaws == [], (path, entry["id"])
    assert edition.scenarios
    assert [each for each in rehearse_all(edition) if each.failures] == []


def test_every_key_of_a_world_has_one_place_in_the_studio(server):
    sections = sections_of(server.app.state.house.shelf.world("moves"))
    paths = [
        (*start, field.alias)
        for start, model in (((), World), (("system",), System), (("system", "growth"), Growth))
        for field in model.model_fields.values()
        if (*start, field.alias) not in (("id",), ("format",), ("system",), ("system", "growth"))
    ]
    for path in paths:
        homes = [s.id for s in sections for _ in range(s.lists.count(path) + sum(g.holds(path) for g in s.settings))]
        assert homes == [section_holding(path)], path


def test_sections_are_named_as_the_world_names_things(built):
    built.edit(put("system/powers/called", "rites"), put("system/growth/peopleWord", "Ancestry"))
    titles = {section["id"]: section["title"] for section in built.get("sections")}
    assert (titles["abilities"], titles["classes"], titles["peoples"]) == ("Rites", "Playbooks", "Ancestries")


@pytest.mark.parametrize("world", ["moves", "forged", "classic-d20", "swordweave", "fractal"])
def test_every_section_lists_and_opens(server, world):
    built = Builder.copy(server, world)
    for section in built.get("sections"):
        for listed in built.get(f"sections/{section['id']}")["lists"]:
            assert len(listed["rows"]) == len(built.look(*listed["path"]) or [])
            assert all(row["name"] and (row["line"] or section["id"] != "abilities") for row in listed["rows"])
        assert server.get(f"/studio/worlds/{built.id}/{section['id']}").status_code == 200
    if world == "classic-d20":
        lines = {row["key"]: row["line"] for row in built.get("sections/abilities")["lists"][0]["rows"]}
        assert lines["fireball"] == "Dexterity saving throw · area · a 3rd-level spell slot"


def test_a_worlds_words_stay_text_in_its_pages(built, server):
    name = '<img src=x onerror="alert(1)">'
    built.edit(put("name", name), put("system/powers/called", name), add("lore", name=name, text=name))
    built.edit(put("abilities/blood_strike/name", name), remove("system/tracks/blood_oath"), unfinished=True)
    for page in ("/studio", *(f"/studio/worlds/{built.id}/{each}" for each in ("abilities", "versions", "problems"))):
        text = server.get(page).text
        assert "&lt;img src=x" in text
        assert "<img src=x" not in text


def test_a_value_that_cannot_be_stored_is_refused(built, server):
    deep = json.loads("[" * 60 + "]" * 60)
    assert "nest at most" in built.attempt(put("description", deep)).json()["message"]
    body = json.dumps({"base": 2, "edits": [put("description", "\ud800")]})
    reply = server.post(f"{built.url}/edits", content=body, headers={"content-type": "application/json"})
    assert reply.status_code == 422


def test_a_deleted_worlds_game_goes_on(built, server):
    table = server.post("/api/tables", json={"world": built.id}).json()["id"]
    assert server.delete(built.url).status_code == 204
    assert server.get(built.url).json()["code"] == "no_such_world"
    assert server.post(f"/api/tables/{table}/turns", json={"text": "/roll 2d6"}).json()["status"] == "done"


def test_a_new_adventure_starts_sound(built):
    blank = built.get("sections/adventures")["lists"][0]["blank"]
    assert built.edit(add("adventures", name="The Crypt", **blank))["problems"] == []


def test_a_stat_comes_and_goes_with_a_middling_score(built):
    scores = ("system", "growth", "stats", "array")
    built.edit(put("/".join(scores), [3, 2, 1, 0, -1, -2][: len(built.look("system", "stats"))]))
    before = built.look(*scores)
    added = built.edit(add("system/stats", name="Luck"))
    assert sorted(built.look(*scores)) == sorted([*before, sorted(before)[(len(before) - 1) // 2]])
    assert built.post(f"versions/{added['version']}/undo").json()["problems"] == []
    assert built.look(*scores) == before
    built.edit(add("system/stats", name="Luck"))
    built.edit(remove("system/stats/luck"))
    assert built.look(*scores) == before


@pytest.mark.parametrize(
    ("edit", "title"),
    [
        (put("system/growth/stats/array", [1]), "New heroes and levels"),
        (put("system/growth/highest", "@nothing"), "Picks and learning"),
        (put("system/health/track", "nothing"), "Health and damage"),
    ],
)
def test_a_problem_in_a_setting_leads_to_its_form(built, edit, title):
    path = tuple(built.edit(edit, unfinished=True)["problems"][0]["path"])
    world = built.client.app.state.house.studio.edition(built.id).world
    assert [group.title for each in sections_of(world) for group in each.settings if group.holds(path)] == [title]


def test_an_unfinished_story_does_not_stop_an_ability_being_tried(built):
    crypt = add("adventures", name="The Crypt", scenes=[{"id": "stair", "title": "The stair", "text": "Dark."}])
    assert built.edit(crypt, unfinished=True)["problems"]
    for route in ("try", "appraise"):
        assert built.post(route, path=["abilities", "blood_strike"]).status_code == 200
    built.edit(put("system/health/track", "nothing"), unfinished=True)
    assert built.post("try", path=["abilities", "blood_strike"]).json()["message"].startswith("The world has a problem")
