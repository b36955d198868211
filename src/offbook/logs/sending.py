"""Logs stay on this machine unless the user says otherwise."""

import ipaddress
import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from offbook.errors import ConfigError, ModelError
from offbook.models.cluster import host_of, hosts_in
from offbook.models.native import HOMES
from offbook.models.pack import ModelPack

if TYPE_CHECKING:
    from offbook.models.endpoint import Endpoint

_OPENAI_LIKE = ("openai", "openrouter", "vllm", "lmstudio", "koboldcpp")
_CLOUD_TAG = re.compile(r":(?:.*-)?cloud$", re.IGNORECASE)


def require_private(packs: Iterable[ModelPack], *, allowed: bool) -> None:
    """Refuses any model, judge or writer beyond loopback, and connects to nothing beyond it.

    A proxy does not matter: `Transport` never uses one for loopback.
    """
    if allowed:
        return
    for pack in (each for whole in packs for each in whole.per_server()):
        if (
            reason := _how_a_cluster_leaves(pack)
            or _how_it_leaves(pack)
            or _how_an_embedder_leaves()
        ):
            raise ConfigError(
                f"Logs are private, and {reason}. Use one on this machine, or add "
                "--send-logs to send their redacted text there."
            )


def is_loopback(host: str) -> bool:
    """Stricter than `Endpoint.is_local`, which takes in the whole private network."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _how_a_cluster_leaves(pack: ModelPack) -> str | None:
    if not pack.cluster:
        return None
    if pack.backend != "hf" and not pack.base_url:
        return (
            f"with no --base-url, Offbook cannot tell where a cluster's workers find {pack.label}"
        )
    # A scheduler that is reached by loopback may still have workers elsewhere, or gain some.
    named = host_of(pack.cluster)
    hosts = hosts_in(pack.cluster) if is_loopback(named) else [named]
    beyond = next((host for host in hosts if not is_loopback(host)), None)
    return beyond and f"the cluster is at {beyond}, beyond loopback"


def _how_it_leaves(pack: ModelPack) -> str | None:
    if pack.backend == "hf":
        return None
    endpoint = _endpoint_of(pack)
    if endpoint is None:
        return f"Offbook cannot tell where {pack.label} sends what it is given"
    if not is_loopback(endpoint.url.host or ""):
        return f"{pack.label} is at {endpoint.url.host}, beyond loopback"
    if _CLOUD_TAG.search(pack.model_name) or _points_to_the_cloud(pack, endpoint):
        return f"{pack.label} is a cloud model, which Ollama runs on another machine"
    return None


def _endpoint_of(pack: ModelPack) -> "Endpoint | None":
    from offbook.models import BACKENDS
    from offbook.models.endpoint import find_endpoint
    from offbook.models.ollama import find_ollama
    from offbook.models.openai import OpenAIModel

    if pack.backend == "ollama":
        return find_ollama(pack)
    if home := HOMES.get(pack.backend):
        return find_endpoint(pack, home.url, None, home.variable)
    kind = BACKENDS[pack.backend] if pack.backend in _OPENAI_LIKE else None
    if isinstance(kind, type) and issubclass(kind, OpenAIModel):
        return find_endpoint(pack, kind.default_address, None, kind.address_variable)
    return None


def _points_to_the_cloud(pack: ModelPack, endpoint: "Endpoint") -> bool:
    """A copy of a cloud model can have any name, so only the server knows."""
    from offbook.models.ollama import PORT, api_root, find_model
    from offbook.models.transport import Transport, dig

    if pack.backend != "ollama" and endpoint.url.port != PORT:
        return False
    transport = Transport(endpoint)
    try:
        listing = transport.look_up(f"{api_root(endpoint)}/api/tags").data
    except ModelError:
        return False  # Nothing can be sent to it either, and opening it says why.
    finally:
        transport.close()
    return bool(dig(find_model(listing, pack.model_name), "remote_host"))


def _how_an_embedder_leaves() -> str | None:
    """A cartridge looks each user turn up, and its embedder may be a server's."""
    from offbook.models.embedders import URL_VARIABLE
    from offbook.models.endpoint import read_endpoint

    address = os.environ.get(URL_VARIABLE, "").strip()
    host = read_endpoint(address, URL_VARIABLE, None).url.host if address else None
    if host and not is_loopback(host):
        return f"the embedder in {URL_VARIABLE} is at {host}, beyond loopback"
    return None
