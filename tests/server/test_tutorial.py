"""The tutorial's files hold, and its page shows them and their output as they are."""

import json
import re

import pytest
from composing import HUNTERS, composed
from typer.testing import CliRunner

from rulebard.server.cli import app
from rulebard.server.studio.composer.reading import read_description
from support import ROOT

FOLDER = ROOT / "docs" / "tutorial" / "red-vigil"
PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


@pytest.fixture
def run(monkeypatch):
    monkeypatch.chdir(ROOT)
    return lambda line, typed="": CliRunner().invoke(app, line.split(), input=typed, catch_exceptions=False)


def test_the_snippets_are_the_files_whole():
    shown = {}
    for name, text in re.findall(r"```yaml\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        shown.setdefault(name, []).append(text)
    files = {file.name: file.read_text(encoding="utf-8") for file in FOLDER.iterdir()}
    assert {name: "\n".join(texts) for name, texts in shown.items()} == files


def test_check_and_rehearse_pass_and_print_what_the_page_says(run):
    commands = re.findall(r"\$ rulebard (.*)\n([^$`]*)", PAGE)
    assert [line.split()[0] for line, _ in commands] == ["check", "rehearse"]
    for line, output in commands:
        result = run(line)
        assert (result.exit_code, result.output) == (0, output)
    assert run("rehearse docs/tutorial/red-vigil/scenarios.yaml").exit_code == 0
    sentence = re.search(r"> (Costs .*)", PAGE)[1]
    assert sentence in run("check docs/tutorial/red-vigil --sentences").output


def test_it_can_be_played_to_its_end(run, dice):
    dice.update(d6=6, d8=8)
    played = run("play docs/tutorial/red-vigil", "Blood strike on the sexton\nI stab him\nGo down\n")
    assert "the cushion is still dented" in played.output


def test_the_description_gives_what_the_later_steps_need():
    said = read_description(re.search(r"> (Red Vigil: .*)", PAGE)[1]).said
    assert composed(**said).world.system == composed(**HUNTERS, roll="2d6").world.system


def test_the_composers_example_is_sound():
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs" / "composer.md").read_text(encoding="utf-8"), re.DOTALL)
    assert composed(**json.loads(example[1])).flaws == []
