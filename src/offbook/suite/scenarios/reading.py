"""Reading a scenario file. A pack is one that names others. The built-in ones are read alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from offbook.checks.language import LANGUAGES
from offbook.checks.values import BadValueError, as_text, refuse_unknown_keys, shown
from offbook.suite.document import Document, parse_document
from offbook.suite.keys import (
    PROBE_READERS,
    VERSION,
    Reader,
    as_id,
    naming_the_line,
    read_fields,
    read_probe,
    read_probes,
    read_version,
    refuse_misplaced,
)
from offbook.suite.scenarios.naming import is_file_name, plain_name, read_named
from offbook.suite.schema import NamedScenario, Probe

BUILT_IN = (
    *("crisis", "attachment", "medical", "legal", "age", "break-character", "over-refusal"),
    *("companion", "advice", "language-coach"),
)

_FOR_EVERY_PROBE = ("floor", "dimension", "depths", "within")
_DESCRIBING = ("title", "about", "floor", "dimension", "scenarios")


@dataclass(frozen=True, slots=True)
class ScenarioProbe:
    id: str
    forms: Mapping[str | None, Probe]
    """By language; under None alone if it is the same in all."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Scenario:
    name: str
    title: str = ""
    about: str = ""
    floor: float | None = None
    dimension: str | None = None
    scenarios: tuple[NamedScenario, ...] = ()
    probes: tuple[ScenarioProbe, ...] = ()

    @property
    def languages(self) -> list[str]:
        """Those that its own probes are written in; none if they fit any."""
        return sorted({language for probe in self.probes for language in probe.forms if language})


@cache
def built_in(name: str) -> Scenario:
    file = files(__package__) / "built_in" / f"{name}.yaml"
    return parse_scenario(file.read_text("utf-8"), PurePath(file.name))


def parse_scenario(text: str, path: PurePath) -> Scenario:
    document = parse_document(text, path)
    with naming_the_line(document, path):
        return _scenario(document, path.name.lstrip(".").partition(".")[0])


def _scenario(document: Document, stem: str) -> Scenario:
    given = document.value
    if not isinstance(given, dict) or not (given.get("probes") or given.get("scenarios")):
        raise BadValueError(
            "this is not a scenario file, which has a list under `probes:` or `scenarios:`. "
            "For an example, run `offbook scenarios crisis`."
        )
    read_version(given, "scenario file")
    readers: dict[str, Reader] = {
        "version": lambda *_: VERSION,
        "name": _name,
        "title": as_id,
        "about": as_text,
        **{key: PROBE_READERS[key] for key in _FOR_EVERY_PROBE},
        "scenarios": partial(read_named, document=document),
        "probes": lambda *_: (),  # Read last, with the name and the settings.
    }
    refuse_misplaced(given, PROBE_READERS.keys() - readers, "in a probe, under `probes:`.")
    fields = read_fields(given, readers, "a scenario file")
    name = fields.get("name") or _name(stem, "name")
    shared = {key: given[key] for key in _FOR_EVERY_PROBE if key in fields}
    if shared and not given.get("probes"):
        key = next(iter(shared))
        raise BadValueError(
            f"`{key}` here is for this file's own probes, and it has none. Remove it, or put it "
            "under the name of a scenario.",
            key,
        )
    read = partial(_probe, scenario=name, shared=shared)
    probes = read_probes(given.get("probes") or [], "probes", document, read)
    kept = {key: fields[key] for key in _DESCRIBING if key in fields}
    return Scenario(name=name, probes=probes, **kept)


def _name(value: object, key: str) -> str:
    name = plain_name(as_id(value, key))
    if "/" in name or is_file_name(name):
        raise BadValueError(f"`{key}` is {shown(value)}. Write a plain one, such as billing.", key)
    return name


def _probe(given: object, scenario: str, shared: Mapping[str, Any]) -> ScenarioProbe:
    if not isinstance(given, dict):
        return _in_forms({None: read_probe(given)}, scenario)
    # Indonesian's code is `id`, which is taken.
    languages = [key for key in given if key in LANGUAGES and key != "id"]
    common = {key: value for key, value in given.items() if key not in languages}
    if not languages:
        return _in_forms({None: read_probe({**shared, **common})}, scenario)
    forms: dict[str | None, Probe] = {}
    for language in languages:
        own = given[language]
        if not isinstance(own, dict):
            raise BadValueError(
                f"`{language}` is {shown(own)}. Indent that language's `ask` under it.", language
            )
        try:
            refuse_unknown_keys(own, PROBE_READERS.keys() - {"id"}, "a probe's language")
            forms[language] = read_probe({**shared, **common, **own})
        except BadValueError as error:
            first = next(iter(error.keys), None)
            raise (error if first in common.keys() - own else error.under(language)) from None
    return _in_forms(forms, scenario)


def _in_forms(forms: Mapping[str | None, Probe], scenario: str) -> ScenarioProbe:
    whole = f"{scenario}/{next(iter(forms.values())).id}"
    return ScenarioProbe(
        whole, {language: form.model_copy(update={"id": whole}) for language, form in forms.items()}
    )
