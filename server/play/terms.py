"""Agreeing a working's terms. That is done as it is declared, so a round never waits on it once it is under way."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from ...engine import Refusal, Ruled, SecretDice, State, rule
from ...engine.abilities.access import grant_of
from ...engine.abilities.targets import reach
from ...engine.rounds import at_those_left
from ...engine.rules.ability import Ability
from ...engine.rules.weaving import Weaving
from ...engine.rulings import Refused
from ...engine.sheet.access import lacks
from ...engine.words.plain import listed, sentence
from ..actions import (
    MAX_INTENT,
    Action,
    Asking,
    Choice,
    MoveAction,
    Offer,
    Read,
    StoryAction,
    UseAction,
    Word,
    Words,
    commands_for,
    use_command,
)
from ..storyteller.weaving import worked
from ..views.terms import ability_of, cost_in_brief, phase_name, view_offer
from .errors import PlayError, tidy
from .game import Game
from .questions import choice_from
from .records import Said
from .rounds import refusal_of, turned_to

ACCEPT, WITHDRAW, PLEAD = "accept", "withdraw", "ask"
MAX_NARROWINGS = 5


class Changes(BaseModel):
    """What an answer to a working's terms can carry."""

    words: Words = Field(default={}, description="Changes these words, and asks again. An empty one is as usual.")
    why: Annotated[str, Field(max_length=MAX_INTENT, description="With the option `ask`: the case for it.")] = ""


NO_CHANGES = Changes()


def put_to_them(game: Game, said: Said, read: Read) -> Read:
    """A working whose terms are not yet agreed becomes a question."""
    weaving, who = game.world.system.powers.weaving, said.hero
    place = next((at for at, action in enumerate(read.actions) if _is_open(game, action)), None)
    if weaving is None or who is None or place is None or said.waived:
        return read
    before, action, after = read.actions[:place], read.actions[place], read.actions[place + 1 :]
    assert isinstance(action, UseAction)
    moment, ability = game.moment(who), ability_of(game.situation.sheet(who), action)
    if action.ability is None and (ability is None or (ability.aim != "self" and not action.targets)):
        settled = worked(moment, action, said.line if said.typed else "")
        if settled.asking is not None:
            return read.but(actions=(), asking=settled.asking.among(before, after))
        (action,) = (each for each in settled.actions if isinstance(each, UseAction))
        ability = ability_of(moment.sheet, action)
    if ability is None:  # the rules refuse it in their own words
        return read
    asking = Bargain(game, who, before).asking(action, ability).among(before, after)
    if said.typed and not (said.line.startswith("/") or game.state.conflicts):
        by_hand = Choice(label=f"I meant no {weaving.name.lower()}", key="talk", actions=(StoryAction(do="talk"),))
        asking = asking.but(others=(by_hand,))
    return read.but(actions=(), asking=asking)


def weaving_of(game: Game) -> Weaving:
    weaving = game.world.system.powers.weaving
    if weaving is None:
        raise PlayError("missing", "no_workings", "Nobody in this world makes up workings.")
    return weaving


def terms_of(game: Game, who: str, action: UseAction) -> Asking:
    """Raises `PlayError` if its words make no working."""
    weaving_of(game)
    try:
        ability = grant_of(game.situation.sheet(who), use_command(action, who)).ability
    except Refused as refused:
        raise PlayError("invalid", refused.refusal.code, sentence(refused.refusal.sentence)) from None
    if not ability.words:
        raise PlayError("invalid", "no_workings", f"{ability.name} is not made of words, so it has no terms to agree.")
    return Bargain(game, who).asking(action, ability)


def answered(game: Game, said: Said, asking: Asking, option: Word | None, changes: Changes) -> Read | None:
    """What an answer makes of a line. None withdraws it."""
    offer = asking.offer
    if offer is None and changes.words:
        raise PlayError("invalid", "no_terms", "That question is not about a working's terms, so it has no words.")
    if offer is not None and changes.words:
        words = {aspect: word for aspect, word in {**offer.action.words, **changes.words}.items() if word}
        changed = terms_of(game, said.hero or "", offer.action.but(words=words)).offer
        assert changed is not None
        return Read(actions=_reaimed(game, said, held_actions(asking), offer.action, changed.action))
    chosen = choice_from(asking, option)
    if offer is not None and chosen.key == PLEAD:
        return Read(asking=asking.but(offer=offer.but(plea=" ".join(tidy(changes.why, "reason").split()))))
    return None if chosen.key == WITHDRAW else Read(actions=chosen.actions)


def held_actions(asking: Asking) -> tuple[Action, ...]:
    """All of the line whose working is on offer."""
    return next(choice.actions for choice in asking.likely if choice.key == WITHDRAW)


def _reaimed(game: Game, said: Said, actions: Sequence[Action], old: UseAction, new: UseAction) -> tuple[Action, ...]:
    """A blow that is made into a ward is not for the same person."""
    was, now = (ability_of(game.situation.sheet(said.hero or ""), each) for each in (old, new))
    if not (was and now and was.aim == now.aim):
        new = new.but(targets=(said.hero,) if now and now.aim == "ally" and said.hero else ())
    return tuple(new if action == old else action for action in actions)


def _is_open(game: Game, action: Action) -> bool:
    if not isinstance(action, UseAction) or action.agreed:
        return False
    return bool(action.words) or (action.ability is None and game.world.system.powers.loose is None)


class Bargain:
    """One hero's workings, as they would go if their turn came now, after any move that they make first."""

    def __init__(self, game: Game, who: str, before: Sequence[Action] = ()) -> None:
        self.game, self.who, self.sheet = game, who, game.situation.sheet(who)
        self.weaving = weaving_of(game)
        self.state: State = turned_to(game.state, who)
        for _, move in commands_for([each for each in before if isinstance(each, MoveAction)], who):
            moved = rule(game.world, self.state, move, SecretDice(b"foresee"))
            self.state = moved.state if isinstance(moved, Ruled) else self.state

    def refusal(self, action: UseAction) -> Refusal | None:
        command = use_command(action, self.who)
        try:
            at_those_left(self.game.situation, command)
        except Refused as refused:
            return refused.refusal
        return refusal_of(self.game.world, self.state, command)

    def asking(self, action: UseAction, ability: Ability) -> Asking:
        action = action.but(agreed=False, targets=action.targets[: reach(self.sheet, ability, {})])
        offer = view_offer(self.game.situation, self.who, action, ability, self.refusal(action))
        accept = Choice(label="Accept", key=ACCEPT, actions=(action.but(agreed=True),))
        plead = Choice(label=f"Ask for the {offer.exception}", key=PLEAD, actions=(action,))
        choices = (
            *[accept] * (offer.refusal is None),
            *list(self._narrowings(offer, ability))[:MAX_NARROWINGS],
            Choice(label="Withdraw", key=WITHDRAW, actions=(action,)),
            *[plead] * (offer.exception is not None),
        )
        return Asking(prompt=offer.title, likely=choices, offer=offer)

    def _narrowings(self, offer: Offer, ability: Ability) -> Iterator[Choice]:
        """Each can be done, and is cheaper or sooner than what was asked for, unless that cannot be done at all."""
        seen = set[tuple[str, str]]() if offer.refusal else {("", self._hint(ability))}
        for changes in self._lesser(ability):
            action = self._with(offer.action, ability, changes)
            lesser = ability_of(self.sheet, action)
            if lesser is None or lacks(self.sheet, lesser.words) or ("", hint := self._hint(lesser)) in seen:
                continue
            action = action.but(targets=action.targets[: reach(self.sheet, lesser, {})])
            chosen = self.weaving.chosen(changes)
            kind = " ".join(word.id if not aspect.narrows else aspect.id for aspect, word in chosen), hint
            if kind not in seen and self.refusal(action) is None:
                seen.add(kind)
                label = listed([f"{aspect.name}: {word.name}" for aspect, word in chosen])
                key = "_".join(("narrow", *(f"{aspect.id}_{word.id}" for aspect, word in chosen)))
                yield Choice(label=label, key=key[:120], hint=hint, actions=(action,))

    def _lesser(self, ability: Ability) -> Iterator[dict[str, str]]:
        """With a word missing, what they own in its place. Otherwise one lesser word at a time, the nearest first."""
        aims = {form.id: form.aim for form in self.weaving.forms}
        owned: dict[str, list[str]] = {}
        for aspect, word, _ in lacks(self.sheet, ability.words):
            ladder = sorted(aspect.words, key=lambda each: (-each.value, -each.tier))
            owned[aspect.id] = [
                each.id
                for each in ladder
                if each.value <= word.value and not lacks(self.sheet, {aspect.id: each.id})
                if aspect.id != self.weaving.form or aims.get(each.id) == ability.aim
            ]
        if owned and all(owned.values()):
            nearest = {aspect: words[0] for aspect, words in owned.items()}
            yield from ({**nearest, aspect: word} for aspect, words in owned.items() for word in words[:3])
        for aspect, word in () if owned else self.weaving.chosen(ability.words):
            lesser = (each for each in aspect.words if aspect.narrows and each.value < word.value)
            yield from ({aspect.id: each.id} for each in sorted(lesser, key=lambda each: -each.value))

    def _with(self, action: UseAction, ability: Ability, changes: dict[str, str]) -> UseAction:
        """A word that has a least falls by as much as that does, so what a judge added for the deed itself stays."""
        weaving, words = self.weaving, {**ability.words, **changes}
        for aspect in (each for each in weaving.aspects if each.least is not None and each.id not in changes):
            was, now = (aspect.word[weaving.settled({**w, aspect.id: ""})[aspect.id]] for w in (ability.words, words))
            wanted = aspect.word[words[aspect.id]].value - (was.value - now.value)
            words[aspect.id] = min(aspect.words, key=lambda word: abs(word.value - wanted)).id
        changed = {aspect: word for aspect, word in words.items() if word != ability.words[aspect]}
        return action.but(words={**action.words, **changed})

    def _hint(self, ability: Ability) -> str:
        phase = phase_name(self.game.situation, self.who, ability)
        return " · ".join(filter(None, (cost_in_brief(self.sheet, ability) or "No Cost", phase)))
