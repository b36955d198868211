"""Whether cards are valid."""

from collections.abc import Sequence

from offbook.suite.validating import Validity


def validity_json(results: Sequence[Validity]) -> dict[str, object]:
    return {
        "valid": not any(result.problems for result in results),
        "cards": [
            {
                "file": str(result.path),
                "valid": not result.problems,
                "problems": result.problems,
                "warnings": result.warnings,
            }
            for result in results
        ],
    }


def validity_text(results: Sequence[Validity]) -> str:
    lines = []
    for result in results:
        lines.append(f"{result.path}: {'invalid' if result.problems else 'valid'}")
        lines += [f"  error: {problem}" for problem in result.problems]
        lines += [f"  warning: {warning}" for warning in result.warnings]
    return "\n".join(lines)
