"""What the Studio says of edits before they are saved: the sentence, the problems, the appraisal and “Try it”."""

import pytest
from building import Builder, add, put

from rulebard.server.studio.trial import Attempt, try_it

NEW = ["abilities", ""]
LANCE = {
    "name": "Ice lance", "kind": "Spell", "level": 1, "cost": [{"slot": 1}], "target": "one", "use": {"mode": "attack"},
    "onHit": [{"kind": "damage", "amount": "(@slot + 2)d6", "type": "cold", "to": "target"}],
}  # fmt: skip


@pytest.fixture(scope="module")
def d20(lasting_client):
    return Builder.copy(lasting_client, "classic-d20")


def drafted(built, route, options=None, **changes):
    return built.post(route, path=NEW, edits=[add("abilities", **{**LANCE, **changes})], **options or {})


def tried(built, ability, **options):
    reply = built.post("try", path=["abilities", ability], **options)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_a_draft_has_its_sentence_and_saves_nothing(d20):
    before = d20.version
    assert drafted(d20, "preview").json()["sentence"].startswith("Costs a 1st-level spell slot. Action.")
    assert d20.version == before


@pytest.mark.parametrize(
    ("changes", "place", "cause"),
    [
        ({"name": ""}, ["name"], ""),
        ({"onHit": [{"kind": "damage", "amount": "2d"}]}, ["onHit", 0, "amount"], ""),
        ({"onHit": [{"kind": "damage", "amount": "1", "type": "clod"}]}, ["onHit", 0, "type"], "did you mean “cold”"),
        ({"cost": [{"track": "mana"}]}, ["cost", 0, "track"], "no track “mana”"),
    ],
)
def test_a_problem_is_placed_within_its_entry(d20, changes, place, cause):
    problem = drafted(d20, "preview", **changes).json()["problems"][0]
    assert problem["place"] == place
    assert cause in problem["cause"]


def test_a_preview_shows_what_would_break_and_what_would_follow(d20):
    path = ["system", "powers"]
    broken = d20.post("preview", path=path, edits=[put("system/powers/lists", [])]).json()
    assert broken["elsewhere"]
    path = ["abilities", "second_wind"]
    renamed = d20.post("preview", path=path, edits=[put("abilities/second_wind/id", "breather")]).json()
    assert "Fighter" in {change["name"] for change in renamed["follows"]}


def test_the_appraisal_follows_the_draft_and_the_world(lasting_client):
    built = Builder.copy(lasting_client)

    def appraised(**ability):
        return built.post("appraise", path=NEW, edits=[add("abilities", name="Draft", **ability)]).json()

    assert appraised(description="Sparks.")["accepted"]
    assert "too strong" in appraised(onHit=[{"kind": "damage", "amount": "20d6", "to": "target"}])["problems"][0]
    assert appraised(cost=[{"track": "owed"}])["code"] == "unsound"
    marks = [{"track": "owed", "op": "+"}]
    built.edit(add("system/tracks", name="Owed", max="5", starts="empty"))
    assert "is a gain" in appraised(cost=marks)["problems"][0]
    built.edit(add("abilities", name="Borrow", cost=marks))  # now the world shows it to be a burden
    assert appraised(cost=marks)["accepted"]


def test_the_sample_hero_is_one_who_can_pay(d20):
    trial = tried(d20, "fireball")
    assert (trial["hero"], trial["level"], trial["refusal"]) == ("hero:wizard", 5, "")
    assert len(trial["scenario"]["steps"][0]["dice"]["d6"]) == 8
    assert len(tried(d20, "fireball", slot=5)["scenario"]["steps"][0]["dice"]["d6"]) == 10
    assert tried(d20, "fireball", level=1)["refusal"] == "No 3rd-level spell slot or higher left."


def test_a_heal_is_tried_on_someone_who_is_hurt(d20):
    assert "Friend.hp" in tried(d20, "cure_wounds")["scenario"]["steps"][0]["expect"]


def test_one_that_is_always_on_shows_what_it_moves(d20):
    tough = add("abilities", name="Tough", use={"mode": "passive"}, mods=[{"to": "ac", "add": "2"}])
    [moved] = d20.post("try", path=NEW, edits=[tough]).json()["differences"]
    before, after = (int(number) for number in moved.partition(": ")[2].split(" → "))
    assert after == before + 2


def test_each_try_rolls_new_dice(d20):
    assert len({str(tried(d20, "fireball")["scenario"]["steps"][0]["dice"]) for _ in range(3)}) > 1


def test_a_kept_try_passes_until_the_rule_changes(d20):
    dart = {"use": {"mode": "auto"}, "onHit": [{"kind": "damage", "amount": "1d2", "to": "target"}]}
    scenario = drafted(d20, "try", **dart).json()["scenario"]
    d20.edit(add("abilities", **{**LANCE, **dart}), add("scenarios", **scenario))
    path = ["scenarios", "Ice lance, tried"]
    assert d20.post("preview", path=path).json()["failures"] == []
    d20.edit(put("abilities/ice_lance/onHit", [{"kind": "damage", "amount": "1d2 + 2", "to": "target"}]))
    assert "Foe.hp is" in d20.post("preview", path=path).json()["failures"][0]


@pytest.mark.parametrize("options", [{"hero": "nobody"}, {"target": "nothing"}])
def test_a_try_names_what_it_cannot_find(d20, options):
    assert f"“{next(iter(options.values()))}”" in d20.post("try", path=["abilities", "fireball"], **options).text


@pytest.mark.parametrize("world", ["moves", "forged"])
def test_abilities_can_be_tried_and_kept(lasting_client, world):
    built = Builder.copy(lasting_client, world)
    edition = lasting_client.app.state.house.studio.edition(built.id)
    trials = [try_it(edition, Attempt(path=("abilities", each.id))) for each in edition.world.abilities[::3]]
    built.edit(put("scenarios", [trial.scenario for trial in trials]))
    assert [each for each in built.post("rehearse").json() if each["failures"]] == []
