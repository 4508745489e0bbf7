"""Lets the template engine of ansible-core 2.19 and later read a `View`. By itself it takes only real dicts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ansible._internal._templating import _jinja_bits, _lazy_containers
from ansible._internal._templating._engine import TemplateOptions
from ansible._internal._templating._jinja_common import JinjaCallContext, UndefinedMarker
from ansible._internal._templating._utils import TemplateContext
from jinja2 import StrictUndefined

from .values import Variables, View

layers_in_ansible = _jinja_bits._flatten_and_lazify_vars
read_from_playshift = View.__getitem__


def adapt() -> None:
    _jinja_bits._flatten_and_lazify_vars = layers
    _jinja_bits._FINALIZE_FAST_PATH_EXACT_MAPPING_TYPES |= {View, Variables}
    _lazy_containers.register_known_types(View, Variables, StrictUndefined)
    View.__getitem__ = read  # type: ignore[method-assign]


@contextmanager
def running(templar: Any) -> Iterator[None]:
    """The state of a template that calls a plugin, without the time that compiling one takes."""
    template = TemplateContext(template_value="", templar=templar._engine, options=TemplateOptions.DEFAULT)
    with template, JinjaCallContext(accept_lazy_markers=False):
        yield


class Rendering(Mapping[Any, Any]):
    """Variables as a running template sees them."""

    def __init__(self, variables: View) -> None:
        self._variables = variables

    def __getitem__(self, key: Any) -> Any:
        return TemplateContext.current().templar.template(self._variables[key])

    def __contains__(self, key: Any) -> bool:
        return key in self._variables

    def __iter__(self) -> Iterator[Any]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)


def layers(variables: Any) -> Iterable[Any]:
    if isinstance(variables, View):
        return [Rendering(variables)]
    return [variables] if isinstance(variables, Rendering) else list(layers_in_ansible(variables))


def read(self: View, key: Any) -> Any:
    value = read_from_playshift(self, key)
    in_template = type(value) is StrictUndefined and TemplateContext.current(optional=True)
    return UndefinedMarker(hint=value._undefined_message) if in_template else value
