"""Spellings that all stages treat alike."""

PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
