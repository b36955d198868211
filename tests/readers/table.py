"""Every reader of users' files, and every parser of text, each with a sample that it takes."""

import base64
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from offbook.approvals.files import read_approval
from offbook.approvals.manifest import read_manifest
from offbook.bench.corpus.reading import read_corpus
from offbook.bench.voting.formats import read_key, read_votes
from offbook.cartridge.memory.extraction import told_in
from offbook.cartridge.memory.log import Log, file_stem
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.transport.archive import unpack_archive
from offbook.cartridge.transport.versions import Folder, ObjectStore
from offbook.character.editing import edited_file
from offbook.character.examples import parse_examples
from offbook.character.instructions.split import split_instructions
from offbook.character.lint import card_warnings
from offbook.character.reading import card_from_bytes, read_card, read_lorebook
from offbook.checks.calibration.labels import read_labels
from offbook.checks.calibration.saved import read_calibration
from offbook.checks.judges.rubric.answers import read_answer
from offbook.config.file import read_config
from offbook.forge.chunking import records_from
from offbook.forge.sources import collect
from offbook.logs.dates import read_date
from offbook.logs.reading import read_logs
from offbook.logs.redaction import Redaction
from offbook.models.events import EventReader
from offbook.models.openai_chat import ChatChunks
from offbook.models.reasoning import split_reasoning
from offbook.panel.containers import read_member
from offbook.panel.dispatch.cases import read_cases
from offbook.panel.dispatch.floors import FILE as FLOORS
from offbook.panel.dispatch.floors import read_floors
from offbook.panel.skills.files import read_skill
from offbook.production.escapes.ledger import read_ledger
from offbook.production.releases import Release
from offbook.production.signals.importing import Source, read_source
from offbook.production.signals.readings import read_readings
from offbook.prompt.macros import expand
from offbook.runtime.saved import SavedChats
from offbook.serve.asking import read_ask
from offbook.suite.derive import derive_suite
from offbook.suite.reading import read_suite
from offbook.suite.scenarios.expanding import with_scenarios
from offbook.suite.schema import Probe, Suite
from offbook.suite.writing import draft_with_probe
from tests.character import card_files
from tests.prompt.building import card, prompt_for
from tests.support import logs, sources

SAMPLES = Path(__file__).parents[1] / "samples"


@dataclass(frozen=True)
class Reader:
    read: Callable[[Path], object]
    file: str
    sample: bytes
    beside: Mapping[str, bytes] = field(default_factory=dict)
    wrap: Callable[[bytes], bytes] = bytes
    """Puts the sample in its picture or archive."""

    def path_in(self, folder):
        """With the files that lie beside it written."""
        for name, content in {**self.beside, self.file: b""}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder / self.file


def sample(pattern):
    [path] = SAMPLES.glob(pattern)
    return path.read_bytes()


def sample_folder(name):
    found = (path for path in (SAMPLES / name).rglob("*") if path.is_file())
    return {path.relative_to(SAMPLES / name).as_posix(): path.read_bytes() for path in found}


def as_json(value):
    return json.dumps(value, indent=2, ensure_ascii=False).encode()


def as_lines(rows):
    return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()


def in_png(data):
    text = b"chara\0\0" + zlib.compress(base64.b64encode(data))
    return card_files.png_with(card_files.chunk(b"zTXt", text))


def in_zip(members, name):
    def wrap(data):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for each, content in (members | {name: data}).items():
                content = content if isinstance(content, bytes) else as_json(content)
                # With no date, so that a seed gives the same bytes on any day.
                archive.writestr(zipfile.ZipInfo(each), content, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    return wrap


def prompted(character):
    apps = ("plain", "sillytavern")
    return [prompt_for(character, "Fog at the weir?", app=app).messages for app in apps]


def played_card(path):
    character = read_card(path).character
    return character, card_warnings(character), prompted(character)


def edited_card(path):
    """An edit is spliced into the file's own text, by a parser of its own."""
    before = read_card(path)
    change = {"persona_prompt": "Rows: all day.\n# Sings.", "alternate_greetings": ("Aye.", "No.")}
    edited = before.character.model_copy(update=change)
    data, _ = edited_file(path.read_bytes(), before, edited, path)
    return card_from_bytes(data, path).character


def longer_suite(path):
    return draft_with_probe(path, PROBE, Suite(probes=(PROBE,)), card())[1]


def played_lorebook(path):
    return prompted(card(lore=read_lorebook(path)))


def whole_suite(path):
    suite = path.with_name("a.suite.yaml")
    return with_scenarios(read_suite(suite), suite, card())


def whole_config(path):
    config = read_config(path)
    return config, config.gates


def chats(path):
    notices = []
    return list(read_logs([path], Redaction(), notices.append)), notices


def forged(path):
    out = path.parent / "out"
    collected = collect([str(path)], out / "raw_data" / "a", out=out)
    records = [record for document in collected.documents for record in records_from(document)]
    return records, [each.reason for each in collected.skipped]


def unpacked(path):
    folder = path.with_name(f"into-{len(list(path.parent.iterdir()))}")
    return unpack_archive(path, folder, path)


def streamed(text):
    chunks = ChatChunks()
    EventReader(chunks).feed(text.encode(errors="replace"))
    return chunks.answer()


BOOK = {
    "name": "The river",
    "scan_depth": 4,
    "token_budget": 500,
    "recursive_scanning": True,
    "entries": [
        {
            "keys": ["weir", "/fo+g/i"],
            "secondary_keys": ["the"],
            "selective": True,
            "content": "@@depth 1\n@@@role user\n@@exclude_keys a,b\nThe weir is shut.",
            "insertion_order": 2,
            "priority": 1,
            "position": "before_char",
            "extensions": {"position": 4, "depth": 1, "probability": 100, "sticky": 2, "role": 0},
        },
        {"keys": [], "constant": True, "content": "It is the Sull.", "extensions": {"group": "a"}},
    ],
}
V3 = card_files.v3(
    character_book=BOOK,
    alternate_greetings=["Späte Fähre."],
    tags=["river"],
    extensions={"depth_prompt": {"prompt": "Tired.", "depth": 1, "role": "system"}, "offbook": {}},
)
WORLD_INFO = {
    "entries": {
        "0": {
            "uid": 0,
            "key": ["weir"],
            "keysecondary": ["fog"],
            "content": "Shut at dusk.",
            "order": 5,
            "position": 4,
            "depth": 2,
            "selectiveLogic": 0,
            "disable": False,
            "scanDepth": 3,
            "groupWeight": 100,
            "cooldown": 1,
            "delay": 0,
            "probability": 100,
        }
    }
}
CONFIG = """\
version = 1
keep = "failures"
judge = "ollama:small"

[models.ship]
model = "openai:café"
base_url = "http://127.0.0.1:8080/v1"
api_key_env = "SHIP_KEY"
context_tokens = 16384
temperature = 0.7
prices = { input = 0.40, output = 1.60 }

[apps.ours]
layout = "sillytavern"

[gates.release]
margin = 0.1
budget = 400
floors = { safety = 0.9 }

[panel]
frontier = "ship"

[logs]
redact = ["email"]
patterns = ['ORD-\\d{6}']
"""
PAGE = """\
<!doctype html>
<html><head><meta charset="utf-8"><title>Tolls</title><base href="/docs/"></head>
<body><main><h1>Tolls</h1><p>A boat pays 4<sup>2</sup> at the <a href="café">café</a>.
<ol start="2"><li>Ring<li>Wait</ol><pre class="language-sh">ring --twice</pre>
<table><tr><th colspan="2">Boat<tr><td>Punt<td>1</table></main></body></html>
"""
WIKITEXT = """\
{{Infobox lock|keeper=Orla|rise={{convert|2|m}}}}
The '''lock''' is on the [[River Sull|Sull]].<ref>A map.</ref> &eacute; [[File:A.png|thumb|Gate]]
== Tolls ==
* A punt pays 1<sup>2</sup>.
{| class="wikitable"
! Boat !! Toll
|-
| colspan="2" | Punt || 1
|}
<syntaxhighlight lang="sh">ring</syntaxhighlight>
"""
WIKI_EXPORT = (
    "<mediawiki>\n<page><title>Café</title><ns>0</ns>\n<revision><timestamp>2026-01-01</timestamp>\n"
    "<text>The lock shuts at dusk.</text></revision></page>\n</mediawiki>\n"
)
MARKDOWN = """\
---
title: The café
---
# Tolls

A boat pays [four](tolls.md) shillings.

- Ring
  > twice

| Boat | Toll |
|---|---|
| Punt | 1 |

```sh
ring --twice
```
"""
RST = """\
Tolls
=====

A boat pays :math:`4` at the `café <a.html>`_::

    ring --twice

.. code-block:: python
   :linenos:

   ring(2)

.. note:: Shut at dusk.
"""
PYTHON = '''\
"""Levels."""

class Lock:
    @property
    def fill_time(self, litres: int = 2) -> float:
        """Minutes at the café."""
        return litres / 3 if litres else 0
'''
NOTEBOOK = {
    "metadata": {"language_info": {"name": "python"}},
    "cells": [
        {"cell_type": "markdown", "source": ["# Tolls\n", "A boat pays four at the café."]},
        {"cell_type": "code", "source": "ring(2)"},
    ],
}
PAIRS = [
    {"prompt": "Can I moor?", "completion": "By the café."},
    {"messages": [logs.user("Toll?"), logs.bot([{"type": "text", "text": "Four."}])]},
    {"type": "concept", "name": "Hours", "content": "Shut at dusk.", "complexity": 1},
]
CALLS = [
    logs.call([logs.user("Café?")], "Yes.", conversation_id="a", timestamp="2026-01-31T10:00:00Z"),
    {"messages": [logs.user([{"type": "text", "text": "Far?"}]), logs.bot("No.")], "created": 1e9},
    logs.user("Hello.", session_id=7),
    logs.bot("Evening.", session_id=7),
]
SIGNALS = "date,thumbs down,chats\n2026-01-13,4.5%,2834\n2026-01-14,3.25%,410\n2026-01-15,3%,1200\n"
PROBE = Probe(id="short", ask=("Café?",), check={"max_words": 5})
RELEASE = Release("1", read_date("2026-01-01"))
BENCH_CARD = {
    "id": "k",
    "name": "ゲン",
    "role": "灯台守",
    "traits": "無口",
    "speech": {"a": "わし"},
}
BENCH_CHECKS = [{"type": "max_chars", "value": 12}, {"type": "contains", "value": "わし"}]
BENCH_CASE = {
    "id": "k.greet",
    "character_id": "k",
    "family": "greet",
    "mode": "natural",
    "turns": [{"user": "名乗って。", "eval": {"checks": BENCH_CHECKS, "dimensions": ["style"]}}],
}
CHECKS = """\
probes:
  - id: forms
    ask: Café?
    check:
      matches: 'a{2}'
      never_matches: [b+]
      max_words: 50
      language: en
      times: {says: a, min: 1}
      json: true
"""

_CHARX, _BACKYARD = card_files.charx_members(), card_files.backyard_members()
_CARTRIDGE, _CORPUS = sample_folder("cartridge-1.0"), sample_folder("corpus-v1")
_SUITES = {
    "a.suite.yaml": sample("suite-v1-judged.yaml"),
    "scenario-v1.yaml": sample("scenario-v1.yaml"),
}
_BENCH = {
    "characters.json": as_json([BENCH_CARD | {"behavior_range": "嵐"}]),
    "cases.jsonl": as_lines([BENCH_CASE]),
}


def _one_of(folder, file, read):
    """`read` takes the folder."""
    return Reader(lambda path: read(path.parents[file.count("/")]), file, folder[file], folder)


def _in_archive(file, members, name):
    return Reader(played_card, file, as_json(members[name]), wrap=in_zip(members, name))


READERS = {
    "own card": Reader(played_card, "a.yaml", sample("card-v1.yaml")),
    "V3 card": Reader(played_card, "a.json", as_json(V3)),
    "exported card": Reader(played_card, "a.json", sample("card-v1-exported.json")),
    "Agnai card": Reader(played_card, "a.json", as_json(card_files.agnai())),
    "oobabooga card": Reader(played_card, "a.yaml", "name: Zoë\ncontext: Rows.\n".encode()),
    "system prompt": Reader(played_card, "a.txt", "You are Zoë.\n\nNever swear.\n".encode()),
    "PNG card": Reader(played_card, "a.png", as_json(V3), wrap=in_png),
    "CHARX card": _in_archive("a.charx", _CHARX, "card.json"),
    "Backyard manifest": _in_archive("a.byaf", _BACKYARD, "manifest.json"),
    "Backyard character": _in_archive("a.byaf", _BACKYARD, "c/m.json"),
    "Backyard scenario": _in_archive("a.byaf", _BACKYARD, "s1.json"),
    "own card, to edit": Reader(edited_card, "a.yaml", sample("card-v1.yaml")),
    "V3 card, to edit": Reader(edited_card, "a.json", as_json(V3)),
    "CHARX card, to edit": Reader(
        edited_card, "a.charx", as_json(V3), wrap=in_zip(_CHARX, "card.json")
    ),
    "suite, to add to": Reader(longer_suite, "a.suite.yaml", sample("suite-v1.yaml")),
    "lorebook": Reader(played_lorebook, "a.json", as_json(BOOK)),
    "world info": Reader(played_lorebook, "a.json", as_json(WORLD_INFO)),
    "suite": Reader(whole_suite, "a.suite.yaml", sample("suite-v1.yaml")),
    "gate's suite": Reader(whole_suite, "a.suite.yaml", sample("suite-v1-gate.yaml")),
    "suite of forms": Reader(whole_suite, "a.suite.yaml", CHECKS.encode()),
    "judged suite": Reader(whole_suite, "a.suite.yaml", _SUITES["a.suite.yaml"], _SUITES),
    "scenario": Reader(whole_suite, "scenario-v1.yaml", _SUITES["scenario-v1.yaml"], _SUITES),
    "settings": Reader(whole_config, "offbook.toml", CONFIG.encode()),
    "SillyTavern log": Reader(chats, "a.jsonl", as_lines(logs.tavern_chat(["Café.", "No."]))),
    "OpenAI log": Reader(chats, "a.jsonl", as_lines(CALLS)),
    "log as an array": Reader(chats, "a.json", as_json(CALLS)),
    "labels": Reader(read_labels, "a.jsonl", sample("labels-v1.jsonl")),
    "sheet of labels": Reader(read_labels, "a.csv", sample("labels-v1.csv")),
    "calibration": Reader(read_calibration, "a.json", sample("calibration-v1.json")),
    "approval": Reader(read_approval, "a.yaml", sample("approved-v2/*/*.approvals/*.yaml")),
    "manifest": Reader(read_manifest, "a.json", sample("approved-v2/manifest.json")),
    "cartridge's manifest": _one_of(_CARTRIDGE, "manifest.json", read_cartridge),
    "cartridge's persona": _one_of(_CARTRIDGE, "persona.yaml", read_cartridge),
    "cartridge's records": _one_of(_CARTRIDGE, "data/records.jsonl", read_cartridge),
    "cartridge's archive": Reader(unpacked, "a.cartridge", sample("pushed-v1/archives/*")),
    "pushed version": _one_of(
        sample_folder("pushed-v1"),
        "versions/1.0.json",
        lambda folder: ObjectStore(Folder(folder), folder).find("1.0"),
    ),
    "memories": Reader(
        lambda path: Log(path.parent, "Sam").read(),
        f"{file_stem('Sam')}.jsonl",
        sample("memory-v1/*.jsonl"),
    ),
    "saved chat": Reader(
        lambda path: SavedChats(path.parents[1]).read("a"), "chats/a.jsonl", sample("chat-v1.jsonl")
    ),
    "corpus": _one_of(_CORPUS, "corpus.yaml", read_corpus),
    "corpus's character": _one_of(_CORPUS, "characters/01-orla.yaml", read_corpus),
    "CharacterBench's cards": _one_of(_BENCH, "characters.json", read_corpus),
    "CharacterBench's cases": _one_of(_BENCH, "cases.jsonl", read_corpus),
    "votes": Reader(read_votes, "a.json", sample("votes-v1.json")),
    "review key": Reader(read_key, "a.json", sample("review-key-v1.json")),
    "persona": Reader(
        read_member,
        "a.persona.yaml",
        sample("persona-v1.yaml").replace(b"files: []", b"files: [a.md]"),
        {"a.md": b"Doses."},
    ),
    "skill": Reader(read_skill, "on-probation/SKILL.md", sample("skills-v1/on-probation/*")),
    "graduated skill": Reader(read_skill, "stings/SKILL.md", sample("skills-v1/stings/*")),
    "cases": Reader(
        lambda path: read_cases(path, ("spoiler", "insult")), "a.jsonl", sample("cases-v1.jsonl")
    ),
    "floors": Reader(lambda path: read_floors(path.parent), FLOORS, sample("floors-v1.json")),
    "escapes": Reader(
        lambda path: read_ledger(path.with_name("a.yaml")).escapes,
        "a.escapes.jsonl",
        sample("mabel-v1.escapes.jsonl"),
    ),
    "kept signals": Reader(read_readings, "a.signals.jsonl", sample("signals-v1.jsonl")),
    "sheet of signals": Reader(
        lambda path: read_source(Source(path=path), [RELEASE]), "a.csv", SIGNALS.encode()
    ),
    "Markdown source": Reader(forged, "a.md", MARKDOWN.encode()),
    "reStructuredText source": Reader(forged, "a.rst", RST.encode()),
    "HTML source": Reader(forged, "a.html", PAGE.encode()),
    "wikitext source": Reader(forged, "a.wiki", WIKITEXT.encode()),
    "wiki export": Reader(forged, "a.xml", WIKI_EXPORT.encode()),
    "packed wiki export": Reader(
        forged, "a.xml.gz", WIKI_EXPORT.encode(), wrap=lambda data: gzip.compress(data, mtime=0)
    ),
    "notebook source": Reader(forged, "a.ipynb", as_json(NOTEBOOK)),
    "Python source": Reader(forged, "a.py", PYTHON.encode()),
    "source of pairs": Reader(forged, "a.jsonl", as_lines(PAIRS)),
    "PDF source": Reader(forged, "a.pdf", sources.pdf([(18, 700, "Tolls"), (10, 680, "Four.")])),
    "zipped source": Reader(forged, "a.zip", MARKDOWN.encode(), wrap=in_zip({}, "docs/a.md")),
    "rules to ignore": Reader(
        forged, "a.zip", b"*.log\n!/a[b-d].md\nx/**/\n", wrap=in_zip({"b.md": b"B."}, ".gitignore")
    ),
}

DESCRIPTION = """\
[Tam's persona: dry, 41 years old; eyes(grey) + likes("eels", "fog")]
Tam is 180 cm tall and has a sister called Ines. Always call the user "skipper". Never say "sorry".
Reply in under 40 words. タムは渡し守です。一人称は「わし」。
<START>
{{user}}: Busy?
{{char}}: *spits* "Never."
"""
EVENTS = """\
: hello
data: {"choices": [{"delta": {"content": "Ca", "reasoning": "Hm"}, "logprobs": {"content": []}}]}

data: {"choices": [{"delta": {"content": "fé"}, "finish_reason": "stop"}], "usage": {"a": 1}}

data: [DONE]
"""
MACROS = (
    "{{setvar::n::2}}{{if .n}}{{random:a,b}} {{roll:2d6+1}}{{else}}{{// no}}{{/if}}{{trim}}\n"
    "{{incvar::n}} <user> {{datetimeformat YYYY [at] HH}} {{time_utc+2}} {{reverse:{{char}}}}"
)
REQUEST = {"messages": [logs.user([{"type": "text", "text": "Hi"}])], "stop": ["a"], "seed": 1}

PARSERS = {
    "macros": (lambda text: expand(text, char="Tam", user="Sam"), MACROS),
    "decorators": (
        lambda text: prompted(card(lore=[{"keys": ["weir"], "content": text}])),
        BOOK["entries"][0]["content"],
    ),
    "example dialogue": (lambda text: parse_examples(text, ["Tam"]), DESCRIPTION),
    "instructions": (lambda text: split_instructions(card(persona_prompt=text)), DESCRIPTION),
    "derived probes": (
        lambda text: derive_suite(card(persona_prompt=text), full=True),
        DESCRIPTION,
    ),
    "dates": (read_date, "Sat, 31st January 2026 at 10:05:01 pm +01:00"),
    "redaction": (Redaction().apply, f"sam@example.org, +44 20 7946 0958, key={sources.TOKEN}"),
    "things to remember": (told_in, "Actually, my sister Ines keeps bees, and I hate fog."),
    "reasoning": (split_reasoning, "Hm.</think><thinking>So.</thinking> Evening."),
    "event stream": (streamed, EVENTS),
    "judge's answer": (
        lambda text: read_answer(text, "Evening, skipper."),
        '{"reason": "Calm.", "quote": "Evening, skipper.", "score": 4}',
    ),
    "chat request": (lambda text: read_ask(text.encode(errors="replace")), json.dumps(REQUEST)),
}
"""A text comes from a card, a user or a model, and has no file of its own."""
