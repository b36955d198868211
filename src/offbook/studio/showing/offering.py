"""What Trim and Repair share: the task, its result, the replies behind it, and Apply."""

from collections.abc import Callable
from functools import partial

from aiohttp import web

from offbook.cartridge.editing import stamp_of
from offbook.errors import InputError
from offbook.gate.records import stored_comparison
from offbook.gate.watcher import GateWatcher
from offbook.report.gates.pairs import pairs
from offbook.studio.drafts.saving import marked_diff
from offbook.studio.offers import Offer
from offbook.studio.showing.paging import chosen_cells, chosen_probe, page_of
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit

_GONE = (
    "That result is gone: only the latest is kept, until the studio stops. Run it again, which "
    "reuses the stored replies."
)


class Progress(GateWatcher):
    def __init__(self, task: Task) -> None:
        self.task, self.drawn = task, 0
        self.settled: list[tuple[str, str]] = []
        task.view = "offers/live.html", {"it": self}

    def replied(self) -> None:
        self.drawn += 1
        self.task.stop_if_cancelled()


def start(visit: Visit, title: str, find: Callable[[Task], Offer], back: str) -> web.Response:
    """Cancelling ends in a result too, which holds what was known by then."""

    def work(task: Task) -> str:
        visit.studio.offers[_key(visit)] = find(task)
        return visit.link(f"/{_page(visit)}/result")

    return visit.start(f"{title} {visit.card.character.name}", work, back=back)


def latest(visit: Visit) -> Offer | None:
    return visit.studio.offers.get(_key(visit))


def routes(page: str) -> tuple[Route, ...]:
    return (
        Route("GET", f"{page}/result", _result),
        Route("GET", f"{page}/replies", _replies),
        Route("POST", f"{page}/apply", _apply),
    )


def _result(visit: Visit) -> web.Response:
    if not (offer := latest(visit)):
        raise InputError(_GONE)
    page, edit = _page(visit), offer.edit
    return visit.page(
        f"offers/{page}-result.html",
        offer=offer,
        is_stale=stamp_of(visit.path()) != offer.stamp,
        changes=edit and marked_diff(edit.before, edit.after),
        replies=partial(visit.link, f"/{page}/replies"),
        **offer.shown,
    )


def _replies(visit: Visit) -> web.Response:
    offer, gate = latest(visit), visit.text("gate")
    if not offer or gate not in offer.gates:
        raise InputError(_GONE)
    (card,) = stored_comparison(visit.studio.store, gate).cards
    probes = {probe.probe: probe for probe in card.probes if probe.cells}
    if not probes:
        raise InputError("No reply was drawn for this. Go back, and choose another.")
    probe = chosen_probe(visit, probes) if visit.text("probe") else next(iter(probes.values()))
    cells = chosen_cells(visit, probe.cells)
    paired = [(cell, pair) for cell in cells for pair in pairs(cell)]
    paired.sort(key=lambda each: -len({trial.grade.passed for _, trial in each[1].sides}))
    return visit.page(
        "offers/replies.html",
        back=visit.link(f"/{_page(visit)}/result"),
        sides=offer.gates[gate],
        card=card,
        probes=probes,
        probe=probe,
        chosen=cells,
        page=page_of(visit, paired),
        address=partial(visit.link, visit.route, gate=gate, probe=probe.probe),
    )


def _apply(visit: Visit) -> web.Response:
    offer = latest(visit)
    if not offer or not offer.edit or offer.edit.gate != visit.text("gate"):
        raise InputError(_GONE)
    warnings = offer.edit.save()
    offer.applied = True
    return visit.go(visit.link(f"/{_page(visit)}/result"), "\n".join(["Saved.", *warnings]))


def _page(visit: Visit) -> str:
    return visit.route.split("/")[1]


def _key(visit: Visit) -> tuple[str, str]:
    return _page(visit), visit.path().as_posix()
