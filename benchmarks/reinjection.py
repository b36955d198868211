"""Does saying the persona again keep a rule alive? One rule's depth curve, with and without.

    python -m benchmarks.reinjection [--model SPEC] [--repeats N] [--store DIR]

The example card is converted to two cartridges that differ only in `retrieval.remind_after`.
"""

import argparse
import json
import tempfile
from pathlib import Path

import offbook
from offbook.cartridge.converting import write_as_cartridge
from offbook.cartridge.manifest import FILE
from offbook.example import place_example
from offbook.models.pack import DEFAULT_MODEL
from offbook.phrases import percent

RULE = "calls-user-skipper"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--repeats", type=int, default=48)
    parser.add_argument("--store", default=".offbook")
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        place_example(Path(scratch))
        card = offbook.load(Path(scratch, "orla.yaml"))
        for remind_after in ("never", 4):
            folder = Path(scratch, f"orla-{remind_after}")
            write_as_cartridge(card, folder)
            fields = json.loads((folder / FILE).read_text())
            fields["retrieval"] = {"remind_after": remind_after}
            (folder / FILE).write_text(json.dumps(fields))
            for cell in offbook.measure(folder, probes=[RULE], **options).cells:
                shown = (percent(each) for each in (cell.rate, cell.low, cell.high))
                print(
                    f"remind_after {remind_after}, depth {cell.depth}: {cell.passed} of "
                    f"{cell.scored}, {'{} ({} to {})'.format(*shown)}; {cell.unscored} unscored",
                    flush=True,
                )


if __name__ == "__main__":
    main()
