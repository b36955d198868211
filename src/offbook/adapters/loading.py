"""Finding a Python adapter and checking its methods. This runs in the adapter's own process."""

import importlib
import inspect
import sys
from collections.abc import Callable
from functools import reduce
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

BY_PLACE = {"start": (), "send": ("session", "text"), "resume": ("session",), "close": ("session",)}
BY_NAME = {"start": ("character", "user", "greeting", "seed", "history"), "send": ("seed",)}


class UnusableError(Exception):
    """Its message says how to mend the adapter."""


def find_factory(source: str, name: str) -> Callable[[], object]:
    factory: object = find_named(source, name)
    if not callable(factory):
        raise UnusableError(f"{name} is not a class or a function. Name one that gives the app.")
    if inspect.isclass(factory) or inspect.isfunction(factory):
        _require_fit(name, factory, (), (), f"{name}()")
    return factory


def find_named(source: str, name: str) -> Any:
    sys.path.insert(0, str(Path.cwd()))
    is_file = source.lower().endswith(".py")
    module = _run_file(Path(source).resolve()) if is_file else _import(source)
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        own = [key for key, value in vars(module).items() if _is_defined_in(module, value)]
        has = f" It has {', '.join(own[:10])}." if own else ""
        raise UnusableError(f"{source} has no {name}.{has}") from None


class Method:
    """Is given only the optional arguments that it names."""

    def __init__(self, app: object, call: str) -> None:
        self._by_place, offered = BY_PLACE[call], BY_NAME.get(call, ())
        form = f"{call}({', '.join(('self', *self._by_place, *offered))})"
        self._method: Any = getattr(app, call, None)
        if not callable(self._method):
            kind = "None" if app is None else f"a {type(app).__name__}"
            raise UnusableError(f"it gave {kind}, which has no method `{call}`. Add {form}.")
        parameters = inspect.signature(self._method).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        # A history that vanished into **kwargs would pass for depth that was never reached.
        self.names = tuple(n for n in offered if n in parameters or (takes_any and n != "history"))
        _require_fit(f"`{call}`", self._method, self._by_place, self.names, form)

    def __call__(self, arguments: dict[str, object]) -> object:
        named = {name: arguments[name] for name in self.names if name in arguments}
        return self._method(*(arguments[name] for name in self._by_place), **named)


def _import(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise UnusableError(
            f"there is no module {name} in this folder or in Offbook's environment. Install it "
            "there, or give FILE.py:NAME or a URL."
        ) from None


def _run_file(path: Path) -> ModuleType:
    """As a script is run, with its folder first on the path, but not as __main__."""
    sys.path.insert(0, str(path.parent))
    name = path.stem if path.stem not in sys.modules else f"adapter_{path.stem}"
    spec = spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    # Cached bytecode would hide an edit that kept the file's size, within the same second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _is_defined_in(module: ModuleType, value: object) -> bool:
    is_code = inspect.isclass(value) or inspect.isfunction(value)
    return is_code and value.__module__ == module.__name__


def _require_fit(
    what: str, function: Any, by_place: tuple[str, ...], by_name: tuple[str, ...], form: str
) -> None:
    try:
        inspect.signature(function).bind(*by_place, **dict.fromkeys(by_name))
    except TypeError as error:
        raise UnusableError(f"{what} cannot be called ({error}). Write it as {form}.") from None
