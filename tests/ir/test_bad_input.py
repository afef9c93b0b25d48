"""Bad input gets a message that names the cause, and exit status 2."""

import random
import subprocess

import pytest

from irdebug.debug import runs
from irdebug.errors import InputError
from irdebug.interp.options import RunOptions
from irdebug.ir import load
from irdebug.ir.load import load_bytes, load_text
from irdebug.toolchain.llvm import Answer

from support import DEMOS, cli, module, oracle

UNDOMINATED = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n"
DEBUG_FLAG = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'


def refusal(text):
    with pytest.raises(InputError) as caught:
        load_bytes(text if isinstance(text, bytes) else text.encode(), "x.ll")
    return str(caught.value)


def test_a_syntax_error_has_its_place_and_its_line(tmp_path):
    path = tmp_path / "é x.ll"
    path.write_text('define i32 @main() {\n  %"é" = add i32 %nope, 1\n  ret i32 0\n}\n', "utf-8")
    done = cli("run", path)
    assert done.returncode == 2
    assert done.stderr.splitlines() == [
        f"{path}:2:18: error: use of undefined value '%nope'",
        '  %"é" = add i32 %nope, 1',
        "                 ^",
    ]


@pytest.mark.parametrize("extra", ["", DEBUG_FLAG], ids=["plain", "LLVM aborts"])
def test_the_verifiers_complaint_is_placed_too(extra):
    first, source, _ = refusal(UNDOMINATED + extra).split("\n")
    assert first == "x.ll:2:3: error: Instruction does not dominate all uses!"
    assert source == "  %a = add i32 %b, 1"


def test_a_complaint_about_a_block():
    text = "\n\ndefine void @f() {\nentry:\n  br label %entry\n}\n"
    assert refusal(text).startswith("x.ll:5:3: error: Entry block to function must not have")


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "x.ll is empty."),
        (b"\xef\xbb\xbf \r\n", "x.ll is empty."),
        (b"Dear reader,\n", "x.ll is not LLVM IR"),
        (b"\x7fELF\x02\x01\0\0", "x.ll is not LLVM IR"),
        ("define void @f()".encode("utf-16"), "neither UTF-8 text nor bitcode"),
        (b"BC\xc0\xde\x35\x14\0\0", "LLVM could not read the bitcode in x.ll"),
    ],
)
def test_what_is_not_ir_gets_one_sentence(content, sentence):
    message = refusal(content)
    assert sentence in message
    assert "\n" not in message


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in [
        (tmp_path / "no.ll", "No such file or directory"),
        (tmp_path, "Is a directory"),
    ]:
        done = cli("run", path)
        assert (done.returncode, done.stderr) == (2, f"Cannot read {path}: {cause}.\n")


def test_input_over_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("irdebug.ir.load.MAX_BYTES", 1 << 20)
    (tmp_path / "big.ll").write_bytes(b";" * (2 << 20))
    with pytest.raises(InputError, match="larger than the limit of 1 MiB"):
        load.load_file(str(tmp_path / "big.ll"))


@pytest.mark.parametrize("depth", [100, 200_000], ids=["LLVM reads it", "LLVM would overflow"])
def test_nesting_beyond_the_limit(depth):
    nested = "[1 x " * depth + "i8" + "]" * depth
    done = cli(
        "run",
        "-",
        stdin=f"@g = global {nested} zeroinitializer\ndefine void @main() {{ ret void }}".encode(),
    )
    assert done.returncode == 2
    assert "deeper than the limit of 64" in done.stderr


def test_a_killed_llvm_is_said_to_be():
    assert Answer("", "", -9).complaint == "it was ended by signal 9"


def test_bitcode_and_standard_input():
    text = "define i32 @main() {\n  ret i32 41\n}\n"
    bitcode = subprocess.run(
        [oracle("llvm-as-22")], input=text.encode(), capture_output=True, check=True
    ).stdout
    assert cli("run", "-", stdin=bitcode).returncode == 41
    assert cli("run", "-", stdin=text.encode()).returncode == 41


def test_a_triple_without_a_layout_gets_its_targets():
    assert module('target triple = "amdgcn-amd-amdhsa"').layout.pointer_bits(3) == 32


def mutated(text, generator):
    """Mostly swaps of like for like, so that many mutants are valid and get to run."""
    words = text.split(" ")
    for _ in range(generator.randint(1, 3)):
        at = generator.choice([i for i, word in enumerate(words) if word])
        alike = [word for word in words if word[:1] == words[at][:1]]
        words[at] = generator.choice(
            alike if generator.random() < 0.7 else ["undef,", "poison,", "-1", "{", '"']
        )
    return " ".join(words)


@pytest.mark.parametrize("demo", ["poison", "memory"])
def test_mutated_files_run_or_get_a_diagnostic(demo):
    generator, endings = random.Random(demo), set()
    text = "\n".join(
        line for line in (DEMOS / f"{demo}.ll").read_text().split("\n") if line[:1] != ";"
    )
    for _ in range(25):
        try:
            machine = runs.start(
                load_text(mutated(text, generator), "m.ll"), RunOptions(max_steps=500)
            )
            machine.run()
            endings.add("ran")
        except InputError as problem:
            assert "m.ll" in str(problem)
            endings.add("refused")
    assert endings == {"ran", "refused"}
