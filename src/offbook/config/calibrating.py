"""From files of labels and options to how each judge agrees with them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from offbook.checks.building import is_judged
from offbook.checks.calibration import measuring
from offbook.checks.calibration.labels import default_labels
from offbook.checks.calibration.shelf import Shelf
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_judging
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.models.spending import Purse


def calibrate_files(
    files: Sequence[Path], options: Options, progress: Callable[[int, int], None], *, save: bool
) -> measuring.Findings:
    """With no file, the labels are those that `review` wrote."""
    config = read_config(options.get("config"))
    judging = resolve_judging(config, options, alone=True)
    labels = measuring.labels_in(files or [default_labels(config.path.parent)])
    judging.require_private_for(labels, allowed=options["send_logs"])
    shelf = Shelf(judging.calibrations)
    with ExitStack() as stack:
        store = None
        if any(is_judged(label.check) for label in labels):
            store = stack.enter_context(Store(Path(options.get("store") or DEFAULT_FOLDER)))
        purse = Purse(options.get("max_cost"))
        judges = judging.open(store, purse, keep=config.keep, retry_errors=options["retry_errors"])
        stack.enter_context(closing(judges))
        judges.on_progress = progress
        return measuring.calibrate(labels, judges, shelf if save else shelf.draft())
