"""Shipped worlds with one thing changed. Each is a problem with its cause, or else it plays. See `scripts/fuzz`."""

import json
import random
import signal
import sys
import traceback
from collections import Counter, defaultdict

from rulebard.engine import Plan, Refusal, SecretDice, build_actor, commands, rule
from rulebard.engine.sheet.situation import Situation
from rulebard.server.play import PlayError
from rulebard.server.play.tables import _begin
from rulebard.server.studio.documents import at, with_value
from rulebard.server.studio.editions import Edition, Flawed
from rulebard.server.views import view_desk, view_ruling, view_scene, view_sheet
from rulebard.server.views.creator import view_creator
from rulebard.server.views.growth import view_growth
from rulebard.server.views.pack import view_pack
from support import ROOT, shipped

HANG_SECONDS = 5
PROSE = {"name", "text", "when", "description", "summary"}
NUMBERS = (0, -1, 1, 2, 99, 10**6, 10**30, 0.5)
FORMULAS = ("1/0", "1/(@level-@level)", "0-5", "0", "999999999", "999999999*9", "1/3", "1d6", "@target.level", "@slot")


def is_formula(value):
    return isinstance(value, str) and ("@" in value or value[:1].isdigit())


def places(value, place=()):
    yield place
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*place, key))


class Mutants:
    """Each kind of place is as likely as any other, so that one arena counts for as much as 300 spells."""

    def __init__(self, name, seed, within=""):
        self.edition, self.random = Edition.of(shipped(name)), random.Random(f"{name} {seed} {within}")
        kinds = defaultdict(list)
        for place in places(self.edition.document):
            if place and place[-1] not in PROSE:
                kinds[".".join(key for key in place if isinstance(key, str))].append(place)
        self.kinds = [each for kind, each in kinds.items() if within in kind]
        self.formulas = [each for each in self.kinds if any(is_formula(at(self.edition.document, p)) for p in each)]

    def next(self):
        pick, document = self.random.choice, self.edition.document
        kind = pick(pick([self.kinds, self.formulas or self.kinds]))
        place = pick(kind)
        old, others = at(document, place), [None, at(document, pick(kind)), at(document, pick(pick(self.kinds)))]
        match old:
            case bool():
                alike = [not old]
            case int() | float():
                alike = NUMBERS
            case str():
                alike = FORMULAS if is_formula(old) else ["", "nothing", None]
            case list():
                alike = [[], old * 2, old[:1], old[::-1]]
            case _:
                alike = [{}, None]
        return place, pick(alike if self.random.random() < 0.7 else others)

    def check(self, place, value):
        try:
            edition = Edition(with_value(self.edition.document, place, value), self.edition)
            if edition.flaws:
                raise Flawed("unsound", edition.flaws)
        except Flawed as flawed:
            assert flawed.flaws and all(flaw.cause and flaw.where for flaw in flawed.flaws), flawed.flaws
            return "problem"
        play(edition.world, place, self.random.choice)
        return "played"


def play(world, place, pick):
    """With the hero, and the ability, that the change is likeliest to touch."""
    changed = getattr(world, place[0], ()) if len(place) > 2 and isinstance(place[1], int) else ()
    entry = getattr(changed[place[1]], "id", None) if changed else None
    heroes = [hero for hero in world.heroes if entry == hero.id or entry in hero.knows] or world.heroes
    view_creator(world, Plan())
    if not heroes:
        return
    hero, dice = pick(heroes), SecretDice(b"mutants")
    actor = build_actor(world, hero.id, hero.name, "party", hero)
    try:
        state = _begin(world, actor, next(iter(world.adventure), None), dice, {}).state
    except PlayError as refused:
        assert str(refused)
        return
    situation = Situation(world, state)
    for view in (view_sheet, view_scene, view_growth, view_pack):
        view(situation, hero.id)
    view_desk(situation)
    if hero.knows:
        ability = entry if entry in hero.knows else pick(hero.knows)
        ruled = rule(world, state, commands.Use(who=hero.id, ability=ability), dice)
        for ruling in () if isinstance(ruled, Refusal) else ruled.rulings:
            view_ruling(ruling, None)


def main(seed=1, tries=200):
    def hang(*_):
        raise TimeoutError(f"it took over {HANG_SECONDS} s")

    signal.signal(signal.SIGVTALRM, hang)
    outcomes = Counter()
    for file in sorted(ROOT.glob("worlds/*/world.json")):
        mutants = Mutants(file.parent.name, seed)
        for _ in range(tries // 10 if file.parent.name == "classic-d20" else tries):  # its audit is the slowest by far
            place, value = mutants.next()
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            try:
                outcomes[mutants.check(place, value)] += 1
            except Exception as error:
                outcomes["fault"] += 1
                trail = " > ".join(f"{each.name}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__))
                print(f"{file.parent.name} {place} = {json.dumps(value)[:80]}\n  {error!r:.200}\n  {trail:.600}")
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        print(f"After {file.parent.name}:", dict(outcomes), flush=True)
    return outcomes["fault"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
