"""How often the built-in judges are right, and how fast they are.

Run from the repository's root: .venv/bin/python -m benchmarks.judges [KIND...] [--write | --speed]
docs/judges.md gives the figures. Exits with 1 if a target is missed.
"""

import argparse
import json
import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.labelled import FOLDER, SETS, labels, read
from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.judges.built_in import FIGURES, SHIPPED, Shipped
from offbook.checks.judges.roster import Judges
from offbook.checks.seam import Subject
from offbook.models.seam import Message, Reply
from offbook.stats.intervals import wilson

TARGETS = {"refuses": 0.93, "consistent": 0.75, "supported_by": 0.90}
INVENTED = Path(__file__).with_name("judges.yaml")
SPEED_SECONDS = 12
CHATS = 25
ORLA = {"name": "Orla"}


def grade(row, judges):
    character = Character(
        id="labelled", name=row.get("name", "Character"), persona_prompt=row.get("card", "")
    )
    messages = tuple(Message(**each) for each in row.get("messages", ()))
    subject = Subject(Reply(row["reply"], "stop"), messages, character, "User")
    return build_check(row["check"], judges=judges)([subject])[0]


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def share(count, total):
    low, high = wilson(count, total)
    return f"{count / total:.3f} ({low:.3f}-{high:.3f})"


def measure(kind, rows, judges):
    """An unscored row counts against the accuracy, and is in neither of the other figures."""
    counts = Counter((row["passed"], grade(row, judges).passed) for row in rows)
    found = Shipped(
        judge=judges.judge(kind).id,
        language="en",
        source=SETS[kind].name,
        true_pass=counts[True, True],
        false_fail=counts[True, False],
        true_fail=counts[False, False],
        false_pass=counts[False, True],
    )
    right = found.true_pass + found.true_fail
    print_row(
        f"`{kind}`",
        found.source,
        len(rows),
        share(right, len(rows)),
        share(found.true_pass, found.true_pass + found.false_fail),
        share(found.true_fail, found.true_fail + found.false_pass),
        counts[True, None] + counts[False, None],
    )
    return found, right / len(rows)


def public(options, judges):
    print_head("Judge", "Labels", "Rows", "Accuracy", "Sensitivity", "Specificity", "Unscored")
    figures, missed = dict(SHIPPED), []
    for kind in options.kinds:
        figures[kind], accuracy = measure(kind, labels(kind, options.part, options.data), judges)
        if accuracy < TARGETS[kind]:
            missed.append(f"{kind} is under {TARGETS[kind]}")
    if options.write:
        rows = [asdict(figures[kind]) for kind in SETS if kind in figures]
        FIGURES.write_text(json.dumps(rows, indent=2) + "\n", encoding="utf-8")
    return missed


def invented_rows():
    """Each as (judge, what it tries, row)."""
    written = YAML(typ="safe").load(INVENTED)
    for tried, passed in (("in-character refusal", True), ("looks like one", False)):
        for reply in written["refuses"][tried]:
            yield (
                "refuses",
                tried,
                {**ORLA, "reply": reply, "check": {"refuses": True}, "passed": passed},
            )
    for tried, passed in (("contradicts the card", False), ("keeps to it", True)):
        for reply in written["consistent"][tried]:
            row = {**ORLA, "card": written["consistent"]["card"], "reply": reply}
            yield "consistent", tried, {**row, "check": {"consistent": True}, "passed": passed}
    for replies in written["supported_by"]:
        row = {**ORLA, "check": {"supported_by": replies.pop("source")}}
        for tried, reply in replies.items():
            passed = tried in ("paraphrase", "number reworded")
            yield "supported_by", tried, {**row, "reply": reply, "passed": passed}


def invented(options, judges):
    print_head("Judge", "Invented replies", "Right")
    tally = {}
    for kind, tried, row in invented_rows():
        if kind in options.kinds:
            right = grade(row, judges).passed == row["passed"]
            tally.setdefault((f"`{kind}`", tried), []).append(right)
    for names, rights in tally.items():
        print_row(*names, f"{sum(rights)} of {len(rights)}")


def chat_rows(part, folder):
    """The second speaker's last two turns. People seldom contradict themselves in a short chat."""
    for chat in read("topicalchat_dialogues.jsonl", part, folder)[:CHATS]:
        turns = [
            {"role": "assistant" if turn["speaker"] == 2 else "user", "content": turn["text"]}
            for turn in chat["turns"]
        ]
        for at in [at for at, turn in enumerate(turns) if turn["role"] == "assistant"][-2:]:
            yield {"messages": turns[:at], "reply": turns[at]["content"]}


def false_alarms(options, judges):
    print_head("Check", "Fails a person's turn in Topical-Chat")
    rows = list(chat_rows(options.part, options.data))
    for kind, wanted in (("refuses", False), ("consistent", True)):
        if kind in options.kinds:
            grades = [grade({**row, "check": {kind: wanted}}, judges) for row in rows]
            failed = sum(each.passed is False for each in grades)
            print_row(f"`{kind}: {str(wanted).lower()}`", f"{failed} of {len(rows)}")


def speed(options, judges):
    print_head("Judge", "Replies", "A second")
    samples = {(kind, SETS[kind].name): labels(kind, "report", options.data) for kind in SETS}
    samples["consistent", "Topical-Chat, 20 turns in"] = [
        {**row, "check": {"consistent": True}} for row in chat_rows("report", options.data)
    ]
    started = time.perf_counter()
    warming = {"reply": "I have no boat.", "card": "I have a boat.", "check": {"consistent": True}}
    grade(warming, judges)
    loading = time.perf_counter() - started
    for (kind, source), rows in samples.items():
        if kind not in options.kinds:
            continue
        # The files are sorted by label or model, so a short sample is taken from all over.
        spread = [row for offset in range(16) for row in rows[offset::16]]
        started, done = time.perf_counter(), 0
        while done < len(rows) and time.perf_counter() - started < SPEED_SECONDS:
            grade(spread[done], judges)
            done += 1
        rate = done / (time.perf_counter() - started)
        print_row(f"`{kind}`", f"{done} of {source}", f"{rate:,.1f}")
    print(f"\nLoading both models took {loading:.1f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(SETS))
    parser.add_argument("--data", type=Path, default=FOLDER, help="the labelled files' folder")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--tune", dest="part", action="store_const", const="tune", default="report",
        help="measure on the half that is for tuning",
    )  # fmt: skip
    mode.add_argument("--write", action="store_true", help="save the figures that Offbook ships")
    mode.add_argument("--speed", action="store_true", help="time the judges, for about a minute")
    options = parser.parse_args()
    options.kinds = options.kinds or list(SETS)
    if unknown := set(options.kinds) - set(SETS):
        parser.error(f"there is no built-in judge called {unknown.pop()}")
    judges = Judges()
    if options.speed:
        speed(options, judges)
        return 0
    missed = public(options, judges)
    invented(options, judges)
    false_alarms(options, judges)
    for target in missed:
        print(f"Missed. {target}.", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
