"""What another version of the world does to someone, in words."""

from collections.abc import Callable, Iterator, Mapping

from ..record import Record
from ..rules.base import Named
from ..sentences import ability_sentence
from ..sheet.pools import pick_pools, step_pools
from ..sheet.sheet import Sheet
from ..words.plain import article, listed
from .ids import Ids


class Consequence(Record):
    text: str
    secret: bool = False  # it is not for players


def news_of(ids: Ids, before: Sheet, after: Sheet) -> Iterator[str]:
    name, was, now, old, new = after.actor.name, before.actor, after.actor, ids.old, ids.new
    if was.name != name:
        yield f"{was.name} is now called {name}."
    yield from _held(name, was.knows, now.knows, ids.ability, old.ability, new.ability)
    for lost in (each for each in was.mirrored if ids.ability(each) not in now.mirrored):
        yield f"{name} loses the drawback of {old.ability[lost].name}, and its credit."
    yield from _ledger(before, after)
    for key, option in was.choices.items():
        if key in old.system.choice and ids.choice(key, option) is None:
            yield f"{name}'s {old.system.choice[key].name.lower()}, “{option}”, is gone."
    gear = ({name: item.count for name, item in each.gear.items()} for each in (was, now))
    yield from _held(name, next(gear), next(gear), ids.item, old.item, new.item)
    conditions = (dict.fromkeys((held.condition for held in each.conditions), 1) for each in (was, now))
    yield from _held(name, next(conditions), next(conditions), ids.condition, old.condition, new.condition)
    yield from _callings(ids, before, after)
    for known in was.knows:
        if (same := ids.ability(known) or "") in now.knows and old.ability[known] != new.ability[same]:
            told = ability_sentence(new, new.ability[same])
            if told != ability_sentence(old, old.ability[known]):
                yield f"{name}'s {new.ability[same].name} now reads: {told}"
    for item, had in was.gear.items():
        if (same := ids.item(item) or "") in now.gear and had.equipped and not now.gear[same].equipped:
            yield f"{name} takes off {new.item[same].name}, for want of a place."
    for stat in old.system.number.values():
        if (same := ids.number(stat.id)) and stat.shown and before.read(stat.id) != after.read(same):
            yield f"{name}'s {new.system.number[same].name}: {before.read(stat.id)} → {after.read(same)}."
    yield from _tracks(ids, before, after)
    left = {ids.pool(pool.key): max(pool.left, 0) for pool in (*pick_pools(before), *step_pools(before))}
    pools = [(pool.key, pool.picks.name, pool.left) for pool in pick_pools(after)]
    for key, title, count in (*pools, *((pool.key, pool.improvement.name, pool.left) for pool in step_pools(after))):
        if now.is_hero and max(count, 0) != left.get(key, 0):
            yield f"{name}'s {title} left to choose: {left.get(key, 0)} → {max(count, 0)}."


def _ledger(before: Sheet, after: Sheet) -> Iterator[str]:
    ledger, was, now = after.system.growth.ledger, before.account, after.account
    if ledger and was.spent != now.spent:
        over = f", which is {now.overflow} over" if now.overflow else ""
        yield f"{after.actor.name}'s {ledger.short} spent: {was.spent} → {now.spent} of {now.budget}{over}."
    for ability in map(after.world.ability.__getitem__, after.actor.knows):
        if lacking := [each.name for each in after.world.ingredients(ability) if each.id not in after.actor.knows]:
            yield f"{after.actor.name}'s {ability.name} is made with {listed(lacking)}, which they have yet to buy."


def _held(
    name: str,
    was: Mapping[str, int],
    now: Mapping[str, int],
    follow: Callable[[str], str | None],
    old: Mapping[str, Named],
    new: Mapping[str, Named],
) -> Iterator[str]:
    for key, count in was.items():
        if (same := follow(key)) is None or same not in now:
            yield f"{name} loses {old[key].name}{', which is gone' * (same is None)}."
            continue
        if old[key].name != new[same].name:
            yield f"{name}'s {old[key].name} is now called {new[same].name}."
        if now[same] != count:
            yield f"{name}'s {new[same].name}: {count} → {now[same]}."
    had = set(map(follow, was))
    yield from (f"{name} gains {new[key].name}." for key in now if key not in had)


def _callings(ids: Ids, before: Sheet, after: Sheet) -> Iterator[str]:
    name, was, now = after.actor.name, before.actor, after.actor
    same = [*map(ids.hero_class, was.classes), *([ids.people(was.people)] if was.people else [])]
    present = [calling.id for calling, _ in after.callings]
    for (calling, _), heir in zip(before.callings, same, strict=True):
        if heir not in present:
            yield f"{name} is no longer {article(calling.name)}{', which is gone' * (heir is None)}."
    yield from (f"{name} is now {article(calling.name)}." for calling, _ in after.callings if calling.id not in same)
    word = after.system.growth.level_word.lower()
    if was.level != now.level:
        rest = ", with the rest to take again" if now.earned > was.earned else ""
        yield f"{name}'s {word}: {was.level} → {now.level}{rest}."


def _tracks(ids: Ids, before: Sheet, after: Sheet) -> Iterator[str]:
    def reading(sheet: Sheet, track: str) -> str:
        value, most = sheet.actor.tracks.get(track, 0), sheet.maximum(track)
        return f"{value:,} of {most:,}" if most else f"{value:,}"

    name, olds = after.actor.name, {ids.track(track): track for track in before.system.track}
    for track in before.system.tracks:
        if ids.track(track.id) is None and reading(before, track.id) != "0":
            yield f"{name} loses {track.name} ({reading(before, track.id)}), which is gone."
    for track in after.system.tracks:
        now = reading(after, track.id)
        if track.id not in olds:
            if now != "0":
                yield f"{name} gains {track.name}: {now}."
        elif (was := reading(before, olds[track.id])) != now:
            yield f"{name}'s {track.name}: {was} → {now}."
