"""Our use sets, reasons and offsets against Debian's opt and llc, on seeded random modules.

Each use of variable number N stores the byte N. So the oracle needs none of our markers:
with the lowered structs replaced by their addresses, opt folds each store's address to a number.
"""

import random
import re
from itertools import product

import pytest

from irdebug.backend.lds.decisions import UNEXPLAINED
from irdebug.backend.lds.report import analyse
from irdebug.backend.target import STRATEGIES, Target

from support import module

TYPES = ["i8", "i16", "i64", "<3 x i32>", "{ i16 }", "{ i64, i8 }", "ptr addrspace(3)"]


def random_variable(rng, number):
    align = rng.choice(["", *(f", align {1 << power}" for power in range(7))])
    if rng.random() < 0.12:
        return f"@v{number} = external addrspace(3) global [0 x i32]{align}"
    type_ = rng.choice([*TYPES, *[f"[{rng.randint(1, 70)} x i{rng.choice([8, 32])}]"] * 5])
    if rng.random() < 0.1:
        return f"@v{number} = external addrspace(3) global {type_}{align}"
    return f"@v{number} = internal addrspace(3) global {type_} poison{align}"


def random_body(rng, variables, functions):
    lines = [
        f"store volatile i8 {number}, ptr addrspace(3) @v{number}"
        for number in rng.sample(range(variables), rng.randint(0, 2))
    ]
    lines += [f"call void @f{rng.randrange(functions)}(ptr %p)" for _ in range(rng.randint(0, 2))]
    rare = [
        "call void %p(ptr %p)",
        "call void @outside()",
        "call void @quiet()",
        'call void asm sideeffect "", ""()',
        f"store volatile ptr @f{rng.randrange(functions)}, ptr %p",
        f"call void @f{rng.randrange(functions)}(ptr %p, i32 0)",
    ]
    lines += [line for line in rare if rng.random() < 0.05]
    rng.shuffle(lines)
    return "{\n" + "".join(f"  {line}\n" for line in lines) + "  ret void\n}"


def random_module(seed, kernels):
    rng = random.Random(seed)
    variables, functions = rng.randint(4, 12), rng.randint(4, 12)
    parts = [random_variable(rng, number) for number in range(variables)]
    parts.append(f"@pointer = addrspace(1) global ptr @f{rng.randrange(functions)}")
    for head in [f"void @f{n}" for n in range(functions)] + [
        f"amdgpu_kernel void @k{n}" for n in range(kernels)
    ]:
        parts.append(f"define {head}(ptr %p) {random_body(rng, variables, functions)}")
    return "\n".join([*parts, "declare void @outside()", "declare void @quiet() nocallback\n"])


def table_reader(lowered):
    """A function that passes each entry of the lookup table to @cell."""
    table = re.search(r"(@llvm.amdgcn.lds.offset.table) = .*? (\[(\d+) x \[(\d+) x i32]])", lowered)
    lines = []
    for row, column in product(range(int(table[3])), range(int(table[4]))) if table else ():
        place = f"{table[2]}, ptr addrspace(4) {table[1]}, i32 0, i32 {row}, i32 {column}"
        lines += [
            f"%v{row}.{column} = load i32, ptr addrspace(4) getelementptr ({place})",
            f"call void @cell(i32 {row}, i32 {column}, i32 %v{row}.{column})",
        ]
    return "\n".join(
        ["declare void @cell(i32, i32, i32) define void @read() {", *lines, "ret void\n}"]
    )


def folded(debian, lowered):
    lowered += table_reader(lowered)
    for name, node in re.findall(r"(?m)^(@\S+) = .*!absolute_symbol (!\d+)", lowered):
        address = re.search(rf"(?m)^{node} = !{{i32 (\d+)", lowered)[1]
        constant = f"ptr addrspace(3) inttoptr (i32 {address} to ptr addrspace(3))"
        lowered = re.sub(rf"ptr addrspace\(3\) {re.escape(name)}(?![\w.])", constant, lowered)
    lowered = re.sub(r"(?m)^@llvm.compiler.used.*", "", lowered)
    done = debian.run("opt-22", lowered, "-S", "-passes=instcombine<no-verify-fixpoint>")
    assert done.returncode == 0, done.stderr
    return done.stdout


def stores(text):
    """By function and variable, the constant address that it is stored to, or else None."""
    found = {}
    for function, body in re.findall(r"(?ms)^define [^@]*@(\w+)(.*?)^}", text):
        found[function] = {}
        for number, place in re.findall(r"store volatile i8 (\d+), ptr addrspace\(3\) (.*)", body):
            constant = re.match(r"null|inttoptr \(i32 (\d+)", place)
            found[function][f"v{number}"] = int(constant[1] or 0) if constant else None
    return found


def table_cell(text, row, column):
    return int(re.search(rf"@cell\(i32 {row}, i32 {column}, i32 (\d+)", text)[1])


def check_offsets(report, text):
    addresses = stores(text)
    in_table = sorted(name for name, d in report.decisions.items() if d.strategy == "table")
    for kernel, frame in report.frames.items():
        reach = report.uses.roots[kernel]
        for slot in (slot for slot in frame.variables if slot.size):
            if slot.name in reach.direct:
                assert addresses[kernel][slot.name] == slot.offset
            if slot.name in reach.indirect:
                seen = addresses[reach.path(slot.name).functions[-1]][slot.name]
                assert (seen is None) == (slot.strategy == "table")
                if seen is None:
                    seen = table_cell(text, frame.kernel_id, in_table.index(slot.name))
                    assert report.table.rows[kernel][in_table.index(slot.name)] == seen
                assert seen == slot.offset


def check_frames(report):
    for kernel, frame in report.frames.items():
        end = 0
        for span in frame.spans:
            assert span.offset == end
            end = span.end
        assert end == frame.bytes
        # LLVM filled the frame, and our call graph says what should be in it.
        reach = report.uses.roots[kernel]
        assert {s.name for s in frame.variables if s.access != "unused"} == set(reach.variables)
        unused = [slot for slot in frame.variables if slot.access == "unused"]
        assert all(slot.region == "module" and report.strategy == "module" for slot in unused)
        looks_up = {report.decisions[name].strategy for name in reach.indirect}
        assert (frame.kernel_id is not None) == bool(looks_up & {"table", "dynamic"})


def check_module(debian, seed, strategy):
    # The kernel strategy refuses nearly every module that has several kernels.
    ir = random_module(seed, 1 if strategy == "kernel" and seed % 3 else 5)
    report = analyse(module(ir), Target(triple="amdgcn-amd-amdhsa"), strategy)
    flag = f"-amdgpu-lower-module-lds-strategy={strategy}"
    lowered = debian.run("opt-22", ir, "-S", "-passes=amdgpu-lower-module-lds", flag)
    if lowered.returncode:
        assert "reachable from multiple kernels" in lowered.stderr
        assert len(report.uses.users(re.search("'(.*)'", report.refusal)[1])) > 1
        return
    assert {k: frame.bytes for k, frame in report.frames.items()} == debian.sizes(
        ir, "gfx90a", flag
    )
    assert all(decision.reason != UNEXPLAINED for decision in report.decisions.values())
    check_frames(report)
    check_offsets(report, folded(debian, lowered.stdout))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(3))
def test_each_strategy_agrees_with_llvm(debian, seed, strategy):
    check_module(debian, seed, strategy)


@pytest.mark.parametrize("seed", range(3, 8))
def test_hybrid_agrees_with_llvm(debian, seed):
    check_module(debian, seed, "hybrid")
