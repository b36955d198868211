"""A blind review as one HTML file, which asks nothing of the network."""

from offbook import limits
from offbook.bench.voting.blinding import Blind
from offbook.bench.voting.formats import VERSION, VOTES_FORMAT
from offbook.report.benches.heading import SCRIPTED
from offbook.report.page import page_environment


def blind_html(blind: Blind) -> str:
    environment = page_environment("offbook.report.benches.blind", css="blind.css", js="blind.js")
    return environment.get_template("blind.html").render(
        blind=blind, limits=limits, format=VOTES_FORMAT, version=VERSION, scripted_label=SCRIPTED
    )
