import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.forge.chunking.pieces import SENTENCE, cut, size_of
from offbook.forge.chunking.prose import LARGEST, prose_records


def chunks(text):
    return [(record.name, record.content) for record in prose_records(text, "guide.md")]


def test_a_chunk_is_named_by_the_headings_above_it():
    text = "Hello.\n# Locks\n## [Gates](gates.md)\nOak.\n### `__init__`\nIron.\n\nTolls\n---\nFour."
    assert chunks(text) == [
        ("", "Hello."),
        ("Locks > Gates", "Oak."),
        ("Locks > Gates > `__init__`", "Iron."),
        ("Locks > Tolls", "Four."),
    ]


def test_a_hash_in_a_fence_is_no_heading():
    assert chunks("# Use\n```sh\n# fill it\nfill\n```\n") == [
        ("Use", "```sh\n# fill it\nfill\n```")
    ]


def test_a_heading_with_nothing_under_it_is_kept():
    assert chunks("# Closed on Sundays\n# Tolls\nFour.") == [
        ("Closed on Sundays", "Closed on Sundays"),
        ("Tolls", "Four."),
    ]


def test_comments_and_anchors_are_not_read_but_a_listing_keeps_them():
    text = "# Use {#use}\n<!-- lint: off\n\n-->\n\nFill.\n\n```\n<!-- a -->\n```\n<!-- Open"
    assert chunks(text) == [("Use", "Fill.\n\n```\n<!-- a -->\n```\n<!-- Open")]


def test_a_lead_in_stays_with_a_list_that_fills_a_chunk():
    first, *_ = chunks("The tolls are these:\n\n" + "- barge\n" * LARGEST)
    assert first[1].startswith("The tolls are these:\n\n- barge")


def test_full_paragraphs_stand_alone_and_short_ones_join():
    full = "The gate is made of oak. " * 8
    assert [content for _, content in chunks(f"Short.\n\n{full}\n\nNew {full}")] == [
        f"Short.\n\n{full.strip()}",
        f"New {full.strip()}",
    ]


@pytest.mark.parametrize("sentence", ["The gate is\nmade of oak. ", "水門は樫の木でできている。"])
def test_a_long_paragraph_is_cut_between_sentences(sentence):
    contents = [content for _, content in chunks(sentence * 100)]
    assert len(contents) > 2
    assert all(each.startswith(sentence[0]) and each[-1] in ".。" for each in contents)


@pytest.mark.parametrize(
    ("head", "row", "foot"),
    [("| Boat | Toll |\n|---|---|\n", "| barge {} | four |\n", ""), ("```py\n", "f({})\n", "```")],
)
def test_each_piece_of_a_table_or_a_listing_reads_alone(head, row, foot):
    rows = [row.format(number) for number in range(100)]
    contents = [content for _, content in chunks(head + "".join(rows) + foot)]
    assert len(contents) > 1
    assert all(each.startswith(head) and each.endswith(foot) for each in contents)
    assert all(any(row.strip() in each for each in contents) for row in rows)


MARKS = [
    "# ",
    "### ",
    "\n",
    "\n\n",
    "```",
    "~~~",
    "|",
    "\n|-|-|\n",
    "- ",
    "> ",
    "    ",
    "---",
    "===",
]
MARKS += ["[a]: ", "<div>", "<!--", ". ", "。", "\t", "\u2028", ":\n\n", "\n---\n"]
TEXTS = st.lists(
    st.one_of(
        st.sampled_from(MARKS),
        st.builds(str.__mul__, st.sampled_from(["Z ", "水", "7", "Y.\n"]), st.integers(1, 300)),
    ),
    max_size=20,
).map("".join)


@given(TEXTS)
def test_no_text_is_lost_and_no_chunk_is_too_long(text):
    found = chunks(text)
    kept = Counter("".join(name + content for name, content in found))
    # A heading that repeats the one above it is said once.
    lines = "".join(dict.fromkeys(re.sub(r"[^Z水7Y]", "", line) for line in text.split("\n")))
    assert not Counter(lines) - kept
    assert all(content.strip() and size_of(content) <= LARGEST + 32 for _, content in found)


@given(st.text("ab .\n水", max_size=200), st.integers(1, 20))
def test_pieces_join_to_the_text(text, size):
    assert "".join(cut(text, size, (SENTENCE,))) == text
