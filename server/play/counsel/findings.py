"""What a look-up gives, and what is kept of an answer."""

from typing import Literal

from ....engine.commands import Command
from ....engine.record import Record
from ....engine.rules.base import Outcome
from ...storyteller.counsel.queries import Look, Query
from ...views import RulingView


class Citation(Record):
    """A rule with its text, a chip or a turn of the log, or the journal."""

    kind: Literal["rule", "chip", "turn", "journal"]
    name: str
    lines: tuple[str, ...] = ()
    turn: int | None = None
    chip: str | None = None  # its id in the log
    ruling: RulingView | None = None


class Chance(Record):
    name: str
    share: float
    outcome: Outcome | None = None

    @property
    def percent(self) -> str:
        """What can happen is never rounded to what cannot."""
        return ">99%" if 0.995 <= self.share < 1 - 1e-9 else "<1%" if 0 < self.share <= 0.005 else f"{self.share:.0%}"


class Suggestion(Record):
    label: str
    query: Query


class Proposal(Record):
    """A change, as the engine's own command; or else a turn to take back."""

    title: str
    lines: tuple[str, ...] = ()  # what the engine did with it, when it was tried
    hero: str | None = None  # whom it benefits
    command: Command | None = None
    undoes: int | None = None


class Finding(Record):
    title: str
    lines: tuple[str, ...] = ()
    chances: tuple[Chance, ...] = ()
    fine: str = ""  # how it was worked out
    cites: tuple[Citation, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    subject: str = ""  # the key of the rule that a following “it” would mean
    proposal: Proposal | None = None

    @property
    def text(self) -> str:
        """For a model, which sees no more than the seat does."""
        chances = (f"{each.name}: {each.percent}" for each in self.chances)
        card = (f"A card is offered: {self.proposal.title}.", *self.proposal.lines) if self.proposal else ()
        cited = (f"{each.name}: {' '.join(each.lines)}" for each in self.cites if each.lines)
        return "\n".join(filter(None, (self.title, *chances, *self.lines, *card, self.fine, *cited)))


class Answer(Record):
    words: str = ""  # a model's
    teller: str = ""
    notice: str = ""
    looks: tuple[Look, ...] = ()
    findings: tuple[Finding, ...] = ()


class NothingFound(Exception):
    """Ends a look-up early, with what to say instead."""

    def __init__(self, title: str, *lines: str, suggestions: tuple[Suggestion, ...] = ()) -> None:
        super().__init__(title)
        self.finding = Finding(title=title, lines=lines, suggestions=suggestions)


def suggest(label: str, look: Look, about: str = "", word: str = "", who: str = "") -> Suggestion:
    return Suggestion(label=label, query=Query(look=look, about=about, word=word, who=who))
