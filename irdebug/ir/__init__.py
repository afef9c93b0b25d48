"""The immutable model of a module, with the line numbers of the user's own file."""

from irdebug.ir.layout import DataLayout
from irdebug.ir.model import Attributes, Block, Global, Instruction, Parameter, Signature
from irdebug.ir.module import Function, Module
from irdebug.ir.names import NAME, local_name, unquote
from irdebug.ir.operands import GlobalRef, Local
from irdebug.ir.types import (
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
