"""A group's lines: free play, party rounds, and those who are not there."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from party import OGRE_HP, PATIENCE_SECONDS, Party, eventually, refusals, steps, titles

from support import answer, call, connect_model, story, verdict

MISSILE, FLAME = "/use magic missile on ogre", "/use sacred flame on ogre"


@pytest.fixture
def fight(party):
    party.fight("wizard", "cleric", "ogre")
    return party


def spoke(turn):
    return [(said["hero"], said["by"]) for said in turn["said"]]


def test_outside_a_fight_each_line_is_played_at_once(party):
    turn = party.ann.say("I cast bless on myself")
    assert (titles(turn), spoke(turn), party.ann.track("slot_1")) == (["Bless"], [("cleric", "player")], 3)
    assert (party.host.get()["round"], party.host.last_turn()["rulings"]) == (None, turn["rulings"])


def test_a_round_waits_for_all_and_is_paid_when_it_resolves(fight):
    declared = fight.host.declare(MISSILE)
    assert (declared["status"], fight.host.track("slot_1"), fight.ann.awaited()) == ("ready", 4, ["Ann"])
    assert fight.ann.get()["seats"][0]["declaration"]["meaning"] == "Use Magic Missile on Ogre"
    turn = fight.ann.say(FLAME)
    assert (titles(turn)[:2], fight.host.track("slot_1")) == (["Magic Missile", "Sacred Flame"], 3)
    assert [ruling["who"]["id"] for ruling in turn["rulings"]][2:] == ["ogre"]
    assert fight.host.get(f"declarations/{declared['number']}")["turn"] == turn["number"]
    assert fight.ann.awaited() == ["Host", "Ann"]


def test_only_the_last_word_of_a_revised_declaration_is_paid(fight):
    first = fight.host.declare(MISSILE)
    fight.host.declare("/use fire bolt on ogre")
    assert (titles(fight.ann.say(FLAME))[0], fight.host.track("slot_1")) == ("Fire Bolt", 4)
    assert fight.host.get(f"declarations/{first['number']}")["status"] == "dropped"


def test_a_withdrawn_declaration_is_waited_for_again(fight):
    fight.host.declare(MISSILE)
    assert fight.host.get()["round"]["deadline"] is not None
    fight.host.post("withdraw", 204)
    assert fight.host.get()["round"] == {"waits_for": "declarations", "names": ["Host", "Ann"], "deadline": None}
    fight.ann.declare(FLAME)
    assert fight.ann.awaited() == ["Host"]


def test_the_host_goes_on_without_those_who_have_not_spoken(fight):
    fight.host.declare(MISSILE)
    assert spoke(fight.host.post("resolve")) == [("wizard", "player"), ("cleric", "orders")]
    assert fight.ann.track("slot_1") == 4


def test_with_nothing_to_wait_for_there_is_nothing_to_resolve(party):
    assert party.host.post("resolve", 409)["code"] == "nothing_waits"


def test_the_timer_resolves_a_round(fight):
    fight.ann.declare(FLAME)
    fight.run_out_the_timer()
    eventually(lambda: "Sacred Flame" in titles(fight.ann.last_turn()))
    assert spoke(fight.ann.last_turn()) == [("cleric", "player"), ("wizard", "orders")]


def test_a_heal_lands_on_the_hero_whom_the_line_names(party):
    bo = party.join("Bo", hero="fighter")
    party.fight("cleric", "wizard", "fighter", "ogre", wizard=1, cleric=2, fighter=3)
    party.ann.declare("I cast healing word on Hedda")
    party.host.declare("/end")
    bo.say("/end")
    assert (party.hp("wizard"), party.hp("cleric"), party.hp("fighter") > 3) == (1, 2, True)


def test_a_name_that_fits_two_heroes_is_asked_about_and_nothing_is_paid(party):
    party.join("Bo", hero="fighter", hero_name="Hedda Red")
    party.join("Cy", hero="fighter", hero_name="Hedda Grey")
    asked = party.ann.declare("I cast cure wounds on Hedda")
    assert (set(asked["question"]["options"].values()), party.ann.track("slot_1")) == ({"Hedda Red", "Hedda Grey"}, 4)
    assert party.host.post("answer", 409, declaration=asked["number"])["code"] == "nothing_asked"
    pick = next(key for key, label in asked["question"]["options"].items() if label == "Hedda Grey")
    assert party.ann.post("answer", option=pick)["rulings"][0]["targets"][0]["name"] == "Hedda Grey"


def test_what_has_become_impossible_costs_nothing(party):
    party.fight("wizard", "cleric", "ogre", "ogre_2", ogre=1)
    party.host.post("turns", 202, action={"do": "use", "ability": "magic_missile", "targets": ["ogre"]})
    turn = party.ann.post("turns", action={"do": "use", "ability": "guiding_bolt", "targets": ["ogre"]})
    assert (refusals(turn), party.ann.track("slot_1"), party.hp("ogre_2")) == (["target_gone"], 4, OGRE_HP)


def test_what_is_impossible_already_is_refused_at_once_and_keeps_the_turn(fight):
    fight.ann.declare(FLAME)
    refused = fight.host.declare("/use fireball")
    assert (refused["status"], fight.host.awaited()) == ("refused", ["Host"])
    assert "Fireball is not one of" in refused["notice"]
    assert fight.ann.get(f"declarations/{refused['number']}")["line"] == ""


def test_a_blow_declared_for_a_fight_that_then_ends_is_not_struck(party, dice):
    party.fight("cleric", "wizard", "ogre", hp=1)
    party.ann.choose(by_hand=True)
    party.host.declare("/end")
    assert party.ann.say("/use mace on ogre")["status"] == "waiting"
    late = party.host.declare("/use magic missile")
    dice["d20"] = 19
    party.ann.post("answer")
    assert (party.state().conflicts, party.host.track("slot_1")) == ((), 4)
    assert party.host.get(f"declarations/{late['number']}")["notice"] == "The fight is over. Nothing was paid."


@pytest.mark.parametrize("how", ["away", "marked away", "left", "watching"])
def test_one_who_is_not_there_never_blocks_a_round(fight, how):
    fight.host.declare(MISSILE)
    {
        "away": lambda: fight.ann.choose(away=True),
        "marked away": lambda: fight.host.patch("seats/2", away=True),
        "left": lambda: fight.ann.delete("seats/2"),
        "watching": lambda: fight.host.patch("seats/2", role="spectator"),
    }[how]()
    eventually(lambda: "Magic Missile" in titles(fight.host.last_turn()))
    assert spoke(fight.host.say(MISSILE)) == [("wizard", "player"), ("cleric", "orders")]


@pytest.mark.parametrize(("orders", "done"), [("guiding_bolt", ["Guiding Bolt"]), ("hold", [])])
def test_standing_orders_play_a_hero_who_is_away(fight, orders, done):
    fight.ann.choose(away=True, orders=orders)
    turn = fight.host.say(MISSILE)
    assert [ruling["title"] for ruling in turn["rulings"] if ruling["who"]["id"] == "cleric"] == done
    assert fight.ann.track("slot_1") == 4 - len(done)


def test_whoever_declares_is_back_and_the_table_is_told(fight):
    fight.ann.choose(away=True)
    fight.ann.declare(FLAME)
    assert (fight.ann.get()["seat"]["away"], fight.host.heard("event")[-1]) == (False, "Ann is back.")


@pytest.fixture
def under_attack(party, dice):
    """The ogre can strike only at the wizard, and hits unless a Shield goes up."""
    party.fight("wizard", "ogre")
    dice.update(d20=8, d8=1, d6=1)
    return party


def a_round(party):
    party.ann.declare("/use light")
    return party.host.say("/end")


def test_a_reaction_is_asked_of_its_hero_alone(under_attack):
    party, full = under_attack, under_attack.hp("wizard")
    question = a_round(party)["question"]
    assert (question["kind"], party.ann.last_turn()["question"]["options"]) == ("reaction", {})
    assert (party.ann.get()["round"]["waits_for"], party.ann.awaited()) == ("answer", ["Host"])
    assert party.ann.post("answer", 403)["code"] == "not_yours"
    assert party.host.post("answer", 422, option="dance")["code"] == "no_such_answer"
    party.host.post("answer", option=next(key for key, label in question["options"].items() if "Shield" in label))
    assert (party.host.track("slot_1"), party.hp("wizard")) == (3, full)


def test_one_who_is_asked_is_awaited_and_must_answer_before_declaring(under_attack):
    party = under_attack
    a_round(party)
    assert [seat["name"] for seat in party.ann.get()["seats"] if seat["awaited"]] == ["Host"]
    assert party.host.post("turns", 409, text="/use shield")["code"] == "waiting"


@pytest.mark.parametrize(("habit", "slots", "hurt"), [("always", 3, False), ("never", 4, True)])
def test_a_habit_answers_for_a_reaction(under_attack, habit, slots, hurt):
    under_attack.host.choose(habits={"shield": habit})
    turn = a_round(under_attack)
    assert (turn["status"], under_attack.host.track("slot_1"), bool(steps(turn, "hurt"))) == ("done", slots, hurt)


@pytest.mark.parametrize("how", ["timer", "host", "away"])
def test_a_question_that_is_not_answered_takes_its_default(under_attack, how):
    party = under_attack
    assert a_round(party)["status"] == "waiting"
    {
        "timer": party.run_out_the_timer,
        "host": lambda: party.host.post("resolve"),
        "away": lambda: party.host.choose(away=True),
    }[how]()
    eventually(lambda: party.host.last_turn()["status"] == "done")
    assert party.state().pending == ()


def test_a_called_round_outside_a_fight_leaves_the_place_last_and_once(party):
    bo = party.join("Bo", hero="fighter")
    party.host.patch("", rounds=True)
    for seat in (party.host, bo):
        seat.post("turns", 202, action={"do": "choose", "option": "board"})
    turn = party.ann.post("turns", action={"do": "choose", "option": "ask_pay"})
    assert (titles(turn), refusals(turn)) == (["Ask what the job pays", "Board the ferry"], [])
    party.ann.declare("/use light")
    party.host.patch("", rounds=False)
    eventually(lambda: titles(party.ann.last_turn()) == ["Light"])


def test_a_line_does_not_outlast_its_players_seat(party):
    party.host.patch("", rounds=True)
    declared = party.ann.declare("/use bless")
    party.ann.delete("seats/2")
    again = party.join("Ann", hero="cleric")
    assert (again.get(f"declarations/{declared['number']}")["status"], again.awaited()) == ("dropped", ["Host", "Ann"])


def test_simultaneous_hits_of_5_and_7_on_20_leave_8(party, dice):
    bo = party.join("Bo", hero="rogue")
    party.fight("cleric", "rogue", "wizard", "ogre", hp=20)
    party.host.choose(away=True, orders="hold", habits={"shield": "never"})
    dice.update(d20=12, d6=3, d8=1, d4=4)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda seat, line: seat.say(line, None), (party.ann, bo), ("/use mace", "/use dagger")))
    hits = [step["taken"] for step in steps(bo.last_turn(), "hurt") if step["who"]["id"] == "ogre"]
    assert (hits, party.hp("ogre")) == ([5, 7], 8)


def test_one_request_id_applies_once_for_each_seat(party):
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: party.ann.say("/use bless", request_id="once"), range(4)))
    assert ({turn["number"] for turn in turns}, party.ann.track("slot_1")) == ({2}, 3)
    assert titles(party.host.say("/use light", request_id="once")) == ["Light"]


def test_a_request_sent_again_after_its_round_is_not_declared_for_the_next(fight):
    fight.host.declare(MISSILE, request_id="once")
    played = fight.ann.say(FLAME)
    assert fight.host.say(MISSILE, request_id="once")["number"] == played["number"]
    assert fight.host.awaited() == ["Host", "Ann"]


def test_one_who_joins_a_fight_is_waited_for_and_plays_in_it(fight):
    fight.host.declare(MISSILE)
    bo = fight.join("Bo", hero="fighter")
    fight.ann.declare(FLAME)
    assert "Longsword" in titles(bo.say("/use longsword on ogre"))


def test_a_round_of_five_is_judged_at_once_and_told_in_one_call(server, dice, endpoint):
    party = Party(server)
    seats = [party.host, *(party.join(name, hero="wizard", hero_name=name) for name in ("Ann", "Bo", "Cy", "Di"))]
    party.fight("wizard", "wizard_2", "wizard_3", "wizard_4", "wizard_5", "ogre")
    connect_model(server)
    all_five = asyncio.Barrier(5)

    async def judge(_):
        await asyncio.wait_for(all_five.wait(), PATIENCE_SECONDS)
        return verdict("fire_bolt", targets=["ogre"])

    endpoint.will(*[judge] * 5, story("Five sparks fly."))
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda seat: seat.say("I hurl fire at the ogre", None), seats))
    turn = party.host.last_turn()
    assert (titles(turn)[:5], turn["narration"], turn["notice"]) == (["Fire Bolt"] * 5, "Five sparks fly.", "")
    assert [bool(request.get("stream")) for request in endpoint.requests] == [False] * 5 + [True]
    assert all(f"{name}: «I hurl fire at the ogre»" in endpoint.prompt() for name in ("Ann", "Bo", "Cy", "Di"))


def test_a_line_revised_while_it_is_being_read_is_never_played(fight, endpoint):
    connect_model(fight.client)

    async def never(_):
        await asyncio.Event().wait()

    endpoint.will(never, verdict("fire_bolt"), story("A spark."))
    fight.host.post("turns?wait=false", 202, text="Darts at the ogre!")
    eventually(lambda: endpoint.requests)
    fight.host.declare("No, I hurl fire at the ogre")
    assert (titles(fight.ann.say(FLAME))[0], fight.host.track("slot_1")) == ("Fire Bolt", 4)


def test_a_line_sent_while_a_turn_is_told_is_played_next(party, endpoint):
    connect_model(party.client)
    go = threading.Event()
    endpoint.will(story("It glows", go, "."), story("Blessed."))
    party.host.post("turns?wait=false", text="/use light")
    party.ann.post("turns?wait=false", 202, text="/use bless")
    assert (party.ann.track("slot_1"), party.host.post("resolve", 409)["code"]) == (4, "busy")
    go.set()
    eventually(lambda: party.ann.last_turn()["narration"] == "Blessed.")
    assert party.ann.track("slot_1") == 3


def test_when_the_last_foe_drops_code_ends_the_fight_and_awards(party, endpoint):
    party.fight("wizard", "cleric", "ogre", hp=1)
    connect_model(party.client)
    endpoint.will(story("It falls."))
    party.ann.declare("/use guiding bolt on ogre")
    turn = party.host.say(MISSILE)
    assert (party.state().conflicts, party.ann.track("slot_1"), party.ann.get()["round"]) == ((), 4, None)
    awards = [step for step in steps(turn, "track") if step["track"] == "experience"]
    assert {step["who"]["id"]: step["after"] - step["before"] for step in awards} == {"wizard": 225, "cleric": 225}


def test_a_roll_that_the_narrator_made_up_is_dropped(party, endpoint):
    connect_model(party.client)
    endpoint.will(story("You creep on. You rolled 19, and nobody hears. A board creaks."))
    turn = party.ann.say("/check stealth")
    assert (turn["narration"], turn["rulings"][0]["total"]) == ("You creep on. A board creaks.", 2)


def test_the_narrator_starts_a_fight_that_code_sizes_to_the_party(server, dice, endpoint):
    connect_model(server)
    endpoint.will(story("A dark road."))
    party, sizes = Party(server, premise="A wolf howls by a dark road."), []
    ambush = {"foes": [{"creature": "wolf", "name": "Mire hound"}], "peril": "fair"}
    for _ in range(2):
        endpoint.will(answer(call(action="none")), story(call("start_fight", **ambush)), story("Teeth."))
        party.host.say("Who goes there?")
        foes = [each for each in party.host.get()["scene"]["fight"]["order"] if each["side"] == "foe"]
        assert {(foe["name"][:10], foe["points"]) for foe in foes} == {("Mire hound", None)}
        sizes.append(len(foes))
        party.host.post("undo")
        assert party.state().conflicts == ()
        for name in "ABC":
            party.join(f"{name}{len(sizes)}")
    assert sizes[0] < sizes[1]


def press(seat, ability, *targets):
    return seat.post("turns", 202, action={"do": "use", "ability": ability, "targets": targets})


def test_a_bonus_action_does_not_throw_the_heros_action_away(party):
    party.fight("cleric", "wizard", "ogre", wizard=5)
    asked = press(party.ann, "healing_word", "wizard")
    assert asked["status"] == "asking" and "action" in asked["question"]["prompt"]
    assert press(party.ann, "mace", "ogre")["status"] == "ready"
    assert titles(party.host.say("/use fire bolt"))[:4] == ["Healing Word", "Disciple of Life", "Mace", "Fire Bolt"]


def test_a_second_button_adds_to_a_turn_that_has_room_and_else_replaces_it(party):
    bo = party.join("Bo", hero="fighter")
    party.fight("fighter", "cleric", "wizard", "ogre", fighter=5)
    assert press(bo, "action_surge")["status"] == "asking"
    assert press(bo, "longsword", "ogre")["status"] == "asking"
    assert press(bo, "longsword", "ogre")["status"] == "ready"
    press(party.ann, "mace", "ogre")
    press(party.ann, "sacred_flame", "ogre")
    played = titles(party.host.say("/use fire bolt"))
    assert played[:5] == ["Longsword", "Action Surge", "Longsword", "Sacred Flame", "Fire Bolt"]


def test_a_question_about_a_scene_goes_with_that_scene(party):
    party.ann.say("I talk to Hesper", 202)
    party.host.post("turns", action={"do": "choose", "option": "board"})
    party.settle()
    assert [seat["declaration"] for seat in party.ann.get()["seats"]] == [None, None]


def test_help_comes_first_in_a_round(server, dice):
    party = Party(server, "moves", hero="fighter")
    ann, gm = party.join("Ann", hero="cleric"), party.join("Gil", "gm")
    gm.patch("", rounds=True)
    party.host.post("turns", 202, action={"do": "check", "check": "defy_danger", "stat": "str"})
    turn = ann.post("turns", action={"do": "check", "check": "aid", "target": "fighter"})
    assert [said["hero"] for said in turn["said"]] == ["cleric", "fighter"]
