"""Compiling C, C++, OpenCL and HIP to IR with a real clang."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from irdebug.errors import InputError
from irdebug.toolchain.process import run_tool

LEVELS = ("0", "1", "2", "3", "s", "z", "g")
DEFAULT_GPU = "gfx90a"
_LANGUAGES = {
    ".c": "c",
    **dict.fromkeys([".cpp", ".cc", ".cxx", ".c++", ".C"], "c++"),
    ".cl": "cl",
    ".hip": "hip",
}
_OUR_LLVM = 22
_VERSIONED = re.compile(r"clang-(\d+)(?:\.exe)?")
_PREREQUISITE = re.compile(r"(?:\\.|[^\s\\])+")
_HEADERS = Path(__file__).parent / "include"
# Some builds of clang harden code by default, which would bury the user's own instructions.
_FLAGS = "-g -fno-discard-value-names -fno-stack-protector -U_FORTIFY_SOURCE".split()
# These undo what `zig cc` does unlike clang.
_ZIG_FLAGS = "-fno-sanitize=all -UNDEBUG -mcpu=baseline -Wno-unused-command-line-argument".split()
_NO_CLANG = (
    "Compiling {path} needs clang, and none is on PATH. Install one, name one with --clang PATH, "
    "or get one with: pip install 'irdebug[c]'"
)


@dataclass(frozen=True)
class CompileOptions:
    level: str = "0"
    includes: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    clang: str = ""  # the program that the user named
    gpu: str = ""  # for OpenCL and HIP
    flags: tuple[str, ...] = ()  # anything else for clang; these come last


@dataclass(frozen=True)
class Compiled:
    ir: bytes
    warnings: str
    headers: tuple[str, ...]  # the user's own, which it included


def language_of(path: str) -> str:
    """clang's name for the language of a file; "" if it is no source file."""
    return _LANGUAGES.get(Path(path).suffix, "")


def find_clang() -> str | None:
    """`clang`, or else the `clang-NN` whose IR our LLVM is likeliest to read."""
    if plain := shutil.which("clang"):
        return plain
    found = (path for folder in os.get_exec_path() for path in Path(folder).glob("clang-[0-9]*"))
    versions = {int(match[1]) for path in found if (match := _VERSIONED.fullmatch(path.name))}
    ranked = sorted(versions, key=lambda version: (version > _OUR_LLVM, abs(version - _OUR_LLVM)))
    return next(filter(None, (shutil.which(f"clang-{version}") for version in ranked)), None)


def compile_file(path: str, options: CompileOptions) -> Compiled:
    """Raises InputError with clang's own diagnostics."""
    language = language_of(path)
    driver = _driver(path, language, options)
    command = [
        *driver,
        *_language_flags(language, options.gpu or DEFAULT_GPU),
        *_FLAGS,
        f"-O{options.level}",
        *(word for folder in options.includes for word in ("-I", folder)),
        *(word for macro in options.defines for word in ("-D", macro)),
        *options.flags,
        *("-S", "-emit-llvm", "-x", language),
        # clang takes -name for a flag, and @name for a file of flags.
        f".{os.sep}{path}" if path[0] in "-@" else path,
    ]
    # `zig cc` cannot write to standard output.
    with TemporaryDirectory(prefix="irdebug-") as folder:
        output, rule = Path(folder) / "out.ll", Path(folder) / "out.d"
        to_output, to_rule = ["-o", str(output)], ["-MMD", "-MF", str(rule)]
        if driver[1:2] in (["cc"], ["c++"]):  # asked for both, zig writes only the rule
            # It takes -O1 for -O2, and repeats no warning for a file that is in its cache.
            command += ["-Xclang", f"-O{options.level}"]
            if options.level == "1":
                command += ["-fno-vectorize", "-fno-slp-vectorize"]
            env = os.environ | {f"ZIG_{kind}_CACHE_DIR": folder for kind in ("LOCAL", "GLOBAL")}
            done = run_tool([*command, *to_output], env=env)
            run_tool([*command, "-o", str(Path(folder) / "unused.ll"), *to_rule], env=env)
        else:
            done = run_tool([*command, *to_output, *to_rule])
        needed = _PREREQUISITE.findall(os.fsdecode(rule.read_bytes())) if rule.exists() else []
        ir = output.read_bytes() if output.exists() else b""
    diagnostics = done.stderr.decode(errors="replace").rstrip()
    if done.returncode or not ir:
        silent = f"{command[0]} made no IR from {path}; its exit status was {done.returncode}."
        raise InputError(diagnostics or silent)
    headers = (re.sub(r"\\([ #])", r"\1", word) for word in needed if not word.endswith(":"))
    return Compiled(ir, diagnostics, tuple(word for word in headers if word != path))


def _driver(path: str, language: str, options: CompileOptions) -> list[str]:
    if clang := options.clang or find_clang():
        return [clang]
    zig = find_spec("ziglang")
    if not (zig and zig.origin):
        raise InputError(_NO_CLANG.format(path=path))
    return _zig_driver(Path(zig.origin).parent, language)


def _zig_driver(package: Path, language: str) -> list[str]:
    zig = str(package / ("zig.exe" if sys.platform == "win32" else "zig"))
    if language in ("cl", "hip"):
        # `zig cc` knows neither language, but `zig clang` is the bare driver.
        headers = ["-resource-dir", str(package / "lib"), "-idirafter", str(_HEADERS / "opencl")]
        return [zig, "clang", *headers]
    return [zig, "c++" if language == "c++" else "cc", *_ZIG_FLAGS]


def _language_flags(language: str, gpu: str) -> list[str]:
    if language == "cl":
        return ["--target=amdgcn-amd-amdhsa", f"-mcpu={gpu}", "-nogpulib", "-cl-std=CL2.0"]
    if language == "hip":
        device = ["--cuda-device-only", f"--offload-arch={gpu}", "-nogpulib", "-nogpuinc"]
        return [*device, "-isystem", str(_HEADERS), "-include", "hip/hip_runtime.h"]
    return []
