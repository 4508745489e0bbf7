"""A fork that answers calls, one at a time."""

from __future__ import annotations

import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from ansible import constants
from ansible.errors import AnsibleUndefinedVariable
from ansible.parsing import vault
from ansible.plugins import loader as loaders
from ansible.plugins.action import ActionBase
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display
from jinja2 import UndefinedError

from . import actions, modules, plugins
from .channel import Channel
from .scene import Scene
from .values import MARKS_TEMPLATES, Peer

CALLS: dict[str, Callable[..., Any]] = {"describe": plugins.describe, "apply": plugins.apply, "action": actions.action}


def preload() -> None:
    """The part of the setup that all workers share."""
    if hasattr(loaders, "init_plugin_loader"):
        loaders.init_plugin_loader()
    ActionBase._execute_module = modules.execute_module
    if MARKS_TEMPLATES:
        from . import engine

        engine.adapt()


def serve(connection: socket.socket) -> None:
    # In a group of its own, it can be ended together with the programs that it starts.
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    channel = Channel(connection)
    channel.send(os.getpid())
    peer = Peer(channel)
    setup = channel.receive()
    redirect_display(peer, setup["verbosity"])
    add_paths(setup)
    secrets = unlock(setup["passwords"])
    folder, environment = os.getcwd(), dict(os.environ)
    while True:
        channel.send(*answer(peer, secrets, *channel.receive()))
        # Under Ansible each task has a process of its own, so plugins do not clean up.
        os.chdir(folder)
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)


def answer(peer: Peer, secrets: list[Any], name: str, place: Any, *args: Any) -> list[Any]:
    scene = place and Scene(peer, secrets, **peer.decode(place))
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
    secrets = [("default", vault.VaultSecret(password.encode())) for password in passwords]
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
