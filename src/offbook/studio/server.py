"""The studio's server: whom it answers, and the way from a request to a page's function."""

import asyncio
import json
import socket
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from offbook import files, limits
from offbook.cache import cache_folder
from offbook.config.options import Options
from offbook.errors import InputError
from offbook.models.streaming import stopped_by
from offbook.report.page import asset
from offbook.serve.access import require_own_pages
from offbook.serve.hosting import hosting
from offbook.serve.refusal import RefusalError
from offbook.studio.faults import explained
from offbook.studio.pages import ROUTES
from offbook.studio.state import Studio
from offbook.studio.visit import Route, Stream, Upload, Visit

OWN_SCRIPT = "X-Offbook-Studio"
"""A header that no other site's form or script can send without leave, which is never given."""

_PACKAGE = Path(__file__).parents[1]
_NAMED_FILES = ("store", "config")
_REPORTS_STYLES = {"report.css": "offbook.report", "gate.css": "offbook.report.gates"}
_GRACE_SECONDS = 5
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def serving(folder: Path, bound: socket.socket, options: Options) -> Iterator[URL]:
    """Meanwhile `folder` is the working one, and no file is in reach but its own."""
    if not folder.is_dir():
        raise InputError(f"{folder}: this is not a folder. Give the one that holds your cards.")
    named = {k: Path(str(path)).resolve() for k in _NAMED_FILES if (path := options.get(k))}
    given: Options = options | named  # type: ignore[assignment]
    studio = Studio(given=given, options=given)

    def drain() -> None:
        studio.tasks.close(_GRACE_SECONDS)
        studio.rooms.close()
        with suppress(InputError):
            studio.chats.close()

    with (
        files.confined_to(folder, _PACKAGE, cache_folder(), *named.values()),
        chdir(folder),
    ):
        studio.choose({})
        with hosting(_application(studio), bound, partial(asyncio.to_thread, drain)) as url:
            yield url


def _application(studio: Studio) -> web.Application:
    app = web.Application(middlewares=[_guard], client_max_size=limits.CARD_FILE_BYTES + limits.MIB)
    for route in ROUTES:
        app.router.add_route(route.method, route.path, partial(_handle, studio, route))
    app.router.add_static("/static", _PACKAGE / "studio" / "static")
    for name, package in _REPORTS_STYLES.items():
        app.router.add_get(f"/{name}", partial(_style, asset(package, name)))
    app.router.add_get("/{anything:.*}", partial(_handle, studio, Route("GET", "", _no_such_page)))
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    fix = "Open the address that `offbook studio` printed."
    try:
        require_own_pages(request.headers, fix)
    except RefusalError as refusal:
        return web.Response(status=403, text=str(refusal))
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if (from_elsewhere and request.path != "/") or (
        request.method not in ("GET", "HEAD") and OWN_SCRIPT not in request.headers
    ):
        return web.Response(status=403, text=f"The request came from another page. {fix}")
    return await handler(request)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _style(text: str, _: web.Request) -> web.Response:
    return web.Response(text=text, content_type="text/css")


async def _handle(studio: Studio, route: Route, request: web.Request) -> web.StreamResponse:
    visit = Visit(studio=studio, route=route.path, fields={})
    try:
        visit = await _visit_of(studio, route, request)
        answer = await asyncio.to_thread(route.answer, visit)
    except Exception as error:  # Whatever it is, the page says so, and keeps what was typed.
        status = (400 if route.path else 404) if isinstance(error, InputError) else 500
        if OWN_SCRIPT in request.headers:
            return web.json_response({"problem": explained(error)}, status=status)
        answer = visit.page("problem.html", problem=explained(error))
        answer.set_status(status)
    return answer if isinstance(answer, web.Response) else await _stream(request, answer)


async def _visit_of(studio: Studio, route: Route, request: web.Request) -> Visit:
    try:
        form = await request.post()
    except web.HTTPRequestEntityTooLarge:
        limit = limits.CARD_FILE_BYTES // limits.MIB
        raise InputError(f"That is over the limit of {limit} MiB. Make it smaller.") from None
    except ValueError:
        raise InputError("The form could not be read. Load the page again.") from None
    fields, uploads = defaultdict(list), []
    for name, value in (*form.items(), *request.query.items()):
        if isinstance(value, web.FileField):
            with value.file:
                uploads.append(Upload(value.filename, value.file.read()))
        elif isinstance(value, str):
            fields[name].append(value)
    return Visit(studio=studio, route=route.path, fields=dict(fields), uploads=tuple(uploads))


async def _stream(request: web.Request, stream: Stream) -> web.StreamResponse:
    """One thread reads it all, since a model's stream belongs to the thread that began it."""
    loop, lines, gone = asyncio.get_running_loop(), asyncio.Queue[bytes](), threading.Event()

    def send(fields: object) -> None:
        loop.call_soon_threadsafe(lines.put_nowait, f"{json.dumps(fields)}\n".encode())

    def pump() -> None:
        try:
            with stopped_by(gone), closing(stream):
                for fields in stream:
                    if gone.is_set():
                        return
                    send(fields)
        except Exception as error:  # The status has been sent, so this is the only way to say.
            send({"problem": explained(error)})

    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    await response.prepare(request)
    loop.run_in_executor(None, pump).add_done_callback(lambda _: lines.put_nowait(b""))
    try:
        while line := await lines.get():
            await response.write(line)
    finally:
        gone.set()
    return response


def _no_such_page(_: Visit) -> web.Response:
    raise InputError("There is no such page. Choose a card under Cards.")
