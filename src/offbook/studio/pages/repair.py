"""Trying remedies for a line that fades."""

from dataclasses import replace
from functools import partial

from aiohttp import web

from offbook.authoring.fixing.planning import RepairPlan
from offbook.authoring.fixing.remedies import foreseen_unplaced
from offbook.authoring.fixing.results import Remedy, Tried
from offbook.authoring.fixing.running import run_repair, save_remedy
from offbook.authoring.fixing.watcher import RepairWatcher, Step
from offbook.cartridge.editing import stamp_of
from offbook.config.fixing import resolve_repair
from offbook.errors import InputError
from offbook.phrases import dollars
from offbook.report.fixes import words
from offbook.studio.offers import Edit, Offer
from offbook.studio.showing import offering
from offbook.studio.showing.asking import gate_options
from offbook.studio.showing.charts import Guide
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit

_STEPS: dict[Step, str] = {
    "picking": "A first look at",
    "screening": "Checking the other lines, with",
    "confirming": "Confirming",
}


def show(visit: Visit) -> web.Response:
    plan = _plan(visit, glancing=True)
    with visit.studio.rooms.of(plan.job, afresh=False) as model:
        unplaced = foreseen_unplaced(plan, model.room)
    return visit.page(
        "offers/repair.html",
        plan=plan,
        unplaced=unplaced,
        offer=offering.latest(visit),
        said=words,
        dollars=dollars,
    )


def start(visit: Visit) -> web.Response:
    stamp = stamp_of(visit.path())
    _plan(visit, glancing=True)  # So that a refusal shows in the form.

    def find(task: Task) -> Offer:
        plan = _plan(visit, glancing=False)
        repair, edit = run_repair(plan, _Progress(task)), None
        if (offered := repair.offered) and offered.confirming:
            save = partial(save_remedy, visit.card, offered.remedy, stamp=stamp)
            edit = Edit(plan.job.character, offered.remedy.character, offered.confirming.run, save)
        gates = {gate.run: ("Before", "With the remedy") for gate in repair.gates}
        shown = {"plan": plan, "repair": repair, "said": words, "guide_for": partial(_guide, visit)}
        return Offer(shown=shown, gates=gates, stamp=stamp, edit=edit)

    back = visit.link("/repair", probe=visit.text("probe"))
    return offering.start(visit, "Repairing", find, back=back)


def _plan(visit: Visit, *, glancing: bool) -> RepairPlan:
    if not (probe := visit.text("probe")):
        raise InputError("Open Test, and choose “Try to repair this” beside a line that fades.")
    rooms = partial(visit.studio.rooms.of, afresh=True) if glancing else None
    plan = resolve_repair(visit.card, {**gate_options(visit), "probes": [probe]}, glancing=rooms)
    # The studio has no writer model.
    return replace(plan, remedies=tuple(r for r in plan.remedies if not r.startswith("rewording")))


def _guide(visit: Visit, gate: str) -> Guide:
    return Guide(partial(visit.link, "/repair/replies", gate=gate))


class _Progress(offering.Progress, RepairWatcher):
    def test_began(self, replies: int, stored: int) -> None:
        self.task.now("Finding where the line fades")

    def step_began(self, step: Step, remedy: Remedy) -> None:
        self.task.now(f"{_STEPS[step]} {words.TITLES[remedy.name]}")

    def step_ended(self, step: Step, tried: Tried) -> None:
        if step == "picking" or tried.standing != "not_reached":
            said = "promising" if tried.standing == "not_reached" else tried.standing
            self.settled.append((words.TITLES[tried.remedy.name], said.replace("_", " ")))


ROUTES = (
    Route("GET", "/repair", show),
    Route("POST", "/repair", start),
    *offering.routes("/repair"),
)
