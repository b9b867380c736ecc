"""Forged, played whole. What fits a scenario is in the world's own scenarios."""

import random
from collections import Counter
from functools import cache

import pytest

from rulebard.engine import Declaration, Deed, SecretDice, declare, play_on
from rulebard.engine.abilities.access import grants
from rulebard.engine.commands import Ambush, Answer, Attempt, Begin, Choose, Flee, Foe, GoOn, StartFight, Use, Wait
from rulebard.engine.fights.ending import ways_on
from rulebard.engine.sentences import ability_sentence
from rulebard.engine.story.options import open_options
from rulebard.engine.words.rulings import result_text, step_text
from rulebard.server.library import load_world
from support import ROOT, Table, changed

HEROES = ("bruiser", "fowler", "latch", "mummer", "chandler")
PERILS = ("easy", "fair", "hard", "deadly")
# A player may be refused these, and just does something else.
HARMLESS = {"failure_stands", "spent", "needs_unmet", "needs_another", "in_fight"}


@cache
def forged():
    return load_world(ROOT / "worlds/forged")


class Crew:
    """Ready heroes who act at random, and mostly soften what they can."""

    def __init__(self, seed, *heroes):
        self.table = Table(forged(), **{hero: hero for hero in heroes})
        self.picker, self.dice, self.rulings = random.Random(seed), SecretDice(str(seed).encode()), []

    def play(self, command):
        declaration = Declaration(who=command.who, deeds=(Deed(command=command, title="A deed"),))
        ruled = play_on(forged(), declare(self.table.state, [declaration]), self.dice)
        while True:
            self.table.state = ruled.state
            self.rulings += ruled.rulings
            refusals = {ruling.refusal.code for ruling in ruled.rulings if ruling.refusal}
            if not ruled.state.pending:
                return refusals
            assert not refusals
            ruled = play_on(forged(), ruled.state, self.dice, self.answer(ruled.state.pending[0]))

    def answer(self, question):
        bold = self.picker.random() < (0.2 if question.kind == "throw" else 0.7)
        return Answer(who=question.who, option=self.picker.choice(list(question.options)[1:]) if bold else None)

    def fight(self):
        """To the end, which it returns."""
        for _ in range(100):
            situation = self.table.situation
            if not situation.state.conflicts:
                return next(ruling.subject for ruling in reversed(self.rulings) if ruling.kind == "fight")
            who = self.picker.choice([hero for hero in situation.heroes() if not situation.sheet(hero).is_down])
            assert self.play(self.blow(situation.sheet(who))) <= HARMLESS
        raise AssertionError("the fight never ended")

    def blow(self, sheet):
        who, whim = sheet.actor.id, self.picker.random()
        if whim < 0.02:
            return Flee(who=who)
        if whim < 0.3:
            usable = [n for n, g in grants(sheet).items() if not g.ability.trigger and g.ability.use.mode != "passive"]
            return Use(who=who, ability=self.picker.choice(usable))
        return Attempt(who=who, check=max(sheet.system.fights.rolls, key=sheet.read))

    def press_a_button(self):
        situation = self.table.situation
        who = self.picker.choice([actor.id for actor in situation.state.actors.values() if actor.is_hero])
        if ways := ways_on(situation, who):
            command = GoOn(who=who, way=self.picker.choice(ways).id, hero=self.picker.choice(HEROES))
        elif situation.sheet(who).stopped_by:
            command = Wait(who=who)
        else:
            command = Choose(who=who, option=self.picker.choice(open_options(situation, who)).id)
        assert self.play(command) <= {"failure_stands"}

    def walk(self):
        """The whole adventure. Gives the scene that it ends in."""
        self.play(Begin(who=next(iter(self.table.state.actors)), adventure="the_dead_pledge"))
        for _ in range(400):
            if self.table.state.story.ended:
                return self.table.state.story.scene
            self.fight() if self.table.state.conflicts else self.press_a_button()
        raise AssertionError(f"stuck in {self.table.state.story.scene}")


def random_fight(seed):
    picker = random.Random(seed)
    heroes, peril = picker.sample(HEROES, picker.randint(1, 4)), PERILS[seed % 4]
    crew = Crew(seed, *heroes)
    while not crew.table.state.conflicts:
        foes = tuple(Foe(creature=name) for name in picker.sample(list(forged().creature), picker.randint(1, 2)))
        assert crew.play(Ambush(who=heroes[0], foes=foes, peril=peril)) <= {"too_strong"}
    return crew, peril


def test_seeded_fights_all_end_and_leave_a_way_on():
    endings = Counter()
    for seed in range(80):
        crew, peril = random_fight(seed)
        ending, situation = crew.fight(), crew.table.situation
        endings[peril, ending] += 1
        for who, actor in situation.state.actors.items():
            assert not actor.is_hero or not situation.sheet(who).is_down or ways_on(situation, who), seed
    assert {ending for _, ending in endings} == {"won", "escaped", "lost"}
    assert endings["easy", "won"] >= 18
    assert endings["fair", "won"] > endings["deadly", "won"]


def test_buttons_alone_reach_every_scene_and_always_an_ending():
    visited = set()
    for seed in range(8):
        for heroes in (*((hero,) for hero in HEROES), HEROES[: 2 + seed % 4]):
            crew = Crew(f"{seed} {heroes}", *heroes)
            crew.walk()
            visited |= set(crew.table.state.story.visited)
    assert visited == set(forged().adventure["the_dead_pledge"].scene)


def facing(creature, **hero):
    table = Table(forged(), a={"stats": {"skirmish": 2, "prowl": 1}, **hero}, foe={"creature": creature})
    table.do(StartFight(order=("a", "foe")))
    return table


def asked(table, command, **dice):
    table.do(command, **dice)
    (question,) = table.state.pending
    return question.prompt, list(question.options.values())


def test_an_offer_says_what_it_would_do():
    table = facing("street_gang", gear=["lined_coat"], tracks={"stress": 7})
    assert asked(table, Attempt(who="a", check="skirmish")) == (
        "Skirmish: 2d6 · Risky · Standard effect",
        [
            "Throw the dice",
            "Push for a die: 3d6 (Stress +2, which fills it)",
            "Push for effect: Great effect (Stress +2, which fills it)",
            "Devil’s bargain: 3d6 (1 use, Heat +2)",
            "Risk more: Desperate, Great effect",
        ],
    )
    assert asked(table, Answer(who="a"), d6=1) == (
        "Harm from foe: Moderate.",
        [
            "Take it",
            "Resist with Prowess: avoid it (roll 2d6, Stress +6 − the roll)",
            "Use armour: down to Lesser (1 Armour)",
        ],
    )


def test_what_would_not_help_is_not_offered():
    table = Table(forged(), a={})
    table.do(Attempt(who="a", check="sway", aim="get in"))
    assert list(table.state.pending[0].options) == ["throw", "push_die", "devils_bargain"]
    table = facing("street_gang")
    table.use("a", "push_die")
    table.do(Attempt(who="a", check="skirmish", terms={"effect": "extreme", "position": "desperate"}))
    assert not table.state.pending


def test_real_dice_are_used_for_resisting_too():
    table = facing("street_gang")
    table.do(Attempt(who="a", check="skirmish"))
    table.do(Answer(who="a", faces=(1, 2)))
    assert asked(table, Answer(who="a", option="resist_prowess"))[0] == "Prowess resistance: 2d6"
    table.do(Answer(who="a", faces=(3, 1)))
    assert table.read("a.stress") == 3


def test_a_foes_clock_reads_as_filling_and_harm_as_moving_up():
    table = facing("street_gang", tracks={"lesser_harm": 2})
    table.do(Attempt(who="a", check="skirmish", hasty=True), d6=4)
    blow, harm = table.do(Answer(who="a"), d6=4)
    assert (result_text(blow), step_text(blow.steps[-1])) == (
        "4 · Success at a cost · foe 1/8",
        "foe: clock 0 → 1 of 8",
    )
    assert [step_text(step) for step in harm.steps[1:]] == [
        "a: Lesser harm is already full",
        "a: Moderate harm 0 → 1 of 2",
    ]
    assert result_text(harm) == "Lesser · Moderate harm +1"


def test_a_check_passes_when_something_else_has_filled_its_clock():
    def start_at_a_drawn_door(world):
        scenes = world["adventures"][0]["scenes"]
        scenes.sort(key=lambda scene: scene["id"] != "vault")
        scenes[0]["topics"][0] |= {"needs": None, "effects": [{"kind": "clock", "clock": "door", "amount": 6}]}

    table = Table(changed(forged(), start_at_a_drawn_door), a={})
    table.do(Begin(who="a", adventure="the_dead_pledge"))
    table.do(Choose(who="a", option="say_word"))
    table.do(Choose(who="a", option="pick", hasty=True), d6=6)
    assert table.read("a.flag.vault_open")


@pytest.mark.parametrize(
    ("ability", "sentence"),
    [
        ("one_shot", "Once per fight. Roll Hunt; on a success: fills 2 more of their clock."),
        ("assist", "Marks 1 Stress. Another ally → Assisted (+1d to checks) until their next check."),
        ("cornered", "Always on: +1d to Skirmish (if Position is Desperate)."),
        (
            "resist_resolve",
            "Offered against terror or suspicion. Lowers its severity by 2. Roll a Resolve resistance: "
            "Stress +6 − the roll; Stress −1 (if it is a critical).",
        ),
    ],
)
def test_sentences(ability, sentence):
    assert ability_sentence(forged(), forged().ability[ability]) == sentence


def test_every_ability_is_described_for_the_player_and_the_judge():
    for ability in forged().abilities:
        assert ability.description, ability.id
        assert ability.when, ability.id
        assert not set(ability_sentence(forged(), ability)) & set("@_<>"), ability.id


def test_one_who_is_down_cannot_roll_even_if_they_can_act():
    def only_downs(world):
        next(each for each in world["conditions"] if each["id"] == "taken_out")["stops"] = False

    table = Table(changed(forged(), only_downs), a={"tracks": {"stress": 8}}, b={}, foe={"creature": "tough"})
    table.do(StartFight(order=("a", "b", "foe")))
    table.use("a", "flashback")
    table.do(Answer(who="a"))
    assert table.refusal(Attempt(who="a", check="skirmish")) == "a is out of this fight"


@pytest.mark.parametrize(("check", "offered"), [("skirmish", True), ("survey", False)])
def test_effect_is_for_sale_only_on_a_roll_that_fills_something(check, offered):
    table = Table(forged(), a="bruiser", b={"creature": "citizen"})
    table.do(StartFight(order=("a", "b")))
    table.do(Attempt(who="a", check=check))
    assert ("push_effect" in table.state.pending[0].options) == offered
