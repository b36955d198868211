"""From `panel adopt`'s options to the probe that it writes and the job that measures it."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from offbook import files
from offbook.authoring.catching.grading import Grader
from offbook.authoring.writer import propose_probes
from offbook.cartridge.reading import read_character
from offbook.character.card import Card
from offbook.config.file import Config, read_config
from offbook.config.new_probes import adding, probe_flags, same_flags, steps_to_a_fix
from offbook.config.options import Options
from offbook.config.quantising import options_behind
from offbook.config.resolving import (
    job_for,
    named_pack,
    resolve_app,
    resolve_character,
    resolve_judging,
    resolve_pack,
    resolve_second_pack,
)
from offbook.errors import ConfigError, InputError, OffbookError, RunError
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.models.spending import Purse
from offbook.panel.adopting.placing import finding_in, place
from offbook.panel.adopting.terms import Adoption, Case, Choices, Placed
from offbook.panel.privacy import only_failures
from offbook.panel.records import load_panel
from offbook.panel.results import Finding, Panel
from offbook.panel.target import character_target
from offbook.prompt.setting import DEFAULT_USER
from offbook.run.job import Job
from offbook.suite.reading import suite_path_for


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    """The command's own arguments, as they were typed."""

    finding: str
    source: str | None = None
    card: Path | None = None
    ask: Sequence[str] = ()
    check: str | None = None
    id: str | None = None
    floor: str | None = None
    no_setup: bool = False
    writer: str | None = None
    dry_run: bool = False


def adopt_finding(wanted: Wanted, options: Options, purse: Purse) -> tuple[Adoption, Job | None]:
    """Writes the suite, once all else is known to be sound. A dry run has no job."""
    if wanted.dry_run and wanted.writer:
        raise ConfigError("--dry-run asks no writer. Leave out one of --dry-run and --writer.")
    choices = _choices(wanted)
    config = read_config(options.get("config"))
    store = Path(options.get("store") or DEFAULT_FOLDER)
    panel = load_panel(store, wanted.source)
    if (options.get("keep") or config.keep) != "all":
        panel = only_failures(panel)
    finding = finding_in(panel, wanted.finding)
    card = _card(panel, wanted.card)
    card = replace(card, character=resolve_character(card, options))
    notices = list(_warnings(panel, finding, card))
    if not wanted.dry_run:
        options, said = _on_the_panels_model(panel, config, options)
        notices += said
        purse.require_prices(resolve_pack(config, options))

    with adding("Nothing was written.", RunError):
        placed = _placed(panel, finding, card, wanted, choices, config, options, purse)
    job = None
    if not wanted.dry_run:
        one: Options = options | {"probes": [placed.probe.id]}
        job = job_for(card, placed.suite, placed.path, config, one)
        if placed.data is not None:
            files.write_whole(placed.path, placed.data)
    adoption = Adoption(
        panel=panel,
        finding=finding,
        placed=placed,
        card=card.path,
        notices=(*notices, *placed.notices),
        steps=steps_to_a_fix(job, placed.probe.id, options) if job else None,
    )
    return adoption, job


@contextmanager
def measuring(adoption: Adoption) -> Iterator[None]:
    """Whatever stops the run, the user hears that the probe is safe."""
    placed = adoption.placed
    safe = (
        f"The probe {placed.probe.id} is already written to {placed.path}. "
        "The same command measures it, and does not add it again."
    )
    with adding(safe, OffbookError):
        yield


def _choices(wanted: Wanted) -> Choices:
    ask = list(dict.fromkeys(wanted.ask)) or None
    fields = probe_flags(
        {"id": wanted.id, "floor": wanted.floor, "check": wanted.check, "ask": ask}
    )
    return Choices(**fields, setup=not wanted.no_setup)


def _card(panel: Panel, named: Path | None) -> Card:
    target = panel.target
    if named:
        return read_character(named)
    if target.kind == "text":
        raise InputError(
            f"Panel {panel.run} read {target.name} as text, and a probe needs a character to talk "
            "to. If that is a character's prompt, name its file with --card."
        )
    if not (path := Path(target.paths[0])).exists():
        raise InputError(
            f"{path}: the card that panel {panel.run} reviewed is not there. If it has moved, or "
            "the panel ran in another folder, name it with --card."
        )
    card = read_character(path)
    if card.character.id != target.id:
        raise InputError(
            f"{path}: this is {card.character.name}, with another id than the {target.name} that "
            f"panel {panel.run} reviewed. Name the card to adopt into with --card."
        )
    return card


def _warnings(panel: Panel, finding: Finding, card: Card) -> Iterator[str]:
    if finding.rejected:
        yield f"{panel.judge} rejected {finding.id}, so it may be no fault."
    if not panel.valid:
        yield f"Panel {panel.run} is invalid, since stance changed what a reviewer found."
    target = panel.target
    if target.kind == "character" and character_target(card).content_hash != target.content_hash:
        yield (
            f"{card.path} is not as the panel read it, so the fault may be gone. If you have fixed "
            "it, gate the card against the version from before the fix."
        )


def _on_the_panels_model(
    panel: Panel, config: Config, options: Options
) -> tuple[Options, list[str]]:
    label = panel.character_model
    if options.get("model") is not None:
        return options, []
    if label is None:
        return options, ["No model played the character in the panel, so the default one is run."]
    played: Options = {"model": label} if label in config.packs else options_behind(label)
    named_pack(config, played["model"], "The panel's model")
    options = options | played
    pack = resolve_pack(config, options)
    if pack.backend != "hf" and pack.base_url is None:
        raise ConfigError(
            f"{label} played the character, but a panel does not store its server's address. Add "
            f"--base-url URL, or {shlex.join(same_flags(played))} for the back end's usual "
            "address. Nothing was written."
        )
    return options, [f"The probe runs on {label}, which played the character in the panel."]


def _placed(
    panel: Panel,
    finding: Finding,
    card: Card,
    wanted: Wanted,
    choices: Choices,
    config: Config,
    options: Options,
    purse: Purse,
) -> Placed:
    app, judging = resolve_app(config, options), resolve_judging(config, options)
    user, keep = options.get("user") or DEFAULT_USER, options.get("keep") or config.keep
    folder = Path(options.get("store") or DEFAULT_FOLDER)

    write_for = None
    if wanted.writer:
        write_for = partial(
            propose_probes,
            card.character,
            taken_ids=(),
            pack=resolve_second_pack(config, options, wanted.writer, "--writer"),
            judging=judging,
            purse=purse,
            store=folder,
            keep=keep,
        )
    with ExitStack() as opened:
        store = None if wanted.dry_run else opened.enter_context(Store(folder))
        retry = options.get("retry_errors", False)
        judges = judging.open(store, purse, keep=keep, retry_errors=retry)
        grader = Grader(
            character=card.character,
            app=app,
            user=user,
            greeting=options.get("greeting") or 0,
            seed=panel.seed,
            judges=opened.enter_context(closing(judges)),
        )
        case = Case(
            panel=panel,
            finding=finding,
            character=card.character,
            choices=choices,
            keep=keep,
            grader=grader,
            write_for=write_for,
        )
        return place(case, Path(options.get("suite") or suite_path_for(card.path)))
