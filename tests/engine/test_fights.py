"""Fights by initiative. What fits a scenario is in the world's own scenarios."""

import random
from collections import Counter

import pytest

from rulebard.engine import Refusal, SecretDice, State, play_on, rule
from rulebard.engine.abilities.access import grants
from rulebard.engine.commands import (
    Ambush,
    Answer,
    Blow,
    Choose,
    EndTurn,
    Flee,
    Foe,
    GoOn,
    Harm,
    Move,
    SetHabit,
    StartFight,
    Surrender,
    Use,
    Wait,
)
from rulebard.engine.field.ground import engaged_with
from rulebard.engine.fights.ending import MAX_ROUNDS, ways_on
from rulebard.engine.rehearsal.run import LoadedDice
from rulebard.engine.rulings import Roll
from rulebard.engine.sheet.situation import Situation
from rulebard.engine.story.options import open_options
from support import Table, adventure, classic

HEROES = ("wizard", "cleric", "fighter", "rogue")
PERILS = ("easy", "fair", "hard", "deadly")
TO_STAITHE = ("board", "land")
TO_PORCH = (*TO_STAITHE, "wait_crab", "climb_steps", "to_bank", "feel_way", "to_mill", "to_causeway", "go_under")
FIGHTS = {"staithe": (*TO_STAITHE, "fight_crab"), "porch": (*TO_PORCH, "to_porch", "fight_ganger")}


def party(*heroes):
    return Table(classic(), **{hero: hero for hero in heroes})


def ambush(who, peril, *creatures):
    return Ambush(who=who, foes=tuple(Foe(creature=creature) for creature in creatures), peril=peril)


def ambushed(creature, *heroes, peril="fair"):
    """On the usual ground, with the heroes first in the order given."""
    table = party(*heroes)
    table.do(ambush(heroes[0], peril, creature), d20=(20, 15, 10)[: len(heroes)] + (1,) * 8)
    return table


def in_order(**cast):
    """With no ground. A name alone is a creature."""
    creatures = classic().creature
    table = Table(classic(), **{k: {"creature": v} if v in list(creatures) else v for k, v in cast.items()})
    table.do(StartFight(order=tuple(cast)))
    return table


def play(table, **dice):
    ruled = play_on(table.world, table.state, LoadedDice(dice))
    table.state = ruled.state
    return ruled.rulings


def end_turn(table, who, **dice):
    table.do(EndTurn(who=who), **dice)
    return play(table, **dice)


def harm(table, who, amount, **dice):
    return table.do(Harm(targets=(who,), blows=(Blow(amount=amount),)), **dice)


def rolls(rulings, kind):
    return [step for ruling in rulings for step in ruling.steps if isinstance(step, Roll) and step.kind == kind]


def faces(roll):
    return sum(len(thrown.faces) for thrown in roll.dice)


def titles(rulings):
    return [ruling.title for ruling in rulings]


def places(table):
    return table.state.conflicts[0].places


def foes(table):
    return Counter(actor.creature for actor in table.state.actors.values() if actor.side == "foe")


def ways(table, who):
    return [way.id for way in ways_on(table.situation, who)]


def knock_out(table, who):
    """Drops a lone hero, who then makes every death save."""
    harm(table, who, table.read(f"{who}.hp"))
    play(table, d20=10)
    while table.state.conflicts:
        end_turn(table, who, d20=10)


def test_code_rolls_both_of_an_owlbears_attacks():
    rulings = play(in_order(bear="owlbear", a="fighter"), d20=2)
    assert titles(rulings) == ["Beak", "Claws"]
    assert [roll.total for roll in rolls(rulings, "attack")] == [9, 9]


def test_a_paralysed_caster_frees_their_victims_at_once():
    table = in_order(a="cleric", ghoul="ghoul", thug="thug")
    table.use("a", "hold_person", "thug", d20=1)
    table.do(EndTurn(who="a"))
    assert table.read("thug.condition.paralyzed")
    rulings = table.use("ghoul", "claws", "a", d20=(19, 1, 20), d4=1)
    assert (table.read("a.condition.paralyzed"), table.read("thug.condition.paralyzed")) == (1, 0)
    assert len(rolls(rulings, "save")) == 1, "there was nothing left to make a concentration save for"


def test_when_the_last_foe_drops_code_ends_the_fight_and_awards():
    table = ambushed("orc", "fighter", "rogue", peril="easy")
    rulings = table.use("fighter", "longsword", "orc_1", d20=20, d8=8)
    assert titles(rulings) == ["Longsword", "The fight is won"]
    assert (table.state.conflicts, set(table.state.actors)) == ((), {"fighter", "rogue"})
    assert (table.read("fighter.experience"), table.read("rogue.experience")) == (50, 50)


def test_a_natural_20_doubles_neither_a_heal_nor_a_save_spell():
    table = in_order(a="cleric", ogre="ogre")
    assert faces(*rolls(table.use("a", "mace", "ogre", d20=20), "amount")) == 2
    assert faces(*rolls(table.use("a", "healing_word", "a", d20=20), "amount")) == 1
    end_turn(table, "a", d20=1)
    assert faces(*rolls(table.use("a", "guiding_bolt", "ogre", d20=20, d6=1), "amount")) == 8
    end_turn(table, "a", d20=1)
    assert faces(*rolls(table.use("a", "sacred_flame", "ogre", d20=1), "amount")) == 1


def test_the_save_after_an_attack_with_advantage_is_one_die_and_its_venom_is_not_doubled():
    table = in_order(spider="giant_spider", a="fighter")
    rulings = table.do(Use(who="spider", ability="bite", targets=("a",), advantage=1), d20=(3, 20, 1), d8=1)
    assert [faces(roll) for roll in (*rolls(rulings, "attack"), *rolls(rulings, "save"))] == [2, 1]
    assert [roll.total for roll in rolls(rulings, "amount")] == [5, 2]


@pytest.mark.parametrize(("option", "hp", "slots"), [("yes", 20, 3), ("no", 14, 4), (None, 14, 4)])
def test_a_reaction_is_asked_for_before_the_blow_lands(option, hp, slots):
    table = in_order(ogre="ogre", a="wizard")
    assert play(table, d20=8) == ()
    (question,) = table.state.pending
    assert (question.who, question.kind, table.read("a.hp")) == ("a", "reaction", 20)
    table.state = State.model_validate_json(table.state.model_dump_json())
    table.do(Answer(who="a", option=option), d20=8, d8=1)
    assert (table.read("a.hp"), table.read("a.slot_1"), table.state.conflicts[0].acting) == (hp, slots, "a")


@pytest.mark.parametrize(("habit", "hp", "slots"), [("always", 20, 3), ("never", 14, 4)])
def test_a_habit_answers_without_asking(habit, hp, slots):
    table = in_order(ogre="ogre", a="wizard")
    table.do(SetHabit(who="a", ability="shield", habit=habit))
    play(table, d20=8, d8=1)
    assert (table.state.pending, table.read("a.hp"), table.read("a.slot_1")) == ((), hp, slots)


def test_a_critical_hit_offers_no_reaction():
    table = in_order(rat="giant_rat", a="wizard")
    play(table, d20=20, d4=1)
    assert (table.state.pending, table.read("a.hp")) == ((), 16)


def test_a_melee_attack_closes_in_and_a_shot_does_not():
    table = ambushed("zombie", "rogue", "fighter")
    table.use("rogue", "shortbow", "zombie_1", d20=2)
    table.do(EndTurn(who="rogue"))
    table.use("fighter", "longsword", "zombie_1", d20=2)
    assert (places(table)["rogue"], places(table)["fighter"]) == ("near", "far")


def test_what_is_too_far_is_refused_and_costs_nothing():
    table = ambushed("zombie", "wizard")
    table.do(Move(who="wizard", zone="rear"))
    spell = Use(who="wizard", ability="burning_hands", targets=("zombie_1",))
    assert table.refusal(spell).endswith("is 50 ft away, and Burning Hands reaches 15 ft")
    assert table.read("wizard.slot_1") == 4


def test_going_beyond_their_speed_takes_the_action():
    table = ambushed("zombie", "fighter")
    table.do(Move(who="fighter", zone="rear"))
    assert "too far" in table.refusal(Move(who="fighter", zone="far"))
    assert titles(table.do(Move(who="fighter", zone="near"))) == ["Dash"]
    assert "already used their Action" in table.refusal(Use(who="fighter", ability="crossbow_light"))


@pytest.mark.parametrize(("creature", "does", "zone"), [("zombie", "Dash", "near"), ("skeleton", "Shortbow", "far")])
def test_a_creature_out_of_reach_shoots_if_it_can_and_else_runs(creature, does, zone):
    table = ambushed(creature, "fighter", peril="easy")
    table.do(Move(who="fighter", zone="rear"))
    assert titles(end_turn(table, "fighter", d20=2)) == [does]
    assert places(table)[f"{creature}_1"] == zone


@pytest.mark.parametrize(("ability", "dice"), [("fire_bolt", 2), ("dagger", 1)])
def test_shooting_beside_a_foe_has_disadvantage(ability, dice):
    table = ambushed("zombie", "wizard")
    table.do(Move(who="wizard", zone="far"))
    (attack,) = rolls(table.use("wizard", ability, "zombie_1", d20=2), "attack")
    assert (faces(attack), len(attack.disadvantage)) == (dice, dice - 1)


def test_it_has_for_a_creature_too():
    table = ambushed("skeleton", "fighter", peril="easy")
    table.do(Move(who="fighter", zone="far"))
    table.do(EndTurn(who="fighter"))
    (attack,) = rolls(table.use("skeleton_1", "shortbow", "fighter"), "attack")
    assert attack.disadvantage == ("Close Quarters",)


@pytest.mark.parametrize(("first", "blows"), [(None, 1), ("disengage", 0), ("misty_step", 0)])
def test_walking_away_draws_a_parting_blow(first, blows):
    table = ambushed("zombie", "wizard", peril="easy")
    end_turn(table, "wizard", d20=2)
    if first:
        table.use("wizard", first)
    rulings = table.do(Move(who="wizard", zone="rear"), d20=2)
    assert (len(rolls(rulings, "attack")), places(table)["wizard"]) == (blows, "rear")


def test_a_hero_dropped_by_a_parting_blow_goes_nowhere():
    table = ambushed("zombie", "rogue", peril="easy")
    end_turn(table, "rogue", d20=2)
    harm(table, "rogue", table.read("rogue.hp") - 1)
    table.do(Move(who="rogue", zone="rear"), d20=19)
    assert (places(table)["rogue"], table.read("rogue.condition.dying")) == ("near", 1)


@pytest.mark.parametrize(
    ("heroes", "peril", "kinds", "mustered"),
    [
        (1, "easy", ["goblin"], {"goblin": 1}),
        (1, "hard", ["goblin"], {"goblin": 2}),
        (4, "fair", ["goblin"], {"goblin": 6}),
        (4, "deadly", ["goblin"], {"goblin": 8}),
        (4, "hard", ["owlbear"], {"owlbear": 1}),
        (4, "hard", ["ogre", "goblin"], {"ogre": 1, "goblin": 1}),
        (1, "hard", ["troll", "wolf"], {"wolf": 2}),
    ],
)
def test_an_ambush_is_sized_to_the_party(heroes, peril, kinds, mustered):
    table = party(*HEROES[:heroes])
    table.do(ambush("wizard", peril, *kinds))
    assert foes(table) == mustered


def test_an_ambush_that_cannot_be_made_to_fit_is_refused():
    assert "even one Troll is more" in party("wizard").refusal(ambush("wizard", "deadly", "troll"))


def test_a_reskinned_creature_keeps_its_numbers():
    table = party("wizard")
    table.do(Ambush(who="wizard", foes=(Foe(creature="wolf", name="Fen hound"),), peril="easy"))
    assert (table.state.actors["wolf_1"].name, table.read("wolf_1.hp")) == ("Fen hound", 11)


@pytest.mark.parametrize(("creature", "side"), [("goblin", "neutral"), ("wolf", None)])
def test_a_foe_whose_nerve_fails_yields_if_it_can_think_and_else_flees(creature, side):
    table, foe = ambushed(creature, "fighter", peril="easy"), f"{creature}_1"
    harm(table, foe, table.read(f"{foe}.hp") - 1)
    assert titles(end_turn(table, "fighter", d20=1)) == ["Nerve", "The fight is won"]
    assert getattr(table.state.actors.get(foe), "side", None) == side
    assert table.read("fighter.experience") == 50


def test_a_failed_escape_takes_the_action_and_each_foe_close_by_makes_it_harder():
    table = ambushed("zombie", "fighter", peril="hard")
    end_turn(table, "fighter", d20=2)
    (check,) = rolls(table.do(Flee(who="fighter"), d20=8), "check")
    assert (check.total, check.against, table.read("fighter.fighting")) == (13, 14, 1)
    assert "already used their Action" in table.refusal(Flee(who="fighter"))


def test_the_fight_is_broken_off_once_every_hero_has_fled():
    table = ambushed("zombie", "rogue", "fighter")
    table.do(Flee(who="rogue"), d20=20)
    play(table)
    assert titles(table.do(Flee(who="fighter"), d20=20))[-1] == "The fight is broken off"
    assert (foes(table), table.state.story.defeat, table.read("rogue.experience")) == ({}, None, 0)


def test_a_hero_who_surrenders_is_taken_captive_no_worse_off():
    table = ambushed("bandit", "fighter")
    assert titles(table.do(Surrender(who="fighter"))) == ["The fight is lost"]
    assert (table.state.story.defeat, ways(table, "fighter")) == ("yielded", ["captured", "new_hero"])
    table.do(GoOn(who="fighter", way="captured"))
    assert (table.read("fighter.hp"), ways(table, "fighter")) == (28, [])


@pytest.mark.parametrize(("way", "hp", "hours"), [("captured", 7, 2), ("left_for_dead", 1, 2), ("rescued", 14, 8)])
def test_each_way_on_puts_the_whole_party_back_on_its_feet(way, hp, hours):
    table = ambushed("zombie", "rogue", "fighter")
    harm(table, "rogue", 24)
    harm(table, "fighter", 28)
    while table.state.conflicts:
        end_turn(table, table.state.conflicts[0].acting, d20=10)
    assert table.state.story.defeat == "fallen"
    table.do(GoOn(who="fighter", way=way))
    assert (table.read("fighter.hp"), table.read("rogue.hp"), table.state.clock // 3600) == (hp, 1, hours)
    assert not any(actor.conditions for actor in table.state.actors.values())


def test_a_new_hero_takes_up_the_story_with_the_dog_and_what_was_found():
    table = adventure("wizard", "win_dog", *TO_STAITHE, "wait_crab", "take_torch")
    harm(table, "wizard", 40)
    assert ways(table, "wizard") == ["new_hero"]
    table.do(GoOn(who="wizard", way="new_hero", hero="cleric"))
    assert (table.state.heirs, table.state.actors["mastiff_1"].follows) == ({"wizard": "cleric"}, "cleric")
    assert (table.read("cleric.carries.torch"), table.read("cleric.carries.spellbook")) == (1, 0)
    table.do(Choose(who="cleric", option="climb_steps"))
    assert table.state.story.scene == "green"


def test_a_hero_who_dies_in_a_fight_that_is_won_can_be_replaced():
    table = ambushed("orc", "fighter", "rogue", peril="easy")
    harm(table, "rogue", 48)
    assert ways(table, "rogue") == []
    harm(table, "orc_1", 15)
    assert (ways(table, "rogue"), ways(table, "fighter")) == (["new_hero"], [])
    table.do(GoOn(who="rogue", way="new_hero", hero="wizard"))
    assert table.situation.heroes() == ["fighter", "wizard"]


@pytest.mark.parametrize(
    ("scene", "way", "leads_to", "onward"),
    [
        ("staithe", "carried_in", "inn", "leave_inn"),
        ("staithe", "lie_still", "staithe", "climb_steps"),
        ("porch", "put_to_work", "nave", "ask_spades"),
        ("porch", "thrown_out", "street", "find_spade"),
    ],
)
def test_a_defeat_in_the_starter_adventure_leads_somewhere(scene, way, leads_to, onward):
    table = adventure("fighter", *FIGHTS[scene])
    knock_out(table, "fighter")
    table.do(GoOn(who="fighter", way=way))
    assert (table.state.story.scene, table.read("fighter.hp"), foes(table)["crab"]) == (leads_to, 14, 0)
    assert table.do(Choose(who="fighter", option=onward))


def test_the_crab_can_still_be_waited_out_after_running_from_it():
    table = adventure("rogue", *FIGHTS["staithe"])
    play(table, d20=1)
    table.do(Flee(who="rogue"), d20=20)
    for option in ("wait_crab", "climb_steps"):
        table.do(Choose(who="rogue", option=option))
    assert table.state.story.scene == "green"


class Bout:
    """Plays the heroes by seeded chance: mostly they heal the hurt and strike the weakest foe, but try everything."""

    def __init__(self, table, seed):
        self.world, self.state = table.world, table.state
        self.picker, self.dice = random.Random(seed), SecretDice(str(seed).encode())
        self.rulings = []
        self.rounds = 0

    @property
    def situation(self):
        return Situation(self.world, self.state)

    def attempt(self, command):
        result = rule(self.world, self.state, command, self.dice)
        if isinstance(result, Refusal):
            assert result.code not in ("bad_formula", "over_limit"), result.sentence
            return False
        self.keep(result)
        return True

    def keep(self, result):
        assert not [ruling.refusal for ruling in result.rulings if ruling.refusal]
        self.state = result.state
        self.rulings += result.rulings

    def fight(self):
        """To the end, which it returns."""
        while True:
            self.keep(play_on(self.world, self.state, self.dice))
            if self.state.pending:
                assert self.attempt(Answer(who=self.state.pending[0].who, option=self.picker.choice(["yes", "no"])))
            elif self.state.conflicts:
                self.rounds = max(self.rounds, self.state.conflicts[0].round)
                self.take_turn(self.state.conflicts[0].acting)
            else:
                return next(ruling.subject for ruling in reversed(self.rulings) if ruling.kind == "fight")

    def take_turn(self, who):
        for command in () if self.situation.sheet(who).is_down else self.ideas(who):
            done = self.attempt(command)
            if not self.state.conflicts or self.state.pending:
                return
            if done and "action" in self.state.conflicts[0].taken.get(who, ()):
                break
        assert self.attempt(EndTurn(who=who))

    def ideas(self, who):
        picker, situation = self.picker, self.situation
        sheet, enemies = situation.sheet(who), situation.enemies(who)
        weakest = min(map(situation.sheet, situation.heroes()), key=lambda hero: hero.read("hp"))
        if picker.random() < 0.1:
            yield Move(who=who, zone=picker.choice(self.state.conflicts[0].ground.zones).id)
        if sheet.read("hp") < 5 and picker.random() < 0.1:
            yield picker.choice([Flee(who=who), Surrender(who=who)])

        engaged, whim = engaged_with(situation, who), picker.random() < 0.15
        target = min(engaged or enemies, key=lambda foe: situation.sheet(foe).read("hp"))

        def appeal(name):
            ability = usable[name].ability
            kinds = {effect.kind for effect in ability.on_hit}
            if whim or name == self.world.system.weapons.unarmed:
                return picker.random()
            if "track" in kinds:
                return 4 if weakest.read("hp") < 8 else 0
            if ability.use.mode == "check" and ability.action == "bonus":
                return 3
            hindered = engaged and ability.use.mode == "attack" and not self.world.system.is_melee(ability)
            return picker.random() + ("damage" in kinds and not hindered)

        usable = grants(sheet)
        for name in sorted(usable, key=appeal, reverse=True):
            aimed = {"ally": [weakest.actor.id], "one": [target]}
            yield Use(who=who, ability=name, targets=aimed.get(usable[name].ability.aim, ()))


def random_fight(seed):
    picker = random.Random(seed)
    heroes, peril = picker.sample(HEROES, picker.randint(1, 4)), picker.choice(PERILS)
    bout = Bout(party(*heroes), seed)
    while not bout.attempt(ambush(heroes[0], peril, *picker.sample(list(classic().creature), picker.randint(1, 3)))):
        pass
    return bout, peril


def test_a_thousand_seeded_fights_all_end():
    endings, used, longest = Counter(), set(), 0
    for seed in range(1000):
        bout, peril = random_fight(seed)
        ending = bout.fight()
        endings[peril, ending] += 1
        used |= {ruling.subject for ruling in bout.rulings}
        longest = max(longest, bout.rounds)
        for who, actor in bout.state.actors.items():
            sheet = bout.situation.sheet(who)
            assert "dying" not in sheet.conditions, seed
            if actor.is_hero and sheet.stopped_by:
                has_way = ways_on(bout.situation, who)
                assert has_way or not isinstance(rule(bout.world, bout.state, Wait(who=who), bout.dice), Refusal), seed
    assert longest < MAX_ROUNDS / 2
    assert {ending for _, ending in endings} == {"won", "escaped", "lost"}
    won = [endings[peril, "won"] / sum(n for key, n in endings.items() if key[0] == peril) for peril in PERILS]
    assert won == sorted(won, reverse=True)
    assert won[1] > 0.85
    for hero in HEROES:
        abilities = (grant.ability for grant in grants(party(hero).situation.sheet(hero)).values())
        assert {each.id for each in abilities if each.use.mode != "passive" and not each.time} <= used


@pytest.mark.parametrize("hero", HEROES)
def test_the_crab_is_a_fair_fight_for_one_hero(hero):
    def ending(seed):
        bout = Bout(adventure(hero, *TO_STAITHE), seed)
        assert bout.attempt(Choose(who=hero, option="fight_crab"))
        return bout.fight()

    assert Counter(map(ending, range(20)))["won"] >= 15


@pytest.mark.parametrize("first", HEROES)
def test_random_choices_always_reach_an_ending(first):
    for seed in range(5):
        bout, hero = Bout(adventure(first), seed), first
        for _ in range(3000):
            situation = bout.situation
            if bout.state.story.ended:
                break
            if bout.state.conflicts:
                bout.fight()
            elif open_ways := ways_on(situation, hero):
                way, heir = bout.picker.choice(open_ways), bout.picker.choice([h for h in HEROES if h != hero])
                assert bout.attempt(GoOn(who=hero, way=way.id, hero=heir))
                hero = heir if way.new_hero else hero
            elif situation.sheet(hero).stopped_by:
                assert bout.attempt(Wait(who=hero))
            else:
                bout.attempt(Choose(who=hero, option=bout.picker.choice(open_options(situation, hero)).id))
        assert bout.state.story.ended
