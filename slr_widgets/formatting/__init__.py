"""Numbers, tables and reports as text or HTML, and numbers parsed from text."""
