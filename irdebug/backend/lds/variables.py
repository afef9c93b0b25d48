"""Plain facts about a global in LDS."""

import re

from irdebug.backend.lds.uses import LDS
from irdebug.ir import NAME, ArrayType, Global, Module, StructType, Type, unquote
from irdebug.ir.headers import read_global
from irdebug.ir.operands import PoisonConstant, Undef

_IN_LDS = re.compile(
    rf"@({NAME}) = ((?:[\w()]+ )*?addrspace\({LDS}\) (?:\w+ )?(?:global|constant) )"
)
_NOT_EXTERNAL = {"internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr", "common"}


def lds_globals(module: Module) -> dict[str, Global]:
    """Unlike `module.globals`, this spares reading the lookup tables, which can be huge."""
    found = {}
    for number, line in enumerate(module.printed_lines):
        if definition := _IN_LDS.match(line):
            name = unquote(definition[1])
            reader = module.reader(line[definition.start(2) :])
            found[name] = read_global(reader, name, module.line_of(name), number)
    return found


def first_number(module: Module, reference: str) -> int:
    """The first member of a metadata node of integers."""
    found = re.search(r"i\d+ (-?\d+)", module.metadata(reference))
    return int(found[1]) if found else 0


def fixed_address(module: Module, variable: Global) -> int | None:
    reference = variable.metadata.get("absolute_symbol")
    return first_number(module, reference) if reference else None


def is_barrier(variable: Global) -> bool:
    type_ = _element(variable.type)
    while isinstance(type_, StructType) and type_.fields:
        type_ = _element(type_.fields[0])
    return str(type_).startswith('target("amdgcn.named.barrier"')


def has_initial_value(variable: Global) -> bool:
    return not isinstance(variable.initializer, Undef | PoisonConstant | None)


def is_external(variable: Global) -> bool:
    return not _NOT_EXTERNAL & variable.attributes.words.keys()


def alignment(module: Module, variable: Global) -> int:
    """The stated alignment, or the one that LLVM assumes without it."""
    if variable.align:
        return variable.align
    least = module.layout.alignment(variable.type)
    strong = is_external(variable) or {"internal", "private"} & variable.attributes.words.keys()
    if not (variable.initializer and strong):
        return least
    if module.layout.size(variable.type) > 16:
        return max(least, 16)
    return max(least, 8) if isinstance(_element(variable.type), StructType) else least


def _element(type_: Type) -> Type:
    while isinstance(type_, ArrayType):
        type_ = type_.element
    return type_
