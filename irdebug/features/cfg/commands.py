"""The CFG pane's commands. The analysis is slow to import, so each loads it when it runs."""

from irdebug.errors import InputError
from irdebug.options import one_of
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.view.rows import prose
from irdebug.work import Work

PANE = "cfg"
VIEWS = {"graph": "Graph", "divergence": "Divergence", "exits": "Exits", "diff": "Diff"}
_TURNS = {"next": 1, "previous": -1}
_TRANSCRIPT_WIDTH = 100


@Command(
    "cfg",
    "[VIEW]",
    keys={"]": "next", "[": "previous"},
    pane=PANE,
    hint="view",
    complete=lambda _: VIEWS,
)
def cfg(session: Session, arguments: str) -> Work[Reply | None]:
    """Show the control flow of the function at the cursor, in one of the pane's views.

    The graph has blocks, edges, loops and execution counts. For AMDGPU, divergence lists what
    differs across a wave, exits tells what LLVM's exit unification does, and diff shows the
    IR that it changes.
    """
    from irdebug.features.cfg.state import CfgState

    state, names = session.state(CfgState), list(VIEWS)
    if arguments in _TURNS:
        state.view = names[(names.index(state.view) + _TURNS[arguments]) % len(names)]
    elif arguments:
        one_of(*VIEWS)(arguments)
        state.view = arguments
    session.show(PANE)
    session.announce(Change.VIEW)
    return None if session.screen else (yield from _transcript(session))


def _transcript(session: Session) -> Work[Reply]:
    from irdebug.features.cfg import pages as cfg_pages
    from irdebug.features.cfg.analysis.query import gpu_flow, is_for_gpu
    from irdebug.features.cfg.state import CfgState, question, shown_function

    state, function, flow = session.state(CfgState), shown_function(session), None
    if is_for_gpu(session.module, session.target):
        flow = yield from session.ask(gpu_flow, *question(session, function))
    if state.view == "graph":
        while (tally := state.tally(session, function)).pending:
            yield None
        page = cfg_pages.graph_page(session, function, flow, tally, _TRANSCRIPT_WIDTH)
        rows = [*page.rows, *page.details, *(prose(tally.note) if tally.note else ())]
    elif flow:
        rows = [*cfg_pages.gpu_page(session, function, flow, state.view, _TRANSCRIPT_WIDTH).rows]
    else:
        raise InputError(cfg_pages.NOT_FOR_GPU)
    return Reply(title=f"CFG  @{function.name}", rows=rows)


@Command("cfg-counts", keys=["#"], pane=PANE, hint="counts")
def cfg_counts(session: Session, _: str) -> str:
    """Turn execution counts off, or on again. Counting replays the run in the background."""
    from irdebug.features.cfg.state import CfgState

    state = session.state(CfgState)
    state.counting = not state.counting
    session.announce(Change.VIEW)
    return f"counts are {'on' if state.counting else 'off'}"


@Command("divergence", "[%VALUE]", keys=["v"], pane=PANE, hint="why divergent")
def divergence(session: Session, arguments: str) -> Work[Reply]:
    """Trace a divergent value, or the instruction at the cursor, back to its source."""
    from irdebug.features.cfg.analysis.query import gpu_flow, is_for_gpu
    from irdebug.features.cfg.pages import NOT_FOR_GPU
    from irdebug.features.cfg.rows import chain_rows
    from irdebug.features.cfg.state import named_subject, question, shown_function

    function = shown_function(session)
    if not is_for_gpu(session.module, session.target):
        raise InputError(NOT_FOR_GPU)
    subject = named_subject(function, arguments, session.cursor)
    flow = yield from session.ask(gpu_flow, *question(session, function))
    if function.name not in flow.divergence:
        raise InputError(flow.notes[function.name])
    found = flow.divergence[function.name]
    if not (found.has_branch if subject.is_branch else found.has_value)(subject.name):
        return Reply(f"{subject} is uniform: the same across a wave")
    return Reply(title=f"Why {subject} is divergent", rows=chain_rows(found, subject))
