"""Small English classifiers that run on this machine: one copy of each, loaded at first use."""

from functools import cache
from importlib.util import find_spec

from offbook.models.classifiers.embedder import SentenceEmbedder
from offbook.models.classifiers.entailer import CrossEncoder
from offbook.models.classifiers.seam import Embedder, Entailer, Pinned

_NLI = Pinned("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7")
_MEANING = Pinned(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)


def installed() -> bool:
    """Whether the `local` extra is there to run them."""
    return all(find_spec(library) for library in ("numpy", "torch", "transformers"))


@cache
def shared_entailer() -> Entailer:
    return CrossEncoder(_NLI)


@cache
def shared_embedder() -> Embedder:
    return SentenceEmbedder(_MEANING)
