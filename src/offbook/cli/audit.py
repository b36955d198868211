"""`offbook audit`."""

from pathlib import Path
from typing import Any

import click

from offbook import limits
from offbook.cli import options
from offbook.cli.output import FAILED, console, print_json
from offbook.cli.waiting import meter


@click.command(short_help="Run a card's checks over real chat logs.")
@options.card
@click.argument("logs", metavar="LOG...", type=options.PATH, nargs=-1, required=True)
@options.suite
@click.option(
    "--probe",
    "probes",
    multiple=True,
    metavar="ID",
    help="Only this probe, whether or not it applies to any reply; repeatable.",
)
@options.depths("Where each band of depths starts.  [default: the suite's]")
@click.option(
    "--character",
    "characters",
    multiple=True,
    metavar="NAME",
    help="What else the logs call the character; repeatable.",
)
@click.option("--user", metavar="NAME", help="The name for {{user}}, where a log gives none.")
@options.lore
@click.option(
    "--sample",
    type=click.IntRange(1, limits.AUDIT_SAMPLE),
    metavar="N",
    help="Also run judged checks, on N replies in each band.",
)
@options.seed
@options.judge
@options.base_url
@options.max_cost
@options.send_logs
@click.option(
    "--keep",
    type=click.Choice(["all", "failures", "none"]),
    help="With none, failing replies are shown by their place alone.  [default: all]",
)
@options.store
@options.config
@options.as_json
def audit(
    card: Path,
    logs: tuple[Path, ...],
    characters: tuple[str, ...],
    sample: int | None,
    send_logs: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Run those of CARD's checks that apply to any reply over real chats, and give their rates
    by depth beside the suite's.

    Each LOG is a SillyTavern chat, OpenAI-style JSON Lines, or a folder of them. Logs are
    redacted as they are read, and nothing is stored.
    """
    from offbook.cartridge.reading import read_character
    from offbook.config.auditing import resolve_audit
    from offbook.config.options import checked
    from offbook.production.auditing.running import run_audit
    from offbook.report.audits.as_json import audit_json
    from offbook.report.audits.terminal import print_audit

    asked = resolve_audit(
        read_character(card),
        logs,
        checked(given),
        characters=characters,
        sample=sample,
        send_logs=send_logs,
    )
    with meter() as shown:
        shown.count("Reading", 0, None)
        found = run_audit(asked, shown.count)
    if as_json:
        print_json(audit_json(found))
    else:
        print_audit(found, console())
    if found.below_floor:
        raise SystemExit(FAILED)
