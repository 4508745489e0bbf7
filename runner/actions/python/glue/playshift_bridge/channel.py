"""Lines of JSON to and from playshift."""

from __future__ import annotations

import json
import socket
import threading
from typing import Any


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._lines = connection.makefile("rb")
        # A plugin's threads may read variables at the same time.
        self._turn = threading.Lock()

    def send(self, *message: Any) -> None:
        self._connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self) -> Any:
        line = self._lines.readline()
        if not line:
            raise SystemExit
        return json.loads(line)

    def exchange(self, *message: Any) -> Any:
        with self._turn:
            self.send(*message)
            return self.receive()
