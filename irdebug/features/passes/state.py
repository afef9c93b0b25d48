"""The Passes pane's state, and its rows."""

from dataclasses import dataclass, field

from irdebug.backend.target import Target
from irdebug.demangle import demangle
from irdebug.errors import InputError
from irdebug.features.passes.analysis.stages import Pipeline, Stage
from irdebug.features.passes.analysis.subject import OPTNONE_NOTE
from irdebug.ir import diffs
from irdebug.ir.module import Module
from irdebug.session.session import Session
from irdebug.view.rows import Row, Span

Question = tuple[Module, Target, str, int]


@dataclass
class Opened:
    """A stage that has taken the place of the user's program."""

    module: Module
    pipeline: Pipeline
    question: Question
    index: int


@dataclass
class PassesState:
    level: int = 2
    whole: bool = False  # show the whole function, and not only what is near a change
    chosen: dict[tuple[str, int], int] = field(default_factory=dict)  # by function and level
    opened: Opened | None = None


def opened(session: Session) -> Opened | None:
    found = session.state(PassesState).opened
    return found if found and found.module is session.module else None


def question(session: Session) -> Question:
    """About the function at the cursor; while a stage is open, about the one it came from."""
    level = session.state(PassesState).level
    if stage := opened(session):
        return (*stage.question[:3], level)
    if not session.function:
        raise InputError("No function has a body here, so there is nothing to optimise.")
    return session.module, session.target, session.function.name, level


def chosen(session: Session, pipeline: Pipeline) -> int:
    index = session.state(PassesState).chosen.get((pipeline.function, pipeline.level), 1)
    return min(index, len(pipeline.stages) - 1)


def title(pipeline: Pipeline) -> str:
    changed = f"{len(pipeline.stages) - 1} of {pipeline.passes_run} passes change it"
    return f"-O{pipeline.level}  @{demangle(pipeline.function)}  {changed}"


def notes(pipeline: Pipeline) -> list[Row]:
    return [Row([(OPTNONE_NOTE, "dim")], wrap=True)] * pipeline.subject.dropped_optnone


def stage_row(session: Session, pipeline: Pipeline, index: int) -> Row:
    stage, current = pipeline.stages[index], opened(session)
    is_open = current.pipeline is pipeline and current.index == index if current else not index
    loop = stage.unit.partition(" in function ")[0] if stage.unit.startswith("loop ") else ""
    return Row(
        [(stage.name, "strong" * bool(index)), (f"  {loop}" * bool(loop), "dim")],
        head=[("▶" if is_open else " ", "pc"), (f"{index:>3} ", "dim")],
        tail=_size_of_change(stage) if index else [],
        select=f"pass {index}",
        enter=f"pass-open {index}",
    )


def _size_of_change(stage: Stage) -> list[Span]:
    if not stage.after:
        return [("deleted", "removed")]
    added, removed = (diffs.count(stage.diff, sign) for sign in "+-")
    return [(f"+{added}", "added"), (f" -{removed}", "removed")]


def diff_rows(session: Session, pipeline: Pipeline, index: int) -> list[Row]:
    lines = pipeline.stages[index].diff
    whole = session.state(PassesState).whole or not index
    shown = lines if whole else diffs.near_changes(lines)
    return [diffs.diff_row(line, f"pass-open {index}") for line in shown]
