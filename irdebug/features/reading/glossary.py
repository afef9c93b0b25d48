"""Instructions and flags, in a sentence each."""

from irdebug.ir import Instruction
from irdebug.ir.operands import GlobalRef, PoisonConstant, Undef, walk

_DIVIDES = " A divisor that is zero or poison is undefined behaviour."
_SHIFTS = " Shifting by the width or more gives poison."
_UNWINDING = "Part of exception handling. irdebug never throws, so it never runs."

OPCODES = {
    "add": "Adds two integers. Without a flag, overflow wraps around.",
    "sub": "Subtracts the second integer from the first. Without a flag, overflow wraps around.",
    "mul": "Multiplies two integers and keeps the low bits.",
    "udiv": "Divides unsigned integers, dropping the remainder." + _DIVIDES,
    "sdiv": "Divides signed integers, rounding towards zero." + _DIVIDES + " So is minimum / -1.",
    "urem": "The remainder of unsigned division." + _DIVIDES,
    "srem": "The remainder of signed division; it has the sign of the dividend." + _DIVIDES,
    "shl": "Shifts bits to the left, filling with zeros." + _SHIFTS,
    "lshr": "Shifts bits to the right, filling with zeros." + _SHIFTS,
    "ashr": "Shifts bits to the right, filling with the sign bit." + _SHIFTS,
    "and": "Sets each bit that is set in both operands. Poison in either poisons the result.",
    "or": "Sets each bit that is set in either operand. Poison in either poisons the result.",
    "xor": "Sets each bit in which the operands differ. With -1 or true it is a `not`.",
    "fneg": "Flips the sign bit of a floating-point number.",
    "fadd": "Adds floating-point numbers, rounding to the nearest.",
    "fsub": "Subtracts floating-point numbers, rounding to the nearest.",
    "fmul": "Multiplies floating-point numbers, rounding to the nearest.",
    "fdiv": "Divides floating-point numbers. Dividing by zero gives infinity or NaN, not UB.",
    "frem": "The floating-point remainder, as C's fmod.",
    "icmp": "Compares two integers or pointers, and gives true or false.",
    "fcmp": "Compares two floating-point numbers, and gives true or false.",
    "select": "Picks one of two values by a condition. Poison in the one not picked is ignored.",
    "phi": "Takes the value listed for the block that control came from. "
    "All phis of a block read their values at once.",
    "freeze": "Turns undef or poison into some fixed value, and leaves any other value alone.",
    "trunc": "Keeps the low bits of an integer.",
    "zext": "Widens an integer with zeros, which keeps its unsigned value.",
    "sext": "Widens an integer with copies of its sign bit, which keeps its signed value.",
    "fptrunc": "Rounds a floating-point number to a narrower format.",
    "fpext": "Widens a floating-point number, exactly.",
    "fptoui": "Rounds towards zero to an unsigned integer. If that does not fit, it is poison.",
    "fptosi": "Rounds towards zero to a signed integer. If that does not fit, it is poison.",
    "uitofp": "The floating-point number nearest to an unsigned integer.",
    "sitofp": "The floating-point number nearest to a signed integer.",
    "ptrtoint": "The address of a pointer. It also lets inttoptr reach the object later.",
    "ptrtoaddr": "The address of a pointer, without letting inttoptr reach the object.",
    "inttoptr": "Makes a pointer of an address. It can reach only objects that ptrtoint exposed.",
    "bitcast": "Reads the same bits as another type.",
    "addrspacecast": "Gives a pointer to the same place in another address space.",
    "alloca": "Reserves unwritten stack memory until the function returns, and points at it.",
    "load": "Reads memory. The pointer must be aligned and inside a live object. "
    "Bytes that were never written read as undef.",
    "store": "Writes memory. The pointer must be aligned and inside a live, writable object.",
    "getelementptr": "Computes an address from a base and indices, scaled by the type. "
    "It touches no memory, and the result stays based on the same object.",
    "atomicrmw": "Reads, changes and writes memory as one step, and gives the old value.",
    "cmpxchg": "Writes a new value only if memory holds the expected one, as one step. "
    "It gives the old value and whether it wrote.",
    "fence": "Orders this thread's memory accesses as other threads see them.",
    "extractelement": "Reads one lane of a vector. An index past the end gives poison.",
    "insertelement": "Copies a vector with one lane replaced.",
    "shufflevector": "Builds a vector from lanes of two others, chosen by a constant mask.",
    "extractvalue": "Reads one member of a struct or array value.",
    "insertvalue": "Copies a struct or array value with one member replaced.",
    "br": "Jumps to a block, or to one of two by a condition. "
    "A condition that is poison or undef is undefined behaviour.",
    "switch": "Jumps to the block listed for a value, or else to the default.",
    "indirectbr": "Jumps to the block at an address, which must be one of those listed.",
    "ret": "Leaves the function, with a value unless it is void. Its allocas end here.",
    "call": "Calls a function, and goes on with its result.",
    "invoke": "Calls a function, then jumps to one block if it returns or another if it throws.",
    "callbr": "Runs inline assembly that may jump to one of the listed blocks.",
    "unreachable": "Promises that control never gets here. Getting here is undefined behaviour.",
    "va_arg": "Takes the next variable argument from a list.",
    **dict.fromkeys("landingpad resume catchswitch catchpad catchret".split(), _UNWINDING),
    **dict.fromkeys(["cleanuppad", "cleanupret"], _UNWINDING),
}
WORDS = {
    "nsw": "No signed wrap: if the signed result does not fit, it is poison.",
    "nuw": "No unsigned wrap: if the unsigned result does not fit, it is poison.",
    "exact": "If a remainder or a set bit is dropped, the result is poison.",
    "disjoint": "If the operands share a set bit, the result is poison. So it is also an add.",
    "nneg": "If the operand is negative, the result is poison.",
    "samesign": "If the operands differ in sign, the result is poison.",
    "inbounds": "If the address leaves its object, or one past its end, the result is poison.",
    "nusw": "If adding the signed offset wraps the address, the result is poison.",
    "nnan": "If an operand or the result is NaN, the result is poison.",
    "ninf": "If an operand or the result is infinite, the result is poison.",
    "nsz": "The sign of a zero does not matter.",
    "arcp": "A division may become a multiplication by the reciprocal.",
    "contract": "It may be merged with a neighbour, as into a fused multiply-add.",
    "afn": "An approximation of the function may be used.",
    "reassoc": "It may be regrouped with its neighbours, though that changes rounding.",
    "fast": "All fast-math flags at once. A NaN or an infinity gives poison.",
    "volatile": "The optimiser must keep this access, and its order among other volatile ones.",
    "atomic": "Other threads see all of this access or none of it.",
    "weak": "The exchange may fail even when the values match.",
    "unordered": "Atomic, with no promise of order.",
    "monotonic": "Atomic, and ordered only with other accesses to the same address.",
    "acquire": "Later accesses cannot move before it.",
    "release": "Earlier accesses cannot move after it.",
    "acq_rel": "No access can move across it.",
    "seq_cst": "No access can move across it, and all threads agree on the order of such steps.",
    "tail": "The callee does not use this frame's allocas, so the frame may be reused.",
    "musttail": "The call must reuse this frame, so the stack does not grow.",
    "notail": "The call must not reuse this frame.",
    "noundef": "If the value is poison or has an undef bit, that is undefined behaviour.",
    "nonnull": "If the pointer is null, it becomes poison.",
    "range": "A value outside the range becomes poison.",
    "dereferenceable": "That many bytes must be readable there, or it is undefined behaviour.",
    "byval": "The callee gets a pointer to its own copy of the memory.",
    "noalias": "Memory reached through this pointer is not reached in any other way meanwhile.",
    "nofpclass": "A floating-point value of the listed classes becomes poison.",
    "undef": "Any value of the type, and it may be another at each use.",
    "poison": "A failed result. It spreads through most instructions, "
    "and is undefined behaviour once it decides a branch, an address or a divisor.",
}
INTRINSICS = {
    "llvm.lifetime.start": "The alloca comes to life here, unwritten.",
    "llvm.lifetime.end": "The alloca is dead from here on, and its space may be reused.",
    "llvm.memcpy": "Copies bytes as they are, unwritten ones too. The ranges must not overlap.",
    "llvm.memmove": "Copies bytes as they are. The ranges may overlap.",
    "llvm.memset": "Fills memory with one byte.",
    "llvm.assume": "Tells the optimiser that this is true. If not, that is undefined behaviour.",
    "llvm.fmuladd": "a * b + c, with one rounding or two as the target prefers.",
    "llvm.amdgcn.s.barrier": "Waits until the whole work-group has come here.",
    "llvm.amdgcn.workitem.id": "This work-item's position in its work-group.",
    "llvm.amdgcn.workgroup.id": "This work-group's position in the grid.",
}
_RELATIONS = {
    "eq": "equal",
    "ne": "not equal",
    "lt": "less than",
    "le": "less or equal",
    "gt": "greater than",
    "ge": "greater or equal",
}
_FIXED_PREDICATES = {
    "ord": "Neither operand is NaN.",
    "uno": "An operand is NaN.",
    "true": "Always true.",
    "false": "Always false.",
}


def _predicate(opcode: str, predicate: str) -> str:
    if predicate in _FIXED_PREDICATES:
        return _FIXED_PREDICATES[predicate]
    relation = _RELATIONS[predicate[-2:]].capitalize()
    if opcode == "fcmp":
        return f"{relation}; {'true' if predicate[0] == 'u' else 'false'} if an operand is NaN."
    return relation + {"s": ", as signed.", "u": ", as unsigned."}.get(predicate[:-2], ".")


def explain(instruction: Instruction) -> dict[str, str]:
    """Each word of the instruction that the glossary knows, with its meaning."""
    terms = {instruction.opcode: OPCODES[instruction.opcode]}
    if instruction.opcode in ("icmp", "fcmp"):
        terms[instruction.predicate] = _predicate(instruction.opcode, instruction.predicate)
    if isinstance(callee := instruction.callee, GlobalRef):
        terms |= {name: text for name, text in INTRINSICS.items() if callee.name.startswith(name)}
    words = {*instruction.flags, *instruction.metadata}
    if signature := instruction.signature:
        words.update(*(stated.words for stated in (signature.result, *signature.parameters)))
    constants = {type(part) for operand in instruction.operands for part in walk(operand)}
    words |= {
        word for kind, word in ((Undef, "undef"), (PoisonConstant, "poison")) if kind in constants
    }
    terms |= {word: text for word, text in WORDS.items() if word in words}
    if instruction.align > 1:
        promise = "will be" if instruction.opcode == "alloca" else "must be"
        terms[f"align {instruction.align}"] = (
            f"The address {promise} a multiple of {instruction.align}."
        )
    return terms
