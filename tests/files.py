"""Files as other programs write them, and sending one to the Studio."""

import json
import zlib
from base64 import b64encode
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def send(client, name, content, expect=None, *, into=None, route="import", **params):
    content = content if isinstance(content, bytes | str) else json.dumps(content)
    url = f"/api/studio/worlds/{into}/import" if into else f"/api/studio/{route}"
    reply = client.post(url, params={"name": name, **params}, content=content)
    assert reply.status_code == expect if expect else reply.is_success, reply.text
    return reply.json()


def refusal(client, name, content, **more):
    return send(client, name, content, 422, **more)["message"]


def zipped(files, method=ZIP_DEFLATED):
    packed = BytesIO()
    with ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes | str) else json.dumps(content))
    return packed.getvalue()


def chunk(kind, content):
    return len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)


def png(*chunks, **cards):
    """One pixel, with its text after the picture, where SillyTavern puts it."""
    texts = (chunk(b"tEXt", key.encode() + b"\0" + b64encode(json.dumps(each).encode())) for key, each in cards.items())
    picture = chunk(b"IHDR", b"\0\0\0\1\0\0\0\1\x08\0\0\0\0") + chunk(b"IDAT", zlib.compress(b"\0\0"))
    return b"\x89PNG\r\n\x1a\n" + picture + b"".join((*texts, *chunks)) + chunk(b"IEND", b"")


def card(version=2, **fields):
    data = {
        "name": "Mara Venn",
        "description": "{{char}} keeps the ferry, and owes {{user}} a favour.",
        "personality": "Dry and watchful.",
        "scenario": "A night crossing in fog.",
        "first_mes": '{{char}} lifts her lantern. "You came, then." {{user}} is late.',
        "mes_example": "<START>\r\n{{user}}: Is it safe?\r\n{{char}}: It is wet.",
        "creator_notes": "",
        "system_prompt": "",
        "post_history_instructions": "",
        "alternate_greetings": [],
        "character_book": None,
        "tags": [],
        "creator": "",
        "character_version": "1",
        "extensions": {},
    }
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data | fields}


def entry(key, content, **more):
    return {"keys": [key], "content": content, "enabled": True, "insertion_order": 100, "extensions": {}, **more}
