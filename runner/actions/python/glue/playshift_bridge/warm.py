"""Runs a packed module in a fork of serve_modules.py, where that is the same as starting Python for it."""

from __future__ import annotations

import json
import os
import re
import selectors
import shutil
import socket
import sys
from functools import cache
from typing import Any

from ansible import module_utils
from ansible.plugins.loader import module_utils_loader


def can_stand_in(action: Any, command: str) -> bool:
    warm, shebang = action._connection.playshift_warm, action._used_interpreter
    if not warm or not shebang or action._connection.become:
        return False
    if (
        command
        != action._connection._shell.build_module_command(action._compute_environment_string(), shebang, "").strip()
    ):
        return False
    env = environment_of(action)
    return (
        is_this_python(shebang.removeprefix("#!").strip(), env.get("PATH"))
        and {name: value for name, value in env.items() if re.match(warm["pattern"], name)} == warm["env"]
        and not replaces_builtin_utils()
    )


def run_in_fork(action: Any, payload: bytes) -> dict[str, Any] | None:
    """Gives nothing if the process is gone, in which case nothing has run."""
    cwd = os.path.abspath(action._loader.get_basedir())
    # Ansible starts a module from a shell, which sets PWD.
    order = {"cwd": cwd, "env": {**environment_of(action), "PWD": os.path.realpath(cwd)}, "length": len(payload)}
    with socket.socket(socket.AF_UNIX) as link:
        if link.connect_ex(action._connection.playshift_warm["socket"]):
            return None
        readers, writers = zip(os.pipe(), os.pipe())
        socket.send_fds(link, [b"\n"], writers)
        for descriptor in writers:
            os.close(descriptor)
        link.sendall(json.dumps(order).encode() + b"\n" + payload)
        stdout, stderr = (printed.decode(errors="replace") for printed in drain(readers))
        code = link.recv(16)
        if code:
            link.sendall(b"\n")
    return {
        "rc": int(code or 1),
        "stdout": stdout,
        "stdout_lines": stdout.splitlines(),
        "stderr": stderr,
        "stderr_lines": stderr.splitlines(),
    }


def drain(readers: tuple[int, ...]) -> list[bytearray]:
    printed = {reader: bytearray() for reader in readers}
    with selectors.DefaultSelector() as selector:
        for reader in readers:
            selector.register(reader, selectors.EVENT_READ)
        while selector.get_map():
            for key, _ in selector.select():
                if chunk := os.read(key.fd, 65536):
                    printed[key.fd] += chunk
                else:
                    selector.unregister(key.fd)
                    os.close(key.fd)
    return list(printed.values())


def environment_of(action: Any) -> dict[str, str]:
    added: dict[object, object] = {}
    action._compute_environment_string(added)
    return {**os.environ, **{str(name): str(value) for name, value in added.items()}}


def is_this_python(interpreter: str, path: str | None) -> bool:
    """A virtual environment's interpreter is a link to another's, so the folder counts too."""
    found = shutil.which(interpreter, path=path)
    if not found or not os.path.isabs(found):
        return False
    folders = map(os.path.dirname, (found, sys.executable))
    return os.path.samefile(found, sys.executable) and os.path.samefile(*folders)


@cache
def replaces_builtin_utils() -> bool:
    """Whether a `module_utils` of the user's has a name of Ansible's, which the warm process may have loaded."""
    builtin = os.path.realpath(module_utils.__path__[0])
    folders = [path for path in module_utils_loader._get_paths(subdirs=False) if os.path.isdir(path)]
    own = [folder for folder in folders if not os.path.realpath(folder).startswith(builtin)]
    return any(names_in(folder) & names_in(builtin) for folder in own)


def names_in(folder: str) -> set[str]:
    return {name.removesuffix(".py") for name in os.listdir(folder) if not name.startswith("__")}
