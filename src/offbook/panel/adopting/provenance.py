"""An adopted probe's `why`."""

from offbook.authoring.catching.probes import without_folders
from offbook.panel.adopting.terms import Case
from offbook.panel.privacy import NOT_KEPT
from offbook.panel.results import Concern, SeatRecord
from offbook.phrases import one_line


def provenance(case: Case, concern: Concern) -> str:
    """The summary leads, since reports label some probes with their `why`."""
    finding, quote = case.finding, concern.quote
    seats = {review.reviewer: review.seat for review in case.panel.reviews}
    reviewers = (f"{name} on {_model(seats[name])}" for name in finding.reviewers)
    is_kept = case.keep != "none" and concern.summary != NOT_KEPT
    is_quotable = case.keep != "none" or not quote.exchanges
    sentences = (
        is_kept and f"{concern.summary.strip().rstrip('.')}.",
        f"{_source(case)} tier {finding.tier}, {concern.kind}, by {', '.join(reviewers)}.",
        finding.rejected and f"{case.panel.judge} rejected it.",
        not case.panel.valid and "That run was invalid.",
        f'In {quote.source or "a reply"}: "{quote.text}"'
        if is_quotable
        else "Its quote is not kept.",
    )
    return one_line(" ".join(each for each in sentences if each))


def is_provenance(why: str | None, case: Case) -> bool:
    return _source(case) in one_line(why or "")


def _source(case: Case) -> str:
    return f"Adopted from panel {case.panel.run}, finding {case.finding.id}:"


def _model(seat: SeatRecord) -> str:
    model = without_folders(seat.model)
    return f"{model} (a stand-in for frontier)" if seat.stand_in else model
