"""Giving and ending conditions, and the concentration that holds some up."""

from collections.abc import Callable
from dataclasses import replace

from ..referee import Event, Referee
from ..rulings import ConditionMoved, Told, TrackMoved
from ..sheet.sheet import Sheet
from ..state import Affliction


def give(referee: Referee, who: str, affliction: Affliction, duration: str | None) -> None:
    sheet = referee.sheet(who)
    condition = referee.world.condition[affliction.condition]
    moved = ConditionMoved(who=sheet.who, condition=condition.id, name=condition.name, change="gained")
    if sheet.is_gone:
        return
    if sheet.is_immune_to(condition.id):
        referee.note(moved.but(change="immune"))
        return
    affliction = affliction.but(since=referee.state.clock)
    # The same cause renews its condition. Another cause lies beside it, and ends on its own terms.
    others = (held for held in sheet.actor.conditions if not _renews(condition.again, affliction, held))
    referee.change_actor(who, conditions=(affliction,) if condition.final else (*others, affliction))
    referee.fresh.add((who, condition.id))
    referee.note(moved.but(duration=duration))
    fit_tracks(referee, who, sheet)
    happen(referee, Event("gained", who, (condition.id,)))
    if referee.sheet(who).stopped_by is not None:
        lose_focus(referee, who)


def end(referee: Referee, who: str, ending: Callable[[Affliction], bool], *, lapsed: bool = False) -> None:
    sheet = referee.sheet(who)
    ended = [held for held in sheet.actor.conditions if ending(held)]
    if not ended:
        return
    kept = tuple(held for held in sheet.actor.conditions if held not in ended)
    referee.change_actor(who, conditions=kept)
    for name in dict.fromkeys(held.condition for held in ended):
        if all(held.condition != name for held in kept):
            title = referee.world.condition[name].name
            referee.note(ConditionMoved(who=sheet.who, condition=name, name=title, change="lost", lapsed=lapsed))
            happen(referee, Event("lost", who, (name,)), sheet)
    fit_tracks(referee, who, sheet)
    # With nothing left to hold up, concentration is over.
    for holder in dict.fromkeys(held.held_by for held in ended if held.held_by):
        if holder in referee.state.actors and not held_up(referee, holder):
            referee.change_actor(holder, focus=None)


def held_up(referee: Referee, holder: str) -> list[int | None]:
    """When each thing that their concentration keeps up would run out."""
    actors = [actor for actor in referee.state.actors.values() if actor.out != "gone"]
    ends = [held.ends_at for actor in actors for held in actor.conditions if held.held_by == holder]
    return [*ends, *(actor.leaves_at for actor in actors if actor.held_by == holder)]


def dismiss(referee: Referee, who: str) -> None:
    """Takes someone out of the story, with whatever they held up or had summoned."""
    lose_focus(referee, who)
    referee.change_actor(who, out="gone")
    for actor in referee.state.actors.values():
        if actor.follows == who and actor.out != "gone":
            dismiss(referee, actor.id)


def lose_focus(referee: Referee, who: str) -> None:
    actor = referee.state.actors[who]
    if actor.focus is None:
        return
    referee.change_actor(who, focus=None)
    referee.note(Told(voice="note", text=f"{actor.name} no longer concentrates on {actor.focus.name}."))
    for other in referee.state.actors:
        end(referee, other, lambda held: held.held_by == who)
        if referee.state.actors[other].held_by == who:
            dismiss(referee, other)


def happen(referee: Referee, event: Event, sheet: Sheet | None = None) -> None:
    """Ends at once the conditions that last until this happens, and leaves the event for the rule cards."""
    cards = tuple(
        (card, bearer)
        for bearer in (sheet or referee.sheet(event.who)).bearers
        for card in bearer.traits.cards
        if card.on == event.happening
        # What gave them a condition does not also set it off.
        and (
            card.on in ("gained", "lost") or not bearer.held or (event.who, bearer.held.condition) not in referee.fresh
        )
    )
    referee.events.append(replace(event, cards=cards) if cards else event)
    if referee.state.actors[event.who].conditions:
        # What the last blow of a fight gave is new, and ends with that fight all the same.
        spared = () if event.happening == "fight_end" else referee.fresh
        end(
            referee,
            event.who,
            lambda held: event.happening in held.until and (event.who, held.condition) not in spared,
            lapsed=event.happening in ("check", "fight_end", "turn_start", "turn_end"),
        )


def _renews(again: str, new: Affliction, old: Affliction) -> bool:
    is_alike = again == "renews" or (again == "strongest" and new.amount == old.amount)
    return is_alike and _identity(new) == _identity(old)


def _identity(held: Affliction) -> tuple[str | None, ...]:
    return held.condition, held.cause, held.held_by, held.upheld and f"{held.by} {held.upheld}"


def fit_tracks(referee: Referee, who: str, before: Sheet | None = None) -> None:
    """A maximum that has fallen takes the track down with it, which is not damage."""
    sheet = referee.sheet(who)
    for track, value in sheet.actor.tracks.items():
        limit = sheet.maximum(track)
        if limit is not None and before is not None and referee.system.track[track].follows:
            if (after := min(max(value + limit - (before.maximum(track) or 0), 0), limit)) != value:
                referee.change_actor(who, tracks={**referee.state.actors[who].tracks, track: after})
                referee.note(track_step(referee, who, track, value, after, limit))
        elif limit is not None and value > limit:
            referee.change_actor(who, tracks={**referee.state.actors[who].tracks, track: limit})
            referee.note(track_step(referee, who, track, value, limit, limit))


def track_step(referee: Referee, who: str, track: str, before: int, after: int, limit: int | None) -> TrackMoved:
    definition, health = referee.system.track[track], referee.system.health
    role = "other" if definition.slot is None else "slot"
    if health is not None and track in (health.track, health.buffer):
        role = "health" if track == health.track else "buffer"
        role = "clock" if role == "health" and health.as_clock else role
    actor = referee.sheet(who).who
    goods = referee.system.goods
    coins = tuple((coin.name, coin.value) for coin in goods.coins) if track == goods.money else ()
    return TrackMoved(
        who=actor, track=track, name=definition.name, before=before, after=after, max=limit, role=role, coins=coins
    )
