"""Where the hero is, who is there, and what there is to do."""

from collections.abc import Iterator
from typing import Literal

from ...engine.abilities.access import grants
from ...engine.effects.scenes import describe
from ...engine.record import Record
from ...engine.rules.ability import Ability
from ...engine.rules.adventure import Challenge, Exit
from ...engine.rulings import Refused
from ...engine.sheet.sheet import Sheet
from ...engine.sheet.situation import Situation
from ...engine.state import Side
from ...engine.story.attempts import failure_stands, standing_failure
from ...engine.story.options import challenge_trial, open_options
from ...engine.story.rests import check_rest, until_able
from ...engine.words.plain import capital, mid_sentence, ordinal, signed, span, time_of_day
from ...engine.words.rulings import health_word
from ..actions import Action, ChooseAction, RestAction, UseAction, WaitAction
from .sheet import view_conditions, view_tracks, why_not


class PersonView(Record):
    id: str
    name: str
    description: str
    side: Side
    health: str
    conditions: tuple[str, ...]
    is_down: bool
    notes: str = ""  # for the storyteller alone


class OptionView(Record):
    kind: Literal["topic", "check", "ability", "attack", "exit", "rest"]
    label: str
    hint: str = ""
    blocked: str | None = None
    action: Action


class SceneView(Record):
    id: str | None
    title: str
    text: tuple[str, ...]
    time: str
    safe: bool
    ended: bool
    people: tuple[PersonView, ...]
    options: tuple[OptionView, ...]
    notes: str = ""  # for the storyteller alone


def view_scene(situation: Situation, who: str, viewer: Literal["player", "storyteller"] = "player") -> SceneView:
    story, scene, secrets = situation.state.story, situation.scene, viewer == "storyteller"
    people = tuple(_view_person(situation, other, secrets) for other in situation.present() if other != who)
    return SceneView(
        id=story.scene,
        title=story.title,
        text=tuple(describe(scene, situation.sheet(who), again=False)) if scene else (),
        time=time_of_day(situation.state.clock),
        safe=story.safe,
        ended=story.ended,
        people=people,
        options=tuple(_options(situation, who, people)),
        notes=scene.notes if scene and secrets else "",
    )


def _view_person(situation: Situation, who: str, secrets: bool) -> PersonView:
    sheet = situation.sheet(who)
    person = situation.adventure.person.get(who) if situation.adventure else None
    health = next((track for track in view_tracks(sheet) if track.is_health), None)
    return PersonView(
        id=who,
        name=sheet.actor.name,
        description=person.description if person else "",
        side=sheet.actor.side,
        health=health_word(health.value, health.max) if health else "unhurt",
        conditions=tuple(condition.name for condition in view_conditions(situation, who)),
        is_down=sheet.is_down,
        notes=person.notes if person and secrets else "",
    )


def _options(situation: Situation, who: str, people: tuple[PersonView, ...]) -> Iterator[OptionView]:
    if situation.sheet(who).stopped_by is not None:
        left = until_able(situation, who)
        if left:
            yield OptionView(kind="rest", label="Wait to recover", hint=span(left), action=WaitAction())
        return
    foes = [person for person in people if person.side == "foe" and not person.is_down]
    yield from _attacks(situation, who, foes)
    for option in open_options(situation, who):
        if isinstance(option, Challenge):
            yield from _challenge(situation, who, option, foes)
        else:
            kind = "exit" if isinstance(option, Exit) else "topic"
            yield OptionView(kind=kind, label=option.label, action=ChooseAction(option=option.id))
    yield from _rests(situation, who)


def usual_attack(sheet: Sheet) -> tuple[str, Ability] | None:
    """The first thing on the sheet that does damage and costs nothing, with the id that uses it."""
    for name, grant in grants(sheet).items():
        ability = grant.ability
        free = not (ability.cost or ability.uses or ability.needs or grant.consumes)
        if free and ability.aim == "one" and any(effect.kind == "damage" for effect in ability.on_hit):
            return name, ability
    return None


def _attacks(situation: Situation, who: str, foes: list[PersonView]) -> Iterator[OptionView]:
    attack = usual_attack(situation.sheet(who)) if foes else None
    if attack is None:
        return
    for foe in foes:
        action = UseAction(ability=attack[0], targets=(foe.id,))
        yield OptionView(kind="attack", label=f"Attack {mid_sentence(foe.name)}", hint=attack[1].name, action=action)


def _challenge(situation: Situation, who: str, challenge: Challenge, foes: list[PersonView]) -> Iterator[OptionView]:
    sheet, system = situation.sheet(who), situation.system
    trial = challenge_trial(situation, who, challenge)
    failure = standing_failure(situation, trial, challenge.label)
    word = system.difficulty.get(challenge.difficulty or system.checking.usual or "")
    yield OptionView(
        kind="check",
        label=challenge.label,
        hint=f"{trial.check.name} {signed(sheet.check_value(trial.check, trial.stat))}"
        + (f" · {word.name}" if word else ""),
        blocked=capital(failure_stands(situation, failure)) if failure else None,
        action=ChooseAction(option=challenge.id),
    )
    usable = grants(sheet) if challenge.abilities else {}
    for name, grant in usable.items():
        ability = grant.ability
        if ability.id in challenge.abilities and why_not(sheet, grant) is None:
            aimed_at = (challenge.who,) if challenge.who else tuple(foe.id for foe in foes)
            yield OptionView(
                kind="ability",
                label=f"{ability.name}: {challenge.label[:1].lower()}{challenge.label[1:]}",
                hint=f"{ordinal(ability.base_slot)}-level slot" if ability.base_slot else "",
                action=UseAction(ability=name, targets=aimed_at if ability.aim in ("one", "area") else ()),
            )


def _rests(situation: Situation, who: str) -> Iterator[OptionView]:
    """Only for a hero who has something to get back."""
    sheet = situation.sheet(who)
    worn = sheet.actor.spent or any(
        track.value != (track.max if situation.system.track[track.id].starts == "full" else 0)
        for track in view_tracks(sheet)
        if track.max
    )
    at_the_end = situation.scene is not None and situation.scene.ending
    for rest in situation.system.rests if worn and not at_the_end else ():
        try:
            check_rest(situation, who, rest)
        except Refused:
            continue
        yield OptionView(kind="rest", label=rest.name, hint=rest.time, action=RestAction(rest=rest.id))
