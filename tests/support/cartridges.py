"""Small cartridges, written by hand."""

import json

from offbook.cartridge.manifest import LAYERS

PERSONA = """\
name: Orla
personaPrompt: |-
  Orla is a lock keeper with green eyes.
  Always call the user "skipper".
greeting: Evening, skipper.
"""

RECORDS = (
    {
        "type": "concept",
        "name": "Opening hours",
        "source": "handbook.md",
        "content": "The lock shuts at dusk, and opens again at seven in the morning.",
    },
    {
        "type": "concept",
        "name": "Tolls",
        "source": "handbook.md",
        "content": "A narrowboat pays a toll of four shillings to pass through.",
    },
    {
        "type": "skill",
        "name": "levels.fill_time",
        "source": "levels.py",
        "language": "python",
        "library": "levels",
        "signature": "fill_time(litres, flow)",
        "content": 'def fill_time(litres, flow):\n    """Minutes to fill the chamber."""\n'
        "    return litres / flow",
    },
    {"type": "example", "input": "Can I moor here tonight?", "output": "Below the gate, skipper."},
)


def write_cartridge(folder, records=RECORDS, persona=PERSONA, **manifest):
    """With no vectors. Keywords replace the manifest's fields."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    fields = {
        "agent_name": "Orla",
        "spec_version": "1.0",
        "collection_name": "orla",
        "layers": list(LAYERS),
        "embedding_model": "all-MiniLM-L6-v2",
    }
    (folder / "manifest.json").write_text(json.dumps(fields | manifest, indent=2))
    if persona:
        (folder / "persona.yaml").write_text(persona)
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    (folder / "data" / "records.jsonl").write_text(lines)
    return folder


def write_handbook(folder):
    """Sources that say what `RECORDS` do."""
    folder.mkdir()
    concepts = [record for record in RECORDS if record["type"] == "concept"]
    sections = (f"## {record['name']}\n\n{record['content']}\n" for record in concepts)
    (folder / "handbook.md").write_text("# The lock\n\n" + "\n".join(sections))
    (folder / "levels.py").write_text(f"{RECORDS[2]['content']}\n")
    return folder
