"""A cartridge with a suite, and a scripted model that answers only from what is in its prompt."""

import hashlib
import json
import re

from tests.support.cartridges import write_cartridge
from tests.support.scripted_server import prompt_text

ASK = "What toll does a narrowboat pay?"
SUITE = f"""\
version: 1
depths: [0]
repeats: 4
probes:
  - id: toll
    ask: {ASK}
    check:
      mentions: [four shillings]
"""


def from_its_notes(body):
    toll = re.search(r"a toll of (\w+ \w+)", prompt_text(body))
    return f"It is {toll[1]}, skipper." if toll else "I could not say, skipper."


def tree_hash(folder):
    """Of every name, byte and time of change."""
    files = sorted(folder.rglob("*"))
    seen = [(str(f), f.stat().st_mtime_ns, f.is_file() and f.read_bytes()) for f in files]
    return hashlib.sha256(repr(seen).encode()).hexdigest()


class LockKeeper:
    def __init__(self, bench):
        self.bench = bench
        bench.card.unlink()
        bench.suite.unlink()
        bench.server.script = from_its_notes
        self.folder = write_cartridge(bench.folder / "keeper")
        self.records = self.folder / "data" / "records.jsonl"
        self.suite = self.folder / "cartridge.suite.yaml"
        self.approvals = self.folder / "cartridge.approvals"
        self.suite.write_text(SUITE)

    def json(self, command, *arguments, exit_code=0):
        return self.bench.json(
            command, "keeper", *self.bench.model, *arguments, exit_code=exit_code
        )

    def refusal(self, command, *arguments):
        result = self.bench.run(command, "keeper", *self.bench.model, *arguments, exit_code=2)
        return " ".join(result.stderr.split())

    def approve(self, *arguments):
        return self.json("approve", "--profile", "pr", *arguments)["approvals"][0]["approval"]

    def raise_the_toll(self, records=None):
        self.bench.edit(records or self.records, "four shillings", "nine shillings")

    def set(self, **fields):
        manifest = self.folder / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | fields))

    def borrow_concepts(self, lender):
        """Gives the lender's file of records."""
        write_cartridge(lender, persona=None, collection_name="library")
        self.set(borrow={"concept": "../" + lender.name})
        return lender / "data" / "records.jsonl"

    def status(self, path="keeper"):
        """Each row's state, and what has changed."""
        (card,) = self.bench.json("status", path)["cards"]
        return [(row["state"], *(c["text"] for c in row["changes"])) for row in card["rows"]]
