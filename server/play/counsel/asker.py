"""The game as the seat that asks may see it. Look-ups run in a thread, and read through this."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ....engine.rules.base import Named
from ....engine.sheet.sheet import Sheet
from ....engine.words.plain import listed
from ...store import SeatRow, Store
from ...storyteller.aiming import words
from ...storyteller.builtin.encoder import Encoder
from ...storyteller.counsel.naming import Naming
from ...storyteller.counsel.queries import Query
from ...views import RulingView
from ...views.rulebook import Kind, Rule, rulebook
from ..game import Game
from ..rounds import hand_run_turn
from ..views import TurnView, view_turn
from .findings import Citation, NothingFound, Suggestion

_POINTS_BACK = re.compile(r"\b(?:it|its|that|this)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Asker:
    game: Game
    seat: SeatRow
    store: Store
    encoder: Encoder
    seed: int = 0  # for what is drawn by lot; it is never the table's dice
    subject: str = ""  # the key of the rule that was last spoken of
    chosen: str | None = None  # the hero whom the GM asks about

    @property
    def is_gm(self) -> bool:
        return self.seat.role == "gm"

    @cached_property
    def hero(self) -> str | None:
        return self.game.hero_of(self.seat) or self.chosen

    @property
    def sheet(self) -> Sheet:
        if self.hero is None:
            raise NothingFound("You have no hero", "You can ask what a rule says, or what has happened.")
        return self.game.situation.sheet(self.hero)

    @cached_property
    def naming(self) -> Naming:
        return Naming(rulebook(self.game.situation, self.hero, secrets=self.is_gm), self.encoder)

    @cached_property
    def turns(self) -> list[TurnView]:
        """The latest first."""
        return [view_turn(self.game, self.seat, turn) for turn in reversed(self.game.turns)]

    def about(self, query: Query) -> "Asker":
        """A player asks about their own hero alone. The GM asks about whom they name, or else whoever is up."""
        if not self.is_gm:
            return self
        game = self.game
        up = [fight.acting for fight in game.state.conflicts if fight.acting in game.heroes]
        named = self.people_in(query.who or query.about, game.heroes)
        return replace(self, chosen=next(iter((*named, *up)), None) or hand_run_turn(game.state) or game.heroes[0])

    def check_whom(self, query: Query) -> None:
        """A change is never made to a hero who was only guessed at."""
        game, actors = self.game, self.game.state.actors
        named = self.people_in(query.who or query.about, game.heroes)
        if self.is_gm and len(game.heroes) > 1 and not named:
            each = (Suggestion(label=actors[who].name, query=query.but(who=who)) for who in game.heroes)
            raise NothingFound("For whom?", suggestions=tuple(each))
        if named and self.sheet.actor.id not in named:
            raise NothingFound(
                "Only for your own hero",
                f"A change to {listed([actors[who].name for who in named])} is for their player to ask.",
            )

    def people_in(self, text: str, among: Sequence[str]) -> list[str]:
        """By id, or by any word of their name or their player's; the best fit first."""
        said, game = set(words(text)) - {"the", "a", "an", "of"}, self.game

        def fit(who: str) -> int:
            player = game.players[who].name if who in game.players else ""
            return len(said & set(words(f"{game.state.actors[who].name} {player}"))) + set(words(who)).issubset(said)

        return [text] if text in among else sorted(filter(fit, among), key=lambda who: -fit(who))

    def rules(self, text: str, kinds: Collection[Kind] | None = None, *, loosely: bool = True) -> list[Rule]:
        """What the text names; or what was last spoken of, if it only points back; or what it comes near."""
        earlier = self.naming.named(self.subject, kinds) if self.subject and _POINTS_BACK.search(text) else []
        return self.naming.named(text, kinds) or earlier or (self.naming.meant(text, kinds) if loosely and text else [])

    def cite(self, *keys: str) -> tuple[Citation, ...]:
        rules = (self.naming.by_key[key] for key in dict.fromkeys(keys) if key in self.naming.by_key)
        return tuple(Citation(kind="rule", name=rule.name, lines=lines) for rule in rules if (lines := rule.lines))

    def chips(self, only: str = "") -> Iterator[tuple[Citation, RulingView]]:
        """The latest first. `only` may be a chip's id, from however long ago."""
        turns, wanted = self.turns, re.fullmatch(r"chip-(\d{1,9})-\d{1,4}", only)
        if wanted and (old := self.store.reads.one_turn(self.seat.table_id, int(wanted[1]))):
            turns = [
                view_turn(replace(self.game, snapshot=old), self.seat, turn) for turn in old.turns if not turn.undone
            ]
        for turn in turns:
            for place, ruling in reversed(list(enumerate((each for each in turn.rulings if each.chip), 1))):
                chip = f"chip-{turn.number}-{place}"
                if not wanted or chip == only:
                    yield Citation(kind="chip", name=ruling.title, turn=turn.number, chip=chip, ruling=ruling), ruling


def word_in(text: str, scale: Sequence[Named]) -> str | None:
    """The id of the longest of a scale's words that the text has: “very hard” before “hard”."""
    said = f" {' '.join(words(text))} "
    found = [each for each in scale if any(f" {' '.join(words(name))} " in said for name in (each.name, each.id))]
    return max(found, key=lambda each: len(each.name)).id if found else None
