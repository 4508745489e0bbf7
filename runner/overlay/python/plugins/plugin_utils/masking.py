"""Masks secrets in the copy of a result that Ansible gives to callbacks. Importing this file puts that in force.

Registered results are made from the original, and keep their data. The resident process knows what is secret.
"""

from __future__ import annotations

import os
import re
from typing import Any

from ansible.executor import task_result
from ansible.utils.display import Display

from . import resident

# Since ansible-core 2.19, and before.
OWNER, METHOD, DATA = (
    (task_result._RawTaskResult, "as_callback_task_result", "_return_data")
    if hasattr(task_result, "_RawTaskResult")
    else (task_result.TaskResult, "clean_copy", "_result")
)
MODULES = set(os.listdir(os.path.join(os.path.dirname(__file__), "..", "modules")))
LABEL = "_ansible_item_label"
HARMLESS = ("changed", "msg", "exception", "warnings", "deprecations", "attempts", "retries")
# An exit code and standard output, as the SSH connection shows them.
RAW_OUTPUT = re.compile(r"""^(\(-?\d+, )b(['"]).+?(?<!\\)\2(?=, b)""")

copy_in_ansible = getattr(OWNER, METHOD)


def copy_for_callback(self: Any) -> Any:
    shown = copy_in_ansible(self)
    setattr(shown, DATA, _masked(getattr(shown, DATA), shown._task))
    return shown


def hide_raw_output() -> None:
    """For the rest of this task, -vvv does not print a module's answer before it is masked."""
    display = Display()

    def verbose(msg: object, *args: object, **options: object) -> None:
        Display.verbose(display, RAW_OUTPUT.sub(r"\1<hidden by playshift>", str(msg)), *args, **options)

    display.verbose = verbose


def _masked(result: dict[str, Any], task: Any) -> dict[str, Any]:
    module = str(task.action).rpartition(".")[2]
    if module in MODULES:
        result = _without_arguments(result)
    examined = _loop_items(result, task.args.get("var")) if module == "debug" else result
    if not any(isinstance(value, (dict, list)) for value in examined.values()):
        return result
    try:
        for path, mask in resident.call("mask", "masking", os.sep, {}, named=examined):
            result = _replaced(result, path, mask)
    except Exception as error:
        # Ansible would not survive an error here, and another's result may hold anything.
        if module not in MODULES:
            return result
        harmless = {key: result[key] for key in HARMLESS if key in result}
        return {**harmless, "censored": f"the output has been hidden, since it could not be masked: {error}"}
    return result


def _loop_items(result: Any, wanted: object) -> dict[Any, Any]:
    """The parts of a `debug` result that it was not asked to show."""
    if not isinstance(result, dict):
        return {}
    parts = {key: result[key] for key in (LABEL, result.get("ansible_loop_var")) if key in result and key != wanted}
    if wanted != "results" and isinstance(result.get("results"), list):
        parts["results"] = [_loop_items(item, wanted) for item in result["results"]]
    return parts


def _without_arguments(result: Any) -> Any:
    """An original module repeats its arguments, among which a Secret may be plain text."""
    if not isinstance(result, dict):
        return result
    kept = {key: value for key, value in result.items() if key != "invocation"}
    if isinstance(kept.get("results"), list):
        kept["results"] = [_without_arguments(item) for item in kept["results"]]
    return kept


def _replaced(parent: Any, path: list[Any], mask: str) -> Any:
    if not path:
        return mask
    changed: Any = list(parent) if isinstance(path[0], int) else dict(parent)
    # JSON has made text of a key such as 80.
    key = path[0] if isinstance(path[0], int) or path[0] in parent else _key_written_as(path[0], parent)
    changed[key] = _replaced(parent[key], path[1:], mask)
    return changed


def _key_written_as(text: str, parent: Any) -> Any:
    return next(key for key in parent if resident.to_json(key) == text)


setattr(OWNER, METHOD, copy_for_callback)
