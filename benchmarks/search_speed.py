"""A filtered hybrid query at 20,000 chunks, beside qdrant-client's local mode.

The chunks are real code, from Python's standard library. Their dense vectors are seeded noise,
the same for both sides, but for the few that Offbook's spot checks embed again. An exact search
takes as long over any vectors. Each side runs in a process of its own.
"""

import multiprocessing
import re
import resource
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from offbook.cartridge.index import open_index
from offbook.cartridge.index.terms import terms_of
from offbook.cartridge.manifest import manifest_bytes, new_manifest
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.records import Record, records_bytes
from offbook.cartridge.vectors import embedded_text, parts
from offbook.hashing import seed_from
from offbook.models.embedders import open_embedder
from offbook.models.embedders.names import MINILM

CHUNKS = 20_000
QUERIES = 20
DEPTH = 50
ONLY = {"layer": "skill", "language": "python"}


class Timing(NamedTuple):
    cpu: float
    wall: float
    peak_mib: float


def library_records() -> Iterator[Record]:
    from offbook.forge.chunking.code import code_records

    library = Path(sysconfig.get_path("stdlib"))
    paths = [path.relative_to(library) for path in sorted(library.rglob("*.py"))]
    for path in sorted(paths, key=lambda path: "test" in path.parts):
        if "site-packages" not in path.parts:
            text = (library / path).read_text("utf-8", "replace")
            yield from code_records(text, path.as_posix(), "python", path.parts[0])


def seeded(record: Record) -> Any:
    vector = np.random.default_rng(seed_from(embedded_text(record))).normal(size=384)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def vectors_of(records: list[Record]) -> list[Any]:
    embedder = open_embedder(MINILM)
    texts = sorted({embedded_text(r) for r in records}, key=lambda t: parts.key_of(t, embedder))
    checked = [*texts[:8], *(embedded_text(r) for r in sorted(records, key=lambda r: r.id)[:2])]
    real = dict(zip(checked, embedder.embed(checked), strict=True))
    return [real.get(embedded_text(record), seeded(record)) for record in records]


def write_cartridge(folder: Path) -> None:
    distinct: dict[str, Record] = {}
    for record in library_records():
        # Every fourth is filed as a concept, so that the filter has something to leave out.
        filed = record.model_copy(update={"type": "concept"}) if len(distinct) % 4 == 0 else record
        distinct[filed.id] = filed
        if len(distinct) == CHUNKS:
            break
    else:
        sys.exit(f"This Python's library has only {len(distinct):,} chunks.")
    records = list(distinct.values())
    (folder / "data").mkdir(parents=True, exist_ok=True)
    (folder / "data" / "skill.jsonl").write_bytes(records_bytes(records))
    keys = [parts.key_of(embedded_text(record), open_embedder(MINILM)) for record in records]
    vectors = np.stack(vectors_of(records))
    for start in range(0, CHUNKS, parts.ROWS):
        rows = slice(start, start + parts.ROWS)
        parts.write_part(folder / "vectors", keys[rows], vectors[rows])
    (folder / "manifest.json").write_bytes(manifest_bytes(new_manifest("Large", "large")))


def write_rival(cartridge: Path, store: Path) -> None:
    from qdrant_client import QdrantClient, models

    from offbook.cartridge.index.shard import sparse_vector

    records = list(read_cartridge(cartridge).knowledge.records)
    client = QdrantClient(path=str(store))
    if not client.collection_exists("large"):
        client.create_collection(
            "large",
            {"dense": models.VectorParams(size=384, distance=models.Distance.DOT)},
            sparse_vectors_config={"sparse": models.SparseVectorParams(modifier="idf")},
        )
    # It commits each point, and waiting for the disk is no part of a query.
    client._client.collections["large"].storage.storage.execute("PRAGMA synchronous = OFF")
    waiting = enumerate(zip(records, vectors_of(records), strict=True))
    points = (
        models.PointStruct(
            id=number,
            vector={
                "dense": vector.tolist(),
                "sparse": models.SparseVector(indices=sparse.indices, values=sparse.values),
            },
            payload={"type": record.type, "language": record.language, "library": record.library},
        )
        for number, (record, vector) in waiting
        for sparse in [sparse_vector(record)]
    )
    while batch := list(islice(points, 1000)):
        client.upsert("large", batch)
    client.close()
    (store / "complete").touch()


def timed(search: Callable[[str], list[Any]], queries: list[str]) -> Timing:
    search("Warm up.")
    cpu, wall = [], []
    for query in queries:
        began = time.process_time(), time.perf_counter()
        assert len(search(query)) == 5
        cpu.append(time.process_time() - began[0])
        wall.append(time.perf_counter() - began[1])
    return Timing(median(cpu), median(wall), peak_mib())


def peak_mib() -> float:
    if sys.platform == "linux":  # There, ru_maxrss starts from the parent's.
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def time_offbook(folder: Path, queries: list[str]) -> Timing:
    """The whole of a search: embedding the query, names, both lists and their fusion."""
    with open_index(read_cartridge(folder)) as index:
        return timed(lambda query: index.search(query, **ONLY), queries)


def time_rival(store: Path, queries: list[str]) -> Timing:
    """The queries' vectors are made beforehand."""
    from qdrant_client import QdrantClient, models

    from offbook.cartridge.index.shard import term_ids

    texts = [*queries, "Warm up."]
    dense = dict(zip(texts, open_embedder(MINILM).embed(texts).tolist(), strict=True))
    sparse = {
        text: models.SparseVector(indices=ids, values=[1] * len(ids))
        for text in texts
        for ids in [term_ids(terms_of(text))]
    }
    conditions = [
        models.FieldCondition(key=key, match=models.MatchValue(value=value))
        for key, value in (("type", ONLY["layer"]), ("language", ONLY["language"]))
    ]
    only = models.Filter(must=conditions)
    client = QdrantClient(path=str(store))

    def search(query: str) -> list[Any]:
        lists = [
            models.Prefetch(query=vectors[query], using=name, filter=only, limit=DEPTH)
            for name, vectors in (("dense", dense), ("sparse", sparse))
        ]
        fused = models.FusionQuery(fusion=models.Fusion.RRF)
        return client.query_points("large", prefetch=lists, query=fused, limit=5).points

    timing = timed(search, queries)
    client.close()
    return timing


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def compare_speed(work: Path, questions: list[str]) -> None:
    cartridge, store, queries = work / "large", work / "qdrant-client", questions[:QUERIES]
    if not (cartridge / "manifest.json").exists():
        apart(write_cartridge, cartridge)
    if not (store / "complete").exists():
        apart(write_rival, cartridge, store)
    (cartridge / "vectors" / "touched").touch()  # The index is then built again.
    timings = {
        "Offbook, building its index first": apart(time_offbook, cartridge, queries),
        "Offbook": (ours := apart(time_offbook, cartridge, queries)),
        "qdrant-client, local mode": (theirs := apart(time_rival, store, queries)),
    }
    print(f"\n{CHUNKS:,} chunks with seeded vectors; the median of {QUERIES} queries")
    for label, each in timings.items():
        print(
            f"  {label:34} {each.cpu * 1000:7.1f} ms of CPU, {each.wall * 1000:7.1f} ms by the "
            f"clock, peak {each.peak_mib:.0f} MiB"
        )
    print(f"  {theirs.cpu / ours.cpu:.0f}x by CPU, {theirs.wall / ours.wall:.0f}x by the clock")
