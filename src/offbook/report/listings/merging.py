"""What `merge` added."""

from collections.abc import Sequence
from pathlib import Path

from offbook.evidence.merging import Merged
from offbook.phrases import counted, listed

_NOUNS = {
    "gates": ("gate", None),
    "runs": ("run", None),
    "benches": ("bench run", None),
    "bench_findings": ("bench finding", None),
    "panels": ("panel", None),
    "judgements": ("judgement", None),
    "replies": ("reply", "replies"),
}


def merging_json(merged: Sequence[Merged]) -> dict[str, object]:
    return {
        "sources": [
            {
                "store": str(each.source),
                "added": {table: each.added[table] for table in _NOUNS},
                "renamed": each.renamed,
            }
            for each in merged
        ]
    }


def merging_text(merged: Sequence[Merged], folder: Path) -> str:
    lines = [f"Merged into {folder}:"]
    for each in merged:
        added = [counted(each.added[t], *noun) for t, noun in _NOUNS.items() if each.added[t]]
        lines.append(f"  {each.source}: {listed(added) if added else 'nothing new'}")
        lines += [f"    {old} was taken, so it is {new} here" for old, new in each.renamed.items()]
    return "\n".join(lines)
