"""Runs axe on each page that links lead to. It is too slow for CI: `npm install`, then `scripts/test` on this file."""

import re
from collections import defaultdict
from urllib.parse import urlsplit

from support import ROOT, TOKEN

LINKS = "() => [...document.links].filter((a) => a.origin === location.origin && !a.download).map((a) => a.href)"
NO_PAGE = re.compile(r"^/(api|host|seat)\b")
OWN_TO_A_WORLD = ("", "/growth")


def test_each_page_on_a_phone_in_light_and_dark(phone, site):
    def post(route, **body):
        reply = phone.request.post(f"{site.url}/api/{route}", data=body, headers={"Authorization": f"Bearer {TOKEN}"})
        assert reply.ok, reply.text()
        return reply.json()

    def kind_of(url):
        path = urlsplit(url).path
        table, rest = re.match(r"(?:/tables/(\w+))?(.*)", path).groups()
        return (
            f"{tables[table] if rest in OWN_TO_A_WORLD else 'a'} table{rest}"
            if table
            else re.sub(r"/\w{12}$", "/", path)
        )

    tables = {post("tables", world=world)["id"]: world for world in site.server.config.app.state.house.shelf.presets()}
    for table in tables:
        post(f"tables/{table}/turns", text="/roll 2d6")
    desk = post("tables", world="swordweave", role="gm")["id"]
    tables[desk], invite = "a GM's", post(f"tables/{desk}/invites")["token"]
    post("studio/compose", name="Oath")
    editor = "/studio/worlds/oath/abilities?path=abilities&path=dread_gaze"
    waiting = [
        site.url + path for path in (editor, "/", "/nowhere", f"/join/{invite}", *(f"/tables/{t}" for t in tables))
    ]
    seen, found, axe = set(), defaultdict(list), (ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    for url in waiting:
        if kind_of(url) in seen or NO_PAGE.match(urlsplit(url).path):
            continue
        seen.add(kind_of(url))
        phone.goto(url)
        phone.wait_for_timeout(700 if "/studio/" in url else 0)  # its scripts fetch what it shows
        waiting += phone.evaluate(LINKS)
        phone.evaluate(f"() => {{ {axe} }}")
        for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
            phone.emulate_media(color_scheme=scheme)
            for each in phone.evaluate("(rules) => axe.run({ resultTypes: ['violations'], ...rules })", rules)[
                "violations"
            ]:
                node = each["nodes"][0]
                found[each["id"]].append(
                    f"{kind_of(url)}, {scheme}: {node['html'][:140]} {node['failureSummary'][28:200]}"
                )
        if phone.evaluate("document.documentElement.scrollWidth > 360"):
            found["wider than the phone"].append(kind_of(url))
    print(f"{len(seen)} pages: {sorted(seen)}")
    assert len(seen) > 30 and not found, "\n".join(f"{rule}: {where}" for rule in found for where in found[rule])
