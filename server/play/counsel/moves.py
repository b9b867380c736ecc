"""The odds of what someone can spend dice on in a pool's conflict."""

import re

from ....engine.checks.roll import Cast
from ....engine.conflicts import plays, tactics
from ....engine.conflicts.blows import title_of
from ....engine.conflicts.conflict import Seen, conflict_of
from ....engine.contest import Play
from ....engine.odds.checks import Fall, falls
from ...storyteller.aiming import words
from ...storyteller.contending import dice_named
from .asker import Asker
from .findings import Chance, Finding

MOST_SHOWN = 6
_FINE = "Exact odds, counted and not rolled. They leave out what anyone does in answer."


def odds_of_a_move(asker: Asker, about: str) -> Finding | None:
    """Of the action that is named, whether or not this is its moment."""
    conflict, said = conflict_of(asker.game.situation, asker.sheet.actor.id), " ".join(words(about))
    if conflict is None:
        return None
    who, now = asker.sheet.actor.id, conflict.now
    actions = (each for each in conflict.arena.actions if now.form in each.forms)
    known = [*_open_to(conflict, who), *(Play(who=who, action=each.id, check=each.check) for each in actions)]
    play = next((each for each in known if re.search(rf"\b{_stem(conflict, each)}(?:e|e?s|ed|ing)?\b", said)), None)
    if play is None or (rank := plays.rank_of(conflict, play)) < 1:
        return None
    if now.form != "event":
        play = play.but(dice=min(dice_named(about) or play.dice or rank, rank))
    if play.spot:
        play = play.but(spot=next((spot for spot in conflict.arena.spot if spot in said.split()), play.spot))
    cast = Cast(conflict.at, plays.trial_of(conflict, play))
    ways, mean = falls(cast), plays.promise(conflict, play)
    counts = range(1, min(max(fall.total for fall in ways), MOST_SHOWN) + 1)
    return Finding(
        title=f"Odds: {title_of(conflict, play)}",
        chances=tuple(Chance(name=f"{n} or more", share=_at_least(n, ways), outcome="success") for n in counts or [1]),
        lines=(f"{asker.sheet.actor.name} rolls {_hand(cast)}, for {mean:.1f} successes on average.",),
        fine=_FINE,
        cites=asker.cite(f"check:{play.check}"),
    )


def odds_of_each_move(asker: Asker) -> Finding | None:
    """Of those that are open now, with all the dice that they can take."""
    conflict = conflict_of(asker.game.situation, asker.sheet.actor.id)
    found = _open_to(conflict, asker.sheet.actor.id)[:MOST_SHOWN] if conflict else []
    if conflict is None or not found:
        return None
    casts = {title_of(conflict, play): Cast(conflict.at, plays.trial_of(conflict, play)) for play in found}
    return Finding(
        title=f"Odds for {asker.sheet.actor.name} here",
        chances=tuple(Chance(name=f"{n}: {_hand(c)}", share=_at_least(1, falls(c))) for n, c in casts.items()),
        fine=f"The chance of any success. {_FINE}",
    )


def _open_to(conflict: Seen, who: str) -> list[Play]:
    if conflict.now.form == "event":
        return tactics.best_skills(conflict, who)
    return [*(tactics.works(conflict, who) if who in conflict.now.goals else ()), *plays.open_plays(conflict, who)]


def _stem(conflict: Seen, play: Play) -> str:
    named = conflict.action_of(play) or conflict.at.system.check[play.check]
    return re.escape(" ".join(words(named.name)).removesuffix("e"))


def _hand(cast: Cast) -> str:
    return f"{cast.hand.dice}d{cast.hand.sides} against {cast.hand.against}"


def _at_least(successes: int, ways: list[Fall]) -> float:
    return float(sum(fall.chance for fall in ways if fall.total >= successes))
