"""What is being searched for in the IR."""

import re

from irdebug.session.state import State


class Search(State):
    text: str = ""

    @property
    def pattern(self) -> re.Pattern[str] | None:
        flags = re.IGNORECASE if self.text.islower() else 0
        return re.compile(re.escape(self.text), flags) if self.text else None
