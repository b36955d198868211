"""An adapter that is a server. docs/adapters.md gives the protocol."""

import json
from concurrent.futures import Future
from copy import copy

import aiohttp
from yarl import URL

from offbook.adapters.link import Call, Outcome
from offbook.errors import ConfigError, ModelError, OffbookError
from offbook.models.endpoint import read_endpoint
from offbook.models.transport import CONNECT_SECONDS, LOOK_UP_SECONDS, Response, Transport

PROTOCOL = 1
TOKEN_VARIABLE = "OFFBOOK_ADAPTER_TOKEN"

_HEADERS = {"Offbook-Protocol": str(PROTOCOL)}
_VALUE_AT = {"start": "session", "resume": "exchanges"}
_MARGIN_SECONDS = 1  # The caller keeps the time. This only drops the connection afterwards.


class _Unpooled(Transport):
    async def exchange_alone(self, url: URL, payload: bytes | None, seconds: float) -> Response:
        """A server may close a kept connection just as it is used, and no call can be repeated."""
        usual, alone = self._session, copy(self)
        async with aiohttp.ClientSession(
            headers=usual.headers, cookie_jar=usual.cookie_jar, timeout=usual.timeout
        ) as alone._session:
            return await alone.exchange(url, payload, seconds, _HEADERS)


class HttpLink:
    def __init__(self, address: str, timeout_seconds: float) -> None:
        self._endpoint = endpoint = read_endpoint(address, "--adapter", TOKEN_VARIABLE)
        self.label = str(endpoint.url).rstrip("/")
        self._timeout = timeout_seconds + _MARGIN_SECONDS
        is_exposed = endpoint.headers and endpoint.url.scheme == "http" and not endpoint.is_local
        self.notices: tuple[str, ...] = (
            (f"The token goes to {self.label} unencrypted. Use https.",) if is_exposed else ()
        )
        self._transport = _Unpooled(endpoint)

    def call(self, call: Call, arguments: dict[str, object]) -> Future[Outcome]:
        endpoint, outcome = self._endpoint, Future[Outcome]()
        path = f"{endpoint.url.path.rstrip('/')}/{call}"
        url = endpoint.url.with_path(path).with_query(endpoint.query)
        payload, seconds = (
            (None, CONNECT_SECONDS + LOOK_UP_SECONDS)
            if call == "describe"
            else (json.dumps(arguments).encode(), self._timeout)
        )

        async def exchange() -> Response:
            response = await self._transport.exchange_alone(url, payload, seconds)
            try:
                outcome.set_result(self._read(call, response))
            except OffbookError as error:
                outcome.set_exception(error)
            except RecursionError:
                outcome.set_result(Outcome(problem="the answer is nested too deeply"))
            return response

        self._transport.start(exchange())
        return outcome

    def close(self) -> None:
        self._transport.close()

    def _read(self, call: Call, response: Response) -> Outcome:
        if response.fault == "unreachable":
            raise ModelError(self._transport.unreachable(response.message))
        if response.fault:
            return Outcome(problem=response.message)
        status, data = response.status, response.data
        said = f": {response.message.rstrip('.')}" if response.message else ""
        if advice := self._advice_if_fatal(call, status):
            raise ModelError(f"{self.label}/{call} answered HTTP {status}{said}. {advice}")
        if status >= 300 or (isinstance(data, dict) and data.get("error")):
            return Outcome(problem=f"HTTP {status}{said}")
        if call == "describe":
            self._require_protocol(data)
        if not isinstance(data, dict):
            is_empty = call in ("resume", "close") and not response.message
            return Outcome(problem="" if is_empty else f"the answer is not a JSON object{said}")
        fields = {name: self._hidden(value) for name, value in data.items()}
        return Outcome(
            fields.get(_VALUE_AT[call]) if call in _VALUE_AT else fields,
            stamp=(fields["version"],) if "version" in fields else None,
        )

    def _advice_if_fatal(self, call: Call, status: int) -> str | None:
        if 300 <= status < 400:
            return "Offbook does not follow that redirect. If you trust it, give it as --adapter."
        if status == 401 or (status == 403 and call == "describe"):
            return self._endpoint.key_advice
        if status in (405, 501) or (status == 404 and call in ("describe", "start")):
            return "Check that this is an adapter's address. A model's server goes in --base-url."
        return None

    def _require_protocol(self, data: object) -> None:
        spoken = data.get("protocol") if isinstance(data, dict) else None
        if type(spoken) is not int:
            raise ConfigError(
                f'{self.label}/describe did not answer with JSON that has "protocol": {PROTOCOL}. '
                "Check that this is an adapter's address."
            )
        if spoken != PROTOCOL:
            raise ConfigError(
                f"{self.label} speaks version {spoken} of the adapter protocol, and this Offbook "
                f"speaks {PROTOCOL}. Upgrade the older of the two."
            )

    def _hidden(self, value: object) -> object:
        match value:
            case str():
                return self._endpoint.hide_in_reply(value)
            case list():
                return [self._hidden(each) for each in value]
            case dict():
                return {name: self._hidden(each) for name, each in value.items()}
        return value
