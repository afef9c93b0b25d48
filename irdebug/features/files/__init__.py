"""The program's files at this step, and what it has open."""

import re
from typing import TYPE_CHECKING

from irdebug.session.features import Feature, PaneInfo
from irdebug.session.state import Change

if TYPE_CHECKING:
    from irdebug.session.session import Session

# C's functions, and the mangled names of C++'s and Rust's file types.
_OPENS = re.compile(
    r"^(\x01_)?(f(re)?open|open(at)?|creat|tmpfile|mkstemp)(64)?(\$\w+)?$"
    r"|basic_([io]?fstream|filebuf)|3std2fs"
)


def _applies(session: "Session") -> bool:
    return bool(session.options.files) or any(map(_OPENS.search, session.module.functions))


FEATURE = Feature(
    "Files", [PaneInfo("files", "Files", applies=_applies, redraw_on=Change.RUN | Change.VIEW)]
)
