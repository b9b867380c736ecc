"""A rename is one change, and is followed across versions."""

import pytest
from building import Builder, add, put, remove


@pytest.fixture
def world(server):
    world = Builder.small(server)
    world.edit(add("abilities", id="aa", name="Axe trick"), add("abilities", id="bb", name="Bow trick"))
    return world


def told(changes):
    return [(each["kind"], each["name"], each["path"][-1]) for each in changes]


def since(world, version):
    return told(world.get(f"versions/{world.version}", since=version))


def test_all_that_follows_a_rename_is_part_of_it(world):
    stat = world.look("system", "stats")[0]
    (change,) = world.edit(put(f"system/stats/{stat['id']}/id", "grit"))["changes"]
    assert (change["kind"], change["what"], change["details"]) == ("renamed", "Stat", [f"id: {stat['id']} → grit"])
    assert world.get("versions")[0]["note"] == f"Renamed {stat['name']}"


def test_it_is_followed_across_versions_and_a_restart(serve):
    with serve() as client:
        world = Builder.small(client)
        world.edit(add("abilities", id="aa", name="Axe trick"))
        world.edit(put("abilities/aa/id", "bb"))
        world.edit(put("abilities/bb", {"id": "cc", "name": "Club trick"}), add("abilities", id="aa", name="Other"))
    with serve() as world.client:
        assert since(world, 2) == [("renamed", "Club trick", "cc"), ("added", "Other", "aa")]


@pytest.mark.parametrize("back", ["versions/3/undo", "versions/2/restore"])
@pytest.mark.parametrize(
    "edits",
    [
        [put("abilities/aa/id", "cc")],
        [put("abilities/aa/id", "cc"), put("abilities/bb/id", "aa"), put("abilities/cc/id", "bb")],
        [put("abilities/aa/id", "cc"), add("abilities", id="aa", name="Other")],
        [remove("abilities/bb"), put("abilities/aa/id", "bb")],
    ],
    ids=["plain", "swapped", "its id used again", "in another's place"],
)
def test_taking_it_back_is_a_rename_too(world, edits, back):
    before = world.look()
    world.edit(*edits)
    assert ("renamed", "Axe trick", "aa") in told(world.post(back).json()["changes"])
    assert (world.look(), since(world, 2)) == (before, [])


def test_one_that_takes_anothers_id_is_not_that_other(world):
    world.edit(remove("abilities/bb"), put("abilities/aa/id", "bb"))
    assert [each[:2] for each in since(world, 2)] == [("renamed", "Axe trick"), ("removed", "Bow trick")]


def test_a_scene_is_renamed_within_its_adventure(world):
    before = world.look()
    adventure = before["adventures"][0]
    scene = adventure["scenes"][1]
    world.edit(put(f"adventures/{adventure['id']}/scenes/{scene['id']}/id", "yonder"))
    world.edit(put(f"adventures/{adventure['id']}/id", "saga"))
    assert since(world, 2) == [("renamed", scene["title"], "yonder"), ("renamed", adventure["name"], "saga")]
    assert world.post("versions/4/undo").is_success and world.post("versions/3/undo").is_success
    assert (world.look(), since(world, 2)) == (before, [])


def test_undoing_it_does_not_overwrite_a_later_edit(world):
    world.edit(put("abilities/aa", {"id": "cc", "name": "Club trick"}))
    world.edit(put("abilities/cc/name", "Cudgel trick"))
    assert world.post("versions/3/undo").json()["code"] == "changed_meanwhile"


def test_a_person_is_followed_into_the_options_of_their_scenes(world):
    world.edit(put("adventures/tale/scenes/hall/topics/ask/who", "maud"))
    world.edit(put("adventures/tale/people/maud/id", "gran"))
    assert world.look("adventures", "tale", "scenes", "hall", "topics", "ask", "who") == "gran"
