"""What counts as library code: all that a library module holds, and what the compiler has
instantiated or inlined from a library in the user's own module.

Debug information decides, by the file. Without it, the mangled name does.
"""

import re
from enum import Enum, auto
from functools import cache, cached_property, lru_cache

from irdebug.demangle import demangle, is_rust, short_name
from irdebug.ir.debug_info import DINode, Location, SourceFile, debug_info
from irdebug.ir.model import Instruction
from irdebug.ir.module import Function, Module
from irdebug.ir.names import NAME, unquote
from irdebug.ir.operands import GlobalRef

_LIBRARY_FILE = re.compile(
    r"^/usr/(local/)?include/|\.sdk/usr/include/|/include/([^/]+/)?c\+\+/"
    r"|/lib(64)?/(clang|gcc)/.*/include/|/(ziglang|zig[^/]*)/lib/|/lib/zig/"
    r"|^/rustc/\w+/|^/rust/deps/|/rustlib/src/rust/|/\.cargo/registry/"
)
_DEFINING_FILE = re.compile(r"= distinct !DISubprogram\(.*? file: (!\d+)")
_GLUE = ("_GLOBAL__sub_I_", "_GLOBAL__I_", "__clang_call_terminate", "__rust_try")
_PLACEMENT = ("_ZnwmPv", "_ZnamPv", "_ZdlPvS_", "_ZdaPvS_")  # new and delete, inline in <new>
# std has no hash of its own for these, nor for a type of the user's.
_SPECIALISED = re.compile(
    r"std::(\w+::)?(hash|formatter)<(std::(\w+::)?(pair|tuple|array)<"
    r"|(?!std::|(un)?signed |long|(bool|w?char\w*|short|int|float|double)[>,])[^>,*]+[>,])"
)
_CRATES = frozenset("core alloc std hashbrown std_detect panic_unwind panic_abort __rustc".split())
# In Rust's v0 scheme, the first crate in a symbol is the one that holds the item or the impl.
_V0_CRATE = re.compile(r"_R(?:N[a-zA-Z]|I|[MX](?:s[^\W_]*_)?)*C(?:s[^\W_]*_)?(\d+)_?(\w+)")
_GENERATED = re.compile(r"__|llvm\.|_ZT[IS]|alloc_[0-9a-f]{32}|anon\.|vtable\.")  # globals
_GLOBAL = re.compile(rf"@({NAME})")
_GPUS = ("amdgcn", "spir", "nvptx")


class Author(Enum):
    USER = auto()
    INLINED = auto()  # a library, but it stands for a call that the user wrote
    LIBRARY = auto()


def has_library_name(symbol: str) -> bool:
    if is_rust(symbol):
        return _crates_of(symbol) <= _CRATES
    if symbol.startswith(_GLUE) or symbol in _PLACEMENT:
        return True
    # The standard reserves names with two underscores, such as __gnu_cxx.
    reserved = symbol.startswith("_Z") and short_name(symbol).startswith(("std::", "__"))
    return reserved and not _SPECIALISED.match(demangle(symbol))


def _crates_of(symbol: str) -> set[str]:
    """Those that a function may have been written in."""
    if found := _V0_CRATE.match(symbol):
        return {found[2][: int(found[1])]}
    readable = demangle(symbol)
    if not readable.startswith("<"):
        return {readable.partition("::")[0]}
    trait = re.findall(r" as (\w+)::", readable)[:1]
    # What is left of v0 is a trait's default method. The older scheme may mean either side.
    type_ = [] if symbol.startswith("_R") else re.findall(r"^<(?:[&*]|\w+ )*(\w+)::", readable)
    return {*trait, *type_}


class LibraryCode:
    """Of one module and its libraries. Each answer is found when it is first wanted."""

    def __init__(self, module: Module) -> None:
        self._module, self._info = module, debug_info(module)
        self.has_function = cache(self._has_function)
        self.author = cache(self._author)
        self.hides_all_of = cache(self._hides_all_of)

    @cached_property
    def exists(self) -> bool:
        """A kernel's builtins are too small to be in the way."""
        module = self._module
        if module.triple.startswith(_GPUS):
            return False
        if module.libraries:
            return True
        files = map(self._info.node, set(_DEFINING_FILE.findall(module.printed)))
        defined = (name for name, function in module.functions.items() if function.is_defined)
        return any(self.has_file(self._info.file_named(file)) for file in files) or any(
            map(has_library_name, defined)
        )

    def has_file(self, file: SourceFile) -> bool:
        return bool(_LIBRARY_FILE.search(file.path)) and file.path not in self._module.sources

    def has_node(self, node: DINode) -> bool:
        return self.has_file(self._info.file_of(node))

    def _has_function(self, function: Function) -> bool:
        name = function.name
        if not self.exists:
            return False
        if function.in_library or name.startswith(_GLUE):
            return True
        if name == "main":
            return self.rust_main is not None
        if name.startswith("__cxx_global_var_init"):  # <iostream> adds one to each file
            return "_ZStL8__ioinit" in self._names_in(function)
        subprogram = self._info.subprogram(function)
        return self.has_node(subprogram) if subprogram else has_library_name(name)

    def _names_in(self, function: Function) -> set[str]:
        lines = self._module.printed_lines[function.printed_line : function.printed_end]
        return set(map(unquote, _GLOBAL.findall("\n".join(lines))))

    @cached_property
    def rust_main(self) -> Function | None:
        """rustc makes a @main of its own, which hands the user's to the library."""
        main = self._module.functions.get("main")
        names = self._names_in(main) if main and self.exists else set()
        if not any("lang_start" in name for name in names):
            return None
        given = (name for name in sorted(names) if is_rust(name) and not has_library_name(name))
        found = filter(None, map(self._module.functions.get, given))
        return next((function for function in found if function.is_defined), None)

    def as_written(self, entry: Function) -> Function:
        """The function that the user knows as this one."""
        return (self.rust_main if entry.name == "main" else None) or entry

    @cached_property
    def users_functions(self) -> tuple[Function, ...]:
        return tuple(f for f in self._module.defined_functions if not self.has_function(f))

    @cached_property
    def users_globals(self) -> frozenset[str]:
        """A private one, such as a string, belongs to the code that names it."""
        module = self._module
        variables = [name for name in module.symbols if name not in module.functions]
        if not self.exists:
            return frozenset(variables)
        named = set[str]().union(*map(self._names_in, self.users_functions))
        return frozenset(
            name
            for name in variables
            if not (has_library_name(name) or _GENERATED.match(name))
            and (name in named or module.linkage(name) != "private")
        )

    def users_location(self, location: Location | None) -> Location | None:
        """The place itself, or the user's call that it was inlined through, if there is one."""
        if not (location and self.exists):
            return location
        places = (place for place in location.outwards() if place.line)
        return next(
            (p for p in places if not (self.has_file(p.file) or self.has_node(p.subprogram))), None
        )

    def _author(self, instruction: Instruction) -> Author:
        if not self.exists:
            return Author.USER
        if instruction.in_library:
            return Author.LIBRARY
        location = None if instruction.opcode == "alloca" else self._info.nearest(instruction)
        if users := self.users_location(location):
            return Author.USER if users is location else Author.INLINED
        is_library = self.has_function(self._module.function_of(instruction))
        return Author.LIBRARY if is_library else Author.USER

    def hides(self, instruction: Instruction) -> bool:
        """Whether a frame at this instruction is at no line of the user's."""
        return self.author(instruction) is Author.LIBRARY

    def _hides_all_of(self, function: Function) -> bool:
        return function.in_library or all(map(self.hides, function.instructions))

    def users_symbol(self, instruction: Instruction) -> str:
        """Of its function; but a library's may hold a lambda of the user's, inlined."""
        if self.has_function(self._module.function_of(instruction)) and (
            place := self.users_location(self._info.nearest(instruction))
        ):
            return _symbol_of(place)
        return instruction.function

    def innermost_symbol(self, instruction: Instruction) -> str:
        """Of the function that it was written in."""
        place = self._info.nearest(instruction)
        return _symbol_of(place) if place and place.inlined_at else instruction.function

    def called_name(self, call: Instruction, inside: Instruction) -> str:
        """The library function that the user called, which has led to the instruction `inside`."""
        location = self._info.nearest(call)
        if location and self.author(call) is Author.INLINED:
            users = self.users_location(location)
            inlined = (place for place in location.outwards() if place.inlined_at is users)
            return short_name(_symbol_of(next(inlined, location)))
        direct = call.callee.name if isinstance(call.callee, GlobalRef) else ""
        return short_name(direct or inside.function)


def _symbol_of(place: Location) -> str:
    return place.subprogram.text("linkageName") or place.subprogram.text("name")


@lru_cache(maxsize=8)
def library_code(module: Module) -> LibraryCode:
    return LibraryCode(module)
