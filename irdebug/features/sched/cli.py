"""Show what LLVM's machine scheduler does: each region's DAG in its final order, the pairs that
macro-fusion clusters, and why a pair fused or did not."""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import reduce

from irdebug.backend.codegen import catalog, resolve
from irdebug.backend.target import Target
from irdebug.cli.inputs import add_input, load_input
from irdebug.cli.output import add_json_flag, print_json, print_lines
from irdebug.cli.target_flags import add_target_flags, target_options
from irdebug.errors import InputError
from irdebug.features.sched import dag_view, report, views
from irdebug.features.sched.analysis import whatif
from irdebug.features.sched.analysis.cpus import cpu_table
from irdebug.features.sched.analysis.model import EDGE_KINDS, STAGES, Region, edge_kinds
from irdebug.features.sched.analysis.query import Schedule, schedule
from irdebug.features.sched.analysis.verdicts import QUICK_SIZE, Verdict, fusion_features, judge
from irdebug.features.sched.document import Json, cpus_json, schedule_json
from irdebug.features.sched.dot import dot
from irdebug.features.sched.styled import Line, paragraph, plain
from irdebug.ir.module import Module
from irdebug.text import suggestion

EXAMPLES = """\
  irdebug sched loop.ll --triple x86_64-linux-gnu --cpu skylake
  irdebug sched loop.ll --function f --block loop --picks
  irdebug sched loop.ll --cpu neoverse-n1 --versus +cmp-bcc-fusion
  irdebug sched loop.ll --function f --cpu-table
  irdebug sched loop.ll --block loop --dot | dot -Tsvg -o loop.svg
"""

_NOT_ASKED = (
    f"With over {QUICK_SIZE:,} nodes, LLVM was not asked which features fuse which pairs. "
    "Choose less with --function, or add --thorough and wait."
)


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_target_flags(parser, fusion=True)
    add_json_flag(parser)
    parser.add_argument("--dot", action="store_true", help="print a Graphviz graph instead")
    shown = parser.add_argument_group("what to show")
    shown.add_argument("--block", metavar="NAME", help="this IR block alone")
    shown.add_argument("--stage", choices=STAGES, help="before or after register allocation alone")
    kinds = f"edges to leave out of the text or the graph, from {','.join(EDGE_KINDS)}"
    shown.add_argument("--hide", default="", metavar="KINDS", help=kinds)
    shown.add_argument("--edges", action="store_true", help="list each node's edges in words")
    shown.add_argument("--picks", action="store_true", help="replay the scheduler's picks")
    thorough = f"name the features behind each pair even with over {QUICK_SIZE:,} nodes"
    shown.add_argument("--thorough", action="store_true", help=thorough)
    other = parser.add_argument_group("other questions").add_mutually_exclusive_group()
    other.add_argument(
        "--versus",
        action="append",
        metavar="CHANGE",
        help="compare with cpu=NAME, triple=NAME, +FEATURE, no-fusion, or --versus=-FEATURE; "
        "repeat it to change several things",
    )
    other.add_argument("--cpu-table", action="store_true", help="which CPUs fuse which pairs")
    other.add_argument(
        "--list-cpus", action="store_true", help="the target's CPUs and fusion features"
    )


def main(options: Namespace) -> int:
    if options.dot and (options.json or options.versus or options.cpu_table or options.list_cpus):
        raise InputError("--dot goes with none of --json, --versus, --cpu-table and --list-cpus.")
    width = min(max(shutil.get_terminal_size((100, 0)).columns, 60), 140)
    detail = report.Detail(width, edge_kinds(options.hide), options.edges, options.picks)
    module, target = load_input(options), target_options(options)
    if options.list_cpus:
        _list_cpus(resolve(module, target).triple, options.json, width)
        return 0
    ours = schedule(module, target)
    blocks = _blocks(ours, options.block)
    if options.dot:
        print_lines(dot(_regions(ours, options), detail.hidden))
    elif options.json:
        print_json(_document(module, ours, options), module)
    elif options.versus:
        rows = report.comparison((ours, _other(module, ours, options)), blocks, width)
        print_lines(map(plain, rows))
    elif options.cpu_table:
        print_lines(
            [ours.triple, "", *map(plain, views.cpu_rows(cpu_table(ours), width, ours.cpu))]
        )
    else:
        print_lines(map(plain, _text(ours, options, detail)))
    return 0


def plain_document(module: Module, target: Target) -> Json:
    """What `--json` prints with no flags but the target's."""
    defaults = Namespace(block=None, stage=None, thorough=False, versus=None, cpu_table=False)
    return _document(module, schedule(module, target), defaults)


def _blocks(ours: Schedule, name: str | None) -> list[tuple[str, str]]:
    every = [(f.name, block.name) for f in ours.query.functions for block in f.blocks]
    chosen = [(f, block) for f, block in every if name in (None, block, f"%{block}")]
    if name is not None and not chosen:
        hint = suggestion(name, {block for _, block in every})
        raise InputError(f"There is no block %{name.removeprefix('%')}.{hint}")
    return chosen


def _is_chosen(region: Region, options: Namespace) -> bool:
    in_block = options.block in (None, region.block, f"%{region.block}")
    return in_block and options.stage in (None, region.stage)


def _regions(ours: Schedule, options: Namespace) -> list[Region]:
    return [region for region in ours.regions if _is_chosen(region, options)]


def _verdicts(ours: Schedule, options: Namespace) -> tuple[Sequence[Verdict], list[str]]:
    """The verdicts, and a note if they are not complete."""
    ask = options.thorough or ours.size <= QUICK_SIZE
    chosen = [v for v in judge(ours, ask) if _is_chosen(v.pair.region, options)]
    return chosen, [] if ask or not fusion_features(ours.triple) else [_NOT_ASKED]


def _other(module: Module, ours: Schedule, options: Namespace) -> Schedule:
    changes: list[str] = options.versus
    target = reduce(lambda old, word: whatif.changed(old, word, ours.triple), changes, ours.target)
    return schedule(module, target)


def _document(module: Module, ours: Schedule, options: Namespace) -> Json:
    def described(side: Schedule) -> Json:
        return schedule_json(side, _regions(side, options), *_verdicts(side, options))

    document = described(ours)
    if options.versus:
        other = _other(module, ours, options)
        document["assembly"] = ours.assembly
        document["versus"] = {**described(other), "assembly": other.assembly}
    if options.cpu_table:
        document["cpu_table"] = cpus_json(cpu_table(ours))
    return document


def _text(ours: Schedule, options: Namespace, detail: report.Detail) -> Iterator[Line]:
    regions = _regions(ours, options)
    verdicts, notes = _verdicts(ours, options)
    if not regions:
        notes.append("LLVM scheduled nothing here. A region needs two instructions that can move.")
    yield from report.heading(ours, detail.width)
    for note in notes:
        yield from paragraph(note, detail.width)
    yield from report.regions(regions, verdicts, detail)
    if regions:
        yield from ([], *dag_view.legend(detail.width))


def _list_cpus(triple: str, as_json: bool, width: int) -> None:
    cpus, features = catalog(triple).cpus, fusion_features(triple)
    if as_json:
        print_json({"triple": triple, "cpus": cpus, "fusion_features": features})
        return
    print_lines([f"CPUs for {triple}:", *map(plain, paragraph(" ".join(cpus), width)), ""])
    print_lines(["Fusion features:" if features else "This target has no fusion features."])
    print_lines(f"  {name:<26}{text}" for name, text in features.items())
