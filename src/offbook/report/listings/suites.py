"""What `init` did to a suite."""

from collections.abc import Sequence
from pathlib import Path

from offbook.character.instructions.model import Instruction
from offbook.character.schema import Character
from offbook.report.listings.cards import brief
from offbook.suite.coverage import probes_for
from offbook.suite.writing import SuiteUpdate

_LISTED_OF_A_KIND = 4


class SuiteListing:
    def __init__(
        self,
        path: Path,
        update: SuiteUpdate,
        instructions: Sequence[Instruction],
        character: Character,
    ) -> None:
        self._path = path
        self._update = update
        probes = probes_for(instructions, update.suite.probes, character)
        self._coverage = list(zip(instructions, probes, strict=True))

    def as_json(self) -> dict[str, object]:
        return {
            "suite": str(self._path),
            "created": self._update.created,
            "added": self._update.added,
            "orphaned": [probe.id for probe in self._update.orphaned],
            "instructions": [
                {"text": instruction.text, "kind": instruction.kind, "probes": probes}
                for instruction, probes in self._coverage
            ],
        }

    def as_text(self) -> str:
        update = self._update
        added = [probe for probe in update.suite.probes if probe.id in update.added]
        if update.created:
            lines = [f"Wrote {self._path}, with these probes:"]
        elif added:
            lines = [f"Added to {self._path}:"]
        else:
            lines = [f"Nothing to add to {self._path}."]
        width = max((len(probe.id) for probe in (*added, *update.orphaned)), default=0)
        lines += [f"  {p.id:<{width}}  {brief(p.instruction or p.why or '', 70)}" for p in added]
        if update.orphaned:
            lines += ["", "These quote a line that is gone from the card. Edit or delete them:"]
            lines += [
                f"  {p.id:<{width}}  {brief(p.instruction or '', 70)}" for p in update.orphaned
            ]
        uncovered: dict[str, list[str]] = {}
        for instruction, probes in self._coverage:
            if not probes:
                uncovered.setdefault(instruction.kind, []).append(instruction.text)
        covered = sum(bool(probes) for _, probes in self._coverage)
        lines += ["", f"Instructions with a probe: {covered} of {len(self._coverage)}."]
        if uncovered:
            lines.append("Uncovered, and so untested:")
        for kind, texts in uncovered.items():
            lines += [f"  {kind:<11}{brief(text)}" for text in texts[:_LISTED_OF_A_KIND]]
            if folded := texts[_LISTED_OF_A_KIND:]:
                lines.append(f"  {kind:<11}and {len(folded)} more; --json lists them all")
        return "\n".join(lines)
