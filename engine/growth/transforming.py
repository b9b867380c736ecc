"""Lasting changes to someone's stats or people."""

from collections.abc import Mapping

from ..referee import Referee
from ..rules.cast import People
from ..rulings import Told
from ..state import Raise
from ..words.formulas import label
from ..words.plain import article, sentence
from . import gates
from .learning import give, growing


def transform(referee: Referee, who: str, changes: Mapping[str, int], people: str | None, cause: str) -> None:
    if referee.sheet(who).is_gone:
        return
    with growing(referee, who):
        if people not in (None, referee.state.actors[who].people):
            _become(referee, who, referee.world.people[people or ""])
        _shift(referee, who, changes, cause)


def _shift(referee: Referee, who: str, changes: Mapping[str, int], cause: str) -> None:
    for stat, amount in changes.items():
        sheet = gates.bare(referee.sheet(who))
        actor, name, before = sheet.actor, label(sheet.world, stat), sheet.base(stat)
        if amount > 0 and sheet.is_fixed(stat):
            referee.note(Told(voice="note", text=f"{name} is fixed, and never goes up."))
        elif amount:
            raises = (*actor.raises, Raise(subject=stat, amount=amount, source=cause))
            referee.change_actor(who, stats={**actor.stats, stat: before + amount}, raises=raises)
            referee.note(Told(voice="note", text=f"{actor.name}: {name} {before} → {before + amount}."))


def _become(referee: Referee, who: str, new: People) -> None:
    """They lose what the old people gave, and what the new one rules out. A class that it rules out stops it."""
    sheet, old = gates.bare(referee.sheet(who)), referee.world.people.get(referee.state.actors[who].people or "")
    actor, inborn = sheet.actor, {name for names in (old.features.values() if old else ()) for name in names}
    knows = {name: rank for name, rank in actor.knows.items() if name not in inborn}
    while clashes := gates.new_clashes(sheet, sheet.but(people=new.id, knows=knows)):
        (closed, _), why = next(iter(clashes.items()))
        if closed not in knows:
            referee.note(Told(voice="note", text=f"The change does not take. {sentence(why)}"))
            return
        del knows[closed]
    referee.change_actor(who, people=new.id, knows=knows)
    referee.note(Told(voice="note", text=f"{actor.name} is now {article(new.name)}."))
    for lost in (name for name in actor.knows if name not in knows):
        referee.note(Told(voice="note", text=f"{actor.name} loses {referee.world.ability[lost].name}."))
    before: Mapping[str, int] = old.stats if old else {}
    _shift(referee, who, {s: new.stats.get(s, 0) - before.get(s, 0) for s in {**before, **new.stats}}, new.name)
    give(referee, who, (name for level, names in new.features.items() if level <= actor.level for name in names))
