"""The flags that decide a run."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TypeVar

from irdebug.errors import InputError
from irdebug.interp import options as parsers
from irdebug.interp.options import UNDEF_BEHAVIORS, UNDEF_STOPS, RunOptions

T = TypeVar("T")
_DEFAULT = RunOptions()


def _for_argparse(parse: Callable[[str], T]) -> Callable[[str], T]:
    def checked(text: str) -> T:
        try:
            return parse(text)
        except InputError as problem:
            raise ArgumentTypeError(str(problem)) from None

    return checked


natural = _for_argparse(parsers.natural)
_vscale = _for_argparse(parsers.vscale)
_extent = _for_argparse(parsers.extent)


def add_run_flags(parser: ArgumentParser, limits: RunOptions = _DEFAULT) -> None:
    add = parser.add_argument_group("what to run").add_argument
    add("--entry-function", "--entry", dest="entry", metavar="NAME", help="default: main")
    add(
        "--arg",
        action="append",
        default=[],
        metavar="VALUE",
        help="once per parameter: 7, 0xff, 1.5, true, null, undef, poison, '\"text\"', an IR "
        "constant, or a buffer such as i32:1,2,3, float:0..15 or 'i32*64'",
    )
    add("--grid", type=_extent, default=(), metavar="X[,Y[,Z]]", help="work-groups of a kernel")
    add("--block", type=_extent, default=(), metavar="X[,Y[,Z]]", help="work-items in each")
    add("--dynamic-lds", type=natural, default=0, metavar="BYTES", help="for each work-group")
    add("--vscale", type=_vscale, default=_DEFAULT.vscale, metavar="N", help="default: 4")
    _add_undef_flags(parser)
    _add_limit_flags(parser, limits)


def _add_undef_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("undef").add_argument
    add("--seed", type=int, default=0, metavar="N", help="below 0, draws are boundary values")
    add(
        "--undef-behavior",
        choices=UNDEF_BEHAVIORS,
        default=_DEFAULT.undef_behavior,
        help="draw at random (default), draw zeros, or also draw again at each use of a copy",
    )
    add("--deterministic", action="store_true", help="the same as --undef-behavior zero")
    add("--poison-uninit", action="store_true", help="unwritten memory reads as poison")
    add(
        "--stop-on-undef",
        choices=UNDEF_STOPS,
        default="",
        help="stop at the first draw, or when drawn bits first matter",
    )


def _add_limit_flags(parser: ArgumentParser, limits: RunOptions) -> None:
    add = parser.add_argument_group("limits (0 is none)").add_argument
    for flag, default, unit in (
        ("--max-steps", limits.max_steps, "N"),
        ("--max-mem", limits.max_mem, "BYTES"),
        ("--max-stack-depth", limits.max_stack_depth, "N"),
    ):
        add(flag, type=natural, default=default, metavar=unit, help=f"default: {default}")


def run_options(options: Namespace) -> RunOptions:
    return RunOptions(
        entry=options.entry or _DEFAULT.entry,
        arguments=tuple(options.arg),
        program_arguments=tuple(options.program_arguments),
        seed=options.seed,
        undef_behavior="zero" if options.deterministic else options.undef_behavior,
        poison_uninit=options.poison_uninit,
        stop_on_undef=options.stop_on_undef,
        max_steps=options.max_steps,
        max_mem=options.max_mem,
        max_stack_depth=options.max_stack_depth,
        vscale=options.vscale,
        grid=options.grid,
        block=options.block,
        dynamic_lds=options.dynamic_lds,
    )
