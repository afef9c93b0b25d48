"""x86 intrinsics."""

from irdebug.interp import processor
from irdebug.interp.registry import intrinsic, returning

intrinsic("x86.sse2.pause")(returning(None))
intrinsic("x86.xgetbv")(returning(processor.XCR0))
