"""Collects the lines of one generated function.

The text is made of our own words and of numbers alone. Whatever comes from the user's module
reaches it as a value in the namespace, under a name that `Unit.name_for` makes up.

Besides the program's values, a function has these locals:
`n` steps left, `d` calls left, `t` and `u` the top of the stack before and after its allocas,
`i` the id of its first alloca, `s` a GrowingStack if it allocates more, `b` the head to run next,
and scratch ones named with an `x`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from irdebug.interp.code import Code
from irdebug.interp.constants import Fresh
from irdebug.interp.fast.allocas import Allocas
from irdebug.interp.fast.exits import Declined, LineState, Write
from irdebug.interp.fast.unit import Unit
from irdebug.interp.fast.variables import Boxed, Int, Ptr, Real, Variable, literal, variable_for
from irdebug.interp.memory.objects import NOWHERE
from irdebug.interp.registry import Registry, Site
from irdebug.interp.stops import Stop
from irdebug.interp.values import Value, worst_taint
from irdebug.ir import Instruction, Type
from irdebug.ir.layout import UnsizedType

V = TypeVar("V", Int, Real, Ptr, Boxed)
Emitter = Callable[["Writer"], None]
EMITTERS = Registry[Emitter]()  # by opcode, or by an intrinsic's name without its types


def emits(words: str) -> Callable[[Emitter], Emitter]:
    """Register the fast form of instructions. It may raise Declined at any point."""
    return EMITTERS.define(*words.split())


class Writer:
    def __init__(self, unit: Unit, code: Code, *, resumes: bool) -> None:
        self.unit, self.code, self.layout = unit, code, code.program.layout
        self.resumes = resumes  # it takes over a frame from the stepper, and never returns
        self.allocas = Allocas(code, in_locals=not unit.mode.watched)
        self.lines: list[str] = []
        self.places: list[LineState] = []
        self.variables: dict[int, Variable] = {}
        self.inputs: set[int] = set()  # the registers that are used under another head
        self.defined: set[int] = set()  # under the current head
        self.place = LineState(0, 0, None)
        self.waits = False  # the current instruction may yield, and come back with a new budget
        self._indent = 0

    @property
    def here(self) -> Instruction:
        return self.code.instructions[self.place.pc]

    @property
    def site(self) -> Site:
        return Site(self.here, self.code.program)

    # Text

    def emit(self, line: str) -> None:
        self.lines.append(" " * self._indent + line)
        self.places.append(self.place)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(f"{header}:")
        self._indent += 1
        try:
            yield
        finally:
            self._indent -= 1

    def bail_if(self, *conditions: str | bool | None) -> None:
        if wanted := [condition for condition in conditions if isinstance(condition, str)]:
            self.emit(f"if {' or '.join(wanted)}: raise Bail")

    def attempt(self, emitter: Emitter) -> bool:
        """False, with nothing written, if the emitter declines."""
        length, place = len(self.lines), self.place
        try:
            emitter(self)
        except (Declined, Stop, UnsizedType):  # the stepper reports a Stop, if it ever gets there
            del self.lines[length:], self.places[length:]
            self.place = place
            return False
        return True

    def name_for(self, value: Any) -> str:
        return self.unit.name_for(value)

    # Bookkeeping that is put off until it is needed

    @property
    def left_after(self) -> str:
        """The budget once the current instruction is counted."""
        return f"n - {self.place.uncounted + 1}"

    @property
    def step(self) -> str:
        """The number of the current instruction's step."""
        return f"unit.end - n + {self.place.uncounted + 1}"

    def advance(self, pc: int, steps: int = 1) -> None:
        self.place = LineState(pc, self.place.uncounted + steps, self.place.unrecorded)

    def wrote(self, write: Write) -> None:
        self.place = self.place._replace(unrecorded=write)

    def record_write(self) -> None:
        """`handover` turns what this leaves in `last_write` into an Access."""
        if write := self.place.unrecorded:
            place = f"{write.object}, {write.offset}, {write.size}"
            self.emit(f"m.last_write = {place if write.alloca is None else f'i + {write.alloca}'}")
            self.place = self.place._replace(unrecorded=None)

    def check_budget(self) -> None:
        """No path from here to the next check passes an instruction twice."""
        self.bail_if(f"n < {len(self.code.instructions) + self.place.uncounted}")

    # Values

    def operand(self, index: int, of: Instruction | None = None) -> Variable:
        of = of or self.here
        slot, type_ = self.code.operand_slots[of.index][index], of.all_operands[index].type
        if slot >= self.code.first_parameter + len(self.code.function.parameters):
            return self._constant(type_, self.code.registers[slot])
        if slot not in self.defined:
            self.inputs.add(slot)
        return self.variables.setdefault(slot, variable_for(type_, str(slot)))

    def take(self, kind: type[V], index: int = 0) -> V:
        if not isinstance(found := self.operand(index), kind):
            raise Declined
        return found

    def _constant(self, type_: Type, value: Value) -> Variable:
        kind = variable_for(type_, "")
        parts = kind.unbox(value)
        if parts and isinstance(kind, Int):
            return Int(literal(parts[0]), kind.bits, parts[0], parts[0])
        if parts and isinstance(kind, Real):
            return Real(f"({value!r})".replace("inf", "1e999"))
        if parts and isinstance(kind, Ptr):
            target, offset = parts
            address = target.base + offset
            inside, alignment = 0 <= offset <= target.size, address & -address or 1
            name = "NOWHERE" if target is NOWHERE else self.name_for(target)
            return Ptr(name, literal(offset), alignment, inside, target.size, always_live=True)
        fresh = type(value) is Fresh or bool(worst_taint(value)) or not isinstance(kind, Boxed)
        return Boxed(self.name_for(value), fresh)

    def fresh(self, suffix: str = "") -> Variable:
        """Locals for the current instruction's result, or with a suffix, for a scratch copy."""
        suffix = suffix or str(self.place.pc)
        if self.place.pc in self.allocas.saved_tops and self.here.opcode != "alloca":
            return Boxed(f"v{suffix}", fresh=True)
        return variable_for(self.here.type, suffix)

    def result(self, kind: type[V]) -> V:
        """The locals for the current instruction's result, with nothing known of it yet."""
        if not isinstance(found := self.fresh(), kind):
            raise Declined
        return found

    def define(self, variable: Variable, slot: int | None = None) -> None:
        slot = self.place.pc if slot is None else slot
        self.variables[slot] = variable
        self.defined.add(slot)

    def assign(self, source: Variable) -> None:
        """The result is a copy of another value of its type."""
        result = self.fresh()
        self.emit(f"{result.parts} = {source.parts}")
        self.define(result)

    def copyable(self, variable: Variable) -> Variable:
        """Copying a tainted value adds to its trail, which is the stepper's business."""
        if isinstance(variable, Boxed):
            if variable.fresh:
                raise Declined
            self.bail_if(f"worst_taint({variable.code})")
        return variable
