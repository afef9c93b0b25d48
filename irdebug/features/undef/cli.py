"""Run under many choices of undef and schedules of threads, and group the outcomes by seed.

Boundary values are tried as well as random ones. The result is a sample, not a proof.
The exit status is 1 if the runs differ, or if one does not end well.
"""

from argparse import ArgumentParser, Namespace
from functools import cache

from irdebug.cli.flags import add_run_flags, natural, settings_from
from irdebug.cli.inputs import add_input, load_input, read_standard_input
from irdebug.cli.output import add_json_flag, print_json, print_page
from irdebug.features.undef.analysis import explore
from irdebug.features.undef.outcomes import outcomes_page
from irdebug.work import finish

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
    found = finish(explore.explore(module, settings_from(options).run, options.runs, read_once))
    if options.json:
        print_json(explore.document(found), module)
    else:
        print_page(outcomes_page(module, found))
    return int([ending.data["status"] for ending in found.endings] != ["ok"])
