"""What a chat model is known by when it judges."""

import time
from pathlib import PureWindowsPath

from offbook.evidence.judgements import StoredJudgement
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import NAME_ONLY_SECONDS, Model, ModelInfo, WeighsOptions


def weights_of(model: Model) -> str:
    """Unlike `info.identity`, it holds no address, path or time."""
    if isinstance(model, WeighsOptions):
        return model.fingerprint()
    told = model.info.details
    file = PureWindowsPath(told.get("weights", "")).name  # It splits at either kind of slash.
    # Where the weights are known, the name is only this server's alias for them.
    name = None if told.get("digest") or told.get("size") else model.info.name
    build = [told.get(key) for key in ("digest", "size", "quantisation", "provider")]
    return digest(name, file, build)


def epoch_of(info: ModelInfo, store: Tables | None) -> float | None:
    """Behind a mere name the model can change, so its judgements all expire together.

    Otherwise a baseline could keep the grades of one judge, and a candidate get another's.
    """
    if info.weights_known or not store:
        return None
    key, now = digest("epoch", info.identity), time.time()
    known = store.judgements.find(key)
    if known and known.score and now - known.score < NAME_ONLY_SECONDS:
        return known.score
    with store.transaction():
        store.judgements.add(key, StoredJudgement(None, now), None)
    return now
