"""`offbook search`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say
from offbook.cli.waiting import meter

_LAYERS = ("persona", "concept", "skill", "example", "memory")


@click.command(short_help="Search a cartridge's records, or one user's memories.")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.argument("query")
@click.option(
    "--layer",
    type=click.Choice(_LAYERS, case_sensitive=False),
    metavar="TYPE",
    help=f"Only this layer: {', '.join(_LAYERS)}.  [default: all but memory]",
)
@click.option("--language", metavar="NAME", help="Only records in this language, such as python.")
@click.option("--library", metavar="NAME", help="Only records from this library.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=5,
    metavar="N",
    help="The most hits to show.  [default: 5]",
)
@click.option(
    "--mode",
    type=click.Choice(["hybrid", "dense", "sparse"]),
    default="hybrid",
    help="By meaning (dense), by words (sparse), or both.  [default: hybrid]",
)
@click.option("--user", metavar="NAME", help="Whose memories to search.  [default: User]")
@options.as_json
def search(
    folder: Path,
    query: str,
    layer: str | None,
    language: str | None,
    library: str | None,
    limit: int,
    mode: str,
    user: str | None,
    as_json: bool,
) -> None:
    """Show the records of the cartridge in DIR that best answer QUERY."""
    from typing import cast

    from offbook.cartridge import manifest
    from offbook.cartridge.index import Mode, open_index
    from offbook.cartridge.reading import read_cartridge
    from offbook.report.listings import hits

    if not query.strip():
        raise click.UsageError("QUERY is empty. Say what to look for.")
    if layer == "memory" and (language or library or mode != "hybrid"):
        raise click.UsageError("--language, --library and --mode do not apply to memories.")
    if layer != "memory" and user is not None:
        raise click.UsageError("--user says whose memories to search. Add --layer memory.")
    cartridge = read_cartridge(folder.parent if folder.name == manifest.FILE else folder)
    if layer == "memory":
        from offbook.cartridge.memory import Memories
        from offbook.prompt.setting import DEFAULT_USER

        whose = DEFAULT_USER if user is None else user
        found = hits.of_memories(Memories(cartridge, whose).search(query, limit=limit))
        nothing = f"No memory of {whose} bears on that."
    else:
        with (
            meter().counting("Embedding", "records") as progress,
            open_index(cartridge, progress) as index,
        ):
            only = {"layer": layer, "language": language, "library": library}
            found = hits.of_records(index.search(query, **only, limit=limit, mode=cast(Mode, mode)))
        nothing = hits.why_none(cartridge.searchable(), layer, language, library)
    if as_json:
        print_json({"hits": found})
    else:
        say(hits.hits_text(found) or nothing)
