"""JSON over HTTP for plain code. The event loop has its own thread, so it works in a notebook."""

import asyncio
import json
import math
import os
import re
import threading
import time
import urllib.request
import weakref
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

import aiohttp
from yarl import URL

from offbook import limits
from offbook.errors import ModelError
from offbook.models.endpoint import HIDDEN, Endpoint
from offbook.models.events import Assembly, EventReader, read_json
from offbook.version import __version__

CONNECT_SECONDS = 5
LOOK_UP_SECONDS = 5
MESSAGE_CHARS = 300
REDIRECTS = 3

Fault = Literal["unreachable", "dropped", "timeout", "oversized"]


@dataclass(frozen=True, slots=True)
class Response:
    status: int = 0
    """0 if `fault` says why there is none."""
    data: object = None
    """The body as JSON; None if it is not JSON."""
    message: str = ""
    """What went wrong, if anything did: one short line with no secret in it."""
    retry_after: float | None = None
    fault: Fault | None = None
    seconds: float | None = field(default=None, compare=False)


_DROPPED = Response(fault="dropped", message="the connection broke before a whole answer")
_ENDLESS = Response(
    fault="oversized", message=f"the reply is longer than {limits.STREAM_CHARS:,} characters"
)


def dig(data: object, *path: str | int) -> object:
    """The value at `path` in JSON of any shape, or None."""
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def text_at(data: object, *path: str | int) -> str:
    value = dig(data, *path)
    # JSON can spell half of a surrogate pair, which nothing can store or print.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else ""


def count_at(data: object, *path: str | int) -> int | None:
    value = dig(data, *path)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(value) if 0 <= value < 2**50 else None


def number_at(data: object, *path: str | int) -> float | None:
    """Never negative. Prices are often written as text."""
    value = dig(data, *path)
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return number if 0 <= number < math.inf else None


def list_at(data: object, *path: str | int) -> list[object]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def fields_at(data: object, *path: str | int) -> dict[str, object]:
    """Those that are not null."""
    value = dig(data, *path)
    return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else {}


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._proxy = _proxy_for(endpoint)
        self._last_encoded: tuple[object, str] = None, "null"
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, name="offbook-http", daemon=True)
        thread.start()
        self._session = asyncio.run_coroutine_threadsafe(_open(endpoint), self._loop).result()
        self.close = weakref.finalize(self, _shut_down, self._session, self._loop, thread)

    def send(
        self, path: str, body: object, seconds: float, assembly: Assembly | None = None
    ) -> Future[Response]:
        """POST `body`, or GET if it is None. Cancelling the future drops the connection.

        An answer that is streamed grows in `assembly`, and the response holds the whole of it.
        """
        url = self.endpoint.url.with_path(path).with_query(self.endpoint.query)
        payload = None if body is None else self._encode(body).encode()
        return self.start(self.exchange(url, payload, seconds, assembly=assembly))

    def _encode(self, body: object) -> str:
        """Requests in a row mostly share one list of messages, and it is nearly all of a body."""
        if not (isinstance(body, dict) and "messages" in body and len(body) > 1):
            return json.dumps(body)
        rest = dict(body)
        messages, (last, encoded) = rest.pop("messages"), self._last_encoded
        if messages is not last:
            encoded = json.dumps(messages)
            self._last_encoded = messages, encoded
        return f'{json.dumps(rest)[:-1]}, "messages": {encoded}}}'

    def start(self, work: Coroutine[Any, Any, Response]) -> Future[Response]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def look_up(self, path: str, body: object = None) -> Response:
        """Ask a route that may not exist. Only a server that cannot be reached is an error."""
        response = self.send(path, body, CONNECT_SECONDS + LOOK_UP_SECONDS).result()
        if response.fault == "unreachable":
            raise ModelError(self.unreachable(response.message))
        return response

    def unreachable(self, cause: str) -> str:
        return (
            f"Cannot reach {self.endpoint.url} ({cause}). "
            "Check that the server is running, and that this is its address."
        )

    def tidy(self, text: str) -> str:
        """A server's words as one short line that is safe to show."""
        text = self.endpoint.hide_in_message(text)[: MESSAGE_CHARS * 4]
        # Some servers echo a key's two ends, with stars between.
        text = re.sub(r"(?<![\w-])[\w-]+\*{3,}[\w-]*", HIDDEN, text)
        line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return line if len(line) <= MESSAGE_CHARS else line[:MESSAGE_CHARS] + "…"

    async def exchange(
        self,
        url: URL,
        payload: bytes | None,
        seconds: float,
        headers: Mapping[str, str] | None = None,
        assembly: Assembly | None = None,
    ) -> Response:
        kind = {} if payload is None else {"Content-Type": "application/json"}
        began = time.monotonic()
        try:
            async with asyncio.timeout(seconds):
                answer = await self._follow(url, payload, {**kind, **(headers or {})}, assembly)
            return replace(answer, seconds=time.monotonic() - began)
        except aiohttp.ClientConnectorError as error:
            why = self.tidy(_why_not_connected(error))
            return Response(fault="unreachable", message=f"by proxy: {why}" if self._proxy else why)
        except aiohttp.ConnectionTimeoutError:
            return Response(fault="unreachable", message=f"no connection in {CONNECT_SECONDS} s")
        except TimeoutError:
            return Response(fault="timeout", message=f"no answer in {seconds:g} s")
        except aiohttp.ClientHttpProxyError as error:
            return Response(fault="unreachable", message=f"the proxy answered HTTP {error.status}")
        except aiohttp.ClientResponseError:
            return Response(fault="dropped", message="the answer is not valid HTTP")
        except (aiohttp.ClientError, OSError):
            # The library's own message would quote the URL, query and all.
            return _DROPPED

    async def _follow(
        self, url: URL, payload: bytes | None, headers: dict[str, str], assembly: Assembly | None
    ) -> Response:
        for _ in range(REDIRECTS):
            async with self._session.request(
                "GET" if payload is None else "POST",
                url,
                data=payload,
                headers=headers,
                proxy=self._proxy,
                allow_redirects=False,
            ) as answer:
                if assembly and answer.status == 200:
                    return await self._read_events(answer, assembly)
                if not 300 <= answer.status < 400:
                    return await self._read(answer)
                target = _redirect_target(url, answer.headers.get("Location", ""))
            if answer.status not in (307, 308) or target.origin() != url.origin():
                break
            url = target
        shown = target.origin().with_path(target.path)
        return Response(answer.status, message=self.tidy(f"redirected to {shown}"))

    async def _read(self, answer: aiohttp.ClientResponse) -> Response:
        body = bytearray()
        async for chunk in answer.content.iter_any():
            body += chunk
            if len(body) > limits.RESPONSE_BYTES:
                return _oversized(limits.RESPONSE_BYTES)
        return self._whole(answer, body)

    async def _read_events(self, answer: aiohttp.ClientResponse, assembly: Assembly) -> Response:
        events = EventReader(assembly)
        try:
            async for chunk in answer.content.iter_any():
                events.feed(chunk)
                if events.is_done:
                    break
                if answer.content.total_bytes > limits.STREAM_BYTES:
                    return _oversized(limits.STREAM_BYTES)
                if len(assembly.content or "") + len(assembly.reasoning) > limits.STREAM_CHARS:
                    return _ENDLESS
        except aiohttp.ClientError:
            if not assembly.ended:
                raise
        events.feed(b"\n")
        if not events.is_stream:
            return self._whole(answer, events.others)
        if events.error:
            return Response(200, events.error, self.tidy(_complaint(events.error)))
        if assembly.ended and not events.is_garbled:
            whole = assembly.answer()
            return Response(200, whole, self.tidy(_complaint(whole)))
        # Gemini ends a stream with an error that is no event.
        other = self._whole(answer, events.others)
        return other if dig(other.data, "error") else _DROPPED

    def _whole(self, answer: aiohttp.ClientResponse, body: bytearray) -> Response:
        text = body.decode("utf-8-sig", "replace")
        data = read_json(text)
        message = _complaint(data) or (text if answer.status != 200 or data is None else "")
        return Response(answer.status, data, self.tidy(message), _retry_after(answer.headers))


def _oversized(limit: int) -> Response:
    return Response(
        fault="oversized", message=f"the answer is larger than {limit // limits.MIB} MiB"
    )


async def _open(endpoint: Endpoint) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"User-Agent": f"offbook/{__version__}", **endpoint.headers},
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
    )


def _shut_down(
    session: aiohttp.ClientSession, loop: asyncio.AbstractEventLoop, thread: threading.Thread
) -> None:
    async def finish() -> None:
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await session.close()
        loop.stop()

    asyncio.run_coroutine_threadsafe(finish(), loop)
    # The garbage collector may call this on the loop's own thread.
    if threading.current_thread() is not thread:
        thread.join()
        loop.close()


def _proxy_for(endpoint: Endpoint) -> str | None:
    if endpoint.is_local or urllib.request.proxy_bypass(endpoint.url.host or ""):
        return None
    proxy = urllib.request.getproxies().get(endpoint.url.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _why_not_connected(error: aiohttp.ClientConnectorError) -> str:
    if isinstance(error, aiohttp.ClientSSLError):
        return f"no secure connection: {error.os_error}"
    if error.errno and error.errno > 0:
        return os.strerror(error.errno).lower()
    return error.strerror or "no connection"


def _redirect_target(url: URL, location: str) -> URL:
    try:
        target = url.join(URL(location))
    except ValueError:
        return url
    return target.with_user(None) if target.host else url


def _complaint(data: object) -> str:
    """Where the various servers put an error's text."""
    return (
        text_at(data, "error", "message")
        or text_at(data, "error")
        or text_at(data, 0, "error", "message")
        or text_at(data, "choices", 0, "error", "message")
        or text_at(data, "message")
        or text_at(data, "detail")
        or text_at(data, "detail", "msg")
    )


def _retry_after(headers: Mapping[str, str]) -> float | None:
    in_milliseconds = "retry-after-ms" in headers
    value = headers.get("retry-after-ms" if in_milliseconds else "retry-after")
    if value is None:
        return None
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return None
    if not math.isfinite(seconds):
        return None
    return max(seconds / 1000 if in_milliseconds else seconds, 0)
