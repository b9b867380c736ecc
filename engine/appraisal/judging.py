"""Holding a draft against the library."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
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
from .fixes import Ladder, remedies
from .likeness import library, peers
from .loops import loops
from .prices import is_bought, priced
from .report import Appraisal, Weighed
from .scales import Casting, Scales, Setting, scales_of
from .tracks import effects_of
from .verdicts import cannot_weigh, comparison, role_words, setting_words, would_fit
from .worth import AT_WILL, TURN

SNUG = 1.1
MAX_WORK = 2000  # effects and modifiers, times the slots or levels, sizes and ranks that they are weighed at


class Finding(NamedTuple):
    faults: list[str]  # whatever its strength
    unweighed: list[str]
    worst: Standing | None

    @property
    def is_too_strong(self) -> bool:
        return self.worst is not None and self.worst.times > CLEARLY

    @property
    def is_refused(self) -> bool:
        return bool(self.faults) or self.is_too_strong


def appraise(
    world: World,
    ability: Ability,
    beside: Sequence[Ability] = (),
    *,
    suggest: bool = True,
    levels: Collection[int] | None = None,
) -> Appraisal:
    """`ability` must have passed `check_draft`. If `world` holds it already, it is left out of the library.

    With `levels`, no fix moves it to any other.
    """
    if is_bought(world, ability):
        return priced(world, ability)
    scales = scales_of(world)
    with scales.lock:
        return _Judge(scales, world, ability, beside).appraisal(suggest, levels)


class _Judge:
    def __init__(self, scales: Scales, world: World, draft: Ability, beside: Sequence[Ability]) -> None:
        self.scales, self.world, self.draft, self.beside = scales, world, draft, beside
        self.work = 0
        left_out = {each.id for each in (draft, *beside)}
        self.library = [each for each in library(world) if each.id not in left_out]

    def appraisal(self, suggest: bool, levels: Collection[int] | None) -> Appraisal:
        found = self.find(self.draft)
        worst, problems = found.worst, list(found.faults)
        fixes = self._fixes(levels) if suggest and found.is_refused else []
        compared = comparison(worst, self.scales.settings(self.draft)[0]) if worst and worst.times else ""
        measured = f"{compared}; {would_fit(fixes)}" if fixes else compared
        if found.is_too_strong:
            problems.append(f"It is too strong: {measured}.")
        if found.faults:
            verdict = found.faults[0] + (f" {capital(would_fit(fixes))}." if fixes else "")
        elif found.is_too_strong:
            verdict = f"{capital(measured)}."
        elif found.unweighed:
            verdict = (
                f"What code can weigh of it is fair: {compared}. The rest"
                if compared
                else "Code cannot weigh what it does, so it"
            )
            verdict += " waits for the host."
        elif compared:
            verdict = f"{capital(compared)}, which is fair."
        else:
            verdict = "It changes no numbers for the better, so it is only colour: a description grants nothing."
        return Appraisal(
            id=self.draft.id,
            accepted=not (problems or found.unweighed),
            problems=tuple(problems),
            unweighed=tuple(map(cannot_weigh, found.unweighed)),
            verdict=verdict,
            fixes=tuple(fixes),
            setting=setting_words(worst.casting) if worst else "",
            draft=self._weighed(worst.casting) if worst else None,
            peers=tuple(map(self._weighed, self._peers(worst))) if worst else (),
        )

    def find(self, draft: Ability) -> Finding:
        scales = self.scales
        try:
            settings = scales.settings(draft)
            parts = len(effects_of(draft)) + 4 * len(draft.mods) + sum(len(card.effects) for card in draft.cards) + 1
            work = parts * len(settings) * draft.ranks * (len(draft.scale) or 1) * (1 + bool(draft.boost))
            work *= 1 + len(draft.lock.affinities) + len(draft.lock.options) if draft.lock else 1
            self.work += work
            if work > MAX_WORK:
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
        kin = [each for each in self.library if each.kind == draft.kind]
        if base and draft.level < base and all(each.level >= (each.base_slot or 0) for each in kin):
            yield f"It is of level {draft.level} but takes a {ordinal(base)}-level slot, and the two must agree."
        for cost in (cost for cost in draft.cost if cost.track):
            if scales.tracks.is_a_gift(cost):
                yield f"Its cost in {system.track[cost.track or ''].name} is a gain, so it feeds itself."
        for casting in castings:
            if casting.worth.roles.get("slots", 0) + 1e-9 >= TURN * (casting.setting.slot or math.inf):
                yield "It feeds itself: the slots that it gives add up to the one that it takes, or more."
            given = {
                "rank": casting.rank,
                "slot": casting.setting.slot or 0,
                "scale": casting.size.value if casting.size else 0,
            }
            bench, shapes = (
                scales.benches[casting.setting.level],
                (given, {**given, "boost": 1})[: 1 + bool(draft.boost)],
            )
            for place, least, _ in (cost for names in shapes for cost in scales.costs(draft, bench, names)):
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
                yield f"its {role_words(self.world.system, role)}, as nothing of its level and price here gives any"
        yield from (f"how often its rule “{card.name}” would come into play" for card in draft.cards)
        if draft.trigger == "failure":
            yield "a second try at a failed check"
        if draft.twofold and draft.twofold.helps:
            yield "how often it would be said to help"
        if draft.augment:
            yield "what it adds to every action that it could go with"
        if draft.opens:
            yield f"opening {listed(draft.opens)} to its owner's picks"
        if draft.refers:
            yield f"its ingredients, {listed([self.world.ability[name].name for name in draft.refers])}"
        if draft.words:
            yield "what its words do"
        if draft.credit is not None:
            yield "the credit for its reverse"
        if draft.upkeep is not None:  # it can outlast its conditions' own time, and its due can be a gain
            yield "keeping it up"
        fights = self.world.system.fights
        if fights.rhythm == "phases" and draft.complexity is not None and draft.complexity < fights.complexity:
            yield "acting sooner in a round"

    def _has_precedent(self, casting: Casting) -> bool:
        """Whether it leaves to the storyteller only what one ability of its price leaves in the same words."""
        left = casting.worth.unweighed
        if not left or not all(left.values()):
            return not left
        others = rivals(self.scales, self.library, casting)
        return any(allowance >= 1 and left.keys() <= other.worth.unweighed.keys() for other, allowance in others)

    def _fixes(self, levels: Collection[int] | None) -> list[str]:
        ladders = (
            (step for step in ladder if levels is None or step[1].level in levels)
            for ladder in remedies(self.scales, self.draft)
        )
        found = (fix for ladder in ladders if (fix := self._first_that_fits(ladder)))
        return list(islice(found, 2))

    def _first_that_fits(self, ladder: Ladder) -> str | None:
        """One that fits well is preferred to one that only just passes."""
        passing = None
        for words, changed in ladder:
            if self.work > 2 * MAX_WORK:
                break
            found = self.find(changed)
            left = found.worst.casting.worth.unweighed if found.worst else {}
            # Words for the storyteller stay the host's to allow, whatever the numbers.
            if found.worst and not found.is_refused and all(left.get(what) for what in found.unweighed):
                if found.worst.times <= SNUG:
                    return words
                passing = passing or words
        return passing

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
        locks = {ability.id: tuple(ability.lock.names(self.world.system.powers.affinity))} if ability.lock else {}
        hero = state.actors[HERO].but(knows={ability.id: casting.rank}, locks=locks)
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
