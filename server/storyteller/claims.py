"""Whether a sentence claims a roll, damage or a figure on a sheet that the rulings do not bear out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...engine.rules.system import System
from ...engine.rulings import Hurt, Roll, TrackMoved
from ...engine.words.rulings import step_text
from ..views import RulingView

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_UNITS.split())} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000}
_WORD = "|".join(sorted((*_VALUES, *_SCALES), key=len, reverse=True))
# Digits of any script, or a run of number words. “No one” and “the one” count nothing.
FIGURE = re.compile(
    rf"(?<!\w)\d+(?:,\d{{3}})*(?!\d|st\b|nd\b|rd\b|th\b|d\d)"
    rf"|\b(?:an? (?=dozen|hundred|thousand))?(?<!\bno )(?<!\bthe )(?:{_WORD})(?:(?:[ -]|(?<=ed) and )(?:{_WORD}))*\b",
    re.IGNORECASE,
)

# These are matched against a sentence in lower case, with its figures in digits.
_N = r"(\d{1,13})"
_END = r"(?= *(?:$|[^\w\s]|(?:and|but|or|on|to|for|against|with|plus|minus|in|from|as|left|remain\w*|now|total)\b))"
_IS = (
    r"(?: *[:=]| +(?:is|are|was|were|now|at|to|by|of|down|up|only|just|back|stands?|sits?|drops?|dropped|falls?|fell"
    r"|rises?|rose|climbs?|goes|go|reach\w*|totals?|comes?|increases?|decreases?|reduced)\b)+ *"
)
_GETS = r"(?:ha(?:ve|s|d)|gain|los[et]|take|took|mark|spen[dt]|regain|recover|earn|receive|g[eo]t|heal|suffer|clear)\w*"
_MORE = r"(?: (?:only|just|another|about|now|back|a total of))*"
_A_TEST = r"(?:check|saving throw|save|attack roll|roll|initiative|d\d+)"
_ROLLS = (
    rf"\broll(?:ed|s|ing)?(?: is| was| comes up| came up)?:?(?: of| a total of)? {_N}{_END}",
    rf"\broll(?:ed|s|ing)? an? (?:\w+ )?{_N}\b(?!-| (?:foot|feet|pound|gallon))",
    rf"\b(?:natural|nat|dc|difficulty class(?: of)?) ?{_N}\b(?! (?:who|that|of)\b)",
    rf"\b{_N} (?:on|for) (?:the|your|his|her|their|an?) (?:\w+ )?{_A_TEST}\b",
    rf"\b{_A_TEST}(?: result| total)?(?:{_IS}| \(| (?:succeeds|fails) with )(?:an? )?{_N}{_END}",
    rf"\b(?:your (?:die|dice)|the die|d\d+) (?:shows?|comes? up|lands? on) (?:an? )?{_N}{_END}",
    rf"\b{_N} to hit\b",
    rf"\b{_A_TEST} of {_N} (?:succeed|fail|hit|miss|beat|is|was)",
    rf"^\W*with an? {_N},",
)
_DAMAGE = (
    rf"\b{_N}(?: points?(?: of)?)?(?: (?!of\b|to\b|who\b|that\b|[a-z]+s\b)[a-z]+){{0,2}} (?:damage|dmg)\b",
    rf"\b(?:damage|dmg){_IS}{_N}{_END}",
    rf"\b(?:take|took|deal|suffer|inflict|los[et])\w* {_N} points?\b(?! of)",
)
# With no word for what is counted. “You take two” may be apples, so that needs a larger figure.
_BARE = (
    rf"\b(?:(?:hit|strike|bite|claw|stab|slash|gore|wound|burn|hurt|heal)s?|struck|bit)(?: \w+){{0,2}} for {_N}{_END}",
    rf"\bsuffer(?:s|ed)? {_N}(?: (?!more\b)[a-z]*[a-rt-z])?[.!]|\b(?:regain|heal)(?:s|ed)? {_N}[.!]",
    r"\b(?:takes?|took) (\d{2,13}|[4-9])[.!]",
)
_DICE = re.compile(r"(?<!\w)\d*d\d+\b")
_ASKS_FOR_A_ROLL = re.compile(
    r"\broll (?:for )?initiative\b|\bsaving throw\b|\b(?:skill|ability) check\b|\battack roll\b"
    r"|\b(?:make|roll|pass|fail|succeed on|give me)(?:s|ed)? (?:an?|your|the) \w+ (?:check|save)\b"
)
_CRITICAL = re.compile(r"\bcritical (?:hit|success|strike)\b")
_KNOWN_AS = {"health": "hit points?|hp|health", "slot": "spell slots?", "growth": "xp|exp|experience points?"}
_HERO = "_hero"  # in place of a name, so that all of a system's tables share patterns that are slow to compile
_MONEY = ("gold", "silver", "copper", "coins?")


class _Kind(NamedTuple):
    figures: str  # whose figures in the rulings would bear it out
    pattern: re.Pattern[str]


class Claims:
    """A count of guards or a price is no claim. With `prices` off, no sum of money is allowed at all."""

    def __init__(
        self, system: System, rulings: Sequence[RulingView], heroes: Iterable[str] = (), *, prices: bool = True
    ) -> None:
        names = {word.lower() for hero in heroes for word in (hero, *hero.split()[:1])}
        called = [re.escape(name) for name in sorted(names, key=len, reverse=True)]  # “Ann Lee” before “Ann”
        self._heroes = re.compile(rf"\b(?:{'|'.join(called)})(?!\w)") if called else None
        self._kinds = _kinds(_names(system), bool(called), prices)
        self._figures = _figures(system, rulings)
        self._lines = " ".join(line for ruling in rulings for line in ruling.lines).lower()
        self._is_critical = any(
            isinstance(step, Roll) and step.outcome == "critical" for ruling in rulings for step in ruling.steps
        )

    def allow(self, sentence: str) -> bool:
        text = FIGURE.sub(lambda figure: f"{value_of(figure[0])} ", sentence.lower().replace("’", "'"))
        text = re.sub(r" +(?=[ \-.,;:!?)/])|[“”\"]", "", text)
        if _ASKS_FOR_A_ROLL.search(text) and not self._figures["roll"]:
            return False
        if _CRITICAL.search(text) and not self._is_critical:
            return False
        if any(dice not in self._lines for dice in _DICE.findall(text)):
            return False
        readings = {text, self._heroes.sub(_HERO, text) if self._heroes else text}
        claimed = (
            (kind, int(figure))
            for kind in (self._kinds if any(map(str.isdecimal, text)) else ())
            for reading in readings
            for match in kind.pattern.finditer(reading)
            for figure in filter(None, match.groups())
        )
        return all(figure in self._figures[kind.figures] for kind, figure in claimed)


def value_of(figure: str) -> int:
    if figure[0].isdecimal():
        return int(figure.replace(",", "")[:12])
    total = part = 0
    for word in re.findall(r"\w+", figure):
        if word == "thousand":
            total, part = total + (part or 1) * 1000, 0
        else:
            part = (part or 1) * _SCALES[word] if word in _SCALES else part + _VALUES.get(word, 0)
    return min(total + part, 10**12)


def _figures(system: System, rulings: Sequence[RulingView]) -> defaultdict[str, set[int]]:
    found: defaultdict[str, set[int]] = defaultdict(set)
    for ruling in rulings:
        hurts = [step for step in ruling.steps if isinstance(step, Hurt)]
        each = (sum(hurt.taken for hurt in hurts if hurt.who == one.who) for one in hurts)
        damage = {*(hurt.dealt for hurt in hurts), *(hurt.taken for hurt in hurts), *each}
        damage |= {sum(hurt.taken for hurt in hurts)} if hurts else set[int]()
        found["damage"] |= damage
        found["health"] |= damage
        found["level"] |= {int(n) for n in re.findall(r"\d+", ruling.title)} if ruling.kind == "growth" else set()
        for step in (*ruling.paid, *ruling.steps):
            if isinstance(step, Roll):
                faces = (face for dice in step.dice for face in dice.faces)
                found["roll"] |= {step.total, *faces, *([] if step.against is None else [step.against])}
            elif isinstance(step, TrackMoved) and step.coins:
                found["money"] |= {value_of(n) for n in FIGURE.findall(f"{step_text(step)} {ruling.summary}")}
            elif isinstance(step, TrackMoved):
                moved = {step.before, step.after, abs(step.after - step.before), *([step.max] if step.max else [])}
                found[_family(system, step.track)] |= moved
    return found


def _family(system: System, track: str) -> str:
    known = system.track.get(track)
    if system.health and track in (system.health.track, system.health.buffer):
        return "health"
    if known and known.slot:
        return "slot"
    return "money" if track == system.goods.money else "growth" if track == system.growth.track else f"track {track}"


def _names(system: System) -> tuple[tuple[str, str], ...]:
    """Each thing on a sheet that has a figure, with a pattern for what it is called."""

    def called(name: str) -> str:
        return re.sub("s$", "s?", re.escape(name.lower())).replace("our", "ou?r")

    names: defaultdict[str, list[str]] = defaultdict(list)
    for track in system.tracks:
        names[_family(system, track.id)].append(called(track.name))
    names["money"] += (*_MONEY, *(called(coin.name) for coin in system.goods.coins))
    for number in (*system.stats, *(value for value in system.values if value.shown)):
        names["stat"] += map(called, filter(None, (number.name, number.short)))
    return tuple((family, "|".join(each)) for family, each in names.items())


@lru_cache(maxsize=32)
def _kinds(names: tuple[tuple[str, str], ...], heroes: bool, prices: bool) -> list[_Kind]:
    # With no heroes named, a claim about anyone is one about a sheet.
    who = f"(?:you|{_HERO})" if heroes else r"\w+"
    whose = rf"(?:your|{who}'s{'' if heroes else '|his|her|their'})"
    level = rf"\b(?:{who}(?: are| is|'re)(?: now)?|(?:reach|advanc|attain)\w*(?: to)?|now) level {_N}\b(?! of)"
    patterns = [*(("roll", each) for each in _ROLLS), *(("damage", each) for each in _DAMAGE), ("level", level)]
    patterns += (("health", each) for each in _BARE)
    patterns += ((family, each) for family, name in _KNOWN_AS.items() for each in _of_jargon(f"(?:{name})"))
    for family, called in names:
        name = f"(?:{called})(?: points?| pieces?| coins?| score| modifier)?"
        own = _of_a_tally(called, name, whose) if family != "money" else _of_money(name, who, whose, prices)
        patterns += ((family, each) for each in (*_of_anything(called, name, whose), *own))
    return [_Kind(family, re.compile(pattern)) for family, pattern in patterns]


def _of_jargon(name: str) -> Iterator[str]:
    """Of words that only a sheet uses, beside which any figure is a claim."""
    between = r"(?: (?:more|temporary|points? of|of your|remaining|\w+-level))*"
    yield rf"\b{_N}(?:(?:/| of | out of ){_N})?{between} {name}\b(?! potion)"
    yield rf"\b{name}(?: total)?{_IS}{_N}\b"


def _of_anything(called: str, name: str, whose: str) -> Iterator[str]:
    yield rf"(?:\b{whose} (?:\w+ )?{name}{_IS}|\b{name}(?: *[:=] *\+?| \+)){_N}\b"
    yield rf"\b{_N} points? of {name}\b|\+{_N} (?:to )?{name}\b|\b{_N} (?:{called}) points?\b"


def _of_a_tally(called: str, name: str, whose: str) -> Iterator[str]:
    """A track can share its name with an everyday thing, as Guard does, so the sentence has to treat it as a tally."""
    yield rf"\b{_GETS}{_MORE} {_N}(?: more| of your)? (?:{called}){_END}"
    yield rf"\b(?:an?|{whose}) {name} of {_N}{_END}"


def _of_money(name: str, who: str, whose: str, prices: bool) -> Iterator[str]:
    if not prices:
        yield rf"\b{_N} {name}\b"
    owns = rf"(?:{_GETS}|pocket\w*|find\w*|carr\w+|own\w*|left with|richer by)"
    yield rf"\b{who}(?:'ve| now| also| still| are| is)* {owns}{_MORE} {_N}(?: more)? {name}{_END}"
    yield rf"\b(?:gives?|hands?|pays?|tosses|rewards?|leav\w+) {who}(?: with)? {_N} {name}{_END}"
    yield rf"\b{whose} (?:purse|pouch)(?: now)? (?:holds|has|contains){_MORE} {_N}\b"
    yield rf"\b{_N} {name} (?:richer|poorer|left)\b"
