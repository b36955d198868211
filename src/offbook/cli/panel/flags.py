"""Flags that the panel's commands share."""

import click

from offbook.cli import options

tiers = options.together(
    click.option("--floor-local", metavar="SPEC", help="The cheapest model, for breadth."),
    click.option("--heavy-local", metavar="SPEC", help="The best model that you run yourself."),
    click.option("--frontier", metavar="SPEC", help="The model that gives the final verdict."),
)
evidence = options.together(options.store, options.retry_errors, options.keep, options.max_cost)
search_hook = click.option(
    "--search-hook",
    metavar="FILE.py:NAME",
    help="A function that personas may look things up with.",
)
