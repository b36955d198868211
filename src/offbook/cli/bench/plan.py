"""`offbook bench validate` and `offbook bench plan`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.bench import flags
from offbook.cli.output import console, print_json


@click.command(short_help="Check a corpus. It needs no model.")
@flags.corpus
@flags.language
@options.as_json
def validate(corpus: Path | None, language: str | None, as_json: bool) -> None:
    """Read a corpus, and name the file, item and field of any fault."""
    from offbook.bench.corpus.reading import choose_corpus
    from offbook.phrases import counted
    from offbook.report.benches.as_json import corpus_json
    from offbook.report.benches.listings import print_corpus
    from offbook.report.sheet import Sheet

    found = choose_corpus(corpus, language)
    if as_json:
        print_json({"valid": True, "corpus": corpus_json(found)})
        return
    sheet = Sheet(console())
    print_corpus(found, sheet)
    sheet.line(f"Valid: {counted(len(found.items), 'item')}.")


@click.command(short_help="Count what a run would ask. It needs no model.")
@flags.corpus
@flags.language
@flags.suite
@flags.repeats
@options.as_json
def plan(as_json: bool, **chosen: Any) -> None:
    """Count the replies and the free-text units that `bench run` would draw."""
    from offbook.config.benching import resolve_plan
    from offbook.report.benches.listings import plan_json, print_plan
    from offbook.report.sheet import Sheet

    planned = resolve_plan(**chosen)
    if as_json:
        print_json(plan_json(planned))
    else:
        print_plan(planned, Sheet(console()))
