"""Levels, and the improvements that come with them."""

from ..commands import Improve, LevelUp
from ..effects import tracks
from ..effects.conditions import happen
from ..referee import Event, Referee
from ..rules.cast import HeroClass
from ..rulings import Refused, Roll, Told
from ..sheet.pools import StepPool, step_pools
from ..sheet.sheet import Sheet
from ..sheet.situation import Situation
from ..state import Raise
from ..words.formulas import label, written
from . import gates
from .learning import check_at_leisure, give, growing


def level_cost(situation: Situation, who: str) -> int | None:
    """The experience that their next level takes, if experience can buy it."""
    sheet, growth = situation.sheet(who), situation.system.growth
    by_experience = growth.track and not situation.state.by_milestones and sheet.actor.level < growth.top
    return sheet.whole(growth.cost) if growth.cost and by_experience else None


def check_level_is_due(situation: Situation, who: str) -> None:
    sheet, growth, cost = situation.sheet(who), situation.system.growth, level_cost(situation, who)
    if sheet.actor.level >= growth.top:
        raise Refused("top_level", f"there is no {growth.level_word.lower()} above {sheet.actor.level}")
    if sheet.actor.earned:
        return
    if cost is None or growth.track is None:
        raise Refused("not_earned", f"the next {growth.level_word.lower()} comes with a milestone")
    if cost > sheet.read(growth.track):
        name = situation.system.track[growth.track].name
        raise Refused("not_earned", f"not enough {name} ({cost:,} needed, {sheet.read(growth.track):,} so far)")


def level_up(referee: Referee, command: LevelUp) -> None:
    who, growth = command.who, referee.system.growth
    check_at_leisure(referee, who)
    check_level_is_due(referee, who)
    actor = referee.state.actors[who]
    hero_class = class_to_raise(referee.sheet(who), command.hero_class)
    in_class = f": {hero_class.name} {actor.classes.get(hero_class.id, 0) + 1}" if hero_class else ""
    several = hero_class is not None and set(actor.classes) != {hero_class.id}
    referee.open("growth", f"{growth.level_word} {actor.level + 1}{in_class * several}", who, subject="level")
    if actor.earned:
        referee.change_actor(who, earned=actor.earned - 1)
    else:
        tracks.move(referee, who, growth.track or "", "-", level_cost(referee, who) or 0)
        referee.close_bill()
    gain_level(referee, who, hero_class)
    happen(referee, Event("level", who, (hero_class.id,) if hero_class else ()))


def class_to_raise(sheet: Sheet, name: str | None) -> HeroClass | None:
    name = name or next(iter(sheet.actor.classes), None)
    if name is None:
        return None
    if name not in sheet.world.hero_class:
        raise Refused("no_such_class", f"there is no {sheet.system.growth.class_word.lower()} “{name}”")
    if name not in sheet.actor.classes:
        bare = gates.bare(sheet)
        gates.check_calling(bare, sheet.world.hero_class[name], bare.but(classes={**sheet.actor.classes, name: 1}))
    return sheet.world.hero_class[name]


def gain_level(referee: Referee, who: str, hero_class: HeroClass | None) -> None:
    actor = referee.state.actors[who]
    classes = {**actor.classes, hero_class.id: actor.classes.get(hero_class.id, 0) + 1} if hero_class else {}
    people = referee.world.people.get(actor.people or "")
    with growing(referee, who):
        referee.change_actor(who, level=actor.level + 1, classes=classes, gifted={})
        give(referee, who, hero_class.features.get(classes[hero_class.id], ()) if hero_class else ())
        give(referee, who, people.features.get(actor.level + 1, ()) if people else ())


def milestone(referee: Referee) -> None:
    growth = referee.system.growth
    for actor in map(referee.state.actors.__getitem__, referee.heroes()):
        if actor.level + actor.earned < growth.top:
            referee.change_actor(actor.id, earned=actor.earned + 1)
            text = f"{actor.name} has earned {growth.level_word.lower()} {actor.level + actor.earned + 1}."
            referee.note(Told(voice="note", text=text))


def standing_in(sheet: Sheet, pool: StepPool, subject: str) -> int:
    return int(sheet.read(f"trained.{subject}")) if pool.improvement.raises == "training" else sheet.base(subject)


def check_step(sheet: Sheet, pool: StepPool, subject: str) -> None:
    """`sheet` must be `bare`."""
    rule, name = pool.improvement, label(sheet.world, subject)
    if pool.left <= 0:
        raise Refused("no_pick", f"{sheet.actor.name} has nothing left to spend on {rule.name}")
    if subject not in rule.of:
        raise Refused("not_on_list", f"{rule.name} cannot go to “{name}”")
    if sheet.is_fixed(subject):
        raise Refused("fixed", f"{name} is fixed, and never goes up")
    now, trains = standing_in(sheet, pool, subject), rule.raises == "training"
    if rule.least is not None and now < rule.least:
        raise Refused("gate", f"{name} must {'be trained' if trains else f'be {rule.least}'} first")
    if rule.most is not None and now >= sheet.whole(rule.most, pool.given):
        raise Refused(
            "at_most", f"{name} is already {'trained' if trains else f'{now}, which is as high as this goes'}"
        )
    times = sum((each.pool, each.subject) == (pool.key, _raised(pool, subject)) for each in sheet.actor.raises)
    if rule.each is not None and times >= rule.each:
        raise Refused("at_most", f"{name} has had all that {rule.name} can give it")


def improve(referee: Referee, command: Improve) -> None:
    who, subject, sheet = command.who, command.subject, gates.bare(referee.sheet(command.who))
    check_at_leisure(referee, who)
    pool = next((pool for pool in step_pools(sheet) if pool.key == command.pool), None)
    if pool is None:
        raise Refused("no_pick", f"{sheet.actor.name} has no improvement “{command.pool}”")
    check_step(sheet, pool, subject)
    actor, rule, name, now = (
        sheet.actor,
        pool.improvement,
        label(sheet.world, subject),
        standing_in(sheet, pool, subject),
    )
    referee.change_actor(who, picked={**actor.picked, pool.key: actor.picked.get(pool.key, 0) + 1})
    referee.open("growth", f"{rule.name}: {name}", who, subject=subject)
    read, draw = sheet.reader({**pool.given, "stat": now}), referee.draw(who, f"improve {subject}")
    if rule.roll is not None:
        holds, dice = rule.roll.roll(read, draw)
        text, total = written(sheet.world, rule.roll, {"stat": now}.get), sum(sum(each.faces) for each in dice)
        word = "It improves" if holds else "No change"
        referee.note(
            Roll(kind="amount", who=sheet.who, label=rule.name, formula=text, dice=dice, total=total, word=word)
        )
        if not holds:
            return
    step = max(sheet.rounded(rule.by.roll(read, draw)[0]), 0)
    step = step if rule.most is None else min(step, sheet.whole(rule.most, pool.given) - now)
    raises = (*actor.raises, Raise(subject=_raised(pool, subject), amount=step, source=rule.name, pool=pool.key))
    with growing(referee, who):
        if rule.raises == "training":
            referee.change_actor(who, trained={**actor.trained, subject: now + step}, raises=raises)
        else:
            referee.change_actor(who, stats={**actor.stats, subject: now + step}, raises=raises)
        after = gates.bare(referee.sheet(who))
        shown = (
            f"{sheet.read(subject)} → {after.read(subject)}"
            if subject in (*sheet.system.number, *sheet.system.check)
            else "trained"
        )
        referee.note(Told(voice="note", text=f"{name}: {shown}."))


def _raised(pool: StepPool, subject: str) -> str:
    return f"trained.{subject}" if pool.improvement.raises == "training" else subject
