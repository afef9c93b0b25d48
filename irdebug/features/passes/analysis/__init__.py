"""The stages of a pipeline, as LLVM reports them."""
