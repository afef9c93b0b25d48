"""Text with meaning but no colour: rows, pages and their layout. It knows no IR."""

from irdebug.view.page import Details, NothingToShow, Page
from irdebug.view.rows import Click, LazyRows, Row, Span, plain_text, prose
