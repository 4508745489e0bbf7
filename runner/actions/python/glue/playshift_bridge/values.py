"""Python's values to and from the tagged JSON of wire.ts."""

from __future__ import annotations

import base64
import copy
import datetime
import json
import re
from collections import UserString
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any

from ansible import template
from ansible.errors import AnsibleError
from jinja2 import StrictUndefined, Undefined

from .channel import Channel
from .held import Held

# Since ansible-core 2.19 only marked text is a template. Before, all text was unless marked.
MARKS_TEMPLATES = hasattr(template, "trust_as_template")


def trusted(text: str) -> Any:
    return template.trust_as_template(text) if MARKS_TEMPLATES else text


def inert(text: str) -> Any:
    if MARKS_TEMPLATES or not re.search(r"\{[{%#]|^#jinja2:", text):
        return text
    from ansible.utils.unsafe_proxy import wrap_var

    return wrap_var(text)


# By ciphertext, the one string that stands for a vault value. A plugin that hands that very object back keeps the mark.
OPENED: dict[str, str] = {}
CIPHERTEXTS: dict[int, str] = {}


def opened(text: str, sealed: str) -> str:
    known = OPENED.setdefault(sealed, inert(text))
    # Python shares each shorter string.
    if len(known) > 1:
        CIPHERTEXTS[id(known)] = sealed
    return known


class Kept:
    """A value that only playshift understands, such as `omit`. It can be printed and handed back."""

    def __init__(self, number: int, text: str) -> None:
        self.number = number
        self.text = text

    def __str__(self) -> str:
        return self.text


class View(MutableMapping[Any, Any]):
    """Variables that stay in playshift until they are read."""

    def __init__(self, peer: Peer, number: int) -> None:
        self.peer = peer
        self.number = number
        self.known: dict[Any, Any] = {}
        self.removed: set[Any] = set()
        self.is_changed = False

    def __getitem__(self, key: Any) -> Any:
        if key not in self.known:
            found = [] if key in self.removed else self.peer.ask("get", Kept(self.number, ""), key)
            if not found:
                raise KeyError(key)
            self.known[key] = found[0]
        return self.known[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.known[key] = value
        self.is_changed = True

    def __delitem__(self, key: Any) -> None:
        self.known.pop(key, None)
        self.removed.add(key)
        self.is_changed = True

    def __iter__(self) -> Iterator[Any]:
        names = [name for name in self.peer.ask("keys", Kept(self.number, ""))[0] if name not in self.removed]
        return iter(dict.fromkeys([*names, *self.known]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return bool(self.known) or len(self) > 0

    def __or__(self, other: Mapping[Any, Any]) -> View:
        merged = self.copy()
        merged.update(other)
        return merged

    def __ror__(self, other: Mapping[Any, Any]) -> dict[Any, Any]:
        return {**other, **self}

    def __deepcopy__(self, memo: dict[int, Any]) -> View:
        twin = self.copy()
        twin.known = copy.deepcopy(self.known, memo)
        return twin

    def copy(self) -> View:
        twin = type(self)(self.peer, self.number)
        twin.known, twin.removed, twin.is_changed = dict(self.known), set(self.removed), self.is_changed
        return twin

    __copy__ = copy

    def raw_get(self, host: str) -> Any:
        """A method of Ansible's `hostvars`."""
        return self[host]

    def __repr__(self) -> str:
        return repr(dict(self))


class Variables(View, dict[Any, Any]):  # type: ignore[misc]
    """The task's variables, which in Ansible are a dict."""

    def __init__(self, peer: Peer, number: int) -> None:
        super().__init__(peer, number)
        # The JSON encoder asks for the items only of a dict that is not empty underneath.
        dict.__setitem__(self, None, None)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __ior__(self, other: Mapping[Any, Any]) -> Variables:  # type: ignore[override]
        self.update(other)
        return self


class Peer:
    """playshift, as a plugin's call sees it."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self._held = Held(lambda number: self.ask("held", number))

    def ask(self, question: str, *details: Any) -> list[Any]:
        """The answer is a list of one value, or of none."""
        return [self.decode(wire) for wire in self.channel.exchange(question, *map(encode, details))]

    def decode(self, wire: Any) -> Any:
        if not isinstance(wire, list):
            return inert(wire) if isinstance(wire, str) else wire
        tag, *parts = wire
        if tag == "view":
            return View(self, parts[0])
        if tag == "held":
            return self._held.get(*parts)
        if tag not in ("list", "tuple", "dict"):
            return DECODERS[tag](*parts)
        members = [self.decode(part) for part in parts]
        if tag == "dict":
            return dict(zip(members[::2], members[1::2]))
        return members if tag == "list" else tuple(members)


DECODERS: dict[str, Callable[..., Any]] = {
    "int": int,
    "float": float,
    "template": trusted,
    "bytes": base64.b64decode,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "timedelta": datetime.timedelta,
    "undefined": lambda message: StrictUndefined(hint=message),
    "broken": lambda message: StrictUndefined(hint=message, exc=AnsibleError),
    "kept": Kept,
    "vault": opened,
}


def encode(value: Any, keeps_marks: bool = False) -> Any:
    if keeps_marks and id(value) in CIPHERTEXTS:
        return ["vault", value, CIPHERTEXTS[id(value)]]
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return value if abs(value) < 2**53 else ["int", str(int(value))]
    if isinstance(value, float):
        return ["float", json.dumps(value)]
    if isinstance(value, Undefined):
        if value._undefined_exception is AnsibleError:
            raise AnsibleError(value._undefined_message)
        return ["undefined", value._undefined_message]
    if isinstance(value, Kept) or (isinstance(value, View) and not value.is_changed):
        return ["kept", value.number]
    if isinstance(value, Mapping):
        return ["dict", *(part for key, item in value.items() for part in (encode(key), encode(item, keeps_marks)))]
    if isinstance(value, (bytes, bytearray)):
        return ["bytes", base64.b64encode(value).decode()]
    if isinstance(value, datetime.datetime):
        offset = value.utcoffset()
        zone = [] if offset is None else [offset // datetime.timedelta(minutes=1)]
        return ["datetime", *value.timetuple()[:6], value.microsecond, *zone]
    if isinstance(value, datetime.date):
        return ["date", value.year, value.month, value.day]
    if isinstance(value, datetime.timedelta):
        return ["timedelta", str(value // datetime.timedelta(microseconds=1))]
    # A vaulted value is a sequence of characters, with the methods of text.
    if isinstance(value, Iterable) and not isinstance(value, UserString) and not hasattr(value, "splitlines"):
        return ["tuple" if isinstance(value, tuple) else "list", *(encode(item, keeps_marks) for item in value)]
    return str(value)
