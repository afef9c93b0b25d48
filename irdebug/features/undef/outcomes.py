"""How runs end under many choices of undef, as a page."""

import json

from irdebug.features.undef.analysis.explore import Exploration
from irdebug.text import counted
from irdebug.view import Page, Row, prose

_SHOWN_SEEDS, _SHOWN_TEXT = 3, 120


def outcomes_page(found: Exploration) -> Page:
    hints = prose("Enter starts again with an outcome's seed.", "dim")
    footer = prose(_caveat(found), "dim")
    return Page(_ending_rows(found), heading(found), footer=footer, hints=hints)


def heading(found: Exploration) -> str:
    return f"{counted(len(found.endings), 'outcome')} in {counted(found.runs, 'run')}"


def _caveat(found: Exploration) -> str:
    if not found.draws:
        return "The run draws no undef, so it always ends this way."
    return (
        "This is a sample: other choices may end otherwise. "
        "Seeds -1 to -5 draw 0, 1, -1, the minimum and the maximum; lower ones mix them."
    )


def _ending_rows(found: Exploration) -> list[Row]:
    rows = []
    for ending in found.endings:
        data, replay = ending.data, f"set seed {ending.seeds[0]}"
        line = (data["error"] and data["error"]["line"]) or 0
        glyph, meaning = ("✓", "ok") if data["status"] == "ok" else ("!", "error")
        head = [(f"{glyph} ", meaning), (f"{len(ending.seeds):>3}× ", "strong")]
        spans = [(ending.summary, meaning), (f", line {line}" if line else "", "dim")]
        rows.append(Row(spans, head, wrap=True, line=line, enter=replay))
        more = ", …" if len(ending.seeds) > _SHOWN_SEEDS else ""
        details = {
            "prints": data["stdout"] and json.dumps(data["stdout"], ensure_ascii=False),
            **{f"arg {int(i) + 1}": json.dumps(cells) for i, cells in data["buffers"].items()},
            "seed": ", ".join(map(str, ending.seeds[:_SHOWN_SEEDS])) + more,
        }
        rows += [
            Row([(_cut(text), "")], [(f"       {name:<7}", "dim")], line=line, enter=replay)
            for name, text in details.items()
            if text
        ]
    return rows


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN_TEXT else f"{text[:_SHOWN_TEXT]}…"
