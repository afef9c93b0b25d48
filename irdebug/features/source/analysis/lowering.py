"""How clang lowered one statement: its blocks, what each is for, and its hints to LLVM."""

from collections.abc import Iterator
from dataclasses import dataclass

from irdebug.debug.source.listing import SourceListing
from irdebug.debug.source.outline import JUMPS, Statement
from irdebug.features.source.analysis import glossary
from irdebug.features.source.analysis.hints import Note, hints
from irdebug.features.source.analysis.owners import job, owners
from irdebug.interp.values import signed
from irdebug.ir import Block, Function
from irdebug.ir import operands as op
from irdebug.ir.debug_info import SourceFile
from irdebug.text import counted

_OPTIMISED = (
    "The optimiser has moved, merged and removed blocks, so their names no longer tell their "
    "jobs. Open the file at -O0 to see clang's own."
)
_NAMELESS = (
    "The blocks have no names to tell their jobs by. Compile with -fno-discard-value-names, or "
    "open the source file itself."
)
_MAX_VALUES = 6


@dataclass(frozen=True)
class StatementLowering:
    title: str
    summary: str
    notes: tuple[Note, ...] = ()
    lines: tuple[int, ...] = ()  # of the IR; the first is where the statement begins


def lowering(
    listing: SourceListing, file: SourceFile, statement: Statement, prefer: Function | None = None
) -> StatementLowering:
    """Of the several functions that a template becomes, `prefer` is the one to describe."""
    if statement.kind == "case":
        statement = next((s for s in statement.outwards() if s.kind == "switch"), statement)
    around = (listing.instructions_of(file, outer) for outer in statement.outwards())
    names = [instruction.function for instruction in next(filter(None, around), [])]
    title = _title(statement)
    if not names:
        return StatementLowering(title, "No instruction comes from here.")
    function = prefer if prefer and prefer.name in names else listing.module.functions[names[0]]
    return _Explainer(listing, file, statement, function).explain(title)


def _title(statement: Statement) -> str:
    if statement.kind == "goto" and "*" in statement.words:
        return "computed goto"
    plain = {"simple": "statement", "block": "braces"}
    return plain.get(statement.kind, statement.kind)


class _Explainer:
    def __init__(
        self, listing: SourceListing, file: SourceFile, statement: Statement, function: Function
    ) -> None:
        self._listing, self._file, self._statement = listing, file, statement
        self._function = function
        everywhere = listing.instructions_of(file, statement)
        self._inside = [i for i in everywhere if i.function == function.name]
        # Without those of the statements nested in it.
        self._own = [i for i in self._inside if listing.statement_of(i) is statement]

    def explain(self, title: str) -> StatementLowering:
        if excuse := self._why_jobs_are_unknown():
            held = dict.fromkeys(instruction.block for instruction in self._inside)
            blocks = [self._function.block_named[name] for name in held]
            notes = [Note(f"%{b.name}", "holds some of its code", b.line) for b in blocks]
            summary, marked = excuse if blocks else f"None of its code is left. {excuse}", []
        else:
            marked = self._blocks()
            notes = [*self._choosing_branch(), *(self._describe(block) for block in marked)]
            summary = self._summary({job(block.name) for block in marked})
        # A convergence token has no source location, but starts a block of its statement.
        tokens = [i for block in marked for i in block.instructions if str(i.type) == "token"]
        if self._statement.kind == "definition":
            tokens = [i for i in self._function.blocks[0].instructions if str(i.type) == "token"]
        notes += [note for i in [*tokens, *self._own] for note in hints(self._listing.info, i)]
        notes += list(self._dropped_likelihood(notes))
        first = [i.line for i in self._own if i in self._listing.starts(self._function)][:1]
        lines = [*first, *(i.line for i in self._inside), *(block.line for block in marked)]
        return StatementLowering(
            title, summary, tuple(dict.fromkeys(notes)), tuple(dict.fromkeys(lines))
        )

    def _dropped_likelihood(self, notes: list[Note]) -> Iterator[Note]:
        statement = self._statement
        if not self._own or any(note.label in ("llvm.expect", "weights") for note in notes):
            return
        if "DISPFlagOptimized" in self._listing.info.subprogram(self._function).text("spFlags"):
            return
        arms = statement.children if statement.kind in ("if", "while", "for", "range-for") else []
        attributes = [word for arm in arms if arm.words[:2] == ["[", "["] for word in arm.words[:5]]
        if "__builtin_expect" in statement.words or {"likely", "unlikely"} & set(attributes):
            text = "clang drops this hint at -O0. Open the file with -O1 to see branch weights."
            yield Note("likelihood", text, self._own[0].line)

    def _why_jobs_are_unknown(self) -> str:
        instructions = self._function.instructions
        has_slots = any(instruction.opcode == "alloca" for instruction in instructions)
        tracked = any(
            record.startswith(("#dbg_value", "#dbg_assign"))
            for instruction in instructions
            for record in instruction.records
        )
        flags = self._listing.info.subprogram(self._function).text("spFlags")
        if tracked or ("DISPFlagOptimized" in flags and not has_slots):
            return _OPTIMISED
        return _NAMELESS if self._function.blocks[0].name.isdigit() else ""

    # Blocks

    def _blocks(self) -> list[Block]:
        statement, function = self._statement, self._function
        if statement.kind == "label":
            named = [b for b in function.blocks if b.name == statement.words[-2]]
            return named or [b for b in function.blocks if job(b.name) == statement.words[-2]][:1]
        owned = owners(self._listing, function).blocks.get(statement, [])
        blocks = [block for block in owned if job(block.name) in glossary.BLOCKS]
        if statement.kind in JUMPS:
            blocks = [b for b in blocks if not b.name.startswith(("if.", "for.", "return"))]
            blocks += [function.block_named[name] for name in self._jump_targets()]
        else:
            blocks = [b for b in blocks if b.name not in ("return", "indirectgoto")]
        return list(dict.fromkeys(blocks))

    def _jump_targets(self) -> tuple[str, ...]:
        last = self._own[-1:] if "musttail" not in self._statement.words else []
        return next((i.labels for i in last if i.opcode == "br" and len(i.labels) == 1), ())

    def _choosing_branch(self) -> Iterator[Note]:
        """The branch of an if or a switch, which ends the block before the statement's own."""
        for instruction in self._own:
            if self._statement.kind == "switch" and instruction.opcode == "switch":
                text = (
                    f"ends in the switch; a value it does not list goes to %{instruction.labels[0]}"
                )
                yield Note(f"%{instruction.block}", text, instruction.line)
                return
            if self._statement.kind == "if" and len(instruction.successors) == 2:
                text = "computes the condition and branches on it"
                yield Note(f"%{instruction.block}", text, instruction.line)
                return

    def _describe(self, block: Block) -> Note:
        name, kind = job(block.name), self._statement.kind
        known = glossary.BLOCKS | (glossary.RANGE_FOR_BLOCKS if kind == "range-for" else {})
        text = known.get(name, "starts at the label")
        if name == "for.cond" and len(block.successors) == 1 and not self._owns_block("for.body"):
            text = "the top of the loop; with no condition, the body is here"
        if name in ("sw.bb", "sw.default") and kind not in JUMPS:
            text = self._case(block) if name == "sw.bb" else text
            text += self._falls_into(block)
        return Note(f"%{block.name}", text, block.line)

    def _owns_block(self, name: str) -> bool:
        owned = owners(self._listing, self._function).blocks.get(self._statement, [])
        return any(job(block.name) == name for block in owned)

    def _case(self, block: Block) -> str:
        values = [
            signed(value.value, self._function.module.layout.bits(value.type))
            for switch in self._inside
            if switch.opcode == "switch"
            for value, label in zip(switch.operands[1:], switch.labels[1:], strict=True)
            if label == block.name and isinstance(value, op.Bits)
        ]
        if not values:
            return "the case of a wide range"
        if len(values) > 2 and values == list(range(values[0], values[0] + len(values))):
            return f"cases {values[0]} to {values[-1]}, which the switch lists one by one"
        noun = "cases" if len(values) > 1 else "case"
        rest = ", …" if len(values) > _MAX_VALUES else ""
        return f"{noun} {', '.join(map(str, values[:_MAX_VALUES]))}{rest}"

    def _falls_into(self, case: Block) -> str:
        """A case's blocks are those laid out from its first up to the next case."""
        blocks = self._function.blocks
        owned = owners(self._listing, self._function).blocks[self._statement]
        later = (
            b for b in owned[owned.index(case) + 1 :] if job(b.name) in ("sw.bb", "sw.default")
        )
        following = next(later, None)
        between = blocks[blocks.index(case) : blocks.index(following)] if following else ()
        if following and any(block.successors == (following.name,) for block in between):
            return f"; with no break, it falls through into %{following.name}"
        return ""

    # The summary

    def _summary(self, jobs: set[str]) -> str:
        statement = self._statement
        if not self._inside and statement.kind != "label":
            return self._why_no_code()
        if folded := self._constant_condition(jobs):
            return folded
        if statement.kind in JUMPS and "cleanup" in jobs:
            return (
                "It leaves a scope that has cleanups. So it stores a number for where it is "
                "going, and branches to the cleanup, which sends it on."
            )
        if statement.kind == "return":
            return self._return(jobs)
        if "indirectgoto" in jobs:
            return "It computes the address of a block, and hands it to one shared block."
        size = counted(len(self._inside), "instruction")
        plain = f"It becomes {size} in @{self._function.name}."
        return glossary.STATEMENTS.get(statement.kind, plain)

    def _why_no_code(self) -> str:
        for outer in self._statement.outwards():
            chooses = outer.kind in ("if", "switch")
            if chooses and outer not in owners(self._listing, self._function).blocks:
                return (
                    f"clang made no code for this: the condition of the {outer.kind} on line "
                    f"{outer.start[0]} is a constant that rules it out."
                )
        return "clang made no code for this: it does nothing at run time, or cannot be reached."

    def _constant_condition(self, jobs: set[str]) -> str:
        kind = self._statement.kind
        if kind == "if" and "if.then" not in jobs:
            arms = zip(("then", "else"), self._statement.children[-2:], strict=False)
            kept = [arm for arm, s in arms if self._listing.instructions_of(self._file, s)]
            which = f"only the {kept[0]} arm" if kept else "neither arm"
            return f"The condition is a constant, so clang made no branch, and code for {which}."
        if kind == "switch" and not any(i.opcode == "switch" for i in self._own):
            return "The value is a constant, so clang made no switch, and only the chosen case."
        if kind == "while" and "while.cond" not in jobs:
            return "The condition is always true, so clang made no test. The body branches back."
        if kind == "do" and "do.end" in jobs and not self._branches_back():
            return "Nothing branches back, as with while (0), so the body runs once."
        return ""

    def _branches_back(self) -> bool:
        body = owners(self._listing, self._function).blocks[self._statement][0]
        return any(body.name in i.successors for i in self._inside if i.line >= body.line)

    def _return(self, jobs: set[str]) -> str:
        if "return" in jobs:
            has_value = "%retval" in self._function.definitions
            stores = "stores its value in %retval, and " if has_value else ""
            return f"It {stores}branches to the function's one return block."
        if any("musttail" in instruction.flags for instruction in self._own):
            return "It returns the result of the call directly."
        if any(instruction.opcode == "ret" for instruction in self._own):
            return "No other path returns, so clang put the ret here and made no return block."
        return "It computes its value. The ret follows at the closing brace, after any cleanups."
