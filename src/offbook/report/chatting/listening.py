"""Where a chat's lines come from: a person at a terminal, or a script."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import click

from offbook import limits
from offbook.errors import CostLimitError, InputError, OffbookError
from offbook.phrases import one_line
from offbook.report.chatting.dialogue import Dialogue
from offbook.report.plain import printable

_EXCHANGES_SHOWN_AGAIN = 2


def talk(dialogue: Dialogue) -> None:
    """Until the person leaves. A server that is down may come back, so that ends nothing."""
    chat, screen = dialogue.chat, dialogue.screen
    speaker, lead = chat.live.character.spoken_name, f"{one_line(printable(chat.user.name))}: "
    screen.notice("/help lists the commands. Ctrl-C stops a reply, and Ctrl-D leaves.")
    if len(chat.exchanges) <= _EXCHANGES_SHOWN_AGAIN:
        click.echo()
        screen.speak([chat.live.greeting(chat.user)], speaker)
    for exchange in chat.exchanges[-_EXCHANGES_SHOWN_AGAIN:]:
        click.echo(f"\n{lead}{printable(exchange.turn)}")
        screen.speak([exchange.reply], speaker)
    _edit_lines()
    with _ending_when_killed():
        while True:
            line, before = None, chat.exchanges
            try:
                click.echo()
                line = input(lead)
                if not dialogue.hear(line):
                    break
            except EOFError:
                click.echo()
                break
            except KeyboardInterrupt:
                if line is None:
                    screen.notice("\nCtrl-D or /quit leaves.")
                elif chat.exchanges is before:
                    screen.notice("Stopped. The reply is not kept; /retry asks again.")
            except UnicodeDecodeError:
                screen.notice("That line was not sent: it is not in this terminal's encoding.")
            except CostLimitError:
                raise
            except OffbookError as error:
                screen.notice(f"Error: {error}")
    if chat.is_saved:
        screen.notice(f"Saved as {chat.name}. The same command with --resume continues it.")


def lines_of(stream: BinaryIO) -> Iterator[str]:
    """Each as it comes, so that a program can wait for one reply before it writes the next."""
    lines = iter(lambda: stream.readline(limits.TURN_BYTES + 1), b"")
    for number, line in enumerate(lines, start=1):
        place = f"Standard input, line {number}"
        if len(line) > limits.TURN_BYTES:
            limit = limits.TURN_BYTES // limits.MIB
            raise InputError(f"{place}: it is over the limit of {limit} MiB. Shorten it.")
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{place}: this is not UTF-8 text. Save it as UTF-8.") from error


def _edit_lines() -> None:
    with suppress(ImportError):  # Windows has none, and its console edits lines itself.
        import readline

        if "libedit" not in (readline.__doc__ or ""):
            # Several pasted lines are then one turn.
            readline.parse_and_bind("set enable-bracketed-paste on")


@contextmanager
def _ending_when_killed() -> Iterator[None]:
    """Other commands take SIGTERM as Ctrl-C, which here would only stop a reply."""
    usual = signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)
