"""The program that holds LLVM. It answers one request and exits.

Standard input is a line of JSON and then the module. Standard output is the resulting text.
Standard error is LLVM's log, which ends with its complaint when the exit status is not 0.
It is run by path and imports nothing of irdebug, so that it starts quickly.
"""

import json
import os
import re
import sys
from typing import Any

import llvmlite.binding as llvm

Request = dict[str, Any]

_TARGET_LINE = re.compile(r'^[ \t]*target\s+(?:triple|datalayout)\s*=\s*"[^"]*"', re.MULTILINE)


def target_machine(triple: str, request: Request) -> Any:
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=request.get("cpu", ""),
        features=request.get("features", ""),
        opt=request.get("codegen_level", 2),
        reloc=request.get("relocation", "default"),
        codemodel=request.get("code_model", "default"),
    )


def layout_of(triple: str) -> str:
    try:
        return str(target_machine(triple, {}).target_data)
    except RuntimeError:  # a triple that this LLVM has no back end for
        return ""


def parse_for_target(text: str, triple: str) -> Any:
    """Parse as llc does: the target's layout decides the alignments that the text leaves out."""
    quoted = "".join(f"\\{byte:02X}" for byte in triple.encode())
    header = f'target triple = "{quoted}" target datalayout = "{layout_of(triple)}" '
    return llvm.parse_assembly(header + _TARGET_LINE.sub("", text))


def parse(source: bytes, request: Request) -> str:
    if request["bitcode"]:
        source = str(llvm.parse_bitcode(source)).encode()
    text = source.decode()
    if request["triple"]:
        module = parse_for_target(text, request["triple"])
    else:
        module = llvm.parse_assembly(text)
        if module.triple and not module.data_layout:
            module = parse_for_target(text, module.triple)
    if request["verify"]:
        module.verify()
    return str(module)


def codegen(source: bytes, request: Request) -> str:
    machine = target_machine(request["triple"], request)
    machine.set_asm_verbosity(request.get("comments", False))
    return str(machine.emit_assembly(llvm.parse_assembly(source.decode(), llvm.create_context())))


def codegen_each(source: bytes, request: Request) -> str:
    """Compile several modules for their logs, each of which ends with a separator."""
    for ir, cpu, features in json.loads(source):
        codegen(ir.encode(), {**request, "cpu": cpu, "features": features})
        os.write(2, request["separator"].encode())
    return ""


def optimize(source: bytes, request: Request) -> str:
    module = llvm.parse_assembly(source.decode())
    tuning = llvm.create_pipeline_tuning_options(speed_level=request["level"])
    tuning.loop_vectorization = tuning.slp_vectorization = request["level"] > 1  # as in opt
    builder = llvm.create_pass_builder(target_machine(request["triple"], request), tuning)
    builder.getModulePassManager().run(module, builder)
    return str(module)


def describe(source: bytes, request: Request) -> str:
    from llvmlite.binding.config import llvm_assertions_state

    return json.dumps({"triple": llvm.get_default_triple(), "assertions": llvm_assertions_state})


JOBS = {job.__name__: job for job in (parse, codegen, codegen_each, optimize, describe)}


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    for option in request["options"]:
        llvm.set_option("irdebug", option)
    status = 0
    try:
        sys.stdout.buffer.write(JOBS[request["job"]](sys.stdin.buffer.read(), request).encode())
    except (RuntimeError, ValueError) as problem:
        sys.stderr.buffer.write(f"{problem}\n".encode())
        status = 3
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # tearing a large module down takes as long as reading it


if __name__ == "__main__":
    main()
