"""Gating a card against another version, and reading their replies side by side."""

from functools import partial

from aiohttp import web

from offbook.config.file import read_config
from offbook.config.gating import resolve_profile
from offbook.config.options import GateOptions
from offbook.errors import InputError
from offbook.gate.results import ComparedCell
from offbook.report.gates.pairs import Pair, pairs
from offbook.studio.evidence import Evidence, evidence_of
from offbook.studio.showing.asking import gate_options
from offbook.studio.showing.baselines import choice_behind, choices_for
from offbook.studio.showing.charts import Guide
from offbook.studio.showing.live import watched_gate
from offbook.studio.showing.paging import chosen_cells, chosen_probe, page_of
from offbook.studio.showing.verdicts import Verdict
from offbook.studio.tasks import Task
from offbook.studio.visit import Route, Visit


def show(visit: Visit) -> web.Response:
    with evidence_of(visit.studio, visit.card) as evidence:
        choices = choices_for(visit.card, evidence)
        verdict = _named(visit, evidence) if visit.text("gate") else _latest(evidence)
        page = partial(
            visit.page,
            evidence=evidence,
            choices=choices,
            profiles=read_config(visit.studio.options.get("config")).gates,
            verdict=verdict,
        )
        if not verdict:
            return page("results/uncompared.html", behind=None)
        replies = partial(
            visit.link, "/compare/replies", gate=verdict.comparison.run, part=verdict.part
        )
        return page(
            "results/gate.html",
            behind=choice_behind(verdict.card, choices),
            replies=replies,
            guide=Guide(replies),
        )


def start(visit: Visit) -> web.Response:
    card = visit.card
    with evidence_of(visit.studio, card) as evidence:
        choices = {choice.key: choice for choice in choices_for(card, evidence)}
    if not (choice := choices.get(visit.text("against"))):
        raise InputError("Choose one of the versions listed. Load the page again to see them all.")
    options: GateOptions = gate_options(visit) | {"profile": visit.text("profile")}
    profile, entries = resolve_profile(options), choice.entries(card, options)

    def work(task: Task) -> str:
        return visit.link("/compare", gate=watched_gate(task, entries, profile).run)

    return visit.start(f"Comparing {card.character.name}", work, back=visit.link("/compare"))


def replies(visit: Visit) -> web.Response:
    with evidence_of(visit.studio, visit.card) as evidence:
        verdict = _named(visit, evidence)
    finding = chosen_probe(visit, {each.probe.probe: each for each in verdict.findings})
    cells = chosen_cells(visit, finding.probe.cells)
    paired = sorted(((cell, pair) for cell in cells for pair in pairs(cell)), key=_unlike_first)
    address = partial(
        visit.link,
        "/compare/replies",
        gate=verdict.comparison.run,
        part=verdict.part,
        probe=finding.probe.probe,
    )
    return visit.page(
        "results/pairs.html",
        verdict=verdict,
        finding=finding,
        chosen=cells,
        page=page_of(visit, paired),
        address=address,
        guide=Guide(address),
    )


def _named(visit: Visit, evidence: Evidence) -> Verdict:
    part = visit.number("part") or 0
    return Verdict(evidence.gate(visit.text("gate"), part), part)


def _latest(evidence: Evidence) -> Verdict | None:
    gated = evidence.latest_gate
    return gated and Verdict(evidence.gate(gated.name, gated.part), gated.part)


def _unlike_first(each: tuple[ComparedCell, Pair]) -> tuple[bool, ...]:
    """Those that got worse, then other changes of grade, then changes of words."""
    _, before, after = each[1]
    if not (before and after):
        return True, True, True, bool(each[1].trial.grade.passed)
    grades = before.grade.passed, after.grade.passed
    same_words = before.reply.text == after.reply.text
    return grades != (True, False), grades[0] == grades[1], same_words, bool(grades[1])


ROUTES = (
    Route("GET", "/compare", show),
    Route("POST", "/compare", start),
    Route("GET", "/compare/replies", replies),
)
