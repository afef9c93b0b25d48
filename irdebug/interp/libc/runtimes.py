"""The parts of the C++ and Rust runtimes that compiled library code calls."""

import re

from irdebug.demangle import demangle
from irdebug.interp import Machine, ObjectKind, Pointer
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc import heap
from irdebug.interp.libc.calling import bind, c_function
from irdebug.interp.registry import Builder, Handler, Site, external_matcher, raising
from irdebug.interp.stops import Aborted, Kind, Unsupported
from irdebug.ir.types import I8

_THROWS = re.compile(
    r"__cxa_(allocate_exception|throw|rethrow|bad_cast|bad_typeid)|_ZSt\d+__throw_|_Unwind_Re"
)
_RUST_ALLOCATOR = re.compile(r"__rust_(alloc|alloc_zeroed|dealloc|realloc|no_alloc_shim\w*)$")
_RUST_LIBRARY = re.compile(r"<?(core|alloc|std)(\[\w+\])?::")
_RUST_SYMBOL = re.compile(r"_R|_ZN.*17h[0-9a-f]{16}E")


@c_function("int __cxa_guard_acquire(ptr)")
def guard_acquire(machine: Machine, guard: Pointer) -> int:
    return int(not load_defined(machine, guard, I8, "the guard"))


@c_function("void __cxa_guard_release(ptr)")
def guard_release(machine: Machine, guard: Pointer) -> None:
    store(machine, guard, I8, 1)


@c_function("void _ZNSt8ios_base4InitC1Ev|_ZNSaIcEC1Ev|_ZNSaIcED1Ev|_ZNSaIcEC2Ev|_ZNSaIcED2Ev()")
@c_function("void _ZNSaIcEC1ERKS_|_ZNSaIcEC2ERKS_()")
def stateless(machine: Machine) -> None:
    """Including <iostream> calls the first; the others make and end std::allocator<char>."""


def _throw(site: Site) -> Handler:
    raise Unsupported(f"throwing an exception (@{demangle(site.callee)})")


def _rust_allocator(site: Site, name: str) -> Handler:
    def allocate(machine: Machine, size: int, alignment: int) -> Pointer:
        return heap.allocate(
            machine, ObjectKind.RUST, size, alignment, zeroed=name == "alloc_zeroed"
        )

    def release(machine: Machine, pointer: Pointer, size: int) -> None:
        heap.release(machine, pointer, ObjectKind.RUST, size)

    def resize(machine: Machine, pointer: Pointer, _old: int, alignment: int, size: int) -> Pointer:
        return heap.reallocate(machine, pointer, ObjectKind.RUST, size, alignment)

    if name == "dealloc":
        return bind(site, "void", ["ptr", "size"], release)
    if name == "realloc":
        return bind(site, "ptr", ["ptr", "size", "size", "size"], resize)
    if name.startswith("alloc"):
        return bind(site, "ptr", ["size", "size"], allocate)
    return lambda machine: None


def _rust_library(site: Site) -> Handler:
    """Of the functions that core, alloc and std keep to themselves, those that never return."""
    name = demangle(site.callee)
    if "noreturn" not in site.program.module.functions[site.callee].signature.attributes:
        raise Unsupported(f"the Rust library function {name}, whose body is not in the module,")
    if name.endswith("process::exit"):
        raise Unsupported(name)
    return raising(Aborted, Kind.PANIC, f"the program panicked in {name}")


@external_matcher
def _match(symbol: str) -> Builder | None:
    if _THROWS.match(symbol):
        return _throw
    if "__glibcxx_assert_fail" in symbol or "__libcpp_verbose_abort" in symbol:
        return lambda _: raising(Aborted, Kind.ASSERTION, "an assertion of the C++ library failed")
    if found := _RUST_ALLOCATOR.search(symbol):
        return lambda site: _rust_allocator(site, found[1])
    is_rust = _RUST_SYMBOL.match(symbol) and _RUST_LIBRARY.match(demangle(symbol))
    return _rust_library if is_rust else None
