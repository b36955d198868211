"""People's votes on two runs, and an A/B judge's standing with them."""

from dataclasses import asdict

from offbook.bench.voting.agreement import Standing
from offbook.bench.voting.tally import Count, Tally
from offbook.phrases import counted, percent, shortened
from offbook.report.benches.heading import model_of
from offbook.report.rates import spread
from offbook.report.sheet import Sheet


def standing_line(standing: Standing) -> str:
    language = shortened(standing.language, 20)
    state = {
        "validated": f"The judge is validated in '{language}': it beats chance on people's votes.",
        "chance": f"In '{language}' the judge may be no better than chance, so it only advises.",
        "unvalidated": f"The judge is not validated in '{language}', so it only advises.",
    }[standing.state]
    return " ".join(filter(None, (state, _evidence(standing), _shortfall(standing))))


def standing_json(standing: Standing) -> dict[str, object]:
    return asdict(standing) | {"needed": standing.needed, "advisory": standing.advisory}


def print_votes(tally: Tally, sheet: Sheet) -> None:
    first, second = _names(tally)
    votes, people = tally.votes, counted(len(tally.reviewers), "reviewer")
    answer = {
        "first": f"{first} is preferred",
        "second": f"{second} is preferred",
        "leans_first": f"they lean to {first}, but the missing units could overturn that",
        "leans_second": f"they lean to {second}, but the missing units could overturn that",
        "cannot_tell": "cannot tell which is preferred",
    }[tally.preferred]
    sheet.line((f"Blind votes of {people}: {answer}.", "bold"))
    rows = [
        ("Preference", _preference(tally)),
        (
            "Units",
            f"{tally.evaluated:,} evaluated, {tally.missing:,} missing, {tally.failed:,} failed, "
            f"{tally.skipped:,} skipped, {tally.not_voted:,} not voted on; order-sensitive is "
            "unmeasured, as a page shows one order",
        ),
        ("Votes", _votes(votes, first, second)),
    ]
    if decided := votes.first + votes.second:
        rows.append(("Sides", f"{votes.side_a:,} for A, {decided - votes.side_a:,} for B"))
    if len(tally.reviewers) > 1:
        rows.append(("Reviewers", _between_reviewers(tally)))
        rows += [
            ("", f"{name}: {_votes(count, first, second)}")
            for name, count in tally.reviewers.items()
        ]
    if tally.stale:
        rows.append(("Left out", f"{counted(tally.stale, 'vote')} on replies that have changed"))
    for label, words in rows:
        sheet.line(words, lead=(f"  {label:<12}", "dim"))


def votes_json(tally: Tally) -> dict[str, object]:
    return {
        "first": tally.first.name,
        "second": tally.second.name,
        "models": [model_of(tally.first), model_of(tally.second)],
        "preferred": tally.preferred,
        "preference": asdict(tally.preference),
        "evaluated": tally.evaluated,
        "missing": tally.missing,
        "failed": tally.failed,
        "skipped": tally.skipped,
        "not_voted": tally.not_voted,
        "order_sensitive": None,
        "stale": tally.stale,
        "votes": asdict(tally.votes),
        "reviewers": [{"name": name} | asdict(count) for name, count in tally.reviewers.items()],
        "between_reviewers": asdict(tally.between_reviewers),
        "values": tally.values,
    }


def names_by_run(tally: Tally) -> dict[str, str]:
    return dict(zip((tally.first.name, tally.second.name), _names(tally), strict=True))


def _names(tally: Tally) -> tuple[str, str]:
    """The models', unless only the runs' tell them apart."""
    first, second = (shortened(model_of(run), 80) for run in (tally.first, tally.second))
    return (tally.first.name, tally.second.name) if first == second else (first, second)


def _evidence(standing: Standing) -> str:
    if not standing.voted:
        return ""
    where = f" in {standing.comparisons:,} comparisons" if standing.comparisons > 1 else ""
    said = (
        f"Of {counted(standing.voted, 'voted unit')}{where}, it was stable on {standing.stable:,}, "
        f"with {standing.order_sensitive:,} order-sensitive, {standing.failed:,} failed and "
        f"{standing.missing:,} missing."
    )
    if standing.agreement:
        said += f" On the stable ones it agrees with people on {spread(standing.agreement)}."
    if kappa := standing.kappa:
        said += (
            f" On the {standing.decisive:,} where both chose a side, kappa is {kappa.value:.2f} "
            f"({kappa.low:.2f} to {kappa.high:.2f})."
        )
    return said


def _shortfall(standing: Standing) -> str:
    if not standing.needed:
        return ""
    if not standing.voted:
        return f"It needs votes on at least {standing.needed} units: see `offbook bench review`."
    said = f"It needs at least {counted(standing.needed, 'more unit')} where both choose a side"
    if standing.underdog_needed:
        said += f", {standing.underdog_needed} of them won by the run that people choose less"
    return f"{said}."


def _preference(tally: Tally) -> str:
    found, (first, second) = tally.preference, _names(tally)
    if found.value is None:
        return "unknown: no unit has a vote"
    interval = (
        "no interval from one character"
        if found.low is None or found.high is None
        else f"{found.low:+.2f} to {found.high:+.2f}, over {found.clusters:,} characters"
    )
    return f"{found.value:+.2f} ({interval}); -1 is always {first}, +1 always {second}"


def _votes(count: Count, first: str, second: str) -> str:
    return (
        f"{count.first:,} for {first}, {count.second:,} for {second}, {counted(count.tie, 'tie')}, "
        f"{count.both_bad:,} both bad, {counted(count.skip, 'skip')}"
    )


def _between_reviewers(tally: Tally) -> str:
    found = tally.between_reviewers
    if found.value is None:
        return "no two voted on the same unit, so their agreement is unknown"
    interval = (
        ""
        if found.low is None or found.high is None
        else f" ({percent(found.low)} to {percent(found.high)})"
    )
    return (
        f"two agree {percent(found.value)} of the time{interval}, on "
        f"{counted(found.items, 'shared unit')}"
    )
