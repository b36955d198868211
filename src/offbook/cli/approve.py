"""`offbook approve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.gating import compare, exit_by_verdict, resolve, show_gate, write_reports
from offbook.cli.output import print_json, say, warn
from offbook.errors import ConfigError

if TYPE_CHECKING:
    from offbook.gate.sharding import Shard


def _reason(_context: click.Context, _flag: click.Parameter, typed: str | None) -> str | None:
    if typed is not None and not typed.strip():
        raise click.BadParameter("give a reason, which is kept with the approval")
    return typed


def _no_app(_context: click.Context, _flag: click.Parameter, typed: str | None) -> None:
    if typed is not None:
        raise ConfigError(
            "An app cannot be approved: an approval names a model and a prompt, and an app keeps "
            "both to itself. Gate it instead, with `offbook gate --adapter SPEC --profile release`."
        )


@click.command(short_help="Gate a card for release, and record the pass beside it.")
@options.cards
@options.gate("release")
@click.option(
    "--override",
    metavar="REASON",
    callback=_reason,
    help="Approve even without a pass. The reason is kept.",
)
@click.option("--adapter", "--against-adapter", hidden=True, expose_value=False, callback=_no_app)
@options.shard
@options.gate_reports
@options.as_json
def approve(
    cards: tuple[Path, ...],
    models: tuple[str, ...],
    against: str | None,
    override: str | None,
    shard: "Shard | None",
    as_json: bool,
    html: Path | None,
    junit: Path | None,
    markdown: Path | None,
    **given: Any,
) -> None:
    """Gate each CARD against its last approval, and approve those that pass.

    An approval is for one model pack, app profile and gate profile. A first one has no baseline,
    so it rests on the suite's floors and on the rates that it shows. Cells near a threshold, and
    cards marked high-risk, wait for `offbook review`.
    """
    from offbook.gate.comparing import require_answers
    from offbook.gate.releasing import approve_passes, require_full_grounds
    from offbook.report.gates.as_json import gate_json
    from offbook.report.listings.releases import obstacles, release_json, release_text

    entries, profile = resolve(cards, models, against, given, approving=True)
    if not override:
        require_full_grounds(entries)
    comparison = compare(entries, profile, shard)
    if not as_json:
        show_gate(comparison, as_json=False)
    write_reports(comparison, html=html, junit=junit, markdown=markdown)
    require_answers(comparison)
    releases = approve_passes(shard.own(entries) if shard else entries, comparison, override)
    if as_json:
        print_json(gate_json(comparison) | {"approvals": list(map(release_json, releases))})
        for release in releases:
            for obstacle in obstacles(release):
                warn(f"{release.card.card}: {obstacle}")
    else:
        say("".join(f"\n{release_text(release)}\n" for release in releases).rstrip())
    if refused := {release.verdict for release in releases if not release.approval}:
        if any(release.card.candidate and not release.approval for release in releases):
            warn('\nTo approve it all the same, add --override "REASON".')
        exit_by_verdict("fail" if "fail" in refused else "undecided")
