"""`offbook review`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from offbook import limits
from offbook.cli import options
from offbook.cli.keys import answers_typed
from offbook.cli.output import INTERRUPTED, console, print_json, say

if TYPE_CHECKING:
    from offbook.authoring.reviewing.sitting import Answer, Sitting
    from offbook.checks.calibration.label import Label
    from offbook.report.sheet import Sheet


@click.command(short_help="Label a sample of stored replies, to measure judges and clear a queue.")
@options.run
@click.option(
    "--count",
    type=click.IntRange(0, limits.REVIEWED),
    default=30,
    metavar="N",
    help="Replies to draw, besides any that an approval waits for.  [default: 30]",
)
@click.option("--probe", "probes", multiple=True, metavar="ID", help="Only this; repeatable.")
@click.option("--seed", type=int, default=0, metavar="N", help="The sample's seed.  [default: 0]")
@click.option(
    "--labels",
    type=options.PATH,
    metavar="FILE",
    help="Where labels are saved.  [default: offbook.labels.jsonl]",
)
@click.option(
    "--export", type=options.PATH, metavar="FILE.csv", help="Write the sample for a spreadsheet."
)
@click.option(
    "--import",
    "filled",
    type=options.PATH,
    metavar="FILE.csv",
    help="Add the labels of a filled-in sample.",
)
@options.store
@options.config
@options.as_json
def review(
    run: str | None,
    *,
    count: int,
    probes: tuple[str, ...],
    seed: int,
    labels: Path | None,
    export: Path | None,
    filled: Path | None,
    store: Path | None,
    config: Path | None,
    as_json: bool,
) -> None:
    """Label replies of a stored test or gate, one key each, with the judge's answer hidden.

    The default is the latest. Replies that an approval waits for come first.
    """
    from offbook.authoring.reviewing.exporting import export_sheet
    from offbook.authoring.reviewing.notebook import Notebook
    from offbook.authoring.reviewing.pools import take_stock
    from offbook.authoring.reviewing.sitting import sitting_on
    from offbook.checks.calibration.labels import LABELS_FILE
    from offbook.config.file import read_config
    from offbook.report.listings import reviews
    from offbook.report.sheet import Sheet

    def report(fields: dict[str, object], lines: Iterable[str]) -> None:
        print_json(fields) if as_json else say("\n".join(lines))

    if filled and (export or run):
        raise click.UsageError("--import reads a filled sheet, and takes no run and no --export.")
    project = read_config(config).path.parent
    notebook = Notebook(labels or project / LABELS_FILE)
    if filled:
        rows = notebook.take_in(filled)
        file = notebook.path
        return report(reviews.review_json(None, rows, file, None), reviews.import_text(rows, file))
    stock = take_stock(store, run, probes, project, notebook.path)
    sitting, sample = sitting_on(stock, notebook, count=count, seed=seed)
    sheet = Sheet(console(stderr=True))
    reviews.print_opening(stock, sample, 0 if export else sitting.total, sheet)
    if export:
        rows = export_sheet(map(sitting.as_known, sitting.questions), export)
        fields = reviews.review_json(stock, rows, export, len(stock.queue))
        return report(fields, reviews.export_text(stock, rows, export))
    try:
        _hold(sitting, sheet)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    finally:
        sheet.gap()
        waiting = reviews.still_queued(stock, sitting.answers)
        report(
            reviews.review_json(stock, sitting.answers, notebook.path, waiting),
            reviews.sitting_text(stock, sitting.answers, sitting.total, notebook.path),
        )


def _hold(sitting: "Sitting", sheet: "Sheet") -> None:
    from offbook.report.listings.reviews import print_question

    typed = answers_typed(("yes", "no", "skip", "back", "more", "quit"))

    def ask(question: "Label", number: int, total: int) -> "Answer":
        print_question(question, number, total, sheet, whole=False)
        while (answer := next(typed, "quit")) == "more":
            print_question(question, number, total, sheet, whole=True)
        sheet.line(answer, lead="> ")
        return cast("Answer", answer)

    sitting.run(ask)
