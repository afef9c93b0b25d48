"""The LDS pane's commands. The analysis is slow to import, so each loads it when it runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING

from irdebug.backend.codegen import GPU_TRIPLE, catalog
from irdebug.backend.target import STRATEGIES
from irdebug.errors import InputError
from irdebug.features.lds.rows import SORTS, Page, Subject
from irdebug.ir.names import NAME, unquote
from irdebug.options import extent, natural, one_of
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.requests import Choice, Choose
from irdebug.session.session import Session
from irdebug.session.settings import split_words
from irdebug.session.state import Change
from irdebug.view.rows import prose
from irdebug.work import Work

if TYPE_CHECKING:
    from irdebug.features.lds.state import LdsState

PANE = "lds"
VIEWS = {
    "map": "Map",
    "uses": "Uses",
    "decisions": "Decisions",
    "strategies": "Strategies",
    "gpus": "GPUs",
    "occupancy": "Occupancy",
    "diff": "Diff",
    "before": "Before",
    "after": "After",
}
_TURNS = {"next": 1, "previous": -1}


def _state(session: Session) -> "LdsState":
    from irdebug.features.lds.state import LdsState

    return session.state(LdsState)


def _following(word: str, words: Sequence[str], step: int = 1) -> str:
    return words[(words.index(word) + step) % len(words)]


@Command(
    "lds",
    "[VIEW]",
    keys={"]": "next", "[": "previous"},
    pane=PANE,
    hint="view",
    complete=lambda _: VIEWS,
)
def lds(session: Session, arguments: str) -> Work[Reply | None]:
    """Show where each GPU kernel's LDS goes, in one of the pane's views.

    The views are map, uses, decisions, strategies, gpus and occupancy, and diff, before and
    after for the IR around the lowering.

    `lds uses [SPACE [ROOT...]]` maps the globals of an address space, or `all`, from the
    given functions, on any target. `lds gpus [CPU...]` names the GPUs to compare.
    """
    from irdebug.features.lds.state import content_of

    state = _state(session)
    view, *details = split_words(arguments) or [state.view]
    if view in _TURNS:
        view = _following(state.view, list(VIEWS), _TURNS[view])
    elif arguments:
        one_of(*VIEWS)(view)
        if details and view not in ("uses", "gpus"):
            raise InputError(f"The view {view} takes no arguments.")
        state.details[view] = tuple(details)
    state.view = view
    session.show(PANE)
    session.announce(Change.VIEW)
    if session.screen:
        return None
    content = yield from session.ask(content_of, session.module, session.target, state.question)
    rows = content.rows(Page(sort=state.sort, filter=state.filter))
    return Reply(title=f"LDS  {content.title}", rows=list(rows))


@Command("lds-strategy", keys=["a"], pane=PANE, hint="strategy")
def lds_strategy(session: Session, _: str) -> str:
    """Go on to LLVM's next strategy for lowering LDS. `set strategy NAME` names one."""
    strategy = _following(session.target.strategy, STRATEGIES)
    session.set_target(replace(session.target, strategy=strategy))
    return f"strategy is {strategy}"


@Command("lds-gpu", keys=["p"], pane=PANE, hint="GPU")
def lds_gpu(session: Session, _: str) -> Work[Reply | None]:
    """List the GPUs, and choose one. `set cpu NAME` names one."""
    known = yield from session.ask(catalog, GPU_TRIPLE)
    names = sorted((cpu for cpu in known.cpus if re.fullmatch(r"gfx\w+", cpu)), key=_newest_first)
    if not session.screen:
        return Reply(title="GPUs", rows=prose(" ".join(names)))
    current = names.index(session.target.cpu) if session.target.cpu in names else 0
    choices = [Choice(name, "", f"set cpu {name}") for name in names]
    session.request(Choose("Choose a GPU", choices, current))
    return None


def _newest_first(cpu: str) -> int:
    return -int(cpu.removeprefix("gfx"), 36)


@Command(
    "lds-launch", "WORK-ITEMS [DYNAMIC-BYTES]", prompts=True, keys=["="], pane=PANE, hint="launch"
)
def lds_launch(session: Session, arguments: str) -> Work[Reply]:
    """Show occupancy for a work-group size and an amount of dynamic LDS: `lds-launch 256 4096`.

    With nothing given, each kernel has the largest work-group that it allows.
    """
    from irdebug.features.lds.analysis.occupancy import Launch

    size, _, dynamic = arguments.partition(" ")
    work_items = prod(extent(size)) if size else 0
    _state(session).launch = Launch(work_items, natural(dynamic.strip() or "0"))
    return session.perform("lds occupancy")


@Command("lds-filter", "TEXT", prompts=True, keys=["\\"], pane=PANE, hint="filter")
def lds_filter(session: Session, text: str) -> str:
    """Keep the kernels and variables whose names hold some text; with none, keep all."""
    _state(session).filter = text
    session.announce(Change.VIEW)
    return f"only names with '{text}'" if text else "all names"


@Command("lds-sort", "[ORDER]", keys=["O"], pane=PANE, hint="sort", complete=lambda _: SORTS)
def lds_sort(session: Session, order: str) -> str:
    """Sort kernels and variables by size, name or line, or by the next of these."""
    state = _state(session)
    state.sort = one_of(*SORTS)(order) if order else _following(state.sort, SORTS)
    session.announce(Change.VIEW)
    return f"sorted by {state.sort}"


def _subject(session: Session, text: str) -> Subject:
    names = [unquote(name) for name in re.findall(rf"@?({NAME})", text)]
    kernels = [name for name in names if name in session.module.functions]
    variables = [name for name in names if name not in kernels]
    return Subject(*(next(iter(found), "") for found in (kernels, variables)))


@Command("lds-fold", "[@KERNEL] [@VARIABLE]", keys=["space"], pane=PANE, hint="open")
def lds_fold(session: Session, names: str) -> None:
    """Open or close a kernel's map, or a variable's reason and call path."""
    if not names:
        raise InputError("Put the LDS pane's cursor on a kernel or a variable first.")
    _state(session).toggled ^= {_subject(session, names)}
    session.announce(Change.VIEW)


@Command("lds-select", "LINE [@KERNEL] [@VARIABLE]", prompts=True)
def lds_select(session: Session, arguments: str) -> None:
    """Put the cursor on a line, and mark the calls by which a kernel reaches a variable."""
    from irdebug.backend.lds.uses import lines_of_use

    line, _, names = arguments.partition(" ")
    kernel, variable = _subject(session, names)
    session.select(natural(line), lines_of_use(session.module, kernel, variable))
