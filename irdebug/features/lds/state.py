"""The state of the LDS pane, and what it shows in each view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from irdebug.backend.lds.report import NotAmdgpu, analyse, variants
from irdebug.backend.lds.uses import LDS, map_uses, parse_space
from irdebug.backend.target import Target
from irdebug.errors import InputError
from irdebug.features.lds import show_decisions, show_frames, show_totals, show_uses
from irdebug.features.lds.analysis.occupancy import Launch, occupancy
from irdebug.features.lds.rows import Page, Row, Subject
from irdebug.ir.module import Module

_COMMON_GPUS = ("gfx90a", "gfx942", "gfx950", "gfx1100")
_FEW_KERNELS = 4  # up to this many all start open; of more, only the largest


@dataclass(frozen=True)
class Question:
    """All that decides what LLVM is asked, apart from the module and the target."""

    view: str
    details: tuple[str, ...]  # for "uses" the address space and roots, for "gpus" their names
    launch: Launch


@dataclass(frozen=True)
class Content:
    title: str
    rows: Callable[[Page], Iterable[Row]]
    open_at_first: frozenset[Subject] = frozenset()
    is_ir: bool = False


@dataclass
class LdsState:
    view: str = "map"
    details: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by view
    launch: Launch = field(default_factory=Launch)
    sort: str = "size"
    filter: str = ""
    toggled: frozenset[Subject] = frozenset()

    @property
    def question(self) -> Question:
        launch = self.launch if self.view == "occupancy" else Launch()
        return Question(self.view, self.details.get(self.view, ()), launch)

    def page(self, content: Content, width: int) -> Page:
        opened = content.open_at_first ^ self.toggled
        return Page(width, self.sort, self.filter, is_open=opened.__contains__)


def content_of(module: Module, target: Target, question: Question) -> Content:
    if question.view == "uses":
        return _use_map(module, *question.details)
    try:
        report = analyse(module, target)
    except NotAmdgpu as problem:
        hint = "`lds uses` maps the globals of any module, and `demo lds` opens a GPU kernel."
        raise InputError(f"{problem} {hint}") from None
    title = show_frames.title(report)
    match question.view:
        case "map":
            frames = show_frames.chosen_frames(report, Page())
            first = frames if len(frames) <= _FEW_KERNELS else frames[:1]
            opened = frozenset(Subject(frame.kernel) for frame in first)
            return Content(title, partial(show_frames.frame_rows, report), opened)
        case "decisions":
            return Content(title, partial(show_decisions.decision_rows, report))
        case "strategies":
            return Content(title, partial(show_totals.comparison_rows, variants(module, target)))
        case "gpus":
            own = report.backend.cpu
            cpus = question.details or tuple(dict.fromkeys([own, *_COMMON_GPUS]))
            reports = [
                report if cpu == own else analyse(module, replace(target, cpu=cpu)) for cpu in cpus
            ]
            return Content(title, partial(show_totals.comparison_rows, reports))
        case "occupancy":
            figures = occupancy(report, question.launch)
            return Content(title, partial(show_totals.occupancy_rows, report, figures))
    is_ir = bool({"before": report.before, "after": report.after}.get(question.view))
    return Content(title, partial(show_decisions.ir_rows, report, question.view), is_ir=is_ir)


def _use_map(module: Module, written_space: str = "", *roots: str) -> Content:
    space = parse_space(written_space, module)
    title = {None: "all globals", LDS: "LDS variables"}.get(space, f"address space {space}")
    return Content(title, partial(show_uses.use_rows, map_uses(module, space, roots)))
