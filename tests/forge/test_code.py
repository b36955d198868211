from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.forge.chunking.code import LARGEST, code_records
from offbook.forge.chunking.pieces import size_of

PYTHON = '''\
"""Levels."""
import math  # for pi

# Litres a minute.
@cache
def flow(width,  # metres
         depth: int = 3,
) -> int:
    def helper(): pass
    return width if width and depth else [x for x in depth if x]

class Gate(Part):
    """Oak."""
    # True at night.
    @property
    async def shut(self): pass
    leaves = 2

try:
    def fast(): pass
except ImportError:
    FAST = False
'''

TYPESCRIPT = """\
/** Adds. */
export const add = async (a: number, b): Promise<number> => a ?? b;
export default function () { switch (a) { case 1: break; default: break } }
@Component({a: 1})
export class Gate<T> extends Part {
  @Input() open(wide) { }
  shut = () => { };
}
const Button = memo((props) => <b>{props.text}</b>);
const sizes = boats.map(boat => boat.size);
const api = { get(url) {}, put: function () {} };
exports.drain = function () {};
Gate.prototype.paint = function () {};
(function () { function hidden() {} })();
export interface Boat { size: number }
"""

BASH = """\
#!/bin/bash
up() { a && b; case $1 in a) ;; b) ;; esac; }
if x; then
  function down { :; }
fi
"""

GLSL = """\
uniform float time;
// Distance.
float sphere(in vec3 p, float r) { switch (a) { case 1: break; } return a ? b : c; }
#ifdef MAIN
void main() {}
#endif
"""
SAMPLES = [(PYTHON, "python"), (TYPESCRIPT, "tsx"), (BASH, "bash"), (GLSL, "glsl")]


def skills(text, language="python", source="lock.txt"):
    return {record.name: record for record in code_records(text, source, language, "canal")}


def test_a_function_keeps_its_decorators_and_comments_and_is_tagged():
    flow = skills(PYTHON, source="src/canal/levels.py")["canal.levels.flow"]
    assert flow.content.startswith("# Litres a minute.\n@cache\ndef flow(")
    assert "def helper" in flow.content
    assert flow.signature == "def flow(width, depth: int = 3) -> int"
    assert (flow.type, flow.language, flow.library) == ("skill", "python", "canal")
    assert (flow.source, flow.complexity) == ("src/canal/levels.py", 5)


def test_methods_stand_alone_and_the_class_and_the_module_keep_the_rest():
    found = skills(PYTHON)
    assert list(found) == ["lock", "lock.flow", "lock.Gate", "lock.Gate.shut", "lock.fast"]
    assert found["lock.Gate"].content == 'class Gate(Part):\n    """Oak."""\n\n    leaves = 2'
    assert found["lock.Gate.shut"].content == (
        "# True at night.\n@property\nasync def shut(self): pass"
    )
    assert "import math  # for pi" in found["lock"].content
    assert "FAST = False" in found["lock"].content


@pytest.mark.parametrize(("language", "source"), [("typescript", "a.tsx"), ("javascript", "a.js")])
def test_functions_are_found_however_a_script_names_them(language, source):
    found = skills(TYPESCRIPT, language, source)
    assert [name.removeprefix("a.") for name in found] == [
        *("a", "add", "default", "Gate", "Gate.open", "Gate.shut", "Button"),
        *("api", "api.get", "api.put", "drain", "Gate.paint", "hidden", "Boat"),
    ]
    assert found["a.add"].content.startswith("/** Adds. */\nexport const add")
    assert found["a.Gate.open"].content == "@Input() open(wide) { }"
    assert found["a.default"].complexity == 2


def test_bash_and_glsl_are_split():
    bash, glsl = skills(BASH, "bash"), skills(GLSL, "glsl")
    assert {name: each.complexity for name, each in (bash | glsl).items()} == {
        "lock": None,
        "lock.up": 4,
        "lock.down": 1,
        "lock.sphere": 3,
        "lock.main": 1,
    }
    assert bash["lock"].content.startswith("#!/bin/bash")
    assert glsl["lock.sphere"].signature == "float sphere(in vec3 p, float r)"


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "fault", ["def bad(:\n    pass\n", "def bad():\n    x = f([1,\n", "x = {\n"]
)
def test_a_syntax_error_spares_the_other_functions(fault, gap):
    found = skills(gap.join(["def first():\n    pass\n", fault, "def last():\n    return 1\n"]))
    assert found["lock.first"].content == "def first():\n    pass"
    assert found["lock.last"].content == "def last():\n    return 1"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("".join(f"{' ' * n}class A:\n" for n in range(600)) + " " * 600 + "end = ''\n", "python"),
        ("def f():\n    return " + "(" * 3_000 + "end" + ")" * 3_000, "python"),
        ("namespace A {" * 1_100 + "function end() {}" + "}" * 1_100, "typescript"),
    ],
    ids=["indents", "brackets", "namespaces"],
)
def test_deep_nesting_is_no_crash(text, language):
    assert any("end" in record.content for record in code_records(text, "a", language))


def test_an_enormous_function_is_cut_between_lines_and_keeps_its_name():
    text = "def vast():\n" + "".join(f"    step({number})\n" for number in range(1_000))
    records = list(code_records(text, "a.py", "python"))
    assert len(records) > 1
    assert {(record.name, record.signature) for record in records} == {("a.vast", "def vast()")}
    assert max(size_of(record.content) for record in records) <= LARGEST
    assert "\n".join(record.content for record in records) == text.rstrip()


def test_a_language_with_no_grammar_is_kept_whole():
    assert skills("fn main() {}\n", "rust")["lock"].content == "fn main() {}"


@given(
    st.sampled_from(SAMPLES), st.integers(0, 400), st.integers(0, 60), st.text("é(\n'{", max_size=3)
)
def test_damaged_code_loses_no_word_and_repeats_none(sample, at, dropped, added):
    text, language = sample
    text = text[:at] + added + text[at + dropped :]
    kept = "".join(record.content for record in code_records(text, "a", language))
    assert Counter(filter(str.isalnum, kept)) == Counter(filter(str.isalnum, text))
