"""A run's prompts, with each distinct message kept once: trials share nearly all of theirs."""

from offbook.models.seam import Message
from offbook.run.results import Measurement


class Prompts:
    """Numbers messages, prompts and summaries from 1, in the order in which they first appear."""

    def __init__(self, measurement: Measurement) -> None:
        self.messages: dict[Message, int] = {}
        self._prompts: dict[tuple[Message, ...], int] = {}
        self.summaries: dict[str, int] = {}
        controls = [each for c in measurement.curves for each in (c.control, c.removal) if each]
        # Deepest first: a shallower history is then one unbroken range of a deeper one.
        cells = sorted(measurement.cells, key=lambda cell: -cell.depth)
        for trials in [*(cell.trials for cell in cells), *(each.trials for each in controls)]:
            for trial in trials:
                if trial.kept:
                    self._prompts.setdefault(trial.messages, len(self._prompts) + 1)
                if trial.summary:
                    self.summaries.setdefault(trial.summary, len(self.summaries) + 1)
        for prompt in self._prompts:
            for message in prompt:
                self.messages.setdefault(message, len(self.messages) + 1)

    def number(self, prompt: tuple[Message, ...]) -> int:
        return self._prompts[prompt]

    def ranges(self) -> list[list[tuple[int, int]]]:
        """For each prompt, the first and last number of each unbroken range of its messages."""
        return [self._ranges(prompt) for prompt in self._prompts]

    def _ranges(self, prompt: tuple[Message, ...]) -> list[tuple[int, int]]:
        ranges: list[tuple[int, int]] = []
        for number in (self.messages[message] for message in prompt):
            first = ranges.pop()[0] if ranges and ranges[-1][1] == number - 1 else number
            ranges.append((first, number))
        return ranges
