"""What a working asks of its user and of its targets, and the exceptions that a table can agree."""

from collections.abc import Sequence

from ..commands import GiveLeave
from ..referee import Referee
from ..rules.ability import Ability
from ..rulings import Refused, Told
from ..sheet.access import Lack, lack_words, lacks
from ..sheet.make_up import Given
from ..sheet.sheet import Sheet
from ..state import Leave
from ..words.plain import listed, mid_sentence

NO_ACCESS = "no_access"
_SCOPES = {"once": "for one working", "scene": "until the scene ends"}


def check_access(sheet: Sheet, ability: Ability) -> None:
    """A working needs access to its words. Anything else needs each of its ingredients."""
    if missing := lacks(sheet, ability.words):
        raise Refused(NO_ACCESS, _why(sheet, missing))
    gone = [] if ability.words else sheet.world.ingredients(ability)
    if gone := [each.name for each in gone if each.id not in sheet.actor.knows and each.id not in sheet.lent]:
        raise Refused(NO_ACCESS, f"{ability.name} needs {listed(gone)}, which {sheet.actor.name} does not have")


def _why(sheet: Sheet, missing: Sequence[Lack]) -> str:
    unowned = list(dict.fromkeys(lack_words(sheet.world, lack) for lack in missing if lack.revoked_by is None))
    parts = [f"that needs {listed(unowned)}, which {sheet.actor.name} does not have"] if unowned else []
    closed = (lack for lack in missing if lack.revoked_by)
    return "; ".join(
        (*parts, *(f"{lack.revoked_by} keeps {sheet.actor.name} from {lack.word.name}" for lack in closed))
    )


def check_targets(referee: Referee, who: str, ability: Ability, targets: Sequence[str], given: Given) -> None:
    sheet, weaving = referee.sheet(who), referee.system.powers.weaving
    for target in map(referee.sheet, targets) if weaving and ability.words else ():
        assert weaving is not None
        name = mid_sentence(target.actor.name)
        if target is not sheet and not sheet.holds(weaving.locates, given, target):
            raise Refused("not_located", f"{sheet.actor.name} cannot locate {name} by any sense")
        for _, word in weaving.chosen(ability.words):
            if not sheet.holds(word.needs, given, target):
                raise Refused(
                    "out_of_scope", f"{word.name} does not reach {name}{f': {word.unmet}' * bool(word.unmet)}"
                )


def note_words(referee: Referee, who: str, ability: Ability) -> None:
    """Records them, and any exception that they rest on. One that was for a single working is used up."""
    sheet, weaving = referee.sheet(who), referee.system.powers.weaving
    if weaving is None or not ability.words:
        return
    chosen = weaving.chosen(ability.words)
    referee.note(Told(voice="note", text=" · ".join(f"{aspect.name}: {word.name}" for aspect, word in chosen)))
    missing, needed = lacks(sheet, ability.words, by_leave=False), list[Leave]()
    for lack in missing:
        leaves = (each for each in sheet.actor.leaves if each.words.get(lack.aspect.id) == lack.word.id)
        if leave := min(leaves, key=lambda each: each.scope == "once", default=None):
            needed.append(leave)
            referee.note(Told(voice="note", text=f"{lack.word.name} is by the {weaving.exception}."))
    if needed:
        referee.change_actor(who, leaves=tuple(e for e in sheet.actor.leaves if e.scope != "once" or e not in needed))


def give_leave(referee: Referee, command: GiveLeave) -> None:
    sheet, weaving = referee.sheet(command.who), referee.system.powers.weaving
    if weaving is None:
        raise Refused("no_workings", "nobody in this world makes up workings")
    for aspect, word in command.words.items():
        if aspect not in weaving.aspect or word not in weaving.aspect[aspect].word:
            raise Refused("bad_words", f"there is no {aspect} “{word}”")
    missing = lacks(sheet, command.words)
    if not missing:
        raise Refused("no_change", f"{sheet.actor.name} can already use that")
    leave = Leave(words={lack.aspect.id: lack.word.id for lack in missing}, scope=command.scope, why=command.why)
    referee.change_actor(command.who, leaves=(*sheet.actor.leaves, leave))
    referee.open("gm", weaving.exception, command.who, subject="leave", description=command.why)
    words = listed([f"{lack.aspect.name}: {lack.word.name}" for lack in missing])
    referee.note(Told(voice="note", text=f"{sheet.actor.name} may use {words} {_SCOPES[command.scope]}."))


def end_leaves(referee: Referee) -> None:
    for who, actor in referee.state.actors.items():
        if actor.leaves:
            referee.change_actor(who, leaves=())
