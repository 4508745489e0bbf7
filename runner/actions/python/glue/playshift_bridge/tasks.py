"""The task, its play and its context, as Ansible's own objects. orders.ts is the other side."""

from __future__ import annotations

from typing import Any

from ansible.playbook.block import Block
from ansible.playbook.loop_control import LoopControl
from ansible.playbook.play import Play
from ansible.playbook.role import Role
from ansible.playbook.task import Task

from .scene import Scene

Order = dict[str, Any]


def build_task(scene: Scene, order: Order, args: dict[str, Any]) -> Any:
    """With all that running a module needs."""

    class PlayshiftTask(Task):
        def get_search_path(self) -> list[str]:
            return list(order["search_path"])

        def get_path(self) -> str:
            return str(order["path"])

        def get_dep_chain(self) -> list[Any] | None:
            return [self._role] if self._role else None

    task = PlayshiftTask(block=Block(play=Play()))
    task.set_loader(scene.loader)
    for name in ("action", "name", "check_mode", "diff", "no_log"):
        setattr(task, name, order[name])
    task.args = args
    task.connection = "local"
    task.become = order["become"] is not None
    task.environment = [order["environment"]]
    task.collections = [*order["collections"], "ansible.legacy"] if order["collections"] else []
    # playshift keeps the time limit itself, so any number will do.
    task.async_val = int(order["detached"])
    task.squash()
    if order["role"]:
        task._role = Role(play=task._parent._play)
        task._role._role_name, task._role._role_path, task._role._role_collection = order["role"]
    return task


def add_keywords(scene: Scene, task: Any, context: Any) -> None:
    """The rest, which only an action plugin can read."""
    keywords = scene.peer.ask("keywords")[0]
    task.loop_control = LoopControl()
    holders = {"task": task, "loop": task.loop_control, "play": task._parent._play, "context": context}
    for name, holder in holders.items():
        fill(holder, keywords[name], scene)
    if task.delegate_to:
        delegated = scene.variables["ansible_delegated_vars"][task.delegate_to]
        delegated["ansible_python_interpreter"] = scene.variables["ansible_python_interpreter"]


def fill(holder: Any, keywords: dict[str, Any], scene: Scene) -> None:
    for name, value in keywords.items():
        field = holder.fattributes.get(name)
        if not field or value is None:
            continue
        if field.isa in ("bool", "int", "float"):
            value = holder.get_validated_value(name, field, value, scene.templar)
        elif field.isa == "list" and name != "loop" and not isinstance(value, list):
            value = [value]
        setattr(holder, name, value)
