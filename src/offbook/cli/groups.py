"""A group whose help lists its commands in the order given."""

import click


class InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
