"""One line, read against what this hero can do in this scene."""

from collections.abc import Mapping
from functools import cached_property

from ....engine.abilities.access import grants
from ....engine.checks.roll import world_dice
from ....engine.rules.ability import Ability
from ....engine.rules.adventure import Challenge
from ....engine.rules.trees import Forest
from ...actions import Asking, CheckAction, Choice, ChooseAction, Read, StoryAction, UseAction
from ..aiming import anonymous, names_here, people_named, reach_for, words
from ..menu import ASKED_FOR, Entry, label_of, menu
from ..moment import Moment
from . import wording
from .blows import Blows
from .likeness import Text
from .mentions import is_turned_round
from .nudge import is_about_the_game
from .people import is_near
from .sense import Evidence, Naming, Offer, Senses
from .targets import aim_check, aim_in_vain, take_aim

# What a scene offers is matched by cosine similarity, plus a little for the words shared.
CLEAR = 0.6
CLEAR_IF_COSTLY = 0.68
ITS_OWN_WORDS = 0.9
LEAD = 0.06  # over the runner-up
WORTH_ASKING = 0.44
SHARED_WORDS = 0.2
SCENE_BONUS = 0.05  # what the scene offers is likelier than anything else that the hero could do
SAME_AIM = 0.6
LIKELY = 3
# The rest goes by the chance of each sense.
CERTAIN = 0.9
SURE = 0.75  # enough to pass over what the scene offers
USED = 0.55  # for a name, by the words around it. To spend wrongly is worse than to miss
ENOUGH = 0.5
POSSIBLE = 0.4
TERSE = 7  # words. So few say little of a name, so it is asked about sooner
RIVAL = 0.25  # the chance that it is another of theirs, at which a free one is asked about

_LOOKING = ("I look around", "Where am I?", "What do I see here?", "Look")
_LOOK = Entry("look", "look", "Look around", _LOOKING, StoryAction(do="look"))
_WHAT = "What do you mean to do?"
_WORKING = ("I improvise some magic of my own",)
_TALK = Choice(label="None of these: just say it", actions=(StoryAction(do="talk"),))


class Reading:
    def __init__(self, senses: Senses, moment: Moment, line: str) -> None:
        self.senses, self.encoder, self.moment, self.line = senses, senses.encoder, moment, line
        self.named = people_named(moment, line)
        self.names = names_here(moment)
        self.nameless = anonymous(self.names, line)
        loose = moment.situation.system.powers.loose
        self.working = (
            [Entry("working", "ability", loose.name, _WORKING, UseAction(ability=None), costly=True)] if loose else []
        )
        self.own = [*menu(moment, line), *self.working, _LOOK]
        self._lacked: dict[Text, Entry] = {}
        self.blows = Blows(moment, self.own, self.named, self.nameless)

    @cached_property
    def powers(self) -> dict[Text, Entry]:
        """Of several ways to use one, an item's goes first only if the line says so: “from my scroll”."""
        found: dict[Text, Entry] = {}
        said = wording.stems(self.line)
        for entry in (each for each in self.own if each.kind == "ability"):
            if entry.ability is not None:
                text = Text(entry.ability.name, entry.when[0], entry.ability.description)
                if text not in found or said & wording.stems(entry.name) - wording.stems(text.name):
                    found[text] = entry
        return found

    @cached_property
    def lacking(self) -> dict[Text, Ability]:
        """The rest of the catalog. Finding the line there is what tells that the hero lacks the power."""
        theirs = {entry.ability.id for entry in self.own if entry.ability}
        return {
            Text(a.name, a.when or a.description or a.name, a.description): a
            for a in self.moment.situation.world.abilities
            if a.id not in theirs and a.use.mode != "passive" and a.learned != "granted" and a.trigger not in ASKED_FOR
        }

    @cached_property
    def checks(self) -> dict[Text, Entry]:
        return {Text(entry.name, entry.when[0]): entry for entry in self.own if entry.kind == "check"}

    @cached_property
    def offer(self) -> Offer:
        return Offer(list(self.powers), list(self.lacking), list(self.checks))

    @cached_property
    def found(self) -> Naming:
        return self.senses.naming(self.line, self.offer)

    @cached_property
    def evidence(self) -> Evidence:
        return self.senses.evidence(self.line, self.offer, self.found)

    @cached_property
    def naming(self) -> tuple[Entry | None, float]:
        """The power that the line names, and the chance that it uses it, going by the words around the name."""
        mention = self.found.mention
        text = mention and next(text for text in (*self.powers, *self.lacking) if text.name == mention.name)
        return text and self.entry_for(text), self.found.use

    @cached_property
    def says_outright(self) -> bool:
        """Whether it uses a power or a weapon by name, or is a bare blow."""
        weapon = self.plain_name
        is_blow = wording.only_attacks(self.nameless) or wording.violence(self.nameless) is not None
        return self.naming[1] >= ENOUGH or is_blow or (weapon is not None and weapon.kind == "weapon")

    @cached_property
    def power(self) -> tuple[Entry | None, float]:
        """The likeliest power, theirs or not, and its chance."""
        chances, found = self.senses.chances(self.evidence), self.evidence
        (named, use), tally = self.naming, dict[str, tuple[Entry, float]]()
        if named is not None and use >= (USED if self.names_plainly else CERTAIN):
            return named, use
        unowned = self.entry_for(found.unowned) if found.unowned else None
        likest = self.entry_for(found.own[0]) if found.own else None
        if unowned and chances["own"] < CERTAIN and is_turned_round(self.line, unowned.name):
            likest = unowned  # what they have is only like what they all but named
        for entry, sense in ((named, "named"), (likest, "own"), (unowned, "unowned")):
            if entry is not None:
                key = entry.key if entry in self.own else ""
                first, so_far = tally.get(key, (entry, 0))
                tally[key] = first if so_far > chances[sense] else entry, so_far + chances[sense]
        power, chance = max(tally.values(), key=lambda pair: pair[1], default=(None, 0))
        # Talk of one power sounds like the use of it, or of its neighbours.
        is_echo = power == named or chance < CERTAIN if power in self.own else chance < SURE
        return (None, 0) if (self.names_plainly and is_echo) or self.only_talks_of(power) else (power, chance)

    def only_talks_of(self, power: Entry | None) -> bool:
        """By a part of its name, which would otherwise pass for a description."""
        if power is None or power.ability is None or power == self.naming[0]:
            return False
        return self.senses.talk_of(self.line, power.ability.name) >= SURE

    @cached_property
    def names_plainly(self) -> bool:
        """Whether the line has a name that cannot be there by chance, so that its phrasing alone tells a use."""
        mention = self.found.mention
        return mention is not None and (mention.is_set_apart or not mention.is_everyday(self.senses.model.common))

    def entry_for(self, text: Text) -> Entry:
        if text not in self.powers and text not in self._lacked:
            action = UseAction(ability=self.lacking[text].id)
            self._lacked[text] = Entry("", "ability", text.name, (text.when,), action, costly=True)
        return self.powers.get(text) or self._lacked[text]

    def read(self) -> Read:
        line, own, clauses = self.line, self.own, wording.clauses(self.line)
        exact = next((entry for entry in own if words(entry.name) == words(line)), None)
        if exact is not None and not line.rstrip().endswith("?") and self.has_a_use(exact):
            return self.take(exact)
        if exact is None and any(words(each.name) == words(line) for each in grants(self.moment.sheet).values()):
            return Read()  # theirs, but not one to declare now, and no description of another
        if is_about_the_game(line) and not (self.named.sure or self.found.use >= CERTAIN or self.fits_the_scene()):
            return Read()
        if wording.invents(line) and self.found.use < ENOUGH:
            return Read()
        if wording.only_attacks(self.nameless) and (attack := self.blows.usual()):
            return self.take(attack)
        if wording.only_approaches(self.nameless):
            topics = [entry for entry in own if entry.who in self.named.sure]
            return Read(asking=self.asking("What about?", topics)) if topics else Read()
        (power, chance), (named, use) = self.power, self.naming
        if named and power == named and min(chance, use) >= ENOUGH and (use >= CERTAIN or self.has_a_use(named)):
            return self.take(named)
        if wording.hopes(line) and (luck := self.luck):
            near = [entry for score, entry in self.ranked(own) if entry.kind == "scene" and score >= WORTH_ASKING]
            return self.take(luck) if power == luck and chance >= ENOUGH else self.ask([luck, *near[:2]])
        only_talk = wording.is_question(line) or wording.supposes(line)
        if (things := self.things_meant()) and not only_talk:
            return self.take(things[0]) if len(things) == 1 else self.ask(things)
        if named is None and not only_talk and self.casts_a_strange_name():
            return self.reach_for(UseAction(ability=None))
        if self.plain_name and not only_talk and (chance < SURE or self.plain_name.kind != "weapon"):
            return self.take(self.plain_name)
        if not only_talk and (rests := self.rests_meant()):
            return self.take(rests[0]) if len(rests) == 1 else self.ask(rests)
        if clauses and all(wording.refuses(clause[:4]) for clause in clauses) and chance < SURE:
            return Read()
        only_talk = only_talk or all(wording.holds_back(clause[:3]) for clause in clauses)
        return self.by_meaning(only_talk)

    def casts_a_strange_name(self) -> bool:
        """A name in no catalog may still sound like one of theirs, but not if it has a word that nobody knows."""
        (power, chance), said = self.power, wording.name_cast(self.line)
        if power is None or power not in self.own or chance < SURE:
            return bool(said)
        own, common = words(f"{power.name} {power.when[0]}"), self.senses.model.common
        return any(word not in common and not any(is_near(word, each) for each in own) for word in said)

    def by_meaning(self, only_talk: bool) -> Read:
        (power, chance), casting = self.power, wording.is_casting(self.line) and not only_talk
        blow = None if casting or only_talk else self.blows.by_verb()
        # A question or a plan can still take up a topic, but never starts or ends anything.
        entries = [e for e in self.own if e.kind in ("scene", "look") and not e.costly] if only_talk else self.own
        if blow:
            # To the encoder, “I shoot them” is much like “I sneak past them”.
            said = wording.stems(self.nameless)
            said = said - wording.stems(wording.violence(self.nameless) or "") or said
            entries = [e for e in entries if e.kind != "scene" or said & wording.stems(" ".join(_phrases(e)))]
        ranked = self.ranked(entries)
        (best, entry), second = ranked[0], ranked[1][0] if len(ranked) > 1 else 0
        is_clear = best >= (CLEAR_IF_COSTLY if entry.costly else CLEAR) and best - second >= LEAD
        is_particular = best >= CLEAR and (entry.ability or self.challenge(entry) or entry.kind == "fight")
        # A roll is the same whatever they hit with. A weapon is not, so more words may mean another one.
        if blow and not is_particular and (wording.is_bare(self.nameless) or (not blow.ability and chance < SURE)):
            return self.take(blow)
        if blow and chance < SURE and (weapon := self.blows.in_hand()):
            return self.take(weapon)
        is_offered = is_clear and entry.kind not in ("ability", "weapon", "check") and self.has_a_use(entry)
        if is_offered and (chance < SURE or best >= ITS_OWN_WORDS or (entry.kind == "scene" and power not in self.own)):
            return self.take(entry)
        offered = [e for score, e in ranked if score >= max(WORTH_ASKING, best - 0.2) and e.kind in ("scene", "fight")]
        chances = self.senses.chances(self.evidence)
        sense = max(chances, key=chances.__getitem__)
        is_speech = wording.addresses_someone(self.line)
        skill = None if is_speech else self.skill_meant(ranked, chances)
        is_a_skill = skill is not None and power not in self.own
        if power and chance >= self.needed_for(power, chances, offered) and self.has_a_use(power) and not is_a_skill:
            return self.take(power)
        if sense == "attack" and not (only_talk or is_speech) and (attack := self.blows.any()):
            return self.take(attack) if chances[sense] >= SURE or not offered else self.ask([*offered[:2], attack])
        check = entry if is_clear and entry.kind == "check" else skill
        if check := check or (self.checks[self.evidence.checks[0]] if sense == "check" and self.checks else None):
            # A bare check gets them no further in a scene that has its own use for that check.
            forest = self.moment.situation.system.forest
            written = [each for _, each in ranked if (found := self.challenge(each)) and _rolls(forest, check, found)]
            rivals = written or ([] if check is entry else offered)
            return self.ask([*rivals[:2], check]) if rivals else self.take(check)
        theirs = chances["own"] + chances["unsure"] + chances["named"] * (self.naming[0] in self.own)
        theirs *= not any(self.only_talks_of(self.powers[text]) for text in self.evidence.own[:1] if theirs >= POSSIBLE)
        doubt = POSSIBLE if len(words(self.line)) <= TERSE else ENOUGH
        may_be_theirs = self.naming[1] >= doubt if self.names_plainly else theirs >= POSSIBLE
        is_lacking = not self.names_plainly and (casting or (sense == "unowned" and not is_speech))
        likely = [each for each in self.likeliest() if each.ability][:2] if may_be_theirs else []
        # “I put the ogre to sleep” has the name only as a word, and may mean it all the same.
        named, at_a_foe = self.naming[0], not {*self.named.sure}.isdisjoint(self.moment.foes)
        if named and at_a_foe and not (likely or only_talk or self.names_plainly):
            likely = [named] if named in [self.powers[text] for text in self.evidence.own[:1]] else []
        if (not likely or (casting and sense == "unowned")) and is_lacking and not (offered and not casting):
            return self.reach_for(UseAction(ability=None))
        likely = [*filter(None, [blow]), *likely, *(each for each in offered)][:LIKELY]
        return self.ask([*likely, *(self.working if casting else ())]) if likely else Read()

    def skill_meant(self, ranked: list[tuple[float, Entry]], chances: Mapping[str, float]) -> Entry | None:
        """Skill trees cover most of what anyone does, magic too, and their techniques tell them apart."""
        in_trees = self.moment.situation.system.forest.root
        skills = (
            pair for pair in ranked if isinstance(pair[1].action, CheckAction) and pair[1].action.check in in_trees
        )
        score, entry = next(skills, (0, None))
        is_a_deed = chances["check"] + chances["unowned"] >= POSSIBLE
        return entry if chances["check"] >= ENOUGH or score >= (WORTH_ASKING if is_a_deed else CLEAR) else None

    def needed_for(self, power: Entry, chances: Mapping[str, float], offered: list[Entry]) -> float:
        """How sure it must be, which goes by what a mistake would cost."""
        only_wonders = wording.is_question(self.line) and power in self.own and power != self.naming[0]
        if only_wonders or wording.addresses_someone(self.line):
            return CERTAIN
        if power not in self.own:
            return SURE if offered and self.working else ENOUGH
        if not power.costly:
            return SURE if offered and chances["own"] + chances["unsure"] < SURE else ENOUGH
        has_a_free_rival = any(not self.powers[text].costly for text in self.evidence.own[:2])
        return SURE if offered or (has_a_free_rival and chances["unsure"] >= RIVAL) else ENOUGH

    def likeliest(self) -> list[Entry]:
        """All that the hero could do."""
        named, ranked = self.naming[0], [entry for _, entry in self.ranked(self.own)]
        chances = self.senses.chances(self.evidence)
        powers = [self.powers[text] for text in self.evidence.own[:2]]
        first = powers if chances["own"] + chances["unsure"] + chances["named"] >= POSSIBLE else ranked[:2] + powers[:1]
        by_name, is_a_word = [named] if named in self.own else [], not self.names_plainly and self.naming[1] < RIVAL
        entries = (*first, *by_name, *ranked) if is_a_word else (*by_name, *first, *ranked)
        return list({entry.key: entry for entry in entries if entry}.values())

    @property
    def luck(self) -> Entry | None:
        """Their way to ask something of the world, where it throws dice of its own."""
        system = self.moment.situation.system
        rolled = ((e, system.check.get(e.ability.use.check or "")) for e in self.own if e.ability)
        return next((entry for entry, check in rolled if check and world_dice(system, check)), None)

    def things_meant(self) -> list[Entry]:
        """What they carry that goes by one word of its name: a potion, a scroll."""
        thing, lent = wording.consumed(self.line), grants(self.moment.sheet)
        return [e for e in self.own if e.key in lent and lent[e.key].consumes and thing in words(e.name)]

    def rests_meant(self) -> list[Entry]:
        """The shortest or the longest, whatever this world calls them."""
        system, wanted = self.moment.situation.system, wording.rest_wanted(self.line)
        if wanted is None:
            return []
        lengths = {f"rest_{rest.id}": system.seconds(rest.time) for rest in system.rests}
        rests = sorted((e for e in self.own if e.kind == "rest"), key=lambda entry: lengths[entry.key])
        return rests[:1] if wanted == "short" else rests[-1:] if wanted == "long" else rests

    def fits_the_scene(self) -> bool:
        """“How much does it pay?” is for the person here, and not about the sheet."""
        offered = self.ranked([entry for entry in self.own if entry.kind == "scene"])
        return bool(offered) and offered[0][0] >= CLEAR

    def challenge(self, entry: Entry) -> Challenge | None:
        scene = self.moment.situation.scene
        option = scene.option.get(entry.action.option) if scene and isinstance(entry.action, ChooseAction) else None
        return option if isinstance(option, Challenge) else None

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
            return take_aim(self.senses, self.moment, action, entry.ability, self.line)
        if isinstance(action, UseAction):
            return self.reach_for(action)
        if isinstance(action, CheckAction):
            # Saying it in other words is still the same attempt.
            failed = [f.aim for f in self.moment.situation.state.story.failures if f.check == action.check]
            scores = zip(failed, self.encoder.similarities(self.line, failed), strict=True)
            action = action.but(aim=next((was for was, score in scores if score >= SAME_AIM), action.aim))
            return aim_check(self.senses, self.moment, action, self.line)
        return Read(actions=(action,))

    def reach_for(self, action: UseAction) -> Read:
        like, mention = self.moment.situation.world.ability.get(action.ability or ""), self.found.mention
        if self.working:  # it takes another power's name only if the line gave it that
            is_named = like is not None and mention is not None and mention.name == like.name
            return reach_for(self.moment, action if is_named else action.but(ability=None), self.line)
        return aim_in_vain(self.senses, self.moment, action, like, self.line)

    def ask(self, likely: list[Entry]) -> Read:
        return Read(asking=self.asking(_WHAT, list({entry.key: entry for entry in likely}.values())))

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

    @cached_property
    def plain_name(self) -> Entry | None:
        """A check, a weapon, a rest or an item that the line uses by name. The longest name is the one meant."""
        found = [
            entry
            for clause in wording.clauses(self.line)
            for entry in self.own
            if entry.kind in ("check", "weapon", "rest") or (entry.ability and entry.name != entry.ability.name)
            if (span := wording.find_name(clause, entry.name))
            if self.is_plainly_used(entry, clause[: span[0]], clause[span[1] :])
        ]
        return max(found, key=lambda entry: len(entry.name), default=None)

    def is_plainly_used(self, entry: Entry, before: list[str], after: list[str]) -> bool:
        """A one-word name may be an everyday word (“nature is cruel”), so that takes more than being there."""
        if wording.holds_back(before) or wording.remarks_on(after):
            return False
        if wording.declares(before):
            return True
        if entry.kind == "check":
            # In a fight by consequences their names are what one does: “I aid Pim”.
            if self.moment.scene.fight and self.moment.scene.fight.acting is None and before in ([], ["i"]):
                return True
            return after[:1] in (["check"], ["roll"]) or before[-1:] in (["roll"], ["rolling"])
        if entry.kind == "weapon":
            return "with" in before[-3:] or before in ([], ["my"])
        if entry.kind == "rest" and before[-2:] in (["take", "a"], ["have", "a"]):
            return True
        return len(words(entry.name)) > 1

    def has_a_use(self, entry: Entry) -> bool:
        """Nothing is spent on foes where there are none, or started with them over a line about someone else."""
        if entry.kind == "scene" and entry.costly and self.moment.foes and self.named.sure:
            return not {*self.named.sure}.isdisjoint(self.moment.foes) or words(entry.name) == words(self.line)
        if entry.ability is None or not entry.costly or entry.ability.aim not in ("one", "area"):
            return True
        foes = any(person.side == "foe" for person in self.moment.scene.people)
        return foes or bool(self.named.sure) or self.moment.is_free or len(words(entry.name)) > 1


def _rolls(forest: Forest, entry: Entry, challenge: Challenge) -> bool:
    """One check with two different stats is two different things to try."""
    action = entry.action
    if not isinstance(action, CheckAction) or action.check not in forest.line(challenge.check):
        return False
    return action.stat is None or challenge.stat in (None, action.stat)


def _phrases(entry: Entry) -> tuple[str, ...]:
    if entry.kind == "check":
        return (*entry.when, f"I make a {entry.name} check")
    everyday_word = entry.kind == "ability" and len(words(entry.name)) == 1
    return entry.when if everyday_word else (*entry.when, entry.name)
