"""The harness alone, against promptfoo, on a scripted server that answers at once."""

import compileall
import json
import pstats
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import offbook
from benchmarks.speed import promptfoo
from benchmarks.speed.figures import Figure
from benchmarks.speed.instant import MODEL, InstantServer, asked_of, instant_server
from benchmarks.speed.metering import Cost, bytes_under, run_metered
from benchmarks.speed.workload import DEPTHS, PROBES, trials_of, write_workload

CELLS = len(PROBES) * len(DEPTHS)
REPLIES = 6_000
MANY_REPLIES = 60_000
CONCURRENCY = 4  # The default of both.
MAX_TOKENS = 256
HELP_RUNS = 5

_OFFBOOK = (sys.executable, "-m", "offbook")


@dataclass(frozen=True, slots=True)
class Side:
    """One harness's whole process, from its start to the end of its report."""

    replies: int
    passed: int
    cpu_seconds: float
    peak_mib: float
    stored_bytes: int

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu_seconds / self.replies

    def __str__(self):
        return (
            f"{self.replies:,} replies, {self.passed:,} passed: {self.cpu_ms:.2f} ms of CPU and "
            f"{self.stored_bytes / self.replies:,.0f} bytes a reply, {self.peak_mib:.0f} MiB"
        )


def measure(folder: Path) -> list[Figure]:
    folder = folder.resolve()
    card = write_workload(folder / "workload")
    # As pip does when it installs a package.
    compileall.compile_dir(Path(offbook.__file__).parent, quiet=1)
    print("The harness alone. The server is scripted: no model writes these replies.")
    with instant_server() as server:
        ours = run_offbook(card, REPLIES, server, folder / "offbook")
        print(f"  Offbook, {ours}")
        theirs = None
        if reason := promptfoo.why_unavailable():
            print(f"  {reason}")
        else:
            theirs = _run_peer(card, server, folder / "promptfoo")
            print(f"  promptfoo {promptfoo.promptfoo_version(folder / 'promptfoo')}, {theirs}")
            if theirs.passed != ours.passed:
                raise RuntimeError("Offbook and promptfoo graded the same replies differently.")
        many = run_offbook(card, MANY_REPLIES, server, folder / "many")
        print(f"  Offbook, {many}")
        cpu = theirs and theirs.cpu_ms / ours.cpu_ms
        against_peer = Figure("promptfoo's CPU a reply, to Offbook's", cpu, "×", at_least=8)
        if theirs and against_peer.missed:
            _print_profile(card, server, folder / "profile")
    at_scale = f"At {MANY_REPLIES:,} replies"
    return [
        against_peer,
        Figure("Peak memory", ours.peak_mib, " MiB", at_most=150),
        Figure("Stored a reply", ours.stored_bytes / ours.replies, " bytes", at_most=1000),
        Figure("promptfoo's --help time, to Offbook's", _compare_help(folder), "×", at_least=6),
        Figure(f"{at_scale}, CPU a reply", many.cpu_ms / ours.cpu_ms, "×", at_most=1.2),
        Figure(f"{at_scale}, peak memory", many.peak_mib / ours.peak_mib, "×", at_most=1.5),
    ]


def run_offbook(card: Path, replies: int, server: InstantServer, folder: Path) -> Side:
    cost = _run((*_OFFBOOK, *_test(card, replies, server)), folder)
    _require_the_job(server, trials_of(card, replies // CELLS), "Offbook")
    stored_bytes = bytes_under(folder / ".offbook")
    report = subprocess.check_output([*_OFFBOOK, "report", "--json"], cwd=folder)
    cells = json.loads(report)["cells"]
    if (scored := sum(cell["scored"] for cell in cells)) != replies:
        raise RuntimeError(f"Offbook scored {scored:,} of {replies:,} replies.")
    passed = sum(cell["passed"] for cell in cells)
    return Side(replies, passed, cost.cpu_seconds, cost.peak_mib, stored_bytes)


def _test(card: Path, replies: int, server: InstantServer):
    return (
        *("test", card, "--model", f"openai:{MODEL}", "--base-url", server.url),
        *("--repeats", replies // CELLS, "--concurrency", CONCURRENCY, "--max-tokens", MAX_TOKENS),
    )


def _run(command, folder: Path) -> Cost:
    folder.mkdir(exist_ok=True)
    log = folder / "offbook.log"
    if (cost := run_metered(command, log)).exit_code:
        raise RuntimeError(f"Offbook exited with {cost.exit_code}:\n{log.read_text()[-800:]}")
    return cost


def _run_peer(card: Path, server: InstantServer, folder: Path) -> Side:
    trials = trials_of(card, REPLIES // CELLS)
    run = promptfoo.run_promptfoo(
        trials, server.url, folder, concurrency=CONCURRENCY, max_tokens=MAX_TOKENS, model=MODEL
    )
    _require_the_job(server, trials, "promptfoo")
    return Side(run.replies, run.passed, run.cpu_seconds, run.peak_mib, run.stored_bytes)


def _require_the_job(server: InstantServer, trials, harness: str) -> None:
    asked = (asked_of([(m.role, m.content) for m in each.messages], each.seed) for each in trials)
    if server.take_tally() != (len(trials), sum(asked)):
        raise RuntimeError(
            f"{harness} did not send the job's prompts and seeds, each of them once."
        )


def _compare_help(folder: Path) -> float | None:
    """By the clock, as a user feels it. They take turns, so that a busy spell slows both."""
    if promptfoo.why_unavailable():
        return None
    runs = [
        (_run((*_OFFBOOK, "--help"), folder / "help"), promptfoo.promptfoo_help(folder / "help"))
        for _ in range(HELP_RUNS)
    ]
    seconds = []
    for name, costs in zip(("Offbook", "promptfoo"), zip(*runs, strict=True), strict=True):
        seconds.append(median(cost.seconds for cost in costs))
        cpu = median(cost.cpu_seconds for cost in costs)
        print(f"  {name} --help: {seconds[-1]:.2f} s, and {cpu:.2f} s of CPU")
    return seconds[1] / seconds[0]


def _print_profile(card: Path, server: InstantServer, folder: Path) -> None:
    profiled = (sys.executable, "-m", "cProfile", "-o", "profile", "-m", "offbook")
    _run((*profiled, *_test(card, REPLIES, server)), folder)
    print("Where the time of Offbook's main thread goes:")
    pstats.Stats(str(folder / "profile")).strip_dirs().sort_stats("tottime").print_stats(25)
