"""The built-in judge: names first, then likeness of meaning. When in doubt it asks."""

from collections.abc import Collection
from dataclasses import dataclass

from ....engine.rules.adventure import Challenge, Topic
from ...actions import Asking, CheckAction, Choice, ChooseAction, Read, StoryAction, UseAction
from ...views.options import usual_attack
from ..aiming import AT_WHOM, aim, anonymous, face, names_here, one_after_another, people_named, reach_for, words
from ..menu import Entry, label_of, menu
from ..moment import Moment
from . import wording
from .encoder import Encoder
from .nudge import is_about_the_game

# A score is a cosine similarity, plus a little for the words shared.
CLEAR = 0.6
CLEAR_IF_COSTLY = 0.68
LEAD = 0.06  # over the runner-up
WORTH_ASKING = 0.44
SHARED_WORDS = 0.2
SCENE_BONUS = 0.05  # what the scene offers is likelier than anything else that the hero could do
SAME_AIM = 0.6
LIKELY = 3

_LOOKING = ("I look around", "Where am I?", "What do I see here?", "Look")
_LOOK = Entry("look", "look", "Look around", _LOOKING, StoryAction(do="look"))
_WHAT = "What do you mean to do?"
_WORKING = ("I improvise some magic of my own",)
_TALK = Choice(label="None of these: just say it", actions=(StoryAction(do="talk"),))


@dataclass(frozen=True)
class _Mention:
    """A name in a line, with the rest of its clause."""

    entry: Entry
    before: list[str]
    after: list[str]

    @property
    def is_held_back(self) -> bool:
        return wording.holds_back(self.before) or wording.remarks_on(self.after)


class BuiltInJudge:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def read(self, moment: Moment, line: str) -> Read:
        halves = wording.parts(line)
        by_and = len(halves) == 1  # “and” joins many things that are one action, so that takes two abilities
        halves = wording.joined(line) if by_and else halves
        if len(halves) == 2 and not wording.supposes(line):
            reads = [_Reading(self.encoder, moment, half).read() for half in halves]
            both = one_after_another(*reads)
            if both is not None and (not by_and or all(map(_uses_something, reads))):
                return both
        read = _Reading(self.encoder, moment, line).read()
        if self.encoder.trouble and not read.actions:
            return read.but(notice=f"The built-in judge knows only exact names for now: {self.encoder.trouble}.")
        return read

    def second_opinion(self, moment: Moment, line: str, read: Read) -> Read | None:
        """A model's read, unless the line's own wording is against it. None means that the player is asked."""
        reading, first = _Reading(self.encoder, moment, line), next(iter(read.actions), None)
        used = [action.ability for action in read.actions if isinstance(action, UseAction)]
        named = reading.mention([*reading.own, *reading.unowned()])
        only_talk = wording.is_question(line) or wording.supposes(line)
        if named is not None and isinstance(named.entry.action, UseAction) and read.asking is None:
            ability, held_back = named.entry.action.ability, only_talk or named.is_held_back
            if held_back and used:
                return None
            if not held_back and wording.declares(named.before) and ability not in used:
                # A power that they lack is refused whichever judge reads it, so there is nothing to ask.
                return None if named.entry in reading.own else Read(actions=(named.entry.action,))
        # Small models also take a plain check, or a free attack, for what the scene itself offers.
        free = {
            entry.action.ability for entry in reading.own if isinstance(entry.action, UseAction) and not entry.costly
        }
        nothing = first is None or (isinstance(first, UseAction) and first.ability is None)
        vague = named is None and (isinstance(first, CheckAction) or (len(used) == 1 and used[0] in free))
        if read.asking is not None or not (nothing or vague):
            return read
        # The model found nothing on the sheet or in the scene. A narrator left with the line would make it up.
        own, scene = next(iter(reading.read().actions), None), moment.situation.scene
        if nothing and isinstance(own, ChooseAction) and scene and isinstance(scene.option[own.option], Topic):
            return Read(actions=(own,))
        missed = isinstance(own, ChooseAction) or (isinstance(own, UseAction) and first is None)
        return None if missed else read

    def offer(self, moment: Moment, line: str, prompt: str, ruled_out: Collection[str | None] = ()) -> Asking:
        """Every reading of a line, the likeliest first. Those with an id in `ruled_out` come last."""
        reading = _Reading(self.encoder, moment, line)
        entries, named = [entry for _, entry in reading.ranked(reading.own)], reading.mention(reading.own)
        wrong = {f"{prefix}{subject}" for subject in ruled_out for prefix in ("", "scene_", "check_", "rest_")}
        entries.sort(key=lambda entry: (entry.key in wrong, named is None or entry is not named.entry))
        return reading.asking(prompt, entries[:LIKELY])


class _Reading:
    def __init__(self, encoder: Encoder, moment: Moment, line: str) -> None:
        self.encoder, self.moment, self.line = encoder, moment, line
        self.named = people_named(moment, line)
        self.names = names_here(moment)
        self.nameless = anonymous(self.names, line)
        loose = moment.situation.system.powers.loose
        self.working = (
            [Entry("working", "ability", loose.name, _WORKING, UseAction(ability=None), costly=True)] if loose else []
        )
        self.own = [*menu(moment, line), *self.working, _LOOK]

    def read(self) -> Read:
        line, own = self.line, self.own
        exact = next((entry for entry in own if words(entry.name) == words(line)), None)
        if exact is not None and not line.rstrip().endswith("?") and self.has_a_use(exact):
            return self.take(exact)
        if is_about_the_game(line) and not self.named.sure and not self.fits_the_scene():
            return Read()
        if wording.only_attacks(self.nameless) and (attack := self.usual_attack()):
            return self.take(attack)
        if wording.only_approaches(self.nameless):
            topics = [entry for entry in own if entry.who in self.named.sure]
            return Read(asking=self.asking("What about?", topics)) if topics else Read()
        entries, clauses = [*own, *self.unowned()], wording.clauses(line)
        only_talk = wording.is_question(line) or wording.supposes(line)
        mention = self.mention(entries)
        if mention is not None:
            only_talk = only_talk or mention.is_held_back
            if not only_talk and self.is_plainly_used(mention):
                return self.take(mention.entry)
        if clauses and all(wording.refuses(clause[:4]) for clause in clauses):
            return Read()
        # A question or a plan can still take up a topic, but never uses or rolls anything.
        if only_talk or all(wording.holds_back(clause[:3]) for clause in clauses):
            harmless = [entry for entry in own if entry.kind in ("scene", "look") and not entry.costly]
            return self.by_meaning(harmless, casting=False)
        return self.by_meaning(entries, casting=wording.is_casting(line))

    def fits_the_scene(self) -> bool:
        """“How much does it pay?” is for the person here, and not about the sheet."""
        offered = self.ranked([entry for entry in self.own if entry.kind == "scene"])
        return bool(offered) and offered[0][0] >= CLEAR

    def usual_attack(self) -> Entry | None:
        if (blow := self.blow()) and blow.kind == "check":
            return blow
        match usual_attack(self.moment.situation, self.moment.hero, None):
            case UseAction(ability=ability), _:
                keys = [ability]
            # A roll does nothing to someone who is no foe, though the scene may have a way to make them one.
            case CheckAction(check=check, stat=stat), _ if {*self.named.sure} <= {*self.moment.foes}:
                keys = [f"check_{check}", f"check_{check}_{stat}"]
            case _:
                keys = []
        return next((entry for entry in self.own if entry.key in keys), None)

    def blow(self) -> Entry | None:
        """The roll or the free attack that best fits a line like “I kick him downstairs”, however loosely."""
        verb, foe_named = wording.violence(self.nameless), {*self.named.sure, *self.named.either} & {*self.moment.foes}
        if verb is None or not (foe_named or (self.moment.scene.fight and not self.named.sure)):
            return None
        rolls = self.moment.situation.system.fights.rolls
        checks = [e for name in rolls for e in self.own if isinstance(e.action, CheckAction) and e.action.check == name]
        means = checks or self.free_attacks(verb)
        return next((entry for entry in means if wording.lists(entry.when[0], verb)), next(iter(means), None))

    def free_attacks(self, verb: str) -> list[Entry]:
        """Those that the verb could mean: from afar, with bare hands, or else with something in hand."""
        system = self.moment.situation.system
        unarmed = system.weapons.unarmed if system.weapons else None
        return [
            entry
            for entry in self.own
            if (ability := entry.ability) and not entry.costly and ability.aim == "one"
            if any(effect.kind == "damage" for effect in ability.on_hit)
            if system.is_melee(ability) != (verb in wording.FROM_AFAR)
            if (entry.key == unarmed) == (verb in wording.BARE_HANDED)
        ]

    def challenge(self, entry: Entry) -> Challenge | None:
        scene = self.moment.situation.scene
        option = scene.option.get(entry.action.option) if scene and isinstance(entry.action, ChooseAction) else None
        return option if isinstance(option, Challenge) else None

    def by_meaning(self, entries: list[Entry], *, casting: bool) -> Read:
        blows = [blow] if not casting and (blow := self.blow()) and blow in entries else []
        if blows:
            # To the encoder, “I shoot them” is much like “I sneak past them”.
            said = wording.stems(self.nameless)
            entries = [e for e in entries if e.kind != "scene" or said & wording.stems(" ".join(_phrases(e)))]
        ranked = self.ranked(entries)
        (best, entry), second = ranked[0], ranked[1][0] if len(ranked) > 1 else 0
        is_clear = best >= (CLEAR_IF_COSTLY if entry.costly else CLEAR) and best - second >= LEAD
        is_particular = best >= CLEAR and (entry.ability or self.challenge(entry) or entry.kind == "fight")
        # A roll is the same whatever they hit with. A weapon is not, so more words may mean another one.
        if blows and not is_particular and (blows[0].kind == "check" or wording.is_bare(self.nameless)):
            return self.take(blows[0])
        if is_clear and self.has_a_use(entry):
            # A bare check gets them no further in a scene that has its own use for that check.
            check = entry.action.check if isinstance(entry.action, CheckAction) else None
            written = [each for _, each in ranked if (found := self.challenge(each)) and found.check == check]
            return Read(asking=self.asking(_WHAT, [*written, entry])) if written else self.take(entry)
        likely = [entry for score, entry in ranked if score >= max(WORTH_ASKING, best - 0.2) and entry in self.own]
        if casting and not any(entry.ability for entry in likely):
            return reach_for(self.moment, UseAction(ability=None), self.line)
        likely = [*(each for each in blows if each not in likely), *likely][:LIKELY]
        likely += [each for each in self.working if casting and each not in likely]
        return Read(asking=self.asking(_WHAT, likely)) if likely else Read()

    def ranked(self, entries: list[Entry]) -> list[tuple[float, Entry]]:
        line = self.nameless
        phrases = [[anonymous(self.names, text) for text in _phrases(entry)] for entry in entries]
        likeness = iter(self.encoder.similarities(line, [text for texts in phrases for text in texts]))
        stems, scored = wording.stems(line), list[tuple[float, Entry]]()
        for entry, texts in zip(entries, phrases, strict=True):
            score = max([next(likeness) for _ in texts])
            score += SHARED_WORDS * len(stems & wording.stems(" ".join(texts))) / max(len(stems), 1)
            if entry.kind == "scene":
                for_another = entry.who and self.named.sure and entry.who not in self.named.sure
                score += -SCENE_BONUS if for_another else SCENE_BONUS
            scored.append((score, entry))
        return sorted(scored, key=lambda pair: -pair[0])

    def take(self, entry: Entry) -> Read:
        action = entry.action
        if isinstance(action, UseAction) and entry.ability is not None:
            return aim(self.moment, action, entry.ability, self.line)
        if isinstance(action, UseAction):
            return reach_for(self.moment, action, self.line)
        if isinstance(action, CheckAction):
            # Saying it in other words is still the same attempt.
            failed = [f.aim for f in self.moment.situation.state.story.failures if f.check == action.check]
            scores = zip(failed, self.encoder.similarities(self.line, failed), strict=True)
            action = action.but(aim=next((was for was, score in scores if score >= SAME_AIM), action.aim))
            return face(self.moment, action, self.line)
        return Read(actions=(action,))

    def asking(self, prompt: str, likely: list[Entry]) -> Asking:
        others = (choice for entry in self.own if entry not in likely for choice in self.choices(entry))
        return Asking(
            prompt=prompt,
            likely=(*(choice for entry in likely for choice in self.choices(entry)), _TALK),
            others=tuple(sorted(others, key=lambda choice: choice.label)),
        )

    def choices(self, entry: Entry) -> list[Choice]:
        read = self.take(entry)
        readings = [choice.actions for choice in read.asking.likely] if read.asking else [read.actions]
        return [Choice(label=label_of(self.moment, actions[0]), actions=actions) for actions in readings]

    def unowned(self) -> list[Entry]:
        """The rest of the catalog. Finding the line there is what tells that the hero lacks the power."""
        theirs = {entry.ability.id for entry in self.own if entry.ability}
        return [
            Entry(f"lacks_{a.id}", "ability", a.name, (a.when or a.name,), UseAction(ability=a.id), costly=True)
            for a in self.moment.situation.world.abilities
            if a.id not in theirs and a.use.mode != "passive" and a.learned != "granted"
        ]

    def mention(self, entries: list[Entry]) -> _Mention | None:
        """The name that is likeliest to be meant: one not held back, then one declared, then the longest."""
        found = [
            _Mention(entry, clause[: span[0]], clause[span[1] :])
            for clause in wording.clauses(self.line)
            for entry in entries
            if entry.kind not in ("scene", "look", "fight") and (span := wording.find_name(clause, entry.name))
        ]
        return max(
            found, key=lambda m: (not m.is_held_back, wording.declares(m.before), len(m.entry.name)), default=None
        )

    def is_plainly_used(self, mention: _Mention) -> bool:
        """A one-word name may be an everyday word (“I open the door”), so that takes more than being there."""
        entry, following = mention.entry, mention.after[:1]
        if wording.declares(mention.before):
            return True
        if entry.kind == "check":
            # In a fight by consequences their names are what one does: “I aid Pim”.
            if self.moment.scene.fight and self.moment.scene.fight.acting is None and mention.before in ([], ["i"]):
                return True
            return following in (["check"], ["roll"]) or mention.before[-1:] in (["roll"], ["rolling"])
        if entry.kind == "weapon":
            return "with" in mention.before[-3:] or not mention.before
        if len(words(entry.name)) > 1:
            return True
        on_someone = anonymous(self.names, " ".join(mention.after)).startswith("them")
        aimed = entry.ability is not None and entry.ability.aim != "self" and on_someone
        return mention.before in ([], ["i"]) and (aimed or len(entry.name) >= 8)

    def has_a_use(self, entry: Entry) -> bool:
        """Nothing is spent on foes where there are none, or started with them over a line about someone else."""
        if entry.kind == "scene" and entry.costly and self.moment.foes and self.named.sure:
            return not {*self.named.sure}.isdisjoint(self.moment.foes) or words(entry.name) == words(self.line)
        if entry.ability is None or not entry.costly or entry.ability.aim not in ("one", "area"):
            return True
        foes = any(person.side == "foe" for person in self.moment.scene.people)
        return foes or bool(self.named.sure) or self.moment.is_free or len(words(entry.name)) > 1


def _uses_something(read: Read) -> bool:
    choices = read.asking.likely if read.asking and read.asking.prompt == AT_WHOM else ()
    return any(isinstance(action, UseAction) for action in (choices[0].actions if choices else read.actions))


def _phrases(entry: Entry) -> tuple[str, ...]:
    if entry.kind == "check":
        return (*entry.when, f"I make a {entry.name} check")
    everyday_word = entry.kind == "ability" and len(words(entry.name)) == 1
    return entry.when if everyday_word else (*entry.when, entry.name)
