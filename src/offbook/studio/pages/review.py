"""The review queue: stored replies, one key each, with the judge's answer hidden."""

from contextlib import suppress
from typing import get_args

from aiohttp import web

from offbook.authoring.reviewing.notebook import Notebook
from offbook.authoring.reviewing.pools import NothingToReviewError, Stock, take_stock
from offbook.authoring.reviewing.sitting import Answer, Sitting, sitting_on
from offbook.authoring.reviewing.wording import question_of
from offbook.checks.calibration.labels import LABELS_FILE
from offbook.config.file import read_config
from offbook.errors import InputError
from offbook.report.listings.reviews import still_queued
from offbook.studio.evidence import evidence_of
from offbook.studio.reviews import Review
from offbook.studio.visit import Route, Visit

_SAMPLE = 30


def show(visit: Visit) -> web.Response:
    stock, sitting = _prepare(visit, _SAMPLE)
    # One that was finished, or is of an earlier run, must not hide what waits now.
    review = visit.studio.reviews.of(visit.path())
    if review and review.question and review.stock.run == stock.run:
        return visit.page("review.html", **_values(review))
    queued = sum(sitting.as_known(each).passed is None for each in stock.queue)
    return visit.page("review.html", review=None, queued=queued, others=sitting.total - queued)


def begin(visit: Visit) -> web.Response:
    sample = _SAMPLE if visit.text("which") == "sample" else 0
    visit.studio.reviews.begin(visit.path(), *_prepare(visit, sample))
    return visit.go(visit.link("/review"))


def answer(visit: Visit) -> web.Response:
    given = next((each for each in get_args(Answer) if each == visit.text("answer")), None)
    if not given:
        raise InputError("Answer yes, no, skip or back.")
    review = visit.studio.reviews.answer(visit.path(), visit.text("question"), given)
    if not review:
        return visit.go(visit.link("/review"), "Your answers are saved.")
    return visit.update({"sitting": visit.html("review-sitting.html", **_values(review))})


def _values(review: Review) -> dict[str, object]:
    return {
        "review": review,
        "asked": question_of(review.question) if review.question else [],
        "waiting": still_queued(review.stock, review.sitting.answers),
    }


def _prepare(visit: Visit, count: int) -> tuple[Stock, Sitting]:
    project = read_config(visit.studio.options.get("config")).path.parent
    notebook = Notebook(project / LABELS_FILE)
    stock = Stock(run="", queue=(), candidates=(), notices=())
    for run in _runs(visit):
        with suppress(NothingToReviewError):
            found = take_stock(visit.studio.store, run, (), project, notebook.path)
            stock = found if found.queue or not stock.run else stock
    return stock, sitting_on(stock, notebook, count=count)[0]


def _runs(visit: Visit) -> list[str]:
    """A later test must not hide the queue of a gate that an approval waits for."""
    with evidence_of(visit.studio, visit.card) as evidence:
        test, gate = evidence.latest_test_name, evidence.latest_gate
        return [name for name in (test, gate and gate.name) if name]


ROUTES = (
    Route("GET", "/review", show),
    Route("POST", "/review/begin", begin),
    Route("POST", "/review/answer", answer),
)
