"""Whole fights, played through declarations as the server plays them. Run it to print how often the heroes win."""

import random
from collections import Counter

from fighting import FIGHTS, HEROES, PERILS, ambush

from rulebard.engine import Refusal, SecretDice, rule
from rulebard.engine.abilities.access import grants
from rulebard.engine.commands import Choose, EndTurn, Flee, Move, Surrender, Use
from rulebard.engine.field.ground import engaged_with
from rulebard.engine.field.party import Member, with_party
from rulebard.server.play.counsel import bouts
from support import Table, adventure, classic

FAULTS = ("bad_formula", "over_limit", "no_such_actor")


class Bout(bouts.Bout):
    """Heroes heal the fallen and strike the weakest foe. A `whim` is the chance that one tries anything at all."""

    def __init__(self, table, seed, whim=0.0):
        super().__init__(table.world, table.state, SecretDice(str(seed).encode()))
        self.picker, self.whim = random.Random(seed), whim
        self.dropped = False  # whether any hero fell

    def attempt(self, command):
        result = rule(self.world, self.state, command, self.dice)
        if isinstance(result, Refusal):
            assert result.code not in FAULTS, result.sentence
            return False
        self.keep(result)
        return True

    def keep(self, result):
        for ruling in result.rulings:
            # A hero may ask for what cannot be. Code's own turns and answers never do.
            if ruling.refusal:
                assert ruling.refusal.code not in FAULTS, ruling
                assert ruling.subject not in ("proceed", "answer"), ruling
            self.dropped |= ruling.subject == "struck_down"
        super().keep(result)

    def answer(self, asked):
        is_a_whim = self.picker.random() < 2 * self.whim
        return self.picker.choice(list(asked.options)) if is_a_whim else super().answer(asked)

    def fight(self):
        ending = super().fight()
        assert ending and not self.state.declared
        return ending

    def step(self, fight):
        if self.picker.random() < 2 * self.whim:
            self.declare_a_round(fight)
        else:
            super().step(fight)
            assert [(now.acting, now.round) for now in self.state.conflicts] != [(fight.acting, fight.round)]

    def declare_a_round(self, fight):
        """Everyone says what they will do before anyone does it."""
        heroes = [who for who in self.situation.fighters(fight) if self.state.actors[who].is_hero]
        self.play(*(bouts.declared(who, next(self.ideas(who), EndTurn(who=who)), whole_turn=True) for who in heroes))

    def ideas(self, who):
        picker, situation = self.picker, self.situation
        sheet, enemies = situation.sheet(who), situation.enemies(who)
        if sheet.is_down:
            return
        if picker.random() < self.whim:
            yield Move(who=who, zone=picker.choice(self.state.conflicts[0].ground.zones).id)
        if sheet.read("hp") < 5 and picker.random() < self.whim:
            yield picker.choice([Flee(who=who), Surrender(who=who)])
        weakest = min(map(situation.sheet, situation.heroes()), key=lambda hero: hero.read("hp"))
        engaged, usable = engaged_with(situation, who), grants(sheet)
        target = min(engaged or enemies, key=lambda foe: situation.sheet(foe).read("hp"))
        if picker.random() < self.whim:
            names = picker.sample(list(usable), len(usable))
        else:
            wanted = {
                "second_wind": 2 * sheet.read("hp") < sheet.read("max.hp"),
                "healing_word": weakest.read("hp") < 6,
                "potion_of_healing": weakest.read("hp") == 0,
                "cunning_hide": True,
                "burning_hands": len(engaged) > 1,
                "scorching_ray": not engaged and situation.sheet(target).read("hp") > 10,
                "magic_missile": situation.sheet(target).read("hp") > 4,
                "guiding_bolt": not engaged and situation.sheet(target).read("hp") > 8,
                "fire_bolt": not engaged,
                "sacred_flame": not engaged,
                "shortbow": not engaged,
                **dict.fromkeys(("longsword", "rapier", "mace", "dagger", "crossbow_light"), True),
            }
            names = [name for name in wanted if wanted[name] and name in usable]
        for name in names:
            aimed = {"ally": [weakest.actor.id], "one": [target]}
            yield Use(who=who, ability=name, targets=aimed.get(usable[name].ability.aim, ()))


def random_fight(heroes, peril, seed, whim=0.0):
    """Against one to three kinds of creature, drawn again until the peril has room for one."""
    table = Table(classic(), **{f"{hero}_{n}": hero for n, hero in enumerate(heroes)})
    bout, kinds = Bout(table, seed, whim), list(classic().creature)
    while not bout.attempt(ambush(f"{heroes[0]}_0", peril, *bout.picker.sample(kinds, bout.picker.randint(1, 3)))):
        pass
    return bout


def written_fight(heroes, scene, seed):
    *path, start = FIGHTS[scene]
    table = adventure(heroes[0], *path)
    table.state = with_party(table.world, table.state, [Member(hero, hero, hero) for hero in heroes])
    bout = Bout(table, seed)
    assert bout.attempt(Choose(who=heroes[0], option=start))
    return bout


def tally(heroes, fight, count):
    """Shares: of fights won, of those in which a hero fell, and of the party's hit points lost."""
    sums = Counter()
    for seed in range(count):
        bout = (written_fight if fight in FIGHTS else random_fight)(heroes, fight, seed)
        sums["won"] += bout.fight() == "won"
        sheets = [bout.situation.sheet(who) for who, actor in bout.state.actors.items() if actor.is_hero]
        sums["hurt"] += 1 - sum(each.read("hp") for each in sheets) / sum(each.read("max.hp") for each in sheets)
        sums["fell"] += bout.dropped
    return {key: total / count for key, total in sums.items()}


if __name__ == "__main__":
    print("| Fight |", *(f"{hero.title()} |" for hero in HEROES), "All four | One of four falls | Hit points lost |")
    print("|---" * 8 + "|")
    for fight in (*FIGHTS, *PERILS):
        four = tally(HEROES, fight, 100)
        shares = (*(tally((hero,), fight, 100)["won"] for hero in HEROES), four["won"], four["fell"], four["hurt"])
        print(f"| `{fight}` | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)
