"""`offbook bench`."""

from offbook.cli.bench import compare, demo, judge, plan, review, run, stored, votes
from offbook.cli.groups import InOrder

bench = InOrder(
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
