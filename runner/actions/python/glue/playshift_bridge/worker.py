"""A fork that answers calls, one at a time."""

from __future__ import annotations

import importlib
import os
import socket
from collections.abc import Callable
from typing import Any

from ansible import constants
from ansible.errors import AnsibleUndefinedVariable
from ansible.parsing import vault
from ansible.plugins import loader as loaders
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display
from jinja2 import UndefinedError

from . import plugins
from .channel import Channel
from .forks import enter
from .scene import Scene
from .values import MARKS_TEMPLATES, Peer


def action(scene: Scene, *args: Any) -> Any:
    # Filters, tests and lookups do without the half of Ansible that this imports.
    from . import actions

    return actions.action(scene, *args)


def prepare(_scene: None, name: str) -> None:
    """Loads most of what a module's first task would."""
    from . import actions

    actions.prepare(name)


CALLS: dict[str, Callable[..., Any]] = {
    "describe": plugins.describe,
    "apply": plugins.apply,
    "prepare": prepare,
    "action": action,
}

# What each run's first call would import. Plugins are left for the run to find, since its own come first.
FIRST_NEEDED = (
    "playshift_bridge.actions",
    "ansible_collections.ansible.builtin",
    "ansible.plugins.connection.local",
    "ansible.plugins.filter.core",
    "ansible.plugins.filter.mathstuff",
    "ansible.plugins.lookup",
)


def preload(is_lasting: bool) -> str:
    """The part of the setup that all runs share. Gives the folder in which each makes its own."""
    if hasattr(loaders, "init_plugin_loader"):
        loaders.init_plugin_loader()
    if MARKS_TEMPLATES:
        from . import engine

        engine.adapt()
    if is_lasting:
        for name in FIRST_NEEDED:
            importlib.import_module(name)
    return str(constants.DEFAULT_LOCAL_TMP)


def serve(connection: socket.socket) -> None:
    # In a group of its own, it can be ended together with the programs that it starts.
    os.setsid()
    channel = Channel(connection)
    channel.send(os.getpid())
    peer = Peer(channel)
    setup = channel.receive()
    enter(setup["cwd"], setup["env"])
    # Ansible keeps packed modules there by name, which in another run may mean another file.
    constants.DEFAULT_LOCAL_TMP = setup["scratch"]
    redirect_display(peer, setup["verbosity"])
    add_paths(setup)
    secrets = unlock(setup["passwords"])
    # The public mapping decodes every entry, which would cost more than a filter's call.
    encoded = os.environ._data  # type: ignore[attr-defined]
    untouched = dict(encoded)
    while True:
        channel.send(*answer(peer, secrets, *channel.receive()))
        # Under Ansible each task has a process of its own, so plugins do not clean up.
        os.chdir(setup["cwd"])
        if encoded != untouched:
            enter(setup["cwd"], setup["env"])


def answer(peer: Peer, secrets: list[Any], name: str, place: Any, *args: Any) -> list[Any]:
    scene = place and Scene(peer, secrets, *place)
    try:
        return ["return", CALLS[name](scene, *map(peer.decode, args))]
    except Exception as error:
        message = str(error) or type(error).__name__
        return ["raise", message, isinstance(error, (UndefinedError, AnsibleUndefinedVariable))]
    finally:
        if scene:
            scene.close()


def add_paths(setup: dict[str, Any]) -> None:
    AnsibleCollectionConfig.playbook_paths = setup["playbooks"]
    for folder in setup["folders"]:
        loaders.add_all_plugin_dirs(folder)
    for kind, paths in setup["paths"].items():
        for path in filter(os.path.isdir, paths):
            getattr(loaders, f"{kind}_loader").add_directory(path)


def unlock(passwords: list[str]) -> list[Any]:
    secrets = [("default", vault.VaultSecret(password.encode(errors="surrogateescape"))) for password in passwords]
    if hasattr(vault, "VaultSecretsContext"):
        vault.VaultSecretsContext.initialize(vault.VaultSecretsContext(secrets))
    return secrets


def redirect_display(peer: Peer, verbosity: int) -> None:
    def deprecated(msg: str, *_args: Any, **_options: Any) -> None:
        if constants.DEPRECATION_WARNINGS:
            peer.ask("warn", f"Deprecated: {msg}")

    def say(msg: str, *_args: Any, log_only: bool = False, **_options: Any) -> None:
        if not log_only:
            peer.ask("say", msg)

    display = Display()
    display.verbosity = verbosity
    display.display = say
    display.deprecated = deprecated
    display.warning = lambda msg, *_args, **_options: peer.ask("warn", msg)
