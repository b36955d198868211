import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.cartridge.records import parse_records
from offbook.forge.sources import formats
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats.reading import OtherKindError
from tests.support.sources import pdf


def read(name, content):
    data = content.encode() if isinstance(content, str) else content
    return formats.read(data, formats.format_of(name, bytes))


def lines(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)


def test_markdown_from_windows_or_a_site_generator_reads_clean():
    saved = "\ufeff---\r\ntitle: 'Tolls'\r\nweight: 3\r\n---\r\n\r\nFour shillings.\r\n"
    assert read("a.MD", saved).text == "# Tolls\n\nFour shillings.\n"


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        (
            "---\n# A note\ntitle: Tolls\nslug: t\nby: Ines\n---\nFour.",
            "# Tolls\n\nby: Ines\n\nFour.",
        ),
        ("+++\ntitle = 'Tolls'\nn = 1\n+++\n# Rates\nFour.", "# Rates\n\nn = 1\n\nFour."),
        ("---\nby: Ines\n---\nFour.", "by: Ines\n\nFour."),
        ("---\ntitle: Tolls\nby: Ines\n---\n", "# Tolls\n\nby: Ines\n"),
        ("---\nFour.\n---\n", "---\nFour.\n---\n"),
        (f"![Map](data:image/png;base64,{'iVBO' * 99})", "![Map](data:)"),
    ],
)
def test_markdown_keeps_its_facts_but_no_settings_or_pictures(saved, text):
    assert read("a.md", saved).text == text


def test_a_page_keeps_headings_tables_and_code_but_not_its_furniture():
    page = """<!doctype html><title>Site</title><header>Logo</header><nav>Home</nav>
    <div class="sidebar">Menu</div><script>track()</script>
    <h1>Tolls<a class="headerlink" href="#t">¶</a></h1><p>Call <a href="x">fill_time</a>.</p>
    <div id="toc"><h2>Contents</h2></div>
    <section id="sidebar"><h2>Boats<a href="#boats">#</a></h2></section>
    <table><tr><td>Boat</td><td>Toll</td></tr><tr><td>Barge</td><td>4</td></tr></table>
    <div class="highlight-python"><div><pre>if a &lt; b:\n    <b>pay</b>("```")</pre></div></div>
    <footer>Copyright</footer>"""
    assert read("a.html", page).text == (
        "# Tolls\n\nCall fill_time.\n\n## Boats\n\n"
        "| Boat | Toll |\n| --- | --- |\n| Barge | 4 |\n\n"
        '````python\nif a < b:\n    pay("```")\n````\n'
    )


def test_a_page_is_read_in_the_encoding_that_it_declares():
    page = '<meta charset="windows-1252"><title>Café</title><p>Open.</p>'.encode("cp1252")
    assert read("a.html", page).text == "# Café\n\nOpen.\n"


def test_restructured_text_keeps_what_is_in_sphinx_directives():
    text = (
        "=====\nLocks\n=====\n\n.. _label:\n\nUse\n---\n\n"
        ".. function:: fill(litres)\n   :noindex:\n\n"
        "   See :func:`~drain` and `the map\n   <https://x.org>`_, like ``so``::\n\n"
        "      # slowly\n      fill(3)\n\n.. include:: /etc/passwd\n\n"
        ".. code-block:: bash\n   :linenos:\n\n   drain\n"
    )
    assert read("a.rst", text).text == (
        "# Locks\n\n## Use\n\n**Function:** fill(litres)\n\nSee `drain` and the map, like `so`:\n\n"
        "```\n# slowly\nfill(3)\n```\n\n```bash\ndrain\n```\n"
    )


def test_wikitext_keeps_facts_lists_and_tables():
    text = (
        "{{Infobox lock|rise=3 m|keeper=[[Orla Finn|Orla]]}}\n'''Mill Lock''' is old.<ref>A</ref>"
        "{{stub}}[[File:a.png|thumb|A]]\n== Tolls ==\n* Barges\n** Laden\n"
        '{| class="wikitable"\n|+ Rates\n! Boat !! Toll\n|-\n| Barge || 4\n|}\n[[Category:Locks]]'
    )
    assert read("Mill_Lock.wiki", text).text == (
        "# Mill Lock\n\n- rise: 3 m\n- keeper: Orla\n\nMill Lock is old.\n\n## Tolls\n\n"
        "- Barges\n  - Laden\n\nRates\n\n| Boat | Toll |\n| --- | --- |\n| Barge | 4 |\n"
    )


def test_wikitext_keeps_measures_and_terms_but_no_signposts():
    text = "{{Main|Locks}}{{convert|3|m|ft}}, {{cvt|1|to|2|t|kg}}\n;Pound: a reach\n[[de:Schleuse]]"
    assert read("A.wiki", text).text == "# A\n\n3 m, 1 to 2 t\nPound: a reach\n"


def test_a_notebook_keeps_its_prose_and_code():
    cells = [
        {"cell_type": "markdown", "source": "# Flow"},
        {"cell_type": "code", "source": ["a = 1\n", "a"], "outputs": [{"text": "1"}]},
    ]
    text = read("a.ipynb", json.dumps({"cells": cells})).text
    assert text == "# Flow\n\n```python\na = 1\na\n```\n\n"


def test_a_pdf_has_headings_and_paragraphs_but_no_page_numbers():
    def page(n):
        body = [(11, 670, "The lock shuts"), (11, 657, "at dusk."), (11, 620, "# of boats: 4")]
        return [(20, 700, f"Part {n}"), *body, (9, 40, f"Page {n}")]

    reading = read("a.pdf", pdf(page(1), page(2), page(3), []))
    part = "# Part {}\n\nThe lock shuts\nat dusk.\n\n\\# of boats: 4\n"
    assert reading.text == "\n".join(map(part.format, (1, 2, 3)))
    assert reading.faults[0].startswith("1 of its 4 pages")


def test_a_pdfs_mathematical_letters_do_not_move_its_headings():
    tilde_is_x = (
        "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <7E> <D835DC65> endbfchar"
    )
    letters = f"99 0 obj\n<</Length {len(tilde_is_x)}>>\nstream\n{tilde_is_x}\nendstream\nendobj\n"
    data = pdf([(11, 700, "Let ~~~~~~ be the toll."), (20, 660, "Hours"), (11, 630, "At dusk.")])
    data = data.replace(b"/Helvetica", b"/Helvetica/ToUnicode 99 0 R")

    assert read("a.pdf", data.replace(b"trailer", f"{letters}trailer".encode())).text == (
        f"Let {'𝑥' * 6} be the toll.\n\n# Hours\n\nAt dusk.\n"
    )


def test_a_pdf_loses_each_chapters_running_head_and_its_dotted_lines():
    def page(n):
        head = (9, 750, f"{'Tolls' if n < 3 else 'Hours'} {n}")
        return [head, (11, 670, "Barge . . . . . . . 4"), (11, 657, "x" * (n + 1))]

    text = read("a.pdf", pdf(*map(page, range(6)))).text
    assert text == "\n".join(f"Barge … 4\n{'x' * n}\n" for n in range(1, 7))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
        ("a.pdf", pdf([]), "a scan"),
        ("a.pdf", pdf([(11, 700, "A")], trailer=LOCK), "encrypted"),
        ("a.txt", "Notes".encode("utf-16"), "not UTF-8"),
        ("a.txt", "Notes".encode("utf-16-le"), "not UTF-8"),
        ("a.ipynb", "[]", "damaged"),
        ("a.html", "<div>" * 1_000, "nests too deeply"),
        ("a.jsonl", '{"input": "a", "output": ', "Line 1 is not valid JSON"),
        ("a.jsonl", '{"type": "memory", "content": "a"}', "belongs to one user"),
    ],
    ids=lambda value: value if len(value) < 25 and isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(UnreadableError, match=cause) as caught:
        read(name, data)
    assert not isinstance(caught.value, OtherKindError)


def test_every_shape_of_example_becomes_input_and_output():
    turns = [("system", "S"), ("user", [{"type": "text", "text": "e"}]), ("assistant", "f")]
    turns += [("user", "g"), ("assistant", None), ("tool", "T"), ("assistant", "h")]
    reading = read(
        "a.jsonl",
        lines(
            {"input": "a", "output": "b"},
            {"prompt": "c", "completion": " d"},
            "{oops",
            {"messages": [{"role": role, "content": content} for role, content in turns]},
            {"instruction": "i", "input": "j", "output": 4},
        ),
    )
    pairs = [(r.input, r.output) for r in parse_records(reading.text.encode(), "a")]
    assert pairs == [("a", "b"), ("c", "d"), ("e", "f"), ("g", "h"), ("i\n\nj", "4")]
    assert reading.kind == "examples" and reading.faults[0].startswith("Line 3 ")


def test_a_log_is_not_examples():
    with pytest.raises(OtherKindError):
        read("a.jsonl", lines({"level": "info", "type": ["x"]}, [1]))


MARKUP = "\n|\n\n|   |===|.. a::|::|`|{{|}}|[[|]]|=|*|a|<pre>|<table>|<td>|<ref>|</|&#xd800;|---"


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*MARKUP.split("|"), "|", "\n{|\n", "\n|}"]), max_size=25))
def test_any_markup_gives_text_that_can_be_stored(pieces):
    for name in ("a.md", "a.rst", "a.wiki", "a.html"):
        text = read(name, "".join(pieces)).text
        assert text.encode().decode() == text


@pytest.mark.parametrize(
    ("row", "asked"),
    [
        ({"instruction": "Translate", "input": "shut", "response": "x"}, "Translate\n\nshut"),
        ({"instruction": "When?", "context": "In 1794.", "response": "x"}, "When?\n\nIn 1794."),
        ({"context": "In 1794.", "question": "When?", "answer": "x"}, "When?\n\nIn 1794."),
        ({"prompt": "When?", "context": [1, 2], "response": "x"}, "When?"),
    ],
)
def test_an_example_keeps_the_text_that_its_question_is_about(row, asked):
    assert json.loads(read("a.jsonl", lines(row)).text)["input"] == asked


@pytest.mark.parametrize("name", ["a.html", "a.wiki"])
def test_a_raised_number_does_not_join_the_one_before_it(name):
    text = read(name, "10<sup>3</sup> litres on the 1<sup>st</sup>, 2<sup>n + 1</sup> later").text
    assert "10^3 litres on the 1st, 2^(n + 1) later" in text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('Pay 4<sup><a href="#n">1</a></sup> or 5<sup><a>[2]</a></sup>', "Pay 4[1] or 5[2]"),
        ("<details><summary>Toll</summary>Four.</details>", "Toll\n\nFour."),
        ("<h2><button>Swimming</button></h2>No.<button>Copy</button>", "## Swimming\n\nNo."),
        ("<h2>Swimming<button>Copy link</button></h2>No.", "## Swimming\n\nNo."),
        ("<button>Can I swim?</button>No.", "Can I swim?\n\nNo."),
    ],
)
def test_a_page_keeps_folded_questions_and_sets_footnotes_apart(page, text):
    assert read("a.html", page).text == f"{text}\n"


def test_a_minified_page_reads_as_one_with_all_its_end_tags():
    page = (
        "<table><thead><tr><th>Boat</th><th>Toll</th></tr></thead>"
        "<tbody><tr><td>Barge</td><td><p>9</p></td></tr><tr><td>Punt</td><td>1</td></tr></tbody>"
        "</table><ul><li>a<ul><li>b</li><li>c</li></ul></li><li>d</li></ul>"
        "<dl><dt>e</dt><dd>f</dd><dt>g</dt><dd>h</dd></dl>" + "<p>Text.</p>" * 1000
    )
    minified = re.sub("</(t[hrd]|thead|tbody|li|d[td]|p)>", "", page)
    assert read("a.html", minified).text == read("a.html", page).text
    assert "| Barge | 9 |\n| Punt | 1 |" in read("a.html", page).text
