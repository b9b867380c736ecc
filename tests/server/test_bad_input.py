"""What no page would send is refused in words, and what a world says stays text. `scripts/fuzz` looks for more."""

import html
import json
import re

import pytest
from fuzzing_worlds import Mutants
from party import Party

from rulebard.server.studio.documents import at, with_value
from rulebard.server.studio.editions import Edition, Flawed
from support import Game, shipped

JSON = {"Content-Type": "application/json"}
MARKUP = "<q a='b\">{{ 7 * 7 }}{0}"


def edit(server, world, *edits):
    base = server.get(f"/api/studio/worlds/{world}").json()["version"]
    return server.post(f"/api/studio/worlds/{world}/edits", json={"base": base, "edits": edits})


def copy(server, of):
    return server.post("/api/studio/worlds", json={"of": of}).json()["id"]


@pytest.mark.parametrize(
    ("name", "within"),
    [
        ("swordweave", "ledger"),
        ("swordweave", "weaving"),
        ("fractal", "tree"),
        ("fractal", "arena"),
        ("twelves", "augment"),
    ],
)
def test_a_changed_world_names_its_problem_or_plays(name, within):
    mutants = Mutants(name, 1, within)
    for _ in range(3):
        mutants.check(*mutants.next())


def test_a_list_that_is_too_short_is_named():
    edition, place = Edition.of(shipped("fractal")), ("system", "trees", "grains")
    with pytest.raises(Flawed, match="at least 2 items"):
        Edition(with_value(edition.document, place, at(edition.document, place)[:1]), edition)


@pytest.mark.parametrize("depth", [70, 50_000])
def test_a_body_can_nest_only_so_deep(server, depth):
    deep, game = '{"a":' * (depth // 2) + "[" * (depth // 2) + "]" * (depth // 2) + "}" * (depth // 2), Game(server)
    for url, body in {
        "/api/worlds/classic-d20/appraise": f"[{deep}]",
        f"{game.url}/invent": f'{{"name": "Ice", "wish": "Ice", "draft": {deep}}}',
        f"{game.url}/turns": f'{{"action": {deep}}}',
    }.items():
        refused = server.post(url, content=body, headers=JSON)
        assert refused.status_code == 422 and "nest" in refused.json()["message"], (url, refused.text[:200])


@pytest.mark.parametrize("order", [1, -1])
def test_values_can_rest_on_each_other_only_so_deep(server, order):
    names = [f"link_{n:03}" for n in range(400)][::order]
    values = [
        {"id": name, "name": name, "value": f"@{below}"} for name, below in zip(names, ["level", *names], strict=False)
    ]
    refused = edit(
        server, copy(server, "moves"), *({"op": "add", "path": ["system", "values"], "value": v} for v in values)
    )
    assert refused.status_code == 422 and "deep" in refused.json()["message"], refused.text[:300]


@pytest.mark.parametrize(
    "address", ["http://", "http://[model.test", "http://model.test:99999", "ftp://model.test", "http://\ud800.test"]
)
def test_what_is_no_address_is_refused_and_never_called(server, endpoint, address):
    form, game = {"model": "m", "base_url": address}, Game(server)
    for method, url, body in (
        ("PUT", "/api/storyteller", form),
        ("POST", "/api/storyteller/test", form),
        ("PUT", "/api/storyteller/roles/judge", form),
        ("PATCH", game.url, {"webhook": address}),
    ):
        assert server.request(method, url, content=json.dumps(body), headers=JSON).status_code == 422, url
    assert not endpoint.router.calls


def test_a_formula_that_fails_only_in_play_is_named(server):
    def add(value):
        return edit(
            server, world, {"op": "add", "path": ["system", "values"], "value": {"name": "Nerve", "value": value}}
        )

    world = copy(server, "forged")
    assert "when a hero's tracks are full, the formula divides by zero" in add("1 / (9 - @stress)").json()["message"]
    assert add("1 / (2 - @stress)").is_success
    party = Party(server, world)
    hero = party.host.get()["seat"]["hero"]
    party.join("Gil", "gm").order(
        "apply", None, who=[hero], effects=[{"kind": "track", "track": "stress", "amount": 2}]
    )
    assert "divides by zero" in party.host.get(expect=422)["message"]
    party.host.post("undo")
    party.host.get()


def marked(value):
    if isinstance(value, dict):
        return {
            k: f"{v[:12]}{MARKUP}" if k in ("name", "description", "text") and isinstance(v, str) else marked(v)
            for k, v in value.items()
        }
    return list(map(marked, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name", ["swordweave", "fractal"])
def test_a_worlds_words_stay_text_on_every_page(server, name):
    document = server.get(f"/api/studio/worlds/{name}/export").json()
    document.pop("scenarios", None)
    made = server.post("/api/studio/import?name=w.json", content=json.dumps(marked(document)))
    assert made.status_code == 201, made.text[:600]
    (world,) = (each["id"] for each in server.get("/api/studio/worlds").json())
    party = Party(server, world)
    waiting, seen, shown = (
        [
            f"/tables/{party.id}",
            f"/studio/worlds/{world}/problems",
            party.invite().replace("/api/invites", "/join"),
            "/",
        ],
        set(),
        0,
    )
    while waiting:
        url = waiting.pop()
        if (path := url.partition("?")[0]) not in seen:
            seen.add(path)
            page = server.get(url, headers={"Accept": "text/html"})
            assert page.status_code < 500 and not re.search(r"<q a=|a='b|b\">\{|49\{0", page.text, re.I), url
            shown += "&lt;q a=" in page.text
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/(?:tables|studio)/[^"#]*)', page.text))
    assert shown >= 10, seen
