"""A panel in a terminal or a CI log. Models' words are cut short; the page has them whole."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from rich.console import Console
from rich.text import Text

from offbook.panel.results import Finding, FindingTier, Panel, Quote, Verdict
from offbook.report.benches.sections import print_sections
from offbook.report.panels import words
from offbook.report.panels.curve import curve
from offbook.report.phrases import counted, one_line, shortened
from offbook.report.sheet import Part, Sheet

_COLOURS: dict[Verdict, str] = {
    "pass": "green",
    "conditional": "yellow",
    "fail": "red",
    "undecided": "magenta",
}
_TIER_COLOURS: dict[FindingTier, str] = {"M": "red", "S": "yellow", "R": "cyan"}
_EXPLAINED = 5  # Findings that get what was said of them; the others get two lines each.
_LISTED = 4  # Lines in a list before it is folded.
_LINE = 68  # Characters that fit beside a label in 80 columns.
_CONTEXT = 40  # Characters of a reply on each side of the quoted words.
_NAME = 26
_LONGEST_BAR = 30
_INDENT = " " * 6


def print_panel(panel: Panel, console: Console) -> None:
    sheet = Sheet(console)
    _opening(sheet, panel)
    _findings(sheet, panel)
    _rejected(sheet, panel)
    _reviewers(sheet, panel)
    _plot(sheet, panel)
    _doubts(sheet, panel)
    _unverified(sheet, panel)
    _ending(sheet, panel)


def _verdict(sheet: Sheet, panel: Panel) -> None:
    badges = [(panel.verdict.upper(), _COLOURS[panel.verdict])]
    badges += [("INVALID", "red")] * (not panel.valid) + [("STAND-IN", "yellow")] * panel.stand_in
    sheet.line(
        *chain(*(((f"[{word}]", f"bold reverse {colour}"), " ") for word, colour in badges)),
        (f"{shortened(panel.target.name, _LINE)}: {words.tally(panel)}.", "bold"),
    )


def _opening(sheet: Sheet, panel: Panel) -> None:
    _verdict(sheet, panel)
    sheet.gap()
    if not panel.valid:
        sheet.line((words.INVALID, "bold red"))
    for reason in panel.reasons:
        sheet.line(reason)
    if warning := words.stand_in_warning(panel):
        sheet.line(("Stand-in: ", "bold yellow"), (warning, "yellow"))


def _heading(sheet: Sheet, title: str, gloss: str = "", colour: str = "") -> None:
    sheet.gap()
    sheet.line((title, f"bold {colour}"), (f"  {gloss}", "dim"))


def _findings(sheet: Sheet, panel: Panel) -> None:
    explained = {finding.id for finding in words.standing(panel)[:_EXPLAINED]}
    for tier, findings in words.by_tier(panel).items():
        name, advice = words.TIERS[tier]
        _heading(sheet, f"{name.capitalize()} ({tier})", advice, _TIER_COLOURS[tier])
        for before, finding in zip([None, *findings], findings, strict=False):
            if before and before.id in explained:
                sheet.gap()
            if finding.id in explained:
                _in_full(sheet, panel, finding)
            else:
                _in_brief(sheet, panel, finding)


def _number(finding: Finding) -> Part:
    colour = "dim" if finding.rejected else _TIER_COLOURS[finding.tier]
    return f"  {finding.id:<3} ", f"bold {colour}"


def _label(name: str) -> Part:
    return f"{_INDENT}{name:<8}", "dim"


def _quoted(finding: Finding, length: int) -> str:
    return f"“{shortened(finding.concern.quote.text, length)}”"


def _in_full(sheet: Sheet, panel: Panel, finding: Finding) -> None:
    quote = finding.concern.quote
    sheet.line((_quoted(finding, 3 * _LINE), "bold"), lead=_number(finding))
    sheet.line(shortened(words.place(quote), 2 * _LINE), lead=_label("where"))
    if quote.exchanges:
        sheet.line(shortened(quote.exchanges[-1].said, 2 * _LINE), lead=_label("asked"))
        sheet.line(*_marked(quote), lead=_label("reply"))
    for row, voice in enumerate(finding.voices[:_LISTED]):
        concern = voice.concern
        sheet.line(
            (voice.reviewer, "bold"),
            (f" ({concern.severity}, {words.spaced(concern.kind)}): ", "dim"),
            shortened(concern.summary, _LINE),
            lead=_label("" if row else "said"),
        )
    if others := dict.fromkeys(voice.reviewer for voice in finding.voices[_LISTED:]):
        sheet.line((f"and more from {', '.join(others)}", "dim"), lead=_label(""))
    if finding.raised:
        sheet.line(f"to {finding.tier}, since reviewers agree", lead=_label("raised"))
    why = f": {shortened(finding.ruling.reason, _LINE)}" if finding.ruling else ""
    sheet.line(words.ruling(panel, finding), (why, "dim"), lead=_label("ruling"))


def _marked(quote: Quote) -> list[Part]:
    """Guillemets keep the mark where there is no colour."""
    before, after = words.around(quote)
    return [
        f"…{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before,
        (f"«{shortened(quote.text, _LINE)}»", "bold red"),
        f"{after[:_CONTEXT].rstrip()}…" if len(after.rstrip()) > _CONTEXT else after,
    ]


def _in_brief(sheet: Sheet, panel: Panel, finding: Finding) -> None:
    facts = [
        shortened(words.place(finding.concern.quote), _LINE),
        ", ".join(finding.reviewers),
        *["raised"] * finding.raised,
        words.ruling(panel, finding),
    ]
    sheet.line(_quoted(finding, _LINE), lead=_number(finding))
    sheet.line((" · ".join(facts), "dim"), lead=_INDENT)


def _rejected(sheet: Sheet, panel: Panel) -> None:
    if findings := words.rejected(panel):
        _heading(sheet, f"Rejected by {words.judge(panel)}", "these do not count")
    for finding in findings[:_LISTED]:
        sheet.line((f"{finding.tier} {_quoted(finding, _LINE)}", "dim"), lead=_number(finding))
    _more(sheet, len(findings))


def _more(sheet: Sheet, count: int) -> None:
    if count > _LISTED:
        sheet.line((f"and {count - _LISTED:,} more", "dim"), lead="  ")


def _list(sheet: Sheet, entries: Sequence[tuple[str, str]], *, fold: bool = True) -> None:
    for name, text in entries[: _LISTED if fold else None]:
        sheet.line((f"{name}: ", "bold"), text, lead="  - ")
    if fold:
        _more(sheet, len(entries))


def _reviewers(sheet: Sheet, panel: Panel) -> None:
    print_sections([words.reviewers(panel)], sheet)
    for review in panel.reviews:
        if review.problems:
            first, *others = dict.fromkeys(review.problems)
            more = f" And {counted(len(others), 'other problem')}." if others else ""
            problem = f"{review.reviewer}: {shortened(first, 3 * _LINE)}{more}"
            sheet.line((problem, "yellow"), lead=("  ! ", "yellow"))
    _heading(sheet, "Models")
    for tier, model in words.models(panel):
        sheet.line(model, lead=(f"  {tier:<13}", "dim"))


def _plot(sheet: Sheet, panel: Panel) -> None:
    _heading(sheet, "Findings against reviewers", "distinct ones, as each was seated")
    steps = curve(panel) if panel.findings else []
    names = [sheet.text(step.review.reviewer) for step in steps]
    column = min(max((name.cell_len for name in names), default=0), _NAME, sheet.width // 3)
    room = min(_LONGEST_BAR, sheet.width // 3)
    for name, step in zip(names, steps, strict=True):
        name.truncate(column, overflow="crop", pad=True)
        new = step.review.new_findings
        scale = min(room / max(steps[-1].total, 1), 3)
        whole, old = (round(count * scale) for count in (step.total, step.total - new))
        change = f"+{new:,}" if step.heard else step.review.status
        bar = sheet.text(("=" * old, "dim"), ("+" * (whole - old), "cyan"), f" {step.total:,}")
        sheet.write(Text.assemble("  ", name, " |", bar, sheet.text((f" ({change})", "dim"))))
    for line in filter(None, (words.STOPS[panel.stopped], words.passed_over(panel))):
        sheet.line((line, "dim"), lead="  ")


def _doubts(sheet: Sheet, panel: Panel) -> None:
    if panel.conflicts:
        _heading(sheet, "Conflicts", "where reviewers disagree about the same words")
        _list(sheet, [(each.finding, words.conflict(each)) for each in panel.conflicts])
    if panel.uncovered:
        _heading(sheet, "Uncovered standpoints", "nobody reported from these", "yellow")
        gaps = [(gap.standpoint, words.uncovered(gap)) for gap in panel.uncovered]
        _list(sheet, [(name, shortened(why, 3 * _LINE)) for name, why in gaps], fold=False)
    _heading(sheet, "Stance check")
    result, *figures = words.stance_check(panel)
    sheet.line((result, "" if panel.valid else "bold red"), lead="  ")
    for line in figures:
        sheet.line((line, "dim"), lead="  ")


def _unverified(sheet: Sheet, panel: Panel) -> None:
    for title, said in (
        ("Absences", [(each.reviewer, each.absences) for each in panel.reviews]),
        ("Open questions", [(each.reviewer, each.questions) for each in panel.reviews]),
    ):
        # One from each reviewer in turn, so that the first does not fill the list.
        turns = zip_longest(*([(name, text) for text in texts] for name, texts in said))
        if entries := list(dict.fromkeys(filter(None, chain(*turns)))):
            _heading(sheet, title, "unverified: they quote nothing, and are not findings")
            _list(sheet, [(name, shortened(text, _LINE + 40)) for name, text in entries])


def _ending(sheet: Sheet, panel: Panel) -> None:
    sheet.gap()
    for notice in panel.notices:
        sheet.line((one_line(notice), "yellow"))
    skill = f" Skill: {panel.skill}." if panel.skill else ""
    sheet.line((f"{words.spent(panel)}{skill} Stored as {panel.run}.", "dim"))
    sheet.gap()
    _verdict(sheet, panel)
    page = f"`offbook panel report {panel.run} --html panel.html` has it all."
    for row, step in enumerate(filter(None, (words.next_step(panel), page))):
        sheet.line(step, lead=(("" if row else "Next:").ljust(6), "bold"))
