"""Giving a module the runtimes that its undefined symbols call for."""

from functools import lru_cache
from pathlib import Path

from irdebug.errors import InputError
from irdebug.ir.debug_info import debug_info
from irdebug.ir.library import Library
from irdebug.ir.module import Module
from irdebug.toolchain import runtimes
from irdebug.toolchain.clang import CompileOptions

_GPUS = ("amdgcn", "spir", "nvptx")


def add_runtimes(module: Module) -> Module:
    """This may start a compiler, and take a minute. A runtime that cannot be had is no error:
    the program runs as far as it can, and `module.lacking` says why it has none."""
    undefined = [name for name in module.symbols if not module.defines(name)]
    libraries: list[Library] = []
    needed = runtimes.needed_by(undefined, [module.triple, *module.symbols])
    for runtime in [] if module.triple.startswith(_GPUS) else needed:
        from irdebug.toolchain.runtimes import cache  # most programs need none

        options = module.compiling or CompileOptions()
        program = runtimes.Needs(module.triple, undefined, debug_info(module).producer, options)
        try:
            libraries.append(_open(runtime.name, cache.built(runtime, program), len(libraries) + 1))
        except InputError as problem:
            module.lacking += (f"{runtime.name} is not linked in. {problem}",)
    module.libraries = tuple(libraries)
    return module


@lru_cache(maxsize=4)
def _open(name: str, path: Path, number: int) -> Library:
    try:
        return Library(name, path.read_bytes().decode(errors="replace"), number)
    except OSError as problem:
        raise InputError(f"Cannot read {path}: {problem.strerror}.") from None
