"""Runs a standalone module through a task's connection, in one command once the host has a copy of it."""

from __future__ import annotations

import contextlib
import hashlib
import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.vars.clean import remove_internal_keys

from .resident import NoNode, to_json

HERE = Path(__file__).parent
# Lines by which the script, and then loader.ts, say how far they came.
BEGUN, WANTED, RUNNING = "playshift: begun", "playshift: wanted", "playshift: running"
# Modules name the authorities that they trust. Without the flag Node parses its own too, for a fifth of a task's time.
NODE = "node --use-openssl-ca"
# A terminal, which the user's SSH settings may force, would garble the script.
READ_SCRIPT = "/bin/sh -c " + shlex.quote('[ -t 0 ] || eval "$(cat)"')


class Host:
    """Arguments and environment travel in a script, so that no command line shows them."""

    def __init__(self, action: Any, env: Mapping[str, str]) -> None:
        self._action = action
        self._exports = "".join(f"export {shlex.quote(f'{name}={value}')}\n" for name, value in env.items())
        # Some ways of becoming need a terminal. By turning pipelining on, the user says that theirs does not.
        connection = action._connection
        self._takes_input = action._is_pipelining_enabled("new") if connection.become else connection.has_pipelining

    def run_module(self, name: str, args: Mapping[str, object]) -> dict[str, Any]:
        source = (HERE.parent / "modules" / name).read_bytes()
        folder = self._action.get_shell_option("remote_tmp", default="~/.ansible/tmp")
        become = bool(self._action._connection.become)
        order = {"name": name, "sha256": hashlib.sha256(source).hexdigest(), "folder": folder, "become": become}
        node = f"exec {NODE} -e {shlex.quote((HERE / 'loader.cjs').read_text('utf-8'))} <<'END' 3<<'END'"
        for sent in (order, {**order, "source": source.decode()}):
            done = self._run(f"{node}\n{to_json(args)}\nEND\n{to_json(sent)}\nEND")
            if WANTED not in done["lines"]:
                break
        if RUNNING not in done["lines"]:
            raise _no_node()
        return _result_of(done)

    def require_node(self) -> None:
        if RUNNING not in self._run(f"node -p \"process.getBuiltinModule && '{RUNNING}'\"")["lines"]:
            raise _no_node()

    def _run(self, commands: str) -> dict[str, Any]:
        if getattr(self._action._connection._shell, "_IS_WINDOWS", False):
            raise _no_node()
        script = f"{self._exports}echo\necho '{BEGUN}'\n{commands}\n".encode(errors="surrogateescape")
        done = self._execute(READ_SCRIPT, script) if self._takes_input else None
        if done is None or BEGUN not in done["lines"]:
            self._takes_input = False
            done = self._execute(f"/bin/sh {shlex.quote(self._upload(script))}")
        if BEGUN not in done["lines"]:
            printed = (done["stderr"].strip() or done["stdout"].strip())[-500:]
            raise AnsibleActionFail(f"The module could not be started (exit code {done['rc']}): {printed}")
        return done

    def _execute(self, command: str, script: bytes | None = None) -> dict[str, Any]:
        done = self._action._low_level_execute_command(command, in_data=script)
        return {**done, "lines": [line.rstrip("\r") for line in done["stdout"].split("\n")]}

    def _upload(self, script: bytes) -> str:
        """Ansible removes the folder when the task ends."""
        shell = self._action._connection._shell
        folder = shell.tmpdir or self._action._make_tmp_path()
        # An earlier script may by now belong to the user that the task becomes.
        path = shell.join_path(folder, f"playshift-{hashlib.sha256(script).hexdigest()[:8]}.sh")
        self._action._transfer_data(path, script)
        self._action._fixup_perms2([folder, path], self._action._get_remote_user())
        return str(path)


def _no_node() -> NoNode:
    return NoNode("playshift needs Node.js 20.19 or later, and this host has no node that recent on its PATH.")


def _result_of(done: dict[str, Any]) -> dict[str, Any]:
    printed = done["lines"][done["lines"].index(RUNNING) + 1 :]
    for line in reversed(printed):
        with contextlib.suppress(ValueError):
            if isinstance(result := json.loads(line), dict):
                remove_internal_keys(result)
                return result
    # A result that was cut short cannot be masked, so it is left out.
    remarks = "\n".join(line for line in printed if not line.startswith("{"))
    msg = f"The module ended with exit code {done['rc']} and no result. It may have run, and was not repeated."
    return {"failed": True, "msg": msg, "rc": done["rc"], "module_stdout": remarks, "module_stderr": done["stderr"]}
