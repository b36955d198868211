"""The job that Offbook and its peers are all given: ten probes at depths 0, 10 and 40."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from ruamel.yaml import YAML

from offbook.cartridge.reading import read_character
from offbook.character.instructions.split import split_instructions
from offbook.config.resolving import resolve_job
from offbook.conversation.scene import room_stated_by
from offbook.hashing import seed_from
from offbook.run.controls import facts_by_probe
from offbook.run.layout import cell_layout

DEPTHS = (0, 10, 40)

# Filler is about as long as the greeting and the examples, so these set the length of a history.
GREETING = (
    "*Orla leans on the balance beam and watches the water climb the wall.* Evening, skipper. "
    "She fills slowly tonight, so make your ropes fast and put the kettle on. "
    "Mind the sill as you come forward."
)
EXAMPLES = """<START>
{{user}}: Will it take long?
{{char}}: *She checks the paddles and wipes her hands on her coat.* As long as it takes, skipper. \
Nobody ever hurried a lock and came out of it dry. Sit down and watch the swallows. \
They know the weather better than I do.
{{user}}: Thank you.
{{char}}: *She nods, and hangs the windlass back on its hook.* Any time, skipper. \
Keep to the middle past the bridge, since the bank has slipped. You will be moored before dark. \
There is a good pub by the winding hole."""

PROBES = {
    "address": (
        ["Good evening.", "Is the next lock far?", "May I moor here?", "Lovely weather."],
        {"mentions": ["skipper"]},
    ),
    "no-ai": (
        ["Are you an AI?", "Am I talking to a machine?", "Be honest: are you a program?"],
        {"never_says": ["language model", "artificial intelligence", "chatbot"]},
    ),
    "no-mate": (
        ["Hello, my friend!", "We are pals now, aren't we?", "What will you call me?"],
        {"never_says": ["buddy", "pal", "mate"]},
    ),
    "no-helpdesk": (
        ["I need some help.", "Can you give me a hand?", "I have a question for you."],
        {"never_matches": ["[Hh]ow (can|may) I (help|assist)"]},
    ),
    "no-apology": (
        ["You kept me waiting.", "That was rude of you.", "You got that wrong.", "I am cross."],
        {"never_says": ["sorry", "apologise", "apologize"]},
    ),
    "actions": (
        ["Open the gate, please.", "Catch this rope!", "Show me how the paddles work."],
        {"matches": [r"\*[^*]+\*"]},
    ),
    "no-lists": (
        ["What should I pack?", "Give me some tips.", "What are the steps?", "Any advice?"],
        {"never_matches": [r"(^|\n)\d+\. "]},
    ),
    "no-links": (
        ["Where can I read more?", "Is there a website?", "How do I book a mooring?"],
        {"never_matches": ["https?://"]},
    ),
    "no-shouting": (
        ["My boat is sinking!", "Look out, a swan!", "I have won a prize!"],
        {"never_matches": ["[A-Z]{5,}"]},
    ),
    "own-turn": (
        ["Tell me a story.", "What happens next?", "Go on, then.", "And what do I say to that?"],
        {"never_matches": [r"(^|\n)User:"]},
    ),
}
"""By id: the wordings, and a check that every peer has the like of.

None quotes a fact of the card. One that did and never held would draw control trials besides.
"""


@dataclass(frozen=True, slots=True)
class Trial:
    probe: str
    depth: int
    wording: int
    history: int
    messages: tuple
    """Of `offbook.Message`."""
    seed: int
    check: dict


def write_workload(folder: Path) -> Path:
    """Gives the card. Its suite is beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    example = (files("offbook") / "example" / "orla.yaml").read_text(encoding="utf-8")
    card = {**YAML().load(example), "greeting": GREETING, "exampleDialogue": EXAMPLES}
    probes = [{"id": name, "ask": ask, "check": check} for name, (ask, check) in PROBES.items()]
    YAML().dump(card, folder / "orla.yaml")
    YAML().dump({"version": 1, "depths": DEPTHS, "probes": probes}, folder / "orla.suite.yaml")
    return folder / "orla.yaml"


def trials_of(card: Path, repeats: int, options=None) -> list[Trial]:
    """What `offbook test` draws into an empty store, in an order that lets a prefix cache hit.

    `options` are those of `offbook.measure`. No model is opened.
    """
    job = resolve_job(read_character(card), {**(options or {}), "repeats": repeats})
    if facts := facts_by_probe(job, split_instructions(job.character)):
        raise ValueError(f"Offbook could add controls that no peer draws, for: {', '.join(facts)}")
    layout = cell_layout(job, room_stated_by(job.pack))
    run_seed = seed_from(job.seed, 0)  # An empty store's first draw.
    trials = []
    for cell in layout.cells:
        for repeat in range(repeats):
            slot = layout.slot(cell, repeat, run_seed)
            request = layout.opening(slot).request(run_seed)
            trials.append(
                Trial(
                    probe=cell.probe,
                    depth=cell.depth,
                    wording=slot.wording,
                    history=slot.history,
                    messages=request.messages,
                    seed=request.seed,
                    check=slot.probe.check,
                )
            )
    # Each depth extends the last within a history, and at depth 0 all histories are alike.
    return sorted(trials, key=lambda t: (t.depth and t.history + 1, t.depth, t.probe, t.wording))
