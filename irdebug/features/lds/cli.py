"""Show where each AMDGPU kernel's LDS goes, and why.

Offsets and totals come from LLVM's back end. The exit status is 1 if a kernel is over the
GPU's limit or --max-bytes, and 2 if LLVM refuses the module.
"""

import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from math import prod
from typing import Any

from irdebug.backend.lds.model import Frame, Report
from irdebug.backend.lds.naming import shown
from irdebug.backend.lds.report import NotAmdgpu, analyse, frame_of, variants
from irdebug.backend.lds.uses import map_uses, parse_space
from irdebug.backend.target import Target
from irdebug.cli.inputs import add_input, load_input
from irdebug.cli.output import add_json_flag, print_json, print_lines
from irdebug.cli.target_flags import add_target_flags, target_options
from irdebug.errors import InputError
from irdebug.features.lds import document as lds_json
from irdebug.features.lds import show_decisions, show_frames, show_totals, show_uses
from irdebug.features.lds.analysis.occupancy import Launch, occupancy
from irdebug.features.lds.rows import SORTS, Page, Row, row
from irdebug.ir.module import Module

EXAMPLES = """\
  irdebug lds kernels.ll --cpu gfx942
  irdebug lds kernels.ll --max-bytes 32768       fail a build that needs more
  irdebug lds kernels.ll --decisions --compare   why, and what other strategies would cost
  irdebug lds kernels.ll --block 256 --dynamic-lds 4096
  irdebug lds program.ll --globals all --root main
"""
_NAMED_VARIABLES = 5


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"'{text}' is not a whole number of 0 or more")
    return int(text)


def _work_items(text: str) -> int:
    sizes = [_count(part) for part in text.split(",")]
    if len(sizes) > 3 or 0 in sizes:
        raise ArgumentTypeError(f"'{text}' is not one to three sizes of 1 or more")
    return prod(sizes)


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_json_flag(parser)
    parser.add_argument(
        "--max-bytes", type=_count, metavar="N", help="exit with 1 if a kernel needs more"
    )
    parser.add_argument("--sort", choices=SORTS, default="size", help="default: largest first")
    parser.add_argument("--filter", default="", metavar="TEXT", help="only names that hold TEXT")
    views = parser.add_argument_group("instead of the byte maps").add_argument
    views("--uses", action="store_true", help="the matrix of kernels by variables")
    views("--decisions", action="store_true", help="each variable's strategy, and the reason")
    views("--compare", action="store_true", help="the totals under each strategy")
    views("--compare-cpus", default="", metavar="CPU,CPU", help="the totals on each of these GPUs")
    views("--ir", choices=show_decisions.SIDES, help="the IR on either side of the lowering")
    views("--occupancy", action="store_true", help="waves per SIMD, and what limits them")
    views(
        "--block", type=_work_items, metavar="X[,Y[,Z]]", help="occupancy at this work-group size"
    )
    views(
        "--dynamic-lds", type=_count, metavar="BYTES", help="occupancy with this much dynamic LDS"
    )
    anywhere = parser.add_argument_group("the use map alone, on any target").add_argument
    anywhere("--globals", metavar="SPACE", help="an address space's number, or all")
    anywhere(
        "--root", action="append", metavar="NAME", help="start from this function; may be repeated"
    )
    add_target_flags(parser, lds=True)


def main(options: Namespace) -> int:
    module = load_input(options)
    kernel = module.function(options.function).name if options.function else ""
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)
    page = Page(width, options.sort, options.filter, kernel)
    if options.globals or options.root:
        return _map_globals(module, options, page)
    try:
        report = analyse(module, target_options(options))
    except NotAmdgpu as problem:
        hint = "Try --triple amdgcn-amd-amdhsa, or --globals all to map the uses of its globals."
        raise InputError(f"{problem} {hint}") from None
    if kernel and not report.refusal:
        frame_of(report, kernel)  # which says so if the function is no kernel
    _print_report(module, report, options, page)
    return _judge(report, options.max_bytes, kernel)


def plain_document(module: Module, target: Target) -> dict[str, Any]:
    """What `--json` prints with no flags but the target's."""
    kernel = module.function(target.function).name if target.function else ""
    return lds_json.document(analyse(module, target), Page(kernel=kernel), None, [], False, None)


def _map_globals(module: Module, options: Namespace, page: Page) -> int:
    if options.max_bytes is not None:
        raise InputError(
            "--max-bytes judges the kernels' LDS; it cannot go with --globals or --root."
        )
    space = parse_space(options.globals or "", module)
    uses = map_uses(module, space, options.root or [page.kernel] * bool(page.kernel))
    if options.json:
        print_json({"uses": lds_json.use_map(uses, page)}, module)
    else:
        _print_rows(show_uses.use_rows(uses, page))
    return 0


def _print_report(module: Module, report: Report, options: Namespace, page: Page) -> None:
    figures = None
    if options.occupancy or options.block or options.dynamic_lds is not None:
        figures = occupancy(report, Launch(options.block or 0, options.dynamic_lds or 0))
    target, cpus = target_options(options), list(filter(None, options.compare_cpus.split(",")))
    comparisons = [variants(module, target)] if options.compare else []
    comparisons += [variants(module, target, cpus)] if cpus else []
    if options.json:
        document = lds_json.document(report, page, figures, comparisons, options.uses, options.ir)
        print_json(document, module)
        return
    sections = [show_uses.use_rows(report.uses, page)] if options.uses else []
    sections += [show_decisions.decision_rows(report, page)] if options.decisions else []
    sections += [show_totals.comparison_rows(reports, page) for reports in comparisons]
    sections += [show_totals.occupancy_rows(report, figures, page)] if figures is not None else []
    sections += [show_decisions.ir_rows(report, options.ir, page)] if options.ir else []
    # The IR alone stays fit for another tool to read.
    heading = (
        [] if options.ir and len(sections) == 1 else [[row(f"LDS  {show_frames.title(report)}")]]
    )
    _print_rows(*heading, *(sections or [show_frames.frame_rows(report, page)]))


def _print_rows(*sections: Iterable[Row]) -> None:
    texts = ("\n".join(each.text for each in section).rstrip("\n") for section in sections)
    print_lines(["\n\n".join(texts)])


def _judge(report: Report, max_bytes: int | None, kernel: str) -> int:
    """A filter hides kernels from the report, but not from the verdict."""
    frames = (frame for frame in report.frames.values() if kernel in ("", frame.kernel))
    faults = [line for frame in frames for line in _excess(frame, max_bytes)]
    refusal = [f"LLVM refuses {report.backend.module.name}: {report.refusal}"] * bool(
        report.refusal
    )
    sys.stdout.flush()
    print_lines(faults + refusal, sys.stderr)
    return 2 if refusal else int(bool(faults))


def _excess(frame: Frame, max_bytes: int | None) -> Iterator[str]:
    most, whose = frame.limit, f"the limit of {frame.gpu.cpu}"
    if max_bytes is not None and max_bytes < most:
        most, whose = max_bytes, "--max-bytes"
    if frame.bytes <= most:
        return
    over = f"{frame.bytes - most:,} over {whose} ({most:,})"
    yield f"{shown(frame.kernel)} needs {frame.bytes:,} B of LDS, {over}. Its largest variables:"
    for slot in frame.largest[:_NAMED_VARIABLES]:
        where = f", line {slot.line}" if slot.line else ""
        yield f"  {slot.size:>7,} B  {shown(slot.name)} ({slot.access}{where})"
