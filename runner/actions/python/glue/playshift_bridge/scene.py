"""What Ansible hands to a plugin beside its arguments."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ansible.parsing.dataloader import DataLoader
from ansible.template import Templar

from .values import Peer, Variables


class Scene:
    def __init__(self, peer: Peer, secrets: list[Any], view: int, base: str) -> None:
        self.peer = peer
        self._view = view
        self._secrets = secrets
        self._base = base

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.peer, self._view)

    @cached_property
    def loader(self) -> Any:
        loader = DataLoader()
        loader.set_basedir(self._base)
        loader.set_vault_secrets(self._secrets)
        return loader

    @cached_property
    def templar(self) -> Any:
        return Templar(loader=self.loader, variables=self.variables)

    def close(self) -> None:
        """Removes the decrypted copies of vaulted files."""
        if "loader" in vars(self):
            self.loader.cleanup_all_tmp_files()
