"""Random functions: loops, divergence and exits must be those that opt and llc print."""

import random
import re
import subprocess
from functools import cache

import pytest

from irdebug.backend.target import Target
from irdebug.features.cfg.analysis.gpu_flow import gpu_flow
from irdebug.features.cfg.analysis.graph import graph_of
from irdebug.features.cfg.analysis.uniformity import ValueOrBranch
from irdebug.ir.load import load_text

from support import oracle

FUNCTIONS = 80
PASS = "amdgpu-unify-divergent-exit-nodes"


def random_function(rng, name):
    """Values go through private variables, which mem2reg turns into phis."""
    count = rng.randint(2, 9)
    lines = [f"define amdgpu_kernel void @{name}(ptr addrspace(1) %p, i32 %u) {{", "entry:"]
    lines.append("%id = call i32 @llvm.amdgcn.workitem.id.x()")
    for v in range(4):
        first = "%id" if rng.random() < 0.2 else "%u"
        lines += [f"%v{v} = alloca i32, addrspace(5)", f"store i32 {first}, ptr addrspace(5) %v{v}"]
    lines.append("br label %b0")
    for b in range(count):
        read, tested, written = (f"ptr addrspace(5) %v{rng.randrange(4)}" for _ in range(3))
        ahead = [f"label %b{n}" for n in range(b + 1, count)]
        anywhere = [f"label %b{n}" for n in range(count)]
        x, y, z = (rng.choice(ahead if ahead and rng.random() < 0.7 else anywhere) for _ in "xyz")
        ends = [f"br i1 %c{b}, {x}, {y}"] * 5 + [f"br {x}"]
        ends.append(f"switch i32 %t{b}, {x} [i32 1, {y} i32 5, {z}]")
        ends += ["ret void", "ret void", "unreachable"] * (b * 3 // count)
        lines += [
            f"b{b}:",
            f"%r{b} = load i32, {read}",
            f"%w{b} = mul i32 %r{b}, {b + 3}",
            f"store i32 %w{b}, {written}",
            f"store volatile i32 %w{b}, ptr addrspace(1) %p",
            f"%t{b} = load i32, {tested}",
            f"%c{b} = icmp ult i32 %t{b}, {b + 7}",
            rng.choice(ends),
        ]
    return "\n".join([*lines, "}"])


def tool(name, text, *flags):
    command = [oracle(name), "-mcpu=gfx90a", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True)


@cache
def sample(seed, nameless):
    rng = random.Random(seed)
    functions = (random_function(rng, f"f{n}") for n in range(FUNCTIONS))
    text = "\n".join(['target triple = "amdgcn-amd-amdhsa"', *functions])
    text = tool("opt-22", text, "-S", "-passes=mem2reg").stdout
    if nameless:
        text = tool("opt-22", text, "-S", "-passes=strip").stdout
    module = load_text(text)
    return module, gpu_flow(module, Target())


@pytest.fixture(params=[(1, False), (2, True)], ids=["named", "nameless"])
def case(request):
    return sample(*request.param)


def by_function(printed, heading):
    parts = re.split(heading, printed)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_loops_are_llvms_cycles(case):
    module, _ = case
    printed = tool("opt-22", module.text, "-disable-output", "-passes=print<cycles>").stderr
    theirs = by_function(printed, r"CycleInfo for function: (\w+)")
    irreducible = 0
    for function in module.defined_functions:
        cycles = re.findall(r"depth=(\d+): entries\((.*?)\)(.*)", theirs[function.name])
        expected = {
            (int(d), frozenset(e.split()), frozenset(f"{e} {b}".split())) for d, e, b in cycles
        }
        found = {
            (x.depth, frozenset(x.entries), frozenset(x.blocks)) for x in graph_of(function).loops
        }
        if any(len(entries) > 1 for _, entries, _ in expected):
            # What is nested in an irreducible loop depends on which entry is taken as its header.
            found, expected = ({x for x in side if x[0] == 1} for side in (found, expected))
            irreducible += 1
        assert found == expected, function.name
    assert irreducible


def test_marks_are_those_of_the_uniformity_printer(case):
    module, flow = case
    printed = tool("opt-22", module.text, "-disable-output", "-passes=print<uniformity>").stderr
    theirs = by_function(printed, r"UniformityInfo for function '(\w+)':")
    for name, found in flow.divergence.items():
        assert set(found.values) == set(re.findall(r"DIVERGENT: +(%[\w.]+) =", theirs[name]))
        blocks = by_function(theirs[name], r"\nBLOCK (\S+)")
        choice = r"DIVERGENT: +(br i1|switch)"
        assert set(found.branches) == {b for b, text in blocks.items() if re.search(choice, text)}
    assert len(flow.divergence) == FUNCTIONS


def test_each_chain_follows_the_code_back_to_the_work_item_id(case):
    _, flow = case
    kinds = set()
    for found in flow.divergence.values():
        function = found.function
        for subject in [
            *map(ValueOrBranch, found.values),
            *(ValueOrBranch(b, is_branch=True) for b in found.branches),
        ]:
            *links, source = found.chain(subject)
            origin = function.definitions[source.subject.name]
            assert "workitem.id" in origin.text or origin.block not in graph_of(function).reachable
            for link in links:
                kinds.add(link.kind)
                (user,) = function.on_line[link.line]
                if link.kind == "operand":
                    assert link.cause.name in re.findall(r"%[\w.]+", user.text)
                elif link.kind == "irreducible":
                    assert any(len(x.entries) > 1 for x in graph_of(function).loops)
    assert kinds >= {"operand", "join", "loop-exit"}


def test_exits_are_rewritten_just_where_llc_does_it(case):
    module, flow = case
    flags = [f"-{flag}={PASS}" for flag in ("print-before", "print-after", "stop-after")]
    dumps = re.findall(
        r"^define .*?@(\w+)(.*?)^}", tool("llc-22", module.text, *flags).stderr, re.M | re.S
    )
    fates = set()
    for (name, before), (_, after) in zip(dumps[::2], dumps[1::2], strict=True):
        found = flow.unification[name]
        assert found.rewritten == (before != after), name
        assert len(found.after.blocks) == after.count("\n\n") + 1
        here = {exit_.fate for exit_ in found.exits}
        assert (here != {"kept"}) == found.rewritten, name
        assert ("made-return" in here) == ("amdgcn.unreachable" in after), name
        assert ("dummy-return" in here) == any(x.endless for x in graph_of(found.before).loops)
        if here & {"merged", "made-return"}:
            assert any(exit_.divergent_branch for exit_ in found.exits), name
        fates |= here
    assert fates == {"kept", "merged", "made-return", "dummy-return"}
