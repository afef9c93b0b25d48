"""Faults are planted by wrappers around the real opt."""

import re
import subprocess
import sys

import pytest

from support import DEMOS, cli, cli_json, oracle

DEMO = DEMOS / "optimiser.ll"
SUM = (DEMO, "--entry", "sum_of_squares", "--arg", "5")
WRAPPER = """#!{python}
import os, re, subprocess, sys
done = subprocess.run([{opt!r}, *sys.argv[1:]], capture_output=True, text=True)
text, log, passes = done.stdout, done.stderr, sys.argv[1]
sys.stderr.write(log)
sys.stderr.flush()
if {when}:
    {fault}
sys.stdout.write(text)
sys.exit(done.returncode)
"""
AFTER_REASSOCIATE = r"re.search(r'BISECT: running pass \(\d+\) reassociate on sum_of', log)"
WRONG_RESULT = "text = re.sub(r'ret i32 %.*', 'ret i32 1', text, count=1)"


@pytest.fixture
def planted(tmp_path):
    def plant(when, fault):
        path = tmp_path / "my opt"
        script = WRAPPER.format(python=sys.executable, opt=oracle("opt-22"), when=when, fault=fault)
        path.write_text(script)
        path.chmod(0o755)
        return path

    return plant


def test_a_planted_fault_is_found_at_the_pass_that_opt_numbers(planted):
    command = [oracle("opt-22"), "-O2", "-opt-bisect-limit=-1", "-disable-output", DEMO]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    number = re.search(r"\((\d+)\) reassociate on sum_of_squares", log)[1]
    done = cli("bisect", *SUM, "--opt", planted(AFTER_REASSOCIATE, WRONG_RESULT))
    assert done.returncode == 1
    assert re.match(rf"guilty: pass {number} of \d+, reassociate on sum_of_squares", done.stdout)
    assert "+   ret i32 1" in done.stdout
    assert "The result is 30 in A, but 1 in B." in done.stdout


def test_a_pass_of_a_list_is_found_on_generated_arguments(planted):
    wrapper = planted("'gvn' in passes", "text = text.replace('add i8', 'add nuw i8')")
    passes = "sroa,instcombine<no-verify-fixpoint;max-iterations=1>,gvn,function(dce,adce)"
    found = cli_json("bisect", DEMO, "--entry", "next", "--opt", wrapper, "--passes", passes)
    assert (found["verdict"], found["pass"]["number"]) == ("mismatch", 3)
    assert found["case"]["arguments"] == ["-1"]
    assert found["case"]["b"]["value"] == "poison"


def test_the_diff_keeps_to_what_the_entry_function_can_reach(planted, tmp_path):
    body = "(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n"
    caller = 'define i32 @"f g"() {\n  %r = call i32 @used(i32 1)\n  ret i32 %r\n}\n'
    (tmp_path / "a.ll").write_text(f"define i32 @used{body}define i32 @unused{body}{caller}")
    opt = planted("True", "text = text.replace('shl i32 %x, 3', 'shl i32 %x, 2')")
    flags = ("--entry", "f g", "--opt", opt, "--passes", "sroa,instcombine")
    shown = cli("bisect", tmp_path / "a.ll", *flags).stdout
    assert (shown.count("shl i32"), "@used" in shown, "@unused" in shown) == (1, True, False)


def test_a_crash_is_blamed_on_its_pass(planted):
    wrapper = planted(AFTER_REASSOCIATE, "os._exit(70)")
    found = cli_json("bisect", *SUM, "--opt", wrapper)
    assert (found["verdict"], found["pass"]["name"]) == ("mismatch", "reassociate")
    assert "status 70" in found["problem"]


@pytest.mark.parametrize(
    "fault",
    [
        "text = re.sub(r'ret i32 %.*', 'br label %spin\\\\nspin: br label %spin', text, count=1)",
        "text += 'syntax of a later LLVM'",
    ],
)
def test_what_cannot_be_judged_is_not_blamed(planted, fault):
    wrapper = planted("'gvn' in passes and text", fault)
    done = cli("bisect", *SUM, "--opt", wrapper, "--passes", "sroa,gvn,dce")
    assert done.returncode == 0
    assert done.stdout.startswith("unknown: the program can no longer be judged after pass 2 of 3")


def test_undefined_behaviour_in_the_input_is_pointed_at():
    ran = cli_json("run", DEMOS / "poison.ll")["error"]
    done = cli("bisect", DEMOS / "poison.ll")
    assert done.returncode == 0
    assert "the input already has undefined behaviour" in done.stdout
    assert f"poison.ll:{ran['line']}: undefined behaviour" in done.stdout


def test_an_internal_entry_function_survives_the_pipeline():
    found = cli_json("bisect", DEMO, "--entry", "square", "--runs", "20", "-O3")
    assert found["verdict"] == "ok"
    assert found["passes"] > 100


@pytest.mark.parametrize(
    ("words", "complaint"),
    [(["--passes", "sroa,nonesuch"], "nonesuch"), (["--opt", "no/such/opt"], "not a program")],
)
def test_bad_usage(words, complaint):
    oracle("opt-22")
    done = cli("bisect", *SUM, *words)
    assert done.returncode == 2
    assert complaint in done.stderr
