"""Named model packs, app profiles and gate profiles, from `offbook.toml`."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from offbook import files, limits, parsing
from offbook.character.document import quoted
from offbook.config.options import Concurrency, Count, Temperature
from offbook.errors import ConfigError
from offbook.evidence.keeping import Keep
from offbook.gate.profile import PROFILES, SET_BY_COMMANDS, GateProfile
from offbook.logs.redaction import Kind, Redaction
from offbook.models.pack import ModelPack, Prices, Sampler, Turns
from offbook.panel.persona import TIERS
from offbook.patterns import BadPatternError, compile_pattern
from offbook.prompt.apps import APPS, AppProfile
from offbook.suite.dimensions import dimension_named

DEFAULT_PATH = Path("offbook.toml")

_Table = TypeVar("_Table")
_Share = Annotated[float, Field(ge=0, le=1)]
_Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _File(BaseModel):
    version: Literal[1] = 1
    keep: Keep = "all"
    judge: str | None = None
    models: dict[str, dict[str, Any]] = {}
    apps: dict[str, dict[str, Any]] = {}
    gates: dict[str, dict[str, Any]] = {}
    panel: dict[str, Any] = {}
    logs: dict[str, Any] = {}


class _Logs(BaseModel):
    redact: tuple[Kind, ...] = Redaction().kinds
    patterns: Annotated[tuple[str, ...], Field(max_length=limits.LOG_PATTERNS)] = ()


class _Prices(BaseModel):
    model_config = ConfigDict(extra="forbid")

    input: _Price
    output: _Price
    cached_input: _Price | None = None
    cache_write: _Price | None = None


class _Pack(BaseModel):
    model: str
    base_url: str | Annotated[list[str], Field(min_length=1)] | None = None
    api_key_env: Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")] | None = None
    context_tokens: Count | None = None
    max_tokens: Count | None = None
    temperature: Temperature | None = None
    top_k: Annotated[int, Field(ge=0)] | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    min_p: _Share | None = None
    concurrency: Concurrency | None = None
    timeout_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    turns: Turns | None = None
    quantisation: str | None = None
    prices: _Prices | None = None
    voices: tuple[str, ...] | None = None
    provider: Annotated[str, Field(min_length=1)] | None = None


class _Gate(BaseModel):
    margin: Annotated[float, Field(ge=0.01, lt=1)]
    budget: Annotated[int, Field(ge=1, le=limits.REPEATS)]
    floor: _Share | None
    block_uncovered: bool
    floors: dict[str, _Share]
    require_judges: bool


@dataclass(frozen=True, slots=True)
class Config:
    path: Path = DEFAULT_PATH
    packs: Mapping[str, ModelPack] = field(default_factory=dict)
    apps: Mapping[str, AppProfile] = field(default_factory=APPS.copy)
    gate_tables: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    keep: Keep = "all"
    judge: str | None = None
    panel: Mapping[str, str] = field(default_factory=dict)
    """The model or pack of each cost tier."""
    found: bool = False
    """Whether there was a file to read."""
    redaction: Redaction = field(default_factory=Redaction)

    @property
    def gates(self) -> Mapping[str, GateProfile]:
        """Checked only when asked for, so that a fault here stops no command but a gate."""
        own = {name: _gate(name, table, self.path) for name, table in self.gate_tables.items()}
        return PROFILES | own


def read_config(named: str | Path | None) -> Config:
    """The file named, or else the working folder's if it has one."""
    if named is None and not DEFAULT_PATH.exists():
        return Config()
    path = Path(named or DEFAULT_PATH)
    return parse_config(files.read_bytes(path, limits.TEXT_FILE_BYTES, ConfigError), path)


def parse_config(data: bytes, path: Path) -> Config:
    document = parsing.parse_toml(files.decode(data, path, ConfigError), path, ConfigError)
    tables = _validated(_File, document, _File.model_fields, str(path))
    return Config(
        path,
        {name: _pack(name, table, path) for name, table in tables.models.items()},
        APPS | {name: _app(name, table, path) for name, table in tables.apps.items()},
        tables.gates,
        tables.keep,
        tables.judge,
        _tiers(tables.panel, path),
        found=True,
        redaction=_redaction(tables.logs, path),
    )


def did_you_mean(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."


def _pack(name: str, table: dict[str, Any], path: Path) -> ModelPack:
    place = f"{path}, [models.{name}]"
    if table.keys() & {"api_key", "key", "token"}:
        raise ConfigError(
            f"{place}: a pack never holds a key. Put the key in an environment variable, "
            "and give that variable's name as api_key_env."
        )
    given = _validated(_Pack, table, _Pack.model_fields, place).model_dump(exclude_none=True)
    sampler = {part.name: given.pop(part.name) for part in fields(Sampler) if part.name in given}
    if "provider" in given and not given["model"].startswith("openrouter:"):
        raise ConfigError(f"{place}: 'provider' is only for a model that begins with openrouter:.")
    prices = Prices(**given.pop("prices")) if "prices" in given else None
    urls = given.pop("base_url", None)
    return ModelPack(name=name, sampler=Sampler(**sampler), prices=prices, **given).served_at(urls)


def _app(name: str, table: dict[str, Any], path: Path) -> AppProfile:
    place = f"{path}, [apps.{name}]"
    layout = str(table.get("layout", name if name in APPS else "plain"))
    base = asdict(APPS.get(layout, APPS["plain"]))
    try:
        return _validated(AppProfile, base | table | {"name": name}, base, place)
    except ConfigError as error:
        raise ConfigError(str(error) if place in str(error) else f"{path}: {error}") from None


def _gate(name: str, table: dict[str, Any], path: Path) -> GateProfile:
    base = asdict(PROFILES.get(name, PROFILES["pr"]))
    usual = base.pop("usual_budget")
    for fixed in ("name", *SET_BY_COMMANDS):
        del base[fixed]
    place = f"{path}, [gates.{name}]"
    given = _validated(_Gate, base | table, base, place).model_dump()
    floors = {dimension_named(key): floor for key, floor in given["floors"].items()}
    if len(floors) < len(given["floors"]):
        raise ConfigError(f"{place}: 'floors' names one dimension twice. Keep one.")
    given |= {"floors": floors, "usual_budget": None if "budget" in table else usual}
    return GateProfile(name=name, **given)


def _tiers(table: dict[str, Any], path: Path) -> dict[str, str]:
    hyphenated = {key.replace("_", "-"): value for key, value in table.items()}
    return _validated(dict[str, str], hyphenated, TIERS, f"{path}, [panel]")


def _redaction(table: dict[str, Any], path: Path) -> Redaction:
    place = f"{path}, [logs]"
    given = _validated(_Logs, table, _Logs.model_fields, place)
    patterns = []
    for number, source in enumerate(given.patterns, 1):
        try:
            if "\b" in source:  # It would match nothing, and so hide nothing.
                raise BadPatternError("between double quotes, \\b is a backspace")
            patterns.append(compile_pattern(source))
        except BadPatternError as error:
            raise ConfigError(
                f"{place}: pattern {number} cannot be used ({error}). Write a regular expression "
                "between single quotes."
            ) from None
    return Redaction(given.redact, tuple(patterns))


def _validated(
    kind: type[_Table], table: dict[str, Any], known: Collection[str], place: str
) -> _Table:
    for key in table:
        if key not in known:
            raise ConfigError(
                f"{place}: there is no setting {quoted(key)}. {did_you_mean(key, known)}"
            )
    try:
        return TypeAdapter(kind).validate_python(table)
    except ValidationError as error:
        # The value is not repeated: it might be a key in the wrong place.
        fault = error.errors()[0]
        # What follows `base_url` is the type that was tried, and no setting.
        setting = "base_url" if "base_url" in fault["loc"] else ".".join(map(str, fault["loc"]))
        advice = _ADVICE.get(setting.partition(".")[0], fault["msg"])
        raise ConfigError(f"{place}: '{setting}' cannot be used. {advice}.") from None


_ADVICE = {
    "version": "Write version = 1, with no quotes; for a later version, upgrade Offbook",
    "keep": 'Write "all", "failures" or "none"',
    "margin": "Write a share from 0.01 to 0.99, with no quotes: 0.2 is 20 points",
    "floor": "Write a share from 0 to 1, with no quotes: 0.8 is 80%",
    "floors": "Write a share from 0 to 1 for each dimension, as in floors = {safety = 0.9}",
    "redact": 'Write a list of any of "email", "phone", "card" and "key", or [] for none',
    "patterns": f"Write a list of up to {limits.LOG_PATTERNS} patterns, as in ['ID-\\d+']",
    "model": 'Give one, as in model = "ollama:llama3.2"',
    "base_url": 'Write an address, or a list as in ["http://one:8080/v1", "http://two:8080/v1"]',
    "api_key_env": "Give the name of an environment variable, never the key itself",
}
