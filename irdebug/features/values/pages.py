"""The call stack, innermost first."""

from collections.abc import Sequence

from irdebug.demangle import demangle
from irdebug.features.values.rows import value_spans
from irdebug.session.session import Session
from irdebug.view.rows import LazyRows, Row


def stack_rows(session: Session) -> Sequence[Row]:
    frames = list(session.frames)

    def row(number: int) -> Row:
        frame = frames[-1 - number]
        function, chosen = frame.code.function, number == session.frame_number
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
