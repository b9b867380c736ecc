import pytest

from rulebard.engine.abilities.access import grant_for
from rulebard.engine.sentences import ability_sentence, own_sentence
from rulebard.engine.words.plain import ordinal, span
from rulebard.engine.words.rulings import cost_text, result_text, step_text
from support import Table, classic, oath


@pytest.mark.parametrize(
    ("world", "ability", "sentence"),
    [
        (
            classic,
            "fireball",
            "Costs a 3rd-level spell slot. Action. Everyone in the area (up to 6) makes a Dexterity Saving throw "
            "against their Spell save DC; 8d6 (more from a higher slot) fire damage, half on a save.",
        ),
        (classic, "second_wind", "Once per rest. Bonus action. → Hit points +1d10 + level."),
        (
            classic,
            "shield",
            "Costs a 1st-level spell slot. Offered when it would turn a blow. Reaction. Shielded (+5 to Armour class) "
            "for 1 round or until their next turn.",
        ),
        (oath, "blood_strike", "Costs 2 Blood Oath. Roll a Check with Might; on a success: 1d8 damage; Blood Debt +1."),
        (oath, "toughened", "Always on: +rank to maximum Vigour."),
        (oath, "push", "Marks 3 Stress."),
        (oath, "omen", "Three times a day."),
        (oath, "feint", "Twice per fight."),
    ],
)
def test_a_sentence_is_written_from_the_data(world, ability, sentence):
    assert ability_sentence(world(), world().ability[ability]) == sentence


def test_a_sheet_works_in_its_owners_numbers():
    classes = {"class": "wizard", "level": 8, "classes": {"fighter": 3}}
    hero = {**classes, "stats": {"int": 18}, "knows": ["fire_bolt", "second_wind"]}
    sheet = Table(classic(), a=hero).situation.sheet("a")
    assert own_sentence(sheet, grant_for(sheet, "fire_bolt")) == (
        "Action. Spell attack +8 against Armour class; on a hit: 3d10 fire damage."
    )
    assert own_sentence(sheet, grant_for(sheet, "second_wind")).endswith("Hit points +1d10 + 3.")


def test_no_shipped_sentence_shows_a_raw_formula():
    for ability in classic().abilities:
        assert not set(ability_sentence(classic(), ability)) & set("@_<>"), ability.id


def test_a_ruling_in_words():
    table = Table(classic(), a={"class": "wizard", "level": 5, "knows": ["burning_hands"]}, b={"creature": "mummy"})
    (ruling,) = table.use("a", "burning_hands", "b", slot=2, d20=20, d6=(1, 2, 3, 5))
    assert (cost_text(ruling), result_text(ruling)) == ("2nd-level slot", "10 damage")
    assert [step_text(step) for step in (*ruling.paid, *ruling.steps)] == [
        "a: 2nd-level slots 3 → 2 of 3",
        "b: Dexterity save: 1d20 [d20: 20] −1 Dexterity = 19 against 11, Saved",
        "Fire damage: 4d6 [d6: 1 2 3 5] = 11",
        "b takes 10 fire damage (11 halved and doubled by a weakness)",
        "b: Hit points 58 → 48 of 58",
    ]


def test_numbers_and_times():
    assert [ordinal(n) for n in (1, 2, 3, 4, 11, 12, 21)] == ["1st", "2nd", "3rd", "4th", "11th", "12th", "21st"]
    assert [span(n) for n in (6, 3594, 90_060)] == ["6 seconds", "59 minutes", "1 day 1 hour"]
