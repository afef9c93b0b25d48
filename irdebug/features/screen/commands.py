"""Panes, views, help and leaving."""

from collections.abc import Iterable

from irdebug.features.reading.state import Search
from irdebug.session.commands import Command, all_commands, by_feature, offered_names, split_command
from irdebug.session.features import PaneInfo, panes
from irdebug.session.kit import InputError, Reply, Session, one_of, views_of
from irdebug.session.requests import Focus, Help, Prompt, Quit
from irdebug.view import Row, prose

_PANE_KEYS = {pane.key: name for name, pane in panes().items() if pane.key}


def _on_screen(session: Session, name: str) -> PaneInfo:
    layout = session.layout
    if not {"lesson": name in layout.modes, "answer": layout.answer}.get(name, True):
        raise InputError(f"There is no {name} on show.")
    return panes()[one_of(*panes())(name)]


@Command("pane", "NAME", keys=_PANE_KEYS, prompts=True, complete=lambda _: panes())
def pane(session: Session, name: str) -> None:
    """Show a pane and give it the arrow keys. Tab moves on to the next."""
    if panes()[one_of(*panes())(name)].is_tab:
        session.show(name)
    elif session.layout.zoomed:
        session.layout.zoom(_on_screen(session, name).name)
    session.request(Focus(name))


@Command(
    "view",
    "[next|previous|NAME]",
    keys={"]": "next", "[": "previous"},
    complete=lambda session: filter(None, views_of(session.layout.pane)),
)
def view(session: Session, name: str) -> Reply:
    """Change the view of the pane that is on show. In a script, print it."""
    front = session.layout.pane
    if name and len(views_of(front)) == 1:
        raise InputError(f"The {panes()[front].title} pane has only this view.")
    return session.show(front, name)


@Command("zoom", "[PANE]", keys=["z"], complete=lambda _: panes())
def zoom(session: Session, name: str) -> None:
    """Let one pane fill the screen, or bring the others back."""
    layout = session.layout
    name = _on_screen(session, name or layout.zoomed or "ir").name
    layout.zoom("" if layout.zoomed == name else name)
    if panes()[name].is_tab:
        session.show(name)
    session.request(Focus(name))


@Command("dismiss", keys=["escape"])
def dismiss(session: Session, _: str) -> None:
    """Close the answer, or else leave the zoom and clear the search; return to the IR."""
    if session.layout.answer:
        session.layout.close_answer()
    else:
        session.layout.zoom("")
        session.state(Search).text = ""
        session.select(session.cursor)
    session.request(Focus(session.layout.zoomed or "ir"))


@Command("console", keys=[":"], hint="console")
def console(session: Session, _: str) -> None:
    """Type a command. Tab completes, and the up arrow recalls."""
    session.request(Prompt())


@Command("help", "[COMMAND]", keys=["?", "f1"], hint="help", complete=lambda _: offered_names())
def help_(session: Session, name: str) -> Reply | None:
    """List the keys and commands, or tell more about one command."""
    if name:
        return _help_on(split_command(name)[0])
    if session.request(Help()):
        return None
    rows = []
    for title, commands in by_feature().items():
        rows += [Row([(title, "heading")]), *_listed(commands)]
    return Reply(title="Commands", rows=rows)


def _listed(commands: Iterable[Command]) -> list[Row]:
    return [Row([(f"  {c.name:<18} {c.summary}", "")]) for c in commands if c.is_offered]


def _help_on(command: Command) -> Reply:
    paragraphs = "\n".join(" ".join(part.split()) for part in command.help.split("\n\n"))
    also = prose(f"Also: {', '.join(command.aliases)}", "dim") if command.aliases else []
    below = _listed(c for c in all_commands() if c.name.startswith(f"{command.name} "))
    rows = [*prose(command.usage, "strong"), *prose(paragraphs), *also, *below]
    return Reply(title=command.name, rows=rows)


@Command("quit", aliases=["q"], keys=["q"], hint="quit", in_lessons=False)
def quit_(session: Session, _: str) -> None:
    """Leave the debugger, or end a script."""
    session.request(Quit())
