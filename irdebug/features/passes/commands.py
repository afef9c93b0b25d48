"""The Passes pane's commands."""

from dataclasses import replace

from irdebug.errors import InputError
from irdebug.features.passes import state as pane
from irdebug.features.passes.analysis.stages import Pipeline, module_at, trace_pipeline
from irdebug.features.passes.analysis.subject import LEVELS
from irdebug.options import one_of
from irdebug.session import visits
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.text import suggestion
from irdebug.work import Work

PANE = "passes"
_LEVELS = [f"O{level}" for level in LEVELS]


@Command(
    "passes", "[LEVEL]", keys={"a": "next"}, pane=PANE, hint="level", complete=lambda _: _LEVELS
)
def passes(session: Session, level: str) -> Work[Reply | None]:
    """List the passes of O1, O2 or O3 that change the function at the cursor."""
    state = session.state(pane.PassesState)
    if level == "next":
        state.level = state.level % len(LEVELS) + 1
    elif level:
        state.level = int(one_of(*_LEVELS)("O" + level.lstrip("-Oo"))[1])
    _show(session)
    if session.screen:
        return None
    pipeline = yield from _pipeline(session)
    rows = [pane.stage_row(session, pipeline, index) for index in range(len(pipeline.stages))]
    return Reply(title=pane.title(pipeline), rows=[*rows, *pane.notes(pipeline)])


@Command("pass", "[WHICH]", keys={"]": "next", "[": "previous"}, pane=PANE, hint="pass")
def pass_(session: Session, which: str) -> Work[Reply | None]:
    """Show what one pass did: give its number in the list, its name, next or previous."""
    pipeline, index = yield from _choose(session, which)
    if session.screen:
        return None
    title = f"{index} {pipeline.stages[index].name}"
    return Reply(title=title, rows=pane.diff_rows(session, pipeline, index))


@Command("pass-open", "[WHICH]", keys=["p"], pane=PANE, hint="open")
def pass_open(session: Session, which: str) -> Work[str]:
    """Open the module as a pass left it, to step it with the same arguments.

    `pass-open last` opens the last stage, and `pass-open 0` brings your own program back.
    """
    pipeline, index = yield from _choose(session, which)
    asked, state = pane.question(session), session.state(pane.PassesState)
    module = (yield from session.ask(module_at, pipeline, index)) if index else asked[0]
    state.opened = pane.Opened(module, pipeline, asked, index) if index else None
    # Draws are numbered in the order of the old program.
    visits.visit(session, module, replace(session.options, pins={}, switches={}))
    if function := module.functions.get(pipeline.function):
        session.select(function.line)
    if not index:
        return f"back in {module.name}"
    return f"opened the IR after {pipeline.stages[index].name}; stage 0 is your own"


@Command("pass-close", keys=["backspace"], pane=PANE, hint="back")
def pass_close(session: Session, _: str) -> Work[str]:
    """Leave the stage that is open, and bring your own program back."""
    if not pane.opened(session):
        raise InputError("No stage is open: this is your own program.")
    state = session.state(pane.PassesState)
    chosen = dict(state.chosen)
    message = yield from pass_open(session, "0")
    state.chosen = chosen
    _show(session)
    return message


@Command("pass-context", keys=["="], pane=PANE, hint="all lines")
def pass_context(session: Session, _: str) -> str:
    """Switch a pass's diff between the whole function and the lines near a change."""
    state = session.state(pane.PassesState)
    state.whole = not state.whole
    _show(session)
    return "showing the whole function" if state.whole else "showing the lines near a change"


def _show(session: Session) -> None:
    if session.pane != PANE:
        session.show(PANE)
    session.announce(Change.VIEW)


def _pipeline(session: Session) -> Work[Pipeline]:
    return session.ask(trace_pipeline, *pane.question(session))


def _choose(session: Session, which: str) -> Work[tuple[Pipeline, int]]:
    pipeline = yield from _pipeline(session)
    index = _index(pipeline, which, pane.chosen(session, pipeline))
    session.state(pane.PassesState).chosen[pipeline.function, pipeline.level] = index
    _show(session)
    return pipeline, index


def _index(pipeline: Pipeline, which: str, current: int) -> int:
    last = len(pipeline.stages) - 1
    relative = {"": current, "next": current + 1, "previous": current - 1, "last": last}
    if which in relative:
        return max(min(relative[which], last), 0)
    if which.isascii() and which.isdigit():
        if len(which) > 9 or int(which) > last:
            raise InputError(f"The stages of @{pipeline.function} go from 0 to {last}.")
        return int(which)
    names = [stage.name for stage in pipeline.stages]
    for index, name in enumerate(names):
        if index and name.lower().startswith(which.lower().replace("-", "")):
            return index
    hint = suggestion(which, set(names[1:]))
    raise InputError(f"No pass called {which} changes @{pipeline.function}.{hint}")
