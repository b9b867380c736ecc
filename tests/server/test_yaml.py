"""World files in YAML, as people write it."""

import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from rulebard.engine import World
from rulebard.engine.audit import audit
from rulebard.server.cli import app
from rulebard.server.cli.judge import _read_cases
from rulebard.server.library import FileProblems, Shelf, load_world
from rulebard.server.library.files import parse
from rulebard.server.library.yaml_text import write_yaml
from support import OATH, ROOT, oath

WHOLE = json.loads(OATH.read_bytes())
SMALL = """\
id: small
name: Small
system:
  {tracks: [{id: grit, name: Grit, max: 6}], rolls: [{id: roll, dice: 2d6}]}
abilities:
  - id: shove
    name: Shove
    cost:
      - track: grit
        op: "-"
        amount: 2
"""


def read(text):
    return parse("w.yaml", text if isinstance(text, bytes) else text.encode()).data


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[no, on, Off, y, true, FALSE, ~]", ["no", "on", "Off", "y", True, False, None]),
        ("[1:30, 2024-05-01, 1d6, 1_000, 010, +2, 1.5, '7']", ["1:30", "2024-05-01", "1d6", "1_000", 10, 2, 1.5, "7"]),
        ("{on: use, 1: [a], op: -}", {"on": "use", "1": ["a"], "op": "-"}),
        ("a: =\nb: +\nc: (@slot + 2)d6 # a remark", {"a": "=", "b": "+", "c": "(@slot + 2)d6"}),
        ("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}", {"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}}),
        ("---\n$schema: x\na: >\n  one\n  two\n...\n---\n", {"a": "one two\n"}),
        ("\ufeffa: |\r\n  é\r\n  b\r\n", {"a": "é\nb\n"}),
        ("a: é".encode("utf-16"), {"a": "é"}),
    ],
)
def test_it_means_what_its_writer_meant(text, value):
    assert read(text) == value


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a: 1\nop: -\n", 'line 2, column 5: not valid YAML: text that starts with - needs quotes, as in "-"'),
        ("amount: @scale + 1", 'text that starts with @ needs quotes, as in "@scale + 1"'),
        ("a: {needs: @hp > 2, b: 1}", 'as in "@hp > 2"'),
        ("a:\n\tb: 1", "line 2, column 1: not valid YAML: indent with spaces, not tabs"),
        ("a:\n  b: 1\n\tc: 2", "indent with spaces, not tabs"),
        ("text: He said: run", "put text that has a colon and a space in quotes"),
        ("text: *sighs* and goes", "put text that starts with * or & in quotes"),
        ("text: {{user}}", "put text that starts with [ or { in quotes"),
        ("a: 1\nb: 2\na: 3", "line 3, column 1: the key “a” is given twice, first on line 1"),
        ("a: 1\n---\na: 2", "line 2, column 1: a second document starts here"),
        ('a: "open\nb: 2', "from line 1"),
        ("a: !!python/name:os.getcwd ''", "tags are not read"),
        ("a: &a [*a]", "nothing above is marked &a"),
        ("```yaml\na: 1\n```", "take out the lines of ```"),
        ("a: 1\nb:\xa02\nc: 3", "Line 2 has a no-break space"),
        ("<<: 3", "<< takes the alias"),
        ("a: é".encode("cp1252"), "save the file as UTF-8"),
        ("a: \x07", "control character"),
        ("a: " + "9" * 5000, "digits"),
        ("[" * 100_000, "the limit is 64 levels"),
        (BOMB, "aliases can repeat at most"),
    ],
    ids=lambda each: ascii(each)[:30],
)
def test_a_fault_has_its_place_and_its_cure(text, problem):
    with pytest.raises(FileProblems) as caught:
        read(text)
    assert str(caught.value).startswith("w.yaml: ") and problem in str(caught.value)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"a": [1,]}', "take out the comma"),
        ('{\n// note\n"a": 1}', "line 2, column 1: not valid JSON"),
        ("```json\n{}\n```", "take out the lines of ```"),
        ("{“a”: 1}", "straight double quotes"),
        ('{"a": NaN}', "NaN is not a number"),
        ("[" * 65 + "]" * 65, "the limit is 64 levels"),
    ],
)
def test_so_has_one_in_json(text, problem):
    with pytest.raises(FileProblems, match=problem):
        parse("w.json", text.encode())


TEXTS = st.text() | st.sampled_from(["no", "1e3", "09", "0o7", "1:30", "<<", "~", "-", " a\n b \n\n", "a\x85b", "@x"])


@given(
    st.recursive(
        TEXTS | st.integers() | st.booleans(),
        lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner),
        max_leaves=5,
    )
)
def test_what_is_written_reads_the_same_in_either_version_of_yaml(value):
    text = write_yaml([value])
    assert read(text) == yaml.load(text, yaml.CSafeLoader) == [value]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("track: grit", "track: grti", "line 9: abilities > shove > cost > #1 > track: there is no track “grti”"),
        ("name: Shove", "name: 1984", "line 7: abilities > shove > name: input should be a valid string: put it in"),
        ("    name: Shove\n", "", "line 6: abilities > shove > name: this is required"),
    ],
)
def test_a_problem_in_the_rules_has_its_line(tmp_path, old, new, problem):
    (tmp_path / "w.yml").write_text(SMALL.replace(old, new))
    assert f"w.yml: {problem}" in run("check", tmp_path / "w.yml").output


@pytest.mark.parametrize(("name", "text"), [("c.yaml", "- {id: 1, text: no}"), ("c.json", '[{"id": 1, "text": "no"}]')])
def test_judge_cases_can_be_a_list(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert [(case.id, case.text) for case in _read_cases(tmp_path / name)] == [(1, "no")]


def test_the_example_in_the_docs():
    (text,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/worlds.md").read_text("utf-8"), re.DOTALL)
    assert audit(World.model_validate({**WHOLE, "abilities": read(text), "heroes": [], "cards": []})) == []


def test_a_folder_can_mix_the_two(tmp_path):
    folder, rest = tmp_path / "oath", dict(WHOLE)
    (folder / "abilities").mkdir(parents=True)
    first, *others = rest.pop("abilities")
    (folder / "abilities/a.yml").write_text(write_yaml(first), "utf-8")
    (folder / "abilities/b.json").write_text(json.dumps(others))
    (folder / "system.yaml").write_text(write_yaml(rest.pop("system")), "utf-8")
    (folder / "lore.yaml").write_text("# nothing yet\n")
    (folder / "world.yaml").write_text(write_yaml(rest), "utf-8")
    (tmp_path / "small.YAML").write_text(SMALL)
    shelf = Shelf(tmp_path)
    assert shelf.world("oath").model_dump() == load_world(folder / "world.yaml").model_dump() == oath().model_dump()
    assert shelf.world("small").name == "Small"

    (folder / "system.json").write_text("{}")
    with pytest.raises(FileProblems, match=r"system\.yaml: system\.json already gives"):
        shelf.world("oath")
    (folder / "world.json").write_text("{}")
    with pytest.raises(FileProblems, match=r"this has world\.json and world\.yaml"):
        shelf.world("oath")


def test_scenarios_can_be_yaml_in_a_file_of_their_own_or_in_their_world(tmp_path):
    scenario = "- name: Pays\n  world: w.yaml\n  cast: {a: {knows: [shove]}}\n"
    scenario += "  steps: [{who: a, use: shove, expect: {a.grit: 4}}]\n"
    (tmp_path / "w.yaml").write_text(f"{SMALL}scenarios:\n{scenario.replace('w.yaml', 'small')}")
    (tmp_path / "s.yaml").write_text(scenario)
    for name in ("s.yaml", "w.yaml"):
        assert "1 passed, 0 failed" in run("rehearse", tmp_path / name).output
