"""Routes the names that playshift stands in for to playshift.core, in the memory of one Ansible process.

Importing this file does the work. It is a become plugin because ansible-playbook imports those before it reads a
playbook, and a vars plugin because every command imports those before it runs a task.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys

from ansible.plugins.become import BecomeBase
from ansible.plugins.vars import BaseVarsPlugin
from ansible.utils.collection_loader import AnsibleCollectionConfig

DOCUMENTATION = """
name: playshift
short_description: Selects playshift's modules
description: Takes effect by being on the plugin path. It is not a way to become a user, and it sets no variables.
"""

OVERLAY = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class BecomeModule(BecomeBase):
    name = "playshift"

    def build_become_command(self, cmd: str, shell: object) -> str:
        raise ValueError("playshift is not a become method")


class VarsModule(BaseVarsPlugin):
    REQUIRES_ENABLED = True

    def get_vars(self, loader: object, path: str, entities: object) -> dict[str, object]:
        return {}


def take_over() -> None:
    finder = AnsibleCollectionConfig.collection_finder
    ours = os.path.join(OVERLAY, "collections")
    if ours in finder._n_configured_paths:
        return
    # The stand-ins are empty collections, which are found only where the real ones are not installed.
    finder._n_configured_paths = [ours, *finder._n_configured_paths, os.path.join(OVERLAY, "stand-ins")]
    finder._n_cached_collection_paths = finder._n_cached_collection_qualified_paths = None
    for name in sorted(sys.modules):
        if name.partition(".")[0] == "ansible_collections" and name.count(".") < 2:
            importlib.reload(sys.modules[name])

    with open(os.path.join(OVERLAY, "routing.json"), encoding="utf-8") as file:
        routing = json.load(file)

    def reroute(collection_name: str, **_: object) -> None:
        if collection_name == "playshift.core":
            importlib.import_module("ansible_collections.playshift.core.plugins.plugin_utils.resident").start_early()
        if collection_name == "playshift.core" or collection_name in routing:
            # Ansible forks for each task. What it has loaded so far need not be scanned, and so copied, again.
            gc.freeze()
        collection = sys.modules.get(f"ansible_collections.{collection_name}")
        if collection is None or collection_name not in routing:
            return
        meta, added = collection._collection_meta, routing[collection_name]
        for kind, routes in added["plugin_routing"].items():
            meta.setdefault("plugin_routing", {}).setdefault(kind, {}).update(routes)
        for group, members in added["action_groups"].items():
            listed = meta.setdefault("action_groups", {}).setdefault(group, [])
            listed.extend(member for member in members if member not in listed)

    for name in routing:
        reroute(name)
    AnsibleCollectionConfig.on_collection_load += reroute
    # Node needs longer to start than Ansible needs to get from our first name to the first task.
    if os.environ.get("PLAYSHIFT_WRAPPED"):
        importlib.import_module("ansible_collections.playshift.core")


take_over()
