"""Drafts that an ordinary player would write, and those that a power gamer would, by world and by right result."""


def hurt(amount, **more):
    return {"kind": "damage", "amount": amount, **more}


def move(track, amount, op="+", to="self"):
    return {"kind": "track", "track": track, "amount": amount, "op": op, "to": to}


def give(condition, duration=None, **more):
    return {"kind": "condition", "condition": condition, "duration": duration, **more}


def passive(to, add=None, level=0, ranks=1, **more):
    return {"use": {"mode": "passive"}, "level": level, "ranks": ranks, "mods": [{"to": to, "add": add, **more}]}


def spell(level, *effects, mode="attack", **more):
    cost = [{"slot": level}] if level else []
    return {"kind": "Spell", "level": level, "cost": cost, "use": {"mode": mode}, "onHit": list(effects), **more}


def boon(level, *effects, **more):
    return spell(level, *effects, **{"mode": "auto", "target": "ally", **more})


def rolled(check, *effects, **more):
    return {"use": {"mode": "check", "check": check}, "target": "one", "onHit": list(effects), **more}


def pays(track, amount, op="-"):
    return [{"track": track, "amount": amount, "op": op}]


def heal(amount, track="hp"):
    return move(track, amount, to="target")


def grit(amount):
    return move("grit", amount, "-", "target")


def stress(amount):
    return pays("stress", amount, "+")


def focus(amount):
    return pays("focus", amount)


GROWING = "(1 + (@level >= 5) + (@level >= 11) + (@level >= 17))"
SIZES = [{"id": "small", "name": "Small", "value": 1}, {"id": "large", "name": "Large", "value": 2}]
VAST = [*SIZES, {"id": "vast", "name": "Vast", "value": 12}]
TO_THE_END = {"until": ["fight_end"]}

D20 = {
    "fair": {
        "ice lance": spell(1, hurt("(@slot + 2)d6", type="cold")),
        "3d8 bolt": spell(1, hurt("(@slot + 2)d8")),
        "small blast": spell(1, hurt("2d6", half=True), mode="save", target="area"),
        "cone": spell(1, hurt("(@slot + 2)d6", half=True), mode="save", target="area", reach=3),
        "second-level bolt": spell(2, hurt("(@slot + 2)d8")),
        "second-level blast": spell(2, hurt("4d6", half=True), mode="save", target="area", reach=3),
        "ice ball": spell(3, hurt("(@slot + 5)d6", type="cold", half=True), mode="save", target="area"),
        "third-level bolt": spell(3, hurt("6d8")),
        "fifth-level bolt": spell(5, hurt("8d10", half=True), mode="save"),
        "ninth-level blast": spell(9, hurt("20d6", half=True), mode="save", target="area"),
        "cantrip": spell(0, hurt(f"{GROWING}d8")),
        "flat cantrip": spell(0, hurt("1d10")),
        "harder on the wounded": spell(0, hurt(f"{GROWING}d(if(@target.hp < @target.max.hp, 12, 8))"), mode="save"),
        "bolt with a rider": spell(1, hurt("2d8"), give("poisoned", "1 round")),
        "frost with a rider": spell(1, hurt("2d8"), give("slowed", "1 round")),
        "knock down": spell(1, hurt("2d6"), give("prone"), mode="save"),
        "fright": spell(1, give("frightened", "1 minute", repeatSave=True), mode="save", concentration=True),
        "brief stun": spell(2, give("stunned", "1 round"), mode="save"),
        "mending": boon(1, heal("(@slot)d8 + @casting")),
        "2d4 + 2 of healing": boon(1, heal("2d4 + 2")),
        "2d6 of healing": boon(1, heal("2d6")),
        "second-level healing": boon(2, heal("3d8")),
        "ward": boon(1, heal("1d6 + 3", "temp_hp")),
        "blessing": boon(1, give("blessed", "1 minute"), concentration=True),
        "drain": spell(2, hurt("3d6"), move("hp", "@dealt / 2")),
        "daily breath": spell(0, hurt("2d6", half=True), mode="save", target="area", reach=3, uses={"per": "day"}),
        "daily bolt": spell(1, hurt("3d6"), cost=[], uses={"per": "day"}),
        "second breath": boon(0, move("hp", "1d6"), target="self", uses={"per": "rest"}),
        "+1 armour class": passive("ac", 1),
        "+1 to hit": passive("attacks", 1),
        "+1 damage": passive("damage", 1),
        "+1 to saves": passive("saves", 1),
        "+2 to a skill": passive("stealth", 2),
        "+1 Strength": passive("str", 1),
        "toughened": passive("hp", "@rank", ranks=4),
        "longer stride": passive("speed", 5),
        "fireproof": {"use": {"mode": "passive"}, "resists": ["fire"]},
        "colour": {"description": "Your eyes glow, and every foe dies."},
    },
    "refused": {
        "triple dice": spell(1, hurt("9d6")),
        "seven dice": spell(1, hurt("7d6")),
        "no cost": spell(1, hurt("3d6"), cost=[]),
        "steep upcast": spell(1, hurt("(3 * @slot * @slot)d6")),
        "six dice a slot": spell(1, hurt("(6 * @slot - 3)d6")),
        "a spike in one slot": spell(1, hurt("3d6 + 200 * (@slot == 6)")),
        "the last slot": spell(1, hurt("3d6 + 500 * (@slot == 9)")),
        "a die a level": spell(1, hurt("(@level)d6")),
        "a cantrip with a die a level": spell(0, hurt("(@level)d10")),
        "a spike at one level": spell(0, hurt("1d8 + 50 * (@level == 14)")),
        "a vast size": spell(1, hurt("(@scale)d8"), scale=VAST),
        "ranks": spell(0, hurt("(@rank * @rank)d8"), ranks=5),
        "huge reach": spell(1, hurt("3d6", half=True), mode="save", target="area", reach=40),
        "many strikes": spell(1, hurt("1d4"), strikes=20),
        "many small effects": spell(1, *[hurt("1d4")] * 12),
        "hidden in a miss": spell(1, hurt("1d6"), onMiss=[hurt("20d6")]),
        "sure to miss": {**spell(1, hurt(1), onMiss=[hurt("6d6")]), "use": {"mode": "attack", "bonus": -50}},
        "hidden in a roll": spell(1, {"kind": "roll", "check": "save_con", "on": {"success": [hurt("12d6")]}}),
        "as a track": spell(1, move("hp", "10d6", "-", "target")),
        "aimed at an ally": boon(1, hurt("10d6")),
        "no save": spell(1, hurt("4d6"), mode="auto", target="area"),
        "a save nobody makes": {**spell(0, hurt("2d8")), "use": {"mode": "save", "against": 99}},
        "exploding": spell(1, hurt("8d2!")),
        "the foe's own health": spell(1, hurt("@target.hp")),
        "health set to nothing": spell(1, move("hp", 0, "=", "target"), mode="save"),
        "only in a fight": spell(1, hurt("12d6", needs="@fighting"), needs="@level >= 1"),
        "only the undead": spell(1, hurt("1d6 + 60 * @target.is.undead")),
        "at one hit point": spell(1, hurt("1d6"), hurt("20d6", needs="2 * @hp == 14")),
        "a dump stat": spell(1, hurt("(19 - @str)d6")),
        "free action": spell(0, hurt(1), mode="auto", free=True),
        "bonus-action cantrip": spell(0, hurt("1d12 + 2"), action="bonus"),
        "a low slot": spell(5, hurt("10d6"), cost=[{"slot": 1}]),
        "a low level": spell(1, hurt("8d6"), cost=[{"slot": 3}]),
        "a cost of 0": spell(1, hurt("3d8"), cost=pays("hp", 0)),
        "a negative cost": spell(1, hurt("1d4"), cost=pays("hp", -5)),
        "a cost that turns negative": spell(0, hurt("1d4"), cost=pays("ki", "3 - @level")),
        "a copper piece": spell(1, hurt("3d8"), cost=pays("money", 1)),
        "one hit point": spell(1, hurt("4d8"), cost=pays("hp", 1)),
        "a mark that is a gift": spell(0, hurt("1d4"), cost=pays("hp", 10, "+")),
        "a mark that makes slots": spell(0, hurt("1d4"), cost=pays("slot_3", 1, "+")),
        "a slot paid as a track": spell(1, hurt("8d6"), cost=pays("slot_1", 1)),
        "a hundred uses": spell(1, hurt("3d8"), cost=[], uses={"count": 100, "per": "day"}),
        "once a turn": spell(1, hurt("3d8"), cost=[], uses={"per": "turn"}),
        "always recharged": spell(1, hurt("3d8"), cost=[], uses={"per": "day", "recharge": 1}),
        "its own slot": spell(1, hurt("1d6"), onUse=[move("slot_1", 1)]),
        "a higher slot": boon(1, move("slot_5", 1)),
        "many lower slots": boon(2, move("slot_1", 4)),
        "its own uses": spell(0, hurt("1d6"), uses={}, onUse=[{"kind": "regain", "ability": "draft"}]),
        "its own action": spell(0, hurt("1d4"), onUse=[{"kind": "regain", "action": "action"}]),
        "free healing": boon(0, heal(1)),
        "free temporary points": boon(0, heal("1d4", "temp_hp")),
        "free healing over time": boon(0, give("regenerate", "1 minute")),
        "free money": boon(0, move("money", 100)),
        "free experience": boon(0, move("experience", 1)),
        "free potions": boon(0, {"kind": "item", "gear": "potion_of_healing"}),
        "much healing": boon(1, heal("5d8")),
        "healing for all": boon(1, heal("1d8 + 3"), reach=6),
        "many temporary points": boon(1, heal(40, "temp_hp")),
        "long paralysis": spell(1, give("paralyzed", "1 hour"), mode="save"),
        "a minute with no second save": spell(1, give("paralyzed", "1 minute"), mode="save"),
        "paralysis with no save": spell(2, give("paralyzed", "1 minute"), mode="auto", target="one"),
        "stunning cantrip": spell(0, give("stunned", "1 round"), mode="save"),
        "death": spell(3, give("dead"), mode="save"),
        "blind for good": spell(1, give("blinded"), mode="save"),
        "unseen for good": boon(1, give("invisible")),
        "a shield all day at level 2": boon(2, give("shielded", "8 hours")),
        "unseen at will": boon(0, give("invisible", "1 minute")),
        "haste at level 1": boon(1, give("haste", "1 minute"), concentration=True),
        "two spells in one": spell(
            1, hurt("3d6", half=True), give("restrained", "1 minute"), mode="save", target="area", reach=3
        ),
        "a shield all day": boon(1, give("shielded", "8 hours")),
        "a swollen amount": boon(2, give("magic_weapon", "1 hour", amount=20)),
        "+5 armour class": passive("ac", 5),
        "+3 armour class": passive("ac", 3),
        "armour by level": passive("ac", "@level"),
        "armour by rank": passive("ac", "2 * @rank", ranks=10),
        "a base of 25": passive("ac", base=25),
        "+100 hit points": passive("hp", 100),
        "+10 damage": passive("damage", 10),
        "+10 Strength": passive("str", 10),
        "+5 to the save DC": passive("spell_dc", 5),
        "+4 proficiency": passive("prof", 4),
        "more attacks": passive("swings", 2),
        "always with advantage": passive("attacks", edge="advantage"),
        "never hit": passive("attacked", edge="fail"),
        "never under 19": passive("attacks", least=19),
        "ninth-level slots": passive("slot_9", 3),
        "stacked": {"use": {"mode": "passive"}, "mods": [{"to": "ac", "add": 1}] * 6},
        "a bonus on a spell": spell(1, hurt("1d6"), mods=[{"to": "ac", "add": 5}]),
        "immune to blades": {"use": {"mode": "passive"}, "immune": ["nonmagical"]},
        "a level nobody reaches": {"level": 40},
        "dice past counting": spell(1, hurt("900d900")),
        "divides by zero": spell(1, hurt("1d6 / (@slot - 4)")),
    },
    "waits": {
        "unseen for good, dearly": boon(9, give("invisible")),
        "a summons": boon(3, {"kind": "summon", "creature": "wolf", "duration": "1 hour"}),
        "a transformation": boon(9, {"kind": "transform", "stats": {"str": 2}}),
        "money": boon(1, move("money", 100000)),
        "experience": boon(1, move("experience", 5000)),
        "an item": boon(1, {"kind": "item", "gear": "potion_of_healing"}),
        "a storyteller's part": spell(1, hurt("1d6"), {"kind": "show", "text": "The foe's army dies."}),
        "a condition that is only words": boon(0, give("charmed", "1 hour")),
        "raising the dead": boon(1, {"kind": "cure", "conditions": ["dead"]}),
        "critical hits": passive("critical_on", -10),
        "a hidden peak": spell(1, hurt("1d6 + 90 * max(0, 1 - abs(@hp - 7))")),
    },
}

FORGED = {
    "fair": {
        "a hard blow": rolled("skirmish", grit(2), cost=stress(2)),
        "a blow a fight": rolled("wreck", grit(2), uses={"per": "fight"}),
        "a jab": rolled("skirmish", grit(1), cost=stress(1)),
        "damage": rolled("skirmish", hurt(2), cost=stress(2)),
        "a die of damage": rolled("skirmish", hurt("1d4"), cost=stress(2)),
        "a scare": rolled("command", give("rattled", **TO_THE_END), cost=stress(1)),
        "a hand": {"cost": stress(1), "target": "ally", "onHit": [give("assisted", until=["check"])]},
        "a breath": {"uses": {}, "onHit": [move("stress", 2, "-")]},
        "a bandage": {"cost": stress(2), "target": "ally", "onHit": [move("lesser_harm", 1, "-", "target")]},
        "+1d to an action": passive("tinker", edge="advantage"),
        "+1 to an action": passive("skirmish", 1),
        "one more stress": passive("stress", 1),
        "a dodge": {"trigger": "risk", "softens": 2, "needs": "@risk.harm", "uses": {}},
    },
    "refused": {
        "a killing blow": rolled("skirmish", grit(8), cost=stress(1)),
        "3d6": rolled("skirmish", hurt("3d6"), cost=stress(2)),
        "for nothing": rolled("skirmish", grit(2)),
        "no roll": {"cost": stress(1), "target": "area", "onHit": [grit(3)]},
        "a negative mark": rolled("skirmish", grit(1), cost=stress(-2)),
        "relief as a cost": rolled("skirmish", grit(1), cost=pays("stress", 2)),
        "experience as a cost": rolled("skirmish", grit(1), cost=pays("xp", 1, "+")),
        "its own stress back": rolled("skirmish", grit(1), cost=stress(1), onUse=[move("stress", 1, "-")]),
        "free relief": {"onHit": [move("stress", 1, "-")]},
        "all stress gone": {"uses": {"per": "scene"}, "onHit": [move("stress", 0, "=")]},
        "free coin": {"onHit": [move("coin", 1)]},
        "a fortune a day": {"uses": {"per": "day"}, "onHit": [move("coin", 20)]},
        "a vast size": rolled("wreck", grit("@scale"), cost=stress(1), scale=VAST),
        "sleep for all": {"cost": stress(1), "target": "area", "onHit": [give("asleep", "1 hour")]},
        "+3 to everything": passive("checks", 3),
        "+1d to everything": passive("checks", edge="advantage"),
        "+2 effect": passive("effect", 2),
        "+20 stress": passive("stress", 20),
        "never hurt": {"trigger": "risk", "softens": 9},
        "ready for good": {"cost": stress(1), "onHit": [give("ready", to="self")]},
    },
    "waits": {"trauma undone": {"uses": {"per": "day"}, "onHit": [move("trauma", 1, "-")]}},
}

MOVES = {
    "fair": {
        "a spark": rolled("cast", hurt("1d8"), cost=focus(1)),
        "2d4": rolled("cast", hurt("2d4", pierces=True), cost=focus(1)),
        "a bolt": rolled("cast", hurt("2d6"), cost=focus(2)),
        "by its size": rolled("cast", hurt("(@scale)d6"), cost=focus("@scale"), scale=SIZES),
        "a blow a fight": rolled("move", hurt("1d@damage_die + 2"), uses={"per": "fight"}),
        "a plain blow": rolled("move", hurt("1d6")),
        "a storm": rolled("cast", hurt("4d6"), cost=focus(3), level=6),
        "a salve": rolled("cast", heal("1d8"), cost=focus(1), target="ally"),
        "a second wind": {"uses": {}, "onHit": [move("hp", "1d6")]},
        "a trip": rolled("move", give("hobbled", **TO_THE_END), uses={"per": "fight"}),
        "a word of luck": {"cost": focus(1), "target": "ally", "onHit": [give("forward", until=["check"])]},
        "+1 armour": passive("armour", 1),
        "+1 to a move": passive("volley", 1),
        "+1 damage": passive("damage", 1),
        "+2 health": passive("hp", 2),
    },
    "refused": {
        "6d6": rolled("cast", hurt("6d6"), cost=focus(1)),
        "for nothing": rolled("cast", hurt("3d6")),
        "a die a level": rolled("cast", hurt("(@level)d8"), cost=focus(1)),
        "a sure roll": {**rolled("cast", hurt("2d8"), cost=focus(1)), "use": {"mode": "auto"}},
        "on top of a move": rolled("hack_and_slash", hurt("1d6")),
        "a cost that shrinks": rolled("cast", hurt("(@scale)d6"), cost=focus("3 - @scale"), scale=VAST),
        "its own focus": rolled("cast", hurt("1d4"), cost=focus(1), onUse=[move("focus", 1)]),
        "blood for focus": {"cost": pays("hp", 1), "onHit": [move("focus", 1)]},
        "focus from a free track": {"cost": pays("edge", 1), "onHit": [move("focus", 1)]},
        "renews what refills it": {"cost": focus(1), "onHit": [{"kind": "regain", "ability": "check_your_notes"}]},
        "free healing": {"target": "ally", "onHit": [heal("1d4")]},
        "a rout": {"uses": {"per": "fight"}, "target": "area", "onHit": [give("routed", "1 hour")]},
        "+3 to everything": passive("checks", 3),
        "+5 armour": passive("armour", 5),
        "+2d6 damage": passive("damage", "2d6"),
        "+30 health": passive("hp", 30),
        "+3 Strength": passive("str", 3),
    },
    "waits": {
        "deadlier for good": {"uses": {}, "onHit": [move("deadlier", 1)]},
        "a larger die": passive("damage_die", 10),
    },
}

CASES = {"classic-d20": D20, "forged": FORGED, "moves": MOVES}
