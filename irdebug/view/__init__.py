"""Text with meaning but no colour: rows, pages and their layout. It knows no IR."""
