"""Where each AMDGPU kernel's LDS goes, and why."""
