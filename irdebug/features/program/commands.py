"""Choosing what to run, and with which options; files and saved sessions."""

from collections.abc import Sequence
from dataclasses import replace

from irdebug.debug import runs
from irdebug.debug.expressions import spelled
from irdebug.demangle import demangle
from irdebug.errors import InputError
from irdebug.features.lessons.commands import lesson_choices
from irdebug.features.program import reloading
from irdebug.features.program.demos import Demo, all_demos, find_demo
from irdebug.features.program.handouts import Handouts, open_handout
from irdebug.features.source.state import line_to_edit
from irdebug.files import SESSION_SUFFIX, path_to_write
from irdebug.interp.arguments import needs_arguments
from irdebug.session import naming, settings
from irdebug.session.requests import AskArguments, Choice, Choose, Edit
from irdebug.session.session import Session
from irdebug.session.table import Reply, Work, command
from irdebug.view.rows import Row

GROUP = "The program"
_SETTINGS = [*settings.RUN_SETTINGS, *settings.TARGET_SETTINGS]


@command(
    "start [FUNCTION] [ARGUMENT...] [--SETTING VALUE...]",
    GROUP,
    keys=["x"],
    complete=naming.functions,
)
def start(session: Session, arguments: str) -> str:
    """Begin a run of any function: `start sum i32:1,2,3 3`.

    Arguments are written as for `--arg`; put one with spaces in single quotes. A kernel also
    takes `--grid`, `--block` and `--dynamic-lds`. On the screen, what is left out is asked for.
    """
    if not arguments:
        return _offer_functions(session)
    name, *words = settings.split_words(arguments)
    function = session.module.function(name)
    if session.screen and not words and (needs_arguments(function) or function.is_kernel):
        session.request(AskArguments(function.name))
        return ""
    fresh = replace(session.options, entry=function.name, arguments=(), pins={}, switches={})
    if not function.is_kernel:
        fresh = replace(fresh, grid=(), block=(), dynamic_lds=0)
    options, target = settings.with_flags((fresh, session.target), words)
    if target != session.target:
        session.set_target(target)
    session.start(options)
    return f"started @{function.name}"


def start_command(function: str, words: Sequence[str] = ()) -> str:
    return " ".join(["start", _function_word(function), *map(_quoted, words)])


def _function_word(name: str) -> str:
    return _quoted(spelled(f"@{name}"))


def _quoted(word: str) -> str:
    """A single quote can only be inside a name or a string, where IR spells it \\27."""
    return "'" + word.replace("'", "\\27") + "'"


def _offer_functions(session: Session) -> str:
    functions = session.module.defined_functions
    if not functions:
        raise InputError("No function has a body here, so there is nothing to run.")
    if len(functions) == 1:
        return start(session, _function_word(functions[0].name))
    choices = [Choice(demangle(f.name), f"line {f.line}", start_command(f.name)) for f in functions]
    current = functions.index(session.function) if session.function else 0
    session.request(Choose("Run a function", choices, current), "Name a function: start main.")
    return ""


@command("set [NAME] [VALUE]", GROUP, complete=lambda _: _SETTINGS)
def set_(session: Session, arguments: str) -> Reply | str:
    """Change a run or target flag, such as `set seed 7` or `set cpu znver4`; or list them.

    A run flag starts the run again. `set stdin TEXT` gives the program its standard input.
    """
    old = (session.options, session.target)
    if not arguments:
        rows = [
            Row([(f"{name:<16} ", "keyword"), (settings.written(old, name), "")])
            for name in _SETTINGS
        ]
        return Reply(title="Settings", rows=rows)
    name, _, value = arguments.partition(" ")
    options, target = new = settings.with_setting(old, name, value.strip())
    most = settings.written((runs.capped(options), target), name)
    if most != settings.written(new, name):
        raise InputError(f"On this server, {name} is at most {most}.")
    if name in settings.TARGET_SETTINGS:
        session.set_target(target)
    elif session.debugger:
        session.start(replace(options, switches={}))
    else:
        session.options = options
    return f"{name} is {settings.written(new, name) or 'unset'}"


@command("demo [NAME]", GROUP, keys=["D"], complete=lambda _: [demo.name for demo in all_demos()])
def demo(session: Session, name: str) -> Work[Reply | str | None]:
    """Open one of the demos."""
    if name in session.state(Handouts).paths:
        return (yield from open_handout(session, name))
    if name:
        chosen = find_demo(name)
        chosen.open_in(session, (yield from session.ask(Demo.load, chosen)))
        return (session.screen and chosen.advice) or chosen.description
    choices = [Choice(found.name, found.description, f"demo {found.name}") for found in all_demos()]
    choices = session.state(Handouts).choices + choices
    if session.screen:
        session.request(Choose("Open a demo or a lesson", choices + lesson_choices(session)))
        return None
    return Reply(title="Demos", rows=[Row([(f"{c.label:<18} {c.detail}", "")]) for c in choices])


@command("reload", GROUP, keys=["ctrl+r"], reaches_host=True)
def reload(session: Session, _: str) -> Work[Reply]:
    """Load the file again, keeping breakpoints and options. The screen does so when it changes."""
    return reloading.reload(session)


@command("edit", GROUP, keys=["ctrl+e"], reaches_host=True)
def edit(session: Session, _: str) -> None:
    """Open the file in $VISUAL or $EDITOR."""
    if not session.source:
        raise InputError("This program did not come from a file, so there is nothing to edit.")
    session.request(Edit(session.source.path, line_to_edit(session)), "edit needs the screen.")


@command("save FILE", GROUP, keys=["ctrl+s"], reaches_host=True)
def save(session: Session, name: str) -> str:
    """Save the program, options, pins, breakpoints and step as FILE.irdebug.

    `irdebug FILE.irdebug` reopens it at the same moment, on any machine.
    """
    from irdebug.session import saved  # its validator is slow to import

    path = path_to_write(name, SESSION_SUFFIX)
    saved.write(session, path)
    return f"saved {path}"
