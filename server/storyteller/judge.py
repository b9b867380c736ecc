"""A model as the rules judge: one tool call, whose every value is an id or a word from a list."""

from collections.abc import Mapping
from typing import Any, Literal

from ...engine.commands import TYPICAL
from ...engine.rules.weaving import WORKING
from ...engine.sheet.twofold import traits_of
from ...engine.words.plain import ordinal
from ..actions import ActAction, CheckAction, ChooseAction, Read, UseAction
from ..providers import Provider, ProviderError, Reply, Request, Tool
from . import shape_fields
from .aiming import aim, face, one_after_another, reach_for
from .builtin import wording
from .calls import BadCall, choice, only_call, parameters
from .menu import Entry, menu
from .moment import Moment
from .prompts import conversation, recent, render
from .shaping import shaped
from .weaving import stretched, worked

NONE, UNOWNED, UNCLEAR = "none", "other_power", "unclear"
_STRANGERS = {"someone_else": (TYPICAL,), "several_others": (TYPICAL,) * 3}
_CONTEXT_CHARACTERS = 500
_FEWEST = 8  # abilities that are offered, however small the context


class ModelJudge:
    def __init__(self, provider: Provider, moment: Moment, line: str, *, examples: bool = True) -> None:
        self.provider, self.moment, self.line, self.examples = provider, moment, line, examples
        self.entries = {entry.key: entry for entry in menu(moment, line)}
        story, system = moment.situation.state.story, moment.situation.system
        failures = (f for f in story.failures if f.who == moment.hero and f.place == story.title)
        self.failures = {f"failed_{letter}": failure for letter, failure in zip("abcdef", failures, strict=False)}
        self.slots = {ordinal(level): level for level, track in system.slots.items() if moment.sheet.maximum(track.id)}
        self.loose, self.weaving = system.powers.loose, system.powers.weaving
        self.glossed = list(self.weaving.aspects) if self.weaving else []  # those whose words are explained
        self.tool = self._tool()
        self.calls = 0

    async def read(self) -> Read | None:
        """None if the model finds the line unclear. Raises `BadCall` or `ProviderError` after a second try."""
        try:
            return await self.ask("call")
        except BadCall as bad:
            return await self.ask("json", complaint=str(bad))
        except ProviderError as error:
            if error.down:
                raise
            return await self.ask("json")

    async def ask(self, answer: Literal["call", "json"], complaint: str = "") -> Read | None:
        self.calls += 1
        while (request := self._request(answer, complaint)).tokens > self.provider.room and self._drop_some():
            self.tool = self._tool()
        return self._understand(await self.provider.complete(request))

    def _request(self, answer: Literal["call", "json"], complaint: str) -> Request:
        messages = conversation(
            "judge",
            [],
            moment=self.moment,
            line=self.line,
            entries=list(self.entries.values()),
            failures=self.failures,
            before=recent(self.moment, _CONTEXT_CHARACTERS)[-1:],
            as_json=answer == "json",
            complaint=complaint,
            examples=self.examples,
            weaving=self.weaving,
            glossed=self.glossed,
        )
        return Request(messages, [self.tool], answer)

    def _drop_some(self) -> bool:
        """Makes room by leaving out the abilities that share the fewest words with the line.

        Before those go the meanings of a working's words: the longest list first, and last what its forms do.
        """
        if self.weaving and self.glossed:
            form = self.weaving.form
            self.glossed.remove(max(self.glossed, key=lambda aspect: (aspect.id != form, len(aspect.words))))
            return True
        said = wording.stems(self.line)

        def shared(entry: Entry) -> int:
            return 3 * len(said & wording.stems(entry.name)) + len(said & wording.stems(entry.when[0]))

        abilities = sorted((entry for entry in self.entries.values() if entry.ability), key=shared, reverse=True)
        spare = abilities[max(len(abilities) * 4 // 5, _FEWEST) :]
        for entry in spare:
            del self.entries[entry.key]
        return bool(spare)

    def _tool(self) -> Tool:
        system, moment = self.moment.situation.system, self.moment
        people = [moment.hero, *(person.id for person in moment.scene.people), *_STRANGERS]
        sizes = [size for entry in self.entries.values() if entry.ability for size in entry.ability.scale]
        sizes += system.powers.loose.sizes if system.powers.loose else ()
        words: dict[str, Any] = {
            "action": [NONE, *self.entries, WORKING if self.weaving else UNOWNED, UNCLEAR],
            "targets": people,
            "slot": self.slots,
            "size": dict.fromkeys(size.id for size in sizes),
            "difficulty": system.difficulty,
            "risk": [risk.id for risk in system.checking.risks if risk.when],
            "retry": self.failures,
            "then": [NONE, *(key for key, entry in self.entries.items() if entry.ability)],
            "then_targets": people,
        }
        properties = {name: choice(each, render("judge", name, system=system)) for name, each in words.items() if each}
        for term in system.checking.terms:
            properties[f"term_{term.id}"] = choice([word.id for word in term.words], render("judge", "term", term=term))
        for trait in traits_of(moment.sheet):
            properties[f"trait_{trait.ability.id}"] = choice(trait.leanings, render("judge", "trait", trait=trait))
        for aspect in self.weaving.aspects if self.weaving else ():
            properties[f"word_{aspect.id}"] = choice(aspect.word, render("judge", "aspect", aspect=aspect))
        properties |= shape_fields.fields(moment)
        for name in ("targets", "then_targets"):
            description = properties[name].pop("description")
            properties[name] = {"type": "array", "items": properties[name], "maxItems": 8, "description": description}
        return Tool("read_action", render("judge", "tool"), parameters(properties, "action"))

    def _understand(self, reply: Reply) -> Read | None:
        found, complaints = only_call(reply, self.tool)
        read = self._read_of(found, complaints)
        read = read and shaped(self.moment, read, shape_fields.wishes_in(self.moment, self.line, found))
        traits = {key.removeprefix("trait_"): word for key, word in found.items() if key.startswith("trait_")}
        if read is None or not traits:
            return read
        rolled = UseAction | CheckAction | ChooseAction | ActAction
        return read.but(
            actions=tuple(each.but(traits=traits) if isinstance(each, rolled) else each for each in read.actions)
        )

    def _read_of(self, found: Mapping[str, Any], complaints: Mapping[str, str]) -> Read | None:
        key = found["action"]
        if key in (NONE, UNCLEAR):
            return Read() if key == NONE else None
        if key == WORKING and self.weaving:
            if wrong := [text for name, text in complaints.items() if name == "targets" or name.startswith("word_")]:
                raise BadCall(wrong[0])
            return worked(self.moment, UseAction(ability=None, words=_words(found), targets=_targets(found)), self.line)
        if key == UNOWNED:
            power = UseAction(ability=self._unowned_name(), scale=self._loose_size(found), terms=_terms(found))
            targets = tuple(found.get("targets", ())) if self.loose else ()
            return reach_for(self.moment, power.but(targets=targets), self.line)
        entry = self.entries[key]
        if isinstance(entry.action, CheckAction):
            failure = self.failures.get(found.get("retry", ""))
            helps = self.moment.situation.system.check[entry.action.check].target == "ally"
            side = self.moment.friends if helps else self.moment.foes
            target = next((who for who in found.get("targets", ()) if who in side), None)
            chosen = {"difficulty": found.get("difficulty"), "risk": found.get("risk"), "terms": _terms(found)}
            check = entry.action.but(aim=failure.aim if failure else entry.action.aim, target=target, **chosen)
            return face(self.moment, check, self.line)
        if entry.ability is None:
            return Read(actions=(entry.action,))
        # A cost is never paid on a guess at the target, the slot or the size.
        ability = entry.ability
        for name, matters in (("targets", ability.aim != "self"), ("slot", ability.base_slot), ("size", ability.scale)):
            if matters and name in complaints:
                raise BadCall(complaints[name])
        return self._uses(entry, found)

    def _uses(self, entry: Entry, found: Mapping[str, Any]) -> Read:
        second, halves = self.entries.get(found.get("then", NONE)), wording.parts(self.line)
        # Small models fill in every field, so a second action needs some footing in the line.
        named = second is not None and bool(
            wording.stems(second.name) & wording.stems(self.line) - wording.stems(entry.name)
        )
        if second is None or second is entry or not (named or (len(halves) == 2 and not second.costly)):
            return self._use(entry, found, self.line)
        reads = (
            self._use(entry, found, halves[0]),
            self._use(second, {"targets": found.get("then_targets", [])}, halves[-1]),
        )
        return one_after_another(*reads) or reads[0]

    def _use(self, entry: Entry, found: Mapping[str, Any], line: str) -> Read:
        ability, action = entry.ability, entry.action
        assert ability is not None and isinstance(action, UseAction)
        slot = self.slots.get(found.get("slot", ""), 0)
        size = next((size.id for size in ability.scale if size.id == found.get("size")), None)
        targets = _targets(found)
        upcast = ability.base_slot is not None and slot > ability.base_slot and wording.asks_for_more(line)
        action = action.but(targets=targets, slot=slot if upcast else None, scale=size, terms=_terms(found))
        return stretched(self.moment, aim(self.moment, action, ability, line), _words(found))

    def _unowned_name(self) -> str | None:
        said, knows = wording.deeds(self.line), self.moment.sheet.actor.knows
        lacking = (a for a in self.moment.situation.world.abilities if a.id not in knows and a.learned != "granted")
        named = (ability for ability in lacking if wording.find_name(said, ability.name))
        longest = max(named, key=lambda ability: len(ability.name), default=None)
        return longest.id if longest else None

    def _loose_size(self, found: Mapping[str, Any]) -> str | None:
        sizes = self.loose.sizes if self.loose else ()
        return next((size.id for size in sizes if size.id == found.get("size")), None)


def _targets(found: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(who for name in found.get("targets", ()) for who in _STRANGERS.get(name, (name,)))


def _words(found: Mapping[str, Any]) -> dict[str, str]:
    return {key.removeprefix("word_"): word for key, word in found.items() if key.startswith("word_")}


def _terms(found: Mapping[str, Any]) -> dict[str, str]:
    return {key.removeprefix("term_"): word for key, word in found.items() if key.startswith("term_")}
