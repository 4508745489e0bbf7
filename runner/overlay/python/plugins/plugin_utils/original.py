"""What a task would run without playshift."""

from __future__ import annotations

import contextlib
import hashlib
import os
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.loader import action_loader, module_loader
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display

from .resident import FOLDER, NoNode


def run_original(action: Any, task_vars: dict[str, Any], cause: NoNode | None = None) -> dict[str, Any]:
    """Runs the task with the routes to playshift suspended. `cause` says why one of our own names ends up here."""
    task, written = action._task, action._task.action
    routes = getattr(AnsibleCollectionConfig.collection_finder, "playshift_routes", None)
    with routes.suspended() if routes else contextlib.nullcontext():
        handlers = ((name, _handler_of(name, task)) for name in (written, f"kubernetes.core.{action.module}"))
        name, handler = next((pair for pair in handlers if pair[1]), (written, None))
        if handler is None:
            raise AnsibleActionFail(f"{cause.message if cause else ''} No other {written} is installed.".strip())
        if cause:
            _warn_once(task.delegate_to or task_vars.get("inventory_hostname", ""), cause)
        original = action_loader.get(
            handler,
            task=task,
            connection=action._connection,
            play_context=action._play_context,
            loader=action._loader,
            templar=action._templar,
            shared_loader_obj=action._shared_loader_obj,
            collection_list=task.collections,
        )
        task.action = name
        try:
            return dict(original.run(task_vars=task_vars))
        finally:
            task.action = written
            original.cleanup()


def _handler_of(name: str, task: Any) -> str | None:
    """The action plugin for a module that is not playshift's."""
    module = module_loader.find_plugin_with_context(name, collection_list=task.collections)
    if not module.resolved or module.plugin_resolved_collection == "playshift.core":
        return None
    own = action_loader.find_plugin_with_context(name, collection_list=task.collections)
    has_own = own.resolved and own.plugin_resolved_collection != "playshift.core"
    return str(module.action_plugin or (name if has_own else "ansible.legacy.normal"))


def _warn_once(host: str, cause: NoNode) -> None:
    """Each task has a process of its own, so a file remembers."""
    mark = os.path.join(FOLDER, f"playshift-warned-{hashlib.sha256(host.encode()).hexdigest()}")
    with contextlib.suppress(FileExistsError), open(mark, "x", encoding="utf-8"):
        Display().warning(f"{host} runs the original modules. {cause.message}")
