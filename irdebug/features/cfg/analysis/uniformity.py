"""Reads the trace of LLVM's uniformity analysis: what it marked divergent, and on what account."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from irdebug.backend.codegen import Backend, emptied
from irdebug.ir import NAME, Function, Module, local_name, unquote
from irdebug.toolchain.llvm import Answer

# With one pass between the start and the stop, the analysis runs once, on the text as given.
HARMLESS_PASS = "amdgpu-annotate-uniform"

_DUMP = re.compile(
    rf'^\*\*\* IR Dump Before .*\n(?:[;\n].*\n)*?define (?:[^@"]|"[^"]*")*@({NAME})', re.MULTILINE
)
_EVENT = re.compile(
    rf"""^(?:
        marked\ divergent:\ (?:\ \ (?P<result>%{NAME})\ =.*|\S.*\ (?P<parameter>%{NAME}))
      | marked\ divergent\ term\ block:\ (?P<branch>.*)
      | worklist\ pop:\ +(?P<follow_value>%{NAME})\ =.*
      | analyzeControlDiv\ (?P<follow_branch>.*)
    )$""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class ValueOrBranch:
    """A value, or the branch that ends a block."""

    name: str  # a value with its %, or a block without
    is_branch: bool = False

    def __str__(self) -> str:
        return f"the branch in %{self.name}" if self.is_branch else self.name


# What LLVM marked divergent, in its order, each with the mark that LLVM was propagating then.
# That is None for the sources of divergence and for their direct users.
Marks = Mapping[ValueOrBranch, ValueOrBranch | None]


def trace_pass(
    backend: Backend, name: str, module: Module, lines: Sequence[str], functions: Container[str]
) -> Answer:
    """Run one pass of the back end on some functions, and log the analysis that it is given."""
    bounds = (f"-{bound}={name}" for bound in ("start-before", "stop-after", "print-before"))
    ir = _with_other_bodies_emptied(module, lines, functions)
    return backend.codegen(ir, [*bounds, "-debug-only=uniformity"])


def ask_marks(backend: Backend, functions: Sequence[Function]) -> dict[str, Marks]:
    """The marks of some functions of the back end's module, as the user wrote them."""
    names = {function.name for function in functions}
    answer = trace_pass(backend, HARMLESS_PASS, backend.module, backend.lines(), names)
    return read_marks(answer.checked("analyse divergence").log, functions)


def _with_other_bodies_emptied(module: Module, lines: Sequence[str], names: Container[str]) -> str:
    """Tracing functions that nobody asked about may take long."""
    kept = list(lines)
    for function in module.functions.values():
        if function.is_defined and function.name not in names:
            first, end = function.printed_line + 1, function.printed_end
            kept[first:end] = [emptied(lines[first:end]), *[""] * (end - first - 1)]
    return "\n".join(kept)


def read_marks(log: str, functions: Sequence[Function]) -> dict[str, Marks]:
    """A function's trace comes just before its dump."""
    named = {function.name: function for function in functions}
    found: dict[str, Marks] = {}
    start = 0
    for dump in _DUMP.finditer(log):
        if function := named.get(unquote(dump[1])):
            found[function.name] = dict(_marks(log[start : dump.start()], function))
        start = dump.end()
    return found


def _marks(trace: str, function: Function) -> Iterator[tuple[ValueOrBranch, ValueOrBranch | None]]:
    following = None
    for event in _EVENT.finditer(trace):
        kind = event.lastgroup or ""
        is_branch = kind.endswith("branch")
        name = f"%{event[kind]}" if is_branch else local_name(event[kind])
        name = function.renumbered.get(name, name)
        subject = ValueOrBranch(name[1:], is_branch=True) if is_branch else ValueOrBranch(name)
        if kind.startswith("follow"):
            following = subject
        else:
            yield subject, following
