"""What a suite has cost, on a terminal and as JSON."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from offbook.phrases import counted, dollars, duration, listed, percent
from offbook.production.costs.accounting import SuiteCost
from offbook.production.costs.bills import Account, Bill
from offbook.production.costs.dearest import Cause, CauseKind, DearProbe
from offbook.report.sections import Section, print_sections
from offbook.report.sheet import Sheet

_TO_TRY: dict[CauseKind, str] = {
    "setup_turns": "Each setup turn is another reply in every trial: merge them into fewer.",
    "many_pairs": "A gate needs many pairs where the rate is near its floor, or moves with every "
    "edit: mend the line with `offbook fix`, or give the probe wordings that agree.",
    "long_replies": "If the check needs only a reply's opening, set or lower `within` on the "
    "probe, and sampling can stop there.",
    "controls": "Controls come from --control, and from a fact that fails at depth 0: mend that "
    "line, or use --control less often.",
    "depth": "A deep prompt is a long one: if the line holds there, give the probe `depths` of its "
    "own, or keep the deepest for releases.",
}
_MEASURES = {
    "dollars": "dollars",
    "tokens": "tokens not read from a cache",
    "replies": "replies drawn, since some have no count of tokens",
}
_FIGURES = ("drawn", "reused", "tokens", "time", "dollars")
_UNSEEN = (
    "Not counted: judges' calls and tokens; what bench, panel, interrogate, chat and the probe "
    "writer drew; and any run that was pruned."
)


def cost_json(cost: SuiteCost) -> dict[str, object]:
    return {
        "cards": [{"id": each, "name": name} for each, name in cost.cards.items()],
        "since": cost.since and cost.since.isoformat(),
        "by": cost.by,
        "periods": [
            {"start": each.start.isoformat(), "probes": each.probes} | _account_json(each.account)
            for each in cost.periods
        ],
        "total": _account_json(cost.total),
        "ranked_by": cost.total.bill.best_measure,
        "probes": list(map(_probe_json, cost.probes)),
        "histories": _bill_json(cost.histories),
        "tryouts": _account_json(cost.tryouts),
        "pruned": cost.gone._asdict() | {"still_counted": cost.inherited},
    }


def print_cost(cost: SuiteCost, console: Console, *, top: int) -> None:
    sheet = Sheet(console)
    sections = []
    if cost.periods:
        names = list(cost.cards.values())
        whose = names[0] if len(names) == 1 else counted(len(names), "card")
        sheet.line((f"{whose}: {_commands(cost.total)}{_since(cost)}", "bold"))
        sections.append(_over_time(cost))
    else:
        of = f" of {cost.card}" if cost.card else ""
        sheet.line(
            f"{cost.folder} holds no test or gate{of}{_since(cost)}. Run `offbook test "
            f"{cost.card or 'CARD'}`, or name the folder with --store."
        )
    if cost.probes:
        sections += _dearest(cost, top)
    if cost.tryouts.gates:
        title = "Variants that ablate and fix tried, counted apart"
        row = (f"{cost.tryouts.gates:,}", *_figures(cost.tryouts))
        sections.append(Section(title=title, header=("gates", *_FIGURES), rows=[row]))
    if notes := list(_out_of_view(cost)):
        sections.append(Section(title="Out of view", notes=notes))
    print_sections(sections, sheet)


def _over_time(cost: SuiteCost) -> Section:
    def row(label: str, probes: str, account: Account) -> tuple[str, ...]:
        return label, probes, f"{account.tests:,}", f"{account.gates:,}", *_figures(account)

    rows = [row(str(each.start), f"{each.probes or '?'}", each.account) for each in cost.periods]
    if rows[1:]:
        rows.append(row("in all", "", cost.total))
    notes = []
    sizes = [period for period in cost.periods if period.probes]
    if sizes and (first := sizes[0]).probes != (last := sizes[-1]).probes:
        notes.append(f"From {first.probes:,} to {last.probes:,} probes since {first.start}.")
    bill = cost.total.bill
    if bill.uncounted:
        notes.append(f"The back end gave no count of tokens for {_replies(bill.uncounted)}.")
    if bill.unpriced > bill.uncounted:
        notes.append(
            f"No price is known for {_replies(bill.unpriced)}. Dollars need `prices` in the model "
            "pack at the time of the run."
        )
    if bill.failed:
        notes.append(f"{counted(bill.failed, 'request')} failed, and reported no usage.")
    header = ("week of" if cost.by == "week" else "day", "probes", "tests", "gates", *_FIGURES)
    return Section(title=f"Replies by {cost.by} (UTC)", header=header, rows=rows, notes=notes)


def _dearest(cost: SuiteCost, top: int) -> Iterator[Section]:
    shown, rest = cost.probes[:top], cost.probes[top:]
    measure = cost.total.bill.best_measure

    def row(probe: DearProbe) -> tuple[str, ...]:
        name = f"{cost.cards[probe.card]}: {probe.probe}" if len(cost.cards) > 1 else probe.probe
        why = "; ".join(map(_said, probe.causes)) if probe.in_suite else "no longer in the suite"
        return name, percent(probe.share), f"{probe.bill.drawn:,}", why or "nothing stands out"

    notes = []
    if rest:
        share = percent(sum(probe.share for probe in rest))
        notes.append(f"{counted(len(rest), 'other probe')}: {share}. --top shows more.")
    if shared := cost.histories.measured(measure):
        share = percent(shared / cost.total.bill.measured(measure))
        notes.append(f"Summaries and `self` histories, which the probes share: {share}.")
    yield Section(
        title=f"Dearest probes, by {_MEASURES[measure]}",
        header=("probe", "share", "drawn", "why"),
        rows=list(map(row, shown)),
        notes=notes,
    )
    if advice := _advice(shown):
        yield Section(title="To try", rows=advice)


def _advice(probes: Sequence[DearProbe]) -> list[tuple[str, str]]:
    kinds = {cause.kind for probe in probes if probe.in_suite for cause in probe.causes}
    return [(kind.replace("_", " "), text) for kind, text in _TO_TRY.items() if kind in kinds]


def _out_of_view(cost: SuiteCost) -> Iterator[str]:
    runs, replies = cost.gone
    if gone := [counted(runs, "run")] * bool(runs) + [_replies(replies)] * bool(replies):
        yield (
            f"`offbook prune` has removed at least {listed(gone)} from this store, of any card, "
            "so the true cost may be higher."
        )
    if cost.inherited:
        yield (
            f"{_replies(cost.inherited)} of pruned runs were reused, and so still count on the "
            "day they were drawn. The time that they took does not."
        )
    if cost.periods or cost.tryouts.gates:
        yield _UNSEEN


def _said(cause: Cause) -> str:
    if cause.kind == "many_pairs":
        return f"{cause.amount:,.0f} pairs a cell to decide, against a usual {cause.usual:,.0f}"
    if cause.kind == "long_replies":
        return f"replies of {cause.amount:,.0f} tokens, against a usual {cause.usual:,.0f}"
    part = {"setup_turns": "setup turns", "controls": "controls", "depth": f"depth {cause.depth}"}
    return f"{percent(cause.amount)} goes on {part[cause.kind]}"


def _figures(account: Account) -> tuple[str, ...]:
    bill = account.bill
    tokens = bill.prompt_tokens + bill.reply_tokens
    shown = f"{tokens / 1e6:,.1f}M" if tokens >= 1e6 else f"{tokens:,}"
    return (
        f"{bill.drawn:,}",
        f"{bill.reused:,}",
        _at_least(shown, bill.uncounted, bill),
        duration(account.seconds),
        _at_least(dollars(bill.dollars).replace("under ", "<"), bill.unpriced, bill),
    )


def _at_least(figure: str, missing: int, bill: Bill) -> str:
    if missing == bill.answered and bill.drawn:
        return "unknown"
    return f"{figure} + ?" if missing else figure


def _commands(account: Account) -> str:
    counts = ((account.tests, "test"), (account.gates, "gate"))
    return listed([counted(*each) for each in counts if each[0]] or ["replies of earlier runs"])


def _since(cost: SuiteCost) -> str:
    return f" since {cost.since}" if cost.since else ""


def _replies(number: int) -> str:
    return counted(number, "reply", "replies")


def _account_json(account: Account) -> dict[str, object]:
    commands = {"tests": account.tests, "gates": account.gates, "seconds": account.seconds}
    return commands | _bill_json(account.bill)


def _bill_json(bill: Bill) -> dict[str, object]:
    tokens = {
        "prompt": bill.prompt_tokens,
        "cached": bill.cached_tokens,
        "reply": bill.reply_tokens,
    }
    all_failed = bill.drawn and not bill.answered
    return {
        "replies": {"generated": bill.drawn, "reused": bill.reused, "failed": bill.failed},
        "tokens": None if bill.uncounted or all_failed else tokens,
        "dollars": None if bill.unpriced or all_failed else bill.dollars,
        "known": {"tokens": tokens, "dollars": bill.dollars},
        "unknown": {"tokens": bill.uncounted, "dollars": bill.unpriced},
    }


def _probe_json(probe: DearProbe) -> dict[str, object]:
    return {
        "card": probe.card,
        "probe": probe.probe,
        "share": probe.share,
        "in_suite": probe.in_suite,
        "causes": [cause._asdict() | {"try": _TO_TRY[cause.kind]} for cause in probe.causes],
    } | _bill_json(probe.bill)
