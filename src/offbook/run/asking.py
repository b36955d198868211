"""Asking a model outside a run. Evidence still sees to it that nothing is paid for twice."""

from collections.abc import Callable, Sequence
from contextlib import closing

from offbook.evidence.store import Tables
from offbook.models.seam import Model, Reply, Request
from offbook.run.reuse import RETRIED, goes_far_enough, model_key, reusable_since
from offbook.text import first_words, sentence_spans


class Asker:
    """With no `store`, nothing is kept or reused."""

    def __init__(self, model: Model, store: Tables | None, *, retry_errors: bool) -> None:
        self._model = model
        self._store = store
        self._retry_errors = retry_errors
        self._key = model_key(model.info)
        self._since = reusable_since(model.info)
        self.generated = self.reused = 0

    def __call__(
        self, requests: Sequence[Request], progressed: Callable[[], None] = lambda: None
    ) -> list[Reply]:
        replies = {request: found for request in requests if (found := self._stored(request))}
        self.reused += len(replies)
        if owed := [request for request in dict.fromkeys(requests) if request not in replies]:
            with closing(self._model.generate(owed)) as arriving:
                for at, reply in arriving:
                    replies[owed[at]] = reply
                    self._keep(owed[at], reply)
                    self.generated += 1
                    progressed()
        return [replies[request] for request in requests]

    def _stored(self, request: Request) -> Reply | None:
        found = self._store and self._store.replies.find(self._key, request, since=self._since)
        if not found or (self._retry_errors and found.reply.finish in RETRIED):
            return None
        return found.reply if goes_far_enough(found.reply, request.within) else None

    def _keep(self, request: Request, reply: Reply) -> None:
        if self._store:
            with self._store.transaction():
                self._store.replies.add(self._key, request, reply)


def as_heard(reply: Reply, words: int) -> str:
    """Up to its last whole sentence in that many words, or the model would learn to break off."""
    text = first_words(reply.text, words).strip()
    if reply.finish == "stop" and text == reply.text.strip():
        return text
    whole = sentence_spans(text)[:-1]
    return text[: whole[-1][1]] if whole else text
