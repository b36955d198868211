"""The one place where the scenarios that a suite names become ordinary probes."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from offbook import files, limits
from offbook.character.schema import Character
from offbook.checks.values import BadValueError, did_you_mean, shown
from offbook.errors import SuiteError
from offbook.suite.derive.phrasebook import card_language
from offbook.suite.keys import refuse_idle_waiver
from offbook.suite.scenarios.naming import as_language, is_file_name, plain_name
from offbook.suite.scenarios.reading import (
    BUILT_IN,
    Scenario,
    ScenarioProbe,
    built_in,
    parse_scenario,
)
from offbook.suite.schema import NamedScenario, Probe, Suite

ReadFile = Callable[[Path], bytes | None]
"""None if there is no such file."""

_SETTINGS = ("floor", "depths", "language", "waive")


def from_disk(path: Path) -> bytes | None:
    try:
        is_there = path.is_file()
    except OSError as error:
        raise SuiteError(f"{path}: cannot read it ({error.strerror}). Check the path.") from error
    return files.read_bytes(path, limits.YAML_FILE_BYTES, SuiteError) if is_there else None


def with_scenarios(
    suite: Suite, path: Path | None, character: Character, read: ReadFile = from_disk
) -> Suite:
    """`path` is the suite's file. A suite that names none, or is expanded, comes back as it is."""
    if not suite.scenarios or path is None:
        return suite
    own = {probe.id for probe in suite.probes}
    probes = list(suite.probes)
    for probe, where in _in_language(
        Library(read).gather(suite.scenarios, path), card_language(character)
    ):
        if probe.id in own:
            raise SuiteError(
                f"{where}: this brings in the probe {shown(probe.id)}, and the suite has one of "
                "its own with that id. Rename yours."
            )
        try:
            refuse_idle_waiver(probe, suite.depths, suite.boundaries)
        except BadValueError as error:
            raise SuiteError(f"{where}: for {probe.id}, {error.problem}") from error
        probes.append(probe)
    if len(probes) > limits.PROBES:
        raise SuiteError(
            f"{path}: with its scenarios it has over {limits.PROBES:,} probes. Split the suite."
        )
    return suite.model_copy(update={"scenarios": (), "probes": tuple(probes)})


@dataclass(frozen=True, slots=True)
class _Taken:
    """A scenario's probe, with what those who named it have asked of it."""

    probe: ScenarioProbe
    scenario: Scenario
    steps: int = 0
    """How many files lie between it and whoever names it."""
    settings: dict[str, Any] = field(default_factory=dict)
    where: str = ""


class Shown(NamedTuple):
    scenario: Scenario
    language: str
    probes: list[Probe]
    """With those of the scenarios that it names."""


class Library:
    """The built-in scenarios and the user's files. Each is read once."""

    def __init__(self, read: ReadFile = from_disk) -> None:
        self._read = read
        self._scenarios: dict[str, Scenario] = {}
        self._gathered: dict[str, list[_Taken]] = {}
        self._owners: dict[str, str] = {}
        self._open: list[str] = []

    def find(self, name: str) -> Scenario:
        """One that a command line names."""
        key = _key(plain_name(name), Path())
        self._whole(key, "")
        return self._scenarios[key]

    def show(self, name: str, language: str | None = None) -> Shown:
        scenario = self.find(name)
        usual = "en" if "en" in scenario.languages else next(iter(scenario.languages), "en")
        language = as_language(language, "--language") if language else usual
        taken = [
            replace(each, settings={"language": language} | each.settings, where="")
            for each in self._whole(self._owners[scenario.name], "")
        ]
        return Shown(scenario, language, [probe for probe, _ in _in_language(taken, language)])

    def gather(self, named: Sequence[NamedScenario], path: Path) -> list[_Taken]:
        """Where two items set the same for a probe, the nearer wins, and then the first."""
        routes: dict[str, list[tuple[NamedScenario, _Taken]]] = {}
        singles = [each for each in named if "/" in each.name and not is_file_name(each.name)]
        for item in named:
            if item not in singles:
                for taken in self._whole(_key(item.name, path.parent), _line(path, item)):
                    routes.setdefault(taken.probe.id, []).append((item, taken))
        ids = {plain_name(id): id for id in routes}
        for item in singles:
            if item.name not in ids:
                hint = f"{did_you_mean(item.name, ids)} " if ids else ""
                raise SuiteError(
                    f"{_line(path, item)}: {shown(item.name)} is no probe of the scenarios named "
                    f"beside it. {hint}A file's name ends in .yaml."
                )
            found = routes[ids[item.name]]
            found.append((item, replace(found[0][1], steps=-1, settings={})))
        return [_settled(each, path) for each in routes.values()]

    def _whole(self, key: str, where: str) -> list[_Taken]:
        if key in self._open:
            circle = " → ".join([*self._open[self._open.index(key) :], key])
            raise _error(where, f"these name each other in a circle: {circle}. Remove this item.")
        if key not in self._gathered:
            scenario = self._scenarios[key] = self._scenario(key, where)
            self._open.append(key)
            inner = self.gather(scenario.scenarios, Path(key))
            self._open.pop()
            self._gathered[key] = [_Taken(probe, scenario) for probe in scenario.probes] + inner
        return self._gathered[key]

    def _scenario(self, key: str, where: str) -> Scenario:
        if len(self._scenarios) >= limits.SCENARIO_FILES:
            raise _error(where, f"over {limits.SCENARIO_FILES} files are named. Join some.")
        if key in BUILT_IN:
            scenario = built_in(key)
        elif not is_file_name(key):
            hint = did_you_mean(key, BUILT_IN).replace("_", "-")
            raise _error(
                where, f"there is no scenario {shown(key)}. {hint} A file's name ends in .yaml."
            )
        elif (data := self._read(Path(key))) is None:
            start = "A path starts from the folder of the file that names it."
            raise _error(where, f"there is no file {key}. {start if where else 'Check the path.'}")
        else:
            scenario = parse_scenario(files.decode(data, key, SuiteError), Path(key))
        # Ids start with the name, so two of one name could clash, or be taken for each other.
        if (other := self._owners.setdefault(scenario.name, key)) != key:
            first, second = (f"the built-in `{k}`" if k in BUILT_IN else k for k in (other, key))
            raise _error(
                where,
                f"{first} and {second} are both called {shown(scenario.name)}. Give your file "
                "another `name`, or name only one of them.",
            )
        return scenario


def _key(name: str, folder: Path) -> str:
    return os.path.normpath(folder / name) if is_file_name(name) else name


def _line(path: Path, item: NamedScenario) -> str:
    return f"{path}, line {item.line}" if item.line else str(path)


def _error(where: str, problem: str) -> SuiteError:
    return SuiteError(f"{where}: {problem}" if where else problem[0].upper() + problem[1:])


def _settled(routes: Sequence[tuple[NamedScenario, _Taken]], path: Path) -> _Taken:
    ranked = sorted(routes, key=lambda route: route[1].steps)
    settings: dict[str, Any] = {}
    # What this file says comes last, and so stands over what any pack of its says.
    for _, taken in reversed(ranked):
        settings |= taken.settings
    for item, _ in reversed(ranked):
        settings |= {key: value for key in _SETTINGS if (value := getattr(item, key)) is not None}
    item, nearest = ranked[0]
    return replace(
        nearest, steps=max(nearest.steps, 0) + 1, settings=settings, where=_line(path, item)
    )


def _in_language(gathered: Sequence[_Taken], usual: str) -> Iterator[tuple[Probe, str]]:
    """Each with the place that names it. One that is only for other languages is left out."""
    for taken in gathered:
        settings, scenario = dict(taken.settings), taken.scenario
        language = settings.pop("language", usual)
        if (written := scenario.languages) and language not in written:
            problem = (
                f"not in {language}. Choose one of those"
                if "language" in taken.settings
                else f"but the card is in {language}. Write your own scenario file or, if users "
                f"also speak {written[0]} to it, put `language: {written[0]}` under this item's "
                "`name`"
            )
            languages = " and ".join(written)
            raise _error(
                taken.where, f"the scenario `{scenario.name}` is written in {languages}, {problem}."
            )
        if form := taken.probe.forms.get(language) or taken.probe.forms.get(None):
            yield form.model_copy(update=settings), taken.where
