"""Which rules a question is about."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from ...views.rulebook import Kind, Rule
from ..aiming import words
from ..builtin import mentions
from ..builtin.encoder import Encoder
from ..builtin.learned import learned
from ..builtin.wording import stems

CLOSE = 0.35
# Words that ask, and would otherwise find the spell or the action of that name.
_ASKING = frozenset(
    {"help", "check", "heal", "mend", "give", "wish", "message", "attack", "action", "roll", "dice", "rolls", "rolling"}
)


class Naming:
    def __init__(self, rules: Sequence[Rule], encoder: Encoder) -> None:
        self.rules, self._encoder = rules, encoder
        self.by_key = {rule.key: rule for rule in rules}

    def named(self, text: str, kinds: Collection[Kind] | None = None) -> list[Rule]:
        """The likeliest first. `kinds` also breaks ties, in its order."""
        return [rule for rule, _ in self.mentioned(text, kinds)]

    def mentioned(self, text: str, kinds: Collection[Kind] | None = None) -> list[tuple[Rule, str]]:
        """Each with the words that named it."""
        if text in self.by_key:
            return [(self.by_key[text], text)] if kinds is None or self.by_key[text].kind in kinds else []
        common, order = learned().common, list(kinds or ())
        known = {name: [r for r in rules if not order or r.kind in order] for name, rules in self._by_name.items()}
        found = mentions.find(text.replace("_", " "), [], tuple(name for name in known if known[name]), common)

        def doubt(pair: tuple[Rule, mentions.Mention]) -> tuple[object, ...]:
            rule, mention = pair
            is_everyday = mention.is_everyday(common) and not rule.is_own and rule.kind != "topic"
            is_a_side_effect = rule.kind == "condition" and not (rule.is_own or rule.about)
            place = order.index(rule.kind) if order else rule.kind != "topic"
            is_asking = mention.said.casefold() in _ASKING or rule.kind == "calling"
            return is_asking, is_everyday, is_a_side_effect, -len(words(mention.said)), not rule.is_own, place

        pairs = sorted(((rule, mention) for mention in found for rule in known[mention.name]), key=doubt)
        return list({rule: mention.said for rule, mention in pairs}.items())

    def meant(self, text: str, kinds: Collection[Kind] | None = None) -> list[Rule]:
        """By name; or by a word of the name of something that the hero has; or else by what it is for."""
        if named := self.named(text, kinds):
            return named
        among, said = [rule for rule in self.rules if kinds is None or rule.kind in kinds], stems(text)
        own = [rule for rule in among if rule.is_own and rule.kind in ("ability", "gear", "condition")]
        if partly := [rule for rule in own if said & stems(rule.name)]:
            return sorted(partly, key=lambda rule: len(stems(rule.name) - said))
        near = [rule for rule in among if rule.about and (rule.is_own or rule.kind not in ("ability", "gear"))]
        return [rule for score, rule in self.likest(text, near)[:1] if score >= CLOSE]

    def likest(self, text: str, among: Sequence[Rule]) -> list[tuple[float, Rule]]:
        """Each line of what a rule is for is one use of it."""
        uses = ([f"{rule.name}. {use}" for use in rule.about.split("\n")] for rule in among)
        scores = [max(self._encoder.similarities(text, each)) for each in uses]
        return sorted(zip(scores, among, strict=True), key=lambda pair: -pair[0])

    @cached_property
    def _by_name(self) -> dict[str, list[Rule]]:
        """Names that differ only in case or spacing are one, as they are to whoever types them."""
        found: defaultdict[str, list[Rule]] = defaultdict(list)
        spelling: dict[str, str] = {}
        for rule in self.rules:
            for name in (rule.name, *rule.also):
                found[spelling.setdefault("".join(words(name)), name)].append(rule)
        return found
