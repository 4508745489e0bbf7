"""The action behind every module: it runs local tasks in the resident process, and ships the others."""

from __future__ import annotations

import importlib
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from . import resident
from .templates import inert

COLLECTION = "playshift.core"


class ModuleAction(ActionBase):
    """Each module has a generated subclass, which sets `module`."""

    module: str

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        # Older versions of Ansible would overwrite a class attribute.
        self._supports_async = True
        super().run(tmp, task_vars)
        name = self._module_name()
        if name is None:
            return self._run_original(task_vars or {})
        return self.perform(name, dict(self._task.args), task_vars or {})

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    def perform(self, name: str, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if self.is_local and not self._connection.become and not self._task.async_val:
            return self._call_resident(name, args)
        in_background = self._task.async_val and not self._connection.has_native_async
        result: dict[str, Any] = self._execute_module(name, args, task_vars=task_vars, wrap_async=in_background)
        # Ansible does not let a module return this key, which older roles read.
        if "module_results" in result and "result" not in result:
            result["results"] = result["module_results"]
        return result

    def _call_resident(self, name: str, args: dict[str, Any]) -> dict[str, Any]:
        Display().vvv(f"playshift runs {name} in its resident process")
        environment: dict[str, object] = {}
        self._compute_environment_string(environment)
        env = {str(key): str(value) for key, value in environment.items()}
        args.update(
            _ansible_module_name=name, _ansible_check_mode=bool(self._task.check_mode), _ansible_diff=self._task.diff
        )
        result = resident.call("module", self.module, self._loader.get_basedir(), env, named=args)
        for stream in ("stdout", "stderr"):
            if isinstance(result.get(stream), str):
                result.setdefault(f"{stream}_lines", result[stream].splitlines())
        return inert(result)

    def _module_name(self) -> str | None:
        """The full name by which the task reached our module, or nothing if it means another collection's."""
        own = f"{COLLECTION}.{self.module}"
        found = self._shared_loader_obj.module_loader.find_plugin_with_context(
            self._task.action, collection_list=self._task.collections
        )
        if found.resolved_fqcn != own:
            # A namesake in library/ gives way.
            return None if found.plugin_resolved_collection else own
        return next((name for name in found.redirect_list if "." in name and not name.startswith("ansible.")), own)

    def _run_original(self, task_vars: dict[str, Any]) -> dict[str, Any]:
        """Runs another collection's module, which has one of our short names or borrows kubernetes.core's action."""
        try:
            original = importlib.import_module(f"ansible_collections.kubernetes.core.plugins.action.{self.module}")
        except ImportError:
            original = importlib.import_module("ansible.plugins.action.normal")
        action = original.ActionModule(
            self._task, self._connection, self._play_context, self._loader, self._templar, self._shared_loader_obj
        )
        try:
            return dict(action.run(task_vars=task_vars))
        finally:
            action.cleanup()
