"""Golden files: expected text that is kept beside a test. `pytest --update-goldens` rewrites it."""

from difflib import unified_diff

import pytest

from support import ROOT

HOW_TO_UPDATE = "If the change is meant, run `pytest --update-goldens` and review the diff."


class Goldens:
    """Get one from the `goldens` fixture."""

    def __init__(self, updating):
        self._updating = updating

    def check(self, texts):
        """`texts` maps each golden file to what it should hold. All mismatches are shown."""
        diffs = []
        for path, text in texts.items():
            expected = path.read_text("utf-8") if path.exists() else None
            if text == expected:
                continue
            if self._updating:
                path.write_text(text, "utf-8")
            else:
                diffs.append(_diff(path, expected, text))
        if diffs:
            pytest.fail("\n\n".join([*diffs, HOW_TO_UPDATE]), pytrace=False)

    def check_none_is_stale(self, folder, in_use):
        stale = sorted(set(folder.glob("*.txt")) - set(in_use))
        if self._updating:
            for path in stale:
                path.unlink()
        elif stale:
            names = ", ".join(path.name for path in stale)
            pytest.fail(f"No test uses {names}. {HOW_TO_UPDATE}", pytrace=False)


def _diff(path, expected, actual):
    name = str(path.relative_to(ROOT))
    if expected is None:
        return f"{name} is missing. It would hold:\n{actual}"
    lines = unified_diff(expected.split("\n"), actual.split("\n"), name, "actual", lineterm="")
    return "\n".join(lines)
