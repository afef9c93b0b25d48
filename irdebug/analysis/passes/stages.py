"""The passes of a default pipeline that changed one function, from LLVM's own dumps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from irdebug.analysis.passes import diffs
from irdebug.analysis.passes.subject import Subject, for_our_llvm
from irdebug.analysis.target import TargetOptions
from irdebug.ir.load import load_text
from irdebug.ir.module import Module
from irdebug.toolchain import llvm

_BANNER = re.compile(r"^; \*\*\* IR Dump (Before|After) (?:\d+-)?(.+?) on (.*) \*\*\*.*\n", re.M)
_NUMBER = re.compile(r"^ Running pass (\d+) .*\n", re.MULTILINE)
_DIAGNOSTIC = re.compile(r"^(warning|remark|note): .*\n", re.MULTILINE)
_ELSEWHERE = "a pass on another function"


class Moment(NamedTuple):
    """A point in the pipeline. LLVM numbers the passes that run on the function from 1."""

    side: str  # "before" or "after" a pass, or the "start" or "end" of them all
    number: int = 0


@dataclass(frozen=True)
class Stage:
    name: str  # of the pass, as LLVM's dumps give it
    unit: str  # what it ran on: a function, a loop, a call-graph component or the module
    moment: Moment
    before: tuple[str, ...]
    after: tuple[str, ...]  # empty once the function is deleted

    @cached_property
    def diff(self) -> tuple[diffs.DiffLine, ...]:
        return diffs.diff(self.before, self.after)


@dataclass(frozen=True, eq=False)
class Pipeline:
    subject: Subject
    function: str
    level: int
    passes_run: int
    stages: tuple[Stage, ...]  # the input, and then each change


class _Dump(NamedTuple):
    moment: Moment
    name: str
    unit: str
    text: str | None  # None after a pass that destroyed its unit, such as a loop


def trace_pipeline(module: Module, target: TargetOptions, function: str, level: int) -> Pipeline:
    subject = for_our_llvm(module, target)
    options = ["-print-before-all", "-print-after-all", "-print-loop-func-scope"]
    answer = _optimize(subject, function, level, [*options, "-print-pass-numbers"])
    dumps = list(_dumps(answer.log))
    passes_run = max((dump.moment.number for dump in dumps), default=0)
    dumps.append(_Dump(Moment("end"), "", "", answer.text))
    original = subject.module.function(function)
    spelling = _spelling(subject.module.printed_lines[original.printed_line])
    return Pipeline(subject, function, level, passes_run, tuple(_changes(dumps, spelling)))


def _optimize(subject: Subject, function: str, level: int, options: list[str]) -> llvm.Answer:
    # The filter only saves time, and its list cannot hold every name.
    only = [f"-filter-print-funcs={function}"] * bool(re.fullmatch(r"(?!\d+$)[\w.$]+", function))
    answer = llvm.optimize(subject.text, subject.triple, level, [*options, *only])
    return answer.checked(f"run -O{level}")


def _dumps(log: str) -> Iterator[_Dump]:
    parts = _NUMBER.split(log)
    for number, section in zip(parts[1::2], parts[2::2], strict=True):
        pieces = _BANNER.split(section)
        for side, name, unit, text in zip(*(pieces[i::4] for i in range(1, 5)), strict=True):
            moment = Moment(side.lower(), int(number))
            gone = unit.endswith(" (invalidated)")
            yield _Dump(moment, name, unit.removesuffix(" (invalidated)"), None if gone else text)


def _spelling(header: str) -> str:
    """The name in a `define` line as it is printed, from its @ to its opening bracket."""
    found = re.match(r'(?:[^@"]|"[^"]*")*(@(?:"[^"]*"|[^(]*)\()', header)
    return found[1] if found else ""


def _body(text: str, spelling: str) -> tuple[str, ...]:
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if line.startswith("define ") and _spelling(line) == spelling:
            start = index - lines[index - 1].startswith("; Function Attrs:")
            return diffs.tidy(lines[start : lines.index("}", index) + 1])
    return ()


def _changes(dumps: list[_Dump], spelling: str) -> Iterator[Stage]:
    current = _body(dumps[0].text or "", spelling)
    yield Stage("the input", "", Moment("start"), current, current)
    unprinted: _Dump | None = None  # a pass whose work shows only in the next dump
    for dump in dumps:
        if dump.text is None:
            unprinted = dump
            continue
        body = _body(dump.text, spelling)
        if not body and dump.unit not in ("[module]", ""):
            continue
        if diffs.differ(current, body):
            cause = dump if dump.moment.side == "after" else unprinted
            name, unit = (cause.name, cause.unit) if cause else (_ELSEWHERE, "")
            yield Stage(name, unit, dump.moment, current, body)
            current = body
        unprinted = None


def module_at(pipeline: Pipeline, index: int) -> Module:
    """The whole module at one stage, ready to run."""
    subject, stages = pipeline.subject, pipeline.stages
    if not index:
        return subject.module
    side, number = moment = stages[index].moment

    def ask(*options: str) -> llvm.Answer:
        return _optimize(subject, pipeline.function, pipeline.level, list(options))

    # LLVM aborts on -print-after-pass-number with a filter, so ask for the next pass's start.
    following = Moment("before", number + 1) if number < pipeline.passes_run else Moment("end")
    if side == "after" and all(stage.moment != following for stage in stages):
        side, number = following
    if side == "end":
        text = ask().text
    elif side == "before":
        log = ask(f"-print-before-pass-number={number}", "-print-module-scope").log
        text = _BANNER.split(log)[-1]
    else:
        log = ask("-print-after-all", "-print-pass-numbers", "-print-module-scope").log
        text = next(dump.text or "" for dump in _dumps(log) if dump.moment == moment)
    name = f"{subject.module.name} after {stages[index].name}"
    return load_text(_DIAGNOSTIC.sub("", text), name)
