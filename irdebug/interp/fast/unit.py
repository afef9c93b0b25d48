"""The generated functions of one machine under one set of traps, and the names they share."""

import math
from array import array
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from irdebug.interp.code import Code
from irdebug.interp.fast import functions
from irdebug.interp.fast.exits import Bail, Declined, Finish, Listing
from irdebug.interp.fast.stacks import Growth
from irdebug.interp.objects import NOWHERE, MemoryObject
from irdebug.interp.registry import without_types
from irdebug.interp.values import Pointer, Value, signed, worst_taint
from irdebug.ir.layout import UnsizedType
from irdebug.ir.model import Instruction
from irdebug.ir.module import Function
from irdebug.ir.operands import GlobalRef

if TYPE_CHECKING:
    from irdebug.interp.machine import Machine


_AS_INTRINSIC = {"sqrt": "llvm.sqrt", "sqrtf": "llvm.sqrt"}


class Mode(NamedTuple):
    before: frozenset[Instruction]  # generated code stops at these
    watched: frozenset[int]  # the ids of objects that only the stepper may write
    observed: bool


def _wrapped_offset(target: MemoryObject, before: int, after: int, mask: int) -> int:
    if target.id < 0:
        raise Bail
    start = target.base + before & mask
    return before + (start + after - before & mask) - start


def _store_pointer(
    target: MemoryObject,
    at: int,
    pointee: MemoryObject,
    offset: int,
    pack: Callable[[bytearray, int, int], None],
    whole: int,
    mask: int,
) -> None:
    pack(target.data, at, pointee.base + offset & mask)
    if pointee is not NOWHERE:
        pack(target.marks or target.ensure_marks(), at, whole)
        target.pointers[at] = Pointer(pointee, offset)
    elif target.marks is not None:
        pack(target.marks, at, 0)


class Unit:
    def __init__(self, machine: "Machine", mode: Mode, is_worth: Callable[[Code], bool]) -> None:
        self.machine, self.mode, self._is_worth = machine, mode, is_worth
        self.end = 0  # the step at which the budget `n` is 0
        self.listings: dict[str, Listing] = {}  # by the file name of the code
        self._names: dict[Hashable, str] = {}
        self._resumables: dict[Code, functions.Resumable | None] = {}
        self._callables: dict[Function, Callable[..., Any] | None] = {}
        self.namespace: dict[str, Any] = {
            "__builtins__": {"abs": abs, "int": int},
            "Bail": Bail,
            "Finish": Finish,
            "Growth": Growth,
            "NOWHERE": NOWHERE,
            "PERMIT": None,
            "Pointer": Pointer,
            "SIGNED": tuple(signed(byte, 8) for byte in range(256)),
            "finish": self._finish,
            "m": machine,
            "memory": machine.memory,
            "permit": self._permit,
            "single": array("f", [0.0]),  # rounds what is stored in it
            "sqrt": math.sqrt,
            "store_pointer": _store_pointer,
            "unit": self,
            "worst_taint": worst_taint,
            "wrapped_offset": _wrapped_offset,
        }

    # Generating

    def name_for(self, value: Any) -> str:
        return self.shared_name(id(value), value)

    def shared_name(self, key: Hashable, value: Any) -> str:
        if key not in self._names:
            self._names[key] = f"K{len(self._names)}"
            self.namespace[self._names[key]] = value
        return self._names[key]

    @staticmethod
    def emitter_name(call: Instruction) -> str:
        named = call.callee.name if isinstance(call.callee, GlobalRef) else ""
        return without_types(named) if named.startswith("llvm.") else _AS_INTRINSIC.get(named, "")

    def define(self, source: str, listing: Listing) -> Callable[..., Any]:
        made: dict[str, Callable[..., Any]] = {}
        file_name = f"<irdebug {len(self.listings)}>"
        self.listings[file_name] = listing
        exec(compile(source, file_name, "exec"), self.namespace, made)
        return made["run"]

    def resumable(self, code: Code) -> functions.Resumable | None:
        if code not in self._resumables:
            try:
                self._resumables[code] = functions.resumable_form(self, code)
            except (Declined, UnsizedType):
                self._resumables[code] = None
        return self._resumables[code]

    def callable_name(self, function: Function) -> str:
        """At first it names a stub, which has the stepper make the call until it is hot."""
        return self.shared_name(function, lambda *given: self.make_callable(function)(*given))

    def make_callable(self, function: Function) -> Callable[..., Any]:
        if function not in self._callables:
            code = self.machine.program.code(function)
            if not self._is_worth(code):
                raise Bail
            self._callables[function] = None
            with suppress(Declined, UnsizedType):
                made = self._callables[function] = functions.callable_form(self, code)
                self.namespace[self.callable_name(function)] = made
        if not (found := self._callables[function]):
            raise Bail
        return found

    # Running

    def begin(self, budget: int) -> None:
        self.end = self.machine.steps + budget
        self.namespace["PERMIT"] = object()  # history may have taken a checkpoint since the last

    def _permit(self, target: MemoryObject) -> None:
        if target.constant or target.id < 0 or target.id in self.mode.watched:
            raise Bail
        if target.epoch != (memory := self.machine.memory).epoch:
            fields = target.fields
            memory.touch(target)
            target.fields = fields
        target.writable = self.namespace["PERMIT"]

    def _finish(self, left: int, result: Value) -> None:
        self.machine.steps = self.end - left
        raise Finish(result)
