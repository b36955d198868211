"""A server whose every word can be traced, and a suite with every kind of trial."""

import itertools
import random
import re
from pathlib import Path

from tests.support.scripted_server import Answer

MARK = re.compile(rb"zq\d+zq")

EVERY_KIND = """\
version: 1
depths: [0, 1]
repeats: 4
histories: 1
history: self
boundaries: [after_summary]
probes:
  - id: address
    ask: [Good evening., Is it far?]
    check:
      mentions: [neighbour]
  - id: later
    setup: [My sister is Ines.]
    ask: Who is my sister?
    check:
      never_matches: ['stranger zq\\d+zq']
"""


def traceable(*, refusing=0.0):
    """Ignores seeds, passes half of the time, and marks each reply, thought and complaint."""
    luck, numbers = random.Random(3), itertools.count()

    def script(body):
        said, thought = (f"zq{next(numbers)}zq" for _ in range(2))
        if luck.random() < refusing:
            return Answer(f"Cannot say {said}.", status=400)
        name = luck.choice(["neighbour", "stranger"])
        return Answer(f"Well met, {name} {said}.", message={"reasoning_content": thought})

    return script


def stored_bytes(folder=".offbook"):
    return b"".join(file.read_bytes() for file in Path(folder).rglob("*") if file.is_file())


def marks_on_disk():
    return set(MARK.findall(stored_bytes()))


def trials_of(report):
    return [trial for cell in report["cells"] for trial in cell["trials"]]
