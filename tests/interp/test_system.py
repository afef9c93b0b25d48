"""Signals, what a program may ask about the computer, and a fault of LLVM's own."""

import pytest

from irdebug.interp.reports import export_run
from irdebug.ir.load import load_text

from running import ending, finished, native, run
from support import clang

SIGNALS = r"""
    #include <errno.h>
    #include <signal.h>
    #include <stdio.h>
    #include <unistd.h>
    static void handle(int number) {}
    int main(void) {
        struct sigaction action = {.sa_handler = SIG_IGN}, old;
        printf("%d", signal(SIGINT, handle) == SIG_DFL);
        printf(" %d", sigaction(SIGINT, &action, &old));
        printf(" %d %d", old.sa_handler == handle, signal(SIGINT, SIG_DFL) == SIG_IGN);
        printf(" %d", signal(SIGKILL, handle) == SIG_ERR && errno == EINVAL);
        printf(" %d %d", sigaction(99, 0, &old), sigaction(SIGKILL, 0, &old));
        printf(" %d", sysconf(_SC_PAGESIZE) % 4096 == 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
    }
"""


def test_handlers_are_kept_as_they_are_natively(tmp_path):
    (tmp_path / "signals.c").write_text(SIGNALS)
    report = export_run(finished(load_text(clang(SIGNALS))))
    assert (report["error"], report["findings"]) == (None, [])
    assert (report["exit_code"], report["stdout"]) == native(tmp_path / "signals.c", tmp_path)


def test_an_unknown_setting_is_not_guessed():
    text = """
        declare i64 @sysconf(i32)
        define i64 @main() {
          %pages = call i64 @sysconf(i32 85)
          ret i64 %pages
        }
    """
    assert run(text)["status"] == "unsupported"


def test_a_function_that_is_declared_as_a_weak_global_can_be_called():
    text = """
        @abs = extern_weak global i8
        @absent = extern_weak global i8
        define i32 @main() {
          %lacking = icmp eq ptr @absent, null
          %callee = select i1 %lacking, ptr @abs, ptr @absent
          %result = call i32 %callee(i32 -7)
          ret i32 %result
        }
    """
    assert ending(run(text)) == 7


@pytest.mark.parametrize(
    ("call", "is_signed", "expected"),
    [
        ("umax(i8 range(i8 4, 41) %x, i8 40)", True, 64),
        ("umax(i8 range(i8 4, 41) %x, i8 40)", False, "poison"),
        ("umax(i8 range(i8 4, 41) %x, i8 %x)", True, "poison"),
        ("usub.sat(i8 range(i8 4, 41) %x, i8 40)", True, "poison"),
    ],
)
def test_a_range_that_instcombine_may_have_misplaced_is_not_held(call, is_signed, expected):
    text = f"""
        define i8 @f(i8 %x) {{
          %r = call i8 @llvm.{call}
          ret i8 %r
        }}
        !0 = !{{!"rustc version 1.95.0"}}
        {"!llvm.ident = !{!0}" if is_signed else ""}
    """
    assert ending(run(text, entry="f", arguments=("64",))) == expected
