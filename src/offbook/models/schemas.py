"""Asking a server to hold a reply to a JSON Schema, and settling for less where it will not."""

import json
import re
from dataclasses import replace

from offbook.models.dispatch import Rigour, Sent
from offbook.models.events import read_json
from offbook.models.failures import FILTERED, TOO_LONG, status_of
from offbook.models.objections import objection
from offbook.models.reasoning import parting_at_end, split_reasoning
from offbook.models.seam import Reply, Request
from offbook.models.transport import Response

_NAMED = re.compile(
    r"schema|grammar|response_?format|output_config|structured output|json mode", re.I
)
_BOUNDS = {"minLength", "maxLength", "minItems", "maxItems"}
_LABEL = re.compile(r"[\w -]{1,32}")
_MOST_LABELS = 32

_NOTICES: dict[Rigour, str] = {
    "shape": "refused a JSON schema, and was sent it without its lengths and long lists of values",
    "none": "would not take a JSON schema, so only the prompt asks for that shape",
}
_IGNORED = "was sent a JSON schema and ignored it"


class Schemas:
    """What one server will take.

    Servers refuse schemas for reasons that they do not publish, and often do not say that the
    schema is at fault. So a refused request goes again with less, and only an answer to that
    shows that the schema was to blame.
    """

    def __init__(self) -> None:
        self.taken = True
        """False once it is known that the server takes none."""
        self._ever_taken = False
        self._settled: dict[str, Rigour] = {}
        self._trying: dict[Request, Rigour] = {}

    def fit(self, request: Request) -> tuple[Request, Rigour]:
        """The request, with as much of its schema as is to be sent."""
        if request.schema is None:
            return request, "whole"
        rigour = self._trying.get(request) or self._settled.get(request.schema, "whole")
        if rigour == "none" or not self.taken:
            return replace(request, schema=None), "none"
        schema = json.loads(request.schema)
        sent = _shape_of(schema) if rigour == "shape" else schema
        return replace(request, schema=json.dumps(sent, ensure_ascii=False)), rigour

    def gives_way(self, sent: Sent, response: Response) -> bool:
        """Whether the failure may be a refusal of the schema. If so, less of it will be sent."""
        status, said = status_of(response), response.message
        refusal = (
            status in (400, 422, 501)
            or (status == 404 and "requested parameters" in said)
            or (status == 500 and blames_schema(sent, response))
        )
        if TOO_LONG.search(said) or FILTERED.search(said):
            refusal = False
        if not (refusal and sent.wanted and sent.request.schema):
            self.start_again(sent)
            return False
        schema = json.loads(sent.request.schema)
        self._trying[sent.wanted] = "none" if _shape_of(schema) == schema else "shape"
        return True

    def start_again(self, sent: Sent) -> None:
        """Something else was at fault, so the schema gets another chance."""
        if sent.wanted:
            self._trying.pop(sent.wanted, None)

    def settle(self, sent: Sent, reply: Reply) -> tuple[bool, str | None]:
        """Learn from an answer: (whether it was held to a shape, what the user should hear)."""
        if not (sent.wanted and sent.wanted.schema):
            return True, None
        if self._trying.pop(sent.wanted, None):
            self._settled[sent.wanted.schema] = sent.rigour
        if sent.rigour == "none":
            self.taken &= self._ever_taken
            return False, _NOTICES["none"]
        self.taken = self._ever_taken = True
        if reply.finish == "stop" and read_json(reply.text) is None:
            return False, _IGNORED
        return True, _NOTICES.get(sent.rigour)


def blames_schema(sent: Sent, response: Response) -> bool:
    return bool(sent.request.schema and _NAMED.search(objection(response)))


def unusable(request: Request) -> Reply | None:
    """The reply that says why its schema cannot be sent, if it cannot."""
    try:
        if request.schema is None or isinstance(json.loads(request.schema), dict):
            return None
    except (ValueError, RecursionError):
        pass
    return Reply("", "error", problem="the request's JSON schema is not a JSON object")


def split_json(output: str) -> tuple[str, str]:
    """(reply, reasoning) where JSON was asked for. A tag that the JSON quotes marks nothing."""
    for thought, rest in (("", output), parting_at_end(output)):
        if read_json(rest) is not None:
            return rest.strip(), split_reasoning(thought)[1]
    return split_reasoning(output)


def _shape_of(schema: object) -> object:
    """Without what servers most often refuse: bounds, and any enum but a few plain labels."""
    if not isinstance(schema, dict):
        return schema
    shape = {keyword: value for keyword, value in schema.items() if keyword not in _BOUNDS}
    values = shape.get("enum")
    if isinstance(values, list) and shape.get("type") == "string" and not _are_labels(values):
        del shape["enum"]
    if "items" in shape:
        shape["items"] = _shape_of(shape["items"])
    if isinstance(properties := shape.get("properties"), dict):
        shape["properties"] = {name: _shape_of(each) for name, each in properties.items()}
    return shape


def _are_labels(values: list[object]) -> bool:
    return len(values) <= _MOST_LABELS and all(_LABEL.fullmatch(str(each)) for each in values)
