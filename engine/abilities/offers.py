"""What an offer would do and cost, in few enough words for a button."""

from collections.abc import Sequence

from ..apply import Cause, land
from ..checks.roll import Cast, Trial
from ..referee import Referee
from ..rules.checking import Risk
from ..rules.effects import ProgressClock
from ..sheet.situation import Situation
from ..words.formulas import written
from .access import Grant


def foresee(referee: Referee, who: str, grant: Grant) -> Situation | None:
    """How things would stand with the conditions that it gives, if it gives any for certain."""
    ability = grant.ability
    boons = [effect for effect in ability.on_hit if effect.kind == "condition"]
    if not boons or ability.use.mode != "auto" or ability.aim != "self":
        return None
    if any(boon.needs or (boon.amount and (boon.amount.names or boon.amount.has_dice)) for boon in boons):
        return None
    trial = referee.fork()
    trial.open("ability", ability.name, who)
    land(trial, boons, Cause(who, ability.name, ability.id))
    return trial


def changes(before: Cast, after: Cast) -> list[str]:
    """The parts of a roll that differ: its dice, and each term."""
    pairs = zip(before.sum_up.split(" · "), after.sum_up.split(" · "), strict=False)
    return [new for old, new in pairs if new != old]


def severity_word(risk: Risk, severity: int) -> str:
    return risk.words[min(severity, len(risk.words)) - 1] if risk.words else ""


def what_is_left(risk: Risk, severity: int) -> str:
    return "avoid it" if severity <= 0 else f"down to {severity_word(risk, severity) or severity}"


def offer_label(situation: Situation, who: str, grant: Grant, gains: Sequence[str]) -> str:
    """As in “Dig deep: 3d6 (Strain +2)”."""
    name, prices = (grant.consumes or grant.ability).name, ", ".join(_prices(situation, who, grant))
    return name + (f": {', '.join(gains)}" if gains else "") + (f" ({prices})" if prices else "")


def _prices(situation: Situation, who: str, grant: Grant) -> list[str]:
    sheet, system, ability = situation.sheet(who), situation.system, grant.ability
    prices = ["used up"] if grant.consumes else ["1 use"] if ability.uses else []
    for cost in () if grant.consumes else ability.cost:
        if cost.track is None or cost.amount.names:
            continue
        name, limit = system.track[cost.track].name, sheet.maximum(cost.track)
        fills = limit and not cost.amount.has_dice and sheet.read(cost.track) + sheet.whole(cost.amount) >= limit
        mark = f"{name} +{cost.amount}{', which fills it' if fills else ''}"
        prices.append(mark if cost.op == "+" else f"{cost.amount} {name}")
    check = system.check.get(ability.use.check or "") if ability.use.mode == "check" else None
    if check is not None:
        prices.append(f"roll {Cast(situation, Trial(who, check, ability.use.stat or check.stat, None, '')).formula}")
    for effect in ability.on_hit:
        if effect.kind == "clock" and not effect.needs and (clock := _clock(situation, effect.clock)):
            prices.append(f"{clock.name} {effect.op.replace('-', '−')}{written(situation.world, effect.amount)}")
        elif effect.kind == "track" and effect.op == "+" and not effect.needs:
            prices.append(f"{system.track[effect.track].name} +{written(situation.world, effect.amount)}")
    return prices


def _clock(situation: Situation, name: str | None) -> ProgressClock | None:
    filled = situation.state.story.clocks
    unfilled = (clock for clock in situation.clocks() if filled.get(clock.id, 0) < clock.size)
    return next((clock for clock in unfilled if clock.id == name or (name is None and clock.danger)), None)
