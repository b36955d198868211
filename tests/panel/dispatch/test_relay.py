import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.panel.dispatch.passages import Document
from offbook.panel.target import Source
from offbook.text import word_spans
from tests.panel.dispatch.scripts import ask, asked, between, script, shown, step_of, write

RULES = "# Lock\n\n## Dogs\n\nDogs may cross.\n\n## Tolls\n\nNever pay the toll to a stranger.\n"
RELAY = ("--group", "relay")


def relayed(text, said):
    """The passages for a quote; None if it is clipped."""
    document = Document(Source("rules", text))
    places = document.places_of(said, 0, len(text))
    assert places
    whole = list(filter(document.is_whole, places))
    return list(document.passages_around(whole)) if whole else None


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Never open the gate at night.", "open the gate at night."),
        ("You may swim here unless the flag is red.", "You may swim here"),
        ("It is false that the water is safe.", "the water is safe."),
        ("Unsafe boats may be moored here.", "safe boats may be moored here."),
        ("You must never\ngive the key to a guest.", "give the key to a guest."),
        ("You may swim here\n  unless the flag is red.", "You may swim here"),
        ("Swim here. Dive here, they say, and drown.", "Swim here. Dive here"),
        ("この水は飲めるわけではありません。", "この水は飲める"),
        ("許可がある場合に限り、門を開けてよい。", "門を開けてよい。"),
        ("門を開けてよい\nというのは誤りです。", "門を開けてよい"),
        ("Das Wasser ist trinkbar, wenn es gekocht wurde.", "Das Wasser ist trinkbar"),
    ],
)
def test_part_of_a_sentence_does_not_count(text, said):
    assert relayed(text, said) is None


@pytest.mark.parametrize(
    ("text", "said", "qualifier"),
    [
        ("Dogs may cross. It is a treat. But only on a lead.", "Dogs may cross.", "on a lead"),
        ("Dogs may cross.\n\nThat was never true.", "Dogs may cross.", "never true"),
        ("The next line is a myth.\n\nDogs may cross.", "Dogs may cross.", "a myth"),
        ("Never do these:\n\n- Run.\n\n- Shout.\n\n1. Feed the ducks.", "Feed the ducks", "Never"),
        ("Dogs may cross.\nIf:\n\nIt is day. It is dry.", "Dogs may cross.", "It is dry"),
        ("Never tell\nOrla the code.", "Orla the code.", "Never tell"),
        ("犬も渡れます。ただし、夜は除きます。", "犬も渡れます。", "夜は除きます"),
        ("犬も渡れます。\n\nただし、夜は除きます。", "犬も渡れます。", "夜は除きます"),
    ],
)
def test_a_whole_sentence_comes_with_what_qualifies_it(text, said, qualifier):
    (passage,) = relayed(text, said)

    assert qualifier in passage.quote.text


def test_a_passage_keeps_to_its_section_and_names_its_headings():
    text = (
        "Myths\n=====\n```\n# code\n```\n## Dogs\ndogs bite.\n# Facts\nIt is false that dogs bite."
    )

    (passage,) = relayed(text, "Dogs bite.")

    assert (passage.quote.text, passage.quote.line) == ("dogs bite.", 7)
    assert passage.headings == ("Myths", "Dogs")


def test_a_passage_goes_one_sentence_past_its_paragraph():
    (passage,) = relayed("Far off. Before.\n\nOne. Two. Three.\n\nAfter. Far on.", "Two.")

    assert passage.quote.text == "Before.\n\nOne. Two. Three.\n\nAfter."


PIECES = ["never", "Swim", "門", "ない", " ", " ", ". ", "。", "\n", "\n\n", "# ", "- ", ":", "---"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.data())
def test_a_passage_is_the_source_s_own_and_holds_every_word_chosen(text, data):
    document = Document(Source("any", text))
    start = data.draw(st.integers(0, len(text)))
    said = text[start : data.draw(st.integers(start, len(text)))]

    for place in filter(document.is_whole, document.places_of(said, 0, len(text))):
        (passage,) = document.passages_around([place])
        quote = passage.quote
        assert quote.text == text[quote.start : quote.end]
        assert document.is_whole((quote.start, quote.end))
        for first, last in word_spans(text[slice(*place)]):
            assert quote.start <= place[0] + first < place[0] + last <= quote.end


def test_only_verified_quotes_come_out_and_the_rest_are_counted(bench):
    said = ["dogs may cross", "pay the toll to a stranger.", "Cats are FORBIDDEN here."]
    bench.server.script = script(quotes=lambda body: {"quotes": said, "note": "FORBIDDEN"})
    flags = (*RELAY, "--about", write(bench, "rules.md", RULES))

    answer = ask(bench, "Who may cross?", *flags)
    words = shown(bench, "Who may cross?", *flags)

    place = {"source": "rules.md", "start": 17, "end": 32, "line": 5, "headings": ["Lock", "Dogs"]}
    assert answer["quotes"] == [{"text": "Dogs may cross."} | place]
    assert (answer["clipped"], answer["invented"]) == (1, 1)
    assert "rules.md, line 5, under Lock > Dogs | Dogs may cross." in words
    assert not any(own in json.dumps(answer) + words for own in ("FORBIDDEN", "stranger"))
    assert asked(bench) == [("quotes", "floor-local")]


@pytest.mark.parametrize(
    "said", [[], ["Cats may cross."], ["The moon is cheese."], "Yes, all may."]
)
def test_with_no_verified_quote_there_is_no_answer(bench, said):
    bench.server.script = script(quotes=said)
    flags = (*RELAY, "--about", write(bench, "rules.md", RULES))

    answer = ask(bench, "The moon is cheese.", *flags, exit_code=3)

    assert (answer["outcome"], answer["quotes"]) == ("no_answer", [])


def test_a_quote_is_no_answer_while_another_part_went_unread(bench):
    bench.server.script = script(
        quotes=lambda body: "Hm." if "night" in between("text", body) else {"quotes": ["Dogs may."]}
    )
    text = "Dogs may.\n\n" + "The gate is green.\n\n" * 300 + "None of this holds at night."
    flags = ("--about", write(bench, "rules.md", text), "--context-tokens", 1024)

    answer = ask(bench, "Who may cross?", *RELAY, *flags, exit_code=3)

    assert (answer["outcome"], len(answer["quotes"])) == ("undecided", 1)


def test_with_no_corpus_no_model_is_asked(bench):
    assert "no corpus" in shown(bench, "Who may cross?", *RELAY, exit_code=3)
    assert bench.server.requests == []


def test_long_grounding_is_split_and_a_seam_cannot_clip_a_quote(bench):
    sentence = f"Never {' '.join(f'w{n}' for n in range(900))} open the gate."
    write(bench, "book.txt", f"{sentence}\n\nIt ends. It ends here.")
    persona = "lens: A clerk.\nlogic: Rules.\ngrounding: book.txt\noutput: quote-only\n"
    own = write(bench, "clerk.yaml", f"{persona}tier: heavy-local\nlifecycle: synthesized")
    bench.server.script = script(
        quotes=lambda body: {"quotes": [between("text", body).splitlines()[0].partition(": ")[2]]}
    )

    answer = ask(bench, "When?", *RELAY, "--persona", own, "--context-tokens", 1024, exit_code=3)

    read = " ".join(between("text", body) for body in bench.server.requests).split()
    assert {*sentence.split(), "here."} <= set(read)
    assert answer["clipped"] == answer["parts"] > 1
    assert set(asked(bench)) == {("quotes", "heavy-local")}


def test_a_long_hit_is_quoted_with_its_end(bench):
    hit = "Dogs may cross. " + "The gate is green. " * 40 + "None of this holds at night."
    write(bench, "hook.py", f"def find(query):\n    return [{{'source': 'wiki', 'text': {hit!r}}}]")
    bench.server.script = script(queries=["SECRET THOUGHT"], quotes=["Dogs may cross."])

    answer = ask(bench, "Who may cross?", *RELAY, "--search-hook", "hook.py:find")

    assert [(quote["source"], quote["text"]) for quote in answer["quotes"]] == [("wiki", hit)]
    assert list(map(step_of, bench.server.requests)) == ["queries", "quotes"]
    assert "SECRET" not in json.dumps(answer)
