"""The Textual app: layout, screens and the key map."""
