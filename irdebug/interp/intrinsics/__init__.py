"""LLVM's intrinsics, one file per family."""
