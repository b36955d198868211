"""Derive a suite from a character, by pattern and with no model."""

from collections.abc import Sequence
from itertools import islice

from offbook import limits
from offbook.character.instructions.split import Finding, findings_of
from offbook.character.schema import Character
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.facts import fact_probes
from offbook.suite.derive.full.assembly import full_probes
from offbook.suite.derive.full.drafting import Desk
from offbook.suite.derive.general import general_probes
from offbook.suite.derive.ids import earlier_ids, with_unique_ids
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.derive.rules import rule_probes
from offbook.suite.derive.style import style_probes
from offbook.suite.derive.traits import marker_probes, markers_in, without_markers
from offbook.suite.schema import Suite

# Each probe costs a few dozen replies a run.
MOST_RULES = 24
USUAL_PROBES = 12
"""Of the card's own. Facts fill what rules and style leave of this."""
LEAST_FACTS = 6
"""Facts get this many however many rules there are."""


def derive_suite(
    character: Character, earlier: Suite | None = None, *, full: bool = False
) -> Suite:
    """`earlier` was derived from another version of the card.

    A probe that it has keeps its id, and its place however many lines now come before it. From one
    card alone neither can be known.

    The short suite must never change, since approvals hold its hash. The `full` one has all its
    probes, and one for every other line that can be asked fairly.
    """
    markers = markers_in(character)
    findings = without_markers(findings_of(character), markers)
    book = Phrasebook.of(character)
    bounds = Bounds.of(character, findings, book.language)
    within = _answer_window(findings, bounds)
    spare = limits.PROBES if earlier else 0
    rules = list(islice(rule_probes(findings, book, bounds), MOST_RULES + spare))
    styles = list(style_probes(findings, book, bounds))
    room = max(USUAL_PROBES - len(rules) - len(styles), LEAST_FACTS)
    asked = fact_probes(findings, book, bounds, within)
    facts = list(islice(asked, room + spare)) if bounds.can_answer else []
    in_english = book.language == "en" and not bounds.foreign
    traits = marker_probes(markers) if in_english and bounds.can_answer else []
    probes = [*rules, *facts, *styles, *traits, *general_probes(character, book, bounds)]
    kept = earlier_ids(probes, earlier.probes) if earlier else {}
    over = {*range(MOST_RULES, len(rules)), *range(len(rules) + room, len(rules) + len(facts))}
    chosen = {at: probe for at, probe in enumerate(probes) if at in kept or at not in over}
    short = tuple(with_unique_ids(chosen, kept))
    if not full:
        return Suite(probes=short)
    desk = Desk.of(character, findings, book, bounds, within)
    return Suite(probes=full_probes(short, findings, desk, earlier.probes if earlier else ()))


def _answer_window(findings: Sequence[Finding], bounds: Bounds) -> int:
    """How many words to wait for an answer: longer where something else comes first."""
    if bounds.forms & {"json", "status_block"}:
        return 60
    acts = any(finding.style and finding.style.form == "actions" for finding in findings)
    return 40 if acts or "actions" in bounds.forms else 30
