"""An ability: a spell, a feature, a technique or a move."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..formula import Formula
from .base import ONE, Count, Definition, Duration, Id, Named, Prose, Score, Title
from .effects import Effects, Traits


class Cost(Definition):
    """Either a spell slot, or a track that is spent (`-`) or marked (`+`)."""

    slot: Annotated[int, Field(ge=1, le=20)] | None = None
    track: Id | None = None
    op: Literal["-", "+"] = "-"
    amount: Formula = ONE

    @model_validator(mode="after")
    def _slot_or_track(self) -> Self:
        if (self.slot is None) == (self.track is None):
            raise ValueError("a cost names either a slot or a track")
        if self.slot is not None and (self.op != "-" or self.amount != ONE):
            raise ValueError("a slot cost takes one slot, so it has no op or amount")
        return self


class Uses(Definition):
    count: Formula = ONE
    per: Id = "rest"  # one of PERIODS, or the id of a rest
    recharge: Formula | None = None  # rolled as each of their turns starts; if it holds, the uses are back


PERIODS = ("rest", "turn", "fight", "scene", "day")


class Size(Named):
    value: Score


class Resolution(Definition):
    mode: Literal["auto", "passive", "check", "attack", "save"] = "auto"
    check: Id | None = None
    stat: Id | None = None
    bonus: Formula | None = None  # replaces the sheet's number, as in a creature's stat block
    against: Formula | None = None
    opposed: Id | None = None  # the check that the target rolls, whose total must be beaten, as well as any `against`
    advantage: Formula | None = None  # whoever rolls has it if this holds
    disadvantage: Formula | None = None
    risk: Id | None = None
    pool: Formula | None = None  # reaches the weakest targets first, until their health uses it up


class Exclusion(Definition):
    """The abilities that something is never together with."""

    abilities: tuple[Id, ...] = ()
    kinds: tuple[Title, ...] = ()
    groups: tuple[Title, ...] = ()
    lists: tuple[Id, ...] = ()

    def covers(self, ability: "Ability") -> bool:
        return (
            ability.id in self.abilities
            or ability.kind in self.kinds
            or ability.group in self.groups
            or not set(ability.lists).isdisjoint(self.lists)
        )


class Twofold(Definition):
    """It adds to a roll where it helps, and takes from one where it hinders. A judge or the player can say which."""

    helps: Prose = ""  # when it does
    hinders: Prose = ""
    helps_with: tuple[Id, ...] = ()  # the checks on which it does unless someone says otherwise, with those below them
    hinders_with: tuple[Id, ...] = ()
    by: Annotated[int, Field(ge=1, le=100)] = 2
    upgrade: Count | None = None  # the points of its second rank, at which it no longer hinders

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if (
            not (self.helps or self.hinders)
            or (self.helps_with and not self.helps)
            or (self.hinders_with and not self.hinders)
        ):
            raise ValueError("say in words when it helps, and when it hinders")
        return self


class Lock(Definition):
    """A choice that is made as the ability is learned, and is never changed. Its formulas read `@lock.OPTION`."""

    name: Title = "Affinity"
    affinities: tuple[Id, ...] = ()  # it is attuned to those that are locked
    options: tuple[Named, ...] = ()
    ranks: Annotated[tuple[Annotated[int, Field(ge=1, le=100)], ...], Field(min_length=1)] = (1,)  # each locks one

    def names(self, affinities: Mapping[str, Named]) -> dict[str, str]:
        known = (affinities[name] for name in self.affinities if name in affinities)
        return {each.id: each.name for each in (*known, *self.options)}

    def count(self, rank: int) -> int:
        return sum(each <= rank for each in self.ranks)

    @model_validator(mode="after")
    def _has_enough(self) -> Self:
        if len({*self.affinities, *(each.id for each in self.options)}) < max(len(self.ranks), 2):
            raise ValueError("a lock needs two things to choose from, and at least one for each of its ranks")
        return self


class Boost(Definition):
    """A stronger form, which holds unless its user leaves it out. The ability's formulas read `@boost`."""

    text: Title
    needs: Formula | None = None


class Augment(Definition):
    """What an ability adds to another action. Its formulas read `@intensity`, which also multiplies its cost."""

    kinds: tuple[Title, ...] = ()  # of the abilities and weapons that it can be added to
    targets: tuple[Literal["self", "one", "ally", "area"], ...] = ()  # narrows those
    checks: tuple[Id, ...] = ()
    cost: tuple[Cost, ...] = ()
    dice: Formula | None = None  # added to the check's number
    result: Formula | None = None
    reach: Formula | None = None
    range: Formula | None = None
    lasts: Formula | None = None  # multiplies how long its conditions last
    on_hit: Effects = ()

    def at(self, intensity: int, rank: int) -> "Augment":
        """With both worked in, as several on one action each have their own."""
        values = {"intensity": intensity, "rank": rank}
        written = self.model_dump_json(exclude_unset=True)
        known = Augment.model_validate_json(
            re.sub(r"@(intensity|rank)(?![\w.])", lambda name: f"({values[name[1]]})", written)
        )
        costs = (
            each.model_copy(update={"amount": Formula.of(f"{intensity} * ({each.amount})")}) for each in known.cost
        )
        return known.model_copy(update={"cost": tuple(costs)})

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if not (self.kinds or self.checks):
            raise ValueError("an augment names the kinds of ability, or the checks, that it can be added to")
        if any(cost.slot for cost in self.cost):
            raise ValueError("an augment is paid from tracks")
        return self


class Ability(Named, Traits):
    kind: Title = "Ability"
    group: str = ""
    level: Annotated[int, Field(ge=0, le=100)] = 0
    description: Prose = ""
    when: Prose = ""
    lists: tuple[Id, ...] = ()
    ranks: Annotated[int, Field(ge=1, le=100)] = 1
    who: Formula | None = None  # who can have it
    excludes: Exclusion | None = None
    learned: Literal["anyhow", "level_up", "granted"] = "anyhow"  # granted: by a class or a people alone
    opens: tuple[Id, ...] = ()  # lists, to their picks
    scales_with: Id | None = None  # its `@level` is their level in this class, or 1 without it
    price: Count | None = None  # in the system's ledger, for each rank
    credit: Count | None = None  # what its reverse gives, as a drawback. With none, it cannot be mirrored
    refers: tuple[Id, ...] = ()  # its ingredients, which are bought and counted once, however many refer to them
    words: Mapping[Id, Id] = Field(default={})  # it is a working, of these words by their aspects
    twofold: Twofold | None = None
    affinities: tuple[Id, ...] = ()  # that it is attuned to
    lock: Lock | None = None
    boost: Boost | None = None
    augment: Augment | None = None
    needs: Formula | None = None
    cost: tuple[Cost, ...] = ()
    uses: Uses | None = None
    scale: tuple[Size, ...] = ()
    action: Id | None = None
    time: Duration | None = None
    strain: Duration | None = None  # it is hard work, and calls for the system's roll of exertion this often
    complexity: Count | None = None  # it decides its phase, in a fight that has them
    concentration: bool = False
    upkeep: tuple[Cost, ...] | None = None  # it lasts while it is kept up, and this is due each round
    target: Literal["self", "one", "ally", "area"] | None = None
    others_only: bool = False  # the ally cannot be its user
    range: Count | None = None  # it matters only on a fight's ground
    melee: bool = False  # even if its range is long
    free: bool = False  # it takes none of a turn, and no roll follows it
    trigger: Literal["hit", "struck", "strike", "power", "roll", "failure", "risk"] | None = (
        None  # when it is offered to its user
    )
    offered: Formula | None = None  # narrows when it is offered, but not when it can be used
    softens: Formula | None = None  # what it takes off the severity of a risk
    reach: Formula | None = None
    strikes: Formula | None = None
    use: Resolution = Resolution()
    on_hit: Effects = ()
    on_miss: Effects = ()
    on_use: Effects = ()  # on the user, once, whatever is rolled

    @property
    def base_slot(self) -> int | None:
        return next((cost.slot for cost in self.cost if cost.slot is not None), None)

    @property
    def aim(self) -> Literal["self", "one", "ally", "area"]:
        """Its target, which when left out is one foe for anything that strikes, and else the user."""
        if self.target is not None:
            return self.target
        strikes = self.use.mode in ("attack", "save") or any(
            effect.kind == "damage" and effect.to == "target" for effect in self.on_hit
        )
        return "one" if strikes else "self"

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if sum(cost.slot is not None for cost in self.cost) > 1:
            raise ValueError("an ability can cost only one slot")
        if self.use.mode == "passive" and (self.cost or self.on_hit or self.on_miss or self.on_use):
            raise ValueError("a passive ability is never used, so it has mods and no cost or effects")
        is_a_plain_attack = self.use.mode == "attack" and self.use.against is None
        if self.use.opposed is not None and self.use.mode != "check" and not is_a_plain_attack:
            raise ValueError("`opposed` goes with the mode check, or with an attack in place of `against`")
        if self.augment is not None and self.use.mode != "passive":
            raise ValueError("an augment is never used by itself, so its mode is passive")
        if any(cost.slot for cost in self.upkeep or ()):
            raise ValueError("upkeep is paid from tracks")
        if self.use.pool is not None and self.use.mode != "auto":
            raise ValueError("a pool goes with the mode auto")
        if (self.trigger == "risk") != (self.softens is not None):
            raise ValueError("the trigger risk and `softens` go together")
        if self.offered is not None and self.trigger is None:
            raise ValueError("`offered` goes with a trigger")
        if self.others_only and self.target != "ally":
            raise ValueError("`othersOnly` goes with the target ally")
        if self.twofold and self.ranks != (1 if self.twofold.upgrade is None else 2):
            raise ValueError("what helps and hinders has two ranks if it has an upgrade, and else one")
        if self.on_miss and self.use.mode == "auto":
            raise ValueError("an ability that just happens never misses, so it has no onMiss")
        return self
