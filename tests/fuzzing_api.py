"""Schemathesis against a server of its own, with real ids. `scripts/fuzz api` runs it.

Nothing that is generated may become an address that the server calls. So the server has no model, the operations
that would give it one are left out, and so is the webhook.
"""

import os
import random
import re
import secrets
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import requests
import schemathesis
from schemathesis.cli import schemathesis as command_line

ROOT = Path(__file__).parents[1]
LEFT_OUT = r"^/api/(storyteller(/test|/roles/.*)?|address|tables/\{table\}/events)$"
WORLDS = ("classic-d20", "swordweave", "fractal", "twelves", "forged", "moves")
HANG_SECONDS = 60  # one operation runs every scenario of a world, and Classic d20 has over 500
FORMULAS = ("1d6", "2d6+@level", "1/0", "@nothing", "1000d10000!", "1d(0-1)", "999999999*999999999", "sqrt(0-1)")
LINES = ("I attack", "/roll 1/0", "/odds 1000d1000", "/use", "/rest", "/ask what are the odds of 900d900?", "/look")


@contextmanager
def serving(home, token):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("RULEBARD_", "OPENAI_"))}
    own |= {"RULEBARD_HOME": str(home), "RULEBARD_HOST_TOKEN": token, "RULEBARD_REQUESTS_PER_MINUTE": "0"}
    command = [ROOT / ".venv/bin/rulebard", "serve", "--port", "0"]
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=own, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            server.kill()


def real_values(send, world, role):
    """Makes a game and a Studio world, and gives what each parameter or field could really hold there."""
    copy = send("POST", "studio/worlds", of=world)["id"]
    table = send("POST", "tables", world=copy, role=role)["id"]
    invite = send("POST", f"tables/{table}/invites")["token"]
    send("POST", f"invites/{invite}", name="Ann")
    document, view = send("GET", f"studio/worlds/{copy}/entry")["value"], send("GET", f"tables/{table}")
    ids = defaultdict(list, {k: [each["id"] for each in v if "id" in each] for k, v in document.items() if rows(v)})
    people = [seat["hero"] for seat in view["seats"] if seat["hero"]]
    sections = [each["id"] for each in send("GET", f"studio/worlds/{copy}/sections")]
    return {
        **dict.fromkeys(("who", "target", "targets", "to"), people),
        **dict.fromkeys(("ability", "entry", "knows"), ids["abilities"]),
        **dict.fromkeys(("dice", "formula", "amount"), FORMULAS),
        **{"world": [copy], "of": [world], "library": WORLDS, "table": [table], "token": [invite], "text": LINES},
        **{"hero": ids["heroes"], "creature": ids["bestiary"], "condition": ids["conditions"], "item": ids["gear"]},
        **{"check": [each["id"] for each in document["system"].get("checks", ())], "section": sections},
        **{"number": [1, 1, 2, 3], "version": [1], "base": [1], "turn": [None], "adventure": ids["adventures"]},
        "path": [[part, each] for part in ("abilities", "heroes", "bestiary") for each in ids[part][:9]],
    }


def rows(value):
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def made_real(value, real, chance, share):
    if isinstance(value, list):
        return [made_real(each, real, chance, share) for each in value]
    if not isinstance(value, dict):
        return value
    made = {}
    for key, each in value.items():
        if real.get(key) and not isinstance(each, dict) and chance.random() < share:
            one = chance.choice(real[key])
            made[key] = [one] if isinstance(each, list) and not isinstance(one, list) else one
        elif key != "webhook":
            made[key] = made_real(each, real, chance, share)
    return made


def fuzz(origin, token, seed, tries):
    def send(method, path, **body):
        reply = requests.request(method, f"{origin}/api/{path}", json=body or None, headers=headers, timeout=60)
        assert reply.status_code < 500, reply.text
        return reply.json()

    headers, chance, statuses = {"Authorization": f"Bearer {token}"}, random.Random(seed), Counter()
    kept = [real_values(send, world, ("gm", "player")[(seed + n) % 2]) for n, world in enumerate(WORLDS)]
    spare, waits = real_values(send, "moves", "player"), []

    @schemathesis.hook
    def before_call(context, case, kwargs):
        assert not re.match(LEFT_OUT, case.path)
        real = spare if case.method.upper() == "DELETE" else chance.choice(kept)
        case.path_parameters = made_real(case.path_parameters, real, chance, 0.95)
        case.query, case.body = (made_real(part, real, chance, 0.8) for part in (case.query, case.body))

    @schemathesis.hook
    def after_call(context, case, response):
        statuses[response.status_code] += 1
        waits.append((round(response.elapsed, 1), case.path))

    options = f"""--phases fuzzing --checks not_a_server_error --seed {seed} --max-examples {tries} --no-shrink
        --request-timeout {HANG_SECONDS} --max-redirects 0 --suppress-health-check all --warnings off
        --generation-database none --generation-with-security-parameters false --exclude-path-regex {LEFT_OUT}"""
    try:
        command_line(["run", f"{origin}/openapi.json", "-H", f"Authorization: Bearer {token}", *options.split()])
    except SystemExit as ended:
        print(f"{statuses.total():,} replies:", dict(sorted(statuses.items())))
        print("The slowest, in seconds:", sorted(waits)[-3:])
        return ended.code


def main(seed=1, tries=20):
    token = secrets.token_hex(16)
    with tempfile.TemporaryDirectory() as home, serving(Path(home), token) as origin:
        os.chdir(home)
        failed = fuzz(origin, token, seed, tries)
        # A fault within a turn is told in plain words, with a 200, so only the log shows it.
        log = Path("log").read_text()
        if has_faults := "Traceback" in log:
            print(log)
        return failed or has_faults


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
