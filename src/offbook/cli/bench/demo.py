"""`offbook bench demo`."""

import shlex
from pathlib import Path
from typing import Literal

import click

from offbook.cli import options
from offbook.cli.bench import flags
from offbook.cli.bench.showing import present
from offbook.cli.output import warn


@click.command(short_help="See the workflow on scripted models. It needs no model.")
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    default="offbook-bench-demo",
    show_default=True,
    help="Where its pages and evidence go.",
)
@flags.language
@flags.suite
@options.as_json
def demo(out: Path, language: str | None, suite: Literal["all", "smoke"], as_json: bool) -> None:
    """Run, judge and compare two scripted models, and write their pages and a blind review."""
    from offbook.bench.demo import play_demo
    from offbook.config.benching import resolve_plan
    from offbook.evidence.store import DEFAULT_FOLDER
    from offbook.report.benches.comparisons import comparison_json, comparison_report
    from offbook.report.benches.demo import write_demo_pages

    found = play_demo(resolve_plan(None, language, suite, 1), out / DEFAULT_FOLDER)
    pages = write_demo_pages(found, out)
    fields = comparison_json(found) | {"pages": list(map(str, pages))}
    present(comparison_report(found), fields if as_json else None, None)
    warn(
        f"\nPages to open in a browser: {', '.join(map(str, pages))}\n"
        f"To try the other commands on these runs: cd {shlex.quote(str(out))}\n"
        "For a real model: offbook bench run --suite smoke --model SPEC"
    )
