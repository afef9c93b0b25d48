"""The values of the selected frame, and the call stack."""

from bisect import bisect_left
from collections.abc import Sequence

from irdebug.demangle import demangle
from irdebug.features.values.rows import defined_slots, value_rows, value_spans
from irdebug.session.kit import Session, Viewport, page
from irdebug.view import LazyRows, NothingToShow, Page, Row, prose


def nothing_runs(session: Session) -> NothingToShow:
    if not session.module.defined_functions:
        return NothingToShow("There is no function to run.")
    chosen = session.options.entry != "main" or "main" in session.module.functions
    why = session.run.problem if chosen else "This file has no @main."
    return NothingToShow(f"{why}\nPress x to choose a function and give it arguments.")


@page("values")
def values(session: Session, _: Viewport) -> Page:
    frame = session.frame
    if not frame:
        raise nothing_runs(session)
    function, slots = frame.code.function, defined_slots(frame)
    title = f"Values of @{demangle(function.name)}"
    if not slots:
        raise NothingToShow("No value is defined yet. Press s to step.", title)
    hint = f"Integers are shown as {session.radix}; v switches."
    return Page(
        value_rows(session, frame, slots, frame.pc - 1),
        title,
        hints=prose(hint, "dim") if session.radix != "signed" else (),
        # The row nearest above the program counter is the one that changed last.
        cursor=max(bisect_left(slots, frame.pc, len(function.parameters)) - 1, 0),
        moment=session.require_run().machine.steps,
    )


@page("stack")
def stack(session: Session, _: Viewport) -> Page:
    if not session.machine:
        raise NothingToShow("Nothing is running.", "Stack")
    thread = session.machine.thread.label
    title = f"Stack of {thread}" if thread else "Stack"
    return Page(stack_rows(session), title, cursor=session.selection.frame_number)


def stack_rows(session: Session) -> Sequence[Row]:
    """Innermost first."""
    frames = list(session.frames)

    def row(number: int) -> Row:
        frame = frames[-1 - number]
        function, chosen = frame.code.function, number == session.selection.frame_number
        name = demangle(function.name)
        spans = [
            (name if name != function.name else f"@{name}", "global bold" if chosen else "global")
        ]
        spans.append((f":{frame.instruction.line}", "dim"))
        for parameter in function.parameters:
            value = frame.value_of(parameter.name)
            spans += [
                (f" {parameter.name}=", "dim"),
                *value_spans(parameter.type, value, session.radix),
            ]
        head = [("▶" if chosen else " ", "pc"), (f"{number} ", "dim")]
        return Row(spans, head, select=f"frame {number}")

    return LazyRows(len(frames), row)
