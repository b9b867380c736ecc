"""`rulebard judge`, and how well the built-in judge does on cases that it was not trained on."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from rulebard.server.actions import Read
from rulebard.server.cli import app
from rulebard.server.library import load_world
from rulebard.server.play.cases import Case, Score, moment_of, verdict_of
from rulebard.server.providers import Call, Reply
from rulebard.server.storyteller.aiming import slot_named
from rulebard.server.storyteller.builtin import mentions
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.builtin.learned import learned
from rulebard.server.storyteller.builtin.likeness import Text
from rulebard.server.storyteller.judge import ModelJudge
from support import MODEL_URL, ROOT, classic, verdict

SCENE = {"knows": ["fire_bolt", "magic_missile"], "foes": ["Goblin archer", "Ogre"], "allies": ["Brann"]}


def run(tmp_path, content, *flags):
    file = tmp_path / "cases.jsonl"
    file.write_bytes(content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode())
    return CliRunner().invoke(app, ["judge", str(file), *flags])


def cases(*lines):
    return [{"id": f"c{n}", "text": text, **SCENE, **more} for n, (text, more) in enumerate(lines)]


def test_the_hero_is_the_target_called_self(tmp_path):
    known = {"knows": ["mage_armor", "misty_step", "cure_wounds"], "allies": ["Orla"]}
    texts = ("I cast mage armor on myself", "I cast misty step", "cure wounds on Orla")
    result = run(tmp_path, cases(*((text, known) for text in texts)), "--json")
    assert [json.loads(line)["targets"] for line in result.stdout.splitlines()] == [["self"], ["self"], ["Orla"]]


@pytest.mark.parametrize(
    ("text", "ability"),
    [
        ("I cast Enlarge on Orla", "enlarge_reduce"),
        ("I cast blindness on the ogre", "blindness_deafness"),
        ("I cast speak to the dead", "speak_with_dead"),
        ("I cast Detect Good and Evil", "detect_evil_and_good"),
        ("I use 2nd wind", "second_wind"),
        ("I raaaage", "rage"),
        ("I use dark ones luck", "dark_ones_own_luck"),
    ],
)
def test_a_name_as_people_say_it(tmp_path, text, ability):
    result = run(tmp_path, cases((text, {"knows": [ability], "allies": ["Orla"]})), "--json")
    assert json.loads(result.stdout)["ability"] == ability


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("magic missile, ogre, 3rd", 3),
        ("I cast magic missile at 4th aimed at the ogre", 4),
        ("magic missile the 2nd", None),
    ],
)
def test_a_slot_as_people_type_it(text, slot):
    assert slot_named(classic().ability["magic_missile"], text) == slot


@pytest.mark.parametrize(
    ("world", "text", "knows"),
    [
        ("classic-d20", "no smite on that one, keeping the slot", ["divine_smite"]),
        ("classic-d20", "saving my surge for the final bout", ["action_surge"]),
        ("moves", "small mercy!!", ["small_mercy", "make_whole"]),
    ],
)
def test_a_name_in_part_or_out_of_turn_spends_nothing(tmp_path, world, text, knows):
    result = run(tmp_path, cases((text, {"world": world, "knows": knows})), "--json")
    assert json.loads(result.stdout)["ability"] == "none"


def test_a_name_may_itself_run_to_three_of_a_letter():
    (found,) = mentions.find("I cast Spell Lock", ["Spell Lock"], (), {"i", "cast", "spell", "lock"})
    assert (found.said, found.exact) == ("Spell Lock", True)


GOBLINS, PACK = ["Goblin 1", "Goblin 2", "Goblin 3", "Ogre"], ["Bandit", "Mastiff", "Mage"]
AXEMEN = ["Black knight", "Bearded axeman", "Young axeman"]


@pytest.mark.parametrize(
    ("foes", "text", "targets"),
    [
        (GOBLINS, "I cast fire bolt at the second goblin", ["Goblin 2"]),
        (GOBLINS, "I cast fire bolt at goblin three", ["Goblin 3"]),
        (GOBLINS, "I cast magic missile at goblins 1 and 3", ["Goblin 1", "Goblin 3"]),
        (GOBLINS, "I cast magic missile at second level on goblin 1", ["Goblin 1"]),
        (GOBLINS, "I cast fire bolt at the big one", ["Ogre"]),
        (GOBLINS, "I cast fire bolt at the goblin", []),
        (GOBLINS, "I cast burning hands on the goblins", GOBLINS[:3]),
        (GOBLINS[:2], "I cast fire bolt at it", []),
        (PACK, "I cast burning hands on everyone but the dog", ["Bandit", "Mage"]),
        (PACK, "I cast fire bolt", []),
        (PACK, "I cast fire bolt at the chandelier", []),
        (PACK, "I cast fire bolt at the door", []),
        (PACK[:2], "Brann has the bandit, so I cast fire bolt at the other one", ["Mastiff"]),
        (PACK, "I cast burning hands on all 3", PACK),
        (AXEMEN, "I cast burning hands on both axemen", AXEMEN[1:]),
        (["Gladiator", "Minotaur"], "magic missile minotuar", ["Minotaur"]),
        (PACK, "I cast magic missile on bandit + mage", ["Bandit", "Mage"]),
        (["Netter", "Jackal", "Champion"], "I cast burning hands on both men", ["Netter", "Champion"]),
        (PACK, "I cast magic missile, all three at the mage", ["Mage"]),
        (["Mimic", "Ghoul"], "I cast fire bolt at the chest", ["Mimic"]),
    ],
)
def test_whom_a_line_points_at(encoder, foes, text, targets):
    case = Case(id=1, text=text, knows=["fire_bolt", "magic_missile", "burning_hands"], foes=foes, allies=["Brann"])
    moment = moment_of(classic(), case)
    got = verdict_of(moment, case, BuiltInJudge(encoder).read(moment, text))
    assert got.ability in case.knows and list(got.targets) == targets


def test_a_question_about_the_action_has_the_targets_of_its_first_button(encoder):
    case = Case(id=1, text="I cast fire bolt at the ogre", **SCENE)
    moment = moment_of(classic(), case)
    got = verdict_of(moment, case, Read(asking=BuiltInJudge(encoder).offer(moment, case.text, "What?")))
    assert (got.ability, got.targets) == ("unclear", ("Ogre",))


def test_json_has_a_line_for_each_case(tmp_path):
    texts = ("magic missle at 2nd lvl on the archer", "I cast Fireball", "I stab the ogre", "I roll stealth", "Hello!")
    result = run(tmp_path, cases(*((text, {}) for text in texts)), "--json")
    got = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(each.pop("ms") > 0 for each in got)
    nothing = {"ability": "none", "check": None, "attack": False, "targets": [], "slot": None}
    assert got == [
        {**nothing, "id": "c0", "ability": "magic_missile", "targets": ["Goblin archer"], "slot": 2},
        {**nothing, "id": "c1", "ability": "unowned", "targets": ["Goblin archer", "Ogre"]},
        {**nothing, "id": "c2", "attack": True, "targets": ["Ogre"]},
        {**nothing, "id": "c3", "check": "stealth"},
        {**nothing, "id": "c4"},
    ]


def test_only_a_known_ability_that_was_not_meant_is_a_wrong_spend(tmp_path):
    wanted = {"I cast Fire Bolt": "fire_bolt", "I cast Magic Missile": "none", "I cast Wish": "none", "Hi": "fire_bolt"}
    content = cases(*((text, {"group": "g", "expect": {"ability": right}}) for text, right in wanted.items()))
    lines = run(tmp_path, content, "--misses").stdout.splitlines()
    assert lines[-1].split()[:4] == ["All", "4", "25.0%", "25.0%"]
    assert lines[0] == "c1 I cast Magic Missile"


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    content = b"\xef\xbb\xbf" + json.dumps(cases(("I cast Fire Bolt", {}))[0]).encode() + b"\r\n\r\n"
    assert json.loads(run(tmp_path, content, "--json").stdout)["ability"] == "fire_bolt"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no cases"),
        (b'{"id": 1, "text": "a"}\n{"id": 2', "line 2: invalid JSON"),
        (b'{"id": 1}', "line 1: text: this is required"),
        ('{"id": 1, "text": "é"}'.encode("utf-16"), "save the file as UTF-8"),
        (b'{"id": 7, "text": "a", "knows": ["zap"]}', "case 7: Classic d20 has no ability “zap”"),
        (b'{"id": 1, "text": "a", "world": "nope"}', "there is no such world"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    result = run(tmp_path, content)
    assert result.exit_code == 1 and cause in result.stderr


def test_a_model_that_is_set_is_the_one_scored(tmp_path, endpoint, monkeypatch):
    monkeypatch.setenv("RULEBARD_MODEL", "mock")
    monkeypatch.setenv("OPENAI_BASE_URL", MODEL_URL)
    endpoint.will(verdict("fire_bolt", targets=["ogre"]))
    got = json.loads(run(tmp_path, cases(("The usual for the ogre", {})), "--json").stdout)
    assert (got["ability"], got["targets"]) == ("fire_bolt", ["Ogre"])


def test_a_models_prompt_fits_a_small_context_and_keeps_what_the_line_names():
    class Small:
        room = 3072

        async def complete(self, request):
            assert request.tokens <= self.room
            return Reply("", [Call("read_action", '{"action": "web"}')])

    knows = [each.id for each in classic().abilities if each.kind == "Spell"]
    moment = moment_of(classic(), Case(id=1, text="", knows=knows))
    assert asyncio.run(ModelJudge(Small(), moment, "I cast Web").read()).actions[0].ability == "web"


@pytest.mark.parametrize(
    ("name", "accuracy", "wrong_spends", "targets"),
    [
        ("chat_3", 0.92, 0.03, 0.88),
        ("table", 0.94, 0.03, 0),
        ("play_1", 0.93, 0.03, 0),
        ("quiet", 0.97, 0.01, 0),
        ("targets", 0.94, 0.03, 0.85),
        ("moves", 0.8, 0.05, 0.82),
    ],
)
def test_the_built_in_judge_does_not_get_worse(encoder, name, accuracy, wrong_spends, targets):
    judge, tried = BuiltInJudge(encoder), []
    written = list(
        map(Case.model_validate_json, (ROOT / f"training/cases/{name}.jsonl").read_text("utf-8").splitlines())
    )
    world = load_world(ROOT / "worlds" / written[0].world)
    for case in written:
        moment = moment_of(world, case)
        tried.append((case, verdict_of(moment, case, judge.read(moment, case.text))))
    shares = {key: count / max(total, 1) for key, (count, total) in Score(tried).shares.items()}
    assert shares["Accuracy"] >= accuracy and shares["Wrong spends"] <= wrong_spends and shares["Targets"] >= targets


def test_no_spell_has_lost_its_lines_to_a_change_of_its_when():
    spells = [Text(each.name, each.when) for each in classic().abilities if each.kind == "Spell"]
    portraits = learned().portraits
    assert [text.name for text in spells if not (text.key in portraits and portraits[text.key].from_lines)] == []


def test_moves_is_a_world_that_it_has_never_seen():
    world = load_world(ROOT / "worlds/moves")
    assert not {Text(each.name, each.when).key for each in world.abilities} & learned().portraits.keys()
