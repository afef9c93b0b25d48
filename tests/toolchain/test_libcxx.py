"""libc++ from the ziglang package, on a machine with no clang."""

import re
import subprocess

import pytest

from irdebug.errors import InputError
from irdebug.toolchain import clang, runtimes
from irdebug.toolchain.runtimes import libcxx

import support
from support import ROOT, cli, cli_json, oracle, sweep

STUDENTS = ROOT / "benchmarks" / "students" / "cpp"
GCC_LINUX, ZIG_LINUX = "x86_64-pc-linux-gnu", "x86_64-unknown-linux7.3.0-gnu2.36.0"
COUT, EXCEPTION = "_ZNSt3__14coutE", "_ZNSt13runtime_errorC1EPKc"
PRINTS_42 = """
    target triple = "{triple}"
    @_ZNSt{space}4coutE = external global i8
    declare ptr @_ZNSt{space}13basic_ostreamIcNS_11char_traitsIcEEElsEi(ptr, i32)
    define i32 @main() {{
      call ptr @_ZNSt{space}13basic_ostreamIcNS_11char_traitsIcEEElsEi(
          ptr @_ZNSt{space}4coutE, i32 42)
      ret i32 0
    }}
"""


@pytest.fixture
def only_zig(monkeypatch):
    pytest.importorskip("ziglang")
    monkeypatch.setattr(clang, "find_clang", lambda: None)


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize(
    ("undefined", "signs", "needed"),
    [
        (COUT, [GCC_LINUX], ["libc++"]),
        (EXCEPTION, [GCC_LINUX], ["libstdc++"]),
        (EXCEPTION, [GCC_LINUX, "_ZNSt3__16vectorIiNS_9allocatorIiEEE5clearEv"], ["libc++"]),
        (EXCEPTION, [ZIG_LINUX], ["libc++"]),
        (EXCEPTION, ["arm64-apple-macosx14.0.0"], ["libc++"]),
        (
            "_ZNSt3__14__fs10filesystem14__current_pathEPNS_10error_codeE",
            [],
            ["libc++-extra", "libc++"],
        ),
        ("_ZNSt3__18to_charsEPcS0_d", [], ["libc++-extra", "libc++"]),
        ("_ZSt9terminatev", [ZIG_LINUX], []),
        ("printf", [ZIG_LINUX], []),
    ],
)
def test_names_and_the_triple_choose_the_library(undefined, signs, needed):
    assert [found.name for found in runtimes.needed_by([undefined], signs)] == needed


@pytest.mark.parametrize(
    ("space", "advice"), [("3__1", "pip install 'irdebug[c]'"), ("6__ndk1", "std::__ndk1")]
)
def test_ir_that_cannot_be_served_is_told_why(space, advice, tmp_path, monkeypatch):
    monkeypatch.setattr(clang, "find_spec", lambda _: None)
    file = written(tmp_path, "a.ll", PRINTS_42.format(triple=GCC_LINUX, space=space))
    report = cli_json("run", file)
    assert report["status"] == "unsupported"
    assert advice in report["error"]["message"]


def test_a_failed_build_says_what_zig_said(only_zig, tmp_path):
    needs = runtimes.Needs(GCC_LINUX, [COUT], "", clang.CompileOptions())
    with pytest.raises(InputError, match=r"'nothing\.cpp' file not found"):
        libcxx.recipe(needs, ["nothing"]).build(tmp_path, lambda *_: None)


def test_zig_starts_once_for_a_file(only_zig, tmp_path, monkeypatch):
    started, run_tool = [], clang.run_tool
    monkeypatch.setattr(clang, "run_tool", lambda *a, **k: started.append(a) or run_tool(*a, **k))
    header = written(tmp_path, "n.h", "int n;")
    file = written(tmp_path, "a.c", '#include "n.h"')
    assert clang.compile_file(str(file), clang.CompileOptions()).headers == (str(header),)
    assert len(started) == 1


@pytest.mark.parametrize(
    ("stream", "offset", "width", "races"),
    [(COUT, 32, 0, False), (COUT, 32, 5, True), (COUT, 24, 0, True), ("mine", 32, 0, True)],
)
def test_threads_may_clear_a_width_that_cout_does_not_have(stream, offset, width, races, tmp_path):
    text = f"""
        @{stream} = global [20 x i64] zeroinitializer
        declare i32 @pthread_create(ptr, ptr, ptr, ptr)
        declare i32 @pthread_join(i64, ptr)
        define ptr @print(ptr %unused) {{
          %field = getelementptr i8, ptr @{stream}, i64 {offset}
          store i64 {width}, ptr %field
          store i64 0, ptr %field
          ret ptr null
        }}
        define i32 @main() {{
          %id = alloca i64
          call i32 @pthread_create(ptr %id, ptr null, ptr @print, ptr null)
          call ptr @print(ptr null)
          %thread = load i64, ptr %id
          call i32 @pthread_join(i64 %thread, ptr null)
          ret i32 0
        }}
    """
    report = cli_json("run", written(tmp_path, "a.ll", text))
    assert [found["kind"] for found in report["findings"]] == (["data-race"] if races else [])


def test_copying_a_file_advances_the_offsets_and_not_the_positions(tmp_path):
    """std::filesystem::copy_file does so."""
    source = r"""
        #define _GNU_SOURCE
        #include <fcntl.h>
        #include <stdio.h>
        #include <unistd.h>
        int main(void) {
            int in = open("a", O_RDWR | O_CREAT, 0600), out = open("b", O_RDWR | O_CREAT, 0600);
            off_t from = 1, to = 2;
            char text[9];
            write(in, "abcdef", 6);
            printf("%ld ", copy_file_range(in, &from, out, &to, 3, 0));
            printf("%ld %ld %ld %ld ", from, to, lseek(in, 0, SEEK_CUR), read(out, text, 9));
            printf("%.3s", text + 2);
        }
    """
    report = cli_json("run", written(tmp_path, "a.ll", support.clang(source)))
    assert report["stdout"] == "3 4 5 6 5 bcd"


def test_lgamma_r_gives_the_sign_too(tmp_path):
    """std::binomial_distribution calls it. Gamma is 24 at 5, and -2 sqrt(pi) at -0.5."""
    source = r"""
        #include <math.h>
        #include <stdio.h>
        int main(void) {
            int a, b;
            double x = lgamma_r(5, &a), y = lgammaf_r(-0.5f, &b);
            printf("%.3f %d %.3f %d", exp(x), a, exp(y), b);
        }
    """
    report = cli_json("run", written(tmp_path, "a.ll", support.clang(source)))
    assert report["stdout"] == "24.000 1 3.545 -1"


@pytest.mark.parametrize("compiler", sweep(["zig", "clang"], sample=["zig"]))
def test_a_unique_ptr_may_be_assigned_from_inside_its_own_object(compiler, only_zig, tmp_path):
    source = """
        #include <memory>
        struct Node { std::unique_ptr<Node> next; };
        int main(int count, char**) {
            std::unique_ptr<Node> head(new Node);
            auto& second = head->next;
            head = std::move(second);
            if (count > 1) head = std::move(second);
        }
    """
    file = written(tmp_path, "a.cpp", source)
    if compiler == "clang":  # as IR, with libstdc++'s own header
        file = written(tmp_path, "a.ll", support.clang(source, language="c++"))
    assert cli_json("run", file)["status"] == "ok"
    assert "which was freed" in cli("run", file, "--", "again").stderr


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "level"),
    [
        ("io_table", "0"),
        ("contest_lcs", "2"),
        ("file_grades", "2"),
        ("exception_custom", "0"),
        ("thread_printing", "2"),
    ],
)
def test_a_program_prints_what_it_prints_natively(name, level, only_zig, tmp_path):
    """These print the same with either library, and zig takes minutes over its first link."""
    source, native = STUDENTS / f"{name}.cpp", tmp_path / "native"
    lines = re.findall(r"^// stdin: ?(.*)$", source.read_text(), re.MULTILINE)
    stdin = "".join(f"{line}\n" for line in lines).encode()
    subprocess.run([oracle("clang++-22"), "-w", source, "-o", native], check=True)
    done = subprocess.run([native], input=stdin, capture_output=True, cwd=tmp_path, check=True)
    report = cli_json("run", source, f"-O{level}", stdin=stdin)
    assert (report["error"], report["findings"], report["exit_code"]) == (None, [], 0)
    assert report["stdout"] == done.stdout.decode()


@pytest.mark.sweep
def test_the_rarer_parts_are_linked_in_when_they_are_named(only_zig, tmp_path):
    source = """
        #include <filesystem>
        #include <fstream>
        #include <print>
        int main() {
            std::ofstream("a") << "abc";
            std::filesystem::copy_file("a", "b");
            std::println("{} {:.2f}", std::filesystem::file_size("b"), 2.0 / 3);
        }
    """
    report = cli_json("run", written(tmp_path, "a.cpp", source), "--std=c++23")
    assert (report["error"], report["findings"], report["stdout"]) == (None, [], "3 0.67\n")


@pytest.mark.sweep
def test_ir_gets_the_library_and_pays_only_for_the_streams_that_it_names(only_zig, tmp_path):
    file = written(tmp_path, "a.ll", PRINTS_42.format(triple=GCC_LINUX, space="3__1"))
    assert cli_json("run", file)["stdout"] == "42"
    text = f"""
        target triple = "{GCC_LINUX}"
        declare i64 @_ZNSt3__112__next_primeEm(i64)
        define i64 @main() {{
          %prime = call i64 @_ZNSt3__112__next_primeEm(i64 20)
          ret i64 %prime
        }}
    """
    report = cli_json("run", written(tmp_path, "b.ll", text))
    assert report["value"] == 23
    assert report["steps"] < 200


@pytest.mark.sweep
def test_stepping_passes_over_the_library_and_a_session_needs_no_zig(
    only_zig, tmp_path, monkeypatch
):
    source = """\
        #include <iostream>
        #include <string>
        #include <vector>
        int main() {
            std::string brief = "hi", lengthy(30, 'x');
            std::vector<std::string> all{brief};
            std::string& first = all[0];
            all.push_back(lengthy);
            std::cout << brief << std::endl;
            std::cout << first;
        }
    """
    monkeypatch.chdir(tmp_path)
    commands = ["step-statement"] * 4 + ["backtrace", "variables", "save kept"]
    script = written(tmp_path, "script", "\n".join(commands))
    shown = cli("script", written(tmp_path, "a.cpp", source), script).stdout
    assert re.findall(r"^a\.cpp:(\d+):", shown, re.MULTILINE) == ["5", "6", "7", "8"]
    assert re.search(r'brief +string +"hi"\nlengthy +string +"x{30}"\nall .*\{"hi"\}', shown)
    monkeypatch.setattr(clang, "find_spec", lambda _: None)
    monkeypatch.setenv("IRDEBUG_CACHE", str(tmp_path / "empty"))
    shown = cli("script", "kept.irdebug", written(tmp_path, "script", "continue")).stdout
    assert re.search(r"\| hi\n.*which was freed\n.*\na\.cpp:10:", shown)
