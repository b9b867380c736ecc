"""Look-ups in the rulebook and on the sheet: what a rule says, what can be done, and where a number comes from."""

import re
from collections.abc import Iterable, Iterator

from ....engine.abilities.access import grants
from ....engine.abilities.resolve import check_of
from ....engine.checks.roll import Trial, odds
from ....engine.rulings import Modifier, Roll
from ....engine.sheet.make_up import NOTHING
from ....engine.words.plain import listed, signed
from ....engine.words.rulings import edges, pool_notes, roll_title
from ...storyteller.counsel.queries import Query
from ...views import RulingView, SheetView, view_scene, view_sheet
from ...views.rulebook import Rule
from ...views.sheet import NumberView
from ...views.workings import view_aspects
from .asker import Asker
from .findings import Citation, Finding, NothingFound, suggest
from .workings import weigh_working, working_in


def read_rule(asker: Asker, query: Query) -> Finding:
    rules = [rule for rule in asker.rules(query.about) if rule.lines]
    if not rules:
        if asker.people_in(
            query.about, [who for who in asker.game.situation.present() if who not in asker.game.heroes]
        ):
            seen = suggest("What do we know of them?", "history", query.about)
            raise NothingFound(
                "That is for the story to show", "A stranger's numbers are not told.", suggestions=(seen,)
            )
        topics = tuple(suggest(rule.name, "rule", rule.key) for rule in asker.naming.rules if rule.kind == "topic")
        hint = "Name an ability, an item, a condition or a check, or pick one of these."
        raise NothingFound("No rule by that name" if query.about else "Which rule?", hint, suggestions=topics)
    rule, others = rules[0], rules[1:3]
    more = [suggest(f"{other.name} ({other.kind})", "rule", other.key) for other in others]
    if rule.is_own and asker.hero and rule.kind in ("ability", "check"):
        more.append(suggest("What are my odds with it?", "odds", rule.key, who=asker.hero))
    world = asker.game.world
    cite = Citation(kind="rule", name=f"{'Invented here' if rule.id in world.invention else world.name}: {rule.name}")
    return Finding(title=rule.name, lines=rule.lines, cites=(cite,), suggestions=tuple(more), subject=rule.key)


def list_options(asker: Asker, query: Query) -> Finding:
    if working := working_in(asker, query.about):
        return weigh_working(asker, working)
    game, hero, name = asker.game, asker.sheet.actor.id, asker.sheet.actor.name
    scene, sheet = view_scene(game.situation, hero), view_sheet(game.situation, hero)
    lines = [f"First answer this: {question.prompt}" for question in game.state.pending if question.who == hero]
    if (fight := scene.fight) and (fight.acting == hero or fight.is_gathering):
        left = [*fight.actions, *([f"{fight.movement} {fight.unit} of movement"] if fight.movement else [])]
        now = f"It is {fight.gathering}: say what you do this round" if fight.is_gathering else "It is your turn"
        lines.append(f"{now}. Left: {listed(left) or 'nothing'}.")
    elif fight and fight.acting:
        lines.append(f"{game.state.actors[fight.acting].name} is up.")
    lines += (f"{each.label}{f' ({each.hint})' if each.hint else ''}" for each in scene.options if not each.blocked)
    lines += (f"Not now: {each.label}. {each.blocked}." for each in scene.options if each.blocked)
    for kind, abilities in sheet.abilities.items():
        active = [each for each in abilities if not (each.passive or each.offered)]
        if ready := [each.name for each in active if not each.why_not]:
            lines.append(f"{kind}: {', '.join(ready)}")
    if weaving := game.world.system.powers.weaving:
        for aspect in (each for each in view_aspects(asker.sheet) if each.is_required):
            owned = listed([word.name for word in aspect.words if not word.needs]) or "none"
            lines.append(f"{aspect.name}, for a {weaving.name.lower()} of your own: {owned}")
    barred: dict[str, list[str]] = {}
    for each in (each for abilities in sheet.abilities.values() for each in abilities if each.why_not):
        barred.setdefault(each.why_not or "", []).append(each.name)
    lines += (f"Not now: {listed(names)}. {why}." for why, names in barred.items())
    if sheet.progress and sheet.progress.is_waiting:
        lines.append("A level or a pick is waiting on the sheet.")
    return Finding(
        title=f"What {name} can do",
        lines=(*lines, "Or say anything else that you try, and it may call for a check."),
        cites=asker.cite("topic:fighting" if scene.fight else "topic:rolling"),
        suggestions=(suggest("What are my odds?", "odds", who=hero),),
    )


def read_sheet(asker: Asker, query: Query) -> Finding:
    sheet = view_sheet(asker.game.situation, asker.sheet.actor.id)
    tracks = (f"{each.name}: {each.value}{f' of {each.max}' if each.max else ''}" for each in sheet.tracks)
    carried = (
        f"{asker.game.world.item[name].name}{f' × {item.count}' if item.count > 1 else ''}"
        for name, item in asker.sheet.actor.gear.items()
    )
    progress, known = sheet.progress, (asker.game.world.ability[name].name for name in asker.sheet.actor.knows)
    lines = (
        *tracks,
        f"Experience: {progress.experience} of {progress.cost}" if progress and progress.cost else "",
        *(f"{each.name}{f', for {each.left} more' if each.left else ''}" for each in sheet.conditions),
        f"Concentrating on {sheet.concentrating}" if sheet.concentrating else "",
        *(f"Keeping up {each.name}" for each in asker.sheet.actor.upholds),
        f"Money: {sheet.money}" if sheet.money else "",
        f"Knows: {', '.join(known) or 'nothing yet'}",
        f"Carries: {', '.join((*carried, *sheet.keepsakes)) or 'nothing'}",
    )
    asked = (rule.key for rule in asker.naming.named(query.about)[:1])
    cites = asker.cite(*asked, *(f"condition:{each.id}" for each in sheet.conditions))
    return Finding(title=f"{sheet.name}, {sheet.calling}", lines=tuple(filter(None, lines)), cites=cites)


def explain_number(asker: Asker, query: Query) -> Finding:
    """A figure in the question only picks out which number is meant."""
    figure = re.search(r"(?<![\w:-])[+−-]?\d{1,6}\b", query.about)
    value = int(figure[0].replace("−", "-")) if figure else None
    sheet = view_sheet(asker.game.situation, asker.hero) if asker.hero else None
    named = asker.naming.named(query.about, ("number", "check", "track", "ability", "gear"))
    numbers = list(_numbers(asker, sheet)) if sheet else []
    for rule in named:
        if found := next((finding for finding, _ in numbers if finding.subject == rule.key), None):
            return found
    chips = [(cite, ruling) for cite, ruling in asker.chips(query.about) if _rolls(ruling)]
    chips.sort(key=lambda chip: not (chip[1].who and chip[1].who.id == asker.hero) and not asker.is_gm)
    of_named = [chip for chip in chips if any(chip[1].subject == rule.id for rule in named)]
    for cite, ruling in of_named or ([] if any(rule.is_own for rule in named) else chips):
        if value is None or any(value in _figures(roll) for roll in _rolls(ruling)):
            return _explain_chip(asker, cite, ruling)
    if found := next(filter(None, (_explain_attack(asker, rule) for rule in named if rule.is_own)), None):
        return found
    fitting = [finding for finding, values in numbers if value in values]
    if len(fitting) == 1:
        return fitting[0]
    choices = (fitting or [finding for finding, _ in numbers])[:8]
    raise NothingFound(
        "Which number?",
        "Several on the sheet fit." if fitting else "No recent roll has that. Name a number on the sheet.",
        suggestions=tuple(suggest(each.title, "number", each.subject, who=asker.hero or "") for each in choices),
    )


def _numbers(asker: Asker, sheet: SheetView) -> Iterator[tuple[Finding, set[int]]]:
    """Each on the sheet, explained, with the figures by which it may be asked for."""

    def explained(key: str, title: str, parts: Iterable[Modifier], *more: str) -> Finding:
        return Finding(title=title, lines=(*_parts(parts), *more), cites=asker.cite(key), subject=key)

    def parts_of(check: NumberView) -> Iterable[Modifier]:
        best = next(iter(check.stats), None)
        return check.parts or asker.sheet.check_parts(asker.sheet.system.check[check.id], best)

    for each in (*sheet.values, *sheet.stats):
        gives = [f"It gives a modifier of {signed(each.modifier)}."] if each.modifier not in (None, each.value) else []
        found = explained(f"number:{each.id}", f"{each.name} {each.value}", each.parts, *gives)
        yield found, {each.value, *filter(None, [each.modifier])}
    for each in (*sheet.skills, *sheet.saves):
        others = [f"By stat: {', '.join(each.stats.values())}"] if len(each.stats) > 1 else []
        yield explained(f"check:{each.id}", f"{each.name} {each.rating}", parts_of(each), *others), {each.value}
    for track in (track for track in sheet.tracks if track.max):
        yield (
            explained(f"track:{track.id}", f"{track.name}: {track.value} of {track.max}", track.parts),
            {track.max or 0},
        )


def _explain_attack(asker: Asker, rule: Rule) -> Finding | None:
    """Of something that they have not rolled lately."""
    sheet, grant = asker.sheet, grants(asker.sheet).get(rule.id)
    check = check_of(sheet.system, grant.ability) if grant else sheet.system.check.get(rule.id)
    if check is None:
        return Finding(title=rule.name, lines=rule.lines, subject=rule.key)
    if grant and grant.ability.use.mode == "save":
        return explain_number(asker, Query(look="number", about=f"number:{sheet.system.powers.save_dc}"))
    stat, given = (grant.ability.use.stat, grant.given) if grant else (None, NOTHING)
    parts = odds(
        asker.game.situation, Trial(sheet.actor.id, check, stat or check.stat, None, "", given=given)
    ).modifiers
    title = f"{rule.name} {signed(sum(part.value for part in parts))}"
    return Finding(title=title, lines=tuple(_parts(parts)), cites=asker.cite(rule.key), subject=rule.key)


def _explain_chip(asker: Asker, cite: Citation, ruling: RulingView) -> Finding:
    lines: list[str] = []
    for roll in _rolls(ruling)[:4]:
        parts, bonus = ", ".join(_parts(roll.modifiers)), sum(each.value for each in roll.modifiers)
        against = "" if roll.against is None else f" against {roll.against}"
        if not roll.formula:
            lines.append(f"{roll_title(roll)} came to {roll.total}. A stranger's numbers are not told.")
            continue
        faces = ", ".join(str(face) for thrown in roll.dice for face in thrown.faces)
        made = f"{roll.formula}{f' showed {faces}' if faces else ''}"
        made += f", and {signed(bonus)} is added" if parts and not roll.pooled else ""
        made += f", with {', '.join(_parts(roll.added))}" if roll.added else ""
        lines.append(f"{roll_title(roll)}: {made}, for {roll.total}{against}{f' ({roll.word})' if roll.word else ''}.")
        lines += [f"{'The dice are' if roll.pooled else f'The {signed(bonus)} is'}: {parts}."] * bool(parts)
        lines += [f"It had {edges(roll)}."] * bool(edges(roll))
        lines += (f"{note}." for note in pool_notes(roll))
    keys = [f"{kind}:{ruling.subject}" for kind in ("ability", "gear", "check")] * (not ruling.by_foe)
    subject = next((key for key in keys if key in asker.naming.by_key), "")
    return Finding(title=ruling.title, lines=tuple(lines), cites=(cite, *asker.cite(subject)), subject=subject)


def _rolls(ruling: RulingView) -> list[Roll]:
    return [step for step in ruling.steps if isinstance(step, Roll)]


def _figures(roll: Roll) -> set[int | None]:
    values = [each.value for each in roll.modifiers]
    return {
        roll.total,
        roll.against,
        *values,
        *([sum(values)] if values else []),
        *map(int, re.findall(r"\b\d+\b", roll.formula)),
    }


def _parts(parts: Iterable[Modifier]) -> Iterator[str]:
    return (f"{signed(part.value)} {part.source}" for part in parts)
