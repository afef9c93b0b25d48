"""Show each function's blocks, edges and loops. For AMDGPU, also show which branches LLVM finds
divergent and why, and what it does to the function's exits."""

import shutil
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from irdebug.cli.inputs import add_input, load_input
from irdebug.cli.output import add_json_flag, print_json, print_lines
from irdebug.cli.target_flags import add_target_flags, target_options
from irdebug.errors import InputError
from irdebug.features.cfg import rows as views
from irdebug.features.cfg.analysis.exits import Unification
from irdebug.features.cfg.analysis.query import GpuFlow, chosen_functions, is_for_gpu
from irdebug.features.cfg.document import document, flow_for
from irdebug.features.cfg.drawing import Drawing, legend
from irdebug.ir.module import Function
from irdebug.text import one_line
from irdebug.view.rows import Row, plain_text

EXAMPLES = """\
  irdebug cfg loop.ll --function f
  irdebug cfg kernel.ll --cpu gfx90a
  irdebug cfg kernel.ll --function blur --values --diff
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_target_flags(parser)
    add_json_flag(parser)
    shown = parser.add_argument_group("what else to show, for AMDGPU")
    shown.add_argument("--values", action="store_true", help="every divergent value and its cause")
    shown.add_argument("--diff", action="store_true", help="the IR that exit unification changes")


def main(options: Namespace) -> int:
    module, target = load_input(options), target_options(options)
    functions = chosen_functions(module, target)
    on_gpu = is_for_gpu(module, target)
    if not on_gpu and (options.values or options.diff):
        raise InputError(f"--values and --diff are for AMDGPU. {_how_to_ask(module.triple)}")
    if options.json:
        print_json(document(module, target), module)
        return 0
    flow = flow_for(module, target)
    width = min(max(shutil.get_terminal_size((100, 0)).columns, 60), 140)
    rows = [Row([(f"{flow.triple}  {flow.cpu}", "")]), Row()] if on_gpu else []
    for function in functions:
        rows += [*_report(function, flow, options, width), Row()]
    rows.append(Row(legend(on_gpu) if functions else [(f"{module.name} defines no function.", "")]))
    print_lines(line for row in rows for line in _lines(row, width))
    return 0


def _how_to_ask(triple: str) -> str:
    return f"Add {'--triple amdgcn-amd-amdhsa' if triple else '--cpu gfx90a'}."


def _report(function: Function, flow: GpuFlow, options: Namespace, width: int) -> Iterator[Row]:
    divergence = flow.divergence.get(function.name)
    drawing = Drawing(function, divergence, width)
    yield views.heading(f"@{function.name}: {views.summary(drawing.graph, divergence)}")
    for index in range(len(drawing)):
        row = drawing.row(index)
        yield Row(row.spans, [(f"{views.line_of_row(drawing, index):>5}", ""), *row.head])
    yield from _section("Loops", list(views.loop_rows(drawing.graph)))
    if divergence:
        yield from _section("Divergent branches", list(views.branch_rows(divergence)))
        if options.values:
            none = [views.sentence("None: every value is the same across a wave.")]
            yield from _section("Divergent values", views.value_rows(divergence) or none)
    if found := flow.unification.get(function.name):
        yield from _exits(found, options.diff, width)
    if note := flow.notes.get(function.name):
        yield from (Row(), views.sentence(note, indent=2))


def _exits(found: Unification, diff: bool, width: int) -> Iterator[Row]:
    verdict = "rewritten" if found.rewritten else "left alone"
    yield from _section(f"Exits: {verdict}", list(views.exit_rows(found)))
    if found.rewritten:
        if found.reshaped_earlier:
            yield from _section("Before", views.side_rows(found, "before", width))
        yield from _section(views.AFTER, views.side_rows(found, "after", width))
        if diff:
            yield from _section("Difference", list(views.diff_rows(found)))


def _section(title: str, rows: list[Row]) -> Iterator[Row]:
    if rows:
        yield from (Row(), views.sentence(title, indent=2))
        yield from (Row(row.spans, [("    ", ""), *row.head], wrap=row.wrap) for row in rows)


def _lines(row: Row, width: int) -> list[str]:
    head, text = plain_text(row.head), one_line(plain_text(row.spans))
    if not row.wrap:
        return [f"{head}{text}".rstrip()]
    hanging = " " * len(head)
    return textwrap.wrap(
        text, width, initial_indent=head, subsequent_indent=hanging, break_on_hyphens=False
    )
