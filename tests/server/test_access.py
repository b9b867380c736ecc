"""Every route, tried by everyone who must not use it. A route that is not listed here fails the first test."""

import re
from itertools import product

import pytest
from fastapi.routing import iter_route_contexts
from party import Party, Seat

from rulebard.server import web
from support import MODEL_URL, TOKEN

# Who may use a route at a table; `owner` is the host of the server.
MAY = {
    "owner": {"host"},
    "host": {"host"},
    "gm": {"gm"},
    "in charge": {"host", "gm"},
    "seat 2": {"host", "player"},
    "asked": {"host", "gm"},
    "players": {"host", "gm", "player"},
    "seated": {"host", "gm", "player", "spectator"},
    "by token": set(),  # the token in the address is all that counts
    "anyone": set(),
}
OUTSIDERS = ("nobody", "a wrong token", "an invite's token", "one who left", "another table's player", "another GM")
MODEL, LAST = {"model": "m", "base_url": MODEL_URL}, {"turn": 3}
PLAN = {"name": "Wren", "hero_class": "wizard", "people": "elf"}
NOTE = {"about": "Bram", "text": "He cuts reeds."}
WISH = {"name": "Frost dart", "wish": "A dart of ice."}
PRIMITIVE = {"name": "Even Keel", "rule": "Nothing tips me over."}
API, PAGE = "/api/tables/{table}", "/tables/{table}"

ROUTES = {
    "GET /healthz": ("anyone", None),
    "GET /readyz": ("anyone", None),
    "GET /metrics": ("owner", None),
    "GET /api/worlds": ("owner", None),
    "GET /api/tables": ("owner", None),
    "POST /api/tables": ("owner", {"world": "classic-d20"}),
    "GET /api/address": ("owner", None),
    "PUT /api/address": ("owner", {"address": "game.example.org"}),
    "GET /api/storyteller": ("owner", None),
    "PUT /api/storyteller": ("owner", MODEL),
    "DELETE /api/storyteller": ("owner", None),
    "POST /api/storyteller/test": ("owner", None),
    "PUT /api/storyteller/roles/{role}": ("owner", {"use": "built-in"}),
    "DELETE /api/storyteller/roles/{role}": ("owner", None),
    "GET /api/storyteller/usage": ("owner", None),
    "PATCH /api/storyteller/limits": ("owner", {}),
    "GET /api/storyteller/calls": ("owner", None),
    "GET /api/storyteller/calls/{number}": ("owner", None),
    "GET /api/invites/{token}": ("by token", None),
    "POST /api/invites/{token}": ("by token", {"name": "Zed"}),
    f"GET {API}": ("seated", None),
    f"PATCH {API}": ("host", {"undo": "free"}),
    f"DELETE {API}": ("host", None),
    f"GET {API}/turns": ("seated", None),
    f"POST {API}/turns": ("players", {"text": "/use light"}),
    f"GET {API}/turns/{{number}}": ("seated", None),
    f"GET {API}/declarations/{{number}}": ("seated", None),
    f"GET {API}/digest": ("seated", None),
    f"GET {API}/events": ("seated", None),
    f"POST {API}/withdraw": ("players", None),
    f"POST {API}/resolve": ("in charge", None),
    f"POST {API}/answer": ("asked", LAST),
    f"POST {API}/undo": ("players", LAST),
    f"POST {API}/undo/decline": ("in charge", LAST),
    f"POST {API}/rethink": ("players", LAST),
    f"POST {API}/retell": ("in charge", LAST),
    f"POST {API}/orders": ("gm", {"order": {"do": "tell", "text": "Rain."}}),
    f"POST {API}/narration": ("in charge", {"text": "Rain."}),
    f"POST {API}/continue": ("in charge", LAST),
    f"GET {API}/export": ("host", None),
    f"GET {API}/story": ("seated", None),
    f"GET {API}/hero": ("players", None),
    "GET /api/schemas/{name}.schema.json": ("anyone", None),
    f"GET {API}/journal": ("seated", None),
    f"GET {API}/questions": ("seated", None),
    f"POST {API}/questions": ("seated", {"query": {"look": "rule"}}),
    f"POST {API}/cards/{{number}}/agree": ("players", None),
    f"POST {API}/cards/{{number}}/decline": ("players", None),
    f"GET {PAGE}/ask": ("seated", None),
    f"POST {PAGE}/ask": ("seated", {"look": "rule"}),
    f"POST {PAGE}/cards/{{number}}": ("players", {"do": "agree"}),
    f"GET {API}/recap": ("seated", None),
    f"GET {API}/notes": ("in charge", None),
    f"POST {API}/notes": ("in charge", NOTE),
    f"PATCH {API}/notes/{{number}}": ("in charge", {"pinned": True}),
    f"DELETE {API}/notes/{{number}}": ("in charge", None),
    f"GET {API}/invites": ("host", None),
    f"POST {API}/invites": ("host", {"role": "gm"}),
    f"DELETE {API}/invites/{{token}}": ("host", None),
    f"PATCH {API}/seats/{{number}}": ("seat 2", {"away": True}),
    f"DELETE {API}/seats/{{number}}": ("seat 2", None),
    f"POST {API}/seats/{{number}}/token": ("seat 2", None),
    f"POST {API}/messages": ("seated", {"text": "Hello"}),
    f"POST {API}/rolls": ("seated", {"dice": "d6"}),
    "POST /api/worlds/{world}/draft": ("owner", {}),
    "POST /api/worlds/{world}/appraise": ("owner", []),
    "POST /api/worlds/{world}/odds": ("owner", {"formula": "d6"}),
    "POST /api/invites/{token}/draft": ("by token", {}),
    f"POST {API}/draft": ("seated", {}),
    f"PUT {API}/seats/{{number}}/hero": ("in charge", PLAN),
    f"GET {API}/growth": ("players", None),
    f"GET {API}/pack": ("players", None),
    f"GET {API}/catalog": ("in charge", None),
    f"GET {API}/invent": ("players", None),
    f"POST {API}/invent": ("players", WISH),
    f"DELETE {API}/invent": ("players", None),
    f"POST {API}/inventions": ("players", {}),
    f"GET {API}/inventions": ("in charge", None),
    f"PATCH {API}/inventions/{{ability}}": ("host", {"shared": True}),
    f"POST {API}/drafts/{{hero}}": ("in charge", {"mark": "m", "allow": True}),
    f"POST {API}/propose": ("players", {}),
    f"POST {API}/proposals": ("players", {"proposal": PRIMITIVE}),
    f"GET {PAGE}/propose": ("players", None),
    f"POST {PAGE}/propose": ("players", {**PRIMITIVE, "do": "send"}),
    "POST /api/worlds/{world}/encounter": ("owner", {}),
    f"POST {API}/encounter": ("in charge", {}),
    f"GET {PAGE}/encounter": ("in charge", None),
    f"POST {PAGE}/encounter": ("in charge", {"do": "start", "creature.goblin": "1"}),
    f"GET {PAGE}/invent": ("players", None),
    f"POST {PAGE}/invent": ("players", {**WISH, "do": "write"}),
    f"GET {PAGE}/inventions": ("in charge", None),
    f"POST {PAGE}/inventions": ("in charge", {"do": "decline", "subject": "cleric"}),
    f"GET {PAGE}/growth": ("players", None),
    f"GET {PAGE}/pack": ("players", None),
    f"POST {PAGE}/growth": ("players", {"action": '{"do": "level_up"}'}),
    f"POST {PAGE}/pack": ("players", {"action": '{"do": "hand", "gear": {"dagger": 1}}'}),
    f"POST {PAGE}/seats/{{number}}/hero": ("in charge", None),
    "GET /": ("owner", None),
    "GET /host": ("by token", None),
    "GET /seat/{token}": ("by token", None),
    "GET /join/{token}": ("by token", None),
    "POST /join/{token}": ("by token", {"name": "Zed"}),
    "POST /tables": ("owner", {"world": "classic-d20"}),
    "GET /storyteller": ("owner", None),
    "POST /storyteller": ("owner", MODEL),
    "POST /storyteller/test": ("owner", None),
    "POST /storyteller/disconnect": ("owner", None),
    "POST /storyteller/roles/{role}": ("owner", {"use": "narrator"}),
    "POST /storyteller/limits": ("owner", {}),
    "GET /storyteller/calls": ("owner", None),
    "GET /storyteller/calls/{number}": ("owner", None),
    f"GET {PAGE}": ("seated", None),
    f"GET {PAGE}/earlier": ("seated", None),
    f"GET {PAGE}/party": ("seated", None),
    f"GET {PAGE}/stream": ("seated", None),
    f"POST {PAGE}/delete": ("host", None),
    f"POST {PAGE}/turns": ("players", {"text": "/use light"}),
    f"GET {API}/words": ("players", None),
    f"POST {API}/terms": ("players", {"action": {"ability": "light"}}),
    f"POST {API}/exceptions": ("in charge", {}),
    f"POST {API}/exceptions/decline": ("in charge", {}),
    f"POST {API}/shape": ("players", {"action": {"do": "use", "ability": "light"}}),
    f"GET {PAGE}/shape": ("players", None),
    f"POST {PAGE}/shape": ("players", {}),
    f"GET {PAGE}/work": ("players", None),
    f"POST {PAGE}/work": ("players", {}),
    f"POST {PAGE}/keep": ("players", {"name": "Spark"}),
    f"POST {PAGE}/exceptions": ("in charge", {}),
    f"POST {PAGE}/exceptions/decline": ("in charge", {}),
    f"POST {PAGE}/use": ("players", {"ability": "light"}),
    f"POST {PAGE}/move": ("players", {"action": '{"do": "act", "action": "strike"}'}),
    f"POST {PAGE}/goal": ("players", {"successes": 4}),
    f"POST {PAGE}/answer": ("asked", LAST),
    f"POST {PAGE}/undo": ("players", LAST),
    f"POST {PAGE}/decline": ("in charge", LAST),
    f"POST {PAGE}/rethink": ("players", LAST),
    f"POST {PAGE}/retell": ("in charge", LAST),
    f"POST {PAGE}/withdraw": ("players", None),
    f"POST {PAGE}/resolve": ("in charge", None),
    f"POST {PAGE}/orders": ("gm", {"do": "damage", "who": "wizard", "amount": "3"}),
    f"POST {PAGE}/narration": ("in charge", {**LAST, "text": "Rain."}),
    f"POST {PAGE}/continue": ("in charge", LAST),
    f"GET {PAGE}/journal": ("seated", None),
    f"GET {PAGE}/notes": ("in charge", None),
    f"POST {PAGE}/notes": ("in charge", NOTE),
    f"POST {PAGE}/notes/{{number}}": ("in charge", {"do": "pin"}),
    f"POST {PAGE}/style": ("host", {"tone": "grim"}),
    f"POST {PAGE}/invites": ("host", {"role": "gm"}),
    f"POST {PAGE}/address": ("owner", {"address": "game.example.org"}),
    f"POST {PAGE}/options": ("host", {"undo": "free"}),
    f"POST {PAGE}/seats/{{number}}": ("seat 2", {"away": True}),
    f"POST {PAGE}/seats/{{number}}/remove": ("seat 2", None),
    f"POST {PAGE}/seats/{{number}}/link": ("seat 2", None),
}


@pytest.fixture
def people(party):
    """At a table where every route has something to act on: the host's throw waits, and Ann has asked to undo it."""
    other, gone = Party(party.client), party.join("Lev", "spectator")
    gone.delete(f"seats/{gone.number}")
    tokens = {
        "host": TOKEN,
        "player": party.ann.token,
        "gm": party.join("Gil", "gm").token,
        "spectator": party.join("Wim", "spectator").token,
        "nobody": "",
        "a wrong token": TOKEN[:-1],
        "an invite's token": party.invite().rpartition("/")[2],
        "one who left": gone.token,
        "another table's player": other.join("Ann").token,
        "another GM": other.join("Gil", "gm").token,
    }
    party.ann.say("/use light")
    party.host.choose(by_hand=True)
    assert party.host.say("/check stealth")["status"] == "waiting"
    party.ann.declare("/use bless")
    party.ann.post("undo")
    party.settle()
    return {name: Seat(party, 0, token) for name, token in tokens.items()}


def attempt(seat, route, *, by_cookie=False, token=None):
    party, (method, path), body = seat.party, route.split(), ROUTES[route][1]
    invite = token or party.invite().rpartition("/")[2]
    path = path.replace("{ability}", "own_dart").replace("{hero}", "cleric")
    path = path.format(table=party.id, number=2, world="classic-d20", role="judge", token=invite, name="world")
    sent = {"json" if path.startswith("/api") else "data": body, "params": {"before": 9, "token": token or ""}}
    cookie = {"Authorization": "", "Cookie": f"rulebard_seat_{party.id}={seat.token}"}
    return seat.request(method, path, headers=cookie if by_cookie else {}, **sent)


def every_route(server):
    spec = server.get("/openapi.json", headers={"Authorization": ""}).json()
    api = {f"{method.upper()} {path}" for path, methods in spec["paths"].items() for method in methods}
    pages = {f"{method} {route.path}" for route in iter_route_contexts(web.router.routes) for method in route.methods}
    return api | pages


def in_studio(route):
    return route.split()[1].removeprefix("/api").startswith("/studio")


def test_every_route_is_listed(server):
    assert {route for route in every_route(server) if not in_studio(route)} == set(ROUTES)


def test_all_of_the_studio_is_the_hosts(people, server):
    routes = list(filter(in_studio, every_route(server)))
    assert routes
    for route, (name, seat) in product(routes, people.items()):
        method, path = re.sub(r"{.*?}", "1", route).split()
        assert name == "host" or seat.request(method, path).status_code == 401, (route, name)


@pytest.mark.parametrize("who", [*OUTSIDERS, "spectator", "player", "gm", "host"])
def test_nobody_reads_or_changes_what_is_not_theirs(party, people, who):
    before, seat = party.rows(), people[who]
    barred = [route for route, (may, _) in ROUTES.items() if MAY[may] and who not in MAY[may]]
    for route in barred:
        expected = 401 if who in OUTSIDERS or ROUTES[route][0] == "owner" else 403
        # A guest's cookie opens the list of their own games.
        for by_cookie in (False,) if who == "host" or route == "GET /" else (False, True):
            response = attempt(seat, route, by_cookie=by_cookie)
            assert response.status_code == expected, (route, response.text)
            assert expected == 403 or "Drowned" not in response.text
    assert barred and party.rows() == before


def test_each_request_is_one_that_the_right_person_could_make(party, people):
    """So it was not a bad body that turned the others away. The streams never end, and are tested on their own."""
    routes = [route for route in ROUTES if not route.endswith(("/events", "/stream", "/host", "/seat/{token}"))]
    ends_the_game = [f"DELETE {API}", f"POST {PAGE}/delete"]
    for route in sorted(routes, key=lambda route: route in ends_the_game):
        if route not in ("PUT /api/storyteller", "POST /storyteller"):
            status = attempt(people["gm" if ROUTES[route][0] == "gm" else "host"], route).status_code
        else:
            status = attempt(people["host"], route).status_code
            party.client.delete("/api/storyteller")
        assert status < 400 or status in (404, 409), route


def test_a_token_opens_only_what_it_was_made_for(party, people):
    invite, before = party.invite().rpartition("/")[2], party.rows()
    opens = {"/host": TOKEN, "/seat/": party.ann.token, "/join/": invite, "/invites/": invite}
    for route in (route for route, (may, _) in ROUTES.items() if may == "by token"):
        right = next(token for part, token in opens.items() if part in route)
        for token in {"wrông", *opens.values()} - {right}:
            response = attempt(people["nobody"], route, token=token)
            assert (response.status_code in (401, 404), "set-cookie" in response.headers) == (True, False), route
    assert party.rows() == before


def test_a_stranger_cannot_tell_whether_a_table_exists(people):
    assert people["nobody"].get("", 401) == people["nobody"].get("/api/tables/none", 401)


def test_a_guests_list_of_games_has_only_their_own(party):
    other = Party(party.client)
    page = attempt(party.ann, "GET /", by_cookie=True).text
    assert party.id in page and other.id not in page


def test_a_seat_changes_no_other_seat_and_the_gm_only_how_rounds_go(party, people):
    before = party.rows()
    for number in (1, 4):
        party.ann.patch(f"seats/{number}", 403, away=True)
        party.ann.delete(f"seats/{number}", 403)
        party.ann.post(f"seats/{number}/token", 403)
    for option in ({"webhook": "https://chat.test/x"}, {"timer": None}, {"real_dice": True}):
        people["gm"].patch("", 403, rounds=True, **option)
    party.ann.patch("", 403, rounds=True)
    for line in ("/use light", "/undo", "/wrong", "/again", "I pick the lock"):
        people["spectator"].say(line, 403)
    assert party.rows() == before
