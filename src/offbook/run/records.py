"""What evidence keeps about a run and about a grading, as JSON.

Reports are rebuilt from these alone, never from the files or from today's way of deriving
probes. They are part of the stored format: a new field needs a default.
"""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, ConfigDict

from offbook.character.identity import card_hash
from offbook.character.instructions.conflicts import find_conflicts
from offbook.character.instructions.model import Conflict, Instruction
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.checks.calibration.trust import Trust
from offbook.hashing import digest
from offbook.models.pack import Prices
from offbook.models.seam import ModelInfo
from offbook.prompt.setting import TEMPLATE_VERSION
from offbook.run.job import Job
from offbook.run.layout import Layout
from offbook.run.replay import log_conditions
from offbook.run.results import CartridgeConditions, CellKey, Conditions, Depth
from offbook.suite.schema import Suite
from offbook.version import __version__


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class AskedProbe(_Record):
    id: str
    ask: tuple[str, ...]
    """The wordings, with their macros filled in."""
    depths: tuple[int, ...]


class RunRecord(_Record):
    conditions: Conditions
    card: dict[str, Any]
    card_texts: dict[str, str]
    card_path: str
    suite_path: str | None
    app: dict[str, Any]
    greeting: int
    prices: Prices | None
    instructions: tuple[Instruction, ...]
    conflicts: tuple[Conflict, ...]
    probes: tuple[AskedProbe, ...]
    repeats: int
    depths: tuple[Depth, ...]
    notices: tuple[str, ...]
    boundaries: tuple[str, ...] = ()
    not_applicable: tuple[CellKey, ...] = ()
    sequential: bool = False
    """Whether a gate chose how many trials each cell has; `repeats` then means nothing."""
    reference: dict[str, Any] | None = None
    """The baseline's card, if it made the histories and set what the checks excuse."""
    purpose: str | None = None
    """What it was for, if it is part of a tryout."""


class GradedProbe(_Record):
    label: str
    instruction: str | None
    why: str | None
    expected: str
    floor: float | None
    within: int | None
    unlike_filler: bool
    trust: Trust | None = None


class GradingRecord(_Record):
    offbook_version: str
    grader_version: int
    suite: dict[str, Any]
    suite_file: str | None
    suite_hash: str
    probes: dict[str, GradedProbe]
    coverage: tuple[tuple[str, ...], ...]
    """The probes of each of the run's instructions."""
    notices: tuple[str, ...] = ()
    answered_as: str = ""
    """The model that a server named in the replies which this grading's command drew."""


def graded_suite(record: str) -> Suite:
    """The suite in a stored `GradingRecord`."""
    return Suite.model_validate(GradingRecord.model_validate_json(record).suite)


def record_run(job: Job, info: ModelInfo, layout: Layout) -> RunRecord:
    character = job.character
    conditions = Conditions(
        card_file=job.card_path.name,
        card_name=character.name,
        card_id=character.id,
        card_version=character.version,
        card_hash=card_hash(character),
        suite_file=job.suite_path.name if job.suite_path else None,
        suite_hash=digest(job.suite.model_dump(mode="json")),
        template_version=TEMPLATE_VERSION,
        app=job.app.name,
        model=job.pack.model,
        pack=job.pack.own_label,
        default_model=job.default_model,
        model_identity=info.identity,
        model_details=info.details,
        context_tokens=info.context_tokens,
        sampler=asdict(info.sampler),
        seed=job.seed,
        user=job.user,
        offbook_version=__version__,
        history=job.suite.history,
        turns=info.turns,
        exact_tokens=info.exact_tokens,
        cartridge=_cartridge(job),
        logs=log_conditions(layout.chats) if layout.chats else None,
    )
    return RunRecord(
        conditions=conditions,
        card=_stored(character),
        card_texts=character.texts(),
        card_path=str(job.card_path.resolve()),
        suite_path=str(job.suite_path.resolve()) if job.suite_path else None,
        app=job.app.record(),
        greeting=job.greeting,
        prices=job.pack.prices,
        instructions=split_instructions(character),
        conflicts=find_conflicts(character),
        probes=tuple(
            AskedProbe(
                id=probe.id,
                ask=tuple(layout.scene.expand(wording) for wording in probe.ask),
                depths=job.depths_of(probe),
            )
            for probe in job.probes
        ),
        repeats=job.suite.repeats,
        depths=layout.depths,
        notices=(*job.notices, *info.notices, *layout.notices),
        boundaries=tuple(dict.fromkeys(job.suite.boundaries)),
        not_applicable=tuple(sorted(layout.not_applicable)),
        sequential=job.sequential,
        reference=_stored(job.reference) if job.reference else None,
        purpose=job.purpose,
    )


def _cartridge(job: Job) -> CartridgeConditions | None:
    if not (job.knowledge and (slotted := job.character.cartridge)):
        return None
    return CartridgeConditions(
        knowledge=slotted.knowledge,
        records=len(job.knowledge.records),
        embedding_model=slotted.embedding_model,
    )


def _stored(character: Character) -> dict[str, Any]:
    versions = {"schemaVersion": character.schema_version, "version": character.version}
    return character.model_dump(mode="json", by_alias=True, exclude_defaults=True) | versions
