"""Routes the names that playshift stands in for to playshift.core, in the memory of one Ansible process.

Importing this file does the work. It is a become plugin because ansible-playbook imports those before it reads a
playbook, and a vars plugin because every command imports those before it runs a task.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from ansible.plugins.become import BecomeBase
from ansible.plugins.vars import BaseVarsPlugin
from ansible.release import __version__
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display

DOCUMENTATION = """
name: playshift
short_description: Selects playshift's modules
description: Takes effect by being on the plugin path. It is not a way to become a user, and it sets no variables.
"""

OVERLAY = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
COLLECTION = "playshift.core"
PLUGIN_UTILS = f"ansible_collections.{COLLECTION}.plugins.plugin_utils"
OLDEST, NEWEST = (2, 14), (2, 20)
SUPPORTS = "supports ansible-core {}.{} to {}.{}".format(*OLDEST, *NEWEST)


class BecomeModule(BecomeBase):
    name = "playshift"

    def build_become_command(self, cmd: str, shell: object) -> str:
        raise ValueError("playshift is not a become method")


class VarsModule(BaseVarsPlugin):
    REQUIRES_ENABLED = True

    def get_vars(self, loader: object, path: str, entities: object) -> dict[str, object]:
        return {}


class Routes:
    """Keeps each collection's own routing beside the one that leads to playshift."""

    def __init__(self, added: dict[str, Any]) -> None:
        self._added = added
        self._tables: list[tuple[dict[str, Any], object, object]] = []
        self._in_force = True

    def reroute(self, collection_name: str, **_: object) -> None:
        if collection_name == COLLECTION:
            importlib.import_module(f"{PLUGIN_UTILS}.masking")
            importlib.import_module(f"{PLUGIN_UTILS}.resident").start_early()
        if collection_name == COLLECTION or collection_name in self._added:
            # Ansible forks for each task. What it has loaded so far need not be scanned, and so copied, again.
            gc.freeze()
        collection = sys.modules.get(f"ansible_collections.{collection_name}")
        if collection is None or collection_name not in self._added:
            return
        meta, added = collection._collection_meta, self._added[collection_name]
        own = meta.get("plugin_routing") or {}
        ours = {kind: {**(own.get(kind) or {}), **routes} for kind, routes in added["plugin_routing"].items()}
        self._tables.append((meta, own, {**own, **ours}))
        self._enforce(self._in_force)
        for group, members in added["action_groups"].items():
            listed = meta.setdefault("action_groups", {}).setdefault(group, [])
            listed.extend(member for member in members if member not in listed)

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        """Meanwhile every name means what it does without playshift."""
        before = self._in_force
        self._enforce(False)
        try:
            yield
        finally:
            self._enforce(before)

    def _enforce(self, in_force: bool) -> None:
        self._in_force = in_force
        for meta, own, ours in self._tables:
            meta["plugin_routing"] = ours if in_force else own


def take_over() -> None:
    finder = AnsibleCollectionConfig.collection_finder
    ours = os.path.join(OVERLAY, "collections")
    if ours in finder._n_configured_paths:
        return
    with open(os.path.join(OVERLAY, "files.json"), encoding="utf-8") as file:
        for path in json.load(file):
            os.stat(os.path.join(OVERLAY, path))
    # The stand-ins are empty collections, which are found only where the real ones are not installed.
    finder._n_configured_paths = [ours, *finder._n_configured_paths, os.path.join(OVERLAY, "stand-ins")]
    finder._n_cached_collection_paths = finder._n_cached_collection_qualified_paths = None
    for name in sorted(sys.modules):
        if name.partition(".")[0] == "ansible_collections" and name.count(".") < 2:
            importlib.reload(sys.modules[name])

    with open(os.path.join(OVERLAY, "routing.json"), encoding="utf-8") as file:
        added = json.load(file)
    routes = finder.playshift_routes = Routes(added)
    for name in added:
        routes.reroute(name)
    AnsibleCollectionConfig.on_collection_load += routes.reroute
    # Node needs longer to start than Ansible needs to get from our first name to the first task.
    if os.environ.get("PLAYSHIFT_WRAPPED"):
        importlib.import_module(f"ansible_collections.{COLLECTION}")
    if not OLDEST <= tuple(int(part) for part in __version__.split(".")[:2]) <= NEWEST:
        try_out()


def try_out() -> None:
    """With an untested version, sees whether the routes have any effect."""
    from ansible.plugins.loader import module_loader

    for name in ("k8s", "kubernetes.core.k8s"):
        if module_loader.find_plugin_with_context(name).resolved_fqcn != f"{COLLECTION}.k8s":
            raise LookupError(f"the name {name} does not lead to its module")
    Display().warning(f"playshift {SUPPORTS}, and this is {__version__}. Its modules are in use all the same.")


try:
    take_over()
except FileNotFoundError as error:
    # Ansible would skip a plugin that raises anything else, and go on without playshift.
    sys.exit(f"playshift: {error.filename} is missing, so nothing was run. Install or write the overlay again.")
except Exception as error:
    sys.exit(f"playshift cannot take effect in ansible-core {__version__}, so nothing was run: {error}. It {SUPPORTS}.")
