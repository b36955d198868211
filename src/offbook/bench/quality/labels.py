"""A run's replies as rows to label. The judge reads these very rows, so labels calibrate it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from offbook.bench.corpus.schema import Dimension
from offbook.bench.pairing import require_text
from offbook.bench.quality.results import NOT_WHOLE
from offbook.bench.quality.wordings import rubric_for, with_notes
from offbook.bench.results import BenchRun, Unit
from offbook.checks.calibration.label import Label
from offbook.errors import InputError
from offbook.files import write_whole
from offbook.models.seam import Message


class Question(NamedTuple):
    """One turn of a unit, in one dimension."""

    unit: str
    dimension: Dimension
    reply_id: int | None
    label: Label


def absence(unit: Unit) -> str | None:
    """Why no rubric can be applied to it."""
    if not unit.is_whole:
        return NOT_WHOLE
    if not all(played.reply and played.reply.text.strip() for played in unit.turns):
        return "a reply is empty"
    return None


def questions_of(run: BenchRun) -> list[Question]:
    """Raises InputError if the run cannot be judged, which needs no judge to tell."""
    require_text(run)
    if not any(turn.judge for unit in run.free_text for turn in unit.item.turns):
        raise InputError(
            f"No item of run {run.name} names a dimension, so there is nothing to judge. Give "
            "some a `judge` list in the corpus."
        )
    return [each for unit in run.free_text if not absence(unit) for each in _questions(run, unit)]


def write_labels(run: BenchRun, path: Path) -> int:
    """With `passed` left for a person to fill in. Gives the number of rows."""
    if path.exists():
        raise InputError(f"{path} exists, and may hold labels. Give another name.")
    rows = [json.dumps(each.label.fields(), ensure_ascii=False) for each in questions_of(run)]
    write_whole(path, "".join(f"{row}\n" for row in rows).encode(errors="replace"))
    return len(rows)


def _questions(run: BenchRun, unit: Unit) -> Iterator[Question]:
    language = run.corpus.language
    said: list[Message] = []
    for played in unit.turns:
        assert played.reply
        said.append(Message("user", played.turn.ask))
        for dimension in dict.fromkeys(played.turn.judge):
            label = Label(
                id=f"{run.name}/{unit.key}/{played.number}/{dimension}",
                messages=tuple(said),
                reply=played.reply.text,
                check={"rubric": rubric_for(dimension, language)},
                passed=None,
                language=language,
                card=with_notes(unit.role.card, played.turn.notes, language),
                name=unit.role.name,
                group=f"{run.name}/{unit.key}",
            )
            yield Question(unit.key, dimension, played.reply_id, label)
        said.append(Message("assistant", played.reply.text))
