"""The model that a worker keeps between commands, with a stand-in for the embedded engine."""

from dataclasses import dataclass, replace

import pytest

from offbook import models
from offbook.models.cluster import shelf
from offbook.models.pack import ModelPack
from tests.support.dask_cluster import wait_until

PACK = ModelPack(model="hf:keeper")


@dataclass(eq=False)
class Weights:
    info: str
    is_closed: bool = False

    def close(self):
        self.is_closed = True


@pytest.fixture
def on_disk(monkeypatch):
    revisions = ["first"]
    monkeypatch.setitem(models.BACKENDS, "hf", lambda pack: Weights(revisions[-1]))
    return revisions


def test_the_next_command_gets_the_same_model_but_two_never_share_it(on_disk):
    kept = shelf.Shelf()
    kept.put(PACK, first := kept.take(PACK))

    assert kept.take(PACK) is first and not first.is_closed
    assert kept.take(PACK) is not first


@pytest.mark.parametrize(("revision", "context"), [("retrained", None), ("first", 512)])
def test_new_weights_or_another_pack_put_it_out(on_disk, revision, context):
    kept = shelf.Shelf()
    kept.put(PACK, first := kept.take(PACK))
    on_disk.append(revision)

    assert kept.take(replace(PACK, context_tokens=context)) is not first
    assert first.is_closed


def test_it_is_not_kept_for_ever(on_disk, monkeypatch):
    monkeypatch.setattr(shelf, "KEPT_SECONDS", 0)
    kept = shelf.Shelf()
    kept.put(PACK, first := kept.take(PACK))

    wait_until(lambda: first.is_closed)
    assert kept.take(PACK) is not first
