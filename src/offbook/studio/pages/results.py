"""Testing a card, and reading which of its lines hold."""

from functools import partial

from aiohttp import web

from offbook.config.options import Options
from offbook.config.resolving import resolve_job
from offbook.errors import InputError
from offbook.phrases import dollars
from offbook.report import account
from offbook.report.card_text import card_fields
from offbook.report.findings import by_course, every_cell, findings, tested_depths
from offbook.report.gates.pairs import OUTCOMES
from offbook.report.headline import headline
from offbook.run.job import Job
from offbook.studio.evidence import evidence_of
from offbook.studio.faults import explained
from offbook.studio.showing.charts import Guide
from offbook.studio.showing.live import watched_test
from offbook.studio.showing.paging import chosen_cells, chosen_probe, page_of
from offbook.studio.showing.sizes import sizes_of
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit
from offbook.suite.schema import Suite

_TO_RUN = {"ask", "check", "floor", "setup", "within"}


def show(visit: Visit) -> web.Response:
    card = visit.card
    job, problem = None, None
    try:
        job = resolve_job(card, visit.studio.options)
    except InputError as error:  # Earlier results can still be read.
        problem = explained(error)
    page = partial(visit.page, sizes=sizes_of(job) if job else {}, problem=problem)
    with evidence_of(visit.studio, card) as evidence:
        if not (name := visit.text("run")) and not evidence.tests:
            return page("results/untested.html", job=job)
        test = (not name and evidence.latest_test()) or evidence.test(
            name or evidence.tests[0][0].name
        )
        found = findings(test)
        replies = partial(visit.link, "/results/replies", run=test.run)
        return page(
            "results/test.html",
            evidence=evidence,
            test=test,
            found=found,
            groups=by_course(found),
            headline=headline(found),
            depths=tested_depths(test),
            fields=card_fields(test, found),
            suite_changed=job and job.suite_path and _asks_more(job, evidence.suite_of(test)),
            account=account,
            dollars=dollars,
            replies=replies,
            guide=Guide(replies),
        )


def start(visit: Visit) -> web.Response:
    card, options = visit.card, visit.studio.options
    if not (size := sizes_of(resolve_job(card, options)).get(visit.text("size") or "whole")):
        raise InputError("The suite has changed. Load the page again, and choose a size of test.")
    sized: Options = options | size.options | {"retry_errors": True}
    job = resolve_job(card, sized)

    def work(task: Task) -> str:
        return visit.link("/results", run=watched_test(task, job).run)

    return visit.start(f"Testing {card.character.name}", work, back=visit.link("/results"))


def replies(visit: Visit) -> web.Response:
    with evidence_of(visit.studio, visit.card) as evidence:
        test = evidence.test(visit.text("run"))
        is_of_today = evidence.is_of_today(test.conditions)
    found = {finding.curve.probe: finding for finding in findings(test)}
    finding = chosen_probe(visit, found)
    cells = chosen_cells(visit, every_cell(finding.curve))
    # Those that can be read come first, and of them those with a fault to mark.
    trials = sorted(
        ((cell, trial) for cell in cells for trial in cell.trials),
        key=lambda each: (not each[1].kept, each[0].standing != "fails", not each[1].grade.span),
    )
    by_outcome = {
        OUTCOMES[passed]: [each for each in trials if each[1].grade.passed is passed]
        for passed in (False, None, True)
    }
    first = next((outcome for outcome, some in by_outcome.items() if some), "failed")
    shown = visit.text("show") if visit.text("show") in by_outcome else first
    lines = [line for line in test.coverage if finding.curve.probe in line.probes]
    siblings = dict.fromkeys(probe for line in lines for probe in line.probes if probe in found)
    address = partial(visit.link, "/results/replies", run=test.run, probe=finding.curve.probe)
    return visit.page(
        "results/replies.html",
        test=test,
        is_of_today=is_of_today,
        finding=finding,
        cells=cells,
        by_outcome=by_outcome,
        shown=shown,
        page=page_of(visit, by_outcome[shown]),
        fields=list(dict.fromkeys(p.field for line in lines for p in line.instruction.places)),
        siblings=[found[probe] for probe in siblings if found[probe] is not finding],
        address=address,
        guide=Guide(address),
    )


def _asks_more(job: Job, tested: Suite) -> bool:
    """Whether today's suite has a probe that the test's had not, or not in this form."""
    then = {probe.id: probe.model_dump(mode="json", include=_TO_RUN) for probe in tested.probes}
    return any(then.get(p.id) != p.model_dump(mode="json", include=_TO_RUN) for p in job.probes)


ROUTES = (
    Route("GET", "/results", show),
    Route("POST", "/results", start),
    Route("GET", "/results/replies", replies),
)
