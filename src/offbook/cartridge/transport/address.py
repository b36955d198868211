"""Where versions are kept, as a user writes it: PLACE, PLACE:VERSION or PLACE@sha256:DIGEST."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Literal

from offbook.cartridge.transport.names import fault_in
from offbook.character.document import quoted
from offbook.errors import ConfigError

LATEST = "latest"
DIGEST = r"sha256:[0-9a-f]{64}"
TAG = r"[A-Za-z0-9_][A-Za-z0-9._-]{0,127}"

_TAGGED = r"(.{2,}|[^A-Za-z]):([^/\\]*)"
_WORD = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_SHAPES = {
    "s3": (r"[A-Za-z0-9][\w.-]*(/[^/]+)*", "s3://BUCKET/PREFIX"),
    "oci": (
        rf"([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(:\d{{1,5}})?(/{_WORD})+",
        "oci://HOST/REPOSITORY, with the repository in lower case",
    ),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Address:
    kind: Literal["folder", "s3", "oci"]
    place: str
    """Without the scheme."""
    tag: str | None = None
    digest: str | None = None
    endpoint_url: str | None = None
    insecure: bool = False

    def __str__(self) -> str:
        return self.place if self.kind == "folder" else f"{self.kind}://{self.place}"


def read_address(
    typed: str,
    version: str | None = None,
    *,
    endpoint_url: str | None = None,
    insecure: bool = False,
) -> Address:
    scheme, found, rest = typed.strip().partition("://")
    scheme, rest = (scheme.lower(), rest) if found else ("", typed)
    if found and scheme not in _SHAPES:
        raise ConfigError("Give a folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY.")
    if found and "@" in re.sub(r"@sha\d+:\w*$", "", rest, flags=re.I):
        # The address is not repeated, since it may hold a password.
        raise ConfigError(
            "An address holds no user or password, and a digest follows it as @sha256:DIGEST. Use "
            "`docker login` or ORAS_USER and ORAS_PASS for a registry, and AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY for a bucket."
        )
    tag = digest = None
    if found or not os.path.lexists(rest):
        if pinned := re.fullmatch(r"(.+)@(sha\d+:\w*)", rest, re.I):
            rest, digest = pinned.groups()
        # Neither a drive's letter nor a registry's port comes before a version.
        if tagged := re.fullmatch(r"(.+/.*):([^/]*)" if scheme == "oci" else _TAGGED, rest):
            rest, tag = tagged.groups()
    if version is not None and version.lower().startswith("sha256:"):
        digest = _agreed(digest, version)
    elif version is not None:
        tag = _agreed(tag, version)
    if found and not re.fullmatch(_SHAPES[scheme][0], rest := rest.rstrip("/")):
        raise ConfigError(f"{quoted(typed)} is not an address. Write {_SHAPES[scheme][1]}.")
    if not rest:
        raise ConfigError("The address is empty. Give a folder, a bucket or a registry.")
    if endpoint_url and scheme != "s3":
        raise ConfigError("--endpoint-url is for an s3:// address. Leave it out.")
    return Address(
        kind="s3" if scheme == "s3" else "oci" if found else "folder",
        place=rest,
        tag=None if tag is None else _checked_tag(tag),
        digest=None if digest is None else _checked_digest(digest),
        endpoint_url=endpoint_url,
        insecure=insecure,
    )


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def plain_http_error(place: object, host: str | None) -> ConfigError:
    return ConfigError(
        f"{place}: this would use plain HTTP to {host}, which others on the network can read and "
        "change. Use HTTPS, or add --insecure."
    )


def _agreed(in_address: str | None, flag: str) -> str:
    if in_address not in (None, flag):
        raise ConfigError(
            f"The address says {quoted(in_address)}, but --version says {quoted(flag)}. Give one."
        )
    return flag


def _checked_tag(tag: str) -> str:
    if not re.fullmatch(TAG, tag) or fault_in(f"{tag}.json"):
        raise ConfigError(
            f"{quoted(tag)} cannot name a version. Use up to 128 letters, digits, dots, dashes "
            "and underscores, as in 1.2.0."
        )
    return LATEST if tag.lower() == LATEST else tag


def _checked_digest(digest: str) -> str:
    if not re.fullmatch(DIGEST, digest.lower()):
        raise ConfigError(f"{quoted(digest)} is not a digest. Give sha256: and all 64 digits.")
    return digest.lower()
