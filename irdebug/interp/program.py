"""A module made ready to run: an object for each global, and code for each function.

That includes what it can reach of its libraries. A name is resolved as linking.py says, and
`library` is the number of the library that the name stands in, or 0 for the user's module.
"""

from functools import cache, partial
from typing import TYPE_CHECKING

from irdebug.interp.code import Code
from irdebug.interp.constants import evaluate, initialize
from irdebug.interp.linking import Symbol, linkage
from irdebug.interp.memory.codec import build_codec
from irdebug.interp.memory.objects import MemoryObject, ObjectKind
from irdebug.interp.registry import find_variable
from irdebug.interp.stops import Unsupported
from irdebug.interp.values import NULL, Pointer, Value
from irdebug.ir import Function, Global, Instruction
from irdebug.ir import operands as op
from irdebug.ir.layout import UnsizedType

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine

_FUNCTION_ALIGNMENT = 16
_THREAD_STARTERS = ("pthread_create", "thrd_create")
LDS_ADDRESS_SPACE = 3


class LoadedProgram:
    """Belongs to one machine. Once `load` is done, nothing here depends on the step."""

    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.module = machine.module
        self.options = machine.options
        self.layout = machine.layout
        self.linkage = linkage(self.module)
        # Of globals and functions, by name; but not of those that a library keeps to itself.
        self.objects: dict[str, MemoryObject] = {}
        self._objects: dict[Symbol, MemoryObject] = {}
        self.functions: dict[MemoryObject, Function] = {}
        self.variables: dict[MemoryObject, Global] = {}
        self.ifuncs: dict[MemoryObject, Global] = {}
        self.blocks: dict[MemoryObject, tuple[str, str]] = {}  # those whose address is taken
        self.block_objects: dict[tuple[str, str], MemoryObject] = {}
        self.starts_threads = False  # whether it can
        self.thread_locals: list[MemoryObject] = []  # if it can
        self.code = cache(partial(Code, self))
        self.codec = cache(partial(build_codec, self.layout))

    def load(self) -> None:
        resolved = [*map(self.linkage.resolve, self.module.symbols), *self.linkage.reached]
        symbols = [found for found in dict.fromkeys(resolved) if not found.name.startswith("llvm.")]
        allocate = self.machine.memory.allocate
        for symbol in symbols:
            if symbol.function:
                alignment = max(symbol.function.alignment, _FUNCTION_ALIGNMENT)
                created = allocate(ObjectKind.FUNCTION, f"@{symbol.name}", 0, alignment)
                self.functions[self._keep(symbol, created)] = self.linkage.function(symbol)
        self._allocate_blocks()
        for symbol in symbols:
            if (variable := symbol.variable) and variable.kind in ("global", "constant"):
                self.variables[self._keep(symbol, self.machine.allocate_global(variable))] = (
                    variable
                )
            elif variable and variable.kind == "ifunc":
                created = allocate(ObjectKind.FUNCTION, f"@{symbol.name}", 0, _FUNCTION_ALIGNMENT)
                self.ifuncs[self._keep(symbol, created)] = variable
        for created, variable in self.variables.items():
            self._initialize(variable, created)
        self.starts_threads = any(name in self.objects for name in _THREAD_STARTERS)
        if self.starts_threads:
            variables = self.variables.items()
            self.thread_locals = [o for o, found in variables if "thread_local" in found.attributes]

    def thread_local_copies(self) -> dict[MemoryObject, MemoryObject]:
        """For a new thread. The main thread has the globals themselves."""
        copies = {o: self.machine.allocate_global(self.variables[o]) for o in self.thread_locals}
        for original, created in copies.items():
            self._initialize(self.variables[original], created)
        return copies

    def differs_by_thread(self, constant: op.Operand) -> bool:
        named = (part for part in op.walk(constant) if isinstance(part, op.GlobalRef))
        symbols = (self.linkage.resolve(found.name, found.library) for found in named)
        return bool(self.thread_locals) and any(
            symbol.variable and "thread_local" in symbol.variable.attributes for symbol in symbols
        )

    def _keep(self, symbol: Symbol, created: MemoryObject) -> MemoryObject:
        self._objects[symbol] = created
        if symbol.module is self.module or not symbol.module.is_private(symbol.name):
            self.objects.setdefault(symbol.name, created)
        return created

    def _allocate_blocks(self) -> None:
        if not (self.linkage.needed or "blockaddress(" in self.module.printed):
            return
        modules = [m for m in (self.module, *self.linkage.needed) if "  indirectbr " in m.printed]
        targets = [
            (function.name, label)
            for function in self.functions.values()
            for found in (function.instructions if function.module in modules else ())
            for label in (found.labels if found.opcode == "indirectbr" else ())
        ]
        for place in dict.fromkeys([*targets, ("", "")]):
            name = f"%{place[1]}" if place[1] else "(an unlisted block)"
            created = self.machine.memory.allocate(ObjectKind.BLOCK, name, 0, 1)
            self.block_objects[place], self.blocks[created] = created, place

    def _initialize(self, variable: Global, target: MemoryObject) -> None:
        unwritten = isinstance(variable.initializer, op.Undef | op.PoisonConstant)
        external_lds = target.kind == ObjectKind.LDS and not variable.initializer
        if external_lds or (variable.address_space == LDS_ADDRESS_SPACE and unwritten):
            target.forget_contents()  # hardware never initialises LDS
        elif variable.initializer:
            initialize(self.machine, target, 0, variable.initializer)
        elif model := find_variable(variable.name):
            model.fill(self.machine, target)
        elif variable.name == "__libc_single_threaded":
            target.write_bytes(0, b"\1"[: target.size])
        else:  # only declared: nothing is known of its value
            target.write_undef(0, target.size)
            self.machine.memory.unknown.add(target)
        target.constant = variable.kind == "constant"

    def size_and_alignment(self, variable: Global) -> tuple[int, int]:
        if not variable.initializer and (model := find_variable(variable.name)):
            size = model.size(self.layout)
            return size, variable.align or (8 if size <= 8 else 16)
        try:
            size, least = self.layout.size(variable.type), self.layout.alignment(variable.type)
        except UnsizedType:
            return 0, variable.align or 1
        # Where none is stated, LLVM may count on the preferred alignment.
        return size, variable.align or max(least, min(1 << max(size - 1, 0).bit_length(), 16))

    def function_named(self, name: str, library: int = 0) -> Function:
        """The body that a call of the name runs, or the declaration whose model it calls."""
        return self.linkage.function(self.linkage.resolve(name, library))

    def callee_of(self, call: Instruction) -> Function | None:
        """None unless the instruction calls a function by its own name."""
        if not isinstance(call.callee, op.GlobalRef):
            return None
        symbol = self.linkage.resolve(call.callee.name, call.callee.library)
        return symbol.function and self.linkage.function(symbol)

    def address_of(self, name: str, library: int = 0) -> Value:
        symbol = self.linkage.resolve(name, library)
        while (alias := symbol.variable) and alias.kind == "alias" and alias.initializer:
            if not isinstance(alias.initializer, op.GlobalRef):
                try:
                    return evaluate(self.machine, alias.initializer)
                except RecursionError:
                    raise Unsupported("a chain of hundreds of aliases with offsets") from None
            name, library = alias.initializer.name, alias.initializer.library
            symbol = self.linkage.resolve(name, library)
        if symbol not in self._objects:
            raise Unsupported(f"the address of intrinsic @{name}")
        if self.linkage.is_null(name, library, not self.options.first_release):
            return NULL
        target = self._objects[symbol]
        return Pointer(self.machine.thread.variables.get(target, target))

    def block_address(self, address: op.BlockAddress) -> Pointer:
        function, block = address.function, address.block
        name = self.function_named(function, address.library).renumbered.get(
            f"%{block}", f"%{block}"
        )[1:]
        # No indirectbr lists the other blocks, so one address will do for them all.
        return Pointer(self.block_objects.get((function, name)) or self.block_objects["", ""])
