"""Changes how action plugins run modules: playshift's own and background jobs there, and Python ones warm."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from . import warm

execute_in_ansible = ActionBase._execute_module
command_in_ansible = ActionBase._low_level_execute_command


def adapt() -> None:
    ActionBase._execute_module = execute_module
    ActionBase._low_level_execute_command = execute_command


def execute_module(
    self: Any,
    module_name: str | None = None,
    module_args: dict[str, Any] | None = None,
    tmp: Any = None,
    task_vars: Any = None,
    *more: Any,
    **options: Any,
) -> Any:
    scene = self._connection.playshift_scene
    name = module_name or self._task.action
    args = self._task.args if module_args is None else module_args
    variables = {} if task_vars is None else task_vars
    if "ansible_python_interpreter" not in variables:
        variables["ansible_python_interpreter"] = scene.variables["ansible_python_interpreter"]
    # Ansible notes there which interpreter it has discovered.
    variables.setdefault("ansible_facts", {})
    for result in scene.peer.ask("module", name, args):
        return result
    if options.get("wrap_async"):
        return scene.peer.ask("detach", payload(self, name, args, variables))[0]
    return execute_in_ansible(self, name, args, tmp, variables, *more, **options)


def execute_command(self: Any, cmd: str, sudoable: bool = True, in_data: Any = None, *more: Any, **options: Any) -> Any:
    if in_data and warm.can_stand_in(self, cmd) and (done := warm.run_in_fork(self, in_data)):
        return done
    return command_in_ansible(self, cmd, sudoable, in_data, *more, **options)


def payload(handler: Any, name: str, args: dict[str, Any], variables: Any) -> str:
    """The module with its arguments and all that it imports, as one script."""
    handler._update_module_args(name, args, variables)
    args["_ansible_tmpdir"] = None
    built = handler._configure_module(module_name=name, module_args=args, task_vars=variables)
    script = built[0].b_module_data if len(built) == 2 else built[2]
    return script.decode() if isinstance(script, bytes) else str(script)
