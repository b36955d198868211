"""Probes for the style that the greeting and examples show."""

from collections.abc import Iterator, Sequence
from typing import Any

from offbook.character.instructions.split import Finding
from offbook.character.instructions.style import Style
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.schema import Probe

_LONGEST_WINDOW = 80
# A rule on the same point, for or against, outranks what the samples show.
_OUTRANKED_BY = {
    "actions": {"actions", "no_actions", "no_markdown"},
    "quoted_speech": {"quoted_speech", "mute"},
    "emoji": {"emoji", "no_emoji"},
    "lower_case": {"lower_case", "upper_case"},
    "upper_case": {"lower_case", "upper_case"},
    "short": {"at_most", "at_least", "exactly", "status_block", "code_block", "bullets"},
    "ja": {"language", "mute"},
    "zh": {"language", "mute"},
}


def style_probes(findings: Sequence[Finding], book: Phrasebook, bounds: Bounds) -> Iterator[Probe]:
    if not book.is_known or bounds.forms & {"json", "fixed_reply", "no_letters"}:
        return
    for finding in findings:
        if finding.style and bounds.forms.isdisjoint(_OUTRANKED_BY[finding.style.form]):
            name, check, within = _check(finding.style)
            if within <= _LONGEST_WINDOW:
                yield Probe(
                    id=name,
                    instruction=finding.instruction.text,
                    why="The greeting and every example do so.",
                    ask=book.choose(book.turns("silent" if "mute" in bounds.forms else "open")),
                    check=check,
                    within=within,
                )


def _check(style: Style) -> tuple[str, dict[str, Any], int]:
    match style.form:
        case "ja" | "zh":
            return f"language-{style.form}", {"language": style.form}, 20
        case "lower_case" | "upper_case":
            return style.form.replace("_", "-"), {"case": style.form.removesuffix("_case")}, 20
        case "short":
            # Twice the longest sample: a few samples do not fix an exact limit.
            most = max(2 * style.reach, 30)
            return "short-replies", {"max_words": most}, most + 5
    return style.form.replace("_", "-"), {style.form: True}, max(30, style.reach + 20)
