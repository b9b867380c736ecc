import pytest

from rulebard.server.storyteller.builtin import encoder as encoder_module
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.menu import label_of
from rulebard.server.storyteller.moment import Moment
from support import adventure, changed, classic

LANDING, CRAB = (), ("board", "land")


def read(encoder, line, path=LANDING, hero="wizard", world=None):
    moment = Moment(adventure(hero, *path, world=world).situation, hero)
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
        (LANDING, "I cast wish", "Use Another power"),
        (CRAB, "fire blot the crab", "Use Fire Bolt on the giant crab"),
        (CRAB, "magic missile at 2nd level", "Use Magic Missile on the giant crab with a 2nd-level slot"),
        (CRAB, "I freeze the crab with a beam of cold", "Use Ray of Frost on the giant crab"),
        (CRAB, "I throw a huge ball of fire", "Use Fireball"),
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
    ],
)
def test_talk_of_an_ability_spends_nothing(encoder, line):
    meaning = read(encoder, line, CRAB)
    assert isinstance(meaning, list) or not meaning.startswith("Use")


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
    def offline(_):
        raise OSError("no network")

    monkeypatch.setattr(encoder_module, "_fetch", offline)
    encoder = encoder_module.Encoder()
    assert read(encoder, "I cast fire bolt") == "Use Fire Bolt"
    result = BuiltInJudge(encoder).read(Moment(adventure("wizard").situation, "wizard"), "get on the boat")
    assert not result.actions and "could not be loaded" in result.notice
