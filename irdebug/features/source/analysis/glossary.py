"""What clang's blocks and hints are for."""

STATEMENTS = {
    "if": "One conditional branch picks an arm, and the arms meet again afterwards.",
    "while": "The test comes first, so the body may never run. A branch back makes the loop.",
    "do": "The body comes first, so it runs at least once. The test branches back to it.",
    "for": "The first clause runs once, before the loop. Then come the test, the body and the "
    "step, in a circle.",
    "range-for": "clang rewrites it as a plain for over hidden variables: __range, and the "
    "iterators __begin and __end. The loop variable is made anew in each round.",
    "switch": "One switch instruction picks a block by the value. A case is only a way in: "
    "nothing but a break keeps control from going on into the next.",
    "break": "A plain branch to the block after the nearest loop or switch.",
    "continue": "A plain branch to where the nearest loop prepares its next round.",
    "goto": "A plain branch to the block that is named after the label.",
    "label": "A label starts a block of its own name, since a branch can only go to a block.",
    "try": "Calls inside become invoke instructions, each with a second way out for exceptions.",
}

BLOCKS = {
    "if.then": "runs if the condition is true",
    "if.else": "runs if the condition is false",
    "if.end": "where control goes on after the if",
    "while.cond": "tests the condition before each round; continue comes here",
    "while.body": "the body, which ends by branching back",
    "while.exit": "leaves the scope of the condition's variable when the test fails",
    "while.end": "after the loop; break comes here",
    "do.body": "the body, entered with no test",
    "do.cond": "tests the condition after each round; continue comes here",
    "do.end": "after the loop; break comes here",
    "for.cond": "tests the condition before each round",
    "for.cond.cleanup": "on the way out, to end the lives of the variables of the first clause",
    "for.body": "the body",
    "for.inc": "the step, then back to the test; continue comes here",
    "for.end": "after the loop; break comes here",
    "sw.bb": "a case",
    "sw.default": "the default, for every value that no case has",
    "sw.caserange": "tests a range too wide to list: one subtraction and one unsigned comparison",
    "sw.epilog": "after the switch; break comes here",
    "return": "shared by every return of the function: it loads the result and holds the only ret",
    "indirectgoto": "shared by every computed goto of the function: a phi gathers the address, "
    "and one indirectbr lists each label whose address is taken",
    "cleanup": "runs destructors and ends lifetimes, for every way out of the scope; "
    "%cleanup.dest.slot remembers which way it was",
    "cleanup.cont": "goes on after the cleanup, if the scope simply ended",
    "ehcleanup": "runs destructors while an exception passes through",
    "cond.true": "the second operand of ?:",
    "cond.false": "the third operand of ?:",
    "cond.end": "a phi picks the result of ?:",
    "land.lhs.true": "the right side of &&, reached only if the left is true",
    "land.rhs": "the right side of &&, reached only if the left is true",
    "land.end": "a phi picks the result of &&",
    "lor.lhs.false": "the right side of ||, reached only if the left is false",
    "lor.rhs": "the right side of ||, reached only if the left is false",
    "lor.end": "a phi picks the result of ||",
    "invoke.cont": "goes on if the call returns",
    "lpad": "is entered if the call throws",
    "asm.fallthrough": "goes on if the assembly jumps to none of its labels",
}

RANGE_FOR_BLOCKS = {
    "for.cond": "compares __begin with __end before each round",
    "for.cond.cleanup": "on the way out, to end the lives of the range and its iterators",
    "for.body": "makes the loop variable from *__begin, then runs the body",
    "for.inc": "advances __begin, then back to the test; continue comes here",
}

MUST_PROGRESS = (
    "The language says that this loop ends or does something visible, so LLVM may delete it "
    "if nothing uses its results."
)
MAY_SPIN = (
    "Nothing says mustprogress, as for any constant condition in C, so LLVM must keep the loop "
    "even if it never ends."
)
MUST_TAIL = (
    "The call must reuse this function's frame, even at -O0. So a ret follows it at once, and "
    "the shared return block is passed by."
)
ASSUME = (
    "It makes no machine code. LLVM may take the condition as true, and the behaviour is "
    "undefined if it is false."
)
ASSEMBLY = (
    "The text is opaque to LLVM, which knows only the constraints after it: what is read, "
    "written and clobbered. irdebug cannot execute machine code."
)
ASSEMBLY_GOTO = "It ends its block, since the assembly may jump to a label in the brackets."
CONVERGENCE = {
    "entry": "This token stands for the threads that entered the function together.",
    "loop": "This token is made anew in each round. It stands for the threads that are in the "
    "same round of the loop.",
    "anchor": "This token stands for whichever threads happen to arrive here together.",
}
CONVERGENT_CALL = (
    "The call is made together by the threads that {token} stands for. No pass may move it to "
    "where that set would differ."
)
