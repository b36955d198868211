"""`offbook schema`."""

import json

import click


@click.command(short_help="Print the JSON Schema of a card, a cartridge or the provider manifest.")
@click.argument("of", type=click.Choice(["card", "cartridge", "manifest"]), default="card")
@click.option("--json", is_flag=True, expose_value=False, help="Has no effect: a schema is JSON.")
def schema(of: str) -> None:
    """Print the JSON Schema (2020-12) of Offbook's own card, of a cartridge's manifest.json, or
    of the provider manifest.
    """
    from offbook.approvals.manifest import manifest_schema
    from offbook.cartridge.manifest import cartridge_schema
    from offbook.character.schema import card_schema

    schemas = {"card": card_schema, "cartridge": cartridge_schema, "manifest": manifest_schema}
    click.echo(json.dumps(schemas[of](), indent=2))
