"""A model proposes probes for the instructions that rules could not cover."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from offbook.character.instructions.model import Instruction
from offbook.character.schema import Character
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse
from offbook.run.judging import Judging
from offbook.suite.schema import Probe


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposals:
    probes: tuple[Probe, ...] = ()
    declined: tuple[tuple[str, str], ...] = ()
    """An instruction's text, and why it has no probe."""
    notices: tuple[str, ...] = ()


def propose_probes(
    character: Character,
    instructions: Sequence[Instruction],
    taken_ids: Collection[str],
    *,
    pack: ModelPack,
    judging: Judging,
    purse: Purse,
    store: Path,
) -> Proposals:
    """`instructions` are those to write for, and `store` is the folder of evidence."""
    return Proposals(declined=tuple((each.text, "not attempted") for each in instructions))
