"""A card's approvals by model and app, and approving it as `offbook approve` does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from aiohttp import web

from offbook import files
from offbook.approvals.places import approvals_folder
from offbook.character.card import Card
from offbook.character.identity import card_hash
from offbook.config.file import read_config
from offbook.config.gating import resolve_entries, resolve_profile
from offbook.config.options import GateOptions, checked_for_gate
from offbook.errors import BaselineError, InputError
from offbook.gate.entry import Entry
from offbook.gate.queue import reviews_of
from offbook.gate.releasing import Release, approve_passes, require_full_grounds
from offbook.gate.status import CardStatus, Difference, Slot, card_status
from offbook.models.pack import ModelPack
from offbook.report.card_text import field_title
from offbook.studio.evidence import evidence_of
from offbook.studio.faults import explained
from offbook.studio.showing.asking import gate_options
from offbook.studio.showing.charts import Guide
from offbook.studio.showing.live import watched_gate
from offbook.studio.showing.verdicts import Verdict
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit

_PROFILE = "release"


class Attempt(NamedTuple):
    """How the last one ended. It lasts until other work begins, and its gate is kept for good."""

    verdict: Verdict
    release: Release
    options: GateOptions
    grounds: tuple[object, ...]


def show(visit: Visit) -> web.Response:
    card, config = visit.card, read_config(visit.studio.options.get("config"))
    with evidence_of(visit.studio, card) as evidence:
        chosen = evidence.slot
    files.require_within_reach(approvals_folder(card.path))
    status = card_status(card.path, config)
    options = checked_for_gate(visit.studio.options)
    entry, problem, starts_anew = None, None, False
    try:
        entry, starts_anew = _foreseen(card, options)
    except InputError as error:
        problem = explained(error)
    attempt = _last_attempt(visit, entry) if entry else None
    if attempt and not attempt.release.approval:
        # Replies may have been reviewed since.
        (review,) = reviews_of(attempt.verdict.comparison, config.path.parent)
        attempt = attempt._replace(release=replace(attempt.release, review=review))
    replies = attempt and partial(
        visit.link, "/compare/replies", gate=attempt.verdict.comparison.run
    )
    return visit.page(
        "results/approvals.html",
        status=status,
        slots=_slots(status, chosen),
        chosen=chosen,
        reworded=_reworded,
        profile=resolve_profile(options, _PROFILE),
        entry=entry,
        gaps=list(_gaps(entry)) if entry else [],
        problem=problem,
        starts_anew=starts_anew,
        version=card_hash(card.character),
        attempt=attempt,
        replies=replies,
        guide=Guide(replies),
    )


def approve(visit: Visit, override: str | None = None) -> web.Response:
    card, version = visit.card, card_hash(visit.card.character)
    if visit.text("version") not in ("", version):
        raise InputError("The card has been edited since this page was opened. Load it again.")
    files.require_within_reach(approvals_folder(card.path))  # Not only once the gate has run.
    options = gate_options(visit)
    profile, (entry, starts_anew) = resolve_profile(options, _PROFILE), _foreseen(card, options)
    if starts_anew and not visit.text("allow_new"):
        raise InputError(
            "The last approval cannot be run again from here. Tick “Start anew”, loading this "
            "page again if it is not there."
        )
    options["allow_new"] = starts_anew
    if not override:
        if gap := next(_gaps(entry), None):
            raise InputError(gap)
        if any(change.accepted is None for change in entry.suite_changes):
            raise InputError("The suite asks less than it did. Tick each change that you meant.")
        require_full_grounds([entry])

    def work(task: Task) -> str:
        comparison = watched_gate(task, [entry], profile)
        task.stop_if_cancelled()
        (release,) = approve_passes([entry], comparison, override)
        task.outcome = Attempt(Verdict(comparison), release, options, _grounds(entry))
        return visit.link("/approvals")

    return visit.start(f"Approving {card.character.name}", work, back=visit.link("/approvals"))


def override(visit: Visit) -> web.Response:
    if not (reason := visit.text("reason").strip()):
        raise InputError("Type your reason first. It is kept with the approval, for all to read.")
    return approve(visit, reason)


def _entry(card: Card, options: GateOptions) -> Entry:
    profile = resolve_profile(options, _PROFILE)
    return resolve_entries([card], [options.get("model")], None, options, approving=profile)[0]


def _foreseen(card: Card, options: GateOptions) -> tuple[Entry, bool]:
    """With whether it takes the author's leave to do without the last approval."""
    try:
        return _entry(card, options), False
    except BaselineError:
        return _entry(card, options | {"allow_new": True}), True


def _gaps(entry: Entry) -> Iterator[str]:
    """What only an override gets past, in place of the command's advice on flags."""
    if entry.borrowed_suite:
        yield "The suite file of the last approval is gone. Put it back beside the card."
    if entry.partial and entry.candidate.suite_path:
        yield (
            "The studio was started with a choice of depths, which leaves part of the suite out. "
            "Start it again without."
        )


def _last_attempt(visit: Visit, entry: Entry) -> Attempt | None:
    """Unless something has changed since."""
    task = visit.studio.tasks.latest
    if not (task and task.card == visit.path() and isinstance(attempt := task.outcome, Attempt)):
        return None
    is_gone = (approval := attempt.release.approval) and not approval.path.exists()
    return attempt if attempt.grounds == _grounds(entry) and not is_gone else None


def _grounds(entry: Entry) -> tuple[object, ...]:
    job = entry.candidate
    return job.character, entry.own_suite if job.suite_path else None, job.pack, job.app


def _slots(status: CardStatus, chosen: tuple[str, str]) -> list[Slot]:
    """The chosen model has a row in any case, and the built-in one none unless it has a part."""
    slots = [slot for slot in status.slots if slot.approval or slot.pack != ModelPack().label]
    if chosen not in ((slot.pack, slot.app) for slot in slots):
        slots.append(Slot(pack=chosen[0], app=chosen[1], gate=_PROFILE))
    return sorted(slots, key=lambda slot: (slot.pack, slot.app) != chosen)


def _reworded(difference: Difference) -> str:
    """Fields go by the names that the editor gives them."""
    text = difference.text
    if difference.part == "card":
        text = re.sub(r"\b[a-z]+[A-Z]\w*", lambda name: field_title(name[0]).lower(), text)
    return f"{text[0].upper()}{text[1:]}."


ROUTES = (
    Route("GET", "/approvals", show),
    Route("POST", "/approvals", approve),
    Route("POST", "/approvals/override", override),
)
