"""Calls the one Node process that serves an Ansible run, and starts it when there is none."""

from __future__ import annotations

import contextlib
import datetime
import fcntl
import json
import multiprocessing
import os
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TextIO

from ansible import constants
from ansible.errors import AnsibleError
from ansible.utils.display import Display

PROGRAM = os.path.join(os.path.dirname(__file__), "resident.cjs")
# Ansible makes this folder for each run, with mode 0700, and removes it at the end.
FOLDER: str = constants.DEFAULT_LOCAL_TMP
SOCKET = os.path.join(FOLDER, "playshift.sock")
LOG = os.path.join(FOLDER, "playshift.log")
LONGEST_SOCKET_PATH = 100
GREETING = b"\n"


class NoNode(AnsibleError):
    """The module has not run, since the machine has no Node that could run it."""


def call(kind: str, name: str, cwd: str, env: Mapping[str, str], **details: object) -> Any:
    """Runs a module, filter or lookup, or masks a result. The request is sent once, whatever happens."""
    request = {"kind": kind, "name": name, "cwd": os.path.abspath(cwd), "env": {**os.environ, **env}, **details}
    line = to_json(request).encode() + b"\n"
    answer = b""
    with _connect() or _start() as link, link.makefile("rb") as reader, contextlib.suppress(ConnectionError):
        link.sendall(line)
        # Before the answer may come lines of JSON text, such as a credential plugin's prompt.
        while (answer := reader.readline()).startswith(b'"'):
            Display().display(json.loads(answer), stderr=True, newline=False)
    if not answer.endswith(b"\n"):
        raise AnsibleError(f"playshift's Node process ended during {name}, which may have run. It was not repeated.")
    reply = json.loads(answer)
    for warning in reply["warnings"]:
        Display().warning(warning)
    if "error" in reply:
        raise AnsibleError(f"{name}: {reply['error']}")
    return reply["value"]


def start_early() -> None:
    """Lets Node start while Ansible reads the playbook. The first call that needs it reports any failure."""
    with contextlib.suppress(AnsibleError, OSError), _locked_log() as log:
        if not os.path.exists(SOCKET):
            _spawn(log)


def to_json(value: object) -> str:
    """One line of ASCII."""
    return json.dumps(value, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (Iterator, range, set, frozenset)):
        return list(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    # `str` decrypts a vaulted text, and raises the right error for an undefined variable.
    return value.decode() if isinstance(value, bytes) else str(value)


def _connect() -> socket.socket | None:
    """A connection to a process that has answered. Nothing has been sent, so a failure is safe to retry."""
    link = socket.socket(socket.AF_UNIX)
    with contextlib.suppress(FileNotFoundError, ConnectionError):
        _at_socket(link.connect)
        if link.recv(1) == GREETING:
            return link
    link.close()
    return None


def _start() -> socket.socket:
    with _locked_log() as log:
        link = _connect()
        if link is None:
            log.truncate(0)
            _spawn(log)
            link = _connect()
        if link is None:
            log.seek(0)
            printed = log.read()[-500:].strip()
            raise NoNode(f"playshift's Node process did not start. It needs Node.js 20.19 or later. {printed}")
        return link


@contextlib.contextmanager
def _locked_log() -> Iterator[TextIO]:
    """Of the workers that come here together, one starts the process and the others find it."""
    with open(LOG, "a+", encoding="utf-8", errors="replace") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        try:
            yield log
        finally:
            # Closing would not release it, since the process shares the file.
            fcntl.flock(log, fcntl.LOCK_UN)


def _spawn(log: TextIO) -> None:
    # `wrap` names the Node that runs it.
    node = shutil.which("node") or shutil.which(os.environ.get("PLAYSHIFT_WRAPPED", "node"))
    if node is None:
        raise NoNode("playshift needs Node.js 20.19 or later, and the controller has no node on its PATH.")
    ansible = multiprocessing.parent_process() or multiprocessing.current_process()
    with contextlib.suppress(FileNotFoundError):
        os.unlink(SOCKET)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            _at_socket(listener.bind)
        except OSError as error:
            advice = "Set ANSIBLE_LOCAL_TEMP to a folder on a local disk."
            raise AnsibleError(f"playshift cannot make a socket in {FOLDER}: {error.strerror}. {advice}") from None
        os.chmod(SOCKET, 0o600)
        listener.listen()
        # As an orphan in its own session, it gets no signal meant for Ansible, and can wind down the call in hand.
        orphan = ["/bin/sh", "-c", 'exec 3<&0; "$@" <&3 3<&- &', "sh"]
        command = [*orphan, os.path.abspath(node), PROGRAM, str(ansible.pid), SOCKET]
        subprocess.call(command, stdin=listener.fileno(), stdout=log, stderr=log, cwd="/", start_new_session=True)


def _at_socket(operation: Callable[[str], None]) -> None:
    """Binds or connects. A path too long for a socket's address is given from inside its folder."""
    if len(os.fsencode(SOCKET)) <= LONGEST_SOCKET_PATH:
        operation(SOCKET)
        return
    previous = os.getcwd()
    os.chdir(FOLDER)
    try:
        operation(os.path.basename(SOCKET))
    finally:
        os.chdir(previous)
