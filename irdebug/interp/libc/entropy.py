"""What a program takes for true randomness. It follows from the seed, apart from undef's draws."""

from hashlib import shake_128

from irdebug.interp import Machine, Pointer
from irdebug.interp.checks.access import checked
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.strings import write_block


def random_bytes(machine: Machine, size: int) -> bytes:
    number = machine.library["entropy"] = machine.library.get("entropy", 0) + 1
    return shake_128(f"entropy:{machine.options.seed}:{number}".encode()).digest(size)


@c_function("int getrandom(ptr, size)")
def getrandom(machine: Machine, to: Pointer, size: int) -> int:
    if size:
        write_block(machine, checked(machine, to, size, write=True), random_bytes(machine, size))
    return size


@c_function("int getentropy|arc4random_buf(ptr, size)")
def getentropy(machine: Machine, to: Pointer, size: int) -> None:
    getrandom(machine, to, size)


@c_function("size arc4random()")
@c_function("size arc4random_uniform(size)")
def arc4random(machine: Machine, bound: int = 1 << 32) -> int:
    return int.from_bytes(random_bytes(machine, 16)) % max(bound, 1)
