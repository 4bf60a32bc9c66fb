"""Events, sent on the same pipe as a snippet's stdout so that the two stay in order."""

import os
import re
import select
import threading
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from tfguide.model.messages import EVENTS, Event, Printed

# Writes this small are atomic, so a thread or subprocess that prints cannot split a frame.
_FRAME_BYTES = getattr(select, "PIPE_BUF", 512)
_CONTINUED, _FINAL = b"\x01", b"\x02"  # JSON escapes both


class Sender:
    def __init__(self, descriptor: int, token: str) -> None:
        self._descriptor = descriptor
        self._token = token.encode()
        self._lock = threading.RLock()

    def send(self, event: Event, convert: Callable[[Any], Any] | None = None) -> None:
        """Write `event`. `convert` maps values that JSON cannot serialize to ones that it can."""
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        payload = orjson.dumps([type(event).__name__, *event], convert, options)
        header = b"\0%s%08x" % (self._token, os.getpid())  # forks' frames may interleave
        frame_size = _FRAME_BYTES - len(header) - 2
        with self._lock:
            for start in range(0, len(payload), frame_size):
                position = b"+" if start else b"^"  # lets a reader drop a truncated event
                end = _CONTINUED if start + frame_size < len(payload) else _FINAL
                frame = header + position + payload[start : start + frame_size] + end
                os.write(self._descriptor, frame)


class Receiver:
    """Parses the pipe's bytes into events. Bytes between frames become `Printed` events."""

    def __init__(self, token: str) -> None:
        self._prefix = b"\0" + token.encode()
        self._frame_pattern = re.compile(
            re.escape(self._prefix) + rb"(\w{8})([+^])([^\x01\x02]*)([\x01\x02])"
        )
        self._buffer = b""
        self._payloads: dict[bytes, bytearray] = {}
        """The unfinished event of each sending process."""

    @property
    def largest_pending_size(self) -> int:
        return max(map(len, self._payloads.values()), default=0)

    def feed(self, chunk: bytes) -> Iterator[Event]:
        buffer, position = self._buffer + chunk, 0
        for frame in self._frame_pattern.finditer(buffer):
            if frame.start() > position:
                yield Printed(buffer[position : frame.start()])
            position = frame.end()
            sender, marker, payload, terminator = frame.groups()
            if marker == b"^":
                self._payloads[sender] = bytearray()
            self._payloads[sender] += payload
            if terminator == _FINAL:
                type_name, *fields = orjson.loads(self._payloads.pop(sender))
                yield EVENTS[type_name](*fields)
        split = buffer.rfind(b"\0", position)
        if split < 0 or not self._prefix.startswith(buffer[split : split + len(self._prefix)]):
            split = len(buffer)
        self._buffer = buffer[split:]
        if split > position:
            yield Printed(buffer[position:split])
