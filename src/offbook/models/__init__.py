"""The seam to chat models, and the back ends behind it."""

from collections.abc import Callable

from offbook import plugins
from offbook.errors import ConfigError
from offbook.models.pack import ModelPack
from offbook.models.seam import Model
from offbook.models.spending import Meter, MetersItself, Purse
from offbook.models.wrapping import Guarded, Metered, blaming

GROUP = "offbook.backends"

Opener = Callable[[ModelPack], Model]


class _Backends(dict[str, Opener]):
    """Whatever is installed. An opener that is put in here is used instead."""

    def __missing__(self, name: str) -> Opener:
        opener: Opener = plugins.load(GROUP, name)
        package = plugins.package_of(plugins.installed(GROUP)[name])
        if package == plugins.OWN_PACKAGE:
            return opener

        def open_guarded(pack: ModelPack) -> Model:
            with blaming(pack.model, package):
                return Guarded(opener(pack), pack.model, package)

        return open_guarded


BACKENDS = _Backends()


def open_model(pack: ModelPack, purse: Purse | None = None) -> Model:
    """Whatever the model is asked is paid for from `purse`."""
    # On a cluster, a plugin need be installed only on the workers.
    is_known = pack.cluster or pack.backend in BACKENDS or pack.backend in _installed()
    if not (pack.model_name and is_known):
        others = ", ".join(f"{name}:NAME" for name in _installed() if name != "hf")
        raise ConfigError(
            f"'{pack.model}' is not a model that this version can run. Use hf:NAME_OR_FOLDER, "
            f"{others}, or the name of a pack in offbook.toml."
        )
    meter = Meter(pack, purse) if purse else None
    model = _open(pack)
    if not (meter and pack.prices):
        return model
    if isinstance(model, MetersItself):
        model.spend_from(meter)
        return model
    return Metered(model, meter)


def _open(pack: ModelPack) -> Model:
    if pack.cluster:
        from offbook.models.cluster import open_on_cluster

        return open_on_cluster(pack)
    if pack.other_urls:
        from offbook.models.pool import Pool

        return Pool(pack, BACKENDS[pack.backend])
    return BACKENDS[pack.backend](pack)


def _installed() -> list[str]:
    if "hf" not in (names := list(plugins.installed(GROUP))):
        raise ConfigError(
            "Offbook's own back ends are not registered, so it was copied or updated without "
            "being installed. In its clone, run: pip install -e ."
        )
    return names
