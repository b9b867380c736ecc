"""One check, save or attack roll, with all that bears on it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ..effects.conditions import happen
from ..formula import Formula
from ..referee import Event, Referee
from ..rules.base import Outcome
from ..rules.system import Check, SumRoll, System
from ..rulings import Modifier, Refused, Roll
from ..sheet.sheet import GROUP_OF, Applied, Given, Sheet
from ..sheet.situation import Situation
from ..words.formulas import written
from ..words.plain import listed, signed
from . import sum as summing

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
    by_hand: bool = False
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

    @property
    def bonus(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)


def roll_of(system: System, check: Check) -> SumRoll:
    return system.roll[check.roll] if check.roll else system.rolls[0]


def difficulty(system: System, against: int | str | None) -> int | None:
    """The number behind a difficulty word; with none given, the system's usual one."""
    if isinstance(against, int):
        return against
    word = against or system.checking.usual
    if word is not None and word not in system.difficulty:
        known = listed(list(system.difficulty), "or") or "none"
        raise Refused("no_such_difficulty", f"“{word}” is not a difficulty here: pick {known}")
    return system.difficulty[word].value if word else None


def odds(situation: Situation, trial: Trial) -> Odds:
    if max(trial.advantage, trial.disadvantage) > MAX_EDGE:
        raise Refused("over_limit", f"a roll can have advantage or disadvantage at most {MAX_EDGE} times")
    sheet, check = situation.sheet(trial.who), trial.check
    target = situation.sheet(trial.target) if trial.target else None
    if trial.bonus is None:
        parts = sheet.check_parts(check, trial.stat, trial.given)
    else:
        parts = [Modifier(source=check.name, value=sheet.whole(trial.bonus, trial.given, target))]
    found = Odds(parts, [], ["the situation"] * trial.advantage, ["the situation"] * trial.disadvantage, [])
    for applied in sheet.in_force(check.id, GROUP_OF[check.kind], given=trial.given, target=target):
        _weigh(found, sheet, applied, target)
    if target is not None and check.kind == "attack":
        for mod, source, given in target.in_force("attacked", given=trial.given, target=sheet):
            _weigh(found, target, Applied(mod, f"{target.actor.name}: {source}", given), sheet)
    return found


def _weigh(found: Odds, owner: Sheet, applied: Applied, other: Sheet | None) -> None:
    mod, source, given = applied
    if mod.add is not None and mod.add.has_dice:
        found.dice_bonuses.append(applied)
    elif mod.add is not None:
        found.modifiers.append(Modifier(source=source, value=owner.whole(mod.add, given, other)))
    if mod.edge is not None:
        edges = {"advantage": found.advantage, "disadvantage": found.disadvantage}
        {**edges, "fail": found.fails, "critical": found.criticals}[mod.edge].append(source)


def roll(referee: Referee, trial: Trial) -> Roll:
    sheet, check = referee.sheet(trial.who), trial.check
    target = referee.sheet(trial.target) if trial.target else None
    method, found = roll_of(referee.system, check), odds(referee, trial)
    kind: Literal["check", "attack", "save"] = "check" if check.kind == "skill" else check.kind
    label = check.name
    if trial.stat is not None and trial.stat != check.stat and kind == "check":
        label = f"{check.name} ({referee.system.stat[trial.stat].name})"
    read = sheet.reader({**trial.given, **sheet.stat_names(trial.stat)}, target)
    formula = written(referee.world, method.dice, read) if method.dice.names else method.dice.text
    if trial.by_hand:
        prompt = f"{label}: {formula} {signed(found.bonus)}"
        prompt += "" if trial.against is None else f" against {trial.against}"
        referee.ask(trial.who, "throw", prompt, {"throw": "Throw the dice"})

    draw = referee.draw(trial.who, f"{kind} {trial.purpose}")
    edge = summing.net_edge(method, len(found.advantage), len(found.disadvantage))
    natural, dice = summing.throw(method, edge, read, draw)
    for mod, source, given in found.dice_bonuses:
        assert mod.add is not None
        value, thrown = mod.add.roll(sheet.reader(given, target), draw)
        found.modifiers.append(Modifier(source=source, value=sheet.rounded(value), dice=thrown))
    total = natural + found.bonus

    def outcome_against(number: int | None) -> Outcome:
        names = {**trial.given, "natural": natural, "total": total, "against": number or 0}
        return "failure" if found.fails else summing.outcome(method, sheet.reader(names, target))

    against, outcome = trial.against, outcome_against(trial.against)
    if outcome == "success" and trial.answer is not None and (raised := trial.answer(total)) is not None:
        against, outcome = raised, outcome_against(raised)
    outcome = "critical" if outcome == "success" and found.criticals else outcome
    word = method.words.get(outcome, outcome.capitalize())
    made = Roll(
        kind=kind,
        who=sheet.who,
        label=label,
        target=target.who if target and kind == "attack" else None,
        formula=formula,
        dice=tuple(dice),
        modifiers=tuple(modifier for modifier in found.modifiers if modifier.value or modifier.dice),
        advantage=tuple(found.advantage),
        disadvantage=tuple(found.disadvantage),
        total=total,
        against=against,
        outcome=outcome,
        word=f"{word} ({found.fails[0]})" if found.fails else word,
    )
    referee.note(made)
    subjects = (check.id, trial.purpose)
    happen(referee, Event(kind, trial.who, subjects, (trial.target,) if trial.target else (), outcome, total))
    if trial.target is not None and kind == "attack":
        happen(referee, Event("attacked", trial.target, subjects, (trial.who,), outcome, total))
    return made
