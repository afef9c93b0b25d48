"""setjmp and longjmp. A jmp_buf holds all that the jump needs, so a copy of one works too."""

import struct

from irdebug.interp import Kind, Machine, Pointer, UndefinedBehavior, Value, ones, stack
from irdebug.interp.checks.access import checked
from irdebug.interp.frames import CallBack, with_frames
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.strings import write_block
from irdebug.interp.memory.objects import LIVE, Moment
from irdebug.interp.unwinding import spoken
from irdebug.interp.values.wording import show_pointer
from irdebug.text import counted

# A mark, which call of setjmp it was, its step, the step that entered its frame, the stack's top.
_SAVED = struct.Struct("<4sIQQQ")
_MARK = b"\xa5jmp"


@c_function("int setjmp|_setjmp|sigsetjmp|__sigsetjmp(ptr)")
def setjmp(machine: Machine, buffer: Pointer) -> CallBack:
    def save(machine: Machine, _: Value) -> int:
        frame, calls = machine.frames[-1], machine.library.get("setjmp calls", ())
        if frame.instruction not in calls:
            calls = machine.library["setjmp calls"] = (*calls, frame.instruction)
        place = calls.index(frame.instruction), machine.steps, frame.entered_at, frame.stack_top
        write_block(machine, buffer, _SAVED.pack(_MARK, *place))
        return 0

    return with_frames(save)


def _saved(machine: Machine, buffer: Pointer) -> tuple[Moment, int, int]:
    start = checked(machine, buffer, _SAVED.size, write=False)
    source, calls = start.object, machine.library.get("setjmp calls", ())
    mark, call, step, entered_at, top = _SAVED.unpack(source.read_bytes(start.offset, _SAVED.size))
    is_intact = source.state == LIVE and source.is_plain(start.offset, _SAVED.size)
    if not (is_intact and mark == _MARK and call < len(calls)):
        message = f"longjmp with {show_pointer(buffer)}, which does not hold what a setjmp saved"
        raise UndefinedBehavior(Kind.INVALID_LONGJMP, message)
    return Moment(step, calls[call]), entered_at, top


@c_function("void longjmp|_longjmp|siglongjmp|__longjmp_chk(ptr, int)")
def longjmp(machine: Machine, buffer: Pointer, value: int) -> CallBack:
    def jump(machine: Machine, _: Value) -> int:
        saved, entered_at, top = _saved(machine, buffer)
        call = saved.instruction
        assert call
        for left, frame in enumerate(reversed(machine.frames)):
            if frame.entered_at == entered_at and frame.code.function.name == call.function:
                stack.abandon(machine, left)
                stack.release_down_to(machine, top)
                frame.pc = call.index
                leaves = f"leaves {counted(left, 'frame')} and " if left else ""
                machine.remark(
                    f"longjmp {leaves}returns from setjmp in {spoken(frame.code.function)}"
                )
                return value & ones(32) or 1  # as the result of that setjmp
        message = f"longjmp into a call of @{call.function} that is no longer on this stack"
        raise UndefinedBehavior(Kind.INVALID_LONGJMP, message, notes=(("setjmp was here", saved),))

    return with_frames(jump)
