"""Blocks, edges and loops; for AMDGPU, also divergence and the unification of exits."""

from irdebug.session.features import Feature, PaneInfo

FEATURE = Feature(
    "Control flow",
    [
        PaneInfo(
            "cfg",
            "CFG",
            "6",
            applies=lambda session: bool(session.module.defined_functions),
            wide=True,
            hints={"choose cpu": "CPU"},
        )
    ],
    cli={"cfg": "show control flow, divergence and exit unification"},
)
