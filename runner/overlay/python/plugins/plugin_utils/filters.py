"""Filters that the resident process carries out."""

from __future__ import annotations

import os
from collections.abc import Callable

from . import resident


def resident_filter(name: str) -> Callable[..., object]:
    def apply(value: object, /, *args: object, **named: object) -> object:
        return resident.call("filter", name, os.curdir, {}, args=[value, *args], named=named)

    return apply
