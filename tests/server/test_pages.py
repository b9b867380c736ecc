"""The pages as a browser without scripts sees them."""

import html

import pytest

from support import TOKEN, Game

NASTY = "<script>alert(1)</script> {{ 7 * 7 }}"


@pytest.fixture
def browser(serve):
    with serve() as client:
        client.headers = {"Accept": "text/html"}
        assert client.get(f"/host?token={TOKEN}").url.query == b""
        yield client


def test_the_host_link_sets_a_cookie_that_scripts_cannot_read(client):
    response = client.get(f"/host?token={TOKEN}", follow_redirects=False)
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["set-cookie"].split("; "))
    assert client.get("/host?token=wrông").status_code == 401
    assert "default-src 'self'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("header", [{"Origin": "http://testserver:81"}, {"Sec-Fetch-Site": "same-site"}])
def test_a_form_from_another_origin_is_refused(browser, header):
    assert browser.post("/tables", data={"world": "classic-d20"}, headers=header).status_code == 403
    assert browser.get("/api/tables").json() == []


def test_a_game_plays_by_forms_alone(browser):
    page = browser.post("/tables", data={"world": "classic-d20", "hero": "wizard"})
    url = page.url.path
    assert "The Ferry Landing" in page.text
    assert "2nd-level slot" in browser.post(f"{url}/use", data={"ability": "magic_missile", "slot": 2}).text
    assert 'id="turn-2"' not in browser.post(f"{url}/undo", data={"turn": 2}).text
    assert (
        "Over the Drowned Fields"
        in browser.post(f"{url}/turns", data={"action": '{"do":"choose","option":"board"}'}).text
    )
    assert "Carry on" in browser.get("/").text
    assert "Carry on" not in browser.post(f"{url}/delete").text


def test_an_overlong_line_comes_back_in_its_box(browser):
    page = browser.post(f"/tables/{Game(browser).id}/turns", data={"text": "long " * 500})
    assert page.status_code == 422
    assert "the limit is 2,000" in page.text and "long " * 499 in page.text


def test_a_premise_that_cannot_start_comes_back_in_its_box(browser):
    page = browser.post("/tables", data={"world": "classic-d20", "story": "-", "premise": "A heist at sea"})
    assert "needs a model" in page.text and "A heist at sea" in page.text


def test_what_a_player_types_stays_text(browser):
    game = Game(browser)
    game.say(NASTY)
    game.say(f"/roll d6 for {NASTY}")
    game.act(do="use", ability=NASTY)
    page = browser.get(f"/tables/{game.id}").text
    assert "<script>alert" not in page
    assert page.count(html.escape(NASTY)) >= 4


def test_a_missing_game_is_a_page_with_a_way_back(browser):
    page = browser.get("/tables/none")
    assert page.status_code == 404
    assert "There is no such game" in page.text and "Back to your games" in page.text


@pytest.fixture
def desk(browser):
    """Sends a GM's form, and gives the page that comes back."""
    party = browser.post("/tables", data={"world": "classic-d20", "hero": "wizard", "company": "gm"})
    url = party.url.path.removesuffix("/party")
    return lambda path="orders", **form: browser.post(f"{url}/{path}", data=form)


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ({"do": "damage", "amount": "7", "what": "cold"}, "takes 7 cold damage"),
        ({"do": "track", "what": "slot_1", "op": "-", "amount": "2"}, "1st-level slots 4 → 2"),
        ({"do": "condition", "what": "poisoned", "duration": "1 Minute"}, "Poisoned for 1 minute"),
        ({"do": "item", "what": "rope", "op": "+", "amount": "2"}, "gains Rope × 2"),
        ({"do": "scene", "what": "staithe"}, "<h2>The Staithe</h2>"),
        ({"do": "roll", "what": "stealth", "amount": "31"}, "against</small> 31"),
        ({"do": "fight", "creatures": ["wolf", ""], "names": ["Fen dog", ""], "difficulty": "fair"}, "Fen dog"),
    ],
)
def test_each_form_on_the_gms_desk_reaches_the_engine(desk, form, shown):
    page = desk(who="wizard", **form)
    assert page.status_code == 200 and shown in page.text


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"do": "damage", "amount": "7"}, "Tick whom it is for."),
        ({"do": "damage", "who": "wizard", "amount": "lots"}, "Amount: "),
        ({"do": "condition", "who": "wizard", "what": "poisoned", "duration": "a bit"}, "Duration: "),
    ],
)
def test_a_bad_form_on_the_desk_names_its_cause(desk, form, cause):
    page = desk(**form)
    assert page.status_code == 422 and cause in page.text and 'id="turn-2"' not in page.text


def test_a_guests_names_stay_text_and_their_front_page_lists_only_their_game(browser, serve):
    Game(browser, hero="rogue")
    game = Game(browser)
    link = f"/join/{game.post('invites', 201)['token']}"
    with serve() as guest:
        guest.headers = {"Accept": "text/html"}
        taken = guest.post(link, data={"name": "host", "hero_name": "Kept"})
        assert taken.status_code == 409 and 'value="Kept"' in taken.text
        table = guest.post(link, data={"name": "<b>Ana</b>", "hero_name": '"><i>Bo'})
        guest.post(link, data={"name": "Twice"})
        assert len(game.view()["seats"]) == 2
        front = guest.get("/")
        assert front.text.count('href="/tables/') == 1 and "Begin" not in front.text
    for page in (table, front, browser.get(f"/tables/{game.id}"), browser.get(f"/tables/{game.id}/party")):
        assert "&gt;&lt;i&gt;Bo" in page.text and "<b>Ana" not in page.text and "<i>Bo" not in page.text


def test_a_whisper_that_looks_like_a_command_is_still_a_whisper(browser):
    game = Game(browser)
    browser.post(f"/api/invites/{game.post('invites', 201)['token']}", json={"name": "Ana"})
    browser.post(f"/tables/{game.id}/turns", data={"text": "/roll d20", "voice": "whisper 2"})
    last = game.view()["messages"][-1]
    assert (last["kind"], last["to"], last["text"]) == ("whisper", "Ana", "/roll d20")
