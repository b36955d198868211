"""A worker keeps the last command's embedded model for a while, with its weights and prefixes."""

import threading
from typing import NamedTuple

from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Model

KEPT_SECONDS = 600.0


class _Kept(NamedTuple):
    pack: ModelPack
    model: Model
    expiry: threading.Timer


class Shelf:
    """It has room for one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: _Kept | None = None

    def take(self, pack: ModelPack) -> Model:
        # It is opened anew all the same, which is cheap, since its files may have changed.
        fresh = open_model(pack)
        kept = self._swap(None)
        if kept and (kept.pack, kept.model.info) == (pack, fresh.info):
            return kept.model
        if kept:
            kept.model.close()
        return fresh

    def put(self, pack: ModelPack, model: Model) -> None:
        if pack.backend != "hf":
            model.close()
            return
        timer = threading.Timer(KEPT_SECONDS, self._replace, [None])
        timer.daemon = True
        self._replace(_Kept(pack, model, timer))
        timer.start()

    def _replace(self, new: _Kept | None) -> None:
        if old := self._swap(new):
            old.model.close()

    def _swap(self, new: _Kept | None) -> _Kept | None:
        with self._lock:
            old, self._kept = self._kept, new
        if old:
            old.expiry.cancel()
        return old
