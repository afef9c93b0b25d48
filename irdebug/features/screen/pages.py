"""The pane for a command's longer reply, such as the chain of `why`."""

from irdebug.session.kit import Session, Viewport, page
from irdebug.view import Page, Row
from irdebug.view.wrapping import all_wrapped


@page("answer")
def answer(session: Session, viewport: Viewport) -> Page:
    reply = session.layout.answer
    if not reply:
        return Page()
    rows, footer = list(reply.rows), []
    if reply.gist:
        needed = all_wrapped(rows[: rows.index(reply.gist) + 1], viewport.width)
        if len(needed) > viewport.height:
            footer = [Row([("── the cause ──", "dim")]), reply.gist]
    return Page(rows, reply.title, footer=footer, listing=reply)
