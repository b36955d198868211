"""`offbook push`, and the flags that `pull` and `pack` share with it."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn
from offbook.cli.waiting import meter

cargo = options.together(
    click.option("--memories", is_flag=True, help="Include every user's memories."),
    click.option(
        "--memories-of",
        "users",
        multiple=True,
        metavar="USER",
        help="Include only this user's memories; repeatable.",
    ),
    click.option("--sources", is_flag=True, help="Include the copied sources, raw_data/."),
)
server = options.together(
    click.option(
        "--endpoint-url", metavar="URL", help="An S3 server.  [default: AWS_ENDPOINT_URL, or AWS]"
    ),
    click.option("--insecure", is_flag=True, help="Allow plain HTTP beyond loopback."),
)


@click.command(short_help="Publish a cartridge to a folder, a bucket or a registry.")
@click.argument("cartridge", metavar="DIR", type=options.PATH)
@click.argument("target")
@click.option(
    "--version", metavar="TAG", help="The same as TARGET:TAG.  [default: a hash of its files]"
)
@cargo
@click.option("--force", is_flag=True, help="Replace the version if it is published already.")
@server
@options.as_json
def push(
    cartridge: Path,
    target: str,
    version: str | None,
    memories: bool,
    users: tuple[str, ...],
    sources: bool,
    force: bool,
    endpoint_url: str | None,
    insecure: bool,
    as_json: bool,
) -> None:
    """Publish the cartridge DIR as a version, which becomes `latest`.

    TARGET is a folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY. A .env file never goes.
    """
    from offbook.cartridge.reading import Cartridge, read_character
    from offbook.cartridge.transport.address import read_address
    from offbook.cartridge.transport.copying import Cargo
    from offbook.cartridge.transport.pushing import push_cartridge
    from offbook.errors import InputError
    from offbook.report.listings.shipping import pushed_json, pushed_text, warnings_of

    if cartridge.parts[:1] in (("s3:",), ("oci:",)):
        raise InputError("The cartridge comes first: offbook push DIR TARGET.")
    address = read_address(target, version, endpoint_url=endpoint_url, insecure=insecure)
    read = read_character(cartridge)
    if not isinstance(read, Cartridge):
        raise InputError(
            f"{cartridge}: this is a card. Make it a cartridge with `offbook convert`."
        )
    going = Cargo(memories=memories, users=users, sources=sources)
    with meter().counting("Embedding", "records", shown=False) as progress:
        pushed = push_cartridge(read, address, going, force=force, progress=progress)
    for notice in warnings_of(pushed.copy):
        warn(f"Warning: {notice}")
    if as_json:
        print_json(pushed_json(pushed))
    else:
        say(pushed_text(pushed))
