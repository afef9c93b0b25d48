"""getopt and getopt_long, with glibc's order of scanning and its messages."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irdebug.interp import Machine, MemoryObject
from irdebug.interp.checks.access import load_defined, store
from irdebug.interp.libc.calling import c_function, library_variable, variable_at
from irdebug.interp.libc.stdio_h import emit
from irdebug.interp.libc.strings import read_string
from irdebug.interp.values import NULL, Pointer, ones, signed
from irdebug.ir.types import I32, PTR, StructType

_OPTION = StructType((PTR, I32, PTR, I32))
_NO_ARGUMENT, _REQUIRED = 0, 1
_END, _OPERAND = -1, 1


def _start_as(value: int, machine: Machine, variable: MemoryObject) -> None:
    variable.write_bytes(0, value.to_bytes(variable.size, machine.layout.byte_order))


library_variable("optind", "opterr", type_=I32)(partial(_start_as, 1))
library_variable("optopt", type_=I32)(partial(_start_as, ord("?")))
library_variable("optarg", type_=PTR)(partial(_start_as, 0))


class LongOption(NamedTuple):
    number: int
    name: bytes
    has_argument: int
    flag: Pointer
    value: int

    @property
    def meaning(self) -> tuple[int, int, int]:
        return self.has_argument, self.flag.address(), self.value


class _Call:
    """One call. Between calls, the library keeps the rest of a word such as -abc, and the range of
    the operands that were passed over and have yet to be moved behind the options."""

    def __init__(self, machine: Machine, count: int, argv: Pointer, letters: Pointer) -> None:
        self.machine, self.count, self.argv = machine, count, argv
        written = read_string(machine, letters)
        self.order = written[:1] if written[:1] in (b"+", b"-") else b""
        self.letters = written[len(self.order) :]
        self.index = self._variable("optind")
        self.rest, self.first, self.last, self.bad = machine.library.get("getopt", (None, 1, 1, 0))
        if not self.index:
            self.index, self.rest, self.first, self.last = 1, None, 1, 1
        self.argument = NULL

    def _variable(self, name: str) -> int:
        return signed(load_defined(self.machine, variable_at(self.machine, name), I32, name), 32)

    def _slot(self, index: int) -> Pointer:
        return self.argv + index * self.machine.layout.size(PTR)

    def _pointer(self, index: int) -> Pointer:
        pointer: Pointer = load_defined(self.machine, self._slot(index), PTR, f"argv[{index}]")
        return pointer

    def _word(self, index: int) -> bytes:
        return read_string(self.machine, self._pointer(index))

    def run(self, table: Pointer = NULL, found: Pointer = NULL, one_dash: bool = False) -> int:
        result = self._short() if self.rest else self._next_word(table, found, one_dash)
        machine = self.machine
        machine.library["getopt"] = (self.rest, self.first, self.last, self.bad)
        store(machine, variable_at(machine, "optind"), I32, self.index)
        store(machine, variable_at(machine, "optopt"), I32, self.bad & ones(32))
        store(machine, variable_at(machine, "optarg"), PTR, self.argument)
        return result

    def _move_operands_up(self) -> None:
        """Behind the options that were read since."""
        if self.first != self.last:
            order = [*range(self.last, self.index), *range(self.first, self.last)]
            for index, pointer in enumerate([*map(self._pointer, order)], self.first):
                if order[index - self.first] != index:
                    store(self.machine, self._slot(index), PTR, pointer)
        self.first, self.last = self.first + self.index - self.last, self.index

    def _is_operand(self, index: int) -> bool:
        return len(word := self._word(index)) < 2 or not word.startswith(b"-")

    def _next_word(self, table: Pointer, found: Pointer, one_dash: bool) -> int:
        self.first, self.last = min(self.first, self.index), min(self.last, self.index)
        self._move_operands_up()
        while not self.order and self.index < self.count and self._is_operand(self.index):
            self.last = self.index = self.index + 1
        if self.index < self.count and self._word(self.index) == b"--":
            self.index += 1
            self._move_operands_up()
            self.last = self.index = self.count
        if self.index >= self.count:
            self.index = self.first
            return _END
        if self._is_operand(self.index):
            return _OPERAND if self.order == b"-" and self._take_word() else _END
        word = self._word(self.index)
        if not table.is_null and word.startswith(b"--"):
            return self._long(b"--", table, found)
        is_short = word[1] in self.letters
        if one_dash and (not is_short or (word[2:] and self._matching(table, word[1:]))):
            return self._long(b"-", table, found)
        self.rest = self._pointer(self.index) + 1
        return self._short()

    def _take_word(self) -> bool:
        """As the argument, if there is one more."""
        if self.index >= self.count:
            return False
        self.argument, self.index = self._pointer(self.index), self.index + 1
        return True

    def _complain(self, message: bytes, bad: int, *, missing: bool = False) -> int:
        quiet, self.bad = self.letters.startswith(b":"), bad
        if not quiet and self._variable("opterr"):
            emit(self.machine, b"%s: %s\n" % (self._word(0), message), "stderr")
        return ord(":" if quiet and missing else "?")

    def _short(self) -> int:
        text, after = read_string(self.machine, self.rest), self.rest + 1
        letter, code = text[:1], signed(text[0] if text else 0, 8)
        colons = self.letters.partition(letter or b"\0")[2]
        known = letter not in b":;" and letter in self.letters
        takes_argument = known and colons.startswith(b":")
        self.rest = after if text[1:] and not takes_argument else None
        self.index += not self.rest
        if not known:
            return self._complain(b"invalid option -- '%s'" % letter, code)
        if takes_argument and text[1:]:
            self.argument = after
        elif takes_argument and not colons.startswith(b"::") and not self._take_word():
            message = b"option requires an argument -- '%s'" % letter
            return self._complain(message, code, missing=True)
        return code

    def _options(self, table: Pointer) -> Iterator[LongOption]:
        machine, number = self.machine, 0
        while not load_defined(machine, table, PTR, "the name of an option").is_null:
            name, *rest = (
                load_defined(machine, table + offset, type_, "an option")
                for offset, type_ in zip(
                    machine.layout.struct(_OPTION).offsets, _OPTION.fields, strict=True
                )
            )
            yield LongOption(number, read_string(machine, name), *rest)
            table, number = table + machine.layout.size(_OPTION), number + 1

    def _matching(self, table: Pointer, written: bytes) -> list[LongOption]:
        """More than one is an ambiguity."""
        name = written.partition(b"=")[0]
        fitting = [option for option in self._options(table) if option.name.startswith(name)]
        different = [option for option in fitting[1:] if option.meaning != fitting[0].meaning]
        return [option for option in fitting if option.name == name][:1] or fitting[:1] + different

    def _long(self, dashes: bytes, table: Pointer, found: Pointer) -> int:
        start, word = self._pointer(self.index), self._word(self.index)
        fitting, self.index = self._matching(table, word[len(dashes) :]), self.index + 1
        if not fitting:
            return self._complain(b"unrecognized option '%s'" % word, 0)
        if len(fitting) > 1:
            names = b"".join(b" '%s%s'" % (dashes, option.name) for option in fitting)
            return self._complain(b"option '%s' is ambiguous; possibilities:%s" % (word, names), 0)
        option = fitting[0]
        named = b"option '%s%s'" % (dashes, option.name)
        if b"=" in word and option.has_argument == _NO_ARGUMENT:
            return self._complain(named + b" doesn't allow an argument", option.value)
        if b"=" in word:
            self.argument = start + word.index(b"=") + 1
        elif option.has_argument == _REQUIRED and not self._take_word():
            return self._complain(named + b" requires an argument", option.value, missing=True)
        if not found.is_null:
            store(self.machine, found, I32, option.number)
        if option.flag.is_null:
            return option.value
        store(self.machine, option.flag, I32, option.value)
        return 0


@c_function("int getopt(int, ptr, ptr)")
@c_function("int getopt_long(int, ptr, ptr, ptr, ptr)")
def getopt(
    machine: Machine,
    count: int,
    argv: Pointer,
    letters: Pointer,
    table: Pointer = NULL,
    found: Pointer = NULL,
) -> int:
    return _Call(machine, count, argv, letters).run(table, found)


@c_function("int getopt_long_only(int, ptr, ptr, ptr, ptr)")
def getopt_long_only(
    machine: Machine, count: int, argv: Pointer, letters: Pointer, table: Pointer, found: Pointer
) -> int:
    return _Call(machine, count, argv, letters).run(table, found, one_dash=True)


@c_function("int __posix_getopt(int, ptr, ptr)")
def posix_getopt(machine: Machine, count: int, argv: Pointer, letters: Pointer) -> int:
    """What strict POSIX gets: the first operand ends the options."""
    call = _Call(machine, count, argv, letters)
    call.order = call.order or b"+"
    return call.run()
