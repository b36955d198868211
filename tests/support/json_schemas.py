"""Flat JSON Schemas, as a request carries them."""

import json


def record(**properties):
    shape = {"type": "object", "properties": properties, "required": [*properties]}
    return json.dumps({**shape, "additionalProperties": False})


def one_of(*values):
    return {"type": "string", "enum": [*values]}
