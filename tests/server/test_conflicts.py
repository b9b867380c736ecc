"""A pool's conflicts at the table: who can start them, who is waited for, and that a Drop stays sealed."""

import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from building import Builder, put, remove
from files import send
from party import Party, refusals, titles
from typer.testing import CliRunner

from rulebard.engine.commands import Act, Begin, Choose, Contend, EndTurn, Surrender
from rulebard.engine.rules.conflicts import Setup
from rulebard.server.cli import app
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.contending import read_move
from rulebard.server.storyteller.moment import Moment
from support import Table, call, connect_model, shipped, story, verdict


def conflict(seat):
    return seat.get()["scene"]["conflicts"][0]


def do(seat, do, **action):
    return seat.post("turns", action={"do": do, **action})


class Duel(Party):
    """The host's Bryn calls out Ann's Isaude, who accepts."""

    def __init__(self, client, world="fractal"):
        super().__init__(client, world, hero="bryn")
        self.ann = self.join("Ann", hero="isaude")
        assert self.host.say("/duel Isaude")["question"]["who"] == "Isaude Merrow"
        self.ann.post("answer", option="yes")


def all_sent_to(seat):
    table, view = seat.party.id, seat.get()
    paths = ["", "turns", "digest?after=0", "story", "journal", "recap", "questions", "export"]
    paths += [f"{kind}/{n}" for kind in ("turns", "declarations") for n in range(1, view["last_turn"] + 1)]
    sent = {path: seat.request("GET", path) for path in (*paths, f"/tables/{table}")}
    text = {path: each.text for path, each in sent.items()}
    if sent["export"].status_code == 200:
        archive = ZipFile(BytesIO(sent["export"].content))
        text["export"] = archive.read(archive.namelist()[0]).decode()
    for stream in (f"/api/tables/{table}/events", f"/tables/{table}/stream"):
        with seat.listening(stream) as next_event:
            text[stream] = json.dumps(next_event())
    # Ids, secrets and times differ between any two tables.
    chance = r"[0-9a-f]{12,}|\d{10}\.\d+|\d{4}-\d\d-\d\dT[\d:.+Z]+|\d+ minutes?( \d+ seconds?)?"
    return {path.replace(table, ""): re.sub(chance, "", each) for path, each in text.items()}


def test_nobody_else_is_sent_anything_that_depends_on_a_sealed_drop(server, dice, endpoint):
    seen = []
    for line in ("I charge at him, howling", "/drop defend"):
        duel = Duel(server)
        gm = duel.join("Gil", "gm")
        connect_model(server)  # any call to it would fail the test
        duel.ann.say(line)
        duel.settle()
        server.delete("/api/storyteller")
        duel.host.say("/ask what did Isaude just do?", 201)
        seen.append([all_sent_to(duel.host), all_sent_to(gm)])
        assert duel.ann.get()["dropped"] == {"bryn": "charge" in line}
    assert "Make the Drop" in seen[0][0]["export"]
    for one, other in zip(*seen, strict=True):
        for path in one:
            assert one[path] == other[path], path


def test_a_line_that_is_no_plain_drop_is_stored_nowhere(server):
    duel = Duel(server)
    assert "attack” or “defend" in duel.ann.say("I don't attack the purple heron", 422)["message"]
    assert "heron" not in str(duel.rows())


def test_undoing_a_drop_that_has_been_seen_takes_back_both_dice(server):
    duel = Duel(server)
    duel.ann.say("attack")
    assert "attacks, and Bryn Hallow defends" in duel.host.say("defend")["narration"]
    duel.host.post("undo")
    assert (conflict(duel.host)["waiting"], duel.ann.get()["dropped"]) == (["bryn", "isaude"], {})


def test_an_imported_game_asks_for_an_open_drop_again(server):
    duel = Duel(server)
    duel.ann.say("attack")
    imported = send(server, "import", duel.host.request("GET", "export").content)
    view = server.get(f"/api/tables/{imported['table']}").json()
    assert view["scene"]["conflicts"][0]["waiting"] == ["bryn", "isaude"]


def test_typed_lines_give_the_action_its_dice_and_its_spot(server, dice):
    duel, dice["d8"], dice["d6"] = Duel(server), 8, 1
    duel.host.say("attack")
    duel.ann.say("I hang back")
    assert refusals(duel.ann.say("/act parry")) == ["not_their_turn"]
    duel.host.say("I swing my sword at her leg with two dice")
    assert conflict(duel.ann)["people"][0]["declared"] == ["Strike (leg), 2 dice"]
    turn = duel.ann.say("I parry with 1 die")
    assert [(each["title"], each["cost"]) for each in turn["rulings"]] == [
        ("Parry", "1 Action pool"),
        ("Strike (leg)", "2 Action pool"),
    ]
    assert conflict(duel.host)["people"][1]["conditions"] == ["Wounded 7", "Hurt leg 1"]


def test_code_moves_for_whoever_runs_out_of_time_or_is_away(server, dice):
    duel, dice["d3"] = Duel(server), 3
    duel.host.say("attack")
    assert duel.host.awaited() == ["Ann"]
    duel.run_out_the_timer()
    server.portal.call(server.app.state.house.conductor.advance, duel.id)
    duel.settle()
    assert (conflict(duel.host)["people"][0]["momentum"], duel.host.awaited()) == (["Isaude Merrow"], ["Host"])
    duel.ann.choose(away=True)
    assert "Strike (body)" in titles(do(duel.host, "act", action="strike", dice=1))[1:]


def test_going_on_without_the_others_leaves_the_hosts_own_move_to_them(server):
    duel = Duel(server)
    duel.host.post("resolve")
    assert conflict(duel.host)["waiting"] == ["bryn"]


def test_a_spirit_is_offered_in_the_conflicts_own_panel(server):
    duel = Duel(server)
    panel = duel.ann.request("GET", f"/tables/{duel.id}").text.partition('id="conflict"')[2].partition("</section>")[0]
    assert "Everyone deserves to be heard out" in panel


def test_the_odds_of_an_action_go_by_its_dice_and_its_spot(server):
    duel = Duel(server)
    duel.host.say("attack")
    duel.ann.say("defend")

    def odds(about):
        asked = duel.host.post("questions", 201, query={"look": "odds", "about": about})
        return {each["name"]: each["share"] for each in asked["findings"][0]["chances"]}

    # Two d8 and a gift's third, against 4 and 2 more for the head.
    assert odds("striking her head with two dice")["3 or more"] == pytest.approx((3 / 8) ** 3)
    assert odds("a parry with 1 die") == {"1 or more": pytest.approx(5 / 8)}
    assert [name.split()[0] for name in odds("")][:2] == ["Strike", "Lunge"]


@pytest.mark.parametrize("form", ["event", "turns", "duel", "solo"])
def test_a_gm_starts_each_kind_from_the_desk(server, dice, form):
    party = Party(server, "fractal", role="gm")
    ann = party.join("Ann", hero="tam")
    fields = {"do": "conflict", "form": form, "aim": "A <test>", "amount": "6", "creatures": "Guild master"}
    assert party.host.request("POST", f"/tables/{party.id}/orders", data=fields).status_code == 200
    party.settle()
    assert (conflict(ann)["form"], conflict(ann)["waiting"]) == (form, ["tam"])
    assert "A &lt;test&gt;" in ann.request("GET", f"/tables/{party.id}").text
    party.host.order("call_off")
    assert ann.get()["scene"]["conflicts"] == []


def test_a_gm_makes_the_moves_of_a_creature_that_they_run(server, dice):
    party, dice["d6"], dice["d8"] = Party(server, "fractal", role="gm"), 1, 8
    gm, ann = party.host, party.join("Ann", hero="bryn")
    gm.order("conflict", setup={"form": "turns"}, creatures=[{"creature": "hired_blade"}])
    gm.order("hand_run", who="hired_blade_1", by_hand=True)
    do(ann, "act", action="strike", dice=1)
    assert [move["name"] for move in conflict(gm)["moves"]][:2] == ["Dodge", "Parry"]
    turn = gm.post("turns", action={"do": "act", "action": "dodge"}, who="hired_blade_1")
    assert titles(turn) == ["Dodge", "Strike"]


@pytest.mark.parametrize("form", ["event", "turns", "duel", "solo"])
def test_the_narrator_starts_each_kind_in_words_alone(server, dice, endpoint, form):
    party = Party(server, "fractal", hero="tam")
    connect_model(server)
    words = {"form": form, "stake": "The wager", "arena": "social", "extent": "middling", "creature": "toll_clerk"}
    endpoint.will(verdict("none"), story("It begins.", call("start_conflict", **words)), story(" And so."))
    party.host.say("I make a wager with a passer-by")
    assert not re.search('"(integer|number)"', json.dumps(endpoint.tools(1)["start_conflict"]))
    assert (conflict(party.host)["title"], conflict(party.host)["form"]) == ("The wager", form)
    assert conflict(party.host)["progress"] == ([0, 5] if form == "event" else None)


def test_a_newer_version_follows_a_rename_and_waits_for_what_is_gone(server, dice):
    world = Builder.copy(server, "fractal")
    duel, arena = Duel(server, world.id), "system/fights/pool/arenas/combat"
    duel.host.say("attack")
    duel.ann.say("defend")
    duel.host.say("/act lunge 2")
    url = f"/api/studio/games/{duel.id}/adoption"
    world.edit(put(f"{arena}/actions/lunge/name", "Fleche"))
    duel.host.post(url, mark=duel.host.get(url)["mark"])
    assert conflict(duel.ann)["people"][0]["declared"] == ["Fleche (body), 2 dice"]
    world.edit(remove(f"{arena}/actions/lunge"))
    assert "needs the action “lunge”" in json.dumps(duel.host.get(url), ensure_ascii=False)


def test_the_starter_adventure_is_played_through_all_four_in_the_terminal(dice):
    dice.update(d3=3, d4=1, d6=4, d8=8)
    lines = [
        "Set out for the foundry", "Fill in the emergency forms",
        "Get everyone up the cliff", "/check movement", "/act might", "Go on to the foundry",
        "Throw them out", "/act strike 2 on Pip", "/act bash on Dray", "/end", "/end", "/act strike", "/act bash",
        "Light the furnace", "Cast the best bell that you can", "/goal 8 hammer, cast metal", *["/act"] * 4,
        "Carry it down to the belfry", "Choose swords", "/drop attack", *["/act strike head"] * 3,
    ]  # fmt: skip
    output = CliRunner().invoke(app, ["play", "fractal", "--hero", "bryn"], input="\n".join(lines)).output
    won = re.findall(r"◆ (.*): won", output)
    assert won == ["Sixty missing steps", "The bronze", "The new bell", "For the bell rope"], output
    assert "Corvin Ash: pool 14/14" in output


def test_the_built_in_judge_reads_a_conflicts_moves(encoder):
    """The lines are model-labelled."""
    table, judge = Table(shipped("fractal"), a="bryn", guard={"creature": "hired_blade"}), BuiltInJudge(encoder)
    table.do(Contend(who="a", setup=Setup()), d6=6, d8=8)

    def read(line):
        moment = Moment(table.situation, "a")
        actions = (read_move(moment, line) or judge.read(moment, line)).actions
        return [(each.action, each.dice) if each.do == "act" else each.do for each in actions]

    lines = {
        "I swing at the guard with 2 dice": [("strike", 2)],
        "I go for him": [("strike", None)],
        "I hack at the guard": [("strike", None)],
        "I kick him in the stomach, three dice": [("bash", 3)],
        "I sweep his legs out from under him": [("trip", None)],
        "I put an arrow in the guard": [("shoot", None)],
        "I parry": [("parry", None)],
        "Can I strike twice?": [],
        "I pass": ["end_turn"],
        "I wait": ["end_turn"],
    }
    assert {line: read(line) for line in lines} == lines
    for action in ("strike", "bash"):
        table.do(Act(who="a", action=action, dice=1), d8=1)
        table.do(EndTurn(who="guard"), d8=1)
    assert read("I slash at the guard") == [("strike", None)]  # for the rules to refuse, with the cause
    assert "no attack left" in Moment(table.situation, "a").scene.conflicts[0].prompt


def test_in_a_war_of_words_an_argument_is_never_passed_over(encoder):
    table, judge = Table(shipped("fractal"), a="isaude", guard={"creature": "hired_blade"}), BuiltInJudge(encoder)
    table.do(Contend(who="a", setup=Setup(arena="social")), d6=6, d8=8)
    moment = Moment(table.situation, "a")
    assert judge.read(moment, "I point out that clause four contradicts clause nine").actions[0].action == "argue"
    assert judge.read(moment, "Clause four contradicts clause nine!").asking.likely[0].actions[0].action == "argue"


def test_a_goal_that_is_typed_takes_the_best_skills_that_it_needs():
    table = Table(shipped("fractal"), a="odo")
    table.do(Contend(who="a", setup=Setup(form="solo", arena="craft")))
    (goal,) = read_move(Moment(table.situation, "a"), "I aim for 23 successes").actions
    assert (goal.successes, len(goal.skills)) == (23, 5)


@pytest.mark.parametrize("hero", ["bryn", "odo", "isaude", "tam"])
def test_a_lone_hero_who_loses_the_duel_can_still_turn_the_storm(hero):
    table = Table(shipped("fractal"), **{hero: hero})
    table.do(Begin(who=hero, adventure="the_cracked_bell"))
    for option in ("set_out", "forms", "mule_track", "wait_out", "light", "rough", "carry", "words"):
        table.do(Choose(who=hero, option=option))
    table.do(Surrender(who=hero))
    for option in ("halves", "ring"):
        table.do(Choose(who=hero, option=option))
    assert table.state.story.scene == "turned"


def test_the_sheet_aims_at_ones_rival_whatever_their_side(server):
    duel = Duel(server)
    assert (duel.host.get()["scene"]["foes"], duel.ann.get()["scene"]["foes"]) == (["isaude"], ["bryn"])
