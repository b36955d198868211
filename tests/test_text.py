import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.text import count_words, first_words, sentence_spans, word_spans

TEXTS = st.text(st.sampled_from("ab Z4.,!?。'-*\n\"灯台ーก\u0301"), max_size=40) | st.text(
    max_size=20
)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("It's a well-lit room — isn’t it?", 6),
        ("1,200.50 at 10:30", 3),
        ("*nods* ... 😀", 1),
        ("今日は晴れ。", 3),
        ("Orlaです", 2),
        ("안녕 여행자", 2),
    ],
)
def test_words_are_counted_in_any_script(text, count):
    assert count_words(text) == count


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Vey paid 3.50.", " Really?!", " Yes"],
        ['"Come in!" she said.', " Well... maybe."],
        ["*She nods.*", " Aye."],
        ["1. Tea", "\n2. Toast"],
        ["「はい。」", "そうです！"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text)] == [each.strip() for each in sentences]


@given(TEXTS, st.integers(0, 12))
def test_the_first_words_are_a_prefix_with_that_many_words(text, count):
    window = first_words(text, count)
    assert text.startswith(window)
    assert word_spans(window) == word_spans(text)[:count]


@given(TEXTS)
def test_sentences_are_in_order_and_lose_no_word(text):
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert sum(count_words(text[a:b]) for a, b in spans) == count_words(text)
