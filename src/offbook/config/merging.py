"""From `merge`'s options to merged evidence that holds no more than the privacy setting allows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.evidence.database import Database
from offbook.evidence.merging import Merged, merge_stores
from offbook.evidence.pruning import erase_conversations
from offbook.panel.records import record_of_failures
from offbook.run.securing import secure_grades


def merge_evidence(sources: Sequence[Path], folder: Path, options: Options) -> list[Merged]:
    keep = options.get("keep") or read_config(options.get("config")).keep

    def erase(copy: Database) -> None:
        if keep != "all":
            only_failures = partial(record_of_failures, folder=copy.path.parent)
            erase_conversations(copy, keep, secure_grades, only_failures)

    return merge_stores(sources, folder, erase)
