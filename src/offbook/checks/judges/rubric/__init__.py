"""A chat model as the judge of a rubric."""

from offbook.checks.judges.rubric.judge import RubricJudge

__all__ = ["RubricJudge"]
