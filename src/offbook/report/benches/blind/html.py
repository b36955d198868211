"""A blind review as one HTML file, which asks nothing of the network."""

from offbook import limits
from offbook.bench.voting.blinding import Blind
from offbook.bench.voting.formats import VERSION, VOTES_FORMAT
from offbook.report.benches.heading import SCRIPTED
from offbook.report.page import asset, page_environment

_PACKAGE = "offbook.report.benches.blind"


def blind_html(blind: Blind) -> str:
    style, script = asset(_PACKAGE, "blind.css"), asset(_PACKAGE, "blind.js")
    template = page_environment(_PACKAGE, style, script).get_template("blind.html")
    return template.render(
        blind=blind, limits=limits, format=VOTES_FORMAT, version=VERSION, scripted_label=SCRIPTED
    )
