"""Turning a bad reply, from the chat, a test or a panel, into a probe."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from aiohttp import web

from offbook.authoring.catching import BadReply, add_probe, checks_that_catch, probe_for
from offbook.authoring.catching.probes import doubts_about
from offbook.checks.building import build_check, is_judged
from offbook.config.resolving import resolve_job
from offbook.errors import InputError
from offbook.models.seam import Message
from offbook.parsing import parse_json
from offbook.phrases import one_line
from offbook.runtime.saved import conversation_of
from offbook.studio.evidence import evidence_of
from offbook.studio.pages.findings import panels_of
from offbook.studio.visit import Route, Visit

_MOST_OFFERED = 4
_OWN_WORDS = ("never_says", "mentions")


def suggest(visit: Visit) -> web.Response:
    bad = _bad_reply(visit)
    catches = checks_that_catch(resolve_job(visit.card, visit.studio.options), bad)
    offered = [each for each in catches if each.instruction or "never_says" not in each.check]
    forbidding = next((each for each in catches if each not in offered), None)
    return _in_place(
        visit,
        "probe-form.html",
        catches=offered[:_MOST_OFFERED],
        is_judged=is_judged,
        forbidden=forbidding.check["never_says"][0] if forbidding else "",
        forbids_first=bool(forbidding) and catches[0] is forbidding,
    )


def add(visit: Visit) -> web.Response:
    job = resolve_job(visit.card, visit.studio.options)
    check, instruction = _chosen(visit)
    place = "the studio's chat" if visit.text("source") == "chat" else f"run {visit.text('source')}"
    why = f"{visit.text('why').strip()} (Seen in {place} on {date.today()}.)"
    probe = probe_for(job, _bad_reply(visit), check, instruction=instruction, why=why)
    return _in_place(
        visit,
        "probe-added.html",
        probe=probe,
        is_new=probe not in job.suite.probes,
        suite=add_probe(job, probe),
        expected=build_check(probe.check).expected,
        doubts=list(doubts_about(probe.check)),
    )


def dismiss(visit: Visit) -> web.Response:
    return visit.update({f"probe-{visit.text('reply')}": ""})


def _in_place(visit: Visit, template: str, **values: object) -> web.Response:
    return visit.update({f"probe-{visit.text('reply')}": visit.html(template, **values)})


def _chosen(visit: Visit) -> tuple[dict[str, object], str | None]:
    if (choice := visit.text("catch")) in _OWN_WORDS:
        if not (words := one_line(visit.text(choice))):
            raise InputError("Type the words, or choose another fault.")
        return {choice: [words]}, None
    match parse_json(choice or "null", "The choice"):
        case {"check": dict(check), "instruction": str() | None as instruction}:
            return check, instruction
    raise InputError("Choose what is wrong with the reply.")


def _bad_reply(visit: Visit) -> BadReply:
    source, wanted = visit.text("source"), visit.text("reply")
    places = (_in_the_chat,) if source == "chat" else (_in_a_panel, _in_a_test)
    if not (bad := next((bad for place in places for bad in place(visit, source, wanted)), None)):
        raise InputError("That reply is no longer here. Load the page again.")
    return replace(bad, quote=visit.text("quote").strip() or bad.quote)


def _in_the_chat(visit: Visit, _: str, wanted: str) -> Iterator[BadReply]:
    exchanges = visit.studio.chats.exchanges(visit.path())
    for count, exchange in enumerate(exchanges, start=1):
        if exchange.id == wanted:
            yield BadReply(conversation_of(exchanges[:count]).history[:-1], exchange.reply)


def _in_a_panel(visit: Visit, run: str, wanted: str) -> Iterator[BadReply]:
    findings = (each for panel in panels_of(visit) if panel.run == run for each in panel.findings)
    for quote in (each.concern.quote for each in findings if each.id == wanted):
        turns = [
            turn
            for each in quote.exchanges
            for turn in (Message("user", each.said), Message("assistant", each.reply))
        ]
        if turns:
            yield BadReply(tuple(turns[:-1]), turns[-1].content, quote.text)


def _in_a_test(visit: Visit, run: str, seed: str) -> Iterator[BadReply]:
    """Its history is left out, since a test lays one before every probe."""
    with evidence_of(visit.studio, visit.card) as evidence:
        test = evidence.test(run)
    for trial in (each for cell in test.cells for each in cell.trials if str(each.seed) == seed):
        yield BadReply((Message("user", trial.ask),), trial.reply.text)


ROUTES = (
    Route("POST", "/probe/suggest", suggest),
    Route("POST", "/probe/add", add),
    Route("POST", "/probe/dismiss", dismiss),
)
