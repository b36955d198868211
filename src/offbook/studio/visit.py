"""One request, as a page's function sees it, and the answers that it can give."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from aiohttp import web

from offbook import files
from offbook.cartridge.reading import read_character
from offbook.character.card import Card
from offbook.character.document import safe_text
from offbook.errors import InputError
from offbook.studio.rendering import link, render
from offbook.studio.showing.tools import tools
from offbook.studio.state import Studio
from offbook.studio.tasks import Task


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Visit:
    studio: Studio
    route: str
    fields: Mapping[str, list[str]]
    """The query's and the form's."""
    uploads: tuple[Upload, ...] = ()

    def texts(self, name: str) -> list[str]:
        """A browser sends every line break as CRLF."""
        return [safe_text(text).replace("\r\n", "\n") for text in self.fields.get(name, ())]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def number(self, name: str) -> int | None:
        try:
            return int(typed) if (typed := self.text(name).strip()) else None
        except ValueError:
            raise InputError(f"Give a whole number for {name}.") from None

    def path(self, name: str = "card") -> Path:
        """Of something in the folder. Hidden files are no part of it."""
        path = Path(self.text(name))
        if not self.text(name) or path.anchor or any(part[0] == "." for part in path.parts):
            raise InputError("That is not one of this folder's cards. Choose one under Cards.")
        files.require_within_reach(path)
        return path

    @cached_property
    def card(self) -> Card:
        """As it is on the disk now."""
        return read_character(self.path())

    def link(self, route: str, **query: object) -> str:
        """To another page of the same card."""
        return link(route, **{"card": self.text("card") or None} | query)

    def html(self, template: str, **values: object) -> str:
        return render(template, visit=self, tools=tools(), **values)

    def page(self, template: str, **values: object) -> web.Response:
        return web.Response(text=self.html(template, **values), content_type="text/html")

    def go(self, address: str, said: str = "") -> web.Response:
        """Answers a form: the browser goes there, and then shows what is `said`."""
        return web.json_response({"go": address, "said": said})

    def update(self, parts: Mapping[str, str], said: str = "") -> web.Response:
        """Answers a form or a poll: the element with each id gets that HTML inside it."""
        return web.json_response({"parts": parts, "said": said})

    def start(self, title: str, work: Callable[[Task], str], *, back: str) -> web.Response:
        """Answers a form by starting long work on the model, and going to watch it."""
        self.studio.tasks.require_idle()
        self.studio.chats.close()  # Two copies of an embedded model may not fit.
        self.studio.tasks.start(Task(title=title, card=self.path(), started_from=back), work)
        return self.go(self.link("/task"))


Stream = Generator[Mapping[str, object], None, None]
"""JSON objects, each sent as it is made. It is closed when the browser goes away."""


class Route(NamedTuple):
    """`answer` runs in a thread of its own. A GET changes nothing, and runs no model."""

    method: Literal["GET", "POST"]
    path: str
    answer: Callable[[Visit], web.Response | Stream]
