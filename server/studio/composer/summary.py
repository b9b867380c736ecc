"""What a set of choices would play like, read from the world that they make."""

from collections.abc import Iterator

from pydantic import Field

from ....engine import State, World
from ....engine.commands import Attempt
from ....engine.odds import check_odds
from ....engine.record import Record
from ....engine.rules.cast import Character
from ....engine.sentences import ability_sentence
from ....engine.sheet.build import build_actor
from ....engine.sheet.situation import Situation
from ....engine.words.plain import listed
from ..editions import Edition
from .blocks import block
from .choices import Choices, TrackChoice
from .compose import compose, one_power, price
from .knacks import purposes

_WHEN = {"fight": "after each fight", "rest": "with any rest", "sleep": "with a night’s sleep"}


class Chance(Record):
    passes: float
    cleanly: float = Field(description="Of passing at no cost.")


class OddsRow(Record):
    stat: int
    chances: tuple[Chance, ...] = Field(description="One for each difficulty.")


class Line(Record):
    name: str
    text: str


class Summary(Record):
    rules: tuple[str, ...]
    stats: tuple[Line, ...]
    power: str = Field(description="What one is called.")
    difficulties: tuple[str, ...]
    odds: tuple[OddsRow, ...] = Field(description="For each number that a new hero's stats have, from the best down.")
    powers: tuple[Line, ...]
    contents: str


def summarise(choices: Choices) -> Summary:
    world = Edition(compose(choices)).world
    system, powers = world.system, [each for each in world.abilities if each.learned != "granted"]
    numbers = dict.fromkeys(system.growth.stats.array if system.growth.stats else ())
    return Summary(
        rules=tuple(_rules(choices)),
        stats=tuple(Line(name=s.name, text=t) for s, t in zip(choices.stats, purposes(choices.stats), strict=True)),
        power=one_power(choices),
        difficulties=tuple(f"{each.name} ({each.value})".replace("-", "−") for each in system.checking.difficulties),
        odds=tuple(OddsRow(stat=number, chances=tuple(_chances(world, number))) for number in numbers),
        powers=tuple(Line(name=each.name, text=ability_sentence(world, each)) for each in powers),
        contents=(
            f"It comes with {len(world.heroes)} ready heroes, {len(world.bestiary)} creatures, gear, "
            f"{system.growth.top} levels and a short adventure, {world.adventures[0].name}."
        ),
    )


def _chances(world: World, number: int) -> Iterator[Chance]:
    stat = world.system.stats[0].id
    actor = build_actor(world, "hero", "Hero", "party", Character(stats={stat: number}))
    situation = Situation(world, State(actors={actor.id: actor}))
    for difficulty in world.system.difficulty:
        odds = check_odds(situation, Attempt(who=actor.id, check=stat, against=difficulty))
        yield Chance(passes=odds.passes, cleanly=odds.passes - odds.outcomes.get("partial", 0))


def _rules(choices: Choices) -> Iterator[str]:
    health, paying = choices.health, choices.paying
    yield block("rolls")[choices.roll]["rule"]
    yield block("fights")[choices.fights]["rule"]
    yield f"{health.name} starts at {health.size}, and at 0 a hero is out cold. A short rest brings back half."
    yield from (_track(track, pays=track is paying) for track in choices.tracks)
    if paying is None:
        yield f"No track pays for {choices.powers}: each has two uses between rests."
    else:
        verb = "marks" if isinstance(paying, TrackChoice) and paying.kind == "marked" else "costs"
        yield f"An ordinary use of {choices.powers} {verb} {price(paying)} {paying.name}."
    if choices.loose:
        yield f"A hero can also improvise, and pays in {(paying or health).name} by the size of it."
    else:
        yield f"A hero has only the {choices.powers} that they have learned."
    names = [each.name for each in (*choices.stats, health, *choices.tracks)]
    folded = [name.casefold() for name in names]
    if twice := list(dict.fromkeys(name for place, name in enumerate(names) if folded.index(name.casefold()) < place)):
        yield f"The sheet will show {listed(twice)} more than once, which players may find confusing."


def _track(track: TrackChoice, *, pays: bool) -> str:
    when = _WHEN.get(track.refill)
    toll = "" if pays else " A failed roll can move it."
    if track.kind == "marked":
        clears = f"It also clears {when}." if when else "Nothing else clears it."
        return f"{track.name} builds up to {track.size}, and then it hurts and starts again. {clears}{toll}"
    return f"{track.name} starts at {track.size}, and {f'refills {when}' if when else 'never refills by itself'}.{toll}"
