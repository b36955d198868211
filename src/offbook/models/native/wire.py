"""An SDK's requests, carried by Offbook's own transport.

The SDK writes the request and reads a good answer. Time-outs, size limits, redirects, proxies and
the hiding of keys are then the same as for every other server, and so is what a failure means.
A streamed answer reaches the SDK whole, once the transport has put it together.
"""

import json
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextvars import ContextVar

import httpx2
from pydantic import BaseModel

from offbook.models.events import Assembly
from offbook.models.failures import status_of
from offbook.models.transport import Response, Transport

_HEADERS = ("authorization", "x-api-key", "x-goog-api-key", "anthropic-version", "user-agent")
"""The SDKs would also describe the user's machine."""

Method = Callable[[], Awaitable[BaseModel]]

_seconds: ContextVar[float] = ContextVar("seconds")
_assembly: ContextVar[Assembly | None] = ContextVar("assembly")


class _NoAnswerError(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


class Wire(httpx2.AsyncBaseTransport):
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.client = httpx2.AsyncClient(transport=self, trust_env=False)
        """For the SDK to use."""

    def call(
        self, method: Method, seconds: float, assembly: Assembly | None = None
    ) -> Future[Response]:
        """`data` is the SDK's answer, as plain values under the SDK's own names."""
        return self._transport.start(self._call(method, seconds, assembly))

    async def _call(self, method: Method, seconds: float, assembly: Assembly | None) -> Response:
        _seconds.set(seconds)
        _assembly.set(assembly)
        try:
            return Response(200, (await method()).model_dump(exclude_none=True, warnings=False))
        except Exception as error:  # An SDK may raise anything over an answer of the wrong shape.
            # Anthropic's wraps whatever its transport raises.
            cause = error if isinstance(error, _NoAnswerError) else error.__cause__
            if isinstance(cause, _NoAnswerError):
                return cause.response
            return Response(200, message=f"the SDK failed with {type(error).__name__}")

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        endpoint = self._transport.endpoint
        url = endpoint.url.with_path(request.url.path).with_query(endpoint.query)
        if assembly := _assembly.get():
            url = assembly.route(url)
        own = {name.lower() for name in endpoint.headers}
        headers = {
            name: request.headers[name]
            for name in _HEADERS
            if name in request.headers and name not in own
        }
        payload = await request.aread() if request.method == "POST" else None
        response = await self._transport.exchange(url, payload, _seconds.get(), headers, assembly)
        if status_of(response) != 200 or not isinstance(response.data, dict):
            raise _NoAnswerError(response)
        return httpx2.Response(
            200, headers={"content-type": "application/json"}, content=json.dumps(response.data)
        )
