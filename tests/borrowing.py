"""Worlds to add to from a library, and a hero who learns and uses what was added."""

from functools import cache
from itertools import product

from rulebard.engine import Refusal, commands
from rulebard.engine.rules.cast import Character
from rulebard.server.studio.composer.choices import Choices
from rulebard.server.studio.composer.compose import compose
from rulebard.server.studio.editions import Edition
from rulebard.server.studio.library.catalog import Catalog
from rulebard.server.studio.library.habits import Habits
from support import Table, shipped

OATH = {"name": "Oath", "roll": "2d6", "tracks": [{"name": "Blood Oath"}], "pays": "Blood Oath", "powers": "Rites"}
COMPOSED = {
    "2d6": OATH,
    "d20": {"roll": "d20"},
    "pool": {
        "roll": "pool",
        "fights": "consequences",
        "tracks": [{"name": "Strain", "kind": "marked"}],
        "pays": "Strain",
        "loose": True,
    },
}
WORLDS = ("classic-d20", "moves", "forged", *COMPOSED)


@cache
def edition(name):
    return Edition(compose(Choices.model_validate(COMPOSED[name]))) if name in COMPOSED else Edition.of(shipped(name))


@cache
def catalog(name):
    return Catalog(name, edition(name))


_HABITS = {}


def try_out(world, name):
    """“used”, “learned” for one that is never simply used, or else “unlearned: why” or “waits: why”."""
    ability = world.ability[name]
    habits = _HABITS.get(id(world)) or _HABITS.setdefault(id(world), Habits(world))
    foe = max(world.bestiary, key=lambda each: not each.immune and sum(each.max.values()))
    ending = ""
    for sheet, first in product(habits.veterans, habits.paths_to(ability)):
        actor = sheet.actor
        hero = Character(
            level=actor.level, stats=actor.stats, knows=first, **{"class": next(iter(actor.classes), None)}
        )
        table = Table(world, hero=hero, friend=hero, foe=Character(creature=foe.id))
        table.state = table.state.but(actors={**table.state.actors, "hero": table.state.actors["hero"].but(picked={})})
        learned = table.attempt(commands.Learn(who="hero", ability=name, source="pick"))
        if isinstance(learned, Refusal):
            ending = ending or f"unlearned: {learned.sentence}"
            continue
        if ability.use.mode == "passive" or ability.trigger:
            return "learned"
        if health := world.system.health:
            friend = table.state.actors["friend"]
            hurt = friend.but(tracks={**friend.tracks, health.track: min(friend.tracks.get(health.track, 0), 1)})
            table.state = table.state.but(actors={**table.state.actors, "friend": hurt})
        targets = {"self": (), "ally": ("friend",)}.get(ability.aim, ("foe",))
        used = table.attempt(commands.Use(who="hero", ability=name, targets=targets))
        if not isinstance(used, Refusal):
            return "used"
        ending = f"{'waits' if used.code in ('needs_unmet', 'not_now', 'no_fight') else used.code}: {used.sentence}"
    return ending
