"""Holding a draft against the library."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..commands import Use
from ..formula import FormulaError
from ..odds import use_odds
from ..rules.ability import Ability
from ..rules.world import World
from ..rulings import Refused
from ..sheet.situation import Situation
from ..words.plain import capital, listed, ordinal
from .bar import CLEARLY, Standing, rivals, stand
from .bench import FOE, HERO
from .fixes import remedies
from .likeness import library, peers
from .loops import loops
from .report import Appraisal, Weighed
from .scales import ALWAYS, Casting, Scales, Setting, scales_of
from .tracks import effects_of
from .worth import AT_WILL

MAX_WORK = 4000  # effects and modifiers, times the slots or levels, sizes and ranks that they are weighed at


class Finding(NamedTuple):
    faults: list[str]  # whatever its strength
    unweighed: list[str]
    worst: Standing | None

    @property
    def is_too_strong(self) -> bool:
        return self.worst is not None and self.worst.times > CLEARLY


def appraise(world: World, ability: Ability, beside: Sequence[Ability] = (), *, suggest: bool = True) -> Appraisal:
    """`ability` must have passed `check_draft`. If `world` holds it already, it is left out of the library."""
    scales = scales_of(world)
    with scales.lock:
        return _Judge(scales, world, ability, beside).appraisal(suggest)


class _Judge:
    def __init__(self, scales: Scales, world: World, draft: Ability, beside: Sequence[Ability]) -> None:
        self.scales, self.world, self.draft, self.beside = scales, world, draft, beside
        left_out = {each.id for each in (draft, *beside)}
        self.library = [each for each in library(world) if each.id not in left_out]

    def appraisal(self, suggest: bool) -> Appraisal:
        draft, found = self.draft, self.find(self.draft)
        worst, problems, fixes = found.worst, list(found.faults), list[str]()
        if suggest and (found.faults or found.is_too_strong):
            fixes = self._fixes()
        would_fit = f"{', or '.join(fixes)}{',' * (len(fixes) > 1)} would fit"
        if worst is not None and found.is_too_strong:
            verdict = f"{self._comparison(worst)}{f'; {would_fit}' if fixes else ''}."
            problems.append(f"It is too strong: {verdict[:1].lower()}{verdict[1:]}")
        elif problems:
            verdict = problems[0] + (f" {capital(would_fit)}." if fixes else "")
        elif worst is not None and worst.rival is not None:
            verdict = f"{self._comparison(worst)}, which is fair{' as far as code can tell' * bool(found.unweighed)}."
        elif found.unweighed:
            verdict = "Code cannot weigh what it does."
        else:
            verdict = "It changes no numbers, so it is only colour: it does nothing that its effects do not."
        if found.unweighed and not problems:
            verdict += " It waits for the host."
        casting = worst.casting if worst else None
        return Appraisal(
            id=draft.id,
            accepted=not (problems or found.unweighed),
            problems=tuple(problems),
            unweighed=tuple(
                f"Code cannot weigh {what}{'' if what.endswith('.”') else '.'}" for what in found.unweighed
            ),
            verdict=verdict,
            fixes=tuple(fixes),
            setting=self._setting(casting) if casting else "",
            draft=self._weighed(casting) if casting else None,
            peers=tuple(map(self._weighed, self._peers(worst))) if worst else (),
        )

    def find(self, draft: Ability) -> Finding:
        scales = self.scales
        try:
            settings = scales.settings(draft)
            parts = len(effects_of(draft)) + 4 * len(draft.mods) + sum(len(card.effects) for card in draft.cards) + 1
            if parts * len(settings) * draft.ranks * (len(draft.scale) or 1) > MAX_WORK:
                return Finding(["It has too many effects, sizes and ranks to weigh: give it fewer."], [], None)
            castings = [casting for setting in settings for casting in scales.castings(draft, setting)]
            faults = list(dict.fromkeys(self._faults(draft, castings)))
        except (FormulaError, Refused) as error:
            return Finding([f"It cannot be worked out: {error}."], [], None)
        standings = [stand(scales, self.library, casting) for casting in castings]
        # The first use that is too strong is the one to name, unless a later one is far worse.
        most = max(each.times for each in standings)
        worst = next(
            each for each in standings if each.times >= most / 1.25 and (each.times > CLEARLY) == (most > CLEARLY)
        )
        return Finding(faults, list(dict.fromkeys(self._unweighed(draft, standings))), worst)

    def _faults(self, draft: Ability, castings: list[Casting]) -> Iterator[str]:
        scales, system, base = self.scales, self.world.system, draft.base_slot
        if scales.opens_at(draft.level) is None and all(each.level < draft.level for each in self.library):
            yield f"No hero here can take an ability of level {draft.level}."
        if base and draft.level < base and all(each.level >= (each.base_slot or 0) for each in self.library):
            yield f"It is of level {draft.level} but takes a {ordinal(base)}-level slot, and the two must agree."
        for casting in castings:
            given = {
                "rank": casting.rank,
                "slot": casting.setting.slot or 0,
                "scale": casting.size.value if casting.size else 0,
            }
            for place, least, _ in scales.costs(draft, scales.benches[casting.setting.level], given):
                if least < 0:
                    yield f"Its cost in {system.track[draft.cost[place].track or ''].name} can be below 0."
        unlimited = [casting for casting in castings if casting.often >= AT_WILL]
        costless = bool(unlimited) and castings[0].often >= AT_WILL
        yield from loops(self.world, scales.tracks, draft, self.beside, unlimited=costless)
        strikes = any(role in ("damage", "hindrance", "disabling") for each in unlimited for role in each.worth.roles)
        once_a_turn = (
            draft.uses is not None or draft.action is not None or draft.trigger in ("struck", "strike", "power", "risk")
        )
        if draft.free and strikes and not once_a_turn:
            yield "It takes no action and costs nothing, so it could be used on a foe without end."

    def _unweighed(self, draft: Ability, standings: list[Standing]) -> Iterator[str]:
        for standing in standings:
            casting = standing.casting
            if not self._has_precedent(casting):
                yield from casting.worth.unweighed
            for role in standing.unmatched:
                yield f"its {self._role(role)}, as nothing of its level and price here gives any"
        yield from (f"how often its rule “{card.name}” would come into play" for card in draft.cards)
        if draft.opens:
            yield f"opening {listed(draft.opens)} to its owner's picks"

    def _has_precedent(self, casting: Casting) -> bool:
        """Whether it leaves to the storyteller only what one ability of its price leaves in the same words."""
        left = casting.worth.unweighed
        if not left or not all(left.values()):
            return not left
        others = rivals(self.scales, self.library, casting)
        return any(allowance >= 1 and left.keys() <= other.worth.unweighed.keys() for other, allowance in others)

    def _fixes(self) -> list[str]:
        found: list[str] = []
        for ladder in remedies(self.scales, self.draft):
            for words, changed in ladder:
                finding = self.find(changed)
                if not (finding.faults or finding.is_too_strong):
                    found.append(words)
                    break
            if len(found) == 2:
                break
        return found

    def _role(self, role: str) -> str:
        bare, system = role.removeprefix(ALWAYS), self.world.system
        name = bare.removeprefix("number ")
        if name != bare:
            return f"change to {(system.number.get(name) or system.track[name]).name}"
        return _ROLE_WORDS.get(bare, bare)

    def _comparison(self, worst: Standing) -> str:
        assert worst.rival is not None
        times = f"{worst.times:.1f}" if worst.times < 10 else f"{worst.times:,.0f}"
        casting, first = worst.casting, self.scales.settings(self.draft)[0]
        where = f" {self._setting(casting)}" if casting.setting != first or casting.size or casting.rank > 1 else ""
        how = f"About {times} times" if worst.times >= 0.05 else "Far weaker than"
        same_price = (worst.rival.cost, worst.rival.uses) == (self.draft.cost, self.draft.uses) or casting.setting.slot
        return f"{how} {worst.rival.name}{'' if same_price else ' for its price'}{where}"

    def _setting(self, casting: Casting) -> str:
        level, slot = casting.setting
        parts = [f"from a {ordinal(slot)}-level slot" if slot else f"for a hero of level {level}"]
        parts += [f"at the size {casting.size.name}"] if casting.size else []
        return ", ".join([*parts, *([f"at rank {casting.rank}"] if casting.rank > 1 else [])])

    def _peers(self, worst: Standing) -> list[Casting]:
        """The one that sets the bar, and those most like the draft."""
        scales, (level, slot), found = self.scales, worst.casting.setting, dict[str, Casting]()
        known = {each.id for each in self.library}
        alike = peers(self.world, slot or self.draft.level, self.draft.kind, self.draft, 3 + len(self.beside))
        for ability in (*filter(None, [worst.rival]), *(each for each in alike if each.id in known)):
            base = ability.base_slot
            setting = Setting(max(level, scales.first_level(ability)), base and max(base, slot or 0))
            if castings := scales.known(ability, setting):
                found.setdefault(ability.id, max(castings, key=lambda each: each.worth.total))
        return list(found.values())[:3]

    def _weighed(self, casting: Casting) -> Weighed:
        ability, bench = casting.ability, self.scales.benches[casting.setting.level]
        weighed = Weighed(id=ability.id, name=ability.name, level=ability.level, worth=round(casting.worth.total, 3))
        state = bench.situation.state
        # A stand-in for the user too, as healing is counted on someone else.
        hero = state.actors[HERO].but(knows={ability.id: casting.rank})
        actors = {HERO: hero, FOE: state.actors[FOE], "friend": state.actors[HERO].but(id="friend", tracks={})}
        situation = Situation(self.world.with_abilities((ability,)), state.but(actors=actors))
        heals = casting.worth.roles.get("healing", 0) > casting.worth.roles.get("damage", 0)
        size = casting.size.id if casting.size else None
        use = Use(
            who=HERO, ability=ability.id, targets=("friend" if heals else FOE,), slot=casting.setting.slot, scale=size
        )
        try:
            odds = use_odds(situation, use)
        except (FormulaError, Refused):
            return weighed
        spread = odds.healing if heals else odds.damage
        return weighed.but(measure="healing" if heals else "damage", spread=spread) if spread else weighed


_ROLE_WORDS = {
    "aim": "bonus to hit", "force": "added damage", "standing": "change to a roll's terms", "pace": "speed",
    "slots": "refilling of slots", "renewal": "refilling of uses", "actions": "further actions",
    "revival": "raising of the dead", "lingering": "lasting effect", "boon": "bonus",
}  # fmt: skip
