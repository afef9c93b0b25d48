"""A module made ready to run: an object for each global, and code for each function."""

from functools import cache, partial
from typing import TYPE_CHECKING

from irdebug.interp.code import Code
from irdebug.interp.constants import evaluate, initialize
from irdebug.interp.memory.codec import build_codec
from irdebug.interp.memory.objects import MemoryObject, ObjectKind
from irdebug.interp.stops import Unsupported
from irdebug.interp.values import NULL, Pointer, Value
from irdebug.ir import Function, Global
from irdebug.ir import operands as op
from irdebug.ir.layout import UnsizedType
from irdebug.ir.types import PTR

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

_FUNCTION_ALIGNMENT = 16
LDS_ADDRESS_SPACE = 3
STREAMS = ("stdin", "stdout", "stderr")  # by file descriptor
_STREAM_SYMBOLS = {symbol: name for name in STREAMS for symbol in (name, f"__{name}p")}


class LoadedProgram:
    """Belongs to one machine. Once `load` is done, nothing here depends on the step."""

    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.module = machine.module
        self.options = machine.options
        self.layout = machine.layout
        self.objects: dict[str, MemoryObject] = {}  # of globals and functions, by name
        self.functions: dict[MemoryObject, Function] = {}
        self.blocks: dict[MemoryObject, tuple[str, str]] = {}  # those whose address is taken
        self.block_objects: dict[tuple[str, str], MemoryObject] = {}
        self.code = cache(partial(Code, self))
        self.codec = cache(partial(build_codec, self.layout))

    def load(self) -> None:
        memory = self.machine.memory
        for name, function in self.module.functions.items():
            if not name.startswith("llvm."):
                self.objects[name] = memory.allocate(
                    ObjectKind.FUNCTION, f"@{name}", 0, _FUNCTION_ALIGNMENT
                )
                self.functions[self.objects[name]] = function
        self._allocate_blocks()
        variables = [
            variable
            for variable in self.module.globals.values()
            if variable.kind in ("global", "constant") and not variable.name.startswith("llvm.")
        ]
        for variable in variables:
            self.objects[variable.name] = self.machine.allocate_global(variable)
        for variable in variables:
            self._initialize(variable, self.objects[variable.name])

    def _allocate_blocks(self) -> None:
        if "blockaddress(" not in self.module.printed:
            return
        targets = [
            (function.name, label)
            for function in self.module.functions.values()
            for found in function.instructions
            for label in (found.labels if found.opcode == "indirectbr" else ())
        ]
        for place in dict.fromkeys([*targets, ("", "")]):
            created = self.machine.memory.allocate(ObjectKind.BLOCK, f"%{place[1]}", 0, 1)
            self.block_objects[place], self.blocks[created] = created, place

    def _initialize(self, variable: Global, target: MemoryObject) -> None:
        unwritten = isinstance(variable.initializer, op.Undef | op.PoisonConstant)
        external_lds = target.kind == ObjectKind.LDS and not variable.initializer
        if external_lds or (variable.address_space == LDS_ADDRESS_SPACE and unwritten):
            target.forget_contents()  # hardware never initialises LDS
        elif variable.initializer:
            initialize(self.machine, target, 0, variable.initializer)
        elif variable.name in _STREAM_SYMBOLS and variable.type == PTR:
            name = _STREAM_SYMBOLS[variable.name]
            stream = self.machine.memory.allocate(ObjectKind.STREAM, name, 0, 8)
            self.codec(PTR).write(self.machine, target, 0, Pointer(stream))
        elif variable.name == "__libc_single_threaded":
            target.write_bytes(0, b"\1"[: target.size])
        else:  # only declared: nothing is known of its value
            target.write_undef(0, target.size)
        target.constant = variable.kind == "constant"

    def size_and_alignment(self, variable: Global) -> tuple[int, int]:
        try:
            size, least = self.layout.size(variable.type), self.layout.alignment(variable.type)
        except UnsizedType:
            return 0, variable.align or 1
        # Where none is stated, LLVM may count on the preferred alignment.
        return size, variable.align or max(least, min(1 << max(size - 1, 0).bit_length(), 16))

    def address_of(self, name: str) -> Value:
        variable, function = self.module.globals.get(name), self.module.functions.get(name)
        if variable and variable.kind == "alias" and variable.initializer:
            return evaluate(self.machine, variable.initializer)
        if name not in self.objects:
            raise Unsupported(
                f"the address of {variable.kind if variable else 'intrinsic'} @{name}"
            )
        if function and not function.is_defined and "extern_weak" in function.signature.result:
            return NULL
        if variable and "extern_weak" in variable.attributes:
            return NULL
        return Pointer(self.objects[name])

    def block_address(self, function: str, block: str) -> Pointer:
        name = self.module.functions[function].renumbered.get(f"%{block}", f"%{block}")[1:]
        # No indirectbr lists the other blocks, so one address will do for them all.
        return Pointer(self.block_objects.get((function, name)) or self.block_objects["", ""])
