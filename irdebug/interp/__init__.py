"""A deterministic interpreter for LLVM IR that knows poison, undef and UB."""
