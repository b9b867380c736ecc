"""Which weapon, or which roll, a plain attack is."""

import re

from ...actions import ActAction, CheckAction, ContendAction, UseAction
from ...views.options import usual_attack
from ..aiming import Named, words
from ..menu import Entry
from ..moment import Moment
from . import wording

_FROM_AFAR = re.compile(
    r"\b(?:shoot\w*|shot|fires?|loose\w*|let fly|arrows?|bolts?|\w*bow|sling|throw\w*|hurl\w*|snipe\w*|pistol|gun)\b"
)
_BARE_HANDED = re.compile(r"\b(?:punch|kick|wrestl|tackl|headbutt|fist|elbow|knee\b|slap|uppercut|unarmed)")


class Blows:
    def __init__(self, moment: Moment, own: list[Entry], named: Named, nameless: str) -> None:
        self.moment, self.own, self.named, self.line = moment, own, named, nameless
        self.system = moment.situation.system

    def usual(self) -> Entry | None:
        if (pool := self.system.fights.pool) and self.system.fights.rhythm == "pool":
            harms = {each.id for each in pool.arenas[0].actions if each.harms}
            blows = (e for e in self.own if isinstance(e.action, ActAction) and e.action.action in harms)
            return next(blows, None) or next((e for e in self.own if isinstance(e.action, ContendAction)), None)
        if (blow := self.by_verb()) and blow.kind == "check":
            return blow
        match usual_attack(self.moment.situation, self.moment.hero, None):
            case UseAction(ability=ability), _:
                keys = [ability]
            # A roll does nothing to someone who is no foe, though the scene may have a way to make them one.
            case CheckAction(check=check, stat=stat), _ if {*self.named.sure} <= {*self.moment.foes}:
                keys = [f"check_{check}", f"check_{check}_{stat}"]
            case _:
                keys = []
        return next((entry for entry in self.own if entry.key in keys), None)

    def by_verb(self) -> Entry | None:
        """The roll or the free attack that best fits a line like “I kick him downstairs”, however loosely."""
        verb, foe_named = wording.violence(self.line), {*self.named.sure, *self.named.either} & {*self.moment.foes}
        if verb is None or not (foe_named or (self.moment.scene.fight and not self.named.sure)):
            return None
        if self.system.fights.rhythm == "pool":
            return self.usual() if self.moment.scene.conflicts else None
        means = self._rolls() or self._free_attacks(verb)
        return next((entry for entry in means if wording.lists(entry.when[0], verb)), next(iter(means), None))

    def any(self) -> Entry | None:
        """For a line that is known to be an attack. It is never a power, which the player would have described."""
        if self.system.fights.rhythm == "pool":
            return self.usual()
        if rolls := self._rolls():
            if not self.moment.foes or not {*self.named.sure} <= {*self.moment.foes}:
                return None
            far = [e for e in rolls if bool(_FROM_AFAR.search(e.when[0].lower())) == bool(_FROM_AFAR.search(self.line))]
            return self.by_verb() or next(iter(far), rolls[0])
        weapons, said = [entry for entry in self.own if entry.kind == "weapon"], words(self.line)
        named = (e for e in weapons for word in said if len(word) > 2 and words(e.name)[-1].endswith(word))
        fitting = (entry for entry in self._free_attacks(self.line) if entry in weapons)
        return next(named, None) or next(fitting, None) or next(iter(weapons), None)

    def in_hand(self) -> Entry | None:
        """The one weapon whose last word ends the line: “with my staff”."""
        said = words(self.line)[-3:]
        found = [e for e in self.own if e.kind == "weapon" and said == ["with", "my", words(e.name)[-1]]]
        return found[0] if len(found) == 1 else None

    def _rolls(self) -> list[Entry]:
        checks = [(entry.action.check, entry) for entry in self.own if isinstance(entry.action, CheckAction)]
        return [entry for name in self.system.fights.rolls for check, entry in checks if check == name]

    def _free_attacks(self, text: str) -> list[Entry]:
        """Those that the words could mean: from afar, with bare hands, or else with something in hand."""
        unarmed = self.system.weapons.unarmed if self.system.weapons else None
        return [
            entry
            for entry in self.own
            if (ability := entry.ability) and not entry.costly and ability.aim == "one"
            if any(effect.kind == "damage" for effect in ability.on_hit)
            if self.system.is_melee(ability) != bool(_FROM_AFAR.search(text))
            if (entry.key == unarmed) == bool(_BARE_HANDED.search(text))
        ]
