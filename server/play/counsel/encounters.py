"""A fight for this party, and how it tends to go when it is played out many times on a copy of the game."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ....engine import Refusal, SecretDice, State, World, commands, rule
from ....engine.field import muster
from ....engine.rules.cast import Creature
from ....engine.rulings import ClockMoved, ConditionMoved, TrackMoved
from ....engine.sheet.situation import Situation
from ....engine.words.plain import listed, sentence
from ...storyteller.builtin.wording import stems
from ...storyteller.counsel.queries import Query
from .asker import Asker, word_in
from .bouts import Bout, Weighed
from .findings import Chance, Finding, NothingFound, Proposal, suggest

MAX_FIGHTS, MAX_SECONDS = 100, 10.0
DRAWS, CLOSE, Z = 24, 0.3, 1.96
_ASKING = stems(
    "build make create design need want give set plan throw encounter fight battle combat ambush party group players "
    "heroes monster monsters foes enemies creatures some please another could beat against with for this them"
)


@dataclass
class Tally:
    fights: int = 0
    counts: Counter[str] = field(default_factory=Counter[str])  # of endings, and of fights in which one fell or died
    losses: Counter[str] = field(default_factory=Counter[str])  # by track, over the party and all the fights
    ticks: Counter[str] = field(default_factory=Counter[str])  # by the name of a clock of danger


class _TimedBout(Bout):
    until = math.inf

    def goes_on(self) -> bool:
        return super().goes_on() and time.monotonic() < self.until


def build_encounter(asker: Asker, query: Query) -> Finding:
    situation, perils = asker.game.situation, asker.game.world.system.fights.perils
    if not (perils and situation.world.bestiary and situation.heroes()):
        raise NothingFound(
            "No fight can be built", "That takes a living hero, a bestiary, and words for how hard a fight is."
        )
    if situation.state.conflicts:
        raise NothingFound("A fight is under way", "End it before building the next.")
    peril = word_in(query.word or query.about, perils) or perils[(len(perils) - 1) // 2].id
    ambush, note = _choose(asker, query.about, peril)
    state = situation.state.but(pending=(), declared=())
    others = tuple(
        suggest(f"{each.name} instead", "encounter", query.about, each.id) for each in perils if each.id != peril
    )
    begun = rule(situation.world, state, ambush, SecretDice(b"encounter"))
    if isinstance(begun, Refusal):
        raise NothingFound("That fight cannot be built", sentence(begun.sentence), suggestions=others)
    foes = [begun.state.actors[who] for fight in begun.state.conflicts for who in fight.order]
    kinds = Counter(actor.creature for actor in foes if actor.side == "foe" and actor.creature)
    roster = listed([f"{count} × {situation.world.creature[kind].name}" for kind, count in kinds.items()])
    title = f"{next(each.name for each in perils if each.id == peril)} fight: {roster}"
    tally = simulate(situation.world, state, ambush, asker.seed)
    return _reported(situation, tally, title).but(
        cites=asker.cite(*(f"creature:{kind}" for kind in kinds)),
        suggestions=(suggest("Another like it", "encounter", query.about, peril), *others),
        proposal=Proposal(title=title, lines=(note,) if note else (), command=ambush),
    )


def simulate(world: World, state: State, start: commands.Command, seed: int) -> Tally:
    """Each fight has dice of its own. One that the time limit cuts short is not counted."""
    tally, until, before = Tally(), time.monotonic() + MAX_SECONDS, Situation(world, state)
    heroes, falls = before.heroes(), {each.id for each in world.conditions if each.final or each.downs}
    weighed: Weighed = {}
    for number in range(MAX_FIGHTS):
        dice = SecretDice(f"bout {seed} {number}".encode())
        begun, bout = rule(world, state, start, dice), _TimedBout(world, state, dice, weighed)
        assert not isinstance(begun, Refusal)
        bout.until = until
        bout.keep(begun)
        ending = bout.fight()
        if ending is None and time.monotonic() >= until:
            break
        steps = [
            step
            for ruling in bout.rulings
            for step in ruling.steps
            if getattr(getattr(step, "who", None), "id", "") in heroes
        ]
        tally.fights += 1
        tally.counts[ending or "escaped"] += 1
        tally.counts["fell"] += any(
            (isinstance(step, TrackMoved) and step.role == "health" and step.before > 0 >= step.after)
            or (isinstance(step, ConditionMoved) and step.change == "gained" and step.condition in falls)
            for step in steps
        )
        tally.counts["died"] += any(bout.situation.sheet(hero).is_gone for hero in heroes)
        for step in (step for ruling in bout.rulings for step in ruling.steps):
            if isinstance(step, ClockMoved) and step.danger:
                tally.ticks[step.name] += max(step.after - step.before, 0)
        for hero in heroes:
            old, new = state.actors[hero].tracks, bout.state.actors[hero].tracks
            for track in world.system.tracks:
                change = new.get(track.id, 0) - old.get(track.id, 0)
                tally.losses[track.id] += -change if track.starts == "full" else change
    return tally


def _reported(situation: Situation, tally: Tally, title: str) -> Finding:
    count = tally.fights
    if not count:
        return Finding(title=title, lines=(f"Not one fight could be played out in {MAX_SECONDS:.0f} seconds.",))
    names = {"won": "The party wins", "fell": "A hero falls", "died": "A hero is lost for good"}
    chances = (
        Chance(name=name, share=tally.counts[key] / count, outcome="success" if key == "won" else "failure")
        for key, name in names.items()
    )
    least, most = _likely_range(tally.counts["won"], count)
    by_turns = situation.system.fights.rhythm != "consequences"
    play = (
        "heal the badly hurt, take their most damaging blow" if by_turns else "make their best roll, use no abilities"
    )
    return Finding(
        title=title,
        chances=tuple(chances),
        lines=tuple(_losses(situation, tally)),
        fine=f"From {count} simulated fight{'s' * (count > 1)}, so the true chance of winning is likely "
        f"between {least:.0%} and {most:.0%}. The heroes start as they are now, {play}, and never flee.",
    )


def _losses(situation: Situation, tally: Tally) -> Iterator[str]:
    sheets = [situation.sheet(hero) for hero in situation.heroes()]
    for track in situation.system.tracks:
        lost, now = tally.losses[track.id] / tally.fights, sum(sheet.read(track.id) for sheet in sheets)
        if lost >= 0.05 and track.starts == "full":
            yield f"{track.name}: the party loses {lost:.1f} of {now}, on average."
        elif lost >= 0.05 and (track.mods or (track.when_full and not track.quiet)):
            yield f"{track.name}: the party takes {lost:.1f}, on average."
    for name, ticks in tally.ticks.items():
        yield f"{name}: the clock fills by {ticks / tally.fights:.1f}, on average."


def _likely_range(wins: int, fights: int) -> tuple[float, float]:
    """Wilson's 95% interval, which holds for few fights and for a clean sweep."""
    middle, reach = wins + Z**2 / 2, Z * math.sqrt(wins * (fights - wins) / fights + Z**2 / 4)
    return max((middle - reach) / (fights + Z**2), 0), min((middle + reach) / (fights + Z**2), 1)


def _choose(asker: Asker, about: str, peril: str) -> tuple[commands.Ambush, str]:
    """The kinds that were named, or else those of the theme that best fill the party's budget."""
    situation, picker = asker.game.situation, random.Random(asker.seed)
    lead, limit = situation.heroes()[0], muster.budget(situation, peril)

    def ambush(kinds: Sequence[Creature]) -> commands.Ambush:
        return commands.Ambush(who=lead, foes=tuple(commands.Foe(creature=kind.id) for kind in kinds), peril=peril)

    if named := [situation.world.creature[each.id] for each in asker.naming.named(about, ("creature",))][:4]:
        fielded = muster.fill(situation, named, limit)
        left_out = [each.name for place, each in enumerate(named) if place not in fielded]
        return ambush(named), f"There is no room for {listed(left_out, 'or')} in a fight this hard." * bool(left_out)
    fitting = [each for each in situation.world.bestiary if 0 < muster.worth(situation, [each]) <= limit]
    theme = stems(about) - _ASKING - stems(" ".join(each.name for each in situation.system.fights.perils))
    themed = _of_theme(asker, fitting, about, theme) if theme else []
    if not fitting:
        raise NothingFound("That fight cannot be built", "Every creature here is more than such a fight.")
    pool = themed or fitting

    def draw() -> list[Creature]:
        leader = picker.choice(pool)
        kin = [each for each in pool if each is not leader and each.tags[:1] == leader.tags[:1]]
        return [leader, *picker.sample(kin, min(len(kin), picker.randint(0, 1)))]

    def fullness(kinds: Sequence[Creature]) -> float:
        """Anything within a fifth of the budget is as good as full, so that the draw decides."""
        return min(
            muster.worth(situation, [kinds[place] for place in muster.fill(situation, kinds, limit)]) / limit, 0.8
        )

    note = "Nothing of that theme suits this party, so these were drawn from all." * bool(theme and not themed)
    return ambush(max((draw() for _ in range(DRAWS)), key=fullness)), note


def _of_theme(asker: Asker, among: Sequence[Creature], about: str, theme: frozenset[str]) -> list[Creature]:
    if tagged := [each for each in among if theme & stems(f"{each.name} {' '.join(each.tags)}")]:
        return tagged
    said = " ".join(word for word in about.split() if stems(word) & theme)
    scores = asker.encoder.similarities(said, [f"{each.name}. {each.description}" for each in among])
    ranked = sorted(zip(scores, among, strict=True), key=lambda pair: -pair[0])
    return [each for score, each in ranked[:6] if score >= CLOSE]
