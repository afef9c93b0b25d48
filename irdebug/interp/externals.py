"""Global variables that a module only declares."""

from typing import TYPE_CHECKING

from irdebug.interp.contents import write_marks
from irdebug.interp.objects import UNDRAWN, MemoryObject
from irdebug.ir.model import Global

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine


def initialize_external(machine: "Machine", variable: Global, target: MemoryObject) -> None:
    """Nothing is known of its value, which is therefore drawn, once."""
    write_marks(target, 0, target.size, UNDRAWN)
