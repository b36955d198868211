"""What is remembered, the mood, what is recalled, how quickly, and whether a small model follows.

    python -m benchmarks.memory [extraction|mood|recall|speed|wording]...

`extraction` and `mood` read the public labelled files. `wording` runs SmolLM2-360M.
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
from contextlib import closing
from pathlib import Path

from benchmarks.labelled import read
from offbook.cartridge.memory import Memories, Memory, mood_of
from offbook.cartridge.memory.extraction import Note, told_in
from offbook.cartridge.memory.record import line_of
from offbook.cartridge.memory.log import file_stem
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.hashing import digest
from offbook.models import open_model
from offbook.models.embedders import open_embedder
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Request
from offbook.prompt.apps import APPS
from offbook.prompt.passages import Passage
from offbook.prompt.projection import project
from offbook.prompt.setting import Room
from tests.support.cartridges import write_cartridge

TURNS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

# What the user told, the answer, and a question about the user and about the character.
_OWNED = (
    ("My sister is called Ines.", "Ines", "What is {} sister called?"),
    ("My dog is called Biscuit.", "Biscuit", "What is {} dog's name?"),
    ("My favourite colour is purple.", "purple", "What is {} favourite colour?"),
    ("My brother is a dentist.", "dentist", "What does {} brother do?"),
    ("My home town is Leeds.", "Leeds", "What is {} home town?"),
    ("My boat is named Kingfisher.", "Kingfisher", "What is {} boat called?"),
)


def extraction(_: Cartridge) -> None:
    written = [(turn, kind != "nothing") for kind, turns in TURNS["written"].items() for turn in turns]
    rows = read("decode_contradiction.jsonl", "report")
    typed = sorted({m["content"] for r in rows for m in r["messages"] if m["role"] == "user"}, key=digest)
    real = [(turn, at in TURNS["real"]["telling"]) for at, turn in enumerate(typed)]
    for name, labelled in (("written", written), ("real", real[: TURNS["real"]["turns"]])):
        stored = [telling for turn, telling in labelled if _stores(turn)]
        telling = sum(telling for _, telling in labelled)
        print(
            f"{name}, {len(labelled)} turns: precision {sum(stored)} of {len(stored)}, "
            f"recall {sum(stored)} of {telling}"
        )
    chat = [t["text"] for r in read("topicalchat_dialogues.jsonl", "report") for t in r["turns"]]
    orders = [row["prompt"] for row in read("ifeval_gpt4.jsonl", "report")]
    for name, turns in (("DECODE", typed), ("Topical-Chat", chat), ("IFEval", orders)):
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
            line_of(Memory(content=f"{user} keeps {draw.choice(things)} {n}."), user)
            for n in range(count)
        )
        (cartridge.path / "memory" / f"{file_stem(user)}.jsonl").write_bytes(b"\n".join(lines))
        Memories(cartridge, user).passages(asked)
        kept = Memories(cartridge, user)

        def exchange(kept: Memories = kept) -> None:
            kept.remember([Message("user", f"I own {draw.random()} acres.")], "one")
            kept.passages(asked)

        for name, work in (
            ("first recall in a process", lambda user=user: Memories(cartridge, user).passages(asked)),
            ("a later recall", lambda kept=kept: kept.passages(asked)),
            ("a write and a recall", exchange),
        ):
            taken = _seconds(work)
            print(f"{count:,} memories, {name}: {taken * 1000:.0f} ms, {taken / unit:.0f} queries")


def wording(cartridge: Cartridge) -> None:
    def reworded(told: str) -> str:
        memories = Memories(cartridge, "Sam")
        memories.forget_all()
        memories.remember([Message("user", told)], told)
        return memories.passages([Message("user", "What do you remember about me?")])[0].content

    pack = ModelPack(sampler=Sampler(max_tokens=20, temperature=0))
    with closing(open_model(pack)) as model:
        for name, word in (("as typed", str), ("reworded", reworded)):
            for whose in ("my", "your"):
                requests = [
                    _request(cartridge, word(told), question.format(whose))
                    for told, _, question in _OWNED
                ]
                for at, reply in sorted(model.generate(requests), key=lambda each: each[0]):
                    print(f"{name}: {_OWNED[at][2].format(whose)} {reply.text!r}")


def _request(cartridge: Cartridge, memory: str, question: str) -> Request:
    prompt = project(
        cartridge.character,
        [Message("user", question)],
        app=APPS["plain"],
        room=Room(),
        user="Sam",
        passages=[Passage(type="memory", id="", content=memory)],
    )
    return Request(prompt.messages, seed=1)


def _stores(turn: str) -> bool:
    return any(isinstance(told, Note) for told in told_in(turn, "Sam"))


def _seconds(work: Callable[[], object]) -> float:
    """Of CPU: the median of five."""
    taken = []
    for _ in range(5):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return statistics.median(taken)


def main() -> None:
    parts = {part.__name__: part for part in (extraction, mood, recall, speed, wording)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OFFBOOK_CACHE"] = f"{folder}/cache"
        for name in parser.parse_args().parts:
            parts[name](read_cartridge(write_cartridge(Path(folder, name), records=())))


if __name__ == "__main__":
    main()
