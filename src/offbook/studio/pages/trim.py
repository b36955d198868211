"""Finding the lines that a card can lose."""

from collections.abc import Callable, Sequence
from functools import partial

from aiohttp import web

from offbook.authoring.ablating.lines import Line
from offbook.authoring.ablating.planning import AblationPlan
from offbook.authoring.ablating.results import Ablation, TriedLine
from offbook.authoring.ablating.running import run_ablation
from offbook.authoring.ablating.saving import save_trimmed
from offbook.authoring.ablating.watcher import AblationWatcher
from offbook.cartridge.editing import stamp_of
from offbook.config.ablating import resolve_ablation
from offbook.errors import InputError
from offbook.phrases import dollars, shortened
from offbook.report.ablations import words
from offbook.studio.offers import Edit, Offer
from offbook.studio.showing import offering
from offbook.studio.showing.asking import gate_options
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit

# In place of those that name a flag or a command.
_DOUBTS = words.DOUBTS | {
    "advisory": "Only a model can grade its probe, and none has been checked.",
    "waived": "Its probe is marked as a known fault, so proves nothing.",
    "cannot_fail": "Its probe may pass any reply at all, so proves nothing. Make it stricter.",
    "replayed": "The real chats may carry it. Its probe must also be asked at the very start.",
    "invalid": "Without it the card has a fault that stops any test.",
    "not_working": "Its probe fails even with the line. Reword it, or delete it yourself.",
    "unsettled": "There were too few replies to show a drop, or to rule one out.",
    "stopped": "The run was stopped before this was settled.",
}
_VALUES = {"said": words, "doubts": _DOUBTS, "dollars": dollars}


def show(visit: Visit) -> web.Response:
    stamp = stamp_of(visit.path())
    plan = _glance(visit)
    return visit.page(
        "offers/trim.html",
        plan=plan,
        stamp=stamp,
        offer=offering.latest(visit),
        name_of=_name,
        **_VALUES,
    )


def cost(visit: Visit) -> web.Response:
    return visit.update({"cost": visit.html("offers/cost.html", plan=_chosen(visit), **_VALUES)})


def start(visit: Visit) -> web.Response:
    ticked, stamp = _chosen(visit).to_try, visit.text("stamp")
    names, options = {*map(_name, ticked)}, gate_options(visit)

    def find(task: Task) -> Offer:
        # Again, since only now may a tokenizer be fetched.
        plan = resolve_ablation(visit.card, (), options, wanted=lambda line: _name(line) in names)
        ablation, edit = run_ablation(plan, _Progress(task)), None
        if trimmed := ablation.trimmed:
            save = partial(save_trimmed, visit.card, trimmed, stamp=stamp)
            edit = Edit(plan.job.character, trimmed.character, trimmed.run, save)
        gates = {
            step.run: ("The whole card",) if step.stage == "rate" else ("The whole card", "Trimmed")
            for steps in (*(t.steps for t in ablation.lines), *(a.steps for a in ablation.attempts))
            for step in steps
        }
        groups = [(_group(tried, ablation), tried) for tried in ablation.lines]
        shown = {"plan": plan, "ablation": ablation, "groups": groups, "asked": visit, **_VALUES}
        return Offer(shown=shown, gates=gates, stamp=stamp, edit=edit)

    return offering.start(visit, "Trimming", find, back=visit.link("/trim"))


def _chosen(visit: Visit) -> AblationPlan:
    """The lines that were ticked, and those that cannot be tried, which the result lists too."""
    if visit.text("stamp") != stamp_of(visit.path()):
        raise InputError("The card has changed. Open Trim again, and choose its lines anew.")
    ticked = set(visit.texts("line"))
    if not (plan := _glance(visit, lambda line: _name(line) in ticked)).to_try:
        raise InputError("Tick at least one line to try.")
    return plan


def _glance(visit: Visit, wanted: Callable[[Line], bool] | None = None) -> AblationPlan:
    rooms = partial(visit.studio.rooms.of, afresh=True)
    return resolve_ablation(visit.card, (), gate_options(visit), wanted=wanted, glancing=rooms)


def _name(line: Line) -> str:
    return f"{line.place.field}:{line.place.start}:{line.place.end}"


def _group(tried: TriedLine, ablation: Ablation) -> str:
    """Lines may cover for each other, so only those of a card that held as a whole are safe."""
    if ablation.trimmed and tried.line in ablation.trimmed.removed:
        return "safe"
    if tried.verdict == "needed" or tried.doubt == "not_working":
        return tried.doubt or "needed"
    return "unclear" if tried.steps else "untested"


class _Progress(offering.Progress, AblationWatcher):
    def line_began(self, line: Line, number: int, of: int) -> None:
        self.task.now(
            f"Line {number} of {of}: trying the card without “{shortened(line.text, 80)}”"
        )

    def line_ended(self, tried: TriedLine) -> None:
        said = "It earns its place." if tried.verdict == "needed" else "Nothing fell without it."
        self.settled.append((tried.line.text, _DOUBTS[tried.doubt] if tried.doubt else said))

    def attempt_began(self, removed: Sequence[Line]) -> None:
        self.task.now("Trying the trimmed card as a whole")


ROUTES = (
    Route("GET", "/trim", show),
    Route("POST", "/trim", start),
    Route("POST", "/trim/cost", cost),
    *offering.routes("/trim"),
)
