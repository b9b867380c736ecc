"""How often the built-in judge reads a SwordWeave line rightly: as a working with these words, or as no working."""

import json
import sys
from collections import Counter
from pathlib import Path

from rulebard.engine import State, World, build_actor
from rulebard.engine.rules.cast import Character
from rulebard.engine.sheet.situation import Situation
from rulebard.engine.state import Fight
from rulebard.server.actions import Read, UseAction
from rulebard.server.library import load_world
from rulebard.server.storyteller.builtin.encoder import Encoder
from rulebard.server.storyteller.builtin.judge import BuiltInJudge
from rulebard.server.storyteller.moment import Moment
from rulebard.server.views.terms import ability_of

ROOT = Path(__file__).parents[2]
FOES = {"watcher": ("Canal Watcher", "canal_watcher"), "brace": ("Gate Brace", "gate_brace")}


def moment_of(world: World, *, fight: bool) -> Moment:
    actors = {
        who: build_actor(world, who, who.title(), "party", world.hero[hero])
        for who, hero in (("mira", "mira"), ("tam", "torren"))
    }
    for who, (name, creature) in FOES.items() if fight else ():
        actors[who] = build_actor(world, who, name, "foe", Character(creature=creature))
    state = State(actors=actors)
    if fight:
        ground = world.system.fights.ground
        assert ground is not None
        places = {who: ground.foes if who in FOES else ground.party for who in actors}
        state = state.but(conflicts=(Fight(order=tuple(actors), rhythm="phases", ground=ground, places=places),))
    return Moment(Situation(world, state), "mira")


def verdict(case: dict, moment: Moment, read: Read) -> tuple[str, str]:
    """“asked” is a question with the right reading among its likely answers."""

    def is_right(actions: tuple) -> bool:
        use = next((each for each in actions if isinstance(each, UseAction)), None)
        ability = use and ability_of(moment.sheet, use)
        if "words" not in case and "ability" not in case:
            return use is None or (use.ability is not None and not (ability and ability.words))
        if use is None or ability is None or use.ability != case.get("ability"):
            return False
        has_its_words = all(ability.words[aspect] in words for aspect, words in case.get("words", {}).items())
        return has_its_words and {*use.targets} == {*case.get("targets", use.targets)}

    if read.asking is not None:
        is_offered = any(is_right(choice.actions) for choice in read.asking.likely)
        return "asked" if is_offered else "wrong", " | ".join(choice.label for choice in read.asking.likely)
    return "right" if is_right(read.actions) else "wrong", " ".join(
        each.model_dump_json(exclude_defaults=True) for each in read.actions
    )


if __name__ == "__main__":
    world, judge, tally = load_world(ROOT / "worlds/swordweave"), BuiltInJudge(Encoder()), Counter()
    moments = {fight: moment_of(world, fight=fight) for fight in (False, True)}
    for case in map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()):
        moment = moments[case["fight"]]
        outcome, read = verdict(case, moment, judge.read(moment, case["text"]))
        tally["workings" if "words" in case else "other lines", outcome] += 1
        if outcome != "right":
            print(f"{outcome}: {case['text']}: {read}")
    for (kind, outcome), count in sorted(tally.items()):
        print(f"{kind}: {count} {outcome}")
