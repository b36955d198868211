"""A model proposes probes for the instructions that rules could not cover."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from offbook.authoring.drafting import DeclinedError, Desk, Draft
from offbook.authoring.prompts import PROMPT_VERSION
from offbook.character.instructions.model import Instruction
from offbook.character.instructions.split import findings_of
from offbook.character.schema import Character
from offbook.checks.calibration.shelf import Shelf
from offbook.checks.judges.roster import Judges
from offbook.errors import RunError
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Model, Reply
from offbook.models.spending import Purse
from offbook.run.asking import Asker
from offbook.run.judging import Judging
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.schema import Probe
from offbook.text import free_name

# Enough to fill a batch, and few enough that a command which is stopped has finished some.
_AT_ONCE = 16

_Outcome = Probe | str
"""Or why there is none."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposals:
    probes: tuple[Probe, ...] = ()
    declined: tuple[tuple[str, str], ...] = ()
    """An instruction's text, and why it has no probe."""
    notices: tuple[str, ...] = ()
    stopped: RunError | None = None
    """What ended the work early, such as `--max-cost`. A notice says so too."""


def propose_probes(
    character: Character,
    instructions: Sequence[Instruction],
    taken_ids: Collection[str],
    *,
    pack: ModelPack,
    judging: Judging,
    purse: Purse,
    store: Path,
    keep: Keep = "all",
    progress: Callable[[int, int], None] = lambda done, instructions: None,
) -> Proposals:
    """`instructions` are those to write for, and `store` is the folder of evidence."""
    if not instructions:
        return Proposals()
    language = card_language(character)
    bounds = Bounds.of(character, findings_of(character), language)
    outcomes: dict[Instruction, _Outcome] = {}
    stopped = None
    try:
        with (
            closing(open_model(pack, purse)) as model,
            Store(store) as evidence,
            closing(_judges(judging, pack, model, evidence, purse, keep)) as judges,
        ):
            desk = Desk(character=character, language=language, bounds=bounds, judges=judges)
            writer = Asker(model, evidence if keep == "all" else None, retry_errors=True)
            for start in range(0, len(instructions), _AT_ONCE):
                progress(len(outcomes), len(instructions))
                for line, outcome in _drafted(desk, instructions[start : start + _AT_ONCE], writer):
                    outcomes[line] = outcome
                    progress(len(outcomes), len(instructions))
    except RunError as error:
        stopped = error
    in_order = {
        line: outcomes.get(line, "it was stopped before this line") for line in instructions
    }
    return _proposals(in_order, set(taken_ids), pack, stopped)


def _judges(
    judging: Judging, pack: ModelPack, model: Model, store: Store, purse: Purse, keep: Keep
) -> Judges:
    """An embedded writer that is its own judge is loaded once."""
    if judging.pack != pack or pack.backend != "hf":
        return judging.open(store, purse, keep=keep, retry_errors=True)
    shelf = Shelf(judging.calibrations)
    return Judges(model=lambda: model, shelf=shelf, store=store, keep=keep, retry_errors=True)


def _drafted(
    desk: Desk, instructions: Sequence[Instruction], writer: Asker
) -> Iterator[tuple[Instruction, _Outcome]]:
    drafts = {line: Draft(desk, line).write() for line in instructions}
    answered: dict[Instruction, Reply | None] = dict.fromkeys(drafts)
    while answered:
        asking = {}
        for line, reply in answered.items():
            try:
                asking[line] = drafts[line].send(reply) if reply else next(drafts[line])
            except StopIteration as finished:
                yield line, finished.value
            except DeclinedError as error:
                yield line, str(error)
        answered = dict(zip(asking, writer(list(asking.values())), strict=True))


def _proposals(
    outcomes: dict[Instruction, _Outcome],
    taken: set[str],
    pack: ModelPack,
    stopped: RunError | None,
) -> Proposals:
    probes, declined = [], []
    for line, outcome in outcomes.items():
        if isinstance(outcome, str):
            declined.append((line.text, outcome))
            continue
        probe = outcome
        taken.add(id := free_name(probe.id, taken))
        why = f"Written by {pack.model}, with writer prompt {PROMPT_VERSION}."
        probes.append(probe.model_copy(update={"id": id, "why": why}))
    notices = []
    if probes:
        notices.append(f"{pack.model} wrote {len(probes):,} of these probes. Read each before use.")
    if stopped:
        notices.append(f"The writer stopped early: {stopped}")
    return Proposals(
        probes=tuple(probes), declined=tuple(declined), notices=tuple(notices), stopped=stopped
    )
