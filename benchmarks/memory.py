"""What is remembered, the mood, what is recalled, and how quickly.

    python -m benchmarks.memory extraction mood recall speed

`extraction` and `mood` read the public labelled files.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks.labelled import read
from offbook.cartridge.memory import Memories, Memory, mood_of
from offbook.cartridge.memory.extraction import Note, told_in
from offbook.cartridge.memory.log import file_stem
from offbook.cartridge.memory.record import line_of
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.hashing import digest
from offbook.models.embedders import open_embedder
from offbook.models.seam import Message
from tests.support.cartridges import write_cartridge

TURNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def extraction(_: Cartridge) -> None:
    written = [
        (turn, kind != "nothing") for kind, turns in TURNS["written"].items() for turn in turns
    ]
    messages = (m for r in read("decode_contradiction.jsonl", "report") for m in r["messages"])
    typed = sorted({m["content"] for m in messages if m["role"] == "user"}, key=digest)
    real = [(turn, at in TURNS["real"]["telling"]) for at, turn in enumerate(typed)]
    for name, labelled in (("written", written), ("real", real[slice(*TURNS["real"]["turns"])])):
        stored = [telling for turn, telling in labelled if _stores(turn)]
        telling = sum(telling for _, telling in labelled)
        print(
            f"{name}, {len(labelled)} turns: precision {sum(stored)} of {len(stored)}, "
            f"recall {sum(stored)} of {telling}"
        )
    chat = [t["text"] for r in read("topicalchat_dialogues.jsonl", "report") for t in r["turns"]]
    orders = [row["prompt"] for row in read("ifeval_gpt4.jsonl", "report")]
    for name, turns in (("Topical-Chat", chat), ("IFEval", orders)):
        print(f"{name}: {sum(map(_stores, turns)) / len(turns):.1%} of {len(turns):,} turns stored")


def mood(_: Cartridge) -> None:
    moods = defaultdict(list)
    for row in read("topicalchat_dialogues.jsonl", "report"):
        for turn in row["turns"]:
            moods[turn["sentiment"]].append(mood_of([Message("user", turn["text"])]))
    for tag, felt in sorted(moods.items()):
        print(
            f"{tag}, {len(felt):,} turns: valence {statistics.mean(m.valence for m in felt):.2f}, "
            f"arousal {statistics.mean(m.arousal for m in felt):.2f}, "
            f"conflict in {statistics.mean(m.conflict >= 0.5 for m in felt):.0%}"
        )


def recall(cartridge: Cartridge) -> None:
    memories = Memories(cartridge, "Sam")
    pairs, idle = TURNS["recall"]["pairs"], TURNS["recall"]["idle"]
    told = [memories.remember([Message("user", turn)], turn)[0] for turn, _ in pairs]
    found = [[p.id for p in memories.passages([Message("user", turn)])] for _, turn in pairs]
    back = [memory.id in ids for memory, ids in zip(told, found, strict=True)]
    print(f"came back: {sum(back)} of {len(pairs)}, with {sum(map(len, found)) - sum(back)} others")
    print("missed:", [turn for (_, turn), came in zip(pairs, back, strict=True) if not came])
    stirred = [turn for turn in idle if memories.passages([Message("user", turn)])]
    print(f"small talk that brought any: {len(stirred)} of {len(idle)}", stirred)


def speed(cartridge: Cartridge) -> None:
    asked = [Message("user", "Do you remember where I keep the brass lantern?")]
    embedder = open_embedder(cartridge.manifest.embedding_model)
    unit = _seconds(lambda: embedder.embed([asked[0].content]))
    print(f"embedding one query: {unit * 1000:.1f} ms")
    draw = random.Random(0)
    things = ("kettle", "rope", "lantern", "chart", "fender", "windlass", "stove", "anchor")
    (cartridge.path / "memory").mkdir(exist_ok=True)
    for count in (100, 10_000):
        user = f"Sam{count}"
        lines = (
            line_of(Memory(content=f"I keep {draw.choice(things)} {n}."), user)
            for n in range(count)
        )
        (cartridge.path / "memory" / f"{file_stem(user)}.jsonl").write_bytes(b"\n".join(lines))
        Memories(cartridge, user).passages(asked)
        kept = Memories(cartridge, user)

        def exchange(kept: Memories = kept) -> None:
            kept.remember([Message("user", f"I own {draw.random()} acres.")], "one")
            kept.passages(asked)

        for name, work in (
            ("a first recall", lambda user=user: Memories(cartridge, user).passages(asked)),
            ("a later recall", lambda kept=kept: kept.passages(asked)),
            ("a write and a recall", exchange),
        ):
            taken = _seconds(work)
            print(f"{count:,} memories, {name}: {taken * 1000:.0f} ms, {taken / unit:.0f} queries")


def _stores(turn: str) -> bool:
    return any(isinstance(told, Note) for told in told_in(turn))


def _seconds(work: Callable[[], object]) -> float:
    """Of CPU: the median of five."""
    taken = []
    for _ in range(5):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return statistics.median(taken)


def main() -> None:
    parts = {part.__name__: part for part in (extraction, mood, recall, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OFFBOOK_CACHE"] = f"{folder}/cache"
        for name in parser.parse_args().parts:
            parts[name](read_cartridge(write_cartridge(Path(folder, name), records=())))


if __name__ == "__main__":
    main()
