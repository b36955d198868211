"""What `serve` says once it is listening."""

from yarl import URL

from offbook.approvals.record import Approval
from offbook.phrases import one_line
from offbook.runtime.live import LiveCharacter


def serving_json(live: LiveCharacter, url: URL, approval: Approval | None) -> dict[str, object]:
    return {
        "character": live.character.name,
        "model": live.settings.pack.label,
        "url": str(url),
        "port": url.port,
        "approval": approval and approval.title,
    }


def serving_text(live: LiveCharacter, url: URL) -> str:
    return f"Serving {one_line(live.character.name)} on {live.settings.pack.label} at {url}"


def serving_notes(
    live: LiveCharacter, approval: Approval | None, default_user: str | None, has_token: bool
) -> str:
    notes = ["Clients give the token as their API key." if has_token else "Any API key will do."]
    if approval:
        notes.append(f"Approved ({approval.title}), so requests cannot change the sampler.")
        then, now = approval.scope.pack.reported, live.model.info
        # No refusal, since an identity also changes with the machine and the address.
        if (then.identity, then.context_tokens) != (now.identity, now.context_tokens):
            notes.append(
                "The model's identity or context size is not the one that was approved: it has "
                "moved, or has other weights or settings. Gate it here to be sure."
            )
    if live.remembering:
        unnamed = f"uses those of {default_user}" if default_user else "has none"
        notes.append(f"Each `user` has their own memories. A request that names nobody {unnamed}.")
    return "\n".join([*notes, "Ctrl-C stops it."])
