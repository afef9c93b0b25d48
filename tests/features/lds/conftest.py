"""Debian's LLVM 22 as a second opinion on LDS."""

import re
import subprocess

import pytest

from support import oracle


class Llvm:
    def run(self, tool, ir, *flags):
        command = [oracle(tool), "-mtriple=amdgcn-amd-amdhsa", *flags, "-o", "-"]
        return subprocess.run(command, input=ir, capture_output=True, text=True, check=False)

    def assembly(self, ir, cpu="gfx90a", *flags):
        done = self.run("llc-22", ir, f"-mcpu={cpu}", *flags)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def per_kernel(self, figure, ir, cpu="gfx90a", *flags):
        """A figure that llc prints after each kernel's descriptor."""
        pattern = rf"\.amdhsa_kernel (\S+)(?s:.*?){figure}:? (.*)"
        return dict(re.findall(pattern, self.assembly(ir, cpu, *flags)))

    def sizes(self, ir, cpu="gfx90a", *flags):
        found = self.per_kernel("amdhsa_group_segment_fixed_size", ir, cpu, *flags)
        return {kernel: int(size) for kernel, size in found.items()}


@pytest.fixture
def debian():
    return Llvm()
