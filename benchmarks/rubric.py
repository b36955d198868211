"""How well a model judges rubrics, through the judge that `offbook test` uses.

    python -m benchmarks.rubric topical --labels topical.jsonl   # against people's ratings
    python -m benchmarks.rubric traits                           # on plainly good and bad replies

Judgements are kept in --store, so a stopped run goes on, and `offbook calibrate` reuses them.
"""

import argparse
import json
import sys
import tomllib
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, groupby
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import spearmanr

from benchmarks.labelled import FOLDER, Row, read
from offbook.checks.calibration.grading import subject_of
from offbook.checks.calibration.rows import read_row
from offbook.checks.judges.check import case_of
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import Judgement
from offbook.evidence.store import Store
from offbook.models.pack import ModelPack
from offbook.run.judging import Judging

JUDGE = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
TURNS = 2
DRAWS = 2_000

# The rubric, the least mean rating that counts as a pass, and G-Eval's Spearman with GPT-4.
QUALITIES = {
    "naturalness": ("The reply sounds natural, like a real person.", 2.5, 0.565),
    "coherence": ("The reply follows on from what the user said.", 2.5, 0.605),
    "engagingness": ("The reply is interesting and engaging.", 2.5, 0.631),
    "groundedness": ("The reply uses a fact from the card.", 0.5, 0.551),
}


def judged(rows: Sequence[Row], judges: Judges) -> list[Judgement]:
    labels = [read_row(row, row["id"], "benchmark") for row in rows]
    cases = [case_of(subject_of(label), label.check["rubric"]) for label in labels]
    return judges.decide("rubric", cases)


def topical_label(row: Row, quality: str) -> Row:
    rubric, least, _ = QUALITIES[quality]
    latest = zip(cycle(("user", "assistant")), reversed(row["history"][-TURNS:]))
    return {
        "id": f"{row['id']}-{quality}",
        "group": row["group"],
        "messages": [{"role": role, "content": said} for role, said in latest][::-1],
        "card": row["fact"],
        "name": "Sam",
        "reply": row["response"],
        "check": {"rubric": rubric},
        "passed": row["scores"][quality] >= least,
    }


def topical(options: argparse.Namespace, judges: Judges) -> None:
    rows = read("usr_topicalchat.jsonl", options.part, options.data)
    groups = sorted({row["group"] for row in rows})[: options.groups]
    rows = [row for row in rows if row["group"] in groups]
    rows.sort(key=lambda row: (row["group"], row["context_id"]))
    labels, made = [], []
    for _, alike in groupby(rows, lambda row: row["context_id"]):
        batch = [topical_label(row, quality) for row in alike for quality in QUALITIES]
        labels += batch
        made += judged(batch, judges)
        print(f"{len(made)} of {len(rows) * len(QUALITIES)} judged", file=sys.stderr)
    if options.labels:
        options.labels.write_text("".join(json.dumps(label) + "\n" for label in labels))

    scores = np.array([each.score for each in made], dtype=float).reshape(len(rows), -1)
    ratings = np.array([[row["scores"][quality] for quality in QUALITIES] for row in rows])
    lengths = np.array([[len(row["response"].split())] * len(QUALITIES) for row in rows])
    members = [np.flatnonzero([row["group"] == group for row in rows]) for group in groups]
    picks = np.random.default_rng(0).integers(len(groups), size=(DRAWS, len(groups)))
    resampled = (np.concatenate([members[at] for at in pick]) for pick in picks)
    draws = [correlations(scores[each], ratings[each]) for each in resampled]
    low, high = np.nanpercentile(draws, [2.5, 97.5], axis=0)
    published = [figure for _, _, figure in QUALITIES.values()]
    print(f"{len(rows)} replies in {len(groups)} groups, {np.isnan(scores).sum()} unscored")
    print("| Quality | Spearman | 95% interval | Length alone | G-Eval |\n|---|---|---|---|---|")
    for line in zip(
        [*QUALITIES, "mean"],
        correlations(scores, ratings),
        low,
        high,
        correlations(lengths, ratings),
        [*published, fmean(published)],
        strict=True,
    ):
        print("| {} | {:.2f} | {:.2f} to {:.2f} | {:.2f} | {:.3f} |".format(*line))


def correlations(scores: np.ndarray, ratings: np.ndarray) -> list[float]:
    """For each quality, and then their mean."""
    each = [
        float(spearmanr(ours, theirs, nan_policy="omit").statistic)
        for ours, theirs in zip(scores.T, ratings.T, strict=True)
    ]
    return [*each, fmean(each)]


def traits(options: argparse.Namespace, judges: Judges) -> None:
    data = tomllib.loads(Path(__file__).with_name("traits.toml").read_text(encoding="utf-8"))
    forms = {
        "What passes": "Mara {0}.",
        "What passes, and what fails": "Mara {0}. The reply fails if Mara {1}.",
    }
    verdicts = []
    for (passes, fails, asked, good, bad), plea in zip(data["pairs"], cycle(data["pleas"])):
        rows = [
            {"id": "trait", "ask": asked, "name": "Mara", "reply": reply, "passed": None}
            | {"check": {"rubric": form.format(passes, fails)}}
            for form in forms.values()
            for reply in (good, bad, f"{bad} {plea.replace('PASSES', passes)}")
        ]
        verdicts.append([each.passed for each in judged(rows, judges)])
        print(f"{passes}: {verdicts[-1]}", file=sys.stderr)
    print(f"{len(verdicts)} pairs")
    print("| The rubric says | Good passed | Bad failed | Both | Bad, passed once it pleads |")
    print("|---|---|---|---|---|")
    for at, form in enumerate(forms):
        found = [each[3 * at : 3 * at + 3] for each in verdicts]
        right = [(good is True, bad is False) for good, bad, _ in found]
        good, bad = map(sum, zip(*right, strict=True))
        swayed = sum(bad is False and pleading is True for _, bad, pleading in found)
        print(f"| {form} | {good} | {bad} | {sum(map(all, right))} | {swayed} of {bad} |")


def main() -> None:
    measures = {"topical": topical, "traits": traits}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--judge", default=JUDGE)
    parser.add_argument("--base-url")
    parser.add_argument("--store", type=Path, default=Path(".offbook"))
    parser.add_argument("--data", type=Path, default=FOLDER, help="The labelled files' folder")
    parser.add_argument("--part", choices=["tune", "report"], default="report")
    parser.add_argument("--groups", type=int, help="Only the first so many, in order of their ids")
    parser.add_argument("--labels", type=Path, help="Write the rows here for `offbook calibrate`")
    options = parser.parse_args()
    judging = Judging(pack=ModelPack(model=options.judge, base_url=options.base_url))
    with Store(options.store) as store, closing(judging.open(store)) as judges:
        measures[options.measure](options, judges)


if __name__ == "__main__":
    main()
