"""`offbook pull`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn
from offbook.cli.push import server


@click.command(short_help="Fetch a cartridge from a folder, a bucket or a registry.")
@click.argument("source")
@click.argument("folder", metavar="[DIR]", type=options.PATH, required=False)
@click.option(
    "--version", metavar="TAG_OR_DIGEST", help="The same as SOURCE:TAG.  [default: latest]"
)
@click.option("--list", "listing", is_flag=True, help="List the versions, and fetch none.")
@click.option("--force", is_flag=True, help="Replace local edits. Memories and .env still stay.")
@server
@options.as_json
def pull(
    source: str,
    folder: Path | None,
    version: str | None,
    listing: bool,
    force: bool,
    endpoint_url: str | None,
    insecure: bool,
    as_json: bool,
) -> None:
    """Fetch and verify a version, and make DIR that cartridge.

    SOURCE is a folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY, and may end in :TAG or
    @sha256:DIGEST. Memories, .env and your own files in DIR stay.
    """
    from offbook.cartridge.transport.address import read_address
    from offbook.cartridge.transport.pulling import list_versions, pull_cartridge
    from offbook.report.listings import shipping

    if listing == (folder is not None):
        raise click.UsageError("Give either DIR, the folder for the cartridge, or --list.")
    address = read_address(source, version, endpoint_url=endpoint_url, insecure=insecure)
    if folder is None:
        versions = list_versions(address)
        fields, text = shipping.versions_json(address, versions), shipping.versions_text(versions)
    else:
        pulled = pull_cartridge(address, folder, force=force)
        for warning in pulled.cartridge.warnings:
            warn(f"Warning: {warning}")
        fields, text = shipping.pulled_json(pulled), shipping.pulled_text(pulled)
    if as_json:
        print_json(fields)
    else:
        say(text)
