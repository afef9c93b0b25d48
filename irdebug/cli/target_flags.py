"""The flags that choose what to compile for."""

from argparse import ArgumentParser, Namespace

from irdebug.backend.target import STRATEGIES, TargetOptions


def add_target_flags(parser: ArgumentParser, *, fusion: bool = False, lds: bool = False) -> None:
    group = parser.add_argument_group("target (each overrides the module and its attributes)")
    group.add_argument("--triple", default="", help="such as aarch64-linux-gnu")
    group.add_argument("--cpu", default="", help="such as skylake or gfx90a")
    group.add_argument("--features", default="", help="such as +fuse-aes,-sve")
    group.add_argument("--function", default="", metavar="NAME", help="this function alone")
    if fusion:
        group.add_argument("--no-fusion", action="store_true", help="turn macro-fusion off")
    if lds:
        group.add_argument(
            "--strategy", choices=STRATEGIES, default="hybrid", help="how LLVM lowers LDS"
        )


def target_options(options: Namespace) -> TargetOptions:
    return TargetOptions(
        triple=options.triple,
        cpu=options.cpu,
        features=options.features,
        function=options.function,
        fusion=not getattr(options, "no_fusion", False),
        strategy=getattr(options, "strategy", "hybrid"),
    )
