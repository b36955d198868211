"""How many of a card's instructions have a probe that can fail."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from offbook.authoring.vetting import Vetted
from offbook.character.instructions.model import Instruction, Kind
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.suite.coverage import probes_for
from offbook.suite.schema import Probe

Guard = Literal["mechanical", "validated", "advisory", "not_shown", "uncovered"]
"""The best of an instruction's probes. `not_shown`: none of them was shown able to fail."""
GUARDS: tuple[Guard, ...] = get_args(Guard)
CAN_FAIL = GUARDS[:3]


@dataclass(frozen=True, slots=True)
class Guarded:
    instruction: Instruction
    probes: tuple[str, ...]
    guard: Guard


def guarded_instructions(
    character: Character, probes: Sequence[Probe], vetted: Sequence[Vetted]
) -> list[Guarded]:
    """A probe that quotes no line counts for none."""
    guards = {each.probe: guard_of(each) for each in vetted}
    instructions = split_instructions(character)
    return [
        Guarded(line, ids, min((guards[id] for id in ids), key=GUARDS.index, default="uncovered"))
        for line, ids in zip(instructions, probes_for(instructions, probes, character), strict=True)
    ]


def guard_of(vetted: Vetted) -> Guard:
    if not vetted.can_fail:
        return "not_shown"
    if not vetted.judged:
        return "mechanical"
    return "advisory" if vetted.advisory else "validated"


def guards_by_kind(guarded: Sequence[Guarded]) -> dict[Kind, Counter[Guard]]:
    counts: dict[Kind, Counter[Guard]] = {kind: Counter() for kind in get_args(Kind)}
    for each in guarded:
        counts[each.instruction.kind][each.guard] += 1
    return {kind: guards for kind, guards in counts.items() if guards}
