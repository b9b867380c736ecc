import pytest
from fighting import in_scene

from rulebard.server.actions import CheckAction, UseAction
from rulebard.server.storyteller.aiming import face, reach_for
from rulebard.server.storyteller.builtin import encoder as encoder_module
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.menu import label_of
from rulebard.server.storyteller.moment import Moment
from support import Table, adventure, changed, classic, shipped

LANDING, CRAB = (), ("board", "land")


def read(encoder, line, path=LANDING, hero="wizard", world=None):
    return meaning_of(encoder, Moment(adventure(hero, *path, world=world).situation, hero), line)


def meaning_of(encoder, moment, line):
    result = BuiltInJudge(encoder).read(moment, line)
    if result.asking:
        return [choice.label for choice in result.asking.likely]
    return " + ".join(label_of(moment, action) for action in result.actions)


@pytest.mark.parametrize(
    ("path", "line", "meaning"),
    [
        (LANDING, "what happened to your son?", "Ask about her boy"),
        (LANDING, "get on the boat", "Board the ferry"),
        (LANDING, "BOARD THE FERRY!", "Board the ferry"),
        (LANDING, "I look closely to see if she is lying", "Study Hesper’s face"),
        (LANDING, "where am I?", "Look around"),
        (LANDING, "I roll stealth", "Stealth check"),
        (LANDING, "I cast light", "Use Light"),
        (LANDING, "I cast wish", "Use Wish"),
        (LANDING, "I cast zorblat", "Use Another power"),
        (LANDING, "I cast armor of zorblat", "Use Another power"),
        (LANDING, "ritual cast detect majic", "Use Detect Magic"),
        (CRAB, "firebolt crab", "Use Fire Bolt on the giant crab"),
        (CRAB, "cast sleep on the crab before it gets any closer", "Use Sleep on the giant crab"),
        (CRAB, "fire blot the crab", "Use Fire Bolt on the giant crab"),
        (CRAB, "magic missile at 2nd level", "Use Magic Missile on the giant crab with a 2nd-level slot"),
        (CRAB, "I freeze the crab with a beam of cold", "Use Ray of Frost on the giant crab"),
        (CRAB, "I throw a huge ball of fire", "Use Fireball on the giant crab"),
        (CRAB, "I fling a mote of fire at the crab", "Use Fire Bolt on the giant crab"),
        (CRAB, "I hurl ice at the crab", "Use Ray of Frost on the giant crab"),
        (CRAB, "I throw a rock at the crab", "Use Dagger on the giant crab"),
        (CRAB, "attack the Alderman", "Use Fire Bolt on the giant crab"),
        (CRAB, "I sneak past", "Slip past it to the steps"),
        (CRAB, "I drink my potion", "Use Potion of healing"),
        (CRAB, "I can't stand this, I cast magic missile", "Use Magic Missile on the giant crab"),
        (CRAB, "I cast mage armor, then fire bolt the crab", "Use Mage Armor + Use Fire Bolt on the giant crab"),
    ],
)
def test_a_clear_line_is_read(encoder, path, line, meaning):
    assert read(encoder, line, path) == meaning


@pytest.mark.parametrize(
    "line",
    [
        "can I cast sleep on it?",
        "what does burning hands do",
        "I'm saving my magic missile for later",
        "if it moves, I cast magic missile",
        "I don't cast magic missile",
        "she casts magic missile",
        "magic missile is my favourite",
        "yesterday I cast scorching ray",
        '"Stay back or you get a magic missile!"',
        "I knock on the barrel",
        "I shield my eyes",
        "What do I say at the door to be let in, the secret phrase?",
        "I ask the boatman about the gull that follows him",
    ],
)
def test_talk_of_an_ability_spends_nothing(encoder, line):
    meaning = read(encoder, line, CRAB)
    assert isinstance(meaning, list) or not meaning.startswith("Use")


def test_a_name_as_a_plain_word_against_a_foe_is_asked_about(encoder):
    assert read(encoder, "I put the crab to sleep", CRAB)[0] == "Use Sleep on the giant crab"


def test_refusing_an_exit_does_not_take_it(encoder):
    assert read(encoder, "I don't get on the boat") == ""


def test_going_to_sleep_is_not_the_spell(encoder):
    assert read(encoder, "I go to sleep") == "Long rest"


def two_guards(world):
    adventure = world["adventures"][0]
    for name in ("tall", "short"):
        adventure["people"].append({"id": name, "name": f"The {name} guard", "creature": "guard"})
        adventure["scenes"][0]["people"].append(name)


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("I cast magic missile at the guard", ["The tall guard", "The short guard"]),
        ("I cast magic missile at the short guard", "Use Magic Missile on the short guard"),
        ("I cast magic missile at the guards", "Use Magic Missile on the tall guard and the short guard"),
    ],
)
def test_a_name_that_fits_two_is_asked_about(encoder, line, meaning):
    assert read(encoder, line, world=changed(classic(), two_guards)) == meaning


def test_without_its_model_it_still_knows_names_and_says_why(monkeypatch):
    def offline(*_):
        raise OSError("no network")

    monkeypatch.setattr(encoder_module, "fetch", offline)
    encoder = encoder_module.Encoder()
    assert read(encoder, "I cast fire bolt") == "Use Fire Bolt"
    result = BuiltInJudge(encoder).read(Moment(adventure("wizard").situation, "wizard"), "get on the boat")
    assert not result.actions and "could not be loaded" in result.notice


@pytest.mark.parametrize(
    ("hero", "line", "weapon"),
    [
        ("fighter", "I stab the crab", "Longsword"),
        ("fighter", "I shoot the crab", "Light crossbow"),
        ("fighter", "I kick the crab", "Unarmed strike"),
        ("rogue", "I swing at the crab", "Rapier"),
        ("cleric", "I shoot the crab", "Sacred Flame"),
    ],
)
def test_a_blow_takes_the_attack_that_fits_its_verb_and_never_a_way_past(encoder, hero, line, weapon):
    assert read(encoder, line, CRAB, hero) == f"Use {weapon} on the giant crab"


STAIRS, FOLD = ("forged", "stairs", "bruiser", "mummer"), ("moves", "fold", "cleric", "thief")


@pytest.mark.parametrize(
    ("where", "line", "meaning"),
    [
        (STAIRS, "I kick Mudge down the stairs", "Skirmish against Mudge"),
        (STAIRS, "I smash Gorse with the crowbar", "Wreck against Gorse"),
        (STAIRS, "I threaten Mudge", "Command against Mudge"),
        (STAIRS, "I run away", "Flee"),
        (STAIRS, "I look around", "Look around"),
        (FOLD, "I smash the blue hound with my mace", "Hack and Slash against the blue hound"),
        (FOLD, "I throw a rock at the lean hound", "Volley against the lean hound"),
        (FOLD, "I smash the skinny one with my mace", "Hack and Slash against the lean hound"),
        (FOLD, "I aid Pim", "Aid Pim Farthing"),
        (FOLD, "I use magic to freeze the lean hound", "Use Working on the lean hound"),
        (FOLD, "I run", "Flee"),
        (("moves", "fold", "thief"), "I throw the firepot at the lean hound", "Use Firepot on the lean hound"),
    ],
)
def test_a_line_in_a_fight_by_consequences(encoder, where, line, meaning):
    assert meaning_of(encoder, Moment(in_scene(*where, fight=True).situation, where[2]), line) == meaning


@pytest.mark.parametrize(
    "line", ["should I punch Gorse?", "I don't hit Gorse", "I speak to Gorse", "I hit Pim", "I threaten them"]
)
def test_what_is_no_blow_at_a_foe_starts_no_fight(encoder, line):
    meaning = meaning_of(encoder, Moment(in_scene(*STAIRS).situation, "bruiser"), line)
    assert isinstance(meaning, list) or not ("against" in meaning or "fight" in meaning)


def test_attacking_someone_who_is_no_foe_takes_the_scenes_way_to_a_fight(encoder):
    moment = Moment(in_scene("moves", "best_room", "ranger").situation, "ranger")
    assert meaning_of(encoder, moment, "I attack Winter") == "Drive him out by force"


def test_two_everyday_words_are_not_a_misspelt_name(encoder):
    moment = Moment(in_scene("forged", "vault", "bruiser").situation, "bruiser")
    assert meaning_of(encoder, moment, "I break the door down") == "Attack the hinges"


def test_a_bare_check_gives_way_to_the_scenes_own_use_of_it(encoder):
    moment = Moment(in_scene("forged", "culvert", "latch").situation, "latch")
    assert meaning_of(encoder, moment, "I pick the lock")[:2] == ["Work the drowned winch", "Tinker"]


@pytest.mark.parametrize(
    ("line", "targets"),
    [
        ("I mend Pim", ("thief",)),
        ("I heal myself", ("cleric",)),
        ("I blast the blue hound that is on Pim", ("hound_3",)),
    ],
)
def test_a_working_goes_to_whoever_is_named_first(line, targets):
    moment = Moment(in_scene(*FOLD, fight=True).situation, "cleric")
    assert reach_for(moment, UseAction(ability=None), line).actions[0].targets == targets


def test_a_working_in_a_fight_is_not_paid_for_before_it_has_a_target():
    asking = reach_for(Moment(in_scene(*FOLD, fight=True).situation, "cleric"), UseAction(ability=None), "zap").asking
    assert [choice.actions[0].targets for choice in asking.likely][-3:] == [("cleric",), ("thief",), ()]


def test_aid_asks_which_friend_unless_one_is_named():
    moment, aid = Moment(in_scene(*FOLD, "wizard").situation, "cleric"), CheckAction(check="aid")
    assert [choice.label for choice in face(moment, aid, "I help").asking.likely] == ["Pim Farthing", "Ambrose Quill"]
    assert face(moment, aid, "I help Ambrose").actions[0].target == "wizard"


def party_of_two():
    return Moment(in_scene("classic-d20", "staithe", "cleric", "fighter", fight=True).situation, "cleric")


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("Healing Word on Hedda, then my mace", "Use Healing Word on Hedda Stroud + Use Mace on the giant crab"),
        ("I cast Healing Word on Hedda and attack the crab", "Use Healing Word on Hedda Stroud + Use Sacred Flame"),
        ("I whisper a prayer, then touch Hedda to heal her wounds with holy light", "Use Cure Wounds on Hedda Stroud"),
    ],
)
def test_a_line_is_two_actions_only_if_it_says_both_outright(encoder, line, meaning):
    assert meaning_of(encoder, party_of_two(), line).removesuffix(" on the giant crab") == meaning.removesuffix(
        " on the giant crab"
    )


def test_all_of_us_is_the_whole_party(encoder):
    (bless,) = BuiltInJudge(encoder).read(party_of_two(), "I cast bless on all of us").actions
    assert set(bless.targets) == {"cleric", "fighter"}


@pytest.mark.parametrize(
    ("line", "used"),
    [("I cast Magic Missile", "magic_missile"), ("I cast Magic Missile from my scroll", "scroll_of_magic_missile")],
)
def test_an_item_is_used_up_only_if_the_line_says_so(encoder, line, used):
    table = Table(classic(), a={"class": "wizard", "knows": ["magic_missile"], "gear": ["scroll_of_magic_missile"]})
    assert BuiltInJudge(encoder).read(Moment(table.situation, "a"), line).actions[0].ability == used


def test_an_ability_is_found_from_its_own_words_alone(encoder):
    def invent(world):
        when = "Whistling up a swarm of moths to blind a foe"
        world["abilities"].append({"id": "moths", "name": "Dusty Veil", "kind": "Spell", "when": when})

    table = Table(changed(classic(), invent), a={"class": "wizard", "knows": ["moths", "fire_bolt", "shield"]})
    line = "I whistle, and a cloud of moths flutters into his eyes"
    assert meaning_of(encoder, Moment(table.situation, "a"), line) == "Use Dusty Veil"


@pytest.mark.parametrize("world", ["twelves", "fractal"])
@pytest.mark.parametrize("line", ["I rest", "Let's rest for a bit", "We take a long rest"])
def test_plain_words_for_resting(encoder, world, line):
    story, hero = shipped(world).adventures[0], shipped(world).heroes[0].id
    moment = Moment(in_scene(world, story.scenes[0].id, hero).situation, hero)
    found = BuiltInJudge(encoder).read(moment, line)
    assert (found.asking is not None) == (line == "I rest")
    assert [action.do for action in (found.asking.likely[0] if found.asking else found).actions] == ["rest"]


def test_a_name_that_is_only_a_word_is_not_the_first_button(encoder):
    asking = BuiltInJudge(encoder).offer(party_of_two(), "I touch Hedda to heal her wounds with holy light", "What?")
    assert asking.likely[0].label == "Use Cure Wounds on Hedda Stroud"


@pytest.mark.parametrize(
    ("rest", "is_used"),
    [
        *((where, True) for where in ("", " at post 12", " in the tavern.", " there", " at the ferry landing")),
        *((when, False) for when in (" yesterday", " on him earlier", " at the inn last night", " at the door?")),
    ],
)
def test_i_cast_is_a_memory_only_if_the_line_says_when(encoder, rest, is_used):
    reading = BuiltInJudge(encoder).reading(party_of_two(), f"I cast Bless{rest}")
    assert (reading.found.use >= 0.9) if is_used else (reading.found.use < 0.55)


@pytest.mark.parametrize(
    "line", ["I spend the week researching a new fire spell", "I pore over my book, working out a new spell"]
)
def test_work_on_a_new_spell_spends_no_old_one(encoder, line):
    assert read(encoder, line) == ""
