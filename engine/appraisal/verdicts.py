"""An appraisal's findings, as sentences."""

from collections.abc import Sequence

from ..rules.system import System
from ..words.plain import ordinal
from .bar import Standing
from .scales import ALWAYS, Casting, Setting
from .worth import NUMBER

_ROLE_WORDS = {
    "aim": "bonus to hit", "force": "added damage", "standing": "change to a roll's terms", "pace": "speed",
    "slots": "refilling of slots", "renewal": "refilling of uses", "actions": "further actions",
    "revival": "raising of the dead", "lingering": "lasting effect", "boon": "bonus",
}  # fmt: skip


def role_words(system: System, role: str) -> str:
    bare = role.removeprefix(ALWAYS)
    name = bare.removeprefix(NUMBER)
    if name != bare:
        return f"change to {(system.number.get(name) or system.track[name]).name}"
    return _ROLE_WORDS.get(bare, bare)


def setting_words(casting: Casting) -> str:
    level, slot = casting.setting
    return ", ".join((f"from a {ordinal(slot)}-level slot" if slot else f"for a hero of level {level}", *_how(casting)))


def _how(casting: Casting) -> list[str]:
    size = [f"at the size {casting.size.name}"] if casting.size else []
    return size + [f"at rank {casting.rank}"] * (casting.rank > 1)


def comparison(standing: Standing, first: Setting) -> str:
    """“about 2.4 times Burning Hands”. It says where, unless that is the `first` setting."""
    casting, rival, draft = standing.casting, standing.rival, standing.casting.ability
    times = f"{standing.times:.1f}" if standing.times < 10 else f"{standing.times:,.0f}"
    what = rival.name if rival else "the most that its level and price allow"
    if rival and not casting.setting.slot and (rival.cost, rival.uses) != (draft.cost, draft.uses):
        what += " for its price"
    where = _how(casting) if casting.setting == first else [setting_words(casting)]
    return ", ".join((f"about {times} times {what}" if standing.times >= 0.05 else f"far short of {what}", *where))


def would_fit(fixes: Sequence[str]) -> str:
    return f"{', or '.join(fixes)}{',' * (len(fixes) > 1)} would fit"


def cannot_weigh(what: str) -> str:
    return f"Code cannot weigh {what}{'' if what.endswith('.”') else '.'}"
