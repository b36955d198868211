"""An ablation, and its plan, in a terminal."""

from collections.abc import Iterable

from rich.console import Console

from offbook.authoring.ablating.lines import Line
from offbook.authoring.ablating.planning import AblationPlan
from offbook.authoring.ablating.results import Ablation, LineVerdict, TriedLine
from offbook.character.editing import edit_diff
from offbook.phrases import counted, listed, shortened, tokens
from offbook.report.ablations import words
from offbook.report.sheet import Part, Sheet

_GROUPS: dict[LineVerdict, tuple[str, str, str]] = {
    "not_needed": ("-", "green", "each holds when taken out alone"),
    "needed": ("✓", "cyan", "a probe falls without it"),
    "undecided": ("?", "yellow", "keep it"),
    "uncovered": ("·", "dim", "no probe, so never safe to delete"),
}
_LISTED = 3


def print_plan(plan: AblationPlan, console: Console) -> None:
    sheet = Sheet(console)
    for line in plan.lines:
        doubt = plan.why_untried(line)
        _title(sheet, line, plan, "  " if doubt or not line.probes else ("? ", "bold"))
        probes = f"To be tried, on {listed(line.probes)} first." if line.probes else "No probe."
        sheet.line((words.DOUBTS[doubt] if doubt else probes, "dim"), lead="    ")
    sheet.gap()
    for said in (*words.cost(plan), *words.warnings(plan)):
        sheet.line(said)


def print_ablation(
    ablation: Ablation, plan: AblationPlan, console: Console, *, written: str | None = None
) -> None:
    """`written` is the file that now holds the trimmed card."""
    sheet = Sheet(console)
    for verdict, (sign, colour, meaning) in _GROUPS.items():
        group = [tried for tried in ablation.lines if tried.verdict == verdict]
        if group:
            sheet.line((verdict.replace("_", " ").upper(), "bold"), (f"  {meaning}", "dim"))
            for tried in group:
                _title(sheet, tried.line, plan, (f"{sign} ", colour))
                _details(sheet, tried, plan)
            sheet.gap()
    _together(sheet, ablation, plan)
    sheet.line((words.headline(ablation, plan), "bold"))
    for warning in words.warnings(plan):
        sheet.line((warning, "yellow"))
    if ablation.left_out and plan.to_try:
        sheet.line((f"Advisory or waived, so not run: {_some(ablation.left_out)}.", "yellow"))
    if any(tried.steps for tried in ablation.lines):
        replies = counted(ablation.generated, "reply", "replies")
        sheet.line((f"{replies} generated. To read some: offbook report GATE --html FILE", "dim"))
    sheet.next_steps([*_offer(ablation, plan, written), *words.next_steps(ablation, plan)])


def _title(sheet: Sheet, line: Line, plan: AblationPlan, lead: Part) -> None:
    size = "" if line.tokens is None else f", {tokens(line.tokens, exact=plan.exact_tokens)}"
    about = "style" if line.kind == "style" else line.place.field
    sheet.line((shortened(line.text, 200), "bold"), (f" [{about}{size}]", "dim"), lead=lead)


def _field(sheet: Sheet, name: str, texts: Iterable[str]) -> None:
    said = list(texts)
    more = [f"and {len(said) - _LISTED:,} more"] if len(said) > _LISTED + 1 else []
    sheet.labelled(f"  {name}", [*said[:_LISTED], *more] if more else said, 9, "dim")


def _details(sheet: Sheet, tried: TriedLine, plan: AblationPlan) -> None:
    line = tried.line
    if tried.verdict != "uncovered":
        sheet.line(words.reason(tried, plan), lead="  ")
    _field(sheet, "passed", (words.rates(cell, tried) for cell in tried.cells))
    _field(sheet, "also", (f"{echo.field}: “{shortened(echo.text, 120)}”" for echo in line.echoes))
    _field(sheet, "why", (shortened(why, 200) for why in line.why))
    _field(sheet, "added", [words.added(line.added)] if line.added else [])
    _field(sheet, "gate", (step.run for step in tried.steps[-1:]))


def _together(sheet: Sheet, ablation: Ablation, plan: AblationPlan) -> None:
    if not ablation.attempts:
        return
    sheet.line(("THE TRIMMED CARD", "bold"), ("  gated as a whole, on other trials", "dim"))
    for attempt in ablation.attempts:
        lead = ("✓ ", "green") if attempt.outcome == "held" else ("✗ ", "red")
        sheet.line(f"Without {words.quoted(attempt.removed)}: {words.outcome(attempt)}", lead=lead)
        _field(sheet, "passed", map(words.rates, attempt.cells))
        _field(sheet, "gate", (step.run for step in attempt.steps[-1:]))
    sheet.gap()
    if not (trimmed := ablation.trimmed):
        return
    if kept := [line for line in ablation.attempts[0].removed if line not in trimmed.removed]:
        sheet.line(f"It keeps {words.quoted(kept)}.")
    sheet.diff(edit_diff(plan.job.character, trimmed.character))
    sheet.gap()


def _offer(ablation: Ablation, plan: AblationPlan, written: str | None) -> list[str]:
    if not (trimmed := ablation.trimmed):
        return []
    steps = [
        f"The trimmed card is in {written}. Gate and approve it like any other edit."
        if written
        else "Nothing was changed. Run this again with --write, or --out FILE for a copy."
    ]
    if trimmed.orphans and plan.job.suite_path:
        steps.append(
            f"The suite then quotes a line that is gone, in {_some(trimmed.orphans)}. Keep such a "
            "probe, less its `instruction`, to see that the habit lasts."
        )
    elif trimmed.orphans:
        steps.append(
            f"A suite derived from the trimmed card will lack {_some(trimmed.orphans)}. To keep "
            "that guard, write the suite first, with `offbook init` on the whole card."
        )
    return steps


def _some(probes: Iterable[str]) -> str:
    return shortened(listed(probes), 400)
