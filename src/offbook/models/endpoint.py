"""Where a server is, and the secrets that go with it."""

import base64
import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote

from yarl import URL

from offbook.errors import ConfigError, ModelError
from offbook.models.pack import ModelPack

HIDDEN = "[hidden]"
_VARIABLE = re.compile(r"[A-Za-z_]\w{0,63}", re.ASCII)
_RANDOM_RUN = re.compile(r"(?=[^_]*\d)[^_]{20}")
_LOCAL_SUFFIXES = (".local", ".localhost", ".internal", ".lan", ".home.arpa")


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: URL
    """With no credentials and no query, so safe to show."""
    key_advice: str
    """What to tell a user whom the server turns away."""
    query: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    key: str = field(default="", repr=False)

    @property
    def is_local(self) -> bool:
        return _is_local(self.url.host or "")

    def hide_in_message(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, HIDDEN)
        return text

    @property
    def secrets_in_replies(self) -> list[str]:
        """Local servers are given keys like "none" or "anything", which a character may say."""
        return [secret for secret in self.secrets if len(secret) >= (16 if secret.isalpha() else 8)]

    def hide_in_reply(self, text: str) -> str:
        for secret in self.secrets_in_replies:
            text = text.replace(secret, HIDDEN)
        return text


def read_endpoint(address: str, source: str, key_variable: str | None) -> Endpoint:
    """`source` names the option or variable that `address` came from."""
    url = _read_url(address, source)
    key = _read_key(key_variable) if key_variable else ""
    secrets = {key, url.password or url.user or ""}
    secrets |= {value for name, value in url.query.items() if name != "api-version"}
    if url.user or url.password:
        login = base64.b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode()
        secrets.add(login)
        headers = {"Authorization": f"Basic {login}"}
        advice = f"Check the user name and password in {source}."
    elif key:
        headers = {"Authorization": f"Bearer {key}"}
        advice = f"Check the key in {key_variable}."
    else:
        headers = {}
        advice = (
            f"Put the key in {key_variable}, which is not set."
            if key_variable
            else "Name the variable that holds the key with api_key_env in the pack."
        )
    secrets |= {quote(secret, safe="") for secret in secrets}
    return Endpoint(
        url=url.origin().with_path(url.path.rstrip("/")),
        key_advice=advice,
        query=url.raw_query_string,
        headers=headers,
        secrets=tuple(sorted((s for s in secrets if len(s) >= 4), key=len, reverse=True)),
        key=key,
    )


def find_endpoint(
    pack: ModelPack, default: str, key_variable: str | None, address_variable: str | None = None
) -> Endpoint:
    """What the pack says, else what the environment does, else the default."""
    key_variable = pack.api_key_env or key_variable
    if pack.base_url is not None:
        return read_endpoint(pack.base_url, "The base URL", key_variable)
    address = os.environ.get(address_variable) if address_variable else None
    return read_endpoint(address or default, address_variable or "The base URL", key_variable)


def require_key(endpoint: Endpoint, service: str) -> None:
    if not (endpoint.headers or endpoint.is_local):
        raise ModelError(f"{service} needs a key. {endpoint.key_advice}")


def _read_url(address: str, source: str) -> URL:
    address = address.strip()
    try:
        url = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        url = URL()
    # An "@" after the host means that a password's own "/" or "#" ended the host early.
    if (
        url.scheme not in ("http", "https")
        or not re.fullmatch(r"[\w.:%-]+", url.raw_host or "")
        or "@" in url.fragment
        or re.match(r"/[^/]+@", url.path)
    ):
        # The address is not repeated, since it may hold a password.
        raise ConfigError(f"{source} is not a web address. Write it like http://127.0.0.1:8080/v1.")
    if "://" not in address and not _is_local(url.host or ""):
        return url.with_scheme("https")
    return url


def _read_key(variable: str) -> str:
    looks_like_a_key = not _VARIABLE.fullmatch(variable) or _RANDOM_RUN.search(variable)
    if looks_like_a_key and variable not in os.environ:
        raise ConfigError(
            "api_key_env must be the name of an environment variable, such as OPENAI_API_KEY, "
            "and not the key itself."
        )
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(
            f"The key in {variable} holds a line break or a character that no key has. "
            "Copy it again."
        )
    return key


def _is_local(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)
