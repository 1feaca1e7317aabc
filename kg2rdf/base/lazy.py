"""Imports that wait until they are needed, since start-up is most of a warm run."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

_providers: dict[str, str] = {}


def lazy_exports(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for `package` that takes each name from its module on first use."""

    def export(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{modules[name]}"), name)

    return export


def provide(module: str, *functions: str) -> None:
    """Say which module has functions that a lower tier calls, so that the lower tier need not name it."""
    _providers.update(dict.fromkeys(functions, module))


def provided(function: str) -> Any:
    return getattr(importlib.import_module(_providers[function]), function)
