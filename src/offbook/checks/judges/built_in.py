"""The judges that need no set-up."""

from offbook.checks.judges.seam import Judge, JudgeKind


def built_in_judges() -> dict[JudgeKind, Judge]:
    return {}
