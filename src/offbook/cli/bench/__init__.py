"""`offbook bench`."""

import click

from offbook.cli.bench import compare, demo, judge, plan, review, run, stored, votes


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


bench = _InOrder(
    "bench",
    short_help="Choose a model: run a fixed corpus of characters, and compare runs.",
    help="Which model plays characters best? Start with `offbook bench demo`.",
    commands=[
        demo.demo,
        plan.validate,
        plan.plan,
        run.run,
        stored.report,
        compare.compare,
        judge.judge,
        review.review,
        votes.votes,
        stored.regrade,
        stored.export,
        stored.list_runs,
    ],
)
