"""For apps: load only cards that are approved, and send the prompts that were tested.

Everything in `__all__` keeps working in every later release.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from offbook.approvals.finding import cards_under
from offbook.approvals.manifest import ListedCard, read_manifest
from offbook.approvals.places import cartridge_holding
from offbook.approvals.record import Approval
from offbook.approvals.scope import approved_app
from offbook.approvals.verifying import UnverifiedError, Verifier
from offbook.cartridge.knowledge import Knowledge
from offbook.character.schema import Character
from offbook.conversation.recall import Recall
from offbook.conversation.scene import Scene, scene_seed
from offbook.conversation.state import Conversation, as_history
from offbook.conversation.summaries import SummaryRequest, summary_due
from offbook.errors import ConfigError, InputError
from offbook.models.seam import Message
from offbook.models.tokens import estimate_tokens
from offbook.prompt.setting import Prompt, Room

__all__ = ["ApprovedCard", "Quarantined", "Shelf", "Summary", "SummaryDue", "load_approved"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """What an app stores of a conversation besides its messages."""

    text: str
    covers: int
    """How many messages it was written from."""
    replaces: int | None = None
    """How many of those are no longer sent; None leaves that to the app profile."""

    def __post_init__(self) -> None:
        # An empty one would drop messages, and put nothing in their place.
        if not self.text.strip():
            raise InputError("The summary is empty. Keep the last one, or ask the model again.")
        if not 0 <= (self.replaces or 0) <= self.covers:
            raise InputError(
                f"The summary covers {self.covers} messages, so it cannot replace {self.replaces}. "
                "Give the numbers as they were stored."
            )


class SummaryDue:
    """Send `prompt` to the model, and give its reply to `answered`."""

    def __init__(self, request: SummaryRequest) -> None:
        self._request = request

    @property
    def prompt(self) -> Prompt:
        return self._request.prompt

    def answered(self, text: str) -> Summary:
        after = self._request.answered(text)
        return Summary(text=after.summary, covers=after.covered, replaces=after.start)


class ApprovedCard:
    """A character, with the settings that it was approved under. `load_approved` makes these."""

    def __init__(self, approval: Approval, knowledge: Knowledge | None = None) -> None:
        self._approval = approval
        self._recall: Recall | None = None
        if knowledge:
            from offbook.cartridge.recall import recall_of

            self._recall = recall_of(approval.character, knowledge)
        self._app = approved_app(approval)
        self._reported = approval.scope.pack.reported

    def __repr__(self) -> str:
        return f"<ApprovedCard {self.character.id}: {self._approval.title}>"

    @property
    def character(self) -> Character:
        """The card's fields, such as `id`, `name`, `content_rating` and `token_ownership`."""
        return self._approval.character

    @property
    def model(self) -> str:
        """As `BACKEND:NAME`."""
        return self._approval.scope.pack.model

    @property
    def sampler(self) -> dict[str, float]:
        """The values that the gate sent; any that it left to the server is absent."""
        values = asdict(self._reported.sampler)
        return {name: value for name, value in values.items() if value is not None}

    @property
    def context_tokens(self) -> int | None:
        """What prompts are fitted to, the reply included; None if the gate knew of no limit."""
        return self._reported.context_tokens

    @property
    def override(self) -> str | None:
        """The reason, if it was approved by override."""
        return self._approval.record.override

    @property
    def advisory(self) -> tuple[str, ...]:
        """Probes that the approval says nothing of, since no validated judge graded them."""
        return self._approval.advisory

    def greeting(self, *, user: str | None = None) -> str:
        """The first message, to show to the user. Every prompt holds it already."""
        return self._scene(user, None).greeting_text

    def prompt(
        self,
        history: Iterable[Message | Mapping[str, str]] = (),
        *,
        user: str | None = None,
        summary: Summary | str | None = None,
        resumed: bool = False,
        count_tokens: Callable[[str], int] | None = None,
    ) -> Prompt:
        """The prompt for `history`, which is the whole conversation after the greeting.

        A `summary` given as text is taken to cover everything up to the last reply. `resumed` asks
        for the first turn of a resumed conversation.
        """
        conversation = self._conversation(history, summary)
        scene = self._scene(user, count_tokens)
        return scene.prompt_for(conversation.resumed(self._app) if resumed else conversation)

    def summary_due(
        self,
        history: Iterable[Message | Mapping[str, str]],
        *,
        user: str | None = None,
        summary: Summary | str | None = None,
        count_tokens: Callable[[str], int] | None = None,
    ) -> SummaryDue | None:
        """After each reply, ask until it gives None: it summarises when and as the gate did."""
        if self._app.summary_needs_boundary and not self._approval.suite.get("boundaries"):
            return None
        due = summary_due(self._scene(user, count_tokens), self._conversation(history, summary))
        return SummaryDue(due) if due else None

    def _conversation(
        self, history: Iterable[Message | Mapping[str, str]], summary: Summary | str | None
    ) -> Conversation:
        conversation = Conversation(history=as_history(history))
        if isinstance(summary, Summary):
            summed = conversation.with_summary(summary.text, summary.covers, self._app)
            return summed if summary.replaces is None else replace(summed, start=summary.replaces)
        if summary and summary.strip():
            return conversation.with_summary(summary, conversation.answered, self._app)
        return conversation

    def _scene(self, user: str | None, count_tokens: Callable[[str], int] | None) -> Scene:
        record = self._approval.record
        return Scene(
            character=self.character,
            app=self._app,
            room=Room(
                context_tokens=self._reported.context_tokens,
                reply_tokens=self._reported.sampler.max_tokens,
                turns=self._reported.turns,
                count_tokens=count_tokens or estimate_tokens,
            ),
            user=user or record.user,
            greeting=record.greeting,
            seed=scene_seed(record.seed),
            recall=self._recall,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Quarantined:
    """A card that was not loaded."""

    file: str
    """From the folder that was loaded, or the manifest's."""
    cause: str
    """One word for programs, such as `stale` or `denied`. Later releases may add others."""
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Shelf:
    cards: Mapping[str, ApprovedCard]
    """By id."""
    quarantined: tuple[Quarantined, ...]


def load_approved(
    source: str | PathLike[str],
    *,
    pack: str,
    app: str = "plain",
    entitled: Callable[[ApprovedCard], bool],
    gate_profile: str | None = None,
    allow_overridden: bool = True,
) -> Shelf:
    """Load the cards and cartridges of a manifest or a folder, if approved for this pack and app.

    `entitled` is asked once about each verified card, and anything but True denies it. A card
    that cannot be verified is quarantined; only a bad `source` or argument raises OffbookError.
    """
    if not callable(entitled) or inspect.iscoroutinefunction(entitled):
        raise _unfit_callback()
    path = Path(source)
    if cartridge_holding(path) == path.parent and path.is_file():
        path = path.parent
    verifier = Verifier(
        folder=path if path.is_dir() else path.parent,
        pack=pack,
        app=app,
        gate_profile=gate_profile,
        allow_overridden=allow_overridden,
    )
    verified: dict[str, dict[str, ApprovedCard]] = {}
    quarantined = []
    for file, listed in _offered(path):
        try:
            card = ApprovedCard(*verifier.verify(file, listed))
        except UnverifiedError as error:
            quarantined.append(Quarantined(file=file, cause=error.cause, reason=str(error)))
        else:
            verified.setdefault(card.character.id, {})[file] = card
    cards = {}
    for card_id, copies in verified.items():
        try:
            cards[card_id] = _if_entitled(_only_one(copies), entitled)
        except UnverifiedError as error:
            quarantined += [
                Quarantined(file=f, cause=error.cause, reason=str(error)) for f in copies
            ]
    return Shelf(
        cards=MappingProxyType(cards),
        quarantined=tuple(sorted(quarantined, key=lambda card: card.file)),
    )


def _offered(path: Path) -> Iterator[tuple[str, ListedCard | None]]:
    if path.is_dir():
        cards = cards_under(path, unapproved=True)
        return ((card.relative_to(path).as_posix(), None) for card in cards)
    return ((card.file, card) for card in read_manifest(path).cards)


def _only_one(copies: dict[str, ApprovedCard]) -> ApprovedCard:
    """A card and its own export are one card."""
    first, *others = copies.values()
    if any(other.character != first.character for other in others):
        raise UnverifiedError(
            "duplicate",
            f"{' and '.join(copies)} differ, but share the id '{first.character.id}'. "
            "Give each its own id, or leave one out.",
        )
    return first


def _if_entitled(card: ApprovedCard, entitled: Callable[[ApprovedCard], object]) -> ApprovedCard:
    try:
        answer = entitled(card)
    except Exception as error:
        # Only its type is given: the message may hold the app's secrets.
        raise UnverifiedError(
            "denied", f"The entitlement callback raised {type(error).__name__}."
        ) from error
    if inspect.isawaitable(answer):
        if inspect.iscoroutine(answer):
            answer.close()
        raise _unfit_callback()
    if answer is False:
        raise UnverifiedError("denied", "The entitlement callback said no.")
    if answer is not True:
        raise UnverifiedError(
            "denied", f"The entitlement callback gave {type(answer).__name__}, not True."
        )
    return card


def _unfit_callback() -> ConfigError:
    return ConfigError(
        "`entitled` must be a plain function that returns True or False, not an async one. "
        "Await what it needs first, then pass something like: "
        "entitled=lambda card: card.character.id in allowed"
    )
