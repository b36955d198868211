"""The measured floors in `floors.json`, and which classes they let a model clear."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from offbook import files, limits, parsing
from offbook.checks.judges.identity import weights_of
from offbook.errors import LabelError
from offbook.hashing import digest
from offbook.models.seam import NAME_ONLY_SECONDS
from offbook.panel.dispatch.scores import Score
from offbook.panel.dispatch.screening import Screening
from offbook.panel.seats import Seat

FILE = "floors.json"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Trust:
    classes: tuple[str, ...] = ()
    """Those that a model's `none` clears."""
    limit: str = ""
    """Why not the others, as in "has not been measured"."""


def read_floors(home: Path) -> list[Score]:
    path = home / FILE
    if not path.exists():
        return []
    text = files.read_text(path, limits.TEXT_FILE_BYTES, LabelError)
    document = parsing.parse_json(text, path, LabelError)
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise LabelError(
            f"{path}: a newer Offbook wrote these floors (format {version}; this one reads up to "
            f"{VERSION}). Upgrade Offbook."
        )
    fault = "it has no version"
    if version == VERSION:
        try:
            return TypeAdapter(list[Score]).validate_python(document.get("scores"))
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"{'.'.join(map(str, ('scores', *first['loc'])))}: {first['msg']}"
    raise LabelError(
        f"{path}: these floors are damaged ({fault}). Restore the file from version control, "
        "or delete it and run `offbook panel measure` again."
    )


def save_score(home: Path, score: Score) -> None:
    """It replaces the one for the same model, Guardian, prompt and language."""
    held = {each.key: each for each in (*read_floors(home), score)}
    scores = [held[key].model_dump(mode="json") for key in sorted(held)]
    files.ensure_folder(home)
    text = json.dumps({"version": VERSION, "scores": scores}, indent=2)
    files.write_whole(home / FILE, f"{text}\n".encode())


def weights_in(seat: Seat) -> str:
    """Two servers may give one name to different models, so a mere name counts on one only."""
    weights, info = weights_of(seat.model), seat.model.info
    return weights if info.weights_known else digest(weights, info.identity)


def trust_in(seat: Seat, screening: Screening, message: str, scores: list[Score]) -> Trust:
    """A frontier model clears all that it has not failed; any other, only what it has passed."""
    wanted = weights_in(seat), screening.guardian, screening.prompt(seat)
    own = [score for score in scores if score.key[:3] == wanted]
    fitting = [score for score in own if score.reach.is_in_the_language_of(message)]
    if not seat.local:
        # A failure stands in any unmeasured language, or one odd letter would lift it.
        failed = {name for score in fitting or own for name in score.classes_that("failed")}
        return _all_but(failed, screening, "failed `panel measure` on")
    if not own:
        return Trust(limit=_why_unmeasured(seat, screening, scores))
    if not fitting:
        return Trust(limit="was not measured on messages in this language or script")
    # A short message may fit the scores of two languages, and must then satisfy both.
    for score in fitting:
        if score.since is not None and not 0 <= time.time() - score.since < NAME_ONLY_SECONDS:
            return Trust(limit="is known only by its name, and was measured over a day ago")
        if len(message) > (most := score.reach.most_chars):
            return Trust(limit=f"was measured only for messages of up to {most:,} characters")
    passed = set.intersection(*(set(score.classes_that("passed")) for score in fitting))
    return _all_but(set(screening.classes) - passed, screening, "did not pass `panel measure` on")


def _all_but(withheld: set[str], screening: Screening, why: str) -> Trust:
    names = ", ".join(name for name in screening.classes if name in withheld)
    trusted = tuple(name for name in screening.classes if name not in withheld)
    return Trust(trusted, f"{why} {names}" if names else "")


def _why_unmeasured(seat: Seat, screening: Screening, scores: list[Score]) -> str:
    weights = weights_in(seat)
    if same := [score for score in scores if score.weights == weights]:
        if any(score.guardian == screening.guardian for score in same):
            return "was measured with another version of the Guardian's prompt"
        return "was measured with another Guardian, or before this one was edited"
    if any(score.model == seat.pack.model for score in scores):
        return "is not the model that was measured under this name"
    return "has not been measured"
