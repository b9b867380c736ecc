"""A world is renamed, cut and retuned at random under a game, which adopts each version and plays on."""

import json
import os
import re

import pytest
from building import Builder
from evening import SEEDS, Evening

from rulebard.server.play import PlayError
from rulebard.server.studio.changes import edits_between
from rulebard.server.studio.documents import at, place_of, with_value
from rulebard.server.studio.editions import Edition
from rulebard.server.studio.edits import Put

ROUNDS, EDITS, STEPS = 2, 5, 4
PAGES = ("", "/hero", "/growth", "/pack", "/invent", "/party", "/journal", "/ask", "/inventions", "/propose")


def entries(value, path=()):
    """The path of everything that has an id, however deep."""
    if isinstance(value, dict):
        yield from (found for key, each in value.items() if key != "scenarios" for found in entries(each, (*path, key)))
    elif isinstance(value, list):
        for each in value:
            if isinstance(each, dict) and "id" in each:
                yield (*path, each["id"])
                yield from entries(each, (*path, each["id"]))


def cut(edition, path):
    """Takes it out with all that needed it, and raises `PlayError` if that leaves no world."""
    places = [place_of(edition.document, path)]
    for _ in range(4):
        document = edition.document
        for place in sorted(set(places), key=lambda place: [str(key).zfill(4) for key in place], reverse=True):
            document = with_value(document, place, None)
        edition, places = Edition(document, edition), []
        for flaw in edition.flaws:
            there = at(edition.document, flaw.place)
            if isinstance(there, list):
                places += [(*flaw.place, n) for n, each in enumerate(there) if f"“{each}”" in flaw.cause]
            else:
                depths = (depth for depth, key in enumerate(flaw.place, 1) if isinstance(key, int))
                places.append(flaw.place[: max(depths, default=None)])
        if not places:
            break
    return edition


def reshape(evening, world):
    """Mostly what the game has in play."""
    studio, pick = evening.party.client.app.state.house.studio, evening.random.choice
    in_play = set(re.findall(r"\w+", evening.party.state().model_dump_json()))
    for _ in range(EDITS):
        head, latest = studio.latest(world)
        paths = [path for path in entries(latest.document) if path[-1] in in_play]
        kind = pick(sorted({path[-2] for path in paths}))
        path, track = pick([path for path in paths if path[-2] == kind]), pick(latest.world.system.tracks)
        try:
            match pick(["rename", "rename", "cut", "cut", "retune"]):
                case "rename":
                    edits = [Put(path=(*path, "id"), value=f"renamed_{head.version}")]
                case "cut":
                    edits = edits_between(latest, cut(latest, path))
                case _:
                    edits = [Put(path=("system", "tracks", track.id, "max"), value=pick([1, 2, 30]))]
            studio.change(world, head.version, edits)
        except PlayError:
            continue


def adopt(evening):
    """Says whether it could."""
    url = f"/api/studio/games/{evening.party.id}/adoption"
    for _ in range(STEPS):
        view, offer = evening.settled(), evening.host.get(url)
        if offer["status"] != "refused":
            break
        evening.move_on(view)
    assert evening.host.request("GET", f"/studio/games/{evening.party.id}").status_code == 200
    if offer["status"] != "ready":
        return False
    before = evening.party.snapshot()
    evening.host.post(url, mark=offer["mark"])
    evening.host.post("undo")
    evening.party.settle()
    after = evening.party.snapshot()
    assert (after.table.catalog, json.loads(after.state)) == (before.table.catalog, json.loads(before.state))
    evening.host.post(url, mark=offer["mark"])
    evening.creatures = [*evening.gm.get("catalog")["creatures"]]
    return True


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("preset", os.environ.get("RANDOM_PLAY_WORLDS", "moves").split())
def test_no_fault_and_every_page_shows(server, caplog, preset, seed):
    world = Builder.copy(server, preset, preset).id
    evening, adopted = Evening(server, world, seed), 0
    evening.pick_a_fight()
    for _ in range(ROUNDS):
        for _ in range(STEPS):
            evening.step()
        evening.settled()
        reshape(evening, world)
        adopted += adopt(evening)
        for seat, page in ((seat, page) for seat in (evening.host, evening.gm) for page in PAGES):
            assert seat.request("GET", f"/tables/{evening.party.id}{page}").status_code < 500
        evening.press(evening.host, "questions", text="Why did that not work?")
    for _ in range(STEPS):
        evening.step()
    assert [record.exc_text for record in caplog.records if record.levelname == "ERROR"] == []
    assert adopted, "no version was adopted, so too little was tried"
