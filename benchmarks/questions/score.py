"""How often the built-in table-talk GM picks the right look-up, and the right rule where one is named."""

import json
import sys
from pathlib import Path

from rulebard.engine import State, build_actor
from rulebard.engine.sheet.situation import Situation
from rulebard.server.library import load_world
from rulebard.server.storyteller.builtin.encoder import Encoder
from rulebard.server.storyteller.counsel.naming import Naming
from rulebard.server.storyteller.counsel.queries import looks_of
from rulebard.server.storyteller.counsel.router import route
from rulebard.server.views.rulebook import rulebook

ROOT = Path(__file__).parents[2]


def misses(cases: list[dict], encoder: Encoder) -> list[str]:
    world = load_world(ROOT / "worlds/classic-d20")
    hero = build_actor(world, "wizard", "Maren", "party", world.hero["wizard"])
    situation, wrong = Situation(world, State(actors={hero.id: hero})), []
    namings = [Naming(rulebook(situation, hero.id, secrets=gm), encoder) for gm in (False, True)]
    for case in cases:
        naming = namings[case.get("gm", False)]
        looks = route(encoder, naming, case["text"], looks_of(gm=case.get("gm", False)), None)
        look, named = next(iter(looks), ""), [rule.id for rule in naming.meant(case["text"])[:1]]
        if look not in case["look"].split(" ") or ("rule" in case and named != [case["rule"]]):
            wrong.append(f"{case['text']}: {look or 'nothing'} {named}")
    return wrong


if __name__ == "__main__":
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    wrong = misses(cases, Encoder())
    print(*wrong, f"{len(cases) - len(wrong)} of {len(cases)} right", sep="\n")
