"""A model that the workers of a Dask cluster hold. See docs/cluster.md."""

from contextlib import suppress
from importlib.util import find_spec
from urllib.parse import urlsplit

from offbook.errors import ConfigError, MissingExtraError
from offbook.models.pack import ModelPack
from offbook.models.seam import Model

_DEFAULT_PORT = 8786


def read_address(typed: str) -> str:
    """Dask's own forms for a scheduler on the network. With no address it would start one."""
    address = typed.strip().removesuffix("/")
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        is_bare = not (url.path or url.query or url.fragment or "@" in url.netloc)
        if url.scheme in ("tcp", "tls") and url.hostname and is_bare:
            host = f"[{url.hostname}]" if ":" in url.hostname else url.hostname
            return f"{url.scheme}://{host}:{url.port or _DEFAULT_PORT}"
    raise ConfigError(
        "--cluster takes the address of a Dask scheduler, as in tcp://127.0.0.1:8786 or "
        "tls://HOST:PORT."
    )


def host_of(address: str) -> str:
    return urlsplit(address).hostname or address


def open_on_cluster(pack: ModelPack) -> Model:
    """Waits until the workers have opened the model, which this machine never does."""
    if pack.other_urls:
        raise ConfigError(
            f"{pack.label} has several servers, which share the work already. Leave out --cluster."
        )
    _require_extra()
    from offbook.models.cluster.model import ClusterModel

    return ClusterModel(pack)


def hosts_in(address: str) -> list[str]:
    """Where the scheduler says that it listens, and where its workers are."""
    _require_extra()
    from offbook.models.cluster.scheduler import Scheduler

    scheduler = Scheduler(address)
    try:
        return list(map(host_of, scheduler.addresses()))
    finally:
        scheduler.close()


def _require_extra() -> None:
    if not (find_spec("distributed") and find_spec("tokenizers")):
        raise MissingExtraError("--cluster", "cluster")
