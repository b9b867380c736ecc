"""The built-in reading of a description: plain English patterns, one clause at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ....engine.words.plain import capital, sentence
from ..documents import Json
from .choices import StatChoice
from .knacks import is_known


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_FILLER = r"(?:and|or|that|which|with|when|at|after|from|for|in|by|of|to|is|are|but|an?|the|no|nothing|has|have)\b"
_WORD = rf"(?!{_FILLER})[^\W\d_][\w'’-]{{0,19}}"
_NAME = rf"\b{_WORD}(?: (?-i:(?![a-z])){_WORD})?"  # a second word is part of it only if it is not in lower case
_TRACK = rf"\b(?:hit points|{_WORD}(?: (?!track|meter|pool|points|each|per){_WORD})?)"

_ROLLS = {
    "percentile": _pattern(r"\b1?d100\b|\bd%|percentile"),
    "under": _pattern(r"\broll\w*[ -]under|\bd20 under"),
    "successes": _pattern(
        r"\bcount\w* (?:the |up )?(?:successes|hits)|success[ -]counting|^successes$|\bd10 pools?|pools? of d10"
    ),
    "d12": _pattern(r"\bd12s?\b|twelve[ -]sided"),
    "pool": _pattern(
        r"dice pools?|pools? of (?:d\d|dice)|\bd\d+ pools?|highest die|(?:take|keep) the highest|^a? ?pool$"
    ),
    "2d6": _pattern(r"\b2d6\b|\bpbta\b|powered by the apocalypse"),
    "3d6": _pattern(r"\b3d6\b"),
    "d20": _pattern(r"\b1?d20s?\b"),
}
_DICE = _pattern(r"\b\d*d(?:\d+|f)\b")
_OWN_DICE = {"percentile": "d100", "under": "d20", "pool": "d6", "successes": "d10"} | {
    name: name for name in ("d12", "2d6", "3d6", "d20")
}
_FREE_FORM = r"(?:free[ -]?form|improvis\w+|loose (?:magic|powers)|^loose$|make up (?:their own )?(?:spells|powers))"
_LOOSE = {
    False: _pattern(rf"\b(?:no|not|never|without|cannot|can['’]t) (?:\w+ )?{_FREE_FORM}|^strict\b|\bis strict\b"),
    True: _pattern(_FREE_FORM),
}
_FIGHTS = {
    "pool": _pattern(r"\baction (?:pools?|points)\b|\bmomentum\b|(?:secret|blow[ -]by[ -]blow) duels?"),
    "consequences": _pattern(
        r"\b(?:no|without) (?:initiative|turns)|by consequences|^consequences$|player[ -]facing|never rolls?\b"
        r"|(?:narrative|cinematic) (?:fights|combat)"
    ),
    "initiative": _pattern(r"\binitiative\b|turn[ -]based|\btactical\b|take turns"),
}
_TITLE = _pattern(
    r"\b(?:game|world|system|setting|it)(?: is|['’]s)? (?:called|named) [“\"]?([^,”\"]+?)[”\"]?"
    r"(?:,? about (?P<about>.+)|,|$)|^[“\"](?P<quoted>[^”\"]+)[”\"]"
)
_HEADING = re.compile(r"^([A-Z][\w'’&-]*(?: [\w'’&-]+){0,4}): ")
_STATS = _pattern(r"\b(?:stats|attributes|ability scores|approaches)\b(?: are| of| called)?:? (.+)")
_TRACKS = _pattern(r"^(?:the |other )?(?:tracks|meters)(?: are| for)?:? (.+)")
_ITEM = _pattern(rf"({_WORD}(?: {_WORD})?)(?: \d+| ?\((.*)\))?")
_CALLED = _pattern(rf"\b(?:powers|abilities|spells|magic) (?:(?:are|is) )?(?:called|named|known as) ({_NAME})")
_PAID = _pattern(
    rf"({_NAME}),? (?:(?:that|which) )?(?:(?:are|is) )?"
    r"(?:(?:paid|bought|fuell?ed|powered|cast) (?:for )?(?:in|with|by|from)|costs?|costing|spends?|burns?|(marks?))"
    rf" (?:\d+ |your |their |the |a )?({_TRACK})"
)
_POWERS = _pattern(
    r"\b(spells|rites|rituals|techniques|miracles|gifts|hexes|gadgets|talents|stunts|disciplines|hacks|prayers)\b"
)
_HEALTH = _pattern(
    rf"\b(?:health|hp|hit points) (?:(?:is|are) (?:called )?|called )({_NAME})|({_NAME}) (?:as|for) health"
)
_HEALTH_WORD = _pattern(r"\b(?:hit points|health|hp)\b")
_A_TRACK = _pattern(rf"\b(?:an?|the) ({_TRACK}) (?:track|meter)\b")
_BUILDS_UP = r"stress|corruption|debt|heat|strain|doom|taint|hunger|dread|madness|fatigue|suspicion|paradox"
_COMMON_TRACK = re.compile(
    rf"\b(?:(?!A |The )[A-Z]\w+ )?(?=[A-Z])(?i:{_BUILDS_UP}|mana|sanity|luck|hope|ammo|supplies)\b"
)
_MARKED = _pattern(rf"\b(?:{_BUILDS_UP}|marked|builds? up|fills? up|starts empty)\b")
_REFILLS = {
    "never": _pattern(r"never (?:refill|clear|reset|recover|comes? back|goes)|permanent"),
    "fight": _pattern(r"(?:after|each|every|per) (?:a |each |every )?(?:fight|battle|combat)"),
    "sleep": _pattern(r"\b(?:sleep|overnight|long rest|dawn|daily)\b"),
    "rest": _pattern(r"\brests?\b"),
}


@dataclass
class Reading:
    said: Json = field(default_factory=dict[str, object])  # the choices that the description makes
    notes: list[str] = field(default_factory=list[str])  # what it asks for in vain


def read_description(text: str) -> Reading:
    reading, premise = Reading(), list[str]()
    said = reading.said
    if (heading := _HEADING.match(text)) and not any(
        each.search(text[: heading.end() + 1]) for each in (_STATS, _TRACKS)
    ):
        said["name"], text = heading[1], text[heading.end() :]
    tracks: dict[str, Json] = {}
    for clause in filter(None, (" ".join(each.split()) for each in re.split(r"[;\n]|[.!](?:\s|$)", text))):
        found = dict(_choices_in(clause, reading.notes))
        if "stats" in said and not _STATS.search(clause):
            found.pop("stats", None)
        named = [] if "stats" in found and "pays" not in found else _tracks_in(clause, found, tracks)
        for name in named:
            tracks.setdefault(name.casefold(), {"name": name}).update(_details(name, clause, named))
        said.update(found, **({"health": said.get("health", {}) | found["health"]} if "health" in found else {}))
        if not (found or named or _DICE.search(clause)):
            premise.append(sentence(clause))
        elif not premise and (opening := _opening(clause)):
            premise.append(sentence(opening))
    health = said.get("health", {}).get("name", "health").casefold()
    if others := [track for name, track in tracks.items() if name != health and not _HEALTH_WORD.fullmatch(name)]:
        said["tracks"] = others
    if _HEALTH_WORD.fullmatch(said.get("pays", "")):
        said["pays"] = said.get("health", {}).get("name", "Health")
    if premise:
        said["premise"] = " ".join(premise)
    return reading


def _choices_in(clause: str, notes: list[str]) -> Iterator[tuple[str, object]]:
    for key, patterns in (("roll", _ROLLS), ("loose", _LOOSE), ("fights", _FIGHTS)):
        yield from [(key, value) for value, pattern in patterns.items() if pattern.search(clause)][:1]
    roll = next((_OWN_DICE[name] for name, pattern in _ROLLS.items() if pattern.search(clause)), None)
    if (dice := _DICE.search(clause)) and not (roll and dice[0].lower().endswith(roll)):
        notes.append(f"The composer has no such roll with {dice[0]}. The dice can be changed once the world is made.")
    if title := _TITLE.search(clause):
        yield "name", (title[1] or title["quoted"]).strip()
    if stats := _stats_in(clause):
        yield "stats", stats
    if paid := _PAID.search(clause):
        yield "pays", _proper(paid[3])
    if called := _CALLED.search(clause) or paid or _POWERS.search(clause):
        yield "powers", _proper(called[1])
    renamed = _HEALTH.search(clause)
    if word := renamed or _HEALTH_WORD.search(clause):
        name = renamed and _proper(renamed[1] or renamed[2])
        size = None if paid and word[0] in paid[0] else _size(name or word[0], clause)
        if health := {key: value for key, value in (("name", name), ("size", size)) if value}:
            yield "health", health


def _items(text: str) -> list[re.Match[str] | None]:
    """“Might (lifting, breaking), Guile and Nerve”, cut only outside the brackets."""
    pieces = re.split(r"(?:,? and |,? & |, ?| ?/ ?)(?![^(]*\))", text)
    return [_ITEM.fullmatch(piece.strip()) for piece in pieces]


def _stats_in(clause: str) -> list[Json]:
    """A list that is said to be of stats, a bare list of names, or a run of names of which one sounds like a stat."""
    labelled, runs = _STATS.search(clause), [list[re.Match[str]]()]
    items = [] if _TRACKS.match(clause) else _items(labelled[1] if labelled else clause.rpartition(" with ")[2])
    for item in items:
        if item and (labelled or len(item[1].split()) == 1 or item[1].istitle()):
            runs[-1].append(item)
        else:
            runs.append([])
    run = runs[0] if labelled else max(runs, key=len)
    is_a_list = len(run) == len(items) > 2 and not any(item[1][0].islower() for item in run)
    sounds_right = len(run) > 1 and any(is_known(StatChoice(name=item[1][:40])) for item in run)
    found = run if labelled or is_a_list or sounds_right else []
    return [{"name": _proper(item[1]), "when": capital(item[2] or "")} for item in found]


def _tracks_in(clause: str, found: Json, known: dict[str, Json]) -> list[str]:
    listing = _TRACKS.match(clause)
    names = [item[1] for item in _items(listing[1]) if item] if listing else []
    names += [*filter(None, [found.get("pays")]), *_A_TRACK.findall(clause)]
    names += [track["name"] for track in known.values() if re.search(rf"\b{re.escape(track['name'])}\b", clause, re.I)]
    stats = [stat["name"] for stat in found.get("stats", ())]
    common = (each for each in _COMMON_TRACK.findall(clause) if "name" not in found and each not in stats)
    names += [each for each in common if not any(name.casefold() in each.casefold() for name in names)]
    return list(dict.fromkeys(map(_proper, names)))


def _details(name: str, clause: str, named: list[str]) -> Json:
    """What follows a track's name is about it, up to the next track's."""
    after = re.split(re.escape(name), clause, maxsplit=1, flags=re.IGNORECASE)[-1]
    about = re.split("|".join(map(re.escape, named)), after, maxsplit=1, flags=re.IGNORECASE)[0]
    paid = next((each for each in _PAID.finditer(clause) if _proper(each[3]) == name), None)
    is_marked = _MARKED.search(f"{name} {about}") or (paid and paid[2])
    details = {
        "size": _size(name, name + after if paid else clause),  # “costs 2 Mana” is a price
        "kind": "marked" if is_marked else None,
        "refill": next((when for when, pattern in _REFILLS.items() if pattern.search(about)), None),
    }
    return {key: value for key, value in details.items() if value}


def _size(name: str, clause: str) -> int | None:
    name, number = re.escape(name), r"\b(\d{1,4})\b"
    after = rf"{name}(?: track| meter)?(?:,? ?\(|:? | (?:of|is|has|up to|goes to|holds) ){number}"
    found = re.search(rf"{after}|{number} (?:points of |boxes of )?{name}", clause, re.IGNORECASE)
    return int(found[1] or found[2]) if found else None


def _opening(clause: str) -> str:
    """What a clause says before it turns to rules: “Space pirates, 2d6”."""
    if title := _TITLE.search(clause):
        return title["about"] or ""
    if len(clause.split()) > 9 and not re.search(r"[\d,:]", clause):
        return clause
    first = re.split(r",| (?:with|using|who roll|that uses) ", clause)[0]
    is_story = " " in first and not (dict(_choices_in(first, [])) or _DICE.search(first) or _COMMON_TRACK.search(first))
    return first if is_story and not any(each.search(first) for each in (_STATS, _TRACKS, _A_TRACK)) else ""


def _proper(name: str) -> str:
    return " ".join(map(capital, name.split()))
