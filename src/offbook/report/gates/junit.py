"""A gate as JUnit XML, for the test tab of a CI service."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from offbook.gate.profile import GateProfile
from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.phrases import one_line, shortened
from offbook.report.apps import why_not_run
from offbook.report.boundaries import cell_name
from offbook.report.gates import cells, edits, notes
from offbook.report.gates.findings import Finding
from offbook.report.gates.pairs import (
    OUTCOMES,
    WITHHELD,
    Pair,
    failing_pairs,
    follows_real_chats,
    quotation,
    reason,
)
from offbook.report.gates.steps import settling
from offbook.report.gates.story import INTERVALS, Chapter, Story, story
from offbook.report.judges import brief
from offbook.report.marks import marked
from offbook.report.plain import loggable
from offbook.run.results import CellKey

_PAIRS = 3  # A failure's replies; readers cut long messages short.
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}


class _Outcome(NamedTuple):
    tag: Literal["failure", "error", "skipped"]
    kind: str
    message: str


class _Case(NamedTuple):
    name: str
    outcome: _Outcome | None
    lines: list[str]


def gate_junit(comparison: Comparison) -> bytes:
    told = story(comparison)
    root = ElementTree.Element("testsuites", name="offbook gate")
    root.extend([_suite(comparison, told, chapter) for chapter in told.chapters])
    if comparison.gaps:
        root.append(_gaps(comparison.gaps))
    _count(root)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _line(text: str) -> str:
    # GitLab and Jenkins attach the file that follows "[[ATTACHMENT|".
    return loggable(one_line(text)).translate(_NOT_XML).replace("[[ATTACH", "[\\[ATTACH")


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(_line, lines))


def _count(element: ElementTree.Element) -> None:
    for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(name, str(len(element.findall(f".//{tag}"))))


def _gaps(gaps: Iterable[str]) -> ElementTree.Element:
    suite = ElementTree.Element("testsuite", name="shards")
    case = ElementTree.SubElement(suite, "testcase", classname="shards", name="all are here")
    error = ElementTree.SubElement(case, "error", type="undecided", message=_line(" ".join(gaps)))
    error.text = _lines(gaps)
    _count(suite)
    return suite


def _suite(comparison: Comparison, told: Story, chapter: Chapter) -> ElementTree.Element:
    card = chapter.card
    name = _line(f"{card.card} on {card.model}")
    # The two versions take turns, so each one's time holds the other's.
    sides = filter(None, (card.baseline, card.candidate))
    seconds = max((side.usage.seconds for side in sides), default=0)
    suite = ElementTree.Element(
        "testsuite", name=name, timestamp=comparison.started[:19], time=f"{seconds:.3f}"
    )
    properties = ElementTree.SubElement(suite, "properties")
    for key, value in {
        "verdict": card.verdict,
        "baseline": card.origin.text,
        "profile": comparison.profile.name,
        "margin": "none" if card.origin.kind == "none" else str(comparison.margin),
        "app": card.model if card.adapter else card.app,
        "run": comparison.run,
    }.items():
        ElementTree.SubElement(properties, "property", name=key, value=_line(value))
    for case in _cases(chapter, comparison.profile):
        element = ElementTree.SubElement(suite, "testcase", classname=name, name=_line(case.name))
        if case.outcome:
            tag, kind, message = case.outcome
            outcome = ElementTree.SubElement(element, tag, type=kind, message=_line(message))
            # GitLab shows this text and not the message.
            outcome.text = _lines([message, *case.lines])
        else:
            ElementTree.SubElement(element, "system-out").text = _lines(case.lines)
    ElementTree.SubElement(suite, "system-out").text = _lines(_account(comparison, told, chapter))
    _count(suite)
    suite.set("skipped", str(len(suite.findall(".//skipped"))))
    return suite


def _account(comparison: Comparison, told: Story, chapter: Chapter) -> Iterator[str]:
    yield f"{comparison.verdict.upper()}: {told.headline}"
    yield from (
        told.detail,
        told.tally,
        f"{chapter.name} {chapter.setting}.",
        told.terms,
        *told.warnings,
    )
    for note in chapter.notes:
        yield f"{note.title}. {note.meaning}"
        yield from (f"- {line}" for line in note.lines)
    yield from (INTERVALS, told.cost, *(f"Next: {step}" for step in told.steps))


def _cases(chapter: Chapter, profile: GateProfile) -> Iterator[_Case]:
    card = chapter.card
    for number, problem in enumerate(card.problems, 1):
        outcome = _Outcome("failure", problem.gate, problem.text)
        yield _Case(f"{problem.gate} problem {number}", outcome, [])
    for finding in sorted(chapter.findings, key=lambda each: each.number):
        for cell in finding.probe.cells:
            outcome_of_cell = _outcome(finding, cell, profile.margin)
            yield _Case(
                _name(cell), outcome_of_cell, list(_evidence(card, finding, cell, profile.budget))
            )
    for key in card.not_applicable:
        why = "Not applicable: this boundary's prompt is the ordinary one."
        if card.adapter:
            why = why_not_run([key])
        yield _Case(_name(key), _Outcome("skipped", "not_applicable", why), [])
    if card.blocked_by_uncovered:
        why = "No probe tests these new lines, and this profile blocks on that."
        yield _Case(
            "new lines have probes", _Outcome("failure", "uncovered", why), notes.uncovered(card)
        )
    if card.verdict == "undecided" and not chapter.undecided:
        why = (
            "Undecided: every reply was cut off, and not one passed."
            if card.all_cut_off
            else "Undecided: no cell counts towards a verdict."
        )
        yield _Case("some cell counts", _Outcome("error", "undecided", why), [])


def _name(cell: ComparedCell | CellKey) -> str:
    """The same from run to run, since readers follow a case's history by it."""
    return f"{cell.probe} at {cell_name(cell)}"


def _outcome(finding: Finding, cell: ComparedCell, margin: float) -> _Outcome | None:
    kind = cells.state(cell)
    word = cells.LOOKS[cell.verdict].word
    if kind == "waived":
        return _Outcome("skipped", kind, f"Waived ({word}): {cell.waived}")
    if kind == "advisory" and finding.probe.trust:
        return _Outcome("skipped", kind, brief(finding.probe.trust))
    if kind == "undecided":
        # Readers show a skip as green, and an error as neither a pass nor a failure.
        return _Outcome("error", kind, f"Undecided. {cells.outlook(cell, margin)}")
    if kind not in cells.FAILING:
        return None
    label = shortened(finding.probe.label, 120)
    return _Outcome(
        "failure", kind, f"“{label}” {word} at {cell_name(cell)}: {cells.figures(cell)}"
    )


def _evidence(
    card: ComparedCard, finding: Finding, cell: ComparedCell, budget: int
) -> Iterator[str]:
    kind = cells.state(cell)
    yield f"Instruction: {shortened(finding.probe.label, 400)}"
    yield f"{cells.LOOKS[kind].word.capitalize()}: {cells.figures(cell)}"
    yield cells.intervals(cell)
    if finding.probe.trust:
        yield brief(finding.probe.trust)
    if kind == "undecided":
        yield from (f"Next: {step}" for step in settling([cell], budget, card.adapter))
    if kind not in cells.FAILING:
        return
    yield f"{finding.sentence} {finding.holding}"
    for edit in finding.edits:
        for sign, stretches in edits.wordings(edit, 400):
            yield f"Edit: {sign} " + "".join(f"»{t}«" if changed else t for t, changed in stretches)
    yield f"Expected: {shortened(finding.probe.expected, 400)}"
    if follows_real_chats(card, cell):
        yield WITHHELD
        return
    for pair in failing_pairs(cell)[:_PAIRS]:
        yield from _exchange(pair)


def _exchange(pair: Pair) -> Iterator[str]:
    yield ""
    yield f"Asked (seed {pair.trial.seed}): {shortened(pair.trial.ask, 400)}"
    for name, trial in pair.sides:
        said = "".join(text for text, _ in marked(quotation(trial, 600)))
        why = f" [{reason(trial)}]" if reason(trial) else ""
        yield f"{name.capitalize()}, {OUTCOMES[trial.grade.passed]}: {said}{why}"
