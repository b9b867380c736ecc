"""One check, save or attack roll, with all that bears on it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from ..effects.conditions import happen
from ..formula import Draw, Formula
from ..referee import THROW, Event, Referee
from ..rules.base import PASSED, Outcome
from ..rules.checking import Check, Method
from ..rules.system import System
from ..rulings import THE_WORLD, Modifier, Refused, Roll
from ..sheet.make_up import Applied, Given
from ..sheet.operations import Operation, operate, total
from ..sheet.sheet import GROUP_OF, Sheet
from ..sheet.situation import Situation
from ..sheet.twofold import trait_modifiers
from ..words.formulas import written
from ..words.plain import listed, signed
from . import count, highest
from . import sum as summing
from .throw import Throw
from .ties import MAX_TIES, Verdict, compare

MAX_EDGE = 20


@dataclass(frozen=True)
class Trial:
    """A roll that is about to be made."""

    who: str
    check: Check
    stat: str | None
    against: int | None
    purpose: str
    target: str | None = None
    bonus: Formula | None = None
    given: Given = field(default_factory=dict[str, int])
    advantage: int = 0
    disadvantage: int = 0
    terms: tuple[str, ...] = ()  # their words; their values are in `given`
    by_hand: bool = False
    dice: int | None = None  # where successes are counted: how many of their rank they roll, if not all
    beat: int = 0  # and how many of them an opponent takes away
    doublings: int = 0  # of its time
    extra: tuple[Applied, ...] = ()  # modifiers for this roll alone
    rival: "Trial | None" = None  # the roll that it must beat
    is_one_of_many: bool = False  # others roll the same check, so its label says whose it is
    is_the_worlds: bool = False  # nothing of theirs bears on it
    answer: Callable[[int], int | None] | None = None  # told a total that would hit, it may raise what must be met


@dataclass
class Odds:
    """What helps and hinders a trial, before any die is thrown."""

    modifiers: list[Modifier]
    dice_bonuses: list[Applied]
    advantage: list[str]
    disadvantage: list[str]
    fails: list[str]
    criticals: list[str] = field(default_factory=list[str])  # any hit is one
    traits: list[Modifier] = field(default_factory=list[Modifier])  # among the modifiers
    on_bonus: list[Operation] = field(default_factory=list[Operation])
    on_dice: list[Operation] = field(default_factory=list[Operation])
    on_result: list[Operation] = field(default_factory=list[Operation])
    reroll: int = 0

    @property
    def bonus(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)


def roll_of(system: System, check: Check) -> Method:
    return system.roll[check.roll] if check.roll else system.rolls[0]


def net_edge(method: Method, advantage: int, disadvantage: int) -> int:
    return summing.net_edge(method, advantage, disadvantage) if method.method == "sum" else advantage - disadvantage


def world_dice(system: System, check: Check) -> int | None:
    """The most that the world can throw, if the check is rolled against its dice."""
    method = roll_of(system, check)
    return method.world_dice if method.method == "highest" else None


def difficulty(system: System, against: int | str | None, check: Check | None = None) -> int | None:
    """The number behind a difficulty word; with none given, the system's usual one."""
    if isinstance(against, int):
        return against
    word = against or system.checking.usual
    if word is not None and word not in system.difficulty:
        known = listed(list(system.difficulty), "or") or "none"
        raise Refused("no_such_difficulty", f"“{word}” is not a difficulty here: pick {known}")
    if word and check and world_dice(system, check):
        return system.difficulty[word].dice
    return system.difficulty[word].value if word else None


def with_a_stat(sheet: Sheet, trial: Trial) -> Trial:
    """Where the stat is the size of the dice and none is named, they roll their best of the check's."""
    if trial.stat is not None or roll_of(sheet.system, trial.check).method != "count":
        return trial
    return replace(trial, stat=trial.check.stat or max(trial.check.stats, key=sheet.read, default=None))


def opposed_by(system: System, trial: Trial, total: int) -> Trial:
    """A tie leaves things as they are."""
    counts = roll_of(system, trial.check).method == "count"
    return replace(trial, beat=total) if counts else replace(trial, against=total + 1)


def closed_to(sheet: Sheet, check: Check) -> str | None:
    """Why they cannot roll it or buy ranks in it, if they cannot."""
    for each in map(sheet.system.check.get, sheet.system.forest.line(check.id)):
        if each is not None and each.who is not None and sheet.creature is None and not sheet.holds(each.who):
            return f"{each.name} needs: {written(sheet.world, each.who)}"
    return None


def odds(situation: Situation, trial: Trial) -> Odds:
    if max(trial.advantage, trial.disadvantage) > MAX_EDGE:
        raise Refused("over_limit", f"a roll can have advantage or disadvantage at most {MAX_EDGE} times")
    sheet, check = situation.sheet(trial.who), trial.check
    trial, own = with_a_stat(sheet, trial), situation.system.forest.line(check.id)
    target = situation.sheet(trial.target) if trial.target else None
    if trial.bonus is None:
        parts = sheet.check_parts(check, trial.stat, trial.given)
    else:
        parts = [Modifier(source=check.name, value=sheet.whole(trial.bonus, trial.given, target))]
    found = Odds([*parts], [], ["the situation"] * trial.advantage, ["the situation"] * trial.disadvantage, [])
    if trial.is_the_worlds:
        return found
    if trial.doublings > (most := roll_of(situation.system, check).doublings):
        limit = f"its time can be doubled {most} time{'s' * (most != 1)} at most" if most else "more time is no help"
        raise Refused("no_more_time", f"for {check.name}, {limit}")
    found.advantage += ["taking more time"] * trial.doublings
    given = {**trial.given, **sheet.check_names(check, trial.stat)}
    for applied in (*sheet.in_force(*own, GROUP_OF[check.kind], given=given, target=target), *trial.extra):
        _weigh(found, sheet, applied, target)
    if target is not None and check.kind == "attack":
        for mod, source, names in target.in_force("attacked", given=given, target=sheet):
            _weigh(found, target, Applied(mod, f"{target.actor.name}: {source}", names), sheet)
    found.traits = trait_modifiers(sheet, check.id, situation.leanings.get(trial.who, {}))
    found.modifiers += found.traits
    if (method := roll_of(situation.system, check)).method == "count":
        lost, found.advantage = count.over_the_cap(method, found.modifiers[len(parts) :], found.advantage)
        found.modifiers += lost
    found.modifiers += operate(found.bonus, found.on_bonus, sheet.rounded)
    return found


def _weigh(found: Odds, owner: Sheet, applied: Applied, other: Sheet | None) -> None:
    mod, source, given = applied
    if mod.adds_after:
        found.dice_bonuses.append(applied)
    elif mod.add is not None:
        found.modifiers.append(Modifier(source=source, value=owner.whole(mod.add, given, other)))
    if mod.reroll is not None:
        found.reroll = max(found.reroll, owner.whole(mod.reroll, given, other))
    stage = {"bonus": found.on_bonus, "dice": found.on_dice, "result": found.on_result}[mod.stage]
    stage += owner.operations(applied, mod.stage, other)
    if mod.edge is not None and mod.edge not in ("evade", "half"):
        edges = {"advantage": found.advantage, "disadvantage": found.disadvantage}
        {**edges, "fail": found.fails, "critical": found.criticals}[mod.edge].append(source)


class Cast:
    """A trial made ready: the dice are in the hand, and not yet thrown."""

    def __init__(self, situation: Situation, trial: Trial) -> None:
        trial = with_a_stat(situation.sheet(trial.who), trial)
        trial, self.situation = _against_the_world(situation.system, trial), situation
        self.trial, self.sheet, check = trial, situation.sheet(trial.who), trial.check
        self.target = situation.sheet(trial.target) if trial.target else None
        self.method, self.odds = roll_of(situation.system, check), odds(situation, trial)
        self.edge = net_edge(self.method, len(self.odds.advantage), len(self.odds.disadvantage))
        self.read = self.sheet.reader({**trial.given, **self.sheet.stat_names(trial.stat)}, self.target)
        self.label = THE_WORLD if trial.is_the_worlds else check.name
        if trial.stat is not None and trial.stat != check.stat and check.kind in ("skill", "check"):
            self.label = f"{check.name} ({situation.system.stat[trial.stat].name})"
        if trial.is_one_of_many:
            self.label = f"{self.sheet.actor.name}: {self.label}"
        if self.method.method == "count":
            self.trial = replace(trial, against=difficulty(situation.system, trial.against))
            self.formula = self.hand.written
        elif self.method.method == "highest":
            self.formula = highest.written(self.method, self.odds.bonus + self.edge)
        else:
            dice = self.method.dice
            self.formula = written(situation.world, dice, self.read) if dice.names else dice.text

    @property
    def hand(self) -> count.Handful:
        assert self.method.method == "count"
        sides = self.sheet.rounded(self.method.sides.value(self.read))
        return count.handful(self.odds.bonus, self.trial.dice, self.edge, sides, self.trial.against or 1)

    @property
    def kind(self) -> Literal["check", "attack", "save"]:
        kind = self.trial.check.kind
        return "check" if kind == "skill" else kind

    @property
    def breaks_ties(self) -> bool:
        return self.method.method == "highest" and self.method.ties == "next_die"

    @property
    def sum_up(self) -> str:
        """The dice and the terms, as a player hears them before throwing."""
        text = self.formula
        if self.method.method == "sum":
            text += f" {signed(self.odds.bonus)}"
            text += f" with {'advantage' if self.edge > 0 else 'disadvantage'}" if self.edge else ""
        for mod, source, given in self.odds.dice_bonuses:
            fixed = self.sheet.whole(mod.add, given, self.target) if mod.add and not mod.add.has_dice else None
            text += f" + {source}" if fixed is None else f" {signed(fixed)}" * bool(fixed)
        target = self.target.actor if self.target else None
        secret = target is not None and target.side != "party" and not target.typical
        text += "" if self.trial.against is None or secret else f" against {self.trial.against}"
        if rival := self.trial.rival:
            world = f"the world's {Cast(self.situation, rival).formula}" if rival.is_the_worlds else None
            text += f" {'against' if self.trial.against is None or secret else 'and'} {world or rival.check.name}"
        text += "".join(f", at least {each.by}" for each in self.odds.on_result if each.kind == "least")
        return " · ".join((text, *self.trial.terms, *(each.source for each in self.odds.traits)))

    def throw(self, draw: Draw, *, rerolls: bool = True) -> tuple[Throw, list[Modifier]]:
        sheet, method, bonus = self.sheet, self.method, self.odds.bonus
        if method.method == "count":
            thrown = count.throw(self.hand, draw)
        elif method.method == "highest":
            thrown = highest.throw(method, bonus + self.edge, draw, self.odds.reroll * rerolls)
        else:
            thrown = summing.throw(method, bonus, self.edge, self.read, draw)
        extra = operate(thrown.names["natural"], self.odds.on_dice, sheet.rounded)
        added = 0
        for mod, source, given in self.odds.dice_bonuses:
            assert mod.add is not None
            value, dice = mod.add.roll(sheet.reader(given, self.target), draw)
            extra.append(Modifier(source=source, value=sheet.rounded(value), dice=dice))
            added += extra[-1].value
        extra += operate(thrown.names["total"] + total(extra), self.odds.on_result, sheet.rounded)
        names = {**thrown.names, "total": thrown.names["total"] + total(extra)}
        spare = tuple(self.counts_as(face, face, added) for face in thrown.spare)
        return thrown._replace(names=names, spare=spare), [*self.odds.modifiers, *extra]

    def counts_as(self, natural: int, so_far: int, added: int) -> int:
        """What `throw` makes of a total, when so much is `added` to it."""
        so_far += total(operate(natural, self.odds.on_dice, self.sheet.rounded)) + added
        return so_far + total(operate(so_far, self.odds.on_result, self.sheet.rounded))

    def outcome(self, thrown: Throw, against: int | None) -> Outcome:
        if thrown.is_fumbled:
            return "fumble"
        names = {**thrown.names, "total": thrown.names["total"] - self.trial.beat, "against": against or 0}
        read = self.sheet.reader({**self.trial.given, **names}, self.target)
        for band in () if self.odds.fails else self.method.bands:
            if band.needs.value(read):
                return band.outcome
        return "failure"


def _against_the_world(system: System, trial: Trial) -> Trial:
    """The number to meet is then how many dice the world throws."""
    most = None if trial.is_the_worlds or trial.against is None else world_dice(system, trial.check)
    if most is None or trial.against is None:
        return trial
    if not 1 <= trial.against <= most:
        raise Refused("over_limit", f"against {trial.check.name}, the world throws from 1 to {most} dice")
    dice = Formula.of(str(trial.against))
    rival = Trial(trial.who, trial.check, None, None, f"world {trial.purpose}", bonus=dice, is_the_worlds=True)
    return replace(trial, against=None, rival=rival)


def record(cast: Cast, thrown: Throw, modifiers: Sequence[Modifier]) -> Roll:
    """With no outcome yet."""
    method, found, names = cast.method, cast.odds, thrown.names
    added: Sequence[Modifier] = ()
    counts: dict[str, int] = {}
    if method.method == "highest":
        modifiers, added = modifiers[: len(found.modifiers)], modifiers[len(found.modifiers) :]
        if more := method.per_top * max(names.get("dice.tops", 0) - 1, 0) * (not thrown.is_fumbled):
            added = (Modifier(source=f"for extra {method.sides}s", value=more), *added)
        counts = {name.removeprefix("dice."): n for name, n in names.items() if n and name.startswith("dice.")}
    return Roll(
        kind=cast.kind,
        who=cast.sheet.who,
        label=cast.label,
        target=cast.target.who if cast.target and cast.kind == "attack" else None,
        formula=cast.formula,
        dice=tuple(thrown.dice),
        modifiers=tuple(each for each in modifiers if (each.value or each.dice) and not cast.trial.is_the_worlds),
        advantage=tuple(found.advantage),
        disadvantage=tuple(found.disadvantage),
        total=names["total"],
        pooled=method.method != "sum",
        counted=method.method == "count",
        terms=cast.trial.terms,
        added=tuple(each for each in added if each.value or each.dice),
        counts=counts,
        rerolled=thrown.rerolled,
        spare=thrown.spare,
    )


def dice_names(made: Roll) -> dict[str, int]:
    return {f"dice.{name}": count for name, count in made.counts.items()}


def roll(referee: Referee, trial: Trial, *, opposing: bool = False) -> Roll:
    """One that is `opposing` only sets the number for another's, and has no outcome of its own."""
    made = roll_or_answer(referee, trial, {}, opposing=opposing)
    assert isinstance(made, Roll)
    return made


def roll_or_answer(
    referee: Referee, trial: Trial, offers: Mapping[str, str], *, opposing: bool = False, ties: int = 1
) -> Roll | str:
    """With `offers`, the player may take one of them instead of throwing, and then nothing is rolled."""
    cast, check = Cast(referee, trial), trial.check
    trial = cast.trial
    if closed := closed_to(cast.sheet, check):
        raise Refused("gate", closed)
    kind = cast.kind
    purpose, asks = f"{kind} {trial.purpose}", trial.by_hand or bool(offers)
    draw = referee.peek(trial.who, purpose)
    if asks:
        first = partial(cast.throw, rerolls=False)  # what is thrown again is not asked for
        answer, draw = referee.by_hand(trial.who, f"{cast.label}: {cast.sum_up}", draw, first, offers)
        if answer != THROW:
            return answer
    referee.count_roll(trial.who, purpose)
    theirs = roll(referee, trial.rival, opposing=True) if trial.rival and trial.against is None else None
    thrown, modifiers = cast.throw(draw)
    found, result = cast.odds, thrown.names["total"]
    made = record(cast, thrown, modifiers).but(real=asks and trial.who in referee.real_dice)
    against = to_meet = trial.against
    if theirs is not None:
        verdict = Verdict(False) if thrown.is_fumbled else compare(result, made.spare, theirs, by_dice=cast.breaks_ties)
        made, to_meet = made.but(tie=verdict.tie), theirs.total + (not verdict.wins)
        against = theirs.total if cast.breaks_ties else theirs.total + 1
        if verdict.wins is None and ties < MAX_TIES:
            referee.note(made.but(against=against))
            return roll_or_answer(referee, trial, {}, ties=ties + 1)
    outcome = cast.outcome(thrown, to_meet)
    if outcome == "success" and trial.answer is not None and (raised := trial.answer(result)) is not None:
        against, outcome = raised, cast.outcome(thrown, raised)
    outcome = "critical" if outcome == "success" and found.criticals else outcome
    word = cast.method.words.get(outcome, outcome.capitalize())
    if cast.method.method == "count" and outcome in PASSED and cast.method.degrees:
        word = cast.method.degrees[min(max(result - trial.beat, 1), len(cast.method.degrees)) - 1]
    made = made.but(against=against, outcome=outcome, word=f"{word} ({found.fails[0]})" if found.fails else word)
    referee.note(made.but(outcome=None, word="") if opposing else made)
    if opposing:
        return made
    subjects = (*referee.system.forest.line(check.id), trial.purpose)
    targets, given = (trial.target,) if trial.target else (), {**trial.given, **dice_names(made)}
    happen(referee, Event(kind, trial.who, subjects, targets, outcome, result, given=given))
    if trial.target is not None and kind == "attack":
        happen(referee, Event("attacked", trial.target, subjects, (trial.who,), outcome, result, given=trial.given))
    return made
