"""Slash commands: lines that name an action outright, and so need no judge."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from pydantic import ValidationError

from ...engine.checks.roll import roll_of
from ...engine.formula import FormulaError, split_comment
from ...engine.growth.gates import bare
from ...engine.rules.system import System
from ...engine.words.plain import listed, sentence
from ..actions import (
    CheckAction,
    FightAction,
    ImproveAction,
    LearnAction,
    LevelUpAction,
    MoveAction,
    Read,
    RestAction,
    RollAction,
    SheetAction,
    StoryAction,
    UseAction,
    WaitAction,
)
from ..storyteller.aiming import aim, face, people_named, reach_for, words
from ..storyteller.errands import read_errand
from ..storyteller.menu import menu
from ..storyteller.moment import Moment
from ..storyteller.shaping import shaped, split
from ..views.growth import view_steps
from . import tree_commands
from .conflict_commands import COMMANDS, read_conflict_command
from .errors import PlayError
from .working_commands import read_working_command

HELP = {
    "/use NAME [on WHOM] [slot N]": "use an ability, a weapon or an item",
    "/use NAME [with AUGMENT N] [tier N] [no boost]": "where the world has them; add time x2 to a /use or a /check",
    "/work WORDS [on WHOM]": "where there are workings, make one, as in /work strike water near",
    "/keep NAME, /letgo [NAME]": "name your last working; stop keeping one up",
    "/allow [scene] REASON": "for the host or the GM: grant the exception that a working needs",
    "/check SKILL [DIFFICULTY]": "roll a check",
    "/check SKILL against WHOM": "where the highest die is kept, hold a contest with one rival or several",
    "/roll DICE [comment]": "roll any dice, as in /roll 2d6+3 for luck",
    "/rest [KIND]": "take a rest",
    "/wait [TIME]": "let time pass, as in /wait 2 hours",
    "/look": "have the scene described again",
    "/move PLACE, /end, /flee, /surrender": "in a fight: change zone, end your turn, run, give up",
    "/act NAME [N] [on WHOM] [SPOT]": "where there is an action pool, spend dice, as in /act strike 3 arm",
    "/drop attack, /drop defend": "make a duel's secret choice",
    "/goal N SKILL, SKILL [twice]": "set a solo goal",
    "/duel WHOM, /conflict [solo] ABOUT, /join WHOM": "start or change such a conflict, or join a friend's",
    "/buy, /sell, /equip, /unequip ITEM": "as in /buy 3 torches",
    "/level [CLASS], /learn NAME, /improve NAME": "take a level that you have earned, or spend a pick",
    **tree_commands.HELP,
    "/invent NAME: WISH": "have an ability of your own drafted; then answer it with yes or no, as in /invent yes",
    "/ask QUESTION": "ask the GM about a rule, a roll or the odds, or for a change; it takes no turn",
    "/agree, /decline": "answer the card that the GM has offered",
    "/ooc TEXT": "say something to the table, out of character",
    "/w NAME TEXT": "whisper to one person",
    "/secret DICE": "roll where only you and the GM can see",
    "/undo": "take back the last turn",
    "/wrong": "that's not what I meant: undo, then choose",
    "/again [NOTE]": "tell the last turn again, as in /again with less talk",
    "/edit TEXT": "put your own words in place of the last turn's story",
    "/continue": "have the storyteller go on",
    "/recap": "read the story so far",
}


def read_command(moment: Moment, line: str) -> Read:
    """Raises `PlayError` for a command that cannot be understood, before any turn is opened."""
    name, _, rest = " ".join(line.split()).partition(" ")
    match name.lower():
        case "/use" | "/cast" | "/attack":
            return _shaping(moment, rest, _use)
        case "/work" | "/keep" | "/letgo":
            return read_working_command(moment, name.lower(), rest)
        case command if command in tree_commands.COMMANDS:
            return Read(actions=(tree_commands.read_tree_command(moment, command, rest, _pick),))
        case command if command in COMMANDS:
            return read_conflict_command(moment, command, rest, _pick)
        case "/check":
            return _shaping(moment, rest, _check)
        case "/roll" | "/r":
            try:
                split_comment(rest or "?")
            except FormulaError as error:
                raise _invalid(sentence(str(error)) if rest else "Say what to roll, as in /roll 1d20+5.") from None
            return Read(actions=(RollAction(text=rest),))
        case "/rest":
            rests = {rest.id: rest.name for rest in moment.situation.system.rests}
            if not rests:
                raise _invalid("This world has no rests.")
            return Read(actions=(RestAction(rest=_pick(rest or next(iter(rests), ""), rests, "rest")[0]),))
        case "/wait":
            try:
                return Read(actions=(WaitAction(duration=rest or None),))
            except ValidationError:
                raise _invalid("Say how long in minutes, hours or days, as in /wait 2 hours.") from None
        case "/look":
            return Read(actions=(StoryAction(do="look"),))
        case "/move":
            zones = {zone.id: zone.name for zone in moment.scene.fight.zones} if moment.scene.fight else {}
            if not zones:
                raise _invalid("There are places to move between only in a fight that has them.")
            named = {key: name for key, name in zones.items() if set(words(rest)) <= set(words(name))}
            return Read(
                actions=(MoveAction(zone=next(iter(named)) if len(named) == 1 else _pick(rest, zones, "place")[0]),)
            )
        case "/buy" | "/sell" | "/equip" | "/unequip":
            if (errand := read_errand(moment, f"{name} {rest}")) is None:
                raise _invalid(f"There is no item called “{rest[:60]}”." if rest else "Say which item.")
            return errand
        case "/level" | "/learn" | "/improve":
            return Read(actions=(_grow(moment, name.lower(), rest),))
        case "/end" | "/pass":
            return Read(actions=(FightAction(do="end_turn"),))
        case "/flee" | "/surrender":
            return Read(actions=(FightAction(do="flee" if name.lower() == "/flee" else "surrender"),))
        case _:
            known = listed(re.findall(r"/\w+", " ".join(HELP)))
            raise _invalid(f"There is no command {name[:40]}. The commands are {known}.")


def _shaping(moment: Moment, text: str, read: Callable[[Moment, str], Read]) -> Read:
    plain, wishes = split(moment, text, is_command=True)
    return shaped(moment, read(moment, plain), wishes, is_command=True)


def _use(moment: Moment, text: str) -> Read:
    own = {entry.key: entry for entry in menu(moment) if entry.ability}
    world = moment.situation.world
    names = {each.id: each.name for each in (*world.gear, *world.abilities)}
    names |= {key: entry.name for key, entry in own.items()}
    key, tail = _pick(text, names, "ability or weapon")
    lent = [each for each in own.values() if key in each.key.split(".") or (each.ability and each.ability.id == key)]
    if key not in own and len({each.ability.id for each in lent if each.ability}) > 1:
        raise _invalid(f"Say which: {listed([each.name for each in lent], 'or')}.")
    entry = own.get(key) or next(iter(lent), None)
    if entry is None or entry.ability is None:
        return reach_for(moment, UseAction(ability=key), tail)
    whom = re.search(
        r"\b(?:on|at) (?!(?:slot|level|an?|\d\w*)\b)(.+?)(?: (?:with |at )?(?:an? )?(?:slot|level|\d+[a-z]+) .*|$)",
        tail,
    )
    named, themself = people_named(moment, tail), {"me", "myself", "self", *words(moment.sheet.actor.name)}
    if whom and not (named.sure or named.either):
        if set(words(whom[1])) <= themself:
            return aim(moment, UseAction(ability=key, targets=(moment.hero,)), entry.ability, f"{tail} myself")
        if not moment.is_free:
            here = listed([person.name for person in moment.scene.people]) or "nobody else"
            raise _invalid(f"Nobody here is called “{whom[1]}”. Here: {here}.")
    return aim(moment, UseAction(ability=key), entry.ability, tail)


def _check(moment: Moment, text: str) -> Read:
    system = moment.situation.system
    names = {each.id: each.name for each in (*system.stats, *system.checks)}
    check, tail = _pick(text, names, "check")
    stats = {
        each.id: each.name for each in system.stats if check in system.check and each.id in system.check[check].stats
    }
    difficulties = {each.id: each.name for each in system.checking.difficulties}
    if re.match(r"(?:against|vs|versus)\b", tail) and _has_contests(system, check):
        if rivals := tuple(who for who in people_named(moment, tail).sure if who != moment.hero):
            return Read(actions=(CheckAction(check=check, rivals=rivals),))
        here = listed([person.name for person in moment.scene.people]) or "nobody else"
        raise _invalid(f"Say whom it is against. Here: {here}.")
    # In a tree, the better of a skill's stats goes without saying.
    stats = {} if check in system.forest.root and (not tail or tail in difficulties) else stats
    stat, tail = _pick(tail.removeprefix("with "), stats, "stat") if stats else (None, tail)
    difficulty = _pick(tail, difficulties, "difficulty")[0] if tail and difficulties else None
    return face(moment, CheckAction(check=check, stat=stat, difficulty=difficulty), tail)


def _has_contests(system: System, check: str) -> bool:
    method = roll_of(system, system.check[check]) if check in system.check else None
    return method is not None and method.method == "highest" and method.ties == "next_die"


def _grow(moment: Moment, command: str, text: str) -> SheetAction:
    world = moment.situation.world
    if command == "/level":
        return LevelUpAction(
            hero_class=_pick(text, {each.id: each.name for each in world.classes}, "class")[0] if text else None
        )
    if command == "/learn":
        name, tail = _pick(text, {each.id: each.name for each in world.abilities}, "ability")
        lock, tail = world.ability[name].lock, re.sub(r"^(?:lock(?:ed|ing)? )?(?:to |as |with )?", "", tail)
        options = lock.names(world.system.powers.affinity) if lock and tail else {}
        return LearnAction(ability=name, locks=(_pick(tail, options, lock.name)[0],) if lock and options else ())
    options = [(pool, each) for pool in view_steps(bare(moment.sheet)) if pool.left > 0 for each in pool.options]
    if not options:
        raise _invalid("No improvement is waiting.")
    subject = _pick(text, {each.id: each.name for _, each in options}, "stat or skill to improve")[0]
    pool, _ = min((pair for pair in options if pair[1].id == subject), key=lambda pair: pair[1].closed is not None)
    return ImproveAction(pool=pool.key, subject=subject)


def _pick(text: str, names: dict[str, str], what: str) -> tuple[str, str]:
    """The id whose name the text starts with, and the rest of the text."""
    said = words(text)
    spellings = [(words(spelling), key) for key, name in names.items() for spelling in (key, name)]
    matches = [(len(spelled), key) for spelled, key in spellings if said[: len(spelled)] == spelled]
    if matches:
        length, key = max(matches)
        return key, " ".join(said[length:])
    options = f"Pick {listed(list(names.values()), 'or')}." if 0 < len(names) <= 8 else ""
    if not said:
        raise _invalid(f"Say which {what}. {options}".strip())
    close = get_close_matches(" ".join(said[:2]).title(), names.values(), n=1, cutoff=0.6)
    raise _invalid(
        f"There is no {what} called “{text[:60]}”. {f'Did you mean {close[0]}?' if close else options}".strip()
    )


def _invalid(message: str) -> PlayError:
    return PlayError("invalid", "bad_command", message)
