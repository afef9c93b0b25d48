"""A session on what the command line names: a file, a saved session or a demo."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from irdebug.cli.flags import add_all_flags, settings_from
from irdebug.cli.inputs import add_input, compile_options, load_input
from irdebug.features.program.demos import find_demo
from irdebug.files import SESSION_SUFFIX
from irdebug.ir.load import load_file
from irdebug.session.kit import InputError, Reply, Session, Work
from irdebug.session.parts import ProgramFile

Opening = Callable[[], Work[Reply]]


def add_session_arguments(parser: ArgumentParser, *, optional: bool) -> None:
    add_input(parser, optional=optional)
    add_all_flags(parser)


def open_session(options: Namespace) -> tuple[Session, Opening | None]:
    """The session, and any slow work that finishes opening it. Bad input raises here."""
    session = Session()
    if options.file.endswith(SESSION_SUFFIX):
        from irdebug.session import saved  # its validator is slow to import

        contents = saved.read(options.file)
        return session, lambda: saved.restore(session, *contents)
    module = load_input(options)
    again = partial(load_file, options.file, compile_options(options))
    file = ProgramFile(options.file, again) if Path(options.file).is_file() else None
    if options.function:
        module.function(options.function)
    session.open(module, settings_from(options), file)
    if module.compiled:
        session.show("source")
    if options.entry:
        module.function(options.entry)
    if options.arg and session.run.problem:
        raise InputError(session.run.problem)
    return session, None


def open_demo(name: str) -> tuple[Session, Opening]:
    session, demo = Session(), find_demo(name)
    demo.open_in(session, demo.load())

    def advise() -> Work[Reply]:
        yield None
        return Reply(demo.advice)

    return session, advise
