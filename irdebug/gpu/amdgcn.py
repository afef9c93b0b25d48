"""The `llvm.amdgcn.*` intrinsics."""

from collections.abc import Callable

from irdebug.gpu import segments
from irdebug.gpu.builtins import cross_lane, launch_of
from irdebug.gpu.group import BOTH_FENCES
from irdebug.gpu.spaces import PRIVATE_ADDRESS_SPACE, space_of
from irdebug.interp.ops.lanes import lanewise
from irdebug.interp.program import LDS_ADDRESS_SPACE
from irdebug.interp.registry import (
    Builder,
    Handler,
    Site,
    external,
    external_matcher,
)
from irdebug.interp.stops import Unsupported
from irdebug.interp.values import Pointer, ones
from irdebug.ir.operands import Bits

_WORK_GROUP_BARRIER = -1  # the id that split barriers use for it
_families: dict[str, Builder] = {}


def _family(stems: str) -> Callable[[Builder], Builder]:
    """Register for each `llvm.amdgcn.STEM`, and for all whose names go on from there."""

    def register(builder: Builder) -> Builder:
        _families.update({f"llvm.amdgcn.{stem}": builder for stem in stems.split()})
        return builder

    return register


def _longest_family(name: str) -> Builder | None:
    while name and name not in _families:
        name = name.rpartition(".")[0]
    return _families.get(name)


external_matcher(_longest_family)


@_family("workitem.id workgroup.id")
def position(site: Site) -> Handler:
    shape, axis = launch_of(site).shape, "xyz".find(site.callee[-1])
    of_item = shape.local_id if ".workitem." in site.callee else shape.group_id
    return lambda launch, *_: of_item(launch.item)[axis]


@external(segments.DISPATCH, segments.IMPLICIT, segments.KERNARG)
def segment(site: Site) -> Handler:
    target = launch_of(site).segments.get(site.callee)
    if not target:
        raise Unsupported(f"@{site.callee} in a kernel with byref parameters")
    return lambda *_: Pointer(target)


@_family("wavefrontsize")
def wave_size(site: Site) -> Handler:
    size = launch_of(site).shape.wave_size
    return lambda *_: size


@_family("dispatch.id")
def dispatch_id(site: Site) -> Handler:
    return lambda *_: 0


@_family("wave.id")
def wave_id(site: Site) -> Handler:
    shape = launch_of(site).shape
    return lambda launch, *_: shape.wave(launch.item)


@_family("groupstaticsize")
def static_lds_size(site: Site) -> Handler:
    size = launch_of(site).lds.static_size
    return lambda *_: size


@_family("mbcnt.lo mbcnt.hi")
def count_lower_lanes(site: Site) -> Handler:
    launch, shift = launch_of(site), 32 * site.callee.endswith("hi")

    def kernel(mask: int, start: int) -> int:
        lower = ones(launch.shape.lane(launch.item)) >> shift
        return start + (mask & lower).bit_count() & ones(32)

    return lanewise(site, kernel)


@_family("s.barrier")
def barrier(site: Site) -> Handler:
    if site.callee != "llvm.amdgcn.s.barrier":
        raise Unsupported(f"the named-barrier operation @{site.callee}")
    launch_of(site)
    return lambda launch, *_: launch.wait_at_barrier(BOTH_FENCES)


@_family("s.barrier.signal s.barrier.wait")
def split_barrier(site: Site) -> Handler:
    """The wait stands for both halves."""
    id_ = site.instruction.operands[0]
    whole_group = isinstance(id_, Bits) and id_.value == _WORK_GROUP_BARRIER & ones(
        site.lane_bits()
    )
    if not (whole_group and site.callee.endswith(("signal", "wait"))):
        raise Unsupported(f"the named-barrier operation @{site.callee}")
    launch_of(site)
    if site.callee.endswith("signal"):
        return timing_hint(site)
    return lambda launch, *_: launch.wait_at_barrier(BOTH_FENCES)


@_family("s.waitcnt s.wait s.sleep s.setprio s.nop sched.barrier sched.group.barrier iglp.opt")
def timing_hint(site: Site) -> Handler:
    return lambda *_: None


_family(
    "readfirstlane readlane writelane ballot inverse.ballot icmp fcmp ds.bpermute ds.permute "
    "ds.swizzle mov.dpp mov.dpp8 update.dpp permlane permlane16 permlanex16 permlane64 "
    "permlane32 wave.reduce wave.shuffle wave.barrier set.inactive wqm strict.wwm wwm mfma "
    "smfmac wmma swmmac ds.append ds.consume"
)(cross_lane)


@_family("is.shared is.private")
def is_in_space(site: Site) -> Handler:
    launch_of(site)
    space = LDS_ADDRESS_SPACE if "shared" in site.callee else PRIVATE_ADDRESS_SPACE
    return lanewise(site, lambda pointer: int(space_of(pointer) == space))
