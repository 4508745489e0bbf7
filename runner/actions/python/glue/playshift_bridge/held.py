"""Large values that have crossed before. held.ts is the other side."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

MOST_HELD = 16


class Entry(NamedTuple):
    value: Any
    fingerprint: bytes | None
    template: int


class Held:
    def __init__(self, fetch: Callable[[int], list[Any]]) -> None:
        """`fetch` gives a value of this call, and whether it may be used again."""
        self._fetch = fetch
        self._entries: dict[str, Entry] = {}

    def get(self, key: str, template: int, number: int) -> Any:
        """As in Ansible, a plugin's changes to a value last until the template ends."""
        entry = self._entries.pop(key, None)
        if entry is None or (entry.template != template and not is_unchanged(entry)):
            value, is_lasting = self._fetch(number)
            if not is_lasting:
                return value
            entry = Entry(value, fingerprint_of(value), template)
        self._entries[key] = entry._replace(template=template)
        if len(self._entries) > MOST_HELD:
            del self._entries[next(iter(self._entries))]
        return entry.value


def is_unchanged(entry: Entry) -> bool:
    return entry.fingerprint is not None and fingerprint_of(entry.value) == entry.fingerprint


def fingerprint_of(value: Any) -> bytes | None:
    """Unlike `==`, it tells 1 from True and one order of keys from another."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True
    try:
        pickler.dump(value)
    except Exception:
        return None
    return buffer.getvalue()
