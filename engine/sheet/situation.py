"""A world and a state, read together."""

from collections.abc import Mapping

from ..commands import Leaning
from ..formula import FormulaError, Number
from ..rules.adventure import Adventure, Person, Scene
from ..rules.base import DAY, HOUR
from ..rules.effects import ProgressClock
from ..rules.world import World
from ..rulings import Refused
from ..state import Fight, State
from .sheet import Sheet


class Situation:
    def __init__(self, world: World, state: State) -> None:
        self.world = world.with_inventions(state.inventions)
        self.system = world.system
        self.state = state
        self.leanings: dict[str, dict[str, Leaning]] = {}  # what is said of each one's traits, for the command in hand
        self._sheets: dict[str, Sheet] = {}
        self._read_beyond: set[str] = set()  # whose sheets have read more than their own state

    def sheet(self, who: str) -> Sheet:
        if who not in self._sheets:
            if who not in self.state.actors:
                raise Refused("no_such_actor", f"nobody here is called “{who}”")
            self._sheets[who] = Sheet(self.world, self.state.actors[who], self.read_story)
        return self._sheets[who]

    @property
    def adventure(self) -> Adventure | None:
        return self.world.adventure.get(self.state.story.adventure or "")

    @property
    def scene(self) -> Scene | None:
        adventure = self.adventure
        return adventure.scene.get(self.state.story.scene or "") if adventure else None

    def clocks(self) -> list[ProgressClock]:
        """Those that can be ticked here, the nearest first."""
        holders = (self.scene, self.adventure, self.system)
        return [clock for holder in holders if holder is not None for clock in holder.clocks]

    def present(self) -> list[str]:
        """Everyone who is here. An adventure's people are only in their own scenes."""
        people: Mapping[str, Person] = self.adventure.person if self.adventure else {}
        here = self.scene.people if self.scene else ()
        return [
            who
            for who, actor in self.state.actors.items()
            if (actor.out in (None, "yielded") or actor.is_hero)
            and (who not in people or (who in here and self.sheet(who).holds(people[who].needs)))
        ]

    def heroes(self) -> list[str]:
        """Those who are alive."""
        return [who for who, actor in self.state.actors.items() if actor.is_hero and not self.sheet(who).is_gone]

    def fighters(self, fight: Fight) -> list[str]:
        """Those who still get a turn."""
        here = self.present() if self.adventure else self.state.actors
        return [
            who for who in fight.order if who in here and not (self.state.actors[who].out or self.sheet(who).is_gone)
        ]

    def enemies(self, who: str) -> list[str]:
        """Those still standing on the other side of their fight."""
        fight = self.fight_of(who)
        return [
            other
            for other in (self.fighters(fight) if fight else ())
            if fight and self.is_opposition(fight, other) != self.is_opposition(fight, who)
            if self.sheet(other).is_standing
        ]

    def is_opposition(self, fight: Fight, who: str) -> bool:
        """A pool's conflict can set one hero against another."""
        actor = self.state.actors[who]
        return not {who, actor.follows}.isdisjoint(fight.contest.rivals) if fight.contest else actor.side != "party"

    def is_unopposed(self, who: str) -> bool:
        fight = self.fight_of(who)
        return not (fight and fight.contest) and all(self.sheet(enemy).is_down for enemy in self.enemies(who))

    @property
    def is_contested(self) -> bool:
        """Whether a pool's conflict goes on, which those outside it cannot walk away from either."""
        return any(fight.contest for fight in self.state.conflicts)

    def fight_of(self, who: str) -> Fight | None:
        return next((fight for fight in self.state.conflicts if who in fight.order), None)

    def read_story(self, reader: str, name: str) -> Number:
        story = self.state.story
        self._read_beyond.add(reader)
        match name.split("."):
            case ["flag", flag]:
                return story.flags.get(flag, 0)
            case ["clock", clock]:
                return story.clocks.get(clock, 0)
            case ["visited", scene]:
                return int(scene in story.visited)
            case ["down", who]:
                return int(who in self.state.actors and self.sheet(who).is_down)
            case ["since", condition]:
                began = (held.since for held in self.state.actors[reader].conditions if held.condition == condition)
                return self.state.clock - min(began, default=self.state.clock)
            case ["fighting"]:
                return int(self.fight_of(reader) is not None)
            case ["arena", arena]:
                fight = self.fight_of(reader)
                return int(bool(fight and fight.contest and fight.contest.arena == arena))
            case ["party"]:
                return sum(actor.is_hero for actor in self.state.actors.values())
            case ["hour"]:
                return self.state.clock % DAY // HOUR
            case ["day"]:
                return self.state.clock // DAY + 1
            case _:
                raise FormulaError(f"@{name} is not on the sheet")
