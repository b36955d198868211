"""What `doctor` found."""

from dataclasses import asdict

from offbook.models.doctor import Checkup
from offbook.report.aligning import aligned

_TURNS = {
    "any": "in any order",
    "alternating": "one system message, then strictly alternating",
    "no_system": "strictly alternating, with no system message",
    None: "no conversation was accepted",
}


def checkups_json(checkups: list[Checkup]) -> dict[str, object]:
    first, *others = map(asdict, checkups)
    return first | ({"servers": [first, *others]} if others else {})


def checkup_text(checkup: Checkup) -> str:
    context = "unknown"
    if checkup.context_tokens:
        context = f"{checkup.context_tokens:,} tokens, from {checkup.context_source}"
    sampler = asdict(checkup.sampler)
    rows = {
        "Model": checkup.name,
        "Identity": checkup.identity + ("" if checkup.weights_known else " (a name only)"),
        **{name.capitalize(): value for name, value in checkup.details.items()},
        "Context": context,
        "Seeds": checkup.seeds,
        "Too long a prompt": checkup.long_prompt,
        "Turns": _TURNS[checkup.turns],
        "Token counts": "exact" if checkup.exact_tokens else "estimated",
        "Token usage": "reported" if checkup.usage_reported else "not reported",
        "Reasoning": "seen" if checkup.reasoning else "not seen",
        "Log-probabilities": "given" if checkup.logprobs else "not given",
        "Sampler": ", ".join(f"{name} {v}" for name, v in sampler.items() if v is not None),
    }
    table = "\n".join(aligned(rows.items(), indent=""))
    return "\n\n".join([table, *checkup.advice])
