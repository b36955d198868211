"""The report in a terminal."""

from collections import Counter

from rich.cells import cell_len
from rich.console import Console

from offbook.phrases import counted, listed, one_line, percent, shortened
from offbook.report import account, judges
from offbook.report.boundaries import BOUNDARIES, cell_name, not_applicable, tested_boundaries
from offbook.report.columns import SIGNS, Columns
from offbook.report.findings import (
    HEADINGS,
    Finding,
    Group,
    by_course,
    every_cell,
    findings,
)
from offbook.report.marks import excerpt, fault, marked
from offbook.report.passages import about_cartridge, titles
from offbook.report.sheet import Part, Sheet
from offbook.run.results import Cell, Curve, Measurement, Trial

DEFAULT_MODEL_NOTICE = (
    "These rates are SmolLM2's: a tiny model, used because none was named.\n"
    "To test the model that you will ship, add one of:\n"
    "  --model ollama:NAME\n"
    "  --model openai:NAME --base-url URL"
)

_COLOURS: dict[Group, str] = {
    "never_held": "red",
    "fades": "magenta",
    "fails": "red",
    "lost": "magenta",
    "slips": "yellow",
    "unclear": "yellow",
    "unscored": "default",
    "advisory": "cyan",
    "holds": "green",
}
_ALARM = "bold reverse red"
# Rows in a group that get a failing reply; the HTML report has them all.
_EXPLAINED: dict[Group, int] = {"never_held": 6, "fades": 6, "fails": 6, "lost": 6, "slips": 3}
_LISTED = 4  # Lines in a list before it is folded.


def print_report(measurement: Measurement, console: Console) -> None:
    sheet = Sheet(console)
    found = findings(measurement)
    _opening(sheet, measurement)
    _floors(sheet, found)
    if unchecked := account.unchecked_floors(measurement):
        sheet.line((unchecked, "yellow"))
    _curves(sheet, measurement, found)
    _advice(sheet, found)
    _coverage(sheet, measurement)
    _account(sheet, measurement)


def print_depth(measurement: Measurement, depth: int, console: Console) -> None:
    """One depth's results while the run goes on: a line or two, and as many a boundary."""
    sheet = Sheet(console)
    counting = (every_cell(curve) for curve in measurement.curves if not curve.advisory)
    cells = [cell for each in counting for cell in each if cell.depth == depth and cell.trials]
    if not cells and any(curve.advisory for curve in measurement.curves):
        return
    lead = f"Depth {depth:<4} "
    _tally(sheet, [cell for cell in cells if not cell.boundary], lead)
    for boundary in tested_boundaries(cells):
        at_boundary = [cell for cell in cells if cell.boundary == boundary]
        _tally(sheet, at_boundary, " " * len(lead), f"{BOUNDARIES[boundary].when}: ")


def _tally(sheet: Sheet, cells: list[Cell], lead: str, when: str = "") -> None:
    standings = Counter(cell.standing for cell in cells)
    words = {"holds": "holding", "fails": "failing"}
    tally = [
        f"{standings[standing]} {words.get(standing, standing)}"
        for standing in SIGNS
        if standings[standing]
    ]
    sheet.line((when, "bold"), ", ".join(tally) or "no replies", lead=(lead, "bold"))
    failing = sorted((c for c in cells if c.standing == "fails"), key=lambda c: c.rate or 0)
    if failing:
        names = [
            f"{shortened(c.probe, 30)} {c.passed}/{c.scored}{' (waived)' if c.waived else ''}"
            for c in failing
        ]
        room = sheet.width - len(lead) - 2
        sheet.line(("✗ ", "red"), _as_many_as_fit(names, room, ", "), lead=" " * len(lead))


def _as_many_as_fit(items: list[str], width: int, between: str) -> str:
    """At least one, and then a count of the rest."""
    fitting = ""
    for number in range(1, len(items) + 1):
        rest = f" and {len(items) - number} more" if number < len(items) else ""
        longer = between.join(items[:number]) + rest
        if fitting and cell_len(longer) > width:
            break
        fitting = longer
    return fitting


def _opening(sheet: Sheet, measurement: Measurement) -> None:
    conditions = measurement.conditions
    if conditions.default_model:
        for line in DEFAULT_MODEL_NOTICE.splitlines():
            sheet.line((line, "yellow"))
        sheet.gap()
    sheet.line((shortened(conditions.card_name, 80), "bold"), f" on {conditions.model}")
    if unfinished := account.unfinished(measurement):
        sheet.line((unfinished, "bold yellow"))


def _floors(sheet: Sheet, found: list[Finding]) -> None:
    if failed := [finding.curve.probe for finding in found if finding.below_floor]:
        sheet.gap()
        floors = counted(len(failed), "floor")
        sheet.line((" BELOW FLOOR ", _ALARM), f" {floors} in the suite failed: {listed(failed)}.")


def _curves(sheet: Sheet, measurement: Measurement, found: list[Finding]) -> None:
    columns = Columns(sheet, measurement)
    labels = Counter(curve.label for curve in measurement.curves)
    for title, some in judges.by_dimension(found, lambda each: each.curve.dimension).items():
        if title:
            sheet.heading(f"== {title} ==")
        _courses(sheet, columns, some, labels)
    _key(sheet, measurement)


def _courses(sheet: Sheet, columns: Columns, found: list[Finding], labels: Counter[str]) -> None:
    for course, group in by_course(found).items():
        title, meaning = HEADINGS[course]
        sheet.gap()
        columns.heading((title.upper(), f"bold {_COLOURS[course]}"), (f"  {meaning}", "dim"))
        limit = _EXPLAINED.get(course, 0)
        for index, finding in enumerate(group):
            curve = finding.curve
            explained = index < limit
            label: list[Part] = [(shortened(curve.label, 110), "bold" if limit else "")]
            if curve.probe != curve.label and (limit or labels[curve.label] > 1):
                label.append((f" [{curve.probe}]", "dim"))
            if 0 < index <= limit:
                sheet.gap()
            columns.curve(curve, *label)
            # The heading says as much of an advisory one, and the account says why.
            if finding.judged and course != "advisory":
                sheet.line((finding.judged, "dim"), lead="    ")
            if finding.removal:
                sheet.line(finding.removal, lead="    ")
            if explained:
                _explain(sheet, finding)
            elif finding.below_floor or course in ("fades", "lost"):
                sheet.line(*_where(finding), lead="    ")
            elif finding.disagreement:
                sheet.line((finding.disagreement, "dim"), lead="    ")
            if not explained:
                _waiver(sheet, finding)
        if 0 < limit < len(group):
            rest = len(group) - limit
            sheet.line(
                (f"Replies for the last {rest}: offbook report --html FILE", "dim"), lead="  "
            )


def _key(sheet: Sheet, measurement: Measurement) -> None:
    sheet.gap()
    key = (
        "Depth is exchanges before the question. ✓ holds, ✗ fails, ? unclear: the 95% interval "
        "is above, below or across the floor (50% unless the suite states one)."
    )
    if any(cell.corrected for cell in measurement.cells):
        key += " With a judge, the figures are its own, and the sign is for the corrected rate."
    if any(curve.advisory for curve in measurement.curves):
        key += " ~: advisory."
    if any(cell.trials and not cell.scored for cell in measurement.cells):
        key += " n/a: nothing was scored."
    if not all(cell.trials for cell in measurement.cells):
        key += " …: not yet run."
    sheet.line((key, "dim"))


def _where(finding: Finding) -> list[Part]:
    alarm: list[Part] = [(" BELOW FLOOR ", _ALARM), " "] if finding.below_floor else []
    return [*alarm, (finding.where, _COLOURS[finding.group])]


def _waiver(sheet: Sheet, finding: Finding) -> None:
    if finding.waiver:
        sheet.line((finding.waiver, "cyan"), lead="    ")


def _explain(sheet: Sheet, finding: Finding) -> None:
    curve = finding.curve
    if finding.below_floor or finding.where != "Fails at depth 0.":  # The heading says that much.
        sheet.line(*_where(finding), lead="    ")
    _waiver(sheet, finding)
    if finding.cause:
        sheet.line(finding.cause, lead="    ")
    if finding.example:
        cell, trial = finding.example
        if cell.boundary:
            sheet.line(cell_name(cell), lead=("    at        ", "dim"))
        _exchange(sheet, curve, trial)
    elif finding.failure:
        sheet.line(shortened(curve.expected, 140), lead=("    expected  ", "dim"))
        sheet.line(("(the text was not kept)", "dim"), lead=("    reply     ", "dim"))
    if finding.notes:
        sheet.line((" ".join(finding.notes), "dim"), lead=" " * 14)


def _exchange(sheet: Sheet, curve: Curve, trial: Trial) -> None:
    if trial.summary:
        sheet.line(shortened(trial.summary, 250), lead=("    summary   ", "dim"))
    ask, expected = shortened(trial.ask, 140), shortened(curve.expected, 140)
    asked = ("    asked     ", "dim")
    both: list[Part] = [ask, ("   expected  ", "dim"), expected]
    if sheet.text(asked, *both).cell_len <= sheet.width:
        sheet.line(*both, lead=asked)
    else:
        sheet.line(ask, lead=asked)
        sheet.line(expected, lead=("    expected  ", "dim"))
    if trial.retrieved is not None:
        sheet.line(titles(trial.retrieved), lead=("    retrieved ", "dim"))
    reply = marked(excerpt(trial, curve.within, 110)) or [("(empty)", "")]
    reason = (f" [{shortened(fault(trial), 70)}]", "red") if fault(trial) else ""
    sheet.line(*reply, reason, lead=("    reply     ", "dim"))


def _advice(sheet: Sheet, found: list[Finding]) -> None:
    steps = dict.fromkeys(finding.advice for finding in found if finding.advice)
    if steps:
        sheet.heading("WHAT TO TRY")
    for cause, step in steps:
        sheet.line((f"{cause}: ", "bold"), step, lead="  - ")


def _coverage(sheet: Sheet, measurement: Measurement) -> None:
    kinds = account.coverage_by_kind(measurement)
    if not kinds:
        return
    sheet.heading("COVERAGE", "an uncovered line was not tested, so has not passed")
    counts = [f"{len(each.tested)} of {each.total} tested" for each in kinds]
    for each, count in zip(kinds, counts, strict=True):
        lead = f"  {each.kind:<12}{count:>{max(map(len, counts))}}  "
        apart = {"advisory": each.advisory, "not run": each.not_run}
        gaps = [f"{len(lines)} {why}" for why, lines in apart.items() if lines]
        if each.uncovered:
            room = sheet.width - len(lead) - sum(len(gap) + 2 for gap in gaps) - len("uncovered: ")
            length = room if len(each.uncovered) == 1 else min(room - 13, 44)
            names = [shortened(line.text, max(length, 10)) for line in each.uncovered]
            gaps.append("uncovered: " + _as_many_as_fit(names, room, " · "))
        sheet.line(("; ".join(gaps), "dim"), lead=lead)
    if more := account.more_probes(measurement):
        sheet.line((more, "dim"), lead="  ")


def _account(sheet: Sheet, measurement: Measurement) -> None:
    conflicts = [
        f"{each.about}: " + " against ".join(f"“{shortened(quote, 60)}”" for quote in each.quotes)
        for each in measurement.conflicts
    ]
    shares = [f"{percent(each.card_share)} at depth {each.depth}" for each in measurement.depths]
    dropped = [
        f"At depth {each.depth}: {_as_many_as_fit(list(each.dropped), 2 * sheet.width, '; ')}"
        for each in measurement.depths
        if each.dropped
    ]
    sections = {
        "Conflicts": _folded(conflicts),
        "App": _said(account.app(measurement)),
        "Cartridge": _said(about_cartridge(measurement.conditions)),
        "Judges": account.judges(measurement),
        "Unscored": _folded([shortened(line, 240) for line in account.unscored(measurement)]),
        "Not kept": _said(account.not_kept(measurement)),
        "History": _said(account.history(measurement)),
        "Boundaries": _said(not_applicable(measurement)),
        "Card share": [f"Of the prompt: {', '.join(shares)}."] if shares else [],
        "Dropped": dropped,
        "Notices": [one_line(line) for line in account.warnings(measurement)],
        "This run": [*account.cost(measurement), f"Stored as {measurement.run}."],
    }
    sheet.gap()
    for title, lines in sections.items():
        sheet.labelled(title, lines, 12)
    sheet.gap()
    sheet.line((account.caveat(measurement.conditions), "dim"))
    if not measurement.finished:
        sheet.line((f"Unfinished. {account.to_continue(measurement)}", "bold yellow"))


def _said(sentence: str | None) -> list[str]:
    return [sentence] if sentence else []


def _folded(lines: list[str]) -> list[str]:
    if len(lines) <= _LISTED + 1:
        return lines
    return [*lines[:_LISTED], f"and {len(lines) - _LISTED} more, in the HTML report"]
