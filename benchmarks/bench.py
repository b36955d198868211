"""An English repeat of the bench on the embedded engine: in batches, and one at a time.

    python -m benchmarks.bench [--model SPEC]

All ways run the bench's own code, each with a new store and an empty prefix cache. One at a time
plays a dialogue to its end before the next begins, so that its prefix stays in the cache.
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

from offbook.bench.corpus.reading import built_in_corpus
from offbook.bench.corpus.schema import Corpus, Item
from offbook.bench.job import BenchJob, Plan
from offbook.bench.players import CorePlayer
from offbook.bench.running import run_bench
from offbook.config.benching import REPLY_TOKENS
from offbook.models import open_model
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Reply, Request

Played = tuple[float, dict[tuple[str, int], Reply]]


def play(way: str, groups: list[list[Item]], pack: ModelPack) -> Played:
    """Each group is a run of its own."""
    replies = {}
    corpora = [Corpus(**dict(built_in_corpus("en")) | {"items": tuple(each)}) for each in groups]
    with closing(open_model(pack)) as model, tempfile.TemporaryDirectory() as folder:
        list(model.generate([Request((Message("user", "Load the weights."),), 1, max_tokens=1)]))
        began = time.perf_counter()
        for corpus in corpora:
            job = BenchJob(plan=Plan(corpus=corpus, suite="all", repeats=1), store=Path(folder))
            for unit, played in run_bench(job, CorePlayer(corpus, model, pack)).played():
                if played.reply:
                    replies[unit.key, played.number] = played.reply
        seconds = time.perf_counter() - began
    tokens = sum(reply.reply_tokens or 0 for reply in replies.values())
    print(f"{way}: {len(replies)} replies, {tokens:,} tokens, {seconds:.0f} s", flush=True)
    return seconds, replies


def compare(what: str, batched: Played, *parts: Played) -> None:
    single = {place: reply for _, replies in parts for place, reply in replies.items()}
    same = sum(reply == single.get(place) for place, reply in batched[1].items())
    ratio = sum(seconds for seconds, _ in parts) / batched[0]
    print(f"{what}: {ratio:.2f} times as fast; {same} of {len(batched[1])} replies are the same")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="hf:HuggingFaceTB/SmolLM2-135M-Instruct")
    pack = ModelPack(model=parser.parse_args().model, sampler=Sampler(max_tokens=REPLY_TOKENS))
    items = list(built_in_corpus("en").items)
    dialogues = [item for item in items if item.kind == "dialogue"]
    rest = [item for item in items if item.kind != "dialogue"]
    whole = play("everything in batches", [items], pack)
    dialogues_apart = play("dialogues one at a time", [[item] for item in dialogues], pack)
    rest_apart = play("the rest one at a time", [[item] for item in rest], pack)
    compare("A whole repeat", whole, dialogues_apart, rest_apart)
    compare("Dialogues alone", play("dialogues in batches", [dialogues], pack), dialogues_apart)


if __name__ == "__main__":
    main()
