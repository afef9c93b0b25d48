"""The kinds of report that a lesson can ask about. A test holds them against the interpreter."""

REPORT_KINDS = frozenset(
    """
    division-by-zero division-by-poison division-overflow overflow
    branch-on-poison poison-pointer poison-argument poison-mask poison-exit-code noundef
    unreachable false-assumption noreturn not-dereferenceable exit-during-exit
    out-of-bounds misaligned write-to-constant overlapping-copy
    use-after-free use-after-return outside-lifetime null-pointer invalid-pointer
    invalid-free double-free mismatched-free invalid-allocation
    invalid-call mismatched-call invalid-branch vector-length
    invalid-format format-mismatch unwritten-string invalid-stream
    undef-drawn undef-observed data-race barrier-divergence
    abort assertion panic trap unsupported
    max-steps max-mem max-stack-depth max-output value-size field-width
    """.split()
)
