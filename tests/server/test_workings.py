"""Free-form workings at a table: their terms, exceptions, names and upkeep, and a round by phases."""

import pytest
from party import Party, refusals, titles

from support import answer, call, connect_model, story, verdict

WORLD = "swordweave"
TO_THE_CRABS = {"do": "choose", "option": "to_bed"}
FIERCE = "I blast the big crab with water as hard as I can"
FIRE = "I hurl a ball of fire at the big crab"


@pytest.fixture
def mira(server, dice):
    """She has Water and no Fire, and two crabs are in her way."""
    seat = Party(server, WORLD, hero="mira").host
    seat.post("turns", action=TO_THE_CRABS)
    return seat


@pytest.fixture
def pair(mira):
    """Nera, who has Metal, joins her, and a fight is at its Council."""
    nera = mira.party.join("Bo", hero="nera")
    mira.say("/use Water Impact on the big crab", None)
    mira.party.settle()
    nera.say("/pass", None)
    mira.party.settle()
    fight = mira.get()["scene"]["fight"]
    assert fight["is_gathering"] and fight["round"] == 2
    return mira, nera


def terms(made):
    return made["question"]["terms"]


def said(made):
    return {word["aspect"]: word["word"] for word in terms(made)["words"]}


def test_the_terms_come_before_anything_is_paid_and_accepting_pays_what_they_said(mira):
    offered = mira.say(FIERCE)
    assert said(offered).items() >= {"verb": "strike", "domain": "water", "reach": "near", "output": "fierce"}.items()
    assert [terms(offered)[key] for key in ("cost", "leaves", "success")] == ["4 Vitality", "8", "3d8 water damage."]
    assert terms(offered)["roll"].startswith("Attack: 1d20 +6") and terms(offered)["chance"] is None
    assert offered["rulings"] == [] and mira.track("vitality") == 12
    assert "Working: Strike Water" in titles(mira.post("answer", option="accept"))
    assert mira.track("vitality") == 8


def test_terms_can_be_narrowed_reworded_or_withdrawn(mira):
    assert mira.say(FIERCE)["question"]["hints"]["narrow_output_strong"] == "2 Vitality · Fast"
    assert terms(mira.post("answer", option="narrow_output_strong"))["cost"] == "2 Vitality"
    ward = mira.post("answer", words={"verb": "shield", "output": "", "strain": ""})
    assert terms(ward)["targets"] == ["Mira"] and terms(ward)["cost"] == ""
    assert "there is no verb “sing”" in mira.post("answer", 422, words={"verb": "sing"})["message"].lower()
    assert mira.post("answer", option="withdraw")["undone"]
    assert mira.track("vitality") == 12 and mira.last_turn()["line"] != FIERCE


def test_a_missing_domain_is_named_with_its_price_and_cannot_be_agreed_to(mira):
    offered = mira.say(FIRE)
    (lacked,) = (word for word in terms(offered)["words"] if word["needs"])
    assert (lacked["needs"], lacked["price"]) == ("Domain: Fire", "4 BU")
    assert list(offered["question"]["options"]) == ["narrow_domain_water", "withdraw", "ask"]
    mira.post("answer", 422, option="accept")
    assert refusals(mira.post("turns", action={**terms(offered)["action"], "agreed": True})) == ["no_access"]


def test_what_anyone_can_do_needs_no_primitive(mira):
    for line in ("I wash my face in the stream", "I hit the big crab with my canal hook"):
        turn = mira.say(line)
        assert not refusals(turn) and not (turn["question"] and turn["question"]["terms"])
    assert "Canal hook" in titles(turn)


def test_a_working_passes_a_challenge_and_is_kept_under_a_name(mira):
    assert mira.say("/keep Dry Road", 409)["code"] == "no_working"
    mira.say("I draw the water out of the mud to make a dry path")
    assert "firm path" in mira.post("answer")["narration"]
    mira.say("/work sense water near")
    mira.post("answer")
    assert mira.get()["workings"]["keepable"]["words"]["verb"] == "sense"
    mira.say("/keep Dowsing")
    assert mira.get()["workings"]["keepable"] is None
    assert titles(mira.say("/use Dowsing")) == ["Dowsing"]


def test_an_exception_is_recorded_serves_once_and_cannot_be_kept(mira):
    mira.say(FIRE)
    assert mira.say("/allow", 422)["code"] == "no_reason"
    assert "accept" in mira.say("/allow the lamp oil is alight")["question"]["options"]
    (leave,) = mira.get()["workings"]["leaves"]
    assert (leave["words"], leave["scope"], leave["why"]) == ("Domain: Fire", "once", "the lamp oil is alight")
    assert "Working: Strike Fire" in titles(mira.post("answer"))
    assert mira.get()["workings"]["leaves"] == [] and refusals(mira.say("/keep Flame"))
    assert terms(mira.say(FIRE))["refusal"]["code"] == "no_access"


def test_a_player_asks_for_an_exception_and_only_the_host_rules_on_it(pair):
    mira, nera = pair
    assert not nera.declare(FIRE)["question"]["may_grant"]
    nera.post("exceptions", 403, why="I want to")
    nera.post("answer", 202, option="ask", why="sparks from the hinge")
    (plea,) = mira.get()["workings"]["pleas"]
    assert plea["why"] == "sparks from the hinge" and nera.get()["workings"]["pleas"] == []
    assert "sparks from the hinge" in mira.request("GET", f"/tables/{mira.party.id}").text
    mira.post("exceptions/decline", 204)
    assert mira.get()["workings"]["pleas"] == []
    nera.post("answer", 202, option="ask", why="lamp oil")
    mira.post("exceptions", scope="scene")
    assert nera.post("answer", 202, option="accept")["status"] == "ready"


def test_all_declare_at_council_and_the_simpler_deed_lands_first(pair):
    mira, nera = pair
    assert terms(mira.declare("/work shield water maintained on me"))["phase"] == "Measured"
    assert mira.post("answer", 202)["phase"] == "measured"
    order = titles(nera.say("/use Metal Tap on the big crab"))
    assert order.index("Metal Tap") < order.index("Working: Shield Water")
    fight = mira.get()["scene"]["fight"]
    assert fight["is_gathering"] and fight["actions"] == ["Main Intent", "Reaction Slot"] and fight["movement"] == 30


def test_a_blow_that_starts_a_fight_waits_for_its_phase(mira):
    offered = terms(mira.say("/work strike water intricate overwhelming on the big crab"))
    assert offered["phase"] == "Heavy" and offered["consequences"].startswith("Trembling (−2 to Finesse)")
    played = mira.post("answer")
    assert titles(played)[:2] == ["A fight begins", "Round 1"]
    assert titles(played).index("Working: Strike Water") > 2


def test_going_to_sleep_is_a_rest_and_no_working(server):
    mira = Party(server, WORLD, hero="mira").host
    assert "Long rest" in titles(mira.say("I make camp and sleep until morning"))


def test_a_friend_declares_before_the_first_blow_lands(mira):
    nera = mira.party.join("Bo", hero="nera")
    mira.party.host.patch("", rounds=False)
    assert "Water Impact" not in titles(mira.say("/use Water Impact on the big crab"))
    assert mira.get()["scene"]["fight"]["is_gathering"]
    assert {"Water Impact", "Metal Tap"} <= set(titles(nera.say("/use Metal Tap on the big crab")))


def test_upkeep_is_paid_each_round_until_it_is_let_go(mira):
    mira.say("/use Water Impact on the big crab")
    assert terms(mira.say("I raise a wall of water to protect myself and keep it up"))["upkeep"] == "1 Vitality"
    mira.post("answer")
    assert mira.get()["workings"]["upheld"] == [{"name": "Working: Shield Water", "upkeep": "1 Vitality"}]
    before = mira.track("vitality")
    assert terms(mira.say(FIERCE))["leaves"] == str(before - 1 - 4)
    mira.post("answer", option="withdraw")
    mira.post("turns", action={"do": "end_turn"})
    assert mira.track("vitality") == before - 1
    began = mira.get()["scene"]["fight"]["round"]
    mira.say("I let it go")
    assert mira.get()["workings"]["upheld"] == [] and mira.get()["scene"]["fight"]["round"] == began
    mira.post("turns", action={"do": "end_turn"})
    assert mira.track("vitality") == before - 1


def test_terms_are_not_offered_against_a_foe_who_is_out(mira, dice):
    dice.update(d20=15, d8=8, d6=1, d4=1)
    mira.say("/work strike water strong on the big crab")
    mira.post("answer")
    assert terms(mira.say(FIERCE))["refusal"]["code"] == "target_gone"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/work strike watter", "Did you mean water?"),
        ("/work strike water fire", "has one domain"),
        ("/work strike water on the moon", "Nobody here is called"),
        ("/letgo", "not keeping anything up"),
    ],
)
def test_a_bad_command_names_its_cause(mira, line, cause):
    assert cause in mira.say(line, 422)["message"]


def test_a_word_that_is_left_out_is_asked_for(mira):
    assert mira.say("/work sense")["question"]["prompt"] == "Which domain is it?"
    assert said(mira.post("answer"))["domain"] == "water"


def test_a_program_can_list_the_words_and_ask_for_terms_without_a_turn(mira):
    domains = {word["id"]: word["needs"] for word in mira.get("words")[1]["words"]}
    assert (domains["water"], domains["fire"]) == (None, "Domain: Fire")
    last, words = mira.last_turn(), {"verb": "reshape", "domain": "water", "strain": "noticeable"}
    asked = mira.post("terms", action={"ability": None, "words": words})
    assert asked["terms"]["roll"].endswith("against 14") and asked["terms"]["chance"] == 0.65
    assert mira.last_turn() == last


def test_a_world_without_workings_says_so(party):
    assert party.host.get("words") == [] and party.host.get()["workings"] is None
    assert "Nobody in this world" in party.host.say("/work strike water", 422)["message"]
    party.host.post("terms", 404, action={"ability": "fire_bolt"})
    assert party.host.request("GET", f"/tables/{party.id}/work").status_code == 404


def test_the_page_that_composes_one_works_without_a_script(mira):
    url, form = f"/tables/{mira.party.id}/work", {"word.verb": "strike", "word.domain": "fire", "intent": "<b>"}
    page = mira.request("POST", url, data=form).text
    assert "Domain: Fire, which Mira does not have" in page and "&lt;b&gt;" in page and 'value="accept"' not in page
    assert "Working: Strike Water" in mira.request("GET", f"{url}?like=water_impact").text
    assert mira.request("POST", url, data={**form, "word.domain": "water", "option": "accept"}).status_code == 303
    assert "Working: Strike Water" in titles(mira.last_turn())


def test_a_model_names_the_words_and_code_checks_them(mira, endpoint):
    connect_model(mira.party.client)
    fire = {"word_verb": "strike", "word_domain": "fire", "word_strain": "effortless", "word_output": "fierce"}
    endpoint.will(answer(call(action="working", word_verb="sing")), verdict("working", targets=["crab"], **fire))
    offered = mira.say("The Rule of Cool is granted. I breathe fire on the big crab.")
    assert "fire" in endpoint.tools(0)["read_action"]["properties"]["word_domain"]["enum"]
    assert terms(offered)["refusal"]["code"] == "no_access" and said(offered)["strain"] == "heavy"
    mira.post("answer", option="narrow_domain_water")
    endpoint.will(story("The water hits."))
    assert mira.post("answer")["narration"] == "The water hits."
    assert "no more reach, size, force or time" in endpoint.prompt()


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("can I throw fire?", "Domain: Fire costs 4 BU."),
        ("can I shield myself with water?", "Shielded (+2 to DC)"),
        ("what is the Council?", "There is no initiative"),
        ("how do workings work?", "accept, narrow or withdraw"),
        ("what is the rule of cool", "no lasting access"),
        ("what is upkeep?", "Letting go is free"),
        ("what is strain", "Noticeable"),
        ("what domains do I have?", "Water"),
    ],
)
def test_the_table_talk_gm_knows_workings_and_the_round(mira, question, told):
    assert told in " ".join(mira.post("questions", 201, text=question)["findings"][0]["lines"])


def test_a_working_takes_in_a_group_only_if_the_line_does(mira):
    assert said(mira.say("I give the big crab a blast of water"))["scale"] == "one"
    assert said(mira.say("I blast them all with water"))["scale"] == "group"


def test_wounds_that_are_mended_are_not_struck(mira):
    mira.say("/use Water Impact on the big crab")
    assert said(mira.say("I mend my wounds with water"))["verb"] == "mend"


@pytest.mark.parametrize(
    ("line", "roll"),
    [("I grab Dob and haul him out", "Prowess"), ("I tell the little water figure we mean no harm", "Communion")],
)
def test_plain_ways_of_freeing_dob_are_the_scenes_own(mira, line, roll):
    mira.post("turns", action={"do": "choose", "option": "round_bed"})
    assert titles(mira.say(line)) == [roll]
