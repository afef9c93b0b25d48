"""Source files on the command line: which clang, its flags, its errors, and reloading."""

import os
import sys
from importlib.machinery import ModuleSpec

import pytest

from irdebug.app.watching import FileWatch
from irdebug.cli.main import build_parser
from irdebug.cli.opening import open_session
from irdebug.errors import InputError
from irdebug.toolchain import clang

from driving import transcript
from support import cli, cli_json, oracle


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    oracle("clang-22")
    monkeypatch.chdir(tmp_path)


def test_flags_reach_clang_and_warnings_the_user(tmp_path):
    (tmp_path / "my headers").mkdir()
    (tmp_path / "my headers/base.h").write_text("#define BASE 40\n#warning take care\n")
    (tmp_path / "@odd name.c").write_text(
        '#include "base.h"\nint main(void) { return BASE + MORE + __OPTIMIZE__; }'
    )
    done = cli("run", "@odd name.c", "-Imy headers", "-D", "MORE=1", "-O2", "--std", "c11")
    assert done.returncode == 42
    assert "warning: take care" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["@odd name.c", "my headers"]


def test_an_error_is_clangs_own(tmp_path):
    (tmp_path / "bad.c").write_text("int main(void) {\n  return x;\n}\n")
    done = cli("run", "bad.c")
    assert done.returncode == 2
    assert done.stderr.startswith("bad.c:2:10: error: use of undeclared identifier 'x'")
    assert "Cannot run no/clang" in cli("run", "bad.c", "--clang", "no/clang").stderr


def test_reports_give_the_lines_of_the_source(tmp_path):
    (tmp_path / "ub.c").write_text("int main(void) {\n  int a[2], i = 2;\n  a[i] = 1;\n}\n")
    assert cli_json("run", "ub.c")["error"]["line"] == 3
    report = cli("run", "ub.c").stderr
    assert report.startswith("ub.c:3: undefined behaviour")
    assert "3 | a[i] = 1;" in report
    assert "2 | int a[2], i = 2;" in report


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("k.cl", "kernel void k(global int *o) { o[get_global_id(0)] = get_group_id(0); }"),
        (
            "k.hip",
            """#include <hip/hip_runtime.h>
            extern "C" __global__ void k(int *o) {
              atomicAdd(o + blockIdx.x * blockDim.x + threadIdx.x, blockIdx.x % gridDim.x);
            }
            int main() { int *p; hipMalloc(&p, 16); k<<<2, 2>>>(p); }""",
        ),
    ],
)
def test_kernels(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    ran = cli_json("run", name, "--entry", "k", "--grid", 2, "--block", 2, "--arg", "i32*4")
    assert ran["buffers"] == {"0": [0, 0, 1, 1]}


def test_which_clang_is_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(clang, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'irdebug\[c\]'"):
        clang.compile_file("a.c", clang.CompileOptions())
    zig = tmp_path / "zig"
    zig.write_text(f"#!{sys.executable}\nimport sys; sys.exit('zig ' + sys.argv[1])")
    zig.chmod(0o755)
    spec = ModuleSpec("ziglang", None, origin=str(tmp_path / "__init__.py"))
    monkeypatch.setattr(clang, "find_spec", lambda _: spec)
    with pytest.raises(InputError, match=r"^zig c\+\+$"):
        clang.compile_file("a.cpp", clang.CompileOptions())
    for name in ("clang-23", "clang-9", "clang-21", "clang"):
        (tmp_path / name).touch(0o755)
        assert clang.find_clang() == str(tmp_path / name)


@pytest.mark.skipif(not clang.find_spec("ziglang"), reason="needs the c extra")
@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_the_clang_of_the_extra(name, tmp_path, monkeypatch):
    monkeypatch.setattr(clang, "find_clang", lambda: None)
    (tmp_path / "n.h").write_text("#warning careful")
    (tmp_path / name).write_text('#include "n.h"\nint f(int n) { return n * N; }')
    for _ in range(2):
        made = clang.compile_file(name, clang.CompileOptions(defines=("N=3",)))
        assert b"mul nsw i32 %0, 3" in made.ir
        assert ("careful" in made.warnings, made.headers) == (True, ("n.h",))


def test_a_file_to_compare_with_is_compiled_with_the_same_flags(tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return N; }")
    (tmp_path / "b.c").write_text("int main(void) { return N + 1; }")
    (tmp_path / "script").write_text("compare-file b.c")
    assert "is 3 in A, but 4 in B" in cli("script", "a.c", "script", "-DN=3").stdout


def test_reloading_compiles_again_and_breakpoints_follow_the_source(tmp_path):
    text = '#include "n.h"\nint main(void) {\n  int n = N;\n  n *= 2;\n  return n;\n}\n'
    path, header = tmp_path / "prog.c", tmp_path / "n.h"
    path.write_text(text)
    header.write_text("#define N 1\n")
    options = build_parser("script").parse_args(["prog.c"])
    options.program_arguments = []
    session, _ = open_session(options)
    assert session.layout.pane == "source"
    session.execute("break prog.c:5")
    path.write_text(text.replace("  n *= 2;", "  if (n) n++;\n  n *= 2;"))
    shown = transcript(session, "reload", "continue", "variables n")
    assert "breakpoint 1 at prog.c:6" in shown
    assert shown.endswith("prog.c:6: return n;\nn  int  4")

    watch = FileWatch(session)
    header.write_text("#define N oops\n")
    os.utime(header, (2**32, 2**32))
    assert [watch.has_changed(), watch.has_changed()] == [False, True]
    assert "undeclared identifier 'oops'" in transcript(session, "reload")
    assert transcript(session, "variables n") == "n  int  4"
