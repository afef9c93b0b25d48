"""Reading and writing streams and strings. streams.py has the rest of stdio.h."""

from irdebug.interp import Machine
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc import descriptors, heap
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.errors import last_error_message, may_fail
from irdebug.interp.libc.formatting import Given, arguments_in, formatted
from irdebug.interp.libc.platforms import word
from irdebug.interp.libc.scanning import Scanner
from irdebug.interp.libc.streams import (
    EOF,
    Handle,
    ahead,
    note_end,
    put,
    stream_of,
    take,
    take_line,
)
from irdebug.interp.libc.strings import read_string, write_block, write_string
from irdebug.interp.values import NULL, Pointer
from irdebug.ir.types import PTR

_NO_LIMIT = 1 << 62


def emit(machine: Machine, data: bytes, handle: Handle = "stdout") -> int:
    return put(machine, stream_of(machine, handle), data)


@may_fail("int fprintf(ptr, ptr, ...)")
@may_fail("int vfprintf(ptr, ptr, ptr)")
def fprintf(machine: Machine, handle: Handle, template: Pointer, given: Given) -> int:
    return emit(machine, formatted(machine, template, given), handle)


@may_fail("int printf(ptr, ...)")
@may_fail("int vprintf(ptr, ptr)")
def printf(machine: Machine, template: Pointer, given: Given) -> int:
    return fprintf(machine, "stdout", template, given)


@may_fail("int dprintf(int, ptr, ...)")
@may_fail("int vdprintf(int, ptr, ptr)")
def dprintf(machine: Machine, number: int, template: Pointer, given: Given) -> int:
    return descriptors.put_bytes(machine, number, formatted(machine, template, given))


@may_fail("int snprintf(ptr, size, ptr, ...)")
@may_fail("int vsnprintf(ptr, size, ptr, ptr)")
def snprintf(machine: Machine, to: Pointer, size: int, template: Pointer, given: Given) -> int:
    text = formatted(machine, template, given, (to, size))
    if size:
        write_string(machine, to, text[: size - 1])
    return len(text)


@may_fail("int sprintf(ptr, ptr, ...)")
@may_fail("int vsprintf(ptr, ptr, ptr)")
def sprintf(machine: Machine, to: Pointer, template: Pointer, given: Given) -> int:
    return snprintf(machine, to, _NO_LIMIT, template, given)


@may_fail("int asprintf(ptr, ptr, ...)")
@may_fail("int vasprintf(ptr, ptr, ptr)")
def asprintf(machine: Machine, result: Pointer, template: Pointer, given: Given) -> int:
    text = formatted(machine, template, given)
    block = heap.malloc(machine, len(text) + 1)
    write_string(machine, block, text)
    store(machine, result, PTR, block)
    return len(text)


@c_function("void perror(ptr)")
def perror(machine: Machine, prefix: Pointer) -> None:
    message = last_error_message(machine)
    text = b"" if prefix.is_null else read_string(machine, prefix)
    emit(machine, (text + b": " if text else b"") + message + b"\n", "stderr")


@c_function("int puts(ptr)")
def puts(machine: Machine, text: Pointer) -> int:
    return min(emit(machine, read_string(machine, text) + b"\n"), 1)


@c_function("int fputs(ptr, ptr)")
def fputs(machine: Machine, text: Pointer, handle: Pointer) -> int:
    return min(emit(machine, read_string(machine, text), handle), 1)


@c_function("int putchar(int)")
@c_function("int fputc|putc|_IO_putc|__swbuf(int, ptr)")
def fputc(machine: Machine, code: int, handle: Handle = "stdout") -> int:
    return EOF if emit(machine, bytes([code & 0xFF]), handle) == EOF else code & 0xFF


c_function("int __overflow(ptr, int)")(lambda machine, handle, code: fputc(machine, code, handle))


@c_function("size fwrite(ptr, size, size, ptr)")
def fwrite(machine: Machine, start: Pointer, size: int, count: int, handle: Pointer) -> int:
    stream = stream_of(machine, handle)
    data = descriptors.outgoing(machine, stream.descriptor, start, size * count)
    return count if data and put(machine, stream, data) > 0 else 0


@c_function("int getchar()")
@c_function("int fgetc|getc|_IO_getc|__uflow|__srget(ptr)")
def fgetc(machine: Machine, handle: Handle = "stdin") -> int:
    return (take(machine, stream_of(machine, handle), 1) or [EOF])[0]


@c_function("ptr fgets(ptr, int, ptr)")
def fgets(machine: Machine, to: Pointer, size: int, handle: Pointer) -> Pointer:
    line = take_line(machine, stream_of(machine, handle), max(size - 1, 0))
    if not line and size != 1:
        return NULL
    write_string(machine, to, line)
    return to


@c_function("ptr gets(ptr)")
def gets(machine: Machine, to: Pointer) -> Pointer:
    if not (line := take_line(machine, stream_of(machine, "stdin"), _NO_LIMIT)):
        return NULL
    write_string(machine, to, line.removesuffix(b"\n"))
    return to


@c_function("int getdelim|__getdelim(ptr, ptr, int, ptr)")
def getdelim(machine: Machine, buffer: Pointer, room: Pointer, last: int, handle: Pointer) -> int:
    if not (line := take_line(machine, stream_of(machine, handle), _NO_LIMIT, last & 0xFF)):
        return EOF
    old = machine.memory.resolve(load_defined(machine, buffer, PTR, "the buffer"))
    if old.object.size <= len(line):
        old = heap.realloc(machine, old, len(line) + 1)
        store(machine, buffer, PTR, old)
        store(machine, room, word(machine), len(line) + 1)
    write_string(machine, old, line)
    return len(line)


@c_function("int getline(ptr, ptr, ptr)")
def getline(machine: Machine, buffer: Pointer, room: Pointer, handle: Pointer) -> int:
    return getdelim(machine, buffer, room, ord("\n"), handle)


@c_function("size fread(ptr, size, size, ptr)")
def fread(machine: Machine, to: Pointer, size: int, count: int, handle: Pointer) -> int:
    data = take(machine, stream_of(machine, handle), size * count)
    write_block(machine, to, data)
    return len(data) // (size or 1)


def scan_stream(
    machine: Machine, handle: Handle, template: bytes, given: Given, c23: bool = False
) -> int:
    stream = stream_of(machine, handle)
    text, start = ahead(machine, stream)
    scanner = Scanner(machine, text, start, arguments_in(machine, given), c23)
    assigned = scanner.scan(template)
    take(machine, stream, scanner.position - start)
    at_end = scanner.met_end or (machine.options.first_release and scanner.position >= len(text))
    if at_end and not stream.failed:
        note_end(machine, stream)
    return assigned


def _define_scanf(prefixes: tuple[str, ...], c23: bool) -> None:
    """glibc's headers choose a prefix by the standard. From C23 on, %i reads 0b101."""

    def fscanf(machine: Machine, handle: Handle, template: Pointer, given: Given) -> int:
        return scan_stream(machine, handle, read_string(machine, template), given, c23)

    def scanf(machine: Machine, template: Pointer, given: Given) -> int:
        return fscanf(machine, "stdin", template, given)

    def sscanf(machine: Machine, source: Pointer, template: Pointer, given: Given) -> int:
        text, written = read_string(machine, source), read_string(machine, template)
        return Scanner(machine, text, 0, arguments_in(machine, given), c23).scan(written)

    for model, fixed in ((fscanf, "ptr, ptr"), (scanf, "ptr"), (sscanf, "ptr, ptr")):
        for prefix in prefixes:
            c_function(f"int {prefix}{model.__name__}({fixed}, ...)")(model)
            c_function(f"int {prefix}v{model.__name__}({fixed}, ptr)")(model)


_define_scanf(("", "__isoc99_"), c23=False)
_define_scanf(("__isoc23_",), c23=True)
