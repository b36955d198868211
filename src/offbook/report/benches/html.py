"""A bench's report as one HTML file, with every reply in it."""

from offbook.bench.results import Played
from offbook.report.benches.heading import model_of, without_folders
from offbook.report.benches.reports import Report
from offbook.report.benches.runs import STATUS_WORDS
from offbook.report.page import page_environment


def render_page(report: Report) -> str:
    environment = page_environment("offbook.report.benches", css="bench.css")
    environment.filters.update(model=model_of, faults=_faults, without_folders=without_folders)
    rows = list(zip(*(run.units for run in report.runs), strict=True))
    by_role = [
        (role, [units for units in rows if units[0].role.id == role.id])
        for role in report.runs[0].corpus.characters
    ]
    return environment.get_template("bench.html").render(report=report, by_role=by_role)


def _faults(played: Played) -> list[str]:
    if played.grades is None:
        return [f"{STATUS_WORDS[played.status]}, not scored"]
    faults = [each.constraint for each in played.grades.constraints if each.passed is False]
    if diagnosis := played.grades.diagnosis:
        faults += filter(None, [diagnosis.problem])
        fields = diagnosis.fields.items()
        faults += (f"{name}: {state}" for name, state in fields if state not in ("right", "unread"))
    return faults
