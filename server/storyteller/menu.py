"""Everything that a line could mean for this hero in this scene. Both judges choose from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ...engine.abilities.access import grants
from ...engine.checks.roll import closed_to
from ...engine.conflicts.conflict import conflict_of
from ...engine.conflicts.event import counts
from ...engine.rules.ability import Ability
from ...engine.rules.adventure import Challenge, Exit, Topic
from ...engine.rules.checking import Check
from ...engine.rules.system import System
from ...engine.sheet.grains import checks_of
from ...engine.story.options import open_options
from ...engine.words.plain import listed, mid_sentence, ordinal, slug
from ..actions import (
    ActAction,
    Action,
    CheckAction,
    ChooseAction,
    ContendAction,
    CrossAction,
    DropAction,
    FightAction,
    GoalAction,
    GoOnAction,
    KeepAction,
    LetGoAction,
    MoveAction,
    RestAction,
    RollAction,
    Shapeable,
    StoryAction,
    UseAction,
    WaitAction,
)
from ..views.conflict_options import conflict_label, pass_label
from ..views.options import check_label
from ..views.terms import ability_of
from .contending import moves_meant
from .errands import sheet_label
from .moment import Moment

MAX_AIM = 200
ASKED_FOR = ("roll", "failure", "risk")  # such an ability goes with a roll, which stops to offer it
_MANOEUVRES = {
    "end_turn": ("End the turn", "I pass", "I do nothing and wait for an opening", "That is all for my turn"),
    "flee": ("Flee", "I run away from the fight", "We retreat", "Run for it"),
    "surrender": ("Surrender", "I give up and drop my weapon", "I yield"),
}


@dataclass(frozen=True, eq=False)
class Entry:
    key: str  # what a model calls it
    kind: Literal["ability", "weapon", "scene", "check", "rest", "look", "fight"]
    name: str
    when: tuple[str, ...]
    action: Action
    ability: Ability | None = None
    costly: bool = False  # a wrong read would spend something, start a fight or end the story
    who: str | None = None  # the person to whom a scene's option is addressed


def menu(moment: Moment, line: str = "") -> list[Entry]:
    situation, system = moment.situation, moment.situation.system
    entries, alone = list[Entry](), not moment.friends
    for name, grant in grants(moment.sheet).items():
        ability, thing = grant.ability, grant.consumes or grant.ability
        if ability.use.mode != "passive" and ability.trigger not in ASKED_FOR and not (alone and ability.others_only):
            when = (thing.when or ability.when or ability.description or thing.name,)
            costly = bool(ability.cost or ability.uses or grant.is_paid_by_gear)
            kind = "weapon" if grant.is_weapon else "ability"
            entries.append(Entry(name, kind, grant.name, when, UseAction(ability=name), ability, costly))
    conflict = conflict_of(situation, moment.hero)
    for key, move, when, action in moves_meant(moment, line):
        if conflict and not (conflict.now.form == "event" and system.check[action.check or ""].shown):
            entries.append(Entry(key, "fight", move.name, when, action))
    in_play = checks_of(moment.sheet, situation.state.grains)
    if conflict is not None:  # its dice go on its own moves, which in a skill event are the checks that count
        in_play = [each for each in in_play if conflict.now.form == "event" and counts(conflict, each.id)]
    checks = [c for c in in_play if c.shown and not closed_to(moment.sheet, c)]
    for check in (c for c in checks if not (alone and c.target == "ally")):
        action = CheckAction(check=check.id, aim=line[:MAX_AIM])
        told_apart = check.stats if any(check.stats.values()) else dict[str, str]()
        for stat, when in told_apart.items():
            name = f"{check.name} ({system.stat[stat].name})"
            entries.append(Entry(f"check_{check.id}_{stat}", "check", name, (when,), action.but(stat=stat)))
        if not told_apart and (check.kind == "skill" or (check.kind == "check" and check.when)):
            entries.append(Entry(f"check_{check.id}", "check", check.name, phrases_of(system, check, checks), action))
    for rest in system.rests:
        when = (rest.when or rest.name,)
        entries.append(Entry(f"rest_{rest.id}", "rest", rest.name, when, RestAction(rest=rest.id), costly=True))
    endings = {scene.id for scene in situation.adventure.scenes if scene.ending} if situation.adventure else ()
    at_peace = situation.fight_of(moment.hero) is None or situation.is_unopposed(moment.hero)
    for option in (each for each in open_options(situation, moment.hero) if at_peace or isinstance(each, Challenge)):
        ends = isinstance(option, Exit) and option.to in endings
        fights = isinstance(option, Topic) and any(effect.kind == "fight" for effect in option.effects)
        action, who = ChooseAction(option=option.id), None if isinstance(option, Exit) else option.who
        key, costly = f"scene_{option.id}", ends or fights
        entries.append(Entry(key, "scene", option.label, option.when, action, costly=costly, who=who))
    for upheld in moment.sheet.actor.upholds:
        name, when = f"Let go of {upheld.name}", ("I let it go", "I stop keeping it up", f"I drop {upheld.name}")
        entries.append(Entry(f"let_go_{slug(upheld.name)}", "fight", name, when, LetGoAction(name=upheld.name)))
    return [*entries, *_from_buttons(moment)]


def phrases_of(system: System, check: Check, apart: Sequence[Check] = ()) -> tuple[str, ...]:
    """When it applies. In a tree that takes in all below it but those listed `apart`, and names are what one does."""
    forest = system.forest
    below = [each for each in forest.skills.get(forest.root.get(check.id, ""), ()) if check.id in forest.above[each.id]]
    others = {each.id for each in apart if each in below}
    below = [each for each in below if others.isdisjoint(forest.line(each.id))]
    named = [each for each in (check, *below) if each.parent]
    return (
        check.when or check.name,
        *(each.when for each in below if each.when),
        *(f"I {e.name.lower()}" for e in named),
    )


def _from_buttons(moment: Moment) -> Iterator[Entry]:
    for option in moment.scene.options:
        match action := option.action:
            case MoveAction():
                zone = subject_of(moment, action).partition(": ")[2]
                yield Entry(f"move_{action.zone}", "fight", option.label, (f"I move over to {zone}",), action)
            case FightAction():
                name, *when = _MANOEUVRES[action.do]
                yield Entry(action.do, "fight", name, (*when, option.label), action, costly=True)
            case GoalAction() | CrossAction():
                yield Entry(slug(option.label), "fight", option.label, (option.label,), action)
            case ActAction(action=None, check=None):
                yield Entry("work_on", "fight", option.label, ("I keep working", "I get on with it"), action)
            case ContendAction() if pool := moment.situation.system.fights.pool:
                arena = pool.arena[action.arena or ""]
                when = (
                    arena.when or option.label,
                    *(text for each in arena.actions if each.harms for text in each.when),
                )
                yield Entry(f"conflict_{arena.id}", "fight", option.label, when, action, costly=True)
            case WaitAction():
                yield Entry("wait", "fight", option.label, ("I wait", "I lie still until I come round"), action)
            case GoOnAction():
                key = "_".join(filter(None, ("way", action.way, action.hero)))
                yield Entry(key, "scene", option.label, (), action, costly=True)
            case _:
                pass


def subject_of(moment: Moment, action: Action) -> str:
    """The name of what an action uses, rolls or picks."""
    world, system, scene = moment.situation.world, moment.situation.system, moment.situation.scene
    match action:
        case UseAction() if action.words and action.ability is None and system.powers.weaving:
            woven = ability_of(moment.sheet, action)
            return woven.name if woven else system.powers.weaving.name
        case KeepAction():
            return f"Keep it as {action.name}"
        case LetGoAction():
            return f"Let go of {action.name}"
        case UseAction():
            name = action.ability or ""
            found = grants(moment.sheet).get(name) or world.ability.get(name) or world.item.get(name)
            loose = system.powers.loose
            return found.name if found else name or (loose.name if loose else "Another power")
        case CheckAction():
            check = system.check.get(action.check) or system.stat.get(action.check)
            return check.name if check else action.check
        case ChooseAction():
            return scene.option[action.option].label if scene and action.option in scene.option else action.option
        case RestAction():
            return system.rest[action.rest].name if action.rest in system.rest else action.rest
        case WaitAction():
            return f"Wait {action.duration or 'to recover'}"
        case RollAction():
            return f"Roll {action.text}"
        case MoveAction():
            zones = moment.scene.fight.zones if moment.scene.fight else ()
            return f"Move: {next((zone.name for zone in zones if zone.id == action.zone), action.zone)}"
        case ActAction() | DropAction() | GoalAction() | ContendAction() | CrossAction():
            return conflict_label(moment.situation, moment.hero, action)
        case FightAction(do="end_turn") if conflict := conflict_of(moment.situation, moment.hero):
            return pass_label(conflict, moment.hero)
        case FightAction():
            return _MANOEUVRES[action.do][0]
        case GoOnAction():
            return next((option.label for option in moment.scene.options if option.action == action), action.way)
        case StoryAction():
            return "Look around" if action.do == "look" else "Just tell it, with no rules"
        case _:
            return sheet_label(moment.situation, action)


def label_of(moment: Moment, action: Action) -> str:
    """An action as a button says it, and as the log shows it when no line was typed."""
    shape = shape_words(moment, action) if isinstance(action, Shapeable) else ""
    return _plain_label(moment, action) + f" ({shape})" * bool(shape)


def shape_words(moment: Moment, action: Shapeable) -> str:
    world, powers = moment.situation.world, moment.situation.system.powers
    parts = [f"{powers.rank_word} {action.rank}"] if action.do == "use" and action.rank else []
    parts += [f"no {powers.boost_word}"] * (action.do == "use" and not action.boost)
    for name, times in action.augments.items():
        parts.append((world.ability[name].name if name in world.ability else name) + f" ×{times}" * (times != 1))
    return ", ".join((*parts, *[f"time ×{2**action.doublings}"] * bool(action.doublings)))


def _plain_label(moment: Moment, action: Action) -> str:
    if isinstance(action, CheckAction):
        return check_label(moment.situation, action)
    subject, actors = subject_of(moment, action), moment.situation.state.actors
    if not isinstance(action, UseAction):
        return subject
    names = [
        mid_sentence(actors[who].name) for who in dict.fromkeys(action.targets) if who in actors and who != moment.hero
    ]
    slot = f" with a {ordinal(action.slot)}-level slot" if action.slot else ""
    # A working does one thing to its user and another with no target, so the label has to say which.
    names = names or ["yourself"] * (action.ability is None and moment.hero in action.targets)
    verb, intent = "" if action.words and action.ability is None else "Use ", f": {action.intent}" * bool(action.intent)
    return f"{verb}{subject}{f' on {listed(names)}' if names else ''}{slot}{intent}"
