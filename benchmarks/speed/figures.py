"""A measured figure beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: float | None
    """None if it could not be measured, which is never a target met."""
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self):
        if self.value is None:
            return True
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self):
        if self.value is None:
            return f"{self.name}: NOT MEASURED"
        line = f"{self.name}: {self._amount(self.value)}"
        if self.at_least is not None:
            line += f" (target: at least {self._amount(self.at_least)})"
        if self.at_most is not None:
            line += f" (target: at most {self._amount(self.at_most)})"
        return f"{line} MISSED" if self.missed else line

    def _amount(self, value):
        return (f"{value:,.0f}" if value >= 1000 else f"{value:.3g}") + self.unit
