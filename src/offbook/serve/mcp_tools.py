"""A cartridge's tools. Their docstrings are what a client's model reads."""

import inspect
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from offbook import limits
from offbook.cartridge.manifest import Layer
from offbook.cartridge.memory import Kind, Memories, mood_of
from offbook.cartridge.reading import Cartridge
from offbook.errors import InputError, OffbookError
from offbook.models.embedders.names import MINILM, canonical_name
from offbook.models.seam import Message
from offbook.report.listings import hits
from offbook.report.listings.memories import memories_json

if TYPE_CHECKING:
    from offbook.cartridge.index import Index

_Query = Annotated[str, Field(pattern=r"\S", max_length=limits.QUERY_CHARS)]
_Limit = Annotated[int, Field(ge=1, le=100)]
_Result = dict[str, Any]


class Tools:
    def __init__(self, cartridge: Cartridge, memories: Memories | None, opened: ExitStack) -> None:
        self._cartridge, self._kept, self._opened = cartridge, memories, opened
        self._index: Index | None = None
        self._lock = threading.Lock()

    def add_to(self, server: MCPServer, *, writes: bool) -> None:
        def add(tool: Callable[..., _Result], **hints: bool) -> None:
            annotations = ToolAnnotations.model_validate({"open_world_hint": False} | hints)
            description = inspect.getdoc(tool)
            server.add_tool(_explaining(tool), description=description, annotations=annotations)

        # Any other embedding model is a service, to which each query is sent.
        calls_out = canonical_name(self._cartridge.manifest.embedding_model) != MINILM
        add(self.search, read_only_hint=True, open_world_hint=calls_out)
        if self._kept:
            add(self.recall, read_only_hint=True, open_world_hint=calls_out)
            add(self.list_memories, read_only_hint=True)
        if self._kept and writes:
            add(self.remember, read_only_hint=False, destructive_hint=False, idempotent_hint=True)
            add(self.forget, read_only_hint=False, destructive_hint=True, idempotent_hint=True)

    def search(
        self,
        query: _Query,
        layer: Layer | None = None,
        language: str | None = None,
        library: str | None = None,
        limit: _Limit = 5,
    ) -> _Result:
        """Search what the character knows, by meaning and by words. Best first.

        The layers are persona (who it is), concept (documents), skill (code), example (sample
        exchanges) and memory (of this user). By default, all but memory are searched.
        `language` and `library` keep only records with that tag, such as python.
        """
        if layer == "memory":
            if language or library:
                raise InputError("`language` and `library` do not apply to memories.")
            return {"hits": hits.of_memories(self._memories.search(query, limit=limit))}
        found = self._open_index().search(
            query, layer=layer, language=language, library=library, limit=limit
        )
        return {"hits": hits.of_records(found)}

    def recall(
        self, query: _Query, recent_turns: list[str] | None = None, limit: _Limit = 5
    ) -> _Result:
        """Recall what the character remembers of this user that bears on `query`. Best first.

        Give the user's latest turn as `query`, and their turns before it, oldest first, as
        `recent_turns`. These set the mood, which changes what comes to mind. In a memory, "I" is
        the user and "you" is the character.
        """
        mood = mood_of([Message("user", turn) for turn in (*(recent_turns or ()), query)])
        found = self._memories.search(query, mood, limit)
        return {
            "mood": asdict(mood),
            "memories": memories_json([each.memory for each in found]),
        }

    def list_memories(self, limit: _Limit = 50, offset: Annotated[int, Field(ge=0)] = 0) -> _Result:
        """List what the character remembers of this user, newest first, with each one's id."""
        stored = memories_json(self._memories.all(outdated=True))[::-1]
        return {"total": len(stored), "memories": stored[offset : offset + limit]}

    def remember(
        self,
        content: Annotated[str, Field(max_length=limits.MEMORY_CHARS)],
        kind: Kind | None = None,
        significance: Annotated[int, Field(ge=1, le=10)] | None = None,
    ) -> _Result:
        """Remember one thing that this user has told, for later conversations.

        Write one sentence in the user's voice, such as "My sister is called Ines." A repeat is
        not stored twice. If it corrects a memory that the result's `replaces` does not name,
        forget that one. Keys and passwords are refused.
        """
        added = self._memories.add(content, kind=kind, significance=significance)
        return {"memory": memories_json([added])[0]}

    def forget(self, ids: Annotated[list[str], Field(min_length=1)]) -> _Result:
        """Erase these memories for good, with any earlier ones that they corrected."""
        return {"memories": memories_json(self._memories.forget(self._memories.chosen(ids)))}

    @property
    def _memories(self) -> Memories:
        if self._kept is None:
            raise InputError("This server offers no memory. Search another layer.")
        return self._kept

    def _open_index(self) -> "Index":
        """At the first search, since a client gives a server little time to start."""
        from offbook.cartridge.index import open_index

        with self._lock:
            if self._index is None:
                self._index = self._opened.enter_context(open_index(self._cartridge))
            return self._index


def _explaining(tool: Callable[..., _Result]) -> Callable[..., _Result]:
    """The SDK hides the message of any error but its own."""

    @wraps(tool)
    def call(**arguments: Any) -> _Result:
        try:
            return tool(**arguments)
        except OffbookError as error:
            raise ToolError(str(error)) from error

    return call
