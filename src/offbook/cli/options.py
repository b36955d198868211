"""Flags that several commands share. `offbook.config.options` checks their values."""

import contextlib
import difflib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook import limits
from offbook.errors import CardError
from offbook.files import CARD_SUFFIXES, PROSE_SUFFIXES

if TYPE_CHECKING:
    from offbook.gate.sharding import Shard

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path, readable=False)

_INPUT_SUFFIXES = (*CARD_SUFFIXES, *PROSE_SUFFIXES, ".toml")
_REPORT_OPENINGS = (b"<!doctype html", b"<?xml", b"<!-- offbook-gate")


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _depths(_context: click.Context, _flag: click.Parameter, typed: str | None) -> list[int] | None:
    if typed is None:
        return None
    try:
        return [int(depth) for depth in re.split(r"[,\s]+", typed.strip("[], "))]
    except ValueError:
        raise click.BadParameter("give whole numbers with commas between, as in 0,10,40") from None


def _shard(_context: click.Context, _flag: click.Parameter, typed: str | None) -> "Shard | None":
    if typed is None:
        return None
    from offbook.gate.sharding import Shard

    found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", typed.strip())
    if not (found and 1 <= int(found[1]) <= int(found[2]) <= limits.SHARDS):
        raise click.BadParameter(
            f"give I/N, as in 2/4, with I from 1 to N, and N at most {limits.SHARDS:,}"
        )
    return Shard(int(found[1]), int(found[2]))


def _page(_context: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    # Better now than after a run of several minutes.
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise click.BadParameter("give the name of a file in a folder that exists")
    # With its value forgotten, the flag takes the first card for its own.
    if path and path.suffix.lower() in _INPUT_SUFFIXES and path.is_file():
        with path.open("rb") as file:
            opening = file.read(len(max(_REPORT_OPENINGS, key=len))).lower()
        if opening and not opening.startswith(_REPORT_OPENINGS):
            raise click.BadParameter(
                f"{path} is not a report, and would be lost. Give another name"
            )
    return path


def _new_file(_context: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    # Better now than after a run of an hour.
    if path and (path.exists() or not path.parent.is_dir()):
        raise click.BadParameter("give a name that is not taken, in a folder that exists")
    return path


def _card(_context: click.Context, _flag: click.Parameter, path: Path) -> Path:
    """A missing card is left for its reader to report, unless one beside it has a like name."""
    if not os.path.lexists(path):
        with contextlib.suppress(OSError, ValueError):
            beside = {
                file.stem.lower(): file
                for file in sorted(path.parent.iterdir())
                if file.suffix.lower() in (*CARD_SUFFIXES, *PROSE_SUFFIXES)
                and not file.stem.endswith(".suite")
            }
            for close in difflib.get_close_matches(path.stem.lower(), beside, n=1, cutoff=0.7):
                raise CardError(f"{path}: there is no such file. Did you mean '{beside[close]}'?")
    return path


def _cards(context: click.Context, flag: click.Parameter, paths: tuple[Path, ...]) -> object:
    """Of several, such as a commit's changed files, one that is missing may be no slip."""
    return (_card(context, flag, *paths),) if len(paths) == 1 else paths


card = click.argument("card", type=PATH, callback=_card)
character = click.argument("character", type=PATH, callback=_card)
cards = click.argument(
    "cards", metavar="CARD...", type=PATH, nargs=-1, required=True, callback=_cards
)
cards_or_folders = click.argument("cards", metavar="[CARD_OR_FOLDER...]", type=PATH, nargs=-1)
run = click.argument("run", metavar="[RUN_OR_CARD]", required=False)
shard = click.option(
    "--shard", metavar="I/N", callback=_shard, help="Take only this part of the cards, as in 2/4."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
html = click.option(
    "--html", type=PATH, metavar="FILE", callback=_page, help="Also write the report as one page."
)
out = click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    callback=_new_file,
    help="Write the edited card to this new file.",
)
store = click.option(
    "--store",
    type=PATH,
    metavar="DIR",
    help="Where replies and results are stored.  [default: .offbook]",
)
suite = click.option(
    "--suite",
    type=PATH,
    metavar="FILE",
    help="The probes.  [default: CARD.suite.yaml beside the card]",
)
lore = click.option("--lore", type=PATH, metavar="FILE", help="Add the entries of this lorebook.")
one_base_url = click.option(
    "--base-url", metavar="URL", help="The server, as in http://localhost:8080/v1."
)


def _addresses(_context: click.Context, _flag: click.Parameter, text: str | None) -> object:
    # Only where another address begins, since a password or a path may hold a comma.
    urls = re.split(r"\s*,\s*(?=https?://|[\w.-]+:\d+(?:[/,]|$))", text or "")
    return tuple(urls) if len(urls) > 1 else text


base_url = click.option(
    "--base-url",
    metavar="URL",
    callback=_addresses,
    help="The server, as in http://localhost:8080/v1; or several, with commas between.",
)
context_tokens = click.option(
    "--context-tokens", type=int, metavar="N", help="The model's context size, in tokens."
)
max_tokens = click.option(
    "--max-tokens", type=int, metavar="N", help="The longest reply, in tokens.  [default: 256]"
)
config = click.option(
    "--config",
    type=PATH,
    metavar="FILE",
    help="Named model packs and profiles.  [default: offbook.toml]",
)
app = click.option(
    "--app",
    metavar="NAME",
    help="Lay prompts out as this app does: plain (the default), sillytavern or your own.",
)
user = click.option("--user", metavar="NAME", help="The name for {{user}}.  [default: User]")

_MODELS = (
    "hf:NAME_OR_FOLDER, openai:NAME, ollama:NAME, anthropic:NAME and the like, or a pack's name"
)
models = click.option(
    "--model", "models", multiple=True, metavar="SPEC", help=f"{_MODELS}; repeatable."
)
judge = click.option(
    "--judge", metavar="SPEC", help="The model or pack that judges `rubric` checks."
)
adapter = click.option(
    "--adapter", metavar="SPEC", help="Your own app, in place of a model: a URL or FILE.py:NAME."
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run the model on this Dask scheduler's workers."
)
max_cost = click.option(
    "--max-cost", type=float, metavar="DOLLARS", help="Stop before spending more than this."
)
pack = together(
    base_url,
    context_tokens,
    max_tokens,
    click.option("--temperature", type=float, metavar="T", help="The sampler's temperature."),
    click.option("--concurrency", type=int, metavar="N", help="Requests in flight to a server."),
    config,
)
quantisation = click.option(
    "--quantisation",
    metavar="NAME",
    help="int8 runs an hf: model faster, on 8-bit weights. For a server, a label.",
)
model = together(click.option("--model", metavar="SPEC", help=f"{_MODELS}."), quantisation, pack)

seed = click.option("--seed", type=int, metavar="N", help="The run's seed.  [default: 0]")
setting = together(
    app,
    user,
    click.option(
        "--greeting",
        type=int,
        metavar="N",
        help="Which greeting: 0 is the main one, 1 the first alternate.",
    ),
    lore,
    seed,
)
scene = together(
    setting,
    suite,
    click.option(
        "--probe", "probes", multiple=True, metavar="ID", help="Only this probe; repeatable."
    ),
)


fresh = click.option(
    "--fresh", is_flag=True, help="Draw new trials instead of reusing stored ones."
)
retry_errors = click.option("--retry-errors", is_flag=True, help="Try failed requests again.")
keep = click.option(
    "--keep",
    type=click.Choice(["all", "failures", "none"]),
    help="Which conversations to store; grades always are.  [default: all]",
)

send_logs = click.option(
    "--send-logs", is_flag=True, help="Let redacted logs go to a model beyond this machine."
)
logs = together(
    click.option(
        "--logs",
        type=PATH,
        multiple=True,
        metavar="PATH",
        help="Replay these chat logs, a file or a folder, as histories; repeatable.",
    ),
    send_logs,
)


def depths(meaning: str) -> Decorator:
    return click.option("--depths", metavar="0,10,40", callback=_depths, help=meaning)


def _trials(repeats: str) -> Decorator:
    return together(
        depths("Exchanges of chat before each probe; overrides the suite's."),
        click.option("--repeats", type=int, metavar="N", help=repeats),
        store,
        fresh,
        retry_errors,
        keep,
        judge,
        max_cost,
    )


job_without_logs = together(
    model, scene, _trials("Replies for each probe at each depth; overrides the suite's.")
)
job = together(job_without_logs, logs)
budget = together(
    _trials("The most replies for each probe, depth and version; overrides the profile's."), logs
)


def profile(default: str) -> Decorator:
    return click.option(
        "--profile",
        metavar="NAME",
        help=f"Gate profile: pr, release or your own.  [default: {default}]",
    )


def gate(default_profile: str) -> Decorator:
    return together(
        click.option(
            "--against",
            metavar="FILE_OR_GIT_REF",
            help="The version to compare with.  [default: the approved version]",
        ),
        click.option(
            "--against-model", metavar="SPEC", help="Run the baseline on this model or pack."
        ),
        click.option("--against-app", metavar="NAME", help="Run the baseline in this app profile."),
        click.option(
            "--allow-new", is_flag=True, help="Hold a card with no baseline to its floors alone."
        ),
        profile(default_profile),
        click.option(
            "--accept",
            multiple=True,
            metavar="NAME",
            help="Stop running a probe that was removed or weakened; repeatable.",
        ),
        models,
        pack,
        cluster,
        scene,
        budget,
    )


gate_reports = together(
    html,
    click.option(
        "--junit", type=PATH, metavar="FILE", callback=_page, help="Also write JUnit XML."
    ),
    click.option(
        "--markdown",
        type=PATH,
        metavar="FILE",
        callback=_page,
        help="Also write a summary for a pull request.",
    ),
)
