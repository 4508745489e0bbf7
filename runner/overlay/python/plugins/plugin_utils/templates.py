"""Renders a `template` argument with Ansible's own engine, which has the task's variables and plugins."""

from __future__ import annotations

import os
from typing import Any

from ansible import template as engine
from ansible.module_utils.parsing.convert_bool import boolean

# ansible-core 2.19 made text inert unless it is marked as a template. Before, it was the other way round.
TRUST_IS_EXPLICIT = hasattr(engine, "trust_as_template")
DELIMITERS = ("block_start_string", "block_end_string", "variable_start_string", "variable_end_string")


def render(templar: Any, text: str, path: str, options: dict[str, Any], task_vars: dict[str, Any]) -> object:
    syntax = {name: options[name] for name in DELIMITERS if options.get(name)}
    syntax["newline_sequence"] = (options.get("newline_sequence") or "\n").replace("\\n", "\n").replace("\\r", "\r")
    syntax["trim_blocks"] = boolean(options.get("trim_blocks", True))
    syntax["lstrip_blocks"] = boolean(options.get("lstrip_blocks", False))
    bases = [*task_vars.get("ansible_search_path", []), os.path.dirname(path)]
    surroundings = {
        "searchpath": [folder for base in bases for folder in (os.path.join(base, "templates"), base)],
        "available_variables": {**engine.generate_ansible_template_vars(options["path"], path), **task_vars},
    }
    if TRUST_IS_EXPLICIT:
        scoped = templar.copy_with_new_env(**surroundings)
        return scoped.template(engine.trust_as_template(text), escape_backslashes=False, overrides=syntax)
    scoped = templar.copy_with_new_env(environment_class=engine.AnsibleEnvironment, **surroundings, **syntax)
    return scoped.do_template(text, preserve_trailing_newlines=True, escape_backslashes=False)


def inert(data: dict[str, Any]) -> dict[str, Any]:
    """A result whose text is never taken for a template."""
    if TRUST_IS_EXPLICIT:
        return data
    from ansible.utils.unsafe_proxy import wrap_var

    return dict(wrap_var(data))
