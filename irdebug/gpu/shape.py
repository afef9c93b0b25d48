"""The sizes of a launch, and the numbers and names of its work-items."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import prod

from irdebug.errors import InputError
from irdebug.interp import RunOptions
from irdebug.ir import Function

MAX_GROUP_SIZE = 1024
_MAX_GRID_ITEMS = 1 << 32  # in one dimension: the dispatch packet has 32 bits for it
_DEFAULT_GROUP_SIZE = 64

Triple = tuple[int, int, int]


def padded(sizes: tuple[int, ...], filler: int = 1) -> Triple:
    x, y, z = (*sizes, filler, filler, filler)[:3]
    return x, y, z


def _coordinates(number: int, sizes: Triple) -> Triple:
    return number % sizes[0], number // sizes[0] % sizes[1], number // (sizes[0] * sizes[1])


def _spelled(number: int, sizes: Triple) -> str:
    used = max((axis for axis in range(3) if sizes[axis] > 1), default=0) + 1
    text = ",".join(map(str, _coordinates(number, sizes)[:used]))
    return f"({text})" if used > 1 else text


def show_sizes(sizes: Triple) -> str:
    return "×".join(map(str, sizes)).removesuffix("×1").removesuffix("×1")


@dataclass(frozen=True)
class Shape:
    """Work-items are numbered through the whole launch, group after group, x fastest."""

    grid: Triple
    block: Triple
    dimensions: int
    wave_size: int

    @cached_property
    def groups(self) -> int:
        return prod(self.grid)

    @cached_property
    def group_size(self) -> int:
        return prod(self.block)

    def local_id(self, item: int) -> Triple:
        return _coordinates(item % self.group_size, self.block)

    def group_id(self, item: int) -> Triple:
        return _coordinates(item // self.group_size, self.grid)

    def lane(self, item: int) -> int:
        return item % self.group_size % self.wave_size

    def wave(self, item: int) -> int:
        """Within the work-group."""
        return item % self.group_size // self.wave_size

    def wave_mates(self, item: int) -> range:
        first, group_end = item - self.lane(item), (item // self.group_size + 1) * self.group_size
        return range(first, min(first + self.wave_size, group_end))

    def item_name(self, item: int) -> str:
        return _spelled(item % self.group_size, self.block)

    def group_name(self, item: int) -> str:
        return _spelled(item // self.group_size, self.grid)

    def label(self, item: int) -> str:
        group = f" of group {self.group_name(item)}" if self.groups > 1 else ""
        return f"work-item {self.item_name(item)}{group}"


def required_block(kernel: Function) -> Triple | None:
    header = kernel.module.printed_lines[kernel.printed_line]
    found = re.search(r"!reqd_work_group_size (!\d+)", header)
    sizes = re.findall(r"i\d+ (\d+)", kernel.module.metadata(found[1])) if found else []
    return padded(tuple(map(int, sizes))) if sizes and "0" not in sizes else None


def allowed_group_sizes(kernel: Function) -> range:
    stated = kernel.signature.attributes.text("amdgpu-flat-work-group-size")
    found = re.fullmatch(r"([1-9]\d*), *(\d+)", stated)
    allowed = range(int(found[1]), int(found[2]) + 1) if found else None
    return allowed or range(1, MAX_GROUP_SIZE + 1)


def _default_block(kernel: Function) -> tuple[int, ...]:
    allowed = allowed_group_sizes(kernel)
    if required := required_block(kernel):
        return required[: show_sizes(required).count("×") + 1]
    return (max(allowed[0], min(_DEFAULT_GROUP_SIZE, allowed[-1])),)


def launch_shape(kernel: Function, options: RunOptions, wave_size: int) -> Shape:
    grid, block = options.grid or (1,), options.block or _default_block(kernel)
    if max(len(grid), len(block)) > 3 or min(*grid, *block) < 1:
        raise InputError("--grid and --block each take one to three sizes above 0.")
    shape = Shape(padded(grid), padded(block), max(len(grid), len(block)), wave_size)
    if shape.group_size > MAX_GROUP_SIZE:
        raise InputError(
            f"--block asks for {shape.group_size:,} work-items in a work-group, and the most is "
            f"{MAX_GROUP_SIZE:,}. Use --grid for more work-groups."
        )
    if any(g * b >= _MAX_GRID_ITEMS for g, b in zip(shape.grid, shape.block, strict=True)):
        raise InputError("--grid times --block must stay below 2^32 in each dimension.")
    required = required_block(kernel)
    if required and required != shape.block:
        wanted = show_sizes(required).replace("×", ",")
        raise InputError(f"@{kernel.name} has reqd_work_group_size, so it needs --block {wanted}.")
    return shape
