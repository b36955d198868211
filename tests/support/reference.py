"""Writes docs/commands.md from the program's own help."""

from collections import Counter
from pathlib import Path

import click

from offbook.cli import offbook

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
SHARED_BY = 4
"""An option that so many commands have, with one meaning, is described once, at the end."""

OPENING = """\
# Commands

This page is generated from `offbook --help`. Each command lists its own options, and names the
[shared ones](#shared-options) that it takes. [Troubleshooting](troubleshooting.md#exit-codes) has
the exit codes."""


def commands(among=None, path=""):
    """Each command that can be run, under its whole name, as in `panel skill save`."""
    for command in offbook.commands.values() if among is None else among:
        if isinstance(command, click.Group):
            yield from commands(command.commands.values(), f"{path}{command.name} ")
        else:
            yield f"{path}{command.name}", command


def options(command):
    """(flag, usage, meaning) for each."""
    context = click.Context(command)
    return [
        (flag.opts[0], record[0], " ".join(record[1].split()))
        for flag in command.params
        if isinstance(flag, click.Option) and (record := flag.get_help_record(context))
    ]


def shared_options():
    uses = Counter(option for _, command in commands() for option in options(command))
    commonest = {option[0]: option for option, _ in reversed(uses.most_common())}
    return sorted(option for option in commonest.values() if uses[option] >= SHARED_BY)


def table(rows):
    lines = [f"`{usage}`\0{meaning}".replace("|", r"\|") for _, usage, meaning in rows]
    body = "".join(f"\n| {line} |" for line in lines).replace("\0", " | ")
    return f"| Option | Meaning |\n|---|---|{body}"


def described(name, command, shared):
    usage = command.collect_usage_pieces(click.Context(command))[1:]
    yield f"### `{' '.join(['offbook', name, *usage])}`"
    yield "\n".join(line.strip() for line in command.help.strip().splitlines())
    if own := [option for option in options(command) if option not in shared]:
        yield table(own)
    if taken := [f"`{option[0]}`" for option in options(command) if option in shared]:
        yield f"Shared options: {', '.join(taken)}"


def reference():
    shared, parts = shared_options(), [OPENING]
    for title, section in offbook.sections.items():
        parts.append(f"## {title}")
        for name, command in commands(section):
            parts += described(name, command, shared)
    return "\n\n".join([*parts, "## Shared options", table(shared)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
