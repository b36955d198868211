"""`offbook bench judge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.bench import flags
from offbook.cli.output import console, print_json
from offbook.cli.waiting import if_stopped, meter

if TYPE_CHECKING:
    from offbook.bench.results import BenchRun
    from offbook.report.sections import Section


@click.command(short_help="Score a run's free text by rubric, or judge two runs A against B.")
@flags.run
@click.argument("other", required=False)
@click.option("--judge", metavar="SPEC", help="The model or pack that judges.")
@click.option(
    "--labels",
    type=options.PATH,
    metavar="ROWS",
    help="Judge nothing, but write RUN's replies as rows to label for `offbook calibrate`.",
)
@click.option("--retry-errors", is_flag=True, help="Ask again where the judge gave no answer.")
@options.max_cost
@options.store
@options.pack
@options.as_json
def judge(
    run: str | None, other: str | None, labels: Path | None, as_json: bool, **given: Any
) -> None:
    """Score RUN's stored replies in each dimension; or, with OTHER, compare them in both orders.

    Each judgement is stored as it arrives, so the same command continues one that was stopped.
    """
    from offbook.bench.loading import load_run, open_evidence
    from offbook.bench.quality.labels import write_labels
    from offbook.bench.voting.agreement import standing
    from offbook.config.benching import resolve_sitting
    from offbook.config.file import read_config
    from offbook.config.options import checked
    from offbook.models.spending import Purse
    from offbook.report.benches import quality

    if labels and (other is not None or given["judge"]):
        raise click.UsageError("--labels takes one run, and no --judge.")
    chosen = checked(given)
    config = read_config(chosen.get("config"))
    sitting = resolve_sitting(config, chosen, Purse(chosen.get("max_cost")), of_a_run=False)
    with open_evidence(chosen.get("store")) as store:
        runs = [load_run(store, run), *([] if other is None else [load_run(store, other)])]
        if labels:
            rows = write_labels(runs[0], labels)
            written = {"labels": {"file": str(labels), "rows": rows}}
            _present(runs, written, quality.labels_section(labels, rows), as_json=as_json)
            return
        with (
            if_stopped(
                "Stopped. The judgements so far are stored, and the same command continues."
            ),
            meter().counting("Judging", "prompts") as progress,
        ):
            if other is None:
                scores = sitting.score(store, runs[0], progress)
                fields = {"rubric": quality.scores_json(scores)}
                section = quality.scores_section(scores)
            else:
                ab = sitting.compare(store, runs[0], runs[1], progress)
                trusted = standing(store, ab)
                fields = {"ab": quality.ab_json(ab, trusted)}
                section = quality.ab_section(ab, trusted)
    _present(runs, fields, section, as_json=as_json)


def _present(
    runs: list["BenchRun"], fields: dict[str, Any], section: "Section", *, as_json: bool
) -> None:
    from offbook.report.benches.as_json import heading_json, shareable
    from offbook.report.benches.heading import SCRIPTED, about
    from offbook.report.sections import print_sections
    from offbook.report.sheet import Sheet

    scripted = any(run.conditions.scripted for run in runs)
    if as_json:
        for run in runs:
            fields = {
                name: v if name == "labels" else shareable(run, v) for name, v in fields.items()
            }
        print_json({"runs": [heading_json(run) for run in runs], "scripted": scripted} | fields)
        return
    sheet = Sheet(console())
    if scripted:
        sheet.line((SCRIPTED, "bold yellow"))
    for run in runs:
        sheet.line((about(run), "dim"))
    print_sections([section], sheet)
