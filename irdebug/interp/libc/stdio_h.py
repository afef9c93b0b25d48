"""stdio.h on the three standard streams. There are no other files."""

from irdebug.interp import Machine, ObjectKind
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc import heap
from irdebug.interp.libc.calling import c_function
from irdebug.interp.libc.formatting import Arguments, formatted, from_va_list, listed
from irdebug.interp.libc.scanning import scan
from irdebug.interp.libc.strings import read_block, read_string, write_block, write_string
from irdebug.interp.program import STREAMS
from irdebug.interp.stops import Kind, LimitReached, UndefinedBehavior, Unsupported
from irdebug.interp.values import NULL, Pointer, Value
from irdebug.interp.values.wording import show_pointer
from irdebug.ir.types import PTR, IntType, Type

EOF = -1
MAX_OUTPUT = 1 << 28
Given = list[tuple[Type, Value]] | Pointer  # the arguments themselves, or a va_list


def _arguments(machine: Machine, given: Given) -> Arguments:
    return listed(machine, given) if isinstance(given, list) else from_va_list(machine, given)


def _stream_name(stream: Pointer | None, default: str) -> str:
    if stream is None:
        return default
    if stream.object.kind != ObjectKind.STREAM:
        raise UndefinedBehavior(Kind.INVALID_STREAM, f"{show_pointer(stream)} is not a stream")
    return stream.object.name


def emit(machine: Machine, data: bytes, stream: Pointer | None = None) -> int:
    name = _stream_name(stream, "stdout")
    return EOF if name == "stdin" else emit_to(machine, name, data)


def emit_to(machine: Machine, name: str, data: bytes) -> int:
    output = machine.output if name == "stdout" else machine.error_output
    if len(output) + len(data) > MAX_OUTPUT:
        raise LimitReached(Kind.MAX_OUTPUT, f"the limit of {MAX_OUTPUT:,} bytes of output")
    output += data
    return len(data)


@c_function("int fprintf(ptr, ptr, ...)")
@c_function("int vfprintf(ptr, ptr, ptr)")
def fprintf(machine: Machine, stream: Pointer | None, template: Pointer, given: Given) -> int:
    return emit(machine, formatted(machine, template, _arguments(machine, given)), stream)


@c_function("int printf(ptr, ...)")
@c_function("int vprintf(ptr, ptr)")
def printf(machine: Machine, template: Pointer, given: Given) -> int:
    return fprintf(machine, None, template, given)


@c_function("int snprintf(ptr, size, ptr, ...)")
@c_function("int vsnprintf(ptr, size, ptr, ptr)")
def snprintf(machine: Machine, to: Pointer, size: int, template: Pointer, given: Given) -> int:
    text = formatted(machine, template, _arguments(machine, given))
    if size:
        write_string(machine, to, text[: size - 1])
    return len(text)


@c_function("int sprintf(ptr, ptr, ...)")
@c_function("int vsprintf(ptr, ptr, ptr)")
def sprintf(machine: Machine, to: Pointer, template: Pointer, given: Given) -> int:
    return snprintf(machine, to, 1 << 64, template, given)


@c_function("int asprintf(ptr, ptr, ...)")
@c_function("int vasprintf(ptr, ptr, ptr)")
def asprintf(machine: Machine, result: Pointer, template: Pointer, given: Given) -> int:
    text = formatted(machine, template, _arguments(machine, given))
    block = heap.malloc(machine, len(text) + 1)
    write_string(machine, block, text)
    store(machine, result, PTR, block)
    return len(text)


# What _FORTIFY_SOURCE calls instead. Every access is checked here anyway.
c_function("int __printf_chk(int, ptr, ...)")(lambda m, _, *rest: printf(m, *rest))
c_function("int __fprintf_chk(ptr, int, ptr, ...)")(lambda m, to, _, *rest: fprintf(m, to, *rest))
c_function("int __sprintf_chk(ptr, int, size, ptr, ...)")(
    lambda m, to, _flag, _room, *rest: sprintf(m, to, *rest)
)
c_function("int __snprintf_chk(ptr, size, int, size, ptr, ...)")(
    lambda m, to, size, _flag, _room, *rest: snprintf(m, to, size, *rest)
)


@c_function("int puts(ptr)")
def puts(machine: Machine, text: Pointer) -> int:
    return min(emit(machine, read_string(machine, text) + b"\n"), 1)


@c_function("int fputs|fputs_unlocked(ptr, ptr)")
def fputs(machine: Machine, text: Pointer, stream: Pointer) -> int:
    return min(emit(machine, read_string(machine, text), stream), 1)


@c_function("int putchar|putchar_unlocked(int)")
@c_function("int fputc|putc|_IO_putc|putc_unlocked|fputc_unlocked(int, ptr)")
def fputc(machine: Machine, code: int, stream: Pointer | None = None) -> int:
    return EOF if emit(machine, bytes([code & 0xFF]), stream) == EOF else code & 0xFF


@c_function("size fwrite|fwrite_unlocked(ptr, size, size, ptr)")
def fwrite(machine: Machine, start: Pointer, size: int, count: int, stream: Pointer) -> int:
    written = emit(machine, read_block(machine, start, size * count, "the output"), stream)
    return count if written > 0 else 0


@c_function("int write(int, ptr, size)")
def write(machine: Machine, descriptor: int, start: Pointer, size: int) -> int:
    if descriptor not in (1, 2):
        raise Unsupported(f"writing to file descriptor {descriptor}")
    return emit_to(machine, STREAMS[descriptor], read_block(machine, start, size, "the output"))


@c_function("int fflush|setvbuf|setbuf|ferror|clearerr(ptr)")
def unbuffered(machine: Machine, stream: Pointer) -> int:
    return 0


def _input(machine: Machine, stream: Pointer | None) -> tuple[bytes, int]:
    """All of the input, and how far it has been read."""
    if _stream_name(stream, "stdin") != "stdin":
        return b"", 0
    return machine.library.get("ungot_input") or machine.input, machine.library.get("read_to", 0)


def _consume(machine: Machine, stream: Pointer | None, limit: int, *, line: bool = False) -> bytes:
    text, position = _input(machine, stream)
    end = (text.find(b"\n", position, position + limit) + 1 if line else 0) or position + limit
    if text:
        machine.library["read_to"] = min(end, len(text))
    machine.library["at_end"] = end > len(text)
    return text[position:end]


@c_function("int getchar|getchar_unlocked()")
@c_function("int fgetc|getc|_IO_getc|getc_unlocked(ptr)")
def fgetc(machine: Machine, stream: Pointer | None = None) -> int:
    return (_consume(machine, stream, 1) or [EOF])[0]


@c_function("int ungetc(int, ptr)")
def ungetc(machine: Machine, code: int, stream: Pointer) -> int:
    text, position = _input(machine, stream)
    if code == EOF:
        return EOF
    if position and text[position - 1] == code & 0xFF:
        machine.library.update(read_to=position - 1, at_end=False)
    else:
        rest = bytes([code & 0xFF]) + text[position:]
        machine.library.update(ungot_input=rest, read_to=0, at_end=False)
    return code & 0xFF


@c_function("int feof(ptr)")
def feof(machine: Machine, stream: Pointer) -> int:
    return int(_stream_name(stream, "") == "stdin" and machine.library.get("at_end", False))


@c_function("ptr fgets(ptr, int, ptr)")
def fgets(machine: Machine, to: Pointer, size: int, stream: Pointer) -> Pointer:
    line = _consume(machine, stream, max(size - 1, 0), line=True)
    if not line and size != 1:
        return NULL
    write_string(machine, to, line)
    return to


@c_function("int getline(ptr, ptr, ptr)")
def getline(machine: Machine, buffer: Pointer, capacity: Pointer, stream: Pointer) -> int:
    if not (line := _consume(machine, stream, 1 << 62, line=True)):
        return EOF
    old = load_defined(machine, buffer, PTR, "the buffer")
    if old.object.size <= len(line):
        old = heap.realloc(machine, old, len(line) + 1)
        store(machine, buffer, PTR, old)
        store(machine, capacity, IntType(machine.layout.pointer_bits()), len(line) + 1)
    write_string(machine, old, line)
    return len(line)


@c_function("size fread(ptr, size, size, ptr)")
def fread(machine: Machine, to: Pointer, size: int, count: int, stream: Pointer | None) -> int:
    data = _consume(machine, stream, size * count)
    write_block(machine, to, data)
    return len(data) // (size or 1)


@c_function("int read(int, ptr, size)")
def read(machine: Machine, descriptor: int, to: Pointer, size: int) -> int:
    if descriptor:
        raise Unsupported(f"reading from file descriptor {descriptor}")
    return fread(machine, to, 1, size, None)


def _spellings(name: str) -> str:
    return f"{name}|__isoc99_{name}|__isoc23_{name}"


@c_function(f"int {_spellings('fscanf')}(ptr, ptr, ...)")
@c_function(f"int {_spellings('vfscanf')}(ptr, ptr, ptr)")
def fscanf(machine: Machine, stream: Pointer | None, template: Pointer, given: Given) -> int:
    text, start = _input(machine, stream)
    take = _arguments(machine, given)
    result, position = scan(machine, text, start, read_string(machine, template), take)
    if text:
        machine.library["read_to"] = position
    machine.library["at_end"] = position >= len(text)
    return result


@c_function(f"int {_spellings('scanf')}(ptr, ...)")
@c_function(f"int {_spellings('vscanf')}(ptr, ptr)")
def scanf(machine: Machine, template: Pointer, given: Given) -> int:
    return fscanf(machine, None, template, given)


@c_function(f"int {_spellings('sscanf')}(ptr, ptr, ...)")
@c_function(f"int {_spellings('vsscanf')}(ptr, ptr, ptr)")
def sscanf(machine: Machine, source: Pointer, template: Pointer, given: Given) -> int:
    text, take = read_string(machine, source), _arguments(machine, given)
    return scan(machine, text, 0, read_string(machine, template), take)[0]
