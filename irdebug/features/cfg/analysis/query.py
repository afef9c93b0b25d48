"""Everything that LLVM has to say about the control flow of some functions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from irdebug.backend.codegen import GPU_TRIPLE, Backend, family, resolve
from irdebug.backend.target import Target
from irdebug.features.cfg.analysis.divergence import Divergence
from irdebug.features.cfg.analysis.exits import Unification
from irdebug.features.cfg.analysis.unification import ask_sides
from irdebug.features.cfg.analysis.uniformity import ask_marks
from irdebug.ir.module import Function, Module
from irdebug.toolchain import llvm

# The trace lists every block at each step of following a divergent branch.
MAX_BLOCKS = 1000


@dataclass(frozen=True)
class GpuFlow:
    """A function is missing from a mapping if LLVM gave no answer; its note says why."""

    triple: str
    cpu: str
    divergence: Mapping[str, Divergence] = field(default_factory=dict)
    unification: Mapping[str, Unification] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)


def is_for_gpu(module: Module, target: Target) -> bool:
    """Quick: LLVM is not asked."""
    if triple := target.triple or module.triple:
        return family(triple) == "amdgcn"
    if target.cpu:
        return target.cpu.startswith("gfx")
    return '"target-cpu"="gfx' in module.printed or " amdgpu_" in module.printed


def chosen_functions(module: Module, target: Target) -> Sequence[Function]:
    return [module.function(target.function)] if target.function else module.defined_functions


def gpu_flow(module: Module, target: Target) -> GpuFlow:
    backend = resolve(module, target, default_triple=GPU_TRIPLE)
    llvm.require_traces()
    wanted = chosen_functions(backend.module, target)
    notes = {f.name: _too_large(f) for f in wanted if len(f.blocks) > MAX_BLOCKS}
    functions = [function for function in wanted if function.name not in notes]
    if not functions:
        return GpuFlow(backend.triple, backend.cpu, notes=notes)
    marks = ask_marks(backend, functions)
    divergence = {f.name: Divergence(f, marks[f.name]) for f in functions}
    try:
        unification = _unify(backend, functions)
        missing = "LLVM removes this function before it unifies exits."
    except llvm.LlvmError as problem:
        unification, missing = {}, str(problem)
    notes |= {f.name: missing for f in functions if f.name not in unification}
    return GpuFlow(backend.triple, backend.cpu, divergence, unification, notes)


def _too_large(function: Function) -> str:
    return (
        f"With {len(function.blocks):,} blocks, over the limit of {MAX_BLOCKS:,}, "
        "LLVM was not asked about divergence."
    )


def _unify(backend: Backend, functions: Sequence[Function]) -> dict[str, Unification]:
    sides = ask_sides(backend, functions)
    return {
        f.name: Unification(
            f,
            Divergence(sides.before.functions[f.name], sides.marks[f.name]),
            sides.after.functions[f.name],
        )
        for f in functions
        if f.name in sides.marks
    }
