"""An open page is sent its sheet again only when that has changed."""

from rulebard.engine.sheet.situation import Situation
from rulebard.server.views import view_sheet
from support import Table, changed, classic


def until_told(next_event, turn):
    """The sheets that were sent, and the last update."""
    sheets, is_told = [], False
    while not is_told:
        update = next_event()
        sheets += [part for part in update["parts"] if '<div id="sheet">' in part]
        is_told = any(each["turn"] == turn and 'data-status="done"' in each["html"] for each in update["entries"])
    return sheets, update


def test_a_turn_sends_only_the_sheet_that_it_changed(party):
    stream = f"/tables/{party.id}/stream"
    with party.host.listening(stream) as to_host, party.ann.listening(stream) as to_ann:
        assert [len(until_told(each, 1)[0]) for each in (to_host, to_ann)] == [1, 1]
        turn = party.host.say("/use magic missile")["number"]
        (hosts,), _ = until_told(to_host, turn)
        anns, update = until_told(to_ann, turn)
    assert "1st-level slots: 3 of 4" in hosts
    assert (anns, update["buttons"]["busy"]) == ([], False)


def test_someone_new_is_among_a_sheets_targets(party):
    with party.ann.listening(f"/tables/{party.id}/stream") as next_event:
        until_told(next_event, 1)
        name = party.join("Bo", hero="fighter").get()["sheet"]["name"]
        while not (sheets := [part for part in next_event()["parts"] if '<div id="sheet">' in part]):
            pass
    assert f">{name}</option>" in sheets[0]


def test_a_sheet_that_reads_the_story_follows_it():
    def by_the_day(world):
        world["system"]["values"].append({"id": "age", "name": "Age", "value": "@day"})

    situation = Table(changed(classic(), by_the_day), hero={"class": "wizard"}).situation
    ages = [
        next(each.value for each in view_sheet(Situation(situation.world, state), "hero").values if each.id == "age")
        for state in (situation.state.but(clock=clock) for clock in (0, 3 * 86_400, 0))
    ]
    assert ages == [1, 4, 1]
