"""Filters, tests and lookups."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from ansible.plugins import loader as loaders
from jinja2 import pass_context

from .scene import Scene
from .values import encode, trusted


def describe(_scene: None, kind: str, name: str) -> Any:
    """Whether a plugin takes undefined arguments. None if there is no such plugin."""
    plugin = loaders.lookup_loader.get(name, class_only=True) if kind == "lookup" else function_of(kind, name)
    return None if plugin is None else getattr(plugin, "accept_args_markers", False) is True


def apply(scene: Scene, kind: str, name: str, args: list[Any], named: dict[str, Any]) -> Any:
    if kind == "lookup":
        lookup = loaders.lookup_loader.get(name, loader=scene.loader, templar=scene.templar)
        return in_template(scene, lambda _context: lookup.run(args, variables=scene.variables, **named))
    function = function_of(kind, name)
    if not hasattr(function, "jinja_pass_arg"):
        return encode(function(*args, **named))

    def with_context(context: Any) -> Any:
        wanted = {"context": context, "eval_context": context.eval_ctx, "environment": context.environment}
        return function(wanted[function.jinja_pass_arg.name], *args, **named)

    return in_template(scene, with_context)


@cache
def function_of(kind: str, name: str) -> Any:
    try:
        plugin = getattr(loaders, f"{kind}_loader").get(name)
    except KeyError:
        return None
    return plugin and plugin.j2_function


def in_template(scene: Scene, work: Callable[[Any], Any]) -> Any:
    """A lookup, or a function that asks for Jinja's context or environment, needs a template to be running."""
    results: list[Any] = []
    errors: list[Exception] = []

    @pass_context
    def call(context: Any, _input: Any) -> str:
        try:
            results.append(encode(work(context)))
        except Exception as error:
            errors.append(error)
        return ""

    getattr(scene.templar, "_engine", scene.templar).environment.filters["playshift_call"] = call
    scene.templar.template(trusted("{{ 0 | playshift_call }}"))
    if errors:
        raise errors[0]
    return results[0]
