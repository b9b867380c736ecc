"""What each release stored opens whole. A failure here calls for a migration, and never for new files."""

import json
import lzma

import pytest
from postgres import sql
from saving import SAVES

from rulebard.engine import State, World
from rulebard.engine.audit import audit
from rulebard.server.play.records import RULINGS
from rulebard.server.store.transfer import GAME_ROWS

pytestmark = pytest.mark.parametrize("release", sorted(each.name for each in SAVES.iterdir()))


def saved(release, name):
    return lzma.decompress((SAVES / release / f"{name}.xz").read_bytes())


def lost(old, new, place=""):
    """The places in `old` that `new` lacks or has otherwise. It may have more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key, value in old.items() for each in lost(value, new.get(key), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for at, pair in enumerate(zip(old, new, strict=True)) for each in lost(*pair, f"{place}/{at}")]
    return [] if old == new else [place]


def test_the_database(release, home, tmp_path, serve):
    home.mkdir()
    for file in (home / "rulebard.sqlite3", tmp_path / "as it was"):
        file.write_bytes(saved(release, "database.sqlite3"))
    was, now = f"sqlite:///{tmp_path}/as it was", f"sqlite:///{home}/rulebard.sqlite3"
    with serve() as client:
        for name in (*GAME_ROWS, "catalogs", "invites", "worlds", "world_versions"):
            assert sql(now, f"SELECT count(*) FROM {name}") == sql(was, f"SELECT count(*) FROM {name}") != [(0,)], name
        for (text,) in sql(now, "SELECT world FROM catalogs"):
            world = World.model_validate_json(text)
            assert lost(json.loads(text), world.model_dump(mode="json")) == audit(world) == []
        entries = "SELECT state, rulings FROM entries ORDER BY table_id, revision"
        for old, (state, rulings) in zip(sql(was, entries), sql(now, entries), strict=True):
            read = State.model_validate_json(state).model_dump_json(), RULINGS.dump_json(RULINGS.validate_json(rulings))
            assert lost([*map(json.loads, old)], [*map(json.loads, read)]) == []
        for table, token in sql(was, 'SELECT table_id, token FROM seats WHERE token IS NOT NULL AND NOT "left"'):
            assert client.get(f"/tables/{table}", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        for (table,) in sql(was, "SELECT id FROM tables"):
            told = f"SELECT narration FROM turns WHERE table_id = '{table}' AND NOT undone AND NOT held ORDER BY number"
            story = [turn["narration"] for turn in client.get(f"/api/tables/{table}/turns?limit=100").json()["turns"]]
            assert [text for text in story if text] == [text for (text,) in sql(was, told) if text]
            assert client.post(f"/api/tables/{table}/undo").status_code == (200 if len(story) > 1 else 409)
        for world, latest in sql(was, "SELECT id, version FROM worlds"):
            assert client.post(f"/api/studio/worlds/{world}/versions/1/restore").json()["version"] == latest + 1


def test_the_exports(release, client):
    def bring_in(name, **how):
        reply = client.post("/api/studio/import", params={"name": name, **how}, content=saved(release, name))
        assert reply.status_code == 201, reply.text
        return reply.json()

    world = bring_in("world.json")["saved"]["id"]
    again = client.get(f"/api/studio/worlds/{world}/export").json()
    assert lost(json.loads(saved(release, "world.json")) | {"format": again["format"]}, again) == []
    for table in (bring_in("game.zip")["table"], bring_in("hero.json", world=world)["table"]):
        assert client.post(f"/api/tables/{table}/turns", json={"text": "/roll 2d6"}).is_success
