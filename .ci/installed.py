"""Plays a turn in the terminal and one in the browser's way, with whichever Rulebard this Python has."""

import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import httpx2

RULEBARD = str(Path(sys.executable).with_name("rulebard"))

played = subprocess.run(
    [RULEBARD, "play", "classic-d20", "--hero", "wizard"],
    input="Three glowing darts fly from my hand\n",
    capture_output=True,
    encoding="utf-8",
    check=True,
)
assert "Magic Missile · 1st-level slot" in played.stdout, played.stdout + played.stderr
assert files("rulebard.prompts").joinpath("judge.jinja").is_file()
assert files("rulebard.schemas").joinpath("world.schema.json").is_file()

with subprocess.Popen([RULEBARD, "serve", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as server:
    try:
        link = next(line.strip() for line in server.stdout or () if "/host?token=" in line)
        origin = link.partition("/host")[0]
        with httpx2.Client(base_url=origin, headers={"Accept": "text/html"}, follow_redirects=True, timeout=30) as web:
            web.get(link).raise_for_status()
            table = web.post("/tables", data={"world": "classic-d20"}).url
            page = web.post(f"{table}/turns", data={"text": "I cast Fire Bolt"}).text
            assert 'class="chip ability' in page, page
            for asset in set(re.findall(r'"(/static/[^"#]+)', page)):
                web.get(asset).raise_for_status()
    finally:
        server.terminate()
print("The installed wheel plays.")
