"""A library: a module beside the user's, whose definitions a run takes by name.

`Module.libraries` lists them. To tell library code, ask `Function.in_library` or
`Instruction.in_library`. The lines of library n count from n * LIBRARY_LINES, so none equals a
line of the user's. From the user's module, `owner(line)` gives the module that a line is in,
`function_of(instruction)` its function and `line_text(line)` its text; `line % LIBRARY_LINES`
is the number to show. `debug_info(module)` answers for a library's instruction too.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from irdebug.ir import source_map
from irdebug.ir.model import LIBRARY_LINES
from irdebug.ir.module import Function, Module
from irdebug.ir.names import NAME, unquote

# A string is matched as a whole, so that an @ inside it names nothing.
_REFERENCE = re.compile(rf'"[^"]*"|@({NAME})')
_USED = re.compile(rf'c?"[^"]*"|(%{NAME}|![0-9]+|#[0-9]+)')
# Through these lists, a compile unit holds the debug information of everything in it.
_UNIT_LISTS = re.compile(r"(?:enums|retainedTypes|globals|imports|macros): !\d+")


class LibraryFunction(Function):
    """Its text is LLVM's own, so there is nothing to match it with."""

    @property
    def line(self) -> int:
        return self.module.first_line + self.printed_line

    @property
    def end_line(self) -> int:
        return self.module.first_line + self.printed_end

    @cached_property
    def renumbered(self) -> Mapping[str, str]:
        return {}

    @cached_property
    def _written(self) -> source_map.WrittenFunction:
        written = source_map.WrittenFunction(end_line=self.end_line)
        for found in self.printed_instructions:
            line = self.module.first_line + found.printed_line
            end = line + found.text.count("\n")
            written.instructions.append(
                source_map.WrittenInstruction(found.opcode, found.name, 0, line, end)
            )
        return written


class Library(Module):
    """Made from text exactly as LLVM printed it, which LLVM does not see again. Opening one
    reads only the lines outside bodies and metadata.

    `number` is its place in `Module.libraries`, counted from 1.
    """

    function_class = LibraryFunction

    def __init__(self, name: str, printed: str, number: int = 1) -> None:
        self.number, self.first_line = number, number * LIBRARY_LINES + 1
        super().__init__(name, printed, printed)
        self._references: dict[str, tuple[str, ...]] = {}

    @cached_property
    def defined_functions(self) -> tuple[Function, ...]:
        return tuple(function for function in self.functions.values() if function.is_defined)

    def line_of(self, name: str) -> int:
        return self.first_line + self.printed_span(name).start if self.has(name) else 0

    def line_text(self, line: int) -> str:
        return self.printed_lines[line - self.first_line]

    def references(self, name: str) -> tuple[str, ...]:
        """The functions and globals that a definition names, in order, and without parsing it."""
        if name not in self._references:
            span = self.printed_span(name)
            text = "\n".join(self.printed_lines[span.start : span.stop])
            found = dict.fromkeys(_REFERENCE.findall(text))
            self._references[name] = tuple(filter(self.has, map(unquote, filter(None, found))))
        return self._references[name]

    def pruned(self, whole: Iterable[str], headings: Iterable[str]) -> str:
        """The text with only these definitions, only the first lines of these others, and the
        types, attributes and metadata that they use. All else is blank, so that each line keeps
        its number. It can be opened as a library, but is not valid IR."""
        kept = {at for name in whole for at in self.printed_span(name)}
        kept.update(self.printed_span(name)[end] for name in headings for end in (0, -1))
        kept.update(at for left, at in self._assigned.items() if left.startswith(("target", "!")))
        pending = list(kept)
        while pending:
            used = _USED.findall(_UNIT_LISTS.sub("", self.printed_lines[pending.pop()]))
            fresh = {at for token in used if (at := self._line_defining(token))} - kept
            kept |= fresh
            pending += fresh
        return "\n".join(text if at in kept else "" for at, text in enumerate(self.printed_lines))

    def _line_defining(self, token: str) -> int | None:
        if token.startswith("!"):
            at = self._first_node + int(token[1:])
            return at if at < len(self.printed_lines) else None
        return self._assigned.get(f"attributes {token}" if token.startswith("#") else token)
