"""Whole generated functions: one that other generated code calls, and one that takes over a
frame from the stepper."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from irdebug.interp.code import Code
from irdebug.interp.fast.body import Body
from irdebug.interp.fast.exits import Bail, Declined, LineState, LineTable
from irdebug.interp.fast.storage.accesses import clean_content
from irdebug.interp.fast.unit import Mode, Unit
from irdebug.interp.fast.variables import Boxer, Ptr, Variable, variable_for
from irdebug.interp.fast.writer import Writer
from irdebug.interp.frames import Frame
from irdebug.interp.machine import Machine
from irdebug.interp.memory.objects import LIVE
from irdebug.ir import Function
from irdebug.ir.layout import UnsizedType


class Resumable(NamedTuple):
    run: Callable[..., Any]
    entries: dict[int, int]
    distances: list[int]  # from each instruction, the fewest steps that may lead to an entry
    inputs: list[tuple[int, Variable]]  # by register
    in_locals: list[tuple[int, Variable]]  # by alloca

    def arguments(self, machine: Machine, frame: Frame) -> list[Any] | None:
        """The parts of each input, or None for one that is to stay unbound."""
        registers = frame.registers
        given = [variable.unbox(registers[slot]) for slot, variable in self.inputs]
        for slot, variable in self.in_locals:
            if registers[slot].object.state != LIVE:
                return None
            given.append(variable.unbox(clean_content(machine, registers[slot].object)))
        return given


class Compiler(Unit):
    """Generates each form of a function when it is first wanted."""

    def __init__(self, machine: Machine, mode: Mode, is_worth: Callable[[Code], bool]) -> None:
        super().__init__(machine, mode)
        self._is_worth = is_worth
        self._callables: dict[Function, Callable[..., Any] | None] = {}
        self.resumable = cache(self._resumable)

    def _resumable(self, code: Code) -> Resumable | None:
        with suppress(Declined, UnsizedType):
            return resumable_form(self, code)
        return None

    def make_callable(self, function: Function) -> Callable[..., Any]:
        if function not in self._callables:
            code = self.machine.program.code(function)
            if not self._is_worth(code):
                raise Bail
            self._callables[function] = None
            with suppress(Declined, UnsizedType):
                made = self._callables[function] = callable_form(self, code)
                self.namespace[self.callable_name(function)] = made
        if not (found := self._callables[function]):
            raise Bail
        return found


def _writer(unit: Unit, code: Code, *, resumes: bool) -> Writer:
    w = Writer(unit, code, resumes=resumes)
    for index in w.allocas.in_memory:
        instruction, _, size, dormant = w.allocas.all[index]
        w.variables[index] = Ptr(f"o{index}", "0", instruction.align, True, size, not dormant)
    return w


def _finished(w: Writer) -> Callable[..., Any]:
    boxers = (Boxer(each, w.unit.namespace) for each in (w.variables, w.allocas.in_locals))
    table = LineTable(w.code, w.places, next(boxers), next(boxers), w.allocas, w.resumes)
    return w.unit.define("\n".join(w.lines), table)


def callable_form(unit: Unit, code: Code) -> Callable[..., Any]:
    w = _writer(unit, code, resumes=False)
    if any(alloca.instruction in unit.mode.before for alloca in w.allocas.all):
        raise Declined
    for slot, parameter in enumerate(code.function.parameters, code.first_parameter):
        w.variables[slot] = variable_for(parameter.type, str(slot))
    parameters = [v.parts for slot, v in w.variables.items() if slot >= code.first_parameter]
    with w.block(f"def run({', '.join(['n', 'd', 't', *parameters])})"):
        w.bail_if(f"n < {len(code.instructions)}", "d < 0")
        if w.allocas.all:
            _allocate(w)
        if w.allocas.grows:
            w.emit(f"s = GrowingStack({'u' if w.allocas.all else 't'}, [])")
        w.emit("b = 0")
        Body(w).write()
    return _finished(w)


def _allocate(w: Writer) -> None:
    allocas, memory = w.allocas, w.unit.machine.memory
    count, growths = len(allocas.all), tuple(distances[-1] for distances in allocas.distances)
    w.emit(f"u = t + {growths}[t & {allocas.period - 1}]")
    w.emit(f"x = memory.used + {allocas.bytes}")
    w.bail_if(f"u > {memory.stack_end}", bool(memory.limit) and f"x > {memory.limit}")
    w.emit("memory.used = x; i = memory.next_id")
    w.emit(f"memory.next_id = i + {count}")
    for index in allocas.in_memory:
        create = w.name_for(partial(allocas.create, w.unit.machine, index))
        w.emit(f"o{index} = {create}(t, i, unit.end - n)")
    w.emit(f"n -= {count}")


def resumable_form(unit: Unit, code: Code) -> Resumable:
    w = _writer(unit, code, resumes=True)
    body = Body(w)
    with w.block("def run(n, d, u, i, b, given)"):
        start = len(w.lines)
        body.write()
        lines, places = w.lines[start:], w.places[start:]
        del w.lines[start:], w.places[start:]
        # The inputs are unpacked first, but which they are is known only once the body is written.
        slots = sorted(w.inputs.union(w.allocas.in_memory))
        inputs = [(slot, w.variables[slot]) for slot in slots]
        in_locals = list(w.allocas.in_locals.items())
        w.place = LineState(0, 0, None)
        if w.allocas.grows:
            w.emit("s = GrowingStack(u, m.frames[-1].allocas)")
        for index, (_, variable) in enumerate(inputs + in_locals):
            w.emit(f"if x := given[{index}]: {_targets(variable)}, = x")
    w.lines += lines
    w.places += places
    entries = body.entries
    return Resumable(_finished(w), entries, _distances(code, entries), inputs, in_locals)


def _distances(code: Code, entries: dict[int, int]) -> list[int]:
    distances = [1] * len(code.instructions)
    for found in reversed(code.instructions):
        ends = found.opcode in ("ret", "unreachable", "resume")
        if not (ends or found.successors or found.callee or found.index + 1 in entries):
            distances[found.index] += distances[found.index + 1]
    return distances


def _targets(variable: Variable) -> str:
    if not isinstance(variable, Ptr) or variable.size is None:
        return variable.parts
    return f"{variable.object}, x" if variable.offset == "0" else f"x, {variable.offset}"
