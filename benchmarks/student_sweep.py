"""Check that programs in a student's style behave here as they do natively. Run by hand.

The programs are in students/LANGUAGE. Each must print what its native build prints, end with the
same status, and give no finding. Comments at the start of a line say how to run one:

    // stdin: a line of input, once for each line
    // std: c++20

Native results and IR are kept in --cache, so a second sweep compiles nothing.
"""

import argparse
import hashlib
import json
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import zip_longest
from pathlib import Path
from time import perf_counter

STUDENTS = Path(__file__).with_name("students")
COMPILERS = {"cpp": "clang++-22", "c": "clang-22", "rust": "rustc"}
SUFFIXES = {"cpp": ".cpp", "c": ".c", "rust": ".rs"}


@dataclass(frozen=True)
class Student:
    source: Path
    options: argparse.Namespace

    def directives(self, name: str) -> list[str]:
        return re.findall(rf"^// {name}: ?(.*)$", self.source.read_text(), re.MULTILINE)

    @property
    def stdin(self) -> str:
        return "".join(f"{line}\n" for line in self.directives("stdin"))

    def compile_command(self, level: str, to_ir: bool) -> list[str]:
        compiler, flags = self.options.compiler, self.options.flags.split()
        if self.options.language == "rust":
            emit = ["--emit=llvm-ir"] if to_ir else []
            return [compiler, "--edition=2021", "-Awarnings", f"-Copt-level={level}", *emit, *flags]
        driver = [compiler]
        if compiler == "zig":
            mode = "c++" if self.options.language == "cpp" else "cc"
            driver = [sys.executable, "-m", "ziglang", mode, "-fno-sanitize=all", "-UNDEBUG"]
            driver.append("-mcpu=baseline")
        standard = [f"-std={name}" for name in self.directives("std")]
        emit = ["-g0", "-S", "-emit-llvm"] if to_ir else ["-lm", "-pthread"]
        return [*driver, "-w", f"-O{level}", *standard, *emit, *flags]

    def compiled(self, level: str, to_ir: bool) -> Path:
        command = self.compile_command(level, to_ir)
        key = hashlib.sha256(repr(command).encode() + self.source.read_bytes()).hexdigest()[:12]
        output = self.options.cache / f"{self.source.stem}-O{level}-{key}{'.ll' if to_ir else ''}"
        if not output.exists():
            subprocess.run([*command, self.source, "-o", output], check=True)
        return output

    def native(self) -> tuple[str, int]:
        """The output and exit status of a run in an empty folder, with an empty environment."""
        program = self.compiled("0", to_ir=False)
        kept = program.with_suffix(".json")
        if not kept.exists():
            with tempfile.TemporaryDirectory() as folder:
                done = subprocess.run(
                    [program], input=self.stdin.encode(), capture_output=True, cwd=folder, env={}
                )
            kept.write_text(json.dumps([done.stdout.decode(errors="replace"), done.returncode]))
        stdout, status = json.loads(kept.read_text())
        return stdout, status

    def arguments(self, level: str) -> list[str]:
        if not self.options.from_source:
            return [str(self.compiled(level, to_ir=True))]
        standard = [f"--std={name}" for name in self.directives("std")]
        return [str(self.source), f"-O{level}", *standard]

    def verdict(self, level: str) -> tuple[str, str]:
        """What is wrong, or "" if nothing is; and what the run cost."""
        command = [sys.executable, "-m", "irdebug", "run", *self.arguments(level), "--json"]
        command += [f"--max-steps={self.options.max_steps}", f"--seed={self.options.seed}"]
        started = perf_counter()
        done = subprocess.run(command, input=self.stdin, capture_output=True, text=True)
        seconds = perf_counter() - started
        if not done.stdout:
            return f"no report: {done.stderr.strip()[-300:]}", ""
        report = json.loads(done.stdout)
        return difference(report, *self.native()), f"{report['steps']:,} steps, {seconds:.1f} s"


def difference(report: dict, stdout: str, status: int) -> str:
    aborts_too = status == -signal.SIGABRT and report["status"] == "aborted"
    problems = report["findings"] if aborts_too else [report["error"], *report["findings"]]
    if problem := next(filter(None, problems), None):
        return f"{problem['kind']} at line {problem['line']}: {problem['message']}"
    pairs = zip_longest(report["stdout"].split("\n"), stdout.split("\n"))
    for number, (ours, native) in enumerate(pairs, 1):
        if ours != native:
            return f"line {number} of the output is {ours!r}, but natively {native!r}"
    if not aborts_too and report["exit_code"] != status:
        return f"the exit status is {report['exit_code']}, but natively {status}"
    return ""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=["*"], help="patterns, such as 'map_*'")
    parser.add_argument("--language", choices=COMPILERS, default="cpp")
    parser.add_argument("--compiler", help="a program, or zig for the ziglang package")
    parser.add_argument("--flags", default="", help="more for the compiler, as --flags='...'")
    parser.add_argument("--levels", nargs="+", default=["0", "2"])
    parser.add_argument("--from-source", action="store_true", help="let irdebug compile")
    parser.add_argument("--folder", type=Path, help="take the programs from here")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "student-sweep")
    parser.add_argument("--max-steps", default="50000000")
    parser.add_argument("--seed", default="0")
    options = parser.parse_args()
    options.compiler = options.compiler or COMPILERS[options.language]
    options.folder = options.folder or STUDENTS / options.language
    options.cache = options.cache.resolve()
    return options


def main() -> int:
    options = parse_options()
    options.cache.mkdir(parents=True, exist_ok=True)
    totals: Counter[str] = Counter()
    for source in sorted(options.folder.glob(f"*{SUFFIXES[options.language]}")):
        if not any(fnmatch(source.stem, pattern) for pattern in options.names):
            continue
        for level in options.levels:
            try:
                problem, cost = Student(source, options).verdict(level)
            except subprocess.CalledProcessError:
                problem, cost = "does not compile", ""
            print(f"{source.stem:<28} -O{level}  {problem or 'ok'}  {cost}", flush=True)
            totals["different" if problem else "ok"] += 1
    print(", ".join(f"{number} {name}" for name, number in totals.items()) or "no programs")
    return int(bool(totals["different"]) or not totals)


if __name__ == "__main__":
    sys.exit(main())
