"""The Moves preset, played whole. Its single rules are in the world's own scenarios."""

import random
from collections import Counter
from functools import cache

import pytest
from fighting import in_scene

from rulebard.engine import Declaration, Deed, SecretDice, declare, play_on
from rulebard.engine.abilities.access import grants
from rulebard.engine.commands import Ambush, Answer, Attempt, Begin, Choose, Flee, Foe, GoOn, Surrender, TakeRest, Use
from rulebard.engine.fights.ending import ways_on
from rulebard.engine.rounds import at_those_left
from rulebard.engine.sentences import ability_sentence
from rulebard.engine.sheet.situation import Situation
from rulebard.engine.story.options import open_options
from rulebard.engine.words.rulings import result_text, step_text
from rulebard.server.library import load_world
from support import ROOT, Table

HEROES = ("fighter", "thief", "cleric", "wizard", "ranger")
PERILS = ("easy", "fair", "hard", "deadly")
STORY = "the_guest_who_stayed"
TO_LANDING = ("set_out", "leave_boy", "by_falls", "goat_path", "to_yard", "chop_wood", "go_in", "upstairs")
FETCH_BOOTS = (
    "to_best_room", "ask_boots", "leave_best_room", "downstairs", "out_to_yard", "down_well", "give_wish", "up_rope",
    "go_in",
)  # fmt: skip
MEET_ANSELM = ("to_sickroom", "leave_sickroom")
INVITE = ("ask_travel", "upstairs", "to_best_room", "ask_company")


@cache
def moves():
    return load_world(ROOT / "worlds/moves")


def party(*heroes):
    return Table(moves(), **{hero: hero for hero in heroes})


class Evening:
    """Players who declare by seeded chance: mostly something sensible, and now and then anything at all."""

    def __init__(self, seed, *heroes):
        self.world, self.state = moves(), party(*heroes).state
        self.picker, self.dice = random.Random(seed), SecretDice(str(seed).encode())
        self.rulings = []

    @property
    def situation(self):
        return Situation(self.world, self.state)

    def play(self, command):
        """Says whether it was allowed."""
        declaration = Declaration(who=command.who, deeds=(Deed(command=command, title=command.do),))
        result = play_on(self.world, declare(self.state, [declaration]), self.dice)
        allowed = not result.refused
        while True:
            self.state = result.state
            self.rulings += result.rulings
            for refusal in filter(None, (ruling.refusal for ruling in result.rulings)):
                assert not allowed and refusal.code not in ("bad_formula", "over_limit"), refusal.sentence
            if not self.state.pending:
                return allowed
            asked = self.state.pending[0]
            options = [option for option in asked.options if option != "refuse" or self.picker.random() < 0.2]
            answer = Answer(who=asked.who, option=self.picker.choice(options or list(asked.options)))
            result = play_on(self.world, self.state, self.dice, answer)

    def able(self):
        return [who for who in self.situation.heroes() if not self.situation.sheet(who).is_down]

    def fight(self):
        """To the end, which it returns."""
        for _ in range(300):
            if not self.state.conflicts:
                return next(ruling.subject for ruling in reversed(self.rulings) if ruling.kind == "fight")
            self.play(self.idea(self.picker.choice(self.able())))
        raise AssertionError("the fight does not end")

    def idea(self, who):
        picker, situation = self.picker, self.situation
        sheet, roll = situation.sheet(who), picker.random()
        foe, friend = situation.enemies(who)[0], min(situation.heroes(), key=lambda h: situation.sheet(h).read("hp"))
        if sheet.read("hp") < 4 and roll < 0.1:
            return picker.choice([Flee(who=who), Surrender(who=who)])
        if roll < 0.15:
            check = picker.choice([check for check in self.world.system.checks if check.when])
            return Attempt(who=who, check=check.id, target=friend if check.target == "ally" else foe)
        if roll < 0.2:
            return Use(who=who, ability=None, targets=(picker.choice([foe, friend]),))
        if roll < 0.65:
            name, grant = picker.choice(list(grants(sheet).items()))
            return Use(who=who, ability=name, targets={"ally": (friend,), "one": (foe,)}.get(grant.ability.aim, ()))
        return Attempt(who=who, check=max(("hack_and_slash", "volley"), key=sheet.read), target=foe)

    def walk(self):
        """Presses buttons until the story ends, the less worn ones first. Returns the ending."""
        assert self.play(Begin(who=self.able()[0], adventure=STORY))
        pressed = Counter()
        for _ in range(600):
            situation = self.situation
            if self.state.story.ended:
                return self.state.story.scene
            heroes = (who for who, actor in self.state.actors.items() if actor.is_hero)
            ways = [(who, way) for who in heroes for way in ways_on(situation, who)]
            if self.state.conflicts:
                self.fight()
            elif ways:
                who, way = self.picker.choice([each for each in ways if not each[1].new_hero] or ways)
                assert self.play(GoOn(who=who, way=way.id, hero=self.picker.choice(HEROES)))
            else:
                who = self.picker.choice(self.able())
                if situation.sheet(who).read("hp") < 8 and self.state.story.safe:
                    self.play(TakeRest(who=who, rest="camp"))
                option = min(open_options(self.situation, who), key=lambda o: pressed[o.id] + 2 * self.picker.random())
                pressed[option.id] += 9 if option.id == "drive_out" else 1
                if option.id != "drive_out" or self.picker.random() < 0.3:
                    self.play(Choose(who=who, option=option.id))
        raise AssertionError(f"stuck in {self.state.story.scene}")


def ambushed(seed):
    picker = random.Random(seed)
    heroes, peril = picker.sample(HEROES, picker.randint(1, 4)), PERILS[seed % len(PERILS)]
    evening = Evening(seed, *heroes)
    while not evening.state.conflicts:
        foes = tuple(Foe(creature=kind) for kind in picker.sample(list(moves().creature), picker.randint(1, 3)))
        evening.play(Ambush(who=heroes[0], foes=foes, peril=peril))
    return evening, peril


def test_seeded_fights_all_end_and_leave_a_way_on():
    endings, used = Counter(), set()
    for seed in range(100):
        evening, peril = ambushed(seed)
        endings[peril, evening.fight()] += 1
        used |= {ruling.subject for ruling in evening.rulings if not ruling.refusal}
        for who, actor in evening.state.actors.items():
            if actor.is_hero and evening.situation.sheet(who).is_down:
                assert ways_on(evening.situation, who), seed
        for ruling in evening.rulings:
            assert "@" not in " ".join((result_text(ruling), *map(step_text, ruling.steps)))
            rollers = {step.who.id for step in ruling.steps if step.step == "roll"}
            assert rollers <= set(HEROES), "foes never roll"
    assert {ending for _, ending in endings} == {"won", "escaped", "lost"}
    assert endings["easy", "won"] >= endings["fair", "won"] >= 21 > endings["deadly", "won"]
    for hero in HEROES:
        known = (moves().ability[name] for name in moves().hero[hero].knows)
        assert {ability.id for ability in known if not ability.time} <= used


@pytest.mark.parametrize("heroes", [*((hero,) for hero in HEROES), HEROES[:2], HEROES[2:], HEROES], ids="-".join)
def test_buttons_alone_reach_an_ending(heroes):
    for seed in range(4):
        assert Evening(f"{heroes} {seed}", *heroes).walk()


@pytest.mark.parametrize("hero", HEROES)
def test_the_hounds_are_a_fair_fight_for_one_hero(hero):
    def ending(seed):
        evening = Evening(seed, hero)
        evening.play(Begin(who=hero, adventure=STORY))
        for option in ("set_out", "fight_hounds"):
            assert evening.play(Choose(who=hero, option=option))
        return evening.fight()

    assert Counter(map(ending, range(12)))["won"] >= 10


@pytest.mark.parametrize(
    ("ending", "path"),
    [
        ("thaw", (*FETCH_BOOTS, "upstairs", "to_best_room", "give_boots")),
        ("borrowed", (*MEET_ANSELM, "stand_surety", *FETCH_BOOTS, "upstairs", "to_best_room", "give_boots_paid")),
        ("north", (*MEET_ANSELM, "ask_entry", *FETCH_BOOTS, *INVITE, "send_north")),
    ],
)
def test_the_peaceful_endings_need_no_luck(ending, path):
    table = party("wizard")
    table.do(Begin(who="wizard", adventure=STORY))
    for option in (*TO_LANDING, *path):
        table.do(Choose(who="wizard", option=option), d6=1)
    assert (table.state.story.scene, table.state.story.ended) == (ending, True)


@pytest.mark.parametrize(("heroes", "hounds"), [(1, 2), (2, 3), (5, 5)])
def test_a_written_fight_grows_with_the_party(heroes, hounds):
    table = party(*HEROES[:heroes])
    table.do(Begin(who="fighter", adventure=STORY))
    for option in ("set_out", "fight_hounds"):
        table.do(Choose(who="fighter", option=option))
    assert len(table.situation.enemies("fighter")) == hounds


def test_a_working_does_a_bystander_no_harm():
    table = party("wizard")
    table.do(Begin(who="wizard", adventure=STORY))
    table.use("wizard", None, "thrupp", d6=6)
    assert (table.read("thrupp.hp"), table.read("wizard.focus")) == (4, 7)


def test_every_ability_speaks_to_the_player_and_the_judge():
    assert all(ability.description and ability.when for ability in moves().abilities)


@pytest.mark.parametrize("ability", [a for a in moves().abilities if not (a.mods or a.trigger)], ids=lambda a: a.id)
def test_every_ability_runs_on_every_outcome(ability):
    for face in (1, 4, 6):
        table = Table(moves(), a={"knows": [ability.id]}, b={}, c={"creature": "bone_debtor"})
        table.do(
            Use(who="a", ability=ability.id, targets=("b" if ability.aim == "ally" else "c",), waived=True), d6=face
        )


@pytest.mark.parametrize(
    ("ability", "sentence"),
    [
        ("case_the_place", "Roll a Move with Dexterity. On a full success: Edge +3. On a partial success: Edge +1."),
        ("brace", "Costs 1 Guard. Offered against a consequence. Halves it."),
        (
            "backstab",
            "Costs 1 Edge. Roll a Move with Dexterity. On any success: 1d(Damage die) + 1d6 damage, ignoring armour. "
            "On a partial success, also: brings on a consequence (if the target's Health is above 0).",
        ),
    ],
)
def test_a_sentence_tells_the_bands_apart(ability, sentence):
    assert ability_sentence(moves(), moves().ability[ability]) == sentence


def test_a_roll_at_a_foe_who_has_fallen_finds_another():
    table = in_scene("moves", "toll", "ranger", "cleric", fight=True)
    first = table.situation.enemies("ranger")[0]
    blow = Attempt(who="ranger", check="volley", target=first)
    assert at_those_left(table.situation, blow) == blow
    table.state = table.state.but(actors={**table.state.actors, first: table.state.actors[first].but(out="fled")})
    assert at_those_left(table.situation, blow).target is None
