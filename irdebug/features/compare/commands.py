"""The Compare pane's commands."""

from dataclasses import replace

from irdebug.errors import InputError
from irdebug.features.compare import pages as pane
from irdebug.features.compare.analysis.sides import common_function, side
from irdebug.features.compare.analysis.trials import Side
from irdebug.features.compare.analysis.verdicts import compare as compare_sides
from irdebug.features.passes import state as passes
from irdebug.interp.options import RunOptions
from irdebug.ir.load import load_file
from irdebug.session import naming, settings, visits
from irdebug.session.commands import Command
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.work import Work

PANE = "compare"
_SCRIPT_WIDTH = 100


@Command("compare", "[A B] [ARGUMENT...]", complete=naming.functions)
def compare(session: Session, arguments: str) -> Work[Reply | None]:
    """Test whether the function B may replace A, and show both on an input where it may not.

    Arguments are written as for `start`; without any, they are generated. With no names, this
    compares @src with @tgt, or, while a pass's stage is open, your program with that stage.
    """
    words, module = settings.split_words(arguments), session.module
    if len(words) >= 2:
        return _show(session, side(module, words[0]), side(module, words[1]), words[2:])
    if not words and (stage := passes.opened(session)):
        name = stage.pipeline.function
        return _show(session, side(stage.pipeline.subject.module, name), side(module, name), [])
    if not words and {"src", "tgt"} <= module.functions.keys():
        return _show(session, side(module, "src"), side(module, "tgt"), [])
    raise InputError("Name two functions: compare A B.")


@Command("compare-file", "FILE [FUNCTION] [ARGUMENT...]", prompts=True, reaches_host=True)
def compare_file(session: Session, arguments: str) -> Work[Reply | None]:
    """Like `compare`, with this program as A and another file as B."""
    if not (words := settings.split_words(arguments)):
        raise InputError("Name a file: compare-file after.ll.")
    if words[0] == "-":
        raise InputError("Standard input cannot be read from here.")
    own = visits.home(session).module
    other = yield lambda: load_file(words[0], own.compiling)
    name = words[1] if words[1:] else common_function(own, other)
    return (yield from _show(session, side(own, name), side(other, name), words[2:]))


def _options(session: Session, words: list[str]) -> RunOptions:
    fresh = replace(session.options, arguments=())
    return settings.with_flags((fresh, session.target), words)[0]


def _show(session: Session, a: Side, b: Side, words: list[str]) -> Work[Reply | None]:
    options = _options(session, words)
    compared = yield lambda: pane.side_by_side(compare_sides(a, b, options))
    session.state(pane.CompareState).shown = compared
    session.answer = None
    session.show(PANE)
    session.announce(Change.VIEW)
    if session.screen:
        return None
    header, rows = pane.header(compared, _SCRIPT_WIDTH), pane.rows(compared, _SCRIPT_WIDTH)
    return Reply(title="Compare", rows=[*header, *rows, *pane.footer(compared)])


@Command(
    "compare-open",
    "SIDE",
    prompts=True,
    keys={"[": "a", "]": "b"},
    pane=PANE,
    hint="step A, ] step B",
    complete=lambda _: ["a", "b"],
)
def compare_open(session: Session, which: str) -> str:
    """Start side a or b of the comparison on the input shown, to step it."""
    compared = session.state(pane.CompareState).shown
    if not compared:
        raise InputError("Nothing has been compared yet. Try compare A B.")
    comparison, trial = compared.comparison, compared.comparison.trial
    first = settings.one_of("a", "b")(which.lower()) == "a"
    chosen, run = (comparison.a, trial.a) if first else (comparison.b, trial.b or trial.a)
    options = replace(run.options, entry=chosen.name, max_steps=session.options.max_steps)
    if chosen.module is session.module:
        session.start(options)
    else:
        visits.visit(session, chosen.module, options)
    return f"started {which.upper()}, {chosen}"
