"""Panes, themes, help and leaving."""

from irdebug.errors import InputError
from irdebug.session import panes
from irdebug.session.requests import Focus, Help, Prompt, Quit
from irdebug.session.session import Change, Session
from irdebug.session.settings import one_of
from irdebug.session.table import Reply, all_commands, by_group, command, find_command
from irdebug.view.rows import Row, prose

GROUP = "The screen"
_PANE_KEYS = {str(number): name for number, name in enumerate(panes.NUMBERED, 1)} | {"0": "ir"}
_PANES = [*panes.TITLES, "ir", "stack", "output", "lesson"]


@command("pane NAME", GROUP, keys=_PANE_KEYS, complete=lambda _: _PANES)
def pane(session: Session, name: str) -> None:
    """Show a pane and give it the arrow keys. Tab moves on to the next."""
    if one_of(*_PANES)(name) in panes.TITLES:
        session.answer = None
        session.show(name)
    else:
        session.zoomed = session.zoomed and name
        session.announce(Change.LAYOUT)
    session.request(Focus(name))


@command("zoom [PANE]", GROUP, keys=["z"], complete=lambda _: _PANES)
def zoom(session: Session, name: str) -> None:
    """Let one pane fill the screen, or bring the others back."""
    name = one_of(*_PANES, "answer")(name or session.zoomed or "ir")
    if not {"lesson": name in session.modes, "answer": session.answer}.get(name, True):
        raise InputError(f"There is no {name} on show.")
    session.zoomed = "" if session.zoomed == name else name
    session.show(name) if name in panes.TITLES else session.announce(Change.LAYOUT)
    session.request(Focus(name))


@command("dismiss", GROUP, keys=["escape"])
def dismiss(session: Session, _: str) -> None:
    """Close the answer, or else leave the zoom and clear the search; return to the IR."""
    if session.answer:
        session.answer = None
        session.zoomed = "" if session.zoomed == "answer" else session.zoomed
    else:
        session.zoomed, session.search, session.marked = "", "", frozenset()
    session.announce(Change.LAYOUT | Change.VIEW)
    session.request(Focus(session.zoomed or "ir"))


@command("console", GROUP, keys=[":"], hint="console")
def console(session: Session, _: str) -> None:
    """Type a command. Tab completes, and the up arrow recalls."""
    session.request(Prompt())


@command(
    "help [COMMAND]",
    GROUP,
    keys=["?", "f1"],
    hint="help",
    complete=lambda _: [c.name for c in all_commands()],
)
def help_(session: Session, name: str) -> Reply | None:
    """List the keys and commands, or tell more about one command."""
    if name:
        found = find_command(name)
        also = prose(f"Also: {', '.join(found.aliases)}", "dim") if found.aliases else []
        paragraphs = "\n".join(" ".join(part.split()) for part in found.help.split("\n\n"))
        return Reply(
            title=found.name, rows=[*prose(found.usage, "strong"), *prose(paragraphs), *also]
        )
    if session.screen:
        session.request(Help())
        return None
    rows = []
    for group, commands in by_group().items():
        rows.append(Row([(group, "heading")]))
        rows += [Row([(f"  {found.name:<18} {found.summary}", "")]) for found in commands]
    return Reply(title="Commands", rows=rows)


@command("quit", GROUP, aliases=["q"], keys=["q"], hint="quit")
def quit_(session: Session, _: str) -> None:
    """Leave the debugger, or end a script."""
    session.request(Quit())
