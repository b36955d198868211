"""Whether a card, and the suite beside it, are fit to run."""

from dataclasses import dataclass
from pathlib import Path

from offbook.character import InvalidCardError
from offbook.character.instructions.conflicts import find_conflicts
from offbook.character.instructions.split import split_instructions
from offbook.character.lint import card_warnings
from offbook.character.reading import read_card
from offbook.suite.coverage import line_is_gone
from offbook.suite.reading import find_suite, read_suite


@dataclass(frozen=True, slots=True)
class Validity:
    path: Path
    problems: tuple[str, ...] = ()
    """What makes the card invalid."""
    warnings: tuple[str, ...] = ()


def validate_card(path: Path, suite_path: Path | None) -> Validity:
    """A file that is no card at all, or a broken suite, is an error rather than a result."""
    try:
        card = read_card(path)
    except InvalidCardError as error:
        return Validity(path, problems=error.problems)
    character = card.character
    warnings = [*card.warnings, *card_warnings(character)]
    warnings += [
        f"The card disagrees with itself on {conflict.about}: {' / '.join(conflict.quotes)}"
        for conflict in find_conflicts(character)
    ]
    if found := find_suite(path, suite_path):
        instructions = split_instructions(character)
        warnings += [
            f"Probe '{probe.id}' quotes a line that is not in the card: {probe.instruction}"
            for probe in read_suite(found).probes
            if line_is_gone(probe, instructions, character)
        ]
    return Validity(path, warnings=tuple(warnings))
