"""Run under many choices of undef, and group the outcomes, each with seeds that give it.

Boundary values are tried as well as random ones. The result is a sample, not a proof.
The exit status is 1 if the runs differ, or if one does not end well.
"""

from argparse import ArgumentParser, Namespace
from functools import cache

from irdebug.cli.inputs import add_input, load_input
from irdebug.cli.output import add_json_flag, print_json, print_lines
from irdebug.cli.run_flags import add_run_flags, natural, run_options
from irdebug.features.running.cli import read_standard_input
from irdebug.features.undef.analysis import explore
from irdebug.session.table import finish

EXAMPLES = """\
  irdebug explore prog.ll
  irdebug explore lib.ll --entry f --arg undef --undef-behavior per-use --runs 500
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_json_flag(parser)
    parser.add_argument(
        "--runs", type=natural, default=explore.DEFAULT_RUNS, metavar="N", help="default: 64"
    )
    add_run_flags(parser)


def main(options: Namespace) -> int:
    module, read_once = load_input(options), cache(read_standard_input)
    found = finish(explore.explore(module, run_options(options), options.runs, read_once))
    if options.json:
        print_json(explore.document(found), module)
    else:
        print_lines(row.text for row in explore.report_rows(found))
    return int([ending.data["status"] for ending in found.endings] != ["ok"])
