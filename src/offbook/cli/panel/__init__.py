"""`offbook panel`."""

import difflib
import os

import click

from offbook.cli.groups import InOrder
from offbook.cli.panel import adopt, ask, cast, measure, report, run, skill


class _RunByDefault(InOrder):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            self._refuse_a_slip(ctx, args[0])
            args = ["run", *args]
        return super().parse_args(ctx, args)

    def _refuse_a_slip(self, ctx: click.Context, word: str) -> None:
        close = difflib.get_close_matches(word, self.commands, n=1)
        if close and word.isalpha() and not os.path.lexists(word):
            ctx.fail(f"No such command or file '{word}'. Did you mean '{close[0]}'?")


panel = _RunByDefault(
    "panel",
    short_help="Have reviewer personas look for what the probes miss.",
    help="Isolated reviewer personas read a character, talk to it, and report its faults."
    "\n\n`offbook panel TARGET --floor-local SPEC --heavy-local SPEC --frontier SPEC` is short "
    "for `offbook panel run`, whose help has the other options.",
    commands=[
        run.run,
        run.plan,
        report.report,
        adopt.adopt,
        ask.ask,
        measure.measure,
        cast.cast,
        cast.graduate,
        skill.skill,
    ],
)
