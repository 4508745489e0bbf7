"""A process that forks for each connection to its socket. It reads nothing itself, so every fork starts clean."""

from __future__ import annotations

import contextlib
import gc
import os
import select
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable


def accept_in_fork(path: str, preload: Callable[[], str]) -> socket.socket:
    """Returns in each fork. The process itself exits when its standard input ends, as when playshift is killed."""
    # Standard output carries only the line that `preload` gives, whatever a plugin prints.
    ready = os.dup(1)
    os.dup2(2, 1)
    # What is loaded now lives as long as the process, so looking for garbage in it would only copy its pages.
    gc.disable()
    greeting = preload()
    gc.freeze()
    gc.enable()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen(socket.SOMAXCONN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        with contextlib.suppress(BrokenPipeError):
            os.write(ready, os.fsencode(greeting) + b"\n")
        os.close(ready)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            connection, _ = listener.accept()
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                with open(os.devnull, "rb") as nothing:
                    os.dup2(nothing.fileno(), 0)
                return connection
            connection.close()
    with contextlib.suppress(OSError):
        os.unlink(path)
        os.rmdir(os.path.dirname(path))
    raise SystemExit


def enter(cwd: str, env: dict[str, str]) -> None:
    """Gives a fork the surroundings that a new process would have."""
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    tempfile.tempdir = None
