"""Skill trees and Spirits, as the sheet, the creator and the growth page show them."""

from collections.abc import Mapping

from ...engine.abilities.invoking import why_no_spirit
from ...engine.checks.roll import closed_to
from ...engine.growth import gates, skills, spirits
from ...engine.record import Record
from ...engine.rules.system import System
from ...engine.rules.trees import Grain
from ...engine.rulings import Refused
from ...engine.sheet.grains import in_play
from ...engine.sheet.situation import Situation
from ...engine.words.plain import capital


class SpiritView(Record):
    id: str
    name: str
    words: str  # empty until they are written
    points: int
    most: int | None
    shared: bool


class SpiritsView(Record):
    name: str  # what the world calls one
    each: tuple[SpiritView, ...]
    can_invoke: bool
    to_earn: int  # points, before they next rest


class RankView(Record):
    """A stat or a skill, with its next advance."""

    id: str
    name: str
    description: str = ""
    bought: int  # 0 for a skill that only defaults
    now: str
    then: str = ""
    cost: str = ""
    closed: str | None = None


class TreeView(Record):
    id: str
    name: str
    grain: Grain
    grains: Mapping[str, str]  # that it can be played at
    closed: str | None = None
    refund: int | None = None  # the points that can still be spent another way
    skills: tuple[RankView, ...] = ()


def stat_text(system: System, value: int) -> str:
    """“d8”, where a stat is the size of a die."""
    roll = system.rolls[0]
    return f"d{value}" if roll.method == "count" and roll.sides.text == "@stat" else str(value)


def view_spirits(situation: Situation, who: str) -> SpiritsView | None:
    sheet, rules = situation.sheet(who), situation.system.spirits
    if rules is None or not sheet.actor.is_hero:
        return None
    each = (
        SpiritView(
            id=track,
            name=sheet.system.track[track].name,
            words=spirits.words_of(situation, who, track),
            points=sheet.actor.tracks.get(track, 0),
            most=sheet.maximum(track),
            shared=track == rules.shared,
        )
        for track in rules.tracks
    )
    to_earn = max(rules.earns - sheet.actor.risked, 0)
    return SpiritsView(name=rules.name, each=tuple(each), can_invoke=not why_no_spirit(sheet), to_earn=to_earn)


def view_grains(system: System, grains: Mapping[str, str]) -> tuple[TreeView, ...]:
    """The trees, with nobody's ranks."""
    return tuple(
        TreeView(
            id=tree,
            name=system.check[tree].name,
            grain=skills.grain_for(system, grains, tree),
            grains={each.id: each.name for each in system.trees.grains[: system.forest.deepest(tree) + 1]},
        )
        for tree in system.forest.skills
        if system.trees
    )


def view_trees(situation: Situation, who: str) -> tuple[TreeView, ...]:
    sheet, system, grains = gates.bare(situation.sheet(who)), situation.system, situation.state.grains
    return tuple(
        tree.but(
            closed=closed_to(sheet, system.check[tree.id]),
            refund=sheet.actor.refunds.get(tree.id),
            skills=tuple(_view_rank(situation, who, each.id) for each in in_play(system, grains, tree.id)),
        )
        for tree in view_grains(system, grains)
    )


def view_stat_advances(situation: Situation, who: str) -> tuple[RankView, ...]:
    return tuple(_view_rank(situation, who, stat) for stat in situation.system.stat if situation.system.spirits)


def _view_rank(situation: Situation, who: str, subject: str) -> RankView:
    sheet, system = situation.sheet(who), situation.system
    check = system.check.get(subject)

    def text(value: int) -> str:
        return str(value) if check else stat_text(system, value)

    view = RankView(
        id=subject,
        name=(check or system.stat[subject]).name,
        description=check.description or check.when if check else "",
        bought=sheet.actor.stats.get(subject, 0),
        now=text(sheet.base(subject)),
    )
    try:
        step = skills.step_for(situation, who, subject)
        coin = f"starting point{'s' * (step.cost != 1)}" if step.spare else spirits.rules_for(system).name
        view = view.but(then=text(step.then), cost=f"{step.cost} {coin}")
        if step.spare is None:
            spirits.check_can_pay(situation, who, step.cost, view.name)
    except Refused as refused:
        return view.but(closed=capital(str(refused)))
    return view
