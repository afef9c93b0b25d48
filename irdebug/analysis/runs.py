"""The one way to start a run, whatever its entry function."""

from collections.abc import Callable

from irdebug.interp import startup
from irdebug.interp.machine import Machine
from irdebug.interp.options import RunOptions
from irdebug.ir.module import Module


def start(
    module: Module, options: RunOptions, read_input: Callable[[], bytes] | None = None
) -> Machine:
    """A machine at step 0. Raises InputError for a bad entry function or bad arguments."""
    return startup.start(module, options, read_input)
