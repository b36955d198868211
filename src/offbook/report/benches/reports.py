"""What the report of a run holds, for a terminal and a page alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from offbook.bench.mechanics import mechanics_of
from offbook.bench.quality.results import RubricScores
from offbook.bench.results import BenchRun
from offbook.report.benches.as_json import Fields, run_json, shareable
from offbook.report.benches.heading import SCRIPTED, model_of, setting
from offbook.report.benches.quality import scores_json, scores_section
from offbook.report.benches.runs import conditions_section, mechanical_sections
from offbook.report.sections import Section, print_sections
from offbook.report.sheet import Sheet

_UNJUDGED = Section(title="Quality", notes=["Unmeasured. `offbook bench judge` measures it."])


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    title: str
    lines: Sequence[str]
    sections: Sequence[Section]
    runs: Sequence[BenchRun]
    """Whose replies a page shows."""

    @property
    def label(self) -> str | None:
        return SCRIPTED if any(run.conditions.scripted for run in self.runs) else None


def report_json(run: BenchRun, scores: RubricScores | None) -> Fields:
    return run_json(run) | {"rubric": scores and shareable(run, scores_json(scores))}


def run_report(run: BenchRun, scores: RubricScores | None) -> Report:
    stored = sum(played.reply is not None for _, played in run.played())
    drawn = f"{run.name} · {run.generated:,} generated, {stored - run.generated:,} reused"
    quality = scores_section(scores) if scores else _UNJUDGED
    sections = [*mechanical_sections(run, mechanics_of(run)), quality, conditions_section(run)]
    return Report(title=model_of(run), lines=(setting(run), drawn), sections=sections, runs=(run,))


def print_report(report: Report, sheet: Sheet) -> None:
    if report.label:
        sheet.line((report.label, "bold yellow"))
    sheet.line((report.title, "bold"))
    for line in report.lines:
        sheet.line((line, "dim"))
    print_sections(report.sections, sheet)
