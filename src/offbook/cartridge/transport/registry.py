"""Versions in an OCI registry: each is an artifact whose one layer is the archive."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from yarl import URL

from offbook.cartridge.transport.address import TAG, Address
from offbook.cartridge.transport.archive import refusal
from offbook.cartridge.transport.registry_client import Client
from offbook.cartridge.transport.versions import (
    Chunks,
    Version,
    parse_version,
    small_bytes,
    small_json,
)

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_CONFIG = "application/vnd.offbook.cartridge.config.v1+json"
_LAYER = "application/vnd.offbook.cartridge.v1+zip"
# A registry hides a tag whose type was not asked for, and a push would then replace an image.
_ACCEPTED = (
    _MANIFEST,
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
_ANNOTATIONS = {
    "pushed": "org.opencontainers.image.created",
    "content_hash": "offbook.content-hash",
    "files_hash": "offbook.files-hash",
}
_NO_SETTINGS = b"{}"
_MOST_PAGES = 1_000


class Registry:
    def __init__(self, address: Address) -> None:
        self._address, self._client = address, Client(address)

    def tags(self) -> list[str]:
        tags: list[object] = []
        page = "tags/list"
        for _ in range(_MOST_PAGES):
            answer = self._client.ask("GET", page)
            listing = small_json(self._client.body_of(answer))
            if isinstance(listing, dict) and isinstance(listing.get("tags"), list):
                tags += listing["tags"]
            if not (page := answer.links.get("next", {}).get("url", "")):
                break
        return [tag for tag in tags if isinstance(tag, str) and re.fullmatch(TAG, tag)]

    def find(self, tag: str) -> Version | None:
        answer = self._client.ask("GET", f"manifests/{tag}", {"Accept": ", ".join(_ACCEPTED)})
        data = small_bytes(self._client.body_of(answer))
        if answer.status_code == 404:
            return None
        place = f"{self._address}{'@' if ':' in tag else ':'}{tag}"
        stated = tag if ":" in tag else answer.headers.get("Docker-Content-Digest", "")
        if stated.startswith("sha256:") and stated != _digest_of(data):
            raise refusal(place, "its manifest does not match its digest")
        return parse_version(_fields(small_json([data])), place)

    def upload(self, archive: Path, version: Version) -> None:
        for body, digest in ((_NO_SETTINGS, _digest_of(_NO_SETTINGS)), (archive, version.digest)):
            with self._client.ask("POST", "blobs/uploads/") as opened:
                location = opened.headers.get("Location", "")
            # The location's own query is signed, so it must not be spelt again.
            path = f"{location}{'&' if URL(location).query else '?'}digest={digest}"
            self._client.ask(
                "PUT", path, {"Content-Type": "application/octet-stream"}, body
            ).close()

    def name(self, tag: str, version: Version, *, replace: bool) -> None:
        """A registry cannot be asked to write a tag only if it is free."""
        config = {"digest": _digest_of(_NO_SETTINGS), "size": len(_NO_SETTINGS)}
        layer = {"mediaType": _LAYER, "digest": version.digest, "size": version.size}
        title = {"org.opencontainers.image.title": "archive.cartridge"}
        manifest = {
            "schemaVersion": 2,
            "mediaType": _MANIFEST,
            "config": {"mediaType": _CONFIG, **config},
            "layers": [layer | {"annotations": title}],
            "annotations": {key: getattr(version, name) for name, key in _ANNOTATIONS.items()},
        }
        body = json.dumps(manifest).encode()
        self._client.ask("PUT", f"manifests/{tag}", {"Content-Type": _MANIFEST}, body).close()

    def archive_for(self, digest: str) -> str:
        """A registry's own pages show the digest of the manifest, so that will do as well."""
        with self._client.ask("GET", f"blobs/{digest}", {"Range": "bytes=0-0"}) as answer:
            opening = next(self._client.body_of(answer), b"")
        if answer.status_code != 404 and not opening.startswith(b"{"):
            return digest
        version = self.find(digest)
        return version.digest if version else digest

    def download(self, digest: str) -> Chunks:
        with self._client.ask("GET", f"blobs/{digest}") as answer:
            if answer.status_code == 404:
                raise FileNotFoundError(digest)
            yield from self._client.body_of(answer)


def _digest_of(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def _fields(manifest: Any) -> dict[str, object] | None:
    try:
        (layer,) = (each for each in manifest["layers"] if each["mediaType"] == _LAYER)
        noted = {name: manifest["annotations"][key] for name, key in _ANNOTATIONS.items()}
        return noted | {"digest": layer["digest"], "size": layer["size"]}
    except (KeyError, TypeError, ValueError):
        return None
