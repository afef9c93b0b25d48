"""LLVM's types. They compare by value and print as LLVM prints them."""

from dataclasses import dataclass

FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "float": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}


class Type:
    __slots__ = ()

    @property
    def scalar(self) -> "Type":
        """The type of one lane: a vector's element, or else the type itself."""
        return self


@dataclass(frozen=True, slots=True)
class IntType(Type):
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True, slots=True)
class FloatType(Type):
    name: str

    @property
    def bits(self) -> int:
        return FLOAT_BITS[self.name]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class PointerType(Type):
    address_space: int = 0

    def __str__(self) -> str:
        return f"ptr addrspace({self.address_space})" if self.address_space else "ptr"


@dataclass(frozen=True, slots=True)
class VectorType(Type):
    count: int  # for a scalable vector, the count at vscale 1
    element: Type
    scalable: bool = False

    @property
    def scalar(self) -> Type:
        return self.element

    def __str__(self) -> str:
        return f"<{'vscale x ' * self.scalable}{self.count} x {self.element}>"


@dataclass(frozen=True, slots=True)
class ArrayType(Type):
    count: int
    element: Type

    def __str__(self) -> str:
        return f"[{self.count} x {self.element}]"


@dataclass(frozen=True, slots=True)
class StructType(Type):
    fields: tuple[Type, ...]
    packed: bool = False
    name: str = ""  # with its %; empty for a literal struct

    def __hash__(self) -> int:
        return hash(self.name or self.fields)  # named structs can nest deeply

    def __str__(self) -> str:
        if self.name:
            return self.name
        body = f"{{ {', '.join(map(str, self.fields))} }}" if self.fields else "{}"
        return f"<{body}>" if self.packed else body


@dataclass(frozen=True, slots=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool = False

    def __str__(self) -> str:
        parameters = [*map(str, self.parameters), *["..."] * self.variadic]
        return f"{self.result} ({', '.join(parameters)})"


@dataclass(frozen=True, slots=True)
class OpaqueType(Type):
    """A type whose values have no bits to show: void, label, token, `target(…)` and so on."""

    text: str

    def __str__(self) -> str:
        return self.text


VOID = OpaqueType("void")
LABEL = OpaqueType("label")
METADATA = OpaqueType("metadata")
TOKEN = OpaqueType("token")
I1, I8, I16, I32, I64 = map(IntType, (1, 8, 16, 32, 64))
FLOAT, DOUBLE = FloatType("float"), FloatType("double")
PTR = PointerType()


def with_lanes_of(shape: Type, scalar: Type) -> Type:
    """`scalar`, or a vector of it if `shape` is one."""
    if isinstance(shape, VectorType):
        return VectorType(shape.count, scalar, shape.scalable)
    return scalar


def member_type(aggregate: Type, index: int) -> Type:
    if isinstance(aggregate, StructType):
        return aggregate.fields[index]
    assert isinstance(aggregate, ArrayType | VectorType)
    return aggregate.element


def nameless(type_: Type) -> Type:
    """The same type, with each named struct written out."""
    if isinstance(type_, StructType):
        return StructType(tuple(map(nameless, type_.fields)), type_.packed)
    if isinstance(type_, ArrayType):
        return ArrayType(type_.count, nameless(type_.element))
    return type_
