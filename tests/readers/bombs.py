"""Small or endless input that would take hours or gigabytes, and what Offbook says to each.

Where it says nothing, the input is within the limits, and must be read.
"""

import gzip
import os
import zlib
from pathlib import Path

import pytest

from offbook import limits
from offbook.cartridge.reading import read_cartridge
from offbook.character.reading import read_card
from offbook.checks.judges.rubric.answers import read_answer
from offbook.checks.rule import CannotTellError
from offbook.checks.spec import read_spec
from tests.character import card_files
from tests.prompt.building import card, prompt_for
from tests.readers.limit_cases import claiming, numbered, reading, saved, told
from tests.readers.table import READERS, SIGNALS, WIKI_EXPORT, forged, in_zip, streamed
from tests.support.cartridges import write_cartridge

MIB = limits.MIB
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
TOO_MANY, TOO_DEEP = "over 500,000 values", "more than 64"


def given(reader, content):
    return lambda: reading(reader, content() if callable(content) else content)


def in_place_of(reader, make):
    def attempt():
        path = READERS[reader].path_in(Path())
        path.unlink()
        make(path)
        told(READERS[reader].read, path)

    return attempt


def endless(path):
    path.symlink_to("/dev/zero")


def unwritten_pipe(path):
    limits.PIPE_SECONDS = 0.01
    os.mkfifo(path)


def zlib_bomb():
    """A gigabyte of zeros, from one piece that is packed once."""
    packer = zlib.compressobj()
    first, piece = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    chunk = card_files.chunk(b"zTXt", b"chara\0\0" + first + piece * 1024)
    read_card(saved("a.png", card_files.png_with(chunk)))


def zip_bomb():
    read_card(saved("a.charx", claiming(2**40, card_files.zipped({"card.json": bytes(MIB)}))))


def gzip_bomb():
    limits.UNPACKED_BYTES = 16 * MIB
    packed = gzip.compress(b"<mediawiki><page><title>") + gzip.compress(b"a" * MIB) * 4096
    told(forged, saved("a.xml.gz", packed))


def slow_markup(reader, text):
    def attempt():
        limits.CONVERSION_SECONDS, limits.CONVERSION_SECONDS_A_MIB = 0.1, 0
        reading(reader, text)

    return attempt


def borrowing(levels, width):
    for level in range(levels):
        below = [f"../{level + 1}-{n}" for n in range(width)]
        for n in range(width):
            borrow = {"concept": below} if level + 1 < levels else {}
            write_cartridge(Path(f"{level}-{n}"), records=(), persona="", borrow=borrow)
    write_cartridge(Path("a"), borrow={"concept": ["../0-0"]})
    read_cartridge(Path("a"))


def commas_in_a_quotation():
    with pytest.raises(CannotTellError):
        read_answer(f"Score: 4\nQuote: a{',' * 100_000}a", "Evening.")


def lists(size):
    return lambda: '{"a": [' + "[]," * (size // 3) + "[]]}"


BOMBS = {
    "zlib bomb": (zlib_bomb, "limit of 8 MiB"),
    "zip bomb": (zip_bomb, "limit of 8 MiB"),
    "gzip bomb": (gzip_bomb, "limit of 16 MiB"),
    "aliases in a card": (given("own card", LAUGHS), TOO_MANY),
    "aliases in a suite": (given("suite", LAUGHS), TOO_MANY),
    "aliases as pairs": (
        given(
            "own card",
            f"b: !!pairs\n{LAUGHS.replace('a0:', '- a0:').replace(chr(10) + 'a', chr(10) + '- a')}",
        ),
        TOO_MANY,
    ),
    "aliases under a repeated key": (given("persona", f"{LAUGHS}b: *a12\nb: *a12"), TOO_MANY),
    "aliases in a key": (given("corpus", f"? {{{LAUGHS.replace(chr(10), ', ')}}}\n: 1"), TOO_MANY),
    "an alias of itself": (given("own card", "&a [*a, *a]"), TOO_MANY),
    "dense YAML": (given("suite", "[" + "0," * (MIB - 9) + "0]"), TOO_MANY),
    "dense lines of YAML": (given("own card", "-\n" * (MIB - 9)), TOO_MANY),
    "deep YAML": (given("suite", "- " * 50_000), TOO_DEEP),
    "deep JSON": (given("cartridge's records", "[" * MIB), TOO_DEEP),
    "deep TOML": (given("settings", "a = " + "[" * MIB), TOO_DEEP),
    "a dotted key": (given("settings", "a" + '."a".b' * 100_000 + " = 1"), TOO_DEEP),
    "a dotted key in a source": (
        lambda: told(forged, saved("a/pyproject.toml", "a" + ".a" * 100_000 + " = 1").parent),
        "Of other kinds",
    ),
    "deep XML": (given("wiki export", "<mediawiki>" + "<a>" * MIB), TOO_DEEP),
    "deep HTML": (given("HTML source", "<div>" * 2_000), "nests too deeply"),
    "lists in a label": (given("labels", lists(30 * MIB)), TOO_MANY),
    "lists in a record": (given("cartridge's records", lists(30 * MIB)), TOO_MANY),
    "lines of a source": (
        given("source of pairs", lambda: '{"input":"a","output":"b"}\n' * 600_000),
        "limit of 500,000 records",
    ),
    "carriage returns in labels": (
        given("sheet of labels", lambda: READERS["sheet of labels"].sample + b"\r" * 200_000),
        None,
    ),
    "carriage returns in signals": (given("sheet of signals", SIGNALS + "\r" * 150_000), None),
    "a wide sheet of signals": (
        given(
            "sheet of signals",
            f"date,{numbered(9_000, 'a#').replace(chr(10), ',')}\n" + "1\n" * 99_000,
        ),
        "limit of 32 MiB",
    ),
    "an endless line of a log": (given("OpenAI log", lambda: '{"a": "' + "a" * 20 * MIB), "4 MiB"),
    "an endless card": (in_place_of("V3 card", endless), "limit of 64 MiB"),
    "an endless suite": (in_place_of("suite", endless), "limit of 2 MiB"),
    "an endless log": (in_place_of("OpenAI log", endless), "save it as a file"),
    "an endless source": (in_place_of("Markdown source", endless), "a pipe or a device"),
    **{
        f"a pipe as {reader}": (in_place_of(reader, unwritten_pipe), "pipe")
        for reader in ("V3 card", "suite", "settings", "labels", "approval", "escapes", "votes")
    },
    "stars in a rule to ignore": (
        lambda: told(
            forged,
            saved("a.zip", in_zip({f"{'a' * 40}.md": b"A."}, ".gitignore")(b"*" * 99 + b"z")),
        ),
        None,
    ),
    "an endless title": (
        given("wiki export", WIKI_EXPORT.replace("Café", "a" * 2 * limits.RECORD_CHARS)),
        None,
    ),
    "comments never closed": (slow_markup("HTML source", "a <!--" * 50_000), "took over the limit"),
    "templates never closed": (
        slow_markup("wikitext source", "{{a|b=" * 9_000),
        "took over the limit",
    ),
    "lenders that share lenders": (lambda: borrowing(levels=30, width=2), None),
    "a long row of lenders": (lambda: borrowing(levels=70, width=1), TOO_DEEP),
    "a pattern that backtracks": (
        lambda: prompt_for(
            card(lore=[{"keys": ["/^(a|aa)+$/"], "content": "A."}], greeting="a" * 80 + "!")
        ),
        "take too long",
    ),
    "an event that never ends": (
        lambda: streamed('data: {"a": [\n' + "data: 1,\n" * 200_000),
        None,
    ),
    "commas in a judge's quotation": (commas_in_a_quotation, None),
    "a pattern that unrolls": (lambda: read_spec({"matches": "((a{999}){999}){999}"}), "100,000"),
    "a variable that doubles": (
        lambda: prompt_for(
            card(persona_prompt="{{setvar::a::a}}" + "{{addvar::a::{{getvar::a}}}}" * 64)
        ),
        "4,000,000 characters",
    ),
}
