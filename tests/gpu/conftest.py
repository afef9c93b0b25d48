from functools import cache
from pathlib import Path

import pytest

from irdebug.debug import runs
from irdebug.interp.options import RunOptions
from irdebug.ir.load import load_text

from support import clang

FLAGS = {
    "cl": ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"],
    "hip": ["--cuda-device-only", "--offload-arch=gfx90a", "-nogpulib", "-nogpuinc"],
}


@cache
def _compiled(name, *flags):
    language = name.partition(".")[2]
    source = (Path(__file__).parent / name).read_text()
    return load_text(clang(source, *FLAGS[language], *flags, language=language), name)


@pytest.fixture
def compiled():
    """The module for one of the sources in this folder."""
    return _compiled


@pytest.fixture
def launch():
    """Run a kernel to its end."""

    def run(module, entry, *arguments, **options):
        machine = runs.start(module, RunOptions(entry, arguments, **options))
        machine.run()
        return machine

    return run
