"""A visual debugger and teaching environment for LLVM IR."""
