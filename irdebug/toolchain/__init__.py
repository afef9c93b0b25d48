"""The only code that starts LLVM or clang. Both always run in a child process."""
