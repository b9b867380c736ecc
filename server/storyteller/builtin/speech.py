"""Phrases about someone, who is “you” to a lone player and has a name at a shared table."""

import re

from ....engine.rulings import Who
from ....engine.words.plain import capital, mid_sentence
from ..moment import Moment


class Speech:
    def __init__(self, moment: Moment) -> None:
        self.moment = moment

    def does(self, who: Who | None, phrase: str, **values: object) -> str:
        """`{who}` is the subject, and verbs are made to agree with it: “take(s)”, “is|are”."""
        you = who is None or self.is_you(who)
        phrase = re.sub(r"(\w+)\|(\w+)", r"\2" if you else r"\1", re.sub(r"\((e?s)\)", "" if you else r"\1", phrase))
        return capital(phrase.format(who=self.name(who) if who else "you", **values))

    def name(self, who: Who) -> str:
        return "you" if self.is_you(who) else mid_sentence(who.name)

    def is_you(self, who: Who | None) -> bool:
        return not self.moment.for_party and self.is_hero(who)

    def is_hero(self, who: Who | None) -> bool:
        actor = self.moment.situation.state.actors.get(who.id) if who else None
        return actor is not None and actor.is_hero
