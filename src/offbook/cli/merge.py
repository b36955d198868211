"""`offbook merge`."""

from pathlib import Path
from typing import Any

import click

from offbook import limits
from offbook.cli import options
from offbook.cli.gating import exit_by_verdict, show_gate, write_reports
from offbook.cli.output import print_json, say


@click.command(short_help="Merge evidence folders, and give the verdict of a sharded gate.")
@click.argument("sources", metavar="STORE...", type=options.PATH, nargs=-1, required=True)
@options.store
@options.keep
@options.config
@click.option(
    "--shards",
    type=click.IntRange(1, limits.SHARDS),
    metavar="N",
    help="Insist on the verdict of a gate in this many shards.",
)
@options.gate_reports
@options.as_json
def merge(
    sources: tuple[Path, ...],
    store: Path | None,
    shards: int | None,
    html: Path | None,
    junit: Path | None,
    markdown: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Add the evidence in each STORE to --store. No STORE is changed.

    If they end with the shards of a gate, it reports the whole gate and exits as `gate` would:
    never with 0 if a shard is missing, or ran on another commit or with other settings.
    """
    from offbook.config.merging import merge_evidence
    from offbook.config.options import checked
    from offbook.evidence.store import DEFAULT_FOLDER
    from offbook.gate.comparing import require_answers
    from offbook.gate.joining import join_shards, shards_in
    from offbook.report.gates.as_json import gate_json
    from offbook.report.listings.merging import merging_json, merging_text

    folder = store or DEFAULT_FOLDER
    merged = merge_evidence(sources, folder, checked(given))
    if not as_json:
        say(merging_text(merged, folder))
    if not (shards := shards or shards_in(each.latest_gate for each in merged)):
        if html or junit or markdown:
            raise click.UsageError(
                "The evidence is merged, but it ends with no sharded gate, so there is no report "
                "to write. Use `offbook report`."
            )
        if as_json:
            print_json(merging_json(merged))
        return
    comparison = join_shards(folder, shards)
    if as_json:
        print_json(gate_json(comparison) | merging_json(merged))
    else:
        say("")
        show_gate(comparison, as_json=False)
    write_reports(comparison, html=html, junit=junit, markdown=markdown)
    require_answers(comparison)
    exit_by_verdict(comparison.verdict)
