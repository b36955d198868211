"""The options that the commands and the Python functions share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from offbook import limits
from offbook.errors import ConfigError
from offbook.evidence.keeping import Keep

Count = Annotated[int, Field(ge=1)]
Temperature = Annotated[float, Field(ge=0, le=100)]
Concurrency = Annotated[int, Field(ge=1, le=limits.CONCURRENCY)]


@with_config(ConfigDict(extra="forbid"))
class PromptOptions(TypedDict, total=False):
    """Those that shape a prompt."""

    model: str | None
    quantisation: Annotated[str, Field(min_length=1)] | None
    base_url: str | Sequence[str] | None
    context_tokens: Count | None
    max_tokens: Count | None
    app: str | None
    user: Annotated[str, Field(min_length=1)] | None
    greeting: Annotated[int, Field(ge=0)] | None
    lore: str | Path | None
    seed: int | None
    config: str | Path | None


@with_config(ConfigDict(extra="forbid"))
class Options(PromptOptions, total=False):
    """Those of a run. None leaves one to the pack, the suite or the default."""

    temperature: Temperature | None
    concurrency: Concurrency | None
    cluster: str | None
    suite: str | Path | None
    depths: Sequence[Annotated[int, Field(ge=0, le=limits.DEPTH)]] | None
    repeats: Annotated[int, Field(ge=1, le=limits.REPEATS)] | None
    probes: Sequence[str] | None
    store: str | Path | None
    fresh: bool
    retry_errors: bool
    keep: Keep | None
    judge: str | None
    logs: str | Path | Sequence[str | Path] | None
    send_logs: bool
    max_cost: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None


@with_config(ConfigDict(extra="forbid"))
class MeasureOptions(Options, total=False):
    """Those of a run outside a gate."""

    control: bool
    adapter: str | None


@with_config(ConfigDict(extra="forbid"))
class GateOptions(Options, total=False):
    """Those of a gate, for which `repeats` is the budget a cell."""

    profile: str | None
    against_model: str | None
    against_app: str | None
    adapter: str | None
    against_adapter: str | None
    accept: Sequence[str] | None
    allow_new: bool
    expect_rise: Sequence[str] | None


_Kind = TypeVar("_Kind", bound=Options)


def checked(options: Mapping[str, object]) -> MeasureOptions:
    return _checked(MeasureOptions, options)


def checked_for_gate(options: Mapping[str, object]) -> GateOptions:
    return _checked(GateOptions, options)


def _checked(kind: type[_Kind], options: Mapping[str, Any]) -> _Kind:
    try:
        return TypeAdapter(kind).validate_python(options)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            known = ", ".join(kind.__annotations__)
            raise ConfigError(f"There is no option '{name}'. The options are: {known}.") from None
        flag = "--probe" if name == "probes" else f"--{name.replace('_', '-')}"
        why = fault["msg"].replace("Input should", "It must")
        raise ConfigError(f"{flag} cannot be {fault['input']!r}. {why}.") from None
