"""What a storyteller gives and takes. It says what, or how big; the amounts and the limits are the world's."""

import re

from ..commands import Gift
from ..effects import tracks
from ..growth import allowance, levels
from ..referee import Referee
from ..rulings import Refused
from ..words.money import money_text
from ..words.names import called, counted, described, telling_words
from ..words.plain import capital, listed
from .trade import keep


def gift(referee: Referee, command: Gift) -> None:
    if referee.sheet(command.who).is_gone:
        raise Refused("cannot_act", f"{referee.sheet(command.who).actor.name} is past that")
    match command.what:
        case "item":
            (_take_item if command.take else _give_item)(referee, command)
        case "money":
            _money(referee, command)
        case "experience":
            _experience(referee, command)
        case "milestone":
            if not command.waived:
                raise allowance.too_much("a milestone is a whole level")
            referee.open("growth", "A milestone", None, subject="milestone")
            levels.milestone(referee)


def _give_item(referee: Referee, command: Gift) -> None:
    who, name = command.who, capital(" ".join(command.word.split()))
    if not telling_words(name):
        raise Refused("nothing_named", "say what is handed over")
    gear, count = called(name, referee.world.item.values()), 1
    if gear is None:
        count, things = counted(name)
        gear = described(things, referee.world.item.values())
    if gear is None and re.match(r"[\d,.]{2,} ", name) and referee.system.goods.money:
        raise Refused("no_such_item", f"“{name}” is no item, and money is given by its size")
    if gear is not None and not command.waived:
        if gear.price is None:
            raise allowance.too_much(f"{gear.name} has no price")
        allowance.draw_on(referee, who, "worth", gear.price * count, gear.name)
    referee.open("gear", "Gained", who, subject="give_item")
    if gear is None:
        keep(referee, who, name, kept=True)
    else:
        tracks.count_item(referee, who, gear.id, count)


def _take_item(referee: Referee, command: Gift) -> None:
    who, actor = command.who, referee.state.actors[command.who]
    gear = described(command.word, map(referee.world.item.__getitem__, actor.gear))
    keepsake = next((name for name in actor.keepsakes if telling_words(name) == telling_words(command.word)), None)
    referee.open("gear", "Lost", who, subject="take_item")
    if gear is not None:
        tracks.count_item(referee, who, gear.id, -1)
    elif keepsake is not None:
        keep(referee, who, keepsake, kept=False)
    else:
        raise Refused("not_carried", f"{actor.name} carries no “{command.word}”")


def _money(referee: Referee, command: Gift) -> None:
    who, amount, track = command.who, _amount(referee, command), referee.system.goods.money or ""
    if command.take and not referee.sheet(who).read(track):
        raise Refused("cannot_pay", f"{referee.sheet(who).actor.name} has no money")
    if not (command.take or command.waived):
        allowance.draw_on(referee, who, "worth", amount, money_text(referee.system, amount))
    referee.open(
        "gear", "Paid out" if command.take else "A reward", who, subject="take_money" if command.take else "give_money"
    )
    tracks.move(referee, who, track, "-" if command.take else "+", amount)


def _experience(referee: Referee, command: Gift) -> None:
    """It is the whole party's, and it follows something that the dice have shown to be achieved."""
    if command.take:
        raise Refused("not_usable", "experience is never taken away")
    if not (referee.state.story.feat or command.waived):
        raise allowance.too_much("nothing has been achieved since the last award")
    referee.change_story(feat=False)
    referee.open("growth", "An award", None, subject="award")
    for hero in referee.heroes():
        amount = _amount(referee, command.but(who=hero))
        if not command.waived:
            allowance.draw_on(referee, hero, "experience", amount, f"{amount:,} experience")
        tracks.move(referee, hero, referee.system.growth.track or "", "+", amount)


def _amount(referee: Referee, command: Gift) -> int:
    sizes = {size.id: formula for size in referee.system.goods.gifts if (formula := getattr(size, command.what))}
    if command.word not in sizes:
        choice = f"pick {listed(list(sizes), 'or')}" if sizes else "this world has none"
        raise Refused("no_such_size", f"“{command.word}” is not a size of {command.what}: {choice}")
    sheet = referee.sheet(command.who)
    return max(sheet.rounded(sizes[command.word].roll(sheet.read, referee.draw(command.who, "gift"))[0]), 0)
