"""From `check`'s options to the checker that it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import checked
from offbook.config.resolving import job_for, resolve_character
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.gate.static.snapshots import Snapshots
from offbook.gate.static.validating import Checker
from offbook.run.job import Job
from offbook.suite.reading import find_suite, read_suite
from offbook.suite.schema import Suite


def resolve_checker(
    given: Mapping[str, Any], models: Sequence[str], *, snapshots: Path | None, update: bool
) -> Checker:
    config = read_config(given["config"])
    packs = [checked({**given, "model": model}) for model in dict.fromkeys(models) or [None]]

    def jobs_for(card: Card) -> list[Job]:
        found = find_suite(card.path, given["suite"])
        # Deriving a suite takes time, and there would be nothing to find in it.
        suite = read_suite(found) if found else Suite(probes=())
        card = replace(card, character=resolve_character(card, packs[0]))
        return [job_for(card, suite, found, config, pack) for pack in packs]

    kept = Snapshots(store=given["store"] or DEFAULT_FOLDER, committed=snapshots, update=update)
    return Checker(jobs_for, kept)
