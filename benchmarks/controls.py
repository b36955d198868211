"""Do probes measure the card? Runs the control arm on the full derived suite, at depth 0.

    python -m benchmarks.controls [CARD...] [--repeats N] [--sample N] [--judge SPEC]

It prints each probe's rate with and without its line as it goes, and then the share of probes
whose rate falls. Evidence is kept in `--store`, so a second run draws only what it lacks.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from offbook.character.reading import read_card
from offbook.checks.building import is_judged
from offbook.config.file import read_config
from offbook.config.options import checked
from offbook.config.resolving import job_for
from offbook.models.pack import DEFAULT_MODEL
from offbook.phrases import percent
from offbook.run.results import Cell, Effect, Removal
from offbook.run.running import run_job
from offbook.run.watcher import Stage, Watcher
from offbook.stats.intervals import Rate
from offbook.suite.derive import derive_suite
from offbook.suite.schema import Probe

PUBLIC_CARDS = [
    Path("../shared/data/cards") / name
    for name in ("chiharu.yaml", "seraphina-v2.png", "grumpy-purrsnatch-v1.png")
]
EFFECTS = get_args(Effect)
REPLIES_A_LINE = 64


class Result(NamedTuple):
    card: str
    check: str
    present: Cell
    removed: Removal


class Counting(Watcher):
    def stage_began(self, stage: Stage) -> None:
        self._doing = "without the line" if stage.removal else "the line alone"
        if stage.depth is not None:
            self._doing = "with the line"
        self._done, self._owed = 0, stage.replies

    def replied(self) -> None:
        self._done += 1
        if self._done % REPLIES_A_LINE == 0 or self._done == self._owed:
            print(f"  drawn, {self._doing}: {self._done} of {self._owed}", flush=True)


def check_of(probe: Probe) -> str:
    if "rubric" in probe.check:
        return "rubric"
    return "built-in judge" if is_judged(probe.check) else "mechanical"


def measure(path: Path, options: argparse.Namespace) -> list[Result]:
    card = read_card(path)
    suite = derive_suite(card.character, full=True)
    eligible = [
        probe
        for probe in suite.probes
        if probe.instruction and (options.judge or "rubric" not in probe.check)
    ]
    # A larger sample holds the smaller one, and so reuses its replies.
    shuffled = random.Random(options.seed).sample(eligible, len(eligible))
    checks = {probe.id: check_of(probe) for probe in shuffled[: options.sample]}
    print(f"\n{card.character.name}: {len(checks)} of {len(eligible)} probes", flush=True)
    if not checks:
        return []
    given = {key: getattr(options, key) for key in ("model", "judge", "repeats", "seed", "store")}
    chosen = checked(given | {"depths": [0], "probes": list(checks), "control": True})
    measurement = run_job(job_for(card, suite, None, read_config(None), chosen), Counting())
    results = []
    for curve in measurement.curves:
        row = f"  {curve.probe:40}{checks[curve.probe]:16}{shown([curve.cells[0]]):16}"
        if removal := curve.removal:
            results.append(Result(path.name, checks[curve.probe], curve.cells[0], removal))
        print(row + (f"{shown([removal]):16}{removal.effect}" if removal else "no control"))
    print(f"  {measurement.usage.seconds:.0f} s", flush=True)
    return results


def shown(rates: Sequence[Rate]) -> str:
    passed, scored = sum(rate.passed for rate in rates), sum(rate.scored for rate in rates)
    return f"{passed}/{scored} ({percent(passed / scored)})" if scored else "none scored"


def summary(name: str, results: Sequence[Result]) -> str:
    effects = Counter(result.removed.effect for result in results)
    cells = (
        name,
        len(results),
        *(f"{effects[each]} ({percent(effects[each] / len(results))})" for each in EFFECTS),
        shown([result.present for result in results]),
        shown([result.removed for result in results]),
        sum(result.present.unscored + result.removed.unscored for result in results),
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cards", nargs="*", type=Path, default=PUBLIC_CARDS)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--judge", help="judges rubrics, which are otherwise left out")
    parser.add_argument("--repeats", type=int, default=16, help="replies a probe in each arm")
    parser.add_argument("--sample", type=int, help="only so many probes a card, drawn by the seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--store", type=Path, default=Path(".offbook/control-arm"))
    options = parser.parse_args()
    results = [result for path in options.cards for result in measure(path, options)]
    titles = ("", "probes", *EFFECTS, "with the line", "without", "unscored replies")
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    groups: dict[str, list[Result]] = {}
    for field in ("card", "check"):
        for result in results:
            groups.setdefault(getattr(result, field), []).append(result)
    for name, group in (*groups.items(), ("all", results)):
        if group:
            print(summary(name, group))


if __name__ == "__main__":
    main()
