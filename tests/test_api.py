"""The Python API gives what the commands print."""

import pytest

import irdebug

from support import DEMOS, cli_json


def test_the_public_names():
    assert sorted(irdebug.__all__) == ["InputError", "Program", "Run", "load", "loads"]
    assert all(callable(getattr(irdebug, name)) for name in irdebug.__all__)


@pytest.mark.parametrize(
    ("name", "demo"),
    [
        ("run", "poison"),
        ("explore", "undef"),
        ("lds", "lds"),
        ("sched", "fusion"),
        ("cfg", "divergence"),
    ],
)
def test_a_report_is_that_of_the_command(name, demo):
    path = DEMOS / f"{demo}.ll"
    assert getattr(irdebug.load(path), name)() == cli_json(name, path)


def test_a_run_moves_both_ways_and_stops_at_breakpoints():
    run = irdebug.load(DEMOS / "poison.ll").start()
    run.command("break @midpoint")
    assert (run.resume().function, run.value("%high"), run.status) == ("midpoint", 1200000000, None)
    assert run.resume().value("%low") == 600000001
    assert (run.go_to(1).function, run.back().steps, run.report()["status"]) == ("search", 0, None)


def test_bad_input_raises_one_kind_of_error():
    program = irdebug.loads("define i1 @f(i1 %x) { ret i1 %x }")
    assert program.run("f", [True])["value"] is True
    for wrong in (
        lambda: irdebug.loads("nonsense"),
        program.run,
        lambda: program.run("f", [1], sed=1),
    ):
        with pytest.raises(irdebug.InputError):
            wrong()
