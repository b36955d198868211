"""Opening the place that an address names."""

from pathlib import Path

from offbook.cartridge.transport.address import Address
from offbook.cartridge.transport.versions import Folder, ObjectStore, Store


def open_store(address: Address) -> Store:
    if address.kind == "oci":
        from offbook.cartridge.transport.registry import Registry

        return Registry(address)
    if address.kind == "s3":
        from offbook.cartridge.transport.bucket import Bucket

        return ObjectStore(Bucket(address), address)
    return ObjectStore(Folder(Path(address.place).expanduser()), address)
