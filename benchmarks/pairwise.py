"""How well a model judges A against B, on LLMBar, through the judge that `bench judge` uses.

    python -m benchmarks.pairwise --judge hf:HuggingFaceTB/SmolLM2-360M-Instruct

Verdicts are kept in --store, so a stopped run goes on.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.labelled import FOLDER, Row, read
from offbook.checks.judges.pairwise.judge import PairJudge
from offbook.checks.judges.pairwise.seam import Decision, Exchange, Pair, opposite
from offbook.evidence.store import Store
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.stats.intervals import wilson

JUDGE = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"
COLUMNS = (
    *("Subset", "Pairs", "Stable", "Order-sensitive", "Failed", "Right, of stable"),
    *("Right, as given", "Right, swapped", "Longer wins", "Chance"),
)


def share(right: float, total: int, *, interval: bool = False) -> str:
    if not total:
        return "none to score"
    if not interval:
        return f"{right / total:.0%}"
    low, high = wilson(right, total)
    return f"{right:g} of {total} ({low:.0%} to {high:.0%})"


def longer_wins(row: Row) -> float:
    """In characters. Equal lengths count as half."""
    better, worse = (len(row[side]) for side in ("ab" if row["better"] == "a" else "ba"))
    return 0.5 if better == worse else float(better > worse)


def line_of(subset: str, judged: Sequence[tuple[Row, Decision]]) -> list[object]:
    """A tie is wrong, as every pair has a better reply. An order that failed is not scored."""
    truths = [("first" if row["better"] == "a" else "second", made) for row, made in judged]
    outcomes = Counter(made.outcome for _, made in judged)
    stable = len(judged) - outcomes["order_sensitive"] - outcomes["failed"]
    orders = (
        [made.picks[order] == truth for truth, made in truths if made.picks[order]]
        for order in (0, 1)
    )
    return [
        *(subset, len(judged), stable, outcomes["order_sensitive"], outcomes["failed"]),
        share(sum(made.outcome == truth for truth, made in truths), stable, interval=True),
        *(share(sum(right), len(right)) for right in orders),
        share(sum(longer_wins(row) for row, _ in judged), len(judged)),
        "50%",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--judge", default=JUDGE)
    parser.add_argument("--base-url")
    parser.add_argument("--store", type=Path, default=Path(".offbook"))
    parser.add_argument("--data", type=Path, default=FOLDER, help="The labelled files' folder")
    parser.add_argument("--pairs", type=int, help="Only the first so many, in a fixed shuffle")
    options = parser.parse_args()
    rows = read("llmbar_pairwise.jsonl", None, options.data)
    rows = sorted(rows, key=lambda row: seed_from("pairwise", row["id"]))[: options.pairs]
    pairs = [
        Pair(exchanges=(Exchange(ask=row["prompt"], first=row["a"], second=row["b"]),))
        for row in rows
    ]
    pack = ModelPack(model=options.judge, base_url=options.base_url)
    with Store(options.store) as store, closing(open_model(pack)) as model:
        judge = PairJudge(model, store)
        decisions = judge.decide(
            pairs, progress=lambda done, owed: print(f"{done} of {owed}", file=sys.stderr)
        )
        print(f"{judge.id.model}, {judge.id.prompt}")
    judged = list(zip(rows, decisions, strict=True))
    lines = [
        line_of(subset, [each for each in judged if each[0]["subset"] == subset])
        for subset in sorted({row["subset"] for row in rows})
    ]
    for line in (COLUMNS, ["---"] * len(COLUMNS), *lines, line_of("all", judged)):
        print(f"| {' | '.join(map(str, line))} |")
    places = Counter(
        pick for made in decisions for pick in (made.picks[0], opposite(made.picks[1]))
    )
    print(f"Verdicts, by the place that was chosen: {dict(places)}")


if __name__ == "__main__":
    main()
