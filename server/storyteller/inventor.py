"""From a wish to a draft of an ability. Whoever writes it, code has the last word on it."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...engine.growth.inventing import Opening
from ...engine.growth.knobs import MAX_EFFECTS, MAX_WORDS
from ...engine.growth.palette import Json, Palette, as_json
from ...engine.rules.ability import Ability
from ...engine.rules.effects import flatten
from ...engine.sentences import ability_sentence
from ..providers import Provider, ProviderError, Request, Tool
from .aiming import words
from .builtin import wording
from .builtin.encoder import Encoder
from .calls import BadCall, only_call, parameters
from .prompts import clipped, conversation, render

TRIES = 2
MAX_CONDITIONS, MAX_PROBLEMS = 40, 5
# What counts for or against an ability to start from, beside its likeness to the wish, which is from 0 to 1.
_SHARED_WORD, _LEVEL_BELOW, _OFF_THEIR_LISTS, _HARD_TO_CHANGE = 0.03, 0.04, 0.02, 0.05
_UNUSUAL_KIND, _UNASKED_TRIGGER = 0.05, 0.15
_MOMENTS = frozenset(
    ("when", "whenever", "if", "after", "whoever", "anyone", "back", "reaction", "response", "counter")
)
PICKS_OWN = (
    "id",
    "name",
    "kind",
    "group",
    "level",
    "lists",
    "learned",
    "who",
    "excludes",
    "opens",
    "ranks",
    "scalesWith",
)


@dataclass(frozen=True)
class Idea:
    """What a hero has worked out in a scene."""

    who: str
    name: str
    wish: str


async def ask_model(
    provider: Provider,
    palette: Palette,
    idea: Idea,
    peers: Sequence[Ability],
    problems_of: Callable[[Json], Awaitable[Sequence[str]]],
) -> Sequence[str]:
    """The problems of its last draft: it stops at one with none. Raises `BadCall` or `ProviderError` with no draft."""
    tool, draft, problems, as_text = _tool(palette), None, list[str](), False
    for tries_left in reversed(range(TRIES)):
        request = _request(provider.room, palette, idea, peers, tool, draft, problems, as_text)
        try:
            draft, complaints = only_call(await provider.complete(request), tool)
        except (BadCall, ProviderError) as error:
            if not tries_left and draft is not None:
                break
            if not tries_left or (isinstance(error, ProviderError) and error.down):
                raise
            as_text = True
            continue
        problems = [*complaints.values(), *await problems_of(draft)]
        if not problems:
            break
    return problems


def suited(encoder: Encoder, openings: Sequence[Opening], idea: Idea) -> Opening:
    """Where the player has not said: the kind that has the likest ability, as high as their pick can take it."""
    usable = [each for each in openings if each.pool.left > 0] or list(openings)
    if len({each.kind for each in usable}) == 1 and not usable[0].pool.picks.priced:
        return usable[0]

    def likeness(opening: Opening) -> float:
        scores = encoder.similarities(f"{idea.name}. {idea.wish}", [_about(each) for each in opening.models])
        unasked = _MOMENTS.isdisjoint(words(idea.wish)) and all(each.trigger for each in opening.models)
        return max(scores) - _UNUSUAL_KIND * (opening.kind != usable[0].kind) - _UNASKED_TRIGGER * unasked

    likest = max(usable, key=likeness)
    # Where a level is a price, higher is not better.
    return likest if likest.pool.picks.priced else next(each for each in usable if each.kind == likest.kind)


def nearest(encoder: Encoder, palette: Palette, idea: Idea) -> list[Ability]:
    """The abilities that a draft could start from, the likest first."""
    text, examples, theirs = f"{idea.name}. {idea.wish}", palette.examples, {a.id for a in palette.opening.models}
    about = [_about(each) for each in examples]
    stems = wording.stems(text)

    def score(ability: Ability, said: str, likeness: float) -> float:
        return (
            likeness
            + _SHARED_WORD * len(stems & wording.stems(said))
            - _LEVEL_BELOW * min(palette.opening.level - ability.level, 3)
            - _OFF_THEIR_LISTS * (ability.id not in theirs)
            - _HARD_TO_CHANGE * (not _is_plain(palette, ability))
        )

    scores = map(score, examples, about, encoder.similarities(text, about))
    return [each for _, each in sorted(zip(scores, examples, strict=True), key=lambda row: -row[0])]


def start_from(palette: Palette, ability: Ability, idea: Idea) -> Json:
    """An existing ability under the player's words, with the type of damage that they name."""
    draft, health = as_json(ability), palette.system.health
    wish = " ".join(idea.wish.split())[:MAX_WORDS]
    draft |= {"description": wish, "when": wish}
    if "slot" in palette.costs and ability.level < palette.opening.level and not (ability.cost or ability.uses):
        draft["cost"] = [{"slot": palette.opening.level}]
    named = [word for word in words(f"{idea.wish} {idea.name}") if health and word in health.types]
    for key in ("onHit", "onMiss", "onUse"):
        # What the old one had shown is no part of the new.
        draft[key] = [effect for effect in draft.get(key, ()) if effect["kind"] != "show"]
        for effect in draft[key] if named else ():
            effect.update({"type": named[0]} if effect["kind"] == "damage" else {})
    if (
        not any(draft.get(key) for key in ("onHit", "onUse", "mods", "cards", "softens"))
        and ability.use.mode != "passive"
    ):
        draft["onHit"] = [{"kind": "show", "text": wish}]
    return draft


def _about(ability: Ability) -> str:
    return f"{ability.name}. {ability.when or ability.description}"


def _is_plain(palette: Palette, ability: Ability) -> bool:
    """Whether the form has a knob for all that it does."""
    effects = [effect for effect in flatten(ability.on_hit) if effect.kind != "show"]
    known = (
        e.kind in ("damage", "track") or (e.kind == "condition" and e.condition in palette.conditions) for e in effects
    )
    return bool(effects or ability.mods) and all(known) and not (ability.cards or ability.trigger or ability.scale)


def _compact(data: Json) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _tool(palette: Palette) -> Tool:
    """It gives only the shape. What is wrong within is for the world's own checks to say, in better words."""

    def shape(**types: str) -> dict[str, Any]:
        return {"type": "object", "properties": {name: {"type": kind} for name, kind in types.items()}}

    def some(item: dict[str, Any]) -> dict[str, Any]:
        return {"type": "array", "items": item, "maxItems": MAX_EFFECTS}

    text, system = "string", palette.system
    effect = shape(
        kind=text,
        amount=text,
        type=text,
        track=text,
        op=text,
        condition=text,
        duration=text,
        to=text,
        text=text,
        half="boolean",
        repeatSave="boolean",
    )
    effect["properties"]["until"] = {"type": "array", "items": {"type": text}}
    own: dict[str, Any] = {
        **{key: {"type": text, "description": render("inventor", key)} for key in ("description", "when", "reach")},
        "target": {"type": text, "enum": ["self", "one", "ally", "area"]},
        "use": shape(mode=text, check=text, stat=text),
        "cost": some(shape(slot="integer", track=text, op=text, amount=text)),
        "uses": shape(count=text, per=text),
        "onHit": some(effect),
        "onMiss": some(effect),
        "mods": some(shape(to=text, add=text, edge=text, needs=text)),
    }
    if system.actions:
        own["action"] = {"type": text, "enum": [each.id for each in system.actions if not each.off_turn]}
    if system.powers.concentration:
        own["concentration"] = {"type": "boolean"}
    if any(each.range for each in palette.examples):
        own["range"] = {"type": "integer"}
    return Tool("write_ability", render("inventor", "tool"), parameters(own, "description", "when", "use"))


def _request(
    room: int,
    palette: Palette,
    idea: Idea,
    peers: Sequence[Ability],
    tool: Tool,
    earlier: Json | None,
    problems: Sequence[str],
    as_text: bool,
) -> Request:
    """Each part that can be long is given less and less, until the whole fits."""
    used = (e.condition for peer in peers for e in flatten(peer.on_hit) if e.kind == "condition")
    familiar_first = sorted(palette.conditions, key=lambda name: not palette.world.condition[name].familiar)
    conditions = list(dict.fromkeys((*used, *familiar_first)))

    def example(peer: Ability, tokens: int) -> str:
        whole = _compact({k: v for k, v in as_json(peer).items() if k not in (*PICKS_OWN, "description", "when")})
        shown = whole if clipped(whole, tokens) == whole else clipped(ability_sentence(palette.world, peer), tokens)
        return f"{peer.name}, level {peer.level}: {shown}"

    for share in (8, 12, 20, 40, 80):
        tokens = room // share
        messages = conversation(
            "inventor",
            [],
            palette=palette,
            compact=_compact,
            conditions=conditions[: MAX_CONDITIONS if share < 20 else MAX_CONDITIONS // 3],
            peers=[example(peer, tokens) for peer in peers],
            name=idea.name,
            wish=clipped(idea.wish, tokens * 2),
            earlier=clipped(_compact(earlier), tokens * 2) if earlier else "",
            problems=[clipped(each, tokens) for each in problems[:MAX_PROBLEMS]],
            as_json=as_text,
        )
        request = Request(messages, [tool], "json" if as_text else "call")
        if request.tokens <= room:
            return request
    raise ProviderError(f"the model's context leaves {room:,} tokens for a prompt, too few for this world's terms")
