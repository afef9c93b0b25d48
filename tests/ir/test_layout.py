"""Sizes and offsets agree with LLVM's."""

import random
import re
import subprocess

import pytest

from irdebug.ir.load import load_text

from support import oracle

SCALARS = "i1 i8 i16 i24 i32 i64 i128 i200 half float double x86_fp80 fp128 ptr".split()


def random_type(generator, depth=0):
    kind = generator.randrange(5) if depth < 3 else 0
    if kind == 2:
        return f"[{generator.randrange(4)} x {random_type(generator, depth + 1)}]"
    if kind == 3:
        return f"<{generator.randint(1, 5)} x {generator.choice(SCALARS[:7])}>"
    if kind == 4:
        fields = ", ".join(random_type(generator, depth + 1) for _ in range(generator.randrange(4)))
        return f"<{{ {fields} }}>" if generator.random() < 0.3 else f"{{ {fields} }}"
    return generator.choice([*SCALARS, "ptr addrspace(3)"])


@pytest.mark.parametrize(
    "triple", ["", "i386-linux", "amdgcn-amd-amdhsa", "armv7-linux-gnueabi", "s390x"]
)
def test_random_types(triple):
    generator = random.Random(triple)
    types = [f"{{ i8, {random_type(generator)} }}" for _ in range(150)]
    text = f'target triple = "{triple}"\n' + "".join(
        f"@size{n} = global ptr getelementptr ({type_}, ptr null, i32 1)\n"
        f"@offset{n} = global ptr getelementptr ({type_}, ptr null, i32 0, i32 1)\n"
        f"@t{n} = external global {type_}\n"
        for n, type_ in enumerate(types)
    )
    command = [oracle("opt-22"), "-S", "-passes=globalopt"]
    folded = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    theirs = dict(re.findall(r"@(\w+) = .* ptr inttoptr \(i\d+ (\d+) to", folded))
    loaded = load_text(text)
    for n in range(len(types)):
        type_ = loaded.globals[f"t{n}"].type
        ours = (loaded.layout.size(type_), loaded.layout.struct(type_).offsets[1])
        assert ours == (int(theirs[f"size{n}"]), int(theirs[f"offset{n}"])), type_
