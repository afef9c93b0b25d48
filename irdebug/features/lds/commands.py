"""Choosing what the LDS pane shows."""

import re
from collections.abc import Sequence
from functools import partial

from irdebug.backend.lds.uses import lines_of_use
from irdebug.backend.target import STRATEGIES, LdsOptions
from irdebug.features.lds.analysis.occupancy import LaunchSize
from irdebug.features.lds.rows.presentation import SORTS, Topic
from irdebug.features.lds.state import LdsChoices
from irdebug.ir import NAME, unquote
from irdebug.options import natural, one_of
from irdebug.session.kit import Command, InputError, Reply, Session, Work, split_words, views_of

_in_pane = partial(Command, pane="lds")


@Command("lds", "[VIEW]", complete=lambda _: views_of("lds"))
def lds(session: Session, arguments: str) -> Reply:
    """Show where each GPU kernel's LDS goes, in one of the pane's views.

    The views are map, uses, decisions, strategies, gpus and occupancy, and diff, before and
    after for the IR around the lowering.

    `lds uses [SPACE [ROOT...]]` maps the globals of an address space, or `all`, from the
    given functions, on any target. `lds gpus [CPU...]` names the GPUs to compare.
    """
    view, *words = split_words(arguments) or [""]
    if view == "uses":
        session.state(LdsChoices).space_and_roots = tuple(words)
    elif view == "gpus":
        session.state(LdsChoices).gpus = tuple(words)
    elif words and view in views_of("lds"):
        raise InputError(f"The view {view} takes no arguments.")
    return session.show("lds", view)


def _following(word: str, words: Sequence[str]) -> str:
    return words[(words.index(word) + 1) % len(words)]


@_in_pane("lds strategy", "[NAME]", keys=["a"], hint="strategy", complete=lambda _: STRATEGIES)
def strategy(session: Session, name: str) -> Work[Reply]:
    """Go on to LLVM's next strategy for lowering LDS, or to the one that is named."""
    name = name or _following(session.settings[LdsOptions].strategy, STRATEGIES)
    return session.perform(f"set strategy {name}")


@Command("lds-gpu", retired=True)
def choose_gpu(session: Session, _: str) -> Work[Reply]:
    """The same as `choose cpu`."""
    return session.perform("choose cpu")


@_in_pane("lds launch", "WORK-ITEMS [DYNAMIC-BYTES]", prompts=True, keys=["L"], hint="launch")
def launch(session: Session, arguments: str) -> Reply:
    """Show occupancy for a work-group size and an amount of dynamic LDS: `lds launch 256 4096`.

    With nothing given, each kernel has the largest work-group that it allows.
    """
    block, _, dynamic = arguments.partition(" ")
    session.state(LdsChoices).launch = LaunchSize.parse(block, dynamic.strip())
    return session.show("lds", "occupancy")


@_in_pane("lds filter", "TEXT", prompts=True, keys=["\\"], hint="filter")
def filter_(session: Session, text: str) -> str:
    """Keep the kernels and variables whose names hold some text; with none, keep all."""
    session.state(LdsChoices).filter = text
    return f"only names with '{text}'" if text else "all names"


@_in_pane("lds sort", "[ORDER]", keys=["O"], hint="sort", complete=lambda _: SORTS)
def sort(session: Session, order: str) -> str:
    """Sort kernels and variables by size, name or line, or by the next of these."""
    chosen = session.state(LdsChoices)
    chosen.sort = one_of(*SORTS)(order) if order else _following(chosen.sort, SORTS)
    return f"sorted by {chosen.sort}"


def _topic(session: Session, text: str) -> Topic:
    names = [unquote(name) for name in re.findall(rf"@?({NAME})", text)]
    kernels = (name for name in names if name in session.module.functions)
    variables = (name for name in names if name not in session.module.functions)
    return Topic(next(kernels, ""), next(variables, ""))


@_in_pane("lds fold", "[@KERNEL] [@VARIABLE]", keys=["space"], hint="open", for_rows=True)
def fold(session: Session, names: str) -> None:
    """Open or close a kernel's map, or a variable's reason and call path."""
    if not names:
        raise InputError("Put the LDS pane's cursor on a kernel or a variable first.")
    session.state(LdsChoices).toggled ^= {_topic(session, names)}


@Command("lds select", "LINE [@KERNEL] [@VARIABLE]", for_rows=True)
def select(session: Session, arguments: str) -> None:
    """Put the cursor on a line, and mark the calls by which a kernel reaches a variable."""
    line, _, names = arguments.partition(" ")
    session.select(natural(line), lines_of_use(session.module, *_topic(session, names)))
    session.state(LdsChoices).line = session.cursor


@Command("lds goto", "LINE [@KERNEL] [@VARIABLE]", for_rows=True)
def goto(session: Session, arguments: str) -> Work[Reply]:
    """Like `lds select`, and then give the arrow keys to the IR."""
    select(session, arguments)
    return session.perform("pane ir")
