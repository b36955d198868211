import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from offbook.errors import ConfigError, MissingExtraError, ModelError
from offbook.models import embedders, health
from offbook.models.embedders import model_files, open_embedder
from offbook.models.embedders.names import MINILM
from offbook.models.embedders.served import endpoint_at
from tests.support.embedding_server import MODEL, embedding_server

TEXTS = ["The lock shuts at dusk.", "The gate closes at night.", "Bees make honey.", "", "\ud800"]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(health, "FIRST_WAIT", 0)
    with embedding_server(monkeypatch) as server:
        yield server


def test_like_meanings_get_like_unit_vectors():
    rows = open_embedder(MINILM).embed(TEXTS)

    assert (rows.shape, rows.dtype) == ((5, 384), np.float32)
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert rows[0] @ rows[1] > 0.5 > 0.2 > rows[0] @ rows[2]
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_vector_depends_on_neither_its_batch_nor_its_thread():
    embedder = open_embedder(f"sentence-transformers/{MINILM}")
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda text: embedder.embed([text])[0], TEXTS))

    assert embedder is open_embedder(MINILM)
    assert np.allclose(embedder.embed(TEXTS), alone, rtol=0, atol=1e-7)


def test_the_first_256_tokens_are_read_and_no_more():
    endings = (" volcano", " pancake")
    within, beyond = (
        open_embedder(MINILM).embed(["the " * count + ending for ending in endings])
        for count in (250, 254)
    )

    assert not np.array_equal(*within)
    assert np.array_equal(*beyond)


def test_a_folder_of_files_stands_in_for_the_hub_and_is_checked(tmp_path, monkeypatch):
    expected = open_embedder(MINILM).embed(TEXTS[:1])
    for file in model_files(MINILM):
        (tmp_path / file.name).symlink_to(file)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    monkeypatch.setenv("OFFBOOK_EMBEDDING_FOLDER", str(tmp_path))

    assert np.array_equal(open_embedder(MINILM).embed(TEXTS[:1]), expected)
    (tmp_path / "model.onnx").unlink()
    with pytest.raises(ModelError, match=r"model\.onnx: this file .* is missing"):
        model_files(MINILM)
    (tmp_path / "model.onnx").write_text("half")
    with pytest.raises(ModelError, match=r"model\.onnx: this is damaged"):
        model_files(MINILM)


@pytest.mark.parametrize(
    ("name", "fix"),
    [(MODEL, "To agree, set OFFBOOK_EMBEDDING_URL"), ("all-MiniLM-L6-v3", "Did you mean")],
)
def test_a_name_alone_sends_nothing_anywhere(name, fix, server, monkeypatch):
    monkeypatch.delenv("OFFBOOK_EMBEDDING_URL")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(ConfigError, match=fix):
        open_embedder(name)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(embedders, "find_spec", lambda name: name != "onnxruntime")
    with pytest.raises(MissingExtraError, match="cartridge"):
        open_embedder(MINILM)


def test_a_server_is_asked_in_batches_and_again_when_busy(server, monkeypatch):
    monkeypatch.setenv("OFFBOOK_EMBEDDING_KEY", "key-for-this-server")
    server.script = [(429, {}), None, (503, {})]
    texts = [f"word{number} and so on" for number in range(40)]

    rows = open_embedder(f"openai:{MODEL}").embed(texts)

    sent = np.array([server.vector(text) for text in texts])
    assert np.allclose(rows, sent / np.linalg.norm(sent, axis=1, keepdims=True))
    assert [len(body["input"]) for *_, body in server.requests] == [32, 32, 8, 8]
    path, key, body = server.requests[0]
    assert (path, key, body["model"]) == ("/v1/embeddings", "Bearer key-for-this-server", MODEL)


def test_openais_key_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-for-openai")
    open_embedder(MODEL).embed(["Hello"])

    assert server.requests[0][1] is None
    assert endpoint_at("https://api.openai.com/v1").key == "key-for-openai"  # Only parsed.


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((401, {"error": "bad key wrong-key-1234"}), r"\[hidden\]. Check the key in OFFBOOK_EMB"),
        ((404, {"error": "model not found"}), "Check the model's name"),
        ((500, {"error": "input is too large"}), "did not embed .*input is too large"),
        ((200, {"data": []}), "one vector for each text"),
        ((200, {"data": [{"embedding": [0, 0]}]}), "one vector for each text"),
        ((200, {"data": [{"embedding": [1, None]}]}), "one vector for each text"),
        ((200, {"data": [{"embedding": "AAAA"}]}), "one vector for each text"),
    ],
)
def test_a_servers_failure_is_explained(answer, words, server, monkeypatch):
    monkeypatch.setenv("OFFBOOK_EMBEDDING_KEY", "wrong-key-1234")
    server.script = [answer] * health.ATTEMPTS
    with pytest.raises(ModelError, match=words):
        open_embedder(MODEL).embed(["Hello"])
