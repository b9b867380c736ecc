"""One conflict, read as it stands: its teams, and each one's pool."""

from typing import Any, Generic, TypeVar

from ..contest import Contest, Play
from ..field.staging import pooling
from ..referee import Referee
from ..rules.conflicts import Manoeuvre
from ..rulings import Refused, Told
from ..sheet.situation import Situation
from ..state import Fight
from ..words.plain import mid_sentence

_S = TypeVar("_S", bound=Situation, covariant=True)


class Conflict(Generic[_S]):
    """The one that `member` is in."""

    def __init__(self, at: _S, member: str) -> None:
        self.at, self._member, self.rules = at, member, pooling(at.system)
        self.arena = self.rules.arena[self.now.arena]

    @property
    def fight(self) -> Fight:
        fight = self.at.fight_of(self._member)
        if fight is None:
            raise Refused("no_fight", f"{self.at.sheet(self._member).actor.name} is not in a conflict")
        return fight

    @property
    def now(self) -> Contest:
        contest = self.fight.contest
        assert contest is not None  # every fight of this rhythm has one
        return contest

    @property
    def title(self) -> str:
        return self.now.name or f"{self.rules.name_of(self.now.form)}: {self.arena.name.lower()}"

    def name(self, who: str) -> str:
        return mid_sentence(self.at.sheet(who).actor.name)

    def standing(self) -> list[str]:
        return [who for who in self.at.fighters(self.fight) if self.at.sheet(who).is_standing]

    def is_rival(self, who: str) -> bool:
        return self.at.is_opposition(self.fight, who)

    def team(self, *, rivals: bool) -> list[str]:
        return [who for who in self.standing() if self.is_rival(who) == rivals]

    def pool(self, who: str) -> int:
        return self.at.state.actors[who].tracks.get(self.rules.track, 0)

    def most(self, who: str) -> int:
        return self.at.sheet(who).maximum(self.rules.track) or 0

    def free(self, who: str) -> int:
        """What is left of their pool once their declared dice are set aside."""
        return self.pool(who) - sum(play.dice or 0 for play in self.now.plays if play.who == who)

    def is_stunned(self, who: str) -> bool:
        return self.rules.stunned in self.at.sheet(who).conditions

    def is_able(self, who: str) -> bool:
        sheet = self.at.sheet(who)
        return not (sheet.is_down or self.is_stunned(who)) and (self.now.form == "event" or self.pool(who) > 0)

    def is_minion(self, who: str) -> bool:
        return self.rules.minion is not None and self.at.sheet(who).holds(self.rules.minion)

    def action_of(self, play: Play) -> Manoeuvre | None:
        return self.arena.action.get(play.action or "")

    def declared(self, stance: str) -> list[Play]:
        return [play for play in self.now.plays if (action := self.action_of(play)) and action.stance == stance]

    def attacks(self) -> list[Play]:
        """Those that their target can answer."""
        proactive = self.declared("proactive")
        return [play for play in proactive if play.target in self.at.enemies(play.who)]


Seen = Conflict[Situation]


class Live(Conflict[Referee]):
    """One that is being ruled on."""

    def change(self, **changes: Any) -> None:
        self.at.change_fight(self.fight, contest=self.now.but(**changes))

    def mark_done(self, who: str) -> None:
        self.change(done=tuple(dict.fromkeys((*self.now.done, who))))

    def next_round(self) -> None:
        self.at.change_fight(self.fight, round=self.fight.round + 1)

    def say(self, text: str) -> None:
        self.at.note(Told(voice="note", text=text[:1].upper() + text[1:]))


def conflict_of(situation: Situation, who: str) -> Seen | None:
    fight = situation.fight_of(who)
    return Conflict(situation, who) if fight and fight.contest else None
