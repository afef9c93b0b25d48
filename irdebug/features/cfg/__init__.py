"""Blocks, edges and loops; for AMDGPU, also divergence and the unification of exits."""

from irdebug.session.features import CHOOSE_CPU, Feature, PaneInfo

FEATURE = Feature(
    "Control flow",
    [PaneInfo("cfg", "CFG", "6", wide=True, hints=CHOOSE_CPU)],
    cli={"cfg": "show control flow, divergence and exit unification"},
)
