"""Global variables that a module only declares."""

from typing import TYPE_CHECKING

from irdebug.interp.contents import write_marks
from irdebug.interp.objects import UNDRAWN, MemoryObject
from irdebug.interp.values import Pointer
from irdebug.ir.model import Global
from irdebug.ir.types import PTR

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

STREAMS = ("stdin", "stdout", "stderr")  # by file descriptor
_STREAM_SYMBOLS = {symbol: name for name in STREAMS for symbol in (name, f"__{name}p")}


def initialize_external(machine: "Machine", variable: Global, target: MemoryObject) -> None:
    if variable.name in _STREAM_SYMBOLS and variable.type == PTR:
        stream = machine.memory.allocate("stream", _STREAM_SYMBOLS[variable.name], 0, 8)
        machine.program.codec(PTR).write(machine, target, 0, Pointer(stream))
    elif variable.name == "__libc_single_threaded":
        target.data[:1] = b"\1"[: target.size]
    else:  # nothing is known of its value, which is therefore drawn, once
        write_marks(target, 0, target.size, UNDRAWN)
