"""Measure going back in a long run, and the memory that its history takes. Run by hand."""

import random
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from time import perf_counter

import irdebug

from measuring import PROGRAMS, compiled, scratch


def endless(name: str) -> Path:
    """The program, with its main called over and over."""
    text = f'#define main once\n#include "{PROGRAMS / name}"\n#undef main\n'
    return compiled(scratch(name, text + "int main(void) { for (;;) once(); }"), "-O0")


def seconds(run: irdebug.Run, line: str) -> float:
    started = perf_counter()
    run.command(line)
    return perf_counter() - started


def stepping_back(path: Path) -> None:
    run, back, forward = irdebug.load(str(path)).start(), [], []
    run.command("goto 10000000")
    chance = random.Random(0)
    for _ in range(21):
        forward.append(seconds(run, f"goto {run.steps + 500_000}"))
        run.go_to(run.steps + chance.randrange(500_000))
        back.append(seconds(run, "reverse-step"))
    print(
        f"  a step back: median {median(back) * 1000:.1f} ms, slowest {max(back) * 1000:.1f} ms;"
        f" 500,000 forwards: {median(forward) * 1000:.1f} ms"
    )


def cost_of(path: Path, steps: int) -> str:
    taken = seconds(irdebug.load(str(path)).start(), f"goto {steps}")
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) >> 10
    return f"  {steps:>11,} steps: {taken:5.2f} s, {peak} MiB"


def main() -> None:
    for name in ("distance.c", "hashing.c", "life.c"):
        path = endless(name)
        print(name)
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            for steps in (10_000_000, 100_000_000):
                print(fresh.submit(cost_of, path, steps).result())
        stepping_back(path)


if __name__ == "__main__":
    main()
