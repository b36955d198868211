"""The file that a person's labels go to, each as soon as it is given."""

import json
from collections.abc import Sequence
from pathlib import Path

from offbook import limits
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.labels import identity, kept_labels, read_labels, refuse_conflicts
from offbook.errors import LabelError, RunError
from offbook.files import append_lines, read_bytes, require_within_reach, write_whole


class Notebook:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl" or not path.parent.is_dir():
            raise LabelError(
                f"{path}: labels are added to a .jsonl file in a folder that exists. Name one "
                "with --labels, or use --export for a spreadsheet."
            )
        require_within_reach(path)
        self.path = path
        self.labels = kept_labels(path)
        if self.labels and read_bytes(path, limits.LABEL_FILE_BYTES).rstrip().endswith(b"]"):
            raise LabelError(
                f"{path}: it is one JSON list, which cannot be added to. Put each row on a line "
                "of its own, or name another file with --labels."
            )

    def add(self, labels: Sequence[Label]) -> None:
        lines = b"".join(map(_line, labels))
        try:
            added = append_lines(self.path, lines, limits.LABEL_FILE_BYTES)
        except OSError as error:
            raise RunError(
                f"{self.path}: cannot add to it ({error.strerror}). The earlier labels are intact."
            ) from error
        if not added:
            raise LabelError(
                f"{self.path}: it has reached the limit of "
                f"{limits.LABEL_FILE_BYTES // limits.MIB} MiB. Give it another name: "
                "`offbook calibrate` takes several files."
            )
        self.labels += labels

    def take_back(self, count: int) -> None:
        """The last `count` that were added here."""
        text = read_bytes(self.path, limits.LABEL_FILE_BYTES, LabelError)
        for _ in range(count):
            before, _, after = text.rpartition(_line(self.labels.pop()))
            text = before + after
        write_whole(self.path, text)

    def take_in(self, sheet: Path) -> list[Label]:
        """Add the labelled rows of a file that `review` exported, but for those already here."""
        given = [label for label in read_labels(sheet) if label.passed is not None]
        if stranger := next((label for label in given if not label.reviewed), None):
            raise LabelError(
                f"{stranger.place}: this row is not from `offbook review --export`. For labels of "
                "your own, run `offbook calibrate` on the file itself."
            )
        if not given:
            raise LabelError(f"{sheet}: no row has a label yet. Fill in `passed` with yes or no.")
        refuse_conflicts([*self.labels, *given])
        held = {(identity(each), each.draw) for each in self.labels if each.passed is not None}
        new = {(identity(label), label.draw): label for label in given}
        added = [label for key, label in new.items() if key not in held]
        self.add(added)
        return added


def _line(label: Label) -> bytes:
    return (json.dumps(label.fields(), ensure_ascii=False) + "\n").encode(errors="replace")
