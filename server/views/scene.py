"""Where the party is, who is there, and what there is to do."""

from ...engine.effects.scenes import describe
from ...engine.goods.trade import wares
from ...engine.record import Record
from ...engine.sheet.situation import Situation
from ...engine.words.plain import time_of_day
from .conflict_options import invocations, openings
from .conflicts import ConflictView, view_conflicts
from .option import OptionView
from .options import foes_of, view_options
from .people import ClockView, FightView, PersonView, view_fight, view_person


class SceneView(Record):
    id: str | None
    title: str
    text: tuple[str, ...]
    time: str
    safe: bool
    ended: bool
    defeated: bool  # the party has lost a fight, and has yet to take a way on
    people: tuple[PersonView, ...]
    clocks: tuple[ClockView, ...]
    fight: FightView | None
    options: tuple[OptionView, ...]
    conflicts: tuple[ConflictView, ...] = ()  # where fights run on a pool
    openings: tuple[OptionView, ...] = ()  # further conflicts that the hero could start, or turn theirs into
    invocations: tuple[OptionView, ...] = ()
    foes: tuple[str, ...] = ()  # whom the hero is up against, the nearest first
    has_market: bool = False
    notes: str = ""  # for the storyteller and the GM alone


def view_scene(situation: Situation, who: str | None, *, secrets: bool = False) -> SceneView:
    """As `who` finds it. One who only watches has no options."""
    state, scene = situation.state, situation.scene
    story, reader = state.story, who or next(name for name, actor in state.actors.items() if actor.is_hero)
    fight = situation.fight_of(reader) or next(iter(state.conflicts), None)
    clocks = (
        ClockView(id=clock.id, name=clock.name, value=value, size=clock.size, danger=clock.danger)
        for clock in situation.clocks()
        if (value := story.clocks.get(clock.id, 0)) or secrets or (scene and clock in scene.clocks)
    )
    conflicts = view_conflicts(situation, who)
    foes = tuple(foes_of(situation, who)) if who else ()
    further = openings(situation, who, list(foes)) if who and situation.system.fights.pool else ()
    return SceneView(
        id=story.scene,
        title=story.title,
        text=tuple(describe(scene, situation.sheet(reader), again=False)) if scene else (),
        time=time_of_day(state.clock),
        safe=story.safe,
        ended=story.ended,
        defeated=story.defeat is not None,
        people=tuple(view_person(situation, other, secrets=secrets) for other in situation.present() if other != who),
        clocks=tuple(clocks),
        fight=fight and view_fight(situation, fight, who, secrets=secrets),
        options=tuple(view_options(situation, who, conflicts)) if who else (),
        conflicts=conflicts,
        openings=tuple(option for option in further if option.kind == "contend"),
        invocations=tuple(invocations(situation, who)) if who and conflicts else (),
        foes=foes,
        has_market=bool(wares(situation)),
        notes=scene.notes if scene and secrets else "",
    )
