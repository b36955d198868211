"""With a scripted embedding server, but for the saved sample."""

import hashlib
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import embedded_text, parts, update_vectors
from offbook.cartridge.vectors.gathering import Gathering
from offbook.errors import CartridgeError, ModelError
from offbook.models.embedders import open_embedder
from tests.support.cartridges import write_cartridge
from tests.support.embedding_server import MODEL, embedding_server

SAMPLE = Path(__file__).parents[1] / "samples" / "vectors-1"


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("OFFBOOK_CACHE", str(tmp_path / "cache"))
    with embedding_server(monkeypatch) as server:
        yield server


@pytest.fixture
def home(tmp_path):
    return write_cartridge(tmp_path / "keeper", embedding_model=MODEL)


def notes(numbers):
    return [Record(type="concept", content=f"note n{number}") for number in numbers]


def files(home):
    return {path.name: path.stat().st_mtime_ns for path in (home / "vectors").iterdir()}


def rows(home):
    return sum(len(np.load(path)) for path in (home / "vectors").glob("*.npy"))


def embedded_to_read(home, records, model=MODEL):
    totals = [0]
    gathering = Gathering(map(embedded_text, records), open_embedder(model))
    vectors = gathering.gather([home], lambda done, total: totals.append(total))
    fresh = open_embedder(model).embed([embedded_text(record) for record in records])
    assert np.allclose(vectors, fresh, atol=1e-4)
    return totals[-1]


def test_only_what_changed_is_embedded_and_stale_rows_go(home, server):
    assert update_vectors(home, notes(range(300)), MODEL) == 300
    before = files(home)
    assert update_vectors(home, notes(range(300)), MODEL) == 0
    assert files(home) == before

    server.requests.clear()
    assert update_vectors(home, notes(range(10, 302)), MODEL) == 2
    assert len(server.texts) == 2 + 3  # And the spot checks.
    assert rows(home) == 292
    assert embedded_to_read(home, notes(range(10, 302))) == 0

    update_vectors(home, [], MODEL)
    assert files(home) == {}


def test_many_small_edits_do_not_leave_many_small_files(home):
    for count in range(1, 8):
        update_vectors(home, notes(range(count)), MODEL)

    assert len(list((home / "vectors").glob("*.npy"))) == 2


def test_what_was_embedded_before_a_failure_is_kept(home, server):
    server.script = [None, None, (401, {})]
    with pytest.raises(ModelError):
        update_vectors(home, notes(range(100)), MODEL)

    assert update_vectors(home, notes(range(100)), MODEL) == 36
    assert embedded_to_read(home, notes(range(100))) == 0


def test_reading_embeds_into_the_cache_and_only_once(home):
    update_vectors(home, notes(range(3)), MODEL)
    before = files(home)

    assert [embedded_to_read(home, notes(range(5))) for _ in range(2)] == [2, 0]
    assert files(home) == before


def test_the_cache_drops_what_is_old_damaged_or_another_models(home, server, tmp_path):
    embedded_to_read(home, notes([1]))
    (old,) = (tmp_path / "cache").rglob("*.npy")
    os.utime(old, (0, 0))
    embedded_to_read(home, notes([2]))
    (new,) = (tmp_path / "cache").rglob("*.npy")
    assert new != old

    new.write_bytes(b"half")
    assert embedded_to_read(home, notes([2])) == 1
    server.weights = "other"
    assert embedded_to_read(home, notes([2])) == 1


def flip_a_bit(home, server):
    part = next((home / "vectors").glob("*.npy"))
    data = bytearray(part.read_bytes())
    data[-4] ^= 1
    part.write_bytes(data)


def add_a_pickle(home, server):
    file = io.BytesIO()
    np.save(file, np.array([{"key": 1}], object))
    name = hashlib.sha256(file.getvalue()).hexdigest()[:32]
    (home / "vectors" / f"{name}.npy").write_bytes(file.getvalue())


def add_a_link(home, server):
    (home / "vectors" / f"{'0' * 32}.npy").symlink_to(home / "persona.yaml")


def cut_the_label(home, server):
    (home / "vectors" / parts.LABEL).write_text("{")


def use_another_model(home, server):
    update_vectors(home, notes(range(4)), "text-embedding-3-large")


def swap_the_model_behind_the_name(home, server):
    server.weights = "other"


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (flip_a_bit, "npy is damaged"),
        (add_a_pickle, "npy is damaged"),
        (add_a_link, "not a readable, ordinary file"),
        (cut_the_label, "model.json is damaged"),
        (use_another_model, f"made by text-embedding-3-large, but .* is {MODEL}"),
        (swap_the_model_behind_the_name, f"not what {MODEL} gives"),
    ],
)
def test_unusable_vectors_are_refused_and_updating_mends_them(harm, words, home, server):
    update_vectors(home, notes(range(4)), MODEL)
    harm(home, server)

    with pytest.raises(CartridgeError, match=f"{words}.*Forge the cartridge again, or delete"):
        embedded_to_read(home, notes(range(4)))
    update_vectors(home, notes(range(4)), MODEL)
    assert embedded_to_read(home, notes(range(4))) == 0
    assert rows(home) == 4
    assert (home / "persona.yaml").exists()


def test_a_baseline_on_an_earlier_model_passes_over_todays_vectors(home):
    update_vectors(home, notes(range(4)), MODEL)

    assert embedded_to_read(home, notes(range(4)), "text-embedding-ada-002") == 4


def test_vectors_of_the_first_format_still_serve(tmp_path):
    cartridge = read_cartridge(shutil.copytree(SAMPLE, tmp_path / "sample"))

    assert embedded_to_read(cartridge.path, cartridge.knowledge.records, "all-MiniLM-L6-v2") == 0
