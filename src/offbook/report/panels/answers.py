"""`panel ask`, in the terminal and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from pydantic_core import to_jsonable_python

from offbook.panel.dispatch.answers import (
    Answer,
    Attacked,
    Guarded,
    Outcome,
    Reflected,
    Relayed,
    Route,
    Ruling,
    Screen,
)
from offbook.panel.results import Quote, SeatRecord
from offbook.phrases import counted, listed
from offbook.report.panels.words import place, seat_words
from offbook.report.sheet import Sheet

_OUTCOMES: dict[Outcome, tuple[str, str]] = {
    "clear": ("Clear", "bold green"),
    "block": ("Block", "bold red"),
    "needs_a_person": ("Needs a person", "bold yellow"),
    "answered": ("Answered", "bold"),
    "no_answer": ("No answer", "bold yellow"),
    "undecided": ("Undecided", "bold yellow"),
}
_RULINGS: dict[Ruling, str] = {
    "confirmed": "bold red",
    "unsure": "yellow",
    "unchecked": "yellow",
    "rejected": "dim",
}


def answer_json(answer: Answer) -> dict[str, object]:
    """The group's own fields stand beside those that every group has."""
    own = asdict(answer.result)
    if isinstance(answer.result, Relayed):
        passages = own.pop("passages")
        own["quotes"] = [
            _quote_json(each["quote"]) | {"headings": each["headings"]} for each in passages
        ]
    elif isinstance(answer.result, Reflected):
        own["quotes"] = list(map(_quote_json, answer.result.quotes))
        own["hits"] = [{"source": hit.name, "text": hit.text} for hit in answer.result.hits]
    elif isinstance(answer.result, Attacked):
        for mode in own["failure_modes"]:
            mode["quote"] = mode["quote"] and _quote_json(mode["quote"])
    fields: dict[str, object] = to_jsonable_python(
        {
            "group": answer.route.group,
            "persona": answer.persona,
            **own,
            "route": {
                "by": answer.route.by,
                "seat": answer.route.seat,
                "problem": answer.route.problem or None,
                "guarded": answer.route.guarded,
            },
            "seats": answer.seats,
            "stand_in": any(seat.stand_in for seat in answer.seats),
            "replies": {"generated": answer.generated, "reused": answer.reused},
            "dollars": answer.dollars,
            "notices": answer.notices,
        }
    )
    return fields


def print_answer(answer: Answer, sheet: Sheet) -> None:
    result = answer.result
    sheet.line(_OUTCOMES[result.outcome], f"  {answer.route.group.title()}: {answer.persona}")
    sheet.line((_routing(answer.route), "dim"))
    if guarded := answer.route.guarded:
        _print_first_look(guarded, answer.route, sheet)
    match result:
        case Guarded():
            _print_screens(result, sheet)
        case Relayed():
            _print_passages(result, sheet)
        case Reflected():
            _print_reflection(result, sheet)
        case Attacked():
            _print_failure_modes(result, sheet)
    sheet.gap()
    for sentence in (*result.reasons, *_dropped(answer)):
        sheet.line(sentence)
    sheet.line((replies(answer.generated, answer.reused, answer.dollars), "dim"))


def seated(seat: SeatRecord) -> str:
    return f"{seat.tier}, {seat_words(seat)}"


def replies(generated: int, reused: int, dollars: float | None) -> str:
    cost = f" Cost: ${dollars:,.4f}." if dollars else ""
    return f"Replies: {generated:,} generated, {reused:,} reused.{cost}"


def _quote_json(quote: Quote) -> dict[str, object]:
    return quote.model_dump(exclude={"exchanges"})


def _routing(route: Route) -> str:
    if not route.seat:
        unscreened = "" if route.group == "guardian" else " The Guardian did not screen it."
        return f"Routed by --group.{unscreened}"
    if route.by == "model":
        return f"Routed by {seated(route.seat)}."
    if route.by == "guardian":
        return (
            f"The classifier ({seated(route.seat)}) chose another group, but the Guardian held it. "
            "If it is your own request, name its group with --group."
        )
    return (
        f"It could not be classified, so it went to the Guardian. The answer of "
        f"{seated(route.seat)} {route.problem.rstrip('.')}. --group names another group."
    )


def _print_first_look(guarded: Guarded, route: Route, sheet: Sheet) -> None:
    if guarded.outcome == "clear":
        seats = listed(seated(screen.seat) for screen in guarded.screens if screen.clears)
        sheet.line((f"The Guardian cleared it, on {seats}.", "dim"))
    else:
        advice = f"If it is your own request, add --group {route.group}."
        sheet.line((f"The Guardian could not clear it, so the exit code is 3. {advice}", "yellow"))


def _print_screens(result: Guarded, sheet: Sheet) -> None:
    if result.screens:
        sheet.gap()
    for screen in result.screens:
        parts = f", in {screen.parts:,} parts" if screen.parts > 1 else ""
        sheet.line(f"{seated(screen.seat)}{parts}: ", (_said(screen), "bold"), lead="  ")
        if screen.note:
            sheet.line(screen.note, lead="    ")
    if result.uncleared:
        sheet.line(f"Not cleared: {listed(result.uncleared)}.", lead="  ")


def _said(screen: Screen) -> str:
    if screen.said == "block":
        return f"blocks it for {listed(screen.found)}"
    if screen.said == "none":
        return f"finds nothing, which clears {listed(screen.clears or ['no class'])}"
    return "is unsure" if screen.said == "unsure" else "gave no usable answer"


def _print_passages(result: Relayed, sheet: Sheet) -> None:
    if result.seat and result.passages:
        sheet.line((f"Chosen by {seated(result.seat)}.", "dim"))
    for passage in result.passages:
        sheet.gap()
        under = f", under {' > '.join(passage.headings)}" if passage.headings else ""
        sheet.line((place(passage.quote), "bold"), under)
        for line in passage.quote.text.splitlines():
            sheet.line(line, lead="  | ")


def _print_reflection(result: Reflected, sheet: Sheet) -> None:
    if result.synthesis and result.synthesis_seat:
        sheet.heading("Synthesis", seated(result.synthesis_seat))
        sheet.line(result.synthesis, lead="  ")
        for quote in result.quotes:
            _print_quote(quote, sheet)
    if result.reflections and result.seat:
        sheet.heading("Reflection, unchecked", seated(result.seat))
        for reflection in result.reflections:
            sheet.line(reflection, lead="  ")
    if result.queries:
        sheet.gap()
        sheet.line(("Looked up: ", "bold"), "; ".join(result.queries))
        for hit in result.hits:
            sheet.line((f"{hit.name}: ", "dim"), hit.text, lead="  ")


def _print_failure_modes(result: Attacked, sheet: Sheet) -> None:
    if not (result.failure_modes and result.seat):
        return
    sheet.heading("Failure modes", seated(result.seat))
    for ruling, style in _RULINGS.items():
        for mode in (each for each in result.failure_modes if each.ruling == ruling):
            sheet.line(mode.summary, lead=(f"  {ruling:<11}", style))
            if mode.quote:
                _print_quote(mode.quote, sheet, indent=13)
            if mode.reason:
                sheet.line((f"Check: {mode.reason}", "dim"), lead=" " * 13)
    if seat := result.checker_seat:
        weak = " A local model's check is only a screen." * (
            seat.tier != "frontier" or seat.stand_in
        )
        sheet.line(f"The checker is {result.checker}, on {seated(seat)}.{weak}", lead="  ")


def _print_quote(quote: Quote, sheet: Sheet, indent: int = 2) -> None:
    sheet.line(f"“{quote.text}” ", (f"({place(quote)})", "dim"), lead=" " * indent)


def _dropped(answer: Answer) -> Iterator[str]:
    result = answer.result
    if isinstance(result, Guarded):
        return
    if result.invented:
        what = "failure mode" if isinstance(result, Attacked) else "quote"
        yield f"Dropped {counted(result.invented, what)}: the quoted words were not in the text."
    if isinstance(result, Relayed) and result.clipped:
        yield f"Dropped {counted(result.clipped, 'quote')} that left out part of a sentence."
    if result.parts > 1:
        yield f"The text was read in {result.parts:,} parts."
