"""Whether several servers have the same model, as far as they tell."""

from collections.abc import Sequence
from dataclasses import asdict

from offbook.errors import ConfigError
from offbook.hashing import digest
from offbook.models.served import ServedModel

_OF_THE_MACHINE = ("address", "slots", "build", "context from")


def require_alike(servers: Sequence[ServedModel]) -> None:
    first, *others = servers
    ours = _traits(first)
    for other in others:
        theirs = _traits(other)
        for name in ours | theirs:
            if (one := ours.get(name)) != (two := theirs.get(name)):
                values = "" if name in first.signs else f" ({_shown(one)}, and {_shown(two)})"
                raise ConfigError(
                    f"{first.transport.endpoint.url} and {other.transport.endpoint.url} differ in "
                    f"their {name}{values}, so their replies must not be mixed. Start both in the "
                    "same way, or give each a pack of its own."
                )


def joint_identity(server: ServedModel, addresses: Sequence[str]) -> str:
    """One server's own, unless that holds its address: a name elsewhere may be other weights."""
    if not server.is_known_by_address:
        return server.info.identity
    pack = server.pack
    told = (pack.model_name, server.info.name, server.signs, pack.quantisation)
    return f"{pack.backend}:{digest(sorted(addresses), *told)}"


def _traits(server: ServedModel) -> dict[str, object]:
    """Those that can be shown come first, since they explain the rest."""
    info, by_address = server.info, server.is_known_by_address
    details = {name: told for name, told in info.details.items() if name not in _OF_THE_MACHINE}
    return {
        "program": details.pop("server", None),
        # Where the weights are known, a name is only an alias.
        "model": info.name if by_address else None,
        **details,
        "context size": info.context_tokens,
        **server.signs,
        "order of turns": info.turns,
        **asdict(info.sampler),
        "token counts": "exact" if info.exact_tokens else "estimated",
        "identity": None if by_address else info.identity,
    }


def _shown(value: object) -> str:
    return "not given" if value is None else str(value)
