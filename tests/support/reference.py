"""Writes docs/commands.md from the program's own help."""

from pathlib import Path

import click

from offbook.cli import offbook

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def commands():
    for name, command in offbook.commands.items():
        inner = getattr(command, "commands", {})
        yield from [(f"{name} {word}", inner[word]) for word in inner] or [(name, command)]


def reference():
    """A flag that several commands share is described once, at the end."""
    root = click.Context(offbook, info_name="offbook")
    meanings, sections = {}, []
    for name, command in commands():
        context = click.Context(command, parent=root, info_name=name)
        flags = [
            flag for flag in command.params if isinstance(flag, click.Option) and not flag.hidden
        ]
        for flag in flags:
            usage, meaning = flag.get_help_record(context)
            meanings.setdefault(usage.replace("|", r"\|"), " ".join(meaning.split()))
        usage = " ".join(command.collect_usage_pieces(context)[1:])
        described = "\n".join(line.strip() for line in command.help.strip().splitlines())
        sections.append(
            f"## `{f'offbook {name} {usage}'.strip()}`\n\n{described}\n\n"
            f"Options: {', '.join(f'`{flag.opts[0]}`' for flag in flags)}"
        )
    table = [f"| `{usage}` | {meaning} |" for usage, meaning in sorted(meanings.items())]
    options = "\n".join(["## Options", "", "| Option | Meaning |", "|---|---|", *table])
    opening = "# Commands\n\nThis page is generated from `offbook --help`."
    return "\n\n".join([opening, *sections, options]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
