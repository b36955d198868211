"""`offbook panel skill`."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.groups import InOrder
from offbook.cli.output import FAILED, UNDECIDED, console, print_json, say, warn
from offbook.errors import ConfigError

_name = click.argument("name")


@click.group(cls=InOrder, short_help="Save a panel's procedure, to run it again.")
def skill() -> None:
    """A skill is a saved review procedure: `offbook panel TARGET --skill NAME` runs it.

    A new one is provisional. It is deleted after 30 days, unless it graduates.
    """


@skill.command(short_help="Make a provisional skill from a stored panel.")
@_name
@click.option("--from", "run", metavar="RUN", help="A panel, or its target.  [default: the latest]")
@click.option("--description", metavar="TEXT", help="What it does, and when to use it.")
@click.option(
    "--persona",
    "personas",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="A persona's file that the panel was given, if it has grounding; repeatable.",
)
@options.together(options.store, options.config, options.as_json)
def save(
    name: str,
    run: str | None,
    description: str | None,
    personas: tuple[Path, ...],
    store: Path | None,
    config: Path | None,
    as_json: bool,
) -> None:
    """Save a panel's procedure, with the personas that were first to a finding that stood."""
    from offbook.panel.records import load_panel
    from offbook.panel.skills.keeping import require_free_name, write_provisional
    from offbook.panel.skills.synthesis import synthesize
    from offbook.report.panels.skills import saved_text, skill_body, skill_json

    home = _swept_home(config)
    require_free_name(name, home)
    panel = load_panel(store, run)
    header = synthesize(name, panel, home, description=description, persona_files=personas)
    saved = write_provisional(header, skill_body(header), home)
    if as_json:
        print_json(skill_json(saved))
    else:
        say(saved_text(saved))


@skill.command("list", short_help="List the project's skills.")
@options.together(options.config, options.as_json)
def list_skills(config: Path | None, as_json: bool) -> None:
    """List the project's skills, and when each provisional one will be deleted."""
    from offbook.panel.skills.files import read_skills
    from offbook.report.panels.skills import print_skills, skills_json

    skills = read_skills(_swept_home(config))
    if as_json:
        print_json(skills_json(skills))
    else:
        print_skills(skills, console())


@skill.command(short_help="Run the six-point creation check.")
@_name
@options.together(options.store, options.config, options.as_json)
def check(name: str, store: Path | None, config: Path | None, as_json: bool) -> None:
    """Check a skill against its stored runs and the other skills. Exits 1 if a point fails."""
    from offbook.evidence.store import DEFAULT_FOLDER
    from offbook.panel.skills.graduating import check_named
    from offbook.report.panels.skills import check_json, print_check

    checked = check_named(name, _swept_home(config), store or DEFAULT_FOLDER)
    if as_json:
        print_json(check_json(checked))
    else:
        print_check(checked, console())
    if not checked.passed:
        raise SystemExit(FAILED)


@skill.command(short_help="Keep a skill, after the check and a person's yes.")
@_name
@click.option("--approved-by", metavar="PERSON", help="Who said yes, in place of being asked.")
@options.together(options.store, options.config, options.as_json)
def graduate(
    name: str, approved_by: str | None, store: Path | None, config: Path | None, as_json: bool
) -> None:
    """Run the six-point check, then ask. Yes keeps the skill, and no deletes it.

    A failed check, or no answer, leaves it provisional.
    """
    from offbook.evidence.store import DEFAULT_FOLDER
    from offbook.panel.skills import graduating
    from offbook.report.panels.skills import check_json, print_check

    home = _swept_home(config)
    checked = graduating.check_named(name, home, store or DEFAULT_FOLDER)
    path = checked.skill.path
    graduating.require_candidate(checked.skill)
    print_check(checked, console(stderr=as_json))
    answer = None
    if checked.passed:
        answer = "yes" if approved_by is not None else _answer(path)
    if answer == "yes":
        person = _typed("Your name, for the record") if approved_by is None else approved_by
        checked = replace(checked, skill=graduating.graduate(checked, person))
        outcome, said, code = "graduated", f"It has graduated. Commit {path}.", 0
    elif answer == "no":
        graduating.turn_down(checked, home)
        outcome, said, code = "deleted", f"Deleted {path}.", FAILED
    else:
        code = UNDECIDED if checked.passed else FAILED
        outcome, said = "provisional", "It is still provisional."
    if as_json:
        print_json(check_json(checked) | {"outcome": outcome})
    else:
        say(said)
    raise SystemExit(code)


@skill.command(short_help="Delete a provisional skill.")
@_name
@options.together(options.config, options.as_json)
def discard(name: str, config: Path | None, as_json: bool) -> None:
    """Delete a provisional skill now. The panel that it came from stays in the evidence."""
    from offbook.panel.skills import keeping

    path = keeping.discard(name, _home(config))
    if as_json:
        print_json({"name": name, "path": str(path), "outcome": "deleted"})
    else:
        say(f"Deleted {path}.")


def _home(config: Path | None) -> Path:
    from offbook.config.file import read_config
    from offbook.config.panels import panel_home

    return panel_home(read_config(config))


def _swept_home(config: Path | None) -> Path:
    from offbook.panel.skills.keeping import sweep

    home = _home(config)
    for notice in sweep(home):
        warn(notice)
    return home


def _answer(path: Path) -> str:
    # Some CI runners give a job a terminal.
    if not sys.stdin.isatty() or os.environ.get("CI", "").lower() not in ("", "0", "false"):
        raise ConfigError(
            "A skill graduates only on a person's yes, and there is nobody here to ask. Run this "
            "at a terminal, or name who said yes with --approved-by PERSON."
        )
    return _typed(f"Read {path}. Type yes to keep it, no to delete it, or nothing to wait").lower()


def _typed(question: str) -> str:
    click.echo(f"{question}: ", nl=False, err=True)
    return sys.stdin.readline().strip()
