"""Backing up, restoring, and what is done before a migration."""

import sqlite3
from contextlib import closing

import pytest
from building import Builder, put
from postgres import sql
from typer.testing import CliRunner

from rulebard.server.cli import app
from rulebard.server.store import Store, StoreError
from rulebard.server.store.database import connect
from rulebard.server.store.upgrading import alone_with, known_formats, migrate
from support import Game, connect_model, story


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0 or isinstance(result.exception, SystemExit), result.exception
    return result.exit_code, result.output


def test_a_backup_made_in_play_goes_to_postgres_and_back_whole(serve, endpoint, postgres, tmp_path, monkeypatch):
    with serve() as client:
        world, game = Builder.copy(client, "moves", "Mine"), Game(client)
        world.edit(put("name", "Still mine"))
        connect_model(client)
        endpoint.will(story("Darts fly."), story("Fire leaps."), story("Fire leaps."))
        game.say("/use magic missile")
        before = game.view(), world.get("versions")
        assert "1 game and 1 Studio world" in run("backup", tmp_path / "first")[1]
        next_roll = game.say("/use fire bolt")["rulings"]
    assert (tmp_path / "first").stat().st_mode & 0o077 == 0

    monkeypatch.setenv("RULEBARD_DATABASE_URL", postgres.new_database())
    assert run("restore", tmp_path / "first")[0] == run("backup", tmp_path / "second")[0] == 0
    with serve() as game.client:
        world.client = game.client
        assert (game.view(), world.get("versions")) == before
        turn = game.say("/use fire bolt")
        assert (turn["rulings"], turn["narration"]) == (next_roll, "Fire leaps.")
    with closing(sqlite3.connect(tmp_path / "first")) as first, closing(sqlite3.connect(tmp_path / "second")) as second:
        assert sorted(first.iterdump()) == sorted(second.iterdump())


def test_a_restore_replaces_games_only_when_told_and_keeps_them(database, serve, home, tmp_path):
    with serve() as client:
        old = Game(client).id
        run("backup", tmp_path / "backup")
        new = Game(client).id
    assert "already there" in run("backup", tmp_path / "backup")[1]
    assert "Add --replace" in run("restore", tmp_path / "backup")[1]
    assert run("restore", tmp_path / "backup", "--replace")[0] == 0
    (kept,) = (home / "backups").iterdir()
    assert sql(database, "SELECT id FROM tables") == [(old,)]
    assert set(sql(f"sqlite:///{kept}", "SELECT id FROM tables")) == {(old,), (new,)}


def test_a_bad_backup_is_named_and_changes_nothing(client, game, home, tmp_path):
    run("backup", good := tmp_path / "good")
    (newer := tmp_path / "newer").write_bytes(good.read_bytes())
    sql(f"sqlite:///{newer}", "UPDATE alembic_version SET version_num = '9999'")
    files = {
        "not a database": b"my campaign notes\n" * 500,
        "not a backup": b"",
        "malformed": good.read_bytes()[:50_000],
        "newer Rulebard": newer.read_bytes(),
    }
    for cause, content in files.items():
        (bad := tmp_path / "bad").write_bytes(content)
        code, said = run("restore", bad, "--replace")
        assert (code, bad.read_bytes()) == (1, content) and cause in said and str(bad) in said, said
    assert "No such file" in run("restore", tmp_path / "missing")[1]
    assert "cannot be written" in run("backup", tmp_path / "missing" / "backup")[1]
    assert "the database itself" in run("backup", home / "rulebard.sqlite3", "--force")[1]
    assert game.say("/use fire bolt")["number"] == 2


@pytest.fixture
def older(database):
    engine = connect(database)
    with alone_with(engine) as connection:
        migrate(connection, known_formats()[1])
    engine.dispose()
    sql(database, "INSERT INTO settings VALUES ('host_token', 'kept')")
    return database


def test_a_migration_backs_up_first_and_that_backup_can_be_restored(older, home, tmp_path, monkeypatch):
    for _ in range(2):
        Store(older, home / "backups").close()
    (backup,) = (home / "backups").iterdir()
    assert sql(f"sqlite:///{backup}", "SELECT * FROM alembic_version") == [(known_formats()[1],)]
    monkeypatch.setenv("RULEBARD_DATABASE_URL", elsewhere := f"sqlite:///{tmp_path}/elsewhere")
    assert run("restore", backup)[0] == 0
    assert sql(elsewhere, "SELECT value, version_num FROM settings, alembic_version") == [("kept", known_formats()[0])]


def test_with_nowhere_to_back_up_nothing_is_migrated(older, tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(StoreError, match="backup cannot be written"):
        Store(older, tmp_path / "a file" / "backups")
    assert sql(older, "SELECT * FROM alembic_version") == [(known_formats()[1],)]
