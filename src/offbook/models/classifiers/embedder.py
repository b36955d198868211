"""How near two sentences are in meaning."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from offbook.models.classifiers.loading import Loaded
from offbook.models.classifiers.memo import Memo
from offbook.models.classifiers.seam import Pinned

_REMEMBERED = 20_000  # About 30 MB.
_BATCH = 32
_DIGITS = 3


class SentenceEmbedder:
    def __init__(self, pinned: Pinned) -> None:
        self.pinned = pinned
        self._memo = Memo(self._compute, _REMEMBERED)

    def similarities(self, rows: Sequence[str], columns: Sequence[str]) -> list[list[float]]:
        if not (rows and columns):
            return [[] for _ in rows]
        import numpy

        vectors = numpy.stack(self._memo([*rows, *columns])).astype(float)
        cosines: list[list[float]] = (
            (vectors[: len(rows)] @ vectors[len(rows) :].T).round(_DIGITS).tolist()
        )
        return cosines

    @cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self.pinned, "AutoModel")

    def _compute(self, texts: list[str]) -> list[Any]:
        # Texts of one length go together, so that no batch has padding.
        tokens = {text: self._loaded.tokens(text) for text in texts}
        by_length = defaultdict(list)
        for text, ids in tokens.items():
            by_length[len(ids)].append(text)
        vectors: dict[str, Any] = {}
        for alike in by_length.values():
            for start in range(0, len(alike), _BATCH):
                batch = alike[start : start + _BATCH]
                vectors.update(zip(batch, self._embed([tokens[t] for t in batch]), strict=True))
        return [vectors[text] for text in texts]

    def _embed(self, batch: list[list[int]]) -> Any:
        import torch

        network = self._loaded.network
        with self._loaded.running():
            hidden = network(torch.tensor(batch, device=network.device)).last_hidden_state
            return torch.nn.functional.normalize(hidden.mean(dim=1)).cpu().numpy()
