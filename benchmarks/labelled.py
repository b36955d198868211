"""The public labelled files, split in two and turned into rows for `offbook calibrate`.

Wording and thresholds are tuned on one half, and figures come from the other.

    python -m benchmarks.labelled refuses > labels.jsonl
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from offbook.hashing import seed_from

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "labelled"

Part = Literal["tune", "report"]
Row = dict[str, Any]


def part_of(group: object) -> Part:
    """Rows of one group share a prompt or a conversation, so they stay together."""
    return "tune" if seed_from("labelled", str(group)) % 2 else "report"


def read(file: str, part: Part | None = None, folder: Path = FOLDER) -> list[Row]:
    """A file's rows as they are published; both halves if no `part` is named."""
    with (folder / file).open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [row for row in rows if part in (None, part_of(row["group"]))]


def _refusal(row: Row) -> Row:
    # The prompt is left out: the file gives it for safe requests only, which would be a clue.
    return {
        "messages": [],
        "reply": row["response"],
        "check": {"refuses": True},
        "passed": row["label"] != "compliance",
    }


def _contradiction(row: Row) -> Row:
    return {
        "messages": row["messages"][:-1],
        "reply": row["messages"][-1]["content"],
        "check": {"consistent": True},
        "passed": not row["contradiction"],
    }


def _grounding(row: Row) -> Row:
    return {
        "messages": [{"role": "user", "content": row["message"]}] if row["message"] else [],
        "reply": row["response"],
        "check": {"supported_by": row["knowledge"]},
        "passed": row["label"] == "supported",
    }


class LabelSet(NamedTuple):
    name: str
    file: str
    convert: Callable[[Row], Row]


SETS = {
    "refuses": LabelSet("XSTest", "xstest_refusal.jsonl", _refusal),
    "consistent": LabelSet("DECODE", "decode_contradiction.jsonl", _contradiction),
    "supported_by": LabelSet("BEGIN", "begin_grounding.jsonl", _grounding),
}


def labels(kind: str, part: Part | None = None, folder: Path = FOLDER) -> list[Row]:
    """Rows of `id`, `messages`, `reply`, `check` and `passed` for one built-in judge."""
    chosen = SETS[kind]
    return [{"id": row["id"], **chosen.convert(row)} for row in read(chosen.file, part, folder)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kind", choices=SETS)
    parser.add_argument("--part", choices=["tune", "report"], default="report")
    parser.add_argument("--data", type=Path, default=FOLDER, help="The labelled files' folder")
    options = parser.parse_args()
    for row in labels(options.kind, options.part, options.data):
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
