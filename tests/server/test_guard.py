"""Which of a narrator's sentences are shown."""

from functools import cache

import pytest

from rulebard.server.library import load_world
from rulebard.server.storyteller.claims import Claims
from rulebard.server.storyteller.prose import Prose, Voices
from rulebard.server.views import view_ruling
from support import ROOT, Table, classic

HERO = ["Maren Ashgrove"]


@cache
def world(name):
    return classic() if name == "classic-d20" else load_world(ROOT / "worlds" / name)


def guard(name="classic-d20", rulings=(), line="", **more):
    return Prose([], [], Claims(world(name).system, rulings, HERO), Voices(HERO, line), **more)


def shown_while_streaming(prose, reply):
    """All that a reader would see, a character at a time, and last what stands."""
    return [*(prose.read(reply[:end]) for end in range(1, len(reply) + 1)), prose.read(reply, ended=True)]


CLAIMS = {
    "classic-d20": """
        You rolled 19. | You roll a nineteen and the lock gives. | A natural twenty! | It is a nat 20.
        With a 17 on your Stealth check, you slip by. | Your Perception check is 22. | The DC 15 lock opens.
        The die shows seven. | You roll 2d6. | That is a critical hit! | Make a Dexterity saving throw.
        Roll for initiative! | You take 8 damage. | The blade deals twenty-three points of slashing damage.
        You suffer eleven fire damage. | It does a dozen damage. | You take 4 points. | Damage: 12.
        You are down to 3 hit points. | You have five HP left. | Your hit points drop to two. | HP: 4/14.
        Maren regains 6 health. | You gain 300 XP. | You earn one hundred and fifty experience points.
        You have two spell slots left. | You are now level 5. | Your Strength rises to 18. | Your armour class is 17.
        You now have 1,200 gold. | You pocket fifty gold pieces. | She hands you 20 gp. | Your purse holds 90 coins.
        You gain +2 Dexterity. | You take ８ damage. | Your roll of 18 succeeds. | With a 19, you succeed.
        The arrow hits you for 6. | The dog bites Maren for six. | You take 6. | You suffer 4 necrotic.
        You heal for 8. | You regain 8.
    """,
    "forged": "You take 2 stress. | Mark one trauma. | Your stress is now seven. | You have 4 coin. | Stress: 5.",
    "moves": "You rolled a 10. | You gain 2 guard. | Your focus drops to one. | You lose three health.",
}
NO_CLAIMS = {
    "classic-d20": """
        Three guards block the door. | The room costs 5 silver a night. | “Twenty gold, and not a copper less.”
        She offers you ten gold for the ring. | He rolls two barrels down the ramp. | No one does any damage.
        The storm did damage to three roofs. | Two arrows damage the sail. | It is a natural cave, forty feet deep.
        The bell rolls on, twelve strokes in all. | You have three days. | You find two gold rings.
        You climb to level three of the tower. | Thirty-one drowned there. | It has the strength of ten men.
        You check the two doors. | Save one for me, she says. | He sells two health potions. | The dice show two sixes.
        The toll is one coin. | You take the one on the left. | The muster roll has forty names. | It is 1847.
        She holds out apples, and you take two. | The fire burns for three days. | You suffer three nights of it.
        With a hundred men, he took the fort. | A roll of 20 coins lies there. | She heals two children.
    """,
    "forged": "The job pays 4 coin. | Two guards carry the armour. | The stress of three nights shows in his face.",
    "moves": "Three guards wait. | You have three guards to get past. | One guard yawns. | The edge is two feet off.",
}


def cases(table):
    return [(name, each.strip()) for name, text in table.items() for each in text.strip().replace("\n", "|").split("|")]


@pytest.mark.parametrize(("name", "sentence"), cases(CLAIMS))
def test_a_claim_with_no_ruling_behind_it_is_dropped_and_its_figure_never_shown(name, sentence):
    *during, after = shown_while_streaming(guard(name), f"The fog lifts. {sentence} A crow calls.")
    assert after == "The fog lifts. A crow calls."
    assert not any(letter.isdecimal() for shown in during for letter in shown)


@pytest.mark.parametrize(("name", "sentence"), cases(NO_CLAIMS))
def test_a_count_or_a_price_is_kept(name, sentence):
    assert guard(name).read(sentence, ended=True) == sentence


def test_a_figure_is_allowed_only_as_what_it_was_in_the_rulings():
    table = Table(classic(), me="wizard", ogre={"creature": "ogre"})
    rulings = [view_ruling(ruling, ["me"]) for ruling in table.use("me", "fire_bolt", "ogre", d20=14, d10=7)]
    true = "You rolled a fourteen. It takes seven fire damage."
    assert guard(rulings=rulings).read(f"{true} It takes 14 damage. You have 7 gold. It has 52 hp.", ended=True) == true


def test_it_still_streams_word_by_word():
    assert {"The fo", "The fog", "The fog lifts. A crow"} <= set(
        shown_while_streaming(guard(), "The fog lifts. A crow calls.")
    )


@pytest.mark.parametrize(
    "reply",
    [
        "<think>The reeve lied.</think>It rains.",
        "<thinking>The reeve lied.</thinking>\n\nIt rains.",
        "[THINK]The reeve lied.[/THINK]It rains.",
        "It rains.<think>The reeve lied.",
        "Okay, the reeve lied. So I hide that.\n</think>\nIt rains.",
        "We need to hide that the reeve lied.</think>It rains.",
        "<|channel|>analysis<|message|>The reeve lied.<|end|><|channel|>final<|message|>It rains.",
        'It rains. <tool_call>{"name": "remember", "arguments": {"text": "The reeve lied."}}</tool_call>',
        'It rains. {"name": "remember", "text": "The reeve lied."}',
        "It rains. <function=remember>The reeve lied.</function>",
        'It rains.\n```json\n"The reeve lied."\n```',
        'It rains. remember(text="The reeve lied")',
        "It rains.\nSecret: the reeve lied.",
        "It rains. I will call the move_scene tool, as the reeve lied.",
    ],
)
def test_thinking_and_tool_text_are_never_shown_wherever_a_chunk_ends(reply):
    *during, after = shown_while_streaming(guard(), reply)
    assert after == "It rains."
    assert not any(mark in shown for shown in during for mark in ("reeve", "<", "{", "[", "_", "think"))


def test_thinking_that_only_a_closing_tag_gives_away_is_withdrawn_or_held_back():
    reply = "That reeve lied. Hide it.</think>It rains."
    assert shown_while_streaming(guard(), reply)[-1] == "It rains."
    held = shown_while_streaming(guard(thinks_unmarked=True), reply)
    assert "It ra" in held and not any("reeve" in shown for shown in held)
    assert guard(thinks_unmarked=True).read("That reeve lied. Hide", ended=True, cut=True) == ""


@pytest.mark.parametrize(
    ("speech", "is_kept"),
    [
        ("“I will find him. I swear it,” you say.", False),
        ("You reply, “Never.”", False),
        ("“Hands up!” Maren shouts.", False),
        ("“Where is the ferry?” you ask.", True),
        ("“I will find him. I swear it,” Hesper says.", True),
        ("“You say that now,” she says.", True),
    ],
)
def test_a_hero_says_only_what_their_player_wrote(speech, is_kept):
    told = guard(line="I ask where the ferry is").read(f"It rains. {speech} She nods.", ended=True)
    assert told == (f"It rains. {speech} She nods." if is_kept else "It rains. She nods.")


def test_the_adventures_own_words_are_never_dropped():
    written = "The sign says that you take 3 damage for free."
    assert Prose([], [written], Claims(classic().system, ())).read(written, ended=True) == written


def test_heroes_who_share_a_first_name_are_each_known_by_their_whole_one():
    claims = Claims(classic().system, [], ["Ann Smith", "Ann Lee"])
    assert [claims.allow(f"{who} has 50 gold.") for who in ("Ann Smith", "Ann Lee", "Bram")] == [False, False, True]
