"""What every HTML report shares: one file, in which text stays text and nothing is fetched."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from offbook import phrases
from offbook.report import boundaries, judges, marks, passages
from offbook.report.markdown import typed
from offbook.report.plain import printable
from offbook.report.rates import fraction

_REPORT = "offbook.report"


def page_environment(package: str, *, css: str = "", js: str = "") -> Environment:
    """For the templates in `package`, which can use those under `report/` and `gate/`.

    They get `style`, `script` and the `policy` for both. `css` and `js` name files of the
    package's: the first adds to the report's, and the second takes its place.
    """
    style = asset(_REPORT, "report.css") + (asset(package, css) if css else "")
    script = asset(package, js) if js else asset(_REPORT, "report.js")
    shared = {"report": PackageLoader(_REPORT), "gate": PackageLoader(f"{_REPORT}.gates")}
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PrefixLoader(shared)]),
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
        duration=phrases.duration,
        excerpt=marks.excerpt,
        failures_first=marks.failures_first,
        fault=marks.fault,
        floor_percent=phrases.floor_percent,
        fraction=fraction,
        judge_in_brief=judges.brief,
        listed=phrases.listed,
        percent=phrases.percent,
        pieces=marks.pieces,
        shortened=phrases.shortened,
        titles=passages.titles,
        tokens=phrases.tokens,
        typed=typed,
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
