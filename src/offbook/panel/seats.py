"""The models behind the cost tiers."""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from offbook.evidence.keeping import Keep
from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Model
from offbook.models.spending import Purse
from offbook.panel.model_names import family_of, is_small, size_in
from offbook.panel.persona import TIERS, Tier
from offbook.panel.results import SeatRecord
from offbook.run.asking import Asker

ASSUMED_CONTEXT_TOKENS = 8_192

_TINY_PARAMETERS = 2e9  # docs/panel.md measures up to 1.7B.


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """What every panel command that asks a model is given."""

    packs: Mapping[Tier, ModelPack]
    home: Path
    store: Path
    seed: int = 0
    keep: Keep = "all"
    retry_errors: bool = False
    max_cost: float | None = None
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    tier: Tier
    pack: ModelPack
    model: Model
    asker: Asker
    stand_in: bool
    """Whether it is mapped to `frontier`, and is no frontier model."""

    @property
    def local(self) -> bool:
        return self.tier != "frontier" or self.stand_in

    @property
    def is_shown_a_sketch(self) -> bool:
        """Of its answer. Tiny models copy one in place of answering, so they go without it
        wherever the schema is sure to hold."""
        info = self.model.info
        enforces = (
            self.pack.backend in ("hf", "ollama") or info.details.get("server") == "llama.cpp"
        )
        size = size_in(f"{self.pack.model_name} {info.name}") or 0
        return not (enforces and info.capabilities.json_schema) or size >= _TINY_PARAMETERS

    @property
    def family(self) -> str:
        return family_of(self.pack.model_name)

    @property
    def context_tokens(self) -> int:
        return self.model.info.context_tokens or ASSUMED_CONTEXT_TOKENS

    @property
    def reply_tokens(self) -> int:
        return min(self.model.info.sampler.max_tokens, self.context_tokens // 4)

    @property
    def prompt_tokens(self) -> int:
        """The most to send, with a margin for the chat template and for estimated counts."""
        share = 0.95 if self.model.info.exact_tokens else 0.85
        return int(share * (self.context_tokens - self.reply_tokens))

    @property
    def record(self) -> SeatRecord:
        return SeatRecord(
            tier=self.tier,
            model=self.pack.model,
            family=self.family,
            stand_in=self.stand_in,
            constrained=self.model.info.capabilities.json_schema,
        )


class Seats:
    """Packs that are equal share one model."""

    def __init__(self, setup: Setup, store: Store | None, opened: ExitStack) -> None:
        self.setup, self.store = setup, store
        self.purse = Purse(setup.max_cost)
        self._opened = opened
        self._models: dict[ModelPack, tuple[Model, Asker]] = {}
        self.by_tier = {tier: self._seat(tier) for tier in TIERS if tier in setup.packs}

    def open(self, pack: ModelPack) -> tuple[Model, Asker]:
        if pack not in self._models:
            model = self._opened.enter_context(closing(open_model(pack, self.purse)))
            # Every prompt holds a whole conversation, so none can be kept unless all are.
            kept = self.store if self.setup.keep == "all" else None
            self._models[pack] = model, Asker(model, kept, retry_errors=self.setup.retry_errors)
        return self._models[pack]

    def at_least(self, floor: Tier) -> Seat | None:
        """The cheapest that is mapped. Nothing ever runs below its floor."""
        allowed = TIERS[TIERS.index(floor) :]
        return next((seat for tier, seat in self.by_tier.items() if tier in allowed), None)

    @property
    def generated(self) -> int:
        return sum(asker.generated for _, asker in self._models.values())

    @property
    def reused(self) -> int:
        return sum(asker.reused for _, asker in self._models.values())

    @property
    def notices(self) -> tuple[str, ...]:
        said = [notice for model, _ in self._models.values() for notice in model.info.notices]
        said += [
            f"{seat.pack.label} does not say how much it can read, so {ASSUMED_CONTEXT_TOKENS:,} "
            "tokens are assumed. Set context_tokens in its pack."
            for seat in self.by_tier.values()
            if seat.model.info.context_tokens is None
        ]
        said += [
            f"{seat.pack.label} is too small to trust as a reviewer. On planted faults, models of "
            "this size flagged every clean card, and found faulty lines no more often than chance."
            for seat in self.by_tier.values()
            if (size_in(seat.pack.model_name) or math.inf) < _TINY_PARAMETERS
        ]
        return tuple(dict.fromkeys((*self.setup.notices, *said)))

    def _seat(self, tier: Tier) -> Seat:
        pack = self.setup.packs[tier]
        model, asker = self.open(pack)
        lower = {each.model for name, each in self.setup.packs.items() if name != "frontier"}
        small = pack.model in lower or is_small(pack, model.info.name)
        return Seat(
            tier=tier, pack=pack, model=model, asker=asker, stand_in=tier == "frontier" and small
        )


@contextmanager
def seating(setup: Setup) -> Iterator[Seats]:
    with ExitStack() as opened:
        yield Seats(setup, opened.enter_context(Store(setup.store)), opened)
