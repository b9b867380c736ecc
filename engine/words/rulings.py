"""A ruling in plain words. Chips, the terminal and the narrator's prompt all start from these."""

from collections import Counter
from collections.abc import Iterable

from ..formula import Thrown
from ..rules.base import PASSED
from ..rulings import (
    THE_WORLD,
    Arrived,
    ClockMoved,
    ConditionMoved,
    FlagSet,
    Hurt,
    ItemMoved,
    Moved,
    Roll,
    Ruling,
    Step,
    TimePassed,
    Told,
    TrackMoved,
    UseSpent,
)
from .plain import capital, in_coins, listed, mid_sentence, ordinal, signed, span

_WHY = {
    "halved": "halved", "resists": "resisted", "fears": "doubled by a weakness", "immune": "immune",
    "armour": "less armour", "weak_spot": "plus a weak spot",
}  # fmt: skip


def health_word(value: int, limit: int | None) -> str:
    """How hurt someone looks, for those who may not know the numbers."""
    if value <= 0:
        return "down"
    share = value / limit if limit else 1
    return "unhurt" if share >= 1 else "hurt" if share > 0.5 else "badly hurt" if share > 0.25 else "near the end"


def dice_text(dice: Iterable[Thrown]) -> str:
    """Dropped dice stand in brackets: “d20: 17, d20: (4)”."""
    return ", ".join(
        f"d{thrown.sides}: "
        + " ".join(f"({face})" if n in thrown.dropped else str(face) for n, face in enumerate(thrown.faces))
        for thrown in dice
        if thrown.faces
    )


def roll_title(roll: Roll) -> str:
    if roll.kind == "save" and roll.label != THE_WORLD:
        return f"{roll.who.name}: {roll.label}"
    return f"{roll.label} on {mid_sentence(roll.target.name)}" if roll.target else roll.label


def edges(roll: Roll) -> str:
    more, less = ("a die" if len(each) == 1 else f"{len(each)} dice" for each in (roll.advantage, roll.disadvantage))
    names = (f"{more} more", f"{less} less") if roll.pooled else ("advantage", "disadvantage")
    sides = zip(names, (roll.advantage, roll.disadvantage), strict=True)
    return "; ".join(f"{name} from {listed(list(dict.fromkeys(sources)))}" for name, sources in sides if sources)


def pool_notes(roll: Roll) -> list[str]:
    """What is worth saying of a pool's dice, besides the one that counts."""
    counts, notes = roll.counts, list[str]()
    if roll.rerolled:
        notes.append(f"Rerolled {listed([str(face) for face in roll.rerolled])}")
    if counts.get("fumbled") and counts.get("ones"):
        notes.append(f"{counts['ones']} of {counts['count']} show{'s' * (counts['ones'] == 1)} 1")
    for name in (name for name in ("doubles", "triples") if name in counts):
        notes.append(name.capitalize() + f" × {counts[name]}" * (counts[name] > 1))
    return [*notes, *filter(None, [roll.tie])]


def step_text(step: Step) -> str:
    match step:
        case Roll():
            return _roll_text(step)
        case Hurt():
            why = f" ({step.dealt} {listed([_WHY[word] for word in step.why])})" if step.why else ""
            damage = f"{step.type or ''} damage".strip()
            if step.why == ("immune",):
                return f"{step.who.name} is immune to the {damage}"
            return f"{step.who.name} takes {step.taken} {damage}{why}"
        case TrackMoved(role="clock", max=int(size)):
            beaten = "" if step.after else ", beaten"
            return f"{step.who.name}: clock {size - step.before} → {size - step.after} of {size}{beaten}"
        case TrackMoved() if step.coins:
            return f"{step.who.name}: {in_coins(step.before, step.coins)} → {in_coins(step.after, step.coins)}"
        case TrackMoved() if step.before == step.after == step.max:
            return f"{step.who.name}: {step.name} is already full"
        case TrackMoved():
            limit = "" if step.max is None else f" of {step.max}"
            return f"{step.who.name}: {step.name} {step.before} → {step.after}{limit}"
        case ConditionMoved():
            lasting = f" for {step.duration}" if step.duration else ""
            phrases = {
                "gained": f"{step.name}{lasting}",
                "lost": f"{step.name} ends",
                "immune": f"immune to {step.name}",
            }
            return f"{step.who.name}: {phrases[step.change]}"
        case ItemMoved():
            return f"{step.who.name} {'gains' if step.change > 0 else 'gives up'} {_items(step)}"
        case UseSpent():
            return f"{'Uses' if step.charges is None else 'Charges'} left: {step.left} of {step.of}"
        case FlagSet():
            return f"The story marks {step.flag} as {step.value}"
        case ClockMoved():
            return f"{step.name}: {step.before} → {step.after} of {step.size}"
        case TimePassed():
            return f"Time passes: {span(step.seconds)}"
        case Arrived():
            return f"Arrived: {step.title}"
        case Moved():
            return f"{step.who.name} moves: {step.zone}"
        case Told():
            return step.text


def cost_text(ruling: Ruling) -> str:
    """What was paid, in brief: “3rd-level slot, 2 Blood Oath”."""
    parts: list[str] = []
    for step in ruling.paid:
        if isinstance(step, TrackMoved) and step.role == "slot" and ruling.slot:
            parts.append(f"{ordinal(ruling.slot)}-level slot")
        elif isinstance(step, TrackMoved):
            change = step.after - step.before
            parts.append(f"{-change} {step.name}" if change < 0 else f"{step.name} +{change}")
        elif isinstance(step, UseSpent):
            parts.append("1 use" if step.charges is None else f"{step.charges} charge{'s' * (step.charges != 1)}")
        elif isinstance(step, ItemMoved):
            parts.append("used up")
    return ", ".join(parts)


def is_defended(ruling: Ruling) -> bool:
    """Its own check passed, and every target's defence held against it."""
    rolls = [step for step in ruling.steps if isinstance(step, Roll) and step.outcome]
    defences = [roll for roll in rolls if roll.kind == "save" and roll.who != ruling.who]
    took_hold = any(isinstance(step, Hurt | ConditionMoved) and step.who != ruling.who for step in ruling.steps)
    is_a_check = any(roll.kind == "check" for roll in rolls)
    return is_a_check and bool(defences) and not took_hold and all(roll.outcome in PASSED for roll in rolls)


def result_text(ruling: Ruling) -> str:
    """What came of it, in brief: “Hit · 7 fire damage”."""
    if ruling.refusal is not None:
        return capital(ruling.refusal.sentence)
    if ruling.kind == "roll":
        return f"{ruling.total}"
    attacks = [step for step in ruling.steps if isinstance(step, Roll) and step.kind == "attack"]
    parts: list[str] = []
    if len(attacks) > 1:
        parts.append(f"{sum(a.outcome not in ('failure', 'fumble') for a in attacks)} of {len(attacks)} hit")
    elif ruling.word:
        word = "Defended" if is_defended(ruling) else ruling.word
        parts.append(word if ruling.total is None else f"{ruling.total} · {word}")
    hurts = [step for step in ruling.steps if isinstance(step, Hurt)]
    damage = sum(hurt.taken for hurt in hurts)
    for own in sorted({hurt.who == ruling.who for hurt in hurts}):
        amount = sum(hurt.taken for hurt in hurts if (hurt.who == ruling.who) == own)
        parts.append(f"{amount} damage{' taken' if own else ''}")
    gains: dict[str, Counter[str]] = {}  # by track, and by whose it is
    clocks = {step.who.id: step for step in ruling.steps if isinstance(step, TrackMoved) and step.role == "clock"}
    for step in ruling.steps:
        if isinstance(step, TrackMoved) and step.role == "clock" and step.max is not None:
            parts += [f"{step.who.name} {step.max - step.after}/{step.max}"] * (step is clocks[step.who.id])
        elif isinstance(step, TrackMoved) and step.coins:
            parts.append(
                f"{'+' if step.after > step.before else '−'} {in_coins(abs(step.after - step.before), step.coins)}"
            )
        elif isinstance(step, TrackMoved) and (step.role, step.after, ruling.kind) == ("other", 0, "card"):
            continue  # a tally that is wiped
        elif isinstance(step, TrackMoved) and step.role != "slot" and not (damage and step.after < step.before):
            gains.setdefault(step.name, Counter())[step.who.id] += step.after - step.before
        elif isinstance(step, ConditionMoved) and step.change == "gained":
            parts.append(step.name)
        elif isinstance(step, ConditionMoved) and ruling.kind == "upkeep":
            parts.append(f"{step.name} ends")
        elif isinstance(step, ClockMoved):
            parts.append(f"{step.name} {step.after}/{step.size}")
        elif isinstance(step, Moved) and ruling.kind == "fight":
            parts.append(step.zone)
        elif isinstance(step, ItemMoved):
            parts.append(f"{'+' if step.change > 0 else '−'} {_items(step)}")
    # What a whole party gains is not summed, so that it reads as it does on a sheet.
    net = {name: by.get(ruling.who.id if ruling.who else "") or max(by.values(), key=abs) for name, by in gains.items()}
    is_news = bool(parts) or any(net.values())
    parts += [f"{name} {signed(change)}" for name, change in net.items() if change or not is_news]
    if not parts:
        parts += [step.word for step in ruling.steps if isinstance(step, Roll) and step.kind == "save"]
    if not parts:
        parts += [span(step.seconds) for step in ruling.steps if isinstance(step, TimePassed)]
    return " · ".join(dict.fromkeys(parts))


def _items(step: ItemMoved) -> str:
    return step.name if abs(step.change) == 1 else f"{step.name} × {abs(step.change)}"


def _roll_text(roll: Roll) -> str:
    text = f"{roll_title(roll)}: {roll.formula}".rstrip()
    text += f" [{dice_text(roll.dice)}]" if dice_text(roll.dice) else ""
    text += "" if roll.pooled else "".join(f" {signed(mod.value)} {mod.source}" for mod in roll.modifiers)
    text += "".join(f" {signed(mod.value)} {mod.source}" for mod in roll.added)
    text += f" = {roll.total}" if roll.formula else f" {roll.total}"
    text += f" success{'es' * (roll.total != 1)}" * roll.counted
    text += "" if roll.against is None else f" against {roll.against}"
    text += f", {roll.word}" if roll.word else ""
    notes = "; ".join(filter(None, (", ".join(roll.terms), *pool_notes(roll), edges(roll), "real dice" * roll.real)))
    return f"{text} ({notes})" if notes else text
