"""How the scheduling commands answer: by the pane, or in rows where there is no screen."""

from irdebug.features.sched import pages as sched_pages
from irdebug.features.sched import state as sched_state
from irdebug.features.sched.analysis.query import schedule
from irdebug.session.replies import Reply
from irdebug.session.session import Session
from irdebug.session.state import Change
from irdebug.view.rows import Row
from irdebug.work import Work

GROUP = "Scheduling"
WIDTH = 100

Answer = Reply | Work[Reply]


def shown(session: Session, message: str = "") -> Answer:
    session.announce(Change.VIEW)
    if not session.screen:
        return _printed(session, message)
    if session.pane != "sched":
        session.show("sched")
    return Reply(message)


def _printed(session: Session, message: str) -> Work[Reply]:
    ours = yield from session.ask(schedule, *sched_state.question(session))
    page = yield lambda: sched_pages.page(session, ours, session.answers.get, WIDTH)
    title = Row([(page.title, "heading")])
    rows = [title, *map(Row, page.header), *page.rows, *map(Row, page.footer)]
    return Reply(message, page.title, rows)
