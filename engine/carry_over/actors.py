"""One person, under another version of their world."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..effects.tracks import in_the_way, is_slotted
from ..growth.learning import give
from ..referee import Referee
from ..rules.ability import Cost
from ..rules.cast import Character
from ..rules.system import Track
from ..sheet.grains import refitted
from ..sheet.pools import highest_for, is_within, pick_pools
from ..sheet.sheet import Sheet
from ..state import Actor, Raise
from .ids import Ids, rekeyed


def translated(ids: Ids, actor: Actor) -> Actor:
    """In the new version's ids, and without what is gone. Levels in a lost class can be taken again in another."""
    classes, picked, raises = rekeyed(actor.classes, ids.hero_class), rekeyed(actor.picked, ids.pool), list[Raise]()
    for each in actor.raises:
        family, dot, name = each.subject.rpartition(".")
        subject, pool = (ids.training if family else ids.number)(name), ids.pool(each.pool) if each.pool else None
        if subject is not None:
            raises.append(each.but(subject=family + dot + subject, pool=pool or ""))
        elif pool and picked.get(pool):
            picked[pool] -= 1
    unspent = sum(actor.classes.values()) - sum(classes.values()) if classes else 0
    conditions = tuple(
        held.but(condition=condition, save=held.save and (check := ids.check(held.save[0])) and (check, held.save[1]))
        for held in actor.conditions
        if (condition := ids.condition(held.condition))
    )
    return actor.but(
        creature=ids.creature(actor.creature),
        ready=ids.hero(actor.ready),
        made=actor.made or bool(actor.ready and not ids.hero(actor.ready)),
        level=actor.level - unspent,
        earned=actor.earned + unspent,
        classes=classes,
        people=ids.people(actor.people),
        picked=picked,
        raises=tuple(raises),
        stats=rekeyed(actor.stats, ids.number),
        trained=rekeyed(actor.trained, ids.training),
        knows=rekeyed(actor.knows, ids.ability),
        locks={new: kept for old, made in actor.locks.items() for new, kept in ids.locks(old, made)},
        priors=rekeyed(actor.priors, ids.ability),
        mirrored=rekeyed(actor.mirrored, ids.drawback),
        choices=dict(filter(None, (ids.choice(*pair) for pair in actor.choices.items()))),
        upholds=tuple(each.but(due=_due(ids, each.due)) for each in actor.upholds),
        leaves=tuple(each for each in actor.leaves if ids.has_words(each.words)),
        gear=rekeyed(actor.gear, ids.item),
        max=rekeyed(actor.max, ids.track),
        tracks=rekeyed(actor.tracks, ids.track),
        spirits=rekeyed(actor.spirits, ids.track),
        spare=rekeyed(actor.spare, ids.grain),
        refunds=rekeyed(actor.refunds, ids.tree),
        conditions=conditions,
        spent=rekeyed(actor.spent, lambda name: ids.usable(actor, name)),
        habits=rekeyed(actor.habits, lambda name: ids.usable(actor, name)),
        rested=rekeyed(actor.rested, lambda rest: ids.among(ids.new.system.rest, "system", "rests", rest)),
    )


def _due(ids: Ids, costs: tuple[Cost, ...]) -> tuple[Cost, ...]:
    return tuple(cost.model_copy(update={"track": track}) for cost in costs if (track := ids.track(cost.track or "")))


def rewritten(actor: Actor, was: Actor, now: Actor) -> Actor:
    """What has been changed in how they are written is changed in them, beside all that play has done."""
    changes: dict[str, Any] = {
        field: getattr(now, field)
        for field in ("creature", "people", "choices", "spirits", "resists", "fears", "immune")
        if getattr(actor, field) == getattr(was, field)
    }
    if (actor.classes, actor.level) == (was.classes, was.level):
        changes |= {"classes": now.classes, "level": now.level, "earned": max(actor.earned - was.earned, 0)}
    stats = {name: value for name, value in actor.stats.items() if name in now.stats or value != was.stats.get(name)}
    for name, value in now.stats.items():
        if name in was.stats and name not in actor.stats:  # a rank that was refunded
            continue
        raised = sum(each.amount for each in actor.raises if each.subject == name)
        stats[name] = value + (stats[name] - was.stats[name] if name in stats and name in was.stats else raised)
    counts = _shifted(*({name: item.count for name, item in each.gear.items()} for each in (actor, was, now)))
    return actor.but(
        **changes,
        stats=stats,
        max={**{name: most for name, most in actor.max.items() if name not in was.max}, **now.max},
        knows=_shifted(actor.knows, was.knows, now.knows),
        locks={**now.locks, **actor.locks},
        mirrored=_shifted(actor.mirrored, was.mirrored, now.mirrored),
        trained=_shifted(actor.trained, was.trained, now.trained),
        gear={name: (actor.gear.get(name) or now.gear[name]).but(count=count) for name, count in counts.items()},
    )


def fit(referee: Referee, ids: Ids, before: Sheet, who: str, written: Character | None) -> None:
    """Brings a translated actor within the new rules. `before` is their sheet under the old."""
    world, actor = referee.world, referee.state.actors[who]
    knows = {name: min(rank, world.ability[name].ranks) for name, rank in actor.knows.items()}
    earned = max(min(actor.earned, referee.system.growth.top - actor.level), 0)
    mirrored = {name: min(rank, world.ability[name].ranks) for name, rank in actor.mirrored.items()}
    referee.change_actor(who, knows=knows, mirrored=mirrored, earned=earned)
    if actor.is_hero:
        _follow_features(referee, ids, before, who, written)
        _give_back_picks(referee, ids, before, who)
        hero = refitted(referee.system, referee.state, referee.state.actors[who])
        referee.change(actors={**referee.state.actors, who: hero})
    _fit_gear(referee, ids, before, who)
    sheet = referee.sheet(who)
    referee.change_actor(who, spent={name: count for name, count in actor.spent.items() if sheet.ability(name)})
    olds = {ids.track(track.id): track for track in before.system.tracks}
    for track in referee.system.tracks:
        sheet = referee.sheet(who)
        value = _track_value(before, olds.get(track.id), sheet, track, written)
        if value != sheet.actor.tracks.get(track.id, 0):
            referee.change_actor(who, tracks={**sheet.actor.tracks, track.id: value})


def _shifted(own: Mapping[str, int], was: Mapping[str, int], now: Mapping[str, int]) -> dict[str, int]:
    counts = dict(own)
    for name in {**was, **now}:
        before, after, has = was.get(name, 0), now.get(name, 0), own.get(name, 0)
        counts[name] = max(has, min(after, has + after - before)) if after > before else has - (before - after)
    return {name: count for name, count in counts.items() if count > 0}


def _features(sheet: Sheet) -> Counter[str]:
    return Counter(
        name
        for calling, given in sheet.callings
        for level, names in calling.features.items()
        if level <= given.get("level", sheet.actor.level)
        for name in names
    )


def _follow_features(referee: Referee, ids: Ids, before: Sheet, who: str, written: Character | None) -> None:
    sheet = referee.sheet(who)
    was, now = Counter(rekeyed(_features(before), ids.ability)), _features(sheet)
    lost = was - now - Counter(written.knows if written else ())
    referee.change_actor(who, knows=dict(Counter(sheet.actor.knows) - lost))
    give(referee, who, (name for name in (now - was).elements() if sheet.actor.knows.get(name, 0) < now[name]))


def _give_back_picks(referee: Referee, ids: Ids, before: Sheet, who: str) -> None:
    """No state says which pick paid for what, so it is the narrowest that could have."""
    picked = dict(referee.state.actors[who].picked)
    gone = Counter({name: rank for name, rank in before.actor.knows.items() if ids.ability(name) is None})
    for ability in map(before.world.ability.__getitem__, (gone - _features(before)).elements()):
        for pool in pick_pools(before):
            key, highest = ids.pool(pool.key) or "", highest_for(before, pool, ability)
            if picked.get(key) and is_within(before, pool, ability) and (highest is None or ability.level <= highest):
                picked[key] -= ability.level if pool.picks.priced else 1
                break
    referee.change_actor(who, picked=picked)


def _fit_gear(referee: Referee, ids: Ids, before: Sheet, who: str) -> None:
    """What there is no longer a place for is taken off. Someone written with more than fits keeps that on."""
    sheet, room = referee.sheet(who), referee.system.goods.places == before.system.goods.places
    worn = {ids.item(name): before.world.item[name].places for name in before.actor.gear}
    moved = {name for name in sheet.actor.gear if not room or worn.get(name) != sheet.world.item[name].places}
    carried, sheet = sheet.actor.gear, sheet.but(gear={})
    for name, item in carried.items():
        charges = referee.world.item[name].charges
        drained = min(item.drained, item.count * charges.count) if charges else 0
        fitted = item.but(drained=drained, equipped=item.equipped and not (name in moved and in_the_way(sheet, name)))
        fitted = fitted.but(spare=min(item.spare, item.count - 1) if fitted.equipped and is_slotted(sheet) else 0)
        sheet = sheet.but(gear={**sheet.actor.gear, name: fitted})
    most_over = _slots_over(before)
    for name, item in reversed(list(sheet.actor.gear.items())):
        if item.equipped and sheet.world.item[name].slots and _slots_over(sheet) > most_over:
            sheet = sheet.but(gear={**sheet.actor.gear, name: item.but(equipped=False, spare=0)})
    referee.change_actor(who, gear=sheet.actor.gear)


def _slots_over(sheet: Sheet) -> int:
    return max(int(sheet.read("burden.slots") - sheet.read("burden.most_slots")), 0) if is_slotted(sheet) else 0


def _track_value(before: Sheet, old: Track | None, sheet: Sheet, track: Track, written: Character | None) -> int:
    """What was spent stays spent, and what was marked stays marked. Nothing is filled or emptied by that alone."""
    most, system = sheet.maximum(track.id), sheet.system
    if old is None:
        starts: Mapping[str, int] = written.tracks if written else system.growth.tracks if sheet.actor.made else {}
        is_full = track.starts == "full" or track.id in sheet.actor.max
        value = starts.get(track.id, (most or 0) if is_full else 0)
    else:
        had, was_most = before.actor.tracks.get(old.id, 0), before.maximum(old.id)
        value = had
        if most is not None and track.starts == "full" and (track.grows or was_most is None):
            value = had + most - was_most if was_most is not None and old.starts == "full" else had or most
        if had and track.when_empty:
            value = max(value, 1)
        if most and had != was_most and track.starts == "empty" and (track.when_full or _has_cards(sheet, track)):
            value = min(value, most - 1)
    if system.health and system.health.track == track.id:
        health = before.system.health
        was_up = health is None or before.read(health.track) > 0 or not before.maximum(health.track)
        value = max(value, 1) if was_up else 0
    return max(value if most is None else min(value, most), 0)


def _has_cards(sheet: Sheet, track: Track) -> bool:
    return any(card.on == "filled" and track.id in (card.of or (track.id,)) for card in sheet.world.cards)
