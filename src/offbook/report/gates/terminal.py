"""A gate's verdict in a terminal or a CI log."""

from collections import Counter, defaultdict

from rich.console import Console
from rich.text import Text

from offbook.gate.changes import LineChange
from offbook.gate.results import ComparedCell, Comparison
from offbook.gate.terms import Verdict
from offbook.phrases import counted, shortened
from offbook.report.boundaries import BOUNDARIES, cell_name
from offbook.report.gates import cells, edits
from offbook.report.gates.findings import Example, Finding
from offbook.report.gates.pairs import quotation, reason
from offbook.report.gates.story import INTERVALS, Chapter, Story, story
from offbook.report.judges import brief
from offbook.report.marks import marked
from offbook.report.passages import titles
from offbook.report.sheet import Part, Sheet

_COLOURS: dict[Verdict, str] = {"pass": "green", "fail": "red", "undecided": "yellow"}
_EDIT_COLOURS = {"-": "red", "+": "green", "~": "cyan"}
_LISTED = 4  # A failure's edits, or cells with one doubt; `diff` and the table have the rest.
_NARROWEST_LABEL = 22
_WIDEST_LABEL = 60


def print_gate(comparison: Comparison, console: Console) -> None:
    sheet, told = Sheet(console), story(comparison)
    print_opening(sheet, comparison, told)
    for chapter in told.chapters:
        print_chapter_title(sheet, chapter, told)
        print_problems(sheet, chapter)
        _failures(sheet, chapter)
        _undecided(sheet, chapter, comparison.margin)
        _table(sheet, chapter)
        print_notes(sheet, chapter)
    print_ending(sheet, comparison, told)


def _verdict(sheet: Sheet, verdict: Verdict, *parts: Part) -> None:
    badge = f" {verdict.upper()} ", f"bold reverse {_COLOURS[verdict]}"
    sheet.line(*parts, lead=sheet.text(badge, " "))


def print_opening(sheet: Sheet, comparison: Comparison, told: Story) -> None:
    _verdict(sheet, comparison.verdict, (told.headline, "bold"))
    sheet.gap()
    for line in filter(None, (told.detail, told.tally)):
        sheet.line(line)
    if len(told.chapters) == 1:
        sheet.line((told.chapters[0].name, "bold"), f" {told.chapters[0].setting}.")
    sheet.line(told.terms)
    for warning in told.warnings:
        sheet.line((warning, "yellow"))


def print_chapter_title(sheet: Sheet, chapter: Chapter, told: Story) -> None:
    if len(told.chapters) > 1:
        sheet.gap()
        sheet.unwrapped(("=" * sheet.width, "dim"))
        _verdict(sheet, chapter.card.verdict, (chapter.name, "bold"), f" {chapter.setting}")


def print_ending(sheet: Sheet, comparison: Comparison, told: Story) -> None:
    sheet.gap()
    sheet.line((f"{told.cost} Stored as {comparison.run}.", "dim"))
    sheet.gap()
    _verdict(sheet, comparison.verdict, (told.headline, "bold"))
    sheet.next_steps(told.steps)


def print_problems(sheet: Sheet, chapter: Chapter) -> None:
    if chapter.card.problems:
        sheet.gap()
        unrun = "" if chapter.card.candidate else "  the card was not run"
        sheet.line(("PROBLEMS", "bold red"), (unrun, "dim"))
    for problem in chapter.card.problems:
        sheet.line((f"{problem.gate}: ", "bold"), problem.text, lead=("  ✗ ", "red"))


def _field(name: str, style: str = "dim") -> Part:
    return f"  {name:<10}", style


def _failures(sheet: Sheet, chapter: Chapter) -> None:
    for finding in chapter.failures:
        sheet.gap()
        sheet.line(*probe_title(finding), lead=("✗ ", "bold red"))
        sheet.line((finding.sentence, "bold red"), lead="  ")
        sheet.line(finding.holding, lead="  ")
        if finding.probe.trust:
            sheet.line(brief(finding.probe.trust), lead=_field("judge"))
        for row, cell in enumerate(finding.cells):
            sheet.line(
                f"{cell_name(cell)}: {cells.figures(cell)}", lead=_field("" if row else "rates")
            )
            if not row:
                sheet.line((cells.evidence(cell), "dim"), lead=_field(""))
        for edit in finding.edits[:_LISTED]:
            if edit.record:
                sheet.line(edits.title(edit), lead=_field("edit"))
            print_edit(sheet, edit, _field("" if edit.record else "edit"))
        if chapter.card.line_changes and not finding.edits and finding.state == "regressed":
            others = counted(len(chapter.card.line_changes), "edit")
            sheet.line(
                f"None to its own line; offbook diff shows {others} elsewhere.", lead=_field("edit")
            )
        if finding.example:
            _example(sheet, finding, finding.example)


def probe_title(finding: Finding) -> list[Part]:
    probe = finding.probe
    named = "" if probe.label == probe.probe else f" [{shortened(probe.probe, 60)}]"
    return [(shortened(probe.label, 200), "bold"), (named, "dim")]


def print_edit(sheet: Sheet, edit: LineChange, lead: Part, length: int = 200) -> None:
    first = sheet.text(lead).plain
    for row, (sign, stretches) in enumerate(edits.wordings(edit, length)):
        colour = _EDIT_COLOURS[sign]
        sheet.line(
            *(
                (f"»{text}«", f"bold underline {colour}") if changed else (text, colour)
                for text, changed in stretches
            ),
            lead=(f"{' ' * len(first) if row else first}{sign} ", "dim"),
        )


def _example(sheet: Sheet, finding: Finding, example: Example) -> None:
    cell, pair = example
    seed = ", same seed" if pair.before else ""
    asked = (f" ({cell_name(cell)}{seed})", "dim")
    sheet.line(shortened(pair.trial.ask, 200), asked, lead=_field("asked"))
    sheet.line(shortened(finding.probe.expected, 200), lead=_field("expected"))
    for name, trial in pair.sides:
        sign, colour = {True: ("✓", "green"), False: ("✗", "red"), None: ("?", "dim")}[
            trial.grade.passed
        ]
        said = marked(quotation(trial, 180))
        why = (f" [{reason(trial)}]", colour) if reason(trial) else ""
        sheet.line(*said, why, lead=_field(f"{name:<7}{sign}", colour))
        if trial.retrieved is not None:
            sheet.line((f"retrieved {titles(trial.retrieved)}", "dim"), lead=_field(""))


def _undecided(sheet: Sheet, chapter: Chapter, margin: float) -> None:
    groups = defaultdict(list)
    for cell in chapter.undecided:
        groups[cells.doubt(cell, margin)].append(cell)
    for doubt, group in groups.items():
        sheet.gap()
        sheet.line((f"{doubt}:", "bold"), lead=("? ", "bold yellow"))
        for cell in group[:_LISTED]:
            name = f"{shortened(cell.probe, 60)} at {cell_name(cell)}"
            sheet.line(f"{name}: {cells.figures(cell)}; {cells.need(cell)}", lead="  - ")
        if rest := len(group[_LISTED:]):
            sheet.line(f"and {rest:,} more, marked ? below", lead="  - ")


def _figure(cell: ComparedCell) -> str:
    """With no baseline the rate is all that there is to go on, so its counts are given too."""
    return (
        cells.brief_rates(cell) if cell.baseline else f"{cells.counts(cell)} {cells.rates(cell):>4}"
    )


def _table(sheet: Sheet, chapter: Chapter) -> None:
    if not chapter.card.cells:
        return
    column = (
        max(
            len("depth 100"),
            *(sheet.text(_figure(cell)).cell_len for cell in chapter.card.cells),
        )
        + 4
    )
    fit = max((sheet.width - _NARROWEST_LABEL) // column, 1)
    for start in range(0, len(chapter.depths), fit):
        sheet.gap()
        _columns(sheet, chapter, chapter.depths[start : start + fit], column)
    seen = set(map(cells.state, chapter.card.cells))
    words = defaultdict(list)
    for kind in filter(seen.__contains__, cells.LOOKS):
        words[cells.LOOKS[kind].sign].append(cells.LOOKS[kind].word)
    sheet.line(("  ".join(f"{sign} {' or '.join(each)}" for sign, each in words.items()), "dim"))
    key = "Depth is the number of exchanges before the question."
    sheet.line((f"{key} {INTERVALS}" if chapter.failures else key, "dim"))


def _columns(sheet: Sheet, chapter: Chapter, depths: list[int], column: int) -> None:
    room = min(max(sheet.width - column * len(depths), 8), _WIDEST_LABEL)

    def write(label: Text, figures: list[Part]) -> None:
        label.truncate(room - 1, overflow="crop", pad=True)
        row = [sheet.text(figure) for figure in figures]
        sheet.write(Text.assemble(label, *(Text(" " * (column - len(f))) + f for f in row)))

    compared = any(cell.baseline for cell in chapter.card.cells)
    title = sheet.text(("PASS RATES", "bold"), ("  before→after" if compared else "", "dim"))
    write(title, [(f"depth {depth}  ", "dim") for depth in depths])
    labels = Counter(probe.label for probe in chapter.card.probes)
    named = None
    for dimension, rows in chapter.rows.items():
        shown = [row for row in rows if row.cells.keys() & depths]
        if dimension and shown:
            sheet.line((f"== {dimension} ==", "bold"))
        for finding, boundary, row in shown:
            probe = finding.probe
            name = probe.label if labels[probe.label] == 1 else f"[{probe.probe}] {probe.label}"
            figures = [_signed(row[depth]) if depth in row else "" for depth in depths]
            if named is not finding:
                write(sheet.text(shortened(name, room - 2)), [] if boundary else figures)
                if probe.trust and not probe.trust.advisory:
                    sheet.line((brief(probe.trust), "dim"), lead="  ")
            if boundary:
                write(sheet.text((f"  {BOUNDARIES[boundary].when}", "dim")), figures)
            named = finding


def _signed(cell: ComparedCell) -> Part:
    look = cells.LOOKS[cells.state(cell)]
    return f"{_figure(cell)} {look.sign}", look.colour


def print_notes(sheet: Sheet, chapter: Chapter) -> None:
    for note in chapter.notes:
        sheet.heading(note.title.upper(), note.meaning)
        for line in note.lines:
            sheet.line(line, lead="  - ")
