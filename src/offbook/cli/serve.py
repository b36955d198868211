"""`offbook serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, say
from offbook.cli.waiting import wait_for_ctrl_c


@click.command(short_help="Serve a card or a cartridge as an OpenAI-compatible model.")
@options.character
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8400,
    metavar="N",
    help="The port; 0 takes any that is free.  [default: 8400]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="The address to listen on; any but loopback needs a token.  [default: 127.0.0.1]",
)
@click.option(
    "--token",
    envvar="OFFBOOK_SERVE_TOKEN",
    default="",
    metavar="SECRET",
    help="The API key that clients must give. Better put in OFFBOOK_SERVE_TOKEN.",
)
@click.option(
    "--require-approval",
    "needs_approval",
    is_flag=True,
    help="Refuse a character that is not approved as it would be served.",
)
@click.option("--show-retrieved", is_flag=True, help="Show what each request retrieves.")
@options.model
@options.app
@options.user
@click.option("--greeting", type=int, metavar="N", help="0 is the main one, 1 the next.")
@options.lore
@click.option("--seed", type=int, metavar="N", help="The seed for requests that give none.")
@click.option(
    "--default-user", metavar="ID", help="Whose memories a request uses if it names no user."
)
@click.option(
    "--memory", type=options.PATH, metavar="DIR", help="Keep memories here, not in the cartridge."
)
@click.option("--no-memory", is_flag=True, help="Neither recall nor remember.")
@click.option("--store", metavar="DIR", expose_value=False, help="Not used: no chat is stored.")
@options.max_cost
@options.as_json
def serve(
    character: Path,
    port: int,
    host: str,
    token: str,
    needs_approval: bool,
    show_retrieved: bool,
    default_user: str | None,
    memory: Path | None,
    no_memory: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Answer OpenAI's chat protocol as CHARACTER, with the prompts that `offbook test` measures.

    It runs until Ctrl-C. A request's `user` field says whose memories a cartridge uses.
    """
    from offbook.cartridge.reading import read_character
    from offbook.config.living import resolve_live
    from offbook.config.options import checked
    from offbook.config.serving import require_approval
    from offbook.report.chatting.screen import Screen
    from offbook.report.listings.serving import serving_json, serving_notes, serving_text
    from offbook.runtime.live import open_live
    from offbook.serve.access import Access
    from offbook.serve.answering import Manner
    from offbook.serve.chat import serving

    access = Access(host=host, port=port, token=token.strip())
    card = read_character(character)
    settings = resolve_live(card, checked(given), memory=memory, no_memory=no_memory)
    approval = None
    if needs_approval:
        approval = require_approval(settings.card, settings.pack, settings.app)
    with (
        access.bind() as bound,
        Screen(console(stderr=True)) as screen,
        open_live(settings, screen) as live,
    ):
        manner = Manner(
            fixed_sampler=needs_approval,
            default_user=(default_user or "").strip() or None,
            show_retrieved=screen.verbatim if show_retrieved else None,
        )
        screen.rest()
        with serving(live, bound, access, manner) as url, suppress(KeyboardInterrupt):
            if as_json:
                print_json(serving_json(live, url, approval))
            else:
                say(serving_text(live, url))
            screen.notice(serving_notes(live, approval, manner.default_user, bool(access.token)))
            wait_for_ctrl_c()
