"""A task's action plugin, or the plain one that runs a module, on a local connection."""

from __future__ import annotations

import sys
from typing import Any

from ansible import constants, errors
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.block import Block
from ansible.playbook.play import Play
from ansible.playbook.play_context import PlayContext
from ansible.playbook.task import Task
from ansible.plugins import loader as loaders
from ansible.template import Templar
from ansible.utils.display import Display

from . import modules
from .scene import Scene
from .tasks import Order, add_keywords, build_task
from .values import encode

MODULE_RUNNER = "ansible.legacy.normal"

modules.adapt()


def action(scene: Scene, order: Order, args: dict[str, Any]) -> Any:
    configured = constants.config.get_config_value("INTERPRETER_PYTHON")
    scene.variables["ansible_python_interpreter"] = order["python"] or configured
    task = build_task(scene, order, args)
    context = PlayContext()
    context.connection = "local"
    for name in ("check_mode", "diff", "no_log"):
        setattr(context, name, order[name])
    plugin = handler_name(task)
    if plugin != MODULE_RUNNER:
        add_keywords(scene, task, context)
    connection = connect(scene, context, order["become"])
    # The plugins that this one starts share the connection, so modules.py finds the scene there.
    connection.playshift_scene = scene
    connection.playshift_warm = order["warm"]
    handler = loaders.action_loader.get(
        plugin,
        task=task,
        connection=connection,
        play_context=context,
        loader=scene.loader,
        templar=scene.templar,
        shared_loader_obj=loaders,
        collection_list=task.collections,
    )
    try:
        result = handler.run(task_vars=scene.variables)
    except (errors.AnsibleActionFail, errors.AnsibleActionSkip) as error:
        result = {"msg": error.message, **(getattr(error, "result_contribution", None) or error.result)}
    finally:
        handler.cleanup(force=True)
    if not isinstance(result, dict):
        return encode(result)
    # A plugin may turn these on for its own task.
    hints = {f"_ansible_{name}": True for name in ("diff", "no_log") if getattr(task, name) and not order[name]}
    return encode({**plain(result), **hints})


def prepare(name: str) -> None:
    """Packs a module of a collection, which is most of its first call. A later role may change one of library/."""
    context, loader, task = PlayContext(), DataLoader(), Task(block=Block(play=Play()))
    connection = connect(None, context, None)
    if loaders.module_loader.find_plugin_with_context(name, ignore_deprecated=True).plugin_resolved_collection:
        task.squash()
        parts = (task, connection, context, loader, Templar(loader), loaders)
        handler = loaders.action_loader.get(MODULE_RUNNER, *parts)
        modules.payload(handler, name, {}, {"ansible_python_interpreter": sys.executable})


def connect(scene: Scene | None, context: Any, become: dict[str, Any] | None) -> Any:
    connection = loaders.connection_loader.get("ansible.builtin.local", context, None)
    connection.set_options(var_options={"ansible_pipelining": True})
    names = constants.config.get_plugin_vars("shell", connection._shell._load_name)
    options = {
        name: scene.templar.template(scene.variables[name]) for name in names if scene and name in scene.variables
    }
    connection._shell.set_options(var_options=options)
    if become:
        sudo = loaders.become_loader.get("ansible.builtin.sudo")
        sudo.set_options(direct={name: value for name, value in become.items() if value is not None})
        connection.set_become_plugin(sudo)
        context.become, context.become_method, context.become_user = True, "sudo", become["become_user"]
    return connection


def handler_name(task: Any) -> str:
    module = loaders.module_loader.find_plugin_with_context(task.action, collection_list=task.collections)
    if module.resolved and module.action_plugin:
        return str(module.action_plugin)
    has_own = loaders.action_loader.has_plugin(task.action, collection_list=task.collections)
    return str(task.action) if has_own else MODULE_RUNNER


def plain(result: dict[str, Any]) -> dict[str, Any]:
    """Since ansible-core 2.19, warnings and errors are objects whose `event` has the text."""
    for name in ("warnings", "deprecations"):
        if not result.get(name):
            result.pop(name, None)
    if isinstance(result.get("ansible_facts"), dict):
        result["ansible_facts"].pop("_ansible_facts_gathered", None)
    if "warnings" in result:
        result["warnings"] = [text_of(warning) for warning in result["warnings"]]
    if "deprecations" in result:
        result["deprecations"] = [deprecation_of(notice) for notice in result["deprecations"]]
        for notice in result["deprecations"]:
            Display().deprecated(notice["msg"])
    if result.get("failed") and not result.get("msg") and hasattr(result.get("exception"), "event"):
        result["msg"] = f"Module failed: {chain_of(result['exception'].event)}"
    # Before that, only the traceback says why a module crashed.
    if str(result.get("msg")).startswith("MODULE FAILURE") and result.get("module_stderr", "").strip():
        result["msg"] += f": {result['module_stderr'].strip().splitlines()[-1]}"
    if hasattr(result.get("exception"), "event"):
        result["exception"] = result["exception"].event.formatted_traceback or "(traceback unavailable)"
    return result


def deprecation_of(notice: Any) -> Any:
    if not hasattr(notice, "event"):
        return notice if isinstance(notice, dict) else {"msg": str(notice)}
    from ansible.module_utils._internal._event_utils import deprecation_as_dict

    return deprecation_as_dict(notice)


def chain_of(event: Any) -> str:
    """An error's message, then those of its causes."""
    cause = event.chain.event if event.chain and event.chain.follow else None
    return f"{event.msg.rstrip('.')}: {chain_of(cause)}" if cause else str(event.msg)


def text_of(notice: Any) -> str:
    return str(notice.event.msg if hasattr(notice, "event") else notice)
