"""How much a storyteller may give a hero without the host's word."""

from typing import Literal

from ..referee import Referee
from ..rulings import Refused

Kind = Literal["worth", "experience", "lessons"]

NEEDS_HOST = "needs_host"


def draw_on(referee: Referee, who: str, kind: Kind, amount: int, what: str) -> None:
    sheet, goods, story = referee.sheet(who), referee.system.goods, referee.state.story
    here, this_level = story.gifted.get(who, {}), sheet.actor.gifted
    for limits, given, when in (
        (goods.per_level, this_level, "at this level"),
        (goods.per_scene, here, "in one scene"),
    ):
        limit = getattr(limits, kind)
        if limit is not None and given.get(kind, 0) + amount > sheet.whole(limit):
            raise too_much(f"{what} is more than the storyteller may give {when}")
    referee.change_story(gifted={**story.gifted, who: {**here, kind: here.get(kind, 0) + amount}})
    referee.change_actor(who, gifted={**this_level, kind: this_level.get(kind, 0) + amount})


def too_much(cause: str) -> Refused:
    return Refused(NEEDS_HOST, f"{cause}, so it needs the host's word")
