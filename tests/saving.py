"""Makes the files in tests/saves, which every later release must open. Run it once for a release, with its version."""

import lzma
import sys
import tempfile
from pathlib import Path

from building import Builder, put
from evening import Evening
from fastapi.testclient import TestClient
from party import Party

from rulebard.server.app import create_app
from rulebard.server.house import House
from rulebard.server.settings import Settings
from rulebard.server.store.backups import back_up
from support import ROOT, TOKEN

SAVES = ROOT / "tests" / "saves"
STEPS = 25


def play(client):
    """Some of everything that is stored. Gives what was exported."""
    for name in client.app.state.house.shelf.presets():
        evening = Evening(client, name, 0)
        evening.pick_a_fight()
        for _ in range(STEPS):
            evening.step()
        evening.settled()
    world = Builder.copy(client, "moves", "The Marches")
    party = Party(client, world.id)
    ann = party.join("Ann", hero="cleric")
    world.edit(put("name", "The Far Marches"))
    adoption = f"/api/studio/games/{party.id}/adoption"
    client.post(adoption, json={"mark": client.get(adoption).json()["mark"]}).raise_for_status()
    party.host.post("notes", 201, about="Bram", text="He lies.", secret=True)
    ann.post("messages", 201, text="Hello")
    Party(client).host.post("questions", 201, query={"look": "learn", "about": "quick_off_the_mark"})
    party.host.post("rolls", 201, dice="2d6")
    party.settle()
    routes = {
        "world.json": f"/api/studio/worlds/{world.id}/export",
        "game.zip": f"/api/tables/{party.id}/export",
        "hero.json": f"/api/tables/{party.id}/hero",
    }
    return {name: client.get(route).raise_for_status().content for name, route in routes.items()}


if __name__ == "__main__":
    (folder := SAVES / sys.argv[1]).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=home, database_url=None, model=None, host_token=TOKEN, requests_per_minute=0)
        with TestClient(create_app(House(settings)), headers={"Authorization": f"Bearer {TOKEN}"}) as client:
            files = play(client)
        back_up(settings.database(), database := Path(home) / "copy")
        for name, content in {**files, "database.sqlite3": database.read_bytes()}.items():
            (folder / f"{name}.xz").write_bytes(lzma.compress(content))
