"""Requests to an OCI registry, and signing in to it.

oras finds the credentials. Its own requests are not used: they have no time limit, retry a dead
server for two minutes, and send the password to any host that an answer names.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from yarl import URL

from offbook.cartridge.transport.address import Address, is_loopback, plain_http_error
from offbook.cartridge.transport.versions import Chunks, small_json
from offbook.errors import ConfigError, MissingExtraError, RunError

try:
    import requests
    from oras.auth import BasicAuth  # type: ignore[import-untyped]
    from oras.auth.utils import parse_auth_header  # type: ignore[import-untyped]
except ImportError as missing:
    raise MissingExtraError("An oci:// address", "oci") from missing

TOKEN_HOST_VARIABLE = "OFFBOOK_TOKEN_HOST"

_SECONDS = (5, 60)  # To connect, and then between bytes.
_CHUNK_BYTES = 1 << 16
_DOCKER_HUB = "docker.io"
_DOCKER_HUB_LOGIN = "https://index.docker.io/v1/"
# Registries whose own sign-in service has another name.
_TOKEN_HOSTS = {_DOCKER_HUB: "auth.docker.io", "registry.gitlab.com": "gitlab.com"}


class Client:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._host, _, repository = address.place.partition("/")
        server = f"registry-1.{_DOCKER_HUB}" if self._host == _DOCKER_HUB else self._host
        try:
            self._root = URL(f"https://{server}/v2/{repository}/")
        except ValueError:
            raise ConfigError(f"{address}: its port cannot be used. Check it.") from None
        self._session = _Session(address)
        self._authorization = ""
        self._advice = f"Run `docker login {self._host}`, or set ORAS_USER and ORAS_PASS."
        if address.insecure or is_loopback(self._root.host):
            plain = URL(f"http://{server}/v2/{repository}/")
            self._root = plain if self._speaks(plain.with_path("/v2/")) else self._root

    def ask(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str] | None = None,
        body: Path | bytes | None = None,
    ) -> requests.Response:
        """A success or a 404. `path` is from the repository, or is one that the registry gave."""
        url = self._root.join(URL(path, encoded=True))
        ours = url.origin() == self._root.origin()
        answer = self._send(method, url, self._authorization if ours else "", headers, body)
        if answer.status_code == 401 and ours and URL(answer.url).origin() == url.origin():
            self._sign_in(answer.headers.get("WWW-Authenticate", ""))
            answer = self._send(method, url, self._authorization, headers, body)
        if answer.status_code in (401, 403):
            raise self._denied()
        if answer.status_code >= 300 and (answer.status_code != 404 or method != "GET"):
            raise RunError(
                f"{self._address}: the registry answered {answer.status_code} to a {method}. "
                "Check that it is an OCI registry that takes artifacts, or try again later."
            )
        return answer

    def body_of(self, answer: requests.Response) -> Chunks:
        try:
            with answer:
                yield from answer.iter_content(_CHUNK_BYTES)
        except requests.RequestException:
            raise RunError(
                f"{self._address}: the download was cut short. Nothing was changed. Try again."
            ) from None

    def _speaks(self, plain: URL) -> bool:
        try:
            with self._session.get(
                str(plain), timeout=_SECONDS[0], stream=True, allow_redirects=False
            ) as answer:
                return answer.status_code in (200, 401, 403, 404) or answer.status_code >= 500
        except requests.RequestException:
            return False

    def _send(
        self,
        method: str,
        url: URL,
        authorization: str,
        headers: Mapping[str, str] | None = None,
        body: Path | bytes | None = None,
    ) -> requests.Response:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if authorization:
                request.headers["Authorization"] = authorization
            return request

        settings: dict[str, Any] = {"headers": headers, "timeout": _SECONDS, "stream": True}
        try:
            if not isinstance(body, Path):
                return self._session.request(method, str(url), data=body, auth=sign, **settings)
            with body.open("rb") as file:
                return self._session.request(method, str(url), data=file, auth=sign, **settings)
        except requests.exceptions.SSLError:
            raise RunError(
                f"{self._address}: {url.host} has no HTTPS that can be trusted. Name its "
                "certificate in REQUESTS_CA_BUNDLE or, if it speaks plain HTTP, add --insecure."
            ) from None
        except (requests.RequestException, ValueError) as cause:
            raise RunError(
                f"{self._address}: {url.host_port_subcomponent} cannot be reached "
                f"({type(cause).__name__}). Check the address and the network."
            ) from None

    def _sign_in(self, challenge: str) -> None:
        login = _login_for(self._host)
        if login:
            self._advice = (
                f"Check the user, the password and their rights: ORAS_USER and ORAS_PASS if they "
                f"are set, or else `docker login {self._host}`."
            )
        if not challenge.lower().startswith("bearer"):
            self._authorization = login
            return
        asked = parse_auth_header(challenge)
        try:
            realm = URL(asked.realm or "")
        except ValueError:
            raise self._denied() from None
        trusted = (_TOKEN_HOSTS.get(self._host), os.environ.get(TOKEN_HOST_VARIABLE))
        if login and realm.host not in (self._root.host, *filter(None, trusted)):
            login = ""
            self._advice = (
                f"It wants the password sent to {realm.host}, which you did not name. If you "
                f"trust that host, set {TOKEN_HOST_VARIABLE} to it."
            )
        wanted = {name: value for name in ("service", "scope") if (value := getattr(asked, name))}
        granted = small_json(self.body_of(self._send("GET", realm.update_query(wanted), login)))
        token = isinstance(granted, dict) and (granted.get("token") or granted.get("access_token"))
        if not token:
            raise self._denied()
        self._authorization = f"Bearer {token}"

    def _denied(self) -> RunError:
        return RunError(f"{self._address}: the registry gives no access. {self._advice}")


class _Session(requests.Session):
    """Every request passes here, redirected ones too. Those lose their credentials on the way."""

    def __init__(self, address: Address) -> None:
        super().__init__()
        self._address = address

    def send(self, request: requests.PreparedRequest, **settings: Any) -> requests.Response:
        url = URL(request.url or "")
        if is_loopback(url.host):
            settings["proxies"] = {}
        elif url.scheme != "https" and not self._address.insecure:
            raise plain_http_error(self._address, url.host)
        return super().send(request, **settings)


def _login_for(host: str) -> str:
    """An Authorization header, from the environment or docker's config; empty if there is none."""
    backend = BasicAuth()
    config = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker") / "config.json"
    if not hasattr(backend, "_basic_auth") and config.is_file():
        # Its own loader takes ~/.docker too, whatever DOCKER_CONFIG says.
        backend._auth_config = small_json([config.read_bytes()])
        names = (_DOCKER_HUB_LOGIN,) if host == _DOCKER_HUB else (host, f"https://{host}")
        try:
            any(map(backend._load_auth, names))
        except (AttributeError, KeyError, ValueError):
            raise ConfigError(
                f"{config}: it, or the credential helper that it names, cannot be read. "
                f"Run `docker login {host}` again, or set ORAS_USER and ORAS_PASS."
            ) from None
    return f"Basic {backend._basic_auth}" if hasattr(backend, "_basic_auth") else ""
