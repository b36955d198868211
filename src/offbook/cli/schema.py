"""`offbook schema`."""

import json

import click


@click.command(short_help="Print the JSON Schema of Offbook's own card.")
@click.option("--json", is_flag=True, expose_value=False, help="Has no effect: a schema is JSON.")
def schema() -> None:
    """Print the JSON Schema (2020-12) of Offbook's own card."""
    from offbook.character.schema import card_schema

    click.echo(json.dumps(card_schema(), indent=2))
