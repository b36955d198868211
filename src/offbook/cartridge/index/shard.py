"""Qdrant, embedded. A point's id is its record's place in the order of record ids."""

import shutil
import threading
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import cast

import numpy as np
import qdrant_edge as edge

from offbook import limits
from offbook.cache import cache_folder
from offbook.cartridge.folder import VECTORS
from offbook.cartridge.index.slots import Slot, listing
from offbook.cartridge.index.terms import FILTERS, tag, terms_of, terms_of_record
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import Progress, embedded_text
from offbook.cartridge.vectors.gathering import Gathering, agrees
from offbook.errors import OffbookError, StoreError
from offbook.hashing import digest
from offbook.models.embedders import TextEmbedder, Vectors
from offbook.models.engine.quiet import first_line

VERSION = 1

Scores = dict[int, float]
"""By point, best first."""

_SHARD, _FREQUENCIES = "shard", "terms.npy"
_BATCH = 256
# Offbook splits the text; Qdrant drops English stop words, stems, and weighs what is left.
_BM25 = edge.Bm25(edge.Bm25Config(tokenizer=edge.TokenizerType.Whitespace, avg_len=80))
# Weights are multiples of 1/32, so that their sums are exact in whatever order they are added.
_GRAIN = 32
_ODD_WEIGHT = 4


@dataclass(frozen=True, slots=True)
class Terms:
    """A query, for sparse search."""

    vector: edge.SparseVector
    weight: float
    """Divides its scores, so that they mean the same for any query."""


class Shard:
    def __init__(
        self,
        records: Sequence[Record],
        embedder: TextEmbedder,
        homes: Sequence[Path],
        progress: Progress,
    ) -> None:
        self._size = len(records)
        self._turn = threading.Lock()
        # With the vectors' files in the key, a cached index hides no damage to them.
        stored = [listing(home / VECTORS, "*") for home in homes]
        key = digest(
            VERSION,
            version("qdrant-edge-py"),
            embedder.identity,
            [record.id for record in records],
            [files for files in stored if files],
        )
        with _in_cache():
            slot = Slot(key)
        with ExitStack() as undo:
            undo.callback(slot.release)
            _require_room()
            if not (slot.is_intact and self._load(slot.folder, records[0], embedder)):
                vectors = Gathering(map(embedded_text, records), embedder).gather(homes, progress)
                with _in_cache():
                    slot.clear()
                    text = sum(len(record.content.encode()) for record in records)
                    _require_room(text + len(vectors) * vectors[0].nbytes)
                    self._shard = _create(slot.folder / _SHARD, len(vectors[0]))
                    undo.callback(self._shard.close)
                    self._fill(records, vectors)
                    np.save(slot.folder / _FREQUENCIES, self._frequencies)
            slot.seal()
            undo.pop_all()
        self._finish = weakref.finalize(self, _close, self._shard, slot)

    def close(self) -> None:
        with self._turn:
            self._finish()

    def terms(self, query: str, is_odd: Callable[[str], bool]) -> Terms:
        """Odd words count for more, since dense search makes little of them."""
        words = set(terms_of(query))
        asked = np.array(term_ids(words), int)
        known, counts = self._frequencies
        places = np.searchsorted(known, asked)
        holders = np.where(known[places] == asked, counts[places], 0)
        # A term that no record has counts as the rarest that one could.
        rarity = np.log((self._size + 1) / (np.maximum(holders, 1) + 0.5))
        weights = np.ceil(rarity * _GRAIN) / _GRAIN
        # With one such term added, matching the only word of "Thanks!" counts for less.
        whole = float(weights.sum() + np.log((self._size + 1) / 1.5))
        weights[np.isin(asked, term_ids(filter(is_odd, words)))] *= _ODD_WEIGHT
        return Terms(edge.SparseVector(asked.tolist(), weights.tolist()), whole)

    def search(
        self,
        queries: Sequence["Vectors | Terms"],
        filters: Mapping[str, str],
        depth: int,
        among: Collection[int] | None = None,
    ) -> list[Scores]:
        """The best `depth` for each query, in one call. Ties go to the lower id."""
        conditions: list[edge.ConditionType] = [
            edge.FieldCondition(field, match=edge.MatchValue(value))
            for field, value in filters.items()
        ]
        if among is not None:
            conditions.append(edge.HasIdCondition(set(among)))
        only = edge.Filter(must=conditions) if conditions else None
        nearest = [
            edge.Query.Nearest(query.vector, using="sparse")
            if isinstance(query, Terms)
            else edge.Query.Nearest(query.tolist(), using="dense")
            for query in queries
        ]
        found: dict[int, Scores] = {}
        fetched = depth * 2
        # Qdrant cuts through a tie at random, so ask until the list reaches past it.
        while waiting := [place for place in range(len(queries)) if place not in found]:
            requests = [edge.QueryRequest(fetched, query=nearest[p], filter=only) for p in waiting]
            with self._turn, _in_cache():
                answers = self._shard.query_batch(edge.QueryBatchRequest(requests))
            for place, points in zip(waiting, answers, strict=True):
                if len(points) < fetched or points[-1].score < points[depth - 1].score:
                    ranked = sorted((-point.score, cast(int, point.id)) for point in points)
                    query = queries[place]
                    whole = query.weight if isinstance(query, Terms) else 1
                    found[place] = {number: -score / whole for score, number in ranked[:depth]}
            fetched *= 8
        return [found[place] for place in range(len(queries))]

    def _load(self, folder: Path, first: Record, embedder: TextEmbedder) -> bool:
        # A server may have put another model behind the same name.
        fresh = embedder.embed([embedded_text(first)])[0]
        with suppress(StoreError), _in_cache(), ExitStack() as undo:
            self._frequencies = np.load(folder / _FREQUENCIES)
            self._shard = edge.EdgeShard.load(str(folder / _SHARD))
            undo.callback(self._shard.close)
            (point,) = self._shard.retrieve([0], with_payload=False, with_vector=["dense"])
            stored = np.array(cast(dict[str, list[float]], point.vector)["dense"], np.float32)
            if self._shard.count(edge.CountRequest()) == self._size and agrees(stored, fresh):
                undo.pop_all()
                return True
        return False

    def _fill(self, records: Sequence[Record], vectors: list[Vectors]) -> None:
        # The last is above any term, so that every look-up lands on a row.
        used = [np.array([2**32 - 1], np.uint32)]
        for start in range(0, len(records), _BATCH):
            points = []
            for number, record in enumerate(records[start : start + _BATCH], start):
                sparse = sparse_vector(record)
                used.append(np.array(sparse.indices, np.uint32))
                payload = {field: tag(getattr(record, field)) for field in FILTERS}
                named = {"dense": vectors[number].tolist(), "sparse": sparse}
                points.append(edge.Point(number, named, payload))
            self._shard.update(edge.UpdateOperation.upsert_points(points))
        self._shard.flush()
        self._frequencies = np.stack(np.unique(np.concatenate(used), return_counts=True))


def sparse_vector(record: Record) -> edge.SparseVector:
    weighed = _BM25.embed_document(" ".join(terms_of_record(record)))
    weights = np.ceil(np.array(weighed.values) * _GRAIN) / _GRAIN
    return edge.SparseVector(weighed.indices, weights.tolist())


def term_ids(terms: Iterable[str]) -> list[int]:
    return sorted(_BM25.embed_query(" ".join(terms)).indices)


def _require_room(contents: int = 0) -> None:
    """Qdrant maps its files, so a full disk would kill the process with no message."""
    # Measured: up to 7 MiB, and under three times the bytes of its text and vectors.
    needed = 16 * limits.MIB + 4 * contents
    disk = shutil.disk_usage(cache_folder())
    if disk.total and disk.free < needed:  # Some network drives give no size.
        raise StoreError(
            f"{cache_folder()}: the disk is too full for the search index, which needs "
            f"{needed // limits.MIB:,} MiB. Free some space, or name another folder in "
            "OFFBOOK_CACHE."
        )


def _create(folder: Path, dimensions: int) -> edge.EdgeShard:
    """It is never optimised, so it has no graph, and every search is exact."""
    config = edge.EdgeConfig(
        vectors={"dense": edge.EdgeVectorParams(dimensions, edge.Distance.Dot)},
        sparse_vectors={"sparse": edge.EdgeSparseVectorParams()},
        max_search_threads=1,
        wal_enabled=False,
    )
    folder.mkdir()
    shard = edge.EdgeShard.create(str(folder), config)
    for field in FILTERS:
        shard.update(edge.UpdateOperation.create_field_index(field, edge.PayloadSchemaType.Keyword))
    return shard


def _close(shard: edge.EdgeShard, slot: Slot) -> None:
    try:
        with suppress(OffbookError), _in_cache():
            intact = slot.is_intact
            shard.close()  # This touches the files.
            if intact:
                slot.seal()
    finally:
        slot.release()


@contextmanager
def _in_cache() -> Iterator[None]:
    try:
        yield
    except (OffbookError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Qdrant raises bare exceptions, and Rust's panics.
        raise StoreError(
            f"{cache_folder()}: the search index there cannot be used ({first_line(error)}). "
            "Check the free disk space, or name another folder in OFFBOOK_CACHE."
        ) from error
