"""Our libstdc++ runtime, with the native library as the judge."""

import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from irdebug.toolchain import runtimes
from irdebug.toolchain.clang import CompileOptions
from irdebug.toolchain.runtimes import libstdcxx

from support import ROOT, clang, cli_json, oracle, sweep

PARTS = Path(__file__).with_name("libstdcxx")
STUDENTS = ROOT / "benchmarks" / "students" / "cpp"
# Each program, and the level at which to interpret it.
PROGRAMS = {
    "io_table": "0",
    "io_old_style": "0",
    "file_grades": "2",
    "unordered_order": "2",
    "class_search_tree": "0",
    "exception_custom": "2",
    "string_csv": "0",
    "thread_printing": "0",
    "thread_futures": "2",
    "input": "2",
    "locales": "2",
}


def directives(source, name):
    return re.findall(rf"^// {name}: ?(.*)$", source.read_text(), re.MULTILINE)


def stdin_of(source):
    return "".join(f"{line}\n" for line in directives(source, "stdin")).encode()


def compile_natively(*words):
    subprocess.run([oracle("clang++-22"), "-w", *words], check=True)


def output_of(program, source):
    with tempfile.TemporaryDirectory() as folder:
        options = {"input": stdin_of(source), "cwd": folder, "env": {}}
        return subprocess.run([program], capture_output=True, check=True, **options).stdout


def run(file, *flags, stdin=b""):
    return cli_json("run", file, "--clang", oracle("clang-22"), *flags, stdin=stdin)


@pytest.mark.parametrize("name", sweep(list(PROGRAMS), sample=["io_table", "file_grades"]))
def test_a_program_prints_what_it_prints_natively(name, tmp_path):
    source = next(filter(Path.exists, [STUDENTS / f"{name}.cpp", PARTS / f"{name}.cpp"]))
    standard = [f"-std={found}" for found in directives(source, "std")]
    compile_natively(source, *standard, "-o", tmp_path / "native")
    flags = [f"-O{PROGRAMS[name]}", *(f"-{flag}" for flag in standard)]
    report = run(source, *flags, stdin=stdin_of(source))
    assert (report["error"], report["findings"], report["exit_code"]) == (None, [], 0)
    assert report["stdout"] == output_of(tmp_path / "native", source).decode(errors="replace")


@pytest.fixture(scope="module")
def native_runtime(tmp_path_factory):
    """Our runtime as object files, and the part of the real one that Python models."""
    folder = tmp_path_factory.mktemp("runtime")
    for unit, standard in libstdcxx.UNITS.items():
        flags = [*libstdcxx.FLAGS.split(), "-O0", f"-std={standard}"]
        compile_natively(libstdcxx.SOURCES / unit, *flags, "-c", "-o", folder / f"{unit}.o")
    return ["-nostdlib++", *folder.iterdir(), "-lsupc++", "-Wl,--allow-multiple-definition"]


@pytest.mark.sweep
@pytest.mark.parametrize("source", sorted(PARTS.glob("*.cpp")), ids=lambda path: path.stem)
def test_linked_natively_it_answers_as_the_real_library_does(source, native_runtime, tmp_path):
    compiled, real, ours = tmp_path / "part.o", tmp_path / "real", tmp_path / "ours"
    compile_natively(source, "-DROUNDS=300", "-c", "-o", compiled)
    compile_natively(compiled, "-o", real)
    compile_natively(compiled, *native_runtime, "-o", ours)
    assert output_of(ours, source) == output_of(real, source)


def test_ir_gets_the_library_too_and_no_step_sets_it_up(tmp_path):
    """This is how libstdc++ 13 and later have it: no ios_base::Init object."""
    file = tmp_path / "hello.ll"
    file.write_text(f"""
        {re.search("target triple.*", clang(""))[0]}
        @_ZSt4cout = external global i8
        declare ptr @_ZNSolsEi(ptr, i32)
        define i32 @main() {{
          call ptr @_ZNSolsEi(ptr @_ZSt4cout, i32 42)
          ret i32 0
        }}
        define i32 @nothing() {{ ret i32 0 }}
    """)
    assert run(file)["stdout"] == "42"
    assert run(file, "--entry", "nothing")["steps"] == 1


@pytest.mark.sweep
def test_a_fault_inside_the_library_is_found(tmp_path):
    file = tmp_path / "dangling.cpp"
    file.write_text("""
        #include <set>
        int main() {
            std::set<int> numbers{1, 2};
            auto first = numbers.begin();
            numbers.erase(first);
            return *++first;
        }
    """)
    assert run(file)["error"]["kind"] == "use-after-free"


@pytest.mark.parametrize(
    ("command", "status"), [('"pause"', "ok"), ("0", "ok"), ('"clear; ls"', "unsupported")]
)
def test_system_passes_over_only_what_tidies_a_console(command, status, tmp_path):
    file = tmp_path / "pause.ll"
    file.write_text(clang(f"int system(const char*); int main() {{ return system({command}); }}"))
    assert run(file)["status"] == status


@pytest.mark.parametrize(
    ("symbol", "needed"),
    [
        ("_ZSt4cout", True),
        ("_ZNSolsEi", True),
        ("_ZNKSt13runtime_error4whatEv", True),
        ("_ZTISt12out_of_range", True),
        ("_ZSt9terminatev", False),
        ("_ZN5Stack4pushEi", False),
        ("_Znwm", False),
    ],
)
def test_the_names_of_the_library_call_for_it(symbol, needed):
    assert ("libstdc++" in [found.name for found in runtimes.needed_by([symbol])]) == needed


def test_only_flags_that_choose_headers_reach_the_build():
    flags = ("-Wall", "-isystem", "/new", "-DX", "--gcc-toolchain=/gcc", "-fno-exceptions")
    options = CompileOptions(clang="clang", flags=flags)
    recipe = libstdcxx.recipe(runtimes.Needs("", [], "", options))
    assert [flag for flag in flags if flag in recipe.flags] == [*flags[1:3], flags[4]]
