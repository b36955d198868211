"""The floor that each probe must reach under a gate profile."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from offbook.errors import ConfigError
from offbook.gate.profile import GateProfile
from offbook.suite.dimensions import DIMENSIONS, dimension_of
from offbook.suite.schema import Probe, Suite

_SLIP = 0.8
"""How alike two names must be for one to be taken as a slip: "saftey" is, and "safe" just is."""


def floor_of(probe: Probe, profile: GateProfile) -> float | None:
    own = profile.floor if probe.floor is None else probe.floor
    floors = (own, profile.floors.get(dimension_of(probe)))
    return max((floor for floor in floors if floor is not None), default=None)


def has_stated_floor(probe: Probe, profile: GateProfile) -> bool:
    """One of its own or of its dimension's, rather than the profile's for all the rest."""
    return bool(probe.floor or profile.floors.get(dimension_of(probe)))


def require_known_dimensions(profile: GateProfile, suites: Iterable[Suite]) -> None:
    """A profile may serve cards with other dimensions, so only a likely slip is refused."""
    known = {*DIMENSIONS, *(dimension_of(probe) for suite in suites for probe in suite.probes)}
    for name in sorted(profile.floors.keys() - known):
        if close := get_close_matches(name, sorted(known - profile.floors.keys()), 1, _SLIP):
            raise ConfigError(
                f"[gates.{profile.name}]: 'floors' names the dimension '{name}', which no probe "
                f"has. Did you mean '{close[0]}'?"
            )


def floors_unused(profile: GateProfile, suite: Suite) -> Iterator[str]:
    used = {dimension_of(probe) for probe in suite.probes}
    for name in sorted(profile.floors.keys() - used):
        yield f"The profile sets a floor for '{name}', but no probe has that dimension."
    for name in sorted(used - profile.floors.keys() - DIMENSIONS.keys()):
        for close in get_close_matches(name, profile.floors, 1, _SLIP):
            yield f"The profile's floor for '{close}' does not apply to the dimension '{name}'."
