"""What follows from LLVM's report: occupancy, and the change to the IR."""
