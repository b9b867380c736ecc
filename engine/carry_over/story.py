"""Where the story stands, under another version of its world."""

from collections.abc import Callable

from ..rules.adventure import Adventure
from ..rules.effects import ProgressClock
from ..rules.world import World
from ..state import Story
from .ids import Ids, rekeyed
from .news import Consequence

Follow = Callable[[str], str | None]


def carry_story(ids: Ids, story: Story, cast: Follow, news: list[Consequence]) -> Story:
    """If its scene is gone, it goes back to the latest that was visited and is still there."""
    old, new = ids.old.adventure.get(story.adventure or ""), ids.new.adventure.get(ids.adventure(story.adventure) or "")

    def scene_id(name: str) -> str | None:
        return ids.among(new.scene, "adventures", old.id, "scenes", name) if old and new else None

    visited = tuple(filter(None, map(scene_id, story.visited)))
    was, scene = old.scene.get(story.scene or "") if old else None, None
    if old and new is None:
        news.append(Consequence(text=f"{old.name} is gone, so the story goes on from here without it."))
    elif was and new:
        scene = new.scene[scene_id(was.id) or (visited[-1] if visited else new.scenes[0].id)]
        if scene_id(was.id) is None:
            news.append(Consequence(text=f"{was.title} is gone, so the story goes back to {scene.title}."))
        visited += (scene.id,) * (scene.id not in visited)
    title = scene.title if scene else story.title
    return story.but(
        adventure=new and new.id,
        scene=scene and scene.id,
        title=title,
        safe=scene.safe if scene else story.safe,
        ended=story.ended or bool(scene and scene.ending),
        clocks=_clocks(ids, story, old, new, news),
        visited=visited,
        done=tuple(filter(None, (_done(ids, story.adventure or "", key, cast) for key in story.done))),
        failures=tuple(
            each.but(who=who, check=check, place=title if each.place == story.title else each.place)
            for each in story.failures
            if (who := cast(each.who)) and (check := ids.check(each.check))
        ),
        gifted=rekeyed(story.gifted, cast),
    )


def _all_clocks(world: World, adventure: Adventure | None) -> dict[str, tuple[tuple[str, ...], ProgressClock]]:
    holders = [(("system",), world.system.clocks)]
    if adventure:
        at = ("adventures", adventure.id)
        holders = [*holders, (at, adventure.clocks), *(((*at, "scenes", s.id), s.clocks) for s in adventure.scenes)]
    return {clock.id: ((*at, "clocks", clock.id), clock) for at, clocks in holders for clock in clocks}


def _clocks(
    ids: Ids, story: Story, old: Adventure | None, new: Adventure | None, news: list[Consequence]
) -> dict[str, int]:
    """A change of size neither fills one nor opens one that was full."""
    before, after, filled = _all_clocks(ids.old, old), _all_clocks(ids.new, new), dict[str, int]()
    for name, ticks in story.clocks.items():
        path, was = before[name]
        if (now := ids.among(after, *path)) is None:
            news += [Consequence(text=f"The clock {was.name} is gone.", secret=True)] if ticks else []
            continue
        size = after[now][1].size
        filled[now] = size if ticks >= was.size else min(ticks, size - 1)
        if size != was.size:
            news.append(Consequence(text=f"{was.name}: {ticks} of {was.size} → {filled[now]} of {size}.", secret=True))
    return filled


def _done(ids: Ids, adventure: str, key: str, cast: Follow) -> str | None:
    """The mark of an option that is used up, or of a card that plays once. One for nothing does no harm."""
    at = ("adventures", adventure)
    match key.split(" "):
        case ["world", "card", card]:
            return f"world card {ids.spelled('cards', card)}"
        case ["adventure", "card", card]:
            return f"adventure card {ids.spelled(*at, 'cards', card)}"
        case ["scene", scene, "card" | "option" as kind, name]:
            parts = ("cards",) if kind == "card" else ("topics", "checks", "exits")
            spellings = {ids.spelled(*at, "scenes", scene, part, name) for part in parts}
            return f"scene {ids.spelled(*at, 'scenes', scene)} {kind} {next(iter(spellings - {name}), name)}"
        case [who, *words, "card", card]:
            bearer, card = _bearer(ids, " ".join(words), card)
            return cast(who) and f"{cast(who)} {bearer} card {card}"
        case _:
            return key


def _bearer(ids: Ids, name: str, card: str) -> tuple[str, str]:
    """What has a card is marked by its name."""
    for part in ("abilities", "conditions", "gear", "classes", "peoples", "bestiary"):
        for was in getattr(ids.old, part):
            if was.name == name and any(each.id == card for each in was.cards):
                names = (now.name for now in getattr(ids.new, part) if now.id == ids.spelled(part, was.id))
                return next(names, name), ids.spelled(part, was.id, "cards", card)
    return name, card
