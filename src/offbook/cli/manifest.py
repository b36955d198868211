"""`offbook manifest`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import warn


@click.command(short_help="Export the provider manifest, which apps load cards from.")
@options.cards_or_folders
@click.option("--out", type=options.PATH, metavar="FILE", help="Write the manifest to this file.")
@click.option("--provider", metavar="NAME", help="Who offers the cards.")
@options.config
@options.as_json
def manifest(
    cards: tuple[Path, ...],
    out: Path | None,
    provider: str | None,
    config: Path | None,
    as_json: bool,
) -> None:
    """List cards with their hashes, current approvals, content rating and ownership, as JSON.

    The default is every card under the working folder that has approvals. Paths are from the
    folder of --out, or else from the working folder.
    """
    from offbook.approvals.finding import find_cards
    from offbook.approvals.manifest import manifest_text, write_manifest
    from offbook.config.file import read_config
    from offbook.gate.listing import manifest_of
    from offbook.gate.status import card_status
    from offbook.report.listings.manifests import manifest_summary

    settings = read_config(config)
    statuses = [card_status(card, settings) for card in find_cards(cards)]
    listed = manifest_of(statuses, out.parent if out else Path(), provider)
    if out:
        write_manifest(listed, out)
        warn(manifest_summary(listed, out))
    if as_json or not out:
        click.echo(manifest_text(listed), nl=False)
