"""Giving a working a name, and adding a primitive that the host has agreed to."""

from ..commands import Invent, KeepWorking, Learn
from ..referee import Referee
from ..rules.ability import Ability
from ..rules.invention import Invention
from ..rulings import Refused
from ..sheet.access import lack_words, lacks, opens
from ..words.plain import listed
from . import gates, learning
from .inventing import check_name, check_open, id_for
from .soundness import check_sound

LEDGER = "ledger"  # in place of a pick's key


def keep_working(referee: Referee, command: KeepWorking) -> None:
    who, weaving, world = command.who, referee.system.powers.weaving, referee.world
    if weaving is None:
        raise Refused("no_workings", "nobody in this world makes up workings")
    check_name(world, command.name)
    try:
        words, sheet = weaving.woven(command.words).words, referee.sheet(who).but(conditions=())
    except ValueError as error:
        raise Refused("bad_words", str(error)) from None
    if missing := lacks(sheet, words, by_leave=False):
        needed = listed([lack_words(world, lack) for lack in missing])
        raise Refused("no_access", f"it needs {needed}, and an exception cannot be kept")
    owned = [world.ability[name] for name in sheet.actor.knows]
    chosen = [pair for pair in weaving.chosen(words) if pair[1].tier]
    ability = Ability(
        id=id_for(world, command.name),
        name=command.name,
        kind=weaving.kept,
        description=command.description,
        when=command.description,
        words=words,
        refers=tuple(each.id for each in owned if any(opens(p, *pair) for p in each.permits for pair in chosen)),
    )
    _add(referee, who, ability)
    referee.open("growth", f"Keeps {ability.name}", who, subject=ability.id)
    learning.gain(referee, who, ability)


def add_primitive(referee: Referee, command: Invent) -> None:
    """The host has agreed to it and to its price. `waived` allows an overflow."""
    who, ability = command.who, command.ability
    check_open(referee.world)
    check_name(referee.world, ability.name)
    if referee.system.growth.ledger is None or ability.price is None:
        raise Refused("no_price", f"{ability.name} has no price to pay")
    check_sound(gates.bare(referee.sheet(who)), ability)
    _add(referee, who, ability.model_copy(update={"id": id_for(referee.world, ability.name)}))
    referee.change(drafts={hero: draft for hero, draft in referee.state.drafts.items() if hero != who})
    learning.learn(referee, Learn(who=who, ability=referee.state.inventions[-1].ability.id, waived=command.waived))


def _add(referee: Referee, who: str, ability: Ability) -> None:
    made = Invention(ability=ability, owner=who, maker=referee.sheet(who).actor.name)
    referee.change(inventions=(*referee.state.inventions, made))
