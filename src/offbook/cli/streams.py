"""Standard output and error that fail: a full disk, or a pipe whose reader has gone."""

import io
import sys
from typing import TYPE_CHECKING, TextIO

from offbook.errors import RunError
from offbook.files import is_disk_full

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Messages(io.FileIO):
    """Progress that nobody can see is no reason to stop a run, or to change its exit code."""

    _has_failed = False

    def write(self, data: "ReadableBuffer", /) -> int:
        if not self._has_failed:
            try:
                return super().write(data)
            except OSError as error:
                # From now on all is dropped, or Python would fail again as it exits.
                self._has_failed = True
                self._failed(error)
        return memoryview(data).nbytes

    def _failed(self, error: OSError) -> None:
        pass


class _Results(_Messages):
    def _failed(self, error: OSError) -> None:
        # No OSError, on which click and rich exit with 1: that tells CI that the character failed.
        if isinstance(error, BrokenPipeError):  # As after `| head`, which has read enough.
            raise SystemExit(RunError.exit_code) from error
        why = "the disk is full" if is_disk_full(error) else str(error.strerror).lower()
        raise RunError(f"The output is incomplete ({why}). What was stored is intact.") from error


def guard_streams() -> None:
    sys.stdout = _guarded(sys.stdout, _Results)
    sys.stderr = _guarded(sys.stderr, _Messages)


def _guarded(stream: TextIO, kind: type[_Messages]) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty() or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    raw = kind(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(raw), stream.encoding, stream.errors, line_buffering=True
    )
