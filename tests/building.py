"""A world in the Studio, edited as a program would."""

import json
from pathlib import Path

SMALL = json.loads((Path(__file__).parent / "worlds" / "small.json").read_text("utf-8"))


class Builder:
    def __init__(self, client, world):
        self.client, self.id, self.url = client, world, f"/api/studio/worlds/{world}"

    @classmethod
    def copy(cls, client, of="moves", name=""):
        made = client.post("/api/studio/worlds", json={"of": of, "name": name})
        assert made.status_code == 201, made.text
        return cls(client, made.json()["id"])

    @classmethod
    def small(cls, client):
        return cls(client, client.app.state.house.studio.create(SMALL, "").id)

    @property
    def version(self):
        return self.client.get(self.url).json()["version"]

    def get(self, route, **params):
        reply = self.client.get(f"{self.url}/{route}", params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def post(self, route, **body):
        return self.client.post(f"{self.url}/{route}", json=body or None)

    def look(self, *path):
        return self.get("entry", path=path)["value"]

    def attempt(self, *edits, base=None, **options):
        return self.post("edits", base=base or self.version, edits=edits, **options)

    def edit(self, *edits, **options):
        reply = self.attempt(*edits, **options)
        assert reply.status_code == 200, reply.text
        return reply.json()


def add(path, **value):
    return {"op": "add", "path": path.split("/"), "value": value}


def put(path, value):
    return {"op": "put", "path": path.split("/"), "value": value}


def remove(path):
    return {"op": "remove", "path": path.split("/")}
