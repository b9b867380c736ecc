"""What a narrator is reminded of after hundreds of turns, in what room, and at what cost. `-s` shows the figures."""

import asyncio
import itertools
import math
import random
import re
import statistics
import time

import pytest
from campaign import calling, campaign, share_unchanged
from sqlalchemy import event

from rulebard.server.actions import ChooseAction, StoryAction, UseAction
from rulebard.server.play.journal import NewNote
from rulebard.server.play.tables import OptionsChange
from rulebard.server.providers import Reply
from rulebard.server.storyteller.briefing import Cue, brief
from rulebard.server.storyteller.moment import Moment
from rulebard.server.views import view_ruling
from support import Table, classic

# Each is noted once, and asked after by a line that does not name its subject.
FACTS = """
Brannoch: Brannoch the blacksmith is terrified of geese.
    Which bird was it that frightens the man at the forge?
Ysolde: Ysolde hid her late husband's will inside a beehive.
    I look for the widow's testament where the honey is made.
Tam Furrow: Maren swore to bring Tam Furrow medicine for his sick daughter.
    Did I ever deliver the cure for that ill girl?
Greywater Bridge: Greywater Bridge collapses under anything heavier than a pony.
    Can our loaded wagon cross the river span without it falling?
Abbot Cuthred: Abbot Cuthred secretly gambles away the monastery's funds.
    I confront the head monk about his betting habit.
Nessa: Nessa lost her left eye to a falcon.
    I ask the half-blind woman about the hawk that maimed her.
The Gilded Eel: The password at the Gilded Eel is “moth and candle”.
    What do I say at the door to be let in, the secret phrase?
Captain Orlo: Captain Orlo smuggles wine inside coffins.
    I prise open a casket to look for contraband drink.
Hollin Wood: Compasses spin uselessly inside Hollin Wood.
    I try to find north among the trees with my needle.
Lady Averil: Lady Averil falls ill if she eats shellfish.
    Is it safe to serve the noblewoman oysters and crab?
Pell: Pell the stable boy can speak with horses.
    I fetch the lad who understands what the mares are saying.
Old Gammon: Old Gammon deserted from the army during the siege.
    I ask the veteran why he ran away from the war.
The Weeping Well: Whoever drinks from the Weeping Well forgets their own name.
    Does that water really take away a person's memory?
Mistress Quill: Mistress Quill forges royal seals for a fee.
    Who could make us counterfeit papers from the king?
Dunstan: Dunstan is the twin brother of the executioner.
    Wasn't somebody a sibling of the hangman?
Saltmarsh Light: The lighthouse at Saltmarsh is haunted by a drowned bride.
    I go looking for the ghost in the wedding dress.
Fenna: Maren promised Fenna to sing at her wedding in spring.
    I practise the song that I owe for that marriage ceremony.
Grist: Grist the miller mixes chalk into his flour.
    I tell everyone that their bread has been adulterated.
The Iron Stair: A dragon's egg lies buried beneath the Iron Stair.
    I dig under the steps for the unhatched wyrm.
Sister Maud: Sister Maud poisoned the previous bishop.
    I accuse the nun of murdering the prelate.
"""
PLANTED = re.findall(r"(.+?): (.+)\n +(.+)", FACTS)
SYLLABLES = "al ber cor dan el fin gar hal is jor kel lor mar nor os per ran sel tor ul"
TRADES = "baker tanner guard monk nun widow sailor miller smith groom judge hunter weaver priest soldier innkeeper"
DEEDS = (
    "is afraid of {}", "sells {} at the market", "once stole {} from a neighbour", "dreams every night of {}",
    "keeps {} in the cellar", "promised to bring Maren {}", "quarrelled with a cousin over {}", "collects {}",
    "was seen burying {} by the road", "knows a song about {}", "lost a wager over {}", "is secretly hoarding {}",
)  # fmt: skip
THINGS = (
    "spiders candles maps turnips swords letters horses bells masks keys goats mirrors ropes boots lanterns apples ale "
    "bones coins ravens books nets wolves cheese rings herbs arrows barrels cloaks fish"
)
SCENERY = (
    "Rain drifts over the roofs", "A cart creaks past the pump", "Smoke leans from a chimney", "A dog crosses the lane",
    "Somebody laughs indoors", "Shutters bang in the wind", "The light turns to brass", "Crows settle on a wall",
)  # fmt: skip


def distractions(rng):
    """Facts of the same shape as those planted, about the same sorts of people."""
    names = ["".join(parts).title() for parts in itertools.product(SYLLABLES.split(), repeat=2)]
    for count in itertools.count():
        name, deed = rng.choice(names), rng.choice(DEEDS).format(rng.choice(THINGS.split()))
        text = f"{name} the {rng.choice(TRADES.split())} {deed}."
        yield {"kind": "person", "about": name, "topic": f"matter {count}", "text": text}


def passage(rng, number):
    """Of about the length that a model is asked for."""
    return " ".join(f"{each} as you pass the door marked {number}{n}." for n, each in enumerate(rng.sample(SCENERY, 6)))


def test_twenty_facts_planted_across_a_thousand_turns_are_recalled_from_other_words(encoder, monkeypatch):
    monkeypatch.setattr("rulebard.server.play.turn.SHOW_EVERY_SECONDS", math.inf)  # nobody is watching
    rng, seconds, queries = random.Random(5), [], []
    others = distractions(rng)

    async def play():
        async with campaign(encoder, context=4096) as game:
            await game.begin(premise="A wizard settles in a market town.", hero="wizard")
            event.listen(game.house.store.engine, "before_cursor_execute", lambda *_: queries.append(len(seconds)))
            for number in range(1000):
                notes = [next(others)]
                if number % 48 == 0 and number // 48 < len(PLANTED):
                    about, text, _ = PLANTED[number // 48]
                    notes.append({"kind": "fact", "about": about, "text": text})
                reply = Reply(passage(rng, number), [calling("remember", notes=notes)])
                game.narrator.answer = lambda _, reply=reply: reply
                began = time.process_time()
                await game.play(UseAction(ability="light") if number == 499 else StoryAction(do="look"))
                seconds.append(time.process_time() - began)
                if number == 499:
                    assert "The player writes: «Use Light»" in game.narrator.prompt
                    assert "check_result: Light" in game.narrator.prompt
            missed = []
            for number, (_, text, line) in enumerate(PLANTED):
                game.narrator.answer = lambda _, number=number: passage(rng, f"x{number}")
                await game.play(line)
                assert line in game.narrator.prompt
                missed += [] if text in game.narrator.prompt else [text]
            assert len(game.house.store.notes.latest(game.seat.table_id, ["person"], 2000, secrets=True)) > 950
            assert "The story so far: Much has happened." in game.narrator.prompt
            assert max(each.tokens for each in (*game.narrator.requests, *game.scribe.requests)) <= game.narrator.room
            return missed

    missed = asyncio.run(play())
    early, late = (1000 * statistics.median(seconds[start : start + 100]) for start in (50, 900))
    print(f"recalled {20 - len(missed)} of 20; a turn takes {early:.0f} ms early and {late:.0f} ms late; {missed}")
    assert len(PLANTED) == 20 and len(missed) <= 1, missed
    assert sum(900 <= turn < 1000 for turn in queries) <= sum(50 <= turn < 150 for turn in queries) * 1.05


@pytest.mark.parametrize("context", [4096, 8192, 16_384])
def test_most_of_a_prompt_is_as_it_was_the_turn_before(encoder, context):
    """Through an adventure, with a new scene at every fifth turn, a note at every third, and summaries."""
    rng = random.Random(1)
    others, lines = distractions(rng), itertools.cycle(line for _, _, line in PLANTED)

    async def play():
        async with campaign(encoder, context) as game:
            await game.begin(hero="wizard")
            game.scribe.answer = lambda _: Reply("", [calling("write_up", summary=passage(rng, "s") * 2)])
            ways = iter(("board", "land", "wait_crab", "climb_steps", "to_bank", "feel_way", "to_mill", "to_causeway"))
            for number in range(40):
                reply = Reply(passage(rng, number), [calling("remember", notes=[next(others)])] * (number % 3 == 0))
                game.narrator.answer = lambda request, reply=reply: reply if request.tools else reply.text
                await game.play(ChooseAction(option=next(ways)) if number % 5 == 2 else f"Hm. {next(lines)}")
            assert game.state().story.scene == "causeway" and game.scribe.requests
            return game.narrator.requests

    requests = asyncio.run(play())
    shares = [share_unchanged(*pair) for pair in itertools.pairwise(requests)]
    largest, tools = max(each.tokens for each in requests), [tool.name for tool in requests[0].tools]
    print(f"{context}: {statistics.mean(shares):.0%} unchanged, at most {largest} tokens, {tools}")
    assert largest <= context - 1024
    assert statistics.mean(shares) >= 0.7


@pytest.mark.parametrize("world", ["classic-d20", "forged", "moves", "swordweave"])
@pytest.mark.parametrize("word", ["lantern ", "灯"], ids=["English", "Chinese"])
def test_the_line_and_the_rulings_are_kept_when_everything_is_as_long_as_it_can_be(encoder, world, word):
    def text(length, mark=""):
        return (mark + word * length)[:length].strip()

    async def play():
        async with campaign(encoder, context=4096) as game:
            game.narrator.answer = lambda _: f"{text(1400, str(len(game.narrator.requests)))}."
            await game.begin(world=world, premise=text(2000))
            await game.house.tables.change(game.seat, OptionsChange(tone=text(200), avoid=text(400), language=text(40)))
            for number in range(20):
                await game.house.memory.add(game.seat, NewNote(about=f"Pin {number}", text=text(1400), pinned=True))
            check = next(tool for tool in (await game.house.tables.view(game.seat)).sheet.skills).id
            for _ in range(3):
                game.judge.answer = lambda _: Reply("", [calling("read_action", action=f"check_{check}")])
                turn = await game.house.turns.view(game.seat, await game.play(text(2000, "I try: ")))
                while turn.question:
                    turn = await game.house.turns.view(
                        game.seat, await game.house.turns.answer(game.seat, None), wait=True
                    )
                assert text(2000, "I try: ") in game.narrator.prompt
                assert (
                    all(ruling.title in game.narrator.prompt for ruling in turn.rulings if ruling.chip) and turn.rulings
                )
            assert max(each.tokens for each in game.narrator.requests) <= game.narrator.room

    asyncio.run(play())


def test_a_crowded_round_keeps_every_heros_line_and_every_ruling():
    heroes, foes = {f"hero{n}": "wizard" for n in range(6)}, {f"ogre{n}": {"creature": "ogre"} for n in range(8)}
    table = Table(classic(), **heroes, **foes)
    rulings = [view_ruling(each, heroes) for who in heroes for each in table.use(who, "burning_hands", *foes, d6=1)]
    line = "\n".join(f"{who}: «I burn them {'and on ' * 280}»" for who in heroes)
    request, _ = brief(Moment(table.situation, "hero0", for_party=True), rulings, Cue(line), (), 3072)
    prompt = request.messages[-1].content
    assert request.tokens <= 3072
    assert all(f"{who}: «I burn them" in prompt and f"check_result: {who}: Burning Hands" in prompt for who in heroes)


def test_a_context_too_small_for_a_turn_is_named_and_the_turn_stands(encoder):
    async def play():
        async with campaign(encoder, context=1200) as game:
            await game.begin(hero="wizard")
            return await game.house.turns.view(game.seat, await game.play("/use magic missile"))

    turn = asyncio.run(play())
    assert "leaves 176 tokens for a prompt" in turn.notice and "force damage" in turn.narration
