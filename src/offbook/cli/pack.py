"""`offbook pack`."""

from dataclasses import replace
from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn
from offbook.cli.push import cargo
from offbook.cli.waiting import meter

_NOT_APPROVED = (
    "The card's approvals stay behind, since a pack is a cartridge and has other prompts. "
    "For `serve --require-approval`, run `offbook approve` on the pack."
)


@click.command(short_help="Make a folder that runs a character from a drive.")
@click.argument("character", metavar="DIR_OR_CARD", type=options.PATH)
@click.option(
    "--out", type=options.PATH, metavar="FOLDER", required=True, help="The folder to make."
)
@click.option("--model", metavar="SPEC", help="The model that it runs on, unless told another.")
@options.one_base_url
@click.option(
    "--offline", is_flag=True, help="Add every wheel, the embedding model and an hf: model."
)
@cargo
@click.option("--force", is_flag=True, help="Replace edits made in an earlier pack.")
@options.as_json
def pack(
    character: Path,
    out: Path,
    model: str | None,
    base_url: str | None,
    offline: bool,
    memories: bool,
    users: tuple[str, ...],
    sources: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Copy a cartridge to FOLDER, with Offbook's wheel and a run_agent.py that starts it.

    Packing over an earlier pack keeps its memories and its .env.
    """
    from offbook.approvals.files import approval_paths
    from offbook.cartridge.reading import Cartridge, read_character
    from offbook.cartridge.transport.console import Console
    from offbook.cartridge.transport.copying import Cargo
    from offbook.cartridge.transport.packing import Packing, pack_character
    from offbook.report.listings.shipping import packed_json, packed_text, warnings_of

    card = read_character(character)
    if not isinstance(card, Cartridge) and approval_paths(card.path):
        card = replace(card, warnings=(*card.warnings, _NOT_APPROVED))
    packing = Packing(
        cargo=Cargo(memories=memories, users=users, sources=sources),
        console=Console(model, base_url),
        offline=offline,
        force=force,
    )
    if offline:
        warn("Gathering the wheels and the models. This can take some minutes.")
    with meter().counting("Embedding", "records", shown=False) as progress:
        packed = pack_character(card, out, packing, progress)
    for notice in warnings_of(packed.copy):
        warn(f"Warning: {notice}")
    if as_json:
        print_json(packed_json(packed))
    else:
        say(packed_text(packed))
