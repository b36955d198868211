"""Card files, built without Offbook's own writers."""

import base64
import io
import json
import zipfile
import zlib
from pathlib import Path

from PIL import Image

SAMPLES = Path(__file__).parents[1] / "samples"


def v2(**data):
    basics = {"name": "Maud", "description": "Works the ferry.", "first_mes": "Mind the ramp."}
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": basics | data}


def v3(**data):
    return v2(**data) | {"spec": "chara_card_v3", "spec_version": "3.0"}


def saved(folder, content, name="card.json"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def picture(kind="PNG", colour="teal"):
    file = io.BytesIO()
    Image.new("RGB", (4, 6), colour).save(file, kind)
    return file.getvalue()


def encoded(card):
    return base64.b64encode(json.dumps(card).encode())


def chunk(kind, body):
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def png_with(*chunks):
    plain = picture()
    return plain[:-12] + b"".join(chunks) + plain[-12:]


def png_card(card):
    return png_with(chunk(b"tEXt", b"chara\0" + encoded(card)))


def cards_in(path):
    with Image.open(path) as image:
        return {key: json.loads(base64.b64decode(text)) for key, text in image.text.items()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return file.getvalue()


def charx_members():
    icon = {"type": "icon", "name": "main", "uri": "embeded://a/main.png", "ext": "png"}
    return {"card.json": v3(assets=[icon]), "a/main.png": picture(), "a/bell.mp3": b"ding"}


def backyard_members():
    return {
        "manifest.json": {"characters": ["c/m.json"], "scenarios": ["s1.json", "s2.json"]},
        "c/m.json": {
            "name": "Maud",
            "displayName": "Maud of the Ferry",
            "persona": "{character} rows {User}, says {{user}}, and likes {braces}.",
            "loreItems": [{"key": "chain, links", "value": "{character} oils it."}],
            "images": [{"path": "face.png"}],
        },
        "c/face.png": picture(),
        "s1.json": {
            "formattingInstructions": "Be brief.",
            "narrative": "Fog.",
            "firstMessages": [{"text": "Hello, {user}."}],
            "exampleMessages": [{"text": "#{user}: Fare?\n#{character}: Twopence."}],
            "temperature": 0.7,
            "messages": [{"type": "human", "text": "a private remark"}],
        },
        "s2.json": {"narrative": "Sunshine.", "firstMessages": [{"text": "Fine day."}]},
    }


def agnai(kind="wpp"):
    entry = {"keywords": ["chain"], "entry": "It is old.", "weight": 3, "priority": 9}
    return {
        "name": "Maud",
        "description": "For the card's readers.",
        "persona": {"kind": kind, "attributes": {"mind": ["dry", "fair"], "job": ["ferry"]}},
        "greeting": "Mind the ramp.",
        "sampleChat": "{{char}}: Twopence.",
        "systemPrompt": "Be brief.",
        "insert": {"prompt": "She is tired.", "depth": 1},
        "characterBook": {"scanDepth": 6, "entries": [entry]},
        "avatar": "data:image/png;base64," + base64.b64encode(picture()).decode(),
    }
