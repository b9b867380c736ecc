"""Holding a draft against the library."""

from collections.abc import Sequence

from ..commands import Use
from ..odds import use_odds
from ..rules.ability import Ability
from ..rules.cast import Character
from ..rules.effects import flatten
from ..rules.world import World
from ..sheet.build import build_actor
from ..sheet.situation import Situation
from ..state import State
from .likeness import peers
from .report import Appraisal, Weighed


def appraise(world: World, ability: Ability, beside: Sequence[Ability] = ()) -> Appraisal:
    whole = world.with_abilities((*beside, ability))
    hero = build_actor(whole, "hero", "Hero", "party", world.heroes[0] if world.heroes else Character())
    situation = Situation(whole, State(actors={"hero": hero}))

    def weigh(each: Ability) -> Weighed:
        odds = (
            None if each.use.mode == "passive" else use_odds(situation, Use(who="hero", ability=each.id, waived=True))
        )
        spread = odds and (odds.damage or odds.healing)
        measure = ("damage" if odds.damage else "healing") if odds and spread else None
        worth = spread.mean if spread else 0
        return Weighed(id=each.id, name=each.name, level=each.level, worth=worth, measure=measure, spread=spread)

    draft, others = weigh(ability), tuple(map(weigh, peers(world, ability.level, ability.kind, ability)))
    best = max(others, key=lambda each: each.worth, default=draft)
    times = draft.worth / best.worth if best.worth else 1
    verdict = f"About {times:.1f} times {best.name}."
    problems = (verdict,) if times > 1.5 else ()
    shown = (effect for effect in flatten(ability.on_hit) if effect.kind == "show")
    unweighed = tuple(f"Code cannot weigh “{effect.text}”" for effect in shown)
    return Appraisal(
        id=ability.id,
        accepted=not (problems or unweighed),
        problems=problems,
        unweighed=unweighed,
        verdict=verdict,
        draft=draft,
        peers=others,
    )
