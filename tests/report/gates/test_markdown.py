"""A scripted gate as a pull-request comment, read back by a Markdown parser."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from offbook.report.gates.markdown import gate_markdown
from offbook.report.markdown import escaped, prose
from tests.support import comparisons
from tests.support.comparisons import card, cell, comparison, probe

PARSER = MarkdownIt().enable(["table", "strikethrough"])
OUR_TAGS = re.compile(r"</?(b|br|del|ins|span|sub)>")
# What GitHub looks for in text that is already rendered.
ALIVE = re.compile(r"@\w|#\d|GH-\d|://|www\.|:\w+:")
PIECES = [
    *"\\`*_[]()<>&|~#!$@:-+=. \na1",
    *("<img src=x>", "</details>", "<!--", "&amp;", "![a](b)", "```", "--accept a", "`a`", "1. "),
    *("@octocat", "#12", "GH-12", "https://a.example", "www.a.example", "a@b.example", ":tada:"),
]
sly_text = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def outline(comment):
    """Its blocks, once it is known that nothing in their text is live."""
    tokens = PARSER.parse(comment)
    for child in (child for token in tokens for child in token.children or ()):
        assert child.type in ("text", "code_inline", "html_inline", "strong_open", "strong_close")
        assert child.type != "html_inline" or OUR_TAGS.fullmatch(child.content)
        assert child.type != "text" or not ALIVE.search(child.content)
    return [(token.type, token.content * (token.type == "html_block")) for token in tokens]


def test_the_marker_and_the_verdict_come_first_and_the_table_is_folded():
    comment = gate_markdown(comparisons.holding())
    assert comment.startswith("<!-- offbook-gate -->\n## ✅ Pass: It holds")
    assert comment.index("<details>") < comment.index("| Instruction |")


@given(sly_text)
def test_text_in_a_table_reads_as_it_was_written(text):
    table = f"| a | b |\n|---|---|\n| ({escaped(text)}) | end |\n"
    outline(table)
    first, last = [token for token in PARSER.parse(table) if token.type == "inline"][2:]
    shown = "".join(child.content for child in first.children if child.type == "text")
    assert shown.replace("\u2060", "") == "(" + re.sub(r"\s+", " ", text) + ")"
    assert last.content == "end"


@given(sly_text)
def test_text_that_starts_a_list_item_starts_no_other_block(text):
    assert outline(f"- {prose(text + 'a')}\n") == outline("- a\n")


@settings(max_examples=12)
@given(sly_text)
def test_text_anywhere_in_a_gate_leaves_the_comment_its_shape(text):
    sly = comparisons.saying(f"{text} a {text}")
    assert outline(gate_markdown(sly)) == outline(gate_markdown(comparisons.saying("a")))


@pytest.mark.parametrize("cards", [1, 60])
def test_a_huge_gate_fits_a_comment_and_says_what_it_left_out(cards):
    fell = cell(0, 24, 0, "regressed", asks=("緑😀*" * 200,))
    fell = replace(fell, candidate_trials=fell.candidate_trials[:1], baseline_trials=())
    probes = [probe(f"p{n}", fell, label="$" * 300) for n in range(240 // cards)]
    waived = probe("known", cell(0, 24, 0, "regressed", waived="Being rewritten."))
    comment = gate_markdown(comparison(*[card(*probes, waived)] * cards))
    assert 50_000 < len(comment.encode()) < 65_536
    shown = comment.count("\n#### ")
    assert f" {240 - shown} failures" in comment.partition("Left out to fit a comment")[2]
    assert comment.count("<details>") == comment.count("</details>")
    assert shown and "Being rewritten." in comment


def test_the_longest_text_in_every_place_still_fits():
    assert len(gate_markdown(comparisons.saying("$@" * 5_000)).encode()) < 65_536
