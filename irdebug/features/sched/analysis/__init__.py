"""LLVM's machine scheduler: its DAGs, picks and fused pairs."""
