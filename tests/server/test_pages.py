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
