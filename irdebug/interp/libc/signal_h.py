"""Handlers can be set and read back, but no signal ever arrives. The numbers and the layout are
those of glibc's bits/signum-generic.h, bits/signum-arch.h and bits/sigaction.h."""

from irdebug.interp import Machine, Unsupported
from irdebug.interp.checks.access import checked, load, store
from irdebug.interp.libc.calling import bind, c_function, library_object
from irdebug.interp.libc.errors import Errno, set_errno
from irdebug.interp.memory.contents import copy_bytes
from irdebug.interp.registry import Handler, Site, external
from irdebug.interp.values import NULL, Pointer, Value, ones
from irdebug.ir.types import PTR

_SIGBUS, _SIGKILL, _SIGSEGV, _SIGSTOP, _LAST = 7, 9, 11, 19, 64
_IGNORE, _MASK_BYTES = 1, 128


def _action_bytes(machine: Machine) -> int:
    """The handler comes first; then the mask, the flags and one more pointer."""
    return _MASK_BYTES + 3 * machine.layout.size(PTR)


def _action(machine: Machine, number: int) -> Pointer:
    """irdebug reports faults itself, so their signals start ignored, as a parent process may
    leave them. Rust's std then sets up no stack for a handler."""
    handler = _IGNORE if number in (_SIGBUS, _SIGSEGV) else 0
    data = handler.to_bytes(machine.layout.size(PTR), machine.layout.byte_order)
    name = f"the action for signal {number}"
    return library_object(machine, name, lambda: data.ljust(_action_bytes(machine), b"\0"))


def _is_refused(machine: Machine, number: int, changes: bool) -> bool:
    refused = not 0 < number <= _LAST or (changes and number in (_SIGKILL, _SIGSTOP))
    if refused:
        set_errno(machine, Errno.EINVAL)
    return refused


@c_function("int sigaction(int, ptr, ptr)")
def sigaction(machine: Machine, number: int, new: Pointer, old: Pointer) -> int:
    if machine.module.triple and "linux" not in machine.module.triple:
        raise Unsupported(f"@sigaction for {machine.module.triple}")
    if _is_refused(machine, number, not new.is_null):
        return -1
    kept, size = _action(machine, number), _action_bytes(machine)
    for to, from_ in ((old, kept), (kept, new)):
        if not (to.is_null or from_.is_null):
            source = checked(machine, from_, size, write=False)
            copy_bytes(machine, checked(machine, to, size, write=True), source, size)
    return 0


@external("signal")
def signal(site: Site) -> Handler:
    """Rust declares the handlers as integers."""
    type_ = site.operand_type(1) if len(site.instruction.operands) > 1 else PTR

    def run(machine: Machine, number: int, handler: Value) -> Value:
        if _is_refused(machine, number, True):
            return NULL + ones(machine.layout.pointer_bits()) if type_ == PTR else -1
        old = load(machine, _action(machine, number), type_)
        store(machine, _action(machine, number), type_, handler)
        return old

    kind = "ptr" if type_ == PTR else "size"
    return bind(site, kind, ["int", kind], run)
