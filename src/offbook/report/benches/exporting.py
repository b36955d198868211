"""A bench run as files for other programs: a manifest, and each reply in JSON Lines and CSV."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from offbook.bench.mechanics import kept_all, lenient, strict
from offbook.bench.results import BenchRun, Played, Unit
from offbook.checks.calibration.sheets import sheet_text
from offbook.errors import InputError
from offbook.files import ensure_folder, write_whole
from offbook.report.benches.as_json import Fields
from offbook.report.benches.heading import model_of, without_folders

VERSION = 1
FORMAT = "offbook-bench"
MANIFEST, RESPONSES, TABLE = "manifest.json", "responses.jsonl", "responses.csv"

_COLUMNS = (
    *("run", "model", "scripted", "item", "character", "kind", "family", "repeat", "turn"),
    *("status", "ask", "text", "strict", "lenient", "constraints_kept", "seconds"),
    *("prompt_tokens", "reply_tokens"),
)


def export_run(run: BenchRun, report: Fields, folder: Path) -> list[Path]:
    """`report` is the run's JSON. The manifest is written last, with the others' digests."""
    _prepare(folder)
    rows = [_row(run, unit, played) for unit, played in run.played()]
    files = {
        RESPONSES: "".join(f"{_as_json(row)}\n" for row in rows).encode(),
        TABLE: sheet_text(rows, _COLUMNS).encode(),
    }
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = {"version": VERSION, "format": FORMAT, **report, "sha256": digests}
    files[MANIFEST] = f"{_as_json(manifest, indent=2)}\n".encode()
    for name, data in files.items():
        write_whole(folder / name, data)
    return [folder / name for name in files]


def _prepare(folder: Path) -> None:
    """A cartridge has a manifest.json too."""
    manifest = folder / MANIFEST
    if manifest.is_file() and f'"format": "{FORMAT}"'.encode() not in manifest.read_bytes()[:200]:
        raise InputError(f"{manifest} is not a bench's, and would be lost. Choose another --out.")
    ensure_folder(folder, "Choose another --out.")


def _as_json(value: object, indent: int | None = None) -> str:
    """Readable, but with nothing that some programs take for the end of a line."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _row(run: BenchRun, unit: Unit, played: Played) -> Fields:
    reply, item = played.reply, unit.item
    from_reply = ("text", "reasoning", "finish", "prompt_tokens", "reply_tokens")
    return {
        "version": VERSION,
        "run": run.name,
        "model": model_of(run),
        "scripted": run.conditions.scripted,
        "item": item.id,
        "character": item.character,
        "kind": item.kind,
        "family": item.family,
        "repeat": unit.repeat,
        "turn": played.number,
        "status": played.status,
        "ask": played.turn.ask,
        "messages": [asdict(message) for message in played.prompt],
        "seed": played.seed,
        **{name: getattr(reply, name, None) for name in from_reply},
        "problem": reply and without_folders(run, reply.problem),
        "seconds": played.seconds,
        "expected": played.turn.expect,
        "strict": strict(played),
        "lenient": lenient(played),
        "constraints_kept": kept_all(played),
        "grades": played.grades and asdict(played.grades),
    }
