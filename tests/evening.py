"""Three players and a GM press whatever they are offered, undo, leave and come back."""

import os
import random

from party import Party

SEEDS = range(int(os.environ.get("RANDOM_PLAY_SEEDS", "1")))
LINES = ("I attack", "I help my friend", "What now?", "I sneak past", "I order a pizza", "/look", "/end", "/rest")


class Evening:
    def __init__(self, server, world, seed):
        self.random, self.party = random.Random(f"{world} {seed}"), Party(server, world)
        self.party.set_row(dice_secret=self.random.randbytes(32).hex())
        self.host, self.gm = self.party.host, self.party.join("Gil", "gm")
        self.guests = [self.party.join("Ann"), self.party.join("Bo")]
        self.host.patch("", timer=None, undo="free", real_dice=True)
        self.fights, self.creatures = 0, [*self.gm.get("catalog")["creatures"]]

    def pick_a_fight(self):
        for creature in self.random.sample(self.creatures, len(self.creatures)):
            if "rulings" in self.gm.order("fight", None, foes=[{"creature": creature}], peril="deadly"):
                return

    def press(self, seat, path, method="POST", **body):
        response = seat.request(method, path, json=body)
        assert response.status_code < 500, response.text
        assert "hit a fault" not in response.text
        return response

    def settled(self):
        """The GM's view, once the table is waiting for a person."""
        self.party.settle()
        view = self.gm.get()
        assert "hit a fault" not in str(view["turns"])
        lines = {seat["declaration"]["status"] for seat in view["seats"] if seat["declaration"]}
        assert "judging" not in lines and (view["round"] or "ready" not in lines), "a line waits for nothing"
        return view

    def step(self):
        view, pick = self.settled(), self.random.choice
        self.fights += view["scene"]["fight"] is not None
        moves = {self.play: 12, self.direct: 3, self.meddle: 3, self.move_on: 2}
        self.random.choices(list(moves), list(moves.values()))[0](view, pick)

    def play(self, view, pick):
        seats = [self.host, *self.guests]
        awaited = {seat["number"] for seat in view["seats"] if seat["awaited"]}
        seat = pick([seat for seat in seats if seat.number in awaited] or seats)
        if question := view["turns"][-1]["question"]:
            self.press(pick([seat, self.gm]), "answer", option=pick([None, *question["options"]]))
            return
        own = seat.get()
        abilities = [each["id"] for kind in own["sheet"]["abilities"].values() for each in kind]
        people = [[], *([person["id"]] for person in own["scene"]["people"])]
        bodies = [
            {"text": pick(LINES)},
            *({"action": {"do": "use", "ability": pick(abilities), "targets": pick(people)}} for _ in abilities[:2]),
            *({"action": option["action"]} for option in own["scene"]["options"] if option["kind"] != "retreat"),
            *({"action": option["action"]} for option in own["scene"]["options"][-1:]),
        ]
        if self.press(seat, "turns", **pick(bodies)).json().get("question"):
            self.press(seat, "answer")

    def direct(self, view, pick):
        names, who = view["desk"]["names"], pick(view["desk"]["sheets"])["id"]
        fight = {"do": "fight", "foes": [{"creature": pick(self.creatures)}], "peril": "deadly"}
        orders = [
            {"do": "apply", "who": [who], "effects": [{"kind": "damage", "amount": pick(["1", "3", "40"])}]},
            {
                "do": "apply",
                "who": [who],
                "effects": [{"kind": "condition", "condition": pick([*names["conditions"]])}],
            },
            {"do": "roll", "who": [who], "check": pick(list(names["checks"]))},
            {"do": "hand_run", "who": who, "by_hand": pick([True, True, False])},
            {"do": pick(["allow", "proceed", "call_off"])},
            {"do": "tell", "text": "Rain."},
            *[fight] * (8 if view["scene"]["fight"] is None else 1),
        ]
        for form in names["forms"]:
            setup = {"form": form, "arena": pick([None, None, *names["arenas"]]), "goal": 4, "rolls": 2}
            orders += [{"do": "conflict", "who": [who], "setup": setup, "creatures": fight["foes"]}] * 2
        if view["scene"]["options"] and view["desk"]["hand_run"]:
            self.press(self.gm, "turns", action=pick(view["scene"]["options"])["action"], who=view["seat"]["hero"])
        else:
            self.press(self.gm, "orders", order=pick(orders))

    def meddle(self, view, pick):
        seat, flag = pick([self.host, *self.guests]), pick([True, False])
        pick(
            [
                lambda: self.undo(seat, view),
                lambda: self.press(seat, pick(["undo", "rethink", "withdraw", "retell"])),
                lambda: self.press(seat, f"seats/{seat.number}", "PATCH", **{pick(["away", "by_hand"]): flag}),
                lambda: self.press(self.gm, f"seats/{self.gm.number}", "PATCH", away=flag),
                lambda: self.press(self.host, "", "PATCH", **{pick(["rounds", "review"]): flag}),
                lambda: self.change_guest(view, pick),
            ]
        )()

    def undo(self, seat, view):
        if self.press(seat, "undo").is_success:
            assert self.settled()["last_turn"] < view["last_turn"], "what was undone was played again"

    def change_guest(self, view, pick):
        guest = self.guests.pop(0)
        guest.delete(f"seats/{guest.number}")
        self.settled()
        heroes = [hero["id"] for hero in guest.get(self.party.invite())["heroes"]]
        self.guests.append(self.party.join(f"Guest {view['revision']}", hero=pick(heroes)))

    def move_on(self, view, _=None):
        """With no help from the GM, the host can end a wait, and otherwise some player has something to press."""
        if self.press(self.host, "resolve").is_success:
            return
        for seat in (self.host, *self.guests):
            for option in seat.get()["scene"]["options"]:
                if not option["blocked"] and self.press(seat, "turns", action=option["action"]).is_success:
                    self.press(self.host, "resolve")
                    if self.settled()["last_turn"] > view["last_turn"]:
                        return
        assert view["scene"]["ended"], f"the table is stuck: {self.party.state()}"
