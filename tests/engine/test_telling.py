"""What a storyteller's word can do to a hero and a scene."""

import pytest

from rulebard.engine import commands
from rulebard.engine.audit import audit
from rulebard.engine.commands import Befall, Introduce
from rulebard.server.library import load_world
from support import ROOT, Table, adventure, changed, classic, oath


def harm(word, **more):
    return Befall(who="a", what="harm", word=word, **more)


def first_hero(name):
    world = load_world(ROOT / "worlds" / name)
    return Table(world, a=world.heroes[0].id)


@pytest.mark.parametrize(("word", "lost"), [("light", 3), ("serious", 6), ("grave", 6)])
def test_harm_is_the_worlds_dice_for_the_heros_level(word, lost):
    table = Table(classic(), a="wizard")
    table.do(harm(word), d4=3, d6=3, d10=3)
    assert table.read("a.max.hp") - table.read("a.hp") == lost


def test_each_world_has_its_own_kind_of_harm():
    forged, moves = first_hero("forged"), first_hero("moves")
    forged.do(harm("serious"))
    moves.do(harm("serious"), d6=4)
    assert (forged.read("a.moderate_harm"), moves.read("a.max.hp") - moves.read("a.hp")) == (1, 4)


@pytest.mark.parametrize(
    ("name", "tracks"), [("classic-d20", {"hp": 1}), ("moves", {"hp": 1}), ("forged", {"severe_harm": 1})]
)
def test_harm_that_would_put_a_hero_down_needs_the_hosts_word(name, tracks):
    table = first_hero(name)
    hero = table.state.actors["a"]
    before = table.state = table.state.but(actors={"a": hero.but(tracks={**hero.tracks, **tracks})})
    assert table.attempt(harm("grave")).code == "needs_host"
    table.do(harm("grave", waived=True))
    assert table.state != before


def test_a_scene_allows_only_so_many_mishaps():
    table = Table(classic(), a="fighter")
    table.do(harm("light"))
    table.do(Befall(who="a", what="condition", word="frightened"))
    assert "all the mishaps that one scene allows" in table.refusal(harm("light"))
    table.do(commands.Wander(who="a", title="The road", safe=False))
    table.do(harm("light"))


def test_a_condition_lasts_as_long_as_the_world_says_and_time_passes_by_a_word():
    table = Table(classic(), a="wizard")
    table.do(Befall(who="a", what="condition", word="poisoned"))
    table.do(Befall(who="a", what="time", word="minutes"))
    assert (table.state.clock, table.read("a.condition.poisoned")) == (600, 1)
    table.do(Befall(who="a", what="time", word="an_hour"))
    assert table.read("a.condition.poisoned") == 0


def test_the_story_ends_only_a_condition_that_it_gave():
    table = Table(classic(), a="wizard")
    table.use("a", "mage_armor")
    table.do(Befall(who="a", what="condition", word="blinded"))
    table.do(Befall(who="a", what="relief", word="blinded"))
    assert table.read("a.condition.blinded") == 0
    assert "only a condition that it gave" in table.refusal(Befall(who="a", what="relief", word="mage_armor"))


@pytest.mark.parametrize(("what", "word"), [("harm", "99"), ("condition", "dead"), ("time", "9999 days")])
def test_a_word_that_the_world_lacks_is_refused(what, word):
    assert f"“{word}” is not a" in Table(classic(), a="wizard").refusal(Befall(who="a", what=what, word=word))


def test_in_a_fight_only_the_dice_harm():
    table = Table(classic(), a="wizard", b={"creature": "ogre"})
    table.do(commands.StartFight(order=("a", "b")))
    assert {table.attempt(each).code for each in (harm("light"), Introduce(who="a", name="Bram"))} == {"in_fight"}


@pytest.mark.parametrize("world", [classic, oath])
def test_people_who_are_brought_in_never_crowd_the_state(world):
    table = Table(world(), a={})
    for number in range(20):
        table.do(Introduce(who="a", name=f"Guest {number}"))
    assert [actor.name for actor in table.state.actors.values()][1:] == [f"Guest {n}" for n in range(14, 20)]
    table.do(commands.Wander(who="a", title="The road", safe=True))
    assert list(table.state.actors) == ["a"]


@pytest.mark.parametrize("name", ["hesper crake", "The ferrywoman", "Reeve Mumby"])
def test_nobody_is_brought_in_under_the_name_of_an_adventures_person(name):
    assert "already in the story" in adventure("wizard").refusal(Introduce(who="wizard", name=name))


def test_a_worlds_words_and_lore_are_checked():
    def spoil(world):
        world["system"]["telling"] = {"conditions": {"paralyzed": "1 hour", "itchy": "1 hour"}, "folk": "nobody"}
        world["lore"] = [{"id": "tale", "name": "A tale", "text": "Once.", "adventure": "none"}]

    causes = " ".join(problem.cause for problem in audit(changed(classic(), spoil)))
    assert all(f"“{word}”" in causes for word in ("paralyzed", "itchy", "nobody", "none"))
