"""Where LLVM puts each AMDGPU kernel's LDS, and why."""
