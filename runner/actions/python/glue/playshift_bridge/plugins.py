"""Filters, tests and lookups."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from ansible.plugins import loader as loaders
from jinja2 import pass_context

from .scene import Scene
from .values import MARKS_TEMPLATES, encode, trusted


def describe(_scene: None, kind: str, name: str) -> Any:
    """Whether a plugin takes undefined arguments. None if there is no such plugin."""
    plugin = loaders.lookup_loader.get(name, class_only=True) if kind == "lookup" else function_of(kind, name)
    return None if plugin is None else getattr(plugin, "accept_args_markers", False) is True


def apply(scene: Scene, kind: str, name: str, args: list[Any], named: dict[str, Any]) -> Any:
    if kind == "lookup":
        lookup = loaders.lookup_loader.get(name, loader=scene.loader, templar=scene.templar)
        with running_template(scene.templar):
            return encode(lookup.run(args, variables=scene.variables, **named), keeps_marks=True)
    function = function_of(kind, name)
    if not hasattr(function, "jinja_pass_arg"):
        return encode(function(*args, **named), keeps_marks=True)
    return apply_in_template(scene, function, args, named)


def running_template(templar: Any) -> AbstractContextManager[None]:
    """Since ansible-core 2.19, a lookup can use Jinja's plugins only inside a template."""
    if not MARKS_TEMPLATES:
        return nullcontext()
    from . import engine

    return engine.running(templar)


@cache
def function_of(kind: str, name: str) -> Any:
    try:
        plugin = getattr(loaders, f"{kind}_loader").get(name)
    except KeyError:
        return None
    return plugin and plugin.j2_function


def apply_in_template(scene: Scene, function: Any, args: list[Any], named: dict[str, Any]) -> Any:
    """A function that asks for Jinja's context or environment needs a template to be running."""
    results: list[Any] = []
    errors: list[Exception] = []

    @pass_context
    def call(context: Any, _input: Any) -> str:
        wanted = {"context": context, "eval_context": context.eval_ctx, "environment": context.environment}
        try:
            results.append(encode(function(wanted[function.jinja_pass_arg.name], *args, **named), keeps_marks=True))
        except Exception as error:
            errors.append(error)
        return ""

    getattr(scene.templar, "_engine", scene.templar).environment.filters["playshift_call"] = call
    scene.templar.template(trusted("{{ 0 | playshift_call }}"))
    if errors:
        raise errors[0]
    return results[0]
