"""What each track is to a hero, read from how the world uses it."""

from ..rules.ability import Ability, Cost
from ..rules.effects import Effect, MoveTrack, flatten
from ..rules.world import World


def effects_of(ability: Ability) -> list[Effect]:
    return list(flatten((*ability.on_hit, *ability.on_miss, *ability.on_use)))


class Tracks:
    def __init__(self, world: World) -> None:
        self.system = system = world.system
        costs = {(cost.track, cost.op) for ability in world.abilities for cost in ability.cost}
        costs |= {(loose.track, loose.op)} if (loose := system.powers.loose) else set[tuple[str, str]]()
        self.spent = {track for track, op in costs if op == "-"}
        marked = {track for track, op in costs if op == "+"}
        risked = flatten(effect for risk in system.checking.risks for effect in risk.effects)
        self.burdens = marked | {effect.track for effect in risked if effect.kind == "track" and effect.op == "+"}
        self.health = {system.health.track, system.health.buffer} if system.health else set[str | None]()
        self.wealth = {system.goods.money, system.growth.track}
        effects = (effect for ability in world.abilities for effect in effects_of(ability))
        moved = {effect.track for effect in effects if effect.kind == "track"}
        # A gain in a track with modifiers is a lasting change, and of the rest nothing shows the use.
        self.known = {
            track.id
            for track in system.tracks
            if (track.id in {*self.spent, *self.burdens, *moved} or track.slot or track.starts == "full")
            and (track.id in self.burdens or not track.mods)
        }

    def is_gain(self, effect: MoveTrack) -> bool:
        """Whether it could leave someone better off."""
        if effect.track in self.burdens:
            return effect.op != "+"
        if effect.op == "-":
            return self.system.track[effect.track].starts == "empty" and effect.track not in self._wanted
        return effect.amount.text != "0"

    def is_a_price(self, cost: Cost) -> bool:
        """Small change is none, and nor is a mark on a track that nothing shows to be a burden."""
        track = self.system.track[cost.track or ""]
        if cost.op == "+":
            return track.id in self.burdens
        return track.id not in self.burdens and (track.id in self.spent or track.starts == "full")

    def is_a_gift(self, cost: Cost) -> bool:
        """Whether paying it leaves them better off, or might."""
        if cost.op == "+":
            return cost.track not in self.burdens
        return cost.track in self.burdens or cost.track not in self._wanted

    @property
    def _wanted(self) -> set[str | None]:
        return {*self.health, *self.wealth, *self.known}
