"""Saved sessions: one JSON file that reopens at the same moment anywhere. It is data only."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from irdebug.debug.breakpoints import EVENTS, Breakpoint
from irdebug.debug.conditions import Condition
from irdebug.debug.source.listing import listing
from irdebug.errors import InputError
from irdebug.files import write_atomically
from irdebug.interp import RunOptions
from irdebug.ir import Module
from irdebug.ir.load import decode, load_text, read_input
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.settings import Settings, option_kinds, setting_names
from irdebug.work import Work

FORMAT = "irdebug-session"
VERSION = 1


@dataclass(frozen=True)
class Saved:
    """Fields may be added here and in the parts, each with a default. Any other change needs
    a new VERSION and a migration."""

    name: str
    ir: str
    run: RunOptions
    target: dict[str, Any]  # the fields of all other kinds of options, side by side
    breakpoints: tuple[Breakpoint, ...]
    step: int
    ended: bool = False  # --max-steps ends a run without taking a step
    sources: dict[str, str] = field(default_factory=dict)  # by the paths in debug information

    @property
    def settings(self) -> Settings:
        return Settings().with_(
            self.run, *(msgspec.convert(self.target, k) for k in _other_kinds())
        )


def _other_kinds() -> list[type]:
    return [kind for kind in option_kinds() if kind is not RunOptions]


def _texts_to_save(session: Session) -> dict[str, str]:
    """A file that merely has the name that the IR gives might be anything, so it stays here."""
    found = listing(session.module, not session.sandboxed)
    texts = map(found.text, found.by_line) if found.info else ()
    verified = {text.file.path: text.text for text in texts if text and text.verified}
    return {**session.module.sources, **verified}


def write(session: Session, path: Path) -> None:
    if path.exists() and FORMAT.encode() not in read_input(str(path))[:100]:
        raise InputError(f"{path} exists and is not a saved session. Choose another name.")
    machine = session.machine
    saved = Saved(
        session.module.name,
        session.module.text,
        session.options,
        {k: v for kind in _other_kinds() for k, v in vars(session.settings[kind]).items()},
        tuple(session.breakpoints),
        machine.steps if machine else 0,
        bool(machine and machine.outcome),
        _texts_to_save(session),
    )
    write_atomically(
        path, json.dumps({"format": FORMAT, "version": VERSION, **asdict(saved)}, indent=1)
    )


def read(path: str) -> tuple[Saved, Module]:
    try:
        document = json.loads(decode(read_input(path)))
    except (ValueError, RecursionError) as problem:
        raise InputError(f"{path} is damaged, or not a saved session: {problem}.") from None
    if not (isinstance(document, dict) and document.get("format") == FORMAT):
        raise InputError(f"{path} is not a saved irdebug session.")
    if document.get("version") != VERSION:
        raise InputError(
            f"{path} has session format {document.get('version')}, and this irdebug reads "
            f"format {VERSION}. If a newer irdebug saved it, upgrade to open it."
        )
    try:
        saved = msgspec.convert(document, Saved, str_keys=True)
        _check(saved)
    except (msgspec.ValidationError, InputError, ValueError) as problem:
        raise InputError(f"{path} is damaged: {problem}") from None
    module = load_text(saved.ir, saved.name)
    module.sources = saved.sources
    return saved, module


def _check(saved: Saved) -> None:
    """What the types alone do not say."""
    settings = saved.settings
    for name in setting_names():
        settings.with_setting(name, settings.written(name))
    for text in (saved.ir, saved.run.stdin, *saved.sources.values()):
        text.encode()
    if saved.step < 0:
        raise InputError("its step is negative.")
    for found in saved.breakpoints:
        if found.event not in ("", *EVENTS) or not any(
            (found.lines, found.function, found.event, found.watch)
        ):
            raise InputError(f"breakpoint {found.number} names no place or known event.")
        if found.condition:
            Condition(found.condition)


def restore(session: Session, saved: Saved, module: Module) -> Work[Reply]:
    session.open(module, saved.settings, breakpoints=saved.breakpoints)
    if session.debugger:
        try:
            yield from session.debugger.go_to(saved.step + saved.ended)
        finally:
            session.moved()
    return Reply(f"reopened {saved.name} at step {saved.step:,}")
