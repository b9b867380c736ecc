"""The checks that any edit gets, for one new ability."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from ..audit import Problem, audit_additions, explain, spell_out
from ..rules.ability import Ability
from ..rules.world import World


def check_draft(world: World, data: Any, beside: Sequence[Ability] = ()) -> Ability | list[str]:
    """`data` is its JSON, parsed. An id that the world already uses is a problem: a draft replaces nothing.

    It may name those `beside` it, which are not in the world yet.
    """
    try:
        ability = Ability.model_validate(data)
    except ValidationError as error:
        return [_sentence(data, problem) for problem in explain(error)]
    lent = (action.id for condition in world.conditions for action in condition.actions)
    if ability.id in world.ability or ability.id in world.item or ability.id in lent:
        return [f"id: “{ability.id}” is already taken in this world, so give it another"]
    found = audit_additions(world.with_abilities((*beside, ability)), (ability,), {})
    return [_sentence(data, Problem(problem.place[2:], problem.cause)) for problem in found] or ability


def _sentence(data: Any, problem: Problem) -> str:
    return ": ".join(filter(None, (spell_out(data, problem.place), problem.cause)))
