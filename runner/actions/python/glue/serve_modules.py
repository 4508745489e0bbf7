"""Loads what every module imports, and nothing of the controller. Each fork runs one packed module, then exits.

The other side is `run_in_fork` of playshift_bridge/warm.py.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import signal
import socket
import sys
import threading
import types
from importlib.machinery import ModuleSpec, PathFinder
from typing import NoReturn

HERE = os.path.dirname(os.path.abspath(__file__))
COMMON = ("ansible.module_utils.basic", "ansible.release", "base64", "encodings.cp437", "pkgutil", "runpy", "zipfile")


class PayloadFinder:
    """The `ansible` package is already loaded from where it is installed, so Python would not look in the payload."""

    @staticmethod
    def find_spec(name: str, path: list[str] | None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("ansible."):
            return None
        # The installed files are the same as the packed ones, and come compiled.
        installed = PathFinder.find_spec(name, path) if name.startswith("ansible.module_utils.") else None
        payloads = [entry for entry in sys.path if entry.endswith("_payload.zip")]
        return installed or PathFinder.find_spec(name, [os.path.join(zip, *name.split(".")[:-1]) for zip in payloads])


def preload() -> str:
    for name in COMMON:
        importlib.import_module(name)
    # A payload's `ansible` package has these.
    for name in ("__version__", "__author__"):
        setattr(sys.modules["ansible"], name, getattr(sys.modules["ansible.release"], name))
    sys.meta_path.insert(0, PayloadFinder)  # type: ignore[arg-type]
    return "ready"


def supervise(module: int, connection: socket.socket) -> NoReturn:
    """Reports the exit code. If the worker hangs up first, as on a timeout, the module and its children are ended."""

    def report() -> None:
        with contextlib.suppress(OSError):
            connection.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(module, 0)[1]))

    threading.Thread(target=report).start()
    try:
        is_acknowledged = connection.recv(1)
    except OSError:
        is_acknowledged = b""
    if not is_acknowledged:
        os.killpg(0, signal.SIGTERM)
    os._exit(0)


def main(path: str) -> None:
    sys.path[:] = [HERE, *(entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(HERE))]
    from playshift_bridge.forks import accept_in_fork, enter

    sys.path[0] = ""
    with accept_in_fork(path, preload) as connection, connection.makefile("rb") as reader:
        _, outputs, _, _ = socket.recv_fds(connection, 1, 2)
        order = json.loads(reader.readline())
        payload = reader.read(order["length"])
        os.setpgid(0, 0)
        if module := os.fork():
            for descriptor in outputs:
                os.close(descriptor)
            supervise(module, connection)
    for number, descriptor in enumerate(outputs, 1):
        os.dup2(descriptor, number)
        os.close(descriptor)
    enter(order["cwd"], order["env"])
    sys.argv = [""]
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    exec(compile(payload, "<stdin>", "exec", dont_inherit=True), vars(script))


if __name__ == "__main__":
    main(sys.argv[1])
