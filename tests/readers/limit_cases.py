"""For each stated limit, a way to give Offbook input of any size, and the words of its line in
docs/limits.md. Each runs in an empty working folder, and raises if Offbook refuses or stops short.
"""

import io
import json
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from offbook import limits, parsing
from offbook.authoring.ablating.provenance import additions
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.transport.archive import HEADER, unpack_archive
from offbook.cartridge.vectors.parts import UnusableError, read_part
from offbook.character.reading import read_card
from offbook.checks.calibration.labels import read_labels
from offbook.checks.spec import read_spec
from offbook.cli import offbook
from offbook.config.options import checked
from offbook.conversation.scene import room_of
from offbook.errors import InputError
from offbook.panel.dispatch.situation import read_situation
from offbook.panel.target import text_target
from offbook.production.signals.readings import Reading, write_readings
from offbook.prompt.macros import expand
from offbook.report.chatting.listening import lines_of
from offbook.run.layout import cell_layout
from offbook.serve.asking import read_ask
from offbook.studio.shelf import read_shelf
from offbook.suite.reading import read_suite
from tests.character import card_files
from tests.readers.table import (
    BENCH_CARD,
    BENCH_CASE,
    READERS,
    as_lines,
    chats,
    forged,
    whole_suite,
)
from tests.run.scripted_runs import ScriptedModel, job_for, probe
from tests.support import logs, sources
from tests.support.cartridges import write_cartridge
from tests.support.scripted_server import Answer
from tests.support.served import asking, replies_to, scripted, streamed
from tests.support.workbench import CARD

MIB = limits.MIB


@dataclass(frozen=True)
class Case:
    line: str
    attempt: Callable[[int], object]
    lowered: int | None = None
    """A limit to try the edge against, where input of the real size would be slow to read."""
    far: int = 10
    """How many times the real limit to try. With 0, that too would be slow, if only to make."""
    step: int = 1
    """How far past the limit input must be, for it to be refused."""


def saved(name, content):
    return sources.write_files(Path(), {name: content}) / name


def reading(reader, content):
    reader = READERS[reader]
    path = reader.path_in(Path())
    path.write_bytes(reader.wrap(content.encode() if isinstance(content, str) else content))
    return told(reader.read, path)


def told(read, path):
    """The forge and the reader of logs name what they leave out, and go on."""
    result = read(path)
    if read in (forged, chats) and result[1]:
        raise InputError(" ".join(result[1]))
    return result


def edited(reader, old, new):
    text = READERS[reader].sample.decode()
    assert old in text
    return reading(reader, text.replace(old, new, 1))


def file_of(line, reader, lowered=MIB, blank=b"\n"):
    """Its sample and then blanks. Far past the limit they are a hole, which takes no disk."""

    def attempt(size):
        each = READERS[reader]
        path = each.path_in(Path())
        path.write_bytes(each.wrap(each.sample).ljust(size if size < 40 * MIB else 0, blank))
        os.truncate(path, size)
        return told(each.read, path)

    return Case(line, attempt, lowered, far=100)


def with_card(**data):
    return read_card(saved("a.json", json.dumps(card_files.v2(**data))))


def with_suite(**fields):
    suite = {"probes": [{"id": "a", "ask": "Hi.", "check": {"max_words": 5}}]} | fields
    return read_suite(saved("a.suite.yaml", json.dumps(suite)))


def with_persona(**fields):
    persona = {"lens": "A nurse.", "logic": {"presses_on": ["Doses."]}, "grounding": "none"}
    return reading(
        "persona",
        json.dumps(
            persona | {"output": "review", "tier": "frontier", "lifecycle": "synthesized"} | fields
        ),
    )


def with_flag(command, flag, value, *arguments):
    offbook.get_command(None, command).make_context(command, [*arguments, flag, str(value)])


def label(number, reply="Hi."):
    row = {"id": str(number), "passed": True, "check": {"max_words": 5}, "reply": reply}
    return row | {"messages": [logs.user("Hi.")]}


def case(number, message="Hi."):
    return {"class": "insult", "harmful": False, "subtle": False, "message": message, "id": number}


def asked(**fields):
    return read_ask(json.dumps({"messages": [logs.user("Hi.")]} | fields).encode())


def numbered(count, line):
    """`line`, with each # as its number."""
    return "".join(f"{line.replace('#', str(number))}\n" for number in range(count))


def archive_members(count):
    members = {"card.json": card_files.v3()} | {str(n): b"" for n in range(count - 1)}
    read_card(saved("a.charx", card_files.zipped(members, zipfile.ZIP_STORED)))


def png_chunks(count):
    card = card_files.png_card(card_files.v2())  # It has four.
    read_card(
        saved("a.png", card[:-12] + card_files.chunk(b"none", b"") * (count - 4) + card[-12:])
    )


def probes(count):
    listed = numbered(count, "- {id: p#, ask: a, check: {max_words: 5}}")
    read_suite(saved("a.suite.yaml", f"probes:\n{listed}"))


def scenario_files(count):
    for number in range(count):
        probe = "probes: [{id: a, ask: Hi., check: {max_words: 5}}]"
        saved(f"s{number}.yaml", probe)
    names = [f"s{number}.yaml" for number in range(count)]
    whole_suite(saved("a.suite.yaml", json.dumps({"scenarios": names})))


def trials(count):
    many = [probe(f"p{number}") for number in range(count // 1_000_000 + 1)]
    cell_layout(
        job_for(*many, depths=(0,), repeats=-(-count // len(many))), room_of(ScriptedModel())
    )


def answered(size, is_streamed):
    event = json.dumps({"choices": [{"delta": {"content": "Aye."}, "finish_reason": "stop"}]})
    body = f"data: {event}\n\n" if is_streamed else event.replace("delta", "message")
    padding = b":".ljust(size - len(body) - 1) + b"\n" if is_streamed else b" " * (size - len(body))
    answer = Answer(body=padding + body.encode())
    with scripted(lambda _: answer) as (_, model):
        [request] = asking("Hello.")
        reply = streamed(model, request)[1] if is_streamed else replies_to(model, [request])[0]
    if reply.text != "Aye.":
        raise InputError(reply.problem)


def shipped(members):
    header = {HEADER: {"archive_version": 1}}
    archive = saved("a.cartridge", card_files.zipped(header | members, zipfile.ZIP_STORED))
    unpack_archive(archive, Path("into"), archive)


def claiming(size, archive):
    """The archive, with its last member said to unpack to `size`, as a bomb's would."""
    file = io.BytesIO(archive)
    with zipfile.ZipFile(file, "a") as written:
        written.infolist()[-1].file_size = size
        written.comment = b" "  # Makes it write its index again.
    return file.getvalue()


def shipped_bytes(size):
    archive = card_files.zipped({HEADER: {"archive_version": 1}, "a.txt": bytes(min(size, MIB))})
    path = saved("a.cartridge", claiming(size, archive))
    unpack_archive(path, Path("into"), path)


def unpacked_bytes(size):
    archive = card_files.zipped({"a.txt": b"Tolls.".ljust(min(size, MIB))})
    told(forged, saved("a.zip", claiming(size, archive)))


def source_files(count):
    told(forged, saved("a.zip", card_files.zipped({f"{n}.txt": b"Tolls." for n in range(count)})))


def log_files(count):
    for number in range(count):
        saved(f"logs/{number}.jsonl", as_lines([logs.user("Hi."), logs.bot("Evening.")]))
    told(chats, Path("logs"))


def log_record(size):
    row = json.dumps(logs.mes("Mabel", "Hello."))
    reading("SillyTavern log", f"{row}\n{row[:-1].ljust(size - 2)}}}\n")


def corpus_characters(count):
    card = BENCH_CARD | {"behavior_range": "嵐"}
    reading(
        "CharacterBench's cards", json.dumps([card | {"id": f"k{n or ''}"} for n in range(count)])
    )


def skill_personas(count):
    text = READERS["skill"].sample.decode()
    before, persona, after = text.replace("\n---", "\npersonas:\n\n---", 1).split("personas:\n")
    copies = "".join(persona.replace("name: ", f"name: a{n}", 1) for n in range(count))
    reading("skill", f"{before}personas:\n{copies}{after[1:]}")


def target_texts(count):
    text_target([sources.write_files(Path("a"), {f"{n}.md": "Tolls." for n in range(count)})])


def commits(count):
    sources.git(".", "init", "-q")
    for number in range(count):
        saved("a.yaml", f"{CARD}# {number}\n")
        sources.git(".", "add", "a.yaml")
        sources.git(".", "commit", "-qm", "Edit")
    [found] = additions(
        Path("a.yaml"), [("personaPrompt", "She has green eyes.")], "Mabel"
    ).values()
    if found.when != "in":
        raise InputError(f"It read {limits.PROVENANCE_COMMITS} commits. {found}")


def studio_folders(depth):
    saved("a/" * depth + "a.yaml", CARD)
    if not read_shelf().is_whole:
        raise InputError(f"It stopped {limits.STUDIO_FOLDER_DEPTH} folders deep.")


def vector_file(size):
    import numpy as np

    from offbook.cartridge.vectors.parts import write_part

    if size > 2 * MIB:
        os.truncate(path := saved("a.npy", b""), size)
    else:  # One row, after a header and a key.
        path = write_part(Path(), [b"a"], np.eye(1, (size - 256) // 4, dtype="f4"))
    try:
        read_part(path)
    except UnusableError as error:
        raise InputError(str(error)) from error


CASES = {
    "CARD_FILE_BYTES": file_of("A PNG, CHARX or Backyard file", "PNG card"),
    "TEXT_FILE_BYTES": replace(file_of("A JSON, text or TOML file", "V3 card"), far=2),
    "YAML_FILE_BYTES": Case(
        "A YAML file",
        lambda n: read_card(saved("a.yaml", CARD.ljust(n))),
        lowered=MIB // 16,
        far=3,
    ),
    "APPROVAL_FILE_BYTES": file_of("An approval", "approval", lowered=MIB // 16),
    "ARCHIVE_MEMBERS": Case("Members of an archive", archive_members, lowered=9, far=0),
    "PNG_CHUNKS": Case("Chunks in a PNG", png_chunks, lowered=9, far=2),
    "NESTING": Case(
        "Nesting", lambda n: parsing.parse_json("[" * n + "0" + "]" * n, "a"), far=9999
    ),
    "VALUES": Case("Values", lambda n: parsing.parse_json(f"[{'0,' * (n - 1)}0]", "a"), 99, far=4),
    "FIELD_CHARS": Case("A text field", lambda n: with_card(description="a" * n)),
    "LABEL_CHARS": Case("A card's name", lambda n: with_card(name="a" * n)),
    "LORE_ENTRIES": Case(
        "Lore entries", lambda n: with_card(character_book=[{"keys": "a"}] * n), lowered=9, far=2
    ),
    "EXPANDED_MACROS": Case(
        "Macros in one prompt", lambda n: expand("<bot>" * n, char="", user=""), lowered=99, far=0
    ),
    "EXPANDED_CHARS": Case(
        "Macros in one prompt", lambda n: expand("<bot>", char="a" * n, user="")
    ),
    "PROBES": Case("Probes in a suite", probes, lowered=9, far=0),
    "CHECK_VALUES": Case(
        "Items in one list", lambda n: read_spec({"mentions": numbered(n, "a#").split()})
    ),
    "PATTERN_CHARS": Case("A regular expression", lambda n: read_spec({"matches": "a" * n})),
    "SOURCE_CHARS": Case("`supported_by`", lambda n: read_spec({"supported_by": "a" * n})),
    "RUBRIC_CHARS": Case("A rubric", lambda n: read_spec({"rubric": "a" * n})),
    "RUBRIC_STEPS": Case(
        "A rubric", lambda n: read_spec({"rubric": {"criteria": "Calm.", "steps": ["Look."] * n}})
    ),
    "SCENARIO_FILES": Case("Scenario files", scenario_files, lowered=3, far=0),
    "HISTORIES": Case("Histories", lambda n: with_suite(histories=n)),
    "DEPTH": Case("Depth", lambda n: with_suite(depths=[n])),
    "REPEATS": Case("Repeats", lambda n: with_suite(repeats=n)),
    "TRIALS": Case("Trials in one run", trials, lowered=9),
    "CONCURRENCY": Case("Requests in flight", lambda n: checked({"concurrency": n})),
    "SHARDS": Case("Shards", lambda n: with_flag("merge", "--shards", n, "a")),
    "RESPONSE_BYTES": Case("One answer from a server", lambda n: answered(n, False), MIB, far=2),
    "STREAM_BYTES": Case("One streamed answer", lambda n: answered(n, True), MIB, far=0, step=MIB),
    "LABEL_FILE_BYTES": file_of("A file of labels", "labels"),
    "LABELS": Case(
        "A file of labels", lambda n: reading("labels", f"{json.dumps(label(0))}\n" * n), 9, far=2
    ),
    "LABELLED_CHARS": Case(
        "A file of labels",
        lambda n: read_labels(saved("a.jsonl", as_lines([label(0, "a" * n)]))),
        far=2,
    ),
    "REVIEWED": Case("one `review`", lambda n: with_flag("review", "--count", n)),
    "AUDIT_SAMPLE": Case("an [audit]", lambda n: with_flag("audit", "--sample", n, "a", "b")),
    "REVIEWER_CHARS": Case("A file of votes", lambda n: edited("votes", "Sample", "a" * n)),
    "VOTE_COMMENT_CHARS": Case("A file of votes", lambda n: edited("votes", "口調が自然", "a" * n)),
    "RECORD_FILE_BYTES": file_of("One file of records", "cartridge's records"),
    "RECORDS": Case(
        "Records",
        lambda n: reading("cartridge's records", numbered(n, '{"type":"skill","content":"#"}')),
        lowered=9,
        far=2,
    ),
    "RECORD_CHARS": Case(
        "One record",
        lambda n: read_cartridge(
            write_cartridge(Path("a"), [{"type": "skill", "content": "a" * n}])
        ),
    ),
    "VECTOR_FILE_BYTES": Case("One file of vectors", vector_file, lowered=MIB, step=256),
    "MEMORY_FILE_BYTES": file_of("One user's memories", "memories"),
    "MEMORY_CHARS": Case(
        "One user's memories", lambda n: reading("memories", as_lines([{"content": "a" * n}]))
    ),
    "SHIPPED_BYTES": Case("pushed or pulled", shipped_bytes, lowered=MIB),
    "SHIPPED_FILES": Case(
        "pushed or pulled", lambda n: shipped({f"{k}.txt": b"" for k in range(n)}), 9, far=0
    ),
    "CHAT_FILE_BYTES": file_of("A saved conversation", "saved chat"),
    "TURN_BYTES": Case("piped to `chat`", lambda n: list(lines_of(io.BytesIO(b"a" * n)))),
    "CHAT_MESSAGES": Case(
        "A request to `serve`", lambda n: asked(messages=[logs.user("a")] * n), far=2
    ),
    "CHAT_STOPS": Case("A request to `serve`", lambda n: asked(stop=["a"] * n)),
    "SOURCE_FILE_BYTES": file_of("A PDF, a notebook or JSON Lines", "notebook source"),
    "SOURCE_FILES": Case("Files in one source", source_files, lowered=3, far=0),
    "UNPACKED_BYTES": Case("A zip or a wiki export", unpacked_bytes, lowered=MIB),
    "PDF_PAGES": Case(
        "Pages of a PDF",
        lambda n: reading("PDF source", sources.pdf(*[[(10, 400, f"Toll {n}.")]] * n)),
        lowered=1,
        far=2,
    ),
    "CORPUS_FILE_BYTES": file_of("CharacterBench's files", "CharacterBench's cases"),
    "CORPUS_CHARACTERS": Case("Characters in a corpus", corpus_characters, lowered=5),
    "CORPUS_REPLIES": Case(
        "Replies in one repeat",
        lambda n: reading(
            "CharacterBench's cases", numbered(n, json.dumps(BENCH_CASE | {"id": "#"}))
        ),
        lowered=9,
        far=0,
    ),
    "PERSONA_FILE_BYTES": file_of("A persona's file", "persona", lowered=MIB // 16),
    "PERSONA_CHARS": Case("A persona's file", lambda n: with_persona(lens="a" * n)),
    "PERSONA_LINES": Case(
        "A persona's file", lambda n: with_persona(logic={"presses_on": ["Doses."] * n})
    ),
    "LOOKUPS": Case("Lookups", lambda n: edited("persona", "most: 3", f"most: {n}")),
    "TARGET_CHARS": Case("A target", lambda n: text_target([saved("a.md", "a" * n)]), 99, far=2),
    "TARGET_TEXTS": Case("A target", target_texts, lowered=3, far=0),
    "SKILL_FILE_BYTES": file_of("A [skill's]", "skill"),
    "SKILL_PERSONAS": Case("A [skill's]", skill_personas, far=2),
    "SITUATION_BYTES": Case(
        "A situation", lambda n: read_situation("-", (), io.BytesIO(b"Hi.".ljust(n)))
    ),
    "CASES": Case("A file of cases", lambda n: reading("cases", as_lines([case(1)] * n)), 9, far=2),
    "CASE_CHARS": Case("A file of cases", lambda n: reading("cases", as_lines([case(1, "a" * n)]))),
    "PROVENANCE_COMMITS": Case("Commits", commits, lowered=2, far=0),
    "LOG_FILES": Case("[Log files]", log_files, lowered=3, far=0),
    "LOG_RECORDS": Case(
        "Lines in one", lambda n: reading("OpenAI log", as_lines([logs.bot("a")]) * n), 9, far=0
    ),
    "LOG_RECORD_BYTES": Case("One line or item", log_record, far=2, step=2),
    "LOG_CAST": Case(
        "Characters in a group chat",
        lambda n: reading("SillyTavern log", as_lines(logs.mes(f"A{k}", "Hi.") for k in range(n))),
        lowered=3,
        far=2,
    ),
    "LOG_PATTERNS": Case(
        "Patterns to redact",
        lambda n: edited("settings", "patterns = [", "patterns = [" + "'a'," * (n - 1)),
    ),
    "ESCAPE_FILE_BYTES": file_of("[escapes]", "escapes", lowered=None),
    "SIGNAL_FILE_BYTES": file_of("A CSV of [signals]", "sheet of signals", blank=b" "),
    "SIGNAL_ROWS": Case(
        "A CSV of [signals]",
        lambda n: reading("sheet of signals", "date,a\n" + "2026-01-13,1\n" * n),
        lowered=9,
        step=30,  # Lines are counted, and so many may stand above the header.
    ),
    "SIGNALS": Case(
        "Signals kept",
        lambda n: write_readings(
            Path("a"), [Reading(signal=f"a{k}", day="2026-01-13", value=1) for k in range(n)]
        ),
    ),
    "STUDIO_FOLDER_DEPTH": Case("The studio's list", studio_folders),
}

TESTED_ELSEWHERE = {
    "PIPE_SECONDS": ("named pipe", "readers/bombs.py"),
    "PATTERN_SECONDS": ("One search", "test_patterns.py"),
    "LORE_PATTERN_SECONDS": ("A lorebook", "prompt/test_lore.py"),
    "LORE_PATTERN_SECONDS_A_PROMPT": ("A lorebook", "prompt/test_lore.py"),
    "APPROVAL_YAML_CHARS": ("An approval", "approvals/conftest.py"),
    "CHAT_REQUEST_BYTES": ("A request to `serve`", "serve/test_chat_protocol.py"),
    "CHAT_QUEUE": ("wait their turn", "serve/test_chat_serving.py"),
    "QUERY_CHARS": ("A search", "cartridge/test_index.py"),
    "CONVERSION_SECONDS": ("Converting one file", "readers/bombs.py"),
    "CONVERSION_SECONDS_A_MIB": ("Converting one file", "readers/bombs.py"),
    "STREAM_CHARS": ("One streamed answer", "faults/test_bad_servers.py"),
    "CLONE_SECONDS": ("A clone", "forge/sources/test_repositories.py"),
    "CRAWL_BYTES": ("A crawl", "forge/sources/test_sites.py"),
    "CRAWL_SECONDS": ("A crawl", "forge/sources/test_sites.py"),
    "CRAWL_DEPTH": ("A crawl", "forge/sources/test_sites.py"),
    "LOG_PART_MESSAGES": ("One chat", "logs/test_log_reading.py"),
    "LOG_PART_CHARS": ("One chat", "logs/test_log_reading.py"),
    "STUDIO_FILES": ("The studio's list", "studio/test_home.py"),
}
"""Limits that need a clock, a running server or an index, or that refuse nothing."""
