"""A new primitive, in the few terms that a player can put one in."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ..formula import Formula
from ..record import Record
from ..rules.ability import Ability
from ..rules.effects import OPERATIONS, ROLL_GROUPS
from ..rules.world import World
from ..rulings import Refused
from ..words.plain import capital
from .inventing import id_for

MAX_RULE = 400
Word = Annotated[str, Field(max_length=120)]
Change = Literal["add", "times", "over", "least", "most", "fixed", "advantage", "training", "expertise"]
_TRAINS = {"training": 1, "expertise": 2}
_GROUPS = {"checks": "All checks", "saves": "All saves", "attacks": "Attack rolls", "damage": "Damage dealt"}


class Proposal(Record):
    """With nothing but its `rule`, it is the table's to apply."""

    name: Word = ""
    rule: Annotated[str, Field(max_length=MAX_RULE, description="In plain words.")] = ""
    family: Word = ""
    price: Annotated[int, Field(ge=0, le=1000)] | None = Field(default=None, description="Else its family's usual.")
    purchases: Annotated[int, Field(ge=1, le=10, description="How often it can be bought.")] = 1
    number: Word = Field(default="", description="What it changes, if anything: one of `numbers`.")
    change: Change = "add"
    amount: Annotated[int, Field(ge=-1000, le=1000)] = 1
    only_if: Annotated[str, Field(max_length=200, description="A formula. The change counts while it holds.")] = ""
    access: Word = Field(default="", description="What it opens, if anything: one of `words`.")
    resists: Word = Field(default="", description="What it halves, if anything: one of `natures`.")


class Palette(Record):
    """What a proposal can name, with the name of each."""

    families: tuple[str, ...]
    numbers: dict[str, str]
    words: dict[str, str]
    natures: dict[str, str]


def palette_of(world: World) -> Palette:
    system, health = world.system, world.system.health
    ledger, weaving = system.growth.ledger, system.powers.weaving
    budgeting = ledger.budget.names if ledger else ()
    numbers = {each.id: each.name for each in (*system.number.values(), *system.checks) if each.shown}
    numbers |= {each.id: f"Most {each.name}" for each in system.tracks if each.max and not each.quiet}
    numbers |= {name: _GROUPS[name] for name in ROLL_GROUPS if name in _GROUPS}
    aspects = weaving.aspects if weaving else ()
    return Palette(
        families=tuple(dict.fromkeys(each.group for each in world.abilities if each.price is not None and each.group)),
        numbers={key: name for key, name in numbers.items() if key not in budgeting},
        words={f"{a.id}.{word.id}": f"{a.name}: {word.name}" for a in aspects for word in a.words if word.tier},
        natures={each: capital(each) for each in ((*health.sources, *health.types) if health else ())},
    )


def as_written(world: World, proposal: Proposal, price: int) -> dict[str, Any]:
    """As a world's file would have it. It has yet to be audited."""
    palette, kinds = palette_of(world), [each.kind for each in world.abilities if each.price is not None]
    named = ((proposal.number, palette.numbers), (proposal.access, palette.words), (proposal.resists, palette.natures))
    for name, known in named:
        if name and name not in known:
            raise Refused("not_on_list", f"“{name}” is nothing that a proposal can name here")
    aspect, _, word = proposal.access.partition(".")
    return {
        "id": id_for(world, proposal.name),
        "name": proposal.name,
        **({"kind": max(dict.fromkeys(kinds), key=kinds.count)} if kinds else {}),
        "group": proposal.family,
        "description": proposal.rule,
        "price": price,
        "ranks": proposal.purchases,
        "use": {"mode": "passive"},
        "mods": [_mod(proposal)] if proposal.number else [],
        "permits": [{"aspect": aspect, "word": word}] if word else [],
        "resists": [proposal.resists] if proposal.resists else [],
    }


def proposal_of(ability: Ability) -> Proposal:
    """The terms that it was written from."""
    terms: dict[str, Any] = {"name": ability.name, "rule": ability.description[:MAX_RULE], "family": ability.group}
    terms |= {"price": ability.price, "purchases": ability.ranks, "resists": next(iter(ability.resists), "")}
    for permit in ability.permits[:1]:
        terms["access"] = f"{permit.aspect}.{permit.word}"
    for mod in ability.mods[:1]:
        kind = next((kind for kind in ("add", *OPERATIONS) if getattr(mod, kind)), None)
        trains = next((name for name, degree in _TRAINS.items() if degree == mod.trains), "advantage")
        terms |= {"number": mod.to, "change": kind or trains, "only_if": str(mod.needs or "")}
        amount: Formula | None = getattr(mod, kind) if kind else None
        terms["amount"] = int(amount.value(lambda _: 1)) if amount else 1
    return Proposal().but(**terms)


def _mod(proposal: Proposal) -> dict[str, Any]:
    mod: dict[str, Any] = {"to": proposal.number, "needs": proposal.only_if.strip() or None}
    if proposal.change == "advantage":
        return mod | {"edge": "advantage"}
    if proposal.change in _TRAINS:
        return mod | {"trains": _TRAINS[proposal.change]}
    adds_up = proposal.change == "add" and proposal.purchases > 1
    stage = {"stage": "bonus"} if proposal.change in ("times", "over") else {}
    return mod | stage | {proposal.change: f"{proposal.amount}{' * @rank' * adds_up}"}
