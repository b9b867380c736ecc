"""The creator's page. It stands in for whichever form asked for a hero, and posts back to that form's address."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from fastapi import Request, Response
from pydantic import ValidationError

from ...engine import Plan, World
from ...engine.growth.creation import Written
from ...engine.words.names import called, counted, hinted
from ..house import House
from ..play import PlayError
from ..play.errors import MAX_NAME
from ..play.heroes import MAX_DESCRIPTION, Drafting
from ..play.metering import Charge
from .render import STATUS, page

OWN_HERO = "-"  # no ready hero has this id
_PREFIX = "plan."
Fields = Mapping[str, list[str]]


async def ask_for_plan(
    request: Request,
    house: House,
    world: World,
    *,
    may_write: bool,
    error: PlayError | None = None,
    charge: Charge | None = None,
) -> Plan | Response:
    """The plan, once it is sent in and holds. Until then, the page."""
    posted = [(name, str(value)) for name, value in (await request.form()).multi_items()]
    fields: defaultdict[str, list[str]] = defaultdict(list)
    for name, value in posted:
        if name.startswith(_PREFIX) and value.strip():
            fields[name.removeprefix(_PREFIX)].append(value.strip())
    step, plan = _one(fields, "do"), _first_plan(world)
    try:
        plan = _plan(world, fields, may_write) if fields else plan
        drafting = Drafting(plan=plan, describe=_one(fields, "description") if step == "describe" else "")
        if step == "describe" and not drafting.describe:
            raise PlayError("invalid", "empty", "Write a line or two about your hero first.")
        drafted = await house.heroes.draft(world, drafting, may_write=may_write, charge=charge)
    except PlayError as fault:
        error = fault
        drafting = Drafting(plan=_harmless(world, plan, may_write))
        drafted = await house.heroes.draft(world, drafting, may_write=may_write)
    if step == "make" and not (drafted.problems or error):
        return drafted.plan
    return page(
        request,
        "creator.html",
        STATUS[error.kind] if error else 422 if step == "make" else 200,
        world=world,
        form=drafted,
        typed=partial(_one, fields),
        carried=[(name, value) for name, value in posted if not name.startswith(_PREFIX)],
        may_write=may_write,
        error=error,
        max_name=MAX_NAME,
        max_description=MAX_DESCRIPTION,
    )


def _harmless(world: World, plan: Plan, may_write: bool) -> Plan:
    """Without what may have been refused, so that the rest of the form can still be shown."""
    gear = tuple(name for name in plan.gear if may_write or (name in world.item and world.item[name].is_plain))
    return plan.but(description="", gear=gear)


def _first_plan(world: World) -> Plan:
    return Plan(people=next(iter(world.people), None), hero_class=next(iter(world.hero_class), None))


def _plan(world: World, fields: Fields, may_write: bool) -> Plan:
    def under(family: str) -> dict[str, list[str]]:
        return {name.partition(".")[2]: values for name, values in fields.items() if name.startswith(f"{family}.")}

    hero_class, is_written = _one(fields, "class") or None, may_write and "written" in fields
    # What was chosen for another class or people, or under other rules, is not held against the player.
    made_for = (*_one(fields, "for").split(" "), "", "", "")
    same_class = (made_for[0], made_for[2] == "written") == (hero_class or "-", is_written)
    stale = made_for[1] if made_for[1] != _one(fields, "people") else None
    try:
        return Plan.model_validate(
            {
                "name": _one(fields, "name"),
                "description": _one(fields, "description"),
                "people": _one(fields, "people") or None,
                "hero_class": hero_class,
                "stats": {name: values[0] for name, values in under("stat").items() if same_class},
                "improvements": {
                    key: each for key, each in under("step").items() if same_class and key.partition(".")[0] != stale
                },
                # What came as an ingredient is named twice to be bought a second time.
                "picks": [*fields.get("pick", ()), *fields.get("again", []) * 2] if same_class else (),
                "locks": under("lock") if same_class else {},
                "mirrored": fields.get("mirror", ()) if same_class else (),
                "choices": {name: values[0] for name, values in under("choice").items()},
                "ranks": {name: values[0] for name, values in under("rank").items() if values[0] != "0"},
                "spirits": {
                    track: {"words": _one(fields, f"words.{track}"), "points": values[0]}
                    for track, values in under("spirit").items()
                },
                "gear": fields.get("item", ()),
                "overflow": may_write and "overflow" in fields,
                **{key: _one(fields, f"agreed_{key}") or None for key in ("level", "budget") if may_write},
                "kits": {name: values[0] for name, values in under("kit").items() if same_class},
                "written": _written(world, fields) if is_written else None,
            }
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise PlayError("invalid", "bad_request", f"{str(fault['loc'][-1]).capitalize()}: {fault['msg']}.") from None


def _written(world: World, fields: Fields) -> Written:
    gear = [name for line in _one(fields, "gear").splitlines() if line.strip() for name in _things(world, line.strip())]
    further = ((_one(fields, f"also_{n}"), _one(fields, f"also_level_{n}") or "1") for n in (1, 2))
    money, coin = world.system.goods.money, max((coin.value for coin in world.system.goods.coins), default=1)
    purse = _one(fields, "money")
    return Written.model_validate(
        {
            "level": _one(fields, "level") or 1,
            "classes": {name: level for name, level in further if name},
            "trained": fields.get("trained", ()),
            "gear": gear,
            "tracks": {money: int(purse) * coin if purse.isdecimal() else purse} if money and purse else {},
        }
    )


def _things(world: World, line: str) -> list[str]:
    """What is not found is left as typed, for the creator to name as the problem."""
    if found := called(line, world.item.values()):
        return [found.id]
    count, name = counted(line)
    meant = hinted(name, world.item.values())
    return [min(meant, key=lambda gear: len(gear.name)).id] * count if meant else [line]


def _one(fields: Fields, name: str) -> str:
    return next(iter(fields.get(name, ())), "")
