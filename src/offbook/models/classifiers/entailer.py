"""Natural language inference by a cross-encoder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from offbook.models.classifiers.loading import Loaded
from offbook.models.classifiers.memo import Memo
from offbook.models.classifiers.seam import Inference, Pinned

if TYPE_CHECKING:
    from offbook.models.classifiers.deberta import Deberta

_REMEMBERED = 50_000
_BATCH_TOKENS = 1_024
# Machines differ in the last digits of a float, and these are well above that.
_DIGITS = 3


class CrossEncoder:
    def __init__(self, pinned: Pinned) -> None:
        self.pinned = pinned
        self._memo = Memo(self._compute, _REMEMBERED)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        return self._memo(pairs)

    @cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self.pinned, "AutoModelForSequenceClassification")

    @cached_property
    def _deberta(self) -> "Deberta":
        from offbook.models.classifiers.deberta import Deberta

        return Deberta(self._loaded.network)

    def _compute(self, pairs: list[tuple[str, str]]) -> list[Inference]:
        labels = self._loaded.network.config.label2id
        places = [labels["entailment"], labels["contradiction"]]
        with self._loaded.running():
            return [
                Inference(*(round(row[at], _DIGITS) for at in places))
                for batch in _batches([self._loaded.tokens(*pair) for pair in pairs])
                for row in self._deberta.logits(batch).softmax(-1).tolist()
            ]


def _batches(texts: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for text in texts:
        batch.append(text)
        if sum(map(len, batch)) >= _BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch
