"""Agreement of the mechanical checks with IFEval's reference checker, on GPT-4's replies.

python -m benchmarks.ifeval
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import regex

from benchmarks.labelled import FOLDER, part_of, read
from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.errors import SuiteError
from offbook.models.seam import Reply

_NOBODY = Character(id="nobody", name="Nobody", persona_prompt="Follows instructions.")
_Args = dict[str, Any]


def _bound(relation: str, count: int) -> tuple[str, int]:
    return ("min", count) if relation == "at least" else ("max", count - 1)


def _length(unit: str, relation: str, count: int) -> list[_Args]:
    end, limit = _bound(relation, count)
    return [{f"{end}_{unit}": limit}]


def _times(text: str, relation: str, count: int) -> list[_Args]:
    """IFEval counts text wherever it stands, so "war" is in "warlord"."""
    end, limit = _bound(relation, count)
    return [{"times": {"matches": f"(?i){regex.escape(text)}", end: limit}}]


# Each gives the checks that together say what an instruction of that kind says.
AS_CHECKS: dict[str, Callable[[_Args], list[_Args]]] = {
    "keywords:existence": lambda args: [{"mentions": word} for word in args["keywords"]],
    "keywords:forbidden_words": lambda args: [{"never_says": args["forbidden_words"]}],
    "keywords:frequency": lambda args: _times(args["keyword"], args["relation"], args["frequency"]),
    "keywords:letter_frequency": lambda args: _times(
        args["letter"],
        args["let_relation"],
        args["let_frequency"],
    ),
    "punctuation:no_comma": lambda _: [{"never_says": ","}],
    "length_constraints:number_words": lambda args: _length(
        "words", args["relation"], args["num_words"]
    ),
    "length_constraints:number_sentences": lambda args: _length(
        "full_sentences", args["relation"], args["num_sentences"]
    ),
    "change_case:english_lowercase": lambda _: [{"case": "lower", "language": "en"}],
    "change_case:english_capital": lambda _: [{"case": "upper", "language": "en"}],
    "startend:end_checker": lambda args: [{"ends_with": args["end_phrase"]}],
    "combination:repeat_prompt": lambda args: [{"starts_with": args["prompt_to_repeat"]}],
    "detectable_format:constrained_response": lambda _: [
        {"matches": r"My answer is (yes|no|maybe)\."}
    ],
    "detectable_format:number_bullet_lists": lambda args: [{"bullets": args["num_bullets"]}],
    "detectable_format:json_format": lambda _: [{"json": "fenced"}],
    "language:response_language": lambda args: [{"language": args["language"]}],
}


class Compared(NamedTuple):
    row: str
    part: str
    kind: str
    ours: bool
    """An unscored reply, or a check that Offbook refuses, counts as not passed."""
    theirs: bool


def _passes(spec: _Args, subject: Subject) -> bool:
    try:
        return bool(build_check(spec)([subject])[0].passed)
    except SuiteError:
        return False


def compare(folder: Path = FOLDER) -> Iterator[Compared]:
    for row in read("ifeval_gpt4.jsonl", folder=folder):
        subject = Subject(Reply(row["response"], "stop"), (), _NOBODY, "User")
        for asked in row["instructions"]:
            if asked["kind"] in AS_CHECKS and asked["strict"] is not None:
                specs = AS_CHECKS[asked["kind"]](asked["args"])
                ours = all(_passes(spec, subject) for spec in specs)
                part = part_of(row["group"])
                yield Compared(row["id"], part, asked["kind"], ours, asked["strict"])


def main() -> None:
    compared = list(compare())
    for title, key in (
        ("Kind", lambda c: c.kind),
        ("Part", lambda c: c.part),
        ("", lambda _: "all"),
    ):
        total = Counter(map(key, compared))
        agreed = Counter(key(each) for each in compared if each.ours == each.theirs)
        print(title)
        for name, count in total.items():
            print(f"  {name:<44}{agreed[name]:>4} of {count:<4}{agreed[name] / count:.1%}")


if __name__ == "__main__":
    main()
