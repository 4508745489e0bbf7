"""The action behind every module: it runs local tasks in the resident process, and the others on their host."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from . import masking, resident
from .original import run_original
from .remote import Host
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
            return run_original(self, task_vars or {})
        masking.hide_raw_output()
        try:
            return self.perform(name, dict(self._task.args), task_vars or {})
        except resident.NoNode as error:
            cause = error
        return run_original(self, task_vars or {}, cause)

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    def perform(self, name: str, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        environment: dict[str, object] = {}
        self._compute_environment_string(environment)
        env = {str(key): str(value) for key, value in environment.items()}
        if self._task.async_val:
            Host(self, env).require_node()
            in_background = not self._connection.has_native_async
            return dict(self._execute_module(name, args, task_vars=task_vars, wrap_async=in_background))
        args.update(
            _ansible_module_name=name,
            _ansible_check_mode=bool(self._task.check_mode),
            _ansible_diff=self._task.diff,
            _ansible_no_log=bool(self._task.no_log),
        )
        if self.is_local and not self._connection.become:
            Display().vvv(f"playshift runs {name} in its resident process")
            result = resident.call("module", self.module, self._loader.get_basedir(), env, named=args)
        else:
            Display().vvv(f"playshift runs {name} on the host")
            result = Host(self, env).run_module(self.module, args)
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
            # A namesake in library/ gives way, but many projects wrote a `helm` of their own, with other arguments.
            return None if found.plugin_resolved_collection or self.module.startswith("helm") else own
        return next((name for name in found.redirect_list if "." in name and not name.startswith("ansible.")), own)
