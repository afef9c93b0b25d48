"""The generated functions of one machine under one set of traps, and the names they share."""

import math
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from irdebug.interp.fast.exits import Bail, Finish, LineTable
from irdebug.interp.fast.stand_ins import GrowingStack
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import NOWHERE, STACK, MemoryObject
from irdebug.interp.registry import without_types
from irdebug.interp.values import Pointer, Value, signed, worst_taint
from irdebug.ir import Function, GlobalRef, Instruction

_AS_INTRINSIC = {"sqrt": "llvm.sqrt", "sqrtf": "llvm.sqrt"}


class Mode(NamedTuple):
    before: frozenset[Instruction]  # generated code stops at these
    watched: frozenset[int]  # the ids of objects that only the stepper may write
    hooked: bool  # a hook listens to reads or writes


def _wrapped_offset(target: MemoryObject, before: int, after: int, mask: int) -> int:
    if target.id < 0:
        raise Bail
    start = target.base + before & mask
    return before + (start + after - before & mask) - start


class Unit(ABC):
    def __init__(self, machine: Machine, mode: Mode) -> None:
        self.machine, self.mode = machine, mode
        self.end = 0  # the step at which the budget `n` is 0
        self.line_tables: dict[str, LineTable] = {}  # by the file name of the code
        self._names: dict[Hashable, str] = {}
        self.namespace: dict[str, Any] = {
            "__builtins__": {"abs": abs, "int": int},
            "Bail": Bail,
            "Finish": Finish,
            "GrowingStack": GrowingStack,
            "NOWHERE": NOWHERE,
            "PERMIT": None,
            "Pointer": Pointer,
            "SIGNED": tuple(signed(byte, 8) for byte in range(256)),
            "STACK": STACK,
            "finish": self._finish,
            "m": machine,
            "memory": machine.memory,
            "single": array("f", [0.0]),  # rounds what is stored in it
            "sqrt": math.sqrt,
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

    def define(self, source: str, table: LineTable) -> Callable[..., Any]:
        made: dict[str, Callable[..., Any]] = {}
        file_name = f"<irdebug {len(self.line_tables)}>"
        self.line_tables[file_name] = table
        exec(compile(source, file_name, "exec"), self.namespace, made)
        return made["run"]

    def callable_name(self, function: Function) -> str:
        """At first it names a stub, which has the stepper make the call until it is hot."""
        return self.shared_name(function, lambda *given: self.make_callable(function)(*given))

    @abstractmethod
    def make_callable(self, function: Function) -> Callable[..., Any]:
        """Raises Bail if the function is not yet hot, or has no generated form."""

    # Running

    def begin(self, budget: int) -> None:
        self.end = self.machine.steps + budget
        self.namespace["PERMIT"] = object()  # so that each object asks again before a write

    def _finish(self, left: int, result: Value) -> None:
        self.machine.steps = self.end - left
        raise Finish(result)
