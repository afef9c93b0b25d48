"""The panel that holds a lesson's current step."""

from irdebug.features.lessons.player import MODE, Progress, Revealed, answer_hint
from irdebug.session.kit import Session, Viewport, page
from irdebug.view import Page
from irdebug.view.rows import Row, with_code

_MORE = Row([("▼ more: press ", "dim"), (">", "key")])


@page(MODE)
def lesson(session: Session, _: Viewport) -> Page:
    progress = session.state(Progress)
    if not progress.lesson:
        return Page()
    step, revealed, top = progress.step, progress.revealed.get(progress.index), 0
    rows = [Row([(step.title, "heading")], wrap=True), *step.text]
    if step.question:
        question = [("Predict: ", "warning bold"), *with_code(step.question.text, "bold")]
        if not revealed and (hint := answer_hint(step)):
            question.append((f" ({hint})", "dim"))
        rows += [Row(), Row(question, wrap=True)]
    if revealed:
        top = len(rows) - 1
        rows += [_verdict(revealed), *([Row(), *step.afterwards] if step.afterwards else [])]
    return Page(
        rows,
        f"{progress.lesson.title}  {progress.index + 1}/{len(progress.lesson.steps)}",
        listing=(progress.lesson.title, progress.index, top),
        top=top,
        shows_cursor="never",
        more=_MORE,
    )


def _verdict(revealed: Revealed) -> Row:
    spans = [("The answer is ", ""), (revealed.solution.text, "strong"), (".", "")]
    if revealed.is_right:
        spans.insert(0, ("✓ Right. ", "ok bold"))
    elif revealed.guess:
        spans.insert(0, (f"✗ You said {revealed.guess}. ", "error"))
    return Row(spans, wrap=True)
