"""A model behind an OpenAI-compatible /v1/embeddings."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from offbook.errors import ModelError
from offbook.models.embedders import URL_VARIABLE, Vectors
from offbook.models.endpoint import Endpoint, read_endpoint, require_key
from offbook.models.failures import diagnose, status_of
from offbook.models.health import ask_until_told
from offbook.models.openai import OPENAI_HOST
from offbook.models.transport import Response, Transport, count_at, dig, list_at

KEY_VARIABLE = "OFFBOOK_EMBEDDING_KEY"

_BATCH = 32  # The answer must fit limits.RESPONSE_BYTES, at 4,096 numbers a text.
_MOST_CHARS = 2_000  # Within OpenAI's 8,192 tokens, in any script.
_SECONDS = 120


def endpoint_at(address: str) -> Endpoint:
    """OpenAI's key goes to OpenAI alone."""
    endpoint = read_endpoint(address, URL_VARIABLE, KEY_VARIABLE)
    if endpoint.url.host == OPENAI_HOST and endpoint.url.scheme == "https" and not endpoint.key:
        endpoint = read_endpoint(address, URL_VARIABLE, "OPENAI_API_KEY")
        require_key(endpoint, "OpenAI")
    path = endpoint.url.path.removesuffix("/embeddings").rstrip("/") or "/v1"
    return replace(endpoint, url=endpoint.url.with_path(f"{path}/embeddings"))


class ServedEmbedder:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self.name = name
        # With no address, so that vectors travel. Spot checks tell if the model is another.
        self.identity = f"openai:{name}"
        self._endpoint = endpoint
        self._transport = Transport(endpoint)
        self._dimensions = 0
        if not endpoint.is_local:
            said = "Text is sent to %s, to be embedded by %r."
            logging.getLogger("offbook").warning(said, endpoint.url, name[:100])

    def embed(self, texts: Sequence[str]) -> Vectors:
        # An empty text is refused.
        sent = [text[:_MOST_CHARS].encode(errors="replace").decode() or " " for text in texts]
        batches = [self._ask(sent[start : start + _BATCH]) for start in range(0, len(sent), _BATCH)]
        return np.concatenate(batches) if batches else np.empty((0, self._dimensions), np.float32)

    def finds_odd(self, word: str) -> bool:
        return False

    def _ask(self, texts: list[str]) -> Vectors:
        url = self._endpoint.url
        response = self._send({"model": self.name, "input": texts, "encoding_format": "float"})
        if (status := status_of(response)) != 200:
            if status in (401, 402, 404, 429):
                diagnose(response, self._endpoint, self.name)  # Raises, if it knows the fix.
            cause = response.message if response.fault else f"HTTP {status}: {response.message}"
            raise ModelError(
                f"{url} did not embed with '{self.name}' ({cause.rstrip('. :')}). If it is busy, "
                f"try again. Otherwise check {URL_VARIABLE}, and that the server embeds texts of "
                f"{_MOST_CHARS:,} characters."
            )
        rows = _unit_rows(list_at(response.data, "data"), len(texts))
        if rows is None or self._dimensions not in (0, rows.shape[1]):
            raise ModelError(
                f"{url} did not answer with one vector for each text, all of one length. "
                f"Check {URL_VARIABLE}, and that '{self.name}' is an embedding model."
            )
        self._dimensions = rows.shape[1]
        return rows

    def _send(self, body: object) -> Response:
        """The last response, after any retries."""
        heard = []

        def ask() -> Response:
            heard.append(self._transport.send(self._endpoint.url.path, body, _SECONDS).result())
            return heard[-1]

        with suppress(ModelError):  # Its words are about chat models.
            ask_until_told(self._transport, ask)
        if heard[-1].fault == "unreachable":
            raise ModelError(self._transport.unreachable(heard[-1].message))
        return heard[-1]


def _unit_rows(items: list[object], count: int) -> "Vectors | None":
    # Some servers leave out an index of zero.
    items = sorted(items, key=lambda item: count_at(item, "index") or 0)
    try:
        rows = np.array([dig(item, "embedding") for item in items], np.float64)
    except (TypeError, ValueError, OverflowError):
        return None
    if rows.ndim != 2 or len(rows) != count:
        return None
    with np.errstate(all="ignore"):
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        return None
    units: Vectors = (rows / lengths).astype(np.float32)
    return units
