"""What players call a sort of creature, and what a world's bestiary knows of one."""

from collections.abc import Sequence
from functools import lru_cache

from ....engine.rules.cast import Creature
from ..aiming import words

# The words for a sort, and some names and tags of that sort. Others are found by their likeness to those.
_SORTS = {
    "big huge large brute giant hulk hulking bigger biggest largest massive muscle lug":
        "ogre giant troll owlbear minotaur golem bugbear brute dragon large huge gargantuan",
    "little small tiny runt creep smaller smallest lil pest critter gremlin":
        "goblin kobold imp rat sprite quasit pup mephit pixie tiny small hatchling",
    "dog mutt pup hound wolf cur pooch doggo doggy canine puppy": "wolf hound worg hyena mastiff jackal dog bloodhound",
    "beast animal pet creature monster": "wolf hound worg hyena mastiff boar bear dog beast monstrosity",
    "mount steed horse pony ride": "horse warhorse nightmare pony pegasus griffon camel mule worg",
    "cat kitty feline": "lion tiger panther leopard lynx cat",
    "pig hog swine": "boar wereboar",
    "bull cow horns horned": "minotaur gorgon ox",
    "rodent vermin mouse": "rat wererat",
    "bony bone bones skull ribs boney rattling skelly": "skeleton skeletal",
    "undead corpse rotting dead rotten shambler shambling": "zombie ghoul wight mummy ghast skeleton drowned undead",
    "bandaged bandages wrapped wrappings pharaoh": "mummy",
    "bloodsucker leech fangs": "vampire stirge",
    "ghost spirit spectre spook ghostly phantom": "ghost wraith specter shadow banshee shade poltergeist",
    "caster spellcaster wizard witch robes robed chanting casting summoner sorcerer conjurer":
        "mage priest priestess shaman adept hag necromancer acolyte warlock wizard witch sorcerer druid fanatic lich",
    "boss leader chief head master charge officer commander mistress orders sarge cap":
        "captain chief chieftain boss leader sergeant warlord lord queen king matriarch corporal commander",
    "minion lackey underling henchman servant grunt sidekick": "goblin kobold thrall acolyte cultist squire minion",
    "boy kid lad youth child youngster girl young baby": "squire page apprentice urchin boy girl young pup hatchling",
    "bow shooter bowman sniper arrows shooting crossbow archer ranged": "archer crossbowman scout slinger hunter",
    "armour armor armoured armored plate tin": "knight veteran paladin armor armour",
    "bug insect crawler legged arachnid": "spider centipede beetle scorpion wasp ankheg stirge",
    "flying bird winged wings flier flyer": "harpy bat wyvern imp gargoyle stirge vulture crow raven eagle hawk vrock",
    "man guy woman fellow human person people men dude": "bandit guard cultist thug soldier knight humanoid",
    "lady woman crone she her": "hag witch priestess queen dryad harpy medusa banshee succubus matriarch",
    "demon devil fiend": "imp quasit demon devil vrock dretch fiend",
    "lizard scaly reptile snake serpent wyrm gator": "kobold lizardfolk drake dragon snake crocodile basilisk wyvern",
    "fish fishy fishman gills": "sahuagin merrow merfolk shark quipper",
    "blob goo slime jelly puddle": "ooze pudding jelly cube",
    "tree plant wood bush weed mushroom": "treant shrub mound blight vine fungus myconid plant",
    "statue stone rock robot machine metal": "golem gargoyle construct automaton clockwork sentinel",
    "cloud mass": "swarm",
    "elf": "drow",
}  # fmt: skip
_INHUMAN = "big dog beast mount cat pig bull rodent bony undead ghost bug bird demon lizard fish blob tree statue cloud"


@lru_cache(maxsize=4096)
def called(word: str) -> tuple[str, ...]:
    """The names and tags of what may be called by this word."""
    forms = {word, word.removesuffix("s")}
    return tuple(each for calls, sort in _SORTS.items() if forms & {*calls.split()} for each in sort.split())


def is_human(name: str) -> bool:
    """A guess, for someone who was made from no creature: their name is that of no other sort of thing."""
    return {*words(name)}.isdisjoint(each for word in _INHUMAN.split() for each in called(word))


def creature_named(bestiary: Sequence[Creature], name: str) -> Creature | None:
    """For someone who was made from none: a “Goblin archer” is a goblin. The longest name stands, then the last."""
    said = words(name)
    found = [each for each in bestiary if {*words(each.name)} <= {*said} and words(each.name)]
    return max(found, key=lambda each: (len(words(each.name)), said.index(words(each.name)[-1])), default=None)
