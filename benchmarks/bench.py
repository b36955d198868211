"""The bench's dialogues on the embedded engine: together in batches, and one at a time.

    python -m benchmarks.bench [--model SPEC] [--whole]

Both ways run the bench's own code, each with a new store and an empty prefix cache. One at a time
plays a dialogue to its end before the next begins, so that its prefix stays in the cache.
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

from offbook.bench.corpus.reading import built_in_corpus
from offbook.bench.corpus.schema import Corpus
from offbook.bench.job import BenchJob, Plan
from offbook.bench.players import CorePlayer
from offbook.bench.running import run_bench
from offbook.config.benching import REPLY_TOKENS
from offbook.models import open_model
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Reply, Request


def play(corpora: list[Corpus], pack: ModelPack) -> tuple[float, dict[tuple[str, int], Reply]]:
    replies = {}
    with closing(open_model(pack)) as model, tempfile.TemporaryDirectory() as folder:
        list(model.generate([Request((Message("user", "Load the weights."),), 1, max_tokens=1)]))
        began = time.perf_counter()
        for corpus in corpora:
            job = BenchJob(plan=Plan(corpus=corpus, suite="all", repeats=1), store=Path(folder))
            for unit, played in run_bench(job, CorePlayer(corpus, model, pack)).played():
                if played.reply:
                    replies[unit.key, played.number] = played.reply
        return time.perf_counter() - began, replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="hf:HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--whole", action="store_true", help="The single items too.")
    given = parser.parse_args()
    pack = ModelPack(model=given.model, sampler=Sampler(max_tokens=REPLY_TOKENS))
    whole = built_in_corpus("en")
    items = [item for item in whole.items if given.whole or item.kind == "dialogue"]
    ways = {"in batches": [items], "one at a time": [[item] for item in items]}
    found = []
    for way, groups in ways.items():
        corpora = [Corpus(**dict(whole) | {"items": tuple(group)}) for group in groups]
        seconds, replies = play(corpora, pack)
        tokens = sum(reply.reply_tokens or 0 for reply in replies.values())
        print(f"{way}: {len(replies)} replies, {tokens:,} tokens, {seconds:.0f} s", flush=True)
        found.append((seconds, replies))
    (together, batched), (apart, single) = found
    same = sum(reply == single.get(place) for place, reply in batched.items())
    print(f"{apart / together:.2f} times as fast; {same} of {len(batched)} replies are the same")


if __name__ == "__main__":
    main()
