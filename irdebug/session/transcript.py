"""Commands with no screen: what the panes would have shown, as lines of text."""

from irdebug.debug.source.listing import listing
from irdebug.interp import Machine
from irdebug.ir import Instruction
from irdebug.session.session import Session


class Transcript:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _position(self) -> tuple[Machine | None, int, int, bool]:
        machine = self._session.machine
        ended = bool(machine and machine.outcome)
        return machine, machine.steps if machine else 0, self._session.selection.frame_number, ended

    def run(self, line: str) -> list[str]:
        """The program's new output, the reply, and the place if that has changed."""
        before, machine = self._position(), self._session.machine
        printed = (len(machine.output), len(machine.error_output)) if machine else (0, 0)
        reply = self._session.execute(line)
        lines = []
        if machine and machine is self._session.machine:
            fresh = machine.output[printed[0] :] + machine.error_output[printed[1] :]
            lines += [f"| {text}" for text in fresh.decode(errors="backslashreplace").splitlines()]
        lines += [reply.message] if reply.message else []
        lines += [row.text.replace("\xa0", " ") for row in reply.rows]
        return lines + self._place() if self._position() != before else lines

    def _place(self) -> list[str]:
        machine, frame = self._session.machine, self._session.frame
        if not (machine and frame):
            return []
        here, thread = frame.instruction, machine.thread.label
        text = machine.module.lines[here.line - 1].strip()
        by = f", {thread}" if thread else ""
        place = f"step {machine.steps}{by}, @{here.function} line {here.line}: {text}"
        return [place, *self._source_line(here)]

    def _source_line(self, instruction: Instruction) -> list[str]:
        found = listing(self._session.module, not self._session.sandboxed)
        place = found.info.location(instruction)
        if not place:
            return []
        text = found.text(place.file)
        shown = "".join(text.lines[place.line - 1 : place.line]).strip() if text else ""
        return [f"{place}: {shown}".rstrip(": ")]
