"""What every HTML report shares: one file, in which text stays text and nothing is fetched."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from offbook import phrases
from offbook.report import boundaries, judges, marks, passages
from offbook.report.plain import printable


def page_environment(package: str, more_style: str = "", own_script: str = "") -> Environment:
    """For the templates in `package`, which get `style`, `script` and the `policy` for both."""
    style, script = (
        asset("offbook.report", "report.css") + more_style,
        own_script or asset("offbook.report", "report.js"),
    )
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        about_cartridge=passages.about_cartridge,
        cell_name=boundaries.cell_name,
        counted=phrases.counted,
        floor_percent=phrases.floor_percent,
        judge_in_brief=judges.brief,
        pieces=marks.pieces,
        shortened=phrases.shortened,
        titles=passages.titles,
    )
    environment.globals.update(
        style=Markup(style),
        script=Markup(script),
        policy=Markup(
            f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        ),
    )
    return environment


def asset(package: str, name: str) -> str:
    return (files(package) / "templates" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _as_text(value: object) -> object:
    """Bidi overrides could reorder the page, and a lone surrogate could not be saved."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
