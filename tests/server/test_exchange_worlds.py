"""Worlds out and in, and the limits on any file."""

import json
from zipfile import ZIP_BZIP2

import pytest
from building import Builder, put
from files import refusal, send, zipped
from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from rulebard.server.cli import app
from rulebard.server.library import load_world
from support import OATH, ROOT, oath, shipped

WHOLE = json.loads(OATH.read_bytes())
PRESETS = sorted(main.parent.name for main in ROOT.glob("worlds/*/world.*"))


def export(client, world, **params):
    reply = client.get(f"/api/studio/worlds/{world}/export", params=params)
    assert reply.status_code == 200, reply.text
    return reply


@pytest.mark.parametrize("notation", ["json", "yaml"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_shipped_world_survives(server, preset, notation):
    file, house = export(server, preset, format=notation), server.app.state.house
    assert file.headers["content-disposition"] == f'attachment; filename="{preset}.{notation}"'
    done = send(server, f"w.{notation}", file.content)
    edition = house.studio.edition(done["saved"]["id"])
    assert edition.world.model_dump(exclude={"id"}) == shipped(preset).model_dump(exclude={"id"})
    assert edition.world.id in done["notes"][0] and done["left_out"] == done["saved"]["problems"] == []
    written = house.shelf.scenarios(preset)
    assert written and len(edition.scenarios) == len(written)
    for kept, scenario in zip(edition.scenarios, written, strict=True):
        assert kept == type(kept).model_validate({**scenario, "world": edition.world.id, "name": kept.name})


def test_an_export_is_a_world_file_that_the_served_schema_accepts(server, tmp_path):
    name = send(server, "oath.json", OATH.read_bytes())["saved"]["id"]
    assert name == oath().id
    (tmp_path / "w.yaml").write_bytes(export(server, name, format="yaml").content)
    assert load_world(tmp_path / "w.yaml").model_dump() == oath().model_dump()
    schema = server.get("/api/schemas/world.schema.json", headers={"Authorization": ""}).json()
    file = export(server, "moves").json()
    assert (file["rulebard"], file["format"]) == ("world", 1)
    Draft202012Validator(schema).validate(file)


def test_an_unfinished_world_and_an_older_version_travel_too(server):
    world = Builder(server, send(server, "oath.json", WHOLE)["saved"]["id"])
    world.edit(put("abilities/blood_strike/needs", "@nothing"), unfinished=True)
    file = export(server, world.id).content
    assert refusal(server, "w.json", file).startswith("w.json: abilities > blood_strike > needs: @nothing")
    assert len(server.get("/api/studio/worlds").json()) == 1
    again = Builder(server, send(server, "w.json", file, unfinished=True)["saved"]["id"])
    assert again.look("abilities") == world.look("abilities")
    assert b"@nothing" not in export(server, world.id, version=1).content


def folder(top="Oath/", **more):
    parts = {"world.json": {key: value for key, value in WHOLE.items() if key not in ("abilities", "system")}}
    parts |= {"system.yaml": WHOLE["system"], "abilities/all.json": WHOLE["abilities"], **more}
    return {f"{top}{name}": content for name, content in parts.items()}


@pytest.mark.parametrize("top", ["", "Oath/", "main/worlds/oath/", "Oath\\", "./"])
def test_a_zip_of_a_folder(server, top):
    scenario = {"name": "S", "cast": {"a": {}}, "steps": [{"expect": {"a.might": None}}]}
    files = folder(top, **{"README.md": "Hello", "scenarios/s.json": [scenario], ".DS_Store": "x"})
    done = send(server, "oath.zip", zipped({**files, "__MACOSX/Oath/._world.json": b"\0\5"}))
    edition = server.app.state.house.studio.edition(done["saved"]["id"])
    assert edition.world.model_dump() == oath().model_dump() and len(edition.scenarios) == 1
    assert len(done["left_out"]) == 1 and "README.md" in done["left_out"][0]


def understated(archive):
    """Its directory says that its last file is ten bytes long."""
    at = archive.rindex(b"PK\1\2") + 24
    return archive[:at] + (10).to_bytes(4, "little") + archive[at + 4 :]


BAD = {
    "Oath/lore/a.yaml: line 2: nmae: this key": lambda: zipped(folder(**{"lore/a.yaml": "id: b\nnmae: B"})),
    "Oath/scenarios.json: #1 > steps: this is required": lambda: zipped(folder(**{"scenarios.json": [{"name": "S"}]})),
    "Oath/races.json: not a part": lambda: zipped(folder(**{"races.json": []})),
    "lies outside": lambda: zipped(folder(**{"../../evil.json": []})),
    "“/tmp/x.json” lies outside": lambda: zipped({**folder(), "/tmp/x.json": []}),
    "more than one world": lambda: zipped(folder() | folder("Other/")),
    "no world.json": lambda: zipped({"a.txt": ""}),
    "at most 2,000 files": lambda: zipped({f"{n}": "" for n in range(2001)}),
    "at most 8 MB": lambda: zipped({"world.json": b" " * 9_000_000}),
    "at most 16 MB": lambda: zipped(folder(**{f"lore/{n}.json": b" " * 6_000_000 for n in range(3)})),
    "zip is damaged: Bad CRC": lambda: understated(zipped({"world.json": b" " * 9_000_000})),
    "zip is damaged": lambda: zipped(folder())[:-30],
    "ordinary zip": lambda: zipped(folder(), ZIP_BZIP2),
    "format 2 needs a newer Rulebard": lambda: {**WHOLE, "format": 2},
    "“deck” needs a newer Rulebard": lambda: {"rulebard": "deck"},
    "this is not a world, a game": lambda: [1],
    "the file is empty": lambda: b"",
    "only as the PNG": lambda: b"\xff\xd8\xff\xe0",
    "w: name: ": lambda: {**WHOLE, "name": "\ud800"},
    "w: scenarios: this should be a list": lambda: {**WHOLE, "scenarios": 3},
}


@pytest.mark.parametrize("problem", BAD)
def test_a_bad_file_says_why_and_leaves_nothing(server, problem):
    assert problem in refusal(server, "w", BAD[problem]())
    assert server.get("/api/studio/worlds").json() == []


def test_only_the_host_may_send_more_than_a_small_request(server):
    padded = json.dumps(WHOLE) + " " * 3_000_000
    stranger = server.post("/api/studio/import?name=w", content=padded, headers={"Authorization": "Bearer no"})
    assert stranger.status_code == 413 and "256 KB" in stranger.text
    world = send(server, "w.json", padded)["saved"]["id"]
    edits, url = json.dumps({"base": 1, "edits": []}), f"/api/studio/worlds/{world}/edits"
    kind = {"content-type": "application/json"}
    assert server.post(url, content=edits + " " * 1_000_000, headers=kind).status_code == 200
    assert "at most 2 MB" in server.post(url, content=padded, headers=kind).text
    assert server.post(url, content=iter([padded.encode()]), headers=kind).status_code == 413
    huge = server.post("/api/studio/import?name=w", content=b"{}", headers={"content-length": "70000000"})
    assert "at most 64 MB" in huge.text


def test_the_command_line(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    assert f"version 1 of the world {oath().id}" in run("import", OATH).output
    assert run("export", oath().id, tmp_path / "w.yml").exit_code == 0
    assert load_world(tmp_path / "w.yml").model_dump() == oath().model_dump()
    assert "--force" in run("export", oath().id, tmp_path / "w.yml").output
    (tmp_path / "b.json").write_text('{"entries": [{"keys": ["a"], "content": "A."}, {"comment": "Bare"}]}')
    assert "--into" in run("import", tmp_path / "b.json").output
    assert "Left out: Entries with no text: Bare." in run("import", tmp_path / "b.json", "--into", oath().id).output
