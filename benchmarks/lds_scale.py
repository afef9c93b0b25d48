"""Time `irdebug lds` on 200 kernels, 2,000 functions and 500 variables: LLVM's share and ours.

Our share is this process's CPU time, imports included. LLVM's is that of the child processes.
With a file name, the module is written there instead, to be looked at in the debugger.
"""

import atexit
import contextlib
import io
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

KERNELS, FUNCTIONS, VARIABLES = 200, 2000, 500
FAMILY = 20  # functions call others of their own family, recursion included


def mangled(name: str) -> str:
    return f"_Z{len(name)}{name}i"


def body(rng: random.Random, callees: list[int], uses: int, pointer_call: bool) -> str:
    lines = ["%at = and i32 %i, 3"]
    for n in range(uses):
        lines += [
            f"%p{n} = getelementptr i32, ptr addrspace(3) @v{rng.randrange(VARIABLES)}, i32 %at",
            f"store i32 %i, ptr addrspace(3) %p{n}",
        ]
    lines += [f"call void @{mangled(f'helper{callee}')}(i32 %i)" for callee in callees]
    if pointer_call:
        lines += ["%f = load ptr, ptr addrspace(1) @hook", "call void %f(i32 %i)"]
    return "{\n" + "".join(f"  {line}\n" for line in lines) + "  ret void\n}"


def large_module() -> str:
    rng = random.Random(0)
    parts = ['target triple = "amdgcn-amd-amdhsa"']
    parts += [
        f"@v{n} = internal addrspace(3) global [{rng.randint(4, 400)} x i32] poison, align 4"
        for n in range(VARIABLES)
    ]
    parts.append(f"@hook = addrspace(1) global ptr @{mangled('helper0')}")
    for n in range(FUNCTIONS):
        callees = [n - n % FAMILY + rng.randrange(FAMILY) for _ in range(2)]
        code = body(rng, callees, uses=1, pointer_call=False)
        parts.append(f"define void @{mangled(f'helper{n}')}(i32 %i) {code}")
    for n in range(KERNELS):
        code = body(rng, rng.sample(range(FUNCTIONS), 3), uses=3, pointer_call=n % 10 == 0)
        parts.append(f"define amdgpu_kernel void @{mangled(f'kernel{n}')}(i32 %i) {code}")
    return "\n".join(parts) + "\n"


def print_llvms_share() -> None:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"LLVM {children.ru_utime + children.ru_stime:.1f} s of CPU")


def measure(path: Path) -> None:
    # A child's time counts once it has ended. irdebug ends LLVM at exit, just before this runs.
    atexit.register(print_llvms_share)
    start = time.process_time()
    from irdebug.cli.main import main

    with contextlib.redirect_stdout(io.StringIO()) as report:
        main(["lds", str(path)])
    lines = report.getvalue().count("\n")
    print(f"irdebug {time.process_time() - start:.1f} s of CPU, for a report of {lines:,} lines")


if __name__ == "__main__":
    if sys.argv[1:]:
        Path(sys.argv[1]).write_text(large_module())
    else:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch) / "large.ll"
            file.write_text(large_module())
            measure(file)
