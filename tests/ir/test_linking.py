"""Several files as one program."""

from pathlib import Path
from textwrap import dedent

import pytest

import irdebug
from irdebug.app.watching import FileWatch
from irdebug.cli.main import build_parser
from irdebug.cli.opening import open_session
from irdebug.session.source_lines import place_to_edit

from driving import Screen, asynchronous
from support import cli, cli_json, oracle

MAIN = """\
    ; the first file
    @0 = private constant i32 12
    declare i32 @divide(i32, i32)
    define internal i32 @helper() { ret i32 0 }

    define i32 @main() {
      %a = load i32, ptr @0
      %b = call i32 @helper()
      %r = call i32 @divide(i32 %a, i32 %b)
      ret i32 %r
    }
"""
LIB = """\
    @0 = private constant i32 5
    define internal i32 @helper() { %v = load i32, ptr @0 ret i32 %v }
    define internal i32 @unused() { ret i32 9 }

    define i32 @divide(i32 %a, i32 %b) {
      %five = call i32 @helper()

      %q = sdiv i32 %a, %b ; by zero
      ret i32 %q
    }
"""
MAIN_C = "int half(int);\nint main(void) {\n  return half(0);\n}\n"
HALF_C = "\n\n\nint half(int n) {\n  return 2 / n;\n}\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"main.ll": MAIN, "lib.ll": LIB, "main.c": MAIN_C, "half.c": HALF_C})


def write(texts):
    for name, text in texts.items():
        Path(name).write_text(dedent(text))


def session_on(*words):
    options = build_parser(None).parse_args(words)
    options.program_arguments = []
    return open_session(options)[0]


def test_a_report_has_each_files_own_lines():
    assert cli("run", "main.ll", "lib.ll").stderr.splitlines()[1:] == [
        "lib.ll:8 | %q = sdiv i32 %a, %b ; by zero",
        "  in @divide at step 8",
        "  called from @main, main.ll:9",
    ]
    error = cli_json("run", "main.ll", "lib.ll")["error"]
    assert (error["file"], error["line"]) == ("lib.ll", 8)


def test_private_names_stay_apart_and_none_is_dropped():
    program = irdebug.load("main.ll", "lib.ll")
    values = {name: program.run(name)["value"] for name in ("helper", "helper.2", "unused")}
    assert values == {"helper": 0, "helper.2": 5, "unused": 9}
    run = program.start().resume()
    assert (run.file, run.line) == ("lib.ll", 8)


@pytest.mark.parametrize("order", [("weak.ll", "strong.ll"), ("strong.ll", "weak.ll")])
def test_a_strong_definition_beats_a_weak_one(order):
    write(
        {
            "weak.ll": "define weak i32 @main() { ret i32 1 }",
            "strong.ll": "\n\ndefine i32 @main() { unreachable }",
        }
    )
    error = cli_json("run", *order)["error"]
    assert (error["file"], error["line"]) == ("strong.ll", 3)


def test_a_duplicate_is_named_with_both_files():
    write({"a.ll": "define void @_Z1fi() { ret void }", "b.ll": "\n@_Z1fi = global i8 0"})
    done = cli("run", "main.ll", "a.ll", "b.ll")
    assert (done.returncode, done.stderr) == (
        2,
        "f(int) is defined twice: in a.ll:1 and in b.ll:2.\n",
    )


def test_a_missing_symbol_is_demangled_and_matters_only_when_reached():
    write({"a.ll": "declare void @_Z1fi() define void @g() { call void @_Z1fi() ret void }"})
    assert cli_json("run", "lib.ll", "a.ll", "--entry", "unused")["value"] == 9
    assert "f(int)" in cli_json("run", "lib.ll", "a.ll", "--entry", "g")["error"]["message"]


def test_files_for_two_targets_are_refused():
    for name in ("x86_64", "riscv32"):
        write({f"{name}.ll": f'target triple = "{name}"\n@{name} = global i8 0'})
    assert "cannot be one program" in cli("run", "x86_64.ll", "riscv32.ll").stderr
    assert cli_json("run", "main.ll", "lib.ll", "riscv32.ll")["error"]["line"] == 8


def test_bad_ir_is_reported_in_its_own_file():
    write({"bad.ll": "\ndefine void @f() { ret i32 0 }"})
    assert cli("run", "main.ll", "bad.ll").stderr.startswith("bad.ll:2:")


def test_an_argument_is_not_taken_for_a_file():
    assert "go after --" in cli("run", "main.ll", "7").stderr


def test_a_script_follows_the_files_and_a_saved_session_keeps_them():
    write({"commands": "break lib.ll:7\ncontinue\nsave both\n"})
    assert "breakpoint 1 at lib.ll:8" in cli("script", "main.ll", "lib.ll", "commands").stdout
    Path("lib.ll").unlink()
    again = cli("script", "both.irdebug", stdin=b"break main.ll:9\nreverse-continue\n").stdout
    assert "breakpoint 2 at main.ll:9" in again
    assert "call i32 @divide" in again


def test_a_damaged_file_in_a_saved_session_is_noticed():
    cli("script", "main.ll", "lib.ll", stdin=b"save both\n")
    path = Path("both.irdebug")
    path.write_text(path.read_text().replace("; by zero", "}"))
    assert "both.irdebug is damaged: lib.ll:8" in cli("script", path).stderr


def test_a_breakpoint_follows_an_edit_of_any_file():
    session = session_on("main.ll", "lib.ll")
    session.execute("break lib.ll:8")
    write({"lib.ll": "; one more line\n" + dedent(LIB)})
    session.execute("reload")
    assert session.execute("continue").message.endswith("lib.ll:9")
    assert place_to_edit(session) == ("lib.ll", 9)


def test_source_files_and_ir_mix():
    oracle("clang-22")
    done = cli("run", "main.c", "half.c", "lib.ll")
    assert done.stderr.startswith("half.c:5: undefined behaviour")
    assert "called from @main, main.c:3" in done.stderr
    session = session_on("main.c", "half.c", "lib.ll")
    session.execute("break half.c:5")
    session.execute("continue")
    assert "return 2 / n;" in "".join(row.text for row in session.execute("source").rows)
    assert place_to_edit(session) == ("half.c", 5)


def test_a_duplicate_in_a_header_names_it():
    oracle("clang-22")
    write({"n.h": "int n = 1;", "a.c": '#include "n.h"', "b.c": '#include "n.h"'})
    message = cli("run", "a.c", "b.c").stderr
    assert message.startswith("@n is defined twice: in a.c (from ")
    assert "n.h:1) and in b.c" in message


def test_a_standard_applies_to_its_own_language():
    oracle("clang-22")
    write(
        {"m.cpp": 'extern "C" int half(int); int main() { return half(__cplusplus == 202002L); }'}
    )
    assert cli("run", "m.cpp", "half.c", "--std", "c++20").returncode == 2


def test_the_reports_of_analyses_name_files_too():
    assert "lib.ll:9     ret" in cli("cfg", "main.ll", "lib.ll").stdout
    assert "lib.ll:8" in cli("sched", "main.ll", "lib.ll", "--triple", "x86_64").stdout
    assert ", lib.ll:8" in cli("explore", "main.ll", "lib.ll").stdout
    write(
        {
            "kernel.ll": """declare void @put()
                define amdgpu_kernel void @k() { call void @put() ret void }""",
            "put.ll": """define void @put() { store i8 0, ptr addrspace(3) @tile ret void }
                @tile = addrspace(3) global [8 x i8] poison""",
        }
    )
    done = cli("lds", "kernel.ll", "put.ll", "--cpu", "gfx90a", "--max-bytes", 1)
    assert "@tile (indirect, put.ll:2)" in done.stderr


def test_a_change_to_any_file_is_noticed():
    watch = FileWatch(session_on("main.ll", "lib.ll"))
    write({"lib.ll": LIB + "; more"})
    assert [watch.has_changed(), watch.has_changed()] == [False, True]


@asynchronous
async def test_the_source_pane_follows_a_call_into_another_file():
    oracle("clang-22")
    async with Screen(session_on("main.c", "half.c")) as screen:
        assert "main.c + half.c" in screen.text()
        assert "return half(0);" in screen.text("source")
        await screen.command("continue")
        assert "return 2 / n;" in screen.text("source")
