"""Starting a run, and ending it: constructors, the entry function, exit handlers."""

from collections.abc import Callable, Sequence
from functools import partial

from irdebug.interp.arguments import entry_arguments
from irdebug.interp.checks.promises import as_promised
from irdebug.interp.constants import evaluate
from irdebug.interp.frames import CallBack
from irdebug.interp.machine import FastTier, Machine
from irdebug.interp.options import RunOptions
from irdebug.interp.stack import call_back
from irdebug.interp.stops import Exited, Kind, Stop, UndefinedBehavior
from irdebug.interp.taint import defined
from irdebug.interp.values import Pointer, Value
from irdebug.ir import IntType, Module
from irdebug.ir import operands as op

Call = tuple[Value, Sequence[Value]]  # a function pointer and its arguments


def start(
    module: Module, options: RunOptions, read_input: Callable[[], bytes] | None = None
) -> Machine:
    """A machine at step 0. Raises InputError for a bad entry function or bad arguments."""
    machine = Machine(module, options, fast_tier)
    machine.restart, machine.read_input = partial(start, module), read_input
    entry = machine.entry = module.function(options.entry)
    try:
        machine.program.load()
        given = entry_arguments(machine, entry)
        arguments = as_promised(machine, entry, given, f" of @{entry.name}")
        run_entry = CallBack(Pointer(machine.program.objects[entry.name]), arguments, _returned)
        call_back(machine, _in_order(_listed(machine, "llvm.global_ctors"), lambda: run_entry))
    except (Stop, MemoryError) as reason:
        machine.end(reason)
    return machine


def fast_tier(machine: Machine) -> FastTier:
    from irdebug.interp.fast.tier import Tier  # a short run never pays for this import

    return Tier(machine)


def _listed(machine: Machine, name: str) -> list[Call]:
    """The global constructors or destructors, by rising priority."""
    variable = machine.module.globals.get(name)
    if not (variable and isinstance(variable.initializer, op.Aggregate)):
        return []
    entries = sorted(evaluate(machine, variable.initializer), key=lambda entry: entry[0])
    return [(entry[1], ()) for entry in entries if not entry[1].is_null]


def _in_order(calls: Sequence[Call], finally_: Callable[[], CallBack]) -> CallBack:
    if not calls:
        return finally_()
    return CallBack(*calls[0], lambda _machine, _result: _in_order(calls[1:], finally_))


def _returned(machine: Machine, value: Value) -> CallBack:
    assert machine.entry
    code = 0
    if machine.entry.name == "main" and isinstance(machine.entry.signature.type.result, IntType):
        code = _exit_code(machine, value)
    return shut_down(machine, code, value)


def _exit_code(machine: Machine, value: Value) -> int:
    # The frame is gone, but a fault must still be shown at its `ret`.
    assert machine.thread.last_frame
    machine.frames.append(machine.thread.last_frame.copy())
    code = defined(machine, value, "the exit code of @main", Kind.POISON_EXIT_CODE)
    machine.frames.pop()
    return int(code) & 0xFF


def at_exit(machine: Machine, function: Value, arguments: Sequence[Value] = ()) -> None:
    machine.library["at_exit"] = (*machine.library.get("at_exit", ()), (function, arguments))


def shut_down(machine: Machine, code: int, value: Value = None) -> CallBack:
    """Run the exit handlers, newest first, and the global destructors; then end the run."""
    if machine.library.get("exiting"):
        raise UndefinedBehavior(Kind.EXIT_DURING_EXIT, "exit was called by an exit handler")
    machine.library["exiting"] = True
    destructors = _listed(machine, "llvm.global_dtors")
    machine.library["at_exit"] = (*destructors, *machine.library.get("at_exit", ()))

    def next_handler(machine: Machine, _result: Value = None) -> CallBack:
        handlers = machine.library["at_exit"]
        if not handlers:
            raise Exited(code, value)
        machine.library["at_exit"] = handlers[:-1]
        function, arguments = handlers[-1]
        return CallBack(function, arguments, next_handler)

    return next_handler(machine)
