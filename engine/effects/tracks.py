"""Moving a track, and counting items in and out."""

from typing import Literal

from ..referee import Event, Referee
from ..rulings import ItemMoved, Told
from ..sheet.sheet import Sheet
from ..state import Item
from .conditions import fit_tracks, happen, track_step


def move(referee: Referee, who: str, track: str, op: Literal["+", "-", "="], amount: int) -> None:
    """Keeps the track between 0 and its maximum. An amount below 0 counts as 0."""
    sheet = referee.sheet(who)
    if sheet.is_gone or sheet.actor.typical:
        return
    amount = max(amount, 0)
    before, limit = sheet.actor.tracks.get(track, 0), sheet.maximum(track)
    if op == "+":
        wanted = before + amount if referee.system.track[track].stacks else max(before, amount)
    else:
        wanted = before - amount if op == "-" else amount
    after = max(wanted if limit is None else min(wanted, limit), 0)
    if after == before and (op == "=" or amount == 0):
        return
    step = track_step(referee, who, track, before, after, limit)
    # Taking from nothing is worth a mention only as a blow to someone who has health to lose.
    if after == before and op == "-" and not (step.role == "health" and limit):
        return
    referee.note(step)
    referee.change_actor(who, tracks={**sheet.actor.tracks, track: after})
    if after > before and step.role in ("health", "clock"):
        happen(referee, Event("healed", who, (track,), amount=after - before))
    # A mark on a track that is already full sets it off again.
    if wanted > before and after == limit:
        happen(referee, Event("filled", who, (track,), amount=wanted - after))
    if after == 0 < before:
        happen(referee, Event("emptied", who, (track,), amount=-wanted))


def pour(referee: Referee, who: str, source: str, track: str, amount: int) -> None:
    """Only what is really gained is taken from the `source`."""
    sheet = referee.sheet(who)
    before, left = sheet.actor.tracks.get(track, 0), sheet.actor.tracks.get(source, 0)
    if not left and before != sheet.maximum(track):
        referee.note(Told(voice="note", text=f"{sheet.actor.name} has no {referee.system.track[source].name} left."))
    move(referee, who, track, "+", min(amount, left))
    move(referee, who, source, "-", referee.state.actors[who].tracks.get(track, 0) - before)


def count_item(referee: Referee, who: str, gear: str, change: int) -> None:
    sheet = referee.sheet(who)
    held = sheet.actor.gear.get(gear, Item(count=0, equipped=not in_the_way(sheet, gear)))
    count = max(held.count + change, 0)
    if count == held.count:
        return
    # Of several with charges, the most drained is the one that goes.
    charges = referee.world.item[gear].charges
    drained = max(held.drained + min(change, 0) * (charges.count if charges else 0), 0)
    if is_slotted(sheet):  # one is equipped if there is room, and a spare is the first to go
        worn = min(held.count - held.spare if held.count else int(has_room(sheet, gear)), count) * held.equipped
        held = held.but(equipped=worn > 0, spare=count - worn if worn else 0)
    carried = {**sheet.actor.gear, gear: held.but(count=count, drained=drained)}
    referee.change_actor(who, gear={name: item for name, item in carried.items() if item.count})
    name = referee.world.item[gear].name
    referee.note(ItemMoved(who=sheet.who, gear=gear, name=name, change=count - held.count))
    fit_tracks(referee, who)


def in_the_way(sheet: Sheet, gear: str) -> list[str]:
    """What they would have to take off to wear this."""
    items, off = sheet.world.item, list[str]()
    for place in items[gear].places:
        worn = [name for name, item in sheet.actor.gear.items() if item.equipped and place in items[name].places]
        worn = [name for name in worn if name not in off]
        off += worn[: max(len(worn) + 1 - sheet.system.goods.places[place], 0)]
    return off


def is_slotted(sheet: Sheet) -> bool:
    burden = sheet.system.goods.burden
    return burden is not None and burden.slots is not None


def has_room(sheet: Sheet, gear: str) -> bool:
    return sheet.read("burden.slots") + sheet.world.item[gear].slots <= sheet.read("burden.most_slots")


def room(sheet: Sheet, track: str) -> int | None:
    """How much more can be marked on it as a cost; None if any amount can."""
    most = None if sheet.system.track[track].overfills else sheet.maximum(track)
    return None if most is None else max(most - sheet.actor.tracks.get(track, 0), 0)
