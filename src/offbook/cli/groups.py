"""Groups whose help lists their commands in the order given."""

import difflib
import os
from collections.abc import Mapping, Sequence
from typing import Any

import click

# What people type out of habit. By spelling alone, `run` would be sent to `prune`.
_MEANT = {"help": "--help", "version": "--version", "run": "test", "eval": "test"}


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class InSections(InOrder):
    def __init__(
        self, name: str, sections: Mapping[str, Sequence[click.Command]], **settings: Any
    ) -> None:
        super().__init__(name, [each for some in sections.values() for each in some], **settings)
        self.sections = sections

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if (word := args[0]) not in self.commands and not ctx.resilient_parsing:
            if word in _MEANT:
                ctx.fail(f"No such command '{word}'. Did you mean '{_MEANT[word]}'?")
            if not word.isalpha() and os.path.lexists(word):
                ctx.fail(f"'{word}' is a path. Put a command before it, such as 'test'.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, commands in self.sections.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str()) for each in commands]
                )


class FirstByDefault(InOrder):
    """Its first command need not be named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            self._refuse_a_slip(ctx, args[0])
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)

    def _refuse_a_slip(self, ctx: click.Context, word: str) -> None:
        close = difflib.get_close_matches(word, self.commands, n=1)
        if close and word.isalpha() and not os.path.lexists(word):
            ctx.fail(f"No such command or file '{word}'. Did you mean '{close[0]}'?")
