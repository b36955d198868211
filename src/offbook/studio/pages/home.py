"""The folder's cards, and adding one."""

from pathlib import Path

from aiohttp import web

from offbook.example import place_example
from offbook.phrases import counted
from offbook.studio.readiness import last_found, readiness_of
from offbook.studio.shelf import add_blank, add_uploads, read_shelf
from offbook.studio.visit import Route, Visit


def show(visit: Visit) -> web.Response:
    return visit.page("home.html", shelf=read_shelf(), folder=Path.cwd().name)


def standing(visit: Visit) -> web.Response:
    """Asked for as each card comes into view, since hundreds at once would take a minute."""
    studio, card = visit.studio, visit.card
    ready, found = readiness_of(studio, card), last_found(studio, card)
    html = visit.html("home-standing.html", ready=ready, found=found)
    return visit.update({f"standing-{visit.number('place')}": html})


def upload(visit: Visit) -> web.Response:
    added = add_uploads(visit.uploads)
    if len(added) > 1:
        return visit.go("/", f"Added {counted(len(added), 'card')}.")
    return visit.go(visit.link("/card", card=added[0].name), f"Added to the folder as {added[0]}.")


def example(visit: Visit) -> web.Response:
    return visit.go(visit.link("/card", card=place_example(Path()).name))


def blank(visit: Visit) -> web.Response:
    path = add_blank(visit.text("name"))
    return visit.go(visit.link("/edit", card=path.name, field="personaPrompt"), f"Made {path}.")


ROUTES = (
    Route("GET", "/", show),
    Route("GET", "/cards/standing", standing),
    Route("POST", "/cards/upload", upload),
    Route("POST", "/cards/example", example),
    Route("POST", "/cards/blank", blank),
)
