"""The table of named commands. Keys, the palette, the console, scripts and lessons all use it."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from inspect import cleandoc
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, TypeVar

from irdebug.errors import InputError
from irdebug.text import suggestion
from irdebug.view.rows import Row

if TYPE_CHECKING:
    from irdebug.session.session import Session

T = TypeVar("T")

# Slow work is a generator, so that the screen stays alive and the user can interrupt it.
# It yields None between short stretches, or a function to call off the screen's thread.
Work = Generator[Callable[[], Any] | None, Any, T]


@dataclass(frozen=True)
class Reply:
    """What a command answers. A command may return just the message instead."""

    message: str = ""  # one line
    title: str = ""
    rows: Sequence[Row] = ()
    gist: Row | None = None  # the one of `rows` to keep in sight if they do not all fit


Action = Callable[["Session", str], Reply | str | Work[Reply | str | None] | None]
A = TypeVar("A", bound=Action)
Completer = Callable[["Session"], Iterable[str]]


@dataclass(frozen=True)
class Command:
    usage: str  # such as "break [WHERE]"
    action: Action
    group: str
    aliases: Sequence[str] = ()
    keys: Mapping[str, str] = field(default_factory=dict)  # each key, and the arguments it gives
    pane: str = ""  # its keys work only while this pane is on show
    hint: str = ""  # a word to show with its first key at the foot of the screen or pane
    complete: Completer | None = None
    reaches_host: bool = False  # reads or writes a file, or starts a program that the user names

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def help(self) -> str:
        return cleandoc(self.action.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.help.split("\n")[0]

    @property
    def needs_arguments(self) -> bool:
        return self.usage.partition(" ")[2][:1] not in ("", "[")


_commands: dict[str, Command] = {}


def command(
    usage: str,
    group: str,
    *,
    aliases: Sequence[str] = (),
    keys: Sequence[str] | Mapping[str, str] = (),
    pane: str = "",
    hint: str = "",
    complete: Completer | None = None,
    reaches_host: bool = False,
) -> Callable[[A], A]:
    """Register `action(session, arguments)`. Its docstring is its help."""

    def register(action: A) -> A:
        bound = keys if isinstance(keys, Mapping) else dict.fromkeys(keys, "")
        entry = Command(usage, action, group, aliases, bound, pane, hint, complete, reaches_host)
        for word in (entry.name, *aliases):
            assert word not in _commands, f"two commands are called {word}"
            _commands[word] = entry
        return action

    return register


@cache
def all_commands() -> Sequence[Command]:
    package = import_module("irdebug.features")
    for found in iter_modules(package.__path__):
        if found.name not in ("bisect", "memory"):
            import_module(f"{package.__name__}.{found.name}.commands")
    import_module("irdebug.features.sched.target_commands")
    named = (entry for word, entry in _commands.items() if word == entry.name)
    return sorted(named, key=lambda entry: entry.action.__module__)  # whichever was imported first


_GROUPS = (
    *("Running", "Going back", "Breakpoints", "Values and memory", "Undef", "Reading"),
    *("The program", "Source", "The optimiser", "Control flow", "Scheduling", "LDS", "GPU kernels"),
    *("The screen", "Presenting", "Lessons"),
)


def by_group() -> dict[str, list[Command]]:
    groups: dict[str, list[Command]] = {group: [] for group in _GROUPS}
    for entry in all_commands():
        groups.setdefault(entry.group, []).append(entry)
    return groups


def find_command(word: str) -> Command:
    names = [entry.name for entry in all_commands()]
    if word not in _commands:
        raise InputError(f"There is no command '{word}'.{suggestion(word, names) or ' Try help.'}")
    return _commands[word]


def split_command(line: str) -> tuple[Command, str]:
    """`x/4x %p` is the command `x` with the arguments `/4x %p`, as in gdb."""
    line = line.strip()
    word = line.split(maxsplit=1)[0].partition("/")[0]
    return find_command(word), line[len(word) :].strip()


def completions(session: "Session", typed: str) -> list[str]:
    """Whole lines that complete the last word typed."""
    start, space, last = typed.rpartition(" ")
    words: Iterable[str] = [entry.name for entry in all_commands()]
    if start.strip():
        entry = _commands.get(start.split()[0].partition("/")[0])
        words = entry.complete(session) if entry and entry.complete else ()
    return sorted({start + space + word for word in words if word.startswith(last)})


def finish(work: Work[T]) -> T:
    """Do slow work at once, where there is no screen to keep alive."""
    try:
        job = next(work)
        while True:
            try:
                result = job() if job else None
            except InputError as problem:
                job = work.throw(problem)
            else:
                job = work.send(result)
    except StopIteration as done:
        value: T = done.value
        return value
