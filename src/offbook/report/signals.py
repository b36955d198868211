"""Production signals beside the probes' rates, on a terminal and as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.console import Console

from offbook.phrases import counted, listed, percent
from offbook.production.signals.comparing import Comparison, Pair, Signal
from offbook.production.signals.rates import Change, ProbeRates
from offbook.production.signals.tracking import Tracked
from offbook.report.sections import Section, print_sections
from offbook.report.sheet import Sheet
from offbook.stats.links import Verdict

_RELEASES_SHOWN = 12
_SIGNALS_ABREAST = 3
_CHANGES: dict[Change, str] = {
    "pack": "the model pack has changed since",
    "app": "the app profile has changed since",
    "probe": "the check, wordings or histories have changed since",
    "judge": "the judge has changed since",
    "cells": "some depths were not scored",
}
_PLAIN_VERDICTS: dict[Verdict, str] = {
    "not_shown": "no link shown",
    "too_few_changes": "too few changes",
    "too_few_releases": "too few releases",
    "never_varied": "rate never varied",
    "signal_never_varied": "signal never varied",
}


def signals_json(tracked: Tracked) -> dict[str, object]:
    found, imported = tracked.comparison, tracked.imported
    return {
        "card": str(tracked.card),
        "file": str(tracked.file),
        "imported": imported
        and {
            "rows": imported.rows,
            "signals": _imported_names(tracked),
            "replaced": tracked.replaced,
            "notices": imported.notices,
        },
        "forgotten": tracked.forgotten,
        "releases": [{"name": r.name, "date": r.date.isoformat()} for r in found.releases],
        "signals": list(map(_signal_json, found.signals)),
        "probes": list(map(_probe_json, found.probes)),
        "links": list(map(_pair_json, found.pairs)),
        "tested": found.tested,
        "level": found.level if found.tested else None,
        "releases_needed": found.needed,
        "notices": tracked.notices,
    }


def print_signals(tracked: Tracked, console: Console) -> None:
    sheet, found = Sheet(console), tracked.comparison
    if changes := list(_changes(tracked)):
        for line in changes:
            sheet.line(line)
        sheet.gap()
    if not found.signals:
        sheet.line(
            f"{tracked.name} has no signal yet. Import one with `offbook signal {tracked.card} "
            "FILE.csv`: a column headed `release` or `date`, and one or more of numbers."
        )
        return
    sheet.line((f"{tracked.name}: {_headline(found)}", "bold"))
    print_sections([*_by_release(found), *_by_slot(found), *_how_to_read(found)], sheet)


def _changes(tracked: Tracked) -> Iterator[str]:
    yield from tracked.notices
    if tracked.forgotten:
        yield f"Removed {listed(tracked.forgotten)} from {tracked.file}."
    if imported := tracked.imported:
        names = listed(_imported_names(tracked))
        yield f"Imported {names} from {counted(imported.rows, 'row')} into {tracked.file}."
        if tracked.replaced:
            yield f"That changed {counted(tracked.replaced, 'earlier figure')}."
        yield from imported.notices


def _imported_names(tracked: Tracked) -> list[str]:
    readings = tracked.imported.readings if tracked.imported else ()
    return list(dict.fromkeys(each.signal for each in readings))


def _headline(found: Comparison) -> str:
    moving = {pair.probe.probe for pair in found.pairs if pair.link.verdict == "moves_with"}
    most = max((len(pair.releases) for pair in found.pairs), default=0)
    if moving:
        return f"{counted(len(moving), 'probe moves', 'probes move')} with a signal."
    if found.tested:
        return f"no probe is shown to move with a signal, over {counted(most, 'release')}."
    if most < found.needed:
        return (
            f"too few releases to tell. {counted(most, 'has', 'have')} both a signal and a rate. "
            f"Even a perfect link needs {found.needed} to show, and a strong one about 20."
        )
    return "the rates or the signals have changed too seldom to tell."


def _by_release(found: Comparison) -> Iterator[Section]:
    releases = found.releases[-_RELEASES_SHOWN:]
    for start in range(0, len(found.signals), _SIGNALS_ABREAST):
        signals = found.signals[start : start + _SIGNALS_ABREAST]
        notes = [note for signal in signals for note in _how_combined(signal)]
        if earlier := len(found.releases) - len(releases):
            notes.append(f"And {counted(earlier, 'earlier release')}, which --json lists.")
        yield Section(
            title="By release",
            header=("release", "from", *(signal.name for signal in signals)),
            rows=[
                (each.name, f"{each.date:%Y-%m-%d}", *(_figure(s, each.name) for s in signals))
                for each in releases
            ],
            notes=notes,
        )


def _how_combined(signal: Signal) -> Iterator[str]:
    if several := [figure for figure in signal.figures.values() if figure.rows > 1]:
        weighted = sum(figure.weighted for figure in several)
        how = "weighted mean" if weighted == len(several) else "mean"
        mixed = ", weighted only where all have a weight" if 0 < weighted < len(several) else ""
        most = max(figure.rows for figure in several)
        yield f"{signal.name} is the {how} of each release's rows (up to {most:,}){mixed}."
    if signal.unused:
        yield (
            f"Not used: {counted(signal.unused, 'row')} of {signal.name}, whose release is gone "
            "or has one figure for the whole of it."
        )


def _by_slot(found: Comparison) -> Iterator[Section]:
    groups: dict[tuple[str, str, str], list[Pair]] = defaultdict(list)
    for pair in found.pairs:
        groups[pair.probe.pack, pair.probe.app, pair.signal.name].append(pair)
    for (pack, app, signal), pairs in groups.items():
        yield Section(
            title=f"{signal} and the rates on {pack}, in {app}",
            rows=list(_findings(pairs)),
            notes=list(_left_out(pairs)),
        )
        for pair in pairs:
            if pair.link.verdict == "moves_with":
                yield _side_by_side(pair)


def _findings(pairs: Sequence[Pair]) -> Iterator[tuple[str, str]]:
    def having(verdict: Verdict) -> list[Pair]:
        return [pair for pair in pairs if pair.link.verdict == verdict]

    for pair in having("moves_with"):
        way = "rises" if (pair.link.correlation or 0) > 0 else "falls"
        yield (
            "moves with it",
            f"{_name(pair)}: when its rate rises, {pair.signal.name} {way}. Rank correlation "
            f"{pair.link.correlation:+.2f} over {counted(len(pair.releases) - 1, 'change')}.",
        )
    if drifting := having("both_drift"):
        yield (
            "both drift",
            f"{listed(map(_name, drifting))}: rate and signal both trend over time, so a chart "
            "would seem to link them. Their changes from release to release do not show it.",
        )
    for verdict, label in _PLAIN_VERDICTS.items():
        if plain := having(verdict):
            yield label, ", ".join(map(_name, plain))


def _left_out(pairs: Sequence[Pair]) -> Iterator[str]:
    alike: dict[tuple[Change, int], list[str]] = defaultdict(list)
    for pair in pairs:
        changes = [why for name, why in pair.probe.left_out.items() if name in pair.signal.figures]
        for change in dict.fromkeys(changes):
            alike[change, changes.count(change)].append(pair.probe.probe)
    for (change, releases), probes in alike.items():
        whose = "every probe" if len(probes) == len(pairs) > 1 else listed(probes)
        yield f"Left out for {whose}: {counted(releases, 'release')}, as {_CHANGES[change]}."


def _side_by_side(pair: Pair) -> Section:
    return Section(
        title=f"{pair.probe.probe} beside {pair.signal.name}",
        header=("release", "rate", pair.signal.name),
        rows=[
            (name, percent(pair.probe.rates[name]), _figure(pair.signal, name))
            for name in pair.releases[-_RELEASES_SHOWN:]
        ],
    )


def _how_to_read(found: Comparison) -> Iterator[Section]:
    verdicts = {pair.link.verdict for pair in found.pairs}
    notes = []
    if found.tested:
        notes.append(f"One 5% chance of a false link covers {counted(found.tested, 'test')}.")
    if "moves_with" in verdicts:
        notes.append("A link is no proof of cause: one edit can move several things.")
    if "not_shown" in verdicts:
        notes.append("No link shown is not no link: under about 20 releases, most are missed.")
    if "too_few_changes" in verdicts:
        notes.append("Too few changes: rate or signal moved too seldom for any link to show.")
    if "too_few_releases" in verdicts and any(len(p.releases) >= found.needed for p in found.pairs):
        notes.append(f"Too few releases: under {found.needed} have both the signal and the rate.")
    if notes:
        yield Section(title="How to read it", notes=notes)


def _name(pair: Pair) -> str:
    return pair.probe.probe + (" (advisory)" if pair.probe.advisory else "")


def _figure(signal: Signal, release: str) -> str:
    if release not in signal.figures:
        return "-"
    value = signal.figures[release].value
    shown = f"{value:,.0f}" if 1_000 <= abs(value) < 1e15 else f"{value:.4g}"
    return f"{shown}%" if signal.percent else shown


def _signal_json(signal: Signal) -> dict[str, object]:
    return {
        "name": signal.name,
        "percent": signal.percent,
        "releases": [{"release": name} | each._asdict() for name, each in signal.figures.items()],
        "unused_rows": signal.unused,
    }


def _probe_json(probe: ProbeRates) -> dict[str, object]:
    return _which(probe) | {
        "advisory": probe.advisory,
        "releases": [{"release": name, "rate": rate} for name, rate in probe.rates.items()],
        "left_out": [{"release": name, "changed": why} for name, why in probe.left_out.items()],
    }


def _pair_json(pair: Pair) -> dict[str, object]:
    return _which(pair.probe) | {
        "signal": pair.signal.name,
        "verdict": pair.link.verdict,
        "releases": len(pair.releases),
        "correlation": pair.link.correlation,
        "p": pair.link.chance,
    }


def _which(probe: ProbeRates) -> dict[str, object]:
    return {"pack": probe.pack, "app": probe.app, "probe": probe.probe}
