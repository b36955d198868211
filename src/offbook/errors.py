"""The one error family. Messages are plain text that name the place, the cause and the fix.

OffbookError
├── InputError (exit 2): CardError (CartridgeError), SuiteError, ConfigError, PromptError,
│   BaselineError, LabelError, CorpusError, PersonaError
└── RunError (exit 4): ModelError, StoreError, MissingExtraError, CostLimitError (exit 3)
"""


class OffbookError(Exception):
    """Anything that Offbook can explain to its user."""

    exit_code = 4


class InputError(OffbookError):
    """A file or an option that cannot be used as given."""

    exit_code = 2


class CardError(InputError):
    """A file that is not a readable, valid card."""


class CartridgeError(CardError):
    """A folder or a download that is not a readable, valid cartridge."""


class SuiteError(InputError):
    """A suite that cannot be run as written."""


class ConfigError(InputError):
    """A model pack, app profile or option that makes no sense."""


class PromptError(InputError):
    """A character that cannot be laid out in the model's context."""


class BaselineError(InputError):
    """A baseline or an approval that cannot be found, read or compared with."""


class LabelError(InputError):
    """Labels or a calibration that cannot be read, or are not enough."""


class CorpusError(InputError):
    """A bench's corpus that cannot be run as written."""


class PersonaError(InputError):
    """A reviewer's container, or a skill, that cannot be used as written."""


class RunError(OffbookError):
    """Sound input that could not be run."""


class ModelError(RunError):
    """A model that cannot be loaded or reached."""


class StoreError(RunError):
    """Evidence that cannot be read or written."""


class CostLimitError(RunError):
    """`--max-cost` stopped the command. The replies that were paid for are stored."""

    exit_code = 3  # Undecided, as when a gate's budget runs out.


class MissingExtraError(RunError):
    """An optional dependency that is not installed."""

    def __init__(self, needed_for: str, extra: str) -> None:
        super().__init__(
            f"{needed_for} needs the '{extra}' extra. "
            f'In a clone of Offbook, run: pip install ".[{extra}]"'
        )
