"""What a chat does with each line that the user gives."""

import re
from collections.abc import Callable
from contextlib import closing

from offbook.cartridge.memory import Memories
from offbook.errors import InputError, PromptError
from offbook.report.chatting.screen import Screen
from offbook.report.listings import chats
from offbook.report.listings.prompts import prompt_text
from offbook.runtime.chatting import Chat
from offbook.runtime.live import Turn

# A path, as in "/etc/hosts is empty", is no command.
_COMMAND = re.compile(r"/([a-z]+|\?)(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_HELP = """\
/retry      Draw another reply to your last turn
/retrieved  What was retrieved for the last turn, and the mood
/prompt     The last turn's whole prompt
/memories   What is remembered of you
/forget ID  Erase a memory
/quit       Leave, as Ctrl-D does. Ctrl-C stops a reply
To send a line that looks like a command, begin it with //."""


class Dialogue:
    def __init__(
        self, chat: Chat, screen: Screen, *, speaker: str, aloud: bool, show_retrieved: bool
    ) -> None:
        """`speaker` labels each reply, if it is not empty. Unless `aloud`, none is shown."""
        self.chat, self.screen = chat, screen
        self._speaker, self._aloud, self._show_retrieved = speaker, aloud, show_retrieved
        self.outcomes: list[chats.Outcome] = []
        self._last: Turn | None = None

    def hear(self, line: str) -> bool:
        """False if the user is leaving."""
        line = line.strip()
        command = _COMMAND.fullmatch(line)
        if command and command[1].lower() in ("quit", "exit"):
            return False
        if command:
            try:
                self._obey(command[1].lower(), (command[2] or "").split())
            except InputError as error:
                self.screen.notice(str(error))
        elif line:
            text = line[1:] if line[0] == "/" and _COMMAND.fullmatch(line[1:]) else line
            self._answer(text, lambda: self.chat.ask(text))
        return True

    def _obey(self, command: str, words: list[str]) -> None:
        match command:
            case "retry":
                if (text := self.chat.last_said()) is None:
                    raise InputError("There is no turn to try again yet.")
                self._answer(text, self.chat.retry)
            case "retrieved":
                self.screen.notice(chats.retrieved_text(self._last_turn()))
            case "prompt":
                self.screen.verbatim(prompt_text(self._last_turn().prompt))
            case "memories":
                self.screen.notice(chats.memories_text(self._memories().all()))
            case "forget":
                self._forget(words)
            case "help" | "?":
                self.screen.verbatim(_HELP)
            case _:
                raise InputError(
                    f"There is no command /{command}; /help lists them. To send the line as it "
                    "is, begin it with //."
                )

    def _answer(self, text: str, asking: Callable[[], Turn]) -> None:
        outcome = chats.Outcome(text)
        self.outcomes.append(outcome)
        try:
            outcome.turn = self._last = turn = asking()
        except PromptError as error:
            outcome.refusal = str(error)
            self.screen.notice(f"That turn was not sent. {error}")
            return
        if self._show_retrieved:
            self.screen.notice(chats.retrieved_text(turn))
        self.screen.working("Waiting for the reply")
        with closing(turn.pieces()) as pieces:
            self.screen.speak((piece for piece in pieces if self._aloud), self._speaker)
        if turn.fault:
            self.screen.notice(
                f"The reply {turn.fault.rstrip('.')}. The turn is not kept; /retry sends it again."
            )
            return
        outcome.remembered = self.chat.keep(turn)
        if turn.reply and turn.reply.finish == "length":
            self.screen.notice("The reply ran to its limit; --max-tokens raises that.")
        if outcome.remembered:
            self.screen.notice(chats.remembered_text(outcome.remembered))

    def _last_turn(self) -> Turn:
        if self._last is None:
            raise InputError("Nothing has been sent yet.")
        return self._last

    def _memories(self) -> Memories:
        live = self.chat.live
        if live.remembering:
            return live.remembering.of(self.chat.user.name)
        if live.character.cartridge is None:
            raise InputError("A card has no memory. `offbook convert` makes a cartridge of it.")
        if not live.settings.memory:
            raise InputError("Memory is off, by --no-memory.")
        raise InputError('This cartridge has no "memory" among the `layers` of its manifest.')

    def _forget(self, ids: list[str]) -> None:
        memories = self._memories()
        known = {memory.id for memory in memories.all()}
        if unknown := [each for each in ids if each not in known]:
            raise InputError(f"There is no memory '{unknown[0]}'; /memories lists their ids.")
        if not ids:
            raise InputError("Say which, as in /forget ID; /memories lists their ids.")
        self.screen.notice(chats.forgotten_text(memories.forget(ids)))
