"""A visual debugger and teaching environment for LLVM IR.

The names in `__all__` are the Python API. Everything else in the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irdebug.api import InputError, Program, Run, load, loads

__all__ = ["InputError", "Program", "Run", "load", "loads"]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that commands start without it."""
    if name in __all__:
        return getattr(import_module("irdebug.api"), name)
    raise AttributeError(f"module 'irdebug' has no attribute '{name}'")
