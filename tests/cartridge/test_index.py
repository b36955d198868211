import json
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from offbook import limits
from offbook.cartridge.index import MODES, Index, open_index, shard, slots
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import update_vectors
from offbook.errors import CartridgeError, InputError, StoreError
from offbook.models.embedders.names import MINILM
from tests.support.cartridges import RECORDS, write_cartridge
from tests.support.embedding_server import MODEL, embedding_server


def skill(name, content, language="python", library="files"):
    fields = {"name": name, "language": language, "library": library, "signature": "f()"}
    return {"type": "skill", "content": content} | fields


MORE = (
    skill("files.copy", "def copy(a, b):\n    b.write(a.read())"),
    skill("files.mirror", 'def mirror(a, b):\n    """Copy a whole folder, with all in it."""'),
    skill("view.drawLock", "function drawLock() {}", "TypeScript", "view"),
    {"type": "concept", "name": "About fill_time", "content": "Use fill_time. What fill_time does"},
    {"type": "concept", "name": "Motor", "content": "Weed in the sluice shows as E4012. Rake it."},
    {"type": "concept", "name": "Motor faults", "content": "The motor shows error codes."},
    {"type": "concept", "name": "通行料", "content": "小舟の通行料は四シリングです。"},
    {"type": "concept", "name": "犬", "content": "犬は必ず紐につないでください。"},
    {"type": "concept", "name": "Saying", "content": "We say: it is what\nit is, and that is all."},
)
# They score alike, and are more than either list is cut to.
TWINS = [Record(type="concept", source=f"{n}.md", content="Mind the gate.") for n in range(160)]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = write_cartridge(tmp_path_factory.mktemp("keeper"), (*RECORDS, *MORE))
    with open_index(read_cartridge(folder)) as index:
        yield index


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFBOOK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "indexes"


@pytest.fixture
def server(monkeypatch, cache):
    with embedding_server(monkeypatch) as server:
        yield server


@pytest.fixture
def keeper(tmp_path, server):
    return read_cartridge(write_cartridge(tmp_path / "keeper", embedding_model=MODEL))


@pytest.fixture
def builds(monkeypatch):
    made, create = [], shard._create
    monkeypatch.setattr(shard, "_create", lambda *given: made.append(given) or create(*given))
    return made


def names(hits):
    return [hit.record.name for hit in hits]


def tolls(cartridge):
    with open_index(cartridge) as index:
        return names(index.search("a toll of four shillings", limit=1))


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("When do you close for the night?", "Opening hours"),
        ("What does fill_time do?", "levels.fill_time"),
        ("Does copy handle a whole folder?", "files.copy"),
        ("How do I copy a whole folder?", "files.mirror"),
        ("The motor shows error E4012", "Motor"),
        ("通行料はいくらですか", "通行料"),
        ("犬を連れて行けますか", "犬"),
        ("it is what it is", "Saying"),
        ("What colour are Orla's eyes?", "personaPrompt"),
    ],
)
def test_the_right_record_comes_first(index, query, first):
    assert names(index.search(query))[0] == first


def test_a_word_that_may_be_a_name_leads_only_if_nothing_else_is_plainly_meant(index):
    first, second = index.search("Our drawing broke after we switched to copy last week.", limit=2)

    assert names([first, second]) == ["files.copy", "view.drawLock"]
    assert first.score == pytest.approx(second.score, abs=0.01)
    assert names(index.search("Is the toll higher if I carry a copy?", limit=1)) == ["Tolls"]


def test_dense_search_knows_meanings_and_sparse_search_only_words(index):
    assert names(index.search("price", mode="dense", layer="concept"))[0] == "Tolls"
    assert index.search("price", mode="sparse") == []
    assert names(index.search("paying tolls", mode="sparse")) == ["Tolls"]


@pytest.mark.parametrize("mode", MODES)
def test_filters_are_clean_even_of_a_named_skill(index, mode):
    def found(**only):
        return index.search("fill_time drawLock gate Orla", mode=mode, limit=50, **only)

    for layer in ("persona", "concept", "skill", "example"):
        assert {hit.record.type for hit in found(layer=layer)} == {layer}
    assert names(found(language="typescript")) == ["view.drawLock"]
    assert names(found(layer="skill", library="Levels")) == ["levels.fill_time"]
    assert found(language="python", library="view") == []


def test_odd_queries_get_an_answer_or_a_reason(index):
    assert index.search(" ") == index.search("toll", limit=0) == []
    assert len(index.search("\ud800\0 ((", limit=10**30)) == len(RECORDS) + len(MORE) + 1
    with pytest.raises(InputError, match="over the limit"):
        index.search("toll".ljust(limits.QUERY_CHARS + 1))


def test_threads_share_an_index(index):
    queries = ["toll", "fill_time", "dusk"] * 4
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(index.search, queries)) == list(map(index.search, queries))


def test_ties_go_by_id_even_at_the_cut_of_a_list(server):
    lowest = sorted(record.id for record in TWINS)[:5]
    with closing(Index(random.Random(1).sample(TWINS, len(TWINS)), MODEL)) as index:
        for mode in MODES * 3:
            assert [hit.record.id for hit in index.search("gate", mode=mode)] == lowest


def test_an_index_is_kept_until_it_or_its_records_change(keeper, cache, builds):
    assert tolls(keeper) == tolls(keeper) == ["Tolls"]
    assert len(builds) == 1

    next(cache.rglob("*.mmap")).write_bytes(b"half")
    assert tolls(keeper) == ["Tolls"]
    assert len(builds) == 2

    edited = [{"type": "concept", "name": "Free", "content": "No toll of four shillings."}]
    assert tolls(read_cartridge(write_cartridge(keeper.path, edited, embedding_model=MODEL))) == [
        "Free"
    ]


def test_a_half_built_index_is_thrown_away(keeper, monkeypatch):
    def interrupt(record):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shard, "sparse_vector", interrupt)
        tolls(keeper)

    assert tolls(keeper) == ["Tolls"]


def test_a_cached_index_hides_no_fault_in_the_vectors(keeper, server):
    update_vectors(keeper.path, keeper.searchable(), MODEL)
    tolls(keeper)
    server.weights = "other"
    with pytest.raises(CartridgeError, match="are not what"):
        tolls(keeper)

    server.weights = "first"
    next(keeper.path.glob("vectors/*.npy")).write_bytes(b"half")
    with pytest.raises(CartridgeError, match="is damaged"):
        tolls(keeper)


def test_another_process_gets_the_same_hits_at_the_same_time(keeper):
    before = sorted(keeper.path.rglob("*"))
    command = [sys.executable, "-m", "offbook", "search", keeper.path, "the toll", "--json"]
    with open_index(keeper) as index:
        theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        ours = index.search("the toll")

    assert [(hit["content"], hit["score"]) for hit in theirs["hits"]] == [
        (hit.record.content, hit.score) for hit in ours
    ]
    assert sorted(keeper.path.rglob("*")) == before


def test_old_indexes_make_way_but_open_ones_do_not(server, cache, monkeypatch):
    monkeypatch.setattr(slots, "KEPT", 2)
    with closing(Index(TWINS[:1], MODEL)) as held:
        for twin in TWINS[1:4]:
            Index([twin], MODEL).close()

        assert held.search("gate")[0].record == TWINS[0]
    assert sum(path.is_dir() for path in cache.iterdir()) == 2


def test_the_cache_may_be_deleted_at_any_time(keeper, cache):
    with open_index(keeper) as index:
        shutil.rmtree(cache.parent)
        assert index.search("toll")

    assert tolls(keeper) == ["Tolls"]


def test_a_cache_that_cannot_be_written_names_the_fix(keeper, cache):
    cache.parent.write_text("a file")
    with pytest.raises(StoreError, match="OFFBOOK_CACHE"):
        tolls(keeper)


def test_no_records_make_no_index(cache):
    assert Index([], MINILM).search("toll") == []
    assert not cache.exists()
