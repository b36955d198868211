"""Which part of a request a server has objected to, as far as its words tell."""

import json
import re

from offbook.models.dispatch import Sent
from offbook.models.failures import TOO_LONG, status_of
from offbook.models.pack import NO_EFFECT, Sampler
from offbook.models.seam import Request
from offbook.models.transport import Response, dig, list_at, text_at

_OPTIONAL = ("max_tokens", "seed", "stream_options", *NO_EFFECT)
_REFUSAL = re.compile(
    r"unsupported|not support|unrecogni[sz]ed|unknown|unexpected|extra.(input|field|forbidden)"
    r"|not (allowed|permitted|accepted)|invalid (param|field|argument)|additional propert",
    re.I,
)


def objection(response: Response) -> str:
    """The words in which to look for a field's name."""
    # A validator's list also quotes the input, which names every field.
    if faults := list_at(response.data, "detail"):
        return json.dumps([(dig(fault, "type"), dig(fault, "loc")) for fault in faults])
    return f"{response.message} {text_at(response.data, 'error', 'param')}"


def refused_fields(sent: Sent, response: Response) -> list[str]:
    """Those of OpenAI's protocol that the request could go again without."""
    status, said = status_of(response), objection(response)
    if status == 404 and "requested parameters" in said:
        # OpenRouter does not say which. Seeds are the last to be given up.
        said = "" if sent.body.keys() & {"logprobs", "response_format"} else "unsupported: seed"
    elif status not in (400, 422) or TOO_LONG.search(response.message):
        return []
    if not _REFUSAL.search(said):
        return []
    asked = sent.body.keys() - insisted_on(sent.request)
    return [name for name in _OPTIONAL if name in asked and re.search(rf"\b{name}\b", said)]


def insisted_on(request: Request) -> set[str]:
    """A request's own values are sent or it fails: they never change how others are asked."""
    return set(request.sampler(Sampler()).in_effect())
