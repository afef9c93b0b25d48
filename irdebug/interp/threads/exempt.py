"""Accesses that cannot be part of a race, judged from the IR alone."""

from functools import cache

from irdebug.ir import Function, GlobalRef, Instruction, Module, VectorType

_PROMISES = frozenset({"tbaa", "noundef"})  # LLVM drops these from a load that it speculates
_NOT_ARITHMETIC = frozenset("call invoke load phi atomicrmw cmpxchg alloca".split())
_LONGEST_ARITHMETIC = 8


class Exemptions:
    def __init__(self, module: Module) -> None:
        self._module = module
        self.is_private = cache(self._is_private)
        self.may_be_speculated = cache(self._may_be_speculated)
        self._makes_promises = cache(_makes_promises)

    def _is_private(self, made: Instruction | None) -> bool:
        """Most locals are only loaded and stored, so no other thread can learn where they are."""
        if not made or made.opcode != "alloca":
            return False
        users = self._module.function_of(made).users.get(made.name, ())
        return all(_keeps_address(user, index) for user, index in users)

    def _may_be_speculated(self, load: Instruction) -> bool:
        """The optimiser may load what the source reads only on some condition, since in LLVM a
        load that races merely gives undef. Such a load says nothing about the source."""
        function = self._module.function_of(load)
        if load.opcode != "load" or load.flags or "optnone" in function.signature.attributes:
            return False
        if self._makes_promises(function.module) and _PROMISES.isdisjoint(load.metadata):
            return True
        return self._may_be_dropped(function, load, _LONGEST_ARITHMETIC)

    def _may_be_dropped(self, function: Function, value: Instruction, reach: int) -> bool:
        """Whether it is used, but only by way of a choice of values or of lanes."""

        def may_drop(user: Instruction, index: int) -> bool:
            if user.opcode == "select" and index:
                return True
            if user.opcode in ("shufflevector", "extractelement"):
                return isinstance(value.type, VectorType) and value.opcode == "load"
            is_arithmetic = bool(user.name) and user.opcode not in _NOT_ARITHMETIC
            return is_arithmetic and reach > 0 and self._may_be_dropped(function, user, reach - 1)

        users = function.users.get(value.name, ())
        return bool(users) and all(may_drop(*use) for use in users)


def _keeps_address(user: Instruction, index: int) -> bool:
    is_marker = isinstance(user.callee, GlobalRef) and user.callee.name.startswith("llvm.lifetime.")
    return is_marker or (user.opcode, index) in (("load", 0), ("store", 1))


def _makes_promises(module: Module) -> bool:
    """clang and rustc do so for nearly every load, if they optimise."""
    return any(f", !{name} " in module.printed for name in _PROMISES)
