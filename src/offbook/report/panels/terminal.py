"""A panel in a terminal or a CI log. Models' words are cut short; the page has them whole."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from rich.console import Console
from rich.text import Text

from offbook.evidence.keeping import Keep
from offbook.panel.results import Finding, FindingTier, Panel, Quote, Verdict
from offbook.phrases import counted, one_line, shortened
from offbook.report.panels import words
from offbook.report.panels.curve import curve
from offbook.report.sections import print_sections
from offbook.report.sheet import Part, Sheet

_COLOURS: dict[Verdict, str] = {
    "pass": "green",
    "conditional": "yellow",
    "fail": "red",
    "undecided": "magenta",
}
_TIER_COLOURS: dict[FindingTier, str] = {"M": "red", "S": "yellow", "R": "cyan"}
_EXPLAINED = 5  # Findings that get what was said of them; the others get a quote and their facts.
_LISTED = 4  # Entries in a list before it is folded.
_NAMED = 2  # Reviewers beside a finding that is not explained.
_QUOTED = 60  # Characters.
_CONTEXT = 30  # Of a reply, on each side of the quoted words.
_NAME = 22  # What the table of reviewers leaves of 80 columns.
_LONGEST_BAR = 30
_AROUND_A_BAR = len("   | 100 (unusable)")
_WIDEST_FINDING = 3
_INDENT = " " * 6


def print_panel(
    panel: Panel, console: Console, store: Path | None = None, keep: Keep = "all"
) -> None:
    sheet = Sheet(console)
    _opening(sheet, panel)
    _findings(sheet, panel)
    _rejected(sheet, panel)
    _reviewers(sheet, panel)
    _plot(sheet, panel)
    _doubts(sheet, panel)
    _unverified(sheet, panel)
    _ending(sheet, panel, store, keep)


def _verdict(sheet: Sheet, panel: Panel) -> None:
    badges = [(panel.verdict.upper(), _COLOURS[panel.verdict])]
    badges += [("INVALID", "red")] * (not panel.valid) + [("STAND-IN", "yellow")] * panel.stand_in
    parts: list[Part] = []
    for word, colour in badges:
        parts += [(f"[{word}]", f"bold reverse {colour}"), " "]
    sheet.line(*parts, (f"{shortened(panel.target.name, _QUOTED)}: {words.tally(panel)}.", "bold"))


def _opening(sheet: Sheet, panel: Panel) -> None:
    _verdict(sheet, panel)
    sheet.gap()
    if not panel.valid:
        sheet.line((words.INVALID, "bold red"))
    for reason in panel.reasons:
        sheet.line(reason)
    if warning := words.stand_in_warning(panel):
        sheet.line((warning, "yellow"))


def _findings(sheet: Sheet, panel: Panel) -> None:
    explained = {finding.id for finding in words.standing(panel)[:_EXPLAINED]}
    for tier, findings in words.by_tier(panel).items():
        name, advice = words.TIERS[tier]
        sheet.heading(f"{name.capitalize()} ({tier})", advice, _TIER_COLOURS[tier])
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


def _clipped(sheet: Sheet, *parts: Part, lead: Part, lines: int = 1, closing: str = "") -> None:
    """As `Sheet.line`, in at most so many lines. `closing` ends it even if it is cut."""
    first = sheet.text(lead)
    room = max(sheet.width - first.cell_len, 8)
    wrapped = sheet.wrapped(sheet.text(*parts, closing), room)
    if len(wrapped) > lines:
        last, end = wrapped[lines - 1], sheet.text("…", closing)
        last.truncate(room - end.cell_len, overflow="crop")
        last.rstrip()
        last.append(end)
    for row, line in enumerate(wrapped[:lines]):
        sheet.write(Text.assemble(" " * first.cell_len if row else first, line))


def _quote(sheet: Sheet, finding: Finding, style: str = "", lines: int = 1) -> None:
    opened = f"“{one_line(finding.concern.quote.text)}"
    _clipped(sheet, (opened, style), lead=_number(finding), lines=lines, closing="”")


def _name(reviewer: str) -> str:
    """The end stays, since it tells one persona's models apart."""
    half = _NAME // 2
    return reviewer if len(reviewer) <= _NAME else f"{reviewer[:half]}…{reviewer[1 - half :]}"


def _in_full(sheet: Sheet, panel: Panel, finding: Finding) -> None:
    quote = finding.concern.quote
    _quote(sheet, finding, "bold", lines=3)
    sheet.line(words.place(quote), lead=_label("where"))
    if quote.exchanges:
        _clipped(sheet, quote.exchanges[-1].said, lead=_label("asked"), lines=2)
        sheet.line(*_marked(quote), lead=_label("reply"))
    for row, voice in enumerate(finding.voices[:_LISTED]):
        concern = voice.concern
        _clipped(
            sheet,
            (_name(voice.reviewer), "bold"),
            (f" ({concern.severity}, {words.spaced(concern.kind)}): ", "dim"),
            concern.summary,
            lead=_label("" if row else "said"),
            lines=2 if row else 3,
        )
    if others := dict.fromkeys(_name(voice.reviewer) for voice in finding.voices[_LISTED:]):
        sheet.line((f"and more from {', '.join(others)}", "dim"), lead=_label(""))
    if finding.raised:
        sheet.line(f"to {finding.tier}, since reviewers agree", lead=_label("raised"))
    why = f": {finding.ruling.reason}" if finding.ruling else ""
    _clipped(sheet, words.ruling(panel, finding), (why, "dim"), lead=_label("ruling"), lines=2)


def _marked(quote: Quote) -> list[Part]:
    """Guillemets keep the mark where there is no colour."""
    before, after = words.around(quote)
    if len(before) > _CONTEXT:
        before = f"…{before[-_CONTEXT:].split(' ', 1)[-1]}"
    if len(after.rstrip()) > _CONTEXT:
        after = f"{after[:_CONTEXT].rsplit(' ', 1)[0]}…"
    return [before, (f"«{shortened(quote.text, _QUOTED)}»", "bold red"), after]


def _in_brief(sheet: Sheet, panel: Panel, finding: Finding) -> None:
    others = len(finding.reviewers[_NAMED:])
    facts = [
        words.place(finding.concern.quote),
        ", ".join(map(_name, finding.reviewers[:_NAMED])) + f" and {others} more" * bool(others),
        *["raised"] * finding.raised,
        words.ruling(panel, finding),
    ]
    _quote(sheet, finding)
    sheet.line((" · ".join(facts), "dim"), lead=_INDENT)


def _rejected(sheet: Sheet, panel: Panel) -> None:
    if findings := words.rejected(panel):
        sheet.heading(f"Rejected by {words.judge(panel)}", "these do not count")
    for finding in findings[:_LISTED]:
        _quote(sheet, finding, "dim")
    _more(sheet, len(findings))


def _more(sheet: Sheet, count: int) -> None:
    if count > _LISTED:
        sheet.line((f"and {count - _LISTED:,} more", "dim"), lead="  ")


def _list(sheet: Sheet, entries: Sequence[tuple[str, str]], *, fold: bool = True) -> None:
    for name, text in entries[: _LISTED if fold else None]:
        _clipped(
            sheet,
            (f"{shortened(name, _QUOTED)}: ", "bold"),
            text,
            lead="  - ",
            lines=2 if fold else 4,
        )
    if fold:
        _more(sheet, len(entries))


def _reviewers(sheet: Sheet, panel: Panel) -> None:
    table = words.reviewers(panel)
    rows = [(_name(reviewer), *cells) for reviewer, *cells in table.rows]
    print_sections([replace(table, rows=rows)], sheet)
    for review in panel.reviews:
        if review.problems:
            first, *others = dict.fromkeys(review.problems)
            more = f" And {counted(len(others), 'other problem')}." if others else ""
            problem = f"{_name(review.reviewer)}: {first}{more}"
            _clipped(sheet, (problem, "yellow"), lead=("  ! ", "yellow"), lines=4)
    sheet.heading("Models")
    for tier, model in words.models(panel):
        sheet.line(model, lead=(f"  {tier:<13}", "dim"))


def _plot(sheet: Sheet, panel: Panel) -> None:
    sheet.heading("Findings against reviewers", "distinct ones, as each was seated")
    steps = curve(panel) if panel.findings else []
    names = [sheet.text(_name(step.review.reviewer)) for step in steps]
    column = min(max((name.cell_len for name in names), default=0), sheet.width // 3)
    room = max(min(_LONGEST_BAR, sheet.width - column - _AROUND_A_BAR), 1)
    scale = min(room / max(len(panel.findings), 1), _WIDEST_FINDING)
    for name, step in zip(names, steps, strict=True):
        name.truncate(column, overflow="crop", pad=True)
        new = step.review.new_findings
        whole, old = (round(count * scale) for count in (step.total, step.total - new))
        change = f"+{new:,}" if step.heard else step.review.status
        bar = sheet.text(("=" * old, "dim"), ("+" * (whole - old), "cyan"), f" {step.total:,}")
        sheet.write(Text.assemble("  ", name, " |", bar, sheet.text((f" ({change})", "dim"))))
    for line in filter(None, (words.STOPS[panel.stopped], words.passed_over(panel))):
        sheet.line((line, "dim"), lead="  ")


def _doubts(sheet: Sheet, panel: Panel) -> None:
    if panel.conflicts:
        sheet.heading("Conflicts", "where reviewers disagree about the same words")
        _list(sheet, [(each.finding, words.conflict(each)) for each in panel.conflicts])
    if panel.uncovered:
        sheet.heading("Uncovered standpoints", "nobody reported from these", "yellow")
        gaps = [(gap.standpoint, words.uncovered(gap)) for gap in panel.uncovered]
        _list(sheet, gaps, fold=False)
    sheet.heading("Stance check")
    result, *figures = words.stance_check(panel)
    sheet.line((result, "" if panel.valid else "bold red"), lead="  ")
    for line in figures:
        sheet.line((line, "dim"), lead="  ")


def _unverified(sheet: Sheet, panel: Panel) -> None:
    for title, said in (
        ("Absences", [(_name(each.reviewer), each.absences) for each in panel.reviews]),
        ("Open questions", [(_name(each.reviewer), each.questions) for each in panel.reviews]),
    ):
        # One from each reviewer in turn, so that the first does not fill the list.
        turns = zip_longest(*([(name, text) for text in texts] for name, texts in said))
        if entries := list(dict.fromkeys(filter(None, chain(*turns)))):
            sheet.heading(title, "unverified: they quote nothing, and are not findings")
            _list(sheet, entries)


def _ending(sheet: Sheet, panel: Panel, store: Path | None, keep: Keep) -> None:
    sheet.gap()
    for notice in panel.notices:
        sheet.line((one_line(notice), "yellow"))
    skill = f" Skill: {panel.skill}." if panel.skill else ""
    sheet.line((words.spent(panel), "dim"))
    stored = "Not stored, since `keep` is `none`" if keep == "none" else f"Stored as {panel.run}"
    sheet.line((f"{stored}.{skill}", "dim"))
    if keep == "all":
        sheet.line(("With --html FILE, a page has every word that is cut short here.", "dim"))
    sheet.gap()
    _verdict(sheet, panel)
    if step := words.next_step(panel, store, keep):
        sheet.line(step, lead=("Next: ", "bold"))
