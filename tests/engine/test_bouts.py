"""Many whole fights: that they end, and that they are about as hard as they say."""

import random
from collections import Counter

import pytest
from bouts import Bout, random_fight, tally, written_fight
from fighting import FIGHTS, HEROES, PERILS, foes, party

from rulebard.engine import Refusal, rule
from rulebard.engine.abilities.access import grants
from rulebard.engine.audit import audit
from rulebard.engine.commands import Choose, GoOn, Wait
from rulebard.engine.fights.ending import MAX_ROUNDS, ways_on
from rulebard.engine.story.options import open_options
from support import adventure, changed, classic


def test_a_thousand_seeded_fights_all_end():
    endings, used, longest = Counter(), set(), 0
    for seed in range(1000):
        picker = random.Random(-seed)
        peril = picker.choice(PERILS)
        bout = random_fight(picker.choices(HEROES, k=1 + seed % 5), peril, seed, whim=0.15)
        endings[peril, bout.fight()] += 1
        used |= {ruling.subject for ruling in bout.rulings}
        longest = max(longest, bout.rounds)
        for who, actor in bout.state.actors.items():
            sheet = bout.situation.sheet(who)
            assert "dying" not in sheet.conditions, seed
            if actor.is_hero and sheet.stopped_by:
                has_way = ways_on(bout.situation, who)
                assert has_way or not isinstance(rule(bout.world, bout.state, Wait(who=who), bout.dice), Refusal), seed
    assert longest < MAX_ROUNDS
    assert {ending for _, ending in endings} == {"won", "escaped", "lost"}
    won = [endings[peril, "won"] / sum(n for key, n in endings.items() if key[0] == peril) for peril in PERILS]
    assert won == sorted(won, reverse=True)
    assert won[1] > 0.85
    for hero in HEROES:
        abilities = (grant.ability for grant in grants(party(hero).situation.sheet(hero)).values())
        assert {each.id for each in abilities if each.use.mode != "passive" and not each.time} <= used


@pytest.mark.parametrize("hero", HEROES)
def test_a_lone_hero_usually_beats_the_crab(hero):
    assert tally((hero,), "staithe", 20)["won"] >= 0.75


@pytest.mark.parametrize("scene", FIGHTS)
def test_the_adventures_fights_grow_with_the_party(scene):
    kind = "zombie" if scene == "porch" else "giant_crab"
    assert foes(written_fight(HEROES[:1], scene, 0))[kind] == 1
    assert foes(written_fight(HEROES, scene, 0))[kind] > 2
    four = tally(HEROES, scene, 10)
    assert four["won"] >= 0.8
    assert four["hurt"] > 0


def test_a_backup_must_name_a_creature_and_a_peril():
    def misname(world):
        world["adventures"][0]["scenes"][0]["backup"] = {"creature": "crabb", "peril": "grim"}

    assert [problem.place[-1] for problem in audit(changed(classic(), misname))] == ["creature", "peril"]


@pytest.mark.parametrize("first", HEROES)
def test_random_choices_always_reach_an_ending(first):
    for seed in range(5):
        bout, hero = Bout(adventure(first), seed, whim=0.15), first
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
