"""Slash commands for Spirits and skill trees."""

import re
from collections.abc import Callable

from ...engine.growth import spirits
from ...engine.words.plain import listed
from ..actions import AdvanceAction, InvokeAction, RegrainAction, RespendAction, SheetAction, SpiritsAction
from ..storyteller.aiming import words
from ..storyteller.moment import Moment
from .errors import PlayError, tidy

Pick = Callable[[str, dict[str, str], str], tuple[str, str]]
HELP = {
    "/invoke SPIRIT, /spirit SPIRIT: WORDS": "put a Spirit at risk, by its number or a word of it; write one",
    "/advance NAME [from SPIRIT]": "spend Spirit on a stat or a skill",
    "/grain TREE GRAIN, /respend SKILL N, …": "for the host or the GM: change a tree's grain; spend its refund",
}
COMMANDS = tuple(re.findall(r"/\w+", " ".join(HELP)))


def read_tree_command(moment: Moment, name: str, text: str, pick: Pick) -> SheetAction:
    system = moment.situation.system
    skills = {skill: system.check[skill].name for skill in system.forest.root}
    if name == "/invoke":
        return InvokeAction(spirit=_spirit(moment, text))
    if name == "/spirit":
        which, _, written = text.partition(":")
        if not written.strip():
            raise _invalid("Say which, and its words, as in /spirit 1: I leave nobody behind.")
        return SpiritsAction(words={_spirit(moment, which): tidy(written, "Spirit", 120)})
    if name == "/advance":
        subject, tail = pick(text, {**{each.id: each.name for each in system.stats}, **skills}, "stat or skill")
        return AdvanceAction(subject=subject, spirit=_spirit(moment, tail.removeprefix("from")) if tail else None)
    if system.trees is None:
        raise _invalid("This world has no skill trees.")
    if name == "/grain":
        tree, tail = pick(text, {tree: skills[tree] for tree in system.forest.skills}, "skill tree")
        return RegrainAction(
            grains={tree: pick(tail, {each.id: each.name for each in system.trees.grains}, "grain")[0]}
        )
    ranks = dict(pick(part, skills, "skill") for part in text.split(","))
    if not all(re.fullmatch(r"[0-9]{1,3}", rank) for rank in ranks.values()):
        raise _invalid("Give each skill a rank, as in /respend thrust 4, parry 3.")
    return RespendAction(tree=system.forest.root[next(iter(ranks))], ranks={key: int(n) for key, n in ranks.items()})


def _spirit(moment: Moment, text: str) -> str:
    system, said = moment.situation.system, set(words(text))
    if system.spirits is None:
        raise _invalid("Heroes have no Spirits in this world.")
    called = {track: spirits.called(moment.situation, moment.hero, track) for track in system.spirits.tracks}
    meant = [
        track
        for number, (track, name) in enumerate(called.items(), 1)
        if said and (said == {str(number)} or said <= {*words(name), *words(system.track[track].name)})
    ]
    if len(meant) != 1:
        options = listed([f"{number} ({name})" for number, name in enumerate(called.values(), 1)], "or")
        raise _invalid(f"Say which {system.spirits.name}: {options}.")
    return meant[0]


def _invalid(message: str) -> PlayError:
    return PlayError("invalid", "bad_command", message)
