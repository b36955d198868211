"""From `init`'s options to the suite file that it writes."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from offbook.authoring.writer import Proposals, propose_probes
from offbook.character.instructions.split import split_instructions
from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_character, resolve_judging, resolve_second_pack
from offbook.errors import ConfigError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.models.spending import Purse
from offbook.suite.derive import derive_suite
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.personagym import personagym_probes
from offbook.suite.reading import suite_path_for
from offbook.suite.scenarios.expanding import Library
from offbook.suite.scenarios.naming import is_file_name, plain_name
from offbook.suite.schema import NamedScenario, Probe, Suite
from offbook.suite.writing import SuiteUpdate, draft_update, never_offered, update_suite


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    quick: bool = False
    scenarios: Sequence[str] = ()
    personagym: bool = False
    writer: str | None = None


def initialise(
    card: Card,
    wanted: Wanted,
    options: Options,
    progress: Callable[[int, int], None] = lambda done, lines: None,
) -> tuple[SuiteUpdate, Proposals]:
    character = resolve_character(card, options)
    path = Path(options.get("suite") or suite_path_for(card.path))
    instructions = split_instructions(character)
    language = card_language(character)
    if language not in ("en", "ja") and not all(map(is_file_name, wanted.scenarios)):
        raise ConfigError(
            f"--scenario: the built-in ones are in en and ja, and {card.path} is in {language}. "
            "Run init without it. If users also write to it in English, add to the suite: "
            "scenarios: [{name: NAME, language: en}]"
        )
    offer = derive_suite(character, full=not wanted.quick)
    offer = offer.model_copy(update={"scenarios": _named(wanted.scenarios, path)})
    if wanted.personagym:
        offer = _with(offer, personagym_probes(character, instructions))
    proposals = Proposals()
    if wanted.writer:
        # A slip in the file or in a name is then found before the writer is paid.
        draft = draft_update(path, offer, instructions, character)
        proposals = _propose(wanted.writer, draft, options, progress)
    return update_suite(path, _with(offer, proposals.probes), instructions, character), proposals


def _with(suite: Suite, probes: Sequence[Probe]) -> Suite:
    return suite.model_copy(update={"probes": (*suite.probes, *probes)})


def _named(typed: Sequence[str], suite_path: Path) -> tuple[NamedScenario, ...]:
    """A file is typed from the working folder, and written from the suite's."""
    parts = (part for each in typed for part in ([each] if is_file_name(each) else each.split(",")))
    names = list(dict.fromkeys(map(plain_name, parts)))
    library = Library()
    for name in names:
        library.find(name)
    return tuple(
        NamedScenario(name=_from(suite_path.parent, name) if is_file_name(name) else name)
        for name in names
    )


def _from(folder: Path, file: str) -> str:
    path = Path(os.path.relpath(file, folder)).as_posix()
    return path if path.startswith("../") else f"./{path}"


def _propose(
    writer: str, update: SuiteUpdate, options: Options, progress: Callable[[int, int], None]
) -> Proposals:
    config = read_config(options.get("config"))
    pack = resolve_second_pack(config, options, writer, "--writer", alone=True)
    if not (lines := never_offered(update)):
        return Proposals(notices=("Every line has had a probe, so the writer was not asked.",))
    return propose_probes(
        update.character,
        lines,
        {probe.id for probe in update.to_run.probes},
        pack=pack,
        judging=resolve_judging(config, options, alone=True),
        purse=Purse(options.get("max_cost")),
        store=Path(options.get("store") or DEFAULT_FOLDER),
        keep=config.keep,
        progress=progress,
    )
