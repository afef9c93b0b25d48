"""Accesses to LDS in words, each with its bank conflict."""

from collections.abc import Iterator

from irdebug.gpu import banks
from irdebug.gpu.launch import Launch
from irdebug.gpu.lds import APERTURE
from irdebug.gpu.touches import Touch
from irdebug.interp.values.wording import cell_name
from irdebug.view import Row, Span

_BARS = " ▁▂▃▄▅▆▇█"


def latest_access_row(launch: Launch, last: Touch) -> Row:
    target = launch.lds.object_at(last.address - APERTURE)
    cell = cell_name(launch.layout, target, last.address - target.base) if target else "LDS"
    words = f"{launch.shape.label(last.item)} {last.verb} {cell} at line {last.instruction.line}"
    spans = [("W ", "write bold") if last.write else ("R ", "read bold"), (words, "")]
    if access := banks.wave_access_of(launch.shape, launch.activity.recent, last):
        spans += [(": ", ""), *_verdict(access)]
    return Row(spans, wrap=True)


def bank_rows(launch: Launch, access: banks.WaveAccess) -> Iterator[Row]:
    """The verdict, and a bar for the load on each bank."""
    first, line = access.touches[0], access.instruction.line
    target = launch.lds.object_at(first.address - APERTURE)
    what = [(f"{first.verb} ", ""), (target.name if target else "LDS", "global"), (": ", "")]
    yield Row([*what, *_verdict(access)], [(f"{line:>5}  ", "dim")], wrap=True, line=line)
    top = max(access.ways, len(_BARS) - 1)
    bars = "".join(_BARS[-(-load * (len(_BARS) - 1) // top)] for load in access.loads)
    meaning = "warning" if access.ways > 1 else "ok"
    yield Row([("│", "rule"), (bars, meaning), ("│", "rule")], [("banks ", "dim")], line=line)


def _verdict(access: banks.WaveAccess) -> list[Span]:
    item, lanes = access.touches[0].item, len(access.touches)
    among, wave = f" in wave {access.shape.wave(item)}", access.shape.wave_mates(item)
    if lanes < len(wave):
        among += f", from {lanes} of its {len(wave)} lanes"
    if access.ways > 1:
        return [(f"{access.ways}-way bank conflict", "warning bold"), (among, "dim")]
    return [("no bank conflict", "ok"), (among, "dim")]
