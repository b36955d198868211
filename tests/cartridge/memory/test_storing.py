import errno
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.cartridge.memory import Memories, Memory, users_in
from offbook.cartridge.memory import log as log_module
from offbook.cartridge.memory.log import Log, mark_of
from offbook.cartridge.memory.record import line_of
from offbook.errors import CartridgeError, StoreError
from offbook.hashing import digest
from offbook.models.embedders import open_embedder
from tests.cartridge.memory.talking import bytes_under, contents, history_of, log_of, recalled, tell
from tests.cartridge.transport.carrying import hash_of

SAMPLE = Path(__file__).parents[2] / "samples" / "memory-v1"
USERS = [
    *("sam", "Sam", "SAM", "sam ", "s.am", "s/am", "s\\am", "../sam", "/sam", ".", "..", "CON"),
    *("é", "e\u0301", "美咲", "美香", "a\nb", "a\0b", "\udc80", "x" * 300, "x" * 301),
]


def test_users_are_kept_apart_whatever_their_names(cartridge):
    before = set(cartridge.path.parent.rglob("*"))
    for number, user in enumerate(USERS):
        tell(Memories(cartridge, user), f"My locker is number {number}.")

    folder = cartridge.path / "memory"
    made = set(cartridge.path.parent.rglob("*")) - before - {folder}
    assert {path.parent for path in made} == {folder}
    assert all(path.name.isascii() and path.name.islower() for path in made)
    assert users_in(folder) == sorted(USERS)
    for number, user in enumerate(USERS):
        assert contents(Memories(cartridge, user)) == [f"My locker is number {number}."]


def test_one_user_cannot_forget_anothers_memory(cartridge, sam):
    hers = Memories(cartridge, "sam").add("I keep bees.")

    assert (sam.forget([hers.id]), sam.forget_all()) == ((), 0)
    assert Memories(cartridge, "sam").all() == (hers,)


@pytest.mark.parametrize("everything", [False, True])
def test_what_is_forgotten_leaves_the_disk_with_its_vector(
    cartridge, tmp_path, monkeypatch, everything
):
    monkeypatch.setenv("OFFBOOK_CACHE", str(tmp_path / "cache"))
    sam, embedder = Memories(cartridge, "Sam"), open_embedder("all-MiniLM-L6-v2")
    traces = []
    for text in ("I live in Leeds.", "I live in York.", "I keep bees."):
        tell(sam, text)
        sam.search("home")
        traces.append([text.encode(), digest(text).encode(), embedder.embed([text]).tobytes()[:64]])

    def found():
        disk = bytes_under(tmp_path)
        return [[trace in disk for trace in each] for each in traces]

    assert found() == [[True] * 3] * 3

    sam.forget_all() if everything else sam.forget(sam.chosen([], "york"))

    assert found() == [[False] * 3, [False] * 3, [not everything] * 3]
    assert recalled(sam, "Where do I live?") == []


def test_a_damaged_cache_of_vectors_is_made_again(cartridge, sam, tmp_path, monkeypatch):
    monkeypatch.setenv("OFFBOOK_CACHE", str(tmp_path / "cache"))
    sam.add("I keep bees.")
    first = Memories(cartridge, "Sam").search("bees")
    [cached] = (tmp_path / "cache" / "memories").iterdir()
    cached.write_bytes(b"damaged" * 999)

    assert Memories(cartridge, "Sam").search("bees") == first != []
    assert cached.read_bytes().startswith(b"SQLite")


def test_memories_are_outside_the_content_hash(cartridge, sam):
    before = hash_of(cartridge.path)

    assert tell(sam, "I keep bees.")
    assert hash_of(cartridge.path) == before


WRITER = """
import itertools, pathlib, sys
from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import read_cartridge

sam = Memories(read_cartridge(pathlib.Path(sys.argv[1])), "Sam")
for number in itertools.count():
    passing = sam.add(f"Passing note {number}.")
    print(sam.add(f"Lasting note {number}.").id, flush=True)
    sam.forget([passing.id])
"""


def test_a_second_writer_and_then_a_kill_lose_nothing_that_was_acknowledged(cartridge, sam):
    command = [sys.executable, "-c", WRITER, cartridge.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        try:
            acknowledged = []
            for number in range(30):
                acknowledged += [writer.stdout.readline().strip(), sam.add(f"Mine {number}.").id]
        finally:
            writer.kill()
        acknowledged += writer.stdout.read().split()

    acknowledged.append(sam.add("The lock was released.").id)
    assert set(acknowledged) <= {memory.id for memory in Memories(cartridge, "Sam").all()}
    assert sum("Passing" in content for content in contents(sam)) <= 1


def test_writers_at_once_keep_each_fact_once(cartridge, sam):
    def write(number):
        Memories(cartridge, "Sam").add(f"Note {number // 4}.")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(60)))

    assert sorted(contents(sam)) == sorted(f"Note {number}." for number in range(15))


TEXTS = st.text(min_size=1, max_size=20).filter(str.strip)


@given(st.lists(TEXTS, min_size=1, max_size=3, unique=True), st.data(), st.integers(0, 3))
def test_a_log_that_is_torn_anywhere_keeps_its_whole_lines_and_goes_on(texts, data, zeros):
    memories = [Memory(content=text) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        log = Log(Path(folder), "Sam")
        log.append(memories)
        whole = log.path.read_bytes()
        cut = data.draw(st.integers(0, len(whole)))
        log.path.write_bytes(whole[:cut] + b"\0" * zeros)
        kept = memories[: whole[: cut + 1].count(b"\n")]

        assert list(log.read()) == kept
        log.append([after := Memory(id="after", content="After.")])
        assert list(Log(Path(folder), "Sam").read()) == [*kept, after]


def test_a_line_that_is_torn_at_any_byte_is_passed_over(sam):
    first = sam.add("I keep bees.")
    whole = log_of(sam).read_bytes()
    line = line_of(Memory(content='猫 "\\ \x1b', replaces=("a",), time=first.time), "Sam")

    for cut in range(len(line)):
        log_of(sam).write_bytes(whole + line[:cut])
        assert sam.all() == (first,)


def test_a_log_saved_by_an_editor_reads_and_takes_more(sam):
    sam.folder.mkdir()
    log_of(sam).write_bytes(b'\xef\xbb\xbf{"content": "I row."}\r\n\r\n{"content": "I sail."}')

    sam.add("I swim.")

    assert contents(sam) == ["I row.", "I sail.", "I swim."]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"content": "I row."', "not valid JSON"),
        (b'{"content": "caf\xe9"}', "not UTF-8"),
        (b"[1]", "not a memory"),
        (b'{"content": " "}', "content is empty"),
        (b'{"content": "a", "psychometrics": {"valence": 2}}', "psychometrics.valence is 2"),
        (b'{"content": "a", "version": 2}', "Upgrade Offbook"),
    ],
)
def test_a_faulty_line_is_named_and_left_as_it_is(sam, line, cause):
    sam.add("I keep bees.")
    faulty = log_of(sam).read_bytes() + line
    log_of(sam).write_bytes(faulty)

    with pytest.raises(CartridgeError, match=f"jsonl, line 2[:,] .*{cause}"):
        sam.add("I swim.")

    assert log_of(sam).read_bytes() == faulty
    assert (sam.forget_all(), sam.all()) == (2, ())


def test_a_full_log_is_refused_and_can_still_be_read(sam, monkeypatch):
    first = sam.add("I keep bees.")
    monkeypatch.setattr(limits, "MEMORY_FILE_BYTES", log_of(sam).stat().st_size + 10)

    with pytest.raises(StoreError, match="Forget some"):
        sam.add("I swim.")
    assert sam.all() == (first,)


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("linked", ["folder", "log"])
def test_nothing_is_written_through_a_link(sam, tmp_path, linked):
    (outside := tmp_path / "outside").mkdir()
    if linked == "folder":
        sam.folder.symlink_to(outside)
    else:
        sam.folder.mkdir()
        log_of(sam).symlink_to(outside / "file")

    with pytest.raises(CartridgeError):
        sam.add("I keep bees.")
    assert list(outside.iterdir()) == []


def test_the_saved_mark_of_a_forgotten_memory_still_tells_it():
    marks = Log(SAMPLE.with_name("forgotten-v1"), "Sam").forgotten()

    told = [each.content for each in Log(SAMPLE, "Sam").read() if mark_of("Sam", each) in marks]

    assert told == ["My dog died yesterday."]


def test_the_saved_sample_opens_and_its_turns_are_known(cartridge, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "moved")
    sam = Memories(cartridge, "Sam", tmp_path / "moved")
    old, *_ = stored = sam.all(outdated=True)

    assert users_in(sam.folder) == ["Sam"]
    assert [(memory.kind, memory.content) for memory in sam.all()] == [
        ("communication", "Keep your answers short."),
        ("correction", "I live in York."),
        ("moment", "My dog died yesterday."),
        ("preference", "猫が好きです"),
    ]
    assert (old.content, stored[2].replaces) == ("I live in Leeds.", (old.id,))
    assert (old.time.year, stored[3].psychometrics.significance) == (2026, 9)
    assert sam.remember(history_of("I live in Leeds.", "Hello."), "later") == ()


@pytest.mark.parametrize("fault", ["a kill once it is erased", "no room until it is erased"])
@pytest.mark.parametrize("others", [0, 1])
def test_a_forgotten_memory_is_marked_whatever_the_fault(cartridge, monkeypatch, fault, others):
    memories = Memories(cartridge, "sam")
    gone, *kept = (memories.add(f"My locker is number {n}.") for n in range(1 + others))
    log = Log(cartridge.path / "memory", "sam")

    def opening(path, *arguments, open_it=os.open):
        is_erased = gone not in Log(log.path.parent, "sam").read()
        if is_erased and "kill" in fault:
            raise KeyboardInterrupt
        if not is_erased and "room" in fault and str(path).endswith(".forgotten"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_it(path, *arguments)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(log_module, "os", SimpleNamespace(**vars(os) | {"open": opening}))
        log.erase([gone.id])

    assert (list(log.read()), mark_of("sam", gone) in log.forgotten()) == (kept, True)
