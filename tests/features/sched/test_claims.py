"""What the reports say of features, CPUs and sizes holds when it is tried."""

import pytest

from support import DEMOS, cli, cli_json

FUSION = (DEMOS / "fusion.ll", "--function", "hash")


@pytest.mark.sweep
def test_turning_off_the_named_features_parts_the_pair():
    def compare_and_branch(*flags):
        return cli_json("sched", *FUSION, *flags)["pairs"][0]

    named = compare_and_branch()["features"]
    assert named == ["arith-bcc-fusion", "cmp-bcc-fusion"]
    parted = compare_and_branch("--features", ",".join(f"-{name}" for name in named))
    assert parted["verdict"] == "needs-feature"


def test_with_fusion_off_an_unpaired_node_speaks_for_itself_alone():
    script = b"sched fusion\nlist 32\nsched region next\nsched node 0\nsched why"
    said = cli("script", *FUSION, stdin=script).stdout
    assert "LLVM would not fuse this instruction with it on" in said


def test_x86_without_a_cpu_is_not_titled_generic():
    flags = ("--triple", "x86_64-linux-gnu", "--versus", "cpu=generic")
    titles = cli("sched", *FUSION, *flags).stdout.split("\n")[0].split("│")
    assert list(map(str.strip, titles)) == ["no CPU given", "generic"]


@pytest.mark.parametrize(("count", "limit"), [(3_000, "3,000"), (20_000, "20,000")])
def test_too_large_a_function_is_refused(count, limit):
    ir = "define void @f(ptr %p) {\n" + "store i8 0, ptr %p\n" * count + "ret void\n}"
    done = cli("sched", "-", stdin=ir.encode())
    assert (done.returncode, f"the limit is {limit}." in done.stderr) == (2, True)
