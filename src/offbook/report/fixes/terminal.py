"""A repair in a terminal."""

from collections import Counter

from rich.console import Console

from offbook.authoring.fixing.planning import RepairPlan
from offbook.authoring.fixing.results import Repair, Target, Tried
from offbook.character.editing import edit_diff
from offbook.gate.results import ComparedCell, Comparison
from offbook.phrases import counted, listed, shortened, tokens
from offbook.report.boundaries import cell_name
from offbook.report.fixes import words
from offbook.report.gates import cells
from offbook.report.gates.pairs import quotation
from offbook.report.sheet import Part, Sheet

_BAR = 24
_LISTED = 4
_NAME = 14


def print_plan(plan: RepairPlan, console: Console) -> None:
    sheet = Sheet(console)
    for line in words.cost(plan):
        sheet.line(line)


def print_repair(
    repair: Repair, plan: RepairPlan, console: Console, *, written: str | None = None
) -> None:
    """`written` is the file that now holds the edited card."""
    sheet = Sheet(console)
    if target := repair.target:
        _fade(sheet, repair, target)
        _remedies(sheet, repair, target)
        attempts = [(each, each.confirming) for each in repair.tried if each.confirming]
        for number, (tried, gate) in enumerate(attempts, start=1):
            _attempt(sheet, number, tried, gate, target)
        if attempts:
            sheet.line((f"{words.freshness(plan, target)} {words.risk(plan)}", "dim"))
            sheet.gap()
    if repair.offered:
        _edit(sheet, repair.offered, plan)
    sheet.line((words.headline(repair), "bold"))
    for line in words.unfit(repair):
        sheet.line(line)
    for warning in words.warnings(repair, plan):
        sheet.line((warning, "yellow"))
    # A gate that is interrupted gives no count.
    drawn = "At least " if repair.interrupted else ""
    drawn += f"{counted(repair.generated, 'reply', 'replies')} generated."
    opening = " `offbook report GATE` opens a gate's replies." if repair.attempts else ""
    sheet.line((drawn + opening, "dim"))
    sheet.next_steps(words.next_steps(repair, plan, written))


def _fade(sheet: Sheet, repair: Repair, target: Target) -> None:
    assert repair.test is not None
    curve = next(each for each in repair.test.curves if each.probe == target.probe.id)
    sheet.line((shortened(curve.label, 200), "bold"), (f" [{shortened(curve.probe, 60)}]", "dim"))
    found = listed(f"{cell.passed}/{cell.scored} at depth {cell.depth}" for cell in curve.cells)
    sheet.line(f"The test passed {found}.")
    sheet.gap()


def _remedies(sheet: Sheet, repair: Repair, target: Target) -> None:
    if repair.tried:
        about = f"  passes at depth {target.depth} while picking, before → after"
        sheet.line(("REMEDIES", "bold"), (about, "dim"))
    for each in repair.tried:
        picked = words.picked(target, each.picking) if each.picking else ""
        style = "green" if each.standing == "confirmed" else ""
        said = words.fate(each, target) if each.picking else "not tried"
        sheet.line((said, style), lead=f"  {each.remedy.name:<{_NAME}}{picked:<15}")
    if repair.unplaced:
        sheet.line(("NOT OFFERED", "bold"))
    for reason in dict.fromkeys(each.reason for each in repair.unplaced):
        names = ", ".join(each.name for each in repair.unplaced if each.reason == reason)
        sheet.line(f"{names}: ", (reason, "dim"), lead="  ")
    sheet.gap()


def _attempt(sheet: Sheet, number: int, tried: Tried, gate: Comparison, target: Target) -> None:
    name = tried.remedy.name
    sheet.line((f"ATTEMPT {number}", "bold"), f"  {name}", (f"  {gate.run}", "dim"))
    for cell in gate.cells:
        if cell.probe == target.probe.id:
            _curves(sheet, cell)
    cell = target.cell_in(gate)
    if cell.change:
        sheet.line(f"At depth {target.depth}: {cells.evidence(cell)}", lead="  ")
    others = Counter(cells.LOOKS[c.verdict].word for c in gate.cells if c.counts and c is not cell)
    if others:
        sheet.line(f"Other cells: {listed(f'{n:,} {w}' for w, n in others.items())}.", lead="  ")
    blocking = words.obstacles(gate)
    for each in blocking[:_LISTED]:
        look = cells.LOOKS[each.verdict]
        sheet.line(words.obstacle(each), lead=(f"  {look.sign} ", look.colour))
    if rest := len(blocking[_LISTED:]):
        sheet.line(f"and {rest:,} more", lead="    ")
    if tried.standing == "confirmed":
        _example(sheet, cell)
    sheet.gap()


def _curves(sheet: Sheet, cell: ComparedCell) -> None:
    look = cells.LOOKS[cell.verdict]
    if cell.boundary:
        sheet.line(cell_name(cell), lead="  ")
    sides = (
        ("" if cell.boundary else cell_name(cell), "before", cell.baseline, cells.before(cell)),
        ("", "after", cell.candidate, cells.after(cell)),
    )
    for label, side, counts, share in sides:
        filled = round(share.value * _BAR) if share else 0
        figures = f"{counts.passed:,}/{counts.scored:,}" if counts else ""
        unscored = f", {counts.unscored:,} unscored" if counts and counts.unscored else ""
        verdict: Part = (f"  {look.sign} {look.word}", look.colour) if side == "after" else ""
        sheet.line(
            ("▇" * filled, "dim" if side == "before" else look.colour),
            ("·" * (_BAR - filled), "dim"),
            f" {cells.rate(share):>4}  {figures}{unscored}",
            verdict,
            lead=f"  {label:<11}{side:<7}",
        )


def _example(sheet: Sheet, cell: ComparedCell) -> None:
    """The first pair that the remedy gained, so that none is chosen for looking good."""
    for before, after in zip(cell.baseline_trials, cell.candidate_trials, strict=False):
        if after.grade.passed and before.grade.passed is False:
            sheet.line(shortened(after.ask, 200), lead=("  asked   ", "dim"))
            for side, trial in (("before", before), ("after", after)):
                said = "".join(piece.text for piece in quotation(trial, 180))
                sheet.line(said, lead=(f"  {side:<8}", "dim"))
            return


def _edit(sheet: Sheet, offered: Tried, plan: RepairPlan) -> None:
    remedy = offered.remedy
    sheet.line(("THE EDIT", "bold"), (f"  {words.TITLES[remedy.name]}", "dim"))
    sheet.diff(edit_diff(plan.job.character, remedy.character))
    change = "adds {} to" if remedy.tokens >= 0 else "takes {} from"
    size = tokens(abs(remedy.tokens), exact=plan.exact_tokens)
    sheet.line(f"It {change.format(size)} every prompt.")
    sheet.gap()
